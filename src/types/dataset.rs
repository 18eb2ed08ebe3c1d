//! Defines a dataset: labelled points with their feature names, class names and metadata.

use std::sync::Arc;

use super::{Label, Points, SafeText, Weights};

#[derive(Clone, Debug)]
pub struct Dataset {
    pub name: SafeText,
    pub description: Option<SafeText>,
    pub features: Vec<SafeText>,
    pub classes: Classes,
    /// Display names for the classes, used only on the screen and in figures.
    pub legend: Option<Classes>,
    pub points: Arc<Points>,
    /// A common denominator of the features that were written as fractions, or 1.
    pub denominator: u64,
    /// The number of rows that were skipped as incomplete or malformed.
    pub skipped_rows: usize,
    /// The true boundary of generated data.
    pub target: Option<Weights>,
}

impl Dataset {
    pub fn display_classes(&self) -> &Classes {
        self.legend.as_ref().unwrap_or(&self.classes)
    }

    /// Creates a binary dataset with default feature and class names.
    pub fn from_points(name: &str, points: Points) -> Self {
        Self {
            name: name.into(),
            description: None,
            features: (0..points.feature_count())
                .map(SafeText::from_feature_index)
                .collect(),
            classes: Classes::from_signs(),
            legend: None,
            points: Arc::new(points),
            denominator: 1,
            skipped_rows: 0,
            target: None,
        }
    }
}

/// The name of each class in the file. There are at least two entries: in single-class data, one is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Classes(pub Vec<Option<SafeText>>);

impl Classes {
    pub fn from_signs() -> Self {
        Self(vec![Some("-1".into()), Some("1".into())])
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn is_binary(&self) -> bool {
        self.count() == 2
    }

    pub fn labels(&self) -> impl DoubleEndedIterator<Item = Label> + Clone + use<> {
        (0..self.count()).map(|index| Label(index as u8))
    }

    /// Returns the class after `label`, wrapping around.
    pub fn next_label(&self, label: Label) -> Label {
        Label(((label.index() + 1) % self.count()) as u8)
    }

    pub fn name(&self, label: Label) -> Option<&SafeText> {
        self.0[label.index()].as_ref()
    }

    /// Returns y as a number: the sign for two classes, and otherwise the 1-based class index.
    pub fn label_value(&self, label: Label) -> f64 {
        if self.is_binary() {
            label.sign()
        } else {
            f64::from(label.0) + 1.0
        }
    }

    pub fn name_or_sign(&self, label: Label) -> SafeText {
        let name = self.name(label).cloned();
        name.unwrap_or(label.sign_text().into())
    }

    /// Whether `label` has a name other than its sign.
    pub fn has_custom_name(&self, label: Label) -> bool {
        self.name(label)
            .is_some_and(|name| !self.is_binary() || name.raw().parse() != Ok(label.sign()))
    }

    /// Formats y: `+1` or `-1` for two classes, and otherwise the class name.
    pub fn format_label(&self, label: Label) -> String {
        match self.name(label) {
            Some(name) if !self.is_binary() => name.to_string(),
            _ => label.sign_text().into(),
        }
    }

    /// Like [`Self::format_label`], but appends any class name to the sign: `+1 (spam)`.
    pub fn format_legend(&self, label: Label) -> String {
        match self.name(label) {
            Some(name) if self.is_binary() && self.has_custom_name(label) => {
                format!("{} ({name})", label.sign_text())
            }
            _ => self.format_label(label),
        }
    }
}
