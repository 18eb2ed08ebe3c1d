//! Maps rows to scene coordinates, and rasterizes them onto a grid of dots.

use std::sync::Arc;

use super::{ScenePoint, Viewport};
use crate::types::{Label, Points};

/// Rows and their projection into a scene.
#[derive(Clone)]
pub struct Scatter {
    pub points: Arc<Points>,
    /// The feature index of each axis. If `y_feature` is `None`, the rows lie on a number line.
    pub x_feature: usize,
    pub y_feature: Option<usize>,
    pub viewport: Viewport,
}

impl Scatter {
    /// Plots feature 0 horizontally and feature 1 vertically.
    pub fn from_first_features(points: Arc<Points>, viewport: Viewport) -> Self {
        Self {
            points,
            x_feature: 0,
            y_feature: Some(1),
            viewport,
        }
    }

    pub fn scene_point(&self, row: usize) -> ScenePoint {
        self.to_scene_point(self.points.x(row))
    }

    pub fn to_scene_point(&self, x: &[f64]) -> ScenePoint {
        self.viewport.mapping()(self.coordinates(x))
    }

    fn coordinates(&self, x: &[f64]) -> [f64; 2] {
        [
            x[self.x_feature],
            self.y_feature.map_or(0.0, |feature| x[feature]),
        ]
    }
}

impl PartialEq for Scatter {
    /// Compares `points` by pointer, so that this takes constant time.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.points, &other.points)
            && self.x_feature == other.x_feature
            && self.y_feature == other.y_feature
            && self.viewport == other.viewport
    }
}

/// A dot's column and row, from the top left.
pub type Dot = [i32; 2];

/// The size of a raster in dots. The scene has one dot of padding at each edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    /// Converts a scene point to fractional dot coordinates from the top left. Dot centres are at half-integers.
    #[inline]
    pub fn coordinates(self, [right, up]: ScenePoint) -> [f64; 2] {
        [
            1.5 + (right + 1.0) / 2.0 * (self.columns as f64 - 3.0),
            1.5 + (1.0 - up) / 2.0 * (self.rows as f64 - 3.0),
        ]
    }

    #[inline]
    pub fn dot(self, scene_point: ScenePoint) -> Dot {
        self.coordinates(scene_point)
            .map(|coordinates| i32::from(coordinates as i16))
    }

    /// The inverse of [`Grid::coordinates`].
    pub fn scene_point(self, [column, row]: [f64; 2]) -> ScenePoint {
        [
            (column - 1.5) / (self.columns as f64 - 3.0) * 2.0 - 1.0,
            1.0 - (row - 1.5) / (self.rows as f64 - 3.0) * 2.0,
        ]
    }

    #[inline]
    pub fn index(self, [column, row]: Dot) -> Option<usize> {
        let column = column as usize;
        let row = row as usize;
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }
}

/// The Boyer–Moore majority vote. If one class has a majority of the added labels, it is the `leader`.
#[derive(Clone, Copy)]
pub struct MajorityVote {
    pub leader: Label,
    pub lead: u32,
}

impl MajorityVote {
    #[inline]
    pub fn add(&mut self, other: Self) {
        if other.leader == self.leader {
            self.lead += other.lead;
        } else {
            if other.lead > self.lead {
                self.leader = other.leader;
            }
            self.lead = self.lead.abs_diff(other.lead);
        }
    }
}

/// The rasterized rows. Computed once, so that a frame draws thousands of dots instead of millions of rows.
pub struct PointRaster {
    pub dots: Vec<(Dot, MajorityVote)>,
}

impl PointRaster {
    pub fn new(scatter: &Scatter, grid: Grid) -> Self {
        let mut votes: Vec<Option<MajorityVote>> = vec![None; grid.columns * grid.rows];
        let to_scene = scatter.viewport.mapping();
        for (x, y) in scatter.points.rows() {
            if let Some(index) = grid.index(grid.dot(to_scene(scatter.coordinates(x)))) {
                votes[index]
                    .get_or_insert(MajorityVote { leader: y, lead: 0 })
                    .add(MajorityVote { leader: y, lead: 1 });
            }
        }
        let mut dots = Vec::new();
        for (index, vote) in votes.into_iter().enumerate() {
            if let Some(vote) = vote {
                dots.push((
                    [(index % grid.columns) as i32, (index / grid.columns) as i32],
                    vote,
                ));
            }
        }
        Self { dots }
    }
}
