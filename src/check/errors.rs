//! Finds the trace that a file most plausibly holds when none is correct, with its errors and any bug.

use std::sync::Arc;

use super::bugs::{BUGS, Bug};
use super::conventions::Change;
use super::replay::Granularity;
use super::search::Search;
use super::trace::{BiasPosition, Evidence};
use super::update_error::{Cause, UpdateError};
use super::verifier::Verification;
use crate::learn::Problem;

/// A candidate is abandoned when it has this many more incorrect states than correct ones, or ten times as many if it
/// is established.
const MAX_ERROR_SURPLUS: usize = 4;
/// Diagnosing a state takes a pass over the data. Verification stops when those passes have read this many values.
const MAX_DIAGNOSIS_COST: usize = 4_000_000;
const MIN_DIAGNOSED_ERROR_COUNT: usize = 10;

/// A trace that is incorrect under the given options.
pub struct ErrorAnalysis {
    pub trace_index: usize,
    pub granularity: Granularity,
    /// Any adopted start, and any change of arithmetic.
    pub changes: Vec<Change>,
    pub problem: Arc<Problem>,
    pub verification: Verification,
    pub bug: Option<&'static Bug>,
    /// The number of states that are correct, or with a bug, that it reproduces.
    pub explained_count: usize,
}

/// One way to parse and verify a file.
#[derive(Clone, Copy)]
struct Interpretation {
    trace_index: usize,
    start_index: usize,
    granularity: Granularity,
}

pub fn analyze_errors(search: &Search) -> Option<ErrorAnalysis> {
    let bug = find_bug(search);
    let interpretation = match bug {
        Some((interpretation, ..)) => interpretation,
        None => select_interpretation(search)?,
    };
    let value_count = search.context.problem.points().values().len();
    let max_error_count = (MAX_DIAGNOSIS_COST / value_count).max(MIN_DIAGNOSED_ERROR_COUNT);
    let analyses = search
        .context
        .add_other_arithmetic(vec![Vec::new()])
        .into_iter()
        .filter_map(|changes| {
            let changes = search.starts[interpretation.start_index].add_to(&changes)?;
            let problem = search.context.build_problem(&changes)?;
            let verification =
                find_errors(search, &problem, interpretation, |partial_verification| {
                    partial_verification.error_count >= max_error_count
                });
            // One incorrect update among few may be a slip.
            let is_pattern = |step_count| {
                step_count > 2
                    || verification.error_count > 1
                    || verification.has_stalled
                    || interpretation.granularity != Granularity::Updates
            };
            Some(ErrorAnalysis {
                trace_index: interpretation.trace_index,
                granularity: interpretation.granularity,
                bug: bug
                    .filter(|&(.., step_count)| is_pattern(step_count))
                    .map(|(_, bug, _)| bug),
                explained_count: bug.map_or(verification.step_count, |(.., step_count)| step_count),
                changes,
                problem,
                verification,
            })
        });
    analyses
        .min_by_key(|analysis| analysis.verification.error_count)
        .filter(|analysis| analysis.verification.error_count > 0)
}

/// Whether errors in the trace at `index` can be told from a bias that it does not show.
fn shows_every_weight(search: &Search, index: usize) -> bool {
    search.traces[index].bias_position != BiasPosition::Absent
        || !search.context.problem.options.learns_bias()
}

/// Returns the bug that reproduces the most states of a trace, and their count.
fn find_bug(search: &Search) -> Option<(Interpretation, &'static Bug, usize)> {
    let ties = search
        .context
        .list_other_ties()
        .into_iter()
        .map(|tie| vec![tie]);
    let mut bug_explanations = Vec::new();
    for changes in [Vec::new()].into_iter().chain(ties) {
        for bug in BUGS {
            let explanations = search.try_change_sets(vec![changes.clone()], Some(bug), false);
            bug_explanations.extend(
                explanations
                    .into_iter()
                    .map(|explanation| (explanation, bug)),
            );
        }
    }
    bug_explanations.retain(|(explanation, _)| {
        let trace = &search.traces[explanation.trace_index];
        let step_count = explanation.verification.step_count;
        let has_pattern = step_count > 1
            || trace.is_established()
                && explanation.verification.is_complete
                && trace.state_count() > 2;
        has_pattern && shows_every_weight(search, explanation.trace_index)
    });
    let (explanation, bug) = bug_explanations
        .into_iter()
        .min_by_key(|(explanation, _)| {
            let evidence = search.traces[explanation.trace_index].evidence;
            std::cmp::Reverse((
                evidence == Evidence::Established,
                explanation.verification.step_count,
            ))
        })?;
    let interpretation = Interpretation {
        trace_index: explanation.trace_index,
        start_index: explanation.start_index,
        granularity: explanation.granularity,
    };
    Some((interpretation, bug, explanation.verification.step_count))
}

/// Returns the interpretation that explains the most, among those with enough evidence to report errors.
fn select_interpretation(search: &Search) -> Option<Interpretation> {
    let mut scored_interpretations = Vec::new();
    for (start_index, start) in search.starts.iter().enumerate() {
        let Some(problem) = start
            .add_to(&[])
            .and_then(|changes| search.context.build_problem(&changes))
        else {
            continue;
        };
        let mut granularities = vec![Granularity::Updates, Granularity::Epochs];
        granularities.retain(|&granularity| {
            granularity == Granularity::Updates || !problem.options.order.is_random()
        });
        for (trace_index, trace) in search.traces.iter().enumerate() {
            if !start.applies_to(trace_index) || !shows_every_weight(search, trace_index) {
                continue;
            }
            let max_surplus = if trace.is_established() {
                10 * MAX_ERROR_SURPLUS
            } else {
                MAX_ERROR_SURPLUS
            };
            for &granularity in &granularities {
                let interpretation = Interpretation {
                    trace_index,
                    start_index,
                    granularity,
                };
                let verification =
                    find_errors(search, &problem, interpretation, |partial_verification| {
                        partial_verification.error_count
                            >= partial_verification.step_count.min(10 * max_surplus) + max_surplus
                    });
                let is_established_by_updates = verification.step_count >= 2
                    && verification.step_count >= count_unexplained(&verification);
                if verification.error_count > 0
                    && (trace.is_established() || is_established_by_updates)
                {
                    scored_interpretations
                        .push((score_verification(&verification), interpretation));
                }
            }
        }
    }
    scored_interpretations
        .into_iter()
        .min_by_key(|&(score, _)| std::cmp::Reverse(score))
        .map(|(_, interpretation)| interpretation)
}

fn find_errors(
    search: &Search,
    problem: &Problem,
    interpretation: Interpretation,
    should_stop: impl Fn(&Verification) -> bool,
) -> Verification {
    let Interpretation {
        trace_index,
        start_index,
        granularity,
    } = interpretation;
    let mut verifier = search.create_verifier(
        problem,
        &search.traces[trace_index],
        granularity,
        start_index,
    );
    if problem.options.order.is_random() {
        verifier = verifier.in_any_order(&search.row_index);
    }
    verifier.find_errors(should_stop)
}

/// Returns the number of incorrect states that no common error explains.
pub fn count_unexplained(verification: &Verification) -> usize {
    let is_explained = |cause: Option<Cause>| cause.is_some_and(|cause| cause != Cause::Arithmetic);
    verification
        .findings
        .iter()
        .filter(|finding| !is_explained(finding.cause()))
        .count()
}

/// A correct state counts for more than one with a known error, and an unexplained one counts against the trace.
fn score_verification(verification: &Verification) -> isize {
    let finding_scores = verification
        .findings
        .iter()
        .map(|finding| match finding.error {
            None | Some((_, UpdateError::Unexplained)) => -1,
            Some((_, UpdateError::OneWeight(_))) => 1,
            Some(_) => 2,
        });
    3 * verification.step_count as isize + finding_scores.sum::<isize>()
}
