//! Sets the terminal modes that the interface needs, and restores them on drop.

use std::env;
use std::io::{self, Write};
use std::num::NonZeroU16;

use crossterm::style::{Attribute, SetAttribute};
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{Command, cursor};
use ratatui::layout::Size;

use super::platform::{self, RawMode};

/// Reports clicks and drags only. crossterm also enables all motion events, which would saturate a slow link.
const MOUSE_ON: &str = "\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1002l";
const BRACKETED_PASTE_ON: &str = "\x1b[?2004h";
const BRACKETED_PASTE_OFF: &str = "\x1b[?2004l";
/// The size to use if neither the terminal nor the environment reports one.
const DEFAULT_SIZE: Size = Size::new(80, 24);
/// Larger windows are left partly empty, which bounds a frame's memory.
const MAX_SIZE: Size = Size::new(1000, 400);

pub fn window_size() -> Size {
    let (columns, rows) = platform::window_size().unwrap_or_default();
    let resolve_length = |reported: u16, variable: &str| {
        let from_environment = || env::var(variable).ok()?.trim().parse().ok();
        NonZeroU16::new(reported)
            .or_else(from_environment)
            .map(NonZeroU16::get)
    };
    Size {
        width: resolve_length(columns, "COLUMNS")
            .unwrap_or(DEFAULT_SIZE.width)
            .min(MAX_SIZE.width),
        height: resolve_length(rows, "LINES")
            .unwrap_or(DEFAULT_SIZE.height)
            .min(MAX_SIZE.height),
    }
}

pub struct Guard {
    out: Box<dyn Write>,
    has_mouse: bool,
    _raw_mode: RawMode,
}

impl Guard {
    pub fn enter() -> io::Result<Self> {
        let mut guard = Self {
            out: Box::new(platform::output()?),
            has_mouse: false,
            _raw_mode: RawMode::enter()?,
        };
        guard.send(
            &[
                BRACKETED_PASTE_ON.into(),
                ansi(EnterAlternateScreen),
                ansi(cursor::Hide),
            ]
            .concat(),
        )?;
        Ok(guard)
    }

    pub fn send(&mut self, codes: &str) -> io::Result<()> {
        self.out.write_all(codes.as_bytes())?;
        self.out.flush()
    }

    pub fn capture_mouse(&mut self, is_requested: bool) -> io::Result<()> {
        if self.has_mouse == is_requested {
            return Ok(());
        }
        self.has_mouse = is_requested;
        self.send(if is_requested { MOUSE_ON } else { MOUSE_OFF })
    }
}

impl Drop for Guard {
    /// Ignores errors, since the terminal may be disconnected. Clears the screen for terminals that have no alternate
    /// screen, such as GNU screen by default.
    fn drop(&mut self) {
        let _ = self.capture_mouse(false);
        let codes = [
            BRACKETED_PASTE_OFF.into(),
            ansi(SetAttribute(Attribute::Reset)),
            ansi(Clear(ClearType::All)),
            ansi(cursor::MoveTo(0, 0)),
            ansi(LeaveAlternateScreen),
            ansi(cursor::Show),
        ];
        let _ = self.send(&codes.concat());
    }
}

fn ansi(command: impl Command) -> String {
    let mut codes = String::new();
    let _ = command.write_ansi(&mut codes);
    codes
}
