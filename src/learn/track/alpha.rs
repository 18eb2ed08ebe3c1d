//! The dual coefficients: a row's α is the sum of the learning rates of the updates that it took part in.

/// Stores α as a count times one rate, plus the deviations from that rate. A constant rate then rounds only once.
#[derive(Clone)]
pub struct DualCoefficients {
    pub update_counts: Vec<u32>,
    /// The rate of the first update.
    base_rate: Option<f64>,
    /// For each row, Σ (rate − `base_rate`). Empty until a rate differs.
    rate_deviations: Vec<f64>,
}

impl DualCoefficients {
    pub fn new(row_count: usize) -> Self {
        Self {
            update_counts: vec![0; row_count],
            base_rate: None,
            rate_deviations: Vec::new(),
        }
    }

    pub fn add(&mut self, row: usize, rate: f64) {
        self.update_counts[row] = self.update_counts[row].saturating_add(1);
        let deviation = rate - *self.base_rate.get_or_insert(rate);
        if deviation != 0.0 {
            self.rate_deviations.resize(self.update_counts.len(), 0.0);
            self.rate_deviations[row] += deviation;
        }
    }

    pub fn get(&self, row: usize) -> f64 {
        let deviation = self.rate_deviations.get(row).unwrap_or(&0.0);
        self.base_rate.unwrap_or(0.0) * f64::from(self.update_counts[row]) + deviation
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.update_counts[..]) + size_of_val(&self.rate_deviations[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alpha_is_the_sum_of_the_rates_and_a_constant_rate_rounds_once() {
        let mut alpha = DualCoefficients::new(3);
        (0..10).for_each(|_| alpha.add(0, 0.1));
        assert_eq!(alpha.get(0), 1.0);

        let mut alpha = DualCoefficients::new(3);
        for (row, rate) in [(0, 1.0), (1, 0.5), (0, 0.25)] {
            alpha.add(row, rate);
        }
        assert_eq!([0, 1, 2].map(|row| alpha.get(row)), [1.25, 0.5, 0.0]);
    }
}
