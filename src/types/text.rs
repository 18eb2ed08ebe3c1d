//! Sanitizes untrusted text, and provides formatting helpers for messages.

use std::fmt::{self, Display};

use csv::{QuoteStyle, WriterBuilder};
use std::path::Path;

use serde::Serialize;

/// Untrusted text. It is displayed with control codes escaped, so it cannot inject terminal escape sequences.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SafeText(String);

impl SafeText {
    /// The textbook's name for a feature: x(1) for index 0.
    pub fn from_feature_index(index: usize) -> Self {
        Self(format!("x({})", index + 1))
    }

    pub fn raw(&self) -> &str {
        &self.0
    }
}

impl From<&str> for SafeText {
    /// Truncates `text` to 2,000 characters, which only malformed input exceeds.
    fn from(text: &str) -> Self {
        Self(text.chars().take(2_000).collect())
    }
}

impl From<String> for SafeText {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<&Path> for SafeText {
    fn from(path: &Path) -> Self {
        Self::from(&*path.to_string_lossy())
    }
}

impl Display for SafeText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&escape_control_codes(&self.0))
    }
}

/// Escapes control codes, Unicode line separators, bidirectional controls, and characters that XML forbids.
pub fn escape_control_codes(text: &str) -> String {
    let mut escaped_text = String::with_capacity(text.len());
    for char in text.chars() {
        if char.is_control()
            || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
        {
            escaped_text.extend(char.escape_default());
        } else {
            escaped_text.push(char);
        }
    }
    escaped_text
}

/// Formats `count` with the singular or plural of `noun`: `1 epoch`, `2 epochs`.
pub fn pluralize<N: Display>(count: N, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// Joins the first `max_count` of `items` with commas, and appends an ellipsis if there are more.
pub fn join_truncated(items: impl IntoIterator<Item = impl Display>, max_count: usize) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(max_count);
    let mut texts: Vec<_> = first.map(|item| item.to_string()).collect();
    texts.extend(items.next().map(|_| "...".into()));
    texts.join(", ")
}

/// Quotes `text` if it contains a comma, a semicolon or a quote.
pub fn quote_csv_cell(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    // Some spreadsheets split at semicolons.
    let style = if text.contains(';') {
        QuoteStyle::Always
    } else {
        QuoteStyle::Necessary
    };
    let mut writer = WriterBuilder::new()
        .buffer_capacity(64)
        .quote_style(style)
        .from_writer(Vec::new());
    // Writing to a vector cannot fail.
    let _ = writer.write_record([text]);
    let record = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&record)
        .trim_end_matches('\n')
        .into()
}
