//! The result of schema inference.

use super::super::note::{Exclusion, Note};
use super::class::Class;
use super::label_columns::LabelColumns;
use crate::types::Dataset;

/// How a table becomes a dataset. Columns and rows are indexed from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub label: LabelColumns,
    /// In order. Of two, the first is −1; data with one class have `None` for the other.
    pub classes: Vec<Option<Class>>,
    pub features: Vec<usize>,
    pub excluded: Vec<(usize, Exclusion)>,
    /// Whether the first row is a line of counts or a header of numbers.
    pub skips_first_row: bool,
}

pub struct ResolvedTable {
    pub schema: Schema,
    pub data: Dataset,
    /// What was inferred, skipped and ignored.
    pub notes: Vec<Note>,
}
