//! An editable single-line text field.

use ratatui::macros::line;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tui_input::InputRequest;
use unicode_width::UnicodeWidthStr;

use crate::tui::keys::{Input, Key};
use crate::types::escape_control_codes;

/// The length limit in bytes. It fits any path, and bounds an accidental paste.
const MAX_LENGTH: usize = 4096;

pub struct TextField(tui_input::Input);

impl TextField {
    pub fn new(text: &str) -> Self {
        Self(tui_input::Input::new(text.into()))
    }

    pub fn value(&self) -> &str {
        self.0.value()
    }

    pub fn handle_key(&mut self, input: &Input) {
        let request = match input {
            Input::Paste(text) => {
                for char in text.trim().chars().take(MAX_LENGTH) {
                    self.insert(if char.is_whitespace() { ' ' } else { char });
                }
                return;
            }
            Input::Key(Key::Char(char)) => return self.insert(*char),
            Input::Key(Key::Backspace) => InputRequest::DeletePrevChar,
            Input::Key(Key::Delete) => InputRequest::DeleteNextChar,
            Input::Key(Key::Left) => InputRequest::GoToPrevChar,
            Input::Key(Key::Right) => InputRequest::GoToNextChar,
            Input::Key(Key::Home | Key::Ctrl('a')) => InputRequest::GoToStart,
            Input::Key(Key::End | Key::Ctrl('e')) => InputRequest::GoToEnd,
            Input::Key(Key::Ctrl('w')) => InputRequest::DeletePrevWord,
            Input::Key(Key::Ctrl('u')) => InputRequest::DeleteLine,
            _ => return,
        };
        self.0.handle(request);
    }

    fn insert(&mut self, char: char) {
        if self.value().len() < MAX_LENGTH {
            self.0.handle(InputRequest::InsertChar(char));
        }
    }

    /// Renders the text with a block cursor, scrolled to keep the cursor within `width`.
    pub fn format_line(&self, width: usize) -> Line<'static> {
        let mut chars = self.value().chars();
        let before =
            escape_control_codes(&chars.by_ref().take(self.0.cursor()).collect::<String>());
        let starts = before.char_indices().map(|(start, _)| start).rev();
        let start = starts
            .take_while(|&start| before[start..].width() < width)
            .last()
            .unwrap_or(before.len());
        let cursor = escape_control_codes(&chars.next().unwrap_or(' ').to_string());
        line![
            before[start..].to_owned(),
            Span::styled(cursor, Style::new().reversed()),
            escape_control_codes(chars.as_str()),
        ]
    }
}
