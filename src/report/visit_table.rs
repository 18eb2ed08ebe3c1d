//! The table that a student writes by hand: a line for each visit. The screen and `train` both print it.

use super::messages;
use crate::learn::{LoggedVisit, ModelFamily, Problem};
use crate::types::{Unit, number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Epoch,
    Row,
    X,
    Y,
    Score,
    Verdict,
    /// The weights after the visit.
    Weights,
    Bias,
}

/// How much of a number or a vector is written.
#[derive(Clone, Copy)]
pub struct Detail {
    pub digits: usize,
    pub max_items: usize,
}

impl Detail {
    pub const FULL: Self = Self::new(6, usize::MAX);

    pub const fn new(digits: usize, max_items: usize) -> Self {
        Self { digits, max_items }
    }

    pub fn format_number(self, value: f64) -> String {
        number::format_significant(value, self.digits)
    }

    pub fn format_vector(self, values: &[f64]) -> String {
        messages::format_vector(values, |value| self.format_number(value), self.max_items)
    }

    /// `w = (2, 2)  b = 0`.
    pub fn format_unit(self, unit: Unit) -> String {
        format!(
            "w = {}  b = {}",
            self.format_vector(unit.w),
            self.format_number(unit.b)
        )
    }

    /// A single score has no parentheses.
    pub fn format_scores(self, values: &[f64]) -> String {
        match *values {
            [only] => self.format_number(only),
            _ => messages::format_vector(
                values,
                |value| self.format_number(value),
                self.max_items.max(4),
            ),
        }
    }
}

impl Field {
    pub const ALL: [Self; 8] = [
        Self::Epoch,
        Self::Row,
        Self::X,
        Self::Y,
        Self::Score,
        Self::Verdict,
        Self::Weights,
        Self::Bias,
    ];

    pub fn format_heading(self, problem: &Problem) -> &'static str {
        match self {
            Self::Epoch => "epoch",
            Self::Row => "row",
            Self::X => "x",
            Self::Y => "y",
            Self::Score => "score",
            Self::Verdict => "verdict",
            Self::Weights => match problem.family() {
                ModelFamily::Binary | ModelFamily::Multiclass => "w after",
                ModelFamily::Kernel => "alpha after",
            },
            Self::Bias => "b",
        }
    }

    pub fn format_cell(self, problem: &Problem, logged: &LoggedVisit, detail: Detail) -> String {
        let visit = logged.visit;
        let units = logged.weights.units();
        match self {
            Self::Epoch => logged.counters.epoch.to_string(),
            Self::Row => (visit.row + 1).to_string(),
            Self::X => detail.format_vector(problem.points().x(visit.row)),
            Self::Y => problem
                .data
                .classes
                .format_label(problem.points().y(visit.row)),
            Self::Score => detail.format_scores(&logged.scores),
            Self::Verdict => if visit.is_mistake {
                "mistake"
            } else {
                "correct"
            }
            .into(),
            Self::Weights => match problem.family() {
                ModelFamily::Binary | ModelFamily::Multiclass => {
                    Vec::from_iter(units.map(|unit| detail.format_vector(unit.w))).join(" ")
                }
                ModelFamily::Kernel => {
                    detail.format_number(logged.weights.as_slice()[visit.row].abs())
                }
            },
            Self::Bias => detail.format_scores(&Vec::from_iter(units.map(|unit| unit.b))),
        }
    }
}
