//! Defines the core domain types: points, labels and weights. Depends on no other module of this crate.

mod dataset;
mod extent;
mod label;
pub mod number;
pub mod numeral;
pub mod parallel;
mod points;
mod rng;
mod row_set;
mod scalar;
mod text;
mod weights;

pub use dataset::{Classes, Dataset};
pub use extent::Extent;
pub use label::Label;
pub use points::{Example, FeatureStats, Points, Rows};
pub use rng::Rng;
pub use row_set::RowSet;
pub use scalar::{Scalar, merge_denominators};
pub use text::{SafeText, escape_control_codes, join_truncated, pluralize, quote_csv_cell};
pub use weights::{Unit, Weights, dot, max_abs, unordered_dot, unordered_sum};
