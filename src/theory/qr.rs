//! Solves least squares for the target (0, …, 0, 1), by a QR factorization that adds and removes single columns.

use super::hull::norm;
use crate::types::unordered_dot as dot;

/// A vector that shrinks below this fraction of its norm has lost precision, and is orthogonalized again.
const REORTHOGONALIZATION_RATIO: f64 = 0.25;
/// A residual with a smaller norm would be dominated by accumulated rounding error, so it is always recomputed.
const MIN_RESIDUAL_NORM: f64 = 1e-4;

pub struct Qr {
    /// Orthonormal columns.
    q: Vec<Vec<f64>>,
    /// Column k has k + 1 entries.
    r: Vec<Vec<f64>>,
    /// The target minus its projections on the columns.
    residual: Vec<f64>,
}

impl Qr {
    pub fn new(length: usize) -> Self {
        Self {
            q: Vec::new(),
            r: Vec::new(),
            residual: build_target_vector(length),
        }
    }

    /// Appends `column`, unless it lies in the span of the others. Returns whether it was appended.
    #[inline(always)]
    pub fn push(&mut self, mut column: Vec<f64>) -> bool {
        let mut projections = self.orthogonalize(&mut column);
        let residual_norm = norm(&column);
        if residual_norm.is_nan() || residual_norm <= f64::EPSILON {
            return false;
        }
        projections.push(residual_norm);
        for entry in &mut column {
            *entry /= residual_norm;
        }
        let residual_projection = dot(&column, &self.residual);
        subtract_scaled(&mut self.residual, residual_projection, &column);
        self.q.push(column);
        self.r.push(projections);
        true
    }

    /// Removes column `index`, and restores R to triangular form by Givens rotations.
    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.r.remove(index);
        for k in index..self.r.len() {
            let hypotenuse = norm(&self.r[k][k..]);
            let cos = self.r[k][k] / hypotenuse;
            let sin = self.r[k][k + 1] / hypotenuse;
            let rotate =
                |a: &mut f64, b: &mut f64| (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
            for column in &mut self.r[k..] {
                let (above, below) = column.split_at_mut(k + 1);
                rotate(&mut above[k], &mut below[0]);
            }
            self.r[k].pop();
            let (left, right) = self.q.split_at_mut(k + 1);
            for (a, b) in left[k].iter_mut().zip(&mut right[0]) {
                rotate(a, b);
            }
        }
        if let Some(removed_column) = self.q.pop() {
            subtract_scaled(
                &mut self.residual,
                -removed_column[removed_column.len() - 1],
                &removed_column,
            );
        }
    }

    /// The least-squares coefficients of the columns, and the residual.
    #[inline(always)]
    pub fn solve(&mut self, from_scratch: bool) -> (Vec<f64>, &[f64]) {
        // The target's projection on a column is that column's last entry.
        let mut coefficients: Vec<f64> = self.q.iter().map(|q| q[q.len() - 1]).collect();
        if from_scratch || norm(&self.residual) < MIN_RESIDUAL_NORM {
            let mut residual = build_target_vector(self.residual.len());
            coefficients = self.orthogonalize(&mut residual);
            self.residual = residual;
        }
        for (k, column) in self.r.iter().enumerate().rev() {
            coefficients[k] /= column[k];
            let coefficient = coefficients[k];
            subtract_scaled(&mut coefficients[..k], coefficient, column);
        }
        (coefficients, &self.residual)
    }

    /// Subtracts from `vector` its projections on the columns by Gram–Schmidt, and returns them. A second pass makes
    /// even a very small remainder orthogonal.
    #[inline(always)]
    fn orthogonalize(&self, vector: &mut [f64]) -> Vec<f64> {
        let length = norm(vector);
        let mut projections = vec![0.0; self.q.len()];
        for _ in 0..2 {
            for (q, projection) in self.q.iter().zip(&mut projections) {
                let component = dot(q, vector);
                subtract_scaled(vector, component, q);
                *projection += component;
            }
            if norm(vector) > REORTHOGONALIZATION_RATIO * length {
                break;
            }
        }
        projections
    }
}

fn build_target_vector(length: usize) -> Vec<f64> {
    let mut target = vec![0.0; length];
    target[length - 1] = 1.0;
    target
}

#[inline(always)]
fn subtract_scaled(vector: &mut [f64], factor: f64, other: &[f64]) {
    for (entry, other) in vector.iter_mut().zip(other) {
        *entry -= factor * other;
    }
}
