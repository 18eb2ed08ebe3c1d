//! Infers which columns are features, where `--features` does not name them.

use std::collections::HashSet;

use anyhow::anyhow;

use super::{
    Ambiguity, LARGE_TABLE_ROWS, LabelColumns, Schema, SchemaOverrides, SchemaResolver, Step,
    StepError, one_hot,
};
use crate::data::column::{Cell, Column, ColumnRole, is_bijection};
use crate::data::headers::{is_feature_name, is_row_number, is_row_sequence};
use crate::data::note::Exclusion;
use crate::data::table::Table;
use crate::types::Label;

/// In fewer rows, a column may be constant or count upward by chance.
const MIN_PATTERN_ROWS: usize = 4;

/// A column that may or may not be a feature, and why.
type DoubtfulColumn = (usize, Ambiguity);

/// Splits the columns beside the label into features and excluded columns, by their values in `rows`.
pub fn partition_columns(
    table: &Table,
    is_bias_fixed: bool,
    label: &LabelColumns,
    rows: impl Iterator<Item = usize> + Clone,
) -> (Vec<usize>, Vec<(usize, Exclusion)>) {
    let siblings = one_hot::find_siblings(table, label.index);
    let mut features = Vec::new();
    let mut excluded = Vec::new();
    for index in table
        .nonempty_columns()
        .filter(|&index| !label.contains(index))
    {
        let column = &table.columns[index];
        if !column.is_numeric() {
            excluded.push((index, Exclusion::Text));
        } else if is_row_number(column) {
            excluded.push((index, Exclusion::RowNumbers));
        } else if label.one_hot.is_none() && siblings.binary_search(&index).is_ok() {
            excluded.push((index, Exclusion::PartOfLabel));
        } else {
            features.push(index);
        }
    }
    if !is_bias_fixed && let Some(bias_column) = find_bias_input(table, &features, 1.0, rows) {
        features.retain(|&feature| feature != bias_column);
        excluded.push((bias_column, Exclusion::BiasInput));
    }
    (features, excluded)
}

/// The first or last of several `features`, if it equals `value` in all `rows`.
fn find_bias_input(
    table: &Table,
    features: &[usize],
    value: f64,
    rows: impl Iterator<Item = usize> + Clone,
) -> Option<usize> {
    let &[first, .., last] = features else {
        return None;
    };
    [first, last].into_iter().find(|&index| {
        let column = &table.columns[index];
        let mut numbers = column.iter_numbers_in(rows.clone());
        column.role != ColumnRole::Feature
            && !column.has_words()
            && numbers.clone().nth(MIN_PATTERN_ROWS - 1).is_some()
            && numbers.all(|number| number == value)
    })
}

/// Sets the features and the excluded columns of `schema`.
pub(super) fn infer_features(
    resolver: &SchemaResolver,
    schema: &mut Schema,
    labels: &[Option<Label>],
    overrides: &SchemaOverrides,
) -> Step<()> {
    let table = resolver.table;
    let rows = (0..table.row_count).filter(|&row| labels[row].is_some());
    let is_bias_fixed = resolver.is_bias_fixed || overrides.fixes_bias;
    (schema.features, schema.excluded) =
        partition_columns(table, is_bias_fixed, &schema.label, rows.clone());

    let mut ambiguous_columns = find_partly_numeric_columns(table, schema);
    ambiguous_columns.extend(find_label_leaks(table, schema, labels));
    for &index in &schema.features {
        if table.columns[index].role == ColumnRole::SeparateList {
            ambiguous_columns.push((index, Ambiguity::SeparateList(table.title(index))));
        }
    }
    if !is_bias_fixed && let Some(column) = find_bias_input(table, &schema.features, -1.0, rows) {
        ambiguous_columns.push((column, Ambiguity::ThresholdInput(table.title(column))));
    }
    if !ambiguous_columns.is_empty() {
        return Err(suggest_feature_sets(
            &schema.features,
            &ambiguous_columns,
            overrides,
        ));
    }
    if schema.features.is_empty() {
        let mut categorical: Vec<usize> =
            schema.excluded.iter().map(|&(column, _)| column).collect();
        // A column whose values all differ only names the rows.
        categorical.retain(|&column| table.columns[column].has_repeated_words());
        if categorical.is_empty() {
            let (title, columns) = (table.title(schema.label.index), table.list_columns());
            return Err(anyhow!("no column of numbers to learn from beside the label, {title}; the columns are {columns}").into());
        }
        return Err(Ambiguity::OnlyText.with_candidates([overrides.with_features(&categorical)]));
    }
    check_most_rows_are_complete(table, schema, overrides)
}

pub fn exclude_unnamed_columns(table: &Table, schema: &mut Schema) {
    let features: HashSet<&usize> = schema.features.iter().collect();
    let unnamed = table
        .nonempty_columns()
        .filter(|column| !schema.label.contains(*column) && !features.contains(column));
    schema.excluded = unnamed
        .map(|column| (column, Exclusion::NotChosen))
        .collect();
}

/// The candidates are the features without any doubtful column, and then with those that may be real features.
fn suggest_feature_sets(
    features: &[usize],
    ambiguous_columns: &[DoubtfulColumn],
    overrides: &SchemaOverrides,
) -> StepError {
    let omit_columns = |is_omitted: fn(&Ambiguity) -> bool| {
        let omitted_columns = ambiguous_columns
            .iter()
            .filter(|(_, ambiguity)| is_omitted(ambiguity));
        let omitted_columns: HashSet<usize> = omitted_columns.map(|&(column, _)| column).collect();
        let remaining_features = features
            .iter()
            .copied()
            .filter(|feature| !omitted_columns.contains(feature));
        overrides.with_features(&Vec::from_iter(remaining_features))
    };
    let mut candidates = vec![
        omit_columns(|_| true),
        omit_columns(|ambiguity| matches!(ambiguity, Ambiguity::LabelCopy { .. })),
    ];
    candidates.retain(|candidate| !candidate.features.is_empty());
    let ambiguity = ambiguous_columns[0].1.clone();
    if matches!(ambiguity, Ambiguity::ThresholdInput(_)) {
        candidates.insert(
            1,
            SchemaOverrides {
                fixes_bias: true,
                ..overrides.clone()
            },
        );
    }
    ambiguity.with_candidates(candidates)
}

/// The columns whose numbers have a unit, are expressions, or stand beside too many words for those to be typing errors.
fn find_partly_numeric_columns(table: &Table, schema: &Schema) -> Vec<DoubtfulColumn> {
    let mut ambiguous_columns = Vec::new();
    let mut mixed_columns = Vec::new();
    for &(index, reason) in &schema.excluded {
        let column = &table.columns[index];
        if reason == Exclusion::Text && column.has_unit() {
            ambiguous_columns.push((index, Ambiguity::Units(table.title(index))));
        } else if reason == Exclusion::Text
            && let Some(word) = column.find_expression()
        {
            ambiguous_columns.push((
                index,
                Ambiguity::Expressions {
                    feature: table.title(index),
                    word: word.clone(),
                },
            ));
        } else if reason == Exclusion::Text
            && (column.is_partly_numeric() || column.role == ColumnRole::Feature)
        {
            mixed_columns.push(index);
        }
    }
    mixed_columns.extend(schema.features.iter().filter(|&&index| {
        let column = &table.columns[index];
        column.role != ColumnRole::Feature && column.has_repeated_words()
    }));
    for index in mixed_columns {
        let column = &table.columns[index];
        if let Some(row) = column
            .cells()
            .position(|cell| matches!(cell, Cell::Word(_)))
        {
            let ambiguity = Ambiguity::MixedColumn {
                feature: table.title(index),
                word: column.text(row).into(),
                location: table.locate_rows(&[row]),
            };
            ambiguous_columns.push((index, ambiguity));
        }
    }
    ambiguous_columns
}

/// The features that may encode the label. With one of them, any data are linearly separable.
fn find_label_leaks(
    table: &Table,
    schema: &Schema,
    labels: &[Option<Label>],
) -> Vec<DoubtfulColumn> {
    let mut ambiguous_columns = Vec::new();
    let &[first, _, ..] = &schema.features[..] else {
        return ambiguous_columns;
    };
    if may_be_row_numbers(table, schema) {
        ambiguous_columns.push((first, Ambiguity::RowNumbers(table.title(first))));
    }
    if table.row_count >= LARGE_TABLE_ROWS && !schema.classes.contains(&None) {
        let one_hot = one_hot::find_adjacent_group(table, schema.label.index).unwrap_or_default();
        for &index in &schema.features {
            let column = &table.columns[index];
            let rows = (0..table.row_count).filter(|&row| column.cell(row) != Cell::Empty);
            let pairs = rows
                .filter_map(|row| Some((labels[row]?.0.into(), column.compute_fingerprint(row))));
            if one_hot.contains(&index) || is_bijection(pairs) {
                let ambiguity = Ambiguity::LabelCopy {
                    feature: table.title(index),
                    label: table.title(schema.label.index),
                };
                ambiguous_columns.push((index, ambiguity));
            }
        }
    }
    ambiguous_columns.retain(|&(column, _)| table.columns[column].role != ColumnRole::Feature);
    ambiguous_columns
}

/// In a small table, the first feature must be an increasing sequence under a header. In a large one it suffices that its integers
/// increase, or that nearly all differ while those of no other feature do.
fn may_be_row_numbers(table: &Table, schema: &Schema) -> bool {
    let column = &table.columns[schema.features[0]];
    if table.row_count < MIN_PATTERN_ROWS || !column.is_integer_valued() {
        return false;
    }
    let numbers = column.iter_numbers_in(usize::from(schema.skips_first_row)..table.row_count);
    let is_increasing = numbers.clone().is_sorted_by(|a, b| a < b);
    if table.row_count < LARGE_TABLE_ROWS {
        let has_other_name = column
            .header
            .as_ref()
            .is_some_and(|name| !is_feature_name(name.raw()));
        return has_other_name && is_increasing && is_row_sequence(numbers);
    }
    let mut others = schema.features[1..]
        .iter()
        .map(|&other| &table.columns[other]);
    let has_high_cardinality = |other: &Column| {
        other.is_integer_valued() && 2 * other.count_distinct_numbers() >= other.nonempty_count()
    };
    is_increasing
        || 10 * column.count_distinct_numbers() >= 9 * column.nonempty_count()
            && (is_row_sequence(numbers) || !others.any(has_high_cardinality))
}

/// If most rows have a missing value, the candidate omits the features in which many are missing.
fn check_most_rows_are_complete(
    table: &Table,
    schema: &Schema,
    overrides: &SchemaOverrides,
) -> Step<()> {
    let mut incomplete_columns = [&schema.features[..], &[schema.label.index]].concat();
    let labelled_count = if overrides.classes.is_some() {
        0
    } else {
        table.row_count
    };
    // A label that looks missing may be a class that `--classes` names.
    incomplete_columns.retain(|&column| {
        let expected_count = if column == schema.label.index {
            labelled_count
        } else {
            table.row_count
        };
        table.columns[column].nonempty_count() < expected_count
    });
    incomplete_columns.sort_by_key(|&column| table.columns[column].nonempty_count());
    let is_incomplete = |row: &usize| {
        incomplete_columns
            .iter()
            .any(|&column| table.columns[column].cell(*row) == Cell::Empty)
    };
    let incomplete_rows = (0..table.row_count).filter(is_incomplete);
    if incomplete_columns.is_empty() || 2 * incomplete_rows.clone().count() <= table.row_count {
        return Ok(());
    }
    let label_count = table.columns[schema.label.index].nonempty_count();
    let mut complete_features = schema.features.clone();
    complete_features
        .retain(|&column| 10 * table.columns[column].nonempty_count() >= 9 * label_count);
    let ambiguity = Ambiguity::MostRowsIncomplete {
        locations: table.locate_rows(&Vec::from_iter(incomplete_rows.take(4))),
        column: table.title(incomplete_columns[0]),
    };
    Err(ambiguity.with_candidates(
        (!complete_features.is_empty()).then(|| overrides.with_features(&complete_features)),
    ))
}
