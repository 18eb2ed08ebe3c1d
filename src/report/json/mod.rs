//! JSON with every digit. The types here are the format, so the run's own types are free to change.

mod analysis;
pub mod check;
mod run;

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

pub use self::analysis::write_analysis;
pub use self::run::{write_predictions, write_run, write_trials};
use crate::learn::Problem;
use crate::types::{Label, SafeText};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Data<'a> {
    rows: usize,
    skipped_rows: usize,
    features: &'a [SafeText],
    classes: Vec<&'a SafeText>,
    #[serde(flatten)]
    signs: Option<Signs<'a>>,
}

#[derive(Serialize)]
struct Signs<'a> {
    negative: Option<&'a SafeText>,
    positive: Option<&'a SafeText>,
}

/// Opens the object, with the fields that every report has.
fn begin_report(out: &mut dyn Write, problem: &Problem) -> io::Result<()> {
    let Problem {
        data, feature_map, ..
    } = problem;
    write!(out, "{{\n  \"format\": {FORMAT_VERSION}")?;
    let data = Data {
        rows: data.points.len(),
        skipped_rows: data.skipped_rows,
        features: &feature_map.features,
        classes: data.classes.0.iter().flatten().collect(),
        signs: data.classes.is_binary().then(|| Signs {
            negative: data.classes.name(Label::NEGATIVE),
            positive: data.classes.name(Label::POSITIVE),
        }),
    };
    write_field(out, "data", &data)?;
    if let Some(scaling) = &feature_map.scaling {
        write_field(out, "scaling", scaling)?;
    }
    Ok(())
}

fn write_field(out: &mut dyn Write, name: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\n  \"{name}\": ")?;
    write_value(out, value)
}

/// JSON allows unescaped DEL and C1 control codes, but a terminal would interpret them.
fn write_value(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?;
    if json.is_ascii() && !json.contains('\x7f') {
        return out.write_all(json.as_bytes());
    }
    for char in json.chars() {
        if char.is_control() {
            write!(out, "\\u{:04x}", char as u32)?;
        } else {
            write!(out, "{char}")?;
        }
    }
    Ok(())
}

/// Writes each field of a struct as a field of the report. A list of objects has one to a line.
fn write_fields(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let value = serde_json::to_value(value)?;
    for (name, value) in value.as_object().into_iter().flatten() {
        match value.as_array() {
            Some(items) if items.iter().any(Value::is_object) => write_list(out, name, items)?,
            _ => write_field(out, name, value)?,
        }
    }
    Ok(())
}

fn write_list<T: Serialize>(
    out: &mut dyn Write,
    name: &str,
    items: impl IntoIterator<Item = T>,
) -> io::Result<()> {
    let mut list = List::begin(out, name)?;
    for item in items {
        list.write_item(out, &item)?;
    }
    list.end(out)
}

/// A whole report that is short enough to be held at once.
fn write_short_report(
    out: &mut dyn Write,
    problem: &Problem,
    report: &impl Serialize,
) -> io::Result<()> {
    begin_report(out, problem)?;
    write_fields(out, report)?;
    end(out)
}

fn end(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n}}")
}

/// A field that is written an item at a time, one to a line.
struct List {
    separator: &'static str,
}

impl List {
    fn begin(out: &mut dyn Write, name: &str) -> io::Result<Self> {
        write!(out, ",\n  \"{name}\": [")?;
        Ok(Self { separator: "" })
    }

    fn write_item(&mut self, out: &mut dyn Write, item: &impl Serialize) -> io::Result<()> {
        write!(out, "{}\n    ", self.separator)?;
        self.separator = ",";
        write_value(out, item)
    }

    fn end(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"\n  ]")
    }
}
