//! Decides whether the uncalculated formulas of a sheet lie inside its table. Those outside it are ignored.

use anyhow::{Result, bail};

use super::text::NoRows;
use crate::data::table::{DefectKind, RowDefect, Table, describe_uncalculated_formula};

/// A cell of a sheet, indexed from 0.
#[derive(Clone, Copy)]
pub struct CellPosition {
    pub row: usize,
    pub column: usize,
}

impl From<(u32, u32)> for CellPosition {
    fn from((row, column): (u32, u32)) -> Self {
        Self {
            row: row as usize,
            column: column as usize,
        }
    }
}

impl CellPosition {
    fn describe_formula(self) -> String {
        describe_uncalculated_formula(self.row + 1, self.column + 1)
    }
}

/// `parsed` is the sheet with the `uncalculated_cells` cells left empty. Such a cell in a column with values becomes a defect
/// of its row, which is an error if the column is used. A whole row or column of them fails immediately.
pub fn check_uncalculated(
    parsed: Result<Table>,
    uncalculated_cells: &[CellPosition],
) -> Result<Table> {
    let Some(first) = uncalculated_cells.first() else {
        return parsed;
    };
    let mut table = match parsed {
        Err(error) if error.is::<NoRows>() => bail!(first.describe_formula()),
        parsed => parsed?,
    };
    let (Some(&first_line), Some(&last_line)) = (table.lines.first(), table.lines.last()) else {
        // The table was transposed, so its cells no longer have their positions in the sheet.
        bail!(first.describe_formula());
    };
    let is_filled = |table: &Table, column: usize| {
        table
            .columns
            .get(column)
            .is_some_and(|column| column.nonempty_count() > 0)
    };
    let filled_count = table.nonempty_columns().count();
    for cells in uncalculated_cells.chunk_by(|a, b| a.row == b.row) {
        let line = cells[0].row as u32 + 1;
        let Ok(row) = table.lines.binary_search(&line) else {
            let covered_count = cells
                .iter()
                .filter(|cell| is_filled(&table, cell.column))
                .count();
            let is_adjacent = (first_line - 1..=last_line + 1).contains(&line);
            let is_inside = (first_line..last_line).contains(&line);
            if is_adjacent && covered_count == filled_count || is_inside && covered_count > 0 {
                bail!(cells[0].describe_formula());
            }
            continue;
        };
        for cell in cells {
            let column = cell.column;
            if is_filled(&table, column) {
                table.defects.push(RowDefect {
                    row,
                    columns: column..column + 1,
                    kind: DefectKind::UncalculatedFormula,
                });
                continue;
            }
            let has_name = table
                .columns
                .get(column)
                .is_some_and(|column| column.name().is_some());
            let has_header = table.columns.iter().any(|column| column.name().is_some());
            let is_adjacent_to_table =
                is_filled(&table, column + 1) || column > 0 && is_filled(&table, column - 1);
            if has_name || is_adjacent_to_table && !has_header {
                bail!(cell.describe_formula());
            }
        }
    }
    table.defects.sort_by_key(|defect| defect.row);
    Ok(table)
}
