//! The learning rule by hand: the score and the weights at each visit of a run.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use crate::check::{Cause, ParsedNumber, UpdateError, WorkedVisit, diagnose};
use crate::config::{ArithmeticMode, Learning, OptionId};
use crate::exercise::grading::{
    Attempt, Grade, are_matching, format_weight_names, parse_number, parse_weights,
};
use crate::exercise::notation::{format_factor, format_list, format_point, format_score_terms};
use crate::exercise::sampling::{
    build_problem, sample_rows, sample_until_valid, train_to_convergence,
};
use crate::exercise::{AskedVisit, Exercise, Figure, Question, TextTable};
use crate::learn::{LoggedVisit, Outcome, Problem, Run};
use crate::report::messages::update_errors::{
    describe_update_error, format_number, format_weights,
};
use crate::report::visit_table::{Detail, Field};
use crate::setup::LoadedData;
use crate::types::{Rng, Scalar, Unit, Weights, number};

pub const MAX_VISITS: usize = 40;
const MAX_FEATURES: usize = 5;
const MAX_GENERATED_ROWS: usize = 5;
const MAX_GENERATED_EPOCHS: u64 = 4;
/// One in this many exercises must have a score of exactly 0 after its first visit.
const SEEDS_PER_TIE: usize = 3;

pub struct RuleExercise {
    problem: Arc<Problem>,
    visits: Vec<LoggedVisit>,
}

/// The two questions about a visit.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Score,
    Weights,
}

/// Returns the index of the visit that a question is about, and which part it asks for.
fn locate_question(question_index: usize) -> (usize, Part) {
    (
        question_index / 2,
        [Part::Score, Part::Weights][question_index % 2],
    )
}

/// Builds the problem for `loaded` in exact arithmetic. The error says why it is unsuitable for practice.
pub fn build_rule_problem(loaded: &LoadedData) -> Result<Arc<Problem>> {
    let data = &loaded.data;
    let options = Learning {
        arithmetic: ArithmeticMode::Exact,
        ..loaded.config.learning().clone()
    };
    ensure!(
        data.classes.is_binary(),
        "practice is for two classes, but the data have {}; open them with --classes NEG,POS",
        data.classes.count()
    );
    ensure!(
        data.features.len() <= MAX_FEATURES,
        "practice takes up to {MAX_FEATURES} features, but the data have {}; choose some with --features",
        data.features.len()
    );
    options
        .validate_for_practice(data)
        .map_err(|invalid| loaded.attribute_option_error(invalid))?;
    match Problem::new(data.clone(), None, options) {
        Ok(problem) => Ok(Arc::new(problem)),
        Err(invalid) if invalid.option == OptionId::ByHand => Err(anyhow!(
            "these numbers have too many digits to practise by hand; round the data, the learning rate and the initial weights"
        )),
        Err(invalid) => Err(loaded.attribute_option_error(invalid)),
    }
}

impl RuleExercise {
    pub fn new(problem: &Arc<Problem>, max_visits: usize) -> Self {
        let mut run = Run::with_tracing(problem);
        let mut visits = Vec::new();
        while run.outcome().is_none() && visits.len() < max_visits {
            let logged = LoggedVisit::from_next_visit(&mut run);
            visits.extend(logged.filter(|_| run.outcome() != Some(Outcome::Overflow)));
        }
        Self {
            problem: problem.clone(),
            visits,
        }
    }

    fn get_weights_before(&self, visit_index: usize) -> Weights {
        match visit_index.checked_sub(1) {
            Some(previous) => self.visits[previous].weights.clone(),
            None => self.problem.initial_weights(),
        }
    }

    fn work_visit(&self, visit_index: usize) -> WorkedVisit<'_> {
        let before = self.get_weights_before(visit_index);
        WorkedVisit::new(
            &self.problem,
            before.as_slice(),
            self.visits[visit_index].visit.row,
        )
    }

    /// Formats `weight` exactly, as a decimal or a fraction.
    fn format_exact_weight(&self, weight: f64) -> String {
        let scale = self.problem.exact_scale();
        scale
            .map_or(Scalar::from(weight), |scale| scale.divide_weight(weight, 1))
            .to_string()
    }

    /// `3·4 + 3·3 + 1 = 22`.
    fn format_score_equation(&self, visit_index: usize) -> String {
        let worked = self.work_visit(visit_index);
        format!(
            "{} = {}",
            format_score_terms(Unit::new(&worked.before), worked.x),
            format_number(worked.score)
        )
    }

    fn build_question(&self, question_index: usize) -> Question {
        let (index, part) = locate_question(question_index);
        let logged = &self.visits[index];
        let visit = Some(AskedVisit {
            index,
            epoch: logged.counters.epoch,
            row: logged.visit.row,
            is_mistake: logged.visit.is_mistake,
        });
        let worked = self.work_visit(index);
        let score = format_number(worked.score);
        if part == Part::Score {
            return Question {
                prompt: "What is the score of this row?".into(),
                answer_format: "score".into(),
                hint: "Multiply each weight by its feature, add the products, and then add b."
                    .into(),
                solution: vec![format!("score = {}", self.format_score_equation(index))],
                answer: number::format_exact(worked.score),
                visit,
                ..Question::default()
            };
        }
        let exact_weights = worked
            .expected
            .iter()
            .map(|&weight| self.format_exact_weight(weight));
        Question {
            prompt: "What are the weights after this row? If they are unchanged, press only Enter."
                .into(),
            answer_format: format_weight_names(&self.problem),
            hint: format!(
                "The score is {score} and y is {}. The weights change only if that is a mistake.",
                worked.y.sign_text()
            ),
            solution: describe_visit(&worked),
            answer: Vec::from_iter(exact_weights).join(", "),
            visit,
            ..Question::default()
        }
    }

    fn grade_score(&self, visit_index: usize, typed: f64) -> Grade {
        let worked = self.work_visit(visit_index);
        let (score, b) = (worked.score, worked.before[worked.x.len()]);
        let compute_score = |weights: &Weights| self.problem.compute_scores_at(weights, worked.x);
        let score_with_bias = |b| {
            compute_score(&Weights::from_unit(
                worked.before[..worked.x.len()].into(),
                b,
            ))
        };
        let last_update = self.visits[..visit_index]
            .iter()
            .rposition(|logged| logged.visit.is_mistake);
        let mut common_errors = vec![
            (score_with_bias(0.0), "That is w·x alone. Add the bias b."),
            (
                vec![worked.y.apply_sign(score)],
                "That is y·score. The score itself does not use y.",
            ),
            (
                score_with_bias(-b),
                "That subtracts the bias. The score is w·x + b.",
            ),
        ];
        common_errors.extend(last_update.map(|index| {
            (
                compute_score(&self.get_weights_before(index)),
                "That is the score with the weights from before the last update.",
            )
        }));
        let grade = Grade::compare(vec![typed], &[score], &["score"], &common_errors);
        Grade {
            cause: (!grade.is_correct()).then_some(Cause::Arithmetic),
            ..grade
        }
    }

    fn grade_weights(&self, visit_index: usize, text: &str) -> Result<Grade, String> {
        let worked = self.work_visit(visit_index);
        let typed = if text.is_empty() {
            worked.before.clone()
        } else {
            parse_weights(text, &self.problem)?
        };
        if are_matching(&typed, &worked.expected) {
            return Ok(Grade::new(typed, None));
        }
        let numbers = Vec::from_iter(typed.iter().copied().map(ParsedNumber::exact));
        // The diagnosis allows for a program's rounding error, which does not apply on paper.
        let error = diagnose(&worked, &numbers).unwrap_or(UpdateError::Unexplained);
        Ok(Grade {
            error: Some(describe_update_error(error, &worked, &typed)),
            cause: Some(error.cause()),
            numbers: typed,
        })
    }
}

/// Returns the steps from the score of `visit` to the weights after it.
fn describe_visit(visit: &WorkedVisit) -> Vec<String> {
    let signed_score = format!(
        "y·score = {}",
        format_number(visit.y.sign() * visit.score + 0.0)
    );
    if !visit.is_mistake {
        return vec![format!(
            "{signed_score}, so the row is correct. The weights are unchanged."
        )];
    }
    let ([before, after], feature_count) = ([&visit.before, &visit.expected], visit.x.len());
    let step = format_factor(visit.y.apply_sign(visit.rate));
    let [old_w, x, new_w] =
        [&before[..feature_count], visit.x, &after[..feature_count]].map(format_point);
    let mut steps = vec![
        format!("{signed_score}, so the row is a mistake."),
        format!("w = {old_w} + {step}·{x} = {new_w}"),
    ];
    if visit.rule.learns_bias {
        steps.push(format!(
            "b = {} + {step} = {}",
            format_number(before[feature_count]),
            format_number(after[feature_count])
        ));
    }
    steps
}

impl Exercise for RuleExercise {
    fn generate(rng: &mut Rng) -> Self {
        let needs_tie = rng.next_index(SEEDS_PER_TIE) == 0;
        let row_count = 3 + rng.next_index(MAX_GENERATED_ROWS - 2);
        sample_until_valid(|| {
            let problem = build_problem(sample_rows(rng, row_count, 5), Learning::default())?;
            let update_count = train_to_convergence(&problem, MAX_GENERATED_EPOCHS)?
                .counters()
                .updates;
            let exercise = Self::new(&problem, MAX_VISITS);
            let has_tie = exercise.visits[1..]
                .iter()
                .any(|logged| logged.visit.score == 0.0);
            ((3..=8).contains(&update_count) && (has_tie || !needs_tie)).then_some(exercise)
        })
    }

    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn format_statement(&self) -> String {
        let options = &self.problem.options;
        let test = match options.margin.value {
            0.0 => format!(
                "A score whose sign is not y is a mistake. A score of 0 {}.",
                options.tie.describe_rule()
            ),
            _ => format!(
                "A row is a mistake unless y·score is above {}.",
                options.margin
            ),
        };
        let factor = match options.rate.value {
            1.0 => String::new(),
            _ => format!("{}·", options.rate),
        };
        let bias_update = if options.learns_bias() {
            format!("{factor}y to b")
        } else {
            "leave b".into()
        };
        format!(
            "The score of a row is w·x + b. {test} At a mistake, add {factor}y·x to w, and {bias_update}. Stop after an epoch with no mistake."
        )
    }

    fn list_questions(&self) -> Vec<Question> {
        (0..2 * self.visits.len())
            .map(|index| self.build_question(index))
            .collect()
    }

    fn grade_answer(&self, question_index: usize, text: &str) -> Result<Grade, String> {
        match locate_question(question_index) {
            (index, Part::Score) => Ok(self.grade_score(index, parse_number(text)?)),
            (index, Part::Weights) => self.grade_weights(index, text),
        }
    }

    fn build_figure(&self, question_index: usize, answer: Option<&[f64]>) -> Option<Figure> {
        let (index, part) = locate_question(question_index);
        let logged = &self.visits[index];
        let numbers = answer.filter(|numbers| {
            part == Part::Weights && !are_matching(numbers, logged.weights.as_slice())
        })?;
        let mut figure = Figure::new(&self.problem);
        figure.set_model(&logged.weights);
        figure.add_answer_boundary(numbers, &logged.weights);
        figure.marked_rows.push(logged.visit.row);
        Some(figure)
    }

    fn compute_key(&self) -> Option<Vec<f64>> {
        Some(self.get_weights_before(self.visits.len()).as_slice().into())
    }

    /// Lists what the student typed. An incorrect attempt ends its line, and the next attempt starts another.
    fn build_screen_table(&self, attempts: &[Attempt]) -> TextTable {
        let lines = attempts.chunk_by(|attempt, next| {
            attempt.grade.is_correct() && locate_question(next.question_index).1 == Part::Weights
        });
        let rows = lines.map(|line| {
            let logged = &self.visits[locate_question(line[0].question_index).0];
            let format_cell = |part| {
                let attempt = line
                    .iter()
                    .find(|attempt| locate_question(attempt.question_index).1 == part);
                attempt.map_or_default(|attempt| match part {
                    Part::Score => format_number(attempt.grade.numbers[0]),
                    Part::Weights if attempt.text.is_empty() => "unchanged".into(),
                    Part::Weights => attempt.text.clone(),
                })
            };
            let mark = if line.iter().all(|attempt| attempt.grade.is_correct()) {
                "✓"
            } else {
                "✗"
            };
            let position = [
                logged.counters.epoch.to_string(),
                (logged.visit.row + 1).to_string(),
            ];
            [
                &[mark.into()][..],
                &position,
                &[Part::Score, Part::Weights].map(format_cell),
            ]
            .concat()
        });
        TextTable::new(&["", "epoch", "row", "score", "weights after"], rows)
    }

    fn to_paper_question(&self) -> Question {
        let updated_indexes =
            (0..self.visits.len()).filter(|&index| self.visits[index].visit.is_mistake);
        let describe_update = |index| {
            format!(
                "Visit {}: {}.",
                index + 1,
                describe_visit(&self.work_visit(index))[1..].join(", and ")
            )
        };
        let mut solution: Vec<String> = updated_indexes.map(describe_update).collect();
        let epoch_count = self.visits.last().map_or(0, |logged| logged.counters.epoch);
        solution.push(format!(
            "Epoch {epoch_count} has no mistake, so training ends."
        ));
        Question {
            givens: format!(
                "the initial weights {}",
                format_weights(self.problem.initial_weights().as_slice())
            ),
            prompt: "An epoch visits every row in order. Give the score and the \
                     weights after each visit, and then the final weights."
                .into(),
            answer_format: format_weight_names(&self.problem),
            solution,
            answer: format_list(self.get_weights_before(self.visits.len()).as_slice()),
            ..Question::default()
        }
    }

    fn build_answer_table(&self, is_filled: bool) -> Option<TextTable> {
        let headings = [
            "visit",
            "epoch",
            "row",
            "the score, w·x + b",
            "verdict",
            "w after the visit",
            "b after it",
        ];
        let format_cells = |index: usize| {
            let logged = &self.visits[index];
            let fields = [
                Field::Epoch,
                Field::Row,
                Field::Score,
                Field::Verdict,
                Field::Weights,
                Field::Bias,
            ];
            let mut cells =
                fields.map(|field| field.format_cell(&self.problem, logged, Detail::FULL));
            cells[2] = self.format_score_equation(index);
            cells
        };
        // Every worksheet has lines for the longest run, so that their number reveals nothing.
        let row_count = if is_filled {
            self.visits.len()
        } else {
            MAX_GENERATED_ROWS * MAX_GENERATED_EPOCHS as usize
        };
        let rows = (0..row_count).map(|index| {
            let cells = if is_filled {
                format_cells(index)
            } else {
                Default::default()
            };
            [&[(index + 1).to_string()][..], &cells].concat()
        });
        Some(TextTable::new(&headings, rows))
    }
}
