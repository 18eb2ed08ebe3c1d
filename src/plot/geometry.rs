//! Interpolates and clips points and line segments in scene coordinates.

use crate::types::Label;

pub type ScenePoint = [f64; 2];
pub type Segment = [ScenePoint; 2];

pub fn interpolate(from: ScenePoint, to: ScenePoint, fraction: f64) -> ScenePoint {
    [
        from[0] + (to[0] - from[0]) * fraction,
        from[1] + (to[1] - from[1]) * fraction,
    ]
}

/// Clips `segment` to the visible square [−1, 1]².
pub fn clip(mut segment: Segment) -> Option<Segment> {
    for axis in 0..2 {
        for side in [-1.0, 1.0] {
            segment = clip_to_nonnegative(segment, segment.map(|end| 1.0 - side * end[axis]))?;
        }
    }
    Some(segment)
}

/// Clips a segment to where a linear function is nonnegative, given its endpoint values `from_value` and `to_value`.
pub fn clip_to_nonnegative(
    [from, to]: Segment,
    [from_value, to_value]: [f64; 2],
) -> Option<Segment> {
    let crossing = interpolate(from, to, from_value / (from_value - to_value));
    let clipped_segment = match (from_value >= 0.0, to_value >= 0.0) {
        (true, true) => [from, to],
        (true, false) => [from, crossing],
        (false, true) => [crossing, to],
        (false, false) => return None,
    };
    clipped_segment
        .as_flattened()
        .iter()
        .all(|coordinates| coordinates.is_finite())
        .then_some(clipped_segment)
}

/// Returns the edges of each class's convex hull. Assumes so few `corners` that every same-class pair is an edge.
pub fn list_hull_edges(corners: &[(ScenePoint, Label)]) -> Vec<(Label, Segment)> {
    let mut edges = Vec::new();
    for (index, &(from, label)) in corners.iter().enumerate() {
        let later = corners[index + 1..]
            .iter()
            .filter(|(_, other)| *other == label);
        edges.extend(later.map(|&(to, _)| (label, [from, to])));
    }
    edges
}
