//! Draws the epoch log: one line per epoch, with its mistake count and final weights.

use std::collections::BTreeMap;

use ratatui::macros::line;
use ratatui::style::Stylize;
use unicode_width::UnicodeWidthStr;

use crate::learn::{Epoch, Timeline};
use crate::report::messages;
use crate::tui::draw::Pane;
use crate::tui::draw::table::{TextColumn, sum_widths};
use crate::tui::draw::text::{
    FRAME_WIDTH, build_titled_frame, format_bar, format_title, pad_to_width, truncate_to_width,
};
use crate::tui::palette::{CURRENT, DIM, KEY};
use crate::tui::session::Session;
use crate::types::Label;

/// The maximum number of weights to search for the first one that changes.
const MAX_SEARCHED_WEIGHTS: usize = 1_000;
/// The minimum width of a numeric column, so that columns do not shift as values grow.
const MIN_NUMBER_WIDTH: usize = 6;

/// The epochs that are visible in the log.
struct ShownEpochs<'a> {
    session: &'a Session,
    /// An epoch that is still being replayed is `None`.
    epochs: Vec<(u64, Option<Epoch>)>,
    /// Whether a long class name is replaced by the number of the class.
    is_narrow: bool,
}

/// Draws the log. `count` is the number of epochs that fit.
pub fn draw(mut pane: Pane, session: &Session, count: u64) {
    let numbers = session.view_state.log.select_epochs(session.run(), count);
    let later_epoch_count = session.run().counters().epoch - numbers.end();
    let mut epochs = Vec::from_iter(
        numbers.map(|number| (number, find_epoch(&session.playback.timeline, number))),
    );
    if let Some((from, _)) = session.playback.weight_transition()
        && let (0, Some((_, Some(current)))) = (later_epoch_count, epochs.last_mut())
    {
        current.weights = from.clone();
        current.errors = None;
    }
    let current = epochs
        .len()
        .checked_sub(1)
        .filter(|_| later_epoch_count == 0);
    let log = ShownEpochs {
        session,
        epochs,
        is_narrow: pane.width() < 60,
    };

    let width = pane.width() - FRAME_WIDTH;
    let mut columns = vec![
        log.build_epoch_column(),
        log.build_mistake_column((width / 5).clamp(8, 14)),
    ];
    let available_width = width.saturating_sub(sum_widths(&columns));
    let count = session.problem().reported_value_count();
    let mut weights = log.build_weight_columns(
        available_width,
        if width < 50 { MIN_NUMBER_WIDTH } else { 9 },
        2,
    );
    if weights.len() < count {
        weights = log.build_weight_columns(available_width, MIN_NUMBER_WIDTH, 1);
    }
    // If some columns are hidden even at the narrow spacing, use the wider spacing.
    if weights.len() < count {
        weights = log.build_weight_columns(available_width.saturating_sub(1), MIN_NUMBER_WIDTH, 2);
    }
    if weights.len() < session.problem().unit_count() {
        weights = log.build_weight_columns(available_width, MIN_NUMBER_WIDTH, 1);
    }

    let mut block = build_titled_frame("epochs");
    if weights.len() < count
        && let Some((&first, &last)) = weights.keys().min().zip(weights.keys().max())
    {
        let range = format!(
            " {} to {} of {count} ",
            log.format_weight_name(first),
            log.format_weight_name(last)
        );
        block = block.title(line![range.fg(DIM), "< > ".fg(KEY).bold()].right_aligned());
    }
    if later_epoch_count > 0 {
        block = block.title_bottom(
            format_title(&format!("↓ {later_epoch_count} more"), KEY).right_aligned(),
        );
    }
    columns.extend(weights.into_values());
    // The error and loss columns keep their width while blank, so that the table does not shift.
    let remaining_width = width.saturating_sub(sum_widths(&columns));
    let heading = ["misclassified", "miscl."]
        .into_iter()
        .find(|heading| heading.len() + 10 <= remaining_width);
    if let Some(heading) = heading {
        columns.extend(log.build_error_columns(heading));
    }
    pane.draw_frame(block);
    pane.draw_table(&columns, current);
}

/// Returns epoch `number`: the initial state, a completed epoch, or the partial current one.
fn find_epoch(timeline: &Timeline, number: u64) -> Option<Epoch> {
    let run = timeline.run();
    match number {
        0 => Some(Epoch::initial(run.problem().initial_weights())),
        _ if number > run.completed_epochs() => Some(Epoch::from_current_epoch(run)),
        _ => timeline.epoch(number).cloned(),
    }
}

impl ShownEpochs<'_> {
    fn collect_values<T>(&self, get_value: impl Fn(&Epoch) -> Option<T>) -> Vec<Option<T>> {
        let epochs = self.epochs.iter();
        epochs
            .map(|(_, epoch)| get_value(epoch.as_ref()?))
            .collect()
    }

    /// The columns take each weight of every class in turn, so that a narrow log shows all classes.
    fn to_weight_index(&self, column: usize) -> usize {
        let problem = self.session.problem();
        let unit_count = problem.unit_count();
        column % unit_count * (problem.reported_value_count() / unit_count) + column / unit_count
    }

    /// Returns the name of the weight in `column`: `w1`, or `dog.w1` in a multiclass model.
    fn format_weight_name(&self, column: usize) -> String {
        let (problem, index) = (self.session.problem(), self.to_weight_index(column));
        let name = messages::format_weight_name(problem, index);
        let Some((_, weight_name)) = name.split_once('.') else {
            return name;
        };
        let label = Label((index * problem.unit_count() / problem.reported_value_count()) as u8);
        let class = problem.data.display_classes().format_label(label);
        let class = if self.is_narrow && class.width() > 3 {
            format!("#{}", label.index() + 1)
        } else {
            truncate_to_width(&class, 7)
        };
        format!("{class}.{weight_name}")
    }

    fn build_epoch_column(&self) -> TextColumn {
        let cells = self.epochs.iter().map(|(number, epoch)| match epoch {
            _ if *number == 0 => "start".fg(DIM),
            Some(epoch) if epoch.near_tie_count > 0 => format!("≈{number}").fg(CURRENT),
            _ => number.to_string().into(),
        });
        TextColumn::new("epoch", cells)
    }

    fn build_mistake_column(&self, width: usize) -> TextColumn {
        let counts = self.collect_values(|epoch| (epoch.number > 0).then_some(epoch.mistakes));
        let max_count = counts.iter().flatten().copied().max().unwrap_or(0);
        let digit_count = max_count.to_string().len().max(2);
        let available_width = width.saturating_sub(digit_count + 1).max(2);
        let format_cell = |count: u64| {
            // One cell per mistake, scaled down once the longest bar no longer fits.
            let bar = format_bar(
                count as f64 / max_count.max(available_width as u64) as f64,
                available_width,
            );
            line![
                format!("{count:>digit_count$} "),
                pad_to_width(&bar, available_width).fg(CURRENT)
            ]
        };
        let cells = counts
            .iter()
            .map(|count| count.map(format_cell).unwrap_or_default());
        TextColumn::new("mistakes", cells).left_aligned()
    }

    /// Returns the weight columns that fit, keyed by index. They start at the scroll position, or by default at the
    /// first weight that changes.
    fn build_weight_columns(
        &self,
        available_width: usize,
        max_width: usize,
        spacing: usize,
    ) -> BTreeMap<usize, TextColumn> {
        let run = self.session.run();
        let count = run.problem().reported_value_count();
        let collect_weight_values = |index| {
            self.collect_values(|epoch| {
                Some(run.snap_reported_value_to_zero(&epoch.weights, self.to_weight_index(index)))
            })
        };
        let has_changed = |&index: &usize| {
            collect_weight_values(index)
                .array_windows()
                .any(|[a, b]| a != b)
        };
        let find_first_changed = || (0..count.min(MAX_SEARCHED_WEIGHTS)).find(has_changed);
        let first = self
            .session
            .view_state
            .log
            .first_weight
            .or_else(find_first_changed)
            .unwrap_or(0);

        let mut columns = BTreeMap::new();
        let mut used_width = 0;
        for index in (first..count).chain((0..first).rev()) {
            let column = TextColumn::from_numbers(
                self.format_weight_name(index),
                &collect_weight_values(index),
                max_width,
            );
            let column = column.with_min_width(MIN_NUMBER_WIDTH);
            used_width += column.width() + spacing;
            if used_width > available_width {
                break;
            }
            columns.insert(index, column);
        }
        columns
    }

    fn build_error_columns(&self, heading: &str) -> [TextColumn; 2] {
        let misclassified_counts =
            self.collect_values(|epoch| Some(epoch.errors?.misclassified_count as f64));
        let loss = self.collect_values(|epoch| Some(epoch.errors?.display_loss));
        [
            TextColumn::from_numbers(heading, &misclassified_counts, 9),
            TextColumn::from_numbers("loss", &loss, 7).with_min_width(7),
        ]
    }
}
