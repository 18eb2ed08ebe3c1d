//! Numbers with the precision that they were written in, which sets how closely a run must match them.

use crate::types::numeral::Numeral;
use crate::types::{max_abs, number};

/// A smaller fraction of the largest weight is the rounding error of f64.
const RELATIVE_F64_ERROR: f64 = 1e-9;
/// Above this absolute error, only the error of a single f64 is allowed. Otherwise one large weight would hide an error
/// in a small one.
const MAX_ACCUMULATED_ERROR: f64 = 1e-6;
const RELATIVE_F32_ERROR: f64 = 1e-6;
/// A decimal with this many digits may show the rounding error of f32. It is the default precision of C++ streams.
const MIN_F32_DIGITS: usize = 6;
/// With fewer digits, some learning rate would fit by chance.
const MIN_RATE_DIGITS: usize = 3;

/// How closely a value matches a written number. The closer fit compares as less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    #[default]
    Exact,
    Rounded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedNumber {
    pub value: f64,
    /// Half a unit of the last decimal, or 0 for an integer or a fraction.
    pub tolerance: f64,
    pub significant_digits: usize,
}

impl ParsedNumber {
    /// A bias that the trace omits. Every value fits it.
    pub const ABSENT: Self = Self {
        value: 0.0,
        tolerance: f64::INFINITY,
        significant_digits: 0,
    };

    pub fn exact(value: f64) -> Self {
        Self {
            value,
            tolerance: 0.0,
            significant_digits: 0,
        }
    }

    pub fn from_numeral(numeral: Numeral) -> Self {
        let exponent = numeral.last_digit_exponent;
        Self {
            value: numeral.scalar.value,
            tolerance: if exponent < 0 {
                0.5 * 10f64.powi(exponent)
            } else {
                0.0
            },
            significant_digits: numeral.significant_digits,
        }
    }

    pub fn is_absent(self) -> bool {
        self == Self::ABSENT
    }

    /// Returns `None` unless `value` equals this number to its last digit. `scale` is the size of the other weights.
    pub fn fit(self, value: f64, scale: f64) -> Option<Fit> {
        let error = (value - self.value).abs();
        let f64_error = (RELATIVE_F64_ERROR * scale)
            .min(MAX_ACCUMULATED_ERROR)
            .max(4.0 * f64::EPSILON * scale);
        if error <= f64_error || self.is_absent() {
            return Some(Fit::Exact);
        }
        let may_be_f32 = self.significant_digits >= MIN_F32_DIGITS && self.tolerance > 0.0;
        let rounding_error = if may_be_f32 {
            RELATIVE_F32_ERROR * scale
        } else {
            f64_error
        };
        (error <= self.tolerance + rounding_error).then_some(Fit::Rounded)
    }
}

pub fn to_values(numbers: &[ParsedNumber]) -> Vec<f64> {
    numbers.iter().map(|number| number.value).collect()
}

/// Returns the magnitude against which rounding error in `numbers` is measured.
pub fn measure_scale(numbers: &[ParsedNumber]) -> f64 {
    let max_magnitude = max_abs(numbers.iter().map(|number| &number.value));
    // Weights of 0 have no magnitude of their own.
    if max_magnitude < 1e-12 {
        1e-3
    } else {
        max_magnitude
    }
}

/// Returns the worst fit of `weights` to `numbers`, or `None` if any differs.
pub fn fit_all(numbers: &[ParsedNumber], weights: &[f64]) -> Option<Fit> {
    let scale = measure_scale(numbers);
    let mut worst_fit = Fit::Exact;
    for (number, &weight) in numbers.iter().zip(weights) {
        worst_fit = worst_fit.max(number.fit(weight, scale)?);
    }
    Some(worst_fit)
}

/// Returns the learning rate with the fewest digits that gives `numbers`, where `rate` gives `weights` from zero.
pub fn solve_for_rate(numbers: &[ParsedNumber], weights: &[f64], rate: f64) -> Option<f64> {
    let iterate_pairs = || {
        numbers
            .iter()
            .zip(weights)
            .filter(|(number, _)| !number.is_absent())
    };
    let projection: f64 = iterate_pairs()
        .map(|(number, weight)| number.value * weight)
        .sum();
    let solved_rate = rate * projection
        / iterate_pairs()
            .map(|(_, weight)| weight * weight)
            .sum::<f64>();
    let fit_rate = |candidate: f64| {
        let scaled_weights: Vec<f64> = weights
            .iter()
            .map(|weight| weight * candidate / rate)
            .collect();
        fit_all(numbers, &scaled_weights).filter(|_| candidate > 0.0)
    };
    let best_fit = fit_rate(solved_rate)?;
    let is_short =
        |number: &ParsedNumber| number.value != 0.0 && number.significant_digits < MIN_RATE_DIGITS;
    if best_fit == Fit::Rounded && numbers.iter().any(is_short) {
        return None;
    }
    let mut candidates =
        (1..=12).filter_map(|digits| number::round_to_significant_digits(solved_rate, digits));
    candidates.find(|&candidate| fit_rate(candidate) == Some(best_fit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::numeral::{DecimalMark, parse_prefix};

    fn fit_text(text: &str, weights: &[f64]) -> Option<Fit> {
        let parse_number =
            |word| ParsedNumber::from_numeral(parse_prefix(word, DecimalMark::Point).unwrap().0);
        fit_all(&Vec::from_iter(text.split(' ').map(parse_number)), weights)
    }

    #[test]
    fn a_decimal_matches_to_its_last_digit_and_an_integer_exactly() {
        assert_eq!(fit_text("0.3", &[0.1 + 0.2]), Some(Fit::Exact));
        assert_eq!(fit_text("0.3", &[0.34]), Some(Fit::Rounded));
        assert_eq!(fit_text("0.3", &[0.37]), None);
        assert_eq!(fit_text("3.7e-1", &[0.376]), None);
        assert_eq!(fit_text("3", &[3.1]), None);
        assert_eq!(fit_text("3000001", &[3e6]), None);
        assert_eq!(fit_text("0.30000001192", &[0.3]), Some(Fit::Rounded));
        assert_eq!(fit_text("0.2 1.49012e-08", &[0.2, 0.0]), Some(Fit::Rounded));
    }

    #[test]
    fn rounding_error_is_relative_to_the_largest_weight() {
        assert_eq!(fit_text("3e-10 0", &[5e-10, 0.0]), None);
        assert_eq!(fit_text("3e10 0", &[3e10, 1e-5]), Some(Fit::Exact));
        assert_eq!(fit_text("2000000000 0", &[2e9, 1.0]), None);
        assert_eq!(fit_text("2000000001 1", &[2e9, 1.0]), None);
        assert_eq!(fit_text("0 0", &[1e-16, 0.0]), Some(Fit::Exact));
        assert_eq!(fit_text("0 0", &[1e-10, 0.0]), None);
    }
}
