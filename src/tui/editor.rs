//! The state of the point editor: the cursor, the selected class and the undo stack.

use std::sync::Arc;

use super::preview::Preview;
use super::task::Task;
use crate::config::Frame;
use crate::plot::{Scatter, ScenePoint, Viewport};
use crate::theory::Analysis;
use crate::types::{Label, Points, number};

/// The maximum number of cursor steps across the viewport. In [`Viewport::BOX`], a step is 0.5.
const MAX_CURSOR_STEPS: usize = 40;
/// The maximum distance from the cursor to the marked point, in scene units.
const MARKING_DISTANCE: f64 = 0.15;

pub struct Editor {
    pub scatter: Scatter,
    pub cursor: [f64; 2],
    /// The class that a click adds.
    pub selected_class: Label,
    /// The row that flipping and deleting act on.
    pub marked: Option<usize>,
    /// The latest preview, which is stale until `preview_task` completes. The error says why there is no run.
    pub preview: Option<Result<Preview, String>>,
    /// Present once a preview of the current points has been requested.
    pub preview_task: Option<Task<Result<Preview, String>>>,
    undo: Vec<Change>,
}

enum Change {
    Insert(usize, Vec<f64>, Label),
    Remove(usize),
    Relabel(usize, Label),
    Replace(Arc<Points>),
}

impl Editor {
    pub fn new(points: Arc<Points>, frame: Frame) -> Self {
        let mut editor = Self {
            scatter: Scatter::from_first_features(points, Viewport::BOX),
            cursor: [0.0; 2],
            selected_class: Label::POSITIVE,
            marked: None,
            preview: None,
            preview_task: None,
            undo: Vec::new(),
        };
        editor.set_frame(frame);
        editor.move_to([0.0; 2]);
        editor
    }

    pub fn points(&self) -> &Arc<Points> {
        &self.scatter.points
    }

    pub fn collect_preview(&mut self) {
        if let Some(preview) = self.preview_task.as_ref().and_then(Task::take_result) {
            self.preview = Some(preview);
        }
    }

    /// Returns the preview, unless the points have changed since it was computed.
    pub fn current_preview(&self) -> Option<&Preview> {
        let preview = self.preview.as_ref()?.as_ref().ok()?;
        Arc::ptr_eq(&preview.run.problem().data.points, self.points()).then_some(preview)
    }

    /// Returns the rows that prove the points are not linearly separable, if any.
    pub fn witness_rows(&self) -> Vec<usize> {
        let analysis = self
            .current_preview()
            .and_then(|item| item.analysis.as_ref());
        analysis.map_or_default(Analysis::witness_rows)
    }

    pub fn move_by(&mut self, steps: [i32; 2]) {
        let viewport = self.scatter.viewport;
        let target = [0, 1].map(|axis| {
            self.cursor[axis] + f64::from(steps[axis]) * viewport.step(axis, MAX_CURSOR_STEPS)
        });
        self.move_to(viewport.mapping()(target));
    }

    /// Moves the cursor, snapping it to round numbers so that the points suit calculation by hand.
    pub fn move_to(&mut self, scene_point: ScenePoint) {
        let viewport = self.scatter.viewport;
        let target = viewport.to_data_point(scene_point);
        for (axis, [low, high]) in viewport.0.into_iter().enumerate() {
            let step = viewport.step(axis, MAX_CURSOR_STEPS);
            let snapped_value = ((target[axis] / step).round() * step).clamp(low, high);
            self.cursor[axis] =
                number::round_to_significant_digits(snapped_value, 13).unwrap_or(snapped_value);
        }
        self.mark_nearest();
    }

    pub fn add(&mut self, x: [f64; 2], y: Label) {
        self.cursor = x;
        self.apply_with_undo(Change::Insert(self.points().len(), x.into(), y));
    }

    pub fn relabel(&mut self, row: usize, y: Label) {
        self.apply_with_undo(Change::Relabel(row, y));
    }

    pub fn remove(&mut self, row: usize) {
        self.apply_with_undo(Change::Remove(row));
    }

    pub fn clear(&mut self) {
        self.apply_with_undo(Change::Replace(Arc::new(Points::with_capacity(2, 0))));
    }

    /// Returns whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        let Some(change) = self.undo.pop() else {
            return false;
        };
        self.apply(change);
        true
    }

    pub fn set_frame(&mut self, frame: Frame) {
        let stats = self.points().feature_stats();
        self.scatter.viewport = Viewport::new(frame, [stats[0], stats[1]], self.points().len());
    }

    fn apply_with_undo(&mut self, change: Change) {
        let inverse = self.apply(change);
        self.undo.push(inverse);
    }

    /// Applies `change` and returns its inverse.
    fn apply(&mut self, change: Change) -> Change {
        let viewport = self.scatter.viewport;
        let points = &mut self.scatter.points;
        let mut stays_in_view = true;
        let inverse = match change {
            Change::Insert(row, x, y) => {
                stays_in_view = is_in_view(&x, viewport);
                Arc::make_mut(points).insert(row, &x, y);
                Change::Remove(row)
            }
            Change::Remove(row) => {
                let (x, y) = Arc::make_mut(points).remove(row);
                Change::Insert(row, x, y)
            }
            Change::Relabel(row, y) => {
                let old = points.y(row);
                Arc::make_mut(points).set_label(row, y);
                Change::Relabel(row, old)
            }
            Change::Replace(others) => {
                stays_in_view = others.rows().all(|(x, _)| is_in_view(x, viewport));
                Change::Replace(std::mem::replace(points, others))
            }
        };
        if !stays_in_view {
            let is_box = viewport == Viewport::BOX;
            self.set_frame(if is_box { Frame::Box } else { Frame::Fit });
        }
        self.preview_task = None;
        self.mark_nearest();
        inverse
    }

    /// Marks the point nearest to the cursor. On a tie, the highest row index is marked.
    fn mark_nearest(&mut self) {
        let to_scene = self.scatter.viewport.mapping();
        let [right, up] = to_scene(self.cursor);
        let mut min_squared_distance = MARKING_DISTANCE.powi(2);
        self.marked = None;
        for (row, (x, _)) in self.scatter.points.rows().enumerate() {
            let scene_point = to_scene([x[0], x[1]]);
            let squared_distance = (scene_point[0] - right).powi(2) + (scene_point[1] - up).powi(2);
            if squared_distance <= min_squared_distance {
                min_squared_distance = squared_distance;
                self.marked = Some(row);
            }
        }
    }
}

fn is_in_view(x: &[f64], viewport: Viewport) -> bool {
    (0..2).all(|axis| (viewport.0[axis][0]..=viewport.0[axis][1]).contains(&x[axis]))
}
