//! Queries the terminal's capabilities at startup, and interprets its replies.

use super::environment;
use super::event::Reply;
use crate::tui::theme::{Background, Charset, Colours, Theme};

const BACKGROUND_QUERY: &str = "\x1b]11;?\x1b\\";
/// Sets a 24-bit colour, and queries which colour is set.
const TRUE_COLOUR_QUERY: &str = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m";
/// Writes an ambiguous-width character, and queries the cursor position.
const WIDTH_QUERY: &str = "\x1b[H─\x1b[6n";

pub fn build_queries(theme: Theme) -> String {
    let mut queries = String::new();
    if theme.has_background_colours() {
        queries += BACKGROUND_QUERY;
    }
    // GNU screen passes the contents of a DCS string to its outer terminal, which prints them.
    if theme.colours == Colours::Indexed && !environment::may_be_gnu_screen() {
        queries += TRUE_COLOUR_QUERY;
    }
    if !theme.is_ascii() {
        queries += WIDTH_QUERY;
    }
    queries
}

/// Updates `theme` from `reply`. `is_probing` is whether the reply to the width query may still be outstanding.
pub fn apply(reply: Reply, is_probing: bool, theme: &mut Theme) {
    match reply {
        Reply::Background { is_light: true } => theme.background = Background::Light,
        Reply::Background { is_light: false } => theme.background = Background::Dark,
        Reply::TrueColour if theme.colours == Colours::Indexed => theme.colours = Colours::True,
        Reply::CursorColumn(3) if is_probing && theme.charset == Charset::Unicode => {
            theme.charset = Charset::Unambiguous
        }
        _ => {}
    }
}
