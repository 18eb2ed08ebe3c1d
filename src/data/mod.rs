//! Parses files into a [`Table`] and resolves tables into datasets. Also provides samples, generation and saving.

pub mod atomic_file;
mod cells;
mod class_order;
mod column;
mod formats;
pub mod generate;
mod headers;
mod limits;
mod note;
mod number_format;
pub mod samples;
pub mod save;
mod schema;
mod source;
mod spellings;
mod table;

pub use class_order::is_same_class;
pub use formats::{TypedRow, parse_class};
pub use note::{LabelReason, Note, Omission};
pub use schema::{
    Ambiguity, AmbiguousSchema, Class, Inference, LabelColumns, NewPoints, ResolvedTable, Schema,
    SchemaOverrides, SchemaResolver,
};
pub use source::Source;
pub use table::Table;
