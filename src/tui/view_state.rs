//! How a run is shown: the plot's projection, the log's scroll position and the selected view.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::playback::apply_easing;
use super::views::SelectedView;
use crate::learn::{Problem, Run};
use crate::plot::Plane;
use crate::types::Weights;

/// With more features than this, a plot of two is uninformative, so the default is signed distance.
const MAX_PLOTTED_FEATURES: usize = 12;
const TRANSITION_DURATION: Duration = Duration::from_millis(700);

pub struct ViewState {
    pub projection: Projection,
    pub log: LogScroll,
    pub selected: SelectedView,
    /// The time at which playback hides the dataset's description.
    pub introduction_end_time: Duration,
    pub previous_result: Option<PreviousResult>,
}

/// The final weights of the run before the settings changed.
pub struct PreviousResult {
    pub plane: Plane,
    pub weights: Weights,
}

impl ViewState {
    pub fn new(problem: &Arc<Problem>) -> Self {
        Self {
            projection: Projection {
                plane: Plane::in_training_units(problem),
                is_by_distance: problem.points().feature_count() > MAX_PLOTTED_FEATURES,
                transition_start: None,
            },
            log: LogScroll::default(),
            selected: SelectedView::default_for(problem),
            introduction_end_time: Duration::ZERO,
            previous_result: None,
        }
    }
}

/// The mapping from rows to positions in the plot.
pub struct Projection {
    pub plane: Plane,
    pub is_by_distance: bool,
    /// The start time of the transition from the previous projection.
    pub transition_start: Option<Duration>,
}

impl Projection {
    /// Keeps the user's choices from `old`, the projection of another run on the same dataset.
    pub fn inherit_from(&mut self, old: &Self, now: Duration) {
        if self.plane.is_standardized != old.plane.is_standardized {
            self.transition_start = Some(now);
        }
        self.is_by_distance = old.is_by_distance;
        if self.plane.feature_count() == old.plane.feature_count() {
            self.plane.axes = old.plane.axes;
        }
    }

    /// The eased progress of the transition, from 0 to 1, or `None` if none is active.
    pub fn transition_progress(&self, now: Duration) -> Option<f64> {
        let elapsed = now.saturating_sub(self.transition_start?);
        let time = elapsed.div_duration_f64(TRANSITION_DURATION);
        (time < 1.0).then(|| apply_easing(time))
    }
}

#[derive(Default)]
pub struct LogScroll {
    /// The last visible epoch, while the log is scrolled back.
    pub last_epoch: Option<u64>,
    /// The index of the first visible weight, once the user has scrolled the columns.
    pub first_weight: Option<usize>,
}

impl LogScroll {
    /// Returns the last `count` epochs up to the scroll position. Epoch 0 is the initial state.
    pub fn select_epochs(&self, run: &Run, count: u64) -> RangeInclusive<u64> {
        let last = self
            .last_epoch
            .unwrap_or(u64::MAX)
            .max(count.saturating_sub(1))
            .min(run.counters().epoch);
        (last + 1).saturating_sub(count)..=last
    }

    pub fn scroll_epochs(&mut self, offset: isize, run: &Run, visible_count: u64) {
        let last = self
            .select_epochs(run, visible_count)
            .end()
            .saturating_add_signed(offset as i64);
        self.last_epoch = (last < run.counters().epoch).then_some(last);
    }
}
