//! The obvious ratatui program for the same picture, to compare with. It plays a CSV file of two features at
//! 30 frames a second, and Space pauses it.

use std::io::{self, Read};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::layout::{Constraint, Layout, Margin};
use ratatui::style::Color;
use ratatui::widgets::canvas::{Canvas, Line, Points};
use ratatui::widgets::{Block, List};
use ratatui::{Frame, Terminal};

const FRAMES_PER_SECOND: u32 = 30;

#[derive(Default)]
struct Run {
    rows: Vec<[f64; 3]>,
    /// The points of class −1, and of +1.
    classes: [Vec<(f64, f64)>; 2],
    place: usize,
    old: [f64; 3],
    weights: [f64; 3],
    /// How far the line has swung from the old weights, from 0 to 1.
    swing: f64,
    mistakes: usize,
    log: Vec<String>,
    is_paused: bool,
}

pub fn main(path: &str, updates_per_second: f64) {
    let mut run = Run::default();
    for record in csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(path)
        .unwrap()
        .deserialize()
    {
        let row: [f64; 3] = record.unwrap();
        run.classes[usize::from(row[2] > 0.0)].push((row[0], row[1]));
        run.rows.push(row);
    }
    crossterm::terminal::enable_raw_mode().unwrap();
    let (sender, keys) = mpsc::channel();
    thread::spawn(move || {
        io::stdin()
            .lock()
            .bytes()
            .try_for_each(|key| sender.send(key))
    });
    let mut terminal = Terminal::new(CrosstermBackend::new(io::stdout())).unwrap();
    loop {
        terminal.draw(|frame| run.draw(frame)).unwrap();
        if let Ok(Ok(b' ')) = keys.recv_timeout(Duration::from_secs(1) / FRAMES_PER_SECOND) {
            run.is_paused = !run.is_paused;
        }
        if !run.is_paused {
            run.swing += updates_per_second / f64::from(FRAMES_PER_SECOND);
        }
        while run.swing >= 1.0 {
            run.swing -= 1.0;
            run.update();
        }
    }
}

impl Run {
    /// The data must not be separable.
    fn update(&mut self) {
        self.old = self.weights;
        while self.weights == self.old {
            let [x1, x2, y] = self.rows[self.place];
            let [w1, w2, b] = self.weights;
            if y * (w1 * x1 + w2 * x2 + b) <= 0.0 {
                self.weights = [w1 + y * x1, w2 + y * x2, b + y];
                self.mistakes += 1;
            }
            self.place = (self.place + 1) % self.rows.len();
            if self.place == 0 {
                self.log.push(format!(
                    "{:5} {:5} {w1:8.2} {w2:8.2} {b:8.2}",
                    self.log.len() + 1,
                    self.mistakes
                ));
                self.mistakes = 0;
            }
        }
    }

    fn draw(&self, frame: &mut Frame) {
        let [w1, w2, b] =
            [0, 1, 2].map(|j| self.old[j] + self.swing * (self.weights[j] - self.old[j]));
        let [plot, log] = Layout::horizontal([Constraint::Percentage(60), Constraint::Fill(1)])
            .areas(frame.area());
        let canvas = Canvas::default()
            .block(Block::bordered().title(if self.is_paused { "paused" } else { "playing" }))
            .x_bounds([-10.0, 10.0])
            .y_bounds([-10.0, 10.0])
            .paint(|context| {
                for (coords, index) in self.classes.iter().zip([117, 210]) {
                    context.draw(&Points {
                        coords,
                        color: Color::Indexed(index),
                    });
                }
                let compute_boundary_y = |x: f64| -(w1 * x + b) / w2;
                context.draw(&Line::new(
                    -10.0,
                    compute_boundary_y(-10.0),
                    10.0,
                    compute_boundary_y(10.0),
                    Color::Indexed(84),
                ));
            });
        frame.render_widget(canvas, plot);
        let inner = plot.inner(Margin::new(1, 1));
        for cell in inner.positions() {
            let x1 = 20.0 * f64::from(cell.x - inner.x) / f64::from(inner.width) - 10.0;
            let x2 = 10.0 - 20.0 * f64::from(cell.y - inner.y) / f64::from(inner.height);
            let tint = if w1 * x1 + w2 * x2 + b > 0.0 { 52 } else { 17 };
            frame.buffer_mut()[cell].set_bg(Color::Indexed(tint));
        }
        let first_visible_line = self.log.len().saturating_sub(log.height as usize - 2);
        frame.render_widget(
            List::new(self.log[first_visible_line..].iter().map(String::as_str))
                .block(Block::bordered()),
            log,
        );
    }
}
