//! Parses one row typed at a prompt, with the same separators and number formats as a file.

use super::separator;
use super::split::cells;
use crate::data::class_order::is_same_class;
use crate::data::number_format;
use crate::types::{Classes, Label, Scalar};

/// A point of two features, and its class as it was typed.
#[derive(Debug, PartialEq)]
pub struct TypedRow {
    pub x: [Scalar; 2],
    pub class: Option<String>,
}

impl TypedRow {
    pub fn parse(line: &str) -> Result<Self, &'static str> {
        let mut fields: Vec<String> = Vec::new();
        separator::detect_separator(line, None).for_each_prefix_record(line, |_, record| {
            fields = cells(record).map(String::from).collect();
        });
        fields.retain(|cell| !cell.is_empty());
        let [a, b, class @ ..] = &fields[..] else {
            return Err("a row needs two numbers and a class");
        };
        if class.is_empty() && (a.contains(',') || b.contains(',')) {
            return Err("the comma may be a decimal mark or a separator");
        }
        let (Some(a), Some(b)) = (
            number_format::parse_scalar(a),
            number_format::parse_scalar(b),
        ) else {
            return Err("a row begins with two numbers");
        };
        Ok(Self {
            x: [a, b],
            class: (!class.is_empty()).then(|| class.join(" ")),
        })
    }
}

/// Resolves `text` to a label by its name in `classes`, or else as a sign.
pub fn parse_class(text: &str, classes: &Classes) -> Option<Label> {
    let has_matching_name = |label| {
        classes
            .name(label)
            .is_some_and(|name| is_same_class(name.raw(), text))
    };
    let named_label = classes.labels().find(|&label| has_matching_name(label));
    let matches_sign = |sign| classes.is_binary() && is_same_class(text, sign);
    let positive = classes.name(Label::POSITIVE);
    let zero_is_negative = positive.is_none_or(|name| name.raw() == "1");
    if named_label.is_some() {
        named_label
    } else if matches_sign("+") || matches_sign("1") {
        Some(Label::POSITIVE)
    } else {
        (matches_sign("-") || matches_sign("-1") || matches_sign("0") && zero_is_negative)
            .then_some(Label::NEGATIVE)
    }
}
