//! Splits a line into numbers, words, brackets and other marks. Separators and indexes are dropped.

use std::collections::HashMap;
use std::ops::Range;

use super::names::{Role, WordMeaning, is_unspaced_script};
use crate::check::number::ParsedNumber;
use crate::types::numeral::{self, DecimalMark, MINUS_SIGNS};

const SEPARATORS: &str = ",;|&\"'，、*";

#[derive(Clone)]
pub enum Token {
    /// With its byte range in the file.
    Number(ParsedNumber, Range<usize>),
    /// Words that differ only in case or in trailing digits have the same id.
    Word(usize, WordMeaning),
    Open,
    Close,
    Mark(char),
}

pub struct Lexer<'a> {
    decimal_mark: DecimalMark,
    words: HashMap<&'a str, (usize, WordMeaning)>,
    word_ids: HashMap<String, usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(decimal_mark: DecimalMark) -> Self {
        Self {
            decimal_mark,
            words: HashMap::new(),
            word_ids: HashMap::new(),
        }
    }

    /// Appends the tokens of `line`, which begins at byte `offset` of the file.
    pub fn scan_line(&mut self, line: &'a str, offset: usize, tokens: &mut Vec<Token>) {
        let mut rest = line;
        // In an equation such as `3 x1 - 2`, a space may follow the sign.
        let mut follows_variable = false;
        while let Some(first) = rest.chars().next() {
            let start = offset + line.len() - rest.len();
            let mut length = first.len_utf8();
            if first.is_whitespace() || SEPARATORS.contains(first) {
            } else if first == '\x1b' {
                length = rest
                    .find(|char: char| char.is_ascii_alphabetic())
                    .map_or(length, |end| end + 1);
            } else if first.is_alphabetic() {
                length = self.scan_word(rest, tokens);
                follows_variable = matches!(first, 'x' | 'X');
            } else if let Some((number, number_length)) = self.parse_number(rest, follows_variable)
            {
                length = number_length;
                tokens.push(Token::Number(number, start..start + length));
                follows_variable = false;
            } else {
                match first {
                    '[' | '(' | '{' => tokens.push(Token::Open),
                    ']' | ')' | '}' => close_bracket(tokens),
                    // The point of `np.float64` belongs to the name.
                    '.' => {}
                    mark => tokens.push(Token::Mark(mark)),
                }
            }
            rest = &rest[length..];
        }
    }

    fn parse_number(&self, text: &str, allows_spaced_sign: bool) -> Option<(ParsedNumber, usize)> {
        let unsigned = match text.strip_prefix(MINUS_SIGNS).or(text.strip_prefix('+')) {
            Some(unsigned) if allows_spaced_sign => unsigned.trim_start(),
            _ => text,
        };
        let (numeral, length) = numeral::parse_prefix(unsigned, self.decimal_mark)?;
        let mut number = ParsedNumber::from_numeral(numeral);
        if unsigned.len() < text.len() && text.starts_with(MINUS_SIGNS) {
            number.value = -number.value;
        }
        Some((number, text.len() - unsigned.len() + length))
    }

    /// Appends the word at the start of `text`, and returns its length with that of any index.
    fn scan_word(&mut self, text: &'a str, tokens: &mut Vec<Token>) -> usize {
        let is_unspaced = text.starts_with(is_unspaced_script);
        let is_in_word = |char: char| match is_unspaced {
            true => char.is_alphabetic() && is_unspaced_script(char),
            false => (char.is_alphanumeric() || char == '_') && !is_unspaced_script(char),
        };
        let length = text.find(|char| !is_in_word(char)).unwrap_or(text.len());
        let stem = text[..length].trim_end_matches(|char: char| char.is_numeric() || char == '_');
        let (id, meaning) = *self.words.entry(stem).or_insert_with(|| {
            let next_id = self.word_ids.len();
            (
                *self.word_ids.entry(stem.to_lowercase()).or_insert(next_id),
                WordMeaning::from_word(stem),
            )
        });
        if meaning.is_wrapper {
            return length;
        }
        tokens.push(Token::Word(id, meaning));
        length + measure_index(&text[length..], meaning.role)
    }
}

/// Returns the length of the indexes at the start of `text`, as in `w[0]`, `x(1)` and `weight 2:`.
fn measure_index(text: &str, role: Role) -> usize {
    let skip_digits = |text| {
        let rest = str::trim_start_matches(text, |char: char| char.is_ascii_digit());
        (rest.len() < str::len(text)).then_some(rest)
    };
    let mut rest = text;
    while let Some(after) = rest
        .strip_prefix(['[', '('])
        .and_then(skip_digits)
        .and_then(|rest| rest.strip_prefix([']', ')']))
    {
        rest = after;
    }
    if role == Role::Weight
        && let Some(after) = skip_digits(rest.trim_start_matches([' ', '#']))
        && after.trim_start().starts_with([':', '='])
    {
        rest = after;
    }
    text.len() - rest.len()
}

/// Brackets around one number are dropped, so that a column vector is one list.
fn close_bracket(tokens: &mut Vec<Token>) {
    if let [.., Token::Open, Token::Number(..)] = tokens[..] {
        tokens.remove(tokens.len() - 2);
    } else {
        tokens.push(Token::Close);
    }
}

/// Returns the numbers in `line`.
pub fn scan_numbers(line: &str) -> Vec<ParsedNumber> {
    let mut tokens = Vec::new();
    Lexer::new(DecimalMark::Point).scan_line(line, 0, &mut tokens);
    let numbers = tokens.into_iter().filter_map(|token| match token {
        Token::Number(number, _) => Some(number),
        _ => None,
    });
    numbers.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::number::to_values;

    #[test]
    fn the_digits_of_names_indexes_and_escape_codes_are_not_numbers() {
        for line in [
            "w1=1.5, w_2=−2, b=0",
            "w[0] = 3/2 w(1): -2. bias +0",
            "weight 0: 1.5 weight 1: -2 w[0][2]=0",
            "[np.float64(1.5), np.int64(-2)] 0e0",
            "15e-1;–2;.0",
            "1.5*x1 - 2 x(2) + 0",
            "\x1b[32m权重1.5 -2\x1b[0m 0",
        ] {
            assert_eq!(to_values(&scan_numbers(line)), [1.5, -2.0, 0.0], "{line}");
        }
    }
}
