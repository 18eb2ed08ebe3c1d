//! The manual against the program.

use perceptron::tui::keys;

use crate::shell::TestDirectory;

const README: &str = include_str!("../../README.md");
const USE: &str = include_str!("../../docs/use.md");
const DATA: &str = include_str!("../../docs/data.md");
const COURSE: &str = include_str!("../../docs/course.md");
const CHECK: &str = include_str!("../../docs/check.md");
const THEORY: &str = include_str!("../../docs/theory.md");
const PRACTICE: &str = include_str!("../../docs/practice.md");

fn list_code_blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language))
}

/// In a `console` block, each line under a command must be part of what that command prints. A line of `...`
/// marks omitted lines.
#[test]
fn the_manuals_commands_print_what_it_says() {
    let mut command_count = 0;
    for page in [README, USE, DATA, THEORY, COURSE, CHECK, PRACTICE] {
        let directory = list_code_blocks(page, "json")
            .fold(TestDirectory::new(), |directory, dataset| {
                directory.add_file("points.json", dataset)
            });
        for example in
            list_code_blocks(page, "console").flat_map(|block| block.split("\n$ ").skip(1))
        {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let output = directory.run_expecting_success(&format!("({command}\n) 2>&1"));
            assert!(
                expected
                    .lines()
                    .all(|line| line == "..." || output.contains(line.trim())),
                "{command}\n{output}"
            );
            command_count += 1;
        }
    }
    assert!(command_count > 20);
}

#[test]
fn the_key_tables_are_the_programs() {
    let format_row =
        |(keys, help): &(String, &str)| format!("| `{}` | {help} |\n", keys.replace(' ', "` `"));
    let table = |help: keys::Hints| help.iter().map(format_row).collect::<String>();
    for table in [
        table(keys::PLAYBACK_KEYS.help()),
        table(keys::EDITOR_KEYS.help()),
        table(keys::GLOBAL_KEYS.help()),
    ] {
        assert!(USE.contains(&table), "docs/use.md lacks\n{table}");
    }
    let rows = README
        .lines()
        .filter(|line| line.starts_with("| `") && !line.contains("perceptron"));
    assert!(
        rows.clone().count() > 5
            && rows
                .into_iter()
                .all(|line| table(keys::PLAYBACK_KEYS.help()).contains(line))
    );
}

#[test]
fn every_flag_is_in_the_manual() {
    let help = TestDirectory::new()
        .run_expecting_success("for command in '' train predict check analyze trials generate; do perceptron $command --help; done");
    for flag in help
        .split_whitespace()
        .filter(|word| word.starts_with("--") && !["--help", "--version"].contains(word))
    {
        assert!(
            [USE, DATA, PRACTICE]
                .iter()
                .any(|page| page.contains(flag.split([',', ';', '[', ']']).next().unwrap())),
            "{flag}"
        );
    }
}
