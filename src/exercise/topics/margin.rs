//! The geometric margin of given weights.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::config::Learning;
use crate::exercise::grading::{Grade, parse_number};
use crate::exercise::notation::{format_factor, format_list};
use crate::exercise::sampling::{
    build_problem, sample_integer, sample_separated_rows, sample_signed_vector, sample_until_valid,
};
use crate::exercise::{Exercise, Figure, Question};
use crate::learn::Problem;
use crate::plot::Role;
use crate::report::messages::update_errors::{format_number, format_weights};
use crate::types::{Points, Rng, Unit, Weights, dot};

/// The vectors whose norm is 5 or 10.
const WEIGHT_MAGNITUDES: [[f64; 2]; 4] = [[3.0, 4.0], [4.0, 3.0], [6.0, 8.0], [8.0, 6.0]];

pub struct MarginExercise {
    problem: Arc<Problem>,
    weights: Weights,
    nearest: NearestRow,
}

/// The row with the least y·score.
pub(super) struct NearestRow {
    pub row: usize,
    /// The y·score of every row.
    pub signed_scores: Vec<f64>,
}

impl NearestRow {
    /// Returns `None` if two rows are equally near.
    pub fn find(points: &Points, unit: Unit) -> Option<Self> {
        let signed_scores = Vec::from_iter(points.rows().map(|(x, y)| y.apply_sign(unit.score(x))));
        let min_score = signed_scores.iter().copied().reduce(f64::min)?;
        let mut rows = (0..points.len()).filter(|&row| signed_scores[row] == min_score);
        let row = rows.next().filter(|_| rows.next().is_none())?;
        Some(Self { row, signed_scores })
    }

    pub fn signed_score(&self) -> f64 {
        self.signed_scores[self.row]
    }

    pub fn describe(&self) -> String {
        format!(
            "The scores times the labels y are {}, so row {} is the nearest.",
            format_list(&self.signed_scores),
            self.row + 1
        )
    }
}

impl MarginExercise {
    fn compute_margin(&self) -> f64 {
        self.nearest.signed_score() / self.weights.first_unit().norm()
    }
}

impl Exercise for MarginExercise {
    fn generate(rng: &mut Rng) -> Self {
        sample_until_valid(|| {
            let w = sample_signed_vector(rng, &WEIGHT_MAGNITUDES);
            let b = Some(sample_integer(rng, 9)).filter(|&b| b != 0.0)?;
            let weights = Weights::from_unit(w.into(), b);
            let points = sample_separated_rows(rng, weights.first_unit(), 4)?;
            let nearest = NearestRow::find(&points, weights.first_unit())?;
            let exercise = Self {
                problem: build_problem(points, Learning::default())?,
                weights,
                nearest,
            };
            // A smaller margin is not visible in the plot.
            (exercise.compute_margin() > 1.0).then_some(exercise)
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        "The boundary w·x + b = 0 separates these rows. Its geometric margin is the distance from it to the nearest row.".into()
    }

    fn list_questions(&self) -> Vec<Question> {
        let unit = self.weights.first_unit();
        let [norm, score, margin] = [
            unit.norm(),
            self.nearest.signed_score(),
            self.compute_margin(),
        ]
        .map(format_number);
        let [w1, w2] = [0, 1].map(|index| format_factor(unit.w[index]));
        vec![Question {
            givens: format_weights(self.weights.as_slice()),
            prompt: "What is the geometric margin of this boundary?".into(),
            answer_format: "margin".into(),
            hint: "A row's distance is y·(w·x + b) divided by ‖w‖, the length of w without b. Take the smallest.".into(),
            solution: vec![
                self.nearest.describe(),
                format!("‖w‖² = {w1}² + {w2}², so ‖w‖ = {norm}."),
                format!("The margin is {score}/{norm} = {margin}."),
            ],
            answer: margin,
            visit: None,
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        let unit = self.weights.first_unit();
        let (score, norm, margin) = (
            self.nearest.signed_score(),
            unit.norm(),
            self.compute_margin(),
        );
        let score_without_bias = dot(unit.w, self.problem.points().x(self.nearest.row));
        let mut common_errors = vec![
            (
                vec![score],
                "That is y·score, the functional margin. Divide it by ‖w‖ to get a distance.",
            ),
            (
                vec![-margin],
                "A distance is not negative. Multiply the score by y.",
            ),
            (
                vec![score / (norm * norm)],
                "That is divided by ‖w‖². Take the square root of w1² + w2².",
            ),
            (
                vec![score / self.weights.norm()],
                "That includes the bias in ‖w‖. Use only w1 and w2.",
            ),
        ];
        let other_distances = self
            .nearest
            .signed_scores
            .iter()
            .map(|score| vec![score / norm]);
        common_errors.extend(other_distances.map(|distance| {
            (
                distance,
                "That is the distance to a row, but another row is nearer.",
            )
        }));
        common_errors.extend([
            (
                vec![2.0 * margin],
                "That is the width on both sides. The margin is the distance on one side.",
            ),
            (
                vec![score_without_bias.abs() / norm],
                "That leaves the bias out of the score, which is w·x + b.",
            ),
        ]);
        Ok(Grade::compare(
            vec![parse_number(text)?],
            &[margin],
            &["margin"],
            &common_errors,
        ))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let mut figure = Figure::centred(&self.problem, 0.0);
        figure.set_model(&self.weights);
        if answer.is_some() {
            figure.add_margin(Role::Margin, &self.weights, self.compute_margin());
            figure.add_distance(self.weights.first_unit(), self.nearest.row);
        }
        if let Some(&[distance]) = answer.filter(|&numbers| numbers != [self.compute_margin()]) {
            figure.add_margin(Role::Answer, &self.weights, distance);
        }
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(vec![self.compute_margin()])
    }

    fn list_fields(&self) -> Value {
        let unit = self.weights.first_unit();
        json!({"weights": unit.w, "bias": unit.b})
    }
}
