//! The mistake bound that a given separator proves.

use std::sync::Arc;

use serde_json::{Value, json};

use super::margin::NearestRow;
use crate::config::Learning;
use crate::exercise::grading::{ANY, Grade, parse_numbers};
use crate::exercise::notation::{format_list, format_point};
use crate::exercise::sampling::{
    build_problem, sample_separated_rows, sample_signed_vector, sample_until_valid,
};
use crate::exercise::{Exercise, Figure, Question};
use crate::learn::Problem;
use crate::plot::Role;
use crate::report::messages::update_errors::format_number;
use crate::types::{Rng, Weights, dot, max_abs};

/// Dividing by the squared norm of each gives at most two decimals.
const WEIGHT_MAGNITUDES: [[f64; 2]; 5] =
    [[1.0, 1.0], [1.0, 2.0], [2.0, 1.0], [1.0, 3.0], [3.0, 1.0]];
const MAX_BOUND: f64 = 25.0;
const ANSWER_NAMES: [&str; 3] = ["R²", "γ²", "R²/γ²"];

pub struct BoundExercise {
    problem: Arc<Problem>,
    weights: Weights,
    nearest: NearestRow,
    /// ‖x‖² of each row.
    squared_lengths: Vec<f64>,
}

impl BoundExercise {
    fn compute_squared_norm(&self) -> f64 {
        let w = self.weights.first_unit().w;
        dot(w, w)
    }

    /// Returns R², γ² and their ratio. Each is one division of integers, so it is the nearest f64.
    fn compute_answer(&self) -> [f64; 3] {
        let (squared_radius, squared_norm) =
            (max_abs(&self.squared_lengths), self.compute_squared_norm());
        let squared_score = self.nearest.signed_score().powi(2);
        [
            squared_radius,
            squared_score / squared_norm,
            squared_radius * squared_norm / squared_score,
        ]
    }
}

impl Exercise for BoundExercise {
    fn generate(rng: &mut Rng) -> Self {
        sample_until_valid(|| {
            let weights =
                Weights::from_unit(sample_signed_vector(rng, &WEIGHT_MAGNITUDES).into(), 0.0);
            let points = sample_separated_rows(rng, weights.first_unit(), 4)?;
            let exercise = Self {
                nearest: NearestRow::find(&points, weights.first_unit())?,
                squared_lengths: points.rows().map(|(x, _)| dot(x, x)).collect(),
                problem: build_problem(points, Learning::default())?,
                weights,
            };
            let [.., bound] = exercise.compute_answer();
            (bound.fract() == 0.0 && bound <= MAX_BOUND).then_some(exercise)
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        "There is no bias. R is the largest distance ‖x‖ from the origin to a row, and γ is the geometric margin of the boundary \
 w·x = 0. Training from zero makes at most R²/γ² updates."
            .into()
    }

    fn list_questions(&self) -> Vec<Question> {
        let [squared_radius, squared_margin, bound] = self.compute_answer().map(format_number);
        let [score, squared_norm] =
            [self.nearest.signed_score(), self.compute_squared_norm()].map(format_number);
        vec![Question {
            givens: format!("w = {}", format_point(self.weights.first_unit().w)),
            prompt: "What are R², γ² and the mistake bound R²/γ²?".into(),
            answer_format: ANSWER_NAMES.join(", "),
            hint: "R² is the largest x1² + x2². For γ², square the smallest y·(w·x), and divide it by w1² + w2².".into(),
            solution: vec![
                format!("The values of ‖x‖² are {}, so R² = {squared_radius}.", format_list(&self.squared_lengths)),
                self.nearest.describe(),
                format!("γ² = {score}²/‖w‖² = {score}²/{squared_norm} = {squared_margin}."),
                format!("R²/γ² = {squared_radius}/{squared_margin} = {bound}."),
            ],
            answer: format_list(&self.compute_answer()),
            visit: None,
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        let expected @ [squared_radius, squared_margin, bound] = self.compute_answer();
        let squared_score = self.nearest.signed_score().powi(2);
        let common_errors = [
            (
                vec![squared_margin, squared_radius, ANY],
                "R² and γ² are swapped. Type R² first.",
            ),
            (
                vec![squared_radius.sqrt(), ANY, ANY],
                "Your first number is R. The question asks for its square.",
            ),
            (
                vec![squared_radius + 1.0, ANY, ANY],
                "Your R² includes the constant input 1 of a bias. Here there is no bias.",
            ),
            (
                vec![ANY, squared_score, ANY],
                "Your γ² is the square of y·score. Divide it by ‖w‖² to get a squared distance.",
            ),
            (
                vec![ANY, squared_margin.sqrt(), ANY],
                "Your second number is γ. The question asks for its square.",
            ),
            (
                vec![ANY, squared_score / self.compute_squared_norm().sqrt(), ANY],
                "Your γ² is divided by ‖w‖. Divide by ‖w‖², since the score is squared too.",
            ),
            (
                vec![ANY, ANY, squared_margin / squared_radius],
                "Your bound is γ²/R². Divide R² by γ².",
            ),
            (
                vec![ANY, ANY, bound.sqrt()],
                "Your bound is R/γ. It is the square of that.",
            ),
        ];
        Ok(Grade::compare(
            parse_numbers(text, &ANSWER_NAMES)?,
            &expected,
            &ANSWER_NAMES,
            &common_errors,
        ))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let [squared_radius, squared_margin, _] = self.compute_answer();
        let mut figure = Figure::centred(&self.problem, squared_radius.sqrt());
        figure.set_model(&self.weights);
        if answer.is_some() {
            figure.add_circle(Role::Radius, squared_radius.sqrt());
            figure.add_distance(self.weights.first_unit(), self.nearest.row);
        }
        if let Some(&[typed_radius, typed_margin, _]) = answer {
            if typed_radius != squared_radius {
                figure.add_circle(Role::Answer, typed_radius.abs().sqrt());
            }
            if typed_margin != squared_margin {
                figure.add_margin(Role::Answer, &self.weights, typed_margin.abs().sqrt());
            }
        }
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(self.compute_answer().into())
    }

    fn list_fields(&self) -> Value {
        json!({"weights": self.weights.first_unit().w})
    }
}
