//! The scores of practice, by topic.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::check::Cause;
use crate::report::messages::update_errors::describe_cause;
use crate::types::join_truncated;

#[derive(Clone, Default)]
pub struct Score {
    pub correct_count: usize,
    pub answer_count: usize,
    error_counts: BTreeMap<Cause, usize>,
}

/// The score of each topic, in the order in which the topics were first practised.
#[derive(Clone, Default)]
pub struct Results(pub Vec<(&'static str, Score)>);

impl Score {
    pub fn add_answer(&mut self, is_correct: bool, cause: Option<Cause>) {
        self.correct_count += usize::from(is_correct);
        self.answer_count += 1;
        if let Some(cause) = cause {
            *self.error_counts.entry(cause).or_default() += 1;
        }
    }

    fn merge(&mut self, other: &Self) {
        self.correct_count += other.correct_count;
        self.answer_count += other.answer_count;
        for (&cause, count) in &other.error_counts {
            *self.error_counts.entry(cause).or_default() += count;
        }
    }

    /// Formats the score, and the number of errors in the learning rule by cause.
    pub fn format_summary(&self) -> String {
        if self.error_counts.is_empty() {
            return format!("{self}.");
        }
        let causes = self
            .error_counts
            .iter()
            .map(|(&cause, count)| format!("{} ({count})", describe_cause(cause)));
        format!("{self}. Errors: {}.", join_truncated(causes, usize::MAX))
    }
}

/// `17 of 18 correct`.
impl Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} of {} correct",
            self.correct_count, self.answer_count
        )
    }
}

impl Results {
    pub fn add_score(&mut self, topic: &'static str, score: Score) {
        match self.0.iter_mut().find(|(name, _)| *name == topic) {
            Some((_, total)) => total.merge(&score),
            None => self.0.push((topic, score)),
        }
    }

    pub fn compute_total(&self) -> Score {
        let mut total = Score::default();
        self.0.iter().for_each(|(_, score)| total.merge(score));
        total
    }

    /// Formats the total, and a line for each topic if there are several.
    pub fn format_report(&self) -> String {
        let mut lines = vec![self.compute_total().format_summary()];
        if self.0.len() > 1 {
            lines.extend(
                self.0
                    .iter()
                    .map(|(topic, score)| format!("  {topic:<11} {score}")),
            );
        }
        lines.join("\n")
    }
}
