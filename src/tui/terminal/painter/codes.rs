//! Generates the shortest escape codes that move the cursor and set the colours.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use super::cells::{is_blank, is_covered};

const MODIFIERS: [(Modifier, &str); 3] = [
    (Modifier::BOLD, "1"),
    (Modifier::UNDERLINED, "4"),
    (Modifier::REVERSED, "7"),
];
const NAMED_COLOURS: [[Color; 8]; 2] = [
    [
        Color::Black,
        Color::Red,
        Color::Green,
        Color::Yellow,
        Color::Blue,
        Color::Magenta,
        Color::Cyan,
        Color::Gray,
    ],
    [
        Color::DarkGray,
        Color::LightRed,
        Color::LightGreen,
        Color::LightYellow,
        Color::LightBlue,
        Color::LightMagenta,
        Color::LightCyan,
        Color::White,
    ],
];
/// Moves down by 0, 1 or 2 lines. A line feed is shorter, but may imply a carriage return.
const CURSOR_DOWN_CODES: [&str; 3] = ["", "\x1b[B", "\x1b[2B"];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct CellStyle {
    /// The foreground colour, or `None` for blank cells, where it is irrelevant.
    foreground: Option<Color>,
    pub background: Color,
    modifier: Modifier,
}

impl CellStyle {
    pub fn from_cell(cell: &Cell) -> Self {
        if is_blank(cell) {
            Self {
                foreground: None,
                background: cell.bg,
                modifier: Modifier::empty(),
            }
        } else {
            Self {
                foreground: Some(cell.fg),
                background: cell.bg,
                modifier: cell.modifier,
            }
        }
    }

    /// Returns whether `cell` renders correctly in this style.
    pub fn matches(self, cell: &Cell) -> bool {
        if is_blank(cell) {
            self.background == cell.bg && self.modifier.difference(Modifier::BOLD).is_empty()
        } else {
            self == Self::from_cell(cell)
        }
    }
}

/// Buffers escape codes, and tracks the resulting cursor position and style.
#[derive(Default)]
pub struct Writer {
    output: String,
    cursor: Option<Position>,
    style: CellStyle,
}

impl Writer {
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.output)
    }

    pub fn len(&self) -> usize {
        self.output.len()
    }

    pub fn clear_screen(&mut self) {
        self.output += "\x1b[m\x1b[2J";
        self.cursor = None;
        self.style = CellStyle {
            foreground: Some(Color::Reset),
            ..CellStyle::default()
        };
    }

    /// Writes `cell` at `position`. `frame` is the complete target frame.
    pub fn write(&mut self, position: Position, cell: &Cell, style: CellStyle, frame: &Buffer) {
        self.move_to(position, frame);
        if !self.style.matches(cell) {
            self.set_style(style);
        }
        self.output += cell.symbol();
        // Terminals disagree on the width of rare characters, and on the cursor position after the last column.
        let is_cursor_known = position.x + 1 < frame.area.width && is_narrow(cell);
        self.cursor = is_cursor_known.then_some(Position {
            x: position.x + 1,
            ..position
        });
    }

    fn move_to(&mut self, to: Position, frame: &Buffer) {
        if self.cursor == Some(to) {
            return;
        }
        let mut codes = format!("\x1b[{};{}H", to.y + 1, to.x + 1);
        if let Some(from) = self.cursor
            && (from.y..from.y + 3).contains(&to.y)
        {
            let relative = CURSOR_DOWN_CODES[usize::from(to.y - from.y)].to_owned()
                + &self.encode_horizontal_move(from.x, to, frame);
            if relative.len() < codes.len() {
                codes = relative;
            }
        }
        self.output += &codes;
    }

    fn encode_horizontal_move(&self, from: u16, to: Position, frame: &Buffer) -> String {
        let gap = usize::from(from.abs_diff(to.x));
        if to.x < from {
            return if gap < 4 {
                "\x08".repeat(gap)
            } else {
                format!("\x1b[{gap}D")
            };
        }
        // Rewriting the cells of a short gap takes fewer bytes than a cursor movement.
        let mut skipped_positions = (from..to.x).map(|x| Position { x, ..to });
        if gap < 4
            && skipped_positions.all(|position| {
                frame[position].symbol().is_ascii()
                    && !is_covered(frame, position)
                    && self.style.matches(&frame[position])
            })
        {
            return (from..to.x).map(|x| frame[(x, to.y)].symbol()).collect();
        }
        if gap == 1 {
            "\x1b[C".into()
        } else {
            format!("\x1b[{gap}C")
        }
    }

    fn set_style(&mut self, target_style: CellStyle) {
        let mut codes = Vec::new();
        if !target_style.modifier.contains(self.style.modifier) {
            self.style = CellStyle {
                foreground: Some(Color::Reset),
                ..CellStyle::default()
            };
            codes.push("0".to_owned());
        }
        for (modifier, code) in MODIFIERS {
            if target_style.modifier.contains(modifier) && !self.style.modifier.contains(modifier) {
                codes.push(code.into());
            }
        }
        if let Some(foreground_colour) = target_style.foreground
            && target_style.foreground != self.style.foreground
        {
            codes.push(encode_colour(foreground_colour, 30));
        }
        if target_style.background != self.style.background {
            codes.push(encode_colour(target_style.background, 40));
        }
        self.style = CellStyle {
            foreground: target_style.foreground.or(self.style.foreground),
            ..target_style
        };
        self.output += &format!("\x1b[{}m", codes.join(";"));
    }
}

/// Returns the SGR parameters for `colour`. `base` is 30 for the foreground and 40 for the background.
pub fn encode_colour(colour: Color, base: usize) -> String {
    let named = NAMED_COLOURS
        .as_flattened()
        .iter()
        .position(|&named| named == colour);
    match (colour, named) {
        (Color::Indexed(index), _) => format!("{};5;{index}", base + 8),
        (Color::Rgb(r, g, b), _) => format!("{};2;{r};{g};{b}", base + 8),
        (_, Some(index @ ..8)) => (base + index).to_string(),
        (_, Some(index)) => (base + 60 + index - 8).to_string(),
        (_, None) => (base + 9).to_string(),
    }
}

/// Returns whether `cell` is known to be one column wide: ASCII, box drawing, a block element or braille.
fn is_narrow(cell: &Cell) -> bool {
    cell.symbol()
        .chars()
        .all(|char| matches!(char, ' '..='~' | '─'..='█' | '\u{2800}'..='\u{28ff}'))
}
