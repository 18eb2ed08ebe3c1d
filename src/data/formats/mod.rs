//! Detects the format of a file and parses it into a [`Table`], with one module per format.

mod arff;
mod decompression_limits;
mod formulas;
mod json;
mod labels;
mod libsvm;
mod literal;
mod text;
mod workbook;

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

pub use self::text::{TypedRow, parse_class};
use super::table::Table;

/// The binary data formats that `infer` does not identify.
const SIGNATURES: [(&[u8], &str); 4] = [
    (b"MATLAB ", "MATLAB"),
    (b"\x93NUMPY", "NumPy"),
    (b"\x89HDF", "HDF5"),
    (b"PAR1", "Parquet"),
];

impl Table {
    /// Parses any supported format. The format is detected from `bytes`, since file extensions are unreliable.
    pub fn parse_file(
        bytes: &[u8],
        encoding: Option<&'static Encoding>,
        sheet: Option<&str>,
    ) -> Result<Self> {
        if let Some(table) = workbook::read(bytes, sheet)? {
            return Ok(table);
        }
        ensure!(
            sheet.is_none(),
            "--sheet needs a workbook, but this file is not one; omit the flag"
        );
        Self::parse(bytes, encoding)
    }

    /// Like [`Self::parse_file`], but for text formats only.
    pub fn parse(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Self> {
        let text = decode(bytes, encoding)?;
        if text::skip_leading_comments(&text)
            .trim_start()
            .starts_with(['{', '['])
        {
            match json::read(&text) {
                // Brackets also begin Python's lists, rows, and headers such as `[cm]`. A quoted key means JSON.
                Err(error) if error.is::<json::NotJson>() && !text.contains("\":") => {}
                table => return table,
            }
        }
        if arff::is_arff(&text) {
            arff::read(&text)
        } else if libsvm::is_libsvm(&text) {
            libsvm::read(&text)
        } else if literal::is_literal(&text) {
            literal::read(&text)
        } else {
            text::read(&text)
        }
    }
}

pub fn decode<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> Result<Cow<'a, str>> {
    let (text, encoding, has_errors) = encoding.unwrap_or(UTF_8).decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        let matching_signature = SIGNATURES
            .iter()
            .find(|(signature, _)| bytes.starts_with(signature));
        let format = match matching_signature
            .map(|&(_, name)| name)
            .or(infer::get(bytes).map(|format| format.extension()))
        {
            Some(format) => format!(" ({format})"),
            None => String::new(),
        };
        bail!(
            "this is a binary file{format}, not text; unpack it, or export its table as CSV in UTF-8"
        );
    }
    if has_errors {
        let first_error = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let line = text[..first_error].matches('\n').count() + 1;
        bail!(
            "line {line} is not {} text; name the file's encoding, as in --encoding gbk or --encoding latin1",
            encoding.name()
        );
    }
    // Excel for Mac can end lines with a bare carriage return.
    if memchr::memchr(b'\n', text.as_bytes()).is_none()
        && memchr::memchr(b'\r', text.as_bytes()).is_some()
    {
        return Ok(text.replace('\r', "\n").into());
    }
    Ok(text)
}
