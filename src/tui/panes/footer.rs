//! Draws the footer: the main key hints, or a status message.

use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::tui::app::App;
use crate::tui::draw::Pane;
use crate::tui::draw::text::select_first_fitting;
use crate::tui::keys::{self, Hints, Key};
use crate::tui::mode::Mode;
use crate::tui::palette::{CURRENT, DIM, KEY, bold};
use crate::tui::tour::Tour;

/// Draws the footer. A message of several lines extends upward over the panes.
pub fn draw(mut pane: Pane, app: &App) {
    if let Some(message) = select_message(app) {
        return pane.write_overlay(pane.wrap(&message, bold(CURRENT)));
    }
    // The last two hints are usually help and quit, so the ones before them are dropped first.
    let hints = select_hints(app);
    let (first, last) = hints.split_at(hints.len() - 2);
    let counts = (0..=first.len()).rev();
    let choices = counts.map(|count| format_hint_line(&[&first[..count], last].concat()));
    pane.draw(select_first_fitting(choices, pane.width()));
}

fn select_message(app: &App) -> Option<String> {
    if let Some(job) = &app.blocking_job {
        return Some(format!("{}… Esc cancels", job.description));
    }
    if let Some(session) = app.session()
        && session.playback.is_seeking()
        && !session.playback.is_playing()
    {
        return Some("working… Space stops".into());
    }
    // A dialog shows its own message.
    app.message.clone().filter(|_| app.dialog.is_none())
}

fn select_hints(app: &App) -> Hints {
    if let Some(dialog) = &app.dialog {
        return dialog.keys().hints();
    }
    let mut playback_hints = keys::PLAYBACK_KEYS.hints();
    let Some(session) = app.session() else {
        return playback_hints;
    };
    if let Some(tour) = &app.tour {
        return select_tour_hints(tour, &session.mode);
    }
    if session.playback.is_playing() {
        playback_hints[0].1 = "pause";
    } else if session
        .run()
        .outcome()
        .is_some_and(|outcome| !outcome.is_final())
    {
        playback_hints[0].1 = "continue";
    }
    match &session.mode {
        Mode::Practising(practice) => practice.keys().hints(),
        Mode::Editing(_) => keys::EDITOR_KEYS.hints(),
        Mode::MovingBoundary(_) => keys::BOUNDARY_KEYS.hints(),
        Mode::Playback => playback_hints,
    }
}

fn format_hint_line(hints: &[(String, &str)]) -> Line<'static> {
    let mut line = Line::default();
    for (keys, label) in hints {
        line.extend([keys.clone().fg(KEY).bold(), format!(" {label}").fg(DIM)]);
        line.push_span("  ");
    }
    line.spans.pop();
    line
}

fn select_tour_hints(tour: &Tour, mode: &Mode) -> Hints {
    let mut hints = keys::CARD.hints();
    match mode {
        _ if tour.pending_task().is_none() => {}
        Mode::Practising(practice) => {
            hints = practice.keys().hints();
            hints[2].1 = "leave the tour";
            hints.insert(2, (Key::PgDn.to_string(), "skip"));
        }
        _ => {
            hints[0].1 = "skip";
            hints.insert(0, (Key::Tab.to_string(), "solution"));
        }
    }
    hints
}
