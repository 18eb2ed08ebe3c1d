//! Lists with a cursor, which several dialogs share.

use super::super::keys::{Input, Key};
use crate::tui::draw::Pane;
use crate::tui::palette::{KEY, bold};
use ratatui::style::{Color, Style};
use ratatui::text::Span;
use ratatui::widgets::{List, ListState, StatefulWidget};

pub fn build_menu(entries: impl Iterator<Item = String>) -> List<'static> {
    List::new(entries).highlight_style(bold(KEY).reversed())
}

pub fn move_index(index: usize, offset: isize, count: usize) -> usize {
    index
        .saturating_add_signed(offset)
        .min(count.saturating_sub(1))
}

/// Returns the next index after `index` whose name begins with the typed letter, or `index` if there is none.
pub fn find_by_initial(
    index: usize,
    input: &Input,
    count: usize,
    name: impl Fn(usize) -> String,
) -> usize {
    let Input::Key(Key::Char(letter)) = input else {
        return index;
    };
    let letter = letter.to_lowercase().to_string();
    let mut others = (1..=count).map(|offset| (index + offset) % count);
    let has_initial = |name: String| name.trim_start_matches('\'').starts_with(&letter);
    let matching_index = others.find(|&other| has_initial(name(other).to_lowercase()));
    matching_index.unwrap_or(index)
}

/// Draws `list`, scrolled so that `cursor` is near the middle. Arrows indicate hidden entries.
pub fn draw_list(mut pane: Pane, list: List, cursor: usize) {
    let last_offset = list.len().saturating_sub(pane.height());
    let offset = cursor.saturating_sub(pane.height() / 2).min(last_offset);
    let mut state = ListState::default()
        .with_offset(offset)
        .with_selected(Some(cursor));
    StatefulWidget::render(list, pane.area, pane.buffer, &mut state);
    let format_scroll_hint =
        |text| Span::styled(text, Style::reset().dim()).into_right_aligned_line();
    if offset > 0 {
        pane.draw(format_scroll_hint(" ↑ more"));
    }
    if offset < last_offset {
        pane.take_bottom(1).draw(format_scroll_hint(" ↓ more"));
    }
}

/// Writes `text` in at most `height` lines at the bottom of `pane`, below a blank line.
pub fn draw_description(pane: &mut Pane, text: &str, height: usize, colour: Color) {
    let lines = pane.wrap(text, colour);
    pane.take_bottom(height.min(pane.height() / 2)).write(lines);
    pane.take_bottom(1);
}
