//! The separability analysis of the open problem, computed in the background on first request.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::learn::{ModelFamily, Problem};
use crate::theory::{self, Analysis, Budget};
use crate::tui::task::{JobQueue, Task};

#[derive(Default)]
pub struct Separability {
    task: Option<Task<SeparabilityResult>>,
    pub result: Option<SeparabilityResult>,
}

impl Separability {
    /// Starts the analysis, unless it has been started or does not apply to `problem`.
    pub fn request(&mut self, problem: &Arc<Problem>, jobs: &mut JobQueue) {
        if self.task.is_none() && problem.family() == ModelFamily::Binary {
            let problem = problem.clone();
            self.task =
                Some(jobs.spawn(move |cancelled, send| {
                    send(SeparabilityResult::new(&problem, cancelled))
                }));
        }
    }

    pub fn collect_result(&mut self) {
        if let Some(result) = self.task.as_ref().and_then(Task::take_result) {
            self.result = Some(result);
        }
    }
}

pub struct SeparabilityResult {
    pub analysis: Analysis,
    /// For two features, the range of angles of `w` that separate the classes.
    pub cone: Option<[f64; 2]>,
}

impl SeparabilityResult {
    fn new(problem: &Problem, cancelled: &AtomicBool) -> Self {
        let points = problem.points();
        let analysis =
            theory::decide_separability(points, &problem.options, Budget::Full(cancelled))
                .unwrap_or(Analysis::Undecided);
        let separator = analysis
            .max_margin_separator()
            .filter(|_| points.feature_count() == 2);
        let has_bias = problem.options.learns_bias();
        let cone = separator.map(|separator| {
            theory::find_solution_cone(points, separator.weights.first_unit().w, has_bias)
        });
        Self { analysis, cone }
    }
}
