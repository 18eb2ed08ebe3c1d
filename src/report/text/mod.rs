//! Reports for people to read.

mod analysis;
pub mod check;
mod predictions;
mod run;
mod table;
mod trials;

use std::fmt::Display;
use std::io::{self, Write};

pub use self::analysis::write_analysis;
pub use self::predictions::write_predictions;
pub use self::run::{write_errors, write_run, write_status, write_summary};
pub use self::trials::write_trials;
use super::messages;
use crate::learn::{FeatureMap, ModelFamily, Problem};
use crate::types::number::{format_short, zero_if_below_tolerance};
use crate::types::{Dataset, join_truncated, pluralize};

/// The widths of a page, of a column of counts and of a column of other numbers.
const PAGE_WIDTH: usize = 80;
const COUNT_WIDTH: usize = 8;
const NUMBER_WIDTH: usize = 11;

fn write_title(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let rows = pluralize(data.points.len(), "row");
    let features = pluralize(data.features.len(), "feature");
    let names = join_truncated(&data.features, 6);
    writeln!(out, "{}: {rows}, {features} ({names})\n", data.name)
}

/// Writes the initial weights, so that the user can see which number was parsed as the bias.
fn write_initial_weights(out: &mut dyn Write, problem: &Problem) -> io::Result<()> {
    let classes = &problem.data.classes;
    for (label, unit) in classes.labels().zip(problem.initial_weights().units()) {
        write!(out, "Initial weights")?;
        if problem.family() == ModelFamily::Multiclass {
            write!(
                out,
                " of c{}, {}",
                label.index() + 1,
                classes.format_label(label)
            )?;
        }
        match problem.family() {
            ModelFamily::Binary | ModelFamily::Multiclass => write!(
                out,
                ": w = {}",
                messages::format_vector(unit.w, format_short, 12)
            )?,
            ModelFamily::Kernel => write!(out, ": every alpha = 0")?,
        }
        write!(out, ", b = {}", format_short(unit.b))?;
        if !problem.options.learns_bias() {
            write!(out, ", which is fixed")?;
        }
        writeln!(out)?;
    }
    writeln!(out)
}

fn write_key_value(out: &mut dyn Write, name: &str, value: impl Display) -> io::Result<()> {
    writeln!(out, "  {name:<9} {value}")
}

fn write_paragraph(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "{}", messages::wrap_text(text, PAGE_WIDTH).join("\n"))
}

fn write_scaling(out: &mut dyn Write, feature_map: &FeatureMap) -> io::Result<()> {
    let Some(scaling) = &feature_map.scaling else {
        return Ok(());
    };
    let pairs = scaling.mean.iter().zip(&scaling.deviation);
    let means: Vec<f64> = pairs
        .map(|(&mean, &offset)| zero_if_below_tolerance(mean, offset))
        .collect();
    let format_values = |values| messages::format_vector(values, format_short, usize::MAX);
    write_key_value(out, "mean", format_values(&means))?;
    write_key_value(out, "deviation", format_values(&scaling.deviation))
}
