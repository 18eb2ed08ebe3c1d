//! The interface between the trainer and a model.

use crate::types::{Example, Label};

pub trait Model {
    fn score(&mut self, example: Example) -> f64;

    /// Whether `score`, which must be the last one computed, is a mistake for a row of class `y`.
    fn is_mistake(&self, score: f64, y: Label) -> bool;

    /// Updates the weights for `example`, which must be the last row scored and a mistake.
    fn update(&mut self, example: Example, rate: f64);

    /// Whether rounding error may have decided the result for `score`, which must be the last one computed.
    fn is_near_tie(&self, score: f64, example: Example) -> bool;

    /// The units changed by the last update, which was for a row of class `y`, each with its sign.
    fn updated_units(&self, y: Label) -> &[(usize, Label)];

    /// Each unit's weights and then its bias.
    fn weights(&self) -> &[f64];
}
