//! Why a run did not converge, and what to try.

use std::fmt::{self, Display};

use crate::config::{
    ArithmeticMode, Init, Lift, OptionId, OptionMessage, OutputTarget, Setting, WeightSelection,
};
use crate::learn::{ModelFamily, Outcome, Problem, Run, TrainingResult};
use crate::option_message;
use crate::theory::Analysis;
use crate::types::pluralize;

pub const FIXED_BIAS: &str = "Some weights classify every row correctly with this fixed bias, but convergence is not guaranteed.";
pub const TIES: &str =
    "With this fixed bias, some rows can at best score exactly 0, so it depends on the tie rule.";

pub const FLOAT_RUN_DIFFERS: &str = "This run uses exact arithmetic. A program that uses f64 makes other updates, because of rounding error; --float gives that run.";

/// `None` unless rounding error may have decided the sign of a score.
pub fn describe_near_ties(
    problem: &Problem,
    result: &TrainingResult,
    output_target: OutputTarget,
) -> Option<String> {
    if result.near_tie_count == 0 {
        return None;
    }
    let count = pluralize(result.near_tie_count, "near tie");
    let threshold = if problem.options.margin.value > 0.0 {
        "the margin, or of 0"
    } else {
        match problem.family() {
            ModelFamily::Binary | ModelFamily::Kernel => "0",
            ModelFamily::Multiclass => "another",
        }
    };
    let fix = match output_target {
        _ if problem.is_exact() => {
            " The rows that are only scored have too many digits for exact arithmetic."
        }
        _ if !problem.allows_exact() => "",
        OutputTarget::Command => " --by-hand gives the exact run.",
        OutputTarget::Screen => " Under s, set arithmetic to exact.",
    };
    Some(format!(
        "{count}: in f64 a score was within rounding error of {threshold}, so exact arithmetic may differ.{fix}"
    ))
}

/// Whether `run` ended without converging, and the separability analysis applies to its model.
pub fn needs_separability(run: &Run) -> bool {
    run.problem().family() == ModelFamily::Binary
        && matches!(run.outcome(), Some(Outcome::Limit | Outcome::Cycle { .. }))
}

pub struct Advice {
    pub verdict: String,
    suggestions: Vec<OptionMessage>,
    output_target: OutputTarget,
}

impl Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.verdict)?;
        if self.suggestions.is_empty() {
            return Ok(());
        }
        let suggestions = self
            .suggestions
            .iter()
            .map(|message| message.format_for(self.output_target));
        let suggestions = suggestions.collect::<Vec<_>>().join(", or ");
        match self.output_target {
            OutputTarget::Command => write!(out, " Try {suggestions}."),
            OutputTarget::Screen => write!(out, " Under s, try {suggestions}."),
        }
    }
}

pub fn build_advice(
    run: &Run,
    result: &TrainingResult,
    analysis: Option<&Analysis>,
    output_target: OutputTarget,
) -> Option<Advice> {
    let options = run.options();
    let mut suggestions = Vec::new();
    let verdict = match run.outcome()? {
        Outcome::Converged | Outcome::Tolerated => return None,
        Outcome::Overflow => advise_on_overflow(run.problem(), &mut suggestions).into(),
        _ if !needs_separability(run) => advise_without_analysis(run, result, &mut suggestions),
        _ => match analysis {
            Some(analysis) => advise_from_analysis(run, analysis, &mut suggestions).into(),
            None if output_target == OutputTarget::Screen => {
                "Testing linear separability...".into()
            }
            None => "`perceptron analyze` tells whether the data are linearly separable.".into(),
        },
    };
    // A run that stopped where it was asked to needs no advice.
    let is_requested_stop =
        options.epochs.is_some() || options.max_updates == Some(run.counters().updates);
    if is_requested_stop && run.outcome() != Some(Outcome::Overflow) {
        suggestions.clear();
    }
    Some(Advice {
        verdict,
        suggestions,
        output_target,
    })
}

/// Returns the explanation, and appends the suggested options to `suggestions`.
fn advise_on_overflow(problem: &Problem, suggestions: &mut Vec<OptionMessage>) -> &'static str {
    suggestions.push(option_message![
        "a smaller ",
        OptionId::Rate,
        " or ",
        OptionId::Init
    ]);
    if problem.is_exact() {
        suggestions.push(Setting::ByHand(ArithmeticMode::Float).into());
    } else {
        suggestions.push(OptionId::Standardize.into());
    }
    "These are the last weights before the overflow."
}

fn advise_without_analysis(
    run: &Run,
    result: &TrainingResult,
    suggestions: &mut Vec<OptionMessage>,
) -> String {
    let problem = run.problem();
    let can_keep_pocket = match problem.family() {
        ModelFamily::Binary | ModelFamily::Multiclass => {
            problem.options.keep == WeightSelection::Last
        }
        ModelFamily::Kernel => false,
    };
    let pocket = can_keep_pocket.then_some(Setting::Keep(WeightSelection::Pocket).into());
    if let Some(rows) = problem.find_conflicting_rows() {
        let [a, b] = rows.map(|row| row + 1);
        suggestions.extend(pocket);
        return format!(
            "Rows {a} and {b} are one point in two classes, so more epochs cannot help."
        );
    }
    if run.outcome() == Some(Outcome::Limit) {
        suggestions.push(option_message!["a higher ", OptionId::MaxEpochs]);
    }
    if result.errors.misclassified_count == 0 {
        if problem.options.margin.value > 0.0 {
            suggestions.push(option_message!["a smaller ", OptionId::Margin]);
        }
        return "These weights classify every row correctly, but no epoch was free of mistakes."
            .into();
    }
    if problem.family() == ModelFamily::Kernel {
        suggestions.push(option_message!["another ", OptionId::Kernel]);
    }
    suggestions.extend(pocket);
    "It is not known whether any weights classify every row correctly.".into()
}

fn advise_from_analysis(
    run: &Run,
    analysis: &Analysis,
    suggestions: &mut Vec<OptionMessage>,
) -> &'static str {
    let options = run.options();
    let with_bias = match options.threshold {
        Some(_) => option_message!["it without ", OptionId::Threshold],
        None => option_message!["it without ", OptionId::NoBias],
    };
    let pocket = option_message![
        Setting::Keep(WeightSelection::Pocket),
        " for the best weights on the way"
    ];
    match analysis {
        Analysis::Separable(_) if run.outcome() == Some(Outcome::Limit) => {
            suggestions.push(option_message!["a higher ", OptionId::MaxEpochs]);
            if !options.standardize && options.learns_bias() {
                suggestions.push(option_message![
                    OptionId::Standardize,
                    ", which often needs fewer"
                ]);
            }
            "The data are linearly separable, so the run would eventually converge."
        }
        Analysis::Separable(_) => {
            suggestions.extend([
                OptionId::Standardize.into(),
                Setting::Init(Init::Zero).into(),
            ]);
            "The data are linearly separable, but the updates are lost to rounding error."
        }
        Analysis::Inseparable(_) => {
            if !options.learns_bias() {
                suggestions.push(with_bias);
            }
            if options.keep == WeightSelection::Last {
                suggestions.push(pocket);
            }
            if options.lift == Lift::None && run.points().feature_count() == 2 {
                suggestions.push(option_message![
                    Setting::Lift(Lift::Quadratic),
                    " for a curve"
                ]);
            }
            if options.learns_bias() {
                "The data are not linearly separable, so more epochs cannot help."
            } else {
                "The data are not linearly separable with this fixed bias, so more epochs cannot help."
            }
        }
        Analysis::SeparableWithFixedBias => {
            suggestions.extend([option_message!["a smaller ", OptionId::Rate], with_bias]);
            FIXED_BIAS
        }
        Analysis::DependsOnTies => {
            suggestions.push(with_bias);
            TIES
        }
        Analysis::Undecided => {
            suggestions.push(pocket);
            "The classes are too close to decide whether they are linearly separable."
        }
    }
}
