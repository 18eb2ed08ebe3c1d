//! `analyze --format json`

use std::io::{self, Write};

use serde::Serialize;

use super::write_short_report;
use crate::learn::Problem;
use crate::theory::Analysis;

#[derive(Default, Serialize)]
struct Report<'a> {
    separable: Option<bool>,
    #[serde(flatten)]
    widest: Option<MaxMarginSeparator<'a>>,
    #[serde(flatten)]
    bound: Option<Bound>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    witness: Vec<WitnessRow>,
}

#[derive(Serialize)]
struct MaxMarginSeparator<'a> {
    weights: &'a [f64],
    bias: f64,
    margin: f64,
    support_rows: Vec<usize>,
}

#[derive(Serialize)]
struct Bound {
    radius: f64,
    gamma: f64,
    bound: f64,
}

#[derive(Serialize)]
struct WitnessRow {
    row: usize,
    weight: f64,
}

pub fn write_analysis(
    out: &mut dyn Write,
    problem: &Problem,
    analysis: &Analysis,
) -> io::Result<()> {
    let mut report = Report::default();
    match analysis {
        Analysis::Separable(separable) => {
            report.separable = Some(true);
            report.widest =
                separable
                    .max_margin_separator
                    .as_ref()
                    .map(|separator| MaxMarginSeparator {
                        weights: separator.weights.first_unit().w,
                        bias: separator.weights.first_unit().b,
                        margin: separator.margin,
                        support_rows: separator.support_rows.iter().map(|row| row + 1).collect(),
                    });
            report.bound = Some(Bound {
                radius: separable.radius,
                gamma: separable.gamma,
                bound: separable.mistake_bound(),
            });
        }
        Analysis::Inseparable(witness) => {
            report.separable = Some(false);
            for &(index, weight) in witness {
                let row = index + 1;
                report.witness.push(WitnessRow { row, weight });
            }
        }
        Analysis::SeparableWithFixedBias => report.separable = Some(true),
        Analysis::Undecided | Analysis::DependsOnTies => {}
    }
    write_short_report(out, problem, &report)
}
