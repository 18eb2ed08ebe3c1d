//! Finding a linear separator, or seeing that there is none.

use std::sync::Arc;

use crate::check::find_misclassified_rows;
use crate::config::Learning;
use crate::exercise::grading::{Grade, negate, parse_weights};
use crate::exercise::notation::{format_list, format_point, format_rows};
use crate::exercise::sampling::{
    build_problem, sample_rows, sample_until_valid, train_to_convergence,
};
use crate::exercise::{Exercise, Figure, Question};
use crate::learn::Problem;
use crate::report::messages::update_errors::{format_number, format_weights};
use crate::theory::{Analysis, Budget, Witness, analyze};
use crate::types::{Label, Points, Rng, Scalar, Unit, Weights, max_abs, number};

/// Each gate's name, and its outputs for the inputs 00, 01, 10 and 11.
const GATES: [(&str, [bool; 4]); 6] = [
    ("AND", [false, false, false, true]),
    ("OR", [false, true, true, true]),
    ("NAND", [true, true, true, false]),
    ("NOR", [true, false, false, false]),
    ("XOR", [false, true, true, false]),
    ("XNOR", [true, false, false, true]),
];
const SEEDS_PER_GATE: usize = 5;
const SEEDS_PER_INSEPARABLE: usize = 3;
/// The largest integer that a worked solution multiplies by.
const MAX_FACTOR: u8 = 9;

pub struct SeparateExercise {
    problem: Arc<Problem>,
    gate_name: Option<&'static str>,
    solution: Solution,
}

enum Solution {
    Separator(Weights),
    /// A witness whose weights are scaled to integers.
    Overlap(Witness),
}

fn sample_gate(rng: &mut Rng) -> (&'static str, Points) {
    let (name, outputs) = GATES[rng.next_index(GATES.len())];
    let low = [0.0, -1.0][rng.next_index(2)];
    let inputs = [[low, low], [low, 1.0], [1.0, low], [1.0, 1.0]];
    (
        name,
        Points::from_rows(
            2,
            inputs.into_iter().zip(outputs.map(Label::from_is_positive)),
        ),
    )
}

/// Whether three of the four `points` lie on a line. Otherwise, any witness is unique.
fn has_collinear_rows(points: &Points) -> bool {
    [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]
        .into_iter()
        .any(|rows| {
            let [a, b, c] = rows.map(|row| points.x(row));
            (b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0])
        })
}

/// Returns `None` if the solution needs numbers above [`MAX_FACTOR`].
fn find_solution(problem: &Arc<Problem>) -> Option<Solution> {
    let Analysis::Inseparable(witness) = analyze(problem.points(), true, Budget::Quick)? else {
        let weights = train_to_convergence(problem, 10)?.weights().clone();
        return (weights.max_abs() <= f64::from(MAX_FACTOR))
            .then_some(Solution::Separator(weights));
    };
    // The weights of each class sum to 1/2.
    (1..=MAX_FACTOR).find_map(|class_sum| {
        let scale_to_integer = |&(row, weight): &(usize, f64)| {
            let scaled = 2.0 * f64::from(class_sum) * weight;
            ((scaled - scaled.round()).abs() < 1e-6).then_some((row, scaled.round()))
        };
        witness
            .iter()
            .map(scale_to_integer)
            .collect::<Option<_>>()
            .map(Solution::Overlap)
    })
}

impl SeparateExercise {
    fn list_misclassified_rows(&self, weights: &[f64]) -> Vec<usize> {
        find_misclassified_rows(&self.problem, weights)
            .iter()
            .collect()
    }

    /// Describes the weighted mean of the rows of class `label` in `witness`.
    fn describe_mean(&self, witness: &Witness, label: Label) -> String {
        let points = self.problem.points();
        let terms = Vec::from_iter(witness.iter().filter(|&&(row, _)| points.y(row) == label));
        let total: f64 = terms.iter().map(|(_, factor)| factor).sum();
        let mean = [0, 1].map(|axis| {
            let sum: f64 = terms
                .iter()
                .map(|&&(row, factor)| factor * points.x(row)[axis])
                .sum();
            Scalar::from_fraction(sum as i128, total as i128)
        });
        let format_term = |&&(row, factor): &&(usize, f64)| match factor {
            1.0 => format_point(points.x(row)),
            _ => format!("{factor}·{}", format_point(points.x(row))),
        };
        let expression = match terms[..] {
            [&(row, _)] => format!("row {}", row + 1),
            _ => format!(
                "({})/{total}",
                Vec::from_iter(terms.iter().map(format_term)).join(" + ")
            ),
        };
        format!(
            "Class {}: {expression} = ({}, {}).",
            label.sign_text(),
            mean[0],
            mean[1]
        )
    }

    fn describe_misclassified_rows(&self, weights: &[f64], rows: &[usize]) -> String {
        let separates = |weights: &[f64]| self.list_misclassified_rows(weights).is_empty();
        if separates(&negate(weights)) {
            return "Your line separates the rows, but the classes are on the opposite sides. Reverse every sign.".into();
        }
        let points = self.problem.points();
        let score = Unit::new(weights).score(points.x(rows[0]));
        let score = number::zero_if_below_tolerance(score, max_abs(weights));
        let evidence = format!(
            "Row {} has y = {} and score {}.",
            rows[0] + 1,
            points.y(rows[0]).sign_text(),
            format_number(score)
        );
        // Many weights separate the rows, so this match can be chance.
        let remark = if separates(&[weights[1], weights[2], weights[0]]) {
            " If you typed the bias first, type it last."
        } else {
            ""
        };
        format!(
            "Your weights misclassify {}. {evidence}{remark}",
            format_rows(rows)
        )
    }
}

impl Exercise for SeparateExercise {
    fn generate(rng: &mut Rng) -> Self {
        let is_gate = rng.next_index(SEEDS_PER_GATE) == 0;
        let is_separable = rng.next_index(SEEDS_PER_INSEPARABLE) != 0;
        sample_until_valid(|| {
            let (gate_name, points) = if is_gate {
                let (name, points) = sample_gate(rng);
                (Some(name), points)
            } else {
                (
                    None,
                    Some(sample_rows(rng, 4, 3)).filter(|points| !has_collinear_rows(points))?,
                )
            };
            let problem = build_problem(points, Learning::default())?;
            let solution = find_solution(&problem)?;
            (matches!(solution, Solution::Separator(_)) == is_separable).then_some(Self {
                problem,
                gate_name,
                solution,
            })
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        let gate = self
            .gate_name
            .map_or_default(|name| format!("These rows are the {name} gate. "));
        gate + "Weights separate the rows if y·(w·x + b) > 0 for every row, so no row may lie on the boundary."
    }

    fn list_questions(&self) -> Vec<Question> {
        let (solution, answer) = match &self.solution {
            Solution::Separator(weights) => {
                let signed_scores = self
                    .problem
                    .points()
                    .rows()
                    .map(|(x, y)| y.apply_sign(weights.first_unit().score(x)));
                let steps = vec![
                    format!(
                        "One solution, which the perceptron finds, is {}.",
                        format_weights(weights.as_slice())
                    ),
                    format!(
                        "Its scores times the labels y are {}, which are all above 0.",
                        format_list(&Vec::from_iter(signed_scores))
                    ),
                    "Other weights can be correct too.".into(),
                ];
                (steps, format_list(weights.as_slice()))
            }
            Solution::Overlap(witness) => {
                let mut steps = vec![
                    "The classes overlap: these weighted means are the same point.".to_owned(),
                ];
                steps.extend(Label::BOTH.map(|label| self.describe_mean(witness, label)));
                steps.push(
                    "A separator would score that point both below and above 0, so none exists."
                        .into(),
                );
                (steps, "none".into())
            }
        };
        vec![Question {
            prompt: "Can you find any weights that separate the rows? If none exist, answer \"none\".".into(),
            answer_format: "w1, w2, b, or none".into(),
            hint: "Join the rows of each class. If the two shapes overlap, no weights exist. Otherwise draw a line between them, \
 and point w toward class +1."
                .into(),
            solution,
            answer,
            ..Question::default()
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        if text.eq_ignore_ascii_case("none") {
            let error = self.compute_key().map(|_| {
                "These rows are linearly separable, as the line in the plot shows.".into()
            });
            return Ok(Grade::new(Vec::new(), error));
        }
        let weights =
            parse_weights(text, &self.problem).map_err(|usage| usage + " Or type none.")?;
        let rows = self.list_misclassified_rows(&weights);
        let error = (!rows.is_empty()).then(|| self.describe_misclassified_rows(&weights, &rows));
        Ok(Grade::new(weights, error))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let mut figure = Figure::centred(&self.problem, 0.0);
        let Some(numbers) = answer else {
            return Some(figure);
        };
        figure.mark_misclassified_rows(&self.problem, numbers);
        match &self.solution {
            Solution::Separator(_) if !numbers.is_empty() && figure.marked_rows.is_empty() => {
                figure.set_model(&Weights::new(2, numbers.into()));
            }
            Solution::Separator(weights) => {
                figure.set_model(weights);
                figure.add_answer_boundary(numbers, weights);
            }
            Solution::Overlap(witness) => {
                figure
                    .scene
                    .add_hulls(&Vec::from_iter(witness.iter().map(|&(row, _)| row)));
                figure.add_answer_boundary(numbers, &Weights::zero(2, 1));
            }
        }
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        match &self.solution {
            Solution::Separator(weights) => Some(weights.as_slice().into()),
            Solution::Overlap(_) => None,
        }
    }
}
