//! A run in plain sentences, for the text report and the screen alike. They are ASCII.

mod advice;
pub mod update_errors;
pub mod verdicts;

pub use self::advice::{
    FIXED_BIAS, FLOAT_RUN_DIFFERS, TIES, build_advice, describe_near_ties, needs_separability,
};
use crate::config::{Keyword, Lift, WeightSelection};
use crate::learn::{ErrorMetrics, ModelFamily, Outcome, Problem, Run, RunCounters};
use crate::theory::Analysis;
use crate::types::{Points, SafeText, Unit, join_truncated, number, pluralize};

/// Describes the outcome of `run`, or its counters if it has not ended.
pub fn describe_status(run: &Run) -> String {
    let RunCounters { epoch, updates, .. } = run.counters();
    let Some(outcome) = run.outcome() else {
        return format!("Stopped in epoch {epoch} at update {updates}, before the end of the run.");
    };
    let epochs = pluralize(epoch, "epoch");
    let after = format!("after {epochs} and {}", pluralize(updates, "update"));
    let rate = run.options().rate;
    let mistakes = pluralize(run.epoch_mistake_count(), "mistake");
    match outcome {
        Outcome::Converged => format!("Converged {after}, at learning rate {rate}."),
        Outcome::Tolerated => format!("Tolerated {mistakes} in the last epoch, {after}."),
        Outcome::Cycle { since } => {
            let period = epoch - since;
            format!("Cycle {after}: the weights repeat with period {period}.")
        }
        Outcome::Limit if epoch == 0 => {
            "No epoch was run, so the result is the initial weights.".into()
        }
        Outcome::Limit => format!("Stopped at the limit {after}, without converging."),
        Outcome::Overflow if run.problem().is_exact() => {
            format!("Overflow {after}: the weights have too many digits to stay exact.")
        }
        Outcome::Overflow => format!("Overflow {after}: the numbers exceed the range of f64."),
    }
}

/// What a report calls a unit, before the name of one of its numbers: `c2.` for the second class.
fn format_unit_prefix(problem: &Problem, unit: usize) -> String {
    match problem.family() {
        ModelFamily::Binary | ModelFamily::Kernel => String::new(),
        ModelFamily::Multiclass => format!("c{}.", unit + 1),
    }
}

/// The name of a number that a report lists: `w1`, `w2`, `b`, or for the second class `c2.w1`.
pub fn format_weight_name(problem: &Problem, index: usize) -> String {
    let values_per_unit = problem.reported_value_count() / problem.unit_count();
    let prefix = format_unit_prefix(problem, index / values_per_unit);
    match index % values_per_unit + 1 {
        j if j < values_per_unit => format!("{prefix}w{j}"),
        _ => prefix + "b",
    }
}

pub fn list_weight_names(problem: &Problem) -> Vec<String> {
    (0..problem.reported_value_count())
        .map(|index| format_weight_name(problem, index))
        .collect()
}

/// `score`, or `c1.score` and so on.
pub fn score_names(problem: &Problem) -> Vec<String> {
    (0..problem.unit_count())
        .map(|unit| format_unit_prefix(problem, unit) + "score")
        .collect()
}

/// `7.8 length - 10 width - 12.1 = 0`, with at most `max_terms` terms of w.
pub fn format_equation(unit: Unit, features: &[SafeText], max_terms: usize) -> String {
    if !unit.has_boundary() {
        return format!("none, since w = 0 (b = {})", number::format_short(unit.b));
    }
    let terms = unit.w.iter().zip(features).filter(|(w, _)| **w != 0.0);
    let mut text = format_sum(terms.map(|(&w, name)| (w, format!(" {name}"))), max_terms);
    if unit.b != 0.0 {
        text += &format_signed_term(unit.b);
    }
    text + " = 0"
}

/// `2 a - 5 b + ...`, from each term's factor and the text that follows it.
pub fn format_sum(terms: impl Iterator<Item = (f64, String)>, max_terms: usize) -> String {
    let mut sum = String::new();
    for (index, (factor, rest)) in terms.enumerate() {
        if index == max_terms {
            return sum + " + ...";
        }
        let number = if index == 0 {
            number::format_short
        } else {
            format_signed_term
        };
        sum.extend([number(factor), rest]);
    }
    if sum.is_empty() { "0".into() } else { sum }
}

/// ` - 5` or ` + 5`, to follow another term.
pub fn format_signed_term(value: f64) -> String {
    let sign = if value < 0.0 { '-' } else { '+' };
    format!(" {sign} {}", number::format_short(value.abs()))
}

/// What a boundary is called in this problem.
pub fn select_boundary_noun(problem: &Problem) -> &'static str {
    let linear_noun = match (problem.feature_map.lift, problem.points().feature_count()) {
        (Lift::Quadratic, _) => "curve",
        (_, 2) => "line",
        _ => "boundary",
    };
    problem.operations().terms().name.unwrap_or(linear_noun)
}

/// Formats the equation of the weights that `keep` selects, with any qualifiers such as standardization.
pub fn describe_boundary(run: &Run, keep: WeightSelection, max_terms: usize) -> String {
    let feature_map = &run.problem().feature_map;
    let weights = match keep {
        WeightSelection::Last => run.snap_unit_to_zero(run.weights(), 0),
        _ => run.snap_unit_to_zero(&run.selected_weights(), 0),
    };
    let mut text = match run.problem().family() {
        ModelFamily::Binary => {
            format_equation(weights.first_unit(), &feature_map.features, max_terms)
        }
        ModelFamily::Multiclass => {
            format!("the highest of {} scores wins", run.problem().unit_count())
        }
        ModelFamily::Kernel => {
            let terms = weights.first_unit().w.iter().filter(|&&alpha| alpha != 0.0);
            let rows = pluralize(terms.count(), "row");
            format!("{}, summed over {rows}", run.options().kernel.text())
        }
    };
    if keep != WeightSelection::Last {
        text += &format!(" ({})", keep.text());
    }
    if feature_map.scaling.is_some() {
        text += " (standardized)";
    }
    text
}

/// Explains why the analysis of separable data has no maximum-margin separator.
pub fn explain_missing_separator(points: &Points, analysis: &Analysis) -> Option<&'static str> {
    match analysis {
        Analysis::Separable(separable) if separable.max_margin_separator.is_some() => None,
        Analysis::Separable(_) if !points.has_both_classes() => Some("there is only one class"),
        Analysis::Separable(_) => Some("f64 cannot find it for these numbers"),
        Analysis::SeparableWithFixedBias => {
            Some("it is computed only for a bias that is learned or is 0")
        }
        _ => None,
    }
}

pub fn format_vector(values: &[f64], format: impl Fn(f64) -> String, max_items: usize) -> String {
    let items = join_truncated(values.iter().copied().map(format), max_items);
    format!("({items})")
}

pub fn format_row_numbers(rows: impl IntoIterator<Item = usize>, max_items: usize) -> String {
    join_truncated(rows.into_iter().map(|row| row + 1), max_items)
}

pub fn describe_errors(errors: &ErrorMetrics) -> String {
    // Rounded down, so that 100% means every row.
    let percent = number::format_exact((errors.accuracy() * 1000.0 + 1e-9).floor() / 10.0);
    let rows = pluralize(errors.rows, "row");
    format!(
        "{} of {rows} misclassified ({percent}% correct)",
        errors.misclassified_count
    )
}

pub const NO_BREAK_SPACE: &str = "\u{a0}";

/// Breaks text into lines. It keeps whole a flag such as --by-hand, an equals sign with its neighbours, and a short
/// group in parentheses.
pub fn wrap_text(text: &str, width: usize) -> Vec<String> {
    let text = text.replace(" = ", &" = ".replace(' ', NO_BREAK_SPACE));
    let mut joined = String::new();
    for piece in text.split_inclusive(')') {
        let is_short_group =
            |&start: &usize| piece.ends_with(')') && piece.len() - start <= (width / 2).min(20);
        let (before, group) = piece.split_at(
            piece
                .rfind('(')
                .filter(is_short_group)
                .unwrap_or(piece.len()),
        );
        joined.extend([before, &group.replace(' ', NO_BREAK_SPACE)]);
    }
    let options =
        textwrap::Options::new(width.max(1)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(&joined, options).into_iter();
    lines
        .map(|line| line.replace(NO_BREAK_SPACE, " "))
        .collect()
}
