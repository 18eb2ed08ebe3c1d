//! `predict` as text.

use std::io::{self, Write};

use super::table::PagedTable;
use super::{write_initial_weights, write_paragraph, write_title};
use crate::learn::Run;
use crate::report::visit_table::Detail;
use crate::report::{Prediction, messages};
use crate::types::number::format_short;

pub fn write_predictions(
    out: &mut dyn Write,
    run: &Run,
    predictions: &[Option<Prediction>],
) -> io::Result<()> {
    let problem = run.problem();
    write_title(out, &problem.data)?;
    write_initial_weights(out, problem)?;
    write_paragraph(out, &messages::describe_status(run))?;
    writeln!(out)?;
    let mut table = PagedTable::default();
    table.write_line(out, ["row", "x", "score", "class"])?;
    for (row, prediction) in (1..).zip(predictions) {
        let cells = match prediction {
            None => [String::new(), String::new(), "a value is missing".into()],
            Some(Prediction { x, scores, class }) => {
                let class = match class {
                    Some(class) => problem.data.classes.format_legend(*class),
                    None if scores.iter().all(|score| score.is_finite()) => "a tie".into(),
                    None => "overflow".into(),
                };
                [
                    messages::format_vector(x, format_short, 5),
                    Detail::FULL.format_scores(scores),
                    class,
                ]
            }
        };
        table.write_line(out, [row.to_string()].into_iter().chain(cells))?;
    }
    table.flush(out)
}
