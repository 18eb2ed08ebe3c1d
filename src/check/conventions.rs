//! The conventions in which courses differ, as changes to the given options.

use std::sync::{Arc, OnceLock};

use super::number::Fit;
use crate::config::{ArithmeticMode, Config, Init, Learning, OptionId, Order, Origin, Tie};
use crate::learn::Problem;
use crate::theory::{self, Analysis, Budget};
use crate::types::{Points, Scalar, number};

pub const MAX_CHANGE_COUNT: usize = 2;
const MAX_MATCH_COUNT: usize = 10;
/// With more feature values, changes are tried only one at a time.
const MAX_PAIRED_VALUE_COUNT: usize = 200_000;

/// One difference from the given options, or from the default notation.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Tie(Tie),
    Order(Order),
    FixedBias,
    /// The bias is fixed at the negative of this value, which a trace without a bias does not show.
    FixedThreshold(f64),
    SwappedSigns,
    /// The first number of `--init` is the bias.
    InitialBiasFirst,
    /// The trace has the bias first.
    BiasFirst,
    /// The trace has a threshold, −b, in place of the bias.
    Threshold,
    /// The unit fires when its score, with the bias, exceeds this value instead of 0.
    FiringThreshold(f64),
    /// An update by target − output has this effect.
    DoubledRate,
    /// Possible only from zero weights. `None` until it has been solved for.
    Rate(Option<f64>),
    /// Every weight starts at this value, and so does a bias that is learnt.
    InitialValue(f64),
    /// The initial weights, as the trace has them.
    AdoptedStart(Vec<f64>),
    /// The arithmetic that is not in effect.
    Arithmetic(ArithmeticMode),
    /// Rounding error decides scores of exactly 0, as in f32 or in another order of summation.
    RoundedTies,
    /// The trace stops after this many updates, before the run ends.
    StopAfter(u64),
    /// The trace continues past the end of the run.
    ContinueTo {
        epochs: u64,
        updates: u64,
    },
    /// No flags reproduce the trace's random choices, so the match only names its last weights.
    EndsOn(Vec<f64>),
}

impl Change {
    /// Whether this is a change of convention. Notation and early stopping count only for final weights alone.
    pub fn is_convention(&self, is_result_only: bool) -> bool {
        match self {
            Self::AdoptedStart(_)
            | Self::Arithmetic(_)
            | Self::RoundedTies
            | Self::ContinueTo { .. }
            | Self::EndsOn(_) => false,
            Self::BiasFirst | Self::StopAfter(_) => is_result_only,
            _ => true,
        }
    }

    fn is_similar_to(&self, other: &Self) -> bool {
        let is_rate = |change: &Self| matches!(change, Self::DoubledRate | Self::Rate(_));
        self == other || is_rate(self) && is_rate(other)
    }
}

/// Converts a bias as a trace has it under `changes` to the bias of the run.
pub fn convert_bias(changes: &[Change], parsed_bias: f64) -> f64 {
    changes
        .iter()
        .fold(parsed_bias, |bias, change| match change {
            Change::Threshold => -bias,
            Change::FiringThreshold(threshold) => {
                number::round_to_significant_digits(bias - threshold, 15).unwrap_or(bias)
            }
            _ => bias,
        })
}

/// The problem as given, and which of its options may be changed.
pub struct CheckContext<'a> {
    pub problem: &'a Arc<Problem>,
    config: &'a Config,
    has_named_classes: bool,
    /// Whether no convention is tried.
    pub is_strict: bool,
    swapped_points: OnceLock<Arc<Points>>,
    needs_learnt_bias: OnceLock<bool>,
}

impl<'a> CheckContext<'a> {
    pub fn new(
        problem: &'a Arc<Problem>,
        config: &'a Config,
        has_named_classes: bool,
        is_strict: bool,
    ) -> Self {
        Self {
            problem,
            config,
            has_named_classes,
            is_strict,
            swapped_points: OnceLock::new(),
            needs_learnt_bias: OnceLock::new(),
        }
    }

    /// Whether conventions are tried, and no flag has set the option `id`.
    pub(super) fn may_change(&self, id: OptionId) -> bool {
        !self.is_strict && !self.is_set_by_flag(id)
    }

    pub(super) fn is_set_by_flag(&self, id: OptionId) -> bool {
        self.config.origin(id) == Origin::Flag
    }

    pub(super) fn may_adopt_start(&self) -> bool {
        self.problem.options.init == Init::Random || self.may_change(OptionId::Init)
    }

    /// Returns the sets of exactly `count` changes that contradict no flag, each in both kinds of arithmetic.
    pub(super) fn list_change_sets(&self, count: usize) -> Vec<Vec<Change>> {
        let groups = if self.is_strict {
            Vec::new()
        } else {
            self.list_alternatives()
        };
        let mut sets = Vec::new();
        match count {
            0 => sets.push(Vec::new()),
            1 => sets.extend(groups.concat().into_iter().map(|change| vec![change])),
            _ if self.problem.points().values().len() > MAX_PAIRED_VALUE_COUNT => {}
            _ => {
                for (index, group) in groups.iter().enumerate() {
                    for (first, second) in group.iter().flat_map(|first| {
                        groups[index + 1..]
                            .iter()
                            .flatten()
                            .map(move |second| (first, second))
                    }) {
                        sets.push(vec![first.clone(), second.clone()]);
                    }
                }
            }
        }
        self.add_other_arithmetic(sets)
    }

    /// Returns the sets that describe an update by target − output: another tie rule, a doubled rate, or both.
    pub(super) fn list_common_change_sets(&self) -> Vec<Vec<Change>> {
        let mut sets = vec![Vec::new()];
        sets.extend(self.list_other_ties().into_iter().map(|tie| vec![tie]));
        if !self.is_strict {
            sets.extend(
                sets.clone()
                    .into_iter()
                    .map(|set| [set, vec![Change::DoubledRate]].concat()),
            );
        }
        sets
    }

    /// Returns each common set with one more change. These may have too many changes to be a match.
    pub(super) fn list_extended_change_sets(&self) -> Vec<Vec<Change>> {
        let mut extra_changes = self.list_alternatives().concat();
        extra_changes.retain(|change| {
            !matches!(
                change,
                Change::Tie(_) | Change::DoubledRate | Change::Rate(_)
            )
        });
        extra_changes.extend(
            [0.5, 1.0]
                .map(Change::FiringThreshold)
                .into_iter()
                .filter(|_| !self.problem.options.learns_bias()),
        );
        let mut sets = self.list_common_change_sets();
        for set in sets.clone() {
            sets.extend(
                extra_changes
                    .iter()
                    .map(|extra| [&set[..], std::slice::from_ref(extra)].concat()),
            );
        }
        self.add_other_arithmetic(sets)
    }

    pub(super) fn add_other_arithmetic(&self, mut sets: Vec<Vec<Change>>) -> Vec<Vec<Change>> {
        let is_exact = self.problem.is_exact();
        if self.is_arithmetic_open() && (is_exact || self.problem.allows_exact()) {
            let other = Change::Arithmetic(ArithmeticMode::from_is_exact(!is_exact));
            sets.extend(
                sets.clone()
                    .into_iter()
                    .map(|set| [set, vec![other.clone()]].concat()),
            );
        }
        sets
    }

    /// The choice of arithmetic is no convention, so `--strict` leaves it open too.
    pub(super) fn is_arithmetic_open(&self) -> bool {
        !self.is_set_by_flag(OptionId::ByHand)
    }

    pub(super) fn list_other_ties(&self) -> Vec<Change> {
        let ties = [Tie::Mistake, Tie::Positive, Tie::Negative].into_iter();
        ties.filter(|&tie| tie != self.problem.options.tie && self.may_change(OptionId::Tie))
            .map(Change::Tie)
            .collect()
    }

    /// Returns the changes in groups that are mutually exclusive.
    fn list_alternatives(&self) -> Vec<Vec<Change>> {
        let options = &self.problem.options;
        let initial_weights = self.problem.initial_weights();
        let mut orders = vec![Order::Cyclic, Order::Restart, Order::Batch];
        orders.retain(|order| *order != options.order && self.may_change(OptionId::Order));
        let mut rates = vec![Change::DoubledRate];
        rates.extend(
            self.may_change(OptionId::Rate)
                .then_some(Change::Rate(None)),
        );

        let mut starts = Vec::new();
        for value in [0.0, 1.0] {
            if self.may_change(OptionId::Init)
                && initial_weights
                    .as_slice()
                    .iter()
                    .any(|&weight| weight != value)
            {
                starts.push(Change::InitialValue(value));
            }
        }
        if matches!(&options.init, Init::Numbers(numbers) if numbers.len() == initial_weights.as_slice().len())
            && options.threshold.is_none()
            && !initial_weights.is_zero()
        {
            starts.push(Change::InitialBiasFirst);
        }

        let mut biases = vec![Change::Threshold];
        if options.learns_bias() {
            biases.extend(
                self.may_change(OptionId::NoBias)
                    .then_some(Change::FixedBias),
            );
        }
        // On integer scores, a firing threshold would replace a tie rule that a flag has fixed.
        if options.learns_bias() && self.may_change(OptionId::Tie) {
            biases.extend([0.5, 1.0].map(Change::FiringThreshold));
        }
        if options.threshold.is_none() && options.init == Init::Zero {
            biases.extend([0.5, 1.0].map(Change::FixedThreshold));
        }
        let may_swap = !self.has_named_classes && self.problem.points().has_both_classes();
        vec![
            self.list_other_ties(),
            orders.into_iter().map(Change::Order).collect(),
            starts,
            biases,
            rates,
            Vec::from_iter(may_swap.then_some(Change::SwappedSigns)),
        ]
    }

    /// Whether the data are separable with a learnt bias, and not with a fixed one.
    pub(super) fn needs_learnt_bias(&self) -> bool {
        *self.needs_learnt_bias.get_or_init(|| {
            let analyze_separability = |options: &Learning| {
                theory::decide_separability(self.problem.points(), options, Budget::Quick)
            };
            matches!(
                analyze_separability(&self.build_options(&[Change::FixedBias])),
                Some(Analysis::Inseparable(_))
            ) && matches!(
                analyze_separability(&self.problem.options),
                Some(Analysis::Separable(_))
            )
        })
    }

    pub fn build_options(&self, changes: &[Change]) -> Learning {
        let mut options = self.problem.options.clone();
        let feature_count = self.problem.points().feature_count();
        let mut initial_weights = None;
        for change in changes {
            match change {
                Change::Tie(tie) => options.tie = *tie,
                Change::Order(order) => options.order = order.clone(),
                Change::FixedBias => options.no_bias = true,
                Change::FixedThreshold(threshold) => options.threshold = Some((*threshold).into()),
                Change::InitialBiasFirst => {
                    if let Init::Numbers(numbers) = &mut options.init {
                        numbers.rotate_left(1);
                    }
                }
                Change::DoubledRate => {
                    options.rate =
                        Scalar::with_denominator(2.0 * options.rate.value, options.rate.denominator)
                }
                Change::Rate(Some(rate)) => options.rate = (*rate).into(),
                Change::InitialValue(0.0) => options.init = Init::Zero,
                Change::InitialValue(value) => {
                    let learns_bias =
                        options.learns_bias() && !changes.contains(&Change::FixedBias);
                    options.init =
                        Init::from_values(&vec![*value; feature_count + usize::from(learns_bias)]);
                }
                Change::AdoptedStart(weights) => {
                    let mut weights = weights.clone();
                    weights[feature_count] = convert_bias(changes, weights[feature_count]);
                    initial_weights = Some(weights);
                }
                Change::FiringThreshold(threshold) if initial_weights.is_none() => {
                    let weights = self.problem.build_initial_weights_for_options(&options);
                    let mut weights = weights.map_or_else(
                        |_| vec![0.0; feature_count + 1],
                        |weights| weights.as_slice().to_vec(),
                    );
                    weights[feature_count] = convert_bias(
                        &[Change::FiringThreshold(*threshold)],
                        weights[feature_count],
                    );
                    initial_weights = Some(weights);
                }
                Change::StopAfter(0) => options.epochs = Some(0),
                Change::StopAfter(updates) => options.max_updates = Some(*updates),
                Change::ContinueTo { epochs, updates } => {
                    (options.epochs, options.max_updates) = (Some(*epochs), Some(*updates))
                }
                Change::EndsOn(weights) => {
                    (initial_weights, options.epochs) = (Some(weights.clone()), Some(0))
                }
                Change::Arithmetic(mode) => options.arithmetic = *mode,
                Change::SwappedSigns
                | Change::BiasFirst
                | Change::Threshold
                | Change::FiringThreshold(_)
                | Change::Rate(None)
                | Change::RoundedTies => {}
            }
        }
        if let Some(weights) = initial_weights {
            options.init = Init::from_values(&weights);
        }
        options
    }

    /// Returns `None` if the changes are incompatible.
    pub(super) fn build_problem(&self, changes: &[Change]) -> Option<Arc<Problem>> {
        let options = self.build_options(changes);
        let mut data = self.problem.data.clone();
        let mut problem = self.problem.clone();
        if changes.contains(&Change::SwappedSigns) {
            let swap_labels = || {
                let rows = data
                    .points
                    .rows()
                    .map(|(x, y)| (x.iter().copied(), y.opposite()));
                Arc::new(Points::from_rows(data.points.feature_count(), rows))
            };
            data.points = self.swapped_points.get_or_init(swap_labels).clone();
        }
        if options != problem.options || changes.contains(&Change::SwappedSigns) {
            problem = Arc::new(Problem::new(data, None, options).ok()?);
        }
        let can_solve =
            !changes.contains(&Change::Rate(None)) || problem.initial_weights().is_zero();
        (can_solve && problem.options.rate.value.is_finite()).then_some(problem)
    }
}

/// Returns `changes` with the learning rate that was solved for.
pub fn substitute_rate(changes: &[Change], rate: f64) -> Vec<Change> {
    let substitute_change = |change: &Change| match change {
        Change::Rate(None) => Change::Rate(Some(rate)),
        other => other.clone(),
    };
    changes.iter().map(substitute_change).collect()
}

/// Changes under which a run gives the student's weights.
#[derive(Clone, Debug)]
pub struct Match {
    pub changes: Vec<Change>,
    pub fit: Fit,
    /// Whether the work has only the final weights.
    pub is_result_only: bool,
}

impl Match {
    /// Whether the run was not stopped early to fit.
    pub fn is_finished(&self) -> bool {
        !self
            .changes
            .iter()
            .any(|change| matches!(change, Change::StopAfter(_)))
    }

    /// The changes of convention. A bias that comes first in both the initial and the final weights is one.
    pub fn conventions(&self) -> impl Iterator<Item = &Change> {
        let is_implied = |change: &Change| {
            *change == Change::BiasFirst && self.changes.contains(&Change::InitialBiasFirst)
        };
        self.changes
            .iter()
            .filter(move |change| change.is_convention(self.is_result_only) && !is_implied(change))
    }

    /// The better match has the smaller key.
    pub(super) fn sort_key(&self) -> (usize, bool, Fit) {
        (self.conventions().count(), !self.is_finished(), self.fit)
    }

    /// Returns the best of `candidates` first, without those that only add changes to a better one.
    pub(super) fn rank(mut candidates: Vec<Self>) -> Vec<Self> {
        candidates.sort_by_key(Self::sort_key);
        let mut matches: Vec<Self> = Vec::new();
        for candidate in candidates {
            let has_change = |change: &Change| {
                candidate
                    .changes
                    .iter()
                    .any(|other| other.is_similar_to(change))
            };
            if !matches
                .iter()
                .any(|better| better.conventions().all(has_change))
            {
                matches.push(candidate);
            }
        }
        matches.truncate(MAX_MATCH_COUNT);
        matches
    }
}
