//! Notes on what was inferred about a file, and which parts of it are unused.

use std::fmt::{self, Display};

use crate::types::{Classes, SafeText, join_truncated, pluralize};

/// A one-line message for the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Schema(SchemaSummary),
    /// Each pair is a spelling in the label, and the class that it was merged into.
    MergedSpellings(Vec<[SafeText; 2]>),
    Omissions(Vec<Omission>),
    /// The omissions of another file, such as the test set.
    OtherFileOmissions(SafeText, Vec<Omission>),
}

/// The resolved schema, with columns identified by their titles.
#[derive(Clone, Debug, PartialEq)]
pub struct SchemaSummary {
    pub label: String,
    pub reason: LabelReason,
    pub classes: Classes,
    pub feature_count: usize,
    pub features: String,
    pub is_transposed: bool,
    pub has_decimal_commas: bool,
    pub has_percent: bool,
}

/// A part of a file that is not in the dataset.
#[derive(Clone, Debug, PartialEq)]
pub enum Omission {
    Rows {
        count: usize,
        reason: SkipReason,
        /// The line or record numbers of the first few rows.
        locations: String,
    },
    /// The location of a first row that is a line of counts or a header.
    FirstLine(String),
    Columns(Vec<(String, Exclusion)>),
    /// The numbers of the lines above the data that are not the header.
    Titles(Vec<usize>),
    /// The line number of a final single-cell line, such as `END`.
    EndMarker(u32),
    Comments(usize),
    Keys(Vec<SafeText>),
    Sheets(Vec<SafeText>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkipReason {
    MissingValue,
    Malformed,
    OtherClass,
}

/// Why a column is the label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelReason {
    Flag,
    Format,
    Name,
    Last,
    First,
    OnlyOne,
}

/// Why a column is not a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exclusion {
    NotChosen,
    Text,
    RowNumbers,
    PartOfLabel,
    BiasInput,
}

impl Note {
    /// Whether some of a file's content is not in the dataset.
    pub fn is_omission(&self) -> bool {
        !matches!(self, Self::Schema(_))
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let omissions = match self {
            Self::Schema(summary) => return summary.fmt(out),
            Self::MergedSpellings(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|[spelling, class]| format!("'{spelling}' as '{class}'"));
                return write!(
                    out,
                    "read {}; name both in --classes to keep them apart",
                    join_truncated(pairs, 4)
                );
            }
            Self::Omissions(omissions) => omissions,
            Self::OtherFileOmissions(file, omissions) => {
                write!(out, "in {file}, ")?;
                omissions
            }
        };
        let omissions: Vec<String> = omissions.iter().map(Omission::to_string).collect();
        out.write_str(&omissions.join("; "))
    }
}

impl Display for SchemaSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "label: {}, {}", self.label, self.reason)?;
        let classes = &self.classes;
        let named = classes
            .labels()
            .filter(|&label| classes.has_custom_name(label));
        if classes.is_binary() {
            let signs = named
                .map(|label| format!("{} is {}", classes.name_or_sign(label), label.sign_text()));
            let signs = join_truncated(signs, 2);
            if !signs.is_empty() {
                write!(out, " ({signs})")?;
            }
        } else {
            let names = join_truncated(named.map(|label| classes.name_or_sign(label)), 10);
            write!(out, " ({} classes: {names})", classes.count())?;
        }
        let count = pluralize(self.feature_count, "feature");
        write!(out, "; {count}: {}", self.features)?;
        if self.is_transposed {
            write!(out, ", with a point in each column")?;
        }
        if self.has_decimal_commas {
            write!(out, ", with decimal commas")?;
        }
        if self.has_percent {
            write!(out, ", with 5% read as 0.05")?;
        }
        Ok(())
    }
}

impl Display for Omission {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rows {
                count,
                reason,
                locations,
            } => {
                let rows = match reason {
                    SkipReason::MissingValue => pluralize(count, "row") + " with a missing value",
                    SkipReason::Malformed => pluralize(count, "malformed row"),
                    SkipReason::OtherClass => pluralize(count, "row") + " of other classes",
                };
                write!(out, "skipped {rows} ({locations})")
            }
            Self::FirstLine(location) => {
                write!(out, "skipped {location} as a line of counts or a header")
            }
            Self::Columns(columns) => {
                let count = pluralize(columns.len(), "column");
                let entries = columns
                    .iter()
                    .map(|(title, reason)| format!("{title}: {reason}"));
                write!(out, "ignored {count} ({})", join_truncated(entries, 4))?;
                if columns
                    .iter()
                    .any(|&(_, reason)| reason != Exclusion::NotChosen)
                {
                    write!(out, ", which --features can select")?;
                }
                Ok(())
            }
            Self::Titles(lines) => {
                let count = pluralize(lines.len(), "line");
                write!(
                    out,
                    "skipped {count} above the data (line {})",
                    join_truncated(lines, 3)
                )
            }
            Self::EndMarker(line) => write!(out, "skipped line {line} as an end marker"),
            Self::Comments(count) => write!(out, "skipped {}", pluralize(count, "comment line")),
            Self::Sheets(names) => {
                write!(out, "ignored other sheets ({})", join_truncated(names, 5))
            }
            Self::Keys(keys) => write!(out, "ignored unused keys ({})", join_truncated(keys, 5)),
        }
    }
}

impl Display for LabelReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Flag => "as chosen",
            Self::Format => "as the file says",
            Self::Name => "by its name",
            Self::Last => "the last column",
            Self::First => "the first column",
            Self::OnlyOne => "the only one that fits",
        })
    }
}

impl Display for Exclusion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotChosen => "not chosen",
            Self::Text => "text",
            Self::RowNumbers => "row numbers",
            Self::PartOfLabel => "part of the label",
            Self::BiasInput => "all ones, like the input of the bias",
        })
    }
}
