//! Standard output for results; standard error for notes and the progress bar.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::learn::Progress;

/// Work that ends sooner shows no progress.
const SPINNER_DELAY: Duration = Duration::from_secs(1);

static ASCII_ONLY: AtomicBool = AtomicBool::new(false);

/// From now on, any letter beyond ASCII is written as a question mark.
pub fn restrict_to_ascii() {
    ASCII_ONLY.store(true, Ordering::Relaxed);
}

fn as_allowed(text: &[u8]) -> Cow<'_, [u8]> {
    if !ASCII_ONLY.load(Ordering::Relaxed) {
        return text.into();
    }
    let first_bytes = text.iter().filter(|byte| !(0x80..0xc0).contains(*byte));
    first_bytes
        .map(|&byte| if byte.is_ascii() { byte } else { b'?' })
        .collect()
}

/// Unlike `eprintln!`, this does not panic when the terminal is gone.
pub fn print_to_stderr(message: impl Display) {
    let _ = io::stderr().write_all(&as_allowed(format!("{message}\n").as_bytes()));
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Bar::default().print(write)
}

/// A bar that shows once the work has taken a second, and only on a terminal.
pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{prefix} {pos} of {len} [{wide_bar}] {elapsed}");
        let style = style.unwrap_or(ProgressStyle::default_bar());
        Self(ProgressBar::hidden().with_style(style.progress_chars("=> ")))
    }
}

impl Bar {
    pub fn show(&self, progress: Progress) {
        if self.0.is_hidden() && self.0.elapsed() > SPINNER_DELAY {
            self.0.set_prefix(progress.unit);
            self.0.set_length(progress.limit);
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.set_position(progress.completed);
    }

    pub fn hide(&self) {
        if !self.0.is_hidden() {
            self.0.finish_and_clear();
            self.0.set_draw_target(ProgressDrawTarget::hidden());
            self.0.reset();
        }
    }

    /// Writes results, which scroll by above the bar.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, AboveBar(&self.0));
        let write_result = write(&mut out).and_then(|()| out.flush());
        self.hide();
        let flush_result = write_result.and_then(|()| io::stdout().flush());
        flush_result.context("cannot write the results")
    }
}

struct AboveBar<'a>(&'a ProgressBar);

impl Write for AboveBar<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let output_bytes = as_allowed(bytes);
        self.0.suspend(|| io::stdout().write_all(&output_bytes))?;
        Ok(bytes.len())
    }

    /// Standard output flushes each complete line. A partial line would interleave with the progress bar.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Shows that `work` is going on, once it has taken a second, and only on a terminal.
pub fn with_spinner<T>(message: String, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (sender, receiver) = mpsc::channel::<()>();
    thread::scope(|scope| {
        // The work matters more than its spinner, if no thread can start.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let spinner = ProgressBar::new_spinner()
                .with_style(style.tick_chars("|/-\\ "))
                .with_message(
                    String::from_utf8_lossy(&as_allowed(message.as_bytes())).into_owned(),
                );
            let mut timeout = SPINNER_DELAY;
            while receiver.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout) {
                spinner.tick();
                timeout = SPINNER_DELAY / 5;
            }
            if timeout == SPINNER_DELAY {
                spinner.set_draw_target(ProgressDrawTarget::hidden());
            }
            spinner.finish_and_clear();
        });
        let result = work();
        drop(sender);
        result
    })
}
