//! The file picker, which lists the samples and the data files in the current directory.

use std::path::PathBuf;

use super::list::{build_menu, draw_description, draw_list, find_by_initial, move_index};
use crate::data::{Source, samples};
use crate::tui::draw::Pane;
use crate::tui::keys::Input;
use crate::tui::palette::TEXT;

pub struct Picker {
    /// Each source with its description.
    entries: Vec<(Source, String)>,
    pub cursor: usize,
}

impl Picker {
    pub fn new(files: Vec<PathBuf>, cursor: usize) -> Self {
        let samples = samples::ALL
            .iter()
            .map(|sample| (Source::Sample(sample), sample.description()));
        let files = files
            .into_iter()
            .map(|path| (Source::File(path), "A file in this directory.".into()));
        let entries: Vec<_> = samples.chain(files).collect();
        Self {
            cursor: move_index(cursor, 0, entries.len()),
            entries,
        }
    }

    pub fn jump_to_initial(&mut self, input: &Input) {
        self.cursor = find_by_initial(self.cursor, input, self.entries.len(), |index| {
            self.entries[index].0.to_string()
        });
    }

    pub fn move_by(&mut self, offset: isize) {
        self.cursor = move_index(self.cursor, offset, self.entries.len());
    }

    pub fn selected(&self) -> Source {
        self.entries[self.cursor].0.clone()
    }

    pub fn draw(&self, mut pane: Pane) {
        draw_description(&mut pane, &self.entries[self.cursor].1, 7, TEXT);
        let names = self.entries.iter().map(|(source, _)| match source {
            Source::File(_) => format!(" ./{source}"),
            _ => format!(" {source}"),
        });
        draw_list(pane, build_menu(names), self.cursor);
    }
}
