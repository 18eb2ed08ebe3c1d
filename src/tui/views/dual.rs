//! The dual form: α for each row, and the current row's score as a sum over them.

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::learn::{Dual, ModelFamily, Problem, Run};
use crate::report::messages;
use crate::tui::draw::Pane;
use crate::tui::draw::table::{TextColumn, sum_widths};
use crate::tui::draw::text::{DETAILS, select_first_fitting};
use crate::tui::palette::{CURRENT, DIM, LINE, TEXT, get_class_colour};
use crate::tui::views::view::{PlotOverlay, View, ViewContext};
use crate::types::number::format_significant;
use crate::types::{dot, pluralize};

#[derive(Default)]
pub struct DualView {
    /// The scroll position, as an index among the rows sorted by α.
    first_row: usize,
}

impl View for DualView {
    fn draw(&self, mut pane: Pane, context: ViewContext) {
        let run = context.run();
        let family = run.problem().family();
        let Some(dual) = Dual::from_run(run).filter(|_| applies_to(run.problem())) else {
            return pane.write_wrapped(
                "The dual form is for two classes. Open the data with --classes to choose two.",
            );
        };
        let current = run.last_visit().map(|visit| visit.row);
        let mut lines = Vec::from_iter(
            (family == ModelFamily::Binary).then(|| format_weights_line(run, pane.width())),
        );
        lines.extend(current.map(|row| format_score_line(run, row, pane.width())));
        if !context.playback.is_animation_complete() {
            lines.fill(Line::default());
        }
        if pane.height() >= 14 {
            let product = family.operations().terms().product_label;
            let legend = format!(
                "α is the learning rate times a row's updates. G[j] is its {product} with row j."
            );
            lines.extend(pane.wrap(&legend, DIM));
        }
        pane.write_caption(lines);

        let available_height = pane.height().saturating_sub(1);
        let support_row_count = dual.support_rows().count();
        let mut rows = Vec::new();
        if support_row_count <= available_height {
            rows = dual.find_top_rows(available_height);
            if dual.update_counts.len() <= available_height {
                rows.extend(
                    (0..dual.update_counts.len()).filter(|&row| dual.update_counts[row] == 0),
                );
            }
        } else if available_height > 1 {
            let first = self.first_row.min(support_row_count + 1 - available_height);
            let last = first + available_height - 1;
            rows = dual.find_top_rows(last).split_off(first);
            let scroll_hint = format!(
                "{} to {last} of {}  ↑ ↓",
                first + 1,
                pluralize(support_row_count, "row")
            );
            pane.write_caption(vec![scroll_hint.fg(DIM).into()]);
        }
        let columns = build_columns(run, &dual, &rows, pane.width());
        pane.draw_table(&columns, rows.iter().position(|&row| Some(row) == current));
    }

    fn build_overlay<'a>(&self, context: ViewContext<'a>, _height: u16) -> PlotOverlay<'a> {
        PlotOverlay {
            update_counts: Dual::from_run(context.run()).map(|dual| dual.update_counts),
            ..PlotOverlay::default()
        }
    }

    fn scroll(&mut self, offset: isize, run: &Run, height: u16) -> bool {
        let row_count = Dual::from_run(run).map_or(0, |dual| dual.support_rows().count());
        // The border, the headings and the lines below the table take 9 lines.
        let visible_count = usize::from(height.saturating_sub(9).max(1));
        self.first_row = self
            .first_row
            .saturating_add_signed(offset)
            .min(row_count.saturating_sub(visible_count));
        true
    }
}

pub fn applies_to(problem: &Problem) -> bool {
    match problem.family() {
        ModelFamily::Binary | ModelFamily::Kernel => true,
        ModelFamily::Multiclass => false,
    }
}

/// Formats the weights in dual form, such as `w = Σ α·y·x = (1, 1)`.
fn format_weights_line(run: &Run, width: usize) -> Line<'static> {
    let formula = if run.problem().initial_weights().has_boundary() {
        "w = initial w + Σ α·y·x = "
    } else {
        "w = Σ α·y·x = "
    };
    let weights = run.snapped_weights();
    let vectors = DETAILS.map(|detail| detail.format_vector(weights.first_unit().w));
    select_first_fitting(vectors.map(|w| line![formula, w.fg(LINE).bold()]), width)
}

/// Formats the score of `row` under the current weights, such as `row 3: Σ α·y·G + b = 2 - 3 = -1`.
fn format_score_line(run: &Run, row: usize, width: usize) -> Line<'static> {
    let score = run.rescore_row(row).score;
    let bias = run.snapped_weights().first_unit().b;
    let initial_weights = run.problem().initial_weights();
    let initial_term = dot(initial_weights.first_unit().w, run.points().x(row));
    let mut formula = "Σ α·y·G".to_owned();
    let mut numbers = format_significant(score - bias - initial_term, 5);
    if initial_weights.has_boundary() {
        formula += " + initial w·x";
        numbers += &messages::format_signed_term(initial_term);
    }
    let sums = [
        format!(
            "{formula} + b = {numbers}{} = ",
            messages::format_signed_term(bias)
        ),
        format!("{formula} + b = "),
        String::new(),
    ];
    let name = format!("row {}: ", row + 1).fg(CURRENT);
    let choices = sums.map(|sum| line![name.clone(), sum, format_significant(score, 5).bold()]);
    select_first_fitting(choices, width)
}

fn build_columns(run: &Run, dual: &Dual, rows: &[usize], width: usize) -> Vec<TextColumn> {
    let points = run.points();
    let current = run.last_visit().map(|visit| visit.row);
    let rows = || rows.iter().copied();
    let select_row_colour = |row| if Some(row) == current { CURRENT } else { TEXT };
    let numbers = rows().map(|row| (row + 1).to_string().fg(select_row_colour(row)));
    let signs = rows().map(|row| {
        points
            .y(row)
            .sign_text()
            .fg(get_class_colour(points.y(row)))
    });
    let alphas = Vec::from_iter(rows().map(|row| Some(dual.row_alpha(row))));
    let mut columns = vec![
        TextColumn::new("row", numbers),
        TextColumn::new("y", signs),
        TextColumn::from_numbers("α", &alphas, 6),
    ];

    // Show the whole Gram matrix if it fits, otherwise only the current row's column.
    let build_gram_column = |other: usize| {
        let entries = Vec::from_iter(rows().map(|row| Some(dual.compute_gram_entry(row, other))));
        TextColumn::from_numbers(format!("G[{}]", other + 1), &entries, 6)
    };
    let mut products = Vec::new();
    if rows().len() == points.len() {
        products.extend((0..points.len()).map(build_gram_column));
    }
    if products.is_empty() || sum_widths(&columns) + sum_widths(&products) >= width {
        products = Vec::from_iter(current.map(build_gram_column));
    }
    columns.extend(products);

    if let Some(current) = current {
        let compute_term = |row| {
            // A row with α = 0 adds nothing, even if its Gram entry has overflowed.
            let coefficient = dual.row_alpha(row) * points.y(row).sign();
            Some(if coefficient == 0.0 {
                0.0
            } else {
                coefficient * dual.compute_gram_entry(row, current)
            })
        };
        let terms = Vec::from_iter(rows().map(compute_term));
        columns.push(TextColumn::from_numbers("α·y·G", &terms, 7));
        if sum_widths(&columns) > width {
            columns.pop();
        }
    }
    let details = DETAILS.iter().filter(|detail| detail.max_items >= 2);
    let mut x_columns = details
        .map(|item| TextColumn::new("x", rows().map(|row| item.format_vector(points.x(row)))));
    if let Some(column) = x_columns.find(|column| sum_widths(&columns) + column.width() < width) {
        columns.insert(1, column);
    }
    columns
}
