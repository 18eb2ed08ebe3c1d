//! The misclassified count and the loss of fixed weights.

use super::examples::Examples;
use super::models::{ModelFamily, State};
use super::problem::Problem;

/// The errors of fixed weights. They differ from an epoch's mistakes, since the weights change during an epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ErrorMetrics {
    pub rows: usize,
    pub misclassified_count: usize,
    /// Σ −y·score over the misclassified rows.
    pub loss: f64,
    /// The loss for display: 0 if every misclassified row is a tie or a near tie.
    pub display_loss: f64,
}

impl ErrorMetrics {
    pub fn accuracy(&self) -> f64 {
        (self.rows - self.misclassified_count) as f64 / self.rows as f64
    }

    pub fn error_rate(&self) -> f64 {
        self.misclassified_count as f64 / self.rows as f64
    }

    /// Accumulates up to `count` more rows. Returns the number of near ties among them.
    pub(super) fn add_rows(
        &mut self,
        problem: &Problem,
        examples: &Examples,
        state: &mut State,
        count: usize,
    ) -> u64 {
        let rule = problem.rule().without_margin();
        let end = examples.points.len().min(self.rows + count);
        let misclassified = problem.find_mistakes(examples, state, rule, self.rows..end);
        let mut model = problem
            .operations()
            .build_model(state, &problem.inputs, examples, rule);
        let mut is_rounding_error = self.display_loss == 0.0;
        for row in misclassified.rows.iter() {
            let example = examples.points.example(row);
            let score = model.score(example);
            self.loss += score.abs();
            is_rounding_error =
                is_rounding_error && (score == 0.0 || model.is_near_tie(score, example));
        }
        let loss_scale = match problem.family() {
            ModelFamily::Binary | ModelFamily::Multiclass => examples.exact_scale,
            ModelFamily::Kernel => None,
        };
        if let Some(scale) = loss_scale {
            self.loss = scale.round_score(self.loss);
        }
        self.rows = end;
        self.misclassified_count += misclassified.rows.len();
        self.display_loss = if is_rounding_error { 0.0 } else { self.loss };
        misclassified.near_tie_count
    }
}
