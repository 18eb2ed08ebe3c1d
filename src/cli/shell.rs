//! Command lines that run as they are printed.

use crate::types::escape_control_codes;
use std::path::Path;

/// `perceptron` and these words, quoted for the user's shell.
pub fn format_command_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = if cfg!(windows) {
        quote_for_cmd
    } else {
        quote_for_sh
    };
    let mut line = String::from("perceptron");
    for word in words {
        line.push(' ');
        line += &quote(&escape_control_codes(word.as_ref()));
    }
    line
}

/// Returns `path` in a form that cannot be parsed as a flag or a subcommand.
pub fn format_data_argument(path: &str) -> String {
    let is_flag = path.starts_with('-') && path != "-";
    let is_bare_word = path.chars().all(|char| char.is_ascii_lowercase());
    if is_flag || is_bare_word && Path::new(path).is_file() {
        format!("./{path}")
    } else {
        path.into()
    }
}

fn quote_for_sh(word: &str) -> String {
    shell_escape::unix::escape(word.into()).into()
}

/// The library's Windows quoting leaves cmd's operators, such as &, unquoted. A backslash before the closing quote would
/// escape it.
fn quote_for_cmd(word: &str) -> String {
    if !word.is_empty()
        && word
            .chars()
            .all(|char| char.is_alphanumeric() || r"-+_=./:\".contains(char))
    {
        return word.into();
    }
    let backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{}{backslashes}\"", word.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_double_quotes() {
        for (word, quoted) in [
            (r"data\a.csv", r"data\a.csv"),
            ("--label=my class", r#""--label=my class""#),
            (r#"--classes="a,b",c&d"#, r#""--classes=""a,b"",c&d""#),
            (r"my data\", r#""my data\\""#),
        ] {
            assert_eq!(quote_for_cmd(word), quoted);
        }
    }
}
