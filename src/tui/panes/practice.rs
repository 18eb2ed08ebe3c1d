//! Draws the practice panes: the statement with its table, the feedback, and the prompt with the input field.

use ratatui::macros::line;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use crate::exercise::{Question, TextTable};
use crate::learn::Run;
use crate::report::messages::{self, update_errors};
use crate::tui::draw::Pane;
use crate::tui::draw::table::TextColumn;
use crate::tui::draw::text::{
    FRAME_HEIGHT, FRAME_WIDTH, Lines, build_frame, build_titled_frame, format_row_name,
    format_title, truncate_to_width, wrap_paragraph,
};
use crate::tui::palette::{CURRENT, DIM, KEY, LINE, TEXT, bold, get_class_colour};
use crate::tui::practice::{Feedback, Practice};
use crate::tui::theme::Theme;
use crate::types::{Example, escape_control_codes};

/// The statement is hidden if it would leave the table fewer lines than this, including its heading.
const MIN_TABLE_HEIGHT: usize = 5;
/// The maximum width of a line of text, however wide the pane is.
const MAX_TEXT_WIDTH: usize = 72;
/// The width that the other columns of a table may need beside its widest one.
const OTHER_COLUMNS_WIDTH: usize = 19;

/// Draws the side panes. `run` is at the latest answered visit. `shows_statement` is false under a tour card.
pub fn draw_side(mut pane: Pane, practice: &Practice, run: &Run, shows_statement: bool) {
    let (text_width, theme) = ((pane.width() - FRAME_WIDTH).min(MAX_TEXT_WIDTH), pane.theme);
    let wrap = |text: &String| wrap_paragraph(&theme.spell_out_symbols(text), text_width, TEXT);
    let statement = if shows_statement {
        wrap(&practice.format_statement())
    } else {
        Lines::new()
    };
    let table = practice.build_table();
    let feedback = describe_feedback(practice, run);
    let feedback_lines = Vec::from_iter(
        feedback
            .iter()
            .flat_map(|(.., paragraphs)| paragraphs)
            .flat_map(wrap),
    );
    let feedback_height = feedback
        .as_ref()
        .map_or(0, |_| feedback_lines.len() + FRAME_HEIGHT);

    let available_height = pane.height().saturating_sub(feedback_height + FRAME_HEIGHT);
    let table_height = table.rows.len() + 1;
    let statement_height =
        match available_height.checked_sub(statement.len() + table_height.min(MIN_TABLE_HEIGHT)) {
            _ if statement.is_empty() => 0,
            None => 0,
            // A blank line follows the statement if there is space for it.
            Some(spare_height) => statement.len() + spare_height.min(1),
        };
    if available_height > 1 {
        let height = (statement_height + table_height).min(available_height) + FRAME_HEIGHT;
        let mut upper = pane.take_top(if feedback.is_some() {
            height
        } else {
            pane.height()
        });
        upper.draw_frame(build_titled_frame(
            practice
                .id
                .map_or("The learning rule", |id| id.topic().title),
        ));
        upper.take_top(statement_height).write(statement);
        draw_table(upper, &table);
    }
    if let Some((title, colour, _)) = feedback {
        pane.draw_frame(build_frame().title(format_title(title, bold(colour))));
        pane.write(feedback_lines);
    }
}

/// Returns the title, the colour and the paragraphs of the feedback pane.
fn describe_feedback(practice: &Practice, run: &Run) -> Option<(&'static str, Color, Vec<String>)> {
    let question = practice.current_question()?;
    Some(match &practice.feedback {
        _ if practice.is_over() && question.visit.is_none() => {
            ("correct", LINE, question.solution.clone())
        }
        _ if practice.is_over() => {
            let status = match run.outcome() {
                Some(_) => messages::describe_status(run),
                None => "The run continues, but that is enough by hand.".into(),
            };
            (
                "done",
                LINE,
                vec![practice.compute_score().format_summary(), status],
            )
        }
        Feedback::None => return None,
        Feedback::Error(message) => ("incorrect: try again", CURRENT, vec![message.clone()]),
        Feedback::Hint => ("hint", KEY, vec![question.hint.clone()]),
        Feedback::Solution => ("solution", KEY, question.solution.clone()),
    })
}

/// Draws the score of each topic of a finished exam.
pub fn draw_exam_results(mut pane: Pane, practice: &Practice) {
    pane.draw_frame(build_frame().title(format_title("your results", bold(LINE))));
    let results = practice.collect_results();
    let mut lines = Vec::from_iter(
        results
            .0
            .iter()
            .map(|(topic, score)| format!("{topic:<11} {score}").into()),
    );
    lines.push(Line::default());
    lines.extend(pane.wrap(
        "Only a first attempt without the solution counts. The topic rule counts each visit.",
        DIM,
    ));
    pane.write(lines);
}

/// Draws as many of the last rows of `table` as fit.
fn draw_table(mut pane: Pane, table: &TextTable) {
    let rows = &table.rows[table
        .rows
        .len()
        .saturating_sub(pane.height().saturating_sub(1))..];
    let max_cell_width = pane.width().saturating_sub(OTHER_COLUMNS_WIDTH);
    let format_cell = |text: &str| match text {
        "✓" => "✓".fg(LINE).bold(),
        "✗" => "✗".fg(CURRENT).bold(),
        _ => truncate_to_width(&escape_control_codes(text), max_cell_width).into(),
    };
    let build_column = |(index, heading): (usize, &String)| {
        TextColumn::new(heading, rows.iter().map(|row| format_cell(&row[index])))
    };
    pane.draw_table(
        &Vec::from_iter(table.headings.iter().enumerate().map(build_column)),
        None,
    );
}

/// Returns the lines below the plot: the givens, the prompt and the input field, or else the offer of another exercise.
pub fn format_prompt(pane: &Pane, practice: &Practice, run: &Run, is_in_tour: bool) -> Lines {
    let Some(question) = practice.pending_question() else {
        let offer = match practice.exam_id() {
            _ if is_in_tour => "",
            Some(id) if !id.is_last_of_set() => "Press n for the next question.",
            Some(_) => "The exam is over. Press n for another exam, or t for the list of topics.",
            None => "Press n for the next exercise, or t for the list of topics.",
        };
        let mut lines = Vec::from_iter(
            practice
                .current_question()
                .map(|question| question.givens.clone().fg(LINE).into()),
        );
        lines.extend(pane.wrap(offer, bold(TEXT)));
        return lines;
    };
    let mut lines = vec![format_givens(question, run)];
    lines.extend(pane.wrap(&pane.theme.spell_out_symbols(&question.prompt), bold(TEXT)));
    lines.push(format_input_line(
        question,
        practice,
        pane.width(),
        pane.theme,
    ));
    lines
}

fn format_givens(question: &Question, run: &Run) -> Line<'static> {
    match question.visit {
        Some(visit) => format_question(run, visit.row),
        None => question.givens.clone().fg(LINE).bold().into(),
    }
}

fn format_input_line(
    question: &Question,
    practice: &Practice,
    width: usize,
    theme: Theme,
) -> Line<'static> {
    let label = truncate_to_width(&theme.spell_out_symbols(&question.answer_format), width / 2);
    let mut line = line![format!("{label}: ").fg(KEY)];
    line.extend(
        practice
            .field
            .format_line(width.saturating_sub(line.width())),
    );
    line
}

/// Formats `row` and the current weights, before the row is visited.
pub fn format_question(run: &Run, row: usize) -> Line<'static> {
    let Example { x, y, .. } = run.points().example(row);
    let weights = update_errors::format_weights(run.weights().as_slice());
    line![
        format_row_name(row),
        format!(
            "  x = {}",
            messages::format_vector(x, update_errors::format_number, 5)
        ),
        format!("  y = {}", y.sign_text()).fg(get_class_colour(y)),
        format!("   {weights}").fg(LINE).bold(),
    ]
}
