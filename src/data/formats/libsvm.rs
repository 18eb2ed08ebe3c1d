//! Parses the sparse LIBSVM format: a label, and then `index:value` for each nonzero feature.

use anyhow::{Context, Result, ensure};

use crate::data::column::{Column, ColumnRole};
use crate::data::limits::check_size;
use crate::data::table::Table;
use crate::types::{SafeText, Scalar, numeral};

/// The number of leading lines used for format detection.
const PREFIX_LINES: usize = 20;

/// Whether the leading lines have plain labels followed mostly by `index:value` pairs.
pub fn is_libsvm(text: &str) -> bool {
    let words = iter_data_lines(text)
        .take(PREFIX_LINES)
        .flat_map(|(_, line)| line.split_whitespace().skip(1).take(100));
    let words = words.filter(|word| !is_query_id(word));
    let pair_count = words
        .clone()
        .filter(|word| parse_pair(word).is_some())
        .count();
    let mut labels = iter_data_lines(text)
        .take(PREFIX_LINES)
        .filter_map(|(_, line)| line.split_whitespace().next());
    let has_plain_labels = labels.all(|label| {
        !label.contains([',', ';']) || label.split(',').all(|class| class.parse::<i32>().is_ok())
    });
    has_plain_labels && 3 * pair_count > 2 * words.count()
}

/// Whether `word` is a query ID, which groups rows in ranking data and is not a feature.
fn is_query_id(word: &str) -> bool {
    word.starts_with("qid:")
}

pub fn read(text: &str) -> Result<Table> {
    let mut table = Table {
        is_sparse: true,
        ..Table::default()
    };
    let mut label = Column::with_header(Some("label"));
    label.role = ColumnRole::Label;
    // Indexed by feature index. Most files count from 1, so column 0 stays empty.
    let mut features: Vec<Column> = Vec::new();
    for (number, line) in iter_data_lines(text) {
        let mut words = line.split_whitespace();
        let class = words.next().unwrap_or_default();
        ensure!(
            !class.contains(':'),
            "line {number} has no label; begin each line with one, as in: +1 1:3 2:3"
        );
        ensure!(
            !class.contains(','),
            "line {number} has several labels, but a row can have only one; keep one on each line"
        );
        label.push_text(class);
        for word in words.filter(|word| !is_query_id(word)) {
            let (index, value) = parse_pair(word).with_context(|| {
                format!(
                    "line {number}: '{}' is not an index and a value; write it as in 2:0.5",
                    SafeText::from(word)
                )
            })?;
            check_size(index.max(features.len()), table.row_count + 1)
                .with_context(|| format!("line {number}, with its zeros filled in"))?;
            while features.len() <= index {
                features.push(Column::new_sparse_feature(features.len()));
            }
            ensure!(
                features[index].len() <= table.row_count,
                "line {number} has index {index} twice; remove one"
            );
            features[index].fill_with_zeros(table.row_count);
            features[index].push_scalar(value);
        }
        table.row_count += 1;
        table.lines.push(number as u32);
    }
    check_size(features.len().saturating_sub(1), table.row_count)?;
    if features.first().is_some_and(|column| column.len() == 0) {
        features.remove(0);
    }
    for column in &mut features {
        column.fill_with_zeros(table.row_count);
    }
    table.columns = features;
    table.columns.push(label);
    Ok(table)
}

/// Iterates over the nonempty lines, stripped of comments, with their 1-based line numbers.
fn iter_data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let stripped_lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..)
        .zip(stripped_lines)
        .filter(|(_, line)| !line.is_empty())
}

fn parse_pair(word: &str) -> Option<(usize, Scalar)> {
    let (index, value) = word.split_once(':')?;
    Some((index.parse().ok()?, numeral::parse(value)?))
}
