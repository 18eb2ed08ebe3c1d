//! Parses JSON and JSON Lines. The table is a list of records, or else an object's longest lists joined column-wise.
//!
//! Values are streamed directly into columns; a value tree would take 50 times the memory.

mod document;
mod lists;
mod records;
mod stream;

use anyhow::{Context, Result, bail, ensure};
use serde::de::{DeserializeSeed, IgnoredAny};
use serde_json::Deserializer;
use serde_json::error::Category;

use self::document::Document;
use self::records::{Records, SizeCounter};
use super::text::{is_blank_or_comment, skip_leading_comments};
use crate::data::table::Table;

#[derive(Debug, thiserror::Error)]
#[error(
    "{place}: not valid JSON ({cause}); it allows no NaN or Infinity (write null), no comments and no comma before a closing bracket"
)]
pub struct NotJson {
    place: String,
    cause: String,
}

pub fn read(text: &str) -> Result<Table> {
    // JSON has no comments, but leading and trailing comment lines, such as Markdown code fences, are skipped.
    let start = text.len() - skip_leading_comments(text).len();
    let line_offset = text[..start].matches('\n').count();
    let trailing_lines = text[start..].split_inclusive('\n').rev();
    let trailing_lines = trailing_lines.take_while(|line| is_blank_or_comment(line));
    let text = text[start..text.len() - trailing_lines.map(str::len).sum::<usize>()].trim_end();

    let (first_line, _) = text.split_once('\n').unwrap_or_default();
    let is_json_lines = serde_json::from_str::<IgnoredAny>(first_line).is_ok();
    let table = if is_json_lines {
        read_lines(text, line_offset)?
    } else {
        let mut document = Document::new(text);
        parse(document.at(Vec::new()), text, line_offset)?;
        document.into_table()?
    };
    ensure!(
        table.row_count > 0,
        r#"no points; list some, as in {{"points": [{{"x": [3, 3], "y": 1}}]}}"#
    );
    Ok(table)
}

fn read_lines(text: &str, line_offset: usize) -> Result<Table> {
    let mut size_counter = SizeCounter::default();
    let mut records = Records::under(&Default::default(), &mut size_counter);
    let mut lines = Vec::new();
    for (line, line_offset) in text.lines().zip(line_offset..) {
        if !is_blank_or_comment(line) {
            parse(records.seed_at(0), line, line_offset)?;
            let result = records.end_record::<serde_json::Error>();
            result.with_context(|| format!("line {}", line_offset + 1))?;
            lines.push(line_offset as u32 + 1);
        }
    }
    let mut table = records.into_table();
    table.lines = lines;
    Ok(table)
}

fn parse<'de>(
    reader: impl DeserializeSeed<'de, Value = ()>,
    text: &'de str,
    line_offset: usize,
) -> Result<()> {
    let mut json = Deserializer::from_str(text);
    let Err(error) = reader.deserialize(&mut json).and_then(|()| json.end()) else {
        return Ok(());
    };
    let message = error.to_string();
    let (cause, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
    let cause = cause.to_owned();
    let line = line_offset + error.line();
    let place = format!("line {line}, column {}", error.column());
    match error.classify() {
        Category::Eof => {
            bail!(
                "{place}: the JSON ends unexpectedly; the file may be cut off, or a bracket is missing"
            )
        }
        Category::Syntax => bail!(NotJson { place, cause }),
        Category::Data | Category::Io => bail!("{place}: {cause}"),
    }
}
