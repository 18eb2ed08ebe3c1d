//! Renders the app into a buffer, and caches expensive intermediate results.

mod memo;
mod modes;
mod plot;
mod scenes;

use std::time::Duration;

use ratatui::buffer::Buffer;

use self::memo::Memo;
use self::scenes::Scenes;
use super::app::App;
use super::draw::raster::compute_dot_grid;
use super::layout::{GUTTER_WIDTH, Layout, MIN_WINDOW_SIZE};
use super::mode::Mode;
use super::panes::plot::Density;
use super::panes::{card, footer, header, log, status, view};
use super::session::Session;
use super::tour::Element;
use super::views;
use ratatui::layout::Rect;

use crate::plot::{Grid, Scatter, Scene};
use crate::tui::draw::Pane;
use crate::tui::palette::TEXT;

/// The redraw interval for numbers during fast playback. They are most of the output, and unreadable any faster.
const TEXT_REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// The minimum height of a view pane that holds the plot.
const MIN_INSET_HEIGHT: u16 = 8;

#[derive(Default)]
pub struct Screen {
    scenes: Scenes,
    density: Memo<(Scatter, Grid), Density>,

    /// The last frame in which the numbers were redrawn during fast playback, and its time.
    throttled_frame: Option<(Buffer, Duration)>,
}

/// The state and layout from which a frame is rendered.
#[derive(Clone, Copy)]
struct RenderContext<'a> {
    app: &'a App,
    session: &'a Session,
    layout: &'a Layout,
}

impl Screen {
    /// Renders `app` into `buffer`. If `is_after_key`, no part of an earlier frame is reused.
    pub fn draw(&mut self, app: &App, is_after_key: bool, buffer: &mut Buffer) {
        let is_fast_forwarding = app
            .session()
            .is_some_and(|session| session.playback.is_fast_forwarding());
        self.throttled_frame.take_if(|(cached_frame, cache_time)| {
            is_after_key
                || !is_fast_forwarding
                || app.now > *cache_time + TEXT_REFRESH_INTERVAL
                || cached_frame.area != buffer.area
        });
        let theme = app.theme();
        let mut pane = Pane {
            area: buffer.area,
            buffer,
            theme,
        };
        match app.layout() {
            Some(layout) => self.draw_panes(&mut pane, app, &layout),
            None => {
                let message = format!(
                    "Too small: needs {}x{}.",
                    MIN_WINDOW_SIZE.width, MIN_WINDOW_SIZE.height
                );
                pane.write(pane.wrap(&message, TEXT));
            }
        }
        theme.apply_fallbacks(buffer);
    }

    fn draw_panes(&mut self, pane: &mut Pane, app: &App, layout: &Layout) {
        if let Some(session) = app.session() {
            let context = RenderContext {
                app,
                session,
                layout,
            };
            let mut misclassified_count = None;
            match &session.mode {
                Mode::Editing(editor) => self.draw_editor(pane, context, editor),
                Mode::Practising(practice) => self.draw_practice(pane, context, practice),
                Mode::MovingBoundary(boundary_editor) => {
                    misclassified_count =
                        Some(self.draw_boundary_editor(pane, context, boundary_editor))
                }
                Mode::Playback => {
                    self.draw_run(pane, context);
                    misclassified_count = session
                        .playback
                        .displayed_evaluation()
                        .and_then(|evaluation| evaluation.misclassified_count())
                        .filter(|_| app.shows_element(Element::MisclassifiedCount));
                }
            }
            header::draw(
                pane.at(layout.header),
                session,
                misclassified_count,
                app.tour_position(),
                app.shows_element(Element::Counters),
            );
        }
        if let Some(tour) = &app.tour {
            if !layout.card.is_empty() {
                card::draw(pane.at(layout.card), tour);
            }
            if let Some(third_line) = layout.status.rows().nth(2)
                && app
                    .session()
                    .is_none_or(|session| session.mode.practice().is_none())
            {
                card::draw_chapters(pane.at(third_line), tour);
            }
        }
        footer::draw(pane.at(layout.footer), app);
        if let Some(dialog) = &app.dialog {
            dialog.draw(pane.at(layout.body), app.message.as_deref(), layout);
        }
    }

    fn draw_run(&mut self, pane: &mut Pane, context: RenderContext) {
        let RenderContext {
            app,
            session,
            layout,
        } = context;
        let shows_images = views::has_image_rows(session.problem())
            && session.has_default_view()
            && !layout.side.is_empty();
        if shows_images {
            views::draw_image_pane(pane.at(layout.plot), session.view_context());
        } else {
            self.draw_plot(pane, context);
        }
        if let Some((cached_frame, _)) = &self.throttled_frame {
            for position in layout.side.positions().chain(layout.status.positions()) {
                pane.buffer[position] = cached_frame[position].clone();
            }
            return;
        }
        draw_log(pane, context);
        if shows_images && !session.shows_introduction() && layout.view.height >= MIN_INSET_HEIGHT {
            // The images have the plot's area, so the plot takes that of the step view.
            let mut view_pane = pane.at(layout.view);
            session
                .view_state
                .selected
                .draw_frame(&mut view_pane, session.problem());
            let area = view_pane.area;
            let plot = Rect {
                x: area.x + GUTTER_WIDTH,
                width: area.width - GUTTER_WIDTH,
                ..area
            };
            self.draw_plot(
                pane,
                RenderContext {
                    layout: &Layout { plot, ..*layout },
                    ..context
                },
            );
        } else {
            view::draw(pane.at(layout.view), session, app.tour.is_some());
        }
        if !app.shows_element(Element::Arithmetic) {
            return;
        }
        let result = session
            .playback
            .outcome()
            .and_then(|_| session.playback.result());
        status::draw(pane.at(layout.status), session, result);
        if session.playback.is_fast_forwarding() {
            self.throttled_frame = Some((pane.buffer.clone(), app.now));
        }
    }
}

fn draw_log(
    pane: &mut Pane,
    RenderContext {
        session, layout, ..
    }: RenderContext,
) {
    if !layout.log.is_empty() {
        log::draw(pane.at(layout.log), session, layout.epochs_in_log());
    }
}

fn get_cached_density<'a>(
    memo: &'a mut Memo<(Scatter, Grid), Density>,
    scene: &Scene,
    layout: &Layout,
) -> &'a Density {
    let grid = compute_dot_grid(layout.canvas());
    let compute_density = || Density::new(&scene.scatter, grid);
    memo.get((scene.scatter.clone(), grid), compute_density)
}
