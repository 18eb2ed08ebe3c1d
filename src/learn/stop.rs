//! The stopping conditions of a run, and its outcome.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use crate::config::{Kernel, Learning};
use crate::types::Weights;

/// Up to this epoch, every epoch's weight hash is stored, so a cycle is detected at its first repetition.
const MAX_HASHED_EPOCHS: u64 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Converged,
    Tolerated,
    /// The weights equal those at the end of epoch `since`. Epoch 0 means the initial weights.
    Cycle {
        since: u64,
    },
    Limit,
    Overflow,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Converged => "converged",
            Self::Tolerated => "tolerated",
            Self::Cycle { .. } => "cycle",
            Self::Limit => "limit",
            Self::Overflow => "overflow",
        }
    }

    /// Whether the run cannot be resumed past this outcome.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Converged | Self::Overflow)
    }
}

/// Decides whether a run ends.
#[derive(Clone)]
pub struct StopRule {
    /// `None` if repeated weights do not imply a cycle, or a cycle must not stop the run.
    cycle_detector: Option<CycleDetector>,
    /// Whether the run was resumed past its outcome. If so, convergence is the only stopping condition.
    pub is_resumed: bool,
}

impl StopRule {
    pub fn new(options: &Learning, start: &Weights) -> Self {
        let can_cycle = !options.order.changes_each_epoch()
            && options.epochs.is_none()
            && options.kernel == Kernel::None;
        Self {
            cycle_detector: can_cycle.then(|| CycleDetector::new(start)),
            is_resumed: false,
        }
    }

    pub fn resume_past_stop(&mut self) {
        self.is_resumed = true;
        self.cycle_detector = None;
    }

    /// Returns the update count at which the run ends, or `u64::MAX` if there is no limit.
    pub fn update_limit(&self, options: &Learning) -> u64 {
        match options.max_updates {
            Some(limit) if !self.is_resumed => limit,
            _ => u64::MAX,
        }
    }

    /// Returns the outcome if the run ends after `epoch`. `is_repeat` checks whether an earlier epoch with the same
    /// hash ended on the same `weights`.
    pub fn check_epoch_end(
        &mut self,
        options: &Learning,
        epoch: u64,
        mistake_count: u64,
        weights: &Weights,
        is_repeat: impl FnOnce(u64) -> bool,
    ) -> Option<Outcome> {
        if self.is_resumed {
            return (mistake_count == 0).then_some(Outcome::Converged);
        }
        if options.epochs.is_some_and(|epochs| epoch < epochs) {
            return None;
        }
        if mistake_count == 0 {
            return Some(Outcome::Converged);
        }
        if mistake_count <= options.tolerate && options.epochs.is_none() {
            return Some(Outcome::Tolerated);
        }
        if let Some(since) = self
            .cycle_detector
            .as_mut()
            .and_then(|cycles| cycles.find_repeat(epoch, weights, is_repeat))
        {
            return Some(Outcome::Cycle { since });
        }
        options
            .last_epoch()
            .is_some_and(|last| epoch >= last)
            .then_some(Outcome::Limit)
    }

    /// Estimates the heap size of a clone, counting shared data as its own.
    pub fn memory_bytes(&self) -> usize {
        match &self.cycle_detector {
            Some(CycleDetector::Hashes(epochs)) => epochs.capacity() * size_of::<(u64, u64)>(),
            Some(CycleDetector::Brent { weights, .. }) => size_of_val(weights.as_slice()),
            None => 0,
        }
    }
}

/// Detects an epoch that ends on the same weights as an earlier one.
#[derive(Clone)]
enum CycleDetector {
    /// Maps the hash of the weights at the end of an epoch to that epoch. Checkpoints share it.
    Hashes(Arc<HashMap<u64, u64>>),
    /// Brent's algorithm stores one epoch's weights, and replaces them whenever the epoch number has doubled.
    Brent { weights: Weights, epoch: u64 },
}

impl CycleDetector {
    fn new(start: &Weights) -> Self {
        Self::Hashes(Arc::new(HashMap::from([(hash_weights(start), 0)])))
    }

    /// Records the end of `epoch`, and returns the earlier epoch that ended on the same weights.
    fn find_repeat(
        &mut self,
        epoch: u64,
        weights: &Weights,
        is_repeat: impl FnOnce(u64) -> bool,
    ) -> Option<u64> {
        let earlier_epoch = match self {
            Self::Hashes(epochs) => {
                let candidate = Arc::make_mut(epochs).insert(hash_weights(weights), epoch);
                candidate.filter(|&candidate| is_repeat(candidate))
            }
            Self::Brent {
                weights: saved_weights,
                epoch: saved_epoch,
            } => (saved_weights == weights).then_some(*saved_epoch),
        };
        let replace_at = match self {
            Self::Hashes(_) => MAX_HASHED_EPOCHS,
            Self::Brent {
                epoch: saved_epoch, ..
            } => 2 * *saved_epoch,
        };
        if epoch >= replace_at {
            *self = Self::Brent {
                weights: weights.clone(),
                epoch,
            };
        }
        earlier_epoch
    }
}

fn hash_weights(weights: &Weights) -> u64 {
    let mut hasher = DefaultHasher::new();
    for weight in weights.as_slice() {
        // Adding 0 turns −0 into 0.
        hasher.write_u64((weight + 0.0).to_bits());
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_hashes_are_a_cycle_only_if_the_replay_confirms_them() {
        let weights = Weights::from_unit(vec![1.0], 2.0);
        assert_eq!(
            CycleDetector::new(&weights).find_repeat(1, &weights, |_| false),
            None
        );
        assert_eq!(
            CycleDetector::new(&weights).find_repeat(1, &weights, |_| true),
            Some(0)
        );
    }
}
