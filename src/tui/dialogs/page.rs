//! Scrollable text pages: the help, and the information on the dataset and the run.

use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::config::OutputTarget;
use crate::report::messages;
use crate::tui::draw::Pane;
use crate::tui::draw::text::{
    FRAME_HEIGHT, FRAME_WIDTH, Lines, format_key_line, pad_to_width, to_sentence, wrap_paragraph,
};
use crate::tui::keys::{self, Hints};
use crate::tui::layout::Layout;
use crate::tui::palette::TEXT;
use crate::tui::session::Session;
use crate::types::{join_truncated, pluralize};

const HELP_WIDTH: usize = 28;
const KEY_COLUMN_WIDTH: usize = 10 + HELP_WIDTH;
const PLOT_HELP: &str = "Each point is a row of the data, red or blue. The green line is the decision boundary: it classifies one side as red and the \
                       other as blue, and its arrow, w, points to red. A misclassified point has a bright background of the other colour. When \
                       the perceptron visits one, in yellow brackets, it moves the line. One visit to every row is an epoch.";

#[derive(Default)]
pub struct Page {
    pub title: String,
    paragraphs: Vec<String>,
    keys: Hints,
    /// The keys of a second page.
    more_keys: Hints,
    scroll_offset: usize,
}

impl Page {
    pub fn help() -> Self {
        let mut keys = keys::PLAYBACK_KEYS.help();
        let more_keys = keys.split_off(keys::COMMON_BINDING_COUNT);
        keys.push(("?".into(), "the other keys"));
        Self {
            title: "help".into(),
            paragraphs: vec![PLOT_HELP.into()],
            keys,
            more_keys,
            scroll_offset: 0,
        }
    }

    pub fn keys(mut keys: Hints) -> Self {
        keys.extend(keys::GLOBAL_KEYS.help());
        Self {
            title: "keys".into(),
            keys,
            ..Self::default()
        }
    }

    pub fn next(&self) -> Option<Self> {
        (!self.more_keys.is_empty()).then(|| Self::keys(self.more_keys.clone()))
    }

    pub fn about(session: &Session) -> Self {
        let loaded = &session.document.loaded;
        let data = &loaded.data;
        let run = session.run();
        let mut paragraphs = Vec::new();
        if let Some(result) = session.playback.result() {
            let advice = messages::build_advice(
                run,
                result,
                session.playback.analysis(),
                OutputTarget::Screen,
            );
            paragraphs.extend(advice.map(|advice| advice.to_string()));
            paragraphs.extend(messages::describe_near_ties(
                run.problem(),
                result,
                OutputTarget::Screen,
            ));
        }
        if let Some(description) = &data.description {
            let prefix = if session.document.has_overridden_settings() {
                "With its own settings, which are not those in force: "
            } else {
                ""
            };
            paragraphs.push(format!("{prefix}{description}"));
        }
        let mut counts = vec![0; data.classes.count()];
        for label in data.points.labels() {
            counts[label.index()] += 1;
        }
        let classes = data.classes.labels().map(|label| {
            let name = data.display_classes().format_legend(label);
            format!("{} of class {name}", counts[label.index()])
        });
        paragraphs.push(format!(
            "From {}: {}, {}. {}: {}.",
            loaded.source,
            pluralize(data.points.len(), "row"),
            join_truncated(classes, 30),
            pluralize(data.features.len(), "feature"),
            join_truncated(&data.features, 12)
        ));
        paragraphs.extend(
            loaded
                .notes
                .iter()
                .map(|note| to_sentence(&note.to_string())),
        );
        Self {
            title: data.name.to_string(),
            paragraphs,
            ..Self::default()
        }
    }

    /// Returns the page's area: beside the plot if it fits there, otherwise over it.
    pub fn compute_area(&self, layout: &Layout) -> Rect {
        match layout.side_or_body_area() {
            area if self.count_overflow_lines(area) == 0 => area,
            _ => layout.body,
        }
    }

    /// Returns the number of lines that do not fit in a frame of size `area`.
    fn count_overflow_lines(&self, area: Rect) -> usize {
        let lines = self.format_lines(usize::from(area.width) - FRAME_WIDTH);
        (lines.len() + FRAME_HEIGHT).saturating_sub(area.height.into())
    }

    pub fn scroll(&mut self, offset: isize, layout: Option<Layout>) {
        let overflow = layout.map_or(0, |layout| {
            self.count_overflow_lines(self.compute_area(&layout))
        });
        self.scroll_offset = self
            .scroll_offset
            .saturating_add_signed(offset)
            .min(overflow);
    }

    pub fn draw(&self, mut pane: Pane) {
        let lines = self.format_lines(pane.width()).into_iter();
        pane.write(lines.skip(self.scroll_offset).collect());
    }

    fn format_lines(&self, width: usize) -> Lines {
        let mut lines = Vec::new();
        for text in &self.paragraphs {
            lines.extend(wrap_paragraph(text, width.min(100), TEXT));
            lines.push(Line::default());
        }
        let column_count = (width / KEY_COLUMN_WIDTH).clamp(1, 2);
        let mut keys = vec![Line::default(); self.keys.len().div_ceil(column_count)];
        let height = keys.len();
        for (index, (names, help)) in self.keys.iter().enumerate() {
            keys[index % height].extend(format_key_line(names, &pad_to_width(help, HELP_WIDTH)));
        }
        lines.extend(keys);
        lines.pop_if(|line| line.width() == 0);
        lines
    }
}
