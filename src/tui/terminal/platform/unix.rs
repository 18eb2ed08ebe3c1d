//! Terminal support for Linux, macOS and the BSDs.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::{process, termios};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::Received;
use crate::tui::terminal::{Event, Signal};

/// The advice shown if no terminal is available.
pub const TERMINAL_ADVICE: &str = "over SSH, connect with ssh -t";
pub const END_OF_INPUT: &str = "Ctrl-D";

pub fn has_braille() -> bool {
    true
}

pub struct Keyboard(File);

impl Keyboard {
    /// If standard input is redirected, keys are read from the terminal of standard output. It is opened by its device
    /// name if possible, since macOS cannot poll /dev/tty.
    pub fn open() -> io::Result<Self> {
        if io::stdin().is_terminal() {
            return Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()));
        }
        let name = termios::ttyname(io::stdout(), Vec::new())
            .map(|name| name.to_string_lossy().into_owned());
        let terminal_file = name.map_err(io::Error::from).and_then(File::open);
        terminal_file.or_else(|_| File::open("/dev/tty")).map(Self)
    }

    pub fn reader(&self) -> io::Result<(KeyReader, Stopper)> {
        let (stopped, stopper) = io::pipe()?;
        Ok((
            KeyReader {
                keyboard: self.0.try_clone()?,
                stopped,
            },
            stopper,
        ))
    }
}

/// Dropping it stops the reader.
pub type Stopper = PipeWriter;

pub struct KeyReader {
    keyboard: File,
    stopped: PipeReader,
}

impl KeyReader {
    pub fn receive(&mut self, timeout: Option<Duration>) -> io::Result<Received> {
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
        // The stop pipe is polled last, so a key typed after the stop is always left for the shell.
        let mut poll_fds = [
            PollFd::new(&self.keyboard, PollFlags::IN),
            PollFd::new(&self.stopped, PollFlags::IN),
        ];
        if rustix::io::retry_on_intr(|| poll(&mut poll_fds, timeout.as_ref()))? == 0 {
            return Ok(Received::Nothing);
        }
        if !poll_fds[1].revents().is_empty() {
            return Ok(Received::Stopped);
        }
        let mut bytes = [0; 4096];
        match self.keyboard.read(&mut bytes)? {
            0 => Ok(Received::Signal(Signal::HangUp)),
            count => Ok(Received::Bytes(bytes[..count].to_vec())),
        }
    }
}

/// Disables line buffering and echo until dropped.
pub struct RawMode;

impl RawMode {
    pub fn enter() -> io::Result<Self> {
        crossterm::terminal::enable_raw_mode().map(|()| Self)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        let _ = crossterm::terminal::disable_raw_mode();
    }
}

/// Returns unbuffered standard output, so that a frame is sent in one write.
pub fn output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Columns and rows. Either may be 0.
pub fn window_size() -> io::Result<(u16, u16)> {
    crossterm::terminal::window_size().map(|size| (size.columns, size.rows))
}

pub fn listen_for_signals(events: Sender<Event>) -> io::Result<()> {
    let mut signals = Signals::new([SIGWINCH, SIGTSTP, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::Builder::new().spawn(move || {
        for number in signals.forever() {
            let signal = match number {
                SIGWINCH | SIGCONT => Signal::Resize,
                SIGTSTP => Signal::Suspend,
                SIGHUP => Signal::HangUp,
                _ => Signal::End(number),
            };
            if events.send(Event::Signal(signal)).is_err() {
                return;
            }
        }
    })?;
    Ok(())
}

/// Sends [`Signal::Suspend`] to the process group. Returns false if there is no shell with job control, as under `ssh
/// -t host perceptron`.
pub fn ask_to_suspend() -> io::Result<bool> {
    if process::getsid(None)? == process::getpgrp() {
        return Ok(false);
    }
    process::kill_current_process_group(process::Signal::TSTP)?;
    Ok(true)
}

/// Performs the default action of `signal`.
pub fn resend_signal(signal: Signal) -> io::Result<()> {
    match signal {
        Signal::Resize => Ok(()),
        Signal::Suspend => emulate_default_handler(SIGTSTP),
        Signal::HangUp => emulate_default_handler(SIGHUP),
        Signal::End(number) => emulate_default_handler(number),
    }
}
