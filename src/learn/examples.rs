//! A training set or test set, with its statistics.

use std::sync::Arc;

use super::exact::ExactScale;
use crate::types::{Extent, FeatureStats, Points};

#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Training,
    Test,
}

pub struct Examples {
    pub split: Split,
    pub points: Arc<Points>,
    pub feature_stats: Vec<FeatureStats>,
    pub extent: Extent,
    /// `None` if these rows are scored in f64.
    pub exact_scale: Option<ExactScale>,
}

impl Examples {
    pub fn new(split: Split, points: Arc<Points>, exact_scale: Option<ExactScale>) -> Self {
        let feature_stats = points.feature_stats();
        Self {
            split,
            points,
            extent: Extent::new(&feature_stats),
            feature_stats,
            exact_scale,
        }
    }
}
