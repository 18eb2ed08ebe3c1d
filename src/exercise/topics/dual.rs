//! The weights that follow from the update count of each row.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::config::Learning;
use crate::exercise::grading::{BIAS_FIRST_MESSAGE, Grade, move_bias_first, negate, parse_weights};
use crate::exercise::notation::{format_list, format_products, format_terms};
use crate::exercise::sampling::{
    build_problem, list_small_counts, sample_rows, sample_until_valid, train_to_convergence,
};
use crate::exercise::{Exercise, Figure, Question, TextTable};
use crate::learn::Problem;
use crate::report::messages::update_errors::format_number;
use crate::types::{Label, Rng, Weights, dot};

pub struct DualExercise {
    problem: Arc<Problem>,
    counts: Vec<f64>,
    weights: Weights,
}

impl DualExercise {
    /// Returns `coefficient(count, y)` for each row.
    fn list_coefficients(&self, coefficient: impl Fn(f64, Label) -> f64) -> Vec<f64> {
        let labels = self.problem.points().labels();
        self.counts
            .iter()
            .zip(labels)
            .map(|(&count, &y)| coefficient(count, y))
            .collect()
    }

    fn list_feature_values(&self, feature: usize) -> Vec<f64> {
        self.problem
            .points()
            .rows()
            .map(|(x, _)| x[feature])
            .collect()
    }

    /// Returns the sum of (x1, x2, 1) over the rows, each times `coefficient(count, y)`.
    fn sum_rows(&self, coefficient: impl Fn(f64, Label) -> f64) -> Vec<f64> {
        let coefficients = self.list_coefficients(coefficient);
        let [w1, w2] = [0, 1].map(|feature| dot(&coefficients, &self.list_feature_values(feature)));
        vec![w1, w2, coefficients.iter().sum()]
    }
}

impl Exercise for DualExercise {
    fn generate(rng: &mut Rng) -> Self {
        sample_until_valid(|| {
            let problem = build_problem(sample_rows(rng, 4, 3), Learning::default())?;
            let run = train_to_convergence(&problem, 5)?;
            let exercise = Self {
                counts: list_small_counts(&run)?,
                weights: run.weights().clone(),
                problem,
            };
            (exercise.weights.first_unit().b != 0.0).then_some(exercise)
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        "A perceptron was trained on these rows from w = (0, 0) and b = 0, by adding y·x to w and y to b at each update. The \
 column α counts the \
         updates at each row."
            .into()
    }

    fn list_questions(&self) -> Vec<Question> {
        let coefficients = self.list_coefficients(|count, y| count * y.sign() + 0.0);
        let weights = self.weights.as_slice();
        let mut solution = vec![format!(
            "The values of α·y are {}.",
            format_list(&coefficients)
        )];
        solution.extend((0..2).map(|feature| {
            let products = format_products(&coefficients, &self.list_feature_values(feature));
            format!(
                "w{} = {products} = {}.",
                feature + 1,
                format_number(weights[feature])
            )
        }));
        solution.push(format!(
            "b = {} = {}.",
            format_terms(&coefficients),
            format_number(weights[2])
        ));
        vec![Question {
            prompt: "What are the final weights and the final bias?".into(),
            answer_format: "w1, w2, b".into(),
            hint: "A row was added α times. So w is the sum of α·y·x over the rows, and b is the sum of α·y.".into(),
            solution,
            answer: format_list(weights),
            ..Question::default()
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        let expected = self.weights.as_slice();
        let with_bias = |b| vec![expected[0], expected[1], b];
        let common_errors = [
            (move_bias_first(expected), BIAS_FIRST_MESSAGE),
            (
                negate(expected),
                "Every sign is reversed. An update adds y·x, so a row of class +1 is added.",
            ),
            (
                self.sum_rows(|count, _| count),
                "That is the sum of α·x. Multiply each row by its y too.",
            ),
            (
                self.sum_rows(|count, y| count.min(1.0) * y.sign()),
                "That counts each updated row once. Multiply each row by its α.",
            ),
            (
                self.sum_rows(|_, y| y.sign()),
                "That counts every row once. Multiply each row by its α.",
            ),
            (
                with_bias(self.counts.iter().sum()),
                "Your bias is the sum of α. Multiply each α by its y.",
            ),
            (
                with_bias(0.0),
                "Your bias is still 0. Each update adds y to it.",
            ),
        ];
        Ok(Grade::compare(
            parse_weights(text, &self.problem)?,
            expected,
            &["w1", "w2", "the bias"],
            &common_errors,
        ))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let mut figure = Figure::centred(&self.problem, 0.0);
        if let Some(numbers) = answer {
            figure.set_model(&self.weights);
            figure.add_answer_boundary(numbers, &self.weights);
            figure.mark_misclassified_rows(&self.problem, numbers);
        }
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(self.weights.as_slice().into())
    }

    fn list_fields(&self) -> Value {
        json!({"counts": Vec::from_iter(self.counts.iter().map(|&count| count as u32))})
    }

    fn build_data_table(&self) -> TextTable {
        TextTable::from_rows(self.problem.points()).with_column("α", &self.counts)
    }
}
