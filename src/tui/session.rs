//! One open problem: its document, playback, view state and interaction mode.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::document::Document;
use super::editor::Editor;
use super::mode::Mode;
use super::playback::Playback;
use super::practice::{Feedback, Practice};
use super::preview::Preview;
use super::task::JobQueue;
use super::view_state::{PreviousResult, Projection, ViewState};
use super::views::{PendingQuestion, ViewContext};
use crate::config::{ArithmeticMode, Layer, Origin, Setting};
use crate::exercise::{ExerciseId, MAX_VISITS, RuleExercise, build_rule_problem};
use crate::learn::{Problem, Run, SeekTarget};
use crate::plot::Scene;
use crate::setup::{LoadedData, Request, Setup};
use crate::types::Points;

pub struct Session {
    pub document: Document,
    pub playback: Playback,
    pub(super) view_state: ViewState,
    pub(super) mode: Mode,
    /// The practice that Esc left.
    pub(super) suspended_practice: Option<Box<Practice>>,
    /// The row that a card of the tour highlights.
    pub(super) tour_row: Option<usize>,
}

impl Session {
    pub fn new(setup: Setup) -> Self {
        let document = Document::new(setup);
        Self {
            playback: Playback::new(&document.problem, document.display().speed.value),
            view_state: ViewState::new(&document.problem),
            document,
            mode: Mode::Playback,
            suspended_practice: None,
            tour_row: None,
        }
    }

    /// Creates a session that practises the learning rule. The error says why `loaded` is unsuitable for that.
    pub fn for_practice(mut loaded: LoadedData, id: Option<ExerciseId>) -> anyhow::Result<Self> {
        let problem = build_rule_problem(&loaded)?;
        // The run stays exact after practice ends, so the settings must not name f64.
        if loaded.config.learning().arithmetic == ArithmeticMode::Float {
            loaded
                .config
                .set(Setting::ByHand(ArithmeticMode::Exact), Origin::Screen);
        }
        let exercise = Box::new(RuleExercise::new(&problem, MAX_VISITS));
        let mut session = Self::new(Setup { loaded, problem });
        session.enter_practice(Box::new(Practice::new(exercise, id)));
        Ok(session)
    }

    /// Creates a session that practises the exercise `id`. Only the topic `rule` follows learning options in `flags`.
    pub fn for_exercise(id: ExerciseId, flags: Layer) -> anyhow::Result<Self> {
        let loaded = Request::open(id.to_source()?, flags)?;
        if id.topic().is_rule() {
            return Self::for_practice(loaded, Some(id));
        }
        let mut session = Self::new(Setup::new(loaded)?);
        session.enter_practice(Box::new(Practice::new(id.generate_exercise(), Some(id))));
        Ok(session)
    }

    pub(super) fn enter_practice(&mut self, practice: Box<Practice>) {
        self.mode = Mode::Practising(practice);
        self.view_state.projection.plane.is_tightly_framed = true;
        self.playback.pause();
        self.seek_to_pending_visit();
    }

    pub(super) fn leave_practice(&mut self) {
        self.view_state.projection.plane.is_tightly_framed = false;
        // Finished practice on the user's own data starts again instead of resuming.
        if let Mode::Practising(practice) = mem::replace(&mut self.mode, Mode::Playback)
            && (practice.id.is_some() || !practice.is_over())
        {
            self.suspended_practice = Some(practice);
        }
    }

    /// Moves the run to the end of the visits that practice has completed.
    pub(super) fn seek_to_pending_visit(&mut self) {
        if let Some(visit_count) = self
            .mode
            .practice()
            .and_then(Practice::count_completed_visits)
            && visit_count as u64 != self.run().counters().visits
        {
            self.playback
                .pause_and_seek(SeekTarget::Visit(visit_count as u64));
        }
    }

    /// Returns the results to print on exit, or `None` outside practice.
    pub fn format_practice_report(&self) -> Option<String> {
        let practice = self.mode.practice()?;
        let name = match practice.exam_id() {
            Some(id) => format!("Exam {}", id.seed),
            None if practice.earlier_results.0.is_empty() => self.problem().data.name.to_string(),
            None => "Practice".into(),
        };
        Some(format!(
            "{name}: {}",
            practice.collect_results().format_report()
        ))
    }

    pub(super) fn pending_question(&self) -> Option<PendingQuestion> {
        match &self.mode {
            Mode::Practising(practice) => Some(PendingQuestion {
                row: practice.pending_visit()?.row,
                shows_boundary: practice.hides_boundary_at.is_some()
                    || matches!(practice.feedback, Feedback::Hint | Feedback::Solution),
            }),
            Mode::Playback => self.tour_row.map(|row| PendingQuestion {
                row,
                shows_boundary: true,
            }),
            _ => None,
        }
    }

    /// Returns the time of the next change to the display that needs no input.
    pub(super) fn next_change_time(&self) -> Option<Duration> {
        let hide_time = self
            .mode
            .practice()
            .and_then(|practice| practice.hides_boundary_at);
        self.projection()
            .transition_start
            .or(self.playback.next_change_time())
            .or(hide_time)
    }

    /// Keeps the saved points and the view settings of `old`, the session on the same dataset that this one replaces.
    pub(super) fn inherit_from(&mut self, old: Self) {
        self.document.saved_points = old.document.saved_points.clone();
        self.view_state
            .projection
            .inherit_from(old.projection(), old.playback.now);
        if !old.has_default_view() {
            self.view_state
                .selected
                .select(old.view_state.selected.index());
        }
        // A run that is known to be short supplies its final weights, even if playback did not reach the end.
        let final_run = old
            .playback
            .timeline
            .precomputed_final_run()
            .filter(|_| old.run().outcome().is_none());
        let weights = final_run.unwrap_or(old.run()).selected_weights();
        if matches!(old.mode, Mode::Playback) && weights.has_boundary() {
            let plane = old.view_state.projection.plane;
            self.view_state.previous_result = Some(PreviousResult { plane, weights });
        }
    }

    pub(super) fn tick(&mut self) {
        if self.transition_progress().is_none() {
            self.view_state.projection.transition_start = None;
        }
        if let Mode::Practising(practice) = &mut self.mode {
            practice
                .hides_boundary_at
                .take_if(|hide_time| self.playback.now >= *hide_time);
        }
        self.playback.tick();
    }

    /// Starts the background work that the panes need, and collects the results that have arrived.
    pub(super) fn request_data(&mut self, jobs: &mut JobQueue) {
        self.playback.request_data(jobs);
        self.view_state
            .selected
            .view
            .request_data(&mut self.playback, jobs);
        if let Some(editor) = self.mode.editor_mut() {
            if editor.preview_task.is_none() && !editor.points().is_empty() {
                let edited_data = self.document.to_data_with(editor.points());
                editor.preview_task =
                    Some(jobs.spawn(|cancelled, send| send(Preview::new(edited_data, cancelled))));
            }
            editor.collect_preview();
        }
    }

    pub fn run(&self) -> &Run {
        self.playback.run()
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.document.problem
    }

    pub(super) fn projection(&self) -> &Projection {
        &self.view_state.projection
    }

    pub(super) fn transition_progress(&self) -> Option<f64> {
        self.projection().transition_progress(self.playback.now)
    }

    pub(super) fn view_context(&self) -> ViewContext<'_> {
        ViewContext {
            playback: &self.playback,
            plane: &self.projection().plane,
            pending_question: self.pending_question(),
            is_under_card: false,
        }
    }

    /// Returns a scene with only the rows and the true boundary, if any.
    pub(super) fn build_data_scene(&self) -> Scene {
        self.projection()
            .plane
            .build_scene(self.document.display().frame)
    }

    pub(super) fn has_default_view(&self) -> bool {
        self.view_state.selected.is_default_for(self.problem())
    }

    pub(super) fn shows_introduction(&self) -> bool {
        // New users see the default sample, and the diagram helps them more than the description.
        let is_early = self.run().counters().visits == 0
            || self.playback.is_playing()
                && self.playback.now < self.view_state.introduction_end_time;
        self.has_default_view() && is_early && !self.document.is_default_sample()
    }

    /// The displayed points, including any changes in the editor.
    pub(super) fn points(&self) -> &Arc<Points> {
        self.mode
            .editor()
            .map_or(&self.document.loaded.data.points, Editor::points)
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        !self.document.is_saved(self.points())
    }

    pub(super) fn to_edited_data(&self) -> LoadedData {
        self.document.to_data_with(self.points())
    }
}
