//! The sizes at which schema inference changes its behaviour.

/// In a table with fewer rows, a pattern may be chance.
pub const LARGE_TABLE_ROWS: usize = 20;

/// The most candidates that an ambiguous schema lists.
pub const MAX_CANDIDATES: usize = 6;

/// The most candidates that are tried for one ambiguity. Each costs a pass over the table.
pub const MAX_ATTEMPTS: usize = 2 * MAX_CANDIDATES;
