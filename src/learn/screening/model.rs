//! A model wrapper that does not score a row that screening has proved to be a mistake.

use crate::learn::models::{LinearUnit, Model};
use crate::types::{Example, Label};

/// A model that scores rows with one linear unit.
pub trait HasUnit: Model {
    fn unit(&self) -> &LinearUnit<'_>;
}

impl HasUnit for LinearUnit<'_> {
    fn unit(&self) -> &LinearUnit<'_> {
        self
    }
}

pub struct ScreenedModel<M> {
    pub inner: M,
    /// False if every row yielded must be scored, as for tracing.
    accepts_marks: bool,
    is_certain_mistake: bool,
}

impl<M> ScreenedModel<M> {
    #[inline(always)]
    pub fn new(inner: M, accepts_marks: bool) -> Self {
        Self {
            inner,
            accepts_marks,
            is_certain_mistake: false,
        }
    }

    /// Records whether the next row is a provable mistake. In a multiclass model, its rivals must be known too.
    #[inline(always)]
    pub fn mark_next_row(&mut self, is_certain_mistake: bool) {
        self.is_certain_mistake = self.accepts_marks && is_certain_mistake;
    }
}

impl<M: Model> Model for ScreenedModel<M> {
    #[inline(always)]
    fn score(&mut self, example: Example) -> f64 {
        if self.is_certain_mistake {
            f64::NEG_INFINITY
        } else {
            self.inner.score(example)
        }
    }

    #[inline(always)]
    fn is_mistake(&self, score: f64, y: Label) -> bool {
        self.is_certain_mistake || self.inner.is_mistake(score, y)
    }

    #[inline(always)]
    fn update(&mut self, example: Example, rate: f64) {
        self.inner.update(example, rate);
    }

    #[inline(always)]
    fn is_near_tie(&self, score: f64, example: Example) -> bool {
        !self.is_certain_mistake && self.inner.is_near_tie(score, example)
    }

    fn updated_units(&self, y: Label) -> &[(usize, Label)] {
        self.inner.updated_units(y)
    }

    fn weights(&self) -> &[f64] {
        self.inner.weights()
    }
}
