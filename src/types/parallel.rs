//! Runs large workloads on a lazily started thread pool, or sequentially if no threads can be spawned.

use std::sync::LazyLock;
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A shared server has many cores, but often a low per-user thread limit.
const MAX_THREADS: usize = 8;

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = thread::available_parallelism().ok()?.get();
    let builder = ThreadPoolBuilder::new().num_threads(cores.min(MAX_THREADS));
    builder.build().ok()
});

/// Maps `operation` over `items`, preserving their order. Runs in parallel if `is_large`.
pub fn map_if<T: Send, R: Send>(
    is_large: bool,
    items: impl IntoIterator<Item = T>,
    operation: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    if is_large && let Some(pool) = &*POOL {
        let items: Vec<T> = items.into_iter().collect();
        pool.install(|| items.into_par_iter().map(&operation).collect())
    } else {
        items.into_iter().map(operation).collect()
    }
}

/// Maps `operation` over `0..count`. Runs in parallel if `is_large`.
pub fn collect_if<R: Send>(
    is_large: bool,
    count: usize,
    operation: impl Fn(usize) -> R + Sync,
) -> Vec<R> {
    if is_large && let Some(pool) = &*POOL {
        pool.install(|| (0..count).into_par_iter().map(&operation).collect())
    } else {
        (0..count).map(operation).collect()
    }
}

pub fn join_if<A: Send, B: Send>(
    is_large: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large && let Some(pool) = &*POOL {
        pool.join(a, b)
    } else {
        (a(), b())
    }
}
