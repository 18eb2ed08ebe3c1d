//! The inputs of schema inference.

use crate::data::table::Table;
use crate::types::SafeText;

/// Infers the schema of one table.
pub struct SchemaResolver<'a> {
    pub table: &'a Table,
    /// The name of a dataset whose file gives none.
    pub default_name: SafeText,
    /// With a fixed bias, a constant column is an ordinary feature.
    pub is_bias_fixed: bool,
    pub needs_two_classes: bool,
}
