//! The trainable models. A model only scores rows and applies updates.

mod batch;
mod exact_kernel;
mod family;
mod gram;
mod inputs;
mod kernel;
mod linear;
mod model;
mod multiclass;
mod operations;
mod state;
mod unit;

pub use self::batch::Gradient;
pub use self::family::ModelFamily;
pub use self::gram::evaluate_kernel;
pub use self::inputs::ModelInputs;
pub use self::linear::Rule;
pub use self::model::Model;
pub use self::multiclass::{Multiclass, find_best_rival};
pub use self::operations::ModelOperations;
pub use self::state::State;
pub use self::unit::LinearUnit;
