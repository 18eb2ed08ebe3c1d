//! Computes the area of each pane. As the window shrinks, the side panes are hidden first and the plot last.

use ratatui::layout::{Margin, Position, Rect, Size};

use super::draw::raster::{compute_cell_centre, compute_dot_grid};
use crate::plot::ScenePoint;

pub const MIN_WINDOW_SIZE: Size = Size::new(36, 12);
/// Columns for the tick labels left of the plot.
pub const GUTTER_WIDTH: u16 = 4;
const MIN_SIDE_WIDTH: u16 = 40;
const MAX_SIDE_WIDTH: u16 = 110;
/// The minimum height of a card. Most cards fit in it, so the pane below rarely moves.
const MIN_CARD_HEIGHT: u16 = 8;
pub const MAX_CARD_TEXT_WIDTH: usize = 64;
/// The height of the log's border and headings.
const LOG_FRAME: u16 = 3;

/// The area of each pane. A hidden pane has an empty area.
pub struct Layout {
    pub header: Rect,
    /// The plot's frame, without its gutter.
    pub plot: Rect,
    /// The area beside the plot. It holds `card` and, below that, `panes`, which is split into `log` and `view`.
    pub side: Rect,
    pub card: Rect,
    pub panes: Rect,
    pub log: Rect,
    pub view: Rect,
    /// The worked arithmetic and the run's progress.
    pub status: Rect,
    pub footer: Rect,
    /// The area between the header and the footer.
    pub body: Rect,
}

impl Layout {
    /// `None` if the window is too small.
    pub fn new(Size { width, height }: Size) -> Option<Self> {
        if width < MIN_WINDOW_SIZE.width || height < MIN_WINDOW_SIZE.height {
            return None;
        }
        let status_height = if height >= 16 { 3 } else { 1 };
        let main_height = height - 2 - status_height;
        let has_side = width >= 70;
        let available_width = width - GUTTER_WIDTH - if has_side { MIN_SIDE_WIDTH } else { 0 };
        // A cell is twice as tall as it is wide, so this makes the plot square.
        let canvas_height = (main_height - 2).min((available_width - 2) / 2);
        let plot = Rect::new(GUTTER_WIDTH, 1, 2 * canvas_height + 2, canvas_height + 2);
        let side_width = if has_side {
            (width - plot.right()).min(MAX_SIDE_WIDTH)
        } else {
            0
        };
        let side = Rect::new(plot.right(), 1, side_width, main_height);
        let log_height = match main_height {
            15.. => (main_height * 42 / 100).max(LOG_FRAME + 5),
            _ => main_height,
        };
        let [log, view] = split_at_line(side, log_height);
        Some(Self {
            header: Rect::new(1, 0, width - 2, 1),
            plot,
            side,
            card: Rect::ZERO,
            panes: side,
            log,
            view,
            status: Rect::new(1, 1 + main_height, width - 2, status_height),
            footer: Rect::new(1, height - 1, width - 2, 1),
            body: Rect::new(0, 1, width, height - 2),
        })
    }

    /// Returns the area for a card or a list. In a narrow window, it covers the plot.
    pub fn side_or_body_area(&self) -> Rect {
        if self.side.is_empty() {
            self.body
        } else {
            self.side
        }
    }

    pub fn card_text_width(&self) -> usize {
        usize::from(self.side_or_body_area().width - 4).min(MAX_CARD_TEXT_WIDTH)
    }

    /// Returns the layout with a card of `line_count` text lines, and at most one pane below it.
    pub fn with_card(self, line_count: u16, shows_log: bool, shows_view: bool) -> Self {
        let available_area = self.side_or_body_area();
        let height = (line_count + 2)
            .max(self.log.height.min(MIN_CARD_HEIGHT))
            .min(available_area.height);
        let [card, _] = split_at_line(available_area, height);
        let [_, panes] = split_at_line(self.side, height);
        let select_area = |is_shown: bool| if is_shown { panes } else { Rect::ZERO };
        Self {
            card,
            panes,
            log: select_area(shows_log),
            view: select_area(shows_view),
            ..self
        }
    }

    pub fn canvas(&self) -> Rect {
        self.plot.inner(Margin::new(1, 1))
    }

    /// Returns the scene point at the centre of the cell `position`, or `None` outside the canvas.
    pub fn find_scene_point_at(&self, position: Position) -> Option<ScenePoint> {
        let canvas = self.canvas();
        let cell = [
            position.x.checked_sub(canvas.x)?,
            position.y.checked_sub(canvas.y)?,
        ]
        .map(i32::from);
        canvas
            .contains(position)
            .then(|| compute_cell_centre(cell, compute_dot_grid(canvas)))
    }

    pub fn epochs_in_log(&self) -> u64 {
        self.log.height.saturating_sub(LOG_FRAME).into()
    }
}

/// Splits `area` into its first `line_count` lines and the remainder.
pub fn split_at_line(area: Rect, line_count: u16) -> [Rect; 2] {
    let height = line_count.min(area.height);
    let rest = Rect::new(area.x, area.y + height, area.width, area.height - height);
    [Rect { height, ..area }, rest]
}
