//! A dataset and learning options, validated against each other.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::events::Visit;
use super::exact::{ArithmeticSelector, ExactScale};
use super::examples::{Examples, Split};
use super::feature_map::FeatureMap;
use super::initialization;
use super::models::{Model, ModelFamily, ModelInputs, ModelOperations, Rule, State};
use super::pass::Pass;
use super::scan::{MistakeScan, Mistakes};
use super::screening::FastPath;
use crate::config::{ArithmeticMode, Init, InvalidOption, Learning};
use crate::types::{Dataset, FeatureStats, Points, Weights};

/// Data with at most this many values, such as the samples, are never screened.
const MAX_UNSCREENED_VALUE_COUNT: usize = 10_000;

/// The immutable inputs of a run: the rows after the feature map, the learning rule, and the limits.
///
/// Construction validates every option against the data, so a [`Run`](super::Run) cannot fail. Any number of runs can
/// share one problem.
pub struct Problem {
    pub data: Dataset,
    pub options: Learning,
    pub feature_map: FeatureMap,
    pub test_data: Option<Dataset>,
    /// Whether provably correct rows may be skipped. It affects only speed.
    pub uses_fast_path: bool,
    fast_path: FastPath,
    pub(super) inputs: ModelInputs,
    family: ModelFamily,
    configured_initial_weights: Weights,
    conflicting_rows: OnceLock<Option<[usize; 2]>>,
    allows_exact: OnceLock<bool>,
}

impl Problem {
    pub fn new(
        data: Dataset,
        test: Option<&Dataset>,
        options: Learning,
    ) -> Result<Self, InvalidOption> {
        options.validate(&data)?;
        let (feature_map, points) = FeatureMap::fit(&data, &options)?;
        let test_points = test.map(|test| feature_map.map(&test.points)).transpose()?;
        let family = ModelFamily::select(&data, &options);
        let (weight_count, unit_count) = match family {
            ModelFamily::Binary => (points.feature_count(), 1),
            ModelFamily::Multiclass => (points.feature_count(), data.classes.count()),
            ModelFamily::Kernel => (points.len(), 1),
        };
        let initial_weights =
            initialization::build_initial_weights(&options, weight_count, unit_count)?;
        let selector = ArithmeticSelector {
            data: &data,
            test_data: test,
            points: &points,
            initial_weights: &initial_weights,
            options: &options,
        };
        let scales = selector.select(options.arithmetic)?;
        let build_examples = |split, points, scale| {
            Examples::new(split, feature_map.round_products(points, scale), scale)
        };
        let training = build_examples(Split::Training, points, scales.training);
        let test_examples =
            test_points.map(|points| build_examples(Split::Test, points, scales.test));
        Ok(Self {
            family,
            uses_fast_path: training.points.values().len() > MAX_UNSCREENED_VALUE_COUNT,
            fast_path: FastPath::default(),
            inputs: ModelInputs::new(&options, training, test_examples),
            test_data: test.cloned(),
            allows_exact: OnceLock::new(),
            configured_initial_weights: initial_weights,
            conflicting_rows: OnceLock::new(),
            data,
            options,
            feature_map,
        })
    }

    /// Returns a problem with the same training data, the given `options`, and no test set.
    pub fn with_options(&self, options: Learning) -> Result<Arc<Self>, InvalidOption> {
        Self::new(self.data.clone(), None, options).map(Arc::new)
    }

    /// `None` if training is in f64.
    pub fn exact_scale(&self) -> Option<ExactScale> {
        self.inputs.exact_scale()
    }

    pub fn is_exact(&self) -> bool {
        self.exact_scale().is_some()
    }

    /// The arithmetic in effect, which is never [`ArithmeticMode::Auto`].
    pub fn arithmetic(&self) -> ArithmeticMode {
        ArithmeticMode::from_is_exact(self.is_exact())
    }

    /// Whether `--by-hand` would be accepted.
    pub fn allows_exact(&self) -> bool {
        *self.allows_exact.get_or_init(|| {
            let selector = ArithmeticSelector {
                data: &self.data,
                test_data: self.test_data.as_ref(),
                points: self.points(),
                initial_weights: &self.configured_initial_weights,
                options: &self.options,
            };
            selector
                .select(ArithmeticMode::Exact)
                .is_ok_and(|scales| scales.training.is_some())
        })
    }

    pub fn family(&self) -> ModelFamily {
        self.family
    }

    pub fn operations(&self) -> &'static dyn ModelOperations {
        self.family.operations()
    }

    /// Returns the values of `weights` that a report lists. For a kernel model, that is only b.
    pub fn reported_values<'a>(&self, weights: &'a Weights) -> &'a [f64] {
        match self.family {
            ModelFamily::Binary | ModelFamily::Multiclass => weights.as_slice(),
            ModelFamily::Kernel => &weights.as_slice()[weights.feature_count()..],
        }
    }

    pub fn reported_value_count(&self) -> usize {
        self.reported_values(&self.configured_initial_weights).len()
    }

    pub fn unit_count(&self) -> usize {
        self.configured_initial_weights.units().len()
    }

    /// Returns each unit's score at `x`, in the trainer's arithmetic.
    pub(super) fn compute_unit_scores(&self, weights: &Weights, x: &[f64]) -> Vec<f64> {
        self.operations()
            .compute_scores(&self.inputs, self.exact_scale(), weights, x)
    }

    /// Returns each unit's f64 score at an arbitrary point `x`, for plots.
    pub fn compute_scores_at(&self, weights: &Weights, x: &[f64]) -> Vec<f64> {
        self.operations()
            .compute_scores(&self.inputs, None, weights, x)
    }

    /// The training rows after any feature map and standardization.
    pub fn points(&self) -> &Arc<Points> {
        &self.inputs.training.points
    }

    /// Returns two rows with equal features and different labels. No model classifies both correctly.
    pub fn find_conflicting_rows(&self) -> Option<[usize; 2]> {
        *self
            .conflicting_rows
            .get_or_init(|| self.points().find_conflicting_rows())
    }

    pub fn rule(&self) -> Rule {
        self.inputs.rule
    }

    pub fn feature_stats(&self) -> &[FeatureStats] {
        &self.inputs.training.feature_stats
    }

    /// Returns the initial weights for the problem's seed.
    pub fn initial_weights(&self) -> Weights {
        self.build_initial_weights_for_seed(self.options.seed)
    }

    /// Returns the initial weights that `options` specify for this problem's features.
    pub fn build_initial_weights_for_options(
        &self,
        options: &Learning,
    ) -> Result<Weights, InvalidOption> {
        let mut start = initialization::build_initial_weights(
            options,
            self.configured_initial_weights.feature_count(),
            self.unit_count(),
        )?;
        if options.init == Init::Random {
            initialization::randomize_weights(&mut start, options.seed, options.learns_bias());
        }
        Ok(start)
    }

    pub fn build_initial_weights_for_seed(&self, seed: u64) -> Weights {
        let mut start = self.configured_initial_weights.clone();
        if self.options.init == Init::Random {
            initialization::randomize_weights(&mut start, seed, self.options.learns_bias());
        }
        start
    }

    /// Estimates the multiplications in one call of [`Self::compute_scores_at`].
    pub fn estimate_point_cost(&self, weights: &Weights) -> usize {
        self.operations().estimate_point_cost(&self.inputs, weights)
    }

    /// Returns a model that borrows `state` and scores the training rows.
    pub(super) fn build_model<'a>(&'a self, state: &'a mut State) -> Box<dyn Model + 'a> {
        self.operations()
            .build_model(state, &self.inputs, &self.inputs.training, self.rule())
    }

    /// Visits the training row `row` without updating `state`.
    pub(super) fn score_row(&self, state: &mut State, row: usize) -> Visit {
        Visit::new(&mut *self.build_model(state), self.points().example(row))
    }

    /// Runs `pass`, and returns the number of updates.
    pub(super) fn train(&self, pass: &mut Pass, state: &mut State) -> u64 {
        self.enabled_fast_path()
            .and_then(|fast_path| fast_path.train(self.family, pass, state))
            .unwrap_or_else(|| pass.train(self.family, state))
    }

    /// Returns the rows of `range` that are mistakes under `rule` and the fixed weights of `state`.
    pub(super) fn find_mistakes(
        &self,
        examples: &Examples,
        state: &mut State,
        rule: Rule,
        range: Range<usize>,
    ) -> Mistakes {
        let scan = MistakeScan {
            inputs: &self.inputs,
            examples,
            rule,
            range,
        };
        self.enabled_fast_path()
            .and_then(|fast_path| fast_path.find_mistakes(self.family, &scan, state))
            .unwrap_or_else(|| scan.find_mistakes(self.family, state))
    }

    /// Returns the training rows that are misclassified under the tie rule, ignoring any margin.
    pub(super) fn find_misclassified_rows(&self, state: &mut State) -> Mistakes {
        let rule = self.rule().without_margin();
        self.find_mistakes(&self.inputs.training, state, rule, 0..self.points().len())
    }

    fn enabled_fast_path(&self) -> Option<&FastPath> {
        self.uses_fast_path.then_some(&self.fast_path)
    }
}
