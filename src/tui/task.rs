//! Work on another thread. The app queues a [`Job`] for the event loop to run, and keeps a [`Task`] for its results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

/// The receiving end of a job. Dropping it cancels the job, and discards any result not yet taken.
pub struct Task<T> {
    results: Receiver<T>,
    is_cancelled: Arc<AtomicBool>,
}

impl<T> Task<T> {
    /// Returns the oldest result that has arrived, if any.
    pub fn take_result(&self) -> Option<T> {
        self.results.try_recv().ok()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// Called after each result is sent, to wake the event loop.
type Notify<'a> = &'a mut dyn FnMut();

pub struct Job(Box<dyn FnOnce(Notify) + Send>);

impl Job {
    pub fn run(self, mut notify: impl FnMut()) {
        self.0(&mut notify);
    }
}

/// The jobs that have not been started yet.
#[derive(Default)]
pub struct JobQueue(Vec<Job>);

impl JobQueue {
    /// Queues `work`, which receives the cancellation flag and a callback for its results.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&AtomicBool, &mut dyn FnMut(T)) + Send + 'static,
    ) -> Task<T> {
        let (sender, results) = mpsc::channel();
        let is_cancelled = Arc::<AtomicBool>::default();
        let flag = is_cancelled.clone();
        self.0.push(Job(Box::new(move |notify| {
            work(&flag, &mut |result| {
                if sender.send(result).is_ok() {
                    notify();
                }
            });
        })));
        Task {
            results,
            is_cancelled,
        }
    }

    pub fn take_all(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.0)
    }
}
