//! The application state and its input handling.

mod boundary_editor;
mod editing;
mod files;
mod job_results;
mod menus;
mod playback;
mod practising;
mod touring;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, anyhow};
use ratatui::layout::Size;

use super::dialogs::Dialog;
use super::jobs::JobResult;
use super::keys::{self, GlobalAction, Input, Key, KeyTable};
use super::layout::Layout;
use super::mode::Mode;
use super::practice::Feedback;
use super::session::Session;
use super::start::Start;
use super::task::{Job, JobQueue, Task};
use super::theme::{Charset, Theme};
use super::tour::{Element, Tour};
use crate::config::{Group, InvalidOption, Layer, OptionId, Setting};
use crate::setup::{LoadedData, Setup};
use crate::tui::draw::text::to_sentence;
use crate::types::escape_control_codes;

/// An Esc within this time of the start of a blocking job is type-ahead, and does not cancel the job.
const TYPE_AHEAD: Duration = Duration::from_millis(200);

/// A side effect that the app requests from the event loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// `discards` is true if the user has agreed to discard any unsaved edits.
    Quit {
        discards: bool,
    },
    Suspend,
    Repaint,
}

/// The state of the user interface.
///
/// It changes only through its methods, which receive an input, a job result or the time. It accesses no file and
/// starts no thread: it queues such work as jobs, and requests other side effects as an [`Effect`].
pub struct App {
    /// `None` until a dataset is loaded. While it is `None`, closing the dialog exits the program.
    session: Option<Session>,
    /// The active tour. It outlives `session`, which each card replaces.
    pub(super) tour: Option<Tour>,
    /// The index of the last card shown, at which the tour resumes.
    last_card_index: usize,
    pub(super) dialog: Option<Dialog>,
    /// A status message, shown in the footer or the dialog until the next key.
    pub(super) message: Option<String>,
    pub(super) now: Duration,
    size: Size,
    /// The terminal's capabilities.
    terminal: Theme,
    /// Overrides ASCII mode, once set by an option or a key.
    ascii_override: Option<bool>,
    /// The command-line display flags, which also apply to files opened later.
    display_flags: Layer,
    pub(super) blocking_job: Option<BlockingJob>,
    /// Input received during a blocking job, handled after its result.
    queued_input: VecDeque<Input>,
    /// The last cursor position in the file picker. `last_setting` is that of the settings form.
    last_file: usize,
    last_setting: OptionId,
    jobs: JobQueue,
    effect: Option<Effect>,
}

/// A blocking job: input is queued until its result arrives.
pub struct BlockingJob {
    pub description: &'static str,
    start_time: Duration,
    task: Task<Result<JobResult>>,
}

impl App {
    pub fn new(start: Start, flags: &Layer, terminal: Theme, size: Size) -> Self {
        let mut app = Self {
            session: None,
            tour: None,
            last_card_index: 0,
            dialog: None,
            message: None,
            now: Duration::ZERO,
            size,
            terminal,
            ascii_override: flags.0.contains(&Setting::Ascii(true)).then_some(true),
            display_flags: flags.filter_group(Group::Screen),
            blocking_job: None,
            queued_input: VecDeque::new(),
            last_file: 0,
            last_setting: OptionId::Rate,
            jobs: JobQueue::default(),
            effect: None,
        };
        app.apply_start(start);
        app.start_follow_up_work();
        app
    }

    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// `None` if the window is too small.
    pub(super) fn layout(&self) -> Option<Layout> {
        let layout = Layout::new(self.size)?;
        let Some(tour) = &self.tour else {
            return Some(layout);
        };
        // The feedback on an answer needs the card's space, and comes with the exercise's own statement.
        let practice = self.session().and_then(|session| session.mode.practice());
        if practice.is_some_and(|practice| practice.feedback != Feedback::None) {
            return Some(layout);
        }
        let line_count = tour
            .format_lines(layout.card_text_width(), self.theme())
            .len();
        Some(layout.with_card(
            line_count as u16,
            self.shows_element(Element::Log),
            self.shows_element(Element::View),
        ))
    }

    pub fn theme(&self) -> Theme {
        let charset = match self.ascii_override {
            Some(true) => Charset::Ascii,
            Some(false) if self.terminal.is_ascii() => Charset::Unicode,
            _ => self.terminal.charset,
        };
        Theme {
            charset,
            ..self.terminal
        }
    }

    /// Returns the terminal's capabilities, to be updated from its query responses.
    pub fn terminal_mut(&mut self) -> &mut Theme {
        &mut self.terminal
    }

    pub fn handle(&mut self, input: Input, now: Duration) {
        self.set_time(now);
        let global_action = input
            .key()
            .and_then(|key| keys::GLOBAL_KEYS.find_action(key));
        let has_waited = self
            .blocking_job
            .as_ref()
            .is_some_and(|job| now - job.start_time > TYPE_AHEAD);
        match (input, global_action) {
            (Input::Resize(size), _) => {
                self.size = size;
                self.effect.get_or_insert(Effect::Repaint);
            }
            (_, Some(GlobalAction::Suspend)) => self.effect = Some(Effect::Suspend),
            (_, Some(GlobalAction::Repaint)) => self.effect = Some(Effect::Repaint),
            (_, Some(GlobalAction::Interrupt)) => self.interrupt(),
            (Input::Key(Key::Esc), _) if has_waited => self.cancel_blocking_job(),
            (input, _) if self.blocking_job.is_some() => self.queued_input.push_back(input),
            (input, _) => {
                self.message = None;
                self.dispatch(input);
            }
        }
        self.start_follow_up_work();
    }

    fn dispatch(&mut self, input: Input) {
        if input.key().is_some_and(|key| self.handle_in_tour(key)) {
            return;
        }
        match self.dialog.take() {
            Some(dialog) => self.handle_in_dialog(dialog, input),
            None => self.handle_in_mode(input),
        }
    }

    fn handle_in_mode(&mut self, input: Input) {
        let scene_point = match input {
            Input::Click { at, .. } | Input::Drag(at) => {
                Layout::new(self.size).and_then(|layout| layout.find_scene_point_at(at))
            }
            _ => None,
        };
        let Some(session) = &mut self.session else {
            return;
        };
        match (&mut session.mode, input, scene_point) {
            (Mode::Practising(_), input, _) => self.handle_practice_input(input),
            (Mode::Playback, Input::Key(key), _) => {
                self.handle_key(keys::PLAYBACK_KEYS, key, Self::handle_playback_action)
            }
            (Mode::Editing(_), Input::Key(key), _) => {
                self.handle_key(keys::EDITOR_KEYS, key, Self::handle_editor_action)
            }
            (Mode::MovingBoundary(_), Input::Key(key), _) => {
                self.handle_key(keys::BOUNDARY_KEYS, key, Self::handle_boundary_action)
            }
            (Mode::Editing(editor), Input::Click { is_right, .. }, Some(scene_point)) => {
                // The left button adds a point of the selected class, and the right button one of the next class.
                let next = session
                    .document
                    .loaded
                    .data
                    .classes
                    .next_label(editor.selected_class);
                editor.move_to(scene_point);
                editor.add(
                    editor.cursor,
                    if is_right {
                        next
                    } else {
                        editor.selected_class
                    },
                );
            }
            (Mode::MovingBoundary(boundary_editor), Input::Click { .. }, Some(scene_point)) => {
                boundary_editor.start_drag(scene_point)
            }
            (Mode::MovingBoundary(boundary_editor), Input::Drag(_), Some(scene_point)) => {
                boundary_editor.drag(scene_point)
            }
            // Pasted text is never interpreted as keys.
            _ => {}
        }
    }

    fn handle_key<A: Copy>(
        &mut self,
        table: KeyTable<A>,
        key: Key,
        handle_action: fn(&mut Self, A),
    ) {
        match (table.find_action(key), key) {
            (Some(action), _) => handle_action(self, action),
            (None, Key::Char(char)) => {
                let mut text = format!(
                    "The key {} does nothing here.",
                    escape_control_codes(&key.to_string())
                );
                if !char.is_ascii() {
                    text += " The keys are Latin letters.";
                }
                self.set_status_message(&text);
            }
            (None, _) => {}
        }
    }

    fn set_time(&mut self, now: Duration) {
        self.now = now;
        if let Some(session) = &mut self.session {
            session.playback.now = now;
        }
    }

    /// Advances playback and animations to `now`.
    pub fn tick(&mut self, now: Duration) {
        self.set_time(now);
        if let Some(session) = &mut self.session {
            session.tick();
        }
        self.start_follow_up_work();
    }

    /// Seeks, or replays the history that the panes show, for about a millisecond. Returns whether there was any work
    /// to do.
    pub fn run_time_slice(&mut self, now: Duration) -> bool {
        self.set_time(now);
        let layout = self.layout();
        let Some(session) = &mut self.session else {
            return false;
        };
        if session.playback.is_seeking() {
            session.playback.advance_seek();
            self.start_follow_up_work();
            return true;
        }
        let Some(layout) = layout.filter(|layout| !layout.side.is_empty()) else {
            return false;
        };
        let Session {
            playback,
            view_state,
            ..
        } = session;
        let epochs = view_state
            .log
            .select_epochs(playback.run(), layout.epochs_in_log());
        view_state
            .selected
            .view
            .replay_history(playback, layout.view.height)
            || playback.timeline.replay_epochs(epochs)
    }

    /// Returns the time of the next change to the display that needs no input.
    pub fn next_change_time(&self) -> Option<Duration> {
        self.session.as_ref()?.next_change_time()
    }

    /// Returns the minimum interval between frames.
    pub fn frame_time(&self) -> Duration {
        self.session.as_ref().map_or(Duration::ZERO, |session| {
            Duration::from_secs(1) / session.document.display().fps as u32
        })
    }

    pub fn set_status_message(&mut self, message: &str) {
        self.message = Some(message.into());
    }

    pub fn take_effect(&mut self) -> Option<Effect> {
        self.effect.take()
    }

    pub fn take_jobs(&mut self) -> Vec<Job> {
        self.jobs.take_all()
    }

    pub fn needs_mouse_capture(&self) -> bool {
        self.session.as_ref().is_some_and(|session| {
            matches!(session.mode, Mode::Editing(_) | Mode::MovingBoundary(_))
        })
    }

    /// Starts `job` and queues all input, except cancellation, until its result arrives.
    fn start_blocking_job(
        &mut self,
        description: &'static str,
        job: impl FnOnce() -> Result<JobResult> + Send + 'static,
    ) {
        self.blocking_job = Some(BlockingJob {
            description,
            start_time: self.now,
            task: self.jobs.spawn(|_, send| send(job())),
        });
    }

    /// Starts a new run on the points and options in `loaded`.
    fn restart(&mut self, loaded: LoadedData) {
        self.start_blocking_job("starting", || {
            let describe_error =
                |invalid: InvalidOption| anyhow!(to_sentence(&invalid.format_for_screen()));
            let problem = loaded.build_problem().map_err(describe_error)?;
            let session = Session::new(Setup { loaded, problem });
            Ok(JobResult::Restarted(Box::new(session)))
        });
    }

    fn cancel_blocking_job(&mut self) {
        self.blocking_job = None;
        self.queued_input.clear();
    }

    fn start_follow_up_work(&mut self) {
        if self.session.is_none() && self.dialog.is_none() && self.blocking_job.is_none() {
            self.effect = Some(Effect::Quit { discards: true });
        }
        self.request_data();
        self.check_task();
    }

    fn request_data(&mut self) {
        if let Some(session) = &mut self.session {
            session.request_data(&mut self.jobs);
        }
    }
}
