//! Parses Weka's ARFF: attribute declarations followed by dense or sparse rows. Declared types are enforced.

use std::borrow::Cow;
use std::collections::HashSet;
use std::str::Chars;

use anyhow::{Context, Result, bail, ensure};

use crate::data::column::{Column, parse_boolean};
use crate::data::limits::check_size;
use crate::data::table::Table;
use crate::types::{SafeText, numeral};

#[derive(Clone, Debug, PartialEq)]
enum Token<'a> {
    Value(Cow<'a, str>),
    Missing,
    Open,
    Close,
}

enum Type {
    Numeric,
    /// The first declared value, which is the default in a sparse row, and the set of all values.
    Nominal(String, HashSet<String>),
    /// A string or a date.
    Text,
}

pub fn is_arff(text: &str) -> bool {
    let first = iter_data_lines(text).next();
    let start = first.and_then(|(_, line)| line.split_whitespace().next());
    start.is_some_and(|word| word.eq_ignore_ascii_case("@relation"))
}

pub fn read(text: &str) -> Result<Table> {
    let mut table = Table::default();
    let mut types = Vec::new();
    let mut lines = iter_data_lines(text).skip(1);
    for (number, line) in lines.by_ref() {
        if line
            .get(..5)
            .is_some_and(|start| start.eq_ignore_ascii_case("@data"))
        {
            break;
        }
        let (column, kind) = parse_attribute(line).with_context(|| format!("line {number}"))?;
        table.columns.push(column);
        types.push(kind);
        check_size(types.len(), 1)?;
    }
    for (number, line) in lines {
        table.row_count += 1;
        table.lines.push(number as u32);
        check_size(types.len(), table.row_count)?;
        add_row(line, &types, &mut table.columns).with_context(|| format!("line {number}"))?;
    }
    ensure!(
        table.row_count > 0,
        "no rows; list them below a line that says @data"
    );
    Ok(table)
}

/// Iterates over the lines that are neither blank nor comments, with their 1-based line numbers.
fn iter_data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed_lines = text
        .lines()
        .map(|line| line.trim_start_matches(is_delimiter));
    (1..)
        .zip(trimmed_lines)
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

fn parse_attribute(line: &str) -> Result<(Column, Type)> {
    let tokens = tokenize(line)?;
    let (name, type_tokens) = match &tokens[..] {
        [Token::Value(keyword), Token::Value(name), type_tokens @ ..]
            if keyword.eq_ignore_ascii_case("@attribute") =>
        {
            (name, type_tokens)
        }
        _ => bail!("expected an @attribute or @data line"),
    };
    let mut column = Column::with_header(Some(name));
    let kind = match type_tokens {
        [Token::Open, Token::Value(first), ..] => {
            let mut values = HashSet::new();
            let mut ordered_values = Vec::new();
            for token in type_tokens
                .iter()
                .take_while(|token| **token != Token::Close)
            {
                if let Token::Value(value) = token {
                    values.insert(value.to_string());
                    ordered_values.push(value);
                }
            }
            if !is_boolean_pair(&values) {
                for value in ordered_values {
                    column.declare_word(value);
                }
            }
            Type::Nominal(first.to_string(), values)
        }
        [Token::Value(kind), ..] => match kind.to_lowercase().as_str() {
            "numeric" | "real" | "integer" => Type::Numeric,
            "string" | "date" => Type::Text,
            _ => bail!(
                "the type '{}' cannot be read; use numeric, string, date, or values in braces",
                SafeText::from(&**kind)
            ),
        },
        _ => bail!("the attribute has no type; give one, such as numeric or {{no,yes}}"),
    };
    Ok((column, kind))
}

/// Whether a nominal attribute is declared as `{TRUE, FALSE}`.
fn is_boolean_pair(values: &HashSet<String>) -> bool {
    let has_value = |boolean| {
        values
            .iter()
            .any(|value| parse_boolean(value) == Some(boolean))
    };
    values.len() == 2 && has_value(true) && has_value(false)
}

fn add_row(line: &str, types: &[Type], columns: &mut [Column]) -> Result<()> {
    let tokens = tokenize(line)?;
    let values = match strip_row_weight(&tokens)? {
        [Token::Open, entries @ .., Token::Close] => parse_sparse_values(entries, types)?,
        dense => dense.to_vec(),
    };
    ensure!(
        values.len() == types.len(),
        "it has {} values, but there are {} attributes; give one for each, with ? for a missing one",
        values.len(),
        types.len()
    );
    for ((value, kind), column) in values.iter().zip(types).zip(columns) {
        match value {
            Token::Missing => column.push_text(""),
            Token::Value(text) => add_value(text, kind, column)?,
            _ => bail!("a brace is out of place; put it in quotes, or remove it"),
        }
    }
    Ok(())
}

fn add_value(text: &str, kind: &Type, column: &mut Column) -> Result<()> {
    let is_valid = match kind {
        Type::Numeric => numeral::parse(text)
            .map(|scalar| column.push_scalar(scalar))
            .is_some(),
        Type::Nominal(_, values) if !values.contains(text) => false,
        Type::Nominal(_, values) if is_boolean_pair(values) => {
            column.push_text(text);
            true
        }
        Type::Nominal(..) | Type::Text => {
            column.push_word(text);
            true
        }
    };
    ensure!(
        is_valid,
        "'{}' is not among the values that {} is declared to have; correct it, or write ? for a missing one",
        SafeText::from(text),
        column.header.clone().unwrap_or_default()
    );
    Ok(())
}

/// Removes a trailing row weight in braces from `tokens`. Fails unless the weight is 1.
fn strip_row_weight<'a, 'b>(tokens: &'a [Token<'b>]) -> Result<&'a [Token<'b>]> {
    let [row @ .., Token::Open, Token::Value(weight), Token::Close] = tokens else {
        return Ok(tokens);
    };
    ensure!(
        weight.parse() == Ok(1.0),
        "the row has the weight {}, but the perceptron counts each row once; remove the weights",
        SafeText::from(&**weight)
    );
    Ok(row)
}

fn parse_sparse_values<'a>(entries: &[Token<'a>], types: &'a [Type]) -> Result<Vec<Token<'a>>> {
    let default_values = types.iter().map(|kind| match kind {
        Type::Numeric => Token::Value("0".into()),
        Type::Nominal(first, _) => Token::Value(first.into()),
        Type::Text => Token::Missing,
    });
    let mut values: Vec<Token> = default_values.collect();
    for entry in entries.chunks(2) {
        if let [Token::Value(index), value] = entry
            && let Some(target) = index
                .parse()
                .ok()
                .and_then(|index: usize| values.get_mut(index))
        {
            *target = value.clone();
        } else {
            bail!(
                "each entry of a sparse row must be an attribute's number, counted from 0, and a value"
            );
        }
    }
    Ok(values)
}

fn is_delimiter(char: char) -> bool {
    char.is_whitespace() || char == ','
}

/// Splits `line` into tokens, stopping at a `%` comment.
fn tokenize(line: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let (token, after) = match first {
            '%' => break,
            '{' => (Token::Open, &rest[1..]),
            '}' => (Token::Close, &rest[1..]),
            '\'' | '"' => parse_quoted(&rest[1..], first)?,
            _ => {
                let end = rest.find(|char| is_delimiter(char) || "%{}".contains(char));
                match rest.split_at(end.unwrap_or(rest.len())) {
                    ("?", after) => (Token::Missing, after),
                    (word, after) => (Token::Value(word.into()), after),
                }
            }
        };
        tokens.push(token);
        rest = after.trim_start_matches(is_delimiter);
    }
    Ok(tokens)
}

/// Decodes the escape sequence after a backslash, as Weka does with Java's `StreamTokenizer`.
fn parse_escape(chars: &mut Chars) -> Option<char> {
    let rest = chars.as_str();
    let max_digits = if rest.starts_with(['0', '1', '2', '3']) {
        3
    } else {
        2
    };
    let digit_count = rest
        .bytes()
        .take(max_digits)
        .take_while(|byte| (b'0'..=b'7').contains(byte))
        .count();
    if let Ok(code) = u8::from_str_radix(&rest[..digit_count], 8) {
        *chars = rest[digit_count..].chars();
        return Some(code.into());
    }
    Some(match chars.next()? {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    })
}

/// Returns the value up to the closing `quote`, and the remaining text.
fn parse_quoted(text: &str, quote: char) -> Result<(Token<'_>, &str)> {
    let mut value = String::new();
    let mut chars = text.chars();
    while let Some(char) = chars.next() {
        match char {
            '\\' => value.extend(parse_escape(&mut chars)),
            _ if char == quote => return Ok((Token::Value(value.into()), chars.as_str())),
            _ => value.push(char),
        }
    }
    bail!("a quote is never closed; close or remove it")
}
