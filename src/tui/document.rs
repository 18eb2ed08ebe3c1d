//! The open dataset with its options, and whether it has been saved.

use std::sync::Arc;

use crate::config::{Config, DisplayOptions, Group, Layer, OptionId, Order, Origin, Setting};
use crate::data::{Source, samples};
use crate::learn::Problem;
use crate::setup::{LoadedData, Setup};
use crate::types::Points;

pub struct Document {
    pub loaded: LoadedData,
    pub problem: Arc<Problem>,
    /// The points as last loaded or saved.
    pub(super) saved_points: Arc<Points>,
}

impl Document {
    pub(super) fn new(Setup { loaded, problem }: Setup) -> Self {
        Self {
            saved_points: loaded.data.points.clone(),
            loaded,
            problem,
        }
    }

    pub(super) fn config(&self) -> &Config {
        &self.loaded.config
    }

    pub(super) fn display(&self) -> &DisplayOptions {
        self.config().display()
    }

    /// Whether a flag or the settings form overrides any of the file's training options.
    pub(super) fn has_overridden_settings(&self) -> bool {
        OptionId::all()
            .any(|id| id.group() != Group::Screen && self.config().origin(id) > Origin::File)
    }

    /// The dataset's description, unless the settings that it describes are overridden.
    pub(super) fn description(&self) -> Option<String> {
        let description = self.loaded.data.description.as_ref()?;
        (!self.has_overridden_settings()).then(|| description.to_string())
    }

    pub(super) fn is_default_sample(&self) -> bool {
        self.loaded.source == Source::Sample(&samples::ALL[0])
    }

    pub(super) fn is_saved(&self, points: &Arc<Points>) -> bool {
        are_equal(points, &self.saved_points)
    }

    pub(super) fn mark_saved(&mut self, source: Source, points: Arc<Points>) {
        self.saved_points = points;
        self.loaded.source = source;
        self.loaded.whole_file_options = Some(Layer::default());
    }

    /// Returns the dataset with `points` in place of its own, and the options that still apply to them.
    pub(super) fn to_data_with(&self, points: &Arc<Points>) -> LoadedData {
        let mut loaded = self.loaded.clone();
        loaded.data.points = points.clone();
        if are_equal(points, &self.loaded.data.points) {
            return loaded;
        }
        if let Order::Permutation(rows) = &loaded.config.learning().order
            && rows.len() != points.len()
        {
            loaded.set(Setting::Order(Order::Cyclic));
        }
        // A built-in description applies only to the original points. A user's description is preserved.
        if matches!(loaded.source, Source::Sample(_) | Source::InMemory { .. }) {
            loaded.data.description = None;
        }
        loaded.data.skipped_rows = 0;
        loaded.data.target = None;
        loaded.notes.clear();
        loaded
    }
}

/// Compares pointers first, to avoid a pass over the rows.
fn are_equal(a: &Arc<Points>, b: &Arc<Points>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
