//! The top line: the data's name, the state and the counters.

use ratatui::macros::line;
use ratatui::style::{Color, Stylize};
use ratatui::text::Span;

use crate::data::Note;
use crate::tui::draw::Pane;
use crate::tui::draw::text::{select_first_fitting, truncate_to_width};
use crate::tui::mode::Mode;
use crate::tui::palette::{CURRENT, DIM, KEY, LINE, get_outcome_colour};
use crate::tui::practice::Practice;
use crate::tui::session::Session;
use crate::types::{number, pluralize};

/// `error_count` is the number of rows that the displayed weights misclassify. `tour_position` replaces the name of
/// the dataset.
pub fn draw(
    mut pane: Pane,
    session: &Session,
    error_count: Option<usize>,
    tour_position: Option<String>,
    shows_counters: bool,
) {
    let (state, colour) = describe_state(session);
    let mut left = line![format!(" {state} ").fg(colour).bold().reversed()];
    left.extend(list_counters(session));
    if !shows_counters {
        left.spans.clear();
    }

    // As the width shrinks, the settings are dropped first, then the name is truncated, and then the results go.
    let mut extras = list_results(session, error_count, tour_position.is_some());
    let results_width: usize = extras.iter().flatten().map(Span::width).sum();
    let available_width = pane.width().saturating_sub(left.width() + 2);
    let (name, name_width) = match tour_position {
        Some(position) => (format!("tour {position}"), available_width),
        None => {
            extras.extend(list_settings(session));
            (
                session.problem().data.name.to_string(),
                available_width.saturating_sub(results_width),
            )
        }
    };
    let name = truncate_to_width(&name, name_width.min(pane.width() / 3));
    if !name.is_empty() {
        left.spans.insert(0, (name + "  ").bold());
    }
    let choices = (0..=extras.len())
        .rev()
        .map(|count| extras[..count].concat());
    let remaining_width = pane.width().saturating_sub(left.width());
    pane.draw(select_first_fitting(choices, remaining_width).right_aligned());
    pane.draw(left);
}

fn describe_state(session: &Session) -> (&'static str, Color) {
    match (&session.mode, session.playback.outcome()) {
        (Mode::Editing(_), _) => ("editing", KEY),
        (Mode::Practising(_), _) => ("practice", KEY),
        (Mode::MovingBoundary(_), _) => ("moving", KEY),
        _ if session.playback.is_playing() => ("playing", LINE),
        (_, Some(outcome)) => (outcome.name(), get_outcome_colour(outcome)),
        (_, None) => ("paused", KEY),
    }
}

fn format_counter(name: &str, value: impl ToString) -> Vec<Span<'static>> {
    vec![format!("  {name} ").fg(DIM), value.to_string().bold()]
}

fn list_counters(session: &Session) -> Vec<Span<'static>> {
    if let Some(editor) = session.mode.editor() {
        return vec![format!("  {}", pluralize(editor.points().len(), "point")).into()];
    }
    let practice = session.mode.practice();
    if let Some(id) = practice.and_then(Practice::exam_id) {
        return format_counter(
            "question",
            format!("{}/{}", id.index + 1, id.topics.topic_count()),
        );
    }
    if practice.is_some_and(|practice| practice.count_completed_visits().is_none()) {
        return Vec::new();
    }
    let counters = session.run().counters();
    let epoch = practice
        .and_then(Practice::pending_visit)
        .map_or(counters.epoch, |visit| visit.epoch);
    [
        format_counter("epoch", epoch),
        format_counter("update", counters.updates),
    ]
    .concat()
}

/// The unsaved marker, the practice score and the misclassified count, in order of priority.
fn list_results(
    session: &Session,
    error_count: Option<usize>,
    is_in_tour: bool,
) -> Vec<Vec<Span<'static>>> {
    let mut extras = Vec::new();
    if session.has_unsaved_edits() && !is_in_tour {
        extras.push(vec!["  unsaved".fg(CURRENT)]);
    }
    if let Some(practice) = session.mode.practice()
        && practice.exam_id().is_none()
        && !is_in_tour
        && let score = practice.collect_results().compute_total()
        && score.answer_count > 0
    {
        extras.push(vec![format!("  {score}").into()]);
    }
    if session
        .pending_question()
        .is_none_or(|question| question.shows_boundary)
    {
        extras.extend(error_count.map(|count| format_counter("misclassified", count)));
    }
    extras
}

/// The omissions marker, the speed and the learning rate, in order of priority.
fn list_settings(session: &Session) -> Vec<Vec<Span<'static>>> {
    let mut extras = Vec::new();
    if matches!(session.mode, Mode::Editing(_) | Mode::Practising(_)) {
        return extras;
    }
    if session.document.loaded.notes.iter().any(Note::is_omission) {
        extras.push(vec!["  i".fg(KEY).bold(), " omitted".fg(CURRENT)]);
    }
    let speed = number::format_exact(session.document.display().speed.value);
    let rate = session.run().options().rate;
    let rate = if rate.is_fraction() {
        rate.to_string()
    } else {
        number::format_short(rate.value)
    };
    extras.push(vec![format!("  speed {speed}/s").fg(DIM)]);
    extras.push(vec![format!("  rate {rate}").fg(DIM)]);
    extras
}
