//! Counts of whole numbers in bins of a round width.

use crate::learn::Trial;
use crate::types::number::next_round_number;

pub struct Histogram {
    pub counts: Vec<usize>,
    lowest: u64,
    width: u64,
}

impl Histogram {
    pub fn from_update_counts(trials: &[Trial], max_bins: usize) -> Self {
        let values = trials.iter().map(|trial| trial.final_counters.updates);
        let min = values.clone().min().unwrap_or(0);
        let max = values.clone().max().unwrap_or(0);
        let mut width = 1;
        while max / width - min / width >= max_bins.max(2) as u64 {
            width = next_round_number(width as f64, true) as u64;
        }
        let lowest = min - min % width;
        let mut counts = vec![0; ((max - lowest) / width + 1) as usize];
        for value in values {
            counts[((value - lowest) / width) as usize] += 1;
        }
        Self {
            counts,
            lowest,
            width,
        }
    }

    pub fn find_bin(&self, value: u64) -> Option<usize> {
        let bin = (value.checked_sub(self.lowest)? / self.width) as usize;
        (bin < self.counts.len()).then_some(bin)
    }

    pub fn max_count(&self) -> usize {
        self.counts.iter().copied().max().unwrap_or(0).max(1)
    }

    /// `20-29`, or `7` for a bin of one number.
    pub fn format_label(&self, bin: usize) -> String {
        let low = self.lowest + bin as u64 * self.width;
        if self.width == 1 {
            low.to_string()
        } else {
            format!("{low}-{}", low + self.width - 1)
        }
    }
}
