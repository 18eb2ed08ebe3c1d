//! Parses list literals from Python, NumPy, MATLAB, C or JavaScript code by converting them to JSON.
//!
//! The code is never evaluated, so anything that could change a value is an error.
//!
//! ```text
//! statement = [declaration "="] value | a line of words, such as an import
//! value     = (list | constructor "(" value ["," dtype] ")") [transpose] | number | string | constant
//! ```

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use super::json;
use super::text::is_blank_or_comment;
use crate::data::table::Table;
use crate::types::{SafeText, numeral};

/// The input is parsed into a value tree, which takes many times its size in memory.
const MAX_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 32;
const OPENING_BRACKETS: [char; 3] = ['[', '(', '{'];
const CLOSING_BRACKETS: [char; 3] = [']', ')', '}'];
/// The functions that preserve their argument's values, by unqualified lowercase name.
const CONSTRUCTORS: [&str; 16] = [
    "array",
    "asarray",
    "matrix",
    "mat",
    "tensor",
    "floattensor",
    "doubletensor",
    "constant",
    "dataframe",
    "series",
    "list",
    "tuple",
    "float",
    "float32",
    "float64",
    "int64",
];
/// The lowercase identifiers allowed in an assigned list. Any other identifier is a variable.
const CONSTANTS: [&str; 8] = ["true", "false", "none", "null", "nan", "np.nan", "na", "?"];

/// Whether `text` assigns a list to a name, or is one list. A bracketed row on each line is neither.
pub fn is_literal(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !is_blank_or_comment(line));
    if lines.clone().take(10).any(is_list_assignment) {
        return true;
    }
    let Some(first) = lines.next() else {
        return false;
    };
    let is_unclosed =
        first.matches(OPENING_BRACKETS).count() > first.matches(CLOSING_BRACKETS).count();
    let is_only_line = first.contains(CLOSING_BRACKETS) && lines.next().is_none();
    let is_whole_line = first
        .trim_end_matches([';', ','])
        .ends_with(CLOSING_BRACKETS)
        || first.contains("[[");
    strip_call(first).starts_with(OPENING_BRACKETS)
        && (is_unclosed || is_only_line && is_whole_line)
}

fn is_list_assignment(line: &str) -> bool {
    let Some((name, value)) = line.split_once('=') else {
        return false;
    };
    let is_name = !name.contains([',', ';', '\t', '"']) && name.contains(char::is_alphabetic);
    // A leading operand, as in `2 * np.array(…)`, must reach the parser, which rejects it. `x1 = (3, 3)` is a row.
    let is_list = |operand: &str| {
        let operand = strip_call(operand.trim());
        operand.starts_with(['[', '{']) || operand.starts_with("((") || operand.starts_with("([")
    };
    is_name && value.split(['+', '-', '*', '/', '@']).any(is_list)
}

/// Strips the leading calls from `text`, including nested ones: `np.array([1, 2])` becomes `[1, 2])`.
fn strip_call(mut text: &str) -> &str {
    while text.starts_with(char::is_alphabetic)
        && let Some(argument) = text.trim_start_matches(is_name_char).strip_prefix('(')
    {
        text = argument.trim_start();
    }
    text
}

fn is_name_char(char: char) -> bool {
    char.is_alphanumeric() || char == '_' || char == '.'
}

pub fn read(text: &str) -> Result<Table> {
    ensure!(
        text.len() <= MAX_BYTES,
        "a list from code is longer than the limit of 4 MiB; save it as CSV or JSON"
    );
    let mut parser = Parser {
        text,
        rest: text,
        is_assignment: false,
    };
    let mut named_values = Map::new();
    let mut unnamed_values = Vec::new();
    while parser.find_statement() {
        let name = parser.parse_declaration()?;
        parser.is_assignment = name.is_some();
        let value = parser.parse_value(0)?;
        match name {
            Some(name) => {
                let is_scalar = value.is_string();
                let is_new = named_values
                    .insert(name.into(), value)
                    .is_none_or(|old| old.is_string() && is_scalar);
                ensure!(
                    is_new,
                    "line {}: a name is assigned a second value; keep one",
                    parser.line()
                );
            }
            None => unnamed_values.push(value),
        }
        parser.skip_whitespace(false);
        if !parser.rest.is_empty() && !parser.rest.starts_with(['\n', ';', ',']) {
            return Err(parser.reject_expression());
        }
    }
    let has_named_list = !named_values.values().all(Value::is_string);
    ensure!(
        !has_named_list || unnamed_values.is_empty(),
        "a list without a name stands beside named ones; assign it to a name, or remove it"
    );
    let document = match unnamed_values.len() {
        _ if has_named_list => Value::Object(named_values),
        1 => unnamed_values.swap_remove(0),
        _ => Value::Array(unnamed_values),
    };
    json::read(&document.to_string())
}

/// Numbers and words are returned as JSON strings, which the table parses as it parses any cell.
struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    /// Whether the current statement assigns to a name, so that a bare word is a variable and not a class.
    is_assignment: bool,
}

impl<'a> Parser<'a> {
    fn line(&self) -> usize {
        self.text[..self.text.len() - self.rest.len()]
            .matches('\n')
            .count()
            + 1
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn reject_expression(&self) -> anyhow::Error {
        let found = SafeText::from(String::from_iter(
            self.rest_of_line().trim().chars().take(24),
        ));
        anyhow!(
            "line {}: expected only literal lists, found '{found}'; code is not evaluated, so remove the expression or paste the resulting numbers",
            self.line()
        )
    }

    fn consume(&mut self, prefix: &str) -> bool {
        let after = self.rest.strip_prefix(prefix);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Skips whitespace and comments, and line breaks if `crosses_lines`. Returns whether it skipped a line break.
    fn skip_whitespace(&mut self, crosses_lines: bool) -> bool {
        let mut has_line_break = false;
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|char: char| char.is_whitespace() && char != '\n');
            if crosses_lines && self.consume("\n") {
                has_line_break = true;
            } else if self.consume("/*") {
                self.rest = self.rest.split_once("*/").map_or("", |(_, after)| after);
            } else if ["#", "//", "%", "```"]
                .iter()
                .any(|marker| self.rest.starts_with(marker))
            {
                self.rest = &self.rest[self.rest_of_line().len()..];
            } else {
                return has_line_break;
            }
        }
    }

    /// Fails if `%` or `//` follows as an operator. Both begin a comment in MATLAB or C, but are operators in Python.
    /// They count as operators if a number follows, or if the preceding value `is_call`.
    fn check_no_operator_follows(&mut self, is_call: bool) -> Result<()> {
        let after = self.rest.trim_start_matches([' ', '\t']);
        let operand = after.strip_prefix('%').or(after.strip_prefix("//"));
        match operand.map(|operand| operand.trim_start_matches([' ', '\t'])) {
            Some(operand) if is_call || operand.starts_with(|char: char| char.is_ascii_digit()) => {
                Err(self.reject_expression())
            }
            _ => Ok(()),
        }
    }

    /// Advances to the next statement that may hold data. Returns whether there is one.
    fn find_statement(&mut self) -> bool {
        loop {
            self.skip_whitespace(true);
            if self.consume(";") || self.consume(",") {
                continue;
            }
            let end = self
                .rest
                .find(['\n', ';', '=', '[', '(', '{'])
                .unwrap_or(self.rest.len());
            let is_only_words = self.rest.starts_with(char::is_alphabetic)
                && !self.rest[end..].starts_with(['=', '[', '(', '{']);
            if !is_only_words {
                return !self.rest.is_empty();
            }
            self.rest = &self.rest[end..];
        }
    }

    /// Consumes `X =` or `double rows[4][3] =`, and returns the name. `None` if the statement has no declaration.
    fn parse_declaration(&mut self) -> Result<Option<&'a str>> {
        if strip_call(self.rest).starts_with(OPENING_BRACKETS) && self.is_at_list_or_constructor() {
            return Ok(None);
        }
        let Some((declaration, _)) = self.rest.split_once('=') else {
            return Err(self.reject_expression());
        };
        let is_valid_char = |char: char| is_name_char(char) || " \t[]<>:,".contains(char);
        let target = declaration.trim_end();
        let is_indexed = target.ends_with(']');
        let before_index = if is_indexed {
            target.rsplit_once(' ').map_or("", |(_, last)| last)
        } else {
            target
        };
        let before_index = if is_indexed {
            before_index.split('[').next().unwrap_or_default()
        } else {
            before_index
        };
        let name = before_index.rsplit([' ', '\t']).next().unwrap_or_default();
        // Without a type before it, `X[0] = …` changes an element.
        if !declaration.chars().all(is_valid_char)
            || !name.starts_with(char::is_alphabetic)
            || !name.chars().all(is_name_char)
        {
            return Err(self.reject_expression());
        }
        self.rest = &self.rest[declaration.len() + 1..];
        self.skip_whitespace(true);
        Ok(Some(name))
    }

    fn is_at_list_or_constructor(&self) -> bool {
        let name = &self.rest[..self.rest.len() - self.rest.trim_start_matches(is_name_char).len()];
        name.is_empty() || is_constructor(name)
    }

    fn parse_value(&mut self, depth: usize) -> Result<Value> {
        ensure!(
            depth <= MAX_DEPTH,
            "line {}: the brackets pass the recursion limit; write a list of rows",
            self.line()
        );
        let start = self.rest;
        if let Some(inside) = start.strip_prefix(OPENING_BRACKETS) {
            self.rest = inside;
            let list = self.parse_list(depth, start.starts_with('{'))?;
            return self.apply_transposes(list);
        }
        if let Some(quote) = start
            .chars()
            .next()
            .filter(|&first| first == '\'' || first == '"')
        {
            let Some((quoted, after)) = start[1..].split_once(quote) else {
                bail!("line {}: a quote is never closed; close it", self.line());
            };
            self.rest = after;
            return Ok(quoted.into());
        }
        let is_delimiter = |char: char| char.is_whitespace() || "[](){},;:='\"#%".contains(char);
        let word = &start[..start.find(is_delimiter).unwrap_or(start.len())];
        ensure!(
            word != "...",
            "line {}: ... stands for rows that were not printed; paste them all",
            self.line()
        );
        let after = &start[word.len()..];
        if let Some(arguments) = after.strip_prefix('(').filter(|_| is_constructor(word)) {
            self.rest = arguments;
            let argument = self.parse_constructor_arguments(depth)?;
            let value = self.apply_transposes(argument)?;
            self.check_no_operator_follows(true)?;
            return Ok(value);
        }
        let is_name = word.starts_with(char::is_alphabetic) && word.chars().all(is_name_char);
        let is_key = is_name && after.trim_start().starts_with(':');
        let is_sign =
            matches!(word, "+" | "-") && after.trim_start().starts_with([',', ';', ']', ')', '}']);
        let is_constant = CONSTANTS.contains(&word.to_lowercase().as_str());
        let is_literal = numeral::parse(word).is_some()
            || is_constant
            || is_key
            || is_sign
            || is_name && !self.is_assignment;
        if !is_literal || after.starts_with(OPENING_BRACKETS) {
            return Err(self.reject_expression());
        }
        self.rest = after;
        self.check_no_operator_follows(false)?;
        Ok(if word.eq_ignore_ascii_case("none") {
            ""
        } else {
            word
        }
        .into())
    }

    /// Parses up to the closing parenthesis. Only a `dtype` that changes no value may follow the first argument.
    fn parse_constructor_arguments(&mut self, depth: usize) -> Result<Value> {
        self.skip_whitespace(true);
        let argument = self.parse_value(depth + 1)?;
        self.skip_whitespace(true);
        if self.consume(",") {
            self.skip_whitespace(true);
            let dtype = self.rest.split(')').next().unwrap_or_default();
            let name = dtype
                .trim_prefix("dtype")
                .trim_matches([' ', '=', ',', '\'', '"', '\r', '\n']);
            let keeps_values = name.is_empty()
                || ["float", "double", "object"]
                    .iter()
                    .any(|kind| name.contains(kind))
                || (name.contains("int") && !name.contains("uint") || name.contains("long"))
                    && has_only_integers(&argument);
            let is_narrow = name.ends_with('8') || name.ends_with("16");
            if !keeps_values || is_narrow || !name.chars().all(is_name_char) {
                return Err(self.reject_expression());
            }
            self.rest = &self.rest[dtype.len()..];
        }
        if self.consume(")") {
            Ok(argument)
        } else {
            Err(self.reject_unclosed_list())
        }
    }

    fn reject_unclosed_list(&self) -> anyhow::Error {
        if self.rest.is_empty() {
            anyhow!(
                "line {}: the list ends unexpectedly; the file may be cut off, or a bracket is missing",
                self.line()
            )
        } else {
            self.reject_expression()
        }
    }

    /// Applies any transpose operators of MATLAB or NumPy that follow `list`.
    fn apply_transposes(&mut self, mut list: Value) -> Result<Value> {
        while [".transpose()", ".T", ".'", "'"]
            .iter()
            .any(|operator| self.consume(operator))
        {
            let rows = list.as_array().map_or_default(Vec::as_slice);
            let Some(first) = rows.first().and_then(Value::as_array) else {
                continue;
            };
            ensure!(
                rows.iter()
                    .all(|row| row.as_array().is_some_and(|row| row.len() == first.len())),
                "line {}: the rows of a transposed list differ in length; make them agree",
                self.line()
            );
            let collect_column =
                |index: usize| rows.iter().map(|row| row[index].clone()).collect::<Value>();
            list = (0..first.len()).map(collect_column).collect();
        }
        Ok(list)
    }

    /// Parses up to the closing bracket. Only braces may hold a dictionary.
    fn parse_list(&mut self, depth: usize, has_braces: bool) -> Result<Value> {
        let mut rows = Vec::new();
        let mut items = Vec::new();
        let mut is_dictionary = false;
        // Whether the items of the current row are separated by commas, once it has two.
        let mut uses_commas = None;
        self.skip_whitespace(true);
        while !self.rest.starts_with(CLOSING_BRACKETS) {
            if self.rest.is_empty() {
                return Err(self.reject_unclosed_list());
            }
            let item = self.parse_value(depth + 1)?;
            let is_scalar = item.is_string();
            items.push(item);
            let length_before_whitespace = self.rest.len();
            let has_line_break = self.skip_whitespace(true);
            let has_whitespace = self.rest.len() < length_before_whitespace;
            let has_comma = self.consume(",");
            if has_braces && self.consume(":") {
                is_dictionary = true;
            } else if self.consume(";")
                || has_line_break && !has_comma && is_scalar && depth == 0 && !is_dictionary
            {
                // MATLAB ends a row with a semicolon, or with a line that no comma continues.
                rows.push(std::mem::take(&mut items));
                uses_commas = None;
            } else if !self.rest.is_empty() && !self.rest.starts_with(CLOSING_BRACKETS) {
                // In Python, `[1, 2 -1]` has two items, and `[[1, 2], [3, 4][0]]` has an index.
                if *uses_commas.get_or_insert(has_comma) != has_comma
                    || !has_comma && !has_whitespace
                {
                    return Err(self.reject_expression());
                }
            }
            self.skip_whitespace(true);
        }
        self.rest = &self.rest[1..];
        if is_dictionary {
            let (pairs, unpaired) = items.as_chunks();
            ensure!(
                unpaired.is_empty() && rows.is_empty(),
                "line {}: a key has no value; give each key one",
                self.line()
            );
            let convert_to_entry = |[key, value]: &[Value; 2]| {
                (key.as_str().unwrap_or_default().into(), value.clone())
            };
            return Ok(Value::Object(pairs.iter().map(convert_to_entry).collect()));
        }
        if !items.is_empty() {
            rows.push(items);
        }
        Ok(if rows.len() == 1 {
            rows.remove(0).into()
        } else {
            rows.into()
        })
    }
}

fn is_constructor(name: &str) -> bool {
    let function = name.rsplit('.').next().unwrap_or_default();
    name.chars().all(is_name_char) && CONSTRUCTORS.contains(&function.to_lowercase().as_str())
}

fn has_only_integers(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(has_only_integers),
        Value::String(text) => {
            numeral::parse(text).is_none_or(|scalar| scalar.value.fract() == 0.0)
        }
        _ => true,
    }
}
