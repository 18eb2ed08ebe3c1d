//! Parses numbers with spreadsheet formatting: decimal commas, thousands separators, currency and per cent signs. The
//! formatting is removed, and [`numeral`] parses the rest.

use unicode_normalization::UnicodeNormalization;

use crate::types::Scalar;
use crate::types::numeral::{self, DecimalMark, MINUS_SIGNS};

/// Text of more bytes is not parsed as a formatted number.
const MAX_LENGTH: usize = 64;
const UNIT_SYMBOLS: [char; 9] = ['%', '$', '€', '£', '¥', '￥', '₹', '₩', '₽'];
const THOUSANDS_SEPARATORS: [char; 5] = ['.', ',', '\'', '\u{a0}', '\u{202f}'];

/// Parses `text` as a finite number.
#[inline]
pub fn parse(text: &str) -> Option<f64> {
    parse_scalar(text).map(|scalar| scalar.value)
}

#[inline]
pub fn parse_scalar(text: &str) -> Option<Scalar> {
    numeral::parse(text)
        .or_else(|| parse_with_comma(text))
        .or_else(|| parse_formatted(text).map(Scalar::from))
}

pub fn is_number(text: &str) -> bool {
    parse(text).is_some()
}

/// Returns the unit that follows a number: `kg` for `12 kg`.
pub fn parse_unit(text: &str) -> Option<&str> {
    let (number, unit) =
        text.split_at(text.find(|char: char| char.is_alphabetic() || char == '°')?);
    is_number(number.trim_end()).then_some(unit)
}

/// Whether `text` denotes a value that the grammar does not parse, such as `1 / 2`, `2^3` or `½`. A date does not.
pub fn is_expression(text: &str) -> bool {
    let is_operator = |char: char| "^*×·√".contains(char) || char.is_numeric() && !char.is_ascii();
    text.contains(char::is_numeric)
        && !text.contains(char::is_alphabetic)
        && (text.contains(is_operator)
            || text.starts_with('/')
            || text.contains(['/', '-', '+']) && is_number(&text.replace(' ', "")))
}

/// Parses a number with a decimal comma. Does not allocate, since many files have a comma in every number.
fn parse_with_comma(text: &str) -> Option<Scalar> {
    let comma = text.find(',')?;
    if text.ends_with(',') || text.len() > MAX_LENGTH {
        return None;
    }
    let mut bytes = [0; MAX_LENGTH];
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    bytes[comma] = b'.';
    numeral::parse(str::from_utf8(&bytes[..text.len()]).ok()?)
}

/// Parses spreadsheet formats such as `−1,5`, `1.234,5`, `1,234.5`, `$1.50` and `15%`, and the accounting negatives
/// `(1.5)` and `1.5-`.
fn parse_formatted(text: &str) -> Option<f64> {
    if text.is_empty() || text.len() > MAX_LENGTH || text.starts_with(char::is_alphabetic) {
        return None;
    }
    let text: String = text.chars().map(to_ascii).collect();
    let exponent = if text.contains('%') { "e-2" } else { "" };
    let text = strip_symbol(&text).unwrap_or(text);
    let negated_digits = text
        .strip_circumfix('(', ')')
        .or_else(|| text.strip_suffix('-'));
    let digits = negated_digits
        .filter(|digits| !digits.starts_with(['-', '+']))
        .unwrap_or(&text);
    let (integer_part, fraction) = match find_decimal_mark(digits) {
        Some((position, _)) => (&digits[..position], &digits[position + 1..]),
        None if digits.ends_with(|char: char| char.is_ascii_digit()) => (digits, "0"),
        None => return None,
    };
    let mut groups = integer_part.split(THOUSANDS_SEPARATORS);
    let leading_group = groups.next()?.trim_start_matches(['-', '+']);
    let has_valid_grouping =
        groups.all(|group| group.len() == 3 && (1..=3).contains(&leading_group.len()));
    if !has_valid_grouping || fraction.is_empty() || digits.contains('/') {
        return None;
    }
    let integer_part = integer_part.replace(THOUSANDS_SEPARATORS, "");
    let number = numeral::parse(&format!("{integer_part}.{fraction}{exponent}"))?.value;
    let is_negated = digits.len() < text.len();
    Some(if is_negated { -number } else { number })
}

/// Converts only minus signs and full-width forms. Full NFKC would turn 10² into 102.
fn to_ascii(char: char) -> char {
    match char {
        _ if MINUS_SIGNS.contains(&char) => '-',
        '！'..='～' => char.nfkc().next().unwrap_or(char),
        _ => char,
    }
}

/// Removes one currency or per cent sign from `text`. `None` unless it precedes or follows all digits.
fn strip_symbol(text: &str) -> Option<String> {
    let (before, after) = text.split_once(UNIT_SYMBOLS)?;
    let is_outside = [before, after]
        .iter()
        .any(|part| !part.contains(|char: char| char.is_ascii_digit()));
    // A line that begins with % is a comment.
    (is_outside && !text.starts_with('%'))
        .then(|| format!("{}{}", before.trim_end(), after.trim_start()))
}

/// Finds the last point or comma. `None` if that character repeats, which makes it a thousands separator.
fn find_decimal_mark(number: &str) -> Option<(usize, DecimalMark)> {
    let bytes = number.as_bytes();
    let position = bytes.iter().rposition(|byte| b".,".contains(byte))?;
    match bytes[position] {
        mark if bytes[..position].contains(&mark) => None,
        b',' => Some((position, DecimalMark::Comma)),
        _ => Some((position, DecimalMark::Point)),
    }
}

/// The evidence for a column's decimal mark. The comma is ambiguous in `1,234`, but is a decimal mark in `0,5`.
#[derive(Clone, Copy, Default)]
pub struct DecimalMarks {
    /// For each mark, whether it has occurred unambiguously as a decimal mark.
    pub is_confirmed: [bool; 2],
    /// For each mark, the first row where it may be a thousands separator.
    pub first_ambiguous_row: [Option<usize>; 2],
}

impl DecimalMarks {
    #[inline]
    pub fn record_number(&mut self, number: &str, row: usize) {
        // Only an unconfirmed mark adds information.
        let has_unconfirmed_mark = number.bytes().any(|byte| match byte {
            b'.' => !self.is_confirmed[DecimalMark::Point as usize],
            b',' => !self.is_confirmed[DecimalMark::Comma as usize],
            _ => false,
        });
        if !has_unconfirmed_mark {
            return;
        }
        let digits =
            number.trim_matches(|char: char| !char.is_numeric() && char != '.' && char != ',');
        let Some((position, mark)) = find_decimal_mark(digits) else {
            // 1.234.567 shows that the decimal mark is the comma.
            self.is_confirmed[DecimalMark::Comma as usize] |= digits.contains('.');
            return;
        };
        let fraction = &digits[position + 1..];
        if (1..=3).contains(&position)
            && !digits.starts_with('0')
            && fraction.len() == 3
            && fraction.parse::<u16>().is_ok()
        {
            self.first_ambiguous_row[mark as usize].get_or_insert(row);
        } else {
            self.is_confirmed[mark as usize] = true;
        }
    }

    /// Merges `other`, whose row indexes are relative to `first_row`.
    pub fn append(&mut self, other: Self, first_row: usize) {
        for mark in 0..2 {
            self.is_confirmed[mark] |= other.is_confirmed[mark];
            self.first_ambiguous_row[mark] = self.first_ambiguous_row[mark]
                .or(other.first_ambiguous_row[mark].map(|row| first_row + row));
        }
    }

    /// Returns the evidence for `row` alone, reindexed as row 0.
    pub fn for_row(self, row: usize) -> Self {
        Self {
            first_ambiguous_row: self
                .first_ambiguous_row
                .map(|ambiguous_row| (ambiguous_row == Some(row)).then_some(0)),
            ..self
        }
    }

    pub fn has(&self, mark: DecimalMark) -> bool {
        self.is_confirmed[mark as usize] || self.first_ambiguous_row[mark as usize].is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheet_number_formats_are_parsed() {
        for text in [
            "-1234.5",
            "−1234,5",
            "-1,234.5",
            "-1.234,5",
            "-1\u{a0}234,5",
            "(1,234.50)",
            "1234.5-",
            "－１２３４．５",
            "-1,2345E3",
            "-$1,234.50",
            "($1,234.50)",
            "-1.234,5 €",
            "-123450%",
        ] {
            assert_eq!(parse(text), Some(-1234.5), "{text}");
        }
        assert_eq!(parse("1,234,567"), Some(1_234_567.0));
        assert_eq!(parse("1.1%"), Some(0.011), "1.1 / 100 is a bit more");
    }

    #[test]
    fn non_numeric_text_is_rejected() {
        for text in [
            "", "-", "+", ".", ",", "()", "1,", "1,2,3", "1.2.2024", "10²", "1-2", "12 kg", "inf",
            "1e999", "(-1)", "'", "$", "1$2", "%1", "1/2%", "1/2/2024",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
