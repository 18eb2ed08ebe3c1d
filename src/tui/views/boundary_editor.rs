//! The boundary editor's view: how the boundary scores the first misclassified row.

use super::neuron;
use crate::check::WorkedVisit;
use crate::learn::Problem;
use crate::tui::draw::Pane;
use crate::tui::palette::{LINE, TEXT, bold};
use crate::types::{RowSet, Weights, pluralize};

pub fn draw(mut pane: Pane, problem: &Problem, weights: &Weights, misclassified_rows: &RowSet) {
    let row = misclassified_rows.iter().next().unwrap_or(0);
    let visit = WorkedVisit::new(problem, weights.as_slice(), row);

    pane.write_heading(neuron::format_diagram(
        problem,
        weights,
        row,
        Some(visit.score),
        [pane.width(), 5],
    ));
    if misclassified_rows.is_empty() {
        return pane.write(pane.wrap("This boundary classifies every row correctly.", bold(LINE)));
    }
    let count = pluralize(misclassified_rows.len(), "row");
    let y = visit.y.sign_text();
    let text = format!(
        "This boundary misclassifies {count}. Row {} is one: its class is {y}.",
        row + 1
    );
    pane.write(pane.wrap(&text, TEXT));
}
