//! Terminal I/O: modes, input decoding, output encoding and flow control.

mod decoder;
pub mod environment;
mod event;
mod guard;
mod input;
mod pacer;
mod painter;
pub mod platform;
pub mod probe;
mod tokenizer;

use std::env;
use std::io::{self, IsTerminal};

pub use self::event::Reply;
pub use self::event::{Event, Signal};
pub use self::guard::{Guard, window_size};
pub use self::input::Listener;
pub use self::pacer::Pacer;
pub use self::painter::Painter;
pub use self::platform::{END_OF_INPUT, Keyboard, TERMINAL_ADVICE, resend_signal};

/// Returns the keyboard input source, or `None` if standard output is not a usable terminal.
pub fn open_keyboard() -> Option<Keyboard> {
    if !io::stdout().is_terminal() || env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return None;
    }
    Keyboard::open().ok()
}
