//! Convex hulls of a dataset's rows.

use crate::types::{FeatureStats, Points, Unit, Weights, unordered_dot as dot};

/// A coordinate system in which the rows have a norm of about 1: ((x − centre) / scale, one).
pub struct Coordinates {
    centre: Vec<f64>,
    scale: Vec<f64>,
    /// The constant input of the bias.
    one: f64,
}

impl Coordinates {
    /// Scales (x, 1), or x alone without a bias, uniformly by 1 / `radius`, which preserves angles.
    pub fn augmented(feature_count: usize, has_bias: bool, radius: f64) -> Self {
        let radius = if radius > 0.0 { radius } else { 1.0 };
        Self {
            centre: vec![0.0; feature_count],
            scale: vec![radius; feature_count],
            one: if has_bias { 1.0 / radius } else { 0.0 },
        }
    }

    /// Scales every feature to [−1, 1]. Without a bias the origin matters, so the features are not centred.
    pub fn normalized(stats: &[FeatureStats], has_bias: bool) -> Self {
        let compute_centre = |feature_stats: &FeatureStats| {
            if has_bias {
                feature_stats.min.midpoint(feature_stats.max)
            } else {
                0.0
            }
        };
        let compute_scale = |feature_stats: &FeatureStats| match (feature_stats.max
            - compute_centre(feature_stats))
        .max(compute_centre(feature_stats) - feature_stats.min)
        {
            0.0 => 1.0,
            half_width => half_width,
        };
        Self {
            centre: stats.iter().map(compute_centre).collect(),
            scale: stats.iter().map(compute_scale).collect(),
            one: has_bias.into(),
        }
    }

    /// Centres the data and scales all features equally, which preserves ratios of distances.
    pub fn centred(stats: &[FeatureStats]) -> Self {
        let half_width = stats
            .iter()
            .map(FeatureStats::half_width)
            .fold(0.0, f64::max);
        Self {
            scale: vec![half_width; stats.len()],
            one: 0.0,
            ..Self::normalized(stats, true)
        }
    }

    /// Returns the length in data units of one unit in these coordinates. Valid only for uniform scaling.
    pub fn unit_length(&self) -> f64 {
        self.scale[0]
    }

    /// Converts `direction` in these coordinates to weights on the original features that give the same scores.
    #[inline(always)]
    pub fn to_weights(&self, direction: &[f64]) -> Weights {
        let pairs = direction.iter().zip(&self.scale);
        let w: Vec<f64> = pairs.map(|(component, scale)| component / scale).collect();
        let b = direction[w.len()] * self.one - dot(&w, &self.centre);
        Weights::from_unit(w, b)
    }
}

/// A convex hull over one or two groups of rows. A vertex is the sum of one signed row y·x from each group.
pub struct Hull<'a> {
    points: &'a Points,
    pub coordinates: Coordinates,
    has_group_per_class: bool,
}

impl<'a> Hull<'a> {
    /// Puts all rows in one group. The hull contains the origin if and only if the classes are not linearly separable.
    pub fn signed(points: &'a Points, coordinates: Coordinates) -> Self {
        Self {
            points,
            coordinates,
            has_group_per_class: false,
        }
    }

    /// Uses one group per class, so each vertex is a +1 row minus a −1 row.
    pub fn compute_difference(points: &'a Points, coordinates: Coordinates) -> Self {
        Self {
            has_group_per_class: true,
            ..Self::signed(points, coordinates)
        }
    }

    pub fn row_count(&self) -> usize {
        self.points.len()
    }

    pub fn dimension_count(&self) -> usize {
        self.points.feature_count() + 1
    }

    /// Σ weight·y·x in these coordinates.
    #[inline(always)]
    pub fn compute_weighted_sum(&self, terms: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let Coordinates { centre, scale, one } = &self.coordinates;
        let mut sum = vec![0.0; self.dimension_count()];
        for (row, weight) in terms {
            let x = self.points.x(row);
            let weight = weight * self.points.y(row).sign();
            for j in 0..x.len() {
                sum[j] += weight * ((x[j] - centre[j]) / scale[j]);
            }
            sum[x.len()] += weight * one;
        }
        sum
    }

    pub fn compute_weighted_sum_norm(&self, terms: &[(usize, f64)]) -> f64 {
        if terms.is_empty() {
            f64::INFINITY
        } else {
            norm(&self.compute_weighted_sum(terms.iter().copied()))
        }
    }

    /// Returns the `count` rows of each group, among `rows`, with the lowest signed scores.
    #[inline(always)]
    pub fn find_lowest_scores(
        &self,
        unit: Unit,
        rows: impl Iterator<Item = usize>,
        count: usize,
    ) -> Vec<usize> {
        let mut groups: [Vec<(f64, usize)>; 2] = Default::default();
        for row in rows {
            let y = self.points.y(row);
            let score = y.sign() * (dot(unit.w, self.points.x(row)) + unit.b);
            let group = y.index() * usize::from(self.has_group_per_class);
            let lowest = &mut groups[group];
            if lowest.get(count - 1).is_none_or(|&(last, _)| score < last) {
                lowest.truncate(count - 1);
                let position = lowest.partition_point(|&(other, _)| other <= score);
                lowest.insert(position, (score, row));
            }
        }
        groups.into_iter().flatten().map(|(_, row)| row).collect()
    }
}

#[inline(always)]
pub fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}
