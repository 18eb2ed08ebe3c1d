//! Exam exercises. Each topic implements [`Exercise`], which practice and worksheets share.

mod catalog;
mod figure;
mod grading;
mod interface;
mod notation;
mod sampling;
mod table;
mod topics;
mod worksheet;

pub use self::catalog::{ExerciseId, Topic, TopicSet};
pub use self::figure::Figure;
pub use self::grading::{Attempt, Grade};
pub use self::interface::{AskedVisit, Exercise, Question};
pub use self::table::TextTable;
pub use self::topics::rule::{MAX_VISITS, RuleExercise, build_rule_problem};
pub use self::worksheet::write_worksheet;
