//! The result of the separability analysis.

use crate::types::Weights;

#[derive(Clone, Debug, PartialEq)]
pub enum Analysis {
    Separable(Separable),
    Inseparable(Witness),
    /// Some weights classify every row correctly with the fixed nonzero bias. Training may never find them.
    SeparableWithFixedBias,
    /// Only weights that leave rows on the boundary could classify every row correctly, through the tie rule.
    DependsOnTies,
    /// The classes are too close for f64 to decide whether they are linearly separable.
    Undecided,
}

impl Analysis {
    pub fn max_margin_separator(&self) -> Option<&MaxMarginSeparator> {
        match self {
            Self::Separable(separable) => separable.max_margin_separator.as_ref(),
            _ => None,
        }
    }

    /// Returns the rows that prove that the classes are not linearly separable. Empty if there is no witness.
    pub fn witness_rows(&self) -> Vec<usize> {
        match self {
            Self::Inseparable(witness) => witness.iter().map(|&(row, _)| row).collect(),
            _ => Vec::new(),
        }
    }
}

/// Rows in file order, with weights that sum to 1 and make Σ weight·y·(x, 1) zero.
pub type Witness = Vec<(usize, f64)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Separable {
    /// `None` if there is only one class, or f64 precision is insufficient to find it.
    pub max_margin_separator: Option<MaxMarginSeparator>,
    /// The largest ‖(x, 1)‖.
    pub radius: f64,
    /// The largest margin found for a (w, b) of unit norm.
    pub gamma: f64,
}

impl Separable {
    /// Returns (R/γ)², an upper bound on the updates from zero weights, for any order and learning rate.
    pub fn mistake_bound(&self) -> f64 {
        let bound = (self.radius / self.gamma).powi(2);
        // Rounding error must not lower a bound that is an integer, since its floor counts updates.
        if bound.ceil() - bound <= 1e-12 * bound {
            bound.ceil()
        } else {
            bound
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MaxMarginSeparator {
    /// Scaled so that the support rows score ±1.
    pub weights: Weights,
    pub margin: f64,
    pub support_rows: Vec<usize>,
}
