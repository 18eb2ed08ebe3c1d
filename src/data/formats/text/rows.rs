//! Parses the rows below the header. A large text is split into chunks, which are parsed in parallel.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use csv::StringRecord;

use super::layout::TextLayout;
use super::plain;
use super::split::{Delimiter, cells};
use crate::data::column::Column;
use crate::data::limits::{MAX_CELLS, check_size};
use crate::data::table::{DefectKind, EmptyLine, RowDefect, Table};
use crate::types::parallel;

const CHUNK_BYTES: usize = 1 << 19;
/// The maximum number of parsed chunks in memory at a time.
const CHUNKS_PER_BATCH: usize = 8;
/// The number of rows that a chunk parses between checks of the size limit.
const SIZE_CHECK_INTERVAL: usize = 256;

/// Appends the rows of `text` to `table`, and returns the number of comment lines.
pub fn read(text: &str, layout: &TextLayout, table: &mut Table) -> Result<usize> {
    let total_row_count = AtomicUsize::new(0);
    let is_large = text.len() > CHUNK_BYTES;
    let chunks = parallel::map_if(
        is_large,
        split_into_chunks(text, layout.first_line),
        Lines::new,
    );
    let line_ends: usize = chunks.iter().map(|chunk| chunk.newline_count).sum();
    reserve(&mut table.columns, &mut table.lines, text, line_ends);
    let mut line_offset = 0;
    let mut comment_count = 0;
    for (batch_index, chunks) in chunks.chunks(CHUNKS_PER_BATCH).enumerate() {
        let read = parallel::map_if(is_large, chunks.iter().enumerate(), |(index, &lines)| {
            let is_first = batch_index == 0 && index == 0;
            ParsedChunk::read(lines, is_first, layout, &total_row_count)
        });
        let chunks: Vec<ParsedChunk> = read.into_iter().collect::<Result<_>>()?;
        let rows: usize = chunks.iter().map(|chunk| chunk.lines.len()).sum();
        table.row_count += rows;
        check_size(layout.width, table.row_count)?;
        let append_lines = || {
            for chunk in &chunks {
                let first_row = table.lines.len();
                let defects = chunk.defects.iter().map(|defect| RowDefect {
                    row: first_row + defect.row,
                    ..defect.clone()
                });
                table.defects.extend(defects);
                let lines = chunk.lines.iter().map(|line| line_offset + line);
                table.lines.extend(lines);
                line_offset += chunk.line_count;
                comment_count += chunk.comment_count;
            }
        };
        let append_column = |(index, column): (usize, &mut Column)| {
            for chunk in &chunks {
                column.append(&chunk.columns[index]);
            }
        };
        let columns = table.columns.iter_mut().enumerate();
        let append_columns = || parallel::map_if(is_large, columns, append_column);
        parallel::join_if(is_large, append_lines, append_columns);
    }
    let line_count = line_ends + usize::from(!text.ends_with('\n'));
    if layout.last_header_line + table.row_count < line_count {
        table.empty_lines = find_empty_lines(text, layout);
    }
    Ok(comment_count)
}

/// Returns the rows of empty cells, and the blank lines below the first row or in a single-column file.
fn find_empty_lines(text: &str, layout: &TextLayout) -> Vec<EmptyLine> {
    let mut empty_lines = Vec::new();
    for (index, line) in text.lines().enumerate().skip(layout.last_header_line) {
        let has_cells = layout.split.is_empty_row(line);
        if has_cells || line.trim().is_empty() && (index >= layout.first_line || layout.width == 1)
        {
            empty_lines.push(EmptyLine {
                line: index as u32 + 1,
                has_cells,
            });
        }
    }
    empty_lines
}

/// A slice of the text that consists of complete lines.
#[derive(Clone, Copy)]
struct Lines<'a> {
    text: &'a str,
    newline_count: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            newline_count: memchr::memchr_iter(b'\n', text.as_bytes()).count(),
        }
    }
}

/// Reserves capacity for the estimated number of rows in `text`.
fn reserve(columns: &mut [Column], lines: &mut Vec<u32>, text: &str, newline_count: usize) {
    // Many short lines must not reserve more cells than `text` can hold or than `MAX_CELLS` allows.
    let row_capacity = (newline_count + 1).min((text.len() / 2).min(MAX_CELLS) / columns.len());
    for column in columns {
        column.reserve(row_capacity);
    }
    lines.reserve_exact(row_capacity);
}

/// Splits `text` at line breaks. The first chunk holds the header and every quote, since a quoted cell may span lines.
fn split_into_chunks(text: &str, first_line: usize) -> Vec<&str> {
    let bytes = text.as_bytes();
    let header_end = memchr::memchr_iter(b'\n', bytes)
        .nth(first_line)
        .unwrap_or(text.len());
    let last_quote = memchr::memrchr(b'"', bytes).unwrap_or(0);
    // An unclosed quote extends to the end of the text.
    let has_open_quote = memchr::memchr_iter(b'"', &bytes[..last_quote + 1]).count() % 2 == 1;
    let mut min_end = header_end.max(last_quote);
    if has_open_quote {
        min_end = text.len();
    }
    let mut chunks = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let newline = memchr::memchr(b'\n', bytes.get(min_end..).unwrap_or_default());
        let end = newline.map_or(text.len(), |position| min_end + position + 1);
        chunks.push(&text[start..end]);
        start = end;
        min_end = end + CHUNK_BYTES;
    }
    chunks
}

struct ParsedChunk<'a> {
    columns: Vec<Column>,
    /// The 1-based line number of each row, relative to the start of the chunk.
    lines: Vec<u32>,
    defects: Vec<RowDefect>,
    line_count: u32,
    comment_count: usize,
    /// The running row count, shared by all chunks.
    total_row_count: &'a AtomicUsize,
}

impl<'a> ParsedChunk<'a> {
    fn new(
        Lines {
            text,
            newline_count: line_ends,
        }: Lines,
        width: usize,
        counted_rows: &'a AtomicUsize,
    ) -> Self {
        let mut columns: Vec<Column> = (0..width).map(|_| Column::default()).collect();
        let mut lines = Vec::new();
        reserve(&mut columns, &mut lines, text, line_ends);
        Self {
            columns,
            lines,
            defects: Vec::new(),
            line_count: line_ends as u32,
            comment_count: 0,
            total_row_count: counted_rows,
        }
    }

    fn read(
        lines: Lines,
        is_first: bool,
        layout: &TextLayout,
        total_row_count: &'a AtomicUsize,
    ) -> Result<Self> {
        // A last line with empty cells may be an end marker, which the plain reader does not detect.
        if let Delimiter::At(separator) = layout.split
            && !is_first
            && !lines
                .text
                .trim_end_matches(['\r', '\n'])
                .ends_with(char::from(separator))
        {
            let mut chunk = Self::new(lines, layout.width, total_row_count);
            if let Some(rows) = plain::read(lines.text, separator, &mut chunk.columns) {
                chunk.lines.extend(1..=rows);
                chunk.add_to_row_count(rows as usize)?;
                return Ok(chunk);
            }
        }
        let mut chunk = Self::new(lines, layout.width, total_row_count);
        let last_skipped_line = if is_first { layout.last_header_line } else { 0 };
        let is_row = |record: &StringRecord| layout.is_row_despite_hash(record);
        chunk.comment_count =
            layout
                .split
                .for_each_record(lines.text, is_row, |line, record| {
                    if line <= last_skipped_line {
                        Ok(())
                    } else {
                        chunk.add_record(line, record, layout)
                    }
                })?;
        Ok(chunk)
    }

    fn add_record(
        &mut self,
        line: usize,
        record: &StringRecord,
        layout: &TextLayout,
    ) -> Result<()> {
        let width = self.columns.len();
        // A row with too few or too many cells may be shifted, so none of its cells is used.
        let found = layout.count_cells(record);
        let is_aligned = found >= layout.min_width.max(width.min(2))
            && cells(record).skip(width).all(str::is_empty);
        if is_aligned {
            for (column, cell) in self.columns.iter_mut().zip(cells(record)) {
                column.push_text(cell);
            }
        }
        if !is_aligned || found < width {
            self.defects.push(RowDefect {
                row: self.lines.len(),
                columns: if is_aligned {
                    found..width
                } else {
                    RowDefect::ALL_COLUMNS
                },
                kind: DefectKind::Length {
                    expected: width,
                    found,
                },
            });
        }
        for column in &mut self.columns {
            column.pad(self.lines.len() + 1);
        }
        self.lines.push(line as u32);
        if self.lines.len().is_multiple_of(SIZE_CHECK_INTERVAL) {
            self.add_to_row_count(SIZE_CHECK_INTERVAL)?;
        }
        Ok(())
    }

    fn add_to_row_count(&self, added_row_count: usize) -> Result<()> {
        let previous_row_count = self
            .total_row_count
            .fetch_add(added_row_count, Ordering::Relaxed);
        check_size(self.columns.len(), previous_row_count + added_row_count)
    }
}
