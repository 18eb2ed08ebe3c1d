//! Practice mode: asks the questions of an exercise, and records the attempts.

mod results;

use std::time::Duration;

pub use self::results::{Results, Score};
use super::dialogs::TextField;
use super::keys::{self, KeyTable, PracticeAction};
use crate::exercise::{AskedVisit, Attempt, Exercise, ExerciseId, Figure, Question, TextTable};

/// How long the boundary stays visible after an update.
const BOUNDARY_DISPLAY_TIME: Duration = Duration::from_millis(1600);

pub struct Practice {
    exercise: Box<dyn Exercise>,
    /// `None` for the learning rule on the user's own data.
    pub id: Option<ExerciseId>,
    /// The results of the exercises before this one.
    pub earlier_results: Results,
    questions: Vec<Question>,
    attempts: Vec<Attempt>,
    /// The indexes of the questions whose solution was shown.
    revealed_questions: Vec<usize>,
    /// The index of the pending question. It equals the question count when the exercise is over.
    question_index: usize,
    pub feedback: Feedback,
    pub field: TextField,
    pub hides_boundary_at: Option<Duration>,
}

/// What is shown beside the pending question.
#[derive(Clone, Debug, PartialEq)]
pub enum Feedback {
    None,
    Error(String),
    Hint,
    Solution,
}

impl Practice {
    pub fn new(exercise: Box<dyn Exercise>, id: Option<ExerciseId>) -> Self {
        Self {
            questions: exercise.list_questions(),
            exercise,
            id,
            earlier_results: Results::default(),
            attempts: Vec::new(),
            revealed_questions: Vec::new(),
            question_index: 0,
            feedback: Feedback::None,
            field: TextField::new(""),
            hides_boundary_at: None,
        }
    }

    pub fn pending_question(&self) -> Option<&Question> {
        self.questions.get(self.question_index)
    }

    pub fn pending_visit(&self) -> Option<AskedVisit> {
        self.pending_question()?.visit
    }

    /// Returns the pending question, or the last one when the exercise is over.
    pub fn current_question(&self) -> Option<&Question> {
        self.pending_question().or(self.questions.last())
    }

    /// Returns the number of visits whose questions are answered. `None` if the exercise does not follow a run.
    pub fn count_completed_visits(&self) -> Option<usize> {
        Some(self.current_question()?.visit?.index + usize::from(self.is_over()))
    }

    pub fn is_over(&self) -> bool {
        self.pending_question().is_none()
    }

    /// Returns the identifier if the exercise is part of a mock exam.
    pub fn exam_id(&self) -> Option<ExerciseId> {
        self.id.filter(|id| id.topics.is_exam())
    }

    pub fn keys(&self) -> KeyTable<PracticeAction> {
        match self.feedback {
            _ if self.is_over() => keys::PRACTICE_OVER,
            Feedback::None | Feedback::Error(_) => keys::QUESTION_KEYS,
            Feedback::Hint | Feedback::Solution => keys::HINT_KEYS,
        }
    }

    pub fn format_statement(&self) -> String {
        self.exercise.format_statement()
    }

    pub fn build_table(&self) -> TextTable {
        self.exercise.build_screen_table(&self.attempts)
    }

    /// Returns `None` where the plot of the run applies.
    pub fn build_figure(&self) -> Option<Figure> {
        let index = self
            .question_index
            .min(self.questions.len().checked_sub(1)?);
        let attempt = self
            .attempts
            .last()
            .filter(|attempt| attempt.question_index == index);
        let no_numbers = (self.feedback == Feedback::Solution).then_some(&[][..]);
        self.exercise.build_figure(
            index,
            attempt
                .map(|attempt| &attempt.grade.numbers[..])
                .or(no_numbers),
        )
    }

    /// Shows the hint, or the solution if the hint is already shown.
    pub fn show_more_help(&mut self) {
        match self.feedback {
            Feedback::None | Feedback::Error(_) => self.feedback = Feedback::Hint,
            Feedback::Hint | Feedback::Solution => self.show_solution(),
        }
    }

    /// Shows the worked solution, and puts its answer in the input field.
    pub fn show_solution(&mut self) {
        if let Some(question) = self.pending_question() {
            self.field = TextField::new(&question.answer);
            self.feedback = Feedback::Solution;
            self.revealed_questions.push(self.question_index);
        }
    }

    /// Grades the input field. Returns an error message, and keeps the input, if that cannot be parsed.
    pub fn submit_answer(&mut self, now: Duration) -> Result<(), String> {
        let question_index = self.question_index;
        let text = self.field.value().trim().to_owned();
        let grade = self.exercise.grade_answer(question_index, &text)?;
        let visit = self.pending_visit();
        self.feedback = grade.error.clone().map_or(Feedback::None, Feedback::Error);
        self.question_index += usize::from(grade.is_correct());
        let has_updated =
            visit.is_some_and(|visit| visit.is_mistake) && self.pending_visit() != visit;
        if has_updated {
            self.hides_boundary_at = Some(now + BOUNDARY_DISPLAY_TIME);
        }
        self.attempts.push(Attempt {
            question_index,
            text,
            grade,
        });
        self.field = TextField::new("");
        Ok(())
    }

    /// Scores each visit, or each question that is about no visit. Only a first attempt without the solution is correct.
    pub fn compute_score(&self) -> Score {
        let mut score = Score::default();
        let visit_of = |attempt: &Attempt| self.questions[attempt.question_index].visit;
        for attempts in self.attempts.chunk_by(|a, b| visit_of(a) == visit_of(b)) {
            let is_correct = attempts.iter().all(|attempt| {
                attempt.grade.is_correct()
                    && !self.revealed_questions.contains(&attempt.question_index)
            });
            let is_pending = !self.is_over() && visit_of(&attempts[0]) == self.pending_visit();
            if !is_correct || !is_pending {
                score.add_answer(
                    is_correct,
                    attempts.iter().find_map(|attempt| attempt.grade.cause),
                );
            }
        }
        score
    }

    /// Returns the results of all exercises, including this one.
    pub fn collect_results(&self) -> Results {
        let mut results = self.earlier_results.clone();
        results.add_score(
            self.id.map_or("rule", |id| id.topic().name),
            self.compute_score(),
        );
        results
    }
}
