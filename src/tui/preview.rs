//! The preview of training on the editor's points.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::learn::{ErrorMetrics, ModelFamily, Run};
use crate::setup::LoadedData;
use crate::theory::{self, Analysis, Budget};

/// The cost limit of a preview run, in estimated nanoseconds.
const PREVIEW_COST_LIMIT: u64 = 100_000_000;

/// The result of training on the editor's points.
pub struct Preview {
    pub run: Run,
    pub errors: ErrorMetrics,
    pub analysis: Option<Analysis>,
}

impl Preview {
    pub fn new(mut loaded: LoadedData, cancelled: &AtomicBool) -> Result<Self, String> {
        loaded.test = None;
        let problem = loaded
            .build_problem()
            .map_err(|invalid| invalid.format_for_screen())?;
        let mut run = Run::new(&problem);
        run.advance_while(|run| {
            run.estimate_elapsed_cost() < PREVIEW_COST_LIMIT && !cancelled.load(Ordering::Relaxed)
        });
        let mut analysis = None;
        if problem.family() == ModelFamily::Binary {
            analysis =
                theory::decide_separability(problem.points(), &problem.options, Budget::Quick);
        }
        Ok(Self {
            errors: run.compute_errors(),
            run,
            analysis,
        })
    }
}
