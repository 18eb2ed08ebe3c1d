//! The results of `check`, with the command lines that its reports suggest.

use crate::check::{CheckReport, Unreadable, Verdict};
use crate::types::SafeText;

pub struct Checked {
    pub report: CheckReport,
    /// For each match, the flags that give its run, and the command that shows it.
    pub args: Vec<Vec<String>>,
    pub commands: Vec<String>,
    /// The lines of the trace's first state, each with its number and with the byte ranges of the weights in it.
    pub excerpt: Vec<(usize, String, Vec<std::ops::Range<usize>>)>,
    /// The number of lines that are not blank and hold no part of a state.
    pub ignored_line_count: usize,
}

pub struct CheckedFile {
    pub name: SafeText,
    pub outcome: Result<Checked, Unreadable>,
}

impl CheckedFile {
    pub fn verdict(&self) -> Verdict {
        self.outcome
            .as_ref()
            .map_or(Verdict::Unreadable, |checked| checked.report.verdict)
    }
}
