//! The fast path, which skips provably correct rows in large data. It affects only speed.
//!
//! Most visited rows are correct by a wide margin, which an f32 estimate shows much faster than the full-precision
//! score. A row is skipped only if its estimate is correct by more than the error bound. The weights are reloaded from
//! the model after every update, so any update rule is supported.

mod binary;
mod class_blocks;
mod class_rows;
mod estimates;
mod model;
mod threshold;

use fearless_simd::{Level, Simd, dispatch};

use self::binary::{BlockScreener, RowScreener, partition_rows};
use self::class_blocks::ClassBlockScreener;
use self::class_rows::ClassRowScreener;
use self::estimates::{F32RowCache, fits_f32};
use self::model::{HasUnit, ScreenedModel};
use super::examples::Examples;
use super::models::{LinearUnit, ModelFamily, Multiclass, State};
use super::pass::Pass;
use super::scan::{MistakeScan, Mistakes};
use super::schedule::{RowOrder, RowRange};

/// With fewer features, estimating one row of a binary problem is no faster than scoring it.
const MIN_ROW_SCREENING_FEATURES: usize = 5;
/// From this feature count on, a score costs more than an update, so provable mistakes are not scored.
const MIN_MISTAKE_MARKING_FEATURES: usize = 16;
/// With more weights, estimating a whole block after each update costs more than estimating its rows one by one.
const MAX_CLASS_BLOCK_WEIGHTS: usize = 100;

/// The only interface to this module. A method that returns `None` has changed nothing, and the plain loop applies.
#[derive(Default)]
pub struct FastPath {
    /// Indexed by [`Split`](super::examples::Split).
    caches: [F32RowCache; 2],
}

impl FastPath {
    /// Has the same effect as [`Pass::train`].
    pub fn train(&self, family: ModelFamily, pass: &mut Pass, state: &mut State) -> Option<u64> {
        let cache = self.find_cache(&pass.inputs.training)?;
        // The last row of a range is never skipped.
        if pass.row_range.end - pass.row_range.position <= 1 {
            return None;
        }
        match family {
            ModelFamily::Binary => train_binary(cache, pass, state),
            ModelFamily::Multiclass => Some(train_multiclass(cache, pass, state)),
            ModelFamily::Kernel => None,
        }
    }

    /// Has the same result as [`MistakeScan::find_mistakes`].
    pub fn find_mistakes(
        &self,
        family: ModelFamily,
        scan: &MistakeScan,
        state: &mut State,
    ) -> Option<Mistakes> {
        let cache = self.find_cache(scan.examples)?;
        match family {
            ModelFamily::Binary => Some(find_binary_mistakes(cache, scan, state)),
            ModelFamily::Multiclass => Some(find_multiclass_mistakes(cache, scan, state)),
            ModelFamily::Kernel => None,
        }
    }

    fn find_cache(&self, examples: &Examples) -> Option<&F32RowCache> {
        fits_f32(&examples.extent).then(|| &self.caches[examples.split as usize])
    }
}

fn train_binary(cache: &F32RowCache, pass: &mut Pass, state: &mut State) -> Option<u64> {
    let is_in_file_order = pass.row_range.rows.is_none();
    if !is_in_file_order && pass.feature_count() < MIN_ROW_SCREENING_FEATURES {
        return None;
    }
    if pass.is_untracked_planar() {
        return Some(dispatch!(Level::new(), simd => pass.train_planar(
            state,
            #[inline(always)]
            |pass, unit| train_in_blocks(simd, cache, pass, unit, &mut [0.0; 3], false),
        )));
    }
    Some(dispatch!(Level::new(), simd => {
        let unit = LinearUnit::from_state(state, &pass.inputs.training, pass.rule);
        train_unit(simd, cache, pass, unit)
    }))
}

#[inline(always)]
fn train_unit(simd: impl Simd, cache: &F32RowCache, pass: &mut Pass, model: impl HasUnit) -> u64 {
    let examples = &pass.inputs.training;
    let feature_count = pass.feature_count();
    if pass.row_range.rows.is_some() {
        let order = RowScreener::new(
            simd,
            examples,
            cache.get_rows(&examples.points),
            pass.row_range,
        );
        return pass.train_in_order(&mut ScreenedModel::new(model, false), feature_count, order);
    }
    let buffer = &mut vec![0.0; feature_count + 1];
    // Each constant argument gets its own copy of the loop.
    if feature_count < MIN_MISTAKE_MARKING_FEATURES || pass.observer.is_tracing {
        train_in_blocks(simd, cache, pass, model, buffer, false)
    } else {
        train_in_blocks(simd, cache, pass, model, buffer, true)
    }
}

/// `buffer` has one element per weight, including the bias. Its length may be a compile-time constant.
#[inline(always)]
fn train_in_blocks(
    simd: impl Simd,
    cache: &F32RowCache,
    pass: &mut Pass,
    model: impl HasUnit,
    buffer: &mut [f32],
    marks_mistakes: bool,
) -> u64 {
    let examples = &pass.inputs.training;
    let feature_count = buffer.len() - 1;
    let blocks = cache.get_blocks(&examples.points);
    let order = BlockScreener::new(simd, examples, blocks, pass.row_range, buffer);
    pass.train_in_order(
        &mut ScreenedModel::new(model, marks_mistakes),
        feature_count,
        order,
    )
}

fn train_multiclass(cache: &F32RowCache, pass: &mut Pass, state: &mut State) -> u64 {
    let examples = &pass.inputs.training;
    let feature_count = pass.feature_count();
    let is_small = state.weights.as_slice().len() <= MAX_CLASS_BLOCK_WEIGHTS;
    let model = Multiclass::new(state, examples, pass.rule);
    let mut model = ScreenedModel::new(model, !pass.observer.is_tracing);
    if is_small && pass.row_range.rows.is_none() {
        let columns = cache.get_columns(&examples.points);
        return dispatch!(Level::new(), simd => {
            let order = ClassBlockScreener::new(simd, examples, columns, pass.row_range, &model.inner);
            pass.train_in_order(&mut model, feature_count, order)
        });
    }
    let rows = cache.get_rows(&examples.points);
    dispatch!(Level::new(), simd => {
        let order = ClassRowScreener::new(simd, examples, rows, pass.row_range, &model.inner);
        pass.train_in_order(&mut model, feature_count, order)
    })
}

fn find_binary_mistakes(cache: &F32RowCache, scan: &MistakeScan, state: &mut State) -> Mistakes {
    let mut unit = LinearUnit::from_state(state, scan.examples, scan.rule);
    let blocks = cache.get_blocks(&scan.examples.points);
    let [certain_mistakes, undecided] = dispatch!(Level::new(), simd => partition_rows(simd, scan.examples, blocks, &unit, scan.range.clone()));
    let mut undecided_rows = undecided.iter();
    let mut mistakes = scan.score_rows(&mut unit, |_| undecided_rows.next());
    mistakes.rows.insert_all(&certain_mistakes);
    mistakes
}

fn find_multiclass_mistakes(
    cache: &F32RowCache,
    scan: &MistakeScan,
    state: &mut State,
) -> Mistakes {
    let mut model = ScreenedModel::new(Multiclass::new(state, scan.examples, scan.rule), true);
    let rows = cache.get_rows(&scan.examples.points);
    let row_range = RowRange::in_file_order(scan.range.clone());
    dispatch!(Level::new(), simd => {
        let mut order = ClassRowScreener::new(simd, scan.examples, rows, row_range, &model.inner);
        scan.score_rows(&mut model, #[inline(always)] |model| order.next_row(model))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Learning;
    use crate::learn::examples::Split;
    use crate::learn::models::{Model, ModelInputs};
    use crate::learn::pass::PassObserver;
    use crate::types::{Example, Label, Points, Rng, Weights};

    /// A custom update rule that clamps every weight to [−1, 1].
    struct Clipped<'a>(LinearUnit<'a>);

    impl Model for Clipped<'_> {
        fn score(&mut self, example: Example) -> f64 {
            self.0.score(example)
        }

        fn is_mistake(&self, score: f64, y: Label) -> bool {
            self.0.is_mistake(score, y)
        }

        fn update(&mut self, example: Example, rate: f64) {
            self.0.update(example, rate);
            for w in self.0.weights_mut() {
                *w = w.clamp(-1.0, 1.0);
            }
        }

        fn is_near_tie(&self, _: f64, _: Example) -> bool {
            false
        }

        fn updated_units(&self, y: Label) -> &[(usize, Label)] {
            self.0.updated_units(y)
        }

        fn weights(&self) -> &[f64] {
            self.0.weights()
        }
    }

    impl HasUnit for Clipped<'_> {
        fn unit(&self) -> &LinearUnit<'_> {
            &self.0
        }
    }

    #[test]
    fn screening_supports_a_model_whose_update_clips() {
        let mut rng = Rng::new(1, 0);
        let permutation = rng.next_permutation(500);
        for (feature_count, order) in [
            (2, None),
            (9, None),
            (20, None),
            (9, Some(&permutation[..])),
        ] {
            let rows = (0..500).map(|_| {
                let x: Vec<f64> = (0..feature_count)
                    .map(|_| rng.next_uniform(-3.0, 3.0))
                    .collect();
                let y = Label::from_is_positive(x[0] + x[1] > 0.5);
                (x, y)
            });
            let examples = Examples::new(
                Split::Training,
                Points::from_rows(feature_count, rows).into(),
                None,
            );
            let inputs = ModelInputs::new(&Learning::default(), examples, None);
            let row_range = RowRange {
                rows: order,
                position: 0,
                end: 500,
            };
            let [screened_result, unscreened_result] = [true, false].map(|uses_fast_path| {
                let mut state = State::new(Weights::zero(feature_count, 1));
                let mut model = Clipped(LinearUnit::from_state(&mut state, &inputs.training, inputs.rule));
                let mut pass = Pass {
                    inputs: &inputs,
                    rule: inputs.rule,
                    row_range,
                    observer: PassObserver::default(),
                    max_updates: u64::MAX,
                };
                let update_count = if uses_fast_path {
                    dispatch!(Level::new(), simd => train_unit(simd, &F32RowCache::default(), &mut pass, model))
                } else {
                    pass.train_in_order(&mut model, feature_count, row_range)
                };
                (update_count, state.weights)
            });
            assert!(
                screened_result.0 > 20 && screened_result == unscreened_result,
                "{screened_result:?} {unscreened_result:?}"
            );
        }
    }
}
