//! Schema inference: selects the label, the classes and the features of a table, and builds the dataset.
//!
//! Flags decide what they name, and the rest is inferred. An inferred schema must account for the whole table and have
//! no plausible alternative; otherwise the result is [`Inference::Ambiguous`].

mod ambiguity;
mod class;
mod classes;
mod feature;
mod features;
mod label;
mod label_columns;
mod malformed;
mod one_hot;
mod overrides;
mod report;
mod resolved;
mod resolver;
mod rows;
mod test_set;
mod thresholds;
mod values;

use anyhow::{Result, anyhow};

pub use self::ambiguity::{Ambiguity, AmbiguousSchema, Inference};
use self::ambiguity::{Step, StepError};
pub use self::class::Class;
use self::classes::ClassScanner;
use self::feature::Feature;
pub use self::label_columns::LabelColumns;
pub use self::overrides::SchemaOverrides;
pub use self::resolved::{ResolvedTable, Schema};
pub use self::resolver::SchemaResolver;
pub use self::test_set::NewPoints;
use self::thresholds::{LARGE_TABLE_ROWS, MAX_ATTEMPTS, MAX_CANDIDATES};

impl SchemaResolver<'_> {
    /// Applies `overrides` and infers the rest. Every candidate of an ambiguous result resolves.
    pub fn resolve(&self, overrides: &SchemaOverrides) -> Result<Inference<ResolvedTable>> {
        match self.try_resolve(overrides) {
            Ok(resolved) => Ok(Inference::Resolved(resolved)),
            Err(StepError::Invalid(error)) => Err(error),
            Err(StepError::Ambiguous(ambiguity, candidates)) => {
                Ok(Inference::Ambiguous(Box::new(AmbiguousSchema {
                    ambiguity,
                    overrides: overrides.clone(),
                    candidates: self.complete_candidates(&candidates),
                })))
            }
        }
    }

    /// The label, if `overrides` names it or it is unambiguous.
    pub fn find_label(&self, overrides: &SchemaOverrides) -> Option<LabelColumns> {
        label::infer_label(self, overrides).ok()
    }

    /// The sorted classes of `label`, and the indexes among them of those that `overrides` names. Both are empty if there
    /// are too many classes.
    pub fn list_classes(
        &self,
        label: &LabelColumns,
        overrides: &SchemaOverrides,
    ) -> (Vec<Class>, Vec<usize>) {
        let column = label.to_column(self.table, overrides);
        let mut classes = ClassScanner::new(self.table, &[], overrides)
            .scan(label.index, &column)
            .unwrap_or_default();
        classes::sort_by_name(&mut classes);
        let names = overrides.classes.iter().flatten();
        let named_indexes = names
            .filter_map(|name| {
                classes
                    .iter()
                    .position(|class| class.is_named(name, &column))
            })
            .collect();
        (classes, named_indexes)
    }

    /// The features that `label` has without `--features`.
    pub fn default_features(&self, label: &LabelColumns) -> Vec<usize> {
        features::partition_columns(
            self.table,
            self.is_bias_fixed,
            label,
            0..self.table.row_count,
        )
        .0
    }

    fn try_resolve(&self, overrides: &SchemaOverrides) -> Step<ResolvedTable> {
        let table = self.table;
        let named_features = overrides.find_feature_columns(table)?;
        malformed::check_table_shape(table, overrides)?;
        let label = label::infer_label(self, overrides)?;
        if let Some(&column) = named_features
            .iter()
            .find(|&&column| label.contains(column))
        {
            let title = table.title(column);
            return Err(
                anyhow!("{title} is the label, so it cannot also be among the --features").into(),
            );
        }
        let column = label.to_column(table, overrides);
        let mut found_classes = ClassScanner::new(table, &named_features, overrides)
            .scan_label(label.index, &column)?;
        let skips_first_row = classes::skip_first_row(table, &mut found_classes, overrides)?;
        let mut schema = Schema {
            classes: classes::select_classes(self, label.index, &column, found_classes, overrides)?,
            label,
            features: named_features,
            excluded: Vec::new(),
            skips_first_row,
        };
        let labels = classes::label_rows(&column, &schema);
        if schema.features.is_empty() {
            features::infer_features(self, &mut schema, &labels, overrides)?;
        } else {
            features::exclude_unnamed_columns(table, &mut schema);
        }
        let features = Feature::from_columns(table, &schema.features)?;
        rows::build_dataset(self, schema, &column, labels, &features, overrides)
    }

    /// Resolves any further ambiguity of each candidate, and drops those that fail. Each level of the recursion sets
    /// one more flag, so it terminates.
    fn complete_candidates(&self, candidates: &[SchemaOverrides]) -> Vec<SchemaOverrides> {
        let quota = (MAX_CANDIDATES / candidates.len().max(1)).max(1);
        let mut completed_candidates = Vec::new();
        for candidate in candidates {
            let completions = match self.try_resolve(candidate) {
                Ok(ResolvedTable { data, .. }) if data.skipped_rows <= data.points.len() => {
                    vec![candidate.clone()]
                }
                Err(StepError::Ambiguous(_, refinements)) => self.complete_candidates(&refinements),
                Ok(_) | Err(StepError::Invalid(_)) => continue,
            };
            for completion in completions.into_iter().take(quota) {
                if !completed_candidates.contains(&completion) {
                    completed_candidates.push(completion);
                }
            }
            if completed_candidates.len() >= MAX_CANDIDATES {
                break;
            }
        }
        completed_candidates
    }
}
