//! Weighs the explanations of a trace against its errors, and gives one verdict.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::answer::TypedAnswer;
use super::bugs::Bug;
use super::conventions::{Change, CheckContext, Match};
use super::diagnosis::find_misclassified_rows;
use super::errors::{ErrorAnalysis, analyze_errors, count_unexplained};
use super::number::fit_all;
use super::parse::{find_traces, is_source_code};
use super::replay::Granularity;
use super::search::{Explanation, Search};
use super::start::{Start, looks_like_random_start};
use super::trace::{BiasPosition, Trace};
use super::update_error::{Cause, UpdateError};
use super::verifier::Verification;
use crate::config::OptionId;
use crate::learn::Problem;
use crate::types::{Label, Weights, dot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Unreadable,
    Incorrect,
    Incomplete,
    Convention,
    Correct,
}

impl Verdict {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Why a file can be called neither correct nor incorrect.
#[derive(Debug)]
pub enum Unreadable {
    /// The file cannot be opened or decoded, or exceeds a limit.
    InvalidFile(anyhow::Error),
    SourceCode,
    NoTrace,
    /// The 1-based line seems to belong to the trace, but cannot be parsed as weights.
    MalformedLine(usize),
    OnlyInitialWeights,
    /// Each update is at a mistake, but the rows come in another order.
    OtherOrder,
    /// The updates have the size of this learning rate, and none was given.
    OtherRate(f64),
    /// Every state follows under these changes, but they are too many or too weak for a match.
    OtherOptions(Vec<Change>),
    /// Too few states can be verified, and a random start or order could give them.
    Unverifiable,
}

pub struct CheckReport {
    pub verdict: Verdict,
    pub trace: Trace,
    pub granularity: Granularity,
    /// The problem that the trace was verified against.
    pub problem: Arc<Problem>,
    pub has_adopted_start: bool,
    pub verification: Verification,
    /// The number of rows that the last weights misclassify.
    pub misclassified_count: usize,
    /// The best first.
    pub matches: Vec<Match>,
    pub bug: Option<&'static Bug>,
    /// The number of candidate runs that exceeded their budget.
    pub cut_short_count: usize,
}

/// Checks final weights. `given_result` is the result of the run under the given options.
pub fn check_answer(
    context: &CheckContext,
    answer: &TypedAnswer,
    given_result: Weights,
) -> CheckReport {
    let traces = answer.to_traces();
    let search = Search::new(context, &traces, Some(given_result));
    let is_initial = fit_all(
        &answer.numbers,
        context.problem.initial_weights().as_slice(),
    )
    .is_some();
    let explanations = match is_initial {
        true => Vec::new(),
        false => {
            search.find_explanations(|explanation| explanation.found.conventions().next().is_none())
        }
    };
    let matches = Match::rank(
        explanations
            .into_iter()
            .map(|explanation| explanation.found)
            .collect(),
    );
    CheckReport {
        verdict: matches.first().map_or(Verdict::Incorrect, judge_match),
        granularity: Granularity::Result,
        problem: context.problem.clone(),
        has_adopted_start: false,
        verification: Verification {
            last_weights: answer.values(),
            ..Verification::default()
        },
        misclassified_count: find_misclassified_rows(context.problem, &answer.values()).len(),
        matches,
        bug: None,
        cut_short_count: search.cut_short_count.load(Ordering::Relaxed),
        trace: traces[0].clone(),
    }
}

/// Checks the contents of a file of work.
pub fn check_work(context: &CheckContext, text: &str) -> Result<CheckReport, Unreadable> {
    if is_source_code(text) {
        return Err(Unreadable::SourceCode);
    }
    let traces = find_traces(text, context.problem.points()).map_err(Unreadable::InvalidFile)?;
    let search = Search::new(context, &traces, None);
    let is_conclusive = |explanation: &Explanation| {
        let Verification {
            step_count,
            is_complete,
            ..
        } = explanation.verification;
        let has_longer_trace = traces
            .iter()
            .any(|trace| trace.is_established() && count_changes(trace) > step_count.max(2));
        (is_complete
            || traces[explanation.trace_index].is_established() && explanation.start_index == 0)
            && (is_complete && step_count > 1 || !has_longer_trace)
            && (is_complete || !explanation.found.is_result_only)
    };
    let mut explanations = search.find_explanations(is_conclusive);
    explanations.retain(|explanation| explanation.verification.step_count > 0);
    if !explanations
        .iter()
        .any(|explanation| explanation.verification.is_complete && is_conclusive(explanation))
    {
        explanations.extend(search.find_explanations_with_rounded_ties());
    }
    let best = select_explanation(&search, explanations);
    let needs_analysis = best
        .as_ref()
        .is_none_or(|(explanation, _)| !is_conclusive(explanation));
    let analysis = needs_analysis.then(|| analyze_errors(&search)).flatten();
    if let Some(line) = analysis
        .as_ref()
        .and_then(|analysis| find_malformed_line(text, &traces, analysis))
    {
        return Err(Unreadable::MalformedLine(line));
    }
    match (best, analysis) {
        (Some((explanation, _)), Some(analysis)) if outweighs(&analysis, &explanation) => {
            report_errors(&search, analysis)
        }
        (Some((explanation, matches)), _) => Ok(report_explanation(&traces, explanation, matches)),
        (None, Some(analysis)) => report_errors(&search, analysis),
        (None, None) => Err(explain_missing_trace(context, &traces)),
    }
}

/// Returns the line before the first error, if it is the only gap in a trace of consecutive lines and holds several
/// numbers. The missing state would explain that error.
fn find_malformed_line(text: &str, traces: &[Trace], analysis: &ErrorAnalysis) -> Option<usize> {
    let lines = &traces[analysis.trace_index].lines;
    let line = analysis.verification.findings.first()?.line - 1;
    let is_only_gap =
        lines.last()? - lines[0] == lines.len() && line > lines[0] && !lines.contains(&line);
    let numerals = text
        .lines()
        .nth(line.checked_sub(1)?)?
        .split(|char: char| !char.is_numeric());
    (is_only_gap
        && analysis.bug.is_none()
        && numerals.filter(|digits| !digits.is_empty()).count() >= 2)
        .then_some(line)
}

/// Returns the number of states that differ from the one before, counting the first.
fn count_changes(trace: &Trace) -> usize {
    1 + (1..trace.state_count())
        .filter(|&index| trace.state(index) != trace.state(index - 1))
        .count()
}

fn judge_match(matched_run: &Match) -> Verdict {
    match matched_run.conventions().next() {
        _ if !matched_run.is_finished() => Verdict::Incomplete,
        Some(_) => Verdict::Convention,
        None => Verdict::Correct,
    }
}

/// Selects the trace that is explained most fully. Returns its best explanation, and all its matches.
fn select_explanation(
    Search { traces, starts, .. }: &Search,
    mut explanations: Vec<Explanation>,
) -> Option<(Explanation, Vec<Match>)> {
    explanations.sort_by_key(|explanation| {
        // An unlabelled first state that is adopted is never verified, so that explanation must reach the end.
        let is_weak = !explanation.verification.is_complete
            && matches!(starts[explanation.start_index], Start::FirstState(..));
        (
            is_weak,
            explanation.found.sort_key(),
            Reverse(explanation.verification.step_count),
        )
    });
    let mut is_seen = vec![false; traces.len()];
    let best_of_each_trace = explanations
        .iter()
        .enumerate()
        .filter(|(_, explanation)| !std::mem::replace(&mut is_seen[explanation.trace_index], true));
    let (best_index, best) = best_of_each_trace.min_by_key(|(_, explanation)| {
        let trace = &traces[explanation.trace_index];
        let Verification {
            is_complete,
            step_count,
            ..
        } = explanation.verification;
        let is_trusted = trace.is_established()
            || step_count > 2
            || explanation.found.conventions().next().is_none();
        let has_bias = trace.bias_position != BiasPosition::Absent;
        (
            Reverse((is_complete && is_trusted, has_bias, step_count)),
            explanation.found.sort_key(),
            Reverse((trace.evidence, trace.state_count())),
        )
    })?;
    let other_explanations = explanations.iter().filter(|explanation| {
        (explanation.trace_index, explanation.start_index) == (best.trace_index, best.start_index)
    });
    let matches = Match::rank(
        other_explanations
            .map(|explanation| explanation.found.clone())
            .collect(),
    );
    Some((explanations.swap_remove(best_index), matches))
}

/// Whether an incorrect trace accounts for more of the file than a correct one, which may be only its first or last line.
fn outweighs(analysis: &ErrorAnalysis, explanation: &Explanation) -> bool {
    let Verification {
        step_count,
        is_complete,
        ..
    } = explanation.verification;
    let is_mostly_explained =
        analysis.bug.is_some() || analysis.explained_count >= analysis.verification.error_count;
    if is_complete {
        analysis.explained_count > step_count && is_mostly_explained
    } else {
        analysis.explained_count > step_count
            || step_count == 1 && count_unexplained(&analysis.verification) == 0
    }
}

fn report_explanation(
    traces: &[Trace],
    explanation: Explanation,
    matches: Vec<Match>,
) -> CheckReport {
    CheckReport {
        verdict: judge_match(&explanation.found),
        trace: traces[explanation.trace_index].clone(),
        granularity: explanation.granularity,
        has_adopted_start: explanation.start_index > 0,
        misclassified_count: find_misclassified_rows(
            &explanation.problem,
            &explanation.verification.last_weights,
        )
        .len(),
        problem: explanation.problem,
        verification: explanation.verification,
        matches,
        bug: None,
        cut_short_count: 0,
    }
}

fn report_errors(search: &Search, analysis: ErrorAnalysis) -> Result<CheckReport, Unreadable> {
    let misclassified_count =
        find_misclassified_rows(&analysis.problem, &analysis.verification.last_weights).len();
    if analysis.bug.is_none()
        && let Some(doubt) = find_doubt(search, &analysis, misclassified_count)
    {
        return Err(doubt);
    }
    Ok(CheckReport {
        verdict: Verdict::Incorrect,
        trace: search.traces[analysis.trace_index].clone(),
        granularity: analysis.granularity,
        has_adopted_start: matches!(analysis.changes[..], [Change::AdoptedStart(_), ..]),
        problem: analysis.problem,
        verification: analysis.verification,
        misclassified_count,
        matches: Vec::new(),
        bug: analysis.bug,
        cut_short_count: 0,
    })
}

/// Returns a reason why a correct program could have printed the states that `analysis` finds incorrect.
fn find_doubt(
    search: &Search,
    analysis: &ErrorAnalysis,
    misclassified_count: usize,
) -> Option<Unreadable> {
    let context = search.context;
    let trace = &search.traces[analysis.trace_index];
    let verification = &analysis.verification;
    let has_given_start = !matches!(analysis.changes[..], [Change::AdoptedStart(_), ..]);
    if count_changes(trace) == 1
        && has_given_start
        && context.may_adopt_start()
        && looks_like_random_start(context.problem, trace.state(0))
    {
        return Some(Unreadable::OnlyInitialWeights);
    }
    let is_unexplained = count_unexplained(verification) > verification.step_count;
    let has_only_result = count_changes(trace) <= 2 && verification.step_count == 0;
    // A program may compare its scores with a threshold that it does not print.
    let may_have_threshold = has_only_result
        && verification
            .last_weights
            .iter()
            .any(|weight| weight.fract() != 0.0)
        && separates_with_some_bias(context.problem, &verification.last_weights);
    if may_have_threshold
        || is_unexplained && context.problem.options.order.is_random()
        || (is_unexplained || has_only_result) && misclassified_count == 0
    {
        return Some(Unreadable::Unverifiable);
    }
    if context.is_strict {
        return None;
    }
    let has_only_causes = |causes: &[Cause]| {
        verification.error_count > 1
            && verification
                .findings
                .iter()
                .all(|finding| finding.cause().is_some_and(|cause| causes.contains(&cause)))
    };
    let skips_rows = verification
        .findings
        .iter()
        .filter(|finding| finding.later_row.is_some())
        .count()
        > 1;
    if context.may_change(OptionId::Order)
        && skips_rows
        && has_only_causes(&[Cause::Missed, Cause::Tie])
    {
        return Some(Unreadable::OtherOrder);
    }
    if context.may_change(OptionId::Rate) && has_only_causes(&[Cause::Rate]) {
        return Some(Unreadable::OtherRate(
            match verification.findings[0].error {
                Some((_, UpdateError::OtherRate(rate))) => rate,
                Some((_, UpdateError::RateOmitted)) => 1.0,
                _ => 2.0 * context.problem.options.rate.value,
            },
        ));
    }
    // A single error among correct states is more likely than several changes.
    if verification.error_count == 1 && verification.step_count > 0 {
        return None;
    }
    let explanations = search
        .try_change_sets(context.list_extended_change_sets(), None, true)
        .into_iter();
    let explanations = explanations.filter(|explanation| {
        explanation.trace_index == analysis.trace_index && explanation.verification.step_count > 0
    });
    let explanations = explanations.filter(|explanation| {
        explanation.granularity != Granularity::SomeEpochs || explanation.found.is_result_only
    });
    explanations
        .min_by_key(|explanation| explanation.found.sort_key())
        .map(|explanation| Unreadable::OtherOptions(explanation.found.changes))
}

/// Whether w·x is higher for every row of class +1 than for any row of class −1.
fn separates_with_some_bias(problem: &Problem, weights: &[f64]) -> bool {
    let list_products = |label| {
        problem
            .points()
            .rows()
            .filter(move |&(_, y)| y == label)
            .map(|(x, _)| dot(weights, x))
    };
    list_products(Label::NEGATIVE).fold(f64::MIN, f64::max)
        < list_products(Label::POSITIVE).fold(f64::MAX, f64::min)
}

fn explain_missing_trace(context: &CheckContext, traces: &[Trace]) -> Unreadable {
    match traces
        .iter()
        .filter(|trace| trace.is_established())
        .max_by_key(|trace| count_changes(trace))
    {
        Some(trace) if count_changes(trace) > 1 => Unreadable::Unverifiable,
        Some(trace)
            if trace.has_labelled_start
                || fit_all(trace.state(0), context.problem.initial_weights().as_slice())
                    .is_some() =>
        {
            Unreadable::OnlyInitialWeights
        }
        Some(_) => Unreadable::Unverifiable,
        None => Unreadable::NoTrace,
    }
}
