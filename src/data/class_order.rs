//! Defines the sort order of class names, which determines the +1 class.

use std::cmp::Ordering;

use super::column::normalize_name;
use super::number_format;

/// Orders `-` first, then numbers by value, then words case-insensitively, and `+` last.
pub fn compare(name: &str, other: &str) -> Ordering {
    sort_key(name)
        .partial_cmp(&sort_key(other))
        .unwrap_or(Ordering::Equal)
}

/// Whether `name` sorts after `other`, which makes it the +1 class unless a flag overrides that.
pub fn sorts_after(name: &str, other: &str) -> bool {
    compare(name, other).is_gt()
}

/// Whether two spellings name one class, as `1.0` and `+1` do.
pub fn is_same_class(name: &str, other: &str) -> bool {
    compare(name, other).is_eq()
}

#[derive(PartialEq, PartialOrd)]
enum SortKey {
    Minus,
    Number(f64),
    Word(String),
    Plus,
}

fn sort_key(name: &str) -> SortKey {
    match normalize_name(name).as_str() {
        "-" | "−" | "-ve" | "−ve" => SortKey::Minus,
        "+" | "+ve" => SortKey::Plus,
        word => number_format::parse(name.trim())
            .map_or_else(|| SortKey::Word(word.into()), SortKey::Number),
    }
}
