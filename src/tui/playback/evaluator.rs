//! The one cache of the displayed model's misclassified count, predictions and result, and its one worker.

use std::sync::{Arc, OnceLock};

use crate::learn::{ModelSnapshot, Run, RunCounters, TrainingResult};
use crate::tui::task::{JobQueue, Task};
use crate::types::{Label, Weights};

/// A model's errors on the training rows, each computed at most once.
pub struct Evaluation {
    pub weights: Weights,
    model: ModelSnapshot,
    /// Whether a pass over the rows fits between two frames. If not, only the worker makes one.
    is_quick: bool,
    misclassified_count: OnceLock<usize>,
    predictions: OnceLock<Vec<Option<Label>>>,
}

impl Evaluation {
    fn new(run: &Run) -> Self {
        let model = run.snapshot_displayed_model();
        Self {
            weights: model.to_weights(),
            model,
            is_quick: run.is_quick_to_score(),
            misclassified_count: OnceLock::new(),
            predictions: OnceLock::new(),
        }
    }

    /// `None` until the worker has counted, on large data.
    pub fn misclassified_count(&self) -> Option<usize> {
        if self.is_quick {
            self.count_misclassified_rows();
        }
        self.misclassified_count.get().copied()
    }

    /// The predicted class of each training row. `None` on large data.
    pub fn predictions(&self) -> Option<&[Option<Label>]> {
        self.is_quick
            .then(|| &self.predictions.get_or_init(|| self.model.predict_rows())[..])
    }

    fn count_misclassified_rows(&self) {
        self.misclassified_count
            .get_or_init(|| self.model.find_misclassified_rows().len());
    }
}

pub struct Evaluator {
    pub current: Arc<Evaluation>,
    /// The step that `current` and `result` describe.
    counters: RunCounters,
    result: Arc<OnceLock<TrainingResult>>,
    worker: Option<Task<()>>,
}

impl Evaluator {
    pub fn new(run: &Run) -> Self {
        Self {
            current: Arc::new(Evaluation::new(run)),
            counters: run.counters(),
            result: Arc::default(),
            worker: None,
        }
    }

    /// Moves to the current step of `run`. The evaluation is kept if the weights are unchanged.
    pub fn sync_with(&mut self, run: &Run) {
        if self.counters == run.counters() {
            return;
        }
        self.counters = run.counters();
        self.result = Arc::default();
        let evaluation = Evaluation::new(run);
        if evaluation.weights != self.current.weights {
            self.current = Arc::new(evaluation);
        }
    }

    /// `None` until `run` has ended and, on large data, the worker has finished.
    pub fn result(&self, run: &Run) -> Option<&TrainingResult> {
        run.outcome().filter(|_| run.counters() == self.counters)?;
        if self.current.is_quick {
            self.result.get_or_init(|| run.compute_result());
        }
        self.result.get()
    }

    /// Starts the worker if it is idle and a value for `run` is missing on large data.
    pub fn start_worker(&mut self, run: &Run, jobs: &mut JobQueue) {
        self.worker.take_if(|worker| worker.take_result().is_some());
        let needs_result = run.outcome().is_some() && self.result.get().is_none();
        let needs_count = self.current.misclassified_count.get().is_none();
        if self.current.is_quick || self.worker.is_some() || !needs_result && !needs_count {
            return;
        }
        let (evaluation, result) = (self.current.clone(), self.result.clone());
        // Cloning a run is slow, so only a run that has ended is cloned.
        let ended_run = needs_result.then(|| run.clone());
        self.worker = Some(jobs.spawn(move |_, send| {
            if let Some(run) = ended_run {
                let errors = result.get_or_init(|| run.compute_result()).errors;
                evaluation
                    .misclassified_count
                    .get_or_init(|| errors.misclassified_count);
            }
            evaluation.count_misclassified_rows();
            send(());
        }));
    }
}
