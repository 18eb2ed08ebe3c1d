//! Builds the plot of a run, independently of the renderer (terminal or SVG).
//!
//! A scene's coordinates run from −1 to 1, rightward and upward. Only the viewport maps data to them.

mod distances;
mod geometry;
mod plane;
mod point_raster;
mod scene;
mod score_grid;
mod viewport;

pub use distances::Distances;
pub use geometry::{ScenePoint, Segment, clip, interpolate, list_hull_edges};
pub use plane::Plane;
pub use point_raster::{Dot, Grid, MajorityVote, PointRaster, Scatter};
pub use scene::{Role, Scene};
pub use score_grid::ScoreGrid;
pub use viewport::Viewport;
