//! Trains from one line of a log to the next. A report writes each line as it comes, and keeps none.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::ValueEnum;

use crate::learn::{Problem, Run, StepLimit, Trial, Visit};

/// How often the output is flushed and progress is shown.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// The granularity of the log.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Log {
    None,
    Epochs,
    Updates,
    Rows,
}

/// What the run has just done.
pub enum Entry {
    Epoch,
    Update(Visit),
    /// The rows of a batch, from 1.
    Batch(Vec<usize>),
    Visit(Visit),
}

pub struct Logger<'a> {
    pub run: Run,
    pub log: Log,
    trial: OnceCell<Option<Trial>>,
    slice: StepLimit,
    last_flush_time: Instant,
    show_progress: &'a dyn Fn(&Run),
}

impl<'a> Logger<'a> {
    pub fn new(problem: &Arc<Problem>, log: Log, show_progress: &'a dyn Fn(&Run)) -> Self {
        let run = match log {
            Log::None | Log::Epochs => Run::new(problem),
            Log::Updates | Log::Rows => Run::with_tracing(problem),
        };
        Self {
            slice: run.compute_time_slice_limit(),
            run,
            log,
            trial: OnceCell::new(),
            last_flush_time: Instant::now(),
            show_progress,
        }
    }

    /// The outcome and the result, which cost a pass over the rows. Call it only once the run has ended.
    pub fn trial(&self) -> Option<&Trial> {
        self.trial
            .get_or_init(|| Trial::from_run(&self.run))
            .as_ref()
    }

    /// Starts again, for a second log of the same run.
    pub fn restart(&mut self, log: Log) {
        *self = Self::new(self.run.problem(), log, self.show_progress);
    }

    /// `None` once the run has ended.
    pub fn next_entry(&mut self, out: &mut dyn Write) -> io::Result<Option<Entry>> {
        while self.run.outcome().is_none() {
            let before = self.run.counters();
            if self.slice.is_reached(before) {
                self.begin_slice(out)?;
            }
            let mut step_limit = self.slice;
            match self.log {
                Log::Updates => step_limit.updates = before.updates + 1,
                Log::Rows => step_limit.visits = before.visits + 1,
                Log::None | Log::Epochs => {}
            }
            self.run.advance(step_limit);
            if let Some(entry) = self.build_current_entry(before.updates) {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    fn begin_slice(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.slice = self.run.compute_time_slice_limit();
        if self.last_flush_time.elapsed() >= FLUSH_INTERVAL {
            out.flush()?;
            (self.show_progress)(&self.run);
            self.last_flush_time = Instant::now();
        }
        Ok(())
    }

    fn build_current_entry(&self, earlier_update_count: u64) -> Option<Entry> {
        let run = &self.run;
        match self.log {
            Log::None => None,
            Log::Epochs => run.is_epoch_logged().then_some(Entry::Epoch),
            Log::Rows => run.last_visit().map(Entry::Visit),
            Log::Updates if run.counters().updates == earlier_update_count => None,
            Log::Updates => match run.batch_gradient() {
                Some((rows, _)) => Some(Entry::Batch(rows.iter().map(|row| row + 1).collect())),
                None => run.last_visit().map(Entry::Update),
            },
        }
    }
}
