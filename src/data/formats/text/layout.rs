//! Infers the separator, the header and the first data line of a text file from its prefix.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use csv::StringRecord;

use super::separator;
use super::split::{Delimiter, cells, trim_cell};
use crate::data::column::{is_missing, normalize_name};
use crate::data::headers::{is_label_name, is_row_sequence};
use crate::data::limits::{MAX_COLUMNS, check_size};
use crate::data::number_format::{is_number, parse};

/// The prefix used for inference spans at least `PREFIX_BYTES` and at least `PREFIX_LINES`.
const PREFIX_BYTES: usize = 32 << 10;
const PREFIX_LINES: usize = 8;

pub struct TextLayout {
    pub split: Delimiter,
    pub width: usize,
    /// A row with fewer cells is malformed.
    pub min_width: usize,
    /// The columns that mostly hold numbers, sorted.
    numeric_columns: Vec<usize>,
    pub first_line: usize,
    /// The last line of the titles and the header, or 0.
    pub last_header_line: usize,
    /// Lines above the data that are not the header.
    pub title_lines: Vec<usize>,
    header: Option<Vec<String>>,
    pub header_is_comment: bool,
    /// Whether the first row ends with several bracketed points, as when each line lists one class.
    pub has_several_points: bool,
}

struct Record {
    line: usize,
    cells: Vec<String>,
    /// How many of the cells are numbers.
    number_count: usize,
}

impl TextLayout {
    /// Infers the layout of `text`, using the `known_delimiter` separator if given. `None` if `text` has no rows.
    pub fn find(text: &str, known_delimiter: Option<Delimiter>) -> Result<Option<Self>> {
        let prefix = take_prefix(text);
        let split = separator::detect_separator(prefix, known_delimiter);
        let records = parse_records(prefix, split);
        let width = find_modal_width(&records);
        check_size(width, 1)?;
        check_first_column_sign(&records)?;
        let numeric: Vec<usize> = (0..width)
            .filter(|&column| is_numeric(&records, width, column))
            .collect();
        // With an explicit separator, a row may omit its trailing non-numeric cells.
        let min_width = match numeric.last() {
            Some(last) if split.keeps_empty_cells() => last + 1,
            _ => width,
        };
        let is_open_ended = split.keeps_empty_cells();
        let max_width = if is_open_ended { usize::MAX } else { width };
        let Some(start) = find_first_data_row(&records, min_width..=max_width, &numeric) else {
            let mut delimiters = Delimiter::PLAIN.into_iter().rev();
            return Ok(delimiters.find_map(|split| {
                Self::from_text_table(prefix, known_delimiter.unwrap_or(split))
            }));
        };

        let has_numbered_header = starts_with_numbered_header(&records);
        let start = start.max(usize::from(has_numbered_header));
        let (above, data) = records.split_at(start);
        let first_row = prefix.lines().nth(data[0].line - 1).unwrap_or_default();
        let shape = RowShape {
            split,
            width,
            data,
            first_row,
            item_widths: if split == Delimiter::Brackets {
                separator::count_item_cells(first_row)
            } else {
                Vec::new()
            },
        };
        let (header_line, header) = find_header(above, &numeric, &shape).unzip();
        let is_row_below_header = |record: &Record| {
            header_line.is_some_and(|line| line < record.line)
                && record.number_count > 0
                && record.cells.len() > 1
                && !record.is_header_candidate(&numeric)
        };
        let is_mistyped_first_row = |record: &Record| {
            let is_header = header_line == Some(record.line) || has_numbered_header;
            if is_header || record.line + 1 != data[0].line {
                return false;
            }
            separator::is_only_numbers(&record.cells.join(" "), width)
                || above.len() == 1 && record.is_mistyped_row(data)
        };
        // These lines are malformed rows, and must not be skipped as titles.
        let is_row = |record: &Record| is_row_below_header(record) || is_mistyped_first_row(record);
        let (above, data) = records.split_at(above.iter().position(is_row).unwrap_or(start));
        let commented_header = find_commented_header(prefix, data[0].line, width, split);
        let header_is_comment = header.is_none() && commented_header.is_some();
        let header = header.or(commented_header);
        let header = header.or_else(|| shape.numbered_list_header());
        let width = width.max(header.as_ref().map_or(0, Vec::len));
        check_size(width, 1)?;
        let mut title_lines: Vec<usize> = above.iter().map(|record| record.line).collect();
        title_lines.retain(|&line| Some(line) != header_line);
        Ok(Some(Self {
            split,
            width,
            min_width,
            numeric_columns: numeric,
            first_line: data[0].line,
            last_header_line: above.last().map_or(0, |record| record.line),
            title_lines,
            header,
            header_is_comment,
            has_several_points: matches!(shape.item_widths[..], [.., a, b] if a > 1 && b > 1),
        }))
    }

    /// Infers the layout of a table without numbers. The first row is the header unless one of its cells recurs in the
    /// same column.
    fn from_text_table(prefix: &str, split: Delimiter) -> Option<Self> {
        let records = parse_records(prefix, split);
        let width = records.get(records.len() / 2)?.cells.len();
        let is_complete = |record: &Record| record.cells.len() == width;
        let (above, table) = records.split_at(records.iter().position(is_complete)?);
        let complete_records: Vec<&Record> =
            table.iter().filter(|record| is_complete(record)).collect();
        let is_mostly_complete =
            complete_records.len() >= 2 && 10 * complete_records.len() >= 9 * table.len();
        if !is_mostly_complete || !(2..=MAX_COLUMNS).contains(&width) {
            return None;
        }
        let repeats_first = |row: &&Record| {
            let mut pairs = complete_records[0].cells.iter().zip(&row.cells);
            pairs.any(|(name, cell)| !name.is_empty() && cell.eq_ignore_ascii_case(name))
        };
        let has_header = !complete_records[1..].iter().any(repeats_first);
        let first_line = table[usize::from(has_header)].line;
        Some(Self {
            split,
            width,
            min_width: width,
            numeric_columns: Vec::new(),
            first_line,
            last_header_line: first_line - 1,
            title_lines: above.iter().map(|record| record.line).collect(),
            header: has_header.then(|| table[0].cells.clone()),
            header_is_comment: false,
            has_several_points: false,
        })
    }

    fn has_numeric_first_column(&self) -> bool {
        self.numeric_columns.first() == Some(&0)
    }

    /// Returns the cell count of `record`. A word in a numeric first column followed only by empty cells counts as 1,
    /// since spreadsheets pad a line such as `END` to the table width.
    #[inline]
    pub fn count_cells(&self, record: &StringRecord) -> usize {
        let is_word = |cell: &str| !is_missing(cell) && !is_number(cell);
        let is_padded_word = self.has_numeric_first_column()
            && cells(record).skip(1).all(str::is_empty)
            && cells(record).next().is_some_and(is_word);
        if is_padded_word { 1 } else { record.len() }
    }

    /// Whether a `record` that begins with `#` is a row with a name such as `#2` or `#ff0000`, and not a comment.
    pub fn is_row_despite_hash(&self, record: &StringRecord) -> bool {
        let name = cells(record)
            .next()
            .and_then(|first| first.strip_prefix('#'));
        let holds_value = |&column: &usize| {
            record
                .get(column)
                .map(trim_cell)
                .is_some_and(|cell| is_number(cell) || is_missing(cell))
        };
        name.is_some_and(|name| name.starts_with(char::is_alphanumeric))
            && record.len() == self.width
            && !self.has_numeric_first_column()
            && !self.numeric_columns.is_empty()
            && self.numeric_columns.iter().all(holds_value)
    }

    pub fn find_header(&self, column: usize) -> Option<&str> {
        Some(self.header.as_ref()?.get(column).map_or("", String::as_str))
    }
}

impl Record {
    /// Returns the counts of numbers and of words in `columns`.
    fn count_numbers_and_words(&self, columns: &[usize]) -> (usize, usize) {
        let cells = columns.iter().filter_map(|&column| self.cells.get(column));
        let nonempty_cells = cells.filter(|cell| !is_missing(cell));
        let number_count = nonempty_cells
            .clone()
            .filter(|cell| is_number(cell))
            .count();
        (number_count, nonempty_cells.count() - number_count)
    }

    /// Whether it ends with one of the labels in `data`, after numbers with a typing error such as `3.3` for `3,3` or
    /// `O` for `0`. A line of counts is not one.
    fn is_mistyped_row(&self, data: &[Self]) -> bool {
        let [values @ .., label] = &self.cells[..] else {
            return false;
        };
        let is_mistyped_number = |cell: &String| {
            !cell.is_empty()
                && cell
                    .chars()
                    .all(|char| char.is_ascii_digit() || "+-.OolI".contains(char))
        };
        let has_row_count = self
            .cells
            .iter()
            .any(|cell| cell.parse().is_ok_and(|count: usize| count >= data.len()));
        !values.is_empty()
            && values.iter().all(is_mistyped_number)
            && !has_row_count
            && data.iter().any(|row| row.cells.last() == Some(label))
    }

    /// Whether it has mostly words in the `numeric_columns` columns, or is pandas' `,0,1,2` for unnamed columns.
    fn is_header_candidate(&self, numeric_columns: &[usize]) -> bool {
        let (number_count, word_count) = self.count_numbers_and_words(numeric_columns);
        let is_numbered = matches!(&self.cells[..], [blank, zero, one, ..] if blank.is_empty() && zero.parse() == Ok(0) && one.parse() == Ok(1));
        word_count > number_count || self.line == 1 && is_numbered
    }
}

/// The structure of the data rows, which a header must match.
struct RowShape<'a> {
    split: Delimiter,
    width: usize,
    data: &'a [Record],
    first_row: &'a str,
    /// The cell count of each item in a row. Empty unless brackets group the cells.
    item_widths: Vec<usize>,
}

impl RowShape<'_> {
    /// Returns one name per column, or `None` if `cells` do not match the row structure.
    fn match_header(&self, cells: &[String]) -> Option<Vec<String>> {
        let mut names = cells.to_vec();
        if self.item_widths.len() == cells.len() {
            let expanded_names = cells
                .iter()
                .zip(&self.item_widths)
                .flat_map(expand_item_names);
            names = expanded_names.collect();
        }
        let rows = self.data.iter().filter(|row| row.cells.len() == self.width);
        let last_nonempty_indexes =
            rows.filter_map(|row| row.cells.iter().rposition(|cell| !cell.is_empty()));
        let required_width = last_nonempty_indexes
            .max()
            .map_or(self.width, |last| last + 1);
        if names.len() + 1 == required_width && self.has_row_names(&names) {
            names.insert(0, String::new());
        }
        let count_nonempty_cells =
            |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        let has_valid_width = if self.split.keeps_empty_cells() {
            names.len() >= required_width
                && 2 * count_nonempty_cells(&names) > count_nonempty_cells(&self.data[0].cells)
        } else {
            names.len() == required_width
        };
        has_valid_width.then_some(names)
    }

    /// Whether the first column holds row names, for which R and pandas write no header. They are sequential numbers or
    /// distinct text. Shuffled row numbers are recognized only if `header` ends with a label name.
    fn has_row_names(&self, header: &[String]) -> bool {
        let mut names = self.data.iter().map(|row| row.cells[0].as_str());
        let are_distinct = names.clone().collect::<HashSet<_>>().len() == self.data.len();
        let quote_count = self.first_row.matches('"').count();
        let are_quoted = self.first_row.starts_with('"') && quote_count < 2 * self.width;
        let ends_with_label = matches!(header, [_, _, .., last] if is_label_name(&normalize_name(last)))
            && names.clone().all(|name| name.parse::<u32>().is_ok());
        self.has_sequential_first_column()
            || are_distinct && (are_quoted || ends_with_label || !names.any(is_number))
    }

    fn has_sequential_first_column(&self) -> bool {
        let numbers = self.data.iter().filter_map(|row| parse(&row.cells[0]));
        numbers.clone().is_sorted() && is_row_sequence(numbers)
    }

    /// Returns a header for lines such as `1. (3, 3) +1`, whose first number is not a feature.
    fn numbered_list_header(&self) -> Option<Vec<String>> {
        let is_numbered = matches!(self.item_widths[..], [1, width, 1] if width > 1)
            && self.has_sequential_first_column();
        self.match_header(&["#", "x", "y"].map(String::from))
            .filter(|_| is_numbered)
    }
}

/// Expands `name` to one header per cell: `x(1)` and `x(2)` for the name `x` and a `width` of 2.
fn expand_item_names((name, &width): (&String, &usize)) -> Vec<String> {
    match width {
        1 => vec![name.clone()],
        _ => (1..=width).map(|item| format!("{name}({item})")).collect(),
    }
}

/// Returns the line number and names of the record in `above` that names the most columns. Ties go to the last.
fn find_header(
    above: &[Record],
    numeric: &[usize],
    shape: &RowShape,
) -> Option<(usize, Vec<String>)> {
    let headings = above.iter().filter(|record| {
        record.is_header_candidate(numeric) && !record.is_mistyped_row(shape.data)
    });
    let headers =
        headings.filter_map(|record| Some((record.line, shape.match_header(&record.cells)?)));
    headers.max_by_key(|(_, names)| {
        let distinct: HashSet<&String> = names.iter().filter(|name| !name.is_empty()).collect();
        (names.len() == shape.width, distinct.len())
    })
}

/// The names in a comment just above the data, as NumPy writes a header: `# a,b,label`.
fn find_commented_header(
    prefix: &str,
    first_line: usize,
    width: usize,
    delimiter: Delimiter,
) -> Option<Vec<String>> {
    let previous_line = prefix.lines().nth(first_line.checked_sub(2)?)?;
    let comment = previous_line.trim().strip_prefix('#')?;
    let is_name =
        |cell: &String| !cell.is_empty() && !cell.ends_with(',') && !cell.contains([':', '=']);
    let mut delimiters = [delimiter, Delimiter::At(b','), Delimiter::Blanks].into_iter();
    delimiters.find_map(|delimiter| {
        let Record {
            cells,
            number_count: numbers,
            ..
        } = parse_records(comment, delimiter).pop()?;
        (numbers == 0 && cells.len() == width && cells.iter().all(is_name)).then_some(cells)
    })
}

/// Fails if every row begins like `(1.5)`, which is ambiguous: a 1-D point or a negative number in accounting format.
fn check_first_column_sign(records: &[Record]) -> Result<()> {
    let is_parenthesized = |row: &&Record| {
        row.cells[0]
            .strip_circumfix('(', ')')
            .is_some_and(is_number)
    };
    let rows: Vec<&Record> = records.iter().filter(|row| row.number_count > 0).collect();
    ensure!(
        rows.len() < 2 || !rows.iter().all(is_parenthesized),
        "line {}: every row begins with a number in parentheses, which may be a point or a negative number; write [1.5] for a point, or -1.5",
        rows[0].line
    );
    Ok(())
}

/// Whether the first line is pandas' `0,1,2` for unnamed columns, above a column of decimals.
fn starts_with_numbered_header(records: &[Record]) -> bool {
    let [first, rows @ ..] = records else {
        return false;
    };
    let is_sequential = (0..)
        .zip(&first.cells)
        .all(|(count, cell)| *cell == count.to_string());
    let is_decimal = |cell: &String| cell.contains('.') && is_number(cell);
    let is_decimal_column = |position: usize| {
        rows.iter()
            .all(|row| row.cells.get(position).is_some_and(is_decimal))
    };
    let has_decimals = (0..first.cells.len()).any(is_decimal_column);
    is_sequential && first.cells.len() >= 3 && rows.len() >= 4 && has_decimals
}

fn take_prefix(text: &str) -> &str {
    let mut ends = text
        .match_indices('\n')
        .map(|(position, _)| position)
        .skip(PREFIX_LINES);
    &text[..ends.find(|&end| end >= PREFIX_BYTES).unwrap_or(text.len())]
}

fn parse_records(prefix: &str, delimiter: Delimiter) -> Vec<Record> {
    let mut records = Vec::new();
    delimiter.for_each_prefix_record(prefix, |line, record| {
        let cells = cells(record).take(MAX_COLUMNS + 1).map(String::from);
        let cells: Vec<String> = cells.collect();
        let numbers = cells.iter().filter(|cell| is_number(cell)).count();
        records.push(Record {
            line,
            cells,
            number_count: numbers,
        });
    });
    records
}

/// Returns the record width whose records contain the most numbers in total.
fn find_modal_width(records: &[Record]) -> usize {
    let mut number_counts = BTreeMap::<usize, usize>::new();
    for record in records {
        *number_counts.entry(record.cells.len()).or_default() += record.number_count;
    }
    let mode = number_counts
        .into_iter()
        .max_by_key(|&(_, number_counts)| number_counts);
    mode.map_or(0, |(width, _)| width)
}

fn is_numeric(records: &[Record], width: usize, column: usize) -> bool {
    let rows = records
        .iter()
        .filter(|record| record.cells.len() == width && record.number_count > 0);
    let counts: Vec<(usize, usize)> = rows
        .map(|record| record.count_numbers_and_words(&[column]))
        .collect();
    let number_count: usize = counts.iter().map(|(number_count, _)| number_count).sum();
    let word_count: usize = counts.iter().map(|(_, word_count)| word_count).sum();
    number_count > word_count
}

/// Returns the index of the first well-formed data row, or of the first malformed row in the run directly above it.
fn find_first_data_row(
    records: &[Record],
    widths: RangeInclusive<usize>,
    numeric_columns: &[usize],
) -> Option<usize> {
    let could_be_data = |record: &Record| {
        widths.contains(&record.cells.len())
            && record.count_numbers_and_words(numeric_columns).0 > 0
            && !record.is_header_candidate(numeric_columns)
    };
    let is_plain = |record: &Record| {
        let (number_count, word_count) = record.count_numbers_and_words(numeric_columns);
        could_be_data(record) && word_count == 0 && 2 * number_count > numeric_columns.len()
    };
    let find_first = |predicate: &dyn Fn(&Record) -> bool| records.iter().position(predicate);
    let plain_index = find_first(&is_plain).or_else(|| find_first(&could_be_data))?;
    let last_non_data_index = records[..plain_index]
        .iter()
        .rposition(|item| !could_be_data(item));
    Some(last_non_data_index.map_or(0, |index| index + 1))
}
