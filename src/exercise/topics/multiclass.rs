//! One update of the multiclass perceptron.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::config::{Init, Learning, Order};
use crate::exercise::grading::{BIAS_FIRST_MESSAGE, Grade, move_bias_first, parse_numbers};
use crate::exercise::notation::{format_list, format_point};
use crate::exercise::sampling::{sample_integer, sample_rows, sample_until_valid};
use crate::exercise::{Exercise, Figure, Question, TextTable};
use crate::learn::{LoggedVisit, Problem, Run, predict_class};
use crate::report::messages::update_errors::format_number;
use crate::types::{Classes, Dataset, Label, Rng, Weights};

const CLASS_COUNT: usize = 3;
/// The number of weights of one class, with its bias.
const UNIT_LENGTH: usize = 3;

pub struct MulticlassExercise {
    problem: Arc<Problem>,
    /// The first visit of the run. Row i has class i.
    visit: LoggedVisit,
    predicted_class: usize,
}

impl MulticlassExercise {
    fn row(&self) -> usize {
        self.visit.visit.row
    }

    /// Returns (x1, x2, `bias_input`).
    fn build_input(&self, bias_input: f64) -> [f64; UNIT_LENGTH] {
        let x = self.problem.points().x(self.row());
        [x[0], x[1], bias_input]
    }

    /// Returns the weights after adding the input times `factors` to the true, the predicted and the third class.
    fn apply_variant(&self, factors: [f64; CLASS_COUNT], bias_input: f64) -> Vec<f64> {
        let classes = [
            self.row(),
            self.predicted_class,
            CLASS_COUNT - self.row() - self.predicted_class,
        ];
        let mut weights = self.problem.initial_weights();
        for (class, factor) in classes.into_iter().zip(factors) {
            for (weight, input) in weights
                .unit_mut(class)
                .iter_mut()
                .zip(self.build_input(bias_input))
            {
                *weight += factor * input;
            }
        }
        weights.as_slice().into()
    }
}

fn format_unit(weights: &Weights, class: usize) -> String {
    format_point(weights.extract_unit(class).as_slice())
}

impl Exercise for MulticlassExercise {
    fn generate(rng: &mut Rng) -> Self {
        sample_until_valid(|| {
            let mut points = sample_rows(rng, CLASS_COUNT, 3);
            (0..CLASS_COUNT).for_each(|row| points.set_label(row, Label(row as u8)));
            let weights = [(); CLASS_COUNT * UNIT_LENGTH].map(|()| sample_integer(rng, 3));
            let row = rng.next_index(CLASS_COUNT);
            let has_zero_feature = points.x(row).contains(&0.0);
            let options = Learning {
                init: Init::from_values(&weights),
                order: Order::Permutation(
                    (row..row + CLASS_COUNT)
                        .map(|row| (row % CLASS_COUNT + 1) as u32)
                        .collect(),
                ),
                ..Learning::default()
            };
            let mut data = Dataset::from_points("", points);
            data.classes = Classes(
                (1..=CLASS_COUNT)
                    .map(|number| Some(number.to_string().into()))
                    .collect(),
            );
            let problem = Arc::new(Problem::new(data, None, options).ok()?);
            let visit = LoggedVisit::from_next_visit(&mut Run::with_tracing(&problem))?;
            let has_tie =
                (0..CLASS_COUNT).any(|class| visit.scores[..class].contains(&visit.scores[class]));
            let predicted_class = predict_class(&visit.scores, problem.options.tie)?.index();
            (visit.visit.is_mistake && !has_tie && !has_zero_feature).then_some(Self {
                problem,
                visit,
                predicted_class,
            })
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        "Each class has its own score w·x + b, and the highest is the prediction. A mistake adds x to w and 1 to b of the \
         true class, and subtracts them from the predicted class."
.into()
    }

    fn list_questions(&self) -> Vec<Question> {
        let (before, after) = (&self.problem.initial_weights(), &self.visit.weights);
        let input = format_point(&self.build_input(1.0));
        let format_update = |class: usize, sign| {
            format!(
                "Class {}: {} {sign} {input} = {}.",
                class + 1,
                format_unit(before, class),
                format_unit(after, class)
            )
        };
        let x = format_point(self.problem.points().x(self.row()));
        vec![Question {
            givens: format!("x = {x}, whose true class is {0}", self.row() + 1),
            prompt: "This row is a mistake. What are all nine weights after the update?".into(),
            answer_format: "w1 w2 b of class 1, then 2, then 3".into(),
            hint: "Compute the three scores. Add (x1, x2, 1) to the true class, and subtract it from the class with the highest score.".into(),
            solution: vec![
                format!("The scores are {}, so class {} is predicted.", format_list(&self.visit.scores), self.predicted_class + 1),
                format_update(self.row(), '+'),
                format_update(self.predicted_class, '-'),
                "The other class is unchanged.".into(),
            ],
            answer: Vec::from_iter((0..CLASS_COUNT).map(|class| format_unit(after, class))).join(" "),
            visit: None,
        }]
    }

    fn grade_answer(&self, _question_index: usize, text: &str) -> Result<Grade, String> {
        let numbers = parse_numbers(text, &["w", "w2", "b"].repeat(CLASS_COUNT))?;
        let expected = self.visit.weights.as_slice();
        let step = self
            .visit
            .weights
            .zip_with(&self.problem.initial_weights(), |after, before| {
                after - before
            });
        let common_errors = [
            (
                self.apply_variant([1.0, 0.0, 0.0], 1.0),
                "Only the true class changed. Also subtract the row from the predicted class.",
            ),
            (
                self.apply_variant([0.0, -1.0, 0.0], 1.0),
                "Only the predicted class changed. Also add the row to the true class.",
            ),
            (
                self.apply_variant([-1.0, 1.0, 0.0], 1.0),
                "The signs are reversed. Add to the true class, and subtract from the predicted one.",
            ),
            (
                self.apply_variant([1.0, -1.0, -1.0], 1.0),
                "Both other classes changed. Subtract only from the one with the highest score.",
            ),
            (
                self.apply_variant([1.0, 0.0, -1.0], 1.0),
                "That subtracts from a class that was not predicted. Check the three scores.",
            ),
            (
                self.apply_variant([1.0, -1.0, 0.0], 0.0),
                "Each bias is unchanged. It moves by 1, in the direction of its class's update.",
            ),
            (
                step.as_slice().into(),
                "That is the step alone. Add it to the old weights.",
            ),
            (move_bias_first(expected), BIAS_FIRST_MESSAGE),
        ];
        let names = ["class 1", "class 2", "class 3"].map(|name| [name; UNIT_LENGTH]);
        Ok(Grade::compare(
            numbers,
            expected,
            names.as_flattened(),
            &common_errors,
        ))
    }

    fn build_figure(&self, _question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let mut figure = Figure::centred(&self.problem, 0.0);
        figure.marked_rows.push(self.row());
        if let Some(numbers) = answer {
            figure.set_model(&self.visit.weights);
            figure.add_answer_boundary(numbers, &self.visit.weights);
        }
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(self.visit.weights.as_slice().into())
    }

    fn list_fields(&self) -> Value {
        let weights = self.problem.initial_weights();
        let (w, b): (Vec<_>, Vec<_>) = weights.units().map(|unit| (unit.w, unit.b)).unzip();
        json!({"weights": w, "bias": b, "row": self.row() + 1})
    }

    fn build_data_table(&self) -> TextTable {
        let weights = self.problem.initial_weights();
        let rows = weights.units().zip(1..).map(|(unit, class)| {
            [f64::from(class), unit.w[0], unit.w[1], unit.b]
                .map(format_number)
                .into()
        });
        TextTable::new(&["class", "w1", "w2", "b"], rows)
    }
}
