//! Checks a student's weights against the learning rule.
//!
//! `parse` finds the candidate traces in a file, `search` looks for options under which one is correct, and `errors`
//! looks for a bug or for single errors. `verdict` weighs the two.

mod answer;
mod bugs;
mod conventions;
mod diagnosis;
mod errors;
mod final_weights;
mod model;
mod number;
mod parse;
mod replay;
mod row_index;
mod search;
mod start;
mod trace;
mod update_error;
mod verdict;
mod verifier;

pub use self::answer::TypedAnswer;
pub use self::bugs::Bug;
pub use self::conventions::{Change, CheckContext, Match};
pub use self::diagnosis::{WorkedVisit, diagnose, find_misclassified_rows};
pub use self::number::{Fit, ParsedNumber};
pub use self::parse::MAX_WORK_BYTES;
pub use self::replay::Granularity;
pub use self::trace::{BiasPosition, Trace};
pub use self::update_error::{Cause, UpdateError};
pub use self::verdict::{CheckReport, Unreadable, Verdict, check_answer, check_work};
pub use self::verifier::Finding;
