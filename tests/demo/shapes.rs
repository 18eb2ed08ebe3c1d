//! Cells as SVG. Dots, bars and lines become shapes, so that they look right whatever fonts the reader has.

use std::collections::BTreeMap;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};

pub const CELL_WIDTH: u16 = 10;
pub const CELL_HEIGHT: u16 = 20;
pub const BACKGROUND_COLOUR: &str = "#08090c";
const FOREGROUND_COLOUR: &str = "#e4e4e4";
/// The column and row of the dot that each bit of a braille letter stands for.
const BRAILLE_DOTS: [(u16, u16); 8] = [
    (0, 0),
    (0, 1),
    (0, 2),
    (1, 0),
    (1, 1),
    (1, 2),
    (0, 3),
    (1, 3),
];

/// A cell's symbol, or its ground.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub symbol: Option<char>,
    y: u16,
    x: u16,
    colour: String,
    is_bold: bool,
}

pub fn list_marks(frame: &Buffer) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (position, cell) in frame.area.positions().zip(&frame.content) {
        let mut foreground = format_hex_colour(cell.fg, FOREGROUND_COLOUR);
        let mut background = format_hex_colour(cell.bg, BACKGROUND_COLOUR);
        if cell.modifier.contains(Modifier::REVERSED) {
            std::mem::swap(&mut foreground, &mut background);
        }
        let mark = Mark {
            symbol: None,
            y: position.y * CELL_HEIGHT,
            x: position.x * CELL_WIDTH,
            colour: background,
            is_bold: false,
        };
        if mark.colour != BACKGROUND_COLOUR {
            marks.push(mark.clone());
        }
        if cell.symbol() != " " {
            let is_bold = cell.modifier.contains(Modifier::BOLD);
            marks.push(Mark {
                symbol: cell.symbol().chars().next(),
                colour: foreground,
                is_bold,
                ..mark
            });
        }
    }
    marks.sort();
    marks
}

fn format_hex_colour(colour: Color, default: &str) -> String {
    let get_channel_level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [r, g, b] = match colour {
        Color::Rgb(r, g, b) => [r, g, b],
        Color::Indexed(index @ 232..) => [8 + 10 * (index - 232); 3],
        Color::Indexed(index @ 16..) => {
            [36, 6, 1].map(|position| get_channel_level((index - 16) / position % 6))
        }
        _ => return default.into(),
    };
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// The width and the path of a symbol that is made of strokes.
fn list_strokes(symbol: char, x: u16, y: u16) -> Option<(u8, String)> {
    let left = format!("M{x} {}", y + 10);
    let top = format!("M{} {y}", x + 5);
    let bottom = format!("M{} {}", x + 5, y + 20);
    Some(match symbol {
        '─' => (1, left + "h10"),
        '━' => (3, left + "h10"),
        '╸' => (3, left + "h5"),
        '│' => (1, top + "v20"),
        '┤' => (1, top + "v20m0-10h-5"),
        '╰' => (1, top + "q0 10 5 10"),
        '╯' => (1, top + "q0 10-5 10"),
        '╭' => (1, bottom + "q0-10 5-10"),
        '╮' => (1, bottom + "q0-10-5-10"),
        '\u{2800}'..='\u{28ff}' => {
            let mut path = String::new();
            for (bit, (column, row)) in BRAILLE_DOTS.into_iter().enumerate() {
                if symbol as u32 >> bit & 1 == 1 {
                    path += &format!("M{} {}h0", x + 2 + 5 * column, y + 2 + 5 * row);
                }
            }
            (4, path)
        }
        _ => return None,
    })
}

pub fn draw(marks: &[Mark]) -> String {
    let mut boxes = BTreeMap::<(bool, &str), String>::new();
    let mut paths = BTreeMap::<(&str, u8), String>::new();
    let mut texts = BTreeMap::<(u16, &str, bool), Vec<(u16, char)>>::new();
    let is_same_background_run = |a: &Mark, b: &Mark| {
        b.symbol.is_none()
            && (a.symbol, a.y, a.x + CELL_WIDTH, &a.colour) == (None, b.y, b.x, &b.colour)
    };
    for run in marks.chunk_by(is_same_background_run) {
        let Mark {
            symbol,
            x,
            y,
            ref colour,
            is_bold,
        } = run[0];
        let width = run.len() as u16 * CELL_WIDTH;
        match symbol {
            None => {
                *boxes.entry((false, colour)).or_default() +=
                    &format!("M{x} {y}h{width}v20h-{width}")
            }
            Some('▀') => {
                *boxes.entry((true, colour)).or_default() += &format!("M{x} {y}h10v10h-10")
            }
            Some(symbol) => match list_strokes(symbol, x, y) {
                Some((width, path)) => *paths.entry((colour, width)).or_default() += &path,
                None => texts
                    .entry((y + 16, colour, is_bold))
                    .or_default()
                    .push((x, symbol)),
            },
        }
    }
    let mut svg = String::new();
    for ((_, colour), path) in boxes {
        svg += &format!(r#"<path shape-rendering="crispEdges" fill="{colour}" d="{path}"/>"#);
    }
    for ((colour, width), path) in paths {
        svg +=
            &format!(r#"<path fill="none" stroke="{colour}" stroke-width="{width}" d="{path}"/>"#);
    }
    for ((y, colour, is_bold), mut characters) in texts {
        characters.sort();
        let x_positions: Vec<String> = characters.iter().map(|(x, _)| x.to_string()).collect();
        let text = svg::node::Text::new(
            characters
                .iter()
                .map(|(_, character)| character)
                .collect::<String>(),
        );
        let weight = if is_bold {
            r#" font-weight="bold""#
        } else {
            ""
        };
        svg += &format!(
            r#"<text x="{}" y="{y}" fill="{colour}"{weight}>{text}</text>"#,
            x_positions.join(" ")
        );
    }
    svg
}
