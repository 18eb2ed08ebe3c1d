//! Limits the work of a separability analysis. It counts operations rather than time, so the result is deterministic.

use std::sync::atomic::{AtomicBool, Ordering};

/// About one second of work.
const QUICK_MULTIPLICATIONS: u64 = 3_000_000_000;

#[derive(Clone, Copy)]
pub enum Budget<'a> {
    /// Decides only separability, within `QUICK_MULTIPLICATIONS`.
    Quick,
    /// Also computes the margins. Setting the flag cancels the analysis, whose result must then be discarded.
    Full(&'a AtomicBool),
}

impl Budget<'_> {
    pub fn allows(self, multiplications: u64) -> bool {
        match self {
            Self::Quick => multiplications < QUICK_MULTIPLICATIONS,
            Self::Full(cancelled) => !cancelled.load(Ordering::Relaxed),
        }
    }
}
