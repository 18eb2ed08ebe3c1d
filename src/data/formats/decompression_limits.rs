//! Bounds the size of a zipped workbook before calamine decompresses it, since a few bytes can expand to gigabytes.
//! calamine's own limit for ods is fixed at 100 million cells, or over 3 GB, and does not count repeated text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::data::limits::MAX_BYTES;

/// The approximate memory needed to read one cell of an ods or xls file.
pub const CELL_BYTES: u64 = 128;
const ODS_TEXT_COPIES: u64 = 8;

/// Whether an xlsx file sets `fullCalcOnLoad`, as libraries do because they cannot evaluate formulas.
pub fn has_full_calc_on_load(bytes: &[u8]) -> bool {
    let mut settings = String::new();
    if let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes))
        && let Ok(mut entry) = archive.by_name("xl/workbook.xml")
    {
        let _ = entry.read_to_string(&mut settings);
    }
    settings.contains(r#"fullCalcOnLoad="1""#) || settings.contains(r#"fullCalcOnLoad="true""#)
}

/// Returns the decompressed size in bytes, or the memory estimate for an ods file if that is larger. Decompresses only
/// until [`MAX_BYTES`] is exceeded, and ignores the declared sizes, which may be false.
pub fn measure_decompressed_size(bytes: &[u8]) -> u64 {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else {
        return 0;
    };
    let mut length = 0;
    for index in 0..archive.len() {
        if let Ok(entry) = archive.by_index(index) {
            length +=
                io::copy(&mut entry.take(MAX_BYTES + 1 - length), &mut io::sink()).unwrap_or(0);
        }
    }
    if length <= MAX_BYTES
        && let Ok(content) = archive.by_name("content.xml")
    {
        length = length.max(estimate_ods_memory(BufReader::new(content)));
    }
    length
}

/// Estimates the memory in bytes for each sheet's cells, up to its last nonempty row and column, and for their text.
/// One tag can expand to millions of cells.
fn estimate_ods_memory(content: impl BufRead) -> u64 {
    let mut reader = quick_xml::Reader::from_reader(content);
    let mut buffer = Vec::new();
    let mut sheets: Vec<SheetSize> = Vec::new();
    let mut current_extent = SheetSize::default();
    // The repeat counts of the current row and cell.
    let mut repeat_counts = SheetSize::default();
    let mut text_bytes: u64 = 0;
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => break,
            Ok(Event::End(_)) => continue,
            Ok(event) => {
                text_bytes = text_bytes
                    .saturating_add(repeat_counts.cells().saturating_mul(event.len() as u64));
                continue;
            }
        };
        let mut length = 1;
        match tag.local_name().as_ref() {
            "table" => {
                sheets.push(SheetSize::default());
                current_extent = SheetSize::default();
            }
            "table-row" => {
                repeat_counts.rows = parse_repeat_count(&tag, "table:number-rows-repeated");
                repeat_counts.columns = 0;
                current_extent.rows += repeat_counts.rows;
                current_extent.columns = 0;
            }
            "table-cell" | "covered-table-cell" => {
                repeat_counts.columns = parse_repeat_count(&tag, "table:number-columns-repeated");
                current_extent.columns += repeat_counts.columns;
                match sheets.last_mut().filter(|_| has_content(&tag)) {
                    Some(sheet) => {
                        sheet.rows = current_extent.rows;
                        sheet.columns = sheet.columns.max(current_extent.columns);
                        length = sum_attribute_lengths(&tag);
                    }
                    None => repeat_counts.columns = 0,
                }
            }
            "s" => length = parse_repeat_count(&tag, "text:c"),
            _ => {}
        }
        text_bytes = text_bytes.saturating_add(repeat_counts.cells().saturating_mul(length));
    }
    let cells = sheets
        .iter()
        .map(SheetSize::cells)
        .fold(0, u64::saturating_add);
    let cell_bytes = cells.saturating_mul(CELL_BYTES);
    cell_bytes.saturating_add(text_bytes.saturating_mul(ODS_TEXT_COPIES))
}

#[derive(Default)]
struct SheetSize {
    rows: u64,
    columns: u64,
}

impl SheetSize {
    fn cells(&self) -> u64 {
        self.rows.saturating_mul(self.columns)
    }
}

/// Returns the total length of the attribute values of `cell`, which may include its value and formula.
fn sum_attribute_lengths(cell: &BytesStart) -> u64 {
    let attributes = cell.attributes().flatten();
    attributes
        .map(|attribute| attribute.value.len() as u64)
        .sum()
}

fn parse_repeat_count(tag: &BytesStart, name: &str) -> u64 {
    match tag.try_get_attribute(name) {
        Ok(Some(attribute)) => attribute.value.parse().unwrap_or(u32::MAX).into(),
        _ => 1,
    }
}

/// Whether `cell` has a value, a value type or a formula.
fn has_content(cell: &BytesStart) -> bool {
    let mut names = cell
        .attributes()
        .flatten()
        .map(|attribute| attribute.key.into_inner());
    names.any(|name| name.starts_with("office:") || name == "table:formula")
}
