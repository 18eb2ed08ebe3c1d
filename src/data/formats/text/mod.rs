//! Parses delimited text, as written by hand or by spreadsheets, R and NumPy.

mod layout;
mod plain;
mod rows;
mod separator;
mod split;
mod typed;

use anyhow::{Result, bail};

use self::layout::TextLayout;
use self::split::Delimiter;
pub use self::split::{is_blank_or_comment, skip_leading_comments};
pub use self::typed::{TypedRow, parse_class};
use crate::data::column::{Column, normalize_name};
use crate::data::headers::{is_feature_name, is_target_name};
use crate::data::note::Omission;
use crate::data::table::{DefectKind, RowDefect, Table};
use crate::types::numeral::DecimalMark;

/// Each line is split in memory, so this limit bounds the memory used for splitting.
const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error(
    "no rows of numbers; each row needs its features and a label, as in: 3, 3, 1 (a line that begins with # is a comment)"
)]
pub struct NoRows;

pub fn read(text: &str) -> Result<Table> {
    read_split(text, None)
}

pub fn read_tab_separated(text: &str) -> Result<Table> {
    read_split(text, Some(Delimiter::At(b'\t')))
}

fn read_split(text: &str, known_delimiter: Option<Delimiter>) -> Result<Table> {
    check_line_lengths(text.as_bytes())?;
    let layout = TextLayout::find(text, known_delimiter)?.ok_or(NoRows)?;
    let mut table = Table::default();
    for index in 0..layout.width {
        table
            .columns
            .push(Column::with_header(layout.find_header(index)));
    }
    if layout.has_several_points {
        table.alternative_list = Some("each line's brackets".into());
    }

    let comment_count = rows::read(text, &layout, &mut table)?;

    remove_end_marker(&mut table, text);
    // A semicolon separator implies that the decimal mark is the comma.
    let has_points =
        |column: &Column| column.decimal_marks.is_confirmed[DecimalMark::Point as usize];
    if layout.split == Delimiter::At(b';') && !table.columns.iter().any(has_points) {
        for Column {
            decimal_marks: marks,
            ..
        } in &mut table.columns
        {
            marks.is_confirmed[DecimalMark::Comma as usize] = marks.has(DecimalMark::Comma);
        }
    }
    if !layout.title_lines.is_empty() {
        table.omissions.push(Omission::Titles(layout.title_lines));
    }
    let comment_count = comment_count.saturating_sub(usize::from(layout.header_is_comment));
    if comment_count > 0 {
        table.omissions.push(Omission::Comments(comment_count));
    }
    if is_transposed_layout(&table) {
        return table.transpose(Some(0));
    }
    Ok(table)
}

fn check_line_lengths(bytes: &[u8]) -> Result<()> {
    let mut start = 0;
    // A window of one byte more than the limit, from the start of a line, must contain a line break.
    while let Some(window) = bytes.get(start..=start + MAX_LINE_BYTES) {
        let Some(last_newline) = memchr::memrchr(b'\n', window) else {
            let line = memchr::memchr_iter(b'\n', &bytes[..start]).count() + 1;
            bail!(
                "line {line} is longer than the limit of 1 MiB; put each row on a line of its own"
            );
        };
        start += last_newline + 1;
    }
    Ok(())
}

/// Removes a last line of one cell, such as `END` or `9999`, below wider rows.
fn remove_end_marker(table: &mut Table, text: &str) {
    let is_end_marker = |defect: &mut RowDefect| {
        // A cell with several numbers, or with digits that do not parse, is a row with the wrong separator.
        let is_one_value = |line: &str| match separator::count_numbers(line) {
            0 => line.contains(char::is_alphabetic) || !line.contains(char::is_numeric),
            count => count == 1,
        };
        defect.row + 1 == table.row_count
            && matches!(defect.kind, DefectKind::Length { found: 1, .. })
            && text
                .lines()
                .nth(table.lines[defect.row] as usize - 1)
                .is_some_and(is_one_value)
    };
    if table.defects.pop_if(is_end_marker).is_some() {
        table.row_count -= 1;
        table
            .omissions
            .extend(table.lines.pop().map(Omission::EndMarker));
        for column in &mut table.columns {
            column.truncate_padding(table.row_count);
        }
    }
}

/// Whether `table` is transposed, as exercises often print it: the first column names the features and the label.
fn is_transposed_layout(table: &Table) -> bool {
    let first = &table.columns[0];

    if first.is_numeric()
        || first.has_repeated_words()
        || table.has_named_label()
        || table.row_count > table.columns.len()
    {
        return false;
    }
    let mut other_names: Vec<String> = (0..table.row_count)
        .map(|row| normalize_name(&first.text(row)))
        .collect();
    other_names.retain(|name| !(name.starts_with('x') && is_feature_name(name)));
    let has_feature_names = other_names.len() < table.row_count;
    // A single letter may be the name of a point.
    let is_target = |name: &String| is_target_name(name) && (has_feature_names || name.len() > 1);
    has_feature_names && other_names.len() == 1 || other_names.iter().any(is_target)
}
