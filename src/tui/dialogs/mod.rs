//! The modal dialogs, one per module, each with its state and rendering.

mod chooser;
mod form;
mod list;
mod page;
mod picker;
mod prompt;
mod text_field;

pub use self::chooser::Chooser;
pub use self::form::Form;
pub use self::list::{build_menu, draw_list, move_index};
pub use self::page::Page;
pub use self::picker::Picker;
pub use self::prompt::{Confirmation, Prompt, PromptKind};
pub use self::text_field::TextField;
use super::keys::{self, KeyTable, Menu};
use super::layout::Layout;
use super::tour;
use crate::exercise::TopicSet;
use crate::tui::draw::Pane;
use crate::tui::draw::text::{
    FRAME_HEIGHT, FRAME_WIDTH, build_titled_frame, truncate_to_width, wrap_paragraph,
};
use crate::tui::palette::{CURRENT, KEY, bold};

pub enum Dialog {
    Page(Page),
    /// The tour's chapter list, with the cursor index.
    Chapters(usize),
    /// The list of exercise topics, with the cursor index.
    Topics(usize),
    Open(Picker),
    Choose(Box<Chooser>),
    Settings(Form),
    Prompt(Prompt),
    Confirm(Confirmation),
}

impl Dialog {
    pub fn keys(&self) -> KeyTable<Menu> {
        match self {
            Self::Page(_) => keys::PAGE,
            Self::Chapters(_) | Self::Topics(_) => keys::CHAPTERS,
            Self::Open(_) => keys::PICKER,
            Self::Choose(_) => keys::CHOOSER,
            Self::Settings(_) => keys::FORM,
            Self::Prompt(_) => keys::PROMPT,
            Self::Confirm(_) => keys::CONFIRMATION,
        }
    }

    fn title(&self) -> String {
        match self {
            Self::Page(page) => page.title.clone(),
            Self::Chapters(_) => "chapters".into(),
            Self::Topics(_) => "topics".into(),
            Self::Open(_) => "open".into(),
            Self::Choose(chooser) => chooser.title(),
            Self::Settings(_) => "settings".into(),
            Self::Prompt(prompt) => prompt.title().into(),
            Self::Confirm(confirmation) => confirmation.title().into(),
        }
    }

    /// Draws the dialog. `message` is the error from the last attempt, if any.
    pub fn draw(&self, mut pane: Pane, message: Option<&str>, layout: &Layout) {
        pane.area = match self {
            Self::Page(page) => page.compute_area(layout),
            // Keep the plot visible if the window is wide enough.
            Self::Chapters(_) | Self::Topics(_) | Self::Open(_) | Self::Settings(_) => {
                layout.side_or_body_area()
            }
            Self::Choose(_) | Self::Prompt(_) | Self::Confirm(_) => layout.body,
        };
        let width = pane.width() - FRAME_WIDTH;
        let message = message.map_or_default(|item| wrap_paragraph(item, width, bold(CURRENT)));
        if matches!(self, Self::Prompt(_) | Self::Confirm(_)) {
            pane.area = pane.take_bottom(FRAME_HEIGHT + 1 + message.len()).area;
        }
        pane.draw_frame(
            build_titled_frame(&truncate_to_width(&self.title(), width)).border_style(KEY),
        );
        pane.take_bottom(message.len().min(pane.height() - 1))
            .write(message);
        match self {
            Self::Page(page) => page.draw(pane),
            Self::Chapters(cursor) => {
                let chapters = (1..).zip(tour::list_chapters());
                let titles = chapters.map(|(number, (_, title))| format!("{number:>3} {title}"));
                draw_list(pane, build_menu(titles), *cursor);
            }
            Self::Topics(cursor) => {
                let titles = TopicSet::list_all()
                    .map(|topics| format!("{:<11} {}", topics.name(), topics.title()));
                draw_list(pane, build_menu(titles), *cursor);
            }
            Self::Open(picker) => picker.draw(pane),
            Self::Choose(chooser) => chooser.draw(pane),
            Self::Settings(form) => form.draw(pane),
            Self::Prompt(prompt) => pane.draw(prompt.field.format_line(width)),
            Self::Confirm(confirmation) => pane.draw(confirmation.format_line(width)),
        }
    }
}
