//! `check --format json`

use std::io::{self, Write};

use serde::Serialize;

use super::write_short_report;
use crate::check::{Cause, Change, Fit};
use crate::learn::Problem;
use crate::report::checked::{Checked, CheckedFile};
use crate::report::messages::verdicts::describe_unreadable;
use crate::types::Unit;

#[derive(Serialize)]
struct AnswerReport<'a> {
    verdict: String,
    wrong: usize,
    matches: Vec<Match<'a>>,
    cut_short: usize,
}

#[derive(Serialize)]
struct WorkReport<'a> {
    verdict: String,
    wrong: usize,
    matches: Vec<Match<'a>>,
    lines: usize,
    ignored_lines: usize,
    first_line: Option<usize>,
    adopted_start: bool,
    wrong_lines: usize,
    findings: Vec<Finding<'a>>,
    bug: Option<&'static str>,
}

#[derive(Serialize)]
struct ClassReport<'a> {
    reports: Vec<FileReport<'a>>,
}

#[derive(Serialize)]
struct FileReport<'a> {
    file: &'a str,
    #[serde(flatten)]
    outcome: FileOutcome<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum FileOutcome<'a> {
    Checked(WorkReport<'a>),
    Unreadable { verdict: String, reason: String },
}

#[derive(Serialize)]
struct Match<'a> {
    args: &'a [String],
    bias_first: bool,
    threshold: bool,
    finished: bool,
    exact: bool,
}

#[derive(Serialize)]
struct Finding<'a> {
    line: usize,
    epoch: Option<u64>,
    row: Option<usize>,
    cause: Option<Cause>,
    weights: &'a [f64],
    bias: f64,
}

pub fn write_answer_report(
    out: &mut dyn Write,
    problem: &Problem,
    checked: &Checked,
) -> io::Result<()> {
    let report = AnswerReport {
        verdict: checked.report.verdict.name(),
        wrong: checked.report.misclassified_count,
        matches: collect_matches(checked),
        cut_short: checked.report.cut_short_count,
    };
    write_short_report(out, problem, &report)
}

pub fn write_work_report(
    out: &mut dyn Write,
    problem: &Problem,
    checked: &Checked,
) -> io::Result<()> {
    write_short_report(out, problem, &build_work_report(checked))
}

pub fn write_class_report(
    out: &mut dyn Write,
    problem: &Problem,
    files: &[CheckedFile],
) -> io::Result<()> {
    let reports = files.iter().map(|file| FileReport {
        file: file.name.raw(),
        outcome: match &file.outcome {
            Ok(checked) => FileOutcome::Checked(build_work_report(checked)),
            Err(reason) => FileOutcome::Unreadable {
                verdict: file.verdict().name(),
                reason: describe_unreadable(reason),
            },
        },
    });
    write_short_report(
        out,
        problem,
        &ClassReport {
            reports: reports.collect(),
        },
    )
}

fn build_work_report(checked: &Checked) -> WorkReport<'_> {
    let report = &checked.report;
    let findings = report.verification.findings.iter().map(|finding| Finding {
        line: finding.line,
        epoch: finding.epoch,
        row: finding.error.map(|(row, _)| row + 1),
        cause: finding.cause(),
        weights: Unit::new(&finding.expected).w,
        bias: Unit::new(&finding.expected).b,
    });
    WorkReport {
        verdict: report.verdict.name(),
        wrong: report.misclassified_count,
        matches: collect_matches(checked),
        lines: report.trace.used_line_count,
        ignored_lines: checked.ignored_line_count,
        first_line: checked.excerpt.first().map(|(number, ..)| *number),
        adopted_start: report.has_adopted_start,
        wrong_lines: report.verification.error_count,
        findings: findings.collect(),
        bug: report.bug.map(|bug| bug.name),
    }
}

fn collect_matches(checked: &Checked) -> Vec<Match<'_>> {
    let matches = checked
        .report
        .matches
        .iter()
        .zip(&checked.args)
        .map(|(found, args)| Match {
            args,
            bias_first: found.changes.contains(&Change::BiasFirst),
            threshold: found.changes.contains(&Change::Threshold),
            finished: found.is_finished(),
            exact: found.fit == Fit::Exact,
        });
    matches.collect()
}
