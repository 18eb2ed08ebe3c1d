//! Converts scores to predicted classes.

use super::exact::ExactScale;
use super::problem::Problem;
use crate::config::Tie;
use crate::types::{Label, RowSet, Weights};

impl Problem {
    /// Returns the class that `weights` predict for each training row, given the set of rows that they misclassify.
    pub fn predict_from_misclassified(
        &self,
        weights: &Weights,
        misclassified: &RowSet,
    ) -> Vec<Option<Label>> {
        let points = self.points();
        let mut predictions = Vec::from_iter(points.labels().iter().copied().map(Some));
        for row in misclassified.iter() {
            predictions[row] = if self.data.classes.is_binary() {
                Some(points.y(row).opposite())
            } else {
                let class = self.predict_multiclass(self.exact_scale(), weights, points.x(row));
                class.filter(|&class| class != points.y(row))
            };
        }
        predictions
    }

    /// Returns the class with the highest score at `x`. The comparison is exact if `scale` is `Some`.
    pub(super) fn predict_multiclass(
        &self,
        scale: Option<ExactScale>,
        weights: &Weights,
        x: &[f64],
    ) -> Option<Label> {
        let Some(scale) = scale else {
            return predict_class(&self.compute_scores_at(weights, x), self.options.tie);
        };
        // Different numerators can round to one f64, but a nonzero difference never rounds to 0.
        let numerators: Vec<i128> = weights
            .units()
            .map(|unit| scale.score_numerator(unit, x))
            .collect();
        let max_numerator = numerators.iter().max()?;
        let differences: Vec<f64> = numerators
            .iter()
            .map(|numerator| (numerator - max_numerator) as f64)
            .collect();
        predict_class(&differences, self.options.tie)
    }
}

/// Returns the class that `scores` predict. `None` means overflow, or a tie that `tie` assigns to no class.
pub fn predict_class(scores: &[f64], tie: Tie) -> Option<Label> {
    if let [score] = *scores {
        return predict_class(&[0.0, score], tie);
    }
    if scores.iter().any(|score| score.is_nan()) {
        return None;
    }
    let max_score = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let first = scores.iter().position(|&score| score == max_score)?;
    let last = scores.iter().rposition(|&score| score == max_score)?;
    if first == last {
        return Some(Label(first as u8));
    }
    // Among tied classes, the higher index is treated as +1.
    let class_index = if tie.predicted_class()? == Label::POSITIVE {
        last
    } else {
        first
    };
    max_score.is_finite().then_some(Label(class_index as u8))
}
