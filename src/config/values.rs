//! The types of the options that are not plain numbers or switches.

use serde::{Serialize, Serializer};

use super::syntax::{Keyword, parse_within};
use crate::types::{Label, join_truncated, number, numeral};

/// What a score of exactly 0 is, or predicts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    Mistake,
    Positive,
    Negative,
}

impl Keyword for Tie {
    const WORDS: &[(&str, Self)] = &[
        ("mistake", Self::Mistake),
        ("positive", Self::Positive),
        ("negative", Self::Negative),
    ];
}

impl Tie {
    /// The class that a score of 0 predicts.
    #[inline]
    pub fn predicted_class(self) -> Option<Label> {
        match self {
            Self::Mistake => None,
            Self::Positive => Some(Label::POSITIVE),
            Self::Negative => Some(Label::NEGATIVE),
        }
    }

    /// What a score of 0 does.
    pub fn describe_rule(self) -> String {
        match self.predicted_class() {
            Some(label) => format!("counts as {}", label.sign_text()),
            None => "is always a mistake".into(),
        }
    }
}

/// The arithmetic that `--by-hand` and `--float` require.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArithmeticMode {
    /// Exact for small data with short numbers, and otherwise f64.
    Auto,
    Exact,
    Float,
}

impl Keyword for ArithmeticMode {
    const WORDS: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("exact", Self::Exact),
        ("float", Self::Float),
    ];
    const OTHER: Option<&str> = Some("true for exact, or false for float");

    fn parse_custom_value(text: &str) -> Option<Self> {
        text.parse().ok().map(Self::from_is_exact)
    }
}

impl ArithmeticMode {
    pub fn from_is_exact(is_exact: bool) -> Self {
        if is_exact { Self::Exact } else { Self::Float }
    }

    /// `--float=false` only removes the requirement, since the data may not allow exact arithmetic.
    pub fn from_float_switch(is_set: bool) -> Self {
        if is_set { Self::Float } else { Self::Auto }
    }
}

/// As the value of the switch `by-hand`.
impl Serialize for ArithmeticMode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (*self != Self::Auto)
            .then_some(*self == Self::Exact)
            .serialize(serializer)
    }
}

/// Which weights are the result: the last, the best so far, or their average.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WeightSelection {
    Last,
    Pocket,
    Average,
}

impl Keyword for WeightSelection {
    const WORDS: &[(&str, Self)] = &[
        ("last", Self::Last),
        ("pocket", Self::Pocket),
        ("average", Self::Average),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lift {
    None,
    Quadratic,
}

impl Keyword for Lift {
    const WORDS: &[(&str, Self)] = &[("none", Self::None), ("quadratic", Self::Quadratic)];
}

/// What the plot shows: the [−10, 10] box, or the points' own range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Frame {
    Box,
    Fit,
}

impl Keyword for Frame {
    const WORDS: &[(&str, Self)] = &[("box", Self::Box), ("fit", Self::Fit)];
}

impl Frame {
    pub fn other(self) -> Self {
        match self {
            Self::Box => Self::Fit,
            Self::Fit => Self::Box,
        }
    }
}

/// With three classes or more, the classes whose weights a mistake decrements.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rivals {
    Best,
    /// All that beat the true class.
    All,
}

impl Keyword for Rivals {
    const WORDS: &[(&str, Self)] = &[("best", Self::Best), ("all", Self::All)];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    None,
    /// (a·b + 1)^D, of this degree.
    Polynomial(u32),
    /// exp(−‖a − b‖² / (2·S²)), of this width.
    Gaussian(f64),
}

impl Keyword for Kernel {
    const WORDS: &[(&str, Self)] = &[
        ("none", Self::None),
        ("poly:2", Self::Polynomial(2)),
        ("poly:3", Self::Polynomial(3)),
        ("rbf:1", Self::Gaussian(1.0)),
        ("rbf:2", Self::Gaussian(2.0)),
    ];
    const OTHER: Option<&str> =
        Some("any poly:D with a whole D from 1 to 100, or rbf:S with S from 1e-100 to 1e100");

    fn parse_custom_value(text: &str) -> Option<Self> {
        match text.split_once(':')? {
            ("poly", degree) => Some(Self::Polynomial(parse_within(degree, 1..=100)?)),
            ("rbf", width) => {
                let width = numeral::parse(width)?.value;
                (1e-100..=1e100)
                    .contains(&width)
                    .then_some(Self::Gaussian(width))
            }
            _ => None,
        }
    }

    fn format_custom_value(&self) -> String {
        match *self {
            Self::None => String::new(),
            Self::Polynomial(degree) => format!("poly:{degree}"),
            Self::Gaussian(width) => format!("rbf:{}", number::format_exact(width)),
        }
    }
}

impl Serialize for Kernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

/// Which row comes next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// File order.
    Cyclic,
    /// A new order for each epoch.
    Shuffle,
    /// One random order for the whole run.
    ShuffleOnce,
    /// File order, and an epoch ends at its first update.
    Restart,
    /// An epoch updates one of the mistakes, drawn evenly.
    Random,
    /// File order, and an epoch's mistakes make one update at its end.
    Batch,
    /// Row numbers, from 1.
    #[serde(untagged)]
    Permutation(Vec<u32>),
}

impl Keyword for Order {
    const WORDS: &[(&str, Self)] = &[
        ("cyclic", Self::Cyclic),
        ("shuffle", Self::Shuffle),
        ("shuffle-once", Self::ShuffleOnce),
        ("restart", Self::Restart),
        ("random", Self::Random),
        ("batch", Self::Batch),
    ];
    const OTHER: Option<&str> = Some("row numbers such as 2,3,1");

    fn parse_custom_value(text: &str) -> Option<Self> {
        let rows = split_list(text)?.into_iter().map(|item| item.parse().ok());
        let rows: Vec<u32> = rows.collect::<Option<_>>()?;
        let offset = u32::from(rows.contains(&0));
        let numbers = rows.iter().map(|row| row.saturating_add(offset));
        Some(Self::Permutation(numbers.collect()))
    }

    fn format_custom_value(&self) -> String {
        match self {
            Self::Permutation(rows) => write_list(rows.iter().map(u32::to_string)),
            _ => String::new(),
        }
    }
}

impl Order {
    /// Whether each epoch draws its rows anew.
    pub fn changes_each_epoch(&self) -> bool {
        matches!(self, Self::Shuffle | Self::Random)
    }

    pub fn is_random(&self) -> bool {
        matches!(self, Self::Shuffle | Self::ShuffleOnce | Self::Random)
    }

    pub fn is_file_order(&self) -> bool {
        matches!(self, Self::Cyclic | Self::Restart | Self::Batch)
    }

    /// Whether an epoch's mistakes add up to one update at its end.
    pub fn is_batch(&self) -> bool {
        matches!(self, Self::Batch)
    }

    /// Whether an epoch ends at its first mistake.
    pub fn has_one_mistake_an_epoch(&self) -> bool {
        matches!(self, Self::Restart | Self::Random)
    }
}

/// The items of `1,2`, `1 2` or `[1, 2]`. `None` if one is missing, or if commas and blanks both separate,
/// as decimal commas would make them.
pub fn split_list(text: &str) -> Option<Vec<String>> {
    let text = text.replace('，', ",");
    let text = text.replace(['[', ']', '(', ')'], " ");
    let mut items = Vec::new();
    for segment in text.split(',') {
        let words: Vec<&str> = segment.split_whitespace().collect();
        if words.is_empty() || words.len() > 1 && text.contains(',') && !text.contains('=') {
            return None;
        }
        items.extend(words.into_iter().map(String::from));
    }
    Some(items)
}

pub fn write_list(items: impl Iterator<Item = String>) -> String {
    join_truncated(items, usize::MAX).replace(' ', "")
}
