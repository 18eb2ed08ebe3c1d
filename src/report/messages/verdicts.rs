//! The sentences about a verdict of `check`.

use super::update_errors::{describe_cause, format_weights};
use crate::check::{Change, Fit, Match, Unreadable, Verdict};
use crate::config::{ArithmeticMode, Order};
use crate::report::checked::CheckedFile;
use crate::types::{number, pluralize};

/// The statement that makes a program's output checkable.
pub const PRINT_STATEMENT: &str = r#"print("w =", w, "b =", b)"#;

/// Joins the conventions of `changes` with "and".
pub fn describe_changes<'a>(changes: impl Iterator<Item = &'a Change>) -> String {
    changes
        .map(describe_change)
        .collect::<Vec<_>>()
        .join(" and ")
}

/// Describes the conventions of `matched_run`, other than stopping early.
pub fn describe_conventions(matched_run: &Match) -> String {
    describe_changes(
        matched_run
            .conventions()
            .filter(|change| !matches!(change, Change::StopAfter(_))),
    )
}

/// Describes the conditions of `matched_run` that are not conventions, each after a comma.
pub fn describe_qualifiers(matched_run: &Match) -> String {
    let mut text = String::new();
    for change in &matched_run.changes {
        if matches!(change, Change::Arithmetic(_) | Change::RoundedTies) {
            text += &format!(", where {}", describe_change(change));
        }
    }
    if matched_run.fit == Fit::Rounded {
        text += ", to your digits";
    }
    text
}

fn describe_change(change: &Change) -> String {
    match change {
        Change::Tie(tie) => format!("a score of 0 {}", tie.describe_rule()),
        Change::Order(Order::Restart) => "the rows begin again after each update".into(),
        Change::Order(Order::Batch) => "each epoch's mistakes make one update".into(),
        Change::Order(_) => "the rows come in file order".into(),
        Change::FixedBias => "the bias is never updated".into(),
        Change::FixedThreshold(threshold) => format!("the threshold is fixed at {threshold}"),
        Change::SwappedSigns => "the two classes swap signs".into(),
        Change::InitialBiasFirst => "the first number of the initial weights is the bias".into(),
        Change::BiasFirst => "your first number is the bias".into(),
        Change::Threshold => "what you have for the bias is a threshold, -b".into(),
        Change::FiringThreshold(threshold) => {
            format!("the score is compared with {threshold} instead of 0")
        }
        Change::DoubledRate => {
            "the learning rate is doubled, as an update by target - output does".into()
        }
        Change::Rate(rate) => format!(
            "the learning rate is {}",
            rate.map_or("another".into(), number::format_exact)
        ),
        Change::InitialValue(value) => format!("every weight starts at {value}"),
        Change::AdoptedStart(weights) => {
            format!("the initial weights are {}", format_weights(weights))
        }
        Change::Arithmetic(ArithmeticMode::Float) => {
            "the arithmetic is f64, as in a program".into()
        }
        Change::Arithmetic(_) => "the arithmetic is exact, as on paper".into(),
        Change::RoundedTies => "a program's rounding error decides scores of 0".into(),
        Change::StopAfter(updates) | Change::ContinueTo { updates, .. } => {
            format!("you stop after update {updates}")
        }
        Change::EndsOn(weights) => format!("the run ends on {}", format_weights(weights)),
    }
}

pub fn describe_unreadable(reason: &Unreadable) -> String {
    match reason {
        Unreadable::InvalidFile(error) => format!("{error:#}"),
        Unreadable::SourceCode => "this is a program, and check needs its output".into(),
        Unreadable::NoTrace => "no lines can be identified as weights for these data".into(),
        Unreadable::MalformedLine(line) => format!("line {line} is among the weights, but does not have their form; write it like the other lines"),
        Unreadable::OnlyInitialWeights => "it has only one set of weights, which may be the initial ones, so there is no update to check".into(),
        Unreadable::OtherOrder => "each update is at a mistake, but the rows come in another order; if your program shuffles them, \
                                   add --order shuffle, and otherwise --order cyclic"
            .into(),
        Unreadable::OtherRate(rate) => {
            format!("its updates have the size of a learning rate of {}; give your learning rate with --rate", number::format_exact(*rate))
        }
        Unreadable::OtherOptions(changes) => format!(
            "its weights follow if {}, but that may be chance; give your course's conventions as flags",
            describe_changes(changes.iter().filter(|change| change.is_convention(true)))
        ),
        Unreadable::Unverifiable => "no known run gives its weights, but random initial weights, another row order or an \
                                     unprinted threshold could; print the initial weights, and then each update"
            .into(),
    }
}

/// Returns one short phrase on the verdict for `file`. It is empty for a correct one.
pub fn summarize_file(file: &CheckedFile) -> String {
    let report = match &file.outcome {
        Ok(checked) => &checked.report,
        Err(reason) => return describe_unreadable(reason),
    };
    let conventions = report.matches.first().map_or_default(describe_conventions);
    match (report.verification.findings.first(), report.bug) {
        (Some(finding), Some(bug)) => format!("from line {}: {}", finding.line, bug.name),
        (Some(finding), None) => {
            let cause = finding
                .cause()
                .map_or_default(|cause| format!(": {}", describe_cause(cause)));
            format!(
                "{}, first at line {}{cause}",
                pluralize(report.verification.error_count, "error"),
                finding.line
            )
        }
        _ if report.verdict != Verdict::Incomplete => conventions,
        _ if conventions.is_empty() => {
            format!("stops after update {}", report.verification.update_count)
        }
        _ => format!(
            "stops after update {}, if {conventions}",
            report.verification.update_count
        ),
    }
}
