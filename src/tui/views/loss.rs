//! The loss view: per-epoch charts of the run, and the rows that caused the most updates.

use ratatui::macros::line;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use crate::learn::{Dual, Epoch, Run};
use crate::tui::draw::Pane;
use crate::tui::draw::raster::{Layer, Pen};
use crate::tui::draw::text::{Lines, format_bar, pad_to_width, select_first_fitting};
use crate::tui::palette::{BORDER, CURRENT, DIM, KEY, LINE, TEXT, get_class_colour};
use crate::tui::playback::Playback;
use crate::tui::views::view::{PlotOverlay, View, ViewContext};
use crate::types::number::format_to_width;
use crate::types::{max_abs, pluralize};

const NAME_WIDTH: u16 = 14;

/// Each epoch's number and value.
type Series = Vec<[f64; 2]>;

pub struct LossView;

impl View for LossView {
    fn draw(&self, mut pane: Pane, context: ViewContext) {
        let run = context.run();
        pane.write_caption(list_most_updated_rows(&pane, run).unwrap_or_default());
        if run.completed_epochs() == 0 {
            return pane.write_wrapped(
                "The charts begin when the first epoch ends. The ] key goes there.",
            );
        }
        let epochs = context.playback.timeline.overview();
        let collect_series = |value: fn(&Epoch) -> Option<f64>| -> Series {
            let points = epochs
                .iter()
                .filter_map(|item| Some([item.number as f64, value(item)?]));
            points.filter(|[_, value]| value.is_finite()).collect()
        };
        let mistakes = collect_series(|epoch| Some(epoch.mistakes as f64));
        let misclassified = collect_series(|epoch| Some(epoch.errors?.misclassified_count as f64));
        let loss = collect_series(|epoch| Some(epoch.errors?.display_loss));
        let pocket = collect_series(|epoch| Some(epoch.pocket_misclassified_count? as f64));

        let last_epoch = run.completed_epochs().max(2) as f64;
        let height = pane.height().saturating_sub(1) / 3;
        draw_chart(
            pane.take_top(height),
            ("mistakes", CURRENT),
            last_epoch,
            &mistakes,
            &[],
        );
        draw_chart(
            pane.take_top(height),
            ("misclassified", TEXT),
            last_epoch,
            &misclassified,
            &pocket,
        );
        draw_chart(
            pane.take_top(height),
            ("loss", LINE),
            last_epoch,
            &loss,
            &[],
        );

        let mut axis = pane.take_top(1);
        axis.draw(Line::styled(
            pad_to_width("epoch", NAME_WIDTH.into()) + "1",
            DIM,
        ));
        axis.draw(Line::styled(last_epoch.to_string(), DIM).right_aligned());
        if let Some([_, misclassified]) = pocket.last() {
            axis.take_left(NAME_WIDTH);
            axis.draw(Line::styled(format!("pocket {misclassified}"), KEY).centered());
        }
    }

    fn build_overlay<'a>(&self, context: ViewContext<'a>, height: u16) -> PlotOverlay<'a> {
        PlotOverlay {
            numbered_rows: find_most_updated_rows(context.run(), height.saturating_sub(2)),
            ..PlotOverlay::default()
        }
    }

    fn replay_history(&self, playback: &mut Playback, _height: u16) -> bool {
        playback.timeline.replay_overview()
    }
}

/// Draws one chart. `pocket` is the misclassification count of the pocket weights, on the same scale as `values`.
fn draw_chart(
    mut pane: Pane,
    (name, colour): (&'static str, Color),
    last_epoch: f64,
    values: &[[f64; 2]],
    pocket: &[[f64; 2]],
) {
    // Tall charts keep a blank line between them.
    if pane.height() > 3 {
        pane.take_bottom(1);
    }
    let max_value = max_abs(values.iter().chain(pocket).map(|[_, value]| value));
    let latest = values
        .last()
        .map_or_default(|&[_, value]| format_to_width(value, 7));
    let mut lines = vec![name.fg(DIM).into(), latest.fg(colour).bold().into()];
    if max_value > 0.0 {
        lines.push(
            format!("max {}", format_to_width(max_value, 4))
                .fg(DIM)
                .into(),
        );
    }
    pane.take_left(NAME_WIDTH).write(lines);

    let to_scene_point = |&[epoch, value]: &[f64; 2]| {
        let fractions = [
            (epoch - 1.0) / (last_epoch - 1.0),
            value / max_value.max(f64::MIN_POSITIVE),
        ];
        fractions.map(|fraction| 2.0 * fraction - 1.0)
    };
    let mut raster = pane.raster();
    let dotted_pen = Pen::new(Layer::Axis, BORDER, '.').dashed(1, 2);
    raster.draw_segment([[-1.0, -1.0], [1.0, -1.0]], dotted_pen);
    raster.draw_path(
        values.iter().map(to_scene_point),
        Pen::new(Layer::Guide, colour, '*'),
    );
    for &[from, to] in pocket.array_windows() {
        let step_path = [from, [to[0], from[1]], to];
        raster.draw_path(
            step_path.iter().map(to_scene_point),
            Pen::sloped(Layer::Line, KEY),
        );
    }
    pane.draw(raster);
}

/// Returns the rows with the most updates, as many as fit in a view of `height` lines.
fn find_most_updated_rows(run: &Run, height: u16) -> Vec<usize> {
    let count = usize::from(height / 4).clamp(2, 6) - 1;
    Dual::from_run(run).map_or_default(|dual| dual.find_top_rows(count))
}

/// Formats the rows from [`find_most_updated_rows`], one per line.
fn list_most_updated_rows(pane: &Pane, run: &Run) -> Option<Lines> {
    let updates = Dual::from_run(run)?.update_counts;
    let total: u64 = updates.iter().copied().map(u64::from).sum();
    let rows = find_most_updated_rows(run, pane.area.height);
    let max_count = updates[*rows.first()?];
    if let [only] = rows[..] {
        let choices = [
            format!("row {} caused {max_count} of {total} updates", only + 1),
            format!("row {}: {max_count} of {total}", only + 1),
        ];
        return Some(vec![select_first_fitting(choices, pane.width())]);
    }
    let heading = format!("the rows that caused {}", pluralize(total, "update"));
    let mut lines = vec![heading.fg(DIM).into()];
    let digit_count = max_count.to_string().len();
    for row in rows {
        let fraction = f64::from(updates[row]) / f64::from(max_count);
        let bar = format_bar(fraction, pane.width().saturating_sub(digit_count + 13));
        let label = format!("row {:<7} {:>digit_count$} ", row + 1, updates[row]);
        lines.push(line![label, bar.fg(get_class_colour(run.points().y(row)))]);
    }
    Some(lines)
}
