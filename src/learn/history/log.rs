//! A bounded cache of epochs for display. The timeline recomputes evicted epochs by replay.

use crate::learn::ModelFamily;
use crate::learn::metrics::ErrorMetrics;
use crate::learn::models::State;
use crate::learn::run::Run;
use crate::types::Weights;

const MAX_BYTES: usize = 4 << 20;
/// The maximum number of multiplications between two polls for input.
const SLICE_COST: usize = 5_000_000;

/// The state at the end of an epoch.
#[derive(Clone, Debug, PartialEq)]
pub struct Epoch {
    pub number: u64,
    pub mistakes: u64,
    pub near_tie_count: u64,
    pub weights: Weights,
    /// The number of rows that the pocket weights misclassify. `None` without a pocket.
    pub pocket_misclassified_count: Option<usize>,
    /// Computed only for visible epochs, since it costs a pass over all rows.
    pub errors: Option<ErrorMetrics>,
    /// The partial result while that pass is in progress.
    partial_errors: ErrorMetrics,
}

impl Epoch {
    /// Returns epoch 0, which holds the initial `weights`.
    pub fn initial(weights: Weights) -> Self {
        Self {
            number: 0,
            mistakes: 0,
            near_tie_count: 0,
            weights,
            pocket_misclassified_count: None,
            errors: None,
            partial_errors: ErrorMetrics::default(),
        }
    }

    /// Computes one time slice of `errors`. Returns false if they were already complete.
    pub fn fill_errors(&mut self, run: &Run) -> bool {
        if self.errors.is_some() {
            return false;
        }
        let problem = run.problem();
        let mut state = State::new(self.weights.clone());
        let slice_count = run.scoring_cost().div_ceil(SLICE_COST);
        let rows_per_slice = run.points().len().div_ceil(slice_count);
        self.partial_errors.add_rows(
            problem,
            &problem.inputs.training,
            &mut state,
            rows_per_slice,
        );
        self.errors = Some(self.partial_errors).filter(|errors| errors.rows == run.points().len());
        true
    }

    pub fn from_current_epoch(run: &Run) -> Self {
        Self {
            number: run.counters().epoch,
            mistakes: run.epoch_mistake_count(),
            near_tie_count: run.epoch_near_tie_count(),
            weights: run.weights().clone(),
            pocket_misclassified_count: run
                .trackers()
                .pocket
                .as_ref()
                .map(|pocket| pocket.misclassified_count),
            // A kernel model's scores are cached in the run's state, and cannot be recovered from its weights.
            errors: match run.problem().family() {
                ModelFamily::Binary | ModelFamily::Multiclass => None,
                ModelFamily::Kernel => Some(run.compute_errors()),
            },
            partial_errors: ErrorMetrics::default(),
        }
    }
}

/// A direct-mapped cache: epoch n is in slot n modulo the capacity, so consecutive epochs do not collide.
pub struct EpochLog(Vec<Option<Epoch>>);

impl EpochLog {
    pub fn new(weights: &Weights) -> Self {
        Self(vec![
            None;
            (MAX_BYTES / size_of_val(weights.as_slice()))
                .clamp(256, 4096)
        ])
    }

    pub fn capacity(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&Epoch> {
        self.0[self.slot_index(number)]
            .as_ref()
            .filter(|epoch| epoch.number == number)
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut Epoch> {
        let slot = self.slot_index(number);
        self.0[slot].as_mut().filter(|epoch| epoch.number == number)
    }

    /// Records the current epoch of `run` if it is complete.
    pub fn record(&mut self, run: &Run) {
        let number = run.counters().epoch;
        if run.completed_epochs() == number && self.get(number).is_none() {
            let slot = self.slot_index(number);
            self.0[slot] = Some(Epoch::from_current_epoch(run));
        }
    }

    fn slot_index(&self, number: u64) -> usize {
        (number % self.capacity()) as usize
    }
}
