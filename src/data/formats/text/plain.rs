//! The fast path for regular, machine-written rows. Parsing each number in place is several times faster than splitting
//! the line first.

use super::split::trim_cell;
use crate::data::column::Column;
use crate::types::number::POWERS_OF_TEN;
use crate::types::numeral::DecimalMark;

/// A number of fewer bytes has at most 15 digits.
const SHORT_DECIMAL_BYTES: usize = 16;

/// Whether a byte is a letter, a digit or a minus sign. A lookup table avoids an unpredictable branch on the sign.
static BEGINS_ROW: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'-';
        byte += 1;
    }
    table
};

/// Appends the rows of `text`, which must contain no quotes, and returns their count. Returns `None` at the first line
/// that is blank, may be a comment or has the wrong cell count; `columns` must then be discarded.
pub fn read(mut text: &str, separator: u8, columns: &mut [Column]) -> Option<u32> {
    let last = columns.len() - 1;
    let mut row_count = 0;
    while let Some(&first) = text.as_bytes().first() {
        if !BEGINS_ROW[usize::from(first)] {
            return None;
        }
        for (index, column) in columns.iter_mut().enumerate() {
            let length = read_cell(text, separator, column);
            let terminator_length = match text.as_bytes()[length..] {
                [next, ..] if index < last && next == separator => 1,
                [b'\n', ..] if index == last => 1,
                [b'\r', b'\n', ..] if index == last => 2,
                [] if index == last => 0,
                _ => return None,
            };
            text = &text[length + terminator_length..];
        }
        row_count += 1;
    }
    Some(row_count)
}

/// Appends the first cell of `text` to `column`, and returns its length in bytes.
#[inline(always)]
fn read_cell(text: &str, separator: u8, column: &mut Column) -> usize {
    let bytes = text.as_bytes();
    if let Some(decimal) = ShortDecimal::parse_prefix(bytes)
        && ends_cell(bytes[decimal.length], separator)
    {
        if column.holds_integers()
            && let Some(integer) = decimal.as_integer()
        {
            column.push_integer(integer);
        } else {
            column.push_number(decimal.value());
        }
        if decimal.fraction_digits > 0
            && !column.decimal_marks.is_confirmed[DecimalMark::Point as usize]
        {
            column
                .decimal_marks
                .record_number(&text[..decimal.length], column.len() - 1);
        }
        return decimal.length;
    }
    let length = memchr::memchr3(separator, b'\n', b'\r', bytes).unwrap_or(bytes.len());
    column.push_text(trim_cell(&text[..length]));
    length
}

#[inline(always)]
fn ends_cell(byte: u8, separator: u8) -> bool {
    byte == separator || byte == b'\n' || byte == b'\r'
}

/// A decimal such as -3.25, whose digits are an exact f64 integer. Most cells qualify, and a general parser takes twice
/// as long on them.
struct ShortDecimal {
    is_negative: bool,
    digits: u64,
    /// The number of digits after the decimal point.
    fraction_digits: usize,
    /// The length of its text in bytes. At least one more byte follows it.
    length: usize,
}

impl ShortDecimal {
    #[inline(always)]
    fn parse_prefix(text: &[u8]) -> Option<Self> {
        let text = text.first_chunk::<SHORT_DECIMAL_BYTES>()?;
        let is_negative = text[0] == b'-';
        let start = usize::from(is_negative);
        let mut digits = 0;
        let point = add_digits(text, start, &mut digits)?;
        let mut length = point;
        if text[point] == b'.' {
            length = add_digits(text, point + 1, &mut digits)?;
        }
        Some(Self {
            is_negative,
            digits,
            fraction_digits: length.saturating_sub(point + 1),
            length,
        })
    }

    #[inline(always)]
    fn as_integer(&self) -> Option<i16> {
        let is_minus_zero = self.is_negative & (self.digits == 0);
        let is_in_range =
            (self.fraction_digits == 0) & (self.digits <= i16::MAX as u64) & !is_minus_zero;
        let sign = 1 - 2 * i16::from(self.is_negative);
        is_in_range.then(|| sign * self.digits as i16)
    }

    /// The dividend and the divisor are both exact, so the quotient is correctly rounded.
    #[inline(always)]
    fn value(&self) -> f64 {
        let magnitude = self.digits as i64 as f64 / POWERS_OF_TEN[self.fraction_digits];
        // Branchless, since the sign is unpredictable.
        f64::from_bits(magnitude.to_bits() | u64::from(self.is_negative) << 63)
    }
}

/// Accumulates the digits from `start` into `digits`, and returns their end index. `None` if there are none, or they do
/// not end within `text`.
#[inline(always)]
fn add_digits(text: &[u8; SHORT_DECIMAL_BYTES], start: usize, digits: &mut u64) -> Option<usize> {
    let mut end = start;
    while text.get(end)?.is_ascii_digit() {
        *digits = 10 * *digits + u64::from(text[end] - b'0');
        end += 1;
    }
    (end > start).then_some(end)
}
