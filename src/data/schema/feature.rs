//! The features that one column gives: itself if it holds numbers, and otherwise its one-hot encoding.

use anyhow::{Context, Result, ensure};

use super::SchemaOverrides;
use super::classes::{ClassScanner, sort_by_name};
use crate::data::column::Cell;
use crate::data::table::Table;
use crate::types::SafeText;

#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub column: usize,
    /// The values of a text column, sorted as classes are. `None` for a column of numbers.
    pub categories: Option<Vec<SafeText>>,
}

impl Feature {
    pub fn from_columns(table: &Table, columns: &[usize]) -> Result<Vec<Self>> {
        let scanner = ClassScanner::new(table, columns, &SchemaOverrides::default());
        let mut features = Vec::new();
        for &column in columns {
            let mut categories = None;
            if !table.columns[column].is_numeric() {
                let mut values = scanner.scan(column, &table.columns[column]).with_context(|| {
                    format!("--features names {}, whose text has too many different values to encode; omit it", table.title(column))
                })?;
                sort_by_name(&mut values);
                categories = Some(values.into_iter().map(|value| value.name).collect());
            }
            features.push(Self { column, categories });
        }
        Ok(features)
    }

    /// The columns of those `features` that must hold numbers.
    pub fn list_numeric_columns(features: &[Self]) -> Vec<usize> {
        let numeric = features
            .iter()
            .filter(|feature| feature.categories.is_none());
        numeric.map(|feature| feature.column).collect()
    }

    /// The same feature in a `column` of another `table`.
    pub fn to_other_table(&self, table: &Table, column: usize) -> Result<Self> {
        let header = table.columns[column].name();
        ensure!(
            !self
                .categories
                .iter()
                .flatten()
                .any(|category| Some(category) == header),
            "its first line may be a row or a header; give it the training data's header"
        );
        Ok(Self {
            column,
            categories: self.categories.clone(),
        })
    }

    /// `index` numbers a column that has no header.
    pub fn list_names(&self, table: &Table, index: usize) -> Vec<SafeText> {
        let header = table.columns[self.column].name().cloned();
        let name = header.unwrap_or_else(|| SafeText::from_feature_index(index));
        match &self.categories {
            None => vec![name],
            Some(categories) => categories
                .iter()
                .map(|category| format!("{}={}", name.raw(), category.raw()).into())
                .collect(),
        }
    }

    /// Returns the category cell in `table` for each one-hot feature, or a single `None` for a numeric column.
    pub fn build_indicators(&self, table: &Table) -> Vec<Option<Cell>> {
        let column = &table.columns[self.column];
        match &self.categories {
            None => vec![None],
            // A category that this table lacks matches no cell, since an empty cell is a missing value.
            Some(categories) => categories
                .iter()
                .map(|category| Some(column.find_cell(category.raw()).unwrap_or(Cell::Empty)))
                .collect(),
        }
    }
}
