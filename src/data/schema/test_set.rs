//! Applies the schema of the training table to a second table: a test set, or points to classify.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::class::Class;
use super::classes::{ClassScanner, format_classes, has_outlying_first_row, label_rows};
use super::feature::Feature;
use super::malformed::MalformedRows;
use super::values::FeatureMatrix;
use super::{
    LabelColumns, ResolvedTable, Schema, SchemaOverrides, SchemaResolver, StepError, features, rows,
};
use crate::data::column::normalize_name;
use crate::data::headers::is_row_number;
use crate::data::note::{Omission, SkipReason};
use crate::data::table::Table;
use crate::types::{Label, Points};

impl SchemaResolver<'_> {
    /// Reads this table with the `schema` that was inferred for `training`.
    pub fn resolve_like(
        &self,
        training: &Table,
        schema: &Schema,
        overrides: &SchemaOverrides,
    ) -> Result<ResolvedTable> {
        let table = self.table;
        let matches = match_columns(training, training.nonempty_columns(), table);
        let features = match_features(training, schema, &matches, table)?;
        let feature_columns: Vec<usize> = features.iter().map(|feature| feature.column).collect();
        let one_hot = schema.label.one_hot.as_ref().map(|one_hot| {
            one_hot
                .to_other_table(&matches)
                .ok_or_else(|| describe_column_mismatch(training, table))
        });
        let one_hot = one_hot.transpose()?;
        let feature_overrides = SchemaOverrides::default().with_features(&feature_columns);
        let index = matches[schema.label.index]
            .or_else(|| Some(self.find_label(&feature_overrides)?.index));
        let index = index.with_context(|| {
            format!(
                "it has no label {}; its columns are {}",
                training.title(schema.label.index),
                table.list_columns()
            )
        })?;
        let label = LabelColumns {
            one_hot,
            ..LabelColumns::from_index(index)
        };
        let column = label.to_column(table, overrides);

        // A class of the training data may have a single row here.
        let class_overrides = overrides.with_classes(schema.classes.iter().flatten());
        let mut found_classes = ClassScanner::new(table, &feature_columns, &class_overrides)
            .scan_label(index, &column)?;
        let is_known = |class: &Class| {
            label.one_hot.is_some()
                || training.columns[schema.label.index].contains(class.name.raw())
        };
        let is_first_known = !schema.skips_first_row && found_classes.first().is_some_and(is_known);
        let skips_first_row = !is_first_known && has_outlying_first_row(table, &found_classes);
        if skips_first_row {
            found_classes.remove(0);
        }
        let find_class = |class: &Option<Class>| match class {
            Some(class) if !class.is_rest() => found_classes
                .iter()
                .find(|other| other.is_named(class.name.raw(), &column))
                .cloned(),
            other => other.clone(),
        };
        let classes: Vec<Option<Class>> = schema.classes.iter().map(find_class).collect();
        let skips_other_classes = overrides.classes.is_some() && !classes.contains(&None);
        if let Some(unknown) = found_classes
            .iter()
            .find(|class| !skips_other_classes && !is_known(class))
        {
            let training_classes: Vec<Class> = schema.classes.iter().flatten().cloned().collect();
            bail!(
                "it has the class {}, but the training data have {}; give both the same classes",
                unknown.name,
                format_classes(&training_classes)
            );
        }

        let mut schema = Schema {
            label,
            classes,
            features: feature_columns,
            excluded: Vec::new(),
            skips_first_row,
        };
        features::exclude_unnamed_columns(table, &mut schema);
        let labels = label_rows(&column, &schema);
        rows::build_dataset(self, schema, &column, labels, &features, overrides)
            .map_err(StepError::into_error)
    }
}

/// The rows that `predict` classifies.
pub struct NewPoints {
    /// The complete rows. Their labels are placeholders.
    pub points: Points,
    /// A common denominator of the values that were written as fractions.
    pub denominator: u64,
    /// For each row of the file, whether it is among `points`.
    pub is_complete: Vec<bool>,
    pub omissions: Vec<Omission>,
}

impl NewPoints {
    /// `table` has the columns of `training`, with or without the label, or only the features.
    pub fn from_table(
        table: &Table,
        training: &Table,
        schema: &Schema,
        overrides: &SchemaOverrides,
    ) -> Result<Self> {
        let all_columns: Vec<usize> = training.nonempty_columns().collect();
        let mut non_label_columns = all_columns.clone();
        non_label_columns.retain(|&column| !schema.label.contains(column));
        let layouts = [all_columns, non_label_columns, schema.features.clone()];
        let matchings = layouts.map(|columns| match_columns(training, columns, table));
        let has_features = |matches: &&Vec<Option<usize>>| {
            schema
                .features
                .iter()
                .all(|&column| matches[column].is_some())
        };
        let matches = matchings.iter().find(has_features).unwrap_or(&matchings[0]);
        let features = match_features(training, schema, matches, table)?;

        let columns: Vec<usize> = features.iter().map(|feature| feature.column).collect();
        let malformed =
            MalformedRows::find(table, &columns, &Feature::list_numeric_columns(&features))?;
        malformed
            .reject(table, overrides)
            .map_err(StepError::into_error)?;
        let malformed_rows: Vec<usize> = malformed.0.keys().copied().collect();
        let mut omissions =
            Vec::from_iter(table.describe_skipped_rows(&malformed_rows, SkipReason::Malformed));
        omissions.extend(table.omissions.iter().cloned());

        let mut matrix = FeatureMatrix::from_table(table, &features)?;
        let mut is_complete = Vec::new();
        let mut labels = Vec::new();
        for slot in table.sort_rows_by_file_position(table.nonempty_columns().count() == 1) {
            let row = slot.filter(|row| matrix.is_complete(*row) && !malformed.0.contains_key(row));
            is_complete.push(row.is_some());
            if let Some(row) = row {
                matrix.move_row(row, labels.len());
                labels.push(Label::NEGATIVE);
            }
        }
        ensure!(
            !labels.is_empty(),
            "every row has a missing value; its columns are {}",
            table.list_columns()
        );
        Ok(Self {
            denominator: matrix.denominator,
            points: matrix.into_points(labels),
            is_complete,
            omissions,
        })
    }
}

fn describe_column_mismatch(training: &Table, table: &Table) -> anyhow::Error {
    anyhow!(
        "its columns are {}, but the training data have {}; give both the same",
        table.list_columns(),
        training.list_columns()
    )
}

/// The features of `training`, in the matching columns of `table`.
fn match_features(
    training: &Table,
    schema: &Schema,
    matches: &[Option<usize>],
    table: &Table,
) -> Result<Vec<Feature>> {
    let mut features = Vec::new();
    for feature in Feature::from_columns(training, &schema.features)? {
        let column =
            matches[feature.column].ok_or_else(|| describe_column_mismatch(training, table))?;
        features.push(feature.to_other_table(table, column)?);
    }
    Ok(features)
}

/// For each column of `from`, the matching column of `to`. Columns match by name. The rest of `expected_columns` match in
/// order, if as many remain on both sides.
fn match_columns(
    from: &Table,
    expected_columns: impl IntoIterator<Item = usize>,
    to: &Table,
) -> Vec<Option<usize>> {
    let mut matches = vec![None; from.columns.len()];
    let mut is_matched = vec![false; to.columns.len()];
    let target_names = index_unique_names(to);
    for (name, source) in index_unique_names(from) {
        if let (Some(source), Some(&Some(target))) = (source, target_names.get(&name)) {
            matches[source] = Some(target);
            is_matched[target] = true;
        }
    }
    let mut sources: Vec<usize> = expected_columns
        .into_iter()
        .filter(|&column| matches[column].is_none())
        .collect();
    let mut targets: Vec<usize> = to
        .nonempty_columns()
        .filter(|&column| !is_matched[column])
        .collect();
    // Only one of the tables may have row numbers.
    if sources.len() != targets.len() {
        sources.retain(|&column| !is_row_number(&from.columns[column]));
        targets.retain(|&column| !is_row_number(&to.columns[column]));
    }
    if sources.len() == targets.len() {
        for (source, target) in sources.into_iter().zip(targets) {
            matches[source] = Some(target);
        }
    }
    matches
}

/// Maps each normalized name to its column, or to `None` if several have that name.
fn index_unique_names(table: &Table) -> HashMap<String, Option<usize>> {
    let mut columns = HashMap::new();
    for column in table.nonempty_columns() {
        if let Some(name) = table.columns[column].name() {
            columns
                .entry(normalize_name(name.raw()))
                .and_modify(|only| *only = None)
                .or_insert(Some(column));
        }
    }
    columns
}
