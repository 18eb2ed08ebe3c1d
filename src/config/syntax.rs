//! How the text of an option is read and written, and how the settings screen steps through its values.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::types::{Scalar, number, numeral};

pub trait Syntax {
    type Value;

    /// The error says what to give instead.
    fn parse(&self, text: &str) -> Result<Self::Value, String>;

    fn write(&self, value: &Self::Value) -> String;

    /// The next value worth trying.
    fn step(&self, value: &Self::Value, up: bool) -> Self::Value;

    fn words(&self) -> Vec<String> {
        Vec::new()
    }
}

pub struct Number {
    pub min: f64,
    pub max: f64,
}

impl Number {
    pub const POSITIVE: Self = Self {
        min: 0f64.next_up(),
        max: f64::MAX,
    };
    pub const NOT_NEGATIVE: Self = Self {
        min: 0.0,
        max: f64::MAX,
    };
    pub const ANY: Self = Self {
        min: f64::MIN,
        max: f64::MAX,
    };
}

impl Syntax for Number {
    type Value = Scalar;

    fn parse(&self, text: &str) -> Result<Scalar, String> {
        match numeral::parse(text) {
            // Adding 0 turns −0 into 0.
            Some(scalar) if (self.min..=self.max).contains(&scalar.value) => Ok(Scalar {
                value: scalar.value + 0.0,
                ..scalar
            }),
            _ if self.min == Self::POSITIVE.min => {
                Err("give a finite number above 0, such as 0.1".into())
            }
            _ if self.min == Self::ANY.min => Err("give a finite number, such as 0.5".into()),
            _ if self.max == f64::MAX => {
                Err("give a finite number of 0 or more, such as 0.5".into())
            }
            _ => Err(format!("give a number from {} to {}", self.min, self.max)),
        }
    }

    fn write(&self, scalar: &Scalar) -> String {
        scalar.to_string()
    }

    fn step(&self, scalar: &Scalar, up: bool) -> Scalar {
        // Where 0 is allowed, it is the round number below 0.1.
        let next = match scalar.value {
            ..0.1 if self.min <= 0.0 && up => 0.1,
            ..=0.1 if self.min <= 0.0 && !up => 0.0,
            value => number::next_round_number(value, up),
        };
        next.clamp(self.min, self.max).into()
    }
}

pub fn parse_within<T: FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>) -> Option<T> {
    text.parse().ok().filter(|value| range.contains(value))
}

pub struct Count(pub RangeInclusive<u64>);

impl Syntax for Count {
    type Value = u64;

    fn parse(&self, text: &str) -> Result<u64, String> {
        let count = parse_within(text, self.0.clone());
        let (min, max) = self.0.clone().into_inner();
        count.ok_or(format!("give a whole number from {min} to {max}"))
    }

    fn write(&self, value: &u64) -> String {
        value.to_string()
    }

    /// By ones up to ten, and then by round numbers.
    fn step(&self, value: &u64, up: bool) -> u64 {
        let next = match (*value, up) {
            (..10, true) => value + 1,
            (..=10, false) => value.saturating_sub(1),
            _ => number::next_round_number(*value as f64, up) as u64,
        };
        next.clamp(*self.0.start(), *self.0.end())
    }
}

/// A value that may be unset, which is written as empty text.
pub struct Optional<S>(pub S);

impl<S: Syntax<Value: PartialEq>> Syntax for Optional<S> {
    type Value = Option<S::Value>;

    fn parse(&self, text: &str) -> Result<Self::Value, String> {
        if text.is_empty() {
            Ok(None)
        } else {
            self.0.parse(text).map(Some)
        }
    }

    fn write(&self, value: &Self::Value) -> String {
        value.iter().map(|value| self.0.write(value)).collect()
    }

    /// Unset lies below the lowest value.
    fn step(&self, value: &Self::Value, up: bool) -> Self::Value {
        match value {
            None if up => self.0.parse("1").ok(),
            None => None,
            Some(value) => Some(self.0.step(value, up)).filter(|next| up || next != value),
        }
    }
}

impl Keyword for bool {
    const WORDS: &[(&str, Self)] = &[("true", true), ("false", false)];
}

/// A type whose common values are keywords.
pub trait Keyword: Clone + PartialEq + 'static {
    const WORDS: &[(&str, Self)];
    /// How any other value is typed, for a message.
    const OTHER: Option<&str> = None;

    fn parse_custom_value(_text: &str) -> Option<Self> {
        None
    }

    fn format_custom_value(&self) -> String {
        String::new()
    }

    fn text(&self) -> String {
        let word = Self::WORDS.iter().find(|(_, value)| value == self);
        word.map_or_else(|| self.format_custom_value(), |(word, _)| word.to_string())
    }
}

pub struct Words<T>(PhantomData<T>);

impl<T> Words<T> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Keyword> Syntax for Words<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Result<T, String> {
        let text = text.to_lowercase();
        if let Some((_, value)) = T::WORDS.iter().find(|(word, _)| *word == text) {
            return Ok(value.clone());
        }
        T::parse_custom_value(&text).ok_or_else(|| {
            let mut choices = self.words();
            choices.extend(T::OTHER.map(String::from));
            let last = choices.pop().unwrap_or_default();
            match &choices[..] {
                [only] => format!("give {only} or {last}"),
                others => format!("give {}, or {last}", others.join(", ")),
            }
        })
    }

    fn write(&self, value: &T) -> String {
        value.text()
    }

    fn step(&self, value: &T, up: bool) -> T {
        let count = T::WORDS.len();
        let next = match T::WORDS.iter().position(|(_, word)| word == value) {
            Some(index) if up => index + 1,
            Some(index) => index + count - 1,
            None => 0,
        };
        T::WORDS[next % count].1.clone()
    }

    fn words(&self) -> Vec<String> {
        T::WORDS.iter().map(|(word, _)| word.to_string()).collect()
    }
}
