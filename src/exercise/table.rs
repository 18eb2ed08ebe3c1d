//! A table of text, for the screen and for Markdown.

use crate::types::Points;
use crate::types::number::format_short;

pub struct TextTable {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            headings: headings.iter().map(|&heading| heading.into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Lists `points`, which must have two features and two classes.
    pub(super) fn from_rows(points: &Points) -> Self {
        let rows = points.rows().zip(1..).map(|((x, y), number)| {
            vec![
                format!("{number}"),
                format_short(x[0]),
                format_short(x[1]),
                y.sign_text().into(),
            ]
        });
        Self::new(&["row", "x1", "x2", "y"], rows)
    }

    pub(super) fn with_column(mut self, heading: &str, values: &[f64]) -> Self {
        self.headings.push(heading.into());
        for (row, &value) in self.rows.iter_mut().zip(values) {
            row.push(format_short(value));
        }
        self
    }
}
