//! The interface between the screen and a view.

use std::sync::Arc;

use crate::learn::{Problem, Run};
use crate::plot::{Plane, Scene, ScoreGrid};
use crate::tui::draw::Pane;
use crate::tui::playback::Playback;
use crate::tui::task::JobQueue;
use crate::types::Weights;

/// The contents of the pane below the log, with its plot overlays, scrolling and data requests. Its state lasts while it
/// is selected. A `height` is that of the pane with its frame.
pub trait View: Send {
    fn draw(&self, pane: Pane, context: ViewContext);

    /// Adds reference lines to the plot. `score_grid` returns the cached grid of any weights.
    fn add_guides(
        &self,
        _scene: &mut Scene,
        _context: ViewContext,
        _score_grid: &mut ScoreGridSource,
    ) {
    }

    fn build_overlay<'a>(&self, _context: ViewContext<'a>, _height: u16) -> PlotOverlay<'a> {
        PlotOverlay::default()
    }

    /// Returns false if this view does not scroll, in which case the log does.
    fn scroll(&mut self, _offset: isize, _run: &Run, _height: u16) -> bool {
        false
    }

    /// Starts any background work, and collects its results. Called after every change of state.
    fn request_data(&mut self, _playback: &mut Playback, _jobs: &mut JobQueue) {}

    /// Runs one time slice of replaying the history that this view shows. Returns false if no work remained.
    fn replay_history(&self, _playback: &mut Playback, _height: u16) -> bool {
        false
    }
}

pub type ScoreGridSource<'a> = dyn FnMut(&Weights) -> ScoreGrid + 'a;

/// The state that a view reads.
#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub playback: &'a Playback,
    pub plane: &'a Plane,
    pub pending_question: Option<PendingQuestion>,
    /// Whether a card of the tour replaces the view's caption.
    pub is_under_card: bool,
}

impl<'a> ViewContext<'a> {
    pub fn run(self) -> &'a Run {
        self.playback.run()
    }

    pub fn problem(self) -> &'a Arc<Problem> {
        self.run().problem()
    }
}

/// A row that the user is asked about before the run visits it.
#[derive(Clone, Copy)]
pub struct PendingQuestion {
    pub row: usize,
    pub shows_boundary: bool,
}

/// What a view marks in the plot.
#[derive(Default)]
pub struct PlotOverlay<'a> {
    /// The rows to label with their numbers.
    pub numbered_rows: Vec<usize>,
    /// Each row's update count, which sets the size of its marker.
    pub update_counts: Option<&'a [u32]>,
    /// Whether to draw the current row as a vector from the origin.
    pub shows_row_vector: bool,
    pub hides_weight_vector: bool,
}
