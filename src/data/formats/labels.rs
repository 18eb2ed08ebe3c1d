//! Reads labels from a separate file and aligns them with the data rows.

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;

use super::{decode, text};
use crate::data::column::{Column, ColumnRole, MAX_WORDS};
use crate::data::headers::{is_row_number, is_row_sequence};
use crate::data::table::{EmptyLine, Table};
use crate::types::pluralize;

/// A title and a header take at most this many lines.
const MAX_HEADER_LINES: usize = 5;

impl Table {
    /// Adds the label column from a file that holds one label for each row.
    pub fn add_labels(&mut self, bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<()> {
        ensure!(
            !self.columns.iter().any(Column::is_declared_label),
            "the data have labels of their own; omit this file"
        );
        let labels = match Table::parse_file(bytes, encoding, None) {
            Ok(row) if row.row_count == 1 => row.transpose(None)?,
            Ok(table) => table,
            Err(error) if error.is::<text::NoRows>() => {
                parse_text_labels(&decode(bytes, encoding)?, self)
            }
            Err(error) => return Err(error),
        };
        if let Some(defect) = labels.defects.first() {
            bail!(
                "{}; give one label for each row",
                labels.describe_defect(defect)
            );
        }
        ensure!(
            labels.row_count > 0 && labels.nonempty_columns().next().is_some(),
            "it is empty; give one label for each row"
        );
        let (ids, others): (Vec<usize>, Vec<usize>) = labels
            .nonempty_columns()
            .partition(|&column| is_row_number(&labels.columns[column]));
        let [source] = others[..] else {
            bail!(
                "it must hold one column of labels, but its columns are {}",
                labels.list_columns()
            );
        };
        let is_headerless = self
            .columns
            .iter()
            .all(|column| column.header.is_none() || column.list.is_some());
        // With fewer labels than rows, some may just be missing.
        if is_headerless
            && labels.row_count > self.row_count
            && labels.row_count == self.nonempty_columns().count()
        {
            *self = self.transpose(None)?;
        }
        let label_rows = align_labels(self, &labels)?;
        for id in ids {
            check_ids(self, &labels, id, &label_rows)?;
        }
        let mut column = Column::with_header(Some("label"));
        column.role = ColumnRole::Label;
        for label_row in label_rows {
            match label_row {
                Some(row) => column.push_from(&labels.columns[source], row),
                None => column.push_text(""),
            }
        }
        ensure!(
            !labels.columns[source].has_too_many_words(),
            "it has more different labels than the limit of {MAX_WORDS} classes; use fewer"
        );
        self.columns.push(column);
        Ok(())
    }
}

/// Returns the row of `labels` for each row of `data`. An empty line counts as a position, unless the row counts match
/// and at most one file has empty lines between rows.
fn align_labels(data: &Table, labels: &Table) -> Result<Vec<Option<usize>>> {
    let has_gaps = |rows: &[Option<usize>]| {
        rows.iter()
            .rev()
            .skip_while(|row| row.is_none())
            .any(Option::is_none)
    };
    let mut data_rows = data.sort_rows_by_file_position(true);
    let mut label_rows = labels.sort_rows_by_file_position(true);
    if data.row_count == labels.row_count && !(has_gaps(&data_rows) && has_gaps(&label_rows)) {
        return Ok((0..data.row_count).map(Some).collect());
    }
    // Spreadsheets add rows of empty cells at the end.
    while data_rows.len() > label_rows.len() && data_rows.pop_if(|row| row.is_none()).is_some() {}
    while label_rows.len() > data_rows.len() && label_rows.pop_if(|row| row.is_none()).is_some() {}
    ensure!(
        data_rows.len() == label_rows.len(),
        "it has {}, but the data have {}; give one label for each row, and any empty lines in the same places",
        pluralize(labels.row_count, "label"),
        pluralize(data.row_count, "row")
    );
    let pairs = data_rows.into_iter().zip(label_rows);
    Ok(pairs
        .filter_map(|(row, label_row)| row.map(|_| label_row))
        .collect())
}

/// Checks that the `id` column of `labels` equals the IDs in `data`. If `data` has none, IDs that are row numbers must
/// be sorted.
fn check_ids(data: &Table, labels: &Table, id: usize, label_rows: &[Option<usize>]) -> Result<()> {
    let ids = &labels.columns[id];
    let same_name_column = data
        .columns
        .iter()
        .find(|data_column| data_column.header.is_some() && data_column.key == ids.key);
    let Some(data_column) = same_name_column.or(data
        .columns
        .iter()
        .find(|data_column| is_row_number(data_column)))
    else {
        ensure!(
            ids.iter_numbers().is_sorted() || !is_row_sequence(ids.iter_numbers()),
            "its ids are out of order, and the data have none to match; put the labels in the order of the rows"
        );
        return Ok(());
    };
    for (row, &label_row) in label_rows.iter().enumerate() {
        if let Some(label_row) = label_row
            && ids.compute_fingerprint(label_row) != data_column.compute_fingerprint(row)
        {
            bail!(
                "{} has another id than the data's {}; give both files the same ids in the same order",
                labels.locate_rows(&[label_row]),
                data.locate_rows(&[row])
            );
        }
    }
    Ok(())
}

/// Parses one label per line. Surplus leading lines are skipped as a title and a header if they are unique.
fn parse_text_labels(text: &str, data: &Table) -> Table {
    let lines = (1..).zip(text.lines().map(|line| line.trim().trim_matches('"')));
    let lines: Vec<(u32, &str)> = lines
        .filter(|(_, line)| line.is_empty() || !text::is_blank_or_comment(line))
        .collect();
    let is_header =
        |top: &str| top.is_empty() || lines.iter().filter(|(_, line)| *line == top).count() == 1;
    let max_count = lines
        .iter()
        .take(MAX_HEADER_LINES)
        .take_while(|(_, line)| is_header(line))
        .count();
    let mut tables = (0..=max_count).map(|top| build_column(&lines[top..]));
    let aligned_table = tables.find(|labels| align_labels(data, labels).is_ok());
    aligned_table.unwrap_or_else(|| build_column(&lines))
}

fn build_column(lines: &[(u32, &str)]) -> Table {
    let mut table = Table::default();
    let mut column = Column::default();
    for &(line, word) in lines {
        if word.is_empty() {
            table.empty_lines.push(EmptyLine {
                line,
                has_cells: false,
            });
        } else {
            column.push_text(word);
            table.lines.push(line);
        }
    }
    table.row_count = column.len();
    table.columns.push(column);
    table
}
