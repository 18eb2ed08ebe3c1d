//! The views that share the pane below the log, one per module.

pub mod boundary_editor;
mod dual;
mod loss;
mod neuron;
mod orders;
mod proof;
mod selection;
mod step;
pub mod table;
mod view;

pub use self::selection::SelectedView;
pub use self::step::{draw_image_pane, has_image_rows};
pub use self::view::{PendingQuestion, ViewContext};
