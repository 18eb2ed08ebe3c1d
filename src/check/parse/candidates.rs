//! Selects the positions that may hold w and b, and extracts the states at those positions.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::document::{Document, Entry, SCHEME_COUNT};
use super::names::Role;
use crate::check::number::ParsedNumber;
use crate::check::trace::{BiasPosition, Evidence, Trace};
use crate::types::Points;

/// The maximum number of other numbers between w and a named bias, or between w and one end of an unnamed list.
const MAX_DISTANCE: usize = 12;
const MAX_LAYOUT_COUNT: usize = 2_000;
/// Candidates without established evidence are extracted until they hold this many numbers in total.
const MAX_SPECULATIVE_NUMBER_COUNT: usize = 4_000_000;
/// Candidates are extracted whatever their size until there are this many.
const MIN_TRACE_COUNT: usize = 6;

/// The fields that hold one state, in file order.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Layout {
    scheme: usize,
    fields: Vec<u32>,
    bias_position: BiasPosition,
}

struct Candidate {
    layout: Layout,
    evidence: Evidence,
    is_bias_named: bool,
}

/// Returns the distinct candidate traces for weights on `points`, those with the strongest evidence first.
pub fn extract_traces(document: &Document, points: &Points) -> Vec<Trace> {
    let mut occurrences = vec![Vec::new(); document.field_count];
    for (index, entry) in (0u32..).zip(&document.entries) {
        for field in entry.fields {
            occurrences[field as usize].push(index);
        }
    }
    let mut candidates = list_candidates(&document.entries, &occurrences, points.feature_count());
    candidates.sort_by_key(|candidate| Reverse(candidate.evidence));
    candidates.truncate(MAX_LAYOUT_COUNT);

    let mut traces = Vec::new();
    let mut seen = HashSet::new();
    let mut number_count = 0;
    for candidate in candidates {
        if number_count > MAX_SPECULATIVE_NUMBER_COUNT && traces.len() >= MIN_TRACE_COUNT {
            break;
        }
        let indexes = match_layout(&document.entries, &occurrences, &candidate.layout);
        number_count += indexes.len();
        if !indexes.is_empty()
            && !is_misaligned(document, &occurrences, &candidate.layout, indexes.len())
            && seen.insert((candidate.layout.bias_position, indexes.clone()))
            && (candidate.evidence == Evidence::Established
                || !lists_rows(document, &candidate.layout, &indexes, points))
        {
            traces.push(build_trace(document, &candidate, &indexes));
        }
    }
    // Weights that have a bias beside them are not also a trace without one.
    let has_bias =
        |trace: &&Trace| trace.is_established() && trace.bias_position != BiasPosition::Absent;
    let used_spans: HashSet<_> = traces
        .iter()
        .filter(has_bias)
        .flat_map(|trace| trace.first_spans.clone())
        .collect();
    traces.retain(|trace| {
        trace.bias_position != BiasPosition::Absent
            || !trace
                .first_spans
                .iter()
                .any(|span| used_spans.contains(span))
    });
    traces.sort_by_key(|trace| Reverse(trace.evidence));
    traces
}

/// Tries each field as w1 at its first two occurrences and its last, since the numbers around it may vary.
fn list_candidates(
    entries: &[Entry],
    occurrences: &[Vec<u32>],
    feature_count: usize,
) -> Vec<Candidate> {
    let mut starts: Vec<usize> = occurrences
        .iter()
        .flat_map(|indexes| indexes.iter().take(2).chain(indexes.last()))
        .map(|&index| index as usize)
        .collect();
    starts.sort_unstable();
    starts.dedup();
    let mut candidates = Vec::new();
    let mut seen = HashSet::new();
    for start in starts {
        let is_speculative = entries[start].role != Role::Weight;
        let w = start..start + feature_count;
        if is_speculative && candidates.len() > MAX_LAYOUT_COUNT
            || !may_be_weight_vector(entries, &w)
        {
            continue;
        }
        for bias in list_bias_indexes(entries, &w) {
            let evidence = weigh_evidence(entries, &w, bias);
            let mut indexes: Vec<usize> = w.clone().chain(bias).collect();
            indexes.sort_unstable();
            for scheme in 0..SCHEME_COUNT {
                let layout = Layout {
                    scheme,
                    fields: indexes
                        .iter()
                        .map(|&index| entries[index].fields[scheme])
                        .collect(),
                    bias_position: match bias {
                        None => BiasPosition::Absent,
                        Some(bias) if bias < start => BiasPosition::First,
                        Some(_) => BiasPosition::Last,
                    },
                };
                if seen.insert((layout.clone(), evidence as u8)) {
                    let is_bias_named = bias.is_some_and(|bias| entries[bias].role == Role::Bias);
                    candidates.push(Candidate {
                        layout,
                        evidence,
                        is_bias_named,
                    });
                }
            }
        }
    }
    candidates
}

/// Whether `w` lies in one list, or is a sequence of single numbers. Brackets may hold only w and the bias.
fn may_be_weight_vector(entries: &[Entry], w: &Range<usize>) -> bool {
    let Some(numbers) = entries.get(w.clone()) else {
        return false;
    };
    let (first, last) = (&numbers[0], &numbers[w.len() - 1]);
    if first.list == last.list {
        let distance = (w.start - first.list.start as usize).min(first.list.end as usize - w.end);
        return if first.is_bracketed {
            first.list.len() <= w.len() + 1
        } else {
            distance <= MAX_DISTANCE
        };
    }
    let is_named = first.role == Role::Weight;
    let is_compact =
        first.record == last.record || (last.record - first.record) as usize == w.len() - 1;
    numbers
        .iter()
        .all(|entry| entry.list.len() == 1 && (entry.role == Role::Weight) == is_named)
        && (is_named || is_compact)
}

/// Returns the indexes that may hold the bias beside `w`. `None` stands for a bias that is not printed.
fn list_bias_indexes(entries: &[Entry], w: &Range<usize>) -> Vec<Option<usize>> {
    let (first, last) = (&entries[w.start], &entries[w.end - 1]);
    let is_whole = first.list.start as usize == w.start && last.list.end as usize == w.end;
    let is_same_list = |entry: &Entry| entry.list == first.list;
    let is_neighbour = |index: &usize| {
        let entry = &entries[*index];
        let is_near = entry.record + 1 >= first.record && entry.record <= last.record + 1;
        let is_in_same_record = entry.record == first.record && !entry.is_bracketed;
        is_same_list(entry)
            || (is_whole || !first.is_bracketed)
                && (entry.list.len() == 1 && is_near || is_in_same_record)
    };
    let after = w.end..entries.len().min(w.end + MAX_DISTANCE);
    let before = (w.start.saturating_sub(MAX_DISTANCE)..w.start).rev();
    let mut indexes: Vec<usize> = after
        .clone()
        .take(1)
        .chain(before.clone().take(1))
        .filter(is_neighbour)
        .collect();
    let is_named_bias = |index: &usize| entries[*index].role == Role::Bias;
    if is_whole || first.role == Role::Weight && !first.is_bracketed {
        indexes.extend(after.clone().find(is_named_bias));
        indexes.extend(before.clone().find(is_named_bias));
    }
    let may_be_bias = |&index: &usize| {
        let entry = &entries[index];
        entry.role == Role::Bias || index == w.end && entry.record == last.record && !entry.has_name
    };
    let is_named_window = entries[w.clone()]
        .iter()
        .all(|entry| entry.role == Role::Weight)
        && is_aligned_run(entries, w.clone());
    let lacks_bias = (is_whole && w.len() > 1 && first.list == last.list || is_named_window)
        && !indexes.iter().any(may_be_bias);
    indexes
        .into_iter()
        .map(Some)
        .chain(lacks_bias.then_some(None))
        .collect()
}

/// Whether the numbers named as weights around `window` divide into windows of its length, of which it is one.
fn is_aligned_run(entries: &[Entry], window: Range<usize>) -> bool {
    let is_weight = |entry: &&Entry| entry.role == Role::Weight;
    // A longer run is assumed to be a whole number of windows, which bounds the scan.
    let limit = 64 * window.len();
    let count_before = entries[..window.start]
        .iter()
        .rev()
        .take(limit)
        .take_while(is_weight)
        .count();
    let count_after = entries[window.end..]
        .iter()
        .take(limit)
        .take_while(is_weight)
        .count();
    count_before.min(count_after) < limit
        && [count_before, count_after]
            .iter()
            .all(|count| count.is_multiple_of(window.len()))
}

fn weigh_evidence(entries: &[Entry], w: &Range<usize>, bias: Option<usize>) -> Evidence {
    let extend_range_to_bias = |bias: usize| w.start.min(bias)..w.end.max(bias + 1);
    let is_whole = |range: Range<usize>| {
        entries[range.start].list.start as usize == range.start
            && entries[range.end - 1].list.end as usize == range.end
    };
    let is_named = entries[w.clone()]
        .iter()
        .all(|entry| entry.role == Role::Weight)
        && match bias.map(|bias| (bias, entries[bias].role)) {
            None | Some((_, Role::Bias)) => is_aligned_run(entries, w.clone()),
            Some((bias, Role::Weight)) => is_aligned_run(entries, extend_range_to_bias(bias)),
            Some((_, Role::Other | Role::Difference)) => false,
        };
    if is_named {
        Evidence::Established
    } else if is_whole(w.clone()) || bias.is_some_and(|bias| is_whole(extend_range_to_bias(bias))) {
        Evidence::WholeLists
    } else {
        Evidence::None
    }
}

/// Returns the entry indexes of each occurrence of the layout's sequence of fields.
fn match_layout(entries: &[Entry], occurrences: &[Vec<u32>], layout: &Layout) -> Vec<u32> {
    let mut fields = layout.fields.clone();
    fields.sort_unstable();
    fields.dedup();
    let mut relevant_indexes: Vec<u32> = fields
        .iter()
        .flat_map(|&field| &occurrences[field as usize])
        .copied()
        .collect();
    // The stable sort merges the sorted runs.
    relevant_indexes.sort();
    let mut matched_indexes = Vec::new();
    let mut cursor = 0;
    for index in relevant_indexes {
        let field = entries[index as usize].fields[layout.scheme];
        if field != layout.fields[cursor] {
            matched_indexes.truncate(matched_indexes.len() - cursor);
            cursor = 0;
        }
        if field == layout.fields[cursor] {
            matched_indexes.push(index);
            cursor = (cursor + 1) % layout.fields.len();
        }
    }
    matched_indexes.truncate(matched_indexes.len() - cursor);
    matched_indexes
}

/// Whether `layout` pairs each bias with the w of another state: with the bias at its other end, it matches more than
/// `matched_count` numbers.
fn is_misaligned(
    document: &Document,
    occurrences: &[Vec<u32>],
    layout: &Layout,
    matched_count: usize,
) -> bool {
    let mut rotated_layout = layout.clone();
    match layout.bias_position {
        BiasPosition::Last => rotated_layout.fields.rotate_right(1),
        BiasPosition::First => rotated_layout.fields.rotate_left(1),
        BiasPosition::Absent => return false,
    }
    match_layout(&document.entries, occurrences, &rotated_layout).len() > matched_count
}

fn build_trace(document: &Document, candidate: &Candidate, indexes: &[u32]) -> Trace {
    let Layout {
        fields,
        bias_position,
        ..
    } = &candidate.layout;
    let iterate_entries = || {
        indexes
            .iter()
            .map(|&index| &document.entries[index as usize])
    };
    let mut numbers = Vec::with_capacity(indexes.len());
    for state in indexes.chunks_exact(fields.len()) {
        let start = numbers.len();
        numbers.extend(
            state
                .iter()
                .map(|&index| document.entries[index as usize].number),
        );
        match bias_position {
            BiasPosition::Last => {}
            BiasPosition::First => numbers[start..].rotate_left(1),
            BiasPosition::Absent => numbers.push(ParsedNumber::ABSENT),
        }
    }
    // Numbers that only share a position with named ones are not established by those names.
    let keeps_names =
        iterate_entries().all(|entry| matches!(entry.role, Role::Weight | Role::Bias));
    let is_whole_file = !document.has_annotations && indexes.len() == document.entries.len();
    let mut used_lines: Vec<u32> = iterate_entries().map(|entry| entry.line).collect();
    used_lines.dedup();
    Trace {
        numbers,
        lines: iterate_entries()
            .step_by(fields.len())
            .map(|entry| entry.line as usize)
            .collect(),
        evidence: match candidate.evidence {
            Evidence::WholeLists | Evidence::Established if is_whole_file => Evidence::Established,
            Evidence::Established if !keeps_names => Evidence::WholeLists,
            evidence => evidence,
        },
        has_labelled_start: iterate_entries()
            .take(fields.len())
            .any(|entry| entry.is_initial),
        bias_position: *bias_position,
        is_bias_named: candidate.is_bias_named,
        decimal_mark: document.decimal_mark,
        first_spans: iterate_entries()
            .take(fields.len())
            .map(|entry| entry.span.start as usize..entry.span.end as usize)
            .collect(),
        used_line_count: used_lines.len(),
    }
}

/// Whether the numbers at `indexes` hold the rows of `points` in file order, as a data dump or a table of predictions does.
fn lists_rows(document: &Document, layout: &Layout, indexes: &[u32], points: &Points) -> bool {
    let states = indexes.chunks_exact(layout.fields.len());
    let has_rows_at = |offset: usize| {
        states
            .clone()
            .zip(points.rows().cycle())
            .all(|(state, (x, _))| {
                let numbers = state[offset..]
                    .iter()
                    .map(|&index| document.entries[index as usize].number);
                numbers
                    .zip(x)
                    .all(|(number, &x)| number.fit(x, 1.0).is_some())
            })
    };
    points.len() > 2
        && states.len() >= points.len()
        && (0..=layout.fields.len() - points.feature_count()).any(has_rows_at)
}
