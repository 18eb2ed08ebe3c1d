//! The table view: one line per visit, as in a trace written by hand.

use ratatui::style::{Color, Stylize};

use crate::learn::{LoggedVisit, Problem, RunCounters};
use crate::report::visit_table::{Detail, Field};
use crate::tui::draw::Pane;
use crate::tui::draw::table::{TextColumn, sum_widths};
use crate::tui::draw::text::DETAILS;
use crate::tui::palette::{CURRENT, DIM, LINE, TEXT, get_class_colour};
use crate::tui::playback::Playback;
use crate::tui::views::view::{View, ViewContext};

/// The candidate column sets, from widest to narrowest.
const COLUMN_SETS: [&[Field]; 4] = {
    use Field::*;
    [
        &Field::ALL,
        &[Row, X, Y, Score, Verdict, Weights, Bias],
        &[Row, X, Y, Score, Verdict],
        &[Row, Y, Score, Verdict],
    ]
};

pub struct TableView;

impl View for TableView {
    fn draw(&self, mut pane: Pane, context: ViewContext) {
        let counters = context.run().counters();
        if counters.visits == 0 {
            return pane.write_wrapped("No row has been visited yet. The . key visits one.");
        }
        let mut visits: Vec<&LoggedVisit> = context.playback.timeline.recent_visits().collect();
        visits.drain(..visits.len().saturating_sub(pane.height() - 1));
        let pending = (!context.playback.is_animation_complete()).then_some(counters);

        // Select the most columns that fit while showing at least two components of each vector.
        let mut columns = Vec::new();
        'choices: for fields in COLUMN_SETS {
            for detail in DETAILS.into_iter().filter(|detail| detail.max_items >= 2) {
                columns = build_columns(context.problem(), fields, &visits, detail, pending);
                if sum_widths(&columns) <= pane.width() {
                    break 'choices;
                }
            }
        }
        pane.draw_table(&columns, visits.len().checked_sub(1));
    }

    fn replay_history(&self, playback: &mut Playback, height: u16) -> bool {
        playback.timeline.replay_visits(height.into())
    }
}

/// Builds the table's columns. The weights of the `pending` visit are blank until its animation completes.
pub fn build_columns(
    problem: &Problem,
    fields: &[Field],
    visits: &[&LoggedVisit],
    detail: Detail,
    pending: Option<RunCounters>,
) -> Vec<TextColumn> {
    let column = |&field: &Field| {
        let cells = visits.iter().map(|logged| {
            let mut text = field.format_cell(problem, logged, detail);
            if Some(logged.counters) == pending && matches!(field, Field::Weights | Field::Bias) {
                text = " ".repeat(text.len());
            }
            text.fg(select_cell_colour(field, problem, logged))
        });
        match TextColumn::new(field.format_heading(problem), cells) {
            column if field == Field::Verdict => column.left_aligned(),
            column => column,
        }
    };
    fields.iter().map(column).collect()
}

fn select_cell_colour(field: Field, problem: &Problem, logged: &LoggedVisit) -> Color {
    let is_mistake = logged.visit.is_mistake;
    match field {
        Field::Y => get_class_colour(problem.points().y(logged.visit.row)),
        Field::Verdict if is_mistake => CURRENT,
        Field::Weights | Field::Bias if is_mistake => LINE,
        Field::Epoch | Field::Verdict | Field::Weights | Field::Bias => DIM,
        Field::Row | Field::X | Field::Score => TEXT,
    }
}
