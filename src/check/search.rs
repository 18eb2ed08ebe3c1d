//! Searches for the changes of convention under which every state of a trace is correct.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::bugs::Bug;
use super::conventions::{
    Change, CheckContext, MAX_CHANGE_COUNT, Match, convert_bias, substitute_rate,
};
use super::final_weights::{find_early_stop, train_within_budget};
use super::model::TieScript;
use super::number::{Fit, fit_all, solve_for_rate, to_values};
use super::replay::{Granularity, Replay};
use super::row_index::RowIndex;
use super::start::{Start, list_starts};
use super::trace::{BiasPosition, Evidence, Trace};
use super::verifier::{Verification, Verifier};
use crate::config::OptionId;
use crate::learn::{Problem, Run};
use crate::types::{Weights, parallel};

/// A trace with at most this many states after the initial weights, all equal, has only a result.
const MAX_RESULT_REPEAT_COUNT: usize = 2;
/// The number of ways to decide rounded ties that are tried for one trace.
const MAX_TIE_SCRIPT_COUNT: usize = 200;
/// With more feature values, the sets of changes are tried in parallel, and rounded ties are not tried.
const MAX_SMALL_VALUE_COUNT: usize = 1_000;

/// A trace, and a variant of the run that reproduces all of it.
pub struct Explanation {
    pub trace_index: usize,
    pub start_index: usize,
    pub granularity: Granularity,
    pub problem: Arc<Problem>,
    pub found: Match,
    pub verification: Verification,
}

pub struct Search<'a> {
    pub context: &'a CheckContext<'a>,
    pub traces: &'a [Trace],
    pub starts: Vec<Start>,
    pub row_index: RowIndex,
    /// The result under the given options. It has no budget if an established trace needs it.
    given_result: OnceLock<Option<Weights>>,
    /// The number of runs that exceeded their budget.
    pub cut_short_count: AtomicUsize,
}

/// One variant of the run.
#[derive(Clone, Copy)]
pub struct Hypothesis<'a> {
    pub changes: &'a [Change],
    pub start_index: usize,
    pub bug: Option<&'static Bug>,
    /// Whether final weights may come after any epoch. That is too weak for a match, but casts doubt on an error.
    pub is_lenient: bool,
}

/// The values that all traces share under one hypothesis.
struct Trial<'a> {
    hypothesis: Hypothesis<'a>,
    problem: Arc<Problem>,
    initial_weights: Weights,
    /// The weights after the first update, and after the first epoch that changes them.
    first_states: [Option<Vec<f64>>; 2],
    result: OnceCell<Option<Weights>>,
}

impl<'a> Search<'a> {
    /// `given_result` is the result under the given options, if it is known.
    pub fn new(
        context: &'a CheckContext,
        traces: &'a [Trace],
        given_result: Option<Weights>,
    ) -> Self {
        let row_index = RowIndex::new(context.problem.points());
        Self {
            context,
            traces,
            starts: if given_result.is_some() {
                vec![Start::Given]
            } else {
                list_starts(context, traces, &row_index)
            },
            row_index,
            given_result: given_result.map_or_default(|weights| Some(weights).into()),
            cut_short_count: AtomicUsize::new(0),
        }
    }

    /// Tries ever more changes, and stops after the count at which `is_sufficient` accepts an explanation.
    pub fn find_explanations(
        &self,
        is_sufficient: impl Fn(&Explanation) -> bool,
    ) -> Vec<Explanation> {
        let mut explanations = Vec::new();
        for count in 0..=MAX_CHANGE_COUNT {
            explanations.extend(self.try_change_sets(
                self.context.list_change_sets(count),
                None,
                false,
            ));
            explanations
                .retain(|explanation| explanation.found.conventions().count() <= MAX_CHANGE_COUNT);
            if explanations.iter().any(|explanation| {
                explanation.found.conventions().count() <= count && is_sufficient(explanation)
            }) {
                break;
            }
        }
        explanations
    }

    /// Tries the common conventions with each way in which rounding error can decide ties.
    pub fn find_explanations_with_rounded_ties(&self) -> Vec<Explanation> {
        let problem = self.context.problem;
        let initial_weights = problem.initial_weights();
        let mut values = problem
            .points()
            .values()
            .iter()
            .chain(initial_weights.as_slice())
            .chain([&problem.options.rate.value]);
        let is_small = problem.points().values().len() <= MAX_SMALL_VALUE_COUNT;
        // Multiples of 2⁻¹⁰ have no rounding error.
        if !is_small
            || !self.context.is_arithmetic_open()
            || values.all(|value| (value * 1024.0).fract() == 0.0)
        {
            return Vec::new();
        }
        let mut sets = self.context.list_common_change_sets();
        sets.iter_mut()
            .for_each(|set| set.push(Change::RoundedTies));
        self.try_change_sets(sets, None, false)
    }

    /// Returns the explanations under each of `sets` with each start.
    pub fn try_change_sets(
        &self,
        sets: Vec<Vec<Change>>,
        bug: Option<&'static Bug>,
        is_lenient: bool,
    ) -> Vec<Explanation> {
        let is_large = self.context.problem.points().values().len() > MAX_SMALL_VALUE_COUNT;
        let explanations = parallel::map_if(is_large && sets.len() > 1, sets, |set| {
            let mut explanations = Vec::new();
            for (start_index, start) in self.starts.iter().enumerate() {
                if let Some(changes) = &start.add_to(&set) {
                    let hypothesis = Hypothesis {
                        changes,
                        start_index,
                        bug,
                        is_lenient,
                    };
                    explanations.extend(self.try_hypothesis(hypothesis, 0..self.traces.len()));
                }
            }
            explanations
        });
        let is_allowed = |explanation: &Explanation| {
            !explanation.found.changes.contains(&Change::FixedBias)
                || !self.context.needs_learnt_bias()
        };
        explanations
            .into_iter()
            .flatten()
            .filter(is_allowed)
            .collect()
    }

    fn try_hypothesis(
        &self,
        hypothesis: Hypothesis,
        trace_indexes: std::ops::Range<usize>,
    ) -> Vec<Explanation> {
        let Some(problem) = self.context.build_problem(hypothesis.changes) else {
            return Vec::new();
        };
        if hypothesis.bug.is_none() && self.contradicts_labelled_start(&problem) {
            return Vec::new();
        }
        let mut replay = Replay::new(&problem);
        replay.model.bug = hypothesis.bug;
        let first_states = [Granularity::Updates, Granularity::Epochs].map(|granularity| {
            replay
                .find_next_state(granularity)
                .map(|next| next.weights().to_vec())
        });
        let trial = Trial {
            hypothesis,
            initial_weights: problem.initial_weights(),
            problem,
            first_states,
            result: OnceCell::new(),
        };
        let mut explanations = Vec::new();
        for index in
            trace_indexes.filter(|&index| self.starts[hypothesis.start_index].applies_to(index))
        {
            if hypothesis.changes.contains(&Change::Rate(None)) {
                for rate in self.solve_rates(&trial, index) {
                    let changes = &substitute_rate(hypothesis.changes, rate);
                    explanations.extend(self.try_hypothesis(
                        Hypothesis {
                            changes,
                            ..hypothesis
                        },
                        index..index + 1,
                    ));
                }
            } else {
                explanations.extend(
                    self.try_trace(&trial, index)
                        .filter(|explanation| self.is_significant(explanation)),
                );
            }
        }
        explanations
    }

    /// Whether the file labels initial weights, and no way to parse them gives the w that `problem` starts from.
    fn contradicts_labelled_start(&self, problem: &Problem) -> bool {
        let initial_weights = problem.initial_weights();
        let w = initial_weights.first_unit().w;
        let mut starts = self
            .traces
            .iter()
            .filter(|trace| trace.has_labelled_start && trace.is_established())
            .peekable();
        starts.peek().is_some()
            && !starts.any(|trace| fit_all(&trace.state(0)[..w.len()], w).is_some())
    }

    /// Returns the trace at `index` with the bias of the run, or `None` if `changes` contradict its notation.
    fn convert_trace(&self, changes: &[Change], index: usize) -> Option<Cow<'a, Trace>> {
        let trace = &self.traces[index];
        let has_threshold = changes.contains(&Change::Threshold);
        // A typed answer that names its bias `b` does not mean a threshold.
        if has_threshold
            && (trace.bias_position == BiasPosition::Absent
                || trace.is_bias_named && trace.first_spans.is_empty())
        {
            return None;
        }
        let has_fixed_threshold = changes
            .iter()
            .any(|change| matches!(change, Change::FixedThreshold(_)));
        if has_fixed_threshold && trace.bias_position != BiasPosition::Absent {
            return None;
        }
        Some(
            if has_threshold
                || changes
                    .iter()
                    .any(|change| matches!(change, Change::FiringThreshold(_)))
            {
                Cow::Owned(trace.map_bias(|bias| convert_bias(changes, bias)))
            } else {
                Cow::Borrowed(trace)
            },
        )
    }

    /// Returns the learning rates at which the first new state of a trace follows an update, an epoch or the whole run.
    fn solve_rates(&self, trial: &Trial, index: usize) -> Vec<f64> {
        let trace = self.convert_trace(trial.hypothesis.changes, index);
        let Some(trace) =
            trace.filter(|trace| trace.evidence > Evidence::None || trace.state_count() > 2)
        else {
            return Vec::new();
        };
        let Some(state) = trace
            .states()
            .find(|state| state.iter().any(|number| number.value != 0.0))
        else {
            return Vec::new();
        };
        let result = if trace.is_established() && state == trace.last_state() {
            self.get_result(trial, &trace)
        } else {
            None
        };
        let targets = trial
            .first_states
            .iter()
            .flatten()
            .map(Vec::as_slice)
            .chain(result.map(Weights::as_slice));
        let rate = trial.problem.options.rate.value;
        let mut rates: Vec<f64> = targets
            .filter_map(|weights| solve_for_rate(state, weights, rate))
            .collect();
        rates.retain(|&solved| solved != rate);
        rates.dedup();
        rates
    }

    fn get_result<'t>(&'t self, trial: &'t Trial, trace: &Trace) -> Option<&'t Weights> {
        if Arc::ptr_eq(&trial.problem, self.context.problem) && trace.is_established() {
            return self
                .given_result
                .get_or_init(|| Some(Run::train_to_completion(&trial.problem).selected_weights()))
                .as_ref();
        }
        let compute_result = || {
            let result = train_within_budget(&trial.problem);
            let is_new_run = !trial.hypothesis.changes.contains(&Change::Threshold);
            self.cut_short_count.fetch_add(
                usize::from(result.is_none() && is_new_run),
                Ordering::Relaxed,
            );
            result
        };
        trial.result.get_or_init(compute_result).as_ref()
    }

    fn try_trace(&self, trial: &Trial, index: usize) -> Option<Explanation> {
        let Hypothesis {
            changes,
            start_index,
            bug,
            is_lenient,
        } = trial.hypothesis;
        let trace = &*self.convert_trace(changes, index)?;
        let first_new_index = trace
            .states()
            .position(|state| fit_all(state, trial.initial_weights.as_slice()).is_none());
        let iterate_new_states = || trace.states().skip(first_new_index.unwrap_or(usize::MAX));
        let has_one_new_state = first_new_index.is_some()
            && iterate_new_states().all(|state| state == trace.last_state());
        let is_result_only =
            has_one_new_state && iterate_new_states().count() <= MAX_RESULT_REPEAT_COUNT;
        let has_rounded_ties = changes.contains(&Change::RoundedTies);
        let begins_as_expected = first_new_index.is_some_and(|first| {
            trial
                .first_states
                .iter()
                .flatten()
                .any(|weights| fit_all(trace.state(first), weights).is_some())
        });
        let may_skip_epochs = is_lenient
            || has_rounded_ties
            || !is_result_only && bug.is_none() && is_common(changes);

        let mut granularities = Vec::new();
        if !is_result_only && (trace.is_established() || begins_as_expected || start_index > 0) {
            granularities.extend([Granularity::Updates, Granularity::Epochs]);
        }
        let shows_every_weight =
            trace.bias_position != BiasPosition::Absent || !trial.problem.options.learns_bias();
        if may_skip_epochs && trace.is_established() && shows_every_weight {
            granularities.push(Granularity::SomeEpochs);
        }
        if has_one_new_state
            && bug.is_none()
            && !has_rounded_ties
            && trace.evidence > Evidence::None
        {
            granularities.push(Granularity::Result);
        }
        let verify_granularity = |granularity| {
            let verification = match granularity {
                Granularity::Result => self.match_result(trial, trace, is_result_only)?,
                _ => self.verify(trial, trace, granularity)?,
            };
            // Gaps make a chance match likely, unless the trace is long or reaches the end.
            let is_weak = granularity == Granularity::SomeEpochs
                && !verification.is_complete
                && verification.step_count < 3;
            (is_lenient || !is_weak).then_some((granularity, verification))
        };
        let verifications = granularities.into_iter().filter_map(verify_granularity);
        let (granularity, verification) =
            verifications.min_by_key(|(_, verification)| !verification.is_complete)?;

        let mut changes = changes.to_vec();
        if trace.bias_position == BiasPosition::First && !(is_result_only && trace.is_bias_named) {
            changes.push(Change::BiasFirst);
        }
        if !verification.is_complete {
            changes.push(Change::StopAfter(verification.update_count));
        }
        if has_rounded_ties || verification.has_unscheduled_update {
            changes.push(Change::EndsOn(verification.last_weights.clone()));
        } else if let Some(epochs) = verification.epochs_past_end {
            changes.push(Change::ContinueTo {
                epochs,
                updates: verification.update_count,
            });
        }
        Some(Explanation {
            trace_index: index,
            start_index,
            granularity,
            problem: trial.problem.clone(),
            found: Match {
                changes,
                fit: verification.fit,
                is_result_only,
            },
            verification,
        })
    }

    /// Matches the last state of `trace` to the result of the run, or else to an earlier update.
    fn match_result(
        &self,
        trial: &Trial,
        trace: &Trace,
        may_stop_early: bool,
    ) -> Option<Verification> {
        let state = trace.last_state();
        let to_verification = |fit: Fit| Verification {
            step_count: 1,
            fit,
            last_weights: to_values(state),
            ..Verification::default()
        };
        if let Some(fit) = self
            .get_result(trial, trace)
            .and_then(|weights| fit_all(state, weights.as_slice()))
        {
            return Some(Verification {
                is_complete: true,
                ..to_verification(fit)
            });
        }
        let changes = trial.hypothesis.changes;
        let is_notation =
            |change: &Change| *change == Change::Threshold || !change.is_convention(true);
        let may_change_limit = [OptionId::Epochs, OptionId::MaxUpdates]
            .into_iter()
            .all(|id| !self.context.is_set_by_flag(id));
        if !may_stop_early
            || !trace.is_established()
            || !may_change_limit
            || !changes.iter().all(is_notation)
        {
            return None;
        }
        let (update_count, fit) = find_early_stop(&trial.problem, state)?;
        Some(Verification {
            update_count,
            ..to_verification(fit)
        })
    }

    fn verify(
        &self,
        trial: &Trial,
        trace: &Trace,
        granularity: Granularity,
    ) -> Option<Verification> {
        let max_tie_count = Cell::new(0);
        let create_verifier = || {
            let mut verifier = self.create_verifier(
                &trial.problem,
                trace,
                granularity,
                trial.hypothesis.start_index,
            );
            verifier.replay.model.bug = trial.hypothesis.bug;
            verifier
        };
        if !trial.hypothesis.changes.contains(&Change::RoundedTies) {
            let allows_any_order =
                trial.problem.options.order.is_random() && granularity == Granularity::Updates;
            let verify_in_any_order = || {
                create_verifier()
                    .in_any_order(&self.row_index)
                    .verify_strictly()
            };
            return create_verifier()
                .verify_strictly()
                .or_else(|| allows_any_order.then(verify_in_any_order)?);
        }
        // A depth-first search: each script flips the last unflipped tie that the one before it reached.
        let mut flip_mask = 0;
        let mut incomplete_verification = None;
        for _ in 0..MAX_TIE_SCRIPT_COUNT {
            let mut verifier = create_verifier();
            verifier.replay.model.tie_script = Some(TieScript {
                flips: flip_mask,
                tie_count: 0,
                max_tie_count: &max_tie_count,
            });
            match verifier.verify_strictly() {
                Some(verification) if verification.is_complete => return Some(verification),
                verification => incomplete_verification = incomplete_verification.or(verification),
            }
            let mut ties = 0..max_tie_count.take().min(u64::BITS);
            let Some(tie) = ties.rfind(|tie| flip_mask >> tie & 1 == 0) else {
                break;
            };
            flip_mask = flip_mask & ((1 << tie) - 1) | 1 << tie;
        }
        incomplete_verification
    }

    pub fn create_verifier<'v>(
        &self,
        problem: &'v Problem,
        trace: &'v Trace,
        granularity: Granularity,
        start_index: usize,
    ) -> Verifier<'v> {
        let start = &self.starts[start_index];
        let mut verifier = Verifier::new(problem, trace, granularity);
        verifier.replay.model.uncertainties = start.list_uncertainties();
        verifier.is_position_unknown = matches!(start, Start::FirstState(..));
        verifier
    }

    /// Whether chance is an unlikely reason for `explanation`. A trace with weaker evidence needs more correct states.
    fn is_significant(&self, explanation: &Explanation) -> bool {
        let Verification {
            step_count,
            is_complete,
            ..
        } = explanation.verification;
        let trace = &self.traces[explanation.trace_index];
        let is_as_given = explanation.found.conventions().next().is_none();
        match trace.evidence {
            Evidence::Established => {
                step_count > 0 || trace.state_count() > MAX_RESULT_REPEAT_COUNT
            }
            Evidence::WholeLists => {
                step_count >= 3 || step_count > 0 && is_complete || step_count == 2 && is_as_given
            }
            Evidence::None => step_count >= 3 || step_count == 2 && is_as_given,
        }
    }
}

/// Whether `changes` are at most another tie rule and a doubled rate.
fn is_common(changes: &[Change]) -> bool {
    changes.iter().all(|change| {
        matches!(change, Change::Tie(_) | Change::DoubledRate) || !change.is_convention(true)
    })
}
