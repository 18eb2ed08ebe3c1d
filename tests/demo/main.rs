//! `cargo run --example demo` records the screen, and writes the manual's pictures under docs/.

#[path = "../support/driver.rs"]
mod driver;
mod shapes;

use std::collections::BTreeMap;
use std::{fs, io};

use perceptron::tui::{Colours, Start, Theme};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::driver::{Driver, build_setup};
use crate::shapes::{BACKGROUND_COLOUR, CELL_HEIGHT, CELL_WIDTH, Mark};

const ANIMATION_SIZE: Size = Size::new(100, 30);
const STILL_SIZE: Size = Size::new(120, 40);
const FRAMES_PER_SECOND: f64 = 16.0;
/// How many frames the ending stays up.
const FINAL_FRAME_COUNT: usize = 48;

fn main() -> io::Result<()> {
    fs::write(
        "docs/demo.svg",
        record_animation(&record_frames(open("blobs", ANIMATION_SIZE))),
    )?;
    fs::write("docs/proof.svg", record_still("blobs", "G 4"))?;
    fs::write("docs/digits.svg", record_still("digits", "n n n n n n"))?;
    fs::write(
        "docs/run.svg",
        record_still("noisy", &("] ".repeat(30) + "3")),
    )
}

fn open(sample: &str, size: Size) -> Driver {
    let theme = Theme {
        colours: Colours::True,
        ..Theme::default()
    };
    let mut driver = Driver::start(Start::Playback(Box::new(build_setup(sample, ""))), theme);
    driver.resize(size.width, size.height);
    driver
}

fn record_still(sample: &str, keys: &str) -> String {
    let mut driver = open(sample, STILL_SIZE);
    let frame = driver.press(keys).wait(1.0).frame();
    build_document(&shapes::draw(&shapes::list_marks(frame)), STILL_SIZE)
}

fn record_frames(mut driver: Driver) -> Vec<Buffer> {
    let mut frames = Vec::new();
    while driver.app.next_change_time().is_some() {
        frames.push(driver.frame().clone());
        driver.wait(FRAMES_PER_SECOND.recip());
    }
    frames.extend(vec![driver.frame().clone(); FINAL_FRAME_COUNT]);
    frames
}

/// Marks that come and go together share one animation, which keeps the file small.
fn record_animation(frames: &[Buffer]) -> String {
    let mut frames_by_mark = BTreeMap::<Mark, Vec<usize>>::new();
    for (index, frame) in frames.iter().enumerate() {
        for mark in shapes::list_marks(frame) {
            frames_by_mark.entry(mark).or_default().push(index);
        }
    }
    // All grounds come first, so that none covers a symbol.
    let mut groups = BTreeMap::<(bool, usize, usize), Vec<Mark>>::new();
    for (mark, visible) in frames_by_mark {
        for frame_span in visible.chunk_by(|a, b| a + 1 == *b) {
            let key = (
                mark.symbol.is_some(),
                frame_span[0],
                frame_span[0] + frame_span.len(),
            );
            groups.entry(key).or_default().push(mark.clone());
        }
    }
    let seconds = frames.len() as f64 / FRAMES_PER_SECOND;
    let mut body = String::new();
    for ((_, first, end), marks) in groups {
        let from = first as f64 / frames.len() as f64;
        let to = end as f64 / frames.len() as f64;
        let initial_opacity = if first == 0 { "" } else { r#" opacity="0""# };
        body += &format!(
            r#"<g{initial_opacity}><animate attributeName="opacity" values="0;1;0" keyTimes="0;{from:.4};{to:.4}" calcMode="discrete" dur="{seconds}s" repeatCount="indefinite"/>{}</g>"#,
            shapes::draw(&marks)
        );
        body.push('\n');
    }
    build_document(&body, ANIMATION_SIZE)
}

fn build_document(body: &str, size: Size) -> String {
    let width = size.width * CELL_WIDTH + 20;
    let height = size.height * CELL_HEIGHT + 20;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-10 -10 {width} {height}" width="{width}" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="16" stroke-linecap="round"><rect x="-10" y="-10" width="{width}" height="{height}" rx="8" fill="{BACKGROUND_COLOUR}"/>{body}</svg>
"#
    )
}
