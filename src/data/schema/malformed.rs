//! Finds the malformed rows of a table. They are an error, unless `--skip-invalid` skips them.

use std::collections::BTreeMap;

use anyhow::{anyhow, ensure};

use super::{Ambiguity, LARGE_TABLE_ROWS, SchemaOverrides, Step};
use crate::data::column::Cell;
use crate::data::table::{DefectKind, RowDefect, Table};
use crate::types::{SafeText, pluralize};

/// Why a row is malformed.
#[derive(Clone, Copy)]
pub enum Malformation<'a> {
    /// The parser found it.
    Defect(&'a RowDefect),
    /// A word stands in this column of numbers.
    Word(usize),
    /// The columns of a one-hot label have no single highest value.
    NotOneHot,
}

/// Each malformed row, with its first malformation.
#[derive(Default)]
pub struct MalformedRows<'a>(pub BTreeMap<usize, Malformation<'a>>);

/// Rejects a file of another kind in which some lines resemble rows, before any column is inferred from those.
pub(super) fn check_table_shape(table: &Table, overrides: &SchemaOverrides) -> Step<()> {
    // Without `--features` every column may be used, and a missing value would mislead the inference.
    let formula = table
        .defects
        .iter()
        .find(|defect| defect.kind == DefectKind::UncalculatedFormula);
    if let Some(defect) = formula.filter(|_| overrides.features.is_empty()) {
        return Err(anyhow!(table.describe_defect(defect)).into());
    }
    if overrides.skip_invalid {
        return Ok(());
    }
    let title_count = table.title_line_count();
    if title_count >= LARGE_TABLE_ROWS.max(table.row_count) {
        let rows = pluralize(table.row_count, "row");
        return Err(anyhow!(
            "{title_count} lines stand above {rows}; remove them, or skip them with --skip-invalid"
        )
        .into());
    }
    let defects = table
        .defects
        .iter()
        .filter(|defect| defect.columns == RowDefect::ALL_COLUMNS);
    let rows = MalformedRows(
        defects
            .map(|defect| (defect.row, Malformation::Defect(defect)))
            .collect(),
    );
    if rows.0.len() > 1 {
        rows.reject(table, overrides)?;
    }
    Ok(())
}

impl<'a> MalformedRows<'a> {
    /// The rows with a defect in one of `used_columns`, or with a word in one of `numeric_columns`.
    pub fn find(
        table: &'a Table,
        used_columns: &[usize],
        numeric_columns: &[usize],
    ) -> anyhow::Result<Self> {
        let mut sorted_columns = used_columns.to_vec();
        sorted_columns.sort_unstable();
        let mut rows = BTreeMap::new();
        for defect in &table.defects {
            let first = sorted_columns.partition_point(|&column| column < defect.columns.start);
            if sorted_columns
                .get(first)
                .is_some_and(|column| defect.columns.contains(column))
            {
                // The value exists once the workbook is calculated, so the row must not be skipped.
                ensure!(
                    defect.kind != DefectKind::UncalculatedFormula,
                    table.describe_defect(defect)
                );
                rows.entry(defect.row)
                    .or_insert(Malformation::Defect(defect));
            }
        }
        for &index in numeric_columns {
            let column = &table.columns[index];
            if column.has_words() {
                for row in
                    (0..table.row_count).filter(|&row| matches!(column.cell(row), Cell::Word(_)))
                {
                    rows.entry(row).or_insert(Malformation::Word(index));
                }
            }
        }
        Ok(Self(rows))
    }

    /// Fails unless there is none, or `--skip-invalid` is given. That flag is suggested only for a single row, since
    /// several indicate a file of another form.
    pub(super) fn reject(&self, table: &Table, overrides: &SchemaOverrides) -> Step<()> {
        let Some((&row, malformation)) =
            self.0.first_key_value().filter(|_| !overrides.skip_invalid)
        else {
            return Ok(());
        };
        let location = table.locate_rows(&[row]);
        let description = match *malformation {
            Malformation::Defect(defect) => table.describe_defect(defect),
            Malformation::Word(column) => {
                let word = SafeText::from(table.columns[column].text(row));
                let name = table.columns[column]
                    .name()
                    .map_or((column + 1).to_string(), |name| format!("'{name}'"));
                format!("{location}, column {name}: expected a number, found '{word}'")
            }
            Malformation::NotOneHot => format!(
                "{location}: expected one highest value in the one-hot label, found several"
            ),
        };
        if self.0.len() == 1 {
            let candidate = SchemaOverrides {
                skip_invalid: true,
                ..overrides.clone()
            };
            return Err(Ambiguity::MalformedRow(description).with_candidates([candidate]));
        }
        let locations = table.locate_rows(&Vec::from_iter(self.0.keys().copied().take(4)));
        let count = pluralize(self.0.len(), table.row_noun());
        Err(anyhow!("{description}; {count} are malformed ({locations}); correct them, or skip them with --skip-invalid").into())
    }
}
