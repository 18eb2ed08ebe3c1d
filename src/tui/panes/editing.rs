//! Draws the point editor's panes: the training preview, the key list and the cursor status.

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Span;

use crate::report::messages;
use crate::theory::Analysis;
use crate::tui::draw::Pane;
use crate::tui::draw::text::{Lines, build_titled_frame, format_key_line, format_row_name};
use crate::tui::editor::Editor;
use crate::tui::keys;
use crate::tui::palette::{CURRENT, DIM, LINE, TEXT, bold, get_class_colour};
use crate::tui::preview::Preview;
use crate::types::number::format_exact;
use crate::types::{Classes, Label};

const PREVIEW_HEIGHT: usize = 7;

pub fn draw_side(mut pane: Pane, editor: &Editor) {
    let mut top = pane.take_top(PREVIEW_HEIGHT);
    top.draw_frame(build_titled_frame("on these points"));
    top.write(match &editor.preview {
        _ if editor.points().is_empty() => top.wrap("Click to add a point, or press + or -.", TEXT),
        Some(Ok(preview)) => format_preview_lines(&top, preview),
        Some(Err(reason)) => top.wrap(reason, CURRENT),
        None => Vec::new(),
    });

    let help = keys::EDITOR_KEYS.help();
    pane.draw_frame(build_titled_frame("keys"));
    pane.write(Vec::from_iter(
        help.iter().map(|(keys, help)| format_key_line(keys, help)),
    ));
}

fn format_preview_lines(pane: &Pane, preview: &Preview) -> Lines {
    let run = &preview.run;
    let boundary_noun = messages::select_boundary_noun(run.problem());
    let mut lines = match &preview.analysis {
        Some(Analysis::Separable(_) | Analysis::SeparableWithFixedBias) => {
            pane.wrap(&format!("A {boundary_noun} can separate them."), bold(LINE))
        }
        Some(analysis @ Analysis::Inseparable(_)) => {
            let rows = messages::format_row_numbers(analysis.witness_rows(), 6);
            let verdict = format!("No {boundary_noun} can separate them: see rows {rows}.");
            pane.wrap(&verdict, bold(CURRENT))
        }
        _ => Vec::new(),
    };
    let update_count = run.counters().updates;
    let status = match run.outcome() {
        Some(_) => messages::describe_status(run),
        None => format!("Still running at update {update_count}; Enter runs it all."),
    };
    lines.extend(pane.wrap(&status, TEXT));
    lines.extend(pane.wrap(&messages::describe_errors(&preview.errors), DIM));
    lines
}

pub fn draw_status(mut pane: Pane, editor: &Editor, classes: &Classes) {
    let format_point = |name: Span<'static>, x: &[f64], class_prefix: &str, y: Label| {
        let position = format!(
            "  {}  {class_prefix} ",
            messages::format_vector(x, format_exact, 2)
        );
        line![
            name,
            position,
            classes.format_legend(y).fg(get_class_colour(y)).bold()
        ]
    };
    let cursor = format_point(
        "cursor".bold(),
        &editor.cursor,
        "class",
        editor.selected_class,
    );
    let marked = editor.marked.map(|row| {
        let example = editor.points().example(row);
        format_point(format_row_name(row), example.x, "y =", example.y)
    });
    let mouse_hint = "A left click adds the selected class, and a right click the other class.";
    pane.write(vec![
        cursor,
        marked.unwrap_or_default(),
        line![mouse_hint.fg(DIM)],
    ]);
}
