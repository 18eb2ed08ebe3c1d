//! Joins a document's lists into one table. The longest lists become its columns, and labels must align with them.

use anyhow::{Result, bail, ensure};

use crate::data::column::{Column, ColumnRole, normalize_name};
use crate::data::headers::is_target_name;
use crate::data::limits::{MAX_COLUMNS, check_size};
use crate::data::note::Omission;
use crate::data::table::{RowDefect, Table};
use crate::types::{SafeText, pluralize};

pub struct List {
    pub key: SafeText,
    /// The keys of the enclosing objects.
    pub parents: Vec<SafeText>,
    pub table: Table,
    /// The row numbers, if the list is an object keyed by them, as pandas writes a column.
    pub index: Vec<u64>,
}

impl List {
    fn normalized_key(&self) -> String {
        normalize_name(self.key.raw())
    }

    fn is_named_like_labels(&self) -> bool {
        is_target_name(&self.normalized_key())
    }

    fn has_key_containing(&self, substring: &str) -> bool {
        let mut keys = self.parents.iter().chain([&self.key]);
        keys.any(|key| normalize_name(key.raw()).contains(substring))
    }

    /// Whether it can hold additional columns for the rows of `first`. Identical headers indicate different rows.
    fn can_join_with(&self, first: &Self) -> bool {
        let headers = self.table.columns.iter().map(|column| &column.header);
        let first_headers = first.table.columns.iter().map(|column| &column.header);
        first.parents == self.parents && !headers.eq(first_headers)
    }

    /// Whether it is a list of rows of unnamed numbers, other than weights.
    fn is_matrix(&self) -> bool {
        let columns = &self.table.columns;
        let is_item = |column: &Column| column.is_numeric() && column.is_in_same_list(&columns[0]);
        columns.len() > 1
            && self
                .table
                .nonempty_columns()
                .all(|index| is_item(&columns[index]))
            && !self.has_key_containing("weight")
    }

    /// Whether it is a single column that holds labels, judging by its key or by repeated values.
    fn is_label_list(&self) -> bool {
        let [column] = &self.table.columns[..] else {
            return false;
        };
        let key = self.normalized_key();
        if !column.is_numeric() {
            return column.has_repeated_words() && is_target_name(&key);
        }
        let has_repeated_integers = || {
            column.is_integer_valued()
                && (2..column.len()).contains(&column.count_distinct_numbers())
        };
        is_target_name(&key) && key != "classes"
            || !self.may_hold_weights() && has_repeated_integers()
    }

    /// Whether its key suggests initial weights, which a file may include with the data.
    fn may_hold_weights(&self) -> bool {
        let key = self.normalized_key();
        matches!(
            key.trim_end_matches(|char: char| char.is_ascii_digit()),
            "w" | "ws"
        ) || ["w_", "weight", "theta", "init"]
            .iter()
            .any(|name| key.contains(name))
    }

    fn is_numeric_column(&self) -> bool {
        matches!(&self.table.columns[..], [column] if column.is_numeric())
    }

    fn transpose(&mut self) -> Result<()> {
        self.table = self.table.transpose(None)?;
        let is_matrix = self.table.columns.len() > 1;
        for (number, column) in (1..).zip(&mut self.table.columns) {
            column.key = normalize_name(self.key.raw());
            column.list = is_matrix.then_some(0);
            column.header = Some(match is_matrix {
                true => format!("{}({number})", self.key.raw()).into(),
                false => self.key.clone(),
            });
        }
        Ok(())
    }
}

/// Joins the longest of `lists` column-wise. `unused_keys` holds the keys whose values are not lists.
pub fn join_lists(mut lists: Vec<List>, mut unused_keys: Vec<SafeText>) -> Result<Table> {
    // As in `x1 = [2, 1]` and `y1 = -1`, where each list is a point.
    let is_first_label = |key: &&SafeText| {
        let key = normalize_name(key.raw());
        key.ends_with('1') && is_target_name(key.trim_end_matches(['1', '_']))
    };
    let mut alternative_list = unused_keys.iter().find(is_first_label).cloned();
    // A test set must not be joined to the training set, even if it has the same length.
    let has_training = lists.iter().any(|list| list.has_key_containing("train"));
    let test_lists = lists.extract_if(.., |list| {
        has_training && list.has_key_containing("test") && !list.has_key_containing("train")
    });
    unused_keys.extend(test_lists.map(|list| list.key));
    let is_transposed = align_with_labels(&mut lists)?;

    let rows = lists
        .iter()
        .map(|list| list.table.row_count)
        .max()
        .unwrap_or(0);
    check_column_lengths(&lists, rows)?;
    let mut used_lists: Vec<List> = Vec::new();
    for list in lists {
        if list.table.row_count == rows
            && used_lists
                .first()
                .is_none_or(|first| list.can_join_with(first))
        {
            used_lists.push(list);
            continue;
        }
        if (list.is_matrix() || list.is_label_list()) && !list.has_key_containing("test") {
            alternative_list = Some(list.key.clone());
        }
        unused_keys.push(list.key);
    }
    if let [first, .., last] = &used_lists[..]
        && first.is_matrix()
        && last.is_matrix()
    {
        alternative_list = Some(last.key.clone());
    }
    ensure!(
        used_lists
            .iter()
            .all(|list| list.index == used_lists[0].index),
        "its columns number their rows in different ways; save it as CSV, or with orient=\"records\""
    );
    if used_lists.iter().any(List::is_matrix) {
        for list in used_lists
            .iter_mut()
            .filter(|list| list.is_numeric_column())
        {
            list.table.columns[0].role = ColumnRole::SeparateList;
        }
    }
    let mut columns = Vec::new();
    let mut defects = Vec::new();
    for (index, list) in used_lists.into_iter().enumerate() {
        for mut defect in list.table.defects {
            if defect.columns != RowDefect::ALL_COLUMNS {
                defect.columns =
                    defect.columns.start + columns.len()..defect.columns.end + columns.len();
            }
            defects.push(defect);
        }
        for mut column in list.table.columns {
            // Inner list IDs are unique only within one top-level list, so combine them with its `index`.
            column.list = column.list.map(|inner| inner * (MAX_COLUMNS + 1) + index);
            columns.push(column);
        }
    }
    check_size(columns.len(), rows)?;
    defects.sort_by_key(|defect| defect.row);
    Ok(Table {
        columns,
        defects,
        row_count: rows,
        alternative_list,
        is_transposed,
        omissions: Vec::from_iter((!unused_keys.is_empty()).then_some(Omission::Keys(unused_keys))),
        ..Table::default()
    })
}

/// If each of the longest lists is one column, fails for a numeric list slightly shorter than `row_count`: it probably
/// lacks a value, and must not be ignored.
fn check_column_lengths(lists: &[List], row_count: usize) -> Result<()> {
    let longest_lists: Vec<&List> = lists
        .iter()
        .filter(|list| list.table.row_count == row_count)
        .collect();
    let Some(first) = longest_lists.first().filter(|_| {
        longest_lists
            .iter()
            .all(|list| list.table.columns.len() == 1)
    }) else {
        return Ok(());
    };
    for list in lists
        .iter()
        .filter(|list| list.parents == first.parents && list.is_numeric_column())
    {
        let is_slightly_short =
            list.table.row_count < row_count && 2 * list.table.row_count > row_count;
        // With a bias, there are as many weights as features and a label.
        let is_weights = list.may_hold_weights() && list.table.row_count <= longest_lists.len();
        ensure!(
            !is_slightly_short
                || is_weights
                || list.has_key_containing("test")
                || list.normalized_key() == "classes",
            "{} has {}, but {} has {row_count}; give each column one value for each row, with null for a missing one",
            list.key,
            pluralize(list.table.row_count, "value"),
            first.key
        );
    }
    Ok(())
}

/// Transposes the data if the label count equals its column count but not its row count. Returns whether it did.
fn align_with_labels(lists: &mut [List]) -> Result<bool> {
    if lists.len() < 2 {
        return Ok(false);
    }
    for list in lists.iter_mut() {
        let is_one_row = list.table.row_count == 1 && list.table.columns.len() > 1;
        if is_one_row && list.is_named_like_labels() {
            list.transpose()?;
        }
    }
    let compute_rank = |list: &List| (list.table.row_count, list.is_named_like_labels());
    let labels = (0..lists.len()).filter(|&index| lists[index].is_label_list());
    let Some(labels) = labels.max_by_key(|&index| compute_rank(&lists[index])) else {
        return Ok(false);
    };
    let count_cells =
        |&index: &usize| lists[index].table.row_count * lists[index].table.columns.len();
    let others = (0..lists.len()).filter(|&index| index != labels);
    let data = others.max_by_key(count_cells).unwrap_or(labels);
    let Ok([data, labels]) = lists.get_disjoint_mut([data, labels]) else {
        return Ok(false);
    };
    let label_count = labels.table.row_count;
    if data.table.row_count == label_count || data.table.has_named_label() {
        return Ok(false);
    }
    if data.is_matrix() && data.table.columns.len() == label_count {
        data.transpose()?;
        labels.table.columns[0].key = "label".into();
        return Ok(true);
    }
    if labels.is_named_like_labels() {
        bail!(
            "{} has {}, but {} has {} of {}; give one label for each point",
            labels.key,
            pluralize(label_count, "label"),
            data.key,
            pluralize(data.table.row_count, "row"),
            pluralize(data.table.columns.len(), "value")
        );
    }
    Ok(false)
}
