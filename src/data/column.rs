//! Stores one table column of numbers, interned words and missing values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::cells::Cells;
use super::number_format::{self, DecimalMarks};
use super::spellings::VariantSpellings;
use crate::types::{SafeText, Scalar, merge_denominators, number};

/// The limit on interned words. A column that exceeds it holds identifiers or free text, and cannot be a label.
pub const MAX_WORDS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Number(f64),
    /// An index into the column's words, or [`MAX_WORDS`] for a word that was not interned.
    Word(usize),
}

/// The role that the file format declares for a column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ColumnRole {
    #[default]
    Unknown,
    Feature,
    Label,
    /// A separate list beside a matrix of features, such as the labels, predictions or initial weights.
    SeparateList,
}

#[derive(Clone, Default)]
pub struct Column {
    pub role: ColumnRole,
    /// The rows whose numbers end in `%`, sorted.
    pub percent_rows: Vec<u32>,
    /// `None` where the file has no header.
    pub header: Option<SafeText>,
    /// The normalized header or JSON key, used to recognize label and row number columns.
    pub key: String,
    /// Identifies the JSON list that this column is an item of.
    pub list: Option<usize>,
    pub decimal_marks: DecimalMarks,
    /// A common denominator of its fractions, if it has any.
    pub denominator: Option<u64>,
    /// The first spellings of false and true, which are stored as 0 and 1.
    boolean_spellings: [Option<SafeText>; 2],
    variants: VariantSpellings,
    /// Numbers are stored directly. Other cells are NaN-boxed: the payload is 0 if empty, or a word's index plus 1.
    cells: Cells,
    number_count: usize,
    word_cell_count: usize,
    /// The first spelling of each word.
    words: Vec<SafeText>,
    has_too_many_words: bool,
    /// Maps each spelling, and its normalized form, to an index into `words`.
    spellings: HashMap<Box<str>, usize>,
}

/// Returns `text` trimmed, NFKC-normalized and lowercased, for comparing names.
pub fn normalize_name(text: &str) -> String {
    SafeText::from(text.trim())
        .raw()
        .nfkc()
        .collect::<String>()
        .to_lowercase()
}

/// Whether `text` is empty, a conventional missing-value marker or a spreadsheet error.
pub fn is_missing(text: &str) -> bool {
    let is_spreadsheet_error =
        text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' ');
    is_spreadsheet_error
        || ["", "?", "na", "n/a", "#n/a", "nan", "null", "np.nan"]
            .iter()
            .any(|spelling| spelling.eq_ignore_ascii_case(text))
}

pub fn parse_boolean(text: &str) -> Option<bool> {
    let is_true = text.eq_ignore_ascii_case("true");
    (is_true || text.eq_ignore_ascii_case("false")).then_some(is_true)
}

/// Whether `pairs` define a one-to-one mapping with at most [`MAX_WORDS`] entries.
pub fn is_bijection(mut pairs: impl Iterator<Item = (u64, u64)>) -> bool {
    let mut forward = HashMap::new();
    let mut backward = HashMap::new();
    pairs.all(|(from, to)| {
        *forward.entry(from).or_insert(to) == to
            && *backward.entry(to).or_insert(from) == from
            && forward.len() <= MAX_WORDS
    })
}

#[inline]
fn compute_fingerprint(cell: f64) -> u64 {
    let bits = cell.to_bits();
    if bits == (-0.0f64).to_bits() { 0 } else { bits }
}

fn encode_word_cell(index: usize) -> f64 {
    f64::from_bits(f64::NAN.to_bits() | (index as u64 + 1))
}

impl Column {
    pub fn with_header(header: Option<&str>) -> Self {
        Self {
            header: header.map(SafeText::from),
            key: header.map(normalize_name).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Creates a feature column of a sparse file, named after its `index` in that file.
    pub fn new_sparse_feature(index: usize) -> Self {
        Self {
            role: ColumnRole::Feature,
            ..Self::with_header(Some(&format!("x({index})")))
        }
    }

    /// The header, unless it is blank.
    pub fn name(&self) -> Option<&SafeText> {
        self.header
            .as_ref()
            .filter(|header| !header.raw().is_empty())
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn nonempty_count(&self) -> usize {
        self.number_count + self.word_cell_count
    }

    pub fn has_words(&self) -> bool {
        self.word_cell_count > 0
    }

    pub fn has_too_many_words(&self) -> bool {
        self.has_too_many_words
    }

    pub fn has_repeated_words(&self) -> bool {
        self.word_cell_count > self.words.len() && !self.has_too_many_words
    }

    pub fn is_numeric(&self) -> bool {
        self.number_count > self.word_cell_count
    }

    /// Whether at least a third of its values are numbers, so that the words may be typing errors.
    pub fn is_partly_numeric(&self) -> bool {
        3 * self.number_count >= self.nonempty_count()
    }

    pub fn is_declared_label(&self) -> bool {
        self.role == ColumnRole::Label
    }

    /// Whether both columns are unnamed items of the same JSON list.
    pub fn is_in_same_list(&self, other: &Self) -> bool {
        self.list.is_some() && self.list == other.list && self.key == other.key
    }

    /// Whether the values of the two columns map one-to-one, ignoring rows with an empty cell.
    pub fn is_equivalent_to(&self, other: &Self) -> bool {
        let rows = (0..self.len())
            .filter(|&row| self.cell(row) != Cell::Empty && other.cell(row) != Cell::Empty);
        is_bijection(rows.map(|row| {
            (
                self.compute_fingerprint(row),
                other.compute_fingerprint(row),
            )
        }))
    }

    pub fn count_distinct_numbers(&self) -> usize {
        let mut numbers: Vec<f64> = self.iter_numbers().collect();
        numbers.sort_unstable_by(f64::total_cmp);
        numbers.dedup();
        numbers.len()
    }

    /// Iterates over the numeric cells only.
    pub fn iter_numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.iter_numbers_in(0..self.len())
    }

    pub fn iter_numbers_in(
        &self,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = f64> + Clone {
        rows.map(|row| self.number(row))
            .filter(|value| !value.is_nan())
    }

    #[inline]
    pub fn holds_integers(&self) -> bool {
        matches!(self.cells, Cells::Integers(_))
    }

    pub fn is_integer_valued(&self) -> bool {
        self.holds_integers() || self.iter_numbers().all(|number| number.fract() == 0.0)
    }

    /// Whether all nonempty cells are equal.
    pub fn is_constant(&self) -> bool {
        let mut nonempty_cells = self.cells().filter(|&cell| cell != Cell::Empty);
        let first = nonempty_cells.next();
        nonempty_cells.all(|cell| Some(cell) == first)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.len()).map(|row| self.cell(row))
    }

    /// Returns the distinct numbers in ascending order, if there are exactly two.
    pub fn find_two_values(&self) -> Option<[f64; 2]> {
        let mut numbers = self.iter_numbers();
        let first = numbers.next()?;
        let second = numbers.find(|&number| number != first)?;
        numbers
            .all(|number| (number == first) | (number == second))
            .then(|| [first.min(second), first.max(second)])
    }

    /// Whether a cell equals `text`, which may also be a marker of a missing value.
    pub fn contains(&self, text: &str) -> bool {
        self.has_missing_marker(text)
            || self
                .find_cell(text)
                .is_some_and(|expected| self.cells().any(|cell| cell == expected))
    }

    fn has_missing_marker(&self, text: &str) -> bool {
        is_missing(text)
            && self
                .variants
                .iter()
                .any(|spelling| spelling.eq_ignore_ascii_case(text))
    }

    /// Returns the column with each of `names` as a distinct word, even a missing-value marker such as `NA`, or a case
    /// variant such as `A` and `a`.
    pub fn with_literal_words(&self, names: &[String]) -> Cow<'_, Self> {
        if self.variants.is_empty() {
            return Cow::Borrowed(self);
        }
        let normalized_names: Vec<String> = names.iter().map(|name| normalize_name(name)).collect();
        let is_merged = |name: &str| {
            normalized_names
                .iter()
                .filter(|&other| *other == normalize_name(name))
                .count()
                > 1
        };
        let literals = names
            .iter()
            .filter(|name| self.has_missing_marker(name) || is_merged(name));
        let mut column = Self {
            role: self.role,
            ..Self::default()
        };
        for name in literals {
            column.declare_word(name);
        }
        if column.words.is_empty() {
            return Cow::Borrowed(self);
        }
        for row in 0..self.len() {
            let spelling = self.get_spelling(row);
            match column.find_cell(&spelling) {
                Some(Cell::Word(_)) => column.push_word(&spelling),
                _ => column.push_text(&spelling),
            }
        }
        Cow::Owned(column)
    }

    /// Each spelling that was merged into an earlier word, with that word.
    pub fn merged_spellings(&self) -> Vec<[SafeText; 2]> {
        let find_word = |spelling| Some(self.words.get(*self.spellings.get(spelling)?)?.clone());
        self.variants
            .iter()
            .filter_map(|spelling| Some([spelling.into(), find_word(spelling)?]))
            .collect()
    }

    /// The text of a cell before its spelling was normalized.
    fn get_spelling(&self, row: usize) -> String {
        self.variants
            .get(row)
            .map_or_else(|| self.text(row), String::from)
    }

    /// Whether every word is a number followed by the same unit, as in `12 kg`.
    pub fn has_unit(&self) -> bool {
        let mut units = self
            .words
            .iter()
            .map(|word| number_format::parse_unit(word.raw()));
        let first = units.next().flatten();
        first.is_some() && units.all(|unit| unit == first)
    }

    /// The first word, if every word is an arithmetic expression such as `2^3`.
    pub fn find_expression(&self) -> Option<&SafeText> {
        let are_expressions = self
            .words
            .iter()
            .all(|word| number_format::is_expression(word.raw()));
        self.words.first().filter(|_| are_expressions)
    }

    /// The cell's number, or NaN.
    #[inline]
    pub fn number(&self, row: usize) -> f64 {
        self.cells.get(row)
    }

    /// Returns text that parses back to the cell at `row`.
    pub fn text(&self, row: usize) -> String {
        match self.cell(row) {
            Cell::Empty => String::new(),
            Cell::Number(value) => match &self.boolean_spellings {
                [Some(spelling), _] if value == 0.0 => spelling.raw().into(),
                [_, Some(spelling)] if value == 1.0 => spelling.raw().into(),
                _ => number::format_exact(value),
            },
            Cell::Word(index) => self.words.get(index).map_or("", SafeText::raw).into(),
        }
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Cell {
        let cell = self.cells.get(row);
        if !cell.is_nan() {
            return Cell::Number(cell);
        }
        match cell.to_bits() ^ f64::NAN.to_bits() {
            0 => Cell::Empty,
            payload => Cell::Word(payload as usize - 1),
        }
    }

    /// A key for the cell: two rows have the same key if and only if their cells are equal.
    #[inline]
    pub fn compute_fingerprint(&self, row: usize) -> u64 {
        compute_fingerprint(self.cells.get(row))
    }

    /// Returns the fingerprints of `rows`, for bulk comparison.
    pub fn iter_fingerprints(&self, rows: Range<usize>) -> Vec<u64> {
        self.cells.map(rows, compute_fingerprint)
    }

    /// Returns the cell that represents `text` in this column. `None` unless it is a known word, number or boolean.
    pub fn find_cell(&self, text: &str) -> Option<Cell> {
        let word = self
            .spellings
            .get(text)
            .or(self.spellings.get(&*normalize_name(text)));
        let word = word.map(|&word| Cell::Word(word));
        let number =
            number_format::parse(text.trim()).or(parse_boolean(text.trim()).map(f64::from));
        word.or(number.map(Cell::Number))
    }

    pub fn reserve(&mut self, row_count: usize) {
        self.cells.reserve(row_count);
    }

    /// Fills the column with empty cells up to `row_count`.
    #[inline]
    pub fn pad(&mut self, row_count: usize) {
        if self.cells.len() < row_count {
            self.cells.as_floats_mut().resize(row_count, f64::NAN);
        }
    }

    /// Truncates the column to `row_count` cells. The removed cells must be empty.
    pub fn truncate_padding(&mut self, row_count: usize) {
        self.cells.as_floats_mut().truncate(row_count);
    }

    pub fn fill_with_zeros(&mut self, row_count: usize) {
        while self.len() < row_count {
            self.push_number(0.0);
        }
    }

    #[inline]
    pub fn push_number(&mut self, number: f64) {
        self.number_count += 1;
        self.cells.push(number);
    }

    #[inline]
    pub fn push_scalar(&mut self, scalar: Scalar) {
        if scalar.is_fraction() {
            self.add_denominator(Some(scalar.denominator));
        }
        self.push_number(scalar.value);
    }

    fn add_denominator(&mut self, denominator: Option<u64>) {
        self.denominator = self
            .denominator
            .into_iter()
            .chain(denominator)
            .reduce(merge_denominators);
    }

    #[inline]
    pub fn push_text(&mut self, text: &str) {
        if let Some(scalar) = number_format::parse_scalar(text) {
            self.decimal_marks.record_number(text, self.cells.len());
            if text.ends_with('%') {
                self.percent_rows.push(self.len() as u32);
            }
            self.push_scalar(scalar);
        } else if is_missing(text) {
            if !text.is_empty() {
                self.variants.record(self.cells.len(), text);
            }
            self.cells.push(f64::NAN);
        } else if let Some(boolean) = parse_boolean(text) {
            self.boolean_spellings[usize::from(boolean)].get_or_insert_with(|| text.into());
            self.push_integer(boolean.into());
        } else {
            self.push_word(text);
        }
    }

    /// Adds `text` as a word, even if it looks like a number or a missing value.
    pub fn push_word(&mut self, text: &str) {
        let word = self.intern(text);
        self.record_variant(self.len(), word, text);
        self.word_cell_count += 1;
        self.cells.push(encode_word_cell(word));
    }

    /// Records `spelling` for `row` if it is not the first spelling of `word`.
    fn record_variant(&mut self, row: usize, word: usize, spelling: &str) {
        if self
            .words
            .get(word)
            .is_some_and(|first| first.raw() != spelling)
        {
            self.variants.record(row, spelling);
        }
    }

    /// Interns `text` as a distinct word, even if another word differs from it only in case.
    pub fn declare_word(&mut self, text: &str) {
        if self.words.len() < MAX_WORDS {
            self.spellings
                .entry(normalize_name(text).into())
                .or_insert(self.words.len());
            self.spellings.insert(text.into(), self.words.len());
            self.words.push(text.into());
        }
    }

    /// Appends the cell at `row` of `other`.
    pub fn push_from(&mut self, other: &Self, row: usize) {
        match other.cell(row) {
            Cell::Number(number) if other.boolean_spellings == [None, None] => {
                if other.percent_rows.binary_search(&(row as u32)).is_ok() {
                    self.percent_rows.push(self.len() as u32);
                }
                self.decimal_marks
                    .append(other.decimal_marks.for_row(row), self.len());
                self.push_scalar(Scalar::with_denominator(
                    number,
                    other.denominator.unwrap_or(1),
                ));
            }
            _ => self.push_text(&other.get_spelling(row)),
        }
    }

    #[inline]
    pub fn push_integer(&mut self, integer: i16) {
        self.number_count += 1;
        self.cells.push_integer(integer);
    }

    /// Copies the cells from `first_row` on into `targets`. Non-numeric cells are NaN.
    #[inline]
    pub fn copy_numbers<'a>(&self, first_row: usize, targets: impl Iterator<Item = &'a mut f64>) {
        self.cells.copy_to(first_row, targets);
    }

    /// Whether every cell is a number.
    pub fn is_complete(&self) -> bool {
        self.number_count == self.len()
    }

    /// Appends the cells of `other`, which was parsed separately, and remaps its word indexes.
    pub fn append(&mut self, other: &Self) {
        let first_row = self.len();
        self.decimal_marks.append(other.decimal_marks, first_row);
        self.percent_rows
            .extend(other.percent_rows.iter().map(|row| first_row as u32 + row));
        self.number_count += other.number_count;
        self.word_cell_count += other.word_cell_count;
        self.cells.append(&other.cells);
        self.add_denominator(other.denominator);
        for (spelling, other) in self
            .boolean_spellings
            .iter_mut()
            .zip(&other.boolean_spellings)
        {
            *spelling = spelling.take().or(other.clone());
        }
        if !other.has_words() && other.variants.is_empty() {
            return;
        }
        let words: Vec<usize> = other
            .words
            .iter()
            .map(|word| self.intern(word.raw()))
            .collect();
        for (row, cell) in self.cells.as_floats_mut()[first_row..]
            .iter_mut()
            .enumerate()
        {
            if let Cell::Word(word) = other.cell(row) {
                *cell = encode_word_cell(words.get(word).copied().unwrap_or(MAX_WORDS));
            }
        }
        self.has_too_many_words |= other.has_too_many_words;
        let has_different_spelling = |(word, &index): (&SafeText, &usize)| {
            self.words
                .get(index)
                .is_some_and(|first_row| first_row != word)
        };
        if !other.variants.is_empty() || other.words.iter().zip(&words).any(has_different_spelling)
        {
            self.append_variants(other, first_row);
        }
    }

    /// Records the variant spellings of `other`, whose cells were appended from `first_row` on.
    fn append_variants(&mut self, other: &Self, first_row: usize) {
        for row in 0..other.len() {
            match (self.cell(first_row + row), other.variants.get(row)) {
                (Cell::Word(word), _) if word < MAX_WORDS => {
                    let spelling = other.get_spelling(row);
                    self.intern(&spelling);
                    self.record_variant(first_row + row, word, &spelling);
                }
                (Cell::Empty, Some(marker)) => self.variants.record(first_row + row, marker),
                _ => {}
            }
        }
    }

    fn intern(&mut self, text: &str) -> usize {
        if let Some(&word) = self.spellings.get(text) {
            return word;
        }
        // Normalization is slow, so skip it once the column has exceeded `MAX_WORDS`.
        if self.has_too_many_words {
            return MAX_WORDS;
        }
        if let Some(&word) = self.spellings.get(&*normalize_name(text)) {
            self.spellings.insert(text.into(), word);
            return word;
        }
        let word = self.words.len();
        self.has_too_many_words = word == MAX_WORDS;
        self.declare_word(text);
        word
    }
}
