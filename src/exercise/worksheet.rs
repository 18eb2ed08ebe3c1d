//! Writes exercises as a Markdown worksheet.

use std::io::{self, Write};

use super::catalog::TopicSet;
use super::interface::Exercise;
use super::table::TextTable;

const BLANK_WIDTH: usize = 30;

/// Writes the exercises of `topics`, with their worked solutions if `has_key`. The output does not show `seed`.
pub fn write_worksheet(
    out: &mut dyn Write,
    topics: TopicSet,
    seed: u64,
    has_key: bool,
) -> io::Result<()> {
    let noun = if topics.is_exam() { "exam" } else { "exercise" };
    if has_key {
        writeln!(out, "# Perceptron {noun}: key")?;
    } else {
        writeln!(out, "# Perceptron {noun}\n\nName: {}", format_blank())?;
    }
    for id in topics.list_exercises(seed) {
        let number = if topics.is_exam() {
            format!("{}. ", id.index + 1)
        } else {
            String::new()
        };
        writeln!(out, "\n## {number}{}\n", id.topic().title)?;
        write_exercise(out, &*id.generate_exercise(), has_key)?;
    }
    Ok(())
}

fn write_exercise(out: &mut dyn Write, exercise: &dyn Exercise, has_key: bool) -> io::Result<()> {
    let question = exercise.to_paper_question();
    writeln!(out, "{}", exercise.format_statement())?;
    write_table(out, &exercise.build_data_table())?;
    if !question.givens.is_empty() {
        writeln!(out, "\nGiven: {}.", question.givens)?;
    }
    writeln!(out, "\n**{}**", question.prompt)?;
    if let Some(table) = exercise.build_answer_table(has_key) {
        write_table(out, &table)?;
    }
    if !has_key {
        return writeln!(
            out,
            "\nAnswer ({}): {}",
            question.answer_format,
            format_blank()
        );
    }
    writeln!(out)?;
    for step in &question.solution {
        writeln!(out, "- {step}")?;
    }
    writeln!(
        out,
        "\nAnswer ({}): **{}**",
        question.answer_format, question.answer
    )
}

fn write_table(out: &mut dyn Write, table: &TextTable) -> io::Result<()> {
    writeln!(out, "\n| {} |", table.headings.join(" | "))?;
    writeln!(out, "|{}", ":-:|".repeat(table.headings.len()))?;
    for row in &table.rows {
        writeln!(out, "| {} |", row.join(" | "))?;
    }
    Ok(())
}

fn format_blank() -> String {
    "_".repeat(BLANK_WIDTH)
}
