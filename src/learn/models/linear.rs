//! Rosenblatt's perceptron: the score, the test for a mistake, and the update.

use crate::config::{Learning, Rivals, Tie};
use crate::types::{Label, dot};

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub rate: f64,
    pub tie: Tie,
    pub learns_bias: bool,
    pub margin: f64,
    pub rivals: Rivals,
}

/// Returns w·x + b. Throughout this module, `weights` holds w1 to wd, followed by b.
#[inline(always)]
pub fn score(weights: &[f64], x: &[f64]) -> f64 {
    let (w, b) = weights.split_at(x.len());
    dot(w, x) + b[0]
}

impl Rule {
    /// A row is a mistake unless y·score is above the margin. With no margin, the tie rule decides at 0.
    #[inline(always)]
    pub fn is_mistake(&self, score: f64, y: Label) -> bool {
        let signed_score = y.sign() * score;
        if signed_score == 0.0 && self.margin == 0.0 {
            return self.tie.predicted_class() != Some(y);
        }
        signed_score <= self.margin || signed_score.is_nan()
    }

    /// w ← w + rate·y·x, and b ← b + rate·y.
    #[inline(always)]
    pub fn update(&self, weights: &mut [f64], x: &[f64], y: Label, rate: f64) {
        let (w, b) = weights.split_at_mut(x.len());
        let step = y.apply_sign(rate);
        for (w, x) in w.iter_mut().zip(x) {
            *w += step * x;
        }
        if self.learns_bias {
            b[0] += step;
        }
    }

    pub fn new(options: &Learning) -> Self {
        Self {
            rate: options.rate.value,
            tie: options.tie,
            learns_bias: options.learns_bias(),
            margin: options.margin.value,
            rivals: options.rivals,
        }
    }

    pub fn without_margin(self) -> Self {
        Self {
            margin: 0.0,
            ..self
        }
    }
}
