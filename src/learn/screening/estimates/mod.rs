//! Vectorized f32 score estimates, and their error bound. This module is independent of training: `screening` supplies
//! a model's weights, and decides which rows to skip.

mod blocks;
mod bound;
mod columns;
mod line;
mod padded_rows;

use std::sync::OnceLock;

pub use self::blocks::{Blocks, Window};
pub use self::bound::{compute_screening_threshold, estimate_error, fits_f32};
pub use self::columns::Columns;
pub use self::line::{LANES, Line, copy_as_f32};
pub use self::padded_rows::PaddedRows;
use crate::types::Points;

/// The rows in f32, in three layouts. Each is built on first use.
#[derive(Default)]
pub struct F32RowCache {
    blocks: OnceLock<Blocks>,
    columns: OnceLock<Columns>,
    rows: OnceLock<PaddedRows>,
}

impl F32RowCache {
    pub fn get_blocks(&self, points: &Points) -> &Blocks {
        self.blocks.get_or_init(|| Blocks::new(points))
    }

    pub fn get_columns(&self, points: &Points) -> &Columns {
        self.columns.get_or_init(|| Columns::new(points))
    }

    pub fn get_rows(&self, points: &Points) -> &PaddedRows {
        self.rows.get_or_init(|| PaddedRows::new(points))
    }
}
