//! Writes a dataset in the program's JSON format.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::class_order::sorts_after;
use super::column::is_missing;

use super::number_format;
use crate::types::{Dataset, Label, SafeText, Scalar, Weights, number};

/// Writes `data` with one point per line, at full precision. `origin` is the key and the value that say how the data were
/// generated.
pub fn write_json(
    out: &mut dyn Write,
    data: &Dataset,
    options: &Map<String, Value>,
    origin: Option<(&str, Value)>,
) -> io::Result<()> {
    let target = data.target.as_ref().map(Weights::first_unit);
    let target = target.map(|unit| json!({"weights": unit.w, "bias": unit.b}));
    let metadata = [
        ("name", json!(data.name)),
        ("description", json!(data.description)),
        ("features", json!(data.features)),
        (
            "legend",
            json!(data.legend.as_ref().map(|legend| &legend.0)),
        ),
        ("options", json!((!options.is_empty()).then_some(options))),
        origin.unwrap_or_default(),
        ("target", json!(target)),
    ];
    writeln!(out, "{{")?;
    for (key, value) in metadata.iter().filter(|(_, value)| !value.is_null()) {
        writeln!(out, "  \"{key}\": {value},")?;
    }
    let labels = format_label_values(data);
    let is_unused = |label| !data.points.labels().contains(&label);
    if !data.classes.is_binary() && data.classes.labels().any(is_unused) {
        writeln!(out, "  \"all_classes\": [{}],", labels.join(", "))?;
    }
    write!(out, "  \"points\": [")?;
    let mut buffer = zmij::Buffer::new();
    let mut line = String::new();
    for (row, (x, y)) in data.points.rows().enumerate() {
        line.clear();
        if row > 0 {
            line.push(',');
        }
        line.push_str("\n    {\"x\": [");
        for (index, &value) in x.iter().enumerate() {
            if index > 0 {
                line.push_str(", ");
            }
            match (data.denominator > 1).then(|| Scalar::with_denominator(value, data.denominator))
            {
                Some(fraction) if fraction.is_fraction() => {
                    line.push_str(&format!("\"{fraction}\""))
                }
                _ => line.push_str(buffer.format(value)),
            }
        }
        line.extend(["], \"y\": ", &labels[y.index()], "}"]);
        out.write_all(line.as_bytes())?;
    }
    writeln!(out, "\n  ]\n}}")
}

/// Whether the class names would load unchanged and in the same order after saving.
pub fn preserves_class_names(data: &Dataset) -> bool {
    let names = data.classes.0.iter().flatten().map(SafeText::raw);
    // ARFF allows any name, but from JSON these would load as missing values or be trimmed.
    if names
        .clone()
        .any(|name| is_missing(name) || name.trim() != name)
    {
        return false;
    }
    if !data.classes.is_binary() {
        return names.is_sorted_by(|a, b| sorts_after(b, a));
    }
    // A class that the file did not have is written as its sign.
    let present_names = Label::BOTH.map(|label| {
        let name = data
            .classes
            .name(label)
            .map_or(label.sign_text(), SafeText::raw);
        data.points.labels().contains(&label).then_some(name)
    });
    match present_names {
        [Some(negative), Some(positive)] => sorts_after(positive, negative),
        [Some(negative), None] => !sorts_after(negative, "0"),
        [None, Some(positive)] => sorts_after(positive, "0"),
        [None, None] => true,
    }
}

/// Returns the JSON value of each class: its name if [`preserves_class_names`], and otherwise a number.
fn format_label_values(data: &Dataset) -> Vec<String> {
    let keeps_names = preserves_class_names(data);
    let values = data.classes.labels().map(|label| {
        let Some(name) = data.classes.name(label).filter(|_| keeps_names) else {
            return number::format_exact(data.classes.label_value(label));
        };
        number_format::parse(name.raw())
            .map_or_else(|| json!(name).to_string(), number::format_exact)
    });
    values.collect()
}
