//! Seeks forward and backward in a run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::checkpoints::Checkpoints;
use super::log::{Epoch, EpochLog};
use super::overview::{self, Overview};
use super::visits::{LoggedVisit, RecentVisits};
use crate::learn::problem::Problem;
use crate::learn::run::{Run, RunCounters, StepLimit};

/// The number of time slices that a new timeline trains ahead to find the end of its run.
const LOOK_AHEAD_SLICE_COUNT: usize = 4;

/// The step at which a seek stops, unless the run ends first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeekTarget {
    Visit(u64),
    Update(u64),
    /// The end of this epoch.
    Epoch(u64),
    End,
}

impl SeekTarget {
    fn is_reached(self, run: &Run) -> bool {
        match self {
            Self::Visit(visit) => run.counters().visits >= visit,
            Self::Update(update) => run.counters().updates >= update,
            Self::Epoch(epoch) => run.completed_epochs() >= epoch,
            Self::End => run.outcome().is_some() || run.is_resumed(),
        }
    }
}

/// A traced [`Run`] that can seek to any step.
///
/// A forward seek trains. A backward seek replays from the nearest checkpoint, with bit-identical results. Work is done
/// in time slices of about a millisecond, so that the caller can handle input: [`Timeline::seek`] sets a target, and
/// [`Timeline::advance_seek`] is called until it is reached.
pub struct Timeline {
    run: Run,
    seek: Option<Seek>,
    /// The counters at the run's first outcome, once known.
    end: Option<RunCounters>,
    /// The finished run, if it takes only a few milliseconds.
    precomputed_final_run: Option<Run>,
    history: HistoryCache,
    /// A replay that refills the log.
    log_replay: Option<Run>,
    recent_visits: RecentVisits,
}

struct Seek {
    target: SeekTarget,
    /// Whether to resume past an outcome that precedes the target.
    resumes_past_stop: bool,
    /// The replay in progress. It replaces the timeline's run only when the seek completes.
    replay: Option<Run>,
}

/// The records that training and replay accumulate.
struct HistoryCache {
    checkpoints: Checkpoints,
    log: EpochLog,
    overview: Overview,
}

impl Timeline {
    pub fn new(problem: &Arc<Problem>) -> Self {
        let run = Run::with_tracing(problem);
        let mut history = HistoryCache {
            checkpoints: Checkpoints::new(&run),
            log: EpochLog::new(run.weights()),
            overview: Overview::new(&run),
        };
        let mut lookahead_run = run.clone();
        let has_ended = (0..LOOK_AHEAD_SLICE_COUNT)
            .any(|_| history.advance(&mut lookahead_run, SeekTarget::End, false));
        let final_run = has_ended.then_some(lookahead_run);
        Self {
            run,
            seek: None,
            end: final_run.as_ref().map(Run::counters),
            precomputed_final_run: final_run,
            history,
            log_replay: None,
            recent_visits: RecentVisits::default(),
        }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Returns the counters at the run's first outcome, once known.
    pub fn end(&self) -> Option<RunCounters> {
        self.end
    }

    /// The finished run, if it takes only a few milliseconds.
    pub fn precomputed_final_run(&self) -> Option<&Run> {
        self.precomputed_final_run.as_ref()
    }

    /// Returns the target of the seek in progress.
    pub fn seek_target(&self) -> Option<SeekTarget> {
        self.seek.as_ref().map(|seek| seek.target)
    }

    pub fn seek(&mut self, target: SeekTarget) {
        let resumes_past_stop = target != SeekTarget::End && SeekTarget::End.is_reached(&self.run);
        let checkpoint = self
            .history
            .find_checkpoint_before(target, resumes_past_stop);
        let needs_replay = target.is_reached(&self.run)
            || checkpoint.counters().visits > self.run.counters().visits;
        self.seek = Some(Seek {
            target,
            resumes_past_stop,
            replay: needs_replay.then(|| checkpoint.clone()),
        });
    }

    pub fn cancel(&mut self) {
        self.seek = None;
    }

    /// Runs one time slice of the seek in progress.
    pub fn advance_seek(&mut self) {
        let Some(Seek {
            target,
            resumes_past_stop,
            replay,
        }) = &mut self.seek
        else {
            return;
        };
        let has_arrived = self.history.advance(
            replay.as_mut().unwrap_or(&mut self.run),
            *target,
            *resumes_past_stop,
        );
        if !has_arrived {
            return;
        }
        if let Some(replay) = replay.take() {
            self.run = replay;
        }
        self.seek = None;
        if self.run.outcome().is_some() && !self.run.is_resumed() {
            self.end = Some(self.run.counters());
        }
    }

    /// Returns epoch `number` if the run has completed it and it is in the log.
    pub fn epoch(&self, number: u64) -> Option<&Epoch> {
        if number > self.run.completed_epochs() {
            None
        } else {
            self.history.log.get(number)
        }
    }

    /// Runs one time slice of loading `epochs` into the log and computing their errors. Returns false if no work
    /// remained.
    pub fn replay_epochs(&mut self, epochs: RangeInclusive<u64>) -> bool {
        let last = self.run.completed_epochs().min(*epochs.end());
        let first = (last + 1)
            .saturating_sub(self.history.log.capacity())
            .max(*epochs.start())
            .max(1);
        if let Some(missing_epoch) =
            (first..=last).find(|&number| self.history.log.get(number).is_none())
        {
            let target = SeekTarget::Epoch(missing_epoch);
            let checkpoint = self.history.find_checkpoint_before(target, true);
            self.log_replay.take_if(|replay| {
                target.is_reached(replay) || replay.counters().visits < checkpoint.counters().visits
            });
            let replay = self.log_replay.get_or_insert_with(|| checkpoint.clone());
            self.history.advance(replay, SeekTarget::Epoch(last), true);
            return true;
        }
        self.log_replay = None;
        (first..=last).rev().any(|number| {
            let epoch = self.history.log.get_mut(number);
            epoch.is_some_and(|epoch| epoch.fill_errors(&self.run))
        })
    }

    /// Returns evenly spaced completed epochs, followed by the last one.
    pub fn overview(&self) -> Vec<&Epoch> {
        let last = self.run.completed_epochs();
        let earlier_epochs =
            overview::list_sample_indexes(last).filter(|number| (1..last).contains(number));
        let mut epochs: Vec<&Epoch> = earlier_epochs
            .filter_map(|number| self.history.overview.epochs.get(&number))
            .collect();
        epochs.extend(self.epoch(last).filter(|_| last > 0));
        epochs
    }

    /// Runs one time slice of computing the errors of the overview's epochs. Returns false if no work remained.
    pub fn replay_overview(&mut self) -> bool {
        let last = self.run.completed_epochs();
        let fill_epoch_errors = |number| {
            let epoch = self.history.overview.epochs.get_mut(&number);
            epoch.is_some_and(|epoch| epoch.fill_errors(&self.run))
        };
        overview::list_sample_indexes(last).any(fill_epoch_errors)
            || self.replay_epochs(last..=last)
    }

    /// Returns (update count, ‖(w, b)‖) for evenly spaced updates so far, followed by the last one.
    pub fn norms(&self) -> impl Iterator<Item = (u64, f64)> {
        let last = self.run.counters().updates;
        let earlier_norms = overview::list_sample_indexes(last)
            .filter_map(|update| Some((update, *self.history.overview.norms.get(&update)?)));
        earlier_norms.chain([(last, self.run.weights().norm())])
    }

    /// Returns the visits recomputed by [`Timeline::replay_visits`], oldest first.
    pub fn recent_visits(&self) -> impl Iterator<Item = &LoggedVisit> {
        let visit_count = self.run.counters().visits;
        self.recent_visits
            .visits
            .iter()
            .filter(move |visit| visit.counters.visits <= visit_count)
    }

    /// Runs one time slice of replaying the last `count` visits. Returns false if no work remained.
    pub fn replay_visits(&mut self, count: usize) -> bool {
        let last = self.run.counters().visits;
        let first = last.saturating_sub(count as u64);
        let target = SeekTarget::Visit(first);
        let checkpoint = self.history.find_checkpoint_before(target, true);
        let recent = &mut self.recent_visits;
        let is_behind = recent
            .replay
            .as_ref()
            .is_some_and(|replay| replay.counters().visits < checkpoint.counters().visits);
        if is_behind || !recent.can_reach(first, last) {
            *recent = RecentVisits {
                replay: Some(checkpoint.clone()),
                ..RecentVisits::default()
            };
        }
        let Some(replay) = &mut recent.replay else {
            return false;
        };
        let replayed_visit_count = replay.counters().visits;
        if replayed_visit_count < first {
            recent.visits.clear();
            self.history.advance(replay, target, true);
        } else if replayed_visit_count < last {
            recent.replay_next_visit(count);
        }
        replayed_visit_count < last
    }

    /// Estimates the size of the checkpoints.
    pub fn memory_bytes(&self) -> usize {
        self.history.checkpoints.memory_bytes()
    }
}

impl HistoryCache {
    fn find_checkpoint_before(&self, target: SeekTarget, resumes_past_stop: bool) -> &Run {
        self.checkpoints.find_latest(|run| {
            !target.is_reached(run) && (resumes_past_stop || !SeekTarget::End.is_reached(run))
        })
    }

    /// Trains `run` for one time slice toward the target. Returns whether the seek is complete.
    fn advance(&mut self, run: &mut Run, target: SeekTarget, resumes_past_stop: bool) -> bool {
        let mut step_limit = run.compute_time_slice_limit();
        match target {
            SeekTarget::Visit(visit) => step_limit.visits = step_limit.visits.min(visit),
            SeekTarget::Update(update) => step_limit.updates = step_limit.updates.min(update),
            SeekTarget::Epoch(_) | SeekTarget::End => {}
        }
        while !is_seek_complete(run, target, resumes_past_stop)
            && !step_limit.is_reached(run.counters())
        {
            run.advance(StepLimit {
                updates: step_limit
                    .updates
                    .min(overview::next_sample_index(run.counters().updates)),
                ..step_limit
            });
            self.log.record(run);
            self.overview.record(run);
        }
        self.checkpoints.insert_if_due(run);
        is_seek_complete(run, target, resumes_past_stop)
    }
}

fn is_seek_complete(run: &Run, target: SeekTarget, resumes_past_stop: bool) -> bool {
    target.is_reached(run)
        || run
            .outcome()
            .is_some_and(|outcome| outcome.is_final() || !resumes_past_stop)
}
