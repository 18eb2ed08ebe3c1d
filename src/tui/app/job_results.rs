//! Applies the results of blocking jobs.

use std::time::Duration;

use super::{App, Effect};
use crate::data::Source;
use crate::tui::dialogs::{Chooser, Confirmation, Dialog, Picker};
use crate::tui::jobs::JobResult;
use crate::tui::session::Session;
use crate::tui::start::Start;
use crate::types::SafeText;

/// How long the dataset's description stays visible during playback.
const INTRODUCTION_DURATION: Duration = Duration::from_secs(5);

impl App {
    /// Applies the results that have arrived, and then any input that waited for them.
    pub fn collect_job_results(&mut self, now: Duration) {
        self.set_time(now);
        if let Some(result) = self
            .blocking_job
            .as_ref()
            .and_then(|job| job.task.take_result())
        {
            self.blocking_job = None;
            match result {
                Ok(result) => self.apply_job_result(result),
                Err(error) => self.message = Some(format!("{error:#}")),
            }
        }
        while self.blocking_job.is_none() && !matches!(self.effect, Some(Effect::Quit { .. })) {
            let Some(input) = self.queued_input.pop_front() else {
                break;
            };
            self.handle(input, now);
        }
        self.start_follow_up_work();
    }

    fn apply_job_result(&mut self, result: JobResult) {
        match (result, &mut self.session) {
            (JobResult::Files(files), _) => {
                self.dialog = Some(Dialog::Open(Picker::new(files, self.last_file)))
            }
            (JobResult::Opened(start), _) => self.apply_start(start),
            (JobResult::Restarted(mut new_session), old_session) => {
                if let Some(old_session) = old_session.take() {
                    new_session.inherit_from(old_session);
                }
                self.set_session(*new_session, true);
            }
            (JobResult::Saved { path, points, then }, Some(session)) => {
                self.message = Some(format!("Saved as {}.", SafeText::from(path.as_path())));
                self.dialog = None;
                session.document.mark_saved(Source::File(path), points);
                self.run_pending_action(then);
            }
            (JobResult::FileExists { path, then }, _) => {
                self.dialog = Some(Dialog::Confirm(Confirmation::Overwrite(path, then)))
            }
            (JobResult::Saved { .. }, None) => {}
        }
    }

    pub(super) fn apply_start(&mut self, start: Start) {
        match start {
            Start::Playback(setup) => self.set_opened_session(Session::new(*setup)),
            Start::Tour => self.show_card(0),
            Start::Practice(session) => {
                self.tour = None;
                self.set_session(*session, false);
            }
            Start::Choose(import, ambiguous) => match &mut self.dialog {
                Some(Dialog::Choose(chooser)) => chooser.set_ambiguity(ambiguous.ambiguity),
                _ => {
                    self.dialog = Some(Dialog::Choose(Box::new(Chooser::new(*import, &ambiguous))))
                }
            },
        }
    }

    fn set_opened_session(&mut self, mut session: Session) {
        if session.document.display().ascii {
            self.ascii_override.get_or_insert(true);
        }
        self.tour = None;
        session.view_state.introduction_end_time = self.now + INTRODUCTION_DURATION;
        let should_play = !session.document.display().paused;
        self.set_session(session, should_play);
    }

    pub(super) fn set_session(&mut self, mut session: Session, should_play: bool) {
        session.playback.now = self.now;
        if should_play {
            session.playback.play();
        }
        self.session = Some(session);
        self.dialog = None;
    }
}
