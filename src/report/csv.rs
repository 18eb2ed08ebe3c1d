//! CSV with every digit. Class names and file names are escaped, since they are a user's text.

use std::io::{self, Write};

use super::checked::CheckedFile;
use super::log::Entry;
use super::{Log, Logger, Prediction, messages};
use crate::check::{Cause, Finding};
use crate::learn::{Problem, Run, Trial, Visit};
use crate::types::{SafeText, number, quote_csv_cell};

/// Writes a line for each epoch or update, or without a log, one line for the result.
pub fn write_run(out: &mut dyn Write, logger: &mut Logger) -> io::Result<()> {
    let problem = &*logger.run.problem().clone();
    let weights = messages::list_weight_names(problem).join(",");
    let scores = messages::score_names(problem).join(",");
    match logger.log {
        Log::None => {}
        Log::Epochs => writeln!(out, "epoch,mistakes,{weights},wrong,loss,close_calls")?,
        Log::Updates if problem.options.order.is_batch() => {
            writeln!(out, "epoch,update,rows,{weights}")?
        }
        Log::Updates => writeln!(out, "epoch,update,row,y,{scores},{weights},close_call")?,
        Log::Rows => {
            let x = (1..=problem.points().feature_count()).map(|j| format!("x{j},"));
            let x: String = x.collect();
            writeln!(out, "epoch,row,{x}y,{scores},mistake,{weights},close_call")?
        }
    }
    while let Some(entry) = logger.next_entry(out)? {
        write_log_line(out, &logger.run, entry)?;
    }
    if logger.log == Log::None {
        write_trials(out, problem, logger.trial().cloned().as_slice())?;
    }
    Ok(())
}

fn write_log_line(out: &mut dyn Write, run: &Run, entry: Entry) -> io::Result<()> {
    let counters = run.counters();
    let weights = run.problem().reported_values(run.weights());
    match entry {
        Entry::Epoch => {
            let errors = run.compute_errors();
            write!(out, "{},{}", counters.epoch, run.epoch_mistake_count())?;
            write_numbers(out, weights)?;
            write_numbers(out, &[errors.misclassified_count as f64, errors.loss])?;
            writeln!(out, ",{}", run.epoch_near_tie_count())
        }
        Entry::Batch(rows) => {
            let rows: Vec<String> = rows.iter().map(usize::to_string).collect();
            write!(
                out,
                "{},{},{}",
                counters.epoch,
                counters.updates,
                rows.join(" ")
            )?;
            write_numbers(out, weights)?;
            writeln!(out)
        }
        Entry::Update(visit) => {
            write!(
                out,
                "{},{},{}",
                counters.epoch,
                counters.updates,
                visit.row + 1
            )?;
            write_y_and_scores(out, run, visit)?;
            write_numbers(out, weights)?;
            writeln!(out, ",{}", u8::from(visit.is_near_tie))
        }
        Entry::Visit(visit) => {
            write!(out, "{},{}", counters.epoch, visit.row + 1)?;
            write_numbers(out, run.points().x(visit.row))?;
            write_y_and_scores(out, run, visit)?;
            write!(out, ",{}", u8::from(visit.is_mistake))?;
            write_numbers(out, weights)?;
            writeln!(out, ",{}", u8::from(visit.is_near_tie))
        }
    }
}

fn write_y_and_scores(out: &mut dyn Write, run: &Run, visit: Visit) -> io::Result<()> {
    let y = run.points().y(visit.row);
    write_numbers(out, &[run.problem().data.classes.label_value(y)])?;
    write_numbers(out, &run.scores_at_visit())
}

pub fn write_trials(out: &mut dyn Write, problem: &Problem, trials: &[Trial]) -> io::Result<()> {
    let weights = messages::list_weight_names(problem).join(",");
    write!(out, "seed,outcome,epochs,updates,{weights},wrong,loss")?;
    if trials.iter().any(|trial| trial.result.test.is_some()) {
        write!(out, ",test_wrong,test_accuracy")?;
    }
    writeln!(out)?;
    for trial in trials {
        let result = &trial.result;
        write!(out, "{},{}", trial.seed, trial.outcome.name())?;
        write!(
            out,
            ",{},{}",
            trial.final_counters.epoch, trial.final_counters.updates
        )?;
        write_numbers(out, problem.reported_values(&result.weights))?;
        write_numbers(
            out,
            &[result.errors.misclassified_count as f64, result.errors.loss],
        )?;
        if let Some(test) = result.test {
            write_numbers(out, &[test.misclassified_count as f64, test.accuracy()])?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_predictions(
    out: &mut dyn Write,
    problem: &Problem,
    predictions: &[Option<Prediction>],
) -> io::Result<()> {
    let classes = &problem.data.classes;
    let format_class_name = |label| escape_text_cell(&classes.name_or_sign(label));
    let names: Vec<String> = classes.labels().map(format_class_name).collect();
    let scores = messages::score_names(problem);
    let missing_scores = vec![f64::NAN; scores.len()];
    writeln!(out, "row,{},class", scores.join(","))?;
    for (row, prediction) in (1..).zip(predictions) {
        write!(out, "{row}")?;
        let prediction = prediction.as_ref();
        write_numbers(out, prediction.map_or(&missing_scores, |item| &item.scores))?;
        let class = prediction.and_then(|item| item.class);
        writeln!(out, ",{}", class.map_or("", |class| &names[class.index()]))?;
    }
    Ok(())
}

/// Writes a row for each file of work.
pub fn write_verdicts(out: &mut dyn Write, files: &[CheckedFile]) -> io::Result<()> {
    writeln!(
        out,
        "file,verdict,first_error_line,error_count,cause,bug,wrong,summary"
    )?;
    for file in files {
        let report = file.outcome.as_ref().ok().map(|checked| &checked.report);
        let finding = report.and_then(|report| report.verification.findings.first());
        let cells = [
            escape_text_cell(&file.name),
            file.verdict().name(),
            finding.map_or_default(|finding| finding.line.to_string()),
            report.map_or_default(|report| report.verification.error_count.to_string()),
            finding.and_then(Finding::cause).map_or_default(Cause::name),
            report
                .and_then(|report| report.bug)
                .map_or_default(|bug| bug.name.to_owned()),
            report.map_or_default(|report| report.misclassified_count.to_string()),
            escape_text_cell(&messages::verdicts::summarize_file(file).into()),
        ];
        writeln!(out, "{}", cells.join(","))?;
    }
    Ok(())
}

/// An apostrophe keeps a spreadsheet from taking text for a formula.
fn escape_text_cell(text: &SafeText) -> String {
    let mut cell = text.to_string();
    let is_number = cell.parse().is_ok_and(f64::is_finite);
    if cell.len() > 1 && cell.starts_with(['=', '+', '-', '@']) && !is_number {
        cell.insert(0, '\'');
    }
    quote_csv_cell(&cell)
}

/// Each number follows a comma. One that has overflowed is an empty cell.
fn write_numbers(out: &mut dyn Write, values: &[f64]) -> io::Result<()> {
    let mut buffer = zmij::Buffer::new();
    for &value in values {
        out.write_all(b",")?;
        if value.is_finite() {
            out.write_all(number::format_exact_into(&mut buffer, value).as_bytes())?;
        }
    }
    Ok(())
}
