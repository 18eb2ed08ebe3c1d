//! The event loop: waits for input, a signal, a job result or the next frame, and restores the terminal on exit.

mod link;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SendError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, anyhow};
use ratatui::buffer::Buffer;

use self::link::Link;
use super::app::{App, Effect};
use super::jobs;
use super::keys::Input;
use super::screen::Screen;
use super::start::Start;
use super::task::Job;
use super::terminal::{
    Event, Keyboard, Painter, Reply, Signal, environment, platform, probe, window_size,
};
use crate::config::Layer;
use crate::report::panic_hook;

/// The time slice: the longest that computation or a burst of input may block the rest of the loop.
const TIME_SLICE: Duration = Duration::from_millis(8);
/// The maximum delay of the first frame while waiting for replies to the capability queries.
const PROBE_TIMEOUT: Duration = Duration::from_millis(400);
/// The reply timeout after a hang-up, when the terminal is probably disconnected.
const HANG_UP_TIMEOUT: Duration = Duration::from_millis(200);

const NO_THREADS: &str = "the screen cannot start its two threads; end some of your programs, or use `perceptron train`, which needs none";

pub struct Exit {
    pub app: App,
    pub cause: ExitCause,
    /// The file that unsaved edits were written to, if there were any.
    pub recovery_file: Option<Result<PathBuf>>,
}

pub enum ExitCause {
    Quit { discards: bool },
    Signal(Signal),
    Fault(anyhow::Error),
}

pub fn run(keyboard: Keyboard, start: Start, flags: &Layer) -> Result<Exit> {
    let (sender, events) = mpsc::channel();
    platform::listen_for_signals(sender.clone()).context(NO_THREADS)?;
    let mut event_loop = EventLoop {
        app: App::new(start, flags, environment::detect_theme(), window_size()),
        screen: Screen::default(),
        link: None,
        keyboard,
        events,
        sender,
        started: Instant::now(),
        next_frame: PROBE_TIMEOUT,
        next_tick: Duration::ZERO,
        stale: Some(RedrawReason::ByKey),
        was_last_frame_early: true,
        is_probing: true,
    };

    let cause = match panic::catch_unwind(AssertUnwindSafe(|| event_loop.run())) {
        Ok(Ok(cause)) => cause,
        Ok(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {
            ExitCause::Fault(anyhow!(error).context(NO_THREADS))
        }
        Ok(Err(error)) => ExitCause::Fault(anyhow!(error).context("cannot draw on the terminal")),
        Err(_) => ExitCause::Fault(panic_hook::get_latest_panic()),
    };

    let mut recovery_file = None;
    if !matches!(cause, ExitCause::Quit { discards: true }) {
        recovery_file = event_loop
            .app
            .unsaved_edits()
            .as_ref()
            .map(jobs::write_recovery_file);
    }
    event_loop.close_link(match cause {
        ExitCause::Signal(Signal::HangUp) => HANG_UP_TIMEOUT,
        _ => Duration::MAX,
    });
    Ok(Exit {
        app: event_loop.app,
        cause,
        recovery_file,
    })
}

/// Why the displayed frame is stale.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum RedrawReason {
    ByTime,
    ByKey,
}

struct EventLoop {
    app: App,
    screen: Screen,
    link: Option<Link>,
    keyboard: Keyboard,
    events: Receiver<Event>,
    sender: Sender<Event>,
    started: Instant,
    next_frame: Duration,
    next_tick: Duration,
    stale: Option<RedrawReason>,
    /// Whether the last frame was drawn early for a key. The next may not be, or key repeat would exceed `--fps`.
    was_last_frame_early: bool,
    /// Whether replies to the capability queries are still outstanding.
    is_probing: bool,
}

impl EventLoop {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn run(&mut self) -> io::Result<ExitCause> {
        self.open_link(probe::build_queries(self.app.theme()))?;
        loop {
            let is_busy = self.advance();
            let next_draw_time = self.draw()?;
            let mut wake_time = if is_busy {
                Some(Duration::ZERO)
            } else {
                next_draw_time
                    .into_iter()
                    .chain(self.next_tick_time())
                    .min()
            };
            let mut slice_deadline = None;
            while let Some(event) = self.next_event(wake_time) {
                if let Some(cause) = self.handle(event)? {
                    return Ok(cause);
                }
                if self.now() > *slice_deadline.get_or_insert(self.now() + TIME_SLICE) {
                    break;
                }
                wake_time = Some(Duration::ZERO);
            }
        }
    }

    fn next_tick_time(&self) -> Option<Duration> {
        self.app
            .next_change_time()
            .map(|change| change.max(self.next_tick))
    }

    fn next_event(&self, deadline: Option<Duration>) -> Option<Event> {
        match deadline {
            Some(deadline) => self
                .events
                .recv_timeout(deadline.saturating_sub(self.now()))
                .ok(),
            None => self.events.recv().ok(),
        }
    }

    fn mark_stale(&mut self, reason: RedrawReason) {
        self.stale = self.stale.max(Some(reason));
    }

    /// Advances the app's time and runs one time slice of its work. Returns whether work remains.
    fn advance(&mut self) -> bool {
        let now = self.now();
        if self
            .next_tick_time()
            .is_some_and(|tick_time| now >= tick_time)
        {
            self.app.tick(now);
            self.next_tick = now + self.app.frame_time();
            self.mark_stale(RedrawReason::ByTime);
        }
        let mut is_busy = false;
        while !is_busy && self.app.run_time_slice(self.now()) {
            self.mark_stale(RedrawReason::ByTime);
            is_busy = self.now() > now + TIME_SLICE;
        }
        for job in self.app.take_jobs() {
            spawn_job(job, self.sender.clone());
        }
        is_busy
    }

    /// Draws a frame if one is needed and allowed. Returns when to call it again, if necessary.
    fn draw(&mut self) -> io::Result<Option<Duration>> {
        let now = self.now();
        let Some(link) = &mut self.link else {
            return Ok(None);
        };
        let is_for_key = self.stale == Some(RedrawReason::ByKey);
        // A frame is sent completely before the next begins, unless a key press preempts it.
        while link.painter.has_pending_cells() && !is_for_key {
            if !link.can_send_frame(false, now) {
                return Ok(link.pacer.reply_deadline());
            }
            link.send_chunk(now)?;
        }
        if self.stale.is_none() {
            return Ok(None);
        }
        let is_early = now < self.next_frame;
        if is_early && (!is_for_key || self.was_last_frame_early) {
            return Ok(Some(self.next_frame));
        }
        if !link.can_send_frame(is_for_key, now) {
            return Ok(link.pacer.reply_deadline());
        }
        link.guard.capture_mouse(self.app.needs_mouse_capture())?;
        let mut frame = Buffer::empty(self.app.size().into());
        self.screen.draw(&self.app, is_for_key, &mut frame);
        link.painter.set_frame(frame);
        if link.send_chunk(now)? {
            self.next_frame = now + self.app.frame_time();
            self.next_tick = self.next_frame;
            self.was_last_frame_early = is_early;
        }
        self.stale = None;
        Ok(link.painter.has_pending_cells().then_some(now))
    }

    fn handle(&mut self, event: Event) -> io::Result<Option<ExitCause>> {
        let now = self.now();
        match event {
            Event::Reply(reply) => {
                self.handle_reply(reply);
                return Ok(None);
            }
            Event::Input(input) => self.app.handle(input, now),
            Event::JobResult => self.app.collect_job_results(now),
            Event::Signal(Signal::Resize) => self.app.handle(Input::Resize(window_size()), now),
            Event::Signal(Signal::Suspend) => self.suspend()?,
            Event::Signal(signal) => return Ok(Some(ExitCause::Signal(signal))),
            Event::Panic => return Ok(Some(ExitCause::Fault(panic_hook::get_latest_panic()))),
        }
        self.mark_stale(RedrawReason::ByKey);
        match (self.app.take_effect(), &mut self.link) {
            (Some(Effect::Quit { discards }), _) => return Ok(Some(ExitCause::Quit { discards })),
            (Some(Effect::Repaint), Some(link)) => link.painter = Painter::default(),
            (Some(Effect::Suspend), _) if !platform::ask_to_suspend()? => self
                .app
                .set_status_message("There is no shell here to suspend to."),
            _ => {}
        }
        Ok(None)
    }

    fn handle_reply(&mut self, reply: Reply) {
        let now = self.now();
        if reply != Reply::Status {
            probe::apply(reply, self.is_probing, self.app.terminal_mut());
            return self.mark_stale(RedrawReason::ByKey);
        }
        if self.is_probing {
            self.is_probing = false;
            self.next_frame = now;
        }
        if let Some(link) = &mut self.link {
            link.on_reply(now);
        }
    }

    fn suspend(&mut self) -> io::Result<()> {
        self.close_link(Duration::MAX);
        platform::resend_signal(Signal::Suspend)?;
        self.open_link(String::new())
    }

    /// Opens the link and sends `queries`. The status query that follows them measures the baseline round-trip time.
    fn open_link(&mut self, queries: String) -> io::Result<()> {
        let now = self.now();
        let link = Link::open(&self.keyboard, self.sender.clone())?;
        self.link.insert(link).send(queries, now)
    }

    /// Closes the link after waiting up to `timeout` for outstanding replies, which would otherwise reach the shell.
    fn close_link(&mut self, timeout: Duration) {
        let close_deadline = self.now().saturating_add(timeout);
        let mut deferred_events = Vec::new();
        while let Some(reply_deadline) = self
            .link
            .as_ref()
            .and_then(|link| link.pacer.reply_deadline())
        {
            let deadline = reply_deadline.min(close_deadline);
            match self.next_event(Some(deadline)) {
                Some(Event::Reply(reply)) => self.handle_reply(reply),
                Some(Event::Input(_) | Event::Signal(Signal::Resize)) if self.now() < deadline => {}
                Some(Event::JobResult) => deferred_events.push(Event::JobResult),
                other => {
                    deferred_events.extend(other);
                    break;
                }
            }
        }
        self.link = None;
        for event in deferred_events {
            let _ = self.sender.send(event);
        }
    }
}

/// Runs `job` on a new thread, or synchronously if no thread can be spawned.
fn spawn_job(job: Job, events: Sender<Event>) {
    let (job_sender, job_receiver) = mpsc::channel();
    let sender = events.clone();
    let _ =
        thread::Builder::new().spawn(move || job_receiver.recv().map(|job| run_job(job, &sender)));
    if let Err(SendError(job)) = job_sender.send(job) {
        run_job(job, &events);
    }
}

fn run_job(job: Job, events: &Sender<Event>) {
    let work = AssertUnwindSafe(|| job.run(|| drop(events.send(Event::JobResult))));
    if panic::catch_unwind(work).is_err() {
        let _ = events.send(Event::Panic);
    }
}
