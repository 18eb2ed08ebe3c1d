//! The events that the trainer emits, and the trait that receives them.

use super::models::{Gradient, Model};
use crate::types::{Example, Label};

/// The result of visiting one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    pub row: usize,
    /// The score before any update.
    pub score: f64,
    pub is_mistake: bool,
    pub is_near_tie: bool,
}

impl Visit {
    /// Scores `example`, and leaves the weights of `model` unchanged.
    #[inline(always)]
    pub fn new<M: Model + ?Sized>(model: &mut M, example: Example) -> Self {
        let score = model.score(example);
        Self {
            row: example.row,
            score,
            is_mistake: model.is_mistake(score, example.y),
            is_near_tie: model.is_near_tie(score, example),
        }
    }
}

/// One change of the weights. Code that needs the size of an update reads it here, and never from the options.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub source: UpdateSource<'a>,
    /// The learning rate of this update.
    pub rate: f64,
    pub changes_bias: bool,
    /// The units that changed, each with its sign. Empty for a kernel model, which has no weight vector.
    pub units: &'a [(usize, Label)],
    /// Each unit's weights and then its bias.
    pub weights_after: &'a [f64],
}

/// The mistakes that caused an update.
#[derive(Clone, Copy)]
pub enum UpdateSource<'a> {
    Row(Example<'a>),
    Batch(&'a Gradient),
}

impl Update<'_> {
    pub fn for_each_row(&self, mut action: impl FnMut(usize)) {
        match self.source {
            UpdateSource::Row(example) => action(example.row),
            UpdateSource::Batch(gradient) => gradient.rows.iter().for_each(action),
        }
    }

    /// Adds `factor` times this update to `weights`, which are those of one unit whose sign is `y`.
    pub fn add_scaled_to(&self, weights: &mut [f64], y: Label, factor: f64) {
        let (x, bias_input) = match self.source {
            UpdateSource::Row(example) => (example.x, 1.0),
            UpdateSource::Batch(gradient) => {
                let sums = gradient.sums.first_unit();
                (sums.w, sums.b)
            }
        };
        let step = y.apply_sign(self.rate * factor);
        for (w, x) in weights.iter_mut().zip(x) {
            *w += step * x;
        }
        if self.changes_bias {
            weights[x.len()] += step * bias_input;
        }
    }
}

/// Receives the trainer's events, and cannot affect training.
pub trait Observer {
    /// Called before any update that `visit` causes.
    fn on_visit(&mut self, visit: Visit);

    /// `position` is the number of rows visited in the epoch, including the one that caused `update`.
    fn on_update(&mut self, update: Update, position: usize);
}
