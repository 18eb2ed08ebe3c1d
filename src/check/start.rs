//! Finds the initial weights that a trace supplies itself, as a program with a random start does.

use super::conventions::{Change, CheckContext};
use super::diagnosis::{WorkedVisit, diagnose};
use super::number::{ParsedNumber, fit_all, to_values};
use super::replay::{Granularity, Replay};
use super::row_index::RowIndex;
use super::trace::Trace;
use super::update_error::UpdateError;
use crate::learn::Problem;

const MAX_START_COUNT: usize = 6;
/// A number with fewer than two decimals is taken as exact.
const MAX_ROUNDING_TOLERANCE: f64 = 0.005;
/// The number of states in which an unnamed trace must show two updates.
const EVIDENCE_STATE_COUNT: usize = 50;

/// The initial weights under which traces are checked.
#[derive(Clone)]
pub enum Start {
    Given,
    /// A state that is labelled as initial. It applies to every trace of the file.
    Labelled(Vec<ParsedNumber>),
    /// The first state of the trace at this index, which may come after some visits.
    FirstState(usize, Vec<ParsedNumber>),
}

impl Start {
    fn numbers(&self) -> Option<&[ParsedNumber]> {
        match self {
            Self::Given => None,
            Self::Labelled(numbers) | Self::FirstState(_, numbers) => Some(numbers),
        }
    }

    pub fn applies_to(&self, trace_index: usize) -> bool {
        !matches!(self, Self::FirstState(index, _) if *index != trace_index)
    }

    /// Returns `changes` with this start, or `None` if one of them sets the initial weights too.
    pub fn add_to(&self, changes: &[Change]) -> Option<Vec<Change>> {
        let Some(numbers) = self.numbers() else {
            return Some(changes.into());
        };
        let sets_start = |change: &Change| {
            matches!(
                change,
                Change::InitialValue(_) | Change::InitialBiasFirst | Change::Rate(None)
            )
        };
        let start = Change::AdoptedStart(to_values(numbers));
        (!changes.iter().any(sets_start)).then(|| [&[start], changes].concat())
    }

    /// Returns the error that printing may have added to each weight.
    pub fn list_uncertainties(&self) -> Vec<f64> {
        let to_uncertainty = |number: &ParsedNumber| {
            if number.tolerance <= MAX_ROUNDING_TOLERANCE * 1.01 {
                number.tolerance
            } else {
                0.0
            }
        };
        self.numbers()
            .map_or_default(|numbers| numbers.iter().map(to_uncertainty).collect())
    }
}

/// Returns the given start, followed by those that may be adopted from `traces`.
pub fn list_starts(context: &CheckContext, traces: &[Trace], row_index: &RowIndex) -> Vec<Start> {
    let mut starts = vec![Start::Given];
    if !context.may_adopt_start() {
        return starts;
    }
    let problem = context.problem;
    let initial_weights = problem.initial_weights();
    for (index, trace) in traces.iter().enumerate() {
        let first = trace.state(0);
        if starts.len() > MAX_START_COUNT || fit_all(first, initial_weights.as_slice()).is_some() {
            continue;
        }
        if trace.has_labelled_start && trace.is_established() {
            if !starts
                .iter()
                .any(|start| matches!(start, Start::Labelled(numbers) if numbers == first))
            {
                starts.push(Start::Labelled(first.into()));
            }
        } else if trace.states().any(|state| state != first)
            && (trace.is_established() || has_update_differences(trace, problem, row_index))
            && looks_like_random_start(problem, first)
        {
            starts.push(Start::FirstState(index, first.into()));
        }
    }
    starts
}

/// Whether `state` has non-integers that no error in the first update explains.
pub fn looks_like_random_start(problem: &Problem, state: &[ParsedNumber]) -> bool {
    let replay = Replay::new(problem);
    let first_mistake = replay
        .find_next_state(Granularity::Updates)
        .and_then(|next| next.events.first_mistake);
    state.iter().any(|number| number.value.fract() != 0.0)
        && first_mistake.is_none_or(|visit| {
            diagnose(
                &WorkedVisit::new(problem, replay.weights(), visit.row),
                state,
            ) == Some(UpdateError::Unexplained)
        })
}

/// Whether at least two differences between consecutive states are multiples of a row, with the bias as one of its
/// features.
fn has_update_differences(trace: &Trace, problem: &Problem, row_index: &RowIndex) -> bool {
    let is_update = |&index: &usize| {
        let (before, after) = (to_values(trace.state(index - 1)), trace.state(index));
        let bias = before.len() - 1;
        let rate = if after[bias].is_absent() {
            problem.rule().rate
        } else {
            (after[bias].value - before[bias]).abs()
        };
        rate > 0.0 && row_index.find_rows(&before, after, rate).next().is_some()
    };
    (1..trace.state_count().min(EVIDENCE_STATE_COUNT))
        .filter(is_update)
        .count()
        >= 2
}
