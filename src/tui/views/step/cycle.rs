//! Draws a short cycle: the weights after each update, joined in a loop.

use ratatui::macros::line;
use ratatui::style::{Style, Stylize};
use ratatui::text::Span;

use crate::learn::LoggedVisit;
use crate::tui::draw::Pane;
use crate::tui::draw::text::{DETAILS, select_first_fitting};
use crate::tui::palette::{CURRENT, KEY, LINE, TEXT, bold};
use crate::tui::views::view::ViewContext;
use crate::types::Weights;

/// Draws the cycle. The current weights equal those of epoch `since`.
pub fn draw(mut pane: Pane, context: ViewContext, since: u64) {
    let line = |connector: &'static str, cause: &str, weights: &Weights, style: Style| {
        let choices = DETAILS.map(|detail| {
            let weights = Span::styled(detail.format_unit(weights.first_unit()), style);
            line![connector.fg(KEY), format!("{cause:7}").fg(CURRENT), weights]
        });
        select_first_fitting(choices, pane.width())
    };
    let mut lines = vec![line(
        "╭▸ ",
        "",
        &context.run().snapped_weights(),
        bold(LINE),
    )];
    let is_in_cycle =
        |logged: &&LoggedVisit| logged.visit.is_mistake && logged.counters.epoch > since;
    let mut updates = context
        .playback
        .timeline
        .recent_visits()
        .filter(is_in_cycle)
        .peekable();
    while let Some(logged) = updates.next() {
        let cause = format!("row {}", logged.visit.row + 1);
        lines.push(match updates.peek() {
            Some(_) => line("│  ", &cause, &logged.weights, Style::new()),
            None => line("╰─ ", &cause, &logged.weights, bold(LINE)),
        });
    }
    pane.write_heading(lines);
    let explanation = "The weights have repeated. Space runs the cycle again.";
    pane.write(pane.wrap(explanation, TEXT));
}
