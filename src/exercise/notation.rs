//! Formats the arithmetic of worked solutions.

use crate::report::messages::update_errors::format_number;
use crate::report::messages::{format_row_numbers, format_vector};
use crate::types::Unit;

/// `(2, -1)`.
pub fn format_point(x: &[f64]) -> String {
    format_vector(x, format_number, usize::MAX)
}

/// `2, -1`.
pub fn format_list(values: &[f64]) -> String {
    Vec::from_iter(values.iter().copied().map(format_number)).join(", ")
}

/// Formats `value` in parentheses if it is negative.
pub fn format_factor(value: f64) -> String {
    if value < 0.0 {
        format!("({})", format_number(value))
    } else {
        format_number(value)
    }
}

/// `2 + (-1)`.
pub fn format_terms(values: &[f64]) -> String {
    Vec::from_iter(values.iter().copied().map(format_factor)).join(" + ")
}

/// `2·3 + (-1)·4`.
pub fn format_products(a: &[f64], b: &[f64]) -> String {
    let format_product = |(&a, &b)| format!("{}·{}", format_factor(a), format_factor(b));
    Vec::from_iter(a.iter().zip(b).map(format_product)).join(" + ")
}

/// `2·3 + (-1)·4 + 1`.
pub fn format_score_terms(unit: Unit, x: &[f64]) -> String {
    format!("{} + {}", format_products(unit.w, x), format_factor(unit.b))
}

/// `row 2` or `rows 1, 3`.
pub fn format_rows(rows: &[usize]) -> String {
    let noun = if rows.len() == 1 { "row" } else { "rows" };
    format!(
        "{noun} {}",
        format_row_numbers(rows.iter().copied(), usize::MAX)
    )
}
