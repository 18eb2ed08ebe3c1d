//! Parses a typed answer, compares it with the solution, and finds a common error that reproduces it.

use crate::check::{Cause, TypedAnswer};
use crate::learn::Problem;
use crate::report::messages::list_weight_names;
use crate::types::{number, numeral, pluralize};

/// The largest error of a number that is rounded to two decimals.
const ROUNDING_TOLERANCE: f64 = 0.005 + 1e-12;
/// A value with more significant digits than this has no short decimal form.
const MAX_SHORT_DIGITS: usize = 12;
/// In a [`CommonError`], this matches any number.
pub const ANY: f64 = f64::NAN;

pub struct Grade {
    /// The parsed answer.
    pub numbers: Vec<f64>,
    /// The explanation of an incorrect answer. `None` if it is correct.
    pub error: Option<String>,
    /// The category of an error in the learning rule.
    pub cause: Option<Cause>,
}

/// A submitted answer that could be parsed.
pub struct Attempt {
    pub question_index: usize,
    pub text: String,
    pub grade: Grade,
}

/// The answer that an error gives, and the explanation of that error.
pub type CommonError = (Vec<f64>, &'static str);

impl Grade {
    pub fn is_correct(&self) -> bool {
        self.error.is_none()
    }

    pub(super) fn new(numbers: Vec<f64>, error: Option<String>) -> Self {
        Self {
            numbers,
            error,
            cause: None,
        }
    }

    /// Compares `numbers` with `expected`, whose values are called `names`.
    pub(super) fn compare(
        numbers: Vec<f64>,
        expected: &[f64],
        names: &[&str],
        common_errors: &[CommonError],
    ) -> Self {
        if are_matching(&numbers, expected) {
            return Self::new(numbers, None);
        }
        let reproduces_answer = |(values, _): &&CommonError| {
            are_matching(&numbers, values) && !are_matching(expected, values)
        };
        let message = match common_errors.iter().find(reproduces_answer) {
            Some((_, message)) => (*message).into(),
            None if expected.len() == 1 => "That number matches no common error.".into(),
            None => {
                let indexes =
                    (0..expected.len()).filter(|&index| !is_match(numbers[index], expected[index]));
                let mut incorrect_names: Vec<&str> = indexes.map(|index| names[index]).collect();
                incorrect_names.dedup();
                format!(
                    "Those numbers match no common error. Check {}.",
                    incorrect_names.join(", ")
                )
            }
        };
        Self::new(numbers, Some(message))
    }
}

/// `typed` must equal `expected`. If that has no short decimal form, two decimals suffice.
fn is_match(typed: f64, expected: f64) -> bool {
    let is_short =
        number::round_to_significant_digits(expected, MAX_SHORT_DIGITS) == Some(expected);
    typed == expected
        || expected.is_nan()
        || !is_short && typed * expected > 0.0 && (typed - expected).abs() <= ROUNDING_TOLERANCE
}

pub fn are_matching(typed: &[f64], expected: &[f64]) -> bool {
    typed
        .iter()
        .zip(expected)
        .all(|(&typed, &expected)| is_match(typed, expected))
}

/// Parses one number, which may follow a name or its arithmetic and `=`.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let result = text.rsplit('=').next().unwrap_or_default();
    let scalar = numeral::parse(result.trim()).ok_or("Type one number, such as -2, 0.5 or 2/3.")?;
    Ok(scalar.value)
}

/// Parses one number for each of `names`. A number may follow a name and `=`, but not the name of another position.
pub fn parse_numbers(text: &str, names: &[&str]) -> Result<Vec<f64>, String> {
    let format_usage = || {
        format!(
            "Type {}, in the order shown.",
            pluralize(names.len(), "number")
        )
    };
    let normalize_name = |name: &str| name.to_lowercase().replace('^', "").replace('²', "2");
    let text = text
        .replace(['(', ')', '[', ']', ',', ';'], " ")
        .replace('=', " = ");
    let mut words = text.split_whitespace().peekable();
    let mut numbers = Vec::new();
    while let Some(word) = words.next() {
        if words.next_if_eq(&"=").is_none() {
            numbers.push(numeral::parse(word).ok_or_else(format_usage)?.value);
            continue;
        }
        let is_word = |name: &&str| normalize_name(name) == normalize_name(word);
        if names.iter().any(is_word) && !names.get(numbers.len()).is_some_and(is_word) {
            return Err(format_usage());
        }
    }
    if numbers.len() == names.len() {
        Ok(numbers)
    } else {
        Err(format_usage())
    }
}

/// Returns the names of the weights that the student types, such as `w1, w2, b`.
pub fn format_weight_names(problem: &Problem) -> String {
    let mut names = list_weight_names(problem);
    names.pop_if(|_| !problem.options.learns_bias());
    names.join(", ")
}

/// Parses weights in any form that `--init` takes.
pub fn parse_weights(text: &str, problem: &Problem) -> Result<Vec<f64>, String> {
    let answer = TypedAnswer::parse(text, problem);
    let answer = answer.map_err(|_| {
        format!(
            "Type the numbers {}, in that order.",
            format_weight_names(problem)
        )
    })?;
    Ok(answer.values())
}

pub fn negate(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| -value).collect()
}

/// Moves the bias of each unit before its two weights.
pub fn move_bias_first(weights: &[f64]) -> Vec<f64> {
    weights
        .chunks(3)
        .flat_map(|unit| [unit[2], unit[0], unit[1]])
        .collect()
}

pub const BIAS_FIRST_MESSAGE: &str = "Those numbers have the bias first. Type it last: w1, w2, b.";
