//! Whether rows are drawn as markers or as a point cloud.

use super::markers::Size;
use crate::plot::{Grid, PointRaster, Scatter};

/// Above this average number of rows per cell, rows are drawn as a point cloud.
const MAX_ROWS_PER_CELL: usize = 2;

/// The rendering mode of a scatter plot on one grid. It is expensive to compute and rarely changes.
pub enum Density {
    /// Each row has a marker.
    Markers(Size),
    Raster(PointRaster),
}

impl Density {
    pub fn new(scatter: &Scatter, grid: Grid) -> Self {
        if scatter.points.len() > MAX_ROWS_PER_CELL * grid.columns * grid.rows / 8 {
            Self::Raster(PointRaster::new(scatter, grid))
        } else {
            Self::Markers(Size::find_largest_fitting(scatter, grid))
        }
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Markers(size) => *size,
            Self::Raster(_) => Size::Dot,
        }
    }
}
