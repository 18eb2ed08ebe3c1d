//! A downsampled record of a whole run of any length.
//!
//! It stores the epochs and updates whose numbers have at most seven significant bits. So between 64 and 128 evenly
//! spaced samples precede any step of a long run.

use std::collections::BTreeMap;

use super::log::Epoch;
use crate::learn::run::Run;

const SIGNIFICANT_BITS: u32 = 7;

pub struct Overview {
    pub epochs: BTreeMap<u64, Epoch>,
    /// Maps an update count to ‖(w, b)‖ after that update.
    pub norms: BTreeMap<u64, f64>,
}

impl Overview {
    pub fn new(start: &Run) -> Self {
        Self {
            epochs: BTreeMap::new(),
            norms: BTreeMap::from([(0, start.weights().norm())]),
        }
    }

    pub fn record(&mut self, run: &Run) {
        let counters = run.counters();
        if run.completed_epochs() == counters.epoch && is_sampled(counters.epoch) {
            self.epochs
                .entry(counters.epoch)
                .or_insert_with(|| Epoch::from_current_epoch(run));
        }
        if is_sampled(counters.updates) {
            self.norms
                .entry(counters.updates)
                .or_insert_with(|| run.weights().norm());
        }
    }
}

/// Returns the sampling interval around `number`.
fn compute_sampling_interval(number: u64) -> u64 {
    1 << number.bit_width().saturating_sub(SIGNIFICANT_BITS)
}

fn is_sampled(number: u64) -> bool {
    number.is_multiple_of(compute_sampling_interval(number))
}

pub fn next_sample_index(number: u64) -> u64 {
    (number + 1).next_multiple_of(compute_sampling_interval(number + 1))
}

/// Returns evenly spaced sample indexes in `0..=last`.
pub fn list_sample_indexes(last: u64) -> impl DoubleEndedIterator<Item = u64> {
    let spacing = compute_sampling_interval(last);
    (0..=last / spacing).map(move |index| index * spacing)
}
