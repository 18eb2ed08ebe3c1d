//! Formats and rounds numbers: short for display, exact for machine-readable output, and never as −0.

/// Powers of ten that an f64 holds exactly.
pub const POWERS_OF_TEN: [f64; 23] = {
    let mut powers = [1.0; 23];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10.0;
        exponent += 1;
    }
    powers
};

/// Returns the shortest text that round-trips to `value`.
pub fn format_exact(value: f64) -> String {
    format_exact_into(&mut zmij::Buffer::new(), value).into()
}

/// [`format_exact`] without allocating.
pub fn format_exact_into(buffer: &mut zmij::Buffer, value: f64) -> &str {
    buffer.format(value + 0.0).trim_suffix(".0")
}

/// Six significant digits: 7.8 for 7.799999999999906.
pub fn format_short(value: f64) -> String {
    format_significant(value, 6)
}

/// Rounds `value` as [`format_significant`] does. `None` if the result is not finite.
pub fn round_to_significant_digits(value: f64, digit_count: usize) -> Option<f64> {
    parse_finite(&format_significant(value, digit_count))
}

fn parse_finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Formats `value` with at most `digit_count` significant digits. Below 1e9, the integer part keeps all its digits.
pub fn format_significant(value: f64, digit_count: usize) -> String {
    if !value.is_finite() {
        return "overflow".into();
    }
    if value == 0.0 {
        return format_exact(value);
    }
    if !(1e-4..1e9).contains(&value.abs()) {
        let text = format!("{value:.*e}", digit_count - 1);
        return text.parse().map_or(text, |value: f64| format!("{value:e}"));
    }
    let integer_digit_count = value.abs().log10().floor() as isize + 1;
    let scale = POWERS_OF_TEN[digit_count.saturating_add_signed(-integer_digit_count)];
    format_exact((value * scale).round() / scale)
}

/// Returns 0 if `value` is within the rounding error of numbers of magnitude `scale`, and otherwise `value`.
pub fn zero_if_below_tolerance(value: f64, scale: f64) -> f64 {
    if value.abs() < 1e-13 * scale {
        0.0
    } else {
        value
    }
}

/// Formats `value` with as many significant digits, up to 6, as fit in `width` columns.
pub fn format_to_width(value: f64, width: usize) -> String {
    if !value.is_finite() {
        // The text "overflow" may not fit, and NaN arises only from a sum of infinities.
        return if value < 0.0 { "-inf" } else { "inf" }.into();
    }
    let mut texts = (2..=6)
        .rev()
        .map(|digits| format_significant(value, digits));
    let fitting_text = texts.find(|text| text.len() <= width);
    fitting_text.unwrap_or_else(|| format!("{value:.0e}"))
}

/// Returns the next number of the series 1, 2, 5, 10, 20, … that is greater than a positive `value` if `above`, and
/// otherwise less than it.
pub fn next_round_number(value: f64, above: bool) -> f64 {
    let power = value.log10().floor().clamp(-320.0, 308.0) as i32;
    // Parsing gives the nearest f64 to each, which multiplying would not.
    let literals =
        (power - 1..=power + 1).flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}")));
    let mut candidates = literals.filter_map(|text| parse_finite(&text));
    let found = if above {
        candidates.find(|&candidate| candidate > value)
    } else {
        candidates.rfind(|&candidate| candidate < value)
    };
    found.unwrap_or(value)
}

/// Rounds a positive `value` up to the series of [`next_round_number`]. A member of the series is unchanged.
pub fn round_up(value: f64) -> f64 {
    next_round_number(value * 0.999_999, true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_short_omits_rounding_error_and_the_sign_of_zero() {
        let values = [
            7.799999999999906,
            -0.0,
            -126.0,
            0.00012345678,
            1234567.4,
            6.04e-13,
            -1e200,
        ];
        assert_eq!(
            values.map(format_short),
            [
                "7.8",
                "0",
                "-126",
                "0.000123457",
                "1234567",
                "6.04e-13",
                "-1e200"
            ]
        );
    }

    #[test]
    fn format_to_width_reduces_precision_to_fit_the_width() {
        assert_eq!(
            [-12.34567, 123456789.0, 0.5].map(|value| format_to_width(value, 6)),
            ["-12.35", "1e8", "0.5"]
        );
    }
}
