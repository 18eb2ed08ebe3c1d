//! The options of the run as a form, made from their definitions.

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::List;

use super::list::{draw_description, draw_list, move_index};
use super::text_field::TextField;
use crate::config::{
    ArithmeticMode, Config, Group, InvalidOption, Kernel, Keyword, Layer, OptionId, Origin,
};
use crate::learn::Problem;
use crate::tui::draw::Pane;
use crate::tui::draw::text::pad_to_width;
use crate::tui::keys::{Input, Key};
use crate::tui::palette::{CURRENT, DIM, KEY};
use crate::types::{Dataset, escape_control_codes};

const NAME_WIDTH: usize = 20;

pub struct Form {
    fields: Vec<(OptionId, TextField)>,
    cursor: usize,
    /// The first key that is typed replaces the value. After it, blanks and the side arrows belong to the text.
    is_typing: bool,
    /// The arithmetic of the open run.
    arithmetic: ArithmeticMode,
}

impl Form {
    pub fn new(config: &Config, problem: &Problem, selected_id: OptionId) -> Self {
        let data = &problem.data;
        let is_listed = |&id: &OptionId| {
            id.group() != Group::Screen
                && (is_applicable(id, config, data) || config.get(id) != id.default_setting())
        };
        let ids = OptionId::all().filter(is_listed);
        Self {
            cursor: ids.clone().position(|id| id == selected_id).unwrap_or(0),
            fields: ids
                .map(|id| (id, TextField::new(&config.get(id).text())))
                .collect(),
            is_typing: false,
            arithmetic: problem.arithmetic(),
        }
    }

    pub fn selected(&self) -> OptionId {
        self.fields[self.cursor].0
    }

    pub fn move_by(&mut self, offset: isize) {
        self.cursor = move_index(self.cursor, offset, self.fields.len());
        self.is_typing = false;
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// Goes to the next value worth trying.
    pub fn step_value(&mut self, offset: isize) {
        let (id, field) = &mut self.fields[self.cursor];
        let setting = id.parse(field.value()).unwrap_or(id.default_setting());
        *field = TextField::new(&setting.stepped(offset > 0).text());
    }

    pub fn handle_text_input(&mut self, input: &Input) {
        let (_, field) = &mut self.fields[self.cursor];
        if !self.is_typing && matches!(input, Input::Key(Key::Char(_)) | Input::Paste(_)) {
            *field = TextField::new("");
        }
        self.is_typing = true;
        field.handle_key(input);
    }

    /// Sets the options that have been changed. An empty field stands for the default.
    pub fn write_into(&self, config: &mut Config) -> Result<(), InvalidOption> {
        let mut changes = Layer::default();
        for (id, field) in &self.fields {
            let setting = if field.value().trim().is_empty() {
                id.default_setting()
            } else {
                id.parse(field.value())?
            };
            if setting != config.get(*id) {
                changes.0.push(setting);
            }
        }
        config.apply(&changes, Origin::Screen);
        Ok(())
    }

    pub fn draw(&self, mut pane: Pane) {
        let (id, _) = &self.fields[self.cursor];
        let mut help = match id {
    OptionId::ByHand => "Exact as on paper, or f64 as in a program; auto is exact for small data with short numbers",
    _ => id.help(),
}.to_owned();
        if !id.words().is_empty() && !id.is_switch() {
            help += &format!(": {}", id.words().join(", "));
        }
        draw_description(&mut pane, &help, 4, DIM);
        let list =
            List::new((0..self.fields.len()).map(|index| self.format_line(index, pane.width())));
        draw_list(pane, list, self.cursor);
    }

    fn format_line(&self, index: usize, width: usize) -> Line<'static> {
        let (id, field) = &self.fields[index];
        let value = match field.value() {
            "" => "-".into(),
            "auto" if *id == OptionId::ByHand => format!("auto ({})", self.arithmetic.text()),
            text => escape_control_codes(text),
        };
        let name = match id.group() {
            _ if *id == OptionId::ByHand => "arithmetic".into(),
            Group::Stopping => format!("stop: {}", id.name()),
            _ => id.name().into(),
        };
        let name = pad_to_width(&name, NAME_WIDTH - 2);
        if index != self.cursor {
            let is_default = field.value() == id.default_setting().text();
            return line![name, "  ", value.fg(if is_default { DIM } else { CURRENT })];
        }
        if self.is_typing {
            let mut line = line![name.fg(KEY).bold(), "  "];
            line.extend(field.format_line(width.saturating_sub(NAME_WIDTH)));
            return line;
        }
        let spans = [
            name.into(),
            "◂".into(),
            format!(" {value} ").reversed(),
            "▸".into(),
        ];
        Line::from_iter(spans.map(|span| span.fg(KEY).bold()))
    }
}

/// Whether an option can change a run on these data with this model.
fn is_applicable(id: OptionId, config: &Config, data: &Dataset) -> bool {
    let has_kernel = config.learning().kernel != Kernel::None;
    match id {
        // The dual form has a view of its own.
        OptionId::Dual => false,
        OptionId::Rivals => !data.classes.is_binary(),
        OptionId::Kernel | OptionId::Threshold => data.classes.is_binary(),
        OptionId::Lift => !has_kernel && data.features.len() == 2,
        OptionId::Init | OptionId::Keep => !has_kernel,
        _ => true,
    }
}
