//! `check` as text.

use std::io::{self, Write};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{PAGE_WIDTH, write_initial_weights, write_paragraph, write_title};
use crate::check::{BiasPosition, Change, CheckReport, Finding, Granularity, Verdict, WorkedVisit};
use crate::learn::{Problem, Run};
use crate::report::checked::{Checked, CheckedFile};
use crate::report::messages;
use crate::report::messages::update_errors::{
    describe_update_error, format_number, format_weights,
};
use crate::report::messages::verdicts::{
    describe_changes, describe_conventions, describe_qualifiers, summarize_file,
};
use crate::types::numeral::DecimalMark;
use crate::types::{escape_control_codes, join_truncated, number, pluralize};

/// More findings than this would obscure the first.
const MAX_SHOWN_FINDING_COUNT: usize = 3;
const MAX_EXCERPT_LINE_COUNT: usize = 4;

/// `run` is the finished run under the given options, and `work_command` checks a whole trace.
pub fn write_answer_report(
    out: &mut dyn Write,
    run: &Run,
    checked: &Checked,
    work_command: &str,
) -> io::Result<()> {
    let report = &checked.report;
    let answer = &report.verification.last_weights;
    write_title(out, &run.problem().data)?;
    write_initial_weights(out, run.problem())?;
    writeln!(out, "{}", messages::describe_status(run))?;
    writeln!(
        out,
        "  it ends on  {}",
        format_weights(
            run.remove_rounding_error(&run.selected_weights())
                .as_slice()
        )
    )?;
    writeln!(out, "  you have    {}", format_weights(answer))?;
    match report.misclassified_count {
        0 => writeln!(out, "Your weights classify every row correctly.\n")?,
        count => writeln!(
            out,
            "Your weights misclassify {count} of {}.\n",
            pluralize(run.points().len(), "row")
        )?,
    }

    if let Some(best) = report.matches.first() {
        let qualifiers = describe_qualifiers(best);
        if report.verdict == Verdict::Correct {
            return write_command(
                out,
                &format!("That is your answer{qualifiers}. To watch the run:"),
                &checked.commands[0],
            );
        }
        // Only the matches with the fewest changes are plausible.
        let matches = report.matches.iter().take_while(|matched_run| {
            matched_run.conventions().count() == best.conventions().count()
        });
        let prefixes = ["One possibility: you get yours", "Or"];
        for ((matched_run, command), prefix) in matches.zip(&checked.commands).zip(prefixes) {
            let text = format!(
                "{prefix} if {}{}.",
                describe_changes(matched_run.conventions()),
                describe_qualifiers(matched_run)
            );
            write_command(out, &text, command)?;
        }
    } else if answer == run.problem().initial_weights().as_slice() {
        write_paragraph(
            out,
            "Your answer equals the initial weights, so it seems that no update was made. A score of 0 may have been taken as correct.",
        )?;
    } else {
        write_paragraph(out, "No common convention gives your weights.")?;
        if report.cut_short_count > 0 {
            writeln!(
                out,
                "To bound the work, {} could not be followed to the end.",
                pluralize(report.cut_short_count, "long run")
            )?;
        }
    }
    writeln!(out)?;
    let advice = "To find the line where your work differs, write down your weights after each update, one line for each, and run:";
    write_command(out, advice, work_command)
}

fn write_command(out: &mut dyn Write, text: &str, command: &str) -> io::Result<()> {
    write_paragraph(out, text)?;
    writeln!(out, "  {command}")
}

/// Writes a line for each file, and then the count of each verdict.
pub fn write_class_report(
    out: &mut dyn Write,
    problem: &Problem,
    files: &[CheckedFile],
) -> io::Result<()> {
    write_title(out, &problem.data)?;
    let names: Vec<String> = files.iter().map(|file| file.name.to_string()).collect();
    let name_width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    for (file, name) in files.iter().zip(&names) {
        let padding = " ".repeat(name_width - name.width());
        let line = format!(
            "{name}{padding}  {:<10}  {}",
            file.verdict().name(),
            escape_control_codes(&summarize_file(file))
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    let verdicts = [
        Verdict::Correct,
        Verdict::Convention,
        Verdict::Incomplete,
        Verdict::Incorrect,
        Verdict::Unreadable,
    ];
    let counts = verdicts.into_iter().filter_map(|verdict| {
        let count = files
            .iter()
            .filter(|file| file.verdict() == verdict)
            .count();
        (count > 0).then(|| format!("{count} {}", verdict.name()))
    });
    writeln!(
        out,
        "\n{}: {}.",
        pluralize(files.len(), "file"),
        join_truncated(counts, usize::MAX)
    )
}

pub fn write_work_report(
    out: &mut dyn Write,
    problem: &Problem,
    checked: &Checked,
) -> io::Result<()> {
    let report = &checked.report;
    write_title(out, &problem.data)?;
    if report.has_adopted_start {
        let weights = format_weights(report.problem.initial_weights().as_slice());
        writeln!(out, "Initial weights, from your work: {weights}\n")?;
    } else {
        write_initial_weights(out, problem)?;
    }
    write_paragraph(out, &describe_parsing(checked))?;
    for (number, line, spans) in checked.excerpt.iter().take(MAX_EXCERPT_LINE_COUNT) {
        write_excerpt_line(out, *number, line, spans)?;
    }
    writeln!(out)?;
    if report.verdict == Verdict::Incorrect {
        write_errors(out, report)?;
    } else {
        write_match(out, checked)?;
    }
    writeln!(out, "\nVerdict: {}", report.verdict.name())
}

fn describe_parsing(checked: &Checked) -> String {
    let report = &checked.report;
    let w = match report.problem.points().feature_count() {
        count @ ..=3 => join_truncated((1..=count).map(|index| format!("w{index}")), 3),
        count => format!("w1 to w{count}"),
    };
    let has_threshold = report
        .matches
        .first()
        .is_some_and(|found| found.changes.contains(&Change::Threshold));
    let bias = if has_threshold { "-b" } else { "b" };
    let names = match report.trace.bias_position {
        BiasPosition::Last => format!("{w}, {bias}"),
        BiasPosition::First => format!("{bias}, {w}"),
        BiasPosition::Absent => format!("{w} with no bias"),
    };
    let timing = match report.granularity {
        Granularity::Updates => "after each update",
        Granularity::Epochs => "after each epoch",
        Granularity::SomeEpochs => "after some epochs",
        Granularity::Result => "at the end",
    };
    let commas = if report.trace.decimal_mark == DecimalMark::Comma {
        ", with decimal commas"
    } else {
        ""
    };
    let used_lines = pluralize(report.trace.used_line_count, "line");
    format!(
        "Read {used_lines} as {names} {timing}{commas}, and ignored {}:",
        checked.ignored_line_count
    )
}

/// Writes the part of `line` that holds `spans`, with a caret under each of their characters.
fn write_excerpt_line(
    out: &mut dyn Write,
    number: usize,
    line: &str,
    spans: &[Range<usize>],
) -> io::Result<()> {
    let prefix = format!("  line {number}: ");
    let max_width = PAGE_WIDTH - prefix.len() - 3;
    let first_end = spans.first().map_or(0, |span| span.end);
    let last_end = spans.last().map_or(0, |span| span.end);
    let start = line.floor_char_boundary(
        last_end
            .saturating_sub(max_width)
            .min(first_end.saturating_sub(max_width / 3)),
    );
    let (mut text, mut carets) = (String::new(), String::new());
    for (offset, char) in line[start..].char_indices() {
        if text.width() >= max_width {
            text += "...";
            break;
        }
        let visible = if char == '\t' {
            " ".into()
        } else {
            escape_control_codes(&char.to_string())
        };
        let is_weight = spans.iter().any(|span| span.contains(&(start + offset)));
        carets += &(if is_weight { "^" } else { " " }).repeat(visible.width());
        text += &visible;
    }
    writeln!(
        out,
        "{prefix}{}\n{}{}",
        text.trim_end(),
        " ".repeat(prefix.len()),
        carets.trim_end()
    )
}

fn write_match(out: &mut dyn Write, checked: &Checked) -> io::Result<()> {
    let report = &checked.report;
    let Some(matched_run) = report.matches.first() else {
        return Ok(());
    };
    let subject = if matched_run.is_result_only {
        "These weights follow"
    } else {
        "Every line follows"
    };
    let qualifiers = describe_qualifiers(matched_run);
    let text = match describe_conventions(matched_run) {
        conventions if conventions.is_empty() => format!("{subject} correctly{qualifiers}."),
        conventions => format!(
            "{subject} correctly if {conventions}{qualifiers}. If your course defines it so, there is no error."
        ),
    };
    if matched_run
        .changes
        .iter()
        .any(|change| matches!(change, Change::EndsOn(_)))
    {
        write_paragraph(out, &text)?;
    } else {
        write_command(
            out,
            &format!("{text} To watch the run:"),
            &checked.commands[0],
        )?;
    }
    match report.verification.next_mistake {
        Some(row) => writeln!(
            out,
            "Your work stops before the run does: row {} is still a mistake.",
            row + 1
        ),
        None if !matched_run.is_finished() => writeln!(
            out,
            "Your work stops before the run does, after update {}.",
            report.verification.update_count
        ),
        None => Ok(()),
    }
}

fn write_errors(out: &mut dyn Write, report: &CheckReport) -> io::Result<()> {
    let verification = &report.verification;
    let max_count = if report.bug.is_some() {
        1
    } else {
        MAX_SHOWN_FINDING_COUNT
    };
    let (visible_findings, hidden_findings) = verification
        .findings
        .split_at(max_count.min(verification.findings.len()));
    for (index, finding) in visible_findings.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_finding(out, report, finding, index == 0)?;
    }
    let hidden_count = verification.error_count - visible_findings.len();
    if let Some(bug) = report.bug {
        return write_paragraph(
            out,
            &format!("One bug reproduces every line. {}", bug.message),
        );
    }
    if hidden_count > 0 {
        let lines = join_truncated(hidden_findings.iter().map(|finding| finding.line), 8);
        let verb = if hidden_count == 1 { "is" } else { "are" };
        writeln!(
            out,
            "\n{} {verb} incorrect: {lines}.",
            pluralize(hidden_count, "more line")
        )?;
    }
    match verification.step_count {
        _ if verification.is_truncated => {
            writeln!(out, "The check stopped there, at the limit on errors.")
        }
        0 => Ok(()),
        1 => writeln!(out, "Your other update is correct."),
        count => writeln!(out, "Your other {count} updates are correct."),
    }
}

fn write_finding(
    out: &mut dyn Write,
    report: &CheckReport,
    finding: &Finding,
    is_first: bool,
) -> io::Result<()> {
    let mut text = match finding.line {
        line if is_first => format!("Line {line} is the first that is incorrect."),
        line => format!("Line {line} is incorrect too."),
    };
    let visit = finding.error.map(|(row, error)| {
        (
            row,
            error,
            WorkedVisit::new(&report.problem, &finding.before, row),
        )
    });
    text += &match (finding.epoch, &visit) {
        (Some(epoch), Some((row, _, visit))) => {
            format!(" In epoch {epoch}, row {}.", describe_visit(*row, visit))
        }
        (None, Some((row, _, visit))) => format!(" Row {}.", describe_visit(*row, visit)),
        (epoch, None) => format!(
            " It ends epoch {}, which begins with {}.",
            epoch.unwrap_or(1),
            format_weights(&finding.before)
        ),
    };
    write_paragraph(out, &text)?;
    writeln!(out, "  expected  {}", format_weights(&finding.expected))?;
    writeln!(out, "  you have  {}", format_weights(&finding.actual))?;
    let mut text = match &visit {
        _ if report.bug.is_some() => return Ok(()),
        Some((_, error, visit)) => describe_update_error(*error, visit, &finding.actual),
        None if is_first => "To find the row, write down the weights after each update.".into(),
        None => return Ok(()),
    };
    if let Some(row) = finding.later_row {
        text += &format!(" Your line is the update at row {}.", row + 1);
    }
    write_paragraph(out, &text)
}

/// Returns text such as `3 is a mistake: x = (1, 1), y = -1, score 7`.
fn describe_visit(row: usize, visit: &WorkedVisit) -> String {
    let verdict = if visit.is_mistake {
        "a mistake"
    } else {
        "correct"
    };
    let x = messages::format_vector(visit.x, format_number, 12);
    let score = number::format_short(visit.score);
    format!(
        "{} is {verdict}: x = {x}, y = {}, score {score}",
        row + 1,
        visit.y.sign_text()
    )
}
