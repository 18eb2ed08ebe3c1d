//! Recognizes label, feature and row number columns by their headers.

use super::column::{Column, ColumnRole};

/// Ordered from most to least specific.
pub const LABEL_NAMES: [&str; 6] = ["label", "class", "target", "species", "output", "y"];

/// Headers that indicate row numbers if the values are distinct.
const INDEX_NAMES: [&str; 12] = [
    "",
    "index",
    "idx",
    "row",
    "rownames",
    "no",
    "no.",
    "nr",
    "#",
    "unnamed: 0",
    "编号",
    "序号",
];

/// Whether the normalized header `key` is `name` or its plural.
pub fn is_named(key: &str, name: &str) -> bool {
    key.strip_prefix(name)
        .is_some_and(|suffix| ["", "s"].contains(&suffix) || suffix == "es" && name.ends_with('s'))
}

pub fn is_label_name(key: &str) -> bool {
    LABEL_NAMES.iter().any(|name| is_named(key, name))
}

/// Like [`is_label_name`], but also accepts `t` (target) and `d` (desired output), which exercises use.
pub fn is_target_name(key: &str) -> bool {
    is_label_name(key) || ["t", "d"].contains(&key)
}

/// Whether `name` is like `x`, `x1` or `input(0)`.
pub fn is_feature_name(name: &str) -> bool {
    let name = name.trim_matches(|char: char| !char.is_alphanumeric());
    name.eq_ignore_ascii_case("x") || name.ends_with(char::is_numeric)
}

/// Whether `column` holds integers under a header that indicates an ID or a row index.
pub fn is_row_number(column: &Column) -> bool {
    let Some(header) = &column.header else {
        return false;
    };
    if !column.is_numeric() || column.role == ColumnRole::Feature {
        return false;
    }
    let key = column.key.as_str();
    let id_prefix = key.strip_suffix("id");
    let ends_in_word_id = id_prefix.is_some_and(|prefix| !prefix.ends_with(char::is_alphabetic))
        || header
            .raw()
            .strip_suffix("Id")
            .or(header.raw().strip_suffix("ID"))
            .is_some_and(|prefix| prefix.ends_with(char::is_lowercase));
    if ends_in_word_id {
        column.is_integer_valued()
    } else if id_prefix.is_some() {
        // It may be `passengerid`, or `acid`.
        is_row_sequence(column.iter_numbers())
    } else {
        INDEX_NAMES.contains(&key)
            && column.is_integer_valued()
            && column.count_distinct_numbers() == column.iter_numbers().count()
    }
}

/// Whether the numbers are 1 to n, or 0 to n − 1, in some order.
pub fn is_row_sequence(numbers: impl Iterator<Item = f64>) -> bool {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_unstable_by(f64::total_cmp);
    matches!(numbers[..], [0.0 | 1.0, ..]) && numbers.is_sorted_by(|a, b| a + 1.0 == *b)
}
