//! Infers the label: the column that a flag or the format names, else the one named like a label, else the last or
//! the first column if no other is plausible.

use std::collections::HashSet;

use anyhow::anyhow;

use super::class::{Class, REST};
use super::classes::{ClassScanner, has_outlying_first_row};
use super::label_columns::LabelColumns;
use super::one_hot::{self, OneHot};
use super::{
    Ambiguity, LARGE_TABLE_ROWS, MAX_ATTEMPTS, SchemaOverrides, SchemaResolver, Step, StepError,
};
use crate::data::column::{Cell, Column, ColumnRole, MAX_WORDS, normalize_name};
use crate::data::headers::{LABEL_NAMES, is_feature_name, is_label_name, is_named, is_row_number};
use crate::data::note::LabelReason;
use crate::data::table::Table;

/// A column with more distinct integers is a measurement, such as an age, unless it is named like a label.
const MAX_INTEGER_CLASSES: usize = 30;

pub(super) fn infer_label(
    resolver: &SchemaResolver,
    overrides: &SchemaOverrides,
) -> Step<LabelColumns> {
    let table = resolver.table;
    if let Some(columns) = overrides.find_label_columns(table)? {
        let mut label = LabelColumns::from_index(columns.end - 1);
        label.one_hot = (columns.len() > 1).then(|| OneHot::from_columns(table, columns.collect()));
        return Ok(label);
    }
    if let Some(index) = table.columns.iter().position(Column::is_declared_label) {
        return Ok(LabelColumns {
            index,
            reason: LabelReason::Format,
            one_hot: None,
        });
    }
    let search = LabelSearch::new(resolver, overrides)?;
    let mut candidates = search.find_by_name()?;
    let mut reason = LabelReason::Name;
    if candidates.is_empty() {
        let index;
        (index, reason) = search.find_by_position()?;
        candidates = search.add_alternatives(index)?;
    }
    let siblings = one_hot::find_siblings(table, candidates[0]);
    if !siblings.is_empty() && !one_hot::is_complete(table, candidates[0], &siblings) {
        candidates.extend(siblings);
    }
    match candidates[..] {
        [index] => Ok(LabelColumns {
            index,
            reason,
            one_hot: OneHot::from_siblings(table, index),
        }),
        _ if reason == LabelReason::First => {
            Err(search.suggest_labels(search.no_clear_label(), &candidates))
        }
        _ => Err(search.suggest_labels(search.describe_several_labels(&candidates), &candidates)),
    }
}

struct LabelSearch<'a> {
    resolver: &'a SchemaResolver<'a>,
    table: &'a Table,
    overrides: &'a SchemaOverrides,
    scanner: ClassScanner<'a>,
    /// The nonempty columns that are not among the `--features` and that hold the `--classes`, sorted.
    eligible: Vec<usize>,
    /// Whether those hold the `--classes`, so that their values need not look like classes.
    holds_named_classes: bool,
    /// Whether a column is headed `x`, so that a `y` may be the other coordinate.
    has_x_column: bool,
    /// The first column that varies, and the last that is not a constant word. Row numbers and mostly empty columns
    /// count as neither.
    first: usize,
    last: usize,
}

impl<'a> LabelSearch<'a> {
    fn new(resolver: &'a SchemaResolver, overrides: &'a SchemaOverrides) -> Step<Self> {
        let table = resolver.table;
        let columns = &table.columns;
        if table.nonempty_columns().count() == 0 {
            return Err(anyhow!(
                "every cell is empty; each row needs its features and a label, as in: 3, 3, 1"
            )
            .into());
        }
        let features = overrides.find_feature_columns(table)?;
        let feature_set: HashSet<&usize> = features.iter().collect();
        let eligible: Vec<usize> = table
            .nonempty_columns()
            .filter(|column| !feature_set.contains(column))
            .collect();
        let mut columns_with_classes = eligible.clone();
        columns_with_classes.retain(|&column| {
            let is_present =
                |name: &String| normalize_name(name) == REST || columns[column].contains(name);
            overrides
                .classes
                .as_ref()
                .is_some_and(|names| names.iter().all(is_present))
        });
        // If the classes are misspelt, ordinary inference leads to a message that lists the actual ones.
        let holds_named_classes = !columns_with_classes.is_empty();

        let mut indexes = table
            .nonempty_columns()
            .filter(|&index| 2 * columns[index].nonempty_count() >= table.row_count);
        let last = indexes.clone().rfind(|&index| {
            let column = &columns[index];
            !is_row_number(column) && (column.is_numeric() || !column.is_constant())
        });
        let last = last.unwrap_or(columns.len().saturating_sub(1));
        let first =
            indexes.find(|&index| !is_row_number(&columns[index]) && !columns[index].is_constant());
        Ok(Self {
            resolver,
            table,
            overrides,
            scanner: ClassScanner::new(table, &features, overrides),
            eligible: if holds_named_classes {
                columns_with_classes
            } else {
                eligible
            },
            holds_named_classes,
            has_x_column: columns
                .iter()
                .any(|column| column.key == "x" && column.list.is_none()),
            first: first.unwrap_or(last),
            last,
        })
    }

    /// Columns that encode the same classes count once. A list is represented by its last item.
    fn find_by_name(&self) -> Step<Vec<usize>> {
        let columns = &self.table.columns;
        let mut candidates: Vec<usize> = Vec::new();
        for name in LABEL_NAMES {
            // The least specific name yields to any other.
            if name == "y" && !candidates.is_empty() {
                break;
            }
            for &index in self.eligible.iter().rev() {
                let column = &columns[index];
                let is_duplicate = |&other: &usize| {
                    column.is_in_same_list(&columns[other])
                        || column.is_equivalent_to(&columns[other])
                };
                if candidates.len() < MAX_ATTEMPTS
                    && is_named(&column.key, name)
                    && !self.is_coordinate(index)
                    && !candidates.iter().any(is_duplicate)
                    && self.scan_classes(index).is_some()
                {
                    candidates.push(index);
                }
            }
        }
        // No other column may replace a named label that is empty or holds measurements.
        let is_unusable = |&index: &usize| {
            is_label_name(&columns[index].key) && !self.is_coordinate(index) && !self.is_narrowed()
        };
        match (0..columns.len()).find(is_unusable) {
            Some(named_column) if candidates.is_empty() => {
                let ambiguity = Ambiguity::UnusableLabel(self.explain_no_classes(named_column));
                Err(self.suggest_labels(ambiguity, &self.list_possible_labels()))
            }
            _ => Ok(candidates),
        }
    }

    fn find_by_position(&self) -> Step<(usize, LabelReason)> {
        if self.is_possible_label(self.last) {
            return Ok((self.last, LabelReason::Last));
        }
        if self.is_possible_label(self.first) && self.is_typical_first_label() {
            return Ok((self.first, LabelReason::First));
        }
        if let [only] = self.eligible[..]
            && self.is_narrowed()
        {
            return Ok((only, LabelReason::OnlyOne));
        }
        match self.list_possible_labels()[..] {
            [y] if self.is_coordinate(y) => Ok((y, LabelReason::OnlyOne)),
            [] if self.holds_one_class(self.last) => Ok((self.last, LabelReason::Last)),
            [] => Err(StepError::Invalid(anyhow!(
                "no column can be the label, since {}; add a column of classes such as -1 and 1, name one with --label, or a file of them with --labels. The columns are {}",
                self.explain_no_classes(self.last),
                self.table.list_columns()
            ))),
            ref candidates => {
                let one_class = self.holds_one_class(self.last).then_some(self.last);
                Err(self.suggest_labels(
                    self.no_clear_label(),
                    &[candidates, one_class.as_slice()].concat(),
                ))
            }
        }
    }

    /// `label`, which is inferred from its position, followed by the other columns that could be the label.
    fn add_alternatives(&self, label: usize) -> Step<Vec<usize>> {
        let table = self.table;
        if let Some(list) = &table.alternative_list {
            return Err(self.suggest_labels(Ambiguity::AlternativeList(list.clone()), &[]));
        }
        self.check_is_not_one_hot(label)?;
        if let Some(previous) = self.find_binary_predecessor(label) {
            return Err(self.suggest_adjacent_labels(previous, label));
        }
        let is_alternative = |column: usize| {
            if table.columns[column].role == ColumnRole::SeparateList {
                self.is_possible_label(column)
            } else if table.columns[column].is_numeric() {
                column == self.first
                    && self.is_possible_label(column)
                    && self.is_first_an_alternative_to(label)
                    || column == self.last && self.is_small() && self.holds_one_class(column)
            } else {
                self.is_possible_label(column) && table.columns[column].has_repeated_words()
            }
        };
        let others = self
            .eligible
            .iter()
            .copied()
            .filter(|&column| column != label && is_alternative(column));
        Ok([label].into_iter().chain(others).collect())
    }

    /// Fails if `label` ends a one-hot group that the names of its columns do not identify as one.
    fn check_is_not_one_hot(&self, label: usize) -> Step<()> {
        let group = one_hot::find_adjacent_group(self.table, label).unwrap_or_default();
        let column_count = self.table.nonempty_columns().count();
        // In a small table, two columns may be complements by chance, so they must also be headed like classes.
        let has_class_like_header = |column: usize| {
            let column = &self.table.columns[column];
            column.list.is_none()
                && column.name().is_some_and(|name| {
                    name.raw().chars().count() > 1 && !is_feature_name(name.raw())
                })
        };
        let is_pair = group.len() == 2
            && column_count >= 4
            && self.is_small()
            && group.clone().all(has_class_like_header)
            && one_hot::find_siblings(self.table, label).is_empty();
        let is_one_hot = (is_pair || (3..column_count).contains(&group.len()))
            && group.clone().all(|column| self.is_eligible(column))
            && OneHot::from_siblings(self.table, label).is_none();
        if !is_one_hot {
            return Ok(());
        }
        let range = format!("{}-{}", group.start + 1, group.end);
        let mut candidates = vec![SchemaOverrides {
            label: Some(range.clone()),
            ..self.overrides.clone()
        }];
        if self.is_small() {
            candidates.push(self.overrides.with_label(self.table, label));
        }
        Err(Ambiguity::OneHotLabel(range).with_candidates(candidates))
    }

    /// Numbers in the first column are an alternative to a `label` of three or more numbers. To any other they are one
    /// only as the only column of −1 and +1 in a large table.
    fn is_first_an_alternative_to(&self, label: usize) -> bool {
        let columns = &self.table.columns;
        let is_multiclass = columns[label].is_numeric()
            && self
                .scan_classes(label)
                .is_some_and(|classes| classes.len() > 2);
        let sign_columns = self
            .table
            .nonempty_columns()
            .filter(|&column| columns[column].find_two_values() == Some([-1.0, 1.0]));
        is_multiclass || !self.is_small() && sign_columns.eq([self.first])
    }

    /// In a large table, the column before `label` if it is the only other one with two values.
    fn find_binary_predecessor(&self, label: usize) -> Option<usize> {
        let previous = label.checked_sub(1).filter(|_| !self.is_small())?;
        let is_binary = |column: usize| self.table.columns[column].find_two_values().is_some();
        let mut others = self
            .table
            .nonempty_columns()
            .filter(|&other| other != label && other != previous);
        let is_alternative = self.is_eligible(previous)
            && is_binary(previous)
            && !others.any(is_binary)
            && !one_hot::find_siblings(self.table, label).contains(&previous);
        is_alternative.then_some(previous)
    }

    /// Either column may be the label, and the other a second label, which is then no feature.
    fn suggest_adjacent_labels(&self, previous: usize, last: usize) -> StepError {
        let mut candidates = vec![self.overrides.with_label(self.table, last)];
        for (label, other) in [(last, previous), (previous, last)] {
            let mut candidate = self.overrides.with_label(self.table, label);
            if candidate.features.is_empty() {
                let mut features = self
                    .resolver
                    .default_features(&LabelColumns::from_index(label));
                features.retain(|&feature| feature != other);
                candidate = candidate.with_features(&features);
            }
            candidates.push(candidate);
        }
        self.describe_several_labels(&[last, previous])
            .with_candidates(candidates)
    }

    fn is_small(&self) -> bool {
        self.table.row_count < LARGE_TABLE_ROWS
    }

    fn is_eligible(&self, column: usize) -> bool {
        self.eligible.binary_search(&column).is_ok()
    }

    /// Whether a flag has excluded some columns.
    fn is_narrowed(&self) -> bool {
        self.holds_named_classes || !self.overrides.features.is_empty()
    }

    /// Whether the column is an `x` of numbers, or a `y` of numbers beside one.
    fn is_coordinate(&self, index: usize) -> bool {
        let column = &self.table.columns[index];
        self.has_x_column && column.is_numeric() && ["x", "y"].contains(&column.key.as_str())
    }

    /// The values of the column, if they could be classes given other evidence, such as its name.
    fn scan_classes(&self, index: usize) -> Option<Vec<Class>> {
        let column = LabelColumns::from_index(index).to_column(self.table, self.overrides);
        let mut classes = self.scanner.scan(index, &column)?;
        if has_outlying_first_row(self.table, &classes) {
            classes.remove(0);
        }
        let row_count: usize = classes.iter().map(|class| class.rows).sum();
        let has_low_cardinality = self.is_small() || row_count >= 4 * classes.len();
        let are_classes = self.holds_named_classes
            || classes.len() <= 2
            || classes.iter().all(Class::is_discrete) && has_low_cardinality;
        are_classes.then_some(classes)
    }

    /// Whether the values of the column alone make it a plausible label.
    fn holds_classes(&self, column: usize) -> bool {
        let Some(classes) = self.scan_classes(column) else {
            return false;
        };
        let singleton_count = classes.iter().filter(|class| class.rows == 1).count();
        if classes.len() <= 2 || self.holds_named_classes {
            classes.len() >= 2
        } else if self.table.columns[column].is_numeric() {
            singleton_count <= usize::from(!self.is_small() || classes.len() == 3)
                && classes.len() <= MAX_INTEGER_CLASSES
        } else {
            singleton_count == 0 || !self.is_small() || column == self.last
        }
    }

    fn is_possible_label(&self, column: usize) -> bool {
        self.is_eligible(column) && !self.is_coordinate(column) && self.holds_classes(column)
    }

    /// Whether the first column holds repeating integers or two words. More words there often name groups of rows.
    fn is_typical_first_label(&self) -> bool {
        let classes = self.scan_classes(self.first).unwrap_or_default();
        let is_typical = |class: &Class| match class.cell {
            Cell::Number(value) => class.is_discrete() && (class.rows > 1 || value.abs() <= 2.0),
            _ => classes.len() == 2 || self.table.columns[self.first].is_numeric(),
        };
        self.holds_named_classes || classes.iter().all(is_typical)
    }

    fn holds_one_class(&self, column: usize) -> bool {
        match self.scan_classes(column).as_deref() {
            Some([only]) => self.is_small() || matches!(only.cell, Cell::Number(-1.0 | 0.0 | 1.0)),
            _ => false,
        }
    }

    /// Every column that holds classes: those with two values first, and otherwise from the right.
    fn list_possible_labels(&self) -> Vec<usize> {
        let mut candidates: Vec<usize> = self.eligible.iter().rev().copied().collect();
        candidates.retain(|&column| {
            let is_x = self.is_coordinate(column) && self.table.columns[column].key == "x";
            !is_x && self.holds_classes(column)
        });
        candidates.sort_by_cached_key(|&column| {
            self.scan_classes(column)
                .is_some_and(|classes| classes.len() > 2)
        });
        candidates
    }

    fn explain_no_classes(&self, column: usize) -> String {
        let title = self.table.title(column);
        match self
            .scanner
            .scan(column, &self.table.columns[column])
            .map(|values| values.len())
        {
            Some(0) if self.table.columns[column].nonempty_count() > 0 => {
                "every row is malformed".into()
            }
            Some(0) => format!("{title} is empty"),
            Some(1) => format!("{title} is the same in every row"),
            Some(count) => format!(
                "{title} has {count} different values in {} rows",
                self.table.row_count
            ),
            None => {
                format!("{title} has more different values than the limit of {MAX_WORDS} classes")
            }
        }
    }

    fn no_clear_label(&self) -> Ambiguity {
        Ambiguity::NoClearLabel(self.table.list_columns())
    }

    fn describe_several_labels(&self, columns: &[usize]) -> Ambiguity {
        Ambiguity::SeveralLabels(
            columns
                .iter()
                .take(10)
                .map(|&column| self.table.title(column))
                .collect(),
        )
    }

    fn suggest_labels(&self, ambiguity: Ambiguity, labels: &[usize]) -> StepError {
        ambiguity.with_candidates(
            labels
                .iter()
                .map(|&label| self.overrides.with_label(self.table, label)),
        )
    }
}
