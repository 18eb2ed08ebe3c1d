//! Kernel functions, and a cache of Gram matrix rows.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::config::Kernel;
use crate::types::dot;

const MAX_CACHED_BYTES: usize = 200 << 20;

/// K(a, b).
#[inline]
pub fn evaluate_kernel(kernel: Kernel, a: &[f64], b: &[f64]) -> f64 {
    match kernel {
        Kernel::None => dot(a, b),
        Kernel::Polynomial(degree) => {
            let base = dot(a, b) + 1.0;
            (1..degree).fold(base, |power, _| power * base)
        }
        Kernel::Gaussian(width) => {
            let squared_distance: f64 = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
            libm::exp(-squared_distance / (2.0 * (width * width)))
        }
    }
}

/// Caches the Gram matrix rows that updates have used, up to [`MAX_CACHED_BYTES`].
#[derive(Default)]
pub struct KernelCache<T> {
    rows: OnceLock<Vec<OnceLock<Vec<T>>>>,
    bytes: AtomicUsize,
}

impl<T: Clone> KernelCache<T> {
    pub fn get_or_compute(
        &self,
        row: usize,
        row_count: usize,
        compute: impl FnOnce() -> Vec<T>,
    ) -> Cow<'_, [T]> {
        let rows = self.rows.get_or_init(|| vec![OnceLock::new(); row_count]);
        if let Some(values) = rows[row].get() {
            return values.into();
        }
        let values = compute();
        if self.bytes.load(Ordering::Relaxed) > MAX_CACHED_BYTES {
            return values.into();
        }
        self.bytes
            .fetch_add(size_of_val(&values[..]), Ordering::Relaxed);
        rows[row].get_or_init(|| values).into()
    }
}
