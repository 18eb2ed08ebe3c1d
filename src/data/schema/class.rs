//! One distinct value of a label column.

use crate::data::column::{Cell, Column, MAX_WORDS};
use crate::types::SafeText;

/// In `--classes`, the name for all classes that are not named.
pub const REST: &str = "rest";

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub name: SafeText,
    pub rows: usize,
    pub(super) cell: Cell,
    pub(super) first_row: usize,
    pub(super) fingerprint: u64,
}

impl Class {
    pub(super) fn without_rows(name: SafeText) -> Self {
        Self {
            name,
            rows: 0,
            cell: Cell::Word(MAX_WORDS),
            first_row: 0,
            fingerprint: u64::MAX,
        }
    }

    /// Whether it stands for all rows whose class is not named.
    pub fn is_rest(&self) -> bool {
        self.rows == 0 && self.name.raw() == REST
    }

    /// Whether it is a word or an integer.
    pub(super) fn is_discrete(&self) -> bool {
        !matches!(self.cell, Cell::Number(value) if value.fract() != 0.0)
    }

    /// Whether `name` denotes this class of `column`, as a cell would or as messages display it.
    pub(super) fn is_named(&self, name: &str, column: &Column) -> bool {
        column.find_cell(name) == Some(self.cell) || self.name.to_string() == name
    }
}
