//! The table of bugs. Each is a variant of the learning rule.

use super::update_error::UpdateError;

#[derive(Debug)]
pub struct Bug {
    /// The identifier in reports.
    pub name: &'static str,
    /// One sentence for a programmer, which shows the fix.
    pub message: &'static str,
    pub(super) condition: UpdateCondition,
    /// Returns the new value of one weight.
    pub(super) update: fn(WeightUpdate) -> f64,
    /// The error that a single update with this bug is reported as, if it has a name.
    pub(super) error: Option<UpdateError>,
}

/// The visits at which a variant updates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UpdateCondition {
    Mistake,
    MistakeExceptTie,
    Always,
}

/// The inputs for updating one weight, or the bias.
#[derive(Clone, Copy)]
pub struct WeightUpdate {
    pub weight: f64,
    /// The feature, or 1 for the bias.
    pub x: f64,
    pub y: f64,
    pub rate: f64,
    pub score: f64,
    /// The bias has the index `feature_count`.
    pub index: usize,
    pub feature_count: usize,
}

impl WeightUpdate {
    fn correct_step(self) -> f64 {
        self.rate * self.y * self.x
    }

    fn apply_correctly(self) -> f64 {
        self.weight + self.correct_step()
    }

    /// Adds `step` to the weight at `index`, and updates the others correctly.
    fn apply_with_step_at(self, index: usize, step: f64) -> f64 {
        self.weight
            + if self.index == index {
                step
            } else {
                self.correct_step()
            }
    }

    fn apply_with_bias_step(self, step: f64) -> f64 {
        self.apply_with_step_at(self.feature_count, step)
    }
}

/// The first that reproduces a trace is the one reported.
pub const BUGS: &[Bug] = &[
    Bug {
        name: "strict-inequality",
        message: "A score of 0 never causes an update, so zero weights never move: test y*score <= 0, not y*score < 0.",
        condition: UpdateCondition::MistakeExceptTie,
        update: WeightUpdate::apply_correctly,
        error: None,
    },
    Bug {
        name: "zero-one-labels",
        message: "Rows of class -1 never change the weights, as with labels 0 and 1: convert them with y = 2*label - 1.",
        condition: UpdateCondition::Mistake,
        update: |input| {
            if input.y > 0.0 {
                input.apply_correctly()
            } else {
                input.weight
            }
        },
        error: None,
    },
    Bug {
        name: "always-updates",
        message: "Every row causes an update, even a correct one: put the update inside if y*score <= 0.",
        condition: UpdateCondition::Always,
        update: WeightUpdate::apply_correctly,
        error: None,
    },
    Bug {
        name: "reversed-sign",
        message: "Every update has the opposite sign: use w += rate*y*x, or target - output, not -= or output - target.",
        condition: UpdateCondition::Mistake,
        update: |input| input.weight - input.correct_step(),
        error: Some(UpdateError::AllSigns),
    },
    Bug {
        name: "no-rate",
        message: "No update uses the learning rate: write w += rate*y*x and b += rate*y.",
        condition: UpdateCondition::Mistake,
        update: |input| input.weight + input.y * input.x,
        error: Some(UpdateError::RateOmitted),
    },
    Bug {
        name: "frozen-bias",
        message: "The bias never changes: add b += rate*y to the update.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_with_bias_step(0.0),
        error: Some(UpdateError::BiasUnchanged),
    },
    Bug {
        name: "bias-without-rate",
        message: "The bias changes by y alone: write b += rate*y.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_with_bias_step(input.y),
        error: Some(UpdateError::BiasWithoutRate),
    },
    Bug {
        name: "bias-per-feature",
        message: "The bias changes once for each feature: move b += rate*y out of the loop over the features.",
        condition: UpdateCondition::Mistake,
        update: |input| {
            input.apply_with_bias_step(input.correct_step() * input.feature_count as f64)
        },
        error: Some(UpdateError::BiasPerFeature),
    },
    Bug {
        name: "bias-without-label",
        message: "The bias always increases, whatever the class: write b += rate*y, not b += rate.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_with_bias_step(input.rate),
        error: None,
    },
    Bug {
        name: "reversed-bias",
        message: "The bias changes in the opposite direction, as a threshold does: with score = w.x + b, write b += rate*y.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_with_bias_step(-input.correct_step()),
        error: Some(UpdateError::BiasReversed),
    },
    Bug {
        name: "frozen-weight",
        message: "The first weight never changes: start the update's loop over the features at index 0.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_with_step_at(0, 0.0),
        error: None,
    },
    Bug {
        name: "frozen-weight",
        message: "The last weight never changes: extend the update's loop to the last feature.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_with_step_at(input.feature_count - 1, 0.0),
        error: None,
    },
    Bug {
        name: "assignment",
        message: "Each update replaces the weights: write w += rate*y*x, not w = rate*y*x.",
        condition: UpdateCondition::Mistake,
        update: WeightUpdate::correct_step,
        error: None,
    },
    Bug {
        name: "no-activation",
        message: "The update uses target - score, with no step function: use target - output, where output is the sign of the score.",
        condition: UpdateCondition::Always,
        update: |input| input.weight + input.rate * (input.y - input.score) * input.x,
        error: None,
    },
    Bug {
        name: "integer-weights",
        message: "The weights lose their decimals at each update: store them as floats, as in np.zeros(n) or [0.0] * n.",
        condition: UpdateCondition::Mistake,
        update: |input| input.apply_correctly().trunc(),
        error: None,
    },
];
