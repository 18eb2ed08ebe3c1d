//! Colours for dark and light terminals, with fallbacks to fewer colours and to ASCII.

use ratatui::buffer::Buffer;
use ratatui::style::Color;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::palette::{BORDER, CLASS_COLOURS, CURRENT, DIM, KEY, LINE, OLD_LINE};
use crate::types::Label;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Colours {
    None,
    /// The 16 ANSI colours.
    Basic,
    #[default]
    Indexed,
    /// Any 24-bit colour.
    True,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Background {
    #[default]
    Dark,
    Light,
    /// The terminal did not report its background, so a dark one is painted.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Charset {
    #[default]
    Unicode,
    /// Ambiguous-width characters such as ─ and · take two cells, so only ASCII, braille and wide characters are used.
    Unambiguous,
    Ascii,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Theme {
    pub colours: Colours,
    pub background: Background,
    pub charset: Charset,
}

/// Indexes into the 256-colour palette, for a dark and a light background.
type Pair = [u8; 2];

/// Each role's foreground in the 256-colour and 16-colour palettes. Yellow and green are reserved for the current row
/// and the boundary, so the classes avoid them.
const FOREGROUNDS: [(Color, Pair, Color); 12] = [
    (DIM, [246, 242], Color::Reset),
    (BORDER, [240, 249], Color::Reset),
    (LINE, [84, 28], Color::Green),
    (OLD_LINE, [35, 65], Color::Green),
    (CURRENT, [221, 130], Color::Yellow),
    (KEY, [80, 31], Color::Cyan),
    (CLASS_COLOURS[0], [117, 26], Color::LightBlue),
    (CLASS_COLOURS[1], [210, 160], Color::LightRed),
    (CLASS_COLOURS[2], [255, 236], Color::Reset),
    (CLASS_COLOURS[3], [213, 127], Color::LightMagenta),
    (CLASS_COLOURS[4], [123, 23], Color::LightCyan),
    (CLASS_COLOURS[5], [215, 94], Color::Yellow),
];

/// A background colour, in the 256-colour palette and as 24-bit RGB.
type BackgroundColours = (Pair, [u32; 2]);

/// The background of each class's decision region.
const REGION_BACKGROUNDS: [BackgroundColours; 6] = [
    ([17, 189], [0x0c1a38, 0xe2ecff]),
    ([52, 224], [0x301012, 0xffe8e6]),
    ([237, 254], [0x262626, 0xececec]),
    ([53, 225], [0x2c1034, 0xf8e4fb]),
    ([23, 195], [0x082a2c, 0xdcf5f3]),
    ([58, 230], [0x2e2008, 0xfff3d6]),
];

/// The background of a misclassified row, by predicted class.
const MISCLASSIFIED_BACKGROUNDS: [BackgroundColours; 6] = [
    ([20, 153], [0x2149a8, 0xa5c4ff]),
    ([124, 217], [0xa0282c, 0xffb0aa]),
    ([239, 251], [0x4a4a4a, 0xc8c8c8]),
    ([90, 219], [0x6c2480, 0xeeb4f6]),
    ([24, 123], [0x0c5458, 0x92e2dc]),
    ([94, 222], [0x644410, 0xffd680]),
];

/// For −1 and +1, the backgrounds for increasing score magnitudes.
const SCORE_BACKGROUNDS: [[BackgroundColours; 3]; 2] = [
    [
        REGION_BACKGROUNDS[0],
        ([17, 189], [0x142c60, 0xd0e0ff]),
        ([18, 153], [0x1d4090, 0xbdd3ff]),
    ],
    [
        REGION_BACKGROUNDS[1],
        ([52, 224], [0x521a1c, 0xffd6d2]),
        ([88, 217], [0x7a2426, 0xffc4bf]),
    ],
];
/// The score magnitudes at which the next shade begins.
const SHADE_STEPS: [f64; 2] = [0.25, 0.55];

impl Theme {
    pub fn is_ascii(self) -> bool {
        self.charset == Charset::Ascii
    }

    pub fn has_background_colours(self) -> bool {
        self.colours >= Colours::Indexed
    }

    /// Returns whether two-colour half blocks can be used as pixels.
    pub fn has_pixels(self) -> bool {
        self.has_background_colours() && self.charset == Charset::Unicode
    }

    /// Returns whether misclassified rows and decision regions must be marked by shapes and text instead of colour.
    pub fn is_monochrome(self) -> bool {
        !self.has_background_colours() || self.is_ascii()
    }

    /// Spells out the mathematical symbols in `text` that the terminal cannot show, and that need several characters.
    pub fn spell_out_symbols(self, text: &str) -> String {
        let spellings = [('²', "^2"), ('≤', "<="), ('≥', ">="), ('√', "sqrt ")];
        let missing = spellings
            .into_iter()
            .filter(|&(symbol, _)| !self.can_show(symbol));
        missing.fold(text.into(), |text, (symbol, spelling)| {
            text.replace(symbol, spelling)
        })
    }

    /// Returns the assignment arrow and the result arrow.
    pub fn arrows(self) -> [&'static str; 2] {
        if self.charset == Charset::Unicode {
            ["←", "→"]
        } else {
            ["<-", "->"]
        }
    }

    fn select_for_background<T: Copy>(self, [dark, light]: [T; 2]) -> T {
        if self.background == Background::Light {
            light
        } else {
            dark
        }
    }

    /// Maps the palette colour `role` to a terminal colour. Any other colour is returned unchanged.
    fn resolve_foreground(self, role: Color) -> Color {
        let Some(&(_, pair, basic)) = FOREGROUNDS
            .iter()
            .find(|(entry_role, ..)| *entry_role == role)
        else {
            return role;
        };
        match self.colours {
            Colours::None => Color::Reset,
            Colours::Basic => basic,
            Colours::Indexed | Colours::True => Color::Indexed(self.select_for_background(pair)),
        }
    }

    /// Returns the background of the decision region of `label`.
    pub fn select_region_background(self, label: Label) -> Color {
        self.compute_background_colour(REGION_BACKGROUNDS[label.index() % REGION_BACKGROUNDS.len()])
    }

    /// Returns a binary decision region's background, shaded by the score magnitude `height`, from 0 to 1.
    pub fn score_background(self, label: Label, height: f64) -> Color {
        self.compute_background_colour(
            SCORE_BACKGROUNDS[label.index()][SHADE_STEPS.partition_point(|&step| step <= height)],
        )
    }

    /// Returns the background of a row that is misclassified as `label`.
    pub fn select_misclassified_background(self, label: Label) -> Color {
        self.compute_background_colour(
            MISCLASSIFIED_BACKGROUNDS[label.index() % MISCLASSIFIED_BACKGROUNDS.len()],
        )
    }

    /// Returns the background of the feasible region in weight space.
    pub fn feasible_background(self) -> Color {
        self.compute_background_colour(([235, 194], [0x0a2818, 0xdcf8dc]))
    }

    /// Returns the background of the margin band.
    pub fn margin_background(self) -> Color {
        self.compute_background_colour(([234, 255], [0x1a1a1a, 0xf2f2f2]))
    }

    fn compute_background_colour(self, (indexed, true_colours): BackgroundColours) -> Color {
        match self.colours {
            Colours::None | Colours::Basic => Color::Reset,
            Colours::Indexed => Color::Indexed(self.select_for_background(indexed)),
            Colours::True => Color::from_u32(self.select_for_background(true_colours)),
        }
    }

    /// Maps `value`, from −1 to 1, to blue if negative and red if positive, or to yellow if `is_current_row`.
    pub fn compute_pixel_colour(self, value: f64, is_current_row: bool) -> Color {
        let ramp = match value < 0.0 {
            _ if is_current_row => [
                [235, 58, 100, 136, 178, 221],
                [255, 230, 222, 214, 172, 130],
            ],
            true => [[235, 17, 19, 26, 33, 117], [255, 189, 153, 111, 69, 26]],
            false => [[235, 52, 88, 160, 203, 217], [255, 224, 217, 210, 203, 160]],
        };
        Color::Indexed(
            self.select_for_background(ramp)[((value.abs() * 5.0).round() as usize).min(5)],
        )
    }

    /// Replaces unsupported colours and characters. It runs last in a frame, so it covers every cell.
    pub fn apply_fallbacks(self, buffer: &mut Buffer) {
        let override_colours = self.override_colours();
        for cell in &mut buffer.content {
            cell.fg = self.resolve_foreground(cell.fg);
            if let Some([background, text]) = override_colours {
                if cell.bg == Color::Reset {
                    cell.bg = background;
                }
                if cell.fg == Color::Reset {
                    cell.fg = text;
                }
            }
            if let Some(char) = cell.symbol().chars().find(|&char| !self.can_show(char)) {
                cell.set_char(to_ascii(char));
            }
        }
    }

    /// Returns the background and text colours to force if the terminal's background is unknown.
    fn override_colours(self) -> Option<[Color; 2]> {
        match self.colours {
            _ if self.background != Background::Unknown => None,
            Colours::None => None,
            Colours::Basic => Some([Color::Black, Color::Gray]),
            Colours::Indexed | Colours::True => Some([Color::Indexed(16), Color::Indexed(254)]),
        }
    }

    fn can_show(self, char: char) -> bool {
        match self.charset {
            Charset::Unicode => true,
            Charset::Unambiguous => {
                matches!(char, '\0'..='~' | '\u{2800}'..='\u{28ff}') || char.width() == Some(2)
            }
            Charset::Ascii => char.is_ascii(),
        }
    }
}

fn to_ascii(char: char) -> char {
    match char {
        '─' | '−' => '-',
        '│' | '‖' => '|',
        '╭' | '╮' | '╰' | '╯' | '┤' | '┼' | '├' => '+',
        '━' | '╸' => '=',
        '·' | '×' => '*',
        '←' | '◂' => '<',
        '→' | '▸' => '>',
        '↑' => '^',
        '↓' => 'v',
        '≈' | '…' => '~',
        '✓' => '+',
        '✗' => 'x',
        'α' => 'a',
        'γ' => 'g',
        'Σ' => 'S',
        '▀' | '█' => '#',
        // Strip diacritics, so that é becomes e.
        _ => char.nfd().next().filter(char::is_ascii).unwrap_or('?'),
    }
}
