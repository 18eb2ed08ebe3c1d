//! The terminal user interface. A key maps to an action, which updates the [`App`]; the [`Screen`] renders the app into
//! a buffer. Neither accesses a file, the terminal or a clock, so tests drive them directly.

mod app;

mod boundary_editor;
mod dialogs;
mod document;
mod draw;
mod editor;
mod event_loop;
pub mod jobs;
pub mod keys;
mod layout;
mod mode;
mod palette;
mod panes;
mod playback;
mod practice;
mod preview;
mod screen;
mod session;
mod start;
mod task;
mod terminal;
mod theme;
mod tour;
mod view_state;
mod views;

pub use app::{App, Effect};
pub use event_loop::{Exit, ExitCause, run};
pub use keys::Input;
pub use screen::Screen;
pub use session::Session;
pub use start::Start;
pub use terminal::{END_OF_INPUT, Keyboard, TERMINAL_ADVICE, open_keyboard, resend_signal};
pub use theme::{Background, Charset, Colours, Theme};
