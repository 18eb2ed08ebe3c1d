//! Defines the output of every format parser: columns of cells, before the label and features are selected.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::{Result, bail};

use super::column::{Column, ColumnRole, normalize_name};
use super::generate::GeneratorConfig;
use super::headers::is_label_name;
use super::limits::check_size;
use super::note::{Omission, SkipReason};
use crate::types::{SafeText, Weights, join_truncated, pluralize};

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub row_count: usize,
    /// The 1-based line number of each row. Empty if the format has no lines.
    pub lines: Vec<u32>,
    /// Sorted by row.
    pub defects: Vec<RowDefect>,
    /// The lines below the header that contain no values.
    pub empty_lines: Vec<EmptyLine>,
    /// The name of an unused list that may hold the labels, or the rows of another class.
    pub alternative_list: Option<SafeText>,
    /// Whether the file has a point in each column.
    pub is_transposed: bool,
    /// The parts of the file that the parser skipped.
    pub omissions: Vec<Omission>,
    pub metadata: DatasetMetadata,
    /// Whether an absent feature is 0 in every row.
    pub is_sparse: bool,
}

/// A problem that the parser found in a row. It is an error only if one of its `columns` is used.
#[derive(Clone)]
pub struct RowDefect {
    pub row: usize,
    pub columns: Range<usize>,
    pub kind: DefectKind,
}

impl RowDefect {
    pub const ALL_COLUMNS: Range<usize> = 0..usize::MAX;
}

#[derive(Clone, Copy, PartialEq)]
pub enum DefectKind {
    /// A line or a list differs from the most common length.
    Length {
        expected: usize,
        found: usize,
    },
    UncalculatedFormula,
}

/// `row` and `column` count from 1.
pub fn describe_uncalculated_formula(row: usize, column: usize) -> String {
    format!(
        "the formula in row {row}, column {column} has no calculated value; open the file in a spreadsheet program, let it calculate, and save it"
    )
}

#[derive(Clone, Copy)]
pub struct EmptyLine {
    pub line: u32,
    /// Whether it has separators. Otherwise it is blank.
    pub has_cells: bool,
}

/// The metadata that the native JSON format stores with the points.
#[derive(Default)]
pub struct DatasetMetadata {
    pub name: Option<SafeText>,
    pub description: Option<SafeText>,
    pub options: serde_json::Map<String, serde_json::Value>,
    /// The names of all classes, if editing has left one without points.
    pub all_classes: Vec<SafeText>,
    pub legend: Vec<SafeText>,
    /// The configuration that generated the points. `target` is their true boundary.
    pub generator: Option<GeneratorConfig>,
    pub target: Option<Weights>,
    /// Whether the file states an exercise, which is not loaded.
    pub has_exercise: bool,
}

impl Table {
    /// Whether it is in the native JSON format, with no additional columns.
    pub fn is_native_format(&self) -> bool {
        self.columns
            .iter()
            .all(|column| matches!(column.role, ColumnRole::Feature | ColumnRole::Label))
    }

    pub fn has_named_label(&self) -> bool {
        self.columns.iter().any(|column| is_label_name(&column.key))
    }

    /// If both tables are sparse, adds a column of zeros for each feature that only `other` has.
    pub fn add_missing_sparse_features(&mut self, other: &Self) -> Result<()> {
        if !self.is_sparse || !other.is_sparse {
            return Ok(());
        }
        check_size(other.columns.len() - 1, self.row_count)?;
        let item: HashSet<String> = self.columns.iter().map(|item| item.key.clone()).collect();
        for other_column in &other.columns {
            if !item.contains(&other_column.key) {
                let mut column = Column::with_header(other_column.name().map(SafeText::raw));
                column.fill_with_zeros(self.row_count);
                self.columns.push(column);
            }
        }
        Ok(())
    }

    /// Returns the number of skipped lines above the data.
    pub fn title_line_count(&self) -> usize {
        let line_counts = self.omissions.iter().map(|omission| match omission {
            Omission::Titles(lines) => lines.len(),
            _ => 0,
        });
        line_counts.sum()
    }

    /// Returns the row index at each position in the file. A row of empty cells is `None`, as is a blank line above the
    /// last row if `counts_blank_lines`.
    pub fn sort_rows_by_file_position(&self, counts_blank_lines: bool) -> Vec<Option<usize>> {
        let mut rows = Vec::new();
        let mut next_row = 0;
        for empty_line in &self.empty_lines {
            let preceding_row_count = self.lines.partition_point(|&line| line < empty_line.line);
            rows.extend((next_row..preceding_row_count).map(Some));
            next_row = preceding_row_count;
            if empty_line.has_cells || counts_blank_lines && preceding_row_count < self.row_count {
                rows.push(None);
            }
        }
        rows.extend((next_row..self.row_count).map(Some));
        rows
    }

    /// Returns the transposed table. The column at index `name_column` supplies the headers instead of becoming a row.
    pub fn transpose(&self, name_column: Option<usize>) -> Result<Self> {
        if let Some(defect) = self.defects.first() {
            bail!(
                "{}; with a point in each column, every row must be complete",
                self.describe_defect(defect)
            );
        }
        let sources: Vec<usize> = self
            .nonempty_columns()
            .filter(|&index| Some(index) != name_column)
            .collect();
        check_size(self.row_count, sources.len())?;
        let mut columns = Vec::new();
        for row in 0..self.row_count {
            let name = name_column.map(|name_column| self.columns[name_column].text(row));
            let mut column = Column::with_header(name.as_deref());
            for &source in &sources {
                column.push_from(&self.columns[source], row);
            }
            columns.push(column);
        }
        Ok(Self {
            columns,
            row_count: sources.len(),
            omissions: self.omissions.clone(),
            is_transposed: true,
            ..Self::default()
        })
    }

    pub fn row_noun(&self) -> &'static str {
        if self.lines.is_empty() {
            "record"
        } else {
            "line"
        }
    }

    pub fn has_defect(&self, row: usize, column: usize) -> bool {
        let first = self.defects.partition_point(|defect| defect.row < row);
        let mut defects = self.defects[first..]
            .iter()
            .take_while(|defect| defect.row == row);
        defects.any(|defect| defect.columns.contains(&column))
    }

    pub fn describe_defect(&self, defect: &RowDefect) -> String {
        match defect.kind {
            DefectKind::Length { expected, found } => {
                let noun = if self.columns.iter().any(|column| column.list.is_some()) {
                    "list item"
                } else {
                    "cell"
                };
                format!(
                    "{}: expected {}, found {found}",
                    self.locate_rows(&[defect.row]),
                    pluralize(expected, noun)
                )
            }
            DefectKind::UncalculatedFormula => describe_uncalculated_formula(
                self.lines[defect.row] as usize,
                defect.columns.start + 1,
            ),
        }
    }

    /// `None` if `rows` is empty.
    pub fn describe_skipped_rows(&self, rows: &[usize], reason: SkipReason) -> Option<Omission> {
        (!rows.is_empty()).then(|| Omission::Rows {
            count: rows.len(),
            reason,
            locations: self.locate_rows(rows),
        })
    }

    /// Formats the locations of `rows`, such as `lines 4, 9` or `record 2`.
    pub fn locate_rows(&self, rows: &[usize]) -> String {
        let get_line_number =
            |&row: &usize| self.lines.get(row).map_or(row + 1, |&line| line as usize);
        let numbers = join_truncated(rows.iter().map(get_line_number), 3);
        let plural_suffix = if rows.len() == 1 { "" } else { "s" };
        format!("{}{plural_suffix} {numbers}", self.row_noun())
    }

    /// Returns the header of `column`, or else its 1-based number.
    pub fn title(&self, column: usize) -> String {
        self.columns[column]
            .name()
            .map_or_else(|| format!("column {}", column + 1), SafeText::to_string)
    }

    /// Iterates over the indexes of the columns that have a value.
    pub fn nonempty_columns(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(|&column| self.columns[column].nonempty_count() > 0)
    }

    /// Lists the columns by number, name and content type, for an error message.
    pub fn list_columns(&self) -> String {
        let mut entries = Vec::new();
        for (number, column) in (1..).zip(&self.columns) {
            let content = if column.is_numeric() {
                "numbers"
            } else if column.has_words() {
                "text"
            } else {
                "empty"
            };
            match column.name() {
                Some(name) => entries.push(format!("{number} {name} ({content})")),
                None if column.nonempty_count() > 0 => {
                    entries.push(format!("{number} ({content})"))
                }
                None => {}
            }
        }
        join_truncated(entries, 20)
    }
}

/// Finds columns by name or by number.
pub struct ColumnIndex<'a> {
    pub table: &'a Table,
    /// The first column of each exact header, of each normalized header, and of each JSON key.
    names: OnceCell<[HashMap<String, usize>; 3]>,
}

impl<'a> ColumnIndex<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self {
            table,
            names: OnceCell::new(),
        }
    }

    /// Returns the index of the column that `text` identifies. A 1-based number takes precedence over a header.
    pub fn find(&self, text: &str) -> Option<usize> {
        let normalized = normalize_name(text);
        if let Ok(number) = normalized.parse::<usize>()
            && (1..=self.table.columns.len()).contains(&number)
        {
            return Some(number - 1);
        }
        let [exact, headers, keys] = self.names.get_or_init(|| self.index_names());
        exact
            .get(text)
            .or(headers.get(&normalized))
            .or(keys.get(&normalized))
            .copied()
    }

    fn index_names(&self) -> [HashMap<String, usize>; 3] {
        let mut maps: [HashMap<String, usize>; 3] = Default::default();
        for (index, column) in self.table.columns.iter().enumerate() {
            let Some(name) = column.name() else { continue };
            for (map, key) in maps.iter_mut().zip([
                name.raw().into(),
                normalize_name(name.raw()),
                column.key.clone(),
            ]) {
                map.entry(key).or_insert(index);
            }
        }
        maps
    }
}
