//! The numbers of a file, each with its position in the file's structure and the role that its name gives it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use anyhow::{Result, ensure};

use super::lexer::{Lexer, Token};
use super::names::Role;
use crate::check::number::ParsedNumber;
use crate::types::numeral::DecimalMark;

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_NUMBER_COUNT: usize = 8_000_000;
/// Numbers come from the same print statement if they have the same field under one of three schemes: the same position
/// in equal templates, the same position after equal names, or the same position in lines with equally many numbers.
pub const SCHEME_COUNT: usize = 3;

pub struct Entry {
    pub number: ParsedNumber,
    pub span: Range<u32>,
    /// From 1.
    pub line: u32,
    /// The index of its record: a line, joined with any lines that continue an open bracket.
    pub record: u32,
    /// The indexes of its list: the numbers that have only separators between them.
    pub list: Range<u32>,
    pub fields: [u32; SCHEME_COUNT],
    pub role: Role,
    /// Whether a word stands between its list and the one before.
    pub has_name: bool,
    pub is_bracketed: bool,
    pub is_initial: bool,
}

pub struct Document {
    pub entries: Vec<Entry>,
    pub field_count: usize,
    /// Whether a word or a mark stands on any line that has numbers.
    pub has_annotations: bool,
    pub decimal_mark: DecimalMark,
}

/// What the lines without numbers say about those below them.
#[derive(Default)]
struct Heading {
    /// The role of each word of the last such line that names weights.
    column_roles: Vec<Role>,
    /// Whether only rows of numbers have followed that header.
    is_in_table: bool,
    /// The label of a list on the next line.
    role: Role,
    is_initial: bool,
}

struct Builder {
    document: Document,
    /// Maps a scheme and the hash of a structure to its first field.
    first_fields: HashMap<(usize, u64), u32>,
    heading: Heading,
    record_count: u32,
}

impl Document {
    pub fn parse(text: &str, decimal_mark: DecimalMark) -> Result<Self> {
        let mut builder = Builder {
            document: Self {
                entries: Vec::new(),
                field_count: 0,
                has_annotations: false,
                decimal_mark,
            },
            first_fields: HashMap::new(),
            heading: Heading::default(),
            record_count: 0,
        };
        let mut lexer = Lexer::new(decimal_mark);
        let mut tokens = Vec::new();
        // The line number and the end offset of each line of the current record.
        let mut record_lines = Vec::new();
        let (mut offset, mut depth) = (0, 0);
        for (line_number, line) in (1..).zip(text.split_inclusive('\n')) {
            ensure!(
                line.len() <= MAX_LINE_BYTES,
                "line {line_number} is longer than the limit of 1 MiB; print each set of weights on its own line"
            );
            ensure!(
                builder.document.entries.len() + tokens.len() <= MAX_NUMBER_COUNT,
                "line {line_number}: more than the limit of 8 million numbers; print the weights once per epoch"
            );
            let content = line.trim_start();
            if depth <= 0
                || content.starts_with(char::is_alphabetic) && !content.starts_with("array")
            {
                builder.add_record(&tokens, &record_lines);
                tokens.clear();
                record_lines.clear();
                depth = 0;
            }
            lexer.scan_line(line, offset, &mut tokens);
            offset += line.len();
            record_lines.push((line_number, offset));
            if !line.contains('\x1b') {
                depth += line.matches('[').count() as isize - line.matches(']').count() as isize;
            }
        }
        builder.add_record(&tokens, &record_lines);
        Ok(builder.document)
    }
}

impl Builder {
    fn add_record(&mut self, tokens: &[Token], lines: &[(u32, usize)]) {
        let is_number = |token: &Token| matches!(token, Token::Number(..));
        let number_count = tokens.iter().filter(|token| is_number(token)).count();
        if number_count == 0 {
            return self.read_heading(tokens);
        }
        let first_entry = self.document.entries.len();
        let template_field = self.find_first_field(0, hash_template(tokens), number_count);
        let count_field = self.find_first_field(2, number_count as u64, number_count);
        let mut label = Label::from_heading(&mut self.heading);
        let mut previous: Option<&Token> = None;
        for run in tokens.chunk_by(|a, b| is_number(a) && is_number(b)) {
            if !is_number(&run[0]) {
                label.read_token(&run[0]);
                self.document.has_annotations |= matches!(run[0], Token::Word(..) | Token::Mark(_));
                previous = run.first();
                continue;
            }
            let has_name = label.word_id.is_some() && label.last_length.is_none();
            let (role, label_hash) = label.apply_to_list(run.len());
            let label_field = self.find_first_field(1, label_hash, run.len());
            let list_start = self.document.entries.len() as u32;
            for (index, token) in (0..).zip(run) {
                let Token::Number(number, span) = token else {
                    continue;
                };
                let position = (self.document.entries.len() - first_entry) as u32;
                self.document.entries.push(Entry {
                    number: *number,
                    span: span.start as u32..span.end as u32,
                    line: lines[lines.partition_point(|&(_, end)| end <= span.start)].0,
                    record: self.record_count,
                    list: list_start..list_start + run.len() as u32,
                    fields: [
                        template_field + position,
                        label_field + index,
                        count_field + position,
                    ],
                    role,
                    has_name,
                    is_bracketed: matches!(previous, Some(Token::Open)),
                    is_initial: label.is_initial,
                });
            }
        }
        self.heading.is_in_table &= label.word_id.is_none();
        if label.word_id.is_none() {
            apply_column_roles(&self.heading, &mut self.document.entries[first_entry..]);
        }
        self.record_count += 1;
    }

    fn read_heading(&mut self, tokens: &[Token]) {
        let mut label = Label::default();
        let mut roles = Vec::new();
        for token in tokens {
            label.read_token(token);
            if let Token::Word(_, meaning) = token {
                roles.push(meaning.role);
            }
        }
        if roles.is_empty() {
            return;
        }
        let is_header = roles
            .iter()
            .filter(|role| matches!(role, Role::Weight | Role::Bias))
            .count()
            > 1;
        self.heading.role = if is_header {
            Role::Other
        } else {
            label.list_role
        };
        self.heading.is_initial = label.is_initial;
        self.heading.is_in_table = is_header;
        if is_header {
            self.heading.column_roles = roles;
        }
    }

    /// Returns the first of the `count` fields of the structure with `hash`, which are allocated on first use.
    fn find_first_field(&mut self, scheme: usize, hash: u64, count: usize) -> u32 {
        *self.first_fields.entry((scheme, hash)).or_insert_with(|| {
            self.document.field_count += count;
            (self.document.field_count - count) as u32
        })
    }
}

/// The words before a list of numbers in its record.
#[derive(Default)]
struct Label {
    /// The last word, and its role.
    word_id: Option<usize>,
    word_role: Role,
    /// The role for a list of several numbers, whose name may be further back: `weights after epoch 3: [1, 2]`.
    list_role: Role,
    is_initial: bool,
    /// The length of the last list since the last word, and how often that length has changed.
    last_length: Option<usize>,
    length_change_count: usize,
}

impl Label {
    fn from_heading(heading: &mut Heading) -> Self {
        let role = std::mem::take(&mut heading.role);
        Self {
            word_role: role,
            list_role: role,
            is_initial: std::mem::take(&mut heading.is_initial),
            ..Self::default()
        }
    }

    fn read_token(&mut self, token: &Token) {
        let Token::Word(id, meaning) = *token else {
            return;
        };
        let follows_difference = self.word_role == Role::Difference && self.last_length.is_none();
        self.word_role = if follows_difference {
            Role::Difference
        } else {
            meaning.role
        };
        // A word that directly precedes a value, such as `x` in `x = [1, 2]`, ends the reach of an earlier name.
        if self.word_role != Role::Other || self.word_id.is_none() || self.last_length.is_some() {
            self.list_role = self.word_role;
        }
        self.word_id = Some(id);
        self.is_initial |= meaning.is_initial;
        self.last_length = None;
        self.length_change_count = 0;
    }

    /// Returns the role of the next list, and a hash that identifies its name. Lists of equal length under one name are
    /// repetitions, and have the same hash.
    fn apply_to_list(&mut self, length: usize) -> (Role, u64) {
        let is_after_list = self.last_length.is_some_and(|last| last > 1);
        if self.last_length.is_some_and(|last| last != length) {
            self.length_change_count += 1;
        }
        self.last_length = Some(length);
        let role = match length {
            1 if is_after_list => Role::Other,
            1 => self.word_role,
            _ => self.list_role,
        };
        let mut hasher = DefaultHasher::new();
        match role {
            Role::Weight | Role::Bias => (role as u8, length).hash(&mut hasher),
            Role::Other | Role::Difference => {
                (self.word_id, self.length_change_count, length).hash(&mut hasher)
            }
        }
        (role, hasher.finish())
    }
}

fn hash_template(tokens: &[Token]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for token in tokens {
        hasher.write_u32(match token {
            Token::Number(..) => 0,
            Token::Open => 1,
            Token::Close => 2,
            Token::Mark(mark) => u32::from(*mark),
            Token::Word(id, _) => u32::from(char::MAX) + *id as u32,
        });
    }
    hasher.finish()
}

/// Names the numbers of a row by a header that has one word for each. A table whose last column is a weight or the bias
/// may have several numbers in an earlier cell.
fn apply_column_roles(heading: &Heading, entries: &mut [Entry]) {
    let roles = &heading.column_roles;
    let is_right_aligned =
        heading.is_in_table && matches!(roles.last(), Some(Role::Weight | Role::Bias));
    if roles.len() == entries.len() || is_right_aligned && roles.len() < entries.len() {
        for (entry, &role) in entries.iter_mut().rev().zip(roles.iter().rev()) {
            entry.role = role;
        }
    }
}
