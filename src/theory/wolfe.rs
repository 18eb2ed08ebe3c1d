//! Wolfe's method for the point of a convex hull that is nearest to the origin.
//!
//! It maintains a small set of vertices, which Wolfe calls the corral, and the nearest point of their hull. Each
//! iteration adds a vertex on the origin's side of that point, and removes those no longer needed.

use fearless_simd::{Level, dispatch};

use super::budget::Budget;
use super::hull::{Hull, norm};
use super::qr::Qr;
use crate::types::{Unit, unordered_dot as dot};

/// The shortlist is reused for one iteration per this many dimensions.
const DIMENSIONS_PER_ITERATION: usize = 64;

pub struct NearestPoint {
    pub point: Vec<f64>,
    pub corral: Vec<Vertex>,
    qr: Qr,
    /// The approximate number of multiplications so far.
    multiplication_count: u64,
}

pub struct Vertex {
    /// The rows whose signed sum is this vertex.
    pub rows: Vec<usize>,
    /// Its coefficient in the convex combination that gives the nearest point.
    pub coefficient: f64,
}

/// Stops when no vertex, projected on the current point, is nearer to the origin by more than the fraction `slack`.
/// Returns `None` if `budget` is exhausted first.
pub fn find_nearest_point(hull: &Hull, slack: f64, budget: Budget) -> Option<NearestPoint> {
    // The result does not depend on the SIMD width: the summation order is fixed, and no operation is fused.
    dispatch!(Level::new(), _simd => search(hull, slack, budget))
}

#[inline(always)]
fn search(hull: &Hull, slack: f64, budget: Budget) -> Option<NearestPoint> {
    // With a 1 appended to each vertex, least squares toward (0, …, 0, 1) gives the nearest point of their affine hull.
    let mut nearest = NearestPoint {
        point: vec![1.0; hull.dimension_count()],
        corral: Vec::new(),
        qr: Qr::new(hull.dimension_count() + 1),
        multiplication_count: 0,
    };
    let mut rows = CandidateRows::default();
    let mut min_distance = f64::INFINITY;
    let mut stall_count = 0;
    let mut is_refined = false;

    while min_distance > 4.0 * f64::EPSILON && stall_count < 20 + 2 * hull.dimension_count() {
        if !budget.allows(nearest.multiplication_count) {
            return None;
        }
        // A closure might not be inlined, and would then be compiled without the SIMD target features.
        let is_added = match rows.find_next_vertex(hull, &mut nearest, slack) {
            Some(vertex) => nearest.add_vertex(hull, vertex),
            None => false,
        };
        if !is_added && (is_refined || nearest.corral.is_empty()) {
            break;
        }
        // The point accumulates rounding error, so it is recomputed before the search ends.
        is_refined = !is_added;
        nearest.run_minor_cycles(is_refined);
        let distance = norm(&nearest.point);
        stall_count += 1;
        if distance < min_distance {
            min_distance = distance;
            stall_count = 0;
        }
    }
    Some(nearest)
}

/// Subsets of the rows, so that most iterations avoid a full scan.
#[derive(Default)]
struct CandidateRows {
    /// The lowest-scoring rows of each chunk, accumulated over all full scans.
    candidates: Vec<usize>,
    /// The lowest-scoring candidates at the last search, and the number of iterations until the next search.
    shortlist: Vec<usize>,
    remaining_iterations: usize,
}

impl CandidateRows {
    /// Returns the rows of a vertex that moves the point nearer to the origin, if there is one.
    #[inline(always)]
    fn find_next_vertex(
        &mut self,
        hull: &Hull,
        nearest: &mut NearestPoint,
        slack: f64,
    ) -> Option<Vec<usize>> {
        let weights = hull.coordinates.to_weights(&nearest.point);
        let unit = weights.first_unit();
        // Depth 0 reuses the shortlist, depth 1 rebuilds it from the candidates, and depth 2 scans all rows first.
        for depth in usize::from(self.remaining_iterations == 0)..3 {
            if depth == 2 {
                self.add_candidates(hull, unit);
                nearest.record_work(hull, hull.row_count());
            }
            if depth > 0 {
                self.remaining_iterations =
                    hull.dimension_count().div_ceil(DIMENSIONS_PER_ITERATION);
                self.shortlist = hull.find_lowest_scores(
                    unit,
                    self.candidates.iter().copied(),
                    3 * self.remaining_iterations,
                );
                nearest.record_work(hull, self.candidates.len());
            }
            let vertex = hull.find_lowest_scores(unit, self.shortlist.iter().copied(), 1);
            nearest.record_work(hull, self.shortlist.len());
            if nearest.is_improved_by(hull, &vertex, slack) {
                self.remaining_iterations -= 1;
                return Some(vertex);
            }
        }
        None
    }

    #[inline(always)]
    fn add_candidates(&mut self, hull: &Hull, unit: Unit) {
        let chunk_size = hull.row_count().div_ceil(64 + 2 * hull.dimension_count());
        for start in (0..hull.row_count()).step_by(chunk_size) {
            let end = hull.row_count().min(start + chunk_size);
            self.candidates
                .extend(hull.find_lowest_scores(unit, start..end, 1));
        }
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }
}

#[inline(always)]
fn get_vertex_point(hull: &Hull, rows: &[usize]) -> Vec<f64> {
    hull.compute_weighted_sum(rows.iter().map(|&row| (row, 1.0)))
}

impl NearestPoint {
    /// Adds the cost of processing `vector_count` vectors, including a fixed overhead for each.
    fn record_work(&mut self, hull: &Hull, vector_count: usize) {
        self.multiplication_count += (vector_count * (hull.dimension_count() + 20)) as u64;
    }

    #[inline(always)]
    fn is_improved_by(&self, hull: &Hull, rows: &[usize], slack: f64) -> bool {
        if rows.is_empty() || self.corral.iter().any(|vertex| vertex.rows == rows) {
            return false;
        }
        let distance = norm(&self.point);
        let limit = distance * ((1.0 - slack) * distance - 4.0 * f64::EPSILON);
        self.corral.is_empty() || dot(&get_vertex_point(hull, rows), &self.point) < limit
    }

    /// Adds the vertex if it is affinely independent of the corral. Returns whether it was added.
    #[inline(always)]
    fn add_vertex(&mut self, hull: &Hull, rows: Vec<usize>) -> bool {
        let mut column = get_vertex_point(hull, &rows);
        column.push(1.0);
        // This also covers removals, which never outnumber additions.
        self.record_work(hull, 4 * self.corral.len());
        let is_independent = self.qr.push(column);
        if is_independent {
            self.corral.push(Vertex {
                rows,
                coefficient: 0.0,
            });
        }
        is_independent
    }

    /// Moves to the nearest point of the corral's hull, and removes the vertices whose coefficient reaches 0.
    #[inline(always)]
    fn run_minor_cycles(&mut self, from_scratch: bool) {
        loop {
            let (coefficients, residual) = self.qr.solve(from_scratch);
            let total: f64 = coefficients.iter().sum();
            let normalized_coefficients: Vec<f64> =
                coefficients.iter().map(|item| item / total).collect();
            let Some(removed_index) =
                interpolate_coefficients(&mut self.corral, &normalized_coefficients)
            else {
                for (coordinate, residual) in self.point.iter_mut().zip(residual) {
                    *coordinate = -residual / total;
                }
                return;
            };
            self.corral.remove(removed_index);
            self.qr.remove(removed_index);
        }
    }
}

/// Moves the coefficients toward their targets until one would become negative. Returns that vertex's index, if any.
fn interpolate_coefficients(corral: &mut [Vertex], target: &[f64]) -> Option<usize> {
    let mut step = 1.0;
    let mut removed_index = None;
    for (index, (vertex, &target)) in corral.iter().zip(target).enumerate() {
        let step_to_zero = vertex.coefficient / (vertex.coefficient - target);
        if target < 0.0 && (removed_index.is_none() || step_to_zero < step) {
            step = step_to_zero;
            removed_index = Some(index);
        }
    }
    for (vertex, target) in corral.iter_mut().zip(target) {
        vertex.coefficient = (1.0 - step) * vertex.coefficient + step * target;
    }
    removed_index
}
