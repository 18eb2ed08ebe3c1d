//! The location of the label in a table.

use super::SchemaOverrides;
use super::one_hot::OneHot;
use crate::data::column::Column;
use crate::data::note::LabelReason;
use crate::data::table::Table;
use std::borrow::Cow;

/// The columns that hold the classes.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelColumns {
    /// The only column, or one of those in `one_hot`.
    pub index: usize,
    pub reason: LabelReason,
    pub(super) one_hot: Option<OneHot>,
}

impl LabelColumns {
    /// The single column that `--label` names.
    pub fn from_index(index: usize) -> Self {
        Self {
            index,
            reason: LabelReason::Flag,
            one_hot: None,
        }
    }

    /// Empty unless the label is one-hot.
    pub fn one_hot_columns(&self) -> &[usize] {
        self.one_hot
            .as_ref()
            .map_or(&[], |one_hot| &one_hot.columns)
    }

    pub fn contains(&self, column: usize) -> bool {
        column == self.index
            || self
                .one_hot
                .as_ref()
                .is_some_and(|one_hot| one_hot.contains(column))
    }

    /// The class of each row.
    pub(super) fn to_column<'a>(
        &self,
        table: &'a Table,
        overrides: &SchemaOverrides,
    ) -> Cow<'a, Column> {
        match &self.one_hot {
            Some(one_hot) => Cow::Owned(one_hot.decode(table)),
            None => table.columns[self.index]
                .with_literal_words(overrides.classes.as_deref().unwrap_or_default()),
        }
    }
}
