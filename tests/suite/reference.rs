//! The rule again, as plainly as it can be written, and data to compare the two on.

use std::sync::Arc;

use perceptron::learn::Problem;
use perceptron::types::{Dataset, Label, Points};
use proptest::prelude::*;

use crate::driver::parse_learning_options;

/// Each row's features and its y.
pub type Rows = Vec<(Vec<f64>, f64)>;

pub fn build_points(rows: &Rows) -> Points {
    Points::from_rows(
        rows[0].0.len(),
        rows.iter()
            .map(|(x, y)| (x.clone(), Label::from_is_positive(*y > 0.0))),
    )
}

pub fn build_problem(rows: &Rows, options: &str) -> Arc<Problem> {
    let options = parse_learning_options(options);
    let mut problem = Problem::new(
        Dataset::from_points("test", build_points(rows)),
        None,
        options,
    )
    .unwrap();
    // Small data would take the plain loop.
    problem.uses_fast_path = true;
    Arc::new(problem)
}

pub fn generate_rows(
    value: impl Strategy<Value = f64> + Clone,
    features: std::ops::Range<usize>,
    max_row_count: usize,
) -> impl Strategy<Value = Rows> {
    features.prop_flat_map(move |features| {
        let row = (
            prop::collection::vec(value.clone(), features),
            prop::sample::select(&[-1.0, 1.0][..]),
        );
        prop::collection::vec(row, 1..=max_row_count)
    })
}

pub const TIES: &[&str] = &["mistake", "positive", "negative"];

pub fn generate_integers() -> impl Strategy<Value = f64> + Clone {
    (-4..=4).prop_map(f64::from)
}

pub fn generate_tenths() -> impl Strategy<Value = f64> + Clone {
    (-30..=30).prop_map(|tenths| f64::from(tenths) / 10.0)
}

/// The bias is the last weight.
pub fn score(weights: &[f64], x: &[f64]) -> f64 {
    let mut score = 0.0;
    for j in 0..x.len() {
        score += weights[j] * x[j];
    }
    score + weights[x.len()]
}

pub fn is_mistake(score: f64, y: f64, tie: &str) -> bool {
    match tie {
        _ if score.is_nan() => true,
        "positive" => (score >= 0.0) != (y > 0.0),
        "negative" => (score > 0.0) != (y > 0.0),
        _ => y * score <= 0.0,
    }
}

pub fn count_misclassified(weights: &[f64], rows: &Rows, tie: &str) -> usize {
    rows.iter()
        .filter(|(x, y)| is_mistake(score(weights, x), *y, tie))
        .count()
}

/// The weights after each visit in file order, from zero, up to any overflow.
pub fn simulate_visits(
    rows: &Rows,
    rate: f64,
    tie: &str,
    learns_bias: bool,
    epoch_count: usize,
) -> Vec<Vec<f64>> {
    let mut weights = vec![0.0; rows[0].0.len() + 1];
    let mut visits = Vec::new();
    for (x, y) in rows.iter().cycle().take(epoch_count * rows.len()) {
        let score = score(&weights, x);
        if is_mistake(score, *y, tie) {
            for j in 0..x.len() {
                weights[j] += rate * y * x[j];
            }
            weights[x.len()] += if learns_bias { rate * y } else { 0.0 };
        }
        if !score.is_finite() || weights.iter().any(|w| !w.is_finite()) {
            break;
        }
        visits.push(weights.clone());
    }
    visits
}

/// The same problem with the fast path and without it.
pub fn build_fast_and_plain(create_problem: impl Fn() -> Arc<Problem>) -> [Arc<Problem>; 2] {
    [true, false].map(|uses_fast_path| {
        let mut problem = create_problem();
        Arc::get_mut(&mut problem).unwrap().uses_fast_path = uses_fast_path;
        problem
    })
}
