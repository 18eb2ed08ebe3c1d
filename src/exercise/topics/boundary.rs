//! Where the decision boundary crosses the axes.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::config::Learning;
use crate::exercise::grading::{Grade, negate, parse_numbers};
use crate::exercise::notation::{format_factor, format_list};
use crate::exercise::sampling::{
    build_problem, sample_integer, sample_point, sample_separated_rows, sample_until_valid,
};
use crate::exercise::{Exercise, Figure, Question};
use crate::learn::Problem;
use crate::plot::Role;
use crate::report::messages::format_equation;
use crate::report::messages::update_errors::{format_number, format_weights};
use crate::types::{Rng, Weights};

const MAX_INTERCEPT: f64 = 5.0;

pub struct BoundaryExercise {
    problem: Arc<Problem>,
    weights: Weights,
    intercepts: [f64; 2],
}

impl Exercise for BoundaryExercise {
    fn generate(rng: &mut Rng) -> Self {
        sample_until_valid(|| {
            let (w, b) = (sample_point(rng, 4), sample_integer(rng, 12));
            let intercepts = w.map(|w| -b / w);
            let is_simple = |value: &f64| {
                (1.0..=MAX_INTERCEPT).contains(&value.abs()) && (2.0 * value).fract() == 0.0
            };
            if !intercepts.iter().all(is_simple) || w[0].abs() == w[1].abs() {
                return None;
            }
            let weights = Weights::from_unit(w.into(), b);
            let points = sample_separated_rows(rng, weights.first_unit(), 5)?;
            Some(Self {
                problem: build_problem(points, Learning::default())?,
                weights,
                intercepts,
            })
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        "The given weights separate these rows. Their decision boundary is the line on which the score w·x + b is 0.".into()
    }

    fn list_questions(&self) -> Vec<Question> {
        let unit = self.weights.first_unit();
        let mut solution = vec![format!(
            "The boundary is {}.",
            format_equation(unit, &["x1".into(), "x2".into()], 2)
        )];
        solution.extend([(1, 2), (2, 1)].map(|(axis, other_axis)| {
            format!(
                "On the x{axis} axis, x{other_axis} = 0, so x{axis} = -b/w{axis} = {}/{} = {}.",
                format_number(-unit.b),
                format_factor(unit.w[axis - 1]),
                format_number(self.intercepts[axis - 1])
            )
        }));
        vec![Question {
            givens: format_weights(self.weights.as_slice()),
            prompt: "Where does the boundary cross the x1 axis, and where the x2 axis?".into(),
            answer_format: "x1 intercept, x2 intercept".into(),
            hint: "On the x1 axis, x2 is 0. Put that into w1·x1 + w2·x2 + b = 0, and solve for x1. Then do the same for x2.".into(),
            solution,
            answer: format_list(&self.intercepts),
            visit: None,
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        let names = ["x1", "x2"];
        let numbers = match parse_numbers(text, &[""; 4]).as_deref() {
            // The intercepts as two points.
            Ok(&[x1, 0.0, 0.0, x2]) => vec![x1, x2],
            _ => parse_numbers(text, &names)?,
        };
        let ([x1, x2], b) = (self.intercepts, self.weights.first_unit().b);
        let common_errors = [
            (
                negate(&self.intercepts),
                "Both signs are reversed. The bias changes sign when it moves across: w1·x1 = -b.",
            ),
            (
                vec![-x1, x2],
                "The sign of x1 is reversed. Check the signs in x1 = -b/w1.",
            ),
            (
                vec![x1, -x2],
                "The sign of x2 is reversed. Check the signs in x2 = -b/w2.",
            ),
            (
                vec![x2, x1],
                "The two are swapped. On the x1 axis it is x2 that is 0, so divide by w1.",
            ),
            (
                vec![
                    self.weights.as_slice()[0] / -b,
                    self.weights.as_slice()[1] / -b,
                ],
                "Those are the reciprocals. Divide -b by the weight, and not the weight by -b.",
            ),
            (vec![-b, -b], "That is -b alone. Divide it by each weight."),
        ];
        Ok(Grade::compare(
            numbers,
            &self.intercepts,
            &names,
            &common_errors,
        ))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let mut figure = Figure::centred(&self.problem, MAX_INTERCEPT);
        if answer.is_some() {
            figure.set_model(&self.weights);
        }
        if let Some(&[x1, x2]) = answer.filter(|&numbers| numbers != self.intercepts) {
            figure.add_path(Role::Answer, [[x1, 0.0], [0.0, x2]]);
        }
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(self.intercepts.into())
    }

    fn list_fields(&self) -> Value {
        let unit = self.weights.first_unit();
        json!({"weights": unit.w, "bias": unit.b})
    }
}
