//! Finds the candidate traces in a file, by its structure alone.
//!
//! The lines that one print statement writes have the same template: their text with the numbers masked. A candidate is
//! a few positions in one template or in consecutive ones. The caller decides among them by checking each.

mod candidates;
mod document;
mod lexer;
mod names;

use anyhow::Result;

use self::document::Document;
pub use self::lexer::scan_numbers;
use super::trace::Trace;
use crate::types::Points;
use crate::types::numeral::DecimalMark;

pub const MAX_WORK_BYTES: usize = 64 << 20;
/// The number of lines that decide whether a file is source code, and whether it may have decimal commas.
const SAMPLE_LINE_COUNT: usize = 2_000;
const SOURCE_LINE_PREFIXES: &[&str] = &[
    "import ",
    "from ",
    "def ",
    "return ",
    "#include",
    "for (",
    "for(",
    "while (",
    "while(",
    "print(",
    "printf(",
    "function ",
    "public ",
    "console.log(",
];

/// Returns the candidates for weights on `points`, those with the strongest evidence first.
pub fn find_traces(text: &str, points: &Points) -> Result<Vec<Trace>> {
    let mut traces =
        candidates::extract_traces(&Document::parse(text, DecimalMark::Point)?, points);
    if may_have_decimal_commas(text) {
        traces.extend(candidates::extract_traces(
            &Document::parse(text, DecimalMark::Comma)?,
            points,
        ));
        traces.sort_by_key(|trace| std::cmp::Reverse(trace.evidence));
    }
    Ok(traces)
}

/// Whether at least three lines begin as statements do. A program's output may have one or two by chance.
pub fn is_source_code(text: &str) -> bool {
    let is_statement = |line: &&str| {
        SOURCE_LINE_PREFIXES
            .iter()
            .any(|prefix| line.trim_start().starts_with(prefix))
    };
    let has_syntax = |line: &&str| {
        line.contains("import ") || line.trim_end().ends_with([':', ';', '{', ')', '>'])
    };
    text.lines()
        .take(SAMPLE_LINE_COUNT)
        .filter(is_statement)
        .filter(has_syntax)
        .count()
        >= 3
}

/// Whether some word has a comma between digits, and none has two commas or a point.
fn may_have_decimal_commas(text: &str) -> bool {
    let words = text
        .lines()
        .take(SAMPLE_LINE_COUNT)
        .flat_map(|line| line.split([' ', '\t', ';', '|']));
    let mut numerals = words.map(|word| word.trim_matches(|char: char| !char.is_ascii_digit()));
    let is_plain = |numeral: &str| !numeral.contains('.') && numeral.matches(',').count() < 2;
    numerals.clone().all(is_plain) && numerals.any(|numeral| numeral.contains(','))
}
