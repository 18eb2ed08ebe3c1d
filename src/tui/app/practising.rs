//! Starts practice mode and handles its input.

use anyhow::{Result, bail};

use super::App;
use crate::config::{InvalidOption, OptionId};
use crate::exercise::{ExerciseId, TopicSet};
use crate::tui::dialogs::Dialog;
use crate::tui::draw::text::to_sentence;
use crate::tui::jobs::{JobResult, PendingAction};
use crate::tui::keys::{Input, PracticeAction};
use crate::tui::mode::Mode;
use crate::tui::practice::Practice;
use crate::tui::session::Session;
use crate::tui::start::Start;

/// The options that are course conventions, independent of the dataset. The next `rule` exercise inherits them.
const CONVENTIONS: [OptionId; 5] = [
    OptionId::Rate,
    OptionId::Tie,
    OptionId::Margin,
    OptionId::Threshold,
    OptionId::NoBias,
];

impl App {
    /// Resumes the practice that Esc left, or else starts the learning rule on the open data.
    pub(super) fn start_practice(&mut self) {
        let Some(old) = &mut self.session else { return };
        if let Some(practice) = old.suspended_practice.take() {
            return old.enter_practice(practice);
        }
        let edited = old.to_edited_data();
        let saved_points = old.document.saved_points.clone();
        self.wait_for_practice(|| {
            let mut session = Session::for_practice(edited, None)?;
            session.document.saved_points = saved_points;
            Ok(session)
        });
    }

    pub(super) fn start_exercise(&mut self, id: ExerciseId) {
        let Some(old) = &self.session else { return };
        let mut flags = self.display_flags.clone();
        if id.topic().is_rule() && !id.topics.is_exam() {
            flags
                .0
                .extend(CONVENTIONS.map(|id| old.document.config().get(id)));
        }
        let starts_exam = id.topics.is_exam() && id.index == 0;
        let results = old
            .mode
            .practice()
            .filter(|_| !starts_exam)
            .map_or_default(Practice::collect_results);
        self.wait_for_practice(move || {
            let mut session = Session::for_exercise(id, flags)?;
            if let Mode::Practising(practice) = &mut session.mode {
                practice.earlier_results = results;
            }
            Ok(session)
        });
    }

    /// Returns the first exercise of `topics`, with the seed after that of the current exercise.
    pub(super) fn select_new_exercise(&self, topics: TopicSet) -> ExerciseId {
        let id = self
            .session
            .as_ref()
            .and_then(|session| session.mode.practice()?.id);
        topics.select_first(id.map_or(self.now.subsec_millis().into(), |id| {
            id.seed.wrapping_add(1)
        }))
    }

    fn wait_for_practice(&mut self, open: impl FnOnce() -> Result<Session> + Send + 'static) {
        self.start_blocking_job("starting", || match open() {
            Ok(session) => Ok(JobResult::Opened(Start::Practice(Box::new(session)))),
            Err(error) => {
                let invalid = error
                    .chain()
                    .find_map(|cause| cause.downcast_ref::<InvalidOption>());
                let reason = invalid.map_or_else(
                    || error.root_cause().to_string(),
                    InvalidOption::format_for_screen,
                );
                bail!(to_sentence(&reason))
            }
        });
    }

    pub(super) fn handle_practice_input(&mut self, input: Input) {
        let Some(session) = &mut self.session else {
            return;
        };
        let Mode::Practising(practice) = &mut session.mode else {
            return;
        };
        match input.key().and_then(|key| practice.keys().find_action(key)) {
            Some(PracticeAction::Submit) => match practice.submit_answer(self.now) {
                Ok(()) => session.seek_to_pending_visit(),
                Err(usage) => self.message = Some(usage),
            },
            Some(PracticeAction::ShowHelp) => practice.show_more_help(),
            Some(PracticeAction::NextExercise) => {
                let next = practice.id.map(ExerciseId::to_next);
                let next = next.unwrap_or_else(|| self.select_new_exercise(TopicSet::default()));
                self.close_document(PendingAction::Exercise(next));
            }
            Some(PracticeAction::ListTopics) => self.dialog = Some(Dialog::Topics(0)),
            Some(PracticeAction::Leave) => session.leave_practice(),
            Some(PracticeAction::Quit) => self.close_document(PendingAction::Quit),
            None if !practice.is_over() => practice.field.handle_key(&input),
            None => {}
        }
    }
}
