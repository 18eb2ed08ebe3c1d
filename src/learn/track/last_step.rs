//! Records the last visit and the last update, for display and logs.

use std::sync::Arc;

use crate::learn::events::{Update, UpdateSource, Visit};
use crate::learn::models::Gradient;
use crate::types::{Label, Weights};

#[derive(Clone)]
pub struct LastStepTrace {
    pub visit: Option<Visit>,
    pub update: Option<RecordedUpdate>,
    /// Whether `visit` ended with `update`.
    pub has_just_updated: bool,
    current_weights: Weights,
}

/// An owned record of an [`Update`].
#[derive(Clone)]
pub struct RecordedUpdate {
    /// The visit that caused it, or in batch mode the last visit of its epoch.
    pub visit: Visit,
    pub rate: f64,
    /// The units that changed, each with its sign.
    pub units: Vec<(usize, Label)>,
    pub weights_before: Weights,
    pub(in crate::learn) batch: Option<Arc<Gradient>>,
}

impl LastStepTrace {
    pub fn new(initial_weights: &Weights) -> Self {
        Self {
            visit: None,
            update: None,
            has_just_updated: false,
            current_weights: initial_weights.clone(),
        }
    }

    pub fn record_visit(&mut self, visit: Visit) {
        self.visit = Some(visit);
        self.has_just_updated = false;
    }

    pub fn record_update(&mut self, update: &Update) {
        let Some(visit) = self.visit else { return };
        // The previous record's buffers are reused, so that an update does not allocate.
        let record = self.update.get_or_insert_with(|| RecordedUpdate {
            visit,
            rate: update.rate,
            units: Vec::new(),
            weights_before: self.current_weights.clone(),
            batch: None,
        });
        record.visit = visit;
        record.rate = update.rate;
        update.units.clone_into(&mut record.units);
        if let UpdateSource::Batch(gradient) = update.source {
            record.batch = Some(Arc::new(gradient.clone()));
        }
        std::mem::swap(&mut record.weights_before, &mut self.current_weights);
        self.current_weights
            .as_mut_slice()
            .copy_from_slice(update.weights_after);
        self.has_just_updated = true;
    }
}
