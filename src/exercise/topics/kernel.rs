//! The score of a new point under the quadratic kernel.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::config::{Kernel, Learning};
use crate::exercise::grading::{Grade, parse_number};
use crate::exercise::notation::{format_list, format_point, format_products};
use crate::exercise::sampling::{
    build_problem, list_small_counts, sample_point, sample_rows, sample_until_valid,
    train_to_convergence,
};
use crate::exercise::{Exercise, Figure, Question, TextTable};
use crate::learn::Problem;

use crate::report::messages::update_errors::format_number;
use crate::types::{Rng, Weights, dot};

const MAX_COORDINATE: usize = 2;

pub struct KernelExercise {
    problem: Arc<Problem>,
    counts: Vec<f64>,
    /// The α·y of each row, and a bias of 0.
    weights: Weights,
    x: [f64; 2],
}

impl KernelExercise {
    fn compute_score(&self) -> f64 {
        self.problem.compute_scores_at(&self.weights, &self.x)[0]
    }

    /// Returns `kernel` of the dot product of each row with `x`.
    fn map_products(&self, kernel: fn(f64) -> f64) -> Vec<f64> {
        self.problem
            .points()
            .rows()
            .map(|(row, _)| kernel(dot(row, &self.x) + 0.0))
            .collect()
    }

    fn list_kernel_values(&self) -> Vec<f64> {
        self.map_products(|product| (product + 1.0).powi(2))
    }
}

impl Exercise for KernelExercise {
    fn generate(rng: &mut Rng) -> Self {
        sample_until_valid(|| {
            let options = Learning {
                kernel: Kernel::Polynomial(2),
                no_bias: true,
                ..Learning::default()
            };
            let problem = build_problem(sample_rows(rng, 3, MAX_COORDINATE), options)?;
            let run = train_to_convergence(&problem, 5)?;
            let x = sample_point(rng, MAX_COORDINATE);
            let is_new = x != [0.0; 2] && problem.points().rows().all(|(row, _)| row != x);
            let exercise = Self {
                counts: list_small_counts(&run)?,
                weights: run.weights().clone(),
                problem,
                x,
            };
            (is_new && exercise.compute_score() != 0.0).then_some(exercise)
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        "A kernel perceptron with no bias scores x as the sum of α·y·K(row, x) over these rows, where \
         K(u, v) = (u·v + 1)². The column α counts the updates at each row."
.into()
    }

    fn list_questions(&self) -> Vec<Question> {
        let score = format_number(self.compute_score());
        let kernel_values = self.list_kernel_values();
        let products = format_products(self.weights.first_unit().w, &kernel_values);
        vec![Question {
            givens: format!("x = {}", format_point(&self.x)),
            prompt: "What is the score of the new point x?".into(),
            answer_format: "score".into(),
            hint: "For each row, take its dot product with x, add 1, and square. Multiply that by the α and the y of the row.".into(),
            solution: vec![
                format!("The dot products of the rows with x are {}.", format_list(&self.map_products(|product| product))),
                format!("Add 1 and square each to get K: {}.", format_list(&kernel_values)),
                format!("The sum of α·y·K is {products} = {score}."),
            ],
            answer: score,
            visit: None,
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        let (score, coefficients) = (self.compute_score(), self.weights.first_unit().w);
        let score_with_kernel = |kernel| vec![dot(coefficients, &self.map_products(kernel))];
        let score_with_coefficients =
            |values: &[f64]| vec![dot(values, &self.list_kernel_values())];
        let signs = Vec::from_iter(self.problem.points().labels().iter().map(|y| y.sign()));
        let common_errors = [
            (
                score_with_kernel(|product| product + 1.0),
                "That is the result without the square in (u·v + 1)².",
            ),
            (
                score_with_kernel(|product| product * product),
                "That is the result without the + 1 in (u·v + 1)².",
            ),
            (
                score_with_kernel(|product| product * product + 1.0),
                "That squares before it adds 1. Add 1 first.",
            ),
            (
                score_with_kernel(|product| product),
                "That uses the dot product alone. Add 1 to it, and square.",
            ),
            (
                score_with_coefficients(&self.counts),
                "That is the sum of α·K. Multiply each term by its y too.",
            ),
            (
                score_with_coefficients(&signs),
                "That is the sum of y·K. Multiply each term by its α too.",
            ),
            (
                vec![-score],
                "The sign is reversed. A row of class +1 adds its term.",
            ),
            (
                vec![score + coefficients.iter().sum::<f64>()],
                "That adds a bias, the sum of α·y. Here there is no bias.",
            ),
            (
                vec![score.signum()],
                "That is the predicted class. The question asks for the score.",
            ),
        ];
        Ok(Grade::compare(
            vec![parse_number(text)?],
            &[score],
            &["score"],
            &common_errors,
        ))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let mut figure = Figure::centred(&self.problem, MAX_COORDINATE as f64);
        if answer.is_some() {
            figure.set_model(&self.weights);
        }
        figure.scene.add_new_point(self.x);
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(vec![self.compute_score()])
    }

    fn list_fields(&self) -> Value {
        json!({"counts": Vec::from_iter(self.counts.iter().map(|&count| count as u32)), "x": self.x})
    }

    fn build_data_table(&self) -> TextTable {
        TextTable::from_rows(self.problem.points()).with_column("α", &self.counts)
    }
}
