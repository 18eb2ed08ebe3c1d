//! Rows typed at a prompt.

use std::io::{BufRead, Write};

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use crate::data::{Table, TypedRow, is_same_class};
use crate::tui::END_OF_INPUT;
use crate::types::escape_control_codes;

#[derive(Serialize)]
struct Row {
    /// As text, which keeps a fraction exact.
    x: [String; 2],
    y: String,
}

/// Asks until a letter or the end of input.
pub fn prompt_for_rows(input: &mut impl BufRead, output: &mut impl Write) -> Result<Table> {
    let introduction = format!(
        "Type one point to a line as x1 x2 y, such as: 3 3 1\n\
     y is one of two classes, such as 1 and -1. End with any letter, or {END_OF_INPUT}."
    );
    writeln!(output, "{introduction}")?;
    let mut rows: Vec<Row> = Vec::new();
    loop {
        let row_number = rows.len() + 1;
        write!(output, "row {row_number}> ")?;
        output.flush()?;
        let mut bytes = Vec::new();
        if input.read_until(b'\n', &mut bytes)? == 0 {
            writeln!(output)?;
            break;
        }
        match String::from_utf8_lossy(&bytes).trim() {
            "" => {}
            char if char.parse().is_ok_and(char::is_alphabetic) => break,
            line => match check(line, &rows) {
                Ok(row) => rows.push(row),
                Err(message) => writeln!(
                    output,
                    "  {message}; type row {row_number} again, or q to end"
                )?,
            },
        }
    }
    ensure!(
        !rows.is_empty(),
        "no rows were typed; type at least one, such as: 3 3 1"
    );
    Table::parse(&serde_json::to_vec(&json!({"points": rows}))?, None)
}

/// The first two classes that are typed are the data's.
fn check(line: &str, rows: &[Row]) -> Result<Row, String> {
    let TypedRow { x, class } = TypedRow::parse(line)?;
    let y = class.filter(|class| !class.contains(' '));
    let y = y.ok_or("a row needs two numbers and a class")?;
    if let Some(first) = rows.first()
        && let Some(second) = rows.iter().find(|row| !is_same_class(&row.y, &first.y))
        && !is_same_class(&y, &first.y)
        && !is_same_class(&y, &second.y)
    {
        return Err(escape_control_codes(&format!(
            "y must be {} or {}",
            first.y, second.y
        )));
    }
    Ok(Row {
        x: x.map(|value| value.to_string()),
        y,
    })
}
