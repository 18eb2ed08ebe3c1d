//! Whether the data are separable, with the evidence.

use std::io::{self, Write};

use super::{
    COUNT_WIDTH, NUMBER_WIDTH, write_key_value, write_paragraph, write_scaling, write_title,
};
use crate::learn::Problem;
use crate::report::messages::{self, FIXED_BIAS, TIES};
use crate::theory::{Analysis, Separable, Witness};
use crate::types::number::format_short;

pub fn write_analysis(
    out: &mut dyn Write,
    problem: &Problem,
    analysis: &Analysis,
) -> io::Result<()> {
    write_title(out, &problem.data)?;
    let reason =
        messages::explain_missing_separator(problem.points(), analysis).unwrap_or_default();
    let omission = format!("omitted, since {reason}");
    let verdict = match analysis {
        Analysis::Separable(separable) => {
            return write_mistake_bound(out, problem, separable, &omission);
        }
        Analysis::Inseparable(witness) => return write_witness(out, problem, witness),
        Analysis::SeparableWithFixedBias => {
            format!("Linearly separable. {FIXED_BIAS} The maximum-margin separator is {omission}.")
        }
        Analysis::DependsOnTies => format!("Undecided. {TIES}"),
        Analysis::Undecided => {
            "Undecided: the classes are so close that f64 can show neither a margin nor an overlap."
                .into()
        }
    };
    write_paragraph(out, &verdict)
}

/// Writes `omission` instead if there is no maximum-margin separator.
fn write_mistake_bound(
    out: &mut dyn Write,
    problem: &Problem,
    separable: &Separable,
    omission: &str,
) -> io::Result<()> {
    write!(
        out,
        "Linearly separable: the perceptron converges from any initial weights"
    )?;
    if !problem.options.learns_bias() {
        write!(out, " with b = 0")?;
    }
    writeln!(out, ", in any order.")?;
    if let Some(separator) = &separable.max_margin_separator {
        let equation = messages::format_equation(
            separator.weights.first_unit(),
            &problem.feature_map.features,
            8,
        );
        let rows = messages::format_row_numbers(separator.support_rows.iter().copied(), 15);
        write_key_value(out, "separator", equation)?;
        write_key_value(out, "margin", format_short(separator.margin))?;
        write_key_value(out, "support", format!("rows {rows}"))?;
    } else {
        write_key_value(out, "separator", omission)?;
    }
    write_scaling(out, &problem.feature_map)?;
    let theorem = "Novikoff's theorem: from zero it makes at most (R/gamma)^2 updates.";
    writeln!(out, "\n{theorem}")?;
    if problem.options.learns_bias() {
        writeln!(
            out,
            "The bias is the weight of a constant input, so R and gamma are those of (x, 1)."
        )?;
    }
    write_key_value(out, "R", format_short(separable.radius))?;
    write_key_value(out, "gamma", format_short(separable.gamma))?;
    write_key_value(out, "bound", format_short(separable.mistake_bound()))
}

fn write_witness(out: &mut dyn Write, problem: &Problem, witness: &Witness) -> io::Result<()> {
    let sum = if problem.options.learns_bias() {
        "to 0 under any boundary"
    } else {
        "to 0 at most under any boundary with this bias"
    };
    let verdict = format!(
        "Not linearly separable: the perceptron never converges. These rows prove it: with these weights their signed scores sum {sum}, so they cannot all be classified correctly."
    );
    write_paragraph(out, &verdict)?;
    writeln!(
        out,
        "\n{:>COUNT_WIDTH$}   y {:>NUMBER_WIDTH$}  x",
        "row", "weight"
    )?;
    for &(row, weight) in witness {
        let x = messages::format_vector(problem.points().x(row), format_short, 5);
        let y = problem.points().y(row).sign_text();
        let weight = format_short(weight);
        writeln!(
            out,
            "{:>COUNT_WIDTH$}  {y} {weight:>NUMBER_WIDTH$}  {x}",
            row + 1
        )?;
    }
    Ok(())
}
