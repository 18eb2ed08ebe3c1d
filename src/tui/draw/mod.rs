//! Drawing primitives for the panes, the views and the dialogs.

pub mod markup;
mod pane;
pub mod raster;
pub mod table;
pub mod text;

pub use self::pane::Pane;
