//! Parses the colour markup of tour cards: `[r:red]`, `[b:blue]`, `[g:the boundary]`, `[y:the current row]`, `[k:a
//! key]`, `[*:a new term]` for bold, and `[=:an equation]`, which stays on one line. A test evaluates it.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::report::messages::{NO_BREAK_SPACE, wrap_text};
use crate::tui::palette::{CURRENT, KEY, LINE, TEXT, bold, get_class_colour};
use crate::types::Label;

pub fn parse_lines(markup: &str, width: usize) -> Vec<Line<'static>> {
    let mut letters: Vec<(char, Style)> = Vec::new();
    for segment in markup.split('[') {
        let (tagged_text, plain) = segment.split_once(']').unwrap_or(("", segment));
        let (tag, words) = tagged_text.split_once(':').unwrap_or_default();
        let space = if tag == "=" { NO_BREAK_SPACE } else { " " };
        letters.extend(
            words
                .replace(' ', space)
                .chars()
                .map(|letter| (letter, select_style(tag))),
        );
        letters.extend(plain.chars().map(|letter| (letter, Style::new())));
    }
    let text: String = letters.iter().map(|(letter, _)| letter).collect();
    // Wrapping removes only spaces, so the other characters still align with their styles.
    let mut styles = letters
        .into_iter()
        .filter(|(letter, _)| !letter.is_whitespace())
        .map(|(_, style)| style);
    let mut build_span = |letter: char| {
        let style = if letter == ' ' { None } else { styles.next() };
        Span::styled(letter.to_string(), style.unwrap_or_default())
    };
    wrap_text(&text, width)
        .iter()
        .map(|line| line.chars().map(&mut build_span).collect())
        .collect()
}

fn select_style(tag: &str) -> Style {
    bold(match tag {
        "r" => get_class_colour(Label::POSITIVE),
        "b" => get_class_colour(Label::NEGATIVE),
        "g" => LINE,
        "y" => CURRENT,
        "k" => KEY,
        _ => TEXT,
    })
}
