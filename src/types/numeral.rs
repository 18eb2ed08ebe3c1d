//! The number grammar that files, flags and traces share.
//!
//! ```text
//! numeral = [sign] decimal ["/" [sign] decimal]
//! decimal = digits with an optional decimal mark and exponent, as in 12, 1.5, .5, 2. and 1e-3
//! sign    = "+" | "-" | "−" | "–"
//! ```

use super::Scalar;

pub const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn as_byte(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }
}

/// A finite number, with the precision that it was written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numeral {
    pub scalar: Scalar,
    /// 0 for a fraction.
    pub significant_digits: usize,
    /// The power of ten of the last digit: −2 for 1.25, and 0 for a fraction.
    pub last_digit_exponent: i32,
}

/// Parses text that is one numeral with a decimal point.
#[inline]
pub fn parse(text: &str) -> Option<Scalar> {
    // Most numerals are plain decimals, for which the library alone is several times faster.
    if let Ok(value) = fast_float2::parse::<f64, _>(text) {
        return value.is_finite().then_some(value.into());
    }
    let (numeral, length) = parse_prefix(text, DecimalMark::Point)?;
    (length == text.len()).then_some(numeral.scalar)
}

/// Parses the numeral at the start of `text`. Also returns its length in bytes.
pub fn parse_prefix(text: &str, mark: DecimalMark) -> Option<(Numeral, usize)> {
    let (numerator, length) = parse_decimal_prefix(text, mark)?;
    if let Some(rest) = text[length..].strip_prefix('/')
        && !has_leading_zero(text)
        && !has_leading_zero(rest)
        && let Some((denominator, denominator_length)) = parse_decimal_prefix(rest, mark)
        && let Some(scalar) = divide(numerator, denominator)
    {
        let fraction = Numeral {
            scalar,
            significant_digits: 0,
            last_digit_exponent: 0,
        };
        return Some((fraction, length + 1 + denominator_length));
    }
    Some((numerator, length))
}

/// `01/02` is a date, not a fraction.
fn has_leading_zero(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// `None` unless the quotient is finite.
fn divide(numerator: Numeral, denominator: Numeral) -> Option<Scalar> {
    let quotient = numerator.scalar.value / denominator.scalar.value;
    if !quotient.is_finite() {
        return None;
    }
    let exponent = numerator
        .last_digit_exponent
        .min(denominator.last_digit_exponent);
    let scale = 10f64.powi(exponent.saturating_neg());
    let integers = [numerator, denominator].map(|numeral| (numeral.scalar.value * scale).round());
    if !integers
        .iter()
        .all(|integer| integer.abs() < Scalar::MAX_EXACT_INTEGER)
        || integers[1] == 0.0
    {
        return Some(quotient.into());
    }
    let [numerator, denominator] = integers.map(|integer| integer as i128);
    Some(Scalar::from_fraction(numerator, denominator))
}

fn parse_decimal_prefix(text: &str, mark: DecimalMark) -> Option<(Numeral, usize)> {
    let after_minus = text.strip_prefix(MINUS_SIGNS);
    let bytes = after_minus.unwrap_or(text.trim_prefix('+')).as_bytes();
    let integer_digits = count_digits(bytes);
    let mut fraction_digits = 0;
    let mut mantissa_length = integer_digits;
    if bytes.get(integer_digits) == Some(&mark.as_byte()) {
        fraction_digits = count_digits(&bytes[integer_digits + 1..]);
        // A comma with no digit on one side separates two numbers.
        if mark == DecimalMark::Point || integer_digits > 0 && fraction_digits > 0 {
            mantissa_length += 1 + fraction_digits;
        } else {
            fraction_digits = 0;
        }
    }
    if integer_digits + fraction_digits == 0 {
        return None;
    }
    let (exponent, exponent_length) = parse_exponent(&bytes[mantissa_length..]).unwrap_or_default();
    let decimal = &bytes[..mantissa_length + exponent_length];
    let magnitude: f64 = match mark {
        DecimalMark::Comma if fraction_digits > 0 => {
            let mut with_point = decimal.to_vec();
            with_point[integer_digits] = b'.';
            fast_float2::parse(with_point).ok()?
        }
        _ => fast_float2::parse(decimal).ok()?,
    };
    let digits = bytes[..mantissa_length]
        .iter()
        .filter(|byte| byte.is_ascii_digit());
    let value = if after_minus.is_some() {
        -magnitude
    } else {
        magnitude
    };
    let numeral = Numeral {
        scalar: value.into(),
        significant_digits: digits.skip_while(|&&digit| digit == b'0').count(),
        last_digit_exponent: exponent.saturating_sub(fraction_digits as i32),
    };
    let length = text.len() - bytes.len() + decimal.len();
    value.is_finite().then_some((numeral, length))
}

/// Returns the exponent and the length of a prefix such as `e-3`.
fn parse_exponent(bytes: &[u8]) -> Option<(i32, usize)> {
    let [b'e' | b'E', rest @ ..] = bytes else {
        return None;
    };
    let sign_length = usize::from(matches!(rest, [b'+' | b'-', ..]));
    let length = sign_length + count_digits(&rest[sign_length..]);
    let exponent = str::from_utf8(&rest[..length]).ok()?.parse().ok()?;
    Some((exponent, 1 + length))
}

fn count_digits(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_and_fractions_are_parsed_with_any_minus_sign() {
        for text in ["-1.5", "−1.5", "–15e-1", "-3/2", "3/-2", "−0.3/0.2"] {
            assert_eq!(parse(text), Some(Scalar::from(-1.5)), "{text}");
        }
    }

    #[test]
    fn a_fraction_keeps_its_reduced_denominator() {
        for text in ["1/30", "0.1/3", "2/60"] {
            let expected = Scalar {
                value: 1.0 / 30.0,
                denominator: 30,
            };
            assert_eq!(parse(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn dates_and_non_finite_values_are_not_numerals() {
        for text in [
            "", "/", "1/", "1/0", "1/2/2024", "01/02", "12/05", "inf", "nan", "1e999", "1e", "--1",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
