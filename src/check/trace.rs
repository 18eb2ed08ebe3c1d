//! A trace: the sequence of weights in a student's work.

use std::ops::Range;

use super::number::ParsedNumber;
use crate::types::numeral::DecimalMark;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BiasPosition {
    Last,
    First,
    Absent,
}

/// Why the numbers of a trace are taken for weights. The stronger evidence compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// They are some consecutive numbers of a line.
    None,
    /// They are whole lists, such as the contents of brackets.
    WholeLists,
    /// Names or a header say so, or the file has no other numbers.
    Established,
}

#[derive(Clone, Debug)]
pub struct Trace {
    /// For each state, w1 to wd and then b.
    pub(super) numbers: Vec<ParsedNumber>,
    /// The 1-based line on which each state begins.
    pub(super) lines: Vec<usize>,
    pub(super) evidence: Evidence,
    /// Whether the first state is labelled as the initial weights.
    pub(super) has_labelled_start: bool,
    pub bias_position: BiasPosition,
    /// If false, the bias may be in another position, or be a threshold.
    pub(super) is_bias_named: bool,
    pub decimal_mark: DecimalMark,
    /// The byte range of each number of the first state.
    pub first_spans: Vec<Range<usize>>,
    /// The number of lines that hold part of a state.
    pub used_line_count: usize,
}

impl Trace {
    pub fn state_count(&self) -> usize {
        self.lines.len()
    }

    pub fn state(&self, index: usize) -> &[ParsedNumber] {
        let width = self.numbers.len() / self.state_count();
        &self.numbers[index * width..][..width]
    }

    pub fn last_state(&self) -> &[ParsedNumber] {
        self.state(self.state_count() - 1)
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &[ParsedNumber]> {
        self.numbers
            .chunks_exact(self.numbers.len() / self.state_count())
    }

    pub(super) fn is_established(&self) -> bool {
        self.evidence == Evidence::Established
    }

    /// Returns a copy in which each bias that is present has been replaced by `convert(bias)`.
    pub(super) fn map_bias(&self, convert: impl Fn(f64) -> f64) -> Self {
        let mut trace = self.clone();
        let width = self.state(0).len();
        for bias in trace.numbers.iter_mut().skip(width - 1).step_by(width) {
            if !bias.is_absent() {
                bias.value = convert(bias.value);
            }
        }
        trace
    }
}
