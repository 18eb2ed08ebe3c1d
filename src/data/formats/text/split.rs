//! Splits text into records of cells.

use anyhow::{Result, ensure};
use csv::{ReaderBuilder, StringRecord};

use crate::data::column::is_missing;
use crate::data::number_format::is_number;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delimiter {
    At(u8),
    Blanks,
    /// A Markdown table.
    Bars,
    /// Splits at brackets, commas, semicolons and whitespace, as in `(3, 3) 1`.
    Brackets,
}

/// Whether a line that begins with `start` is a comment or a Markdown code fence.
pub fn is_comment(start: &str) -> bool {
    start.starts_with('#') && !is_missing(start)
        || start.starts_with("//")
        || start.starts_with("```")
}

/// Whether a line holds no data.
pub fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || is_comment(line)
}

/// Returns `text` without its leading blank lines and comments.
pub fn skip_leading_comments(mut text: &str) -> &str {
    while !text.is_empty() {
        let end =
            memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |position| position + 1);
        if !is_blank_or_comment(&text[..end]) {
            break;
        }
        text = &text[end..];
    }
    text
}

pub fn cells(record: &StringRecord) -> impl Iterator<Item = &str> {
    record.iter().map(trim_cell)
}

/// Strips outer whitespace, MATLAB and LaTeX row terminators, and the quotes that `csv` keeps after a leading space.
pub fn trim_cell(cell: &str) -> &str {
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    let cell = cell.trim().trim_end_matches([';', '\\']).trim_end();
    cell.strip_circumfix('"', '"').unwrap_or(cell)
}

fn is_plain(byte: Option<&u8>) -> bool {
    byte.is_some_and(|&byte| (b'#'..=b'~').contains(&byte) && byte != b';' && byte != b'\\')
}

impl Delimiter {
    /// The candidates for separator detection. Ties go to the last.
    pub const PLAIN: [Self; 5] = [
        Self::Blanks,
        Self::Bars,
        Self::At(b','),
        Self::At(b';'),
        Self::At(b'\t'),
    ];

    pub fn keeps_empty_cells(self) -> bool {
        matches!(self, Self::At(_) | Self::Bars)
    }

    /// Whether a line holds empty cells and nothing else.
    pub fn is_empty_row(self, line: &str) -> bool {
        let separator = match self {
            Self::At(separator) => separator.into(),
            Self::Bars => '|',
            Self::Blanks | Self::Brackets => return false,
        };
        let is_empty = |char: char| char == separator || char == '"' || char.is_whitespace();
        line.contains([separator, '"']) && line.chars().all(is_empty)
    }

    /// Whether `record` is a horizontal rule of a Markdown table.
    fn is_rule(self, record: &StringRecord) -> bool {
        let may_have_bars = matches!(self, Self::Bars | Self::Brackets);
        may_have_bars && record.as_slice().chars().all(|char| "+-=: ".contains(char))
    }

    fn is_comment(self, record: &StringRecord, is_quoted: bool) -> bool {
        let first = cells(record).next().unwrap_or_default();
        // A lone `#` before a separator is the header of a row number column.
        let is_heading = first == "#" && self.keeps_empty_cells() && record.len() > 1;
        is_comment(first) && !is_quoted && !is_heading
    }

    /// Calls `on_record` with each line number and record of the file prefix `prefix`. Stops silently at an error, since the
    /// prefix may end inside a quote; parsing the whole text reports it.
    pub fn for_each_prefix_record(
        self,
        prefix: &str,
        mut on_record: impl FnMut(usize, &StringRecord),
    ) {
        let _ = self.for_each_record(
            prefix,
            |_| false,
            |line, record| {
                on_record(line, record);
                Ok(())
            },
        );
    }

    /// Calls `on_record` with each nonempty record and its 1-based line number. Returns the number of comments. A record
    /// that looks like a comment counts as a row if `is_row` accepts it.
    pub fn for_each_record(
        self,
        text: &str,
        is_row: impl Fn(&StringRecord) -> bool,
        mut on_record: impl FnMut(usize, &StringRecord) -> Result<()>,
    ) -> Result<usize> {
        let mut comment_count = 0;
        let mut handle_record = |line, record: &StringRecord, is_quoted: bool| {
            if self.is_comment(record, is_quoted) && !is_row(record) {
                comment_count += 1;
            } else if cells(record).any(|cell| !cell.is_empty()) && !self.is_rule(record) {
                on_record(line, record)?;
            }
            Ok(())
        };
        match self {
            Self::At(separator) => split_at_separators(text, separator, &mut handle_record)?,
            Self::Blanks => split_by_line(
                text,
                |line, record| push_cells(line, char::is_whitespace, record),
                &mut handle_record,
            )?,
            Self::Bars => split_at_bars(text, &mut handle_record)?,
            Self::Brackets => split_by_line(text, push_bracketed_cells, &mut handle_record)?,
        }
        Ok(comment_count)
    }
}

/// A callback that receives the line number, the record, and whether the record begins with a quote.
trait RecordCallback: FnMut(usize, &StringRecord, bool) -> Result<()> {}
impl<F: FnMut(usize, &StringRecord, bool) -> Result<()>> RecordCallback for F {}

fn split_at_separators(
    text: &str,
    separator: u8,
    on_record: &mut impl RecordCallback,
) -> Result<()> {
    let bytes = text.as_bytes();
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    let mut record = StringRecord::new();
    let mut start = 0;
    while reader.read_record(&mut record)? {
        let end = reader.position().byte() as usize;
        let line = reader.position().line() as usize - usize::from(bytes[end - 1] == b'\n');
        // After an unclosed quote, the rest of the file is parsed as one cell.
        if end == text.len() {
            let last_cell = record.iter().next_back().unwrap_or_default();
            let quoted_newline_count = last_cell.trim_end().matches('\n').count();
            let is_open = quoted_newline_count > 0
                && bytes[start..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            ensure!(
                !is_open,
                "the quote on line {} is never closed; close or remove it",
                text.trim_end().lines().count() - quoted_newline_count
            );
        }
        let is_quoted = bytes[start..end].trim_ascii_start().starts_with(b"\"");
        on_record(line, &record, is_quoted)?;
        start = end;
    }
    Ok(())
}

/// Splits a Markdown table, stripping the outer bars and the inline markup.
fn split_at_bars(text: &str, on_record: &mut impl RecordCallback) -> Result<()> {
    let mut record = StringRecord::new();
    for (index, line) in text.lines().map(str::trim).enumerate() {
        record.clear();
        for cell in line.trim_prefix('|').trim_suffix('|').split('|') {
            record.push_field(trim_markup(cell));
        }
        on_record(index + 1, &record, false)?;
    }
    Ok(())
}

pub fn is_bracket_or_separator(char: char) -> bool {
    char.is_whitespace() || "()[]{},;:=|'（），".contains(char)
}

/// Parses one record per line with `split_line`.
fn split_by_line(
    text: &str,
    split_line: impl Fn(&str, &mut StringRecord),
    on_record: &mut impl RecordCallback,
) -> Result<()> {
    let mut record = StringRecord::new();
    for (index, line) in text.lines().enumerate() {
        record.clear();
        split_line(line, &mut record);
        let is_quoted = line
            .trim_start_matches(is_bracket_or_separator)
            .starts_with('"');
        on_record(index + 1, &record, is_quoted)?;
    }
    Ok(())
}

/// Appends the cells of `line`, delimited by runs of `is_separator` characters, up to any trailing comment.
fn push_cells(line: &str, is_separator: impl Fn(char) -> bool + Copy, record: &mut StringRecord) {
    let mut rest = line.trim_start_matches(is_separator);
    while !rest.is_empty() && (record.is_empty() || !rest.starts_with("# ")) {
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (cell, after) = quoted
            .or_else(|| rest.split_once(is_separator))
            .unwrap_or((rest, ""));
        // If brackets are separators, a quoted list is also split into cells.
        if quoted.is_some()
            && cell.starts_with(|char: char| !char.is_whitespace() && is_separator(char))
        {
            record.extend(cell.split(is_separator).filter(|item| !item.is_empty()));
        } else {
            record.push_field(cell);
        }
        rest = after.trim_start_matches(is_separator);
    }
}

fn push_bracketed_cells(line: &str, record: &mut StringRecord) {
    if line.trim_start().starts_with("```") {
        return record.push_field(line.trim());
    }
    for field in split_fields(line) {
        match field {
            Field::Text(text) => record.push_field(text),
            Field::Items(items) => push_cells(items, is_bracket_or_separator, record),
        }
    }
}

/// A part of a line whose rows have brackets.
pub enum Field<'a> {
    /// One cell, which may contain spaces, such as `very warm` or `f(x)`.
    Text(&'a str),
    /// Cells delimited by brackets, whitespace or any separator.
    Items(&'a str),
}

/// Splits `line` at the bars, tabs, commas and semicolons outside brackets and quotes. Without any of those, whitespace
/// separates its cells.
pub fn split_fields(line: &str) -> Vec<Field<'_>> {
    let line = line
        .split_once(" # ")
        .filter(|_| !line.contains(['|', '"']))
        .map_or(line, |(before, _)| before);
    let separators: &[char] = if line.contains('|') {
        &['|']
    } else {
        &['\t', ',', ';']
    };
    let mut depth = 0usize;
    let mut is_in_quotes = false;
    let parts = line.split(|char: char| {
        match char {
            '"' => is_in_quotes = !is_in_quotes,
            '(' | '[' | '{' | '（' if !is_in_quotes => depth += 1,
            ')' | ']' | '}' | '）' if !is_in_quotes => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_in_quotes && separators.contains(&char)
    });
    let parts: Vec<&str> = parts
        .map(trim_markup)
        .filter(|part| !part.is_empty())
        .collect();
    let is_text = |part: &str| {
        let inside = part
            .split_once(['(', '[', '{', '（'])
            .map_or("", |(_, inside)| inside);
        let has_tuple = inside.contains([',', ';', ' ', '，'])
            && inside.contains(|char: char| char.is_ascii_digit());
        parts.len() > 1
            && part.contains(char::is_alphabetic)
            && part.starts_with(char::is_alphanumeric)
            && !part.contains(['=', ':', '"'])
            && !has_tuple
            && !part.split_whitespace().all(is_number)
    };
    parts
        .iter()
        .map(|&part| {
            if is_text(part) {
                Field::Text(part)
            } else {
                Field::Items(part)
            }
        })
        .collect()
}

/// Strips the Markdown delimiters for emphasis, code and math from `cell`.
fn trim_markup(cell: &str) -> &str {
    cell.trim().trim_matches(['*', '`', '$'])
}
