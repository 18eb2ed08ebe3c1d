//! A number together with the denominator that it was written with.

use std::fmt::{self, Display};
use std::ops::Neg;

use num_integer::gcd;
use serde::{Serialize, Serializer};

use super::number;

/// An f64 alone cannot distinguish 1/3, which has an exact run, from 0.3333333333333333, which has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    /// The nearest f64.
    pub value: f64,
    /// The reduced denominator of a fraction with no finite decimal expansion, and otherwise 1.
    pub denominator: u64,
}

impl Scalar {
    /// Below this magnitude, a few f64 operations on an integer have an error well under 0.5, so rounding restores it.
    pub const MAX_EXACT_INTEGER: f64 = (1u64 << 48) as f64;

    /// `denominator` must not be 0.
    pub fn from_fraction(numerator: i128, denominator: i128) -> Self {
        let divisor = gcd(numerator, denominator) * denominator.signum();
        let (numerator, denominator) = (numerator / divisor, denominator / divisor);
        let mut odd_part = denominator >> denominator.trailing_zeros();
        while odd_part % 5 == 0 {
            odd_part /= 5;
        }
        Self {
            value: numerator as f64 / denominator as f64,
            denominator: u64::try_from(denominator)
                .ok()
                .filter(|_| odd_part > 1)
                .unwrap_or(1),
        }
    }

    /// The fraction over a divisor of `denominator` that rounds to `value`, or else `value` as a decimal.
    pub fn with_denominator(value: f64, denominator: u64) -> Self {
        let numerator = (value * denominator as f64).round();
        if numerator.abs() < Self::MAX_EXACT_INTEGER && numerator / denominator as f64 == value {
            Self::from_fraction(numerator as i128, denominator.into())
        } else {
            value.into()
        }
    }

    pub fn is_fraction(self) -> bool {
        self.denominator > 1
    }
}

/// The least common multiple. If that overflows, the result is `a`, and exact arithmetic is then rejected for the
/// values that need `b`.
pub fn merge_denominators(a: u64, b: u64) -> u64 {
    a.checked_mul(b / gcd(a, b)).unwrap_or(a)
}

impl From<f64> for Scalar {
    #[inline]
    fn from(value: f64) -> Self {
        Self {
            value,
            denominator: 1,
        }
    }
}

impl Neg for Scalar {
    type Output = Self;

    /// Never −0.
    fn neg(self) -> Self {
        Self {
            value: 0.0 - self.value,
            ..self
        }
    }
}

/// Text that parses to the same scalar.
impl Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_fraction() {
            let numerator = (self.value * self.denominator as f64).round();
            write!(out, "{numerator}/{}", self.denominator)
        } else {
            out.write_str(&number::format_exact(self.value))
        }
    }
}

/// Reports hold plain JSON numbers.
impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}
