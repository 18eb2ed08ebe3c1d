//! Generates synthetic datasets from a seed and a [`GeneratorConfig`].

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::limits::check_size;
use crate::types::{Dataset, Label, Points, Rng, Weights, dot, number, numeral};

/// All shapes but `uniform` lie in the [−10, 10] box.
const MAX_COORDINATE: f64 = 10.0;
const DEFAULT_MARGIN: f64 = 0.5;
const DEFAULT_POINTS: usize = 50;
const MAX_POINTS: usize = 5_000_000;
const MAX_DIMENSIONS: usize = 1_000;
/// The size of the test set from [`GeneratorConfig::sample_train_and_test`].
const TEST_ROWS: usize = 10_000;

#[derive(ValueEnum, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// Both sides of a random line, half of each class
    Separable,
    /// Uniform in [-1, 1], and split by a line through two more such points
    Uniform,
    /// Two clusters that overlap
    Blobs,
    /// Opposite quadrants share a class
    Xor,
    /// A disc inside a ring
    Rings,
    /// An exam question on a few small integers
    #[serde(skip)]
    Exercise,
}

#[derive(Args, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct GeneratorConfig {
    #[arg(ignore_case = true)]
    pub shape: Shape,

    /// How many points
    #[arg(long, value_name = "N", default_value_t = DEFAULT_POINTS)]
    pub points: usize,

    /// Features, for separable and uniform
    #[arg(long, value_name = "D", default_value = "2")]
    pub dimensions: usize,

    /// The least distance from the true boundary, up to 4 [default: 0.5]
    #[arg(long, value_name = "M", value_parser = parse_number, allow_negative_numbers = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,

    /// The fraction of the labels to flip [default: 0]
    #[arg(
        long,
        value_name = "P", value_parser = parse_number,
        default_value = "0",
        hide_default_value = true,
        allow_negative_numbers = true
    )]
    pub noise: f64,

    /// Selects the points, and any true boundary
    #[arg(long, value_name = "S", default_value = "0")]
    pub seed: u64,
}

fn parse_number(text: &str) -> Result<f64, &'static str> {
    Ok(numeral::parse(text)
        .ok_or("give a finite number, such as 0.5")?
        .value)
}

impl GeneratorConfig {
    /// Validates the parameters. The other methods require a configuration that passes this check.
    pub fn check(&self) -> Result<()> {
        ensure!(
            (2..=MAX_POINTS).contains(&self.points),
            "--points must be from 2 to {MAX_POINTS}"
        );
        ensure!(
            (1..=MAX_DIMENSIONS).contains(&self.dimensions),
            "--dimensions must be from 1 to {MAX_DIMENSIONS}"
        );
        ensure!(
            self.dimensions == 2 || self.has_linear_boundary(),
            "--dimensions is for separable and uniform; the other shapes have 2"
        );
        ensure!(
            (0.0..=4.0).contains(&self.margin()),
            "--margin must be a number from 0 to 4"
        );
        ensure!(
            self.shape != Shape::Uniform || self.margin() == 0.0,
            "uniform has no --margin; use separable for that"
        );
        ensure!(
            (0.0..=1.0).contains(&self.noise),
            "--noise must be a number from 0 to 1"
        );
        check_size(self.dimensions + 1, self.points)
    }

    pub fn has_default_parameters(&self) -> bool {
        self.points == DEFAULT_POINTS
            && self.dimensions == 2
            && self.margin.is_none()
            && self.noise == 0.0
    }

    fn margin(&self) -> f64 {
        let default = if self.shape == Shape::Uniform {
            0.0
        } else {
            DEFAULT_MARGIN
        };
        self.margin.unwrap_or(default)
    }

    fn has_linear_boundary(&self) -> bool {
        matches!(self.shape, Shape::Separable | Shape::Uniform)
    }

    /// Whether every generated dataset is linearly separable.
    pub fn is_separable(&self) -> bool {
        self.has_linear_boundary() && self.noise == 0.0
    }

    pub fn generate(&self) -> Dataset {
        let mut rng = Rng::new(self.seed, 0);
        let target = self.sample_target(&mut rng);
        let shape = self.shape.to_possible_value().unwrap_or_default();
        let mut command = format!(
            "From: perceptron generate {} --points {}",
            shape.get_name(),
            self.points
        );
        if self.dimensions != 2 {
            command += &format!(" --dimensions {}", self.dimensions);
        }
        if self.shape != Shape::Uniform {
            command += &format!(" --margin {}", number::format_exact(self.margin()));
        }
        command += &format!(
            " --noise {} --seed {}",
            number::format_exact(self.noise),
            self.seed
        );
        let points = self.sample_rows(&mut rng, &target, self.points);
        Dataset {
            description: Some(command.as_str().into()),
            target: self.has_linear_boundary().then_some(target),
            ..Dataset::from_points(shape.get_name(), points)
        }
    }

    /// Samples a new true boundary, and returns a training set and a test set for it. Uses an RNG stream of `seed` that
    /// no training run uses.
    pub fn sample_train_and_test(&self, seed: u64) -> [Arc<Points>; 2] {
        let mut rng = Rng::new(seed, u64::MAX);
        let target = self.sample_target(&mut rng);
        [self.points, TEST_ROWS]
            .map(|row_count| Arc::new(self.sample_rows(&mut rng, &target, row_count)))
    }

    /// Samples a hyperplane with ‖w‖ = 1.
    fn sample_target(&self, rng: &mut Rng) -> Weights {
        let mut normal: Vec<f64> = (0..self.dimensions).map(|_| rng.next_normal()).collect();
        if self.shape != Shape::Uniform {
            normalize(&mut normal);
            return Weights::from_unit(normal, -rng.next_uniform(-3.0, 3.0));
        }
        // Gram–Schmidt: subtract from the normal its components within the hyperplane.
        let first: Vec<f64> = (0..self.dimensions)
            .map(|_| rng.next_uniform(-1.0, 1.0))
            .collect();
        let mut directions: Vec<Vec<f64>> = Vec::new();
        for _ in 1..self.dimensions {
            let mut direction: Vec<f64> = first
                .iter()
                .map(|first| rng.next_uniform(-1.0, 1.0) - first)
                .collect();
            make_orthonormal(&mut direction, &directions);
            directions.push(direction);
        }
        make_orthonormal(&mut normal, &directions);
        let bias = -dot(&normal, &first);
        Weights::from_unit(normal, bias)
    }

    fn sample_rows(&self, rng: &mut Rng, target: &Weights, row_count: usize) -> Points {
        let mut points = Points::with_capacity(self.dimensions, row_count);
        let mut x = vec![0.0; self.dimensions];
        if self.shape == Shape::Uniform {
            for _ in 0..row_count {
                x.fill_with(|| round_coordinate(rng.next_uniform(-1.0, 1.0), 1e6));
                points.push(
                    x.iter().copied(),
                    Label::from_is_positive(target.first_unit().score(&x) > 0.0),
                );
            }
        } else {
            for rank in rng.next_permutation(row_count) {
                let y = Label::from_is_positive(rank % 2 == 0);
                while !self.try_sample_point(rng, target, y, &mut x) {}
                points.push(x.iter().copied(), y);
            }
        }
        let flip_count = (self.noise * row_count as f64).round() as usize;
        if flip_count > 0 {
            for &row in &rng.next_permutation(row_count)[..flip_count] {
                points.set_label(row as usize, points.y(row as usize).opposite());
            }
        }
        points
    }

    /// Samples `x`, and returns whether it is valid for class `y`. `x` is rounded first, so the margin holds for the
    /// saved values.
    fn try_sample_point(&self, rng: &mut Rng, target: &Weights, y: Label, x: &mut [f64]) -> bool {
        for (value, normal_component) in x.iter_mut().zip(target.first_unit().w) {
            let coordinate = match self.shape {
                Shape::Blobs => {
                    y.sign() * (2.0 + self.margin()) * normal_component + 2.8 * rng.next_normal()
                }
                _ => rng.next_uniform(-MAX_COORDINATE, MAX_COORDINATE),
            };
            *value = round_coordinate(coordinate, 100.0);
        }
        let radius = dot(x, x).sqrt();
        let distance = match self.shape {
            Shape::Separable | Shape::Uniform => target.first_unit().score(x),
            Shape::Blobs => y.sign() * f64::INFINITY,
            Shape::Xor => -(x[0] * x[1]).signum() * x[0].abs().min(x[1].abs()),
            Shape::Rings if radius <= MAX_COORDINATE => 5.5 - radius,
            Shape::Rings => return false,
            // Exercises are validated by training on them, so the module `exercise` generates them.
            Shape::Exercise => return true,
        };
        y.sign() * distance > self.margin() && x.iter().all(|value| value.abs() <= MAX_COORDINATE)
    }
}

fn round_coordinate(value: f64, scale: f64) -> f64 {
    (value * scale).round() / scale + 0.0
}

fn normalize(vector: &mut [f64]) {
    let length = dot(vector, vector).sqrt();
    for value in vector {
        *value /= length;
    }
}

fn make_orthonormal(vector: &mut [f64], others: &[Vec<f64>]) {
    for other in others {
        let projection = dot(vector, other);
        for (value, other) in vector.iter_mut().zip(other) {
            *value -= projection * other;
        }
    }
    normalize(vector);
}
