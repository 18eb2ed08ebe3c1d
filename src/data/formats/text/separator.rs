//! Detects the cell separator of a text.

use super::split::{
    Delimiter, Field, cells, is_blank_or_comment, is_bracket_or_separator, split_fields,
};
use crate::data::number_format::is_number;

/// Returns [`Delimiter::Brackets`] if the rows are tuples, or else the `known_delimiter` split, or else the split that yields the
/// most numbers.
pub fn detect_separator(prefix: &str, known_delimiter: Option<Delimiter>) -> Delimiter {
    if has_tuples(prefix) {
        return Delimiter::Brackets;
    }
    if let Some(known_delimiter) = known_delimiter {
        return known_delimiter;
    }
    if iter_data_lines(prefix).any(is_markdown_rule) {
        return Delimiter::Bars;
    }
    let has_tabbed_header = iter_data_lines(prefix).next().is_some_and(|line| {
        line.contains('\t') && !line.contains("  ") && !split_words(line).any(is_number)
    });
    let best = Delimiter::PLAIN
        .into_iter()
        .max_by_key(|&split| match split {
            Delimiter::Blanks => iter_data_lines(prefix)
                .map(|line| count_blank_separated_numbers(line, has_tabbed_header))
                .sum(),
            Delimiter::Bars if !prefix.contains('|') => 0,
            _ => count_numeric_cells(prefix, split),
        });
    best.unwrap_or(Delimiter::Blanks)
}

/// Whether `line` is the delimiter row of a Markdown table, such as `|---|:-:|`.
fn is_markdown_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|char| "|-: ".contains(char))
}

/// Whether `line` is exactly `count` numbers under any separator.
pub fn is_only_numbers(line: &str, count: usize) -> bool {
    split_words(line).count() == count && split_words(line).all(is_number)
}

/// Counts the numbers in `line` under any separator.
pub fn count_numbers(line: &str) -> usize {
    split_words(line).filter(|word| is_number(word)).count()
}

fn iter_data_lines(prefix: &str) -> impl Iterator<Item = &str> {
    prefix
        .lines()
        .map(str::trim)
        .filter(|line| !is_blank_or_comment(line))
}

fn count_numeric_cells(prefix: &str, delimiter: Delimiter) -> usize {
    let mut count = 0;
    delimiter.for_each_prefix_record(prefix, |_, record| {
        count += cells(record).filter(|cell| is_number(cell)).count();
    });
    count
}

/// Counts the whitespace-separated numbers in `line`. Between tabs, the 1 of `class 1` is part of a name, and must not
/// favour [`Delimiter::Blanks`]. In a trailing `1 yes` it is a number, unless `has_tabbed_header`.
fn count_blank_separated_numbers(line: &str, has_tabbed_header: bool) -> usize {
    if !line.contains('\t') {
        return line.split_whitespace().filter(is_quoted_number).count();
    }
    let mut count = 0;
    let segments = line.split('\t').flat_map(|cell| cell.split("  "));
    let mut segments = segments.peekable();
    while let Some(segment) = segments.next() {
        let words = segment.split_whitespace();
        let leading_number_count = words.clone().take_while(is_quoted_number).count();
        if is_number(segment.trim()) {
            count += 1;
        } else if leading_number_count == words.count()
            || segments.peek().is_none() && !has_tabbed_header
        {
            count += leading_number_count;
        }
    }
    count
}

fn is_quoted_number(word: &&str) -> bool {
    is_number(word.trim_matches(['"', ';']))
}

/// Whether at least 90% of the rows have a tuple at the same index. A negative number in accounting format, such as
/// `(1,5)`, resembles a tuple but occurs only in some rows.
fn has_tuples(prefix: &str) -> bool {
    let rows = iter_data_lines(prefix).filter(|line| count_numbers(line) >= 2);
    let tuple_indexes: Vec<Option<usize>> = rows.map(find_tuple_index).collect();
    let Some(&Some(position)) = tuple_indexes.iter().find(|position| position.is_some()) else {
        return false;
    };
    10 * tuple_indexes
        .iter()
        .filter(|&&other| other == Some(position))
        .count()
        >= 9 * tuple_indexes.len()
}

/// Returns the number of cells before the first tuple of `line`.
fn find_tuple_index(line: &str) -> Option<usize> {
    let mut index = 0;
    for field in split_fields(line) {
        match field {
            Field::Text(_) => index += 1,
            Field::Items(items) => match count_words_before_tuple(items) {
                Some(count) => return Some(index + count),
                None => index += split_words(items).count(),
            },
        }
    }
    None
}

/// `None` unless the first bracket of `line` holds a tuple with a number. Parentheses need at least two items.
fn count_words_before_tuple(line: &str) -> Option<usize> {
    let (before, after) = line.split_once(['(', '[', '{', '（'])?;
    let inside = after.split([')', ']', '}', '）']).next()?;
    // Only parentheses can denote a negative number.
    let is_parenthesized = !line[before.len()..].starts_with(['[', '{']) && !after.starts_with('(');
    let min_item_count = if is_parenthesized { 2 } else { 1 };
    let is_tuple =
        split_words(inside).count() >= min_item_count && split_words(inside).any(is_number);
    // A quoted tuple must be the whole cell, and must not parse as one number.
    let is_quoted = before.matches('"').count() % 2 == 1;
    let is_whole_cell = before.ends_with('"') && after[inside.len()..].chars().nth(1) == Some('"');
    let is_text = is_quoted && (!is_whole_cell || is_parenthesized && is_number(inside));
    (is_tuple && !is_text).then(|| split_words(before).count())
}

/// Returns the cell count of each item of `line`, where a bracketed group is one item.
pub fn count_item_cells(line: &str) -> Vec<usize> {
    let mut widths = Vec::new();
    for field in split_fields(line) {
        let Field::Items(items) = field else {
            widths.push(1);
            continue;
        };
        for segment in items.split_inclusive([')', ']', '}', '）']) {
            let (outside, inside) = segment
                .rsplit_once(['(', '[', '{', '（'])
                .unwrap_or((segment, ""));
            widths.extend(split_words(outside).map(|_| 1));
            widths.push(split_words(inside).count());
        }
    }
    widths.retain(|&width| width > 0);
    widths
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char| is_bracket_or_separator(char) || char == '"')
        .filter(|word| !word.is_empty())
}
