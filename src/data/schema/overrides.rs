//! The flags that override schema inference.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgAction, Args, ValueHint};
use encoding_rs::Encoding;

use super::Class;
use crate::data::table::{ColumnIndex, Table};
use crate::types::{SafeText, escape_control_codes, quote_csv_cell};

/// Under this alias, clap parses the list as one value.
type ClassNames = Vec<String>;

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Choosing data")]
pub struct SchemaOverrides {
    /// The column of classes, by name or by number from 1; a range such as 3-5 is a one-hot label
    #[arg(long, value_name = "COLUMN")]
    pub label: Option<String>,
    /// The columns to learn from: names, numbers, or ranges such as 2-10
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    pub features: Vec<String>,
    /// The classes to use, the -1 first; rest stands for all others
    #[arg(long, value_name = "A,B,...", value_parser = parse_classes, allow_hyphen_values = true)]
    pub classes: Option<ClassNames>,
    /// A file that holds a label for each row
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "label")]
    pub labels: Option<PathBuf>,
    /// Skip malformed lines, with a note
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(
        default_value = "false",
        default_missing_value = "true",
        hide_default_value = true,
        hide_possible_values = true
    )]
    pub skip_invalid: bool,
    /// The sheet of a workbook, if not the first with data
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// For text that is not UTF-8 and has no BOM, such as gbk or latin1
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Set in a candidate that needs `--no-bias`.
    #[arg(skip)]
    pub fixes_bias: bool,
}

impl SchemaOverrides {
    /// The columns that `--label` names. Several are a one-hot label.
    pub(super) fn find_label_columns(&self, table: &Table) -> Result<Option<Range<usize>>> {
        let Some(label) = &self.label else {
            return Ok(None);
        };
        let columns = find_columns(&ColumnIndex::new(table), "--label", label)?;
        if columns.len() > 1
            && let Some(column) = columns
                .clone()
                .find(|&column| !table.columns[column].is_numeric())
        {
            bail!(
                "--label {label} is a one-hot label, but {} holds no numbers; name one column",
                table.title(column)
            );
        }
        Ok(Some(columns))
    }

    /// The columns that `--features` names; empty without the flag.
    pub fn find_feature_columns(&self, table: &Table) -> Result<Vec<usize>> {
        let mut features = Vec::new();
        let mut is_named = vec![false; table.columns.len()];
        let column_index = ColumnIndex::new(table);
        for item in &self.features {
            for index in find_columns(&column_index, "--features", item)? {
                let column = &table.columns[index];
                let title = || table.title(index);
                ensure!(
                    column.nonempty_count() > 0,
                    "--features names {}, which is empty; the columns are {}",
                    title(),
                    table.list_columns()
                );
                ensure!(
                    column.is_numeric() || !column.has_unit(),
                    "--features names {}, whose numbers have a unit; remove the unit",
                    title()
                );
                ensure!(
                    !is_named[index],
                    "--features names {} twice; name it once",
                    title()
                );
                is_named[index] = true;
                features.push(index);
            }
        }
        Ok(features)
    }

    pub fn with_label(&self, table: &Table, column: usize) -> Self {
        // A name is easier to read than a number, if it can be typed and identifies this column.
        let name = table.columns[column].name().filter(|name| {
            name.to_string() == name.raw()
                && ColumnIndex::new(table).find(name.raw()) == Some(column)
        });
        Self {
            label: Some(name.map_or_else(|| (column + 1).to_string(), SafeText::to_string)),
            ..self.clone()
        }
    }

    pub fn with_features(&self, columns: &[usize]) -> Self {
        Self {
            features: format_ranges(columns),
            ..self.clone()
        }
    }

    pub fn with_classes<'a>(&self, classes: impl IntoIterator<Item = &'a Class>) -> Self {
        let names = classes.into_iter().map(|class| class.name.raw().into());
        Self {
            classes: Some(names.collect()),
            ..self.clone()
        }
    }

    /// The flags that turn `base` into these overrides.
    pub fn format_added_flags(&self, base: &Self) -> Vec<String> {
        let mut flags = Vec::new();
        if let (Some(label), None) = (&self.label, &base.label) {
            flags.push(format!("--label={label}"));
        }
        if let (Some(classes), None) = (&self.classes, &base.classes) {
            let cells = Vec::from_iter(
                classes
                    .iter()
                    .map(|name| quote_csv_cell(&escape_control_codes(name))),
            );
            flags.push(format!("--classes={}", cells.join(",")));
        }
        if let (Some(labels), None) = (&self.labels, &base.labels) {
            flags.push(format!("--labels={}", labels.display()));
        }
        if let (Some(sheet), None) = (&self.sheet, &base.sheet) {
            flags.push(format!("--sheet={sheet}"));
        }
        if let (Some(encoding), None) = (self.encoding, base.encoding) {
            flags.push(format!("--encoding={}", encoding.name()));
        }
        if self.features != base.features {
            flags.push(format!("--features={}", self.features.join(",")));
        }
        if self.skip_invalid && !base.skip_invalid {
            flags.push("--skip-invalid".into());
        }
        if self.fixes_bias {
            flags.push("--no-bias".into());
        }
        flags
    }
}

/// `1-3` and `5` for the indexes 0, 1, 2 and 4.
pub fn format_ranges(columns: &[usize]) -> Vec<String> {
    let ranges = columns
        .chunk_by(|a, b| a + 1 == *b)
        .map(|range| match range {
            [first, .., last] => format!("{}-{}", first + 1, last + 1),
            _ => (range[0] + 1).to_string(),
        });
    ranges.collect()
}

/// The columns that `text` denotes: a name, a number, or a range such as `2-10`. `flag` is named in an error.
fn find_columns(index: &ColumnIndex, flag: &str, text: &str) -> Result<Range<usize>> {
    let is_number = |end: &str| end.trim().parse::<u64>().is_ok();
    let range = text
        .split_once('-')
        .filter(|(first, last)| is_number(first) && is_number(last) && index.find(text).is_none());
    let find_column = |name: &str| {
        index.find(name).with_context(|| {
            format!(
                "{flag} names '{}', but the columns are {}",
                SafeText::from(name),
                index.table.list_columns()
            )
        })
    };
    let (first, last) = range.unwrap_or((text, text));
    let (first, last) = (find_column(first)?, find_column(last)?);
    ensure!(
        first <= last,
        "{flag} has the range {text}, which runs backward; put the lower number first"
    );
    Ok(first..last + 1)
}

fn parse_classes(text: &str) -> Result<ClassNames, &'static str> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes());
    let record = reader
        .into_records()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    let names: Vec<String> = record.iter().map(String::from).collect();
    if !(2..=256).contains(&names.len()) {
        return Err("give from 2 to 256 classes, the -1 first, such as no,yes");
    }
    Ok(names)
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("not a known encoding; try gbk, shift_jis, latin1 or utf-16le")
}
