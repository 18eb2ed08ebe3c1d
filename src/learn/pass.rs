//! Calls the trainer with a concrete model type, so that the compiler can specialize the loop.

use super::events::{Observer, Update, Visit};
use super::models::{LinearUnit, Model, ModelFamily, ModelInputs, Multiclass, Rule, State};
use super::schedule::{RowOrder, RowRange};
use super::trainer;

/// The arguments of one call to the trainer. The call may stop before the end of its row range.
pub struct Pass<'a> {
    pub inputs: &'a ModelInputs,
    pub rule: Rule,
    pub row_range: RowRange<'a>,
    pub observer: PassObserver<'a>,
    pub max_updates: u64,
}

/// Counts near ties, and forwards events to the trackers. Dynamic dispatch keeps their code out of each copy of the
/// loop.
#[derive(Default)]
pub struct PassObserver<'a> {
    pub near_tie_count: u64,
    pub trackers: Option<&'a mut dyn Observer>,
    /// Whether the trackers need each visit's score.
    pub is_tracing: bool,
}

impl Observer for PassObserver<'_> {
    #[inline(always)]
    fn on_visit(&mut self, visit: Visit) {
        self.near_tie_count += u64::from(visit.is_near_tie);
        if self.is_tracing
            && let Some(trackers) = &mut self.trackers
        {
            trackers.on_visit(visit);
        }
    }

    #[inline(always)]
    fn on_update(&mut self, update: Update, position: usize) {
        if let Some(trackers) = &mut self.trackers {
            trackers.on_update(update, position);
        }
    }
}

impl Pass<'_> {
    /// Scores every row in full. Returns the number of updates, as do the other `train` methods.
    pub fn train(&mut self, family: ModelFamily, state: &mut State) -> u64 {
        let Self {
            inputs,
            rule,
            row_range,
            ..
        } = *self;
        let examples = &inputs.training;
        let feature_count = self.feature_count();
        match family {
            ModelFamily::Binary if self.is_untracked_planar() => self
                .train_planar(state, |pass, mut unit| {
                    pass.train_in_order(&mut unit, 2, row_range)
                }),
            ModelFamily::Binary => {
                let mut unit = LinearUnit::from_state(state, examples, rule);
                self.train_in_order(&mut unit, feature_count, row_range)
            }
            ModelFamily::Multiclass => {
                let mut model = Multiclass::new(state, examples, rule);
                self.train_in_order(&mut model, feature_count, row_range)
            }
            ModelFamily::Kernel => {
                let mut model = family
                    .operations()
                    .build_model(state, inputs, examples, rule);
                self.train_in_order(&mut *model, feature_count, row_range)
            }
        }
    }

    pub fn feature_count(&self) -> usize {
        self.inputs.points().feature_count()
    }

    /// Whether this is the common case that [`Self::train_planar`] handles: two features in f64, and no trackers.
    pub fn is_untracked_planar(&self) -> bool {
        self.feature_count() == 2
            && self.inputs.exact_scale().is_none()
            && self.observer.trackers.is_none()
    }

    /// Calls `train` on local copies of this pass and of `state`, which the compiler can keep in registers.
    #[inline(always)]
    pub fn train_planar(
        &mut self,
        state: &mut State,
        train: impl FnOnce(&mut Pass, LinearUnit) -> u64,
    ) -> u64 {
        let mut weights = [0.0; 3];
        let mut magnitudes = [0.0; 3];
        weights.copy_from_slice(state.weights.as_slice());
        magnitudes.copy_from_slice(state.magnitudes.as_slice());
        let extent = &self.inputs.training.extent;
        let unit = LinearUnit::new(&mut weights, &mut magnitudes, None, extent, self.rule);
        let mut local_pass = Pass {
            observer: PassObserver::default(),
            ..*self
        };
        let update_count = train(&mut local_pass, unit);
        self.observer.near_tie_count += local_pass.observer.near_tie_count;
        self.row_range.position = local_pass.row_range.position;
        state.weights.as_mut_slice().copy_from_slice(&weights);
        state.magnitudes.as_mut_slice().copy_from_slice(&magnitudes);
        update_count
    }

    /// Visits the rows that `order` yields, and advances the row range to the position reached. A constant
    /// `feature_count` lets the compiler unroll the loops over a row.
    #[inline(always)]
    pub fn train_in_order<M: Model + ?Sized>(
        &mut self,
        model: &mut M,
        feature_count: usize,
        mut order: impl RowOrder<M>,
    ) -> u64 {
        let mut rows = self.inputs.points().as_rows();
        rows.feature_count = feature_count;
        let update_count = trainer::train(
            model,
            self.rule,
            rows,
            &mut order,
            &mut self.observer,
            self.max_updates,
        );
        self.row_range.position = order.position();
        update_count
    }
}
