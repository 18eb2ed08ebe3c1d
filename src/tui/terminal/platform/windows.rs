//! Terminal support for Windows 10 and later, with the console set to send and interpret VT escape sequences.

use std::io::{self, Stdout};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, process, thread};

use crossterm_winapi::{Console, ConsoleMode, Handle, InputRecord};
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

use super::Received;
use crate::tui::terminal::{Event, Signal};

const ENABLE_WINDOW_INPUT: u32 = 0x8;
/// Set without the quick-edit flag, this passes mouse events to the program.
const ENABLE_EXTENDED_FLAGS: u32 = 0x80;
const ENABLE_VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
const ENABLE_PROCESSED_OUTPUT: u32 = 0x1;
const ENABLE_VIRTUAL_TERMINAL_PROCESSING: u32 = 0x4;
/// The exit status of a program terminated by its console.
const STATUS_CONTROL_C_EXIT: i32 = 0xc000_013a_u32 as i32;

/// The advice shown if no terminal is available.
pub const TERMINAL_ADVICE: &str =
    "use Windows Terminal, or in Git Bash put winpty before the command";
pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";

/// The legacy console's fonts lack braille. Each newer terminal sets one of these environment variables.
pub fn has_braille() -> bool {
    let names = ["WT_SESSION", "TERM_PROGRAM", "TERM", "ConEmuANSI"];
    names.into_iter().any(|name| env::var_os(name).is_some())
}

pub struct Keyboard(Handle);

impl Keyboard {
    /// Opens the console's input, even if standard input is redirected.
    pub fn open() -> io::Result<Self> {
        // Git Bash without ConPTY is detected as a terminal, but its output is a pipe and no keys would arrive.
        ConsoleMode::from(Handle::output_handle()?).mode()?;
        Handle::current_in_handle().map(Self)
    }

    /// A console read cannot time out or be cancelled, so it runs on its own thread, which ends with the program.
    pub fn reader(&self) -> io::Result<(KeyReader, Stopper)> {
        let (sender, receiver) = mpsc::channel();
        let stopper = Stopper(sender.clone());
        let console = Console::from(self.0.clone());
        thread::Builder::new().spawn(move || {
            if read_console(&console, &sender).is_err() {
                let _ = sender.send(Received::Signal(Signal::HangUp));
            }
        })?;
        Ok((KeyReader(receiver), stopper))
    }
}

fn read_console(console: &Console, sender: &Sender<Received>) -> io::Result<()> {
    // The UTF-16 code units of the character being read.
    let mut units = Vec::new();
    loop {
        let received = match console.read_single_input_event()? {
            InputRecord::KeyEvent(key) if key.key_down && key.u_char != 0 => {
                units.push(key.u_char);
                let is_high_surrogate = (0xd800..0xdc00).contains(&key.u_char);
                if is_high_surrogate {
                    continue;
                }
                let text = String::from_utf16_lossy(&units).repeat(key.repeat_count.max(1).into());
                units.clear();
                Received::Bytes(text.into_bytes())
            }
            InputRecord::WindowBufferSizeEvent(_) => Received::Signal(Signal::Resize),
            _ => continue,
        };
        if sender.send(received).is_err() {
            return Ok(());
        }
    }
}

/// Dropping it stops the reader.
pub struct Stopper(Sender<Received>);

impl Drop for Stopper {
    fn drop(&mut self) {
        let _ = self.0.send(Received::Stopped);
    }
}

pub struct KeyReader(Receiver<Received>);

impl KeyReader {
    pub fn receive(&mut self, timeout: Option<Duration>) -> io::Result<Received> {
        let received = self.0.recv_timeout(timeout.unwrap_or(Duration::MAX));
        Ok(received.unwrap_or(Received::Nothing))
    }
}

/// Disables line buffering and echo until dropped.
pub struct RawMode {
    _input: ChangedMode,
    _output: ChangedMode,
}

impl RawMode {
    pub fn enter() -> io::Result<Self> {
        let input = ChangedMode::new(Handle::current_in_handle()?, |_| {
            ENABLE_WINDOW_INPUT | ENABLE_EXTENDED_FLAGS | ENABLE_VIRTUAL_TERMINAL_INPUT
        })?;
        let output = ChangedMode::new(Handle::current_out_handle()?, |mode| {
            mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING
        })?;
        Ok(Self {
            _input: input,
            _output: output,
        })
    }
}

/// Restores the original console mode on drop.
struct ChangedMode {
    console: ConsoleMode,
    first: u32,
}

impl ChangedMode {
    fn new(handle: Handle, change: impl FnOnce(u32) -> u32) -> io::Result<Self> {
        let console = ConsoleMode::from(handle);
        let first = console.mode()?;
        console.set_mode(change(first))?;
        Ok(Self { console, first })
    }
}

impl Drop for ChangedMode {
    fn drop(&mut self) {
        let _ = self.console.set_mode(self.first);
    }
}

/// Returns standard output, which converts UTF-8 for the console regardless of its code page.
pub fn output() -> io::Result<Stdout> {
    Ok(io::stdout())
}

/// Columns and rows.
pub fn window_size() -> io::Result<(u16, u16)> {
    crossterm::terminal::size()
}

/// Windows terminates a program as soon as its console-close handler returns. tokio's handler blocks, which leaves five
/// seconds to write the recovery file.
pub fn listen_for_signals(events: Sender<Event>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let mut close_listener = ctrl_close()?;
    let mut break_listener = ctrl_break()?;
    let mut interrupt_listener = ctrl_c()?;
    thread::Builder::new().spawn(move || {
        let signal = runtime.block_on(async {
            tokio::select! {
                _ = close_listener.recv() => Signal::HangUp,
                _ = break_listener.recv() => Signal::End(STATUS_CONTROL_C_EXIT),
                _ = interrupt_listener.recv() => Signal::End(STATUS_CONTROL_C_EXIT),
            }
        });
        let _ = events.send(Event::Signal(signal));
    })?;
    Ok(())
}

/// Returns false, since Windows has no job control.
pub fn ask_to_suspend() -> io::Result<bool> {
    Ok(false)
}

/// Performs the default action of `signal`.
pub fn resend_signal(signal: Signal) -> io::Result<()> {
    match signal {
        Signal::Resize | Signal::Suspend => Ok(()),
        Signal::HangUp | Signal::End(_) => process::exit(STATUS_CONTROL_C_EXIT),
    }
}
