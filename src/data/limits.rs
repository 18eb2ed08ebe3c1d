//! The limits on the size of the input.

use anyhow::{Result, ensure};

pub const MAX_BYTES: u64 = 256 << 20;

pub fn check_length(byte_count: u64) -> Result<()> {
    ensure!(
        byte_count <= MAX_BYTES,
        "more than the limit of {} MiB; use fewer rows",
        MAX_BYTES >> 20
    );
    Ok(())
}

pub const MAX_COLUMNS: usize = 10_000;

pub const MAX_CELLS: usize = 64_000_000;

pub fn check_size(column_count: usize, row_count: usize) -> Result<()> {
    ensure!(
        column_count <= MAX_COLUMNS,
        "more than the limit of {MAX_COLUMNS} columns; use fewer features"
    );
    ensure!(
        column_count * row_count <= MAX_CELLS,
        "more than the limit of {} million cells; use fewer rows",
        MAX_CELLS / 1_000_000
    );
    Ok(())
}
