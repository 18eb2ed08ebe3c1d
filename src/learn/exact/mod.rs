//! The two kinds of arithmetic: exact rationals, and f64 with a bound on its rounding error.

mod rounding;
mod scale;
mod selection;

pub use self::rounding::{
    RoundingBound, add_magnitudes, is_within, round_within_error, snap_to_zero,
};
pub use self::scale::{ExactScale, round_if_exact};
pub use self::selection::ArithmeticSelector;
