//! Draws the perceptron as a neuron: a row's inputs, the weights, the weighted sum and the activation.

use std::collections::HashSet;

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use crate::config::Tie;
use crate::learn::{Problem, predict_class};
use crate::tui::draw::text::{Lines, pad_to_width};
use crate::tui::palette::{BORDER, CURRENT, DIM, LINE, get_class_colour};
use crate::types::Weights;
use crate::types::number::format_to_width;

/// The width of the diagram, excluding the feature names.
const FIXED_WIDTH: usize = 32;
const MAX_NAME_WIDTH: usize = 13;

/// Returns the diagram in at most `height` lines; `height` must be at least 5. Inputs that do not fit are omitted. If
/// `score` is `None`, the sum and the activation are hidden.
pub fn format_diagram(
    problem: &Problem,
    weights: &Weights,
    row: usize,
    score: Option<f64>,
    [width, height]: [usize; 2],
) -> Lines {
    let names = &problem.feature_map.features;
    let x = problem.points().x(row);
    let unit = weights.first_unit();
    let visible_input_count = if x.len() + 2 <= height {
        x.len()
    } else {
        height.saturating_sub(3)
    };
    let format_input = |j: usize| {
        [
            names[j].to_string(),
            format_to_width(x[j], 5),
            format_to_width(unit.w[j], 6),
        ]
    };
    let mut inputs: Vec<[String; 3]> = (0..visible_input_count).map(format_input).collect();
    if visible_input_count < x.len() {
        inputs.push(["…"; 3].map(String::from));
    }
    inputs.push(["bias".into(), "1".into(), format_to_width(unit.b, 6)]);

    let max_name_width = inputs.iter().map(|[name, ..]| name.width()).max();
    let available_width = width.saturating_sub(FIXED_WIDTH).min(MAX_NAME_WIDTH);
    let name_width = max_name_width.unwrap_or(0).min(available_width);
    // Names that truncate to the same text are replaced by x1, x2 and so on.
    let truncated_names = HashSet::<String>::from_iter(
        inputs
            .iter()
            .map(|[name, ..]| pad_to_width(name, name_width)),
    );
    if truncated_names.len() < inputs.len() {
        for ([name, ..], number) in inputs.iter_mut().zip(1..=visible_input_count) {
            *name = format!("x{number}");
        }
    }
    let heading = " ".repeat(name_width) + "inputs  weights      score class";
    let mut lines = vec![heading.fg(DIM).into()];
    let last = inputs.len() - 1;
    for (index, [name, x, w]) in inputs.into_iter().enumerate() {
        let connector = match index {
            0 if last == 1 => " ─┼─ ",
            0 => " ─╮",
            _ if index == last => " ─╯",
            _ if index == last / 2 => " ─┼─ ",
            _ => " ─┤",
        };
        let mut line = line![
            pad_to_width(&name, name_width).fg(DIM),
            format!("{x:>6}").fg(CURRENT),
            " × ".fg(DIM),
            format!("{w:>6}").fg(LINE),
            connector.fg(BORDER)
        ];
        if index == last / 2 {
            line.extend(format_output(score, problem.options.tie));
        }
        lines.push(line);
    }
    lines
}

fn format_output(score: Option<f64>, tie: Tie) -> [Span<'static>; 3] {
    if score.is_some_and(|score| !score.is_finite()) {
        return ["overflow".fg(CURRENT).bold(), "".into(), "".into()];
    }
    let sum = score.map_or("?".into(), |score| format_to_width(score, 6));
    let sign = match score.map(|score| predict_class(&[score], tie)) {
        None => "?".into(),
        Some(None) => "tie".into(),
        Some(Some(label)) => label.sign_text().fg(get_class_colour(label)).bold(),
    };
    [format!("{sum:>6}").bold(), " ▸ ".fg(BORDER), sign]
}
