//! The guided tour: its cards, defined in `cards.json`, and the user's progress through them.

use std::collections::HashMap;
use std::sync::LazyLock;

use ratatui::text::Line;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::data::{Source, samples};
use crate::tui::draw::markup;
use crate::tui::theme::Theme;

static CARDS: LazyLock<Vec<Card>> =
    LazyLock::new(|| serde_json::from_str(include_str!("cards.json")).unwrap_or_default());
/// The small datasets that only the tour uses, by name.
static DATASETS: LazyLock<HashMap<&str, &RawValue>> =
    LazyLock::new(|| serde_json::from_str(include_str!("datasets.json")).unwrap_or_default());

/// One step of the tour: a state of a run, its text and an optional task. Keys are given as characters.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Card {
    /// The chapter title, on the first card of each chapter.
    pub chapter: Option<String>,
    /// The name of a sample, or of a dataset in `datasets.json`. An exercise brings its own data.
    data: String,
    pub options: Map<String, Value>,
    /// The keys that set up the card's state without animation. The keys in `plays` follow, and are animated.
    pub keys: String,
    pub plays: String,
    /// The playback keys that the text names. All others are inactive.
    pub accepts: String,
    /// The optional parts of the screen that are visible.
    pub shows: Vec<Element>,
    /// A point to mark that is not a row.
    pub point: Option<[f64; 2]>,
    text: String,
    pub task: Option<Task>,
    /// The text that replaces `text` when the task is complete.
    then: String,
}

/// A part of the screen that is hidden until a card has introduced it.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Element {
    /// The state, the epoch and the update count in the header.
    Counters,
    MisclassifiedCount,
    /// The lines below the plot.
    Arithmetic,
    Log,
    View,
    /// A highlight on the next row to be visited.
    NextRow,
    /// w and the current row, as arrows from the origin.
    Vectors,
    /// The rows move to their positions from those on the previous card.
    Transition,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Move the boundary until no row is misclassified.
    Move,
    /// Compute this many visits by hand.
    Visits(usize),
    Exercise {
        topic: String,
        seed: u64,
    },
}

pub struct Tour {
    pub index: usize,
    /// Present once the card's task is complete.
    pub completion: Option<Completion>,
}

#[derive(Clone, Copy)]
pub enum Completion {
    Solved,
    SolutionShown,
}

pub fn get_cards() -> &'static [Card] {
    &CARDS
}

impl Card {
    pub fn find_source(&self) -> Option<Source> {
        match DATASETS.get(&*self.data) {
            Some(json) => Some(Source::InMemory {
                name: self.data.clone(),
                json: json.get().as_bytes().into(),
            }),
            None => samples::find_sample(&self.data).map(Source::Sample),
        }
    }
}

/// Returns the index of each chapter's first card, with the chapter's title.
pub fn list_chapters() -> impl Iterator<Item = (usize, &'static str)> {
    get_cards()
        .iter()
        .enumerate()
        .filter_map(|(index, card)| Some((index, card.chapter.as_deref()?)))
}

impl Tour {
    pub fn card(&self) -> &'static Card {
        &get_cards()[self.index]
    }

    pub fn pending_task(&self) -> Option<&'static Task> {
        self.card()
            .task
            .as_ref()
            .filter(|_| self.completion.is_none())
    }

    /// Returns the current chapter's 0-based index and its title.
    pub fn chapter(&self) -> (usize, &'static str) {
        let started_chapters = list_chapters().take_while(|(first, _)| *first <= self.index);
        started_chapters
            .map(|(_, title)| title)
            .enumerate()
            .last()
            .unwrap_or_default()
    }

    /// Formats the card number and the card count, such as `3/32`.
    pub fn format_position(&self) -> String {
        format!("{}/{}", self.index + 1, get_cards().len())
    }

    pub fn format_lines(&self, width: usize, theme: Theme) -> Vec<Line<'static>> {
        let card = self.card();
        let text = match self.completion {
            None => card.text.clone(),
            Some(Completion::Solved) => format!("[g:Done.] {}", card.then),
            Some(Completion::SolutionShown) => card.then.clone(),
        };
        theme
            .spell_out_symbols(&text)
            .lines()
            .flat_map(|paragraph| markup::parse_lines(paragraph, width))
            .collect()
    }
}
