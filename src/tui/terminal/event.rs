//! The events that the event loop receives.

use crate::tui::keys::Input;

pub enum Event {
    Input(Input),
    Reply(Reply),
    Signal(Signal),
    /// A job has sent a result.
    JobResult,
    /// A job's thread has panicked.
    Panic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// The window was resized, or may have been overwritten.
    Resize,
    Suspend,
    /// The terminal is disconnected.
    HangUp,
    /// A termination signal, with its number.
    End(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    /// The terminal has processed all output before a status query.
    Status,
    /// The 1-based column. Shift-F3 sends the same sequence as a cursor report for the first row.
    CursorColumn(u16),
    Background {
        is_light: bool,
    },
    TrueColour,
}

/// The result of waiting for input.
pub enum Received {
    Bytes(Vec<u8>),
    Signal(Signal),
    /// The timeout expired.
    Nothing,
    Stopped,
}
