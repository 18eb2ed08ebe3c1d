//! Computes linear separability, the maximum-margin separator, and Novikoff's mistake bound.
//!
//! Each reduces to finding the point of a convex hull nearest to the origin, so they share one solver. Every result is
//! verified against the rows before it is reported.

mod analysis;
mod budget;
mod cone;
mod hull;
mod norm_bounds;
mod qr;
mod separation;
mod wolfe;

pub use self::analysis::{Analysis, MaxMarginSeparator, Separable, Witness};
pub use self::budget::Budget;
pub use self::cone::find_solution_cone;
pub use self::norm_bounds::NormBounds;
pub use self::separation::analyze;
use crate::config::Learning;
use crate::types::{Label, Points};

/// Decides whether any weights classify every row correctly under the fixed bias and tie rule of `options`. Returns
/// `None` if `budget` is exhausted.
pub fn decide_separability(
    points: &Points,
    options: &Learning,
    budget: Budget,
) -> Option<Analysis> {
    let tie_winner = options.tie.predicted_class();
    match options.fixed_bias(points.feature_count()) {
        // A learned bias can shift the boundary off any tie, so the tie rule has no effect.
        None => analyze(points, true, budget),
        Some(0.0) => match analyze(points, false, budget)? {
            Analysis::Inseparable(witness) if !is_proof(&witness, points, tie_winner) => {
                Some(Analysis::DependsOnTies)
            }
            analysis => Some(analysis),
        },
        Some(bias) => decide_with_fixed_bias(points, bias, tie_winner, budget),
    }
}

/// Weights can be scaled to any bias of the same sign. So a fixed bias only fixes the class of the origin.
fn decide_with_fixed_bias(
    points: &Points,
    bias: f64,
    tie_winner: Option<Label>,
    budget: Budget,
) -> Option<Analysis> {
    let mut with_origin = points.clone();
    with_origin.push(
        vec![0.0; points.feature_count()],
        Label::from_is_positive(bias > 0.0),
    );
    Some(match analyze(&with_origin, true, budget)? {
        Analysis::Separable(_) => Analysis::SeparableWithFixedBias,
        Analysis::Inseparable(mut witness) => {
            let origin = witness.pop_if(|(row, _)| *row == points.len());
            let origin_weight = origin.map_or(0.0, |(_, weight)| weight);
            if origin_weight <= MIN_WITNESS_WEIGHT && !is_proof(&witness, points, tie_winner) {
                return Some(Analysis::DependsOnTies);
            }
            for (_, weight) in &mut witness {
                *weight /= 1.0 - origin_weight;
            }
            Analysis::Inseparable(witness)
        }
        other => other,
    })
}

/// A smaller weight in a witness may be rounding error.
const MIN_WITNESS_WEIGHT: f64 = 1e-9;

/// A witness's signed scores sum to 0. That is a contradiction only if one of them must be above 0.
fn is_proof(witness: &Witness, points: &Points, tie_winner: Option<Label>) -> bool {
    witness
        .iter()
        .any(|&(row, weight)| weight > MIN_WITNESS_WEIGHT && Some(points.y(row)) != tie_winner)
}
