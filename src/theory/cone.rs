//! Finds the solution cone in two dimensions: the directions of w for which some boundary separates the classes.

use std::f64::consts::PI;

use super::separation::compute_min_scores_by_class;
use crate::types::Points;

/// Returns the angles of the cone's two edges in radians, the lower first. `inside` must be a separating w.
pub fn find_solution_cone(points: &Points, inside: &[f64], has_bias: bool) -> [f64; 2] {
    let middle = inside[1].atan2(inside[0]);
    // The cone is convex, so each edge is less than π from `middle`, and bisection finds it.
    [middle - PI, middle + PI].map(|mut outside| {
        let mut inside = middle;
        for _ in 0..16 {
            let angle = inside.midpoint(outside);
            if is_separating_angle(points, angle, has_bias) {
                inside = angle;
            } else {
                outside = angle;
            }
        }
        inside
    })
}

fn is_separating_angle(points: &Points, angle: f64, has_bias: bool) -> bool {
    let [negative, positive] = compute_min_scores_by_class(points, &[angle.cos(), angle.sin()]);
    if has_bias {
        negative + positive > 0.0
    } else {
        negative.min(positive) > 0.0
    }
}
