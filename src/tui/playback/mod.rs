//! Plays a timeline in real time: schedules updates and animates the boundary between them.
mod evaluator;
mod separability;

use std::sync::Arc;
use std::time::Duration;

use self::evaluator::{Evaluation, Evaluator};
use self::separability::Separability;
use super::task::JobQueue;
use crate::learn::{Outcome, Problem, Run, SeekTarget, Timeline, TrainingResult};
use crate::report::messages;
use crate::theory::Analysis;
use crate::types::Weights;

/// The fractions of an update's duration spent in its first and second [`AnimationPhase`].
const HIGHLIGHT_FRACTION: f64 = 0.27;
const TRANSITION_FRACTION: f64 = 0.4;
/// The duration of an update after a step key, in seconds.
const STEP_TIME: f64 = 0.8;
/// The duration of a jump in seconds. A jump has only the transition phase.
const JUMP_TIME: f64 = 0.25;
/// The maximum duration of an update during playback, in seconds.
const MAX_UPDATE_SECONDS: f64 = 1.5;
/// Above this speed, updates are not animated.
const MAX_ANIMATED_SPEED: f64 = 15.0;
/// The delay before the first update, so that the user can see the initial state.
const INITIAL_DELAY: Duration = Duration::from_millis(500);
/// Updates that are overdue by more than this, as after a suspend, are dropped from the schedule.
const MAX_BACKLOG: Duration = Duration::from_millis(1500);

/// The unit by which a step key moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepUnit {
    Visit,
    Update,
    Epoch,
}

/// The phases of an update's animation. Each value on the screen appears in a specific phase.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum AnimationPhase {
    /// The mistake is highlighted, and the boundary has not moved yet.
    Mistake,
    Transition,
    /// The updated weights are displayed.
    Complete,
}

pub struct Playback {
    pub timeline: Timeline,
    /// The current time, set by the app.
    pub now: Duration,
    /// In updates per second.
    speed: f64,
    evaluator: Evaluator,
    separability: Separability,
    /// While playing, when the next update is due.
    next_update_time: Option<Duration>,
    seek_origin: Option<SeekOrigin>,
    transition: Option<WeightTransition>,
}

/// The state at the start of the current seek.
struct SeekOrigin {
    evaluation: Arc<Evaluation>,
    updates: u64,
    /// The maximum duration of the animation. `None` disables it.
    seconds: Option<f64>,
}

struct WeightTransition {
    from: Arc<Evaluation>,
    start_time: Duration,
    end_time: Duration,
}

impl Playback {
    pub fn new(problem: &Arc<Problem>, speed: f64) -> Self {
        let timeline = Timeline::new(problem);
        Self {
            speed,
            evaluator: Evaluator::new(timeline.run()),
            separability: Separability::default(),
            timeline,
            now: Duration::ZERO,
            next_update_time: None,
            seek_origin: None,
            transition: None,
        }
    }

    pub fn run(&self) -> &Run {
        self.timeline.run()
    }

    pub fn is_playing(&self) -> bool {
        self.next_update_time.is_some()
    }

    pub fn is_seeking(&self) -> bool {
        self.timeline.seek_target().is_some()
    }

    /// Returns whether the displayed numbers change too fast to read.
    pub fn is_fast_forwarding(&self) -> bool {
        if self.is_playing() {
            self.speed > MAX_ANIMATED_SPEED
        } else {
            self.is_seeking()
        }
    }

    pub fn play(&mut self) {
        if self.run().outcome().is_some_and(Outcome::is_final) {
            return;
        }
        let delay = if self.run().counters().visits == 0 {
            compute_update_period(self.speed).min(INITIAL_DELAY)
        } else {
            Duration::ZERO
        };
        self.next_update_time = Some(self.now + delay);
    }

    /// Stops playback, and cancels any seek and transition.
    pub fn pause(&mut self) {
        self.timeline.cancel();
        self.evaluator.sync_with(self.timeline.run());
        self.next_update_time = None;
        self.seek_origin = None;
        self.transition = None;
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        self.next_update_time = self
            .next_update_time
            .map(|update_time| update_time.min(self.now + compute_update_period(speed)));
    }

    /// Pauses and moves `offset` units, counting from the target of a pending step of the same `unit`, if any.
    pub fn step(&mut self, unit: StepUnit, offset: i64) {
        let counters = self.run().counters();
        let pending = self.timeline.seek_target().filter(|_| !self.is_playing());
        let from = match (unit, pending) {
            (StepUnit::Visit, Some(SeekTarget::Visit(from)))
            | (StepUnit::Update, Some(SeekTarget::Update(from)))
            | (StepUnit::Epoch, Some(SeekTarget::Epoch(from))) => from,
            (StepUnit::Visit, _) => counters.visits,
            (StepUnit::Update, _) => counters.updates,
            (StepUnit::Epoch, _) if offset > 0 => self.run().completed_epochs(),
            (StepUnit::Epoch, _) => counters.epoch,
        };
        let to = from.saturating_add_signed(offset);
        self.pause_and_seek(match unit {
            StepUnit::Visit => SeekTarget::Visit(to),
            StepUnit::Update => SeekTarget::Update(to),
            StepUnit::Epoch => SeekTarget::Epoch(to),
        });
    }

    /// Pauses and starts a seek to `target`.
    pub fn pause_and_seek(&mut self, target: SeekTarget) {
        self.pause();
        let is_at_end = self.run().outcome().is_some() && !self.run().is_resumed();
        if target != SeekTarget::End || !is_at_end {
            self.seek(target, Some(STEP_TIME));
        }
    }

    /// Starts the updates that are due.
    pub fn tick(&mut self) {
        let (now, speed) = (self.now, self.speed);
        self.transition
            .take_if(|transition| now >= transition.end_time);
        let Some(update_time) = self.next_update_time else {
            return;
        };
        if update_time > now || self.is_seeking() {
            return;
        }
        let update_time = update_time.max(now.saturating_sub(MAX_BACKLOG));
        let update_count = 1 + ((now - update_time).as_secs_f64() * speed) as u64;
        self.next_update_time =
            Some(update_time + Duration::from_secs_f64(update_count as f64 / speed));
        let seconds = (speed <= MAX_ANIMATED_SPEED).then(|| speed.recip().min(MAX_UPDATE_SECONDS));
        self.seek(
            SeekTarget::Update(self.run().counters().updates + update_count),
            seconds,
        );
    }

    fn seek(&mut self, target: SeekTarget, seconds: Option<f64>) {
        self.seek_origin = Some(SeekOrigin {
            evaluation: self.evaluator.current.clone(),
            updates: self.run().counters().updates,
            seconds,
        });
        self.timeline.seek(target);
        self.advance_seek();
    }

    /// Advances the current seek by one time slice, and starts the weight transition when it completes.
    pub fn advance_seek(&mut self) {
        self.timeline.advance_seek();
        // An evaluation shares the weights, so the next update copies them. Large data avoid that during a seek.
        if !self.is_seeking() || self.run().is_quick_to_score() {
            self.evaluator.sync_with(self.timeline.run());
        }
        if self.is_seeking() {
            return;
        }
        let Some(origin) = self.seek_origin.take() else {
            return;
        };
        if self.run().outcome().is_some() {
            self.next_update_time = None;
        }
        self.transition = None;
        if let Some(seconds) = origin.seconds
            && origin.evaluation.weights != self.evaluator.current.weights
        {
            let [highlight_seconds, transition_seconds] = if self.run().counters().updates
                == origin.updates + 1
                && self.run().has_just_updated()
            {
                [seconds * HIGHLIGHT_FRACTION, seconds * TRANSITION_FRACTION]
            } else {
                [0.0, JUMP_TIME.min(seconds * TRANSITION_FRACTION)]
            };
            let start_time = self.now + Duration::from_secs_f64(highlight_seconds);
            self.transition = Some(WeightTransition {
                from: origin.evaluation,
                start_time,
                end_time: start_time + Duration::from_secs_f64(transition_seconds),
            });
        }
    }

    /// During a transition, returns the previous weights and the eased progress from 0 to 1.
    pub fn weight_transition(&self) -> Option<(&Weights, f64)> {
        let WeightTransition {
            from,
            start_time,
            end_time,
        } = self.transition.as_ref()?;
        let time = self
            .now
            .saturating_sub(*start_time)
            .div_duration_f64(*end_time - *start_time);
        (self.now < *end_time).then(|| (&from.weights, apply_easing(time)))
    }

    /// The evaluation of the weights in the plot. During a transition, those are the previous weights.
    pub fn displayed_evaluation(&self) -> Option<&Evaluation> {
        match &self.transition {
            Some(transition) if self.now < transition.end_time => Some(&transition.from),
            _ => self.current_evaluation(),
        }
    }

    /// The evaluation of the run's displayed weights. `None` during a seek on large data, once they have changed.
    pub fn current_evaluation(&self) -> Option<&Evaluation> {
        let current = &*self.evaluator.current;
        (!self.is_seeking() || current.weights == self.run().displayed_weights()).then_some(current)
    }

    /// `None` until the run has ended and has been evaluated.
    pub fn result(&self) -> Option<&TrainingResult> {
        self.evaluator.result(self.run())
    }

    /// `None` until the analysis has been requested and has finished.
    pub fn analysis(&self) -> Option<&Analysis> {
        Some(&self.separability.result.as_ref()?.analysis)
    }

    pub(super) fn solution_cone(&self) -> Option<[f64; 2]> {
        self.separability.result.as_ref()?.cone
    }

    pub(super) fn request_separability(&mut self, jobs: &mut JobQueue) {
        self.separability
            .request(self.timeline.run().problem(), jobs);
    }

    /// Starts the background work for the current step, and collects the results that have arrived.
    pub(super) fn request_data(&mut self, jobs: &mut JobQueue) {
        self.separability.collect_result();
        if messages::needs_separability(self.run()) {
            self.request_separability(jobs);
        }
        if !self.is_fast_forwarding() && !self.is_seeking() {
            self.evaluator.start_worker(self.timeline.run(), jobs);
        }
    }

    pub fn animation_phase(&self) -> AnimationPhase {
        match &self.transition {
            Some(transition) if self.now < transition.start_time => AnimationPhase::Mistake,
            Some(transition) if self.now < transition.end_time => AnimationPhase::Transition,
            _ => AnimationPhase::Complete,
        }
    }

    /// Returns the run's outcome once the animation has finished.
    pub fn outcome(&self) -> Option<Outcome> {
        self.run()
            .outcome()
            .filter(|_| self.is_animation_complete())
    }

    /// Returns whether the latest update is still being animated.
    pub fn is_updating(&self) -> bool {
        let before = self
            .run()
            .last_update()
            .map(|update| &update.weights_before);
        self.weight_transition()
            .is_some_and(|(from, _)| Some(from) == before)
    }

    pub fn is_animation_complete(&self) -> bool {
        self.animation_phase() == AnimationPhase::Complete
    }

    /// Returns the time of the next change to the display that needs no input.
    pub fn next_change_time(&self) -> Option<Duration> {
        self.transition
            .as_ref()
            .map(|transition| transition.start_time)
            .or(self.next_update_time)
    }
}

fn compute_update_period(speed: f64) -> Duration {
    Duration::from_secs_f64(speed.recip())
}

/// Averages smoothstep and linear easing, so that motion slows at both ends but never stops.
pub fn apply_easing(time: f64) -> f64 {
    (time * time * (3.0 - 2.0 * time)).midpoint(time)
}
