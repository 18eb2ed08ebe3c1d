//! The initial weights, in the notations that courses use.

use std::fmt::{self, Display};
use std::iter;

use serde::{Serialize, Serializer};

use super::syntax::Keyword;
use super::values::{split_list, write_list};
use crate::types::{Scalar, numeral};

/// The weights that a run starts from.
#[derive(Clone, Debug, PartialEq)]
pub enum Init {
    Zero,
    Random,
    /// The weights, and then the bias.
    Numbers(Vec<Scalar>),
    /// Those that are not named are 0.
    Named(Vec<(WeightName, Scalar)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WeightName {
    Bias,
    /// From 1.
    Weight(usize),
}

impl Display for WeightName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bias => write!(out, "b"),
            Self::Weight(number) => write!(out, "w{number}"),
        }
    }
}

impl Init {
    pub fn from_values(values: &[f64]) -> Self {
        Self::Numbers(values.iter().copied().map(Scalar::from).collect())
    }

    /// The numbers that were given, in their order.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Self::Numbers(numbers) => numbers.clone(),
            Self::Named(entries) => entries.iter().map(|&(_, scalar)| scalar).collect(),
            Self::Zero | Self::Random => Vec::new(),
        }
    }

    /// Of plain numbers, the last.
    pub fn bias(&self) -> Option<f64> {
        match self {
            Self::Numbers(numbers) => numbers.last().map(|bias| bias.value),
            Self::Named(entries) => entries
                .iter()
                .find_map(|&(name, bias)| (name == WeightName::Bias).then_some(bias.value)),
            Self::Zero | Self::Random => None,
        }
    }
}

impl Keyword for Init {
    const WORDS: &[(&str, Self)] = &[("zero", Self::Zero), ("random", Self::Random)];
    const OTHER: Option<&str> = Some(
        "finite numbers with the bias last, such as 1,1,0, or each name once, such as b=-1,w2=0.5",
    );

    fn parse_custom_value(text: &str) -> Option<Self> {
        if text.contains('=') {
            return parse_named(text).map(Self::Named);
        }
        // The bias may follow a bracketed vector with no comma, as in `(2, 2) 0`.
        let items = match text.split_once([')', ']']) {
            Some((w, b)) if numeral::parse(b.trim()).is_some() => {
                [split_list(w)?, vec![b.trim().into()]].concat()
            }
            _ => split_list(text)?,
        };
        let numbers = items.iter().map(|item| numeral::parse(item));
        numbers.collect::<Option<_>>().map(Self::Numbers)
    }

    fn format_custom_value(&self) -> String {
        let format_entry = |&(name, value): &(WeightName, Scalar)| format!("{name}={value}");
        match self {
            Self::Numbers(numbers) => write_list(numbers.iter().map(Scalar::to_string)),
            Self::Named(entries) => write_list(entries.iter().map(format_entry)),
            Self::Zero | Self::Random => String::new(),
        }
    }
}

/// Parses `w1 = 2, b = 0` or `w = (2, 1), b = 0`.
fn parse_named(text: &str) -> Option<Vec<(WeightName, Scalar)>> {
    let words = split_list(&text.replace('=', " = "))?;
    let mut words = words.iter().peekable();
    let mut entries: Vec<(WeightName, Scalar)> = Vec::new();
    while let Some(name) = words.next() {
        words.next_if(|word| *word == "=")?;
        let values = Vec::from_iter(iter::from_fn(|| {
            words.next_if_map(|word| numeral::parse(word).ok_or(word))
        }));
        let names = match (name.as_str(), values.len()) {
            ("b" | "bias", 1) => vec![WeightName::Bias],
            ("w", count @ 1..) => (1..=count).map(WeightName::Weight).collect(),
            (name, 1) => vec![WeightName::Weight(name.strip_prefix('w')?.parse().ok()?)],
            _ => return None,
        };
        if entries.iter().any(|(other, _)| names.contains(other)) {
            return None;
        }
        entries.extend(names.into_iter().zip(values));
    }
    Some(entries)
}

impl Serialize for Init {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Numbers(numbers) => numbers.serialize(serializer),
            _ => self.text().serialize(serializer),
        }
    }
}
