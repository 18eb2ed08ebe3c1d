//! Copies the feature columns of a table into a row-major matrix.

use anyhow::{Result, bail, ensure};

use super::feature::Feature;
use crate::data::column::Cell;
use crate::data::limits::check_size;
use crate::data::table::Table;
use crate::types::numeral::DecimalMark;
use crate::types::{Label, Points, merge_denominators, parallel};

/// About this many values are copied at a time, so that the rows being written stay in the cache.
const BLOCK_VALUES: usize = 1 << 15;

/// The features of every row, with NaN for a cell that holds no number.
pub struct FeatureMatrix {
    feature_count: usize,
    values: Vec<f64>,
    /// `false` if any value may be missing.
    pub has_no_missing_value: bool,
    /// A common denominator of the values that were written as fractions.
    pub denominator: u64,
}

impl FeatureMatrix {
    pub fn from_table(table: &Table, features: &[Feature]) -> Result<Self> {
        check_number_formats(table, features)?;
        let mut sources = Vec::new();
        for feature in features {
            let column = &table.columns[feature.column];
            sources.extend(
                feature
                    .build_indicators(table)
                    .into_iter()
                    .map(|indicator| (column, indicator)),
            );
        }
        let feature_count = sources.len();
        check_size(feature_count, table.row_count)?;
        let rows_per_block = BLOCK_VALUES.div_ceil(feature_count);
        let mut values = vec![0.0; feature_count * table.row_count];
        let is_large = values.len() > 8 * BLOCK_VALUES;
        let blocks = values
            .chunks_mut(rows_per_block * feature_count)
            .enumerate();
        parallel::map_if(is_large, blocks, |(block_index, block)| {
            let first_row = block_index * rows_per_block;
            for (index, &(column, indicator)) in sources.iter().enumerate() {
                let targets = block.chunks_exact_mut(feature_count).map(|x| &mut x[index]);
                let Some(category_cell) = indicator else {
                    column.copy_numbers(first_row, targets);
                    continue;
                };
                for (row, target) in (first_row..).zip(targets) {
                    *target = match column.cell(row) {
                        Cell::Empty => f64::NAN,
                        cell => f64::from(cell == category_cell),
                    };
                }
            }
        });
        let denominators = sources.iter().filter_map(|(column, _)| column.denominator);
        Ok(Self {
            feature_count,
            values,
            has_no_missing_value: sources.iter().all(|(column, _)| column.is_complete()),
            denominator: denominators.fold(1, merge_denominators),
        })
    }

    pub fn is_complete(&self, row: usize) -> bool {
        let x = &self.values[row * self.feature_count..][..self.feature_count];
        self.has_no_missing_value || !x.iter().any(|value| value.is_nan())
    }

    /// Copies row `from` over the earlier row `to`, which was skipped.
    pub fn move_row(&mut self, from: usize, to: usize) {
        if from != to {
            let width = self.feature_count;
            self.values
                .copy_within(from * width..(from + 1) * width, to * width);
        }
    }

    /// The first rows, one for each of `labels`.
    pub fn into_points(mut self, labels: Vec<Label>) -> Points {
        self.values.truncate(labels.len() * self.feature_count);
        self.values.shrink_to_fit();
        Points::new(self.feature_count, self.values, labels)
    }
}

pub fn has_decimal_commas(table: &Table, mut columns: impl Iterator<Item = usize>) -> bool {
    columns.any(|column| table.columns[column].decimal_marks.has(DecimalMark::Comma))
}

/// Rejects ambiguous numbers: 45% beside 45, and 1,234 unless the rest of the file shows what its mark means.
fn check_number_formats(table: &Table, features: &[Feature]) -> Result<()> {
    let indexes = features.iter().map(|feature| feature.column);
    for index in indexes.clone() {
        let column = &table.columns[index];
        let nonzero = column.iter_numbers().filter(|&value| value != 0.0);
        ensure!(
            column.percent_rows.is_empty() || column.percent_rows.len() >= nonzero.count(),
            "{} has numbers with and without %; write them all the same way",
            table.title(index)
        );
    }
    if !has_decimal_commas(table, indexes.clone()) {
        return Ok(());
    }
    for (mark, symbol) in [(DecimalMark::Comma, ","), (DecimalMark::Point, ".")] {
        let mut numeric_columns = table.columns.iter().filter(|column| column.is_numeric());
        if numeric_columns.any(|column| column.decimal_marks.is_confirmed[mark as usize]) {
            continue;
        }
        for column in indexes.clone().map(|index| &table.columns[index]) {
            if let Some(row) = column.decimal_marks.first_ambiguous_row[mark as usize] {
                let value = format!("{:.3}", column.number(row)).replace('.', symbol);
                bail!(
                    "{}: {value} may have a decimal mark or a thousands separator; save the numbers with a decimal point and no separators",
                    table.locate_rows(&[row])
                );
            }
        }
    }
    Ok(())
}
