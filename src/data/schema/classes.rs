//! Finds the classes in a column, and their order.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::class::{Class, REST};
use super::{Ambiguity, LARGE_TABLE_ROWS, Schema, SchemaOverrides, SchemaResolver, Step};
use crate::data::class_order::{compare, sorts_after};
use crate::data::column::{Cell, Column, MAX_WORDS, normalize_name};
use crate::data::headers::is_row_number;
use crate::data::table::Table;
use crate::types::{Label, SafeText, join_truncated, parallel, pluralize};

const BLOCK_ROWS: usize = 1024;

/// Finds the distinct values of any column of one table, outside its malformed rows.
pub struct ClassScanner<'a> {
    table: &'a Table,
    /// For each column, whether it is a possible feature of numbers that also holds words.
    has_stray_words: Vec<bool>,
    /// For each row, the number of those words. Empty if there are none.
    stray_word_counts: Vec<u16>,
    /// Whether a word that stands once among numbers is a class. Otherwise its row is malformed.
    accepts_singleton_words: bool,
}

impl<'a> ClassScanner<'a> {
    /// If `features` is empty, any column of numbers may become one.
    pub fn new(table: &'a Table, features: &[usize], overrides: &SchemaOverrides) -> Self {
        let mut has_stray_words = vec![false; table.columns.len()];
        let mut stray_word_counts = Vec::new();
        let all_columns = if features.is_empty() {
            0..table.columns.len()
        } else {
            0..0
        };
        for index in all_columns.chain(features.iter().copied()) {
            let column = &table.columns[index];
            if column.is_numeric() && column.has_words() && !is_row_number(column) {
                has_stray_words[index] = true;
                stray_word_counts.resize(table.row_count, 0);
                for (count, cell) in stray_word_counts.iter_mut().zip(column.cells()) {
                    *count += u16::from(matches!(cell, Cell::Word(_)));
                }
            }
        }
        Self {
            table,
            has_stray_words,
            stray_word_counts,
            accepts_singleton_words: overrides.classes.is_some() || table.is_native_format(),
        }
    }

    /// Whether `row` has a defect at `label`, or a word in another column of numbers, as a line of totals has.
    fn is_malformed(&self, row: usize, label: usize) -> bool {
        let is_stray_label = self.has_stray_words[label]
            && matches!(self.table.columns[label].cell(row), Cell::Word(_));
        let stray_count = self.stray_word_counts.get(row).copied().unwrap_or(0);
        stray_count > u16::from(is_stray_label) || self.table.has_defect(row, label)
    }

    /// Like [`Self::scan`], with an error for too many classes.
    pub(super) fn scan_label(&self, label: usize, column: &Column) -> Result<Vec<Class>> {
        self.scan(label, column).with_context(|| {
            format!(
                "{} has more different values than the limit of {MAX_WORDS} classes; choose another label with --label: {}",
                self.table.title(label),
                self.table.list_columns()
            )
        })
    }

    /// The values of `column` in order of appearance, or `None` if there are too many. `column` is the table's column
    /// at `label`, or is derived from it.
    pub fn scan(&self, label: usize, column: &Column) -> Option<Vec<Class>> {
        let mut classes: Vec<Class> = Vec::new();
        for block in split_into_blocks(self.table.row_count) {
            let fingerprints = column.iter_fingerprints(block.clone());
            let mut known_row_count = 0;
            for class in &mut classes {
                let count = fingerprints
                    .iter()
                    .filter(|&&fingerprint| fingerprint == class.fingerprint)
                    .count();
                class.rows += count;
                known_row_count += count;
            }
            if known_row_count < block.len() {
                self.add_new_classes(label, column, block, &mut classes)?;
            }
        }
        if column.is_numeric() && !self.accepts_singleton_words {
            classes.retain(|class| class.rows > 1 || !matches!(class.cell, Cell::Word(_)));
        }
        Some(classes)
    }

    /// Adds the classes that first appear in `block`, with their rows there. `None` if there are too many.
    fn add_new_classes(
        &self,
        label: usize,
        column: &Column,
        block: Range<usize>,
        classes: &mut Vec<Class>,
    ) -> Option<()> {
        let known_count = classes.len();
        for row in block {
            let fingerprint = column.compute_fingerprint(row);
            if let Some(index) = classes
                .iter()
                .position(|class| class.fingerprint == fingerprint)
            {
                classes[index].rows += usize::from(index >= known_count);
                continue;
            }
            let cell = column.cell(row);
            if cell == Cell::Empty || self.is_malformed(row, label) {
                continue;
            }
            if classes.len() == MAX_WORDS || cell == Cell::Word(MAX_WORDS) {
                return None;
            }
            classes.push(Class {
                name: column.text(row).into(),
                rows: 1,
                cell,
                first_row: row,
                fingerprint,
            });
        }
        Some(())
    }
}

fn is_headerless_text(table: &Table) -> bool {
    !table.lines.is_empty() && table.columns.iter().all(|column| column.header.is_none())
}

/// Whether the first row's class is unique while the other `classes` repeat. It is then a line of counts, or a header
/// such as `0,1,2`.
pub fn has_outlying_first_row(table: &Table, classes: &[Class]) -> bool {
    let [first, others @ ..] = classes else {
        return false;
    };
    first.first_row == 0
        && first.rows == 1
        && others.len() >= 2
        && others.iter().all(|class| class.rows > 1)
        && is_headerless_text(table)
}

/// Returns whether the first row is not data, and then removes it from `classes`.
pub(super) fn skip_first_row(
    table: &Table,
    classes: &mut Vec<Class>,
    overrides: &SchemaOverrides,
) -> Step<bool> {
    // pandas writes 0,1,2 above unnamed columns, but among integers that may also be a row.
    let is_numbered = table.columns.len() >= 3
        && table.row_count > 1
        && is_headerless_text(table)
        && (0u32..)
            .zip(&table.columns)
            .all(|(number, column)| column.number(0) == f64::from(number));
    let has_class_override = overrides.classes.is_some();
    if has_class_override || !has_outlying_first_row(table, classes) {
        if !is_numbered || has_class_override && !overrides.skip_invalid {
            return Ok(false);
        }
        if !overrides.skip_invalid {
            let mut sorted_classes = classes.clone();
            sort_by_name(&mut sorted_classes);
            let mut candidates = vec![SchemaOverrides {
                skip_invalid: true,
                ..overrides.clone()
            }];
            candidates.extend(
                (sorted_classes.len() > 1).then(|| overrides.with_classes(&sorted_classes)),
            );
            return Err(
                Ambiguity::NumberedHeader(table.locate_rows(&[0])).with_candidates(candidates)
            );
        }
    }
    if let Some(first) = classes.first_mut() {
        first.rows -= 1;
    }
    classes.retain(|class| class.rows > 0);
    Ok(true)
}

/// Each row's index among the classes of `schema`, if it has one.
pub fn label_rows(column: &Column, schema: &Schema) -> Vec<Option<Label>> {
    let classes = &schema.classes;
    let is_rest = |class: &Option<Class>| class.as_ref().is_some_and(Class::is_rest);
    let rest = classes
        .iter()
        .position(is_rest)
        .map(|index| Label(index as u8));
    let mut labels = vec![None; column.len()];
    let is_large = column.len() > 64 * BLOCK_ROWS;
    let blocks = split_into_blocks(column.len()).zip(labels.chunks_mut(BLOCK_ROWS));
    parallel::map_if(is_large, blocks, |(block, labels)| {
        let fingerprints = column.iter_fingerprints(block.clone());
        // Each row's class, numbered from 1, or 0 for none.
        let mut class_numbers = [0u16; BLOCK_ROWS];
        for (number, class) in (1..).zip(classes) {
            let Some(class) = class else { continue };
            for (class_number, &fingerprint) in class_numbers.iter_mut().zip(&fingerprints) {
                *class_number |= number * u16::from(fingerprint == class.fingerprint);
            }
        }
        for ((row, label), number) in block.zip(labels).zip(class_numbers) {
            *label = match number {
                0 => rest.filter(|_| column.cell(row) != Cell::Empty),
                _ => Some(Label((number - 1) as u8)),
            };
        }
    });
    if schema.skips_first_row {
        labels[0] = None;
    }
    labels
}

/// A branch on a row's class cannot be predicted, so a block of rows is compared with one class at a time.
fn split_into_blocks(row_count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..row_count)
        .step_by(BLOCK_ROWS)
        .map(move |start| start..row_count.min(start + BLOCK_ROWS))
}

pub fn sort_by_name(classes: &mut [Class]) {
    classes.sort_by(|a, b| compare(a.name.raw(), b.name.raw()));
}

/// `cat (3 rows), dog (2 rows)`.
pub fn format_classes(classes: &[Class]) -> String {
    join_truncated(
        classes
            .iter()
            .map(|class| format!("{} ({})", class.name, pluralize(class.rows, "row"))),
        10,
    )
}

/// The classes to learn and their order, from those `found_classes` in the label's `column`.
pub(super) fn select_classes(
    resolver: &SchemaResolver,
    label: usize,
    column: &Column,
    mut found_classes: Vec<Class>,
    overrides: &SchemaOverrides,
) -> Step<Vec<Option<Class>>> {
    let title = resolver.table.title(label);
    if let Some(names) = &overrides.classes {
        if names.len() != 2 && resolver.needs_two_classes {
            return Err(anyhow!(
                "this needs two classes, but --classes names {}; name two, the -1 first",
                names.len()
            )
            .into());
        }
        return Ok(find_named_classes(names, &found_classes, column, &title)?);
    }
    for name in &resolver.table.metadata.all_classes {
        if found_classes.len() < MAX_WORDS
            && !found_classes
                .iter()
                .any(|class| class.is_named(name.raw(), column))
        {
            found_classes.push(Class::without_rows(name.clone()));
        }
    }
    sort_by_name(&mut found_classes);
    match &found_classes[..] {
        [] => {
            return Err(anyhow!(
                "{title} holds no classes; fill it in, or choose another column with --label"
            )
            .into());
        }
        [only] if sorts_after(only.name.raw(), "0") => return Ok(vec![None, Some(only.clone())]),
        [only] => return Ok(vec![Some(only.clone()), None]),
        [_, _] => {}
        _ if resolver.needs_two_classes => {
            let ambiguity = Ambiguity::TooManyClasses {
                label: title,
                count: found_classes.len(),
                classes: format_classes(&found_classes),
            };
            return Err(ambiguity.with_candidates(suggest_pairs(&found_classes, overrides)));
        }
        _ if !found_classes.iter().all(Class::is_discrete) => {
            let values = format_classes(&found_classes);
            let hint = "choose another column with --label, or name the classes with --classes";
            return Err(
                anyhow!("{title} holds measurements, not classes: {values}; {hint}").into(),
            );
        }
        _ => check_singleton_classes(resolver.table, column, &found_classes, overrides)?,
    }
    Ok(found_classes.into_iter().map(Some).collect())
}

fn find_named_classes(
    names: &[String],
    found_classes: &[Class],
    column: &Column,
    title: &str,
) -> Result<Vec<Option<Class>>> {
    let mut classes = Vec::new();
    for name in names {
        let display_name = SafeText::from(name.as_str());
        let class = match found_classes
            .iter()
            .find(|class| class.is_named(name, column))
        {
            Some(class) => Some(class.clone()),
            None if normalize_name(name) == REST => Some(Class::without_rows(REST.into())),
            None => bail!(
                "--classes names '{display_name}', but {title} holds {}",
                format_classes(found_classes)
            ),
        };
        ensure!(
            !classes.contains(&class),
            "--classes names '{display_name}' twice; give different ones of {}",
            format_classes(found_classes)
        );
        classes.push(class);
    }
    Ok(classes)
}

/// Beside classes that repeat, a class of one row may be a typing error.
fn check_singleton_classes(
    table: &Table,
    column: &Column,
    classes: &[Class],
    overrides: &SchemaOverrides,
) -> Step<()> {
    let (singletons, repeated_classes): (Vec<&Class>, Vec<&Class>) =
        classes.iter().partition(|class| class.rows == 1);
    let is_ambiguous = if table.row_count >= LARGE_TABLE_ROWS {
        repeated_classes.len() >= 2
    } else {
        repeated_classes.len() == 2 && !column.is_declared_label()
    };
    match singletons.first() {
        Some(class) if is_ambiguous && !table.is_native_format() => {
            let ambiguity = Ambiguity::SingletonClass {
                name: class.name.to_string(),
                location: table.locate_rows(&[class.first_row]),
                classes: format_classes(classes),
            };
            Err(ambiguity.with_candidates([
                overrides.with_classes(repeated_classes),
                overrides.with_classes(classes),
            ]))
        }
        _ => Ok(()),
    }
}

/// The pairs among the first three classes. A class of one row is included only if there are too few others.
fn suggest_pairs(classes: &[Class], overrides: &SchemaOverrides) -> Vec<SchemaOverrides> {
    let mut suggested_classes: Vec<&Class> =
        classes.iter().filter(|class| class.rows > 1).collect();
    if suggested_classes.len() < 2 {
        suggested_classes = classes.iter().collect();
    }
    suggested_classes.truncate(3);
    let mut candidates = Vec::new();
    for (index, &a) in suggested_classes.iter().enumerate() {
        for &b in &suggested_classes[index + 1..] {
            candidates.push(overrides.with_classes([a, b]));
        }
    }
    candidates
}
