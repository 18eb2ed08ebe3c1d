//! The page of a figure, and the still picture of a run's result.

use std::io::{self, Write};

use svg::Document;
use svg::node::element::{Group, Text, Title};

use super::elements::{
    BOUNDARY_COLOUR, LEGEND_COLUMNS, LINE_HEIGHT, MAX_MARKERS, PAGE_WIDTH, PLOT_BOTTOM, PLOT_LEFT,
    PLOT_SIZE, TEXT_COLOUR, build_axes, build_legend, build_lines, build_points, build_rectangle,
    build_regions, build_row_marks, build_segments, build_text,
};
use crate::config::Frame;
use crate::learn::{Outcome, Run};
use crate::plot::{Plane, Role, Scene};
use crate::report::messages;
use crate::types::Weights;

/// The dots along each side of the grid on which a still figure merges its rows.
const MERGE_GRID_SIZE: usize = 163;
/// The maximum number of a batch's mistakes to mark.
const MAX_MARKED_ROWS: usize = 100;

/// The parts of a figure that depend on the weights, from back to front.
#[derive(Clone, Default)]
pub struct Layers {
    pub regions: Group,
    pub lines: Group,
    /// The row marks and the captions.
    pub annotations: Group,
}

/// The parts of a figure that stay the same throughout a run.
pub struct Page<'a> {
    /// The finished run.
    pub run: &'a Run,
    pub plane: Plane,
    /// The rows, with no model.
    pub data_scene: Scene,
    notes: Vec<&'static str>,
}

/// Writes the result of the finished `run`. If that is traced and stopped at a limit, its last update is marked.
pub fn write_figure(out: &mut dyn Write, run: &Run, frame: Frame) -> io::Result<()> {
    let page = Page::new(run, frame);
    writeln!(
        out,
        "{}",
        page.build_document(page.build_result_layers(), MERGE_GRID_SIZE)
    )
}

/// Returns the rows that caused the last update of `run`.
pub fn list_updated_rows(run: &Run) -> Vec<usize> {
    match run.batch_gradient() {
        Some((rows, _)) => rows.iter().take(MAX_MARKED_ROWS).collect(),
        None => Vec::from_iter(run.last_update().map(|update| update.visit.row)),
    }
}

impl<'a> Page<'a> {
    pub fn new(run: &'a Run, frame: Frame) -> Self {
        let problem = run.problem();
        let plane = Plane::new(problem);
        let notes = [
            (
                problem.data.target.is_some(),
                "The dashed line is the true boundary.",
            ),
            (
                plane.is_slice(),
                "This is a slice of the boundary, with the other features at their means.",
            ),
            (
                problem.points().len() > MAX_MARKERS,
                "Each marker shows the commoner class of the rows near it.",
            ),
        ];
        Self {
            run,
            data_scene: plane.build_scene(frame),
            plane,
            notes: notes
                .into_iter()
                .filter_map(|(applies, note)| applies.then_some(note))
                .collect(),
        }
    }

    pub fn build_scene(&self, weights: &Weights) -> Scene {
        let mut scene = self.data_scene.clone();
        scene.set_model(
            self.plane.sample_scores(weights, scene.scatter.viewport),
            weights,
            1.0,
        );
        scene.add_band(self.run.options().margin.value);
        scene
    }

    pub fn build_result_layers(&self) -> Layers {
        let (run, problem) = (self.run, self.run.problem());
        let mut scene = self.build_scene(&run.selected_weights());
        let mut remark = scene.no_boundary_reason.clone();
        let mut marked_rows = Vec::new();
        if let Some(update) = run
            .last_update()
            .filter(|_| run.outcome() == Some(Outcome::Limit))
        {
            let previous_scores = self
                .plane
                .sample_scores(&update.weights_before, scene.scatter.viewport);
            scene.add(Role::OldLine, previous_scores.boundary());
            marked_rows = list_updated_rows(run);
            remark.get_or_insert(
                "A ring marks the last update, and a dotted line the boundary before it.".into(),
            );
        }
        let boundary = messages::describe_boundary(run, problem.options.keep, 5);
        let equation = format!("{}: {boundary}", messages::select_boundary_noun(problem));
        let captions = self.build_captions(
            &messages::describe_status(run),
            &equation,
            remark.as_deref(),
        );
        Layers {
            regions: build_regions(&scene, problem.data.display_classes()),
            lines: build_lines(&scene),
            annotations: captions.add(build_row_marks(&scene, &marked_rows)),
        }
    }

    /// Returns the baseline of the caption line at `index`, below the legend.
    fn compute_caption_y(&self, index: usize) -> f64 {
        let legend_line_count = self
            .run
            .problem()
            .data
            .classes
            .count()
            .div_ceil(LEGEND_COLUMNS);
        PLOT_BOTTOM + 68.0 + LINE_HEIGHT * (legend_line_count + index) as f64
    }

    fn build_caption(&self, text: &str, index: usize) -> Text {
        build_text(
            text,
            [PLOT_LEFT + 26.0, self.compute_caption_y(index)],
            "start",
            PLOT_SIZE + 15.0,
        )
    }

    /// `status` goes above the plot. `equation` and `remark` are the first and the last line below it.
    pub fn build_captions(&self, status: &str, equation: &str, remark: Option<&str>) -> Group {
        let status = build_text(status, [PLOT_LEFT, 52.0], "start", PLOT_SIZE + 40.0);
        let group = Group::new()
            .add(status)
            .add(self.build_caption(equation, 0));
        remark.into_iter().fold(group, |group, remark| {
            group.add(self.build_caption(remark, 1 + self.notes.len()))
        })
    }

    pub fn build_document(&self, layers: Layers, merge_grid_size: usize) -> Document {
        let data = &self.run.problem().data;
        let (name, classes) = (data.name.to_string(), data.display_classes());
        let height = self.compute_caption_y(2 + self.notes.len());
        let heading = build_text(&name, [PLOT_LEFT, 30.0], "start", PLOT_SIZE * 0.75);
        let sample_line =
            [PLOT_LEFT, PLOT_LEFT + 18.0].map(|x| [x, self.compute_caption_y(0) - 4.0]);
        let document = Document::new()
            .set("viewBox", (0, 0, PAGE_WIDTH, height))
            .set("width", PAGE_WIDTH)
            .set("height", height)
            .set("font-family", "sans-serif")
            .set("font-size", 13)
            .set("fill", TEXT_COLOUR)
            .add(Title::new(name.as_str()))
            .add(build_rectangle(PAGE_WIDTH, height).set("fill", "white"))
            .add(heading.set("font-size", 17).set("font-weight", "bold"))
            .add(layers.regions)
            .add(build_axes(&self.data_scene))
            .add(layers.lines)
            .add(build_points(&self.data_scene, classes, merge_grid_size))
            .add(layers.annotations)
            .add(build_legend(classes))
            .add(build_segments([sample_line], BOUNDARY_COLOUR, 2.5));
        self.notes
            .iter()
            .zip(1..)
            .fold(document, |document, (note, index)| {
                document.add(self.build_caption(note, index))
            })
    }
}
