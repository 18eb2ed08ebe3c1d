//! A one-hot label: a column for each class, of which one is highest in each row.

use std::collections::HashSet;
use std::ops::Range;

use super::LARGE_TABLE_ROWS;
use crate::data::column::{Column, is_missing, normalize_name};
use crate::data::headers::is_label_name;
use crate::data::table::Table;
use crate::types::SafeText;

/// Longer groups of columns with no common name are not tried.
const MAX_UNNAMED_COLUMNS: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct OneHot {
    /// Sorted.
    pub columns: Vec<usize>,
    /// The class of each column.
    pub names: Vec<SafeText>,
}

impl OneHot {
    /// Columns without distinct names are numbered from 0, as argmax numbers them.
    pub fn from_columns(table: &Table, columns: Vec<usize>) -> Self {
        let headers = columns.iter().map(|&index| {
            let column = &table.columns[index];
            column.name().filter(|_| column.list.is_none()).cloned()
        });
        let headers = headers.collect::<Option<Vec<_>>>().filter(|headers| {
            let distinct: HashSet<String> = headers
                .iter()
                .map(|header| normalize_name(header.raw()))
                .collect();
            distinct.len() == headers.len()
        });
        let names = headers.unwrap_or_else(|| {
            (0..columns.len())
                .map(|index| index.to_string().into())
                .collect()
        });
        Self { columns, names }
    }

    /// The group of three or more siblings that contains `label`, if it gives every row a class.
    pub fn from_siblings(table: &Table, label: usize) -> Option<Self> {
        let mut columns = find_siblings(table, label);
        if columns.len() < 2 || !is_complete(table, label, &columns) {
            return None;
        }
        columns.push(label);
        columns.sort_unstable();
        Some(Self::from_columns(table, columns))
    }

    pub fn contains(&self, column: usize) -> bool {
        self.columns.binary_search(&column).is_ok()
    }

    /// The same classes in another table. `None` unless `matches` has a column there for each.
    pub fn to_other_table(&self, matches: &[Option<usize>]) -> Option<Self> {
        let pairs = self
            .columns
            .iter()
            .zip(&self.names)
            .map(|(&column, name)| Some((matches[column]?, name.clone())));
        let mut pairs: Vec<(usize, SafeText)> = pairs.collect::<Option<_>>()?;
        pairs.sort_by_key(|&(column, _)| column);
        let (columns, names) = pairs.into_iter().unzip();
        Some(Self { columns, names })
    }

    /// Each row's class: that of its highest column, or a missing value if two are highest or one holds no number.
    pub fn decode(&self, table: &Table) -> Column {
        let mut decoded_column = Column::default();
        for row in 0..table.row_count {
            let values = self
                .columns
                .iter()
                .map(|&column| table.columns[column].number(row));
            let max_value = values.clone().fold(f64::NEG_INFINITY, f64::max);
            let mut candidates = values
                .zip(&self.names)
                .filter(|(value, _)| *value == max_value || value.is_nan());
            match (candidates.next(), candidates.next()) {
                (Some((_, name)), None) if is_missing(name.raw()) => {
                    decoded_column.push_word(name.raw())
                }
                (Some((_, name)), None) => decoded_column.push_text(name.raw()),
                _ => decoded_column.push_text(""),
            }
        }
        decoded_column
    }
}

/// The other columns of the label, sorted: the rest of a list such as `output`, or the columns that share its list or
/// its name prefix and are never high together.
pub fn find_siblings(table: &Table, label: usize) -> Vec<usize> {
    let label_column = &table.columns[label];
    let prefix = extract_name_prefix(label_column);
    let is_related = |column: &Column| match label_column.list {
        Some(_) => column.list == label_column.list,
        None => prefix.is_some() && extract_name_prefix(column) == prefix,
    };
    let mut related_columns: Vec<usize> = table.nonempty_columns().collect();
    related_columns.retain(|&column| column != label && is_related(&table.columns[column]));
    if related_columns.is_empty() || related_columns.len() + 1 == table.nonempty_columns().count() {
        return Vec::new();
    }
    let is_list_of_labels = is_label_name(&label_column.key)
        && label_column.is_in_same_list(&table.columns[related_columns[0]]);
    // As in `y_and` and `y_xor`, or in a one-hot code with a typing error.
    let are_named_labels = label_column.list.is_none()
        && prefix.is_some_and(|prefix| is_label_name(&normalize_name(prefix)))
        && related_columns
            .iter()
            .all(|&column| table.columns[column].find_two_values().is_some());
    // Dummy coding drops one class, which leaves rows with no high value. In a small table that may be chance.
    let is_one_hot = count_all_low_rows(table, label, &related_columns)
        .is_some_and(|count| count == 0 || table.row_count >= LARGE_TABLE_ROWS);
    if is_list_of_labels || are_named_labels || is_one_hot {
        related_columns
    } else {
        Vec::new()
    }
}

/// The smallest range of columns that begins or ends at `label` and is one-hot, whatever their names.
pub fn find_adjacent_group(table: &Table, label: usize) -> Option<Range<usize>> {
    let left_columns: Vec<usize> = (0..label).rev().take(MAX_UNNAMED_COLUMNS).collect();
    let right_columns: Vec<usize> = (label + 1..table.columns.len())
        .take(MAX_UNNAMED_COLUMNS)
        .collect();
    for side in [left_columns, right_columns] {
        for (index, &end) in side.iter().enumerate() {
            match count_all_low_rows(table, label, &side[..=index]) {
                Some(0) => return Some(label.min(end)..label.max(end) + 1),
                Some(_) => {}
                None => break,
            }
        }
    }
    None
}

/// Whether exactly one of `label` and `others` is high in each row.
pub fn is_complete(table: &Table, label: usize, others: &[usize]) -> bool {
    count_all_low_rows(table, label, others) == Some(0)
}

/// `None` unless each column has two values, and no row has the higher one twice.
fn count_all_low_rows(table: &Table, label: usize, others: &[usize]) -> Option<usize> {
    let mut high_values = Vec::new();
    for &index in others.iter().chain([&label]) {
        let column = &table.columns[index];
        high_values.push((column, column.find_two_values()?[1]));
    }
    let mut count = 0;
    for row in 0..table.row_count {
        let is_complete = high_values
            .iter()
            .all(|(column, _)| !column.number(row).is_nan());
        match high_values
            .iter()
            .filter(|(column, high)| column.number(row) == *high)
            .count()
        {
            0 => count += usize::from(is_complete),
            1 => {}
            _ => return None,
        }
    }
    Some(count)
}

/// The `kind` of `kind_cat`, and the `t` of `t1`.
fn extract_name_prefix(column: &Column) -> Option<&str> {
    let name = column.name()?.raw();
    let without_digits = name.trim_end_matches(|char: char| char.is_ascii_digit());
    let prefix = name
        .split_once(['_', '.', '=', ':', ' ', '-'])
        .map_or(without_digits, |(prefix, _)| prefix);
    (!prefix.is_empty() && prefix != name).then_some(prefix)
}
