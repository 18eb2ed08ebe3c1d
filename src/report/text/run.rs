//! One run: a table of epochs or updates, then how it ended.

use std::io::{self, Write};

use super::table::PagedTable;
use super::{
    COUNT_WIDTH, NUMBER_WIDTH, write_initial_weights, write_key_value, write_paragraph,
    write_scaling, write_title,
};
use crate::config::OutputTarget;
use crate::learn::{Dual, LoggedVisit, ModelFamily, Problem, Run, TrainingResult};
use crate::report::log::Entry;
use crate::report::messages;
use crate::report::visit_table::{Detail, Field};
use crate::report::{Log, Logger};
use crate::theory::{Analysis, Budget, decide_separability};
use crate::types::{Scalar, join_truncated, number, pluralize};

/// A Gram matrix of more rows is wider than a page.
const MAX_GRAM_ROW_COUNT: usize = 8;

pub fn write_run(out: &mut dyn Write, logger: &mut Logger) -> io::Result<()> {
    let problem = &*logger.run.problem().clone();
    write_title(out, &problem.data)?;
    write_initial_weights(out, problem)?;
    let mut visits = PagedTable::default();
    list_headings(out, problem, logger.log, &mut visits)?;
    while let Some(entry) = logger.next_entry(out)? {
        write_log_line(out, &logger.run, entry, &mut visits)?;
    }
    visits.flush(out)?;
    if logger.log != Log::None {
        writeln!(out)?;
    }

    let mut analysis = None;
    if messages::needs_separability(&logger.run) {
        analysis = decide_separability(problem.points(), &problem.options, Budget::Quick);
    }
    write_summary(out, logger, analysis.as_ref())?;
    Dual::from_run_if_requested(&logger.run)
        .map_or(Ok(()), |dual| write_dual_form(out, problem, &dual))
}

fn list_headings(
    out: &mut dyn Write,
    problem: &Problem,
    log: Log,
    visits: &mut PagedTable,
) -> io::Result<()> {
    let pad_heading = |name: &String| format!(" {name:>NUMBER_WIDTH$}");
    let weights: String = messages::list_weight_names(problem)
        .iter()
        .map(pad_heading)
        .collect();
    let scores: String = messages::score_names(problem)
        .iter()
        .map(pad_heading)
        .collect();
    match log {
        Log::None => Ok(()),
        Log::Epochs => writeln!(out, "   epoch mistakes{weights} misclassified        loss"),
        Log::Updates if problem.options.order.is_batch() => {
            writeln!(out, "   epoch   update{weights}  rows")
        }
        Log::Updates => writeln!(out, "   epoch   update      row   y{scores}{weights}"),
        Log::Rows => visits.write_line(out, Field::ALL.map(|field| field.format_heading(problem))),
    }
}

fn write_log_line(
    out: &mut dyn Write,
    run: &Run,
    entry: Entry,
    visits: &mut PagedTable,
) -> io::Result<()> {
    let counters = run.counters();
    let problem = run.problem();
    let weights = run.snapped_weights();
    let weights = problem.reported_values(&weights);
    match entry {
        Entry::Epoch => {
            let errors = run.compute_errors();
            write!(
                out,
                "{:>COUNT_WIDTH$} {:>COUNT_WIDTH$}",
                counters.epoch,
                run.epoch_mistake_count()
            )?;
            write_numbers(out, weights)?;
            write!(out, " {:>13}", errors.misclassified_count)?;
            write_numbers(out, &[errors.display_loss])?;
            match run.epoch_near_tie_count() {
                0 => writeln!(out),
                near_ties => writeln!(out, "  {}", pluralize(near_ties, "near tie")),
            }
        }
        Entry::Batch(rows) => {
            write!(
                out,
                "{:>COUNT_WIDTH$} {:>COUNT_WIDTH$}",
                counters.epoch, counters.updates
            )?;
            write_numbers(out, weights)?;
            writeln!(out, "  {}", join_truncated(rows, 20))
        }
        Entry::Update(visit) => {
            let y = match problem.points().y(visit.row) {
                label if problem.data.classes.is_binary() => label.sign_text().into(),
                label => format!("c{}", label.index() + 1),
            };
            write!(
                out,
                "{:>COUNT_WIDTH$} {:>COUNT_WIDTH$}",
                counters.epoch, counters.updates
            )?;
            write!(out, " {:>COUNT_WIDTH$} {y:>3}", visit.row + 1)?;
            write_numbers(out, &run.scores_at_visit())?;
            write_numbers(out, weights)?;
            if visit.is_near_tie {
                write!(out, "  near tie")?;
            }
            writeln!(out)
        }
        Entry::Visit(visit) => {
            let logged = LoggedVisit::new(run, visit);
            let cells = Field::ALL.map(|field| field.format_cell(problem, &logged, Detail::FULL));
            let remark = visit.is_near_tie.then(|| "near tie".into());
            visits.write_line(out, cells.into_iter().chain(remark))
        }
    }
}

fn write_numbers(out: &mut dyn Write, values: &[f64]) -> io::Result<()> {
    for &value in values {
        let text = number::format_to_width(value, NUMBER_WIDTH);
        // Quicker than a format string's padding, which matters in a long log.
        out.write_all(&[b' '; NUMBER_WIDTH + 1][text.len().min(NUMBER_WIDTH)..])?;
        out.write_all(text.as_bytes())?;
    }
    Ok(())
}

/// The outcome of the finished run, with every weight and the errors of the result.
pub fn write_summary(
    out: &mut dyn Write,
    logger: &Logger,
    analysis: Option<&Analysis>,
) -> io::Result<()> {
    write_status(out, &logger.run, usize::MAX)?;
    logger.trial().map_or(Ok(()), |trial| {
        write_errors(out, &logger.run, &trial.result, analysis)
    })
}

/// Writes the outcome or the current state, with at most `max_weights` weights for each class.
pub fn write_status(out: &mut dyn Write, run: &Run, max_weights: usize) -> io::Result<()> {
    let problem = run.problem();
    write_paragraph(out, &messages::describe_status(run))?;
    let boundary = messages::describe_boundary(run, problem.options.keep, 8);
    write_key_value(out, messages::select_boundary_noun(problem), boundary)?;
    // Omitting digits can take two passes over the rows.
    let texts: Vec<String> = if run.is_quick_to_score() || problem.is_exact() {
        run.reportable_weights()
            .iter()
            .map(Scalar::to_string)
            .collect()
    } else {
        run.selected_weights()
            .as_slice()
            .iter()
            .copied()
            .map(number::format_exact)
            .collect()
    };
    let units = texts
        .chunks(run.weights().feature_count() + 1)
        .filter_map(<[String]>::split_last);
    for (label, (bias, weights)) in problem.data.classes.labels().zip(units) {
        if problem.family() == ModelFamily::Multiclass {
            let name = problem.data.classes.format_label(label);
            write_key_value(out, &format!("c{}", label.index() + 1), name)?;
        }
        match problem.family() {
            ModelFamily::Binary | ModelFamily::Multiclass => write_key_value(
                out,
                "weights",
                format!("({})", join_truncated(weights, max_weights)),
            )?,
            ModelFamily::Kernel => {}
        }
        write_key_value(out, "bias", bias)?;
    }
    write_scaling(out, &problem.feature_map)
}

/// Writes the training and test errors of the result, and any advice.
pub fn write_errors(
    out: &mut dyn Write,
    run: &Run,
    result: &TrainingResult,
    analysis: Option<&Analysis>,
) -> io::Result<()> {
    let error_summary = messages::describe_errors(&result.errors);
    let loss = number::format_short(result.errors.display_loss);
    write_key_value(out, "training", format!("{error_summary}, loss {loss}"))?;
    if let Some(test) = &result.test {
        write_key_value(out, "test", messages::describe_errors(test))?;
    }
    if let Some(advice) = messages::build_advice(run, result, analysis, OutputTarget::Command) {
        writeln!(out)?;
        write_paragraph(out, &advice.to_string())?;
    }
    Ok(())
}

fn write_dual_form(out: &mut dyn Write, problem: &Problem, dual: &Dual) -> io::Result<()> {
    let points = problem.points();
    let start = messages::format_vector(
        problem.initial_weights().first_unit().w,
        number::format_short,
        8,
    );
    let sum = match problem.family() {
        ModelFamily::Binary | ModelFamily::Multiclass => {
            format!("the last w = {start} + the sum of alpha * y * x")
        }
        ModelFamily::Kernel => "a score is b + the sum of alpha * y * K(row, x)".into(),
    };
    writeln!(out, "\nDual form: {sum} over these rows.")?;
    let product = problem.operations().terms().product_label;
    writeln!(out, "     row   y  updates       alpha  x")?;
    for row in dual.support_rows() {
        let y = points.y(row).sign_text();
        write!(
            out,
            "{:>COUNT_WIDTH$}  {y} {:>COUNT_WIDTH$}",
            row + 1,
            dual.update_counts[row]
        )?;
        write_numbers(out, &[dual.row_alpha(row)])?;
        writeln!(
            out,
            "  {}",
            messages::format_vector(points.x(row), number::format_short, 5)
        )?;
    }
    if points.len() <= MAX_GRAM_ROW_COUNT {
        writeln!(out, "\nGram matrix: the {product} of each pair of rows.")?;
        for i in 0..points.len() {
            for j in 0..points.len() {
                let scale =
                    dual.compute_gram_entry(i, i).sqrt() * dual.compute_gram_entry(j, j).sqrt();
                write_numbers(
                    out,
                    &[number::zero_if_below_tolerance(
                        dual.compute_gram_entry(i, j),
                        scale,
                    )],
                )?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}
