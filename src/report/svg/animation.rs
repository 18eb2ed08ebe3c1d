//! A run as a looping SVG animation. It uses SMIL and no script, and its unanimated state is the result.

use std::io::{self, Write};
use std::ops::Range;

use svg::Node;
use svg::node::element::{Animate, Group};

use super::elements::{build_lines, build_regions, build_row_marks};
use super::figure::{Layers, Page, list_updated_rows};
use crate::config::{Frame, WeightSelection};
use crate::learn::{ModelFamily, Run, StepLimit};
use crate::plot::{Role, Scene};
use crate::report::messages;
use crate::report::visit_table::Detail;
use crate::types::Weights;

const MAX_FILE_BYTES: usize = 1_000_000;
/// A longer run shows this many of its updates, evenly spaced.
const MAX_SHOWN_UPDATES: u64 = 50;
/// The maximum number of classes whose weights a caption lists.
const MAX_CAPTION_UNITS: usize = 3;
/// The dots along each side of the grid on which rows are merged. It keeps the markers within half of the file.
const MERGE_GRID_SIZE: usize = 80;

const TICKS_PER_SECOND: f64 = 12.0;
/// The durations in ticks: of marking the row, of moving the boundary, of one whole update, and of showing the result.
const MARK_TICKS: usize = 5;
const MOVE_TICKS: usize = 4;
const UPDATE_TICKS: usize = 14;
const RESULT_TICKS: usize = 36;

/// The elements that show one update.
struct Keyframe {
    before: Layers,
    /// The boundary at each tick of its movement.
    moving_lines: Vec<Group>,
    after: Layers,
}

/// Replays the finished `run`, and writes the animation.
pub fn write_animation(out: &mut dyn Write, run: &Run, frame: Frame) -> io::Result<()> {
    let page = Page::new(run, frame);
    let mut keyframes = record_keyframes(&page);
    loop {
        let text = page
            .build_document(schedule_layers(&page, &keyframes), MERGE_GRID_SIZE)
            .to_string();
        if text.len() < MAX_FILE_BYTES || keyframes.is_empty() {
            return writeln!(out, "{text}");
        }
        // Remove every third keyframe, or the only one, until the file is small enough.
        let mut indexes = 0..;
        let removed_remainder = keyframes.len().min(2) - 1;
        keyframes.retain(|_| {
            indexes
                .next()
                .is_some_and(|index| index % 3 != removed_remainder)
        });
    }
}

fn record_keyframes(page: &Page) -> Vec<Keyframe> {
    let update_count = page.run.counters().updates;
    let shown_count = update_count.min(MAX_SHOWN_UPDATES);
    let mut replay = Run::with_tracing(page.run.problem());
    let keyframes = (0..shown_count).filter_map(|index| {
        let updates = 1 + index * (update_count - 1) / (shown_count - 1).max(1);
        while replay.counters().updates < updates && replay.outcome().is_none() {
            replay.advance(StepLimit {
                updates,
                ..StepLimit::END_OF_EPOCH
            });
        }
        build_keyframe(page, &replay)
    });
    keyframes.collect()
}

/// Builds the elements for the last update of `replay`.
fn build_keyframe(page: &Page, replay: &Run) -> Option<Keyframe> {
    let problem = replay.problem();
    let weights_before = &replay.last_update()?.weights_before;
    let [before, after] =
        [weights_before, replay.weights()].map(|weights| page.build_scene(weights));
    let rows = list_updated_rows(replay);
    let cause = match rows[..] {
        [row] => format!("row {} is a mistake", row + 1),
        _ => "the marked rows are mistakes".into(),
    };
    let counters = replay.counters();
    let status = format!(
        "Epoch {}, update {} of {}: {cause}.",
        counters.epoch,
        counters.updates,
        page.run.counters().updates
    );
    let build_layers = |scene: &Scene, weights: &Weights| Layers {
        regions: build_regions(scene, problem.data.display_classes()),
        lines: build_lines(scene),
        annotations: page
            .build_captions(
                &status,
                &format_weights(replay, weights),
                scene.no_boundary_reason.as_deref(),
            )
            .add(build_row_marks(scene, &rows)),
    };
    let (from, to) = (before.score_grid.as_ref()?, after.score_grid.as_ref()?);
    let moving_lines = (1..=MOVE_TICKS).map(|tick| {
        let mut scene = page.data_scene.clone();
        scene.add(
            Role::Line,
            from.blend(to, tick as f64 / (MOVE_TICKS + 1) as f64)
                .boundary(),
        );
        build_lines(&scene)
    });
    Some(Keyframe {
        before: build_layers(&before, &replay.snap_to_zero(weights_before)),
        moving_lines: moving_lines.collect(),
        after: build_layers(&after, &replay.snapped_weights()),
    })
}

/// Formats `weights` for a caption. A kernel model has no weight vector, so its boundary is described instead.
fn format_weights(replay: &Run, weights: &Weights) -> String {
    match replay.problem().family() {
        ModelFamily::Binary | ModelFamily::Multiclass => {
            let format_unit = |unit| Detail::new(4, 5).format_unit(unit).replace("  ", ", ");
            let mut units =
                Vec::from_iter(weights.units().take(MAX_CAPTION_UNITS).map(format_unit));
            if weights.units().len() > MAX_CAPTION_UNITS {
                units.push("...".into());
            }
            units.join("; ")
        }
        ModelFamily::Kernel => messages::describe_boundary(replay, WeightSelection::Last, 5),
    }
}

/// Returns the layers of every keyframe and of the result, each visible during its own ticks.
fn schedule_layers(page: &Page, keyframes: &[Keyframe]) -> Layers {
    let result_start = keyframes.len() * UPDATE_TICKS;
    let tick_count = result_start + RESULT_TICKS;
    let show_during = |group: &Group, ticks: Range<usize>| {
        let [start, end] = [ticks.start, ticks.end].map(|tick| tick as f64 / tick_count as f64);
        let is_result = ticks.end == tick_count;
        let animate = Animate::new()
            .set("attributeName", "display")
            .set(
                "values",
                if is_result {
                    "none;inline;inline"
                } else {
                    "none;inline;none"
                },
            )
            .set("keyTimes", format!("0;{start:.5};{end:.5}"))
            .set("calcMode", "discrete")
            .set(
                "dur",
                format!("{:.2}s", tick_count as f64 / TICKS_PER_SECOND),
            )
            .set("repeatCount", "indefinite");
        group
            .clone()
            .set("display", if is_result { "inline" } else { "none" })
            .add(animate)
    };
    let mut all = Layers::default();
    let append_layers =
        |all: &mut Layers, layers: &Layers, ticks: Range<usize>, lines_end: usize| {
            all.regions
                .append(show_during(&layers.regions, ticks.clone()));
            all.lines
                .append(show_during(&layers.lines, ticks.start..lines_end));
            all.annotations
                .append(show_during(&layers.annotations, ticks));
        };
    for (keyframe, start) in keyframes.iter().zip((0..).step_by(UPDATE_TICKS)) {
        let [move_start, move_end, end] =
            [MARK_TICKS, MARK_TICKS + MOVE_TICKS, UPDATE_TICKS].map(|ticks| start + ticks);
        append_layers(&mut all, &keyframe.before, start..move_end, move_start);
        for (lines, tick) in keyframe.moving_lines.iter().zip(move_start..) {
            all.lines.append(show_during(lines, tick..tick + 1));
        }
        append_layers(&mut all, &keyframe.after, move_end..end, end);
    }
    append_layers(
        &mut all,
        &page.build_result_layers(),
        result_start..tick_count,
        tick_count,
    );
    all
}
