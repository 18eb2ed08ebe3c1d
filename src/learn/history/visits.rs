//! The most recent visits of a run. Training skips correctly classified rows, so the visits are recomputed by replay.

use std::collections::VecDeque;

use crate::learn::events::Visit;
use crate::learn::run::{Run, RunCounters, StepLimit};
use crate::types::Weights;

/// One row of the trace table that a student computes by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedVisit {
    pub counters: RunCounters,
    pub visit: Visit,
    /// One score for a binary problem, otherwise one per class.
    pub scores: Vec<f64>,
    /// The weights after the visit, with rounding residues snapped to 0.
    pub weights: Weights,
}

impl LoggedVisit {
    /// `visit` must be the last visit of `run`.
    pub fn new(run: &Run, visit: Visit) -> Self {
        Self {
            counters: run.counters(),
            visit,
            scores: run.scores_at_visit(),
            weights: run.snapped_weights(),
        }
    }

    /// Advances `run` by one visit and returns its record. Requires tracing.
    pub fn from_next_visit(run: &mut Run) -> Option<Self> {
        run.advance(StepLimit::next_visit(run.counters()));
        Some(Self::new(run, run.last_visit()?))
    }
}

#[derive(Default)]
pub struct RecentVisits {
    /// Consecutive visits that end at the current step of `replay`.
    pub visits: VecDeque<LoggedVisit>,
    pub replay: Option<Run>,
}

impl RecentVisits {
    /// Whether continuing the replay yields every visit after `first`, up to and including `last`.
    pub fn can_reach(&self, first: u64, last: u64) -> bool {
        self.replay.as_ref().is_some_and(|replay| {
            let replayed_visit_count = replay.counters().visits;
            replayed_visit_count <= last && replayed_visit_count - self.visits.len() as u64 <= first
        })
    }

    /// Replays one visit, and retains the last `count`.
    pub fn replay_next_visit(&mut self, count: usize) {
        let Some(replay) = &mut self.replay else {
            return;
        };
        self.visits.extend(LoggedVisit::from_next_visit(replay));
        if self.visits.len() > count {
            self.visits.pop_front();
        }
    }
}
