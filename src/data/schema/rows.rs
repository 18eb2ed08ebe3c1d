//! Copies the rows that a schema selects into a dataset.

use std::sync::Arc;

use anyhow::anyhow;

use super::feature::Feature;
use super::malformed::{Malformation, MalformedRows};
use super::report::{self, SkippedRows};
use super::values::FeatureMatrix;
use super::{ResolvedTable, Schema, SchemaOverrides, SchemaResolver, Step};
use crate::data::column::{Cell, Column};
use crate::data::note::Note;
use crate::data::table::Table;
use crate::types::{Classes, Dataset, Label, Points, join_truncated};

/// `labels` has each row's class among those of `schema`, and `features` are the schema's.
pub(super) fn build_dataset(
    resolver: &SchemaResolver,
    schema: Schema,
    label_column: &Column,
    labels: Vec<Option<Label>>,
    features: &[Feature],
    overrides: &SchemaOverrides,
) -> Step<ResolvedTable> {
    let table = resolver.table;
    let malformed =
        find_malformed_rows(table, &schema, label_column, &labels, features, overrides)?;
    malformed.reject(table, overrides)?;
    let matrix = FeatureMatrix::from_table(table, features)?;
    let denominator = matrix.denominator;
    let (points, skipped) = collect_points(&schema, label_column, matrix, labels, &malformed);
    let omissions = report::list_omissions(table, &schema, &skipped);
    if points.is_empty() {
        let reasons = join_truncated(&omissions, 2);
        return Err(anyhow!(
            "no row can be used: {reasons}; check the file, --features and --classes"
        )
        .into());
    }

    let mut names = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        names.extend(feature.list_names(table, index));
    }
    let class_names = schema
        .classes
        .iter()
        .map(|class| Some(class.as_ref()?.name.clone()));
    let metadata = &table.metadata;
    let has_file_classes =
        overrides.classes.is_none() && overrides.label.is_none() && overrides.labels.is_none();
    let has_legend = has_file_classes && metadata.legend.len() == schema.classes.len();
    let is_as_generated =
        overrides.features.is_empty() && overrides.classes.is_none() && schema.classes.len() == 2;
    let data = Dataset {
        legend: has_legend.then(|| Classes(metadata.legend.iter().cloned().map(Some).collect())),
        target: metadata
            .target
            .clone()
            .filter(|target| is_as_generated && target.feature_count() == names.len()),
        name: metadata
            .name
            .as_ref()
            .unwrap_or(&resolver.default_name)
            .clone(),
        description: metadata.description.clone(),
        features: names,
        classes: Classes(class_names.collect()),
        points: Arc::new(points),
        denominator,
        skipped_rows: skipped.incomplete.len() + skipped.malformed.len(),
    };
    let mut notes =
        Vec::from_iter(report::summarize_schema(table, &schema, &data.classes).map(Note::Schema));
    let merged_spellings = label_column.merged_spellings();
    if !merged_spellings.is_empty() {
        notes.push(Note::MergedSpellings(merged_spellings));
    }
    if !omissions.is_empty() {
        notes.push(Note::Omissions(omissions));
    }
    Ok(ResolvedTable {
        schema,
        data,
        notes,
    })
}

fn find_malformed_rows<'a>(
    table: &'a Table,
    schema: &Schema,
    label_column: &Column,
    labels: &[Option<Label>],
    features: &[Feature],
    overrides: &SchemaOverrides,
) -> anyhow::Result<MalformedRows<'a>> {
    let one_hot_columns = schema.label.one_hot_columns();
    let used_columns = [&schema.features, one_hot_columns, &[schema.label.index]].concat();
    let mut numeric_columns = Feature::list_numeric_columns(features);
    numeric_columns.extend(one_hot_columns);
    let mut malformed = MalformedRows::find(table, &used_columns, &numeric_columns)?;
    let is_present = |row, &column: &usize| table.columns[column].cell(row) != Cell::Empty;
    for row in (0..table.row_count).filter(|&row| labels[row].is_none()) {
        let malformation = match label_column.cell(row) {
            // Without `--classes`, a word has no class only if it stands once among numbers.
            Cell::Word(_) if overrides.classes.is_none() => Malformation::Word(schema.label.index),
            Cell::Empty
                if !one_hot_columns.is_empty()
                    && one_hot_columns.iter().all(|column| is_present(row, column)) =>
            {
                Malformation::NotOneHot
            }
            _ => continue,
        };
        malformed.0.entry(row).or_insert(malformation);
    }
    if schema.skips_first_row {
        malformed.0.remove(&0);
    }
    Ok(malformed)
}

fn collect_points(
    schema: &Schema,
    label_column: &Column,
    mut matrix: FeatureMatrix,
    labels: Vec<Option<Label>>,
    malformed: &MalformedRows,
) -> (Points, SkippedRows) {
    let mut skipped = SkippedRows::default();
    if matrix.has_no_missing_value && malformed.0.is_empty() && !labels.contains(&None) {
        let labels = labels.iter().map(|label| label.unwrap_or(Label::NEGATIVE));
        return (matrix.into_points(labels.collect()), skipped);
    }
    let mut kept_labels = Vec::with_capacity(labels.len());
    for (row, label) in labels
        .into_iter()
        .enumerate()
        .skip(schema.skips_first_row.into())
    {
        match label {
            _ if malformed.0.contains_key(&row) => skipped.malformed.push(row),
            Some(label) if matrix.is_complete(row) => {
                matrix.move_row(row, kept_labels.len());
                kept_labels.push(label);
            }
            None if label_column.cell(row) != Cell::Empty => skipped.other_classes.push(row),
            _ => skipped.incomplete.push(row),
        }
    }
    (matrix.into_points(kept_labels), skipped)
}
