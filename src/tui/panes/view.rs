//! Draws the pane below the log: the selected view, or the dataset's introduction.

use crate::tui::draw::Pane;
use crate::tui::draw::text::{Lines, build_frame, to_sentence};
use crate::tui::palette::{CURRENT, TEXT};
use crate::tui::session::Session;
use crate::tui::views::ViewContext;

pub fn draw(mut pane: Pane, session: &Session, is_under_card: bool) {
    let selected = &session.view_state.selected;
    if is_under_card {
        pane.draw_frame(build_frame());
    } else {
        selected.draw_frame(&mut pane, session.problem());
    }
    if pane.area.is_empty() {
        return;
    }
    let introduction = format_introduction(&pane, session);
    if introduction.is_empty() {
        let context = ViewContext {
            is_under_card,
            ..session.view_context()
        };
        selected.view.draw(pane, context);
    } else {
        pane.write(introduction);
    }
}

/// Returns the import notes and the dataset's description, while the introduction is visible.
fn format_introduction(pane: &Pane, session: &Session) -> Lines {
    let mut lines = Vec::new();
    if !session.shows_introduction() {
        return lines;
    }
    for note in &session.document.loaded.notes {
        let colour = if note.is_omission() { CURRENT } else { TEXT };
        lines.extend(pane.wrap(&to_sentence(&note.to_string()), colour));
    }
    if let Some(description) = session.document.description() {
        lines.extend(pane.wrap(&description, TEXT));
    }
    lines
}
