//! Weights that a student types, in any form that `--init` takes.

use super::number::{ParsedNumber, to_values};
use super::parse::scan_numbers;
use super::trace::{BiasPosition, Evidence, Trace};
use crate::config::{Init, InvalidOption, Learning, OptionId, Setting};
use crate::learn::Problem;
use crate::types::numeral::DecimalMark;

const EXPECTED_FORM: &str =
    "must be the weights and then the bias, such as 1,1/2,-3, or their names, such as b=-1,w2=0.5";

pub struct TypedAnswer {
    /// The weights, and then the bias.
    pub numbers: Vec<ParsedNumber>,
    /// Whether the bias was typed with no name, so that it may be in another position, or be a threshold.
    has_unnamed_bias: bool,
}

impl TypedAnswer {
    /// A bias that is fixed may be omitted from `text`.
    pub fn parse(text: &str, problem: &Problem) -> Result<Self, InvalidOption> {
        let init = match OptionId::Init.parse(text) {
            Ok(Setting::Init(init)) if init != Init::Random => init,
            _ => return Err(InvalidOption::new(OptionId::Init, EXPECTED_FORM)),
        };
        let options = &problem.options;
        let feature_count = problem.points().feature_count();
        let lacks_bias = match &init {
            Init::Numbers(parsed_numbers) => {
                options.omits_bias(parsed_numbers.len(), feature_count)
            }
            _ => init.bias().is_none(),
        };
        let has_unnamed_bias = matches!(init, Init::Numbers(_)) && !lacks_bias;
        let mut weights = problem.build_initial_weights_for_options(&Learning {
            init,
            no_bias: !options.learns_bias(),
            threshold: None,
            ..options.clone()
        })?;
        if let Some(bias) = options.fixed_bias(feature_count).filter(|_| lacks_bias) {
            weights.as_mut_slice()[feature_count] = bias;
        }
        let parsed_numbers = scan_numbers(text);
        let numbers = weights.as_slice().iter().map(|&value| {
            let equal_numbers = parsed_numbers.iter().filter(|number| number.value == value);
            let most_precise = equal_numbers.min_by(|a, b| a.tolerance.total_cmp(&b.tolerance));
            most_precise.copied().unwrap_or(ParsedNumber::exact(value))
        });
        Ok(Self {
            numbers: numbers.collect(),
            has_unnamed_bias,
        })
    }

    pub fn values(&self) -> Vec<f64> {
        to_values(&self.numbers)
    }

    /// Returns a trace of one state for each position that the bias may have.
    pub(super) fn to_traces(&self) -> Vec<Trace> {
        let mut traces = vec![Trace {
            numbers: self.numbers.clone(),
            lines: vec![1],
            evidence: Evidence::Established,
            has_labelled_start: false,
            bias_position: BiasPosition::Last,
            is_bias_named: !self.has_unnamed_bias,
            decimal_mark: DecimalMark::Point,
            first_spans: Vec::new(),
            used_line_count: 1,
        }];
        if self.has_unnamed_bias {
            let mut trace = Trace {
                bias_position: BiasPosition::First,
                ..traces[0].clone()
            };
            trace.numbers.rotate_left(1);
            traces.push(trace);
        }
        traces
    }
}
