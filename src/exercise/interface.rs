//! The trait that each topic implements.

use std::sync::Arc;

use serde_json::{Value, json};

use super::figure::Figure;
use super::grading::{Attempt, Grade};
use super::table::TextTable;
use crate::learn::Problem;
use crate::types::Rng;

pub trait Exercise: Send {
    fn generate(rng: &mut Rng) -> Self
    where
        Self: Sized;

    fn problem(&self) -> &Arc<Problem>;

    /// States the situation, with every convention that the answer depends on.
    fn format_statement(&self) -> String;

    /// Returns the questions in the order in which they are asked.
    fn list_questions(&self) -> Vec<Question>;

    /// Grades `text` as the answer to the question at `question_index`. Returns a message if it cannot be parsed.
    fn grade_answer(&self, question_index: usize, text: &str) -> Result<Grade, String>;

    /// Draws what the question gives. With `answer`, it also draws the solution, and those numbers if there are any.
    /// Returns `None` where the plot of the run applies.
    fn build_figure(&self, question_index: usize, answer: Option<&[f64]>) -> Option<Figure>;

    /// Returns the `answer` of the JSON format. `None` if the answer is that no weights exist.
    fn compute_key(&self) -> Option<Vec<f64>>;

    /// Returns the given values that the rows do not hold, as a JSON object.
    fn list_fields(&self) -> Value {
        json!({})
    }

    /// Returns the table that the statement refers to.
    fn build_data_table(&self) -> TextTable {
        TextTable::from_rows(self.problem().points())
    }

    /// Returns the table on the screen, after the student has made `attempts`.
    fn build_screen_table(&self, _attempts: &[Attempt]) -> TextTable {
        self.build_data_table()
    }

    /// Returns the whole exercise as one question on paper.
    fn to_paper_question(&self) -> Question {
        self.list_questions().swap_remove(0)
    }

    /// Returns the table that the student fills in on paper, if there is one.
    fn build_answer_table(&self, _is_filled: bool) -> Option<TextTable> {
        None
    }
}

#[derive(Clone, Default)]
pub struct Question {
    /// The given values that are not in the table, such as `w = (2, 1), b = -4`.
    pub givens: String,
    /// One or two sentences that fit a line of 78 columns.
    pub prompt: String,
    /// The names of the numbers to type, such as `w1, w2, b`.
    pub answer_format: String,
    pub hint: String,
    /// The steps of the worked solution.
    pub solution: Vec<String>,
    /// A correct answer, as it would be typed.
    pub answer: String,
    /// The visit that the question is about. The questions about one visit are scored together.
    pub visit: Option<AskedVisit>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct AskedVisit {
    /// The number of visits before this one.
    pub index: usize,
    pub epoch: u64,
    pub row: usize,
    pub is_mistake: bool,
}
