//! Transforms input features for training, by an optional quadratic feature map and optional standardization.

use std::sync::Arc;

use serde::Serialize;

use super::exact::ExactScale;
use crate::config::{InvalidOption, Learning, Lift, OptionId};
use crate::types::{Dataset, Points, SafeText};

pub struct FeatureMap {
    /// The names of the mapped features.
    pub features: Vec<SafeText>,
    pub lift: Lift,
    pub scaling: Option<Scaling>,
}

/// Standardized = (value − mean) / deviation. A constant feature has a deviation of 1 here.
#[derive(Default, Serialize)]
pub struct Scaling {
    pub mean: Vec<f64>,
    pub deviation: Vec<f64>,
}

impl FeatureMap {
    /// Fits the map to `data`, and returns it with the mapped points.
    pub fn fit(data: &Dataset, options: &Learning) -> Result<(Self, Arc<Points>), InvalidOption> {
        let features = match options.lift {
            Lift::None => data.features.clone(),
            Lift::Quadratic => {
                name_quadratic_features(data.features[0].raw(), data.features[1].raw())
            }
        };
        let mut map = Self {
            features,
            lift: options.lift,
            scaling: None,
        };
        let lifted = map.apply_feature_map(&data.points)?;
        map.scaling = options.standardize.then(|| Scaling::fit(&lifted));
        let points = map.standardize_points(lifted)?;
        Ok((map, points))
    }

    /// Maps other rows, such as a test set.
    pub fn map(&self, points: &Arc<Points>) -> Result<Arc<Points>, InvalidOption> {
        self.standardize_points(self.apply_feature_map(points)?)
    }

    /// Applies the quadratic feature map, if enabled, without standardizing.
    fn apply_feature_map(&self, points: &Arc<Points>) -> Result<Arc<Points>, InvalidOption> {
        if self.lift == Lift::None {
            return Ok(points.clone());
        }
        let lift_row = |(x, y): (&[f64], _)| (Self::map_quadratic([x[0], x[1]]), y);
        check_finite(
            Points::from_rows(5, points.rows().map(lift_row)),
            OptionId::Lift,
        )
    }

    /// In exact arithmetic, removes the rounding error of the products from mapped `points`.
    pub fn round_products(&self, points: Arc<Points>, scale: Option<ExactScale>) -> Arc<Points> {
        let Some(scale) = scale.filter(|_| self.lift != Lift::None) else {
            return points;
        };
        let values = points
            .values()
            .iter()
            .map(|&value| scale.round_feature(value));
        Arc::new(Points::new(
            points.feature_count(),
            values.collect(),
            points.labels().into(),
        ))
    }

    /// The image of one point under the quadratic feature map.
    pub fn map_quadratic([a, b]: [f64; 2]) -> [f64; 5] {
        [a, b, a * a, a * b, b * b]
    }

    /// Standardizes `value` of `feature`, if standardization is enabled.
    pub fn standardize_value(&self, feature: usize, value: f64) -> f64 {
        match &self.scaling {
            Some(scaling) => (value - scaling.mean[feature]) / scaling.deviation[feature],
            None => value,
        }
    }

    fn standardize_points(&self, points: Arc<Points>) -> Result<Arc<Points>, InvalidOption> {
        if self.scaling.is_none() {
            return Ok(points);
        }
        let rows = points.rows().map(|(x, y)| {
            (
                x.iter()
                    .enumerate()
                    .map(|(j, &x)| self.standardize_value(j, x)),
                y,
            )
        });
        let scaled_points = Points::from_rows(points.feature_count(), rows);
        check_finite(scaled_points, OptionId::Standardize)
    }
}

fn name_quadratic_features(a: &str, b: &str) -> Vec<SafeText> {
    let products = [format!("{a}^2"), format!("{a}*{b}"), format!("{b}^2")];
    let mut names = vec![a.into(), b.into()];
    names.extend(products.map(SafeText::from));
    names
}

impl Scaling {
    fn fit(points: &Points) -> Self {
        let stats = points.feature_stats();
        // Dividing by a power of two near the largest value prevents overflow, and does not change the rounding.
        let units: Vec<f64> = stats
            .iter()
            .map(|item| floor_to_power_of_two(item.max_abs()))
            .collect();
        let means = compute_column_means(points, |j, x| x / units[j]);
        let variances = compute_column_means(points, |j, x| (x / units[j] - means[j]).powi(2));
        let mut scaling = Self::default();
        for (j, stats) in stats.iter().enumerate() {
            if stats.min == stats.max {
                scaling.mean.push(stats.min);
                scaling.deviation.push(1.0);
            } else {
                scaling.mean.push(means[j] * units[j]);
                let deviation = variances[j].sqrt() * units[j];
                scaling.deviation.push(deviation.max(0f64.next_up()));
            }
        }
        scaling
    }
}

/// For each feature, the mean over the rows of `term(feature, value)`.
fn compute_column_means(points: &Points, compute_term: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; points.feature_count()];
    for (x, _) in points.rows() {
        for (j, sum) in sums.iter_mut().enumerate() {
            *sum += compute_term(j, x[j]);
        }
    }
    let row_count = points.len() as f64;
    sums.into_iter().map(|sum| sum / row_count).collect()
}

/// Clears the mantissa bits of `value`. The result is at least `f64::MIN_POSITIVE`.
fn floor_to_power_of_two(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE)
}

fn check_finite(points: Points, option: OptionId) -> Result<Arc<Points>, InvalidOption> {
    if let Some(index) = points.values().iter().position(|value| !value.is_finite()) {
        let row = index / points.feature_count() + 1;
        let reason = format!("overflows at row {row}; scale the data down");
        return Err(InvalidOption::new(option, reason));
    }
    Ok(Arc::new(points))
}
