//! Draws the tour's card and its chapter progress bar.

use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Clear;

use crate::tui::draw::Pane;
use crate::tui::draw::text::{build_titled_frame, format_title};
use crate::tui::layout::MAX_CARD_TEXT_WIDTH;
use crate::tui::palette::{BORDER, CURRENT, KEY, TEXT, bold};
use crate::tui::tour::{self, Tour};

pub fn draw(mut pane: Pane, tour: &Tour) {
    let (number, chapter) = tour.chapter();
    let mut block = build_titled_frame(&format!("{} {chapter}", number + 1)).border_style(KEY);
    if tour.pending_task().is_some() {
        let prompt = format_title("your turn", bold(CURRENT)).right_aligned();
        block = block.border_style(CURRENT).title_bottom(prompt);
    }
    pane.draw_frame(block);
    pane.write(tour.format_lines(pane.width().min(MAX_CARD_TEXT_WIDTH), pane.theme));
}

pub fn draw_chapters(mut pane: Pane, tour: &Tour) {
    let width = pane.width();
    let find_card_at = |column: usize| column * tour::get_cards().len() / width;
    let cells = (0..width).map(|column| {
        let card = find_card_at(column);
        let next = find_card_at(column + 1);
        if next != card && tour::list_chapters().any(|(first, _)| first == next) {
            " ".fg(TEXT)
        } else if card <= tour.index {
            "━".fg(KEY)
        } else {
            "─".fg(BORDER)
        }
    });
    pane.draw(Clear);
    pane.draw(Line::from_iter(cells));
}
