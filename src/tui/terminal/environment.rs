//! Detects the terminal's capabilities from environment variables.

use std::env;

use super::platform;
use crate::tui::theme::{Background, Charset, Colours, Theme};

/// Returns the initial theme, which the terminal's query replies later refine.
pub fn detect_theme() -> Theme {
    let term = read_variable("TERM").unwrap_or_default();
    let is_console =
        term.starts_with("linux") || term.starts_with("vt") && !term.starts_with("vte");
    // GNU screen maps 256 colours to the nearest of 16, which makes a point the same colour as its background.
    let is_plain_screen =
        term.starts_with("screen") && !term.contains("256") && read_variable("TMUX").is_none();
    let colours = if anstyle_query::no_color() {
        Colours::None
    } else if is_console || is_plain_screen || term == "ansi" || term.ends_with("16color") {
        Colours::Basic
    } else if anstyle_query::truecolor() {
        Colours::True
    } else {
        Colours::Indexed
    };
    let charset = if is_console || !locale_allows_unicode() || !platform::has_braille() {
        Charset::Ascii
    } else {
        Charset::Unicode
    };
    Theme {
        colours,
        background: Background::Unknown,
        charset,
    }
}

/// Whether the terminal may be GNU screen, also on the other side of an SSH connection.
pub fn may_be_gnu_screen() -> bool {
    read_variable("STY").is_some()
        || read_variable("TERM").is_some_and(|term| term.starts_with("screen"))
}

fn read_variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A locale without a character set is assumed to allow Unicode, since SSH often drops the real one. The exception is
/// under tmux and screen, which obey it regardless.
fn locale_allows_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(read_variable)
        .unwrap_or_default()
        .to_lowercase();
    let is_utf8 = locale.replace('-', "").contains("utf8");
    let is_multiplexed = read_variable("TMUX").or(read_variable("STY")).is_some();
    is_utf8 || !locale.contains('.') && !is_multiplexed
}
