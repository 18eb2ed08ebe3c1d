//! Reads one sheet of an xlsx, xls or ods file. The sheet is converted to tab-separated text, so that its title, header
//! and numbers are detected as in a CSV file.

use std::io::Cursor;
use std::panic;

use anyhow::{Context, Result, anyhow, bail, ensure};
use calamine::{
    CellType, Data, Ods, OdsError, Range, Reader, Sheet, SheetType, SheetVisible, Sheets, Xls,
    XlsError, XlsOptions, Xlsx, XlsxError,
};

use super::decompression_limits::{self, CELL_BYTES};
use super::formulas::{self, CellPosition};
use super::text;
use crate::data::column::normalize_name;
use crate::data::limits::check_size;
use crate::data::limits::{MAX_BYTES, check_length};
use crate::data::note::Omission;
use crate::data::table::Table;
use crate::types::{SafeText, escape_control_codes, join_truncated, number};

const UNREADABLE_WORKBOOK_MESSAGE: &str =
    "this workbook cannot be read; save it again, or export its table as CSV";
const ENCRYPTED_WORKBOOK_MESSAGE: &str = "this workbook is password-protected; save a copy without the password, or export its table as CSV";
const SIZE_LIMIT_CONTEXT: &str = "after decompression, up to its last filled cell";
/// The container of xls files and of encrypted xlsx files.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A nonempty cell takes at least this many bytes of an xls file.
const MIN_XLS_CELL_BYTES: usize = 6;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// `None` if `bytes` are not a workbook.
pub fn read(bytes: &[u8], sheet: Option<&str>) -> Result<Option<Table>> {
    let open_workbook = if infer::archive::is_zip(bytes) {
        open_zip
    } else if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
        open_compound_file
    } else {
        return Ok(None);
    };
    let read_table = || {
        let Some(workbook) = open_workbook(bytes)? else {
            let is_workbook = infer::doc::is_xlsx(bytes)
                || infer::doc::is_xls(bytes)
                || infer::odf::is_ods(bytes);
            ensure!(!is_workbook, UNREADABLE_WORKBOOK_MESSAGE);
            return Ok(None);
        };
        read_sheet(
            workbook,
            sheet,
            decompression_limits::has_full_calc_on_load(bytes),
        )
        .map(Some)
    };
    // calamine panics on some damaged files.
    panic::catch_unwind(read_table).unwrap_or_else(|_| bail!(UNREADABLE_WORKBOOK_MESSAGE))
}

fn open_zip(bytes: &[u8]) -> Result<Option<Workbook<'_>>> {
    check_length(decompression_limits::measure_decompressed_size(bytes))
        .context(SIZE_LIMIT_CONTEXT)?;
    let workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).ok();
    ensure!(
        workbook.is_some() || !matches!(Ods::new(Cursor::new(bytes)), Err(OdsError::Password)),
        ENCRYPTED_WORKBOOK_MESSAGE
    );
    Ok(workbook)
}

fn open_compound_file(bytes: &[u8]) -> Result<Option<Workbook<'_>>> {
    ensure!(
        !matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password)),
        ENCRYPTED_WORKBOOK_MESSAGE
    );
    let mut options = XlsOptions::default();
    // Only empty cells count against the limit, since the file size already bounds the nonempty ones.
    options.max_cells = (MAX_BYTES / CELL_BYTES) as usize + bytes.len() / MIN_XLS_CELL_BYTES;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Ok(workbook) => Ok(Some(Sheets::Xls(workbook))),
        Err(XlsError::Password) => bail!(ENCRYPTED_WORKBOOK_MESSAGE),
        Err(XlsError::CellLimitExceeded { .. }) => check_length(u64::MAX)
            .context(SIZE_LIMIT_CONTEXT)
            .map(|()| None),
        Err(_) => Ok(None),
    }
}

/// `is_stale` means that a library wrote the file, and may have stored 0 as the value of each formula.
fn read_sheet(mut workbook: Workbook, sheet: Option<&str>, is_stale: bool) -> Result<Table> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    let sheet_names = join_truncated(
        sheets.iter().map(|sheet| escape_control_codes(&sheet.name)),
        20,
    );
    sheets.retain(|candidate| match sheet {
        Some(name) => normalize_name(&candidate.name) == normalize_name(name),
        None => candidate.visible == SheetVisible::Visible && candidate.typ == SheetType::WorkSheet,
    });
    let mut first_error = None;
    for Sheet { name, .. } in sheets {
        let table = convert_to_text(&mut workbook, &name, is_stale).and_then(|mut sheet| {
            let uncalculated = std::mem::take(&mut sheet.uncalculated);
            formulas::check_uncalculated(
                text::read_tab_separated(&sheet.into_text()),
                &uncalculated,
            )
        });
        match table
            .with_context(|| format!("sheet {}, of {sheet_names}", escape_control_codes(&name)))
        {
            Ok(table) if sheet.is_some() => return Ok(table),
            Ok(table)
                if table.nonempty_columns().count() > 1 || workbook.sheet_names().len() == 1 =>
            {
                return Ok(note_other_sheets(table, &workbook, &name));
            }
            Ok(_) => {}
            Err(error) if error.is::<text::NoRows>() => _ = first_error.get_or_insert(error),
            Err(error) => return Err(error),
        }
    }
    Err(first_error.unwrap_or_else(|| match sheet {
        Some(name) => anyhow!(
            "--sheet names '{}', but the sheets are {sheet_names}",
            SafeText::from(name)
        ),
        None if sheet_names.is_empty() => {
            anyhow!("this workbook cannot be read, since it has no sheet; save it again")
        }
        None => anyhow!("no visible sheet holds a table; name one of {sheet_names} with --sheet"),
    }))
}

fn note_other_sheets(mut table: Table, workbook: &Workbook, name: &str) -> Table {
    let mut others = workbook.sheet_names();
    others.retain(|other| other != name);
    if !others.is_empty() {
        table.omissions.push(Omission::Sheets(
            others.iter().map(|name| name.as_str().into()).collect(),
        ));
    }
    table
}

fn convert_to_text(workbook: &mut Workbook, name: &str, is_stale: bool) -> Result<SheetText> {
    let mut sheet = SheetText::default();
    if let Sheets::Xlsx(workbook) = workbook {
        // Stream the cells, since one distant cell would make a dense range huge.
        let mut cells = workbook
            .worksheet_cells_reader(name)
            .context(UNREADABLE_WORKBOOK_MESSAGE)?;
        while let Some(cell) = cells
            .next_cell_with_formula_metadata()
            .context(UNREADABLE_WORKBOOK_MESSAGE)?
        {
            let position = CellPosition::from(cell.pos);
            let value = Data::from(cell.value);
            let is_placeholder =
                value == Data::Empty || is_stale && (value == Data::Float(0.0) || value == "");
            if cell.formula.is_some() && is_placeholder {
                sheet.uncalculated.push(position);
            } else {
                sheet.add_cell(position, &value)?;
            }
        }
        return Ok(sheet);
    }
    let values = workbook
        .worksheet_range(name)
        .context(UNREADABLE_WORKBOOK_MESSAGE)?;
    for (position, value) in list_cells(&values) {
        sheet.add_cell(position.into(), value)?;
    }
    let formulas = workbook
        .worksheet_formula(name)
        .context(UNREADABLE_WORKBOOK_MESSAGE)?;
    let iter_formula_results = || {
        list_cells(&formulas)
            .map(|(position, _)| (position, values.get_value(position).unwrap_or(&Data::Empty)))
    };
    // Libraries store an empty string as the result of every formula, but that may also be a calculated result.
    let is_calculated =
        iter_formula_results().any(|(_, value)| *value != Data::Empty && *value != "");
    let uncalculated =
        iter_formula_results().filter(|&(_, value)| *value == Data::Empty || !is_calculated);
    sheet
        .uncalculated
        .extend(uncalculated.map(|(position, _)| CellPosition::from(position)));
    Ok(sheet)
}

/// The nonempty cells of `range`, each with its row and column in the sheet.
fn list_cells<T: CellType>(range: &Range<T>) -> impl Iterator<Item = ((u32, u32), &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .map(move |(row, column, value)| ((top + row as u32, left + column as u32), value))
}

/// A line for each row of the sheet, so that line numbers in messages are its row numbers.
#[derive(Default)]
struct SheetText {
    /// Each row's text so far, and the last column in it.
    rows: Vec<(String, usize)>,
    last_column: usize,
    byte_count: u64,
    /// The formulas without a calculated value, in reading order. Their cells are empty in the text.
    uncalculated: Vec<CellPosition>,
}

impl SheetText {
    fn add_cell(&mut self, CellPosition { row, column }: CellPosition, value: &Data) -> Result<()> {
        let cell = match value {
            Data::Empty => return Ok(()),
            Data::Float(number) => number::format_exact(*number),
            Data::Error(_) => "#N/A".into(),
            // The serial number of a date must not become a feature.
            Data::DateTime(date) => format!("date {date}"),
            other => {
                let text = other.to_string().replace(['\n', '\r'], " ");
                format!("\"{}\"", text.replace('"', "\"\""))
            }
        };
        self.last_column = self.last_column.max(column);
        check_size(self.last_column + 1, self.rows.len().max(row + 1))?;
        self.byte_count += cell.len() as u64 + 2;
        // The text is held twice.
        check_length(2 * self.byte_count).context("after decompression")?;
        if self.rows.len() <= row {
            self.rows.resize(row + 1, (String::new(), 0));
        }
        let (text, previous_column) = &mut self.rows[row];
        if column < *previous_column || column == *previous_column && !text.is_empty() {
            bail!(UNREADABLE_WORKBOOK_MESSAGE);
        }
        *text += &"\t".repeat(column - *previous_column);
        *text += &cell;
        *previous_column = column;
        Ok(())
    }

    fn into_text(self) -> String {
        let mut sheet_text = String::with_capacity(self.byte_count as usize);
        for (text, last_column) in self.rows {
            // A single tab marks an empty row as a row of empty cells instead of a blank line.
            let tab_count = if text.is_empty() {
                self.last_column.min(1)
            } else {
                self.last_column - last_column
            };
            sheet_text.extend([text, "\t".repeat(tab_count), "\n".into()]);
        }
        sheet_text
    }
}
