//! The perceptron. Start with `trainer.rs`, the loop, and `models/linear.rs`, the score and the update.

mod answer;
mod combinations;
mod dual;
mod effort;
mod exact;
mod examples;
mod fast;
mod feature_map;
mod history;
mod models;
mod order;
mod overflow;
mod pass;
mod prediction;
mod problem;
mod run;
mod scorer;
mod skipping;
mod start;
mod stop;
mod track;
mod trainer;
mod trials;

pub use answer::Answer;
pub use dual::Dual;
pub use feature_map::FeatureMap;
pub use history::{Epoch, Goal, LoggedVisit, Timeline};
pub use models::{Kind, Rule, best_rival};
pub use prediction::predicted_class;
pub use problem::Problem;
pub use run::{Position, Progress, Run, Until};
pub use scorer::Errors;
pub use stop::Outcome;
pub use track::Visit;
pub use trials::{Means, Trial, fresh_trials, trial, trials};
