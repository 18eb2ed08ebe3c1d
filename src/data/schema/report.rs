//! Describes an inferred schema, and the parts of the table that it omits.

use super::Schema;
use super::overrides::format_ranges;
use super::values::has_decimal_commas;
use crate::data::note::{LabelReason, Omission, SchemaSummary, SkipReason};
use crate::data::table::Table;
use crate::types::{Classes, join_truncated};

/// The rows that are not in the dataset, by reason.
#[derive(Default)]
pub struct SkippedRows {
    pub malformed: Vec<usize>,
    pub incomplete: Vec<usize>,
    pub other_classes: Vec<usize>,
}

pub fn list_omissions(table: &Table, schema: &Schema, skipped: &SkippedRows) -> Vec<Omission> {
    let mut omissions = Vec::new();
    omissions.extend(table.describe_skipped_rows(&skipped.incomplete, SkipReason::MissingValue));
    omissions.extend(table.describe_skipped_rows(&skipped.malformed, SkipReason::Malformed));
    omissions.extend(table.describe_skipped_rows(&skipped.other_classes, SkipReason::OtherClass));
    if schema.skips_first_row {
        omissions.push(Omission::FirstLine(table.locate_rows(&[0])));
    }
    if !schema.excluded.is_empty() {
        let columns = schema
            .excluded
            .iter()
            .map(|&(column, reason)| (table.title(column), reason));
        omissions.push(Omission::Columns(columns.collect()));
    }
    omissions.extend(table.omissions.iter().cloned());
    omissions
}

/// `None` if the format declares the whole schema.
pub fn summarize_schema(
    table: &Table,
    schema: &Schema,
    classes: &Classes,
) -> Option<SchemaSummary> {
    let label = &schema.label;
    let has_plain_signs =
        classes.is_binary() && !classes.labels().any(|label| classes.has_custom_name(label));
    let has_plain_classes = has_plain_signs || !classes.is_binary() && table.is_native_format();
    if label.reason == LabelReason::Format && has_plain_classes && !table.is_transposed {
        return None;
    }
    let join_titles = |columns: &[usize], max_count| {
        join_truncated(columns.iter().map(|&column| table.title(column)), max_count)
    };
    let features = if schema.features.len() > 1 && table.columns[label.index].header.is_none() {
        format!(
            "columns {}",
            join_truncated(format_ranges(&schema.features), 6)
        )
    } else {
        join_titles(&schema.features, 6)
    };
    Some(SchemaSummary {
        label: match label.one_hot_columns() {
            [] => table.title(label.index),
            columns => format!("the highest of {}", join_titles(columns, 3)),
        },
        reason: label.reason,
        classes: classes.clone(),
        feature_count: schema.features.len(),
        features,
        is_transposed: table.is_transposed,
        has_decimal_commas: has_decimal_commas(table, schema.features.iter().copied()),
        has_percent: schema
            .features
            .iter()
            .any(|&column| !table.columns[column].percent_rows.is_empty()),
    })
}
