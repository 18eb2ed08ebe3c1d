//! Explanations of the errors in a student's updates.

use super::{format_signed_term, format_vector};
use crate::check::{Cause, UpdateError, WorkedVisit};
use crate::types::{Unit, max_abs, number};

/// Formats with enough digits to show a small error, and too few to show rounding error.
pub fn format_number(value: f64) -> String {
    number::format_significant(value, 10)
}

/// `w = (2, 2), b = 0`.
pub fn format_weights(numbers: &[f64]) -> String {
    let scale = max_abs(numbers);
    let format_weight = |value| format_number(number::zero_if_below_tolerance(value, scale));
    let unit = Unit::new(numbers);
    format!(
        "w = {}, b = {}",
        format_vector(unit.w, format_weight, 12),
        format_weight(unit.b)
    )
}

/// `b + rate*y = 1 - 1 = 0`, or the same for a weight.
fn format_update(visit: &WorkedVisit, index: usize) -> String {
    let (before, after) = (visit.before[index], visit.expected[index]);
    let step = after - before;
    let formula = match index + 1 {
        j if j <= visit.x.len() => format!("w{j} + rate*y*x{j}"),
        _ => "b + rate*y".into(),
    };
    let after = number::zero_if_below_tolerance(after, step.abs());
    let sum = format_number(before) + &format_signed_term(step);
    format!("{formula} = {sum} = {}", format_number(after))
}

/// Explains the error that produced the weights `actual_weights`.
pub fn describe_update_error(
    error: UpdateError,
    visit: &WorkedVisit,
    actual_weights: &[f64],
) -> String {
    let bias = format_update(visit, visit.x.len());
    let measure_error = |index: &usize| (visit.expected[*index] - actual_weights[*index]).abs();
    let indexes = (0..actual_weights.len()).rev();
    let max_error_index = indexes.max_by(|a, b| measure_error(a).total_cmp(&measure_error(b)));
    let example = format_update(visit, max_error_index.unwrap_or(0));
    let rate = number::format_exact(visit.rate);
    let limit = number::format_exact(visit.rule.margin);
    let signed_score = number::format_short(visit.y.sign() * visit.score);
    let tie_rule = visit.rule.tie.describe_rule();
    match error {
        UpdateError::TieTakenAsCorrect => format!("You took a score of 0 as correct. Here it {tie_rule}, so the row needs an update."),
        UpdateError::TieTakenAsMistake => format!("You updated at a score of 0. Here it {tie_rule}, so the row is correct."),
        UpdateError::Missed | UpdateError::Needless if visit.is_near_tie() => {
            "This score is within rounding error of the limit, so exact arithmetic (--by-hand) may give your result.".into()
        }
        UpdateError::Missed => format!("You skipped this row. It needs an update, since y*score = {signed_score} is not above {limit}."),
        UpdateError::Needless => format!("You updated, but y*score = {signed_score} is above {limit}. The weights change only at a mistake."),
        UpdateError::OtherBias if !visit.rule.learns_bias => "You moved the bias. Here it is fixed.".into(),
        UpdateError::BiasUnchanged => format!("You left the bias as it was. It moves too: {bias}."),
        UpdateError::BiasWithoutRate => format!("You moved the bias by y alone. It takes the learning rate too: {bias}."),
        UpdateError::BiasPerFeature => format!("You moved the bias once for each feature. It moves only once: {bias}."),
        UpdateError::BiasReversed => format!("You moved the bias the other way, as a threshold moves. A bias adds: {bias}."),
        UpdateError::OtherBias => format!("Your w is correct, but not your bias: {bias}."),
        UpdateError::AllSigns => format!("You moved every number in the opposite direction. The update adds, and y gives the sign: {example}."),
        UpdateError::SomeSigns => format!("There is a sign error. Check the signs of both y and x: {example}."),
        UpdateError::RateOmitted => format!("You omitted the learning rate, which is {rate}: {example}."),
        UpdateError::RateDoubled => format!("Your update is twice as large, as target - output makes it for -1 and +1. With y alone: {example}."),
        UpdateError::OtherRate(item) => format!("Your update has the size of a learning rate of {}, but the learning rate is {rate}: {example}.", number::format_exact(item)),
        UpdateError::Truncated => format!("You cut off decimals. Keep them all: {example}."),
        UpdateError::BiasFirst => "Those numbers have the bias first. Here it comes last.".into(),
        UpdateError::StepOnly => format!("That is the step alone. Add it to the old weights: {example}."),
        UpdateError::OneWeight(_) => format!("One number is off: {example}."),
        UpdateError::Unexplained if !visit.is_mistake => "Every row is now classified correctly, so the weights stay as they are.".into(),
        UpdateError::Unexplained => format!("No common error gives your numbers. Work out each one as in {example}."),
    }
}

pub fn describe_cause(cause: Cause) -> &'static str {
    match cause {
        Cause::Tie => "the tie rule",
        Cause::Missed => "a missed update",
        Cause::Needless => "a needless update",
        Cause::Bias => "the bias",
        Cause::Sign => "a sign",
        Cause::Rate => "the learning rate",
        Cause::Arithmetic => "arithmetic",
    }
}
