//! The result of schema inference where a table has more than one plausible schema.

use std::fmt::{self, Display};

use super::{MAX_ATTEMPTS, SchemaOverrides};
use crate::types::SafeText;

pub enum Inference<T> {
    Resolved(T),
    Ambiguous(Box<AmbiguousSchema>),
}

/// The table is usable, but only the user can say how.
#[derive(Clone, Debug)]
pub struct AmbiguousSchema {
    pub ambiguity: Ambiguity,
    /// The flags that were given.
    pub overrides: SchemaOverrides,
    /// The plausible schemas, the most likely first. Each includes `overrides`.
    pub candidates: Vec<SchemaOverrides>,
}

impl Display for AmbiguousSchema {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}; {}", self.ambiguity, self.ambiguity.fix())
    }
}

/// Columns are named by their titles, and rows by their lines.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Ambiguity {
    #[error("the label could be {}", .0.join(" or "))]
    SeveralLabels(Vec<String>),
    #[error("no column is clearly the label, among {0}")]
    NoClearLabel(String),
    #[error("{0}, although it is named like a label")]
    UnusableLabel(String),
    #[error(
        "no column is named like a label, and {0} may hold the labels, or the rows of one class"
    )]
    AlternativeList(SafeText),
    #[error("columns {0} may be one label in one-hot encoding")]
    OneHotLabel(String),
    #[error("{0} may be a row, or a header that numbers the columns")]
    NumberedHeader(String),
    #[error("only {location} has the class {name}, so it may be a typing error, among {classes}")]
    SingletonClass {
        name: String,
        location: String,
        classes: String,
    },
    #[error("no column beside the label holds numbers, but text can be one-hot encoded")]
    OnlyText,
    #[error("this needs two classes, but {label} has {count} classes: {classes}")]
    TooManyClasses {
        label: String,
        count: usize,
        classes: String,
    },
    #[error("{0} may be row numbers, which can leak the label")]
    RowNumbers(String),
    #[error("{feature} leaks the label, since it encodes the same classes as {label}")]
    LabelCopy { feature: String, label: String },
    #[error("{0} is a separate list beside the matrix of features, so it may not be a feature")]
    SeparateList(String),
    #[error("{feature} has expressions such as '{word}', which are not evaluated")]
    Expressions { feature: String, word: SafeText },
    #[error("{0} has numbers with a unit, which are not parsed as numbers")]
    Units(String),
    #[error("{feature} mixes numbers with words, such as '{word}' at {location}")]
    MixedColumn {
        feature: String,
        word: SafeText,
        location: String,
    },
    #[error("{0} is all -1, so it may be the input of a threshold, which replaces the bias")]
    ThresholdInput(String),
    #[error("most rows have a missing value ({locations}), most often in {column}")]
    MostRowsIncomplete { locations: String, column: String },
    /// The only malformed row, with its location and its defect.
    #[error("{0}")]
    MalformedRow(String),
}

impl Ambiguity {
    /// What to do on the command line.
    fn fix(&self) -> &'static str {
        match self {
            Self::SeveralLabels(_) => "choose one with --label",
            Self::NoClearLabel(_) => {
                "choose one with --label, or name a file of labels with --labels"
            }
            Self::UnusableLabel(_) => "put classes in it, or choose the label with --label",
            Self::AlternativeList(_) => "give each row its label, or choose a column with --label",
            Self::OneHotLabel(_) => "choose the range or one column with --label",
            Self::NumberedHeader(_) => {
                "skip it with --skip-invalid, or keep it by naming the --classes"
            }
            Self::TooManyClasses { .. } => {
                "choose two with --classes NEG,POS, or another column with --label"
            }
            Self::SingletonClass { .. } => "correct it, or name the classes with --classes",
            Self::Expressions { .. } => "write their values, or choose the columns with --features",
            Self::RowNumbers(_)
            | Self::LabelCopy { .. }
            | Self::SeparateList(_)
            | Self::OnlyText => "choose the columns with --features",
            Self::Units(_) => "remove the unit, or choose the columns with --features",
            Self::ThresholdInput(_) => {
                "keep it with --no-bias, or choose the columns with --features"
            }
            Self::MixedColumn { .. } | Self::MostRowsIncomplete { .. } => {
                "correct those cells, or choose other columns with --features"
            }
            Self::MalformedRow(_) => "correct it, or skip it with --skip-invalid",
        }
    }

    /// Only the first few `candidates` are evaluated, which keeps inference linear in the number of columns.
    pub(super) fn with_candidates(
        self,
        candidates: impl IntoIterator<Item = SchemaOverrides>,
    ) -> StepError {
        StepError::Ambiguous(self, candidates.into_iter().take(MAX_ATTEMPTS).collect())
    }
}

/// The result of one step of inference.
pub(super) type Step<T> = Result<T, StepError>;

/// Why a step of inference cannot continue.
pub(super) enum StepError {
    /// With candidates that may still be ambiguous or invalid.
    Ambiguous(Ambiguity, Vec<SchemaOverrides>),
    Invalid(anyhow::Error),
}

impl From<anyhow::Error> for StepError {
    fn from(error: anyhow::Error) -> Self {
        Self::Invalid(error)
    }
}

impl StepError {
    /// For a second file, such as a test set, whose schema is already fixed.
    pub fn into_error(self) -> anyhow::Error {
        match self {
            Self::Ambiguous(ambiguity, _) => anyhow::anyhow!("{ambiguity}; {}", ambiguity.fix()),
            Self::Invalid(error) => error,
        }
    }
}
