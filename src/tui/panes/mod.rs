//! The panes, one per module. Each renders its arguments without modifying them.

mod arithmetic;
pub mod card;
pub mod editing;
pub mod footer;
pub mod header;
pub mod log;
pub mod plot;
pub mod practice;
pub mod status;
pub mod view;
