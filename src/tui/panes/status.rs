//! Draws the status area: the current visit's arithmetic and the run's progress, or its outcome.

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::arithmetic::WorkedLines;
use super::practice::format_question;
use crate::config::OutputTarget;
use crate::config::WeightSelection;
use crate::learn::{Outcome, Progress, Run, TrainingResult};
use crate::report::messages;
use crate::tui::draw::Pane;
use crate::tui::draw::text::{Lines, select_first_fitting};
use crate::tui::palette::{BORDER, DIM, KEY, LINE, get_outcome_colour};
use crate::tui::playback::AnimationPhase;
use crate::tui::session::Session;
use crate::types::pluralize;

/// Draws the status area. `result` is present once the run has ended.
pub fn draw(mut pane: Pane, session: &Session, result: Option<&TrainingResult>) {
    let run = session.run();
    let phase = session.playback.animation_phase();
    let width = pane.width();
    let lines = match (session.pending_question(), run.outcome().zip(result)) {
        (Some(question), _) => vec![format_question(run, question.row)],
        (_, Some((outcome, result))) => format_outcome(session, outcome, result, width),
        _ => {
            let arrows = pane.theme.arrows();
            let arithmetic = WorkedLines {
                run,
                phase,
                arrows,
                width,
            };
            let format_idle_equation = || {
                (phase == AnimationPhase::Complete)
                    .then(|| format_equation(run, WeightSelection::Last, "", width))
            };
            vec![
                arithmetic.format_visit(),
                arithmetic
                    .format_update()
                    .or_else(format_idle_equation)
                    .unwrap_or_default(),
            ]
        }
    };
    if pane.height() == 3 && lines.len() < 3 {
        draw_progress_bar(pane.take_bottom(1), session);
    }
    pane.write(lines);
}

/// Formats the boundary's equation, followed by `suffix`.
fn format_equation(run: &Run, keep: WeightSelection, suffix: &str, width: usize) -> Line<'static> {
    let colour = if keep == WeightSelection::Last {
        LINE
    } else {
        KEY
    };
    let name = format!("{}: ", messages::select_boundary_noun(run.problem())).fg(DIM);
    let choices = [12, 5, 4, 3, 2, 1].map(|max_terms| {
        let boundary = messages::describe_boundary(run, keep, max_terms).fg(colour);
        line![name.clone(), boundary, suffix.to_owned()]
    });
    select_first_fitting(choices, width)
}

fn format_outcome(
    session: &Session,
    outcome: Outcome,
    result: &TrainingResult,
    width: usize,
) -> Lines {
    let run = session.run();
    let keep = run.options().keep;
    let mut errors = String::new();
    if keep != WeightSelection::Last {
        errors += &format!("  misclassified {}", result.errors.misclassified_count);
    }
    if let Some(test) = result.test {
        errors += &format!(
            "  test: {} of {} misclassified",
            test.misclassified_count, test.rows
        );
    }
    let status = messages::describe_status(run)
        .fg(get_outcome_colour(outcome))
        .bold();
    let mut lines = vec![status.into(), format_equation(run, keep, &errors, width)];

    let append_more_hint = |text: String| line![text, "  i".fg(KEY).bold(), " more".fg(DIM)];
    if let Some(advice) = messages::build_advice(
        run,
        result,
        session.playback.analysis(),
        OutputTarget::Screen,
    ) {
        let choices = [advice.to_string().into(), append_more_hint(advice.verdict)];
        lines.push(select_first_fitting(choices, width));
    } else if result.near_tie_count > 0 {
        let near_ties = pluralize(result.near_tie_count, "near tie");
        lines.push(append_more_hint(format!(
            "≈ {near_ties}: exact arithmetic may differ."
        )));
    }
    lines
}

/// Returns the completed fraction and its label: of the total updates if that is known, otherwise of the limit.
fn compute_progress(session: &Session) -> (f64, String) {
    let run = session.run();
    let counters = run.counters();
    if run.is_resumed() {
        return (1.0, "past the end".into());
    }
    if let Some(end) = session.playback.timeline.end() {
        let fraction = counters.updates as f64 / (end.updates + 1) as f64;
        let fraction = if counters == end { 1.0 } else { fraction };
        return (fraction, pluralize(end.updates, "update"));
    }
    let Progress {
        completed: completed_count,
        limit,
        unit,
    } = run.progress();
    (
        completed_count as f64 / limit as f64,
        format!("at most {}", pluralize(limit, unit)),
    )
}

fn draw_progress_bar(mut pane: Pane, session: &Session) {
    if session.document.is_default_sample() {
        let tour_hint = line!["New to this? Press ", "t".fg(KEY).bold(), " for a tour.  "];
        pane.take_left(tour_hint.width() as u16).draw(tour_hint);
    }
    let (fraction, label) = compute_progress(session);
    let track_width = pane.width().saturating_sub(label.len() + 1);
    let filled_width = (fraction.clamp(0.0, 1.0) * track_width as f64) as usize;
    let rest = "─".repeat(track_width - filled_width);
    pane.draw(line![
        "━".repeat(filled_width).fg(LINE),
        rest.fg(BORDER),
        " ",
        label.fg(DIM)
    ]);
}
