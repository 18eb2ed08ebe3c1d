//! `perceptron check`

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::{ArgGroup, Args, ValueHint};

use super::error::{CommandError, CommandResult};
use super::input::{self, DATA_HELP, RunArgs};
use super::output::{print, print_to_stderr};
use super::train::Format;
use super::{shell, train};
use crate::check::{
    self, Change, CheckContext, CheckReport, MAX_WORK_BYTES, Match, TypedAnswer, Unreadable,
    Verdict,
};
use crate::config::{Config, Layer, OptionId, Options, Origin, Setting};
use crate::data::{SchemaOverrides, Source};
use crate::learn::ModelFamily;
use crate::report::checked::{Checked, CheckedFile};
use crate::report::messages::verdicts::{PRINT_STATEMENT, describe_unreadable};
use crate::report::{csv, json, text};
use crate::setup::{Request, Setup, usage_error};
use crate::types::{escape_control_codes, parallel};

pub const EXAMPLES: &str = r#"Examples:
  perceptron check textbook --work my-weights.txt
  perceptron check data.csv --work submissions/*.txt --format csv

For a program, add  print("w =", w, "b =", b)  after its update, and run:
  python hw.py | perceptron check data.csv --work -"#;

const SOURCE_EXTENSIONS: &[&str] = &[
    "py", "ipynb", "c", "cc", "cpp", "cs", "go", "java", "jl", "js", "m", "r", "rs", "ts",
];

#[derive(Args)]
#[command(group = ArgGroup::new("yours").args(["work", "answer"]).required(true))]
#[command(
    override_usage = "perceptron check [OPTIONS] <DATA> <--work <FILE>...|--answer <W1,...,B>>"
)]
pub struct Check {
    #[arg(help = DATA_HELP, value_hint = ValueHint::FilePath, required_unless_present = "work")]
    data: Option<PathBuf>,

    /// Your weights from paper, or your program's output; several files for a class
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, num_args = 1..)]
    work: Vec<PathBuf>,

    /// Only your last weights, and then the bias
    #[arg(long, value_name = "W1,...,B", allow_hyphen_values = true)]
    answer: Option<String>,

    /// Try no other convention, and exit with status 3 unless the work is correct
    #[arg(long)]
    strict: bool,

    /// text, json or csv
    #[arg(
        long,
        default_value = "text",
        ignore_case = true,
        hide_possible_values = true
    )]
    format: Format,

    #[command(flatten)]
    run: RunArgs,
}

impl Check {
    pub fn run(mut self, flags: Layer) -> CommandResult {
        // `--work` takes every value that follows it, including DATA.
        let data = match self.data {
            Some(data) => data,
            None if self.work.len() > 1 => self.work.pop().unwrap_or_default(),
            None => {
                return Err(usage_error(
                    "DATA is missing; write perceptron check DATA --work FILE",
                )
                .into());
            }
        };
        let mut request = self.run.build_request(Source::find(&data)?, flags);
        request.needs_two_classes = true;
        let sources: Vec<Source> = self
            .work
            .iter()
            .map(|path| Source::file_or_stdin(path))
            .collect();
        for source in &sources {
            request.check_stdin_is_read_once(source, "--work")?;
        }
        let table = input::read(&request)?;
        let file_config = Request::from_source(request.source.clone()).config(&table)?;
        let setup = Setup::new(input::resolve(&request, &table).inspect(input::print_notes)?)?;
        drop(table);
        match setup.problem.family() {
            ModelFamily::Binary | ModelFamily::Multiclass => {}
            ModelFamily::Kernel => {
                return Err(
                    usage_error("a kernel run has no weights to check; set --kernel none").into(),
                );
            }
        }
        let checker = Checker {
            context: CheckContext::new(
                &setup.problem,
                &setup.loaded.config,
                request.overrides.classes.is_some(),
                self.strict,
            ),
            request: &request,
            file_config,
            data_argument: shell::format_data_argument(&data.to_string_lossy()),
            format: self.format,
        };
        let verdicts = match &self.answer {
            Some(answer) => vec![checker.check_answer(answer)?],
            None => checker.check_files(&sources)?,
        };
        if self.strict && verdicts.iter().any(|&verdict| verdict != Verdict::Correct) {
            Err(CommandError::Reported(3))
        } else if verdicts == [Verdict::Unreadable] {
            Err(CommandError::Reported(1))
        } else {
            Ok(())
        }
    }
}

struct Checker<'a> {
    context: CheckContext<'a>,
    request: &'a Request,
    /// The options with no flags.
    file_config: Config,
    data_argument: String,
    format: Format,
}

impl Checker<'_> {
    /// Prints the report, and returns the verdict.
    fn check_answer(&self, answer_text: &str) -> Result<Verdict> {
        let problem = self.context.problem;
        let answer = TypedAnswer::parse(answer_text, problem)
            .map_err(|invalid| usage_error(format!("--answer {}", invalid.reason)))?;
        let run = train::train_to_end(problem);
        let checked = self.add_commands(
            check::check_answer(&self.context, &answer, run.selected_weights()),
            "",
        );
        let verdict = checked.report.verdict;
        print(|out| match self.format {
            Format::Text => text::check::write_answer_report(
                out,
                &run,
                &checked,
                &self.format_work_command("work.txt"),
            ),
            Format::Json => json::check::write_answer_report(out, problem, &checked),
            Format::Csv => csv::write_verdicts(
                out,
                &[CheckedFile {
                    name: "".into(),
                    outcome: Ok(checked),
                }],
            ),
        })?;
        Ok(verdict)
    }

    /// Prints the report, and returns the verdict on each file.
    fn check_files(&self, sources: &[Source]) -> Result<Vec<Verdict>> {
        let problem = self.context.problem;
        let files = parallel::map_if(sources.len() > 1, sources, |source| CheckedFile {
            name: source.path().map_or("-".into(), Into::into),
            outcome: self.check_file(source),
        });
        print(|out| match (&files[..], self.format) {
            (_, Format::Csv) => csv::write_verdicts(out, &files),
            ([file], Format::Text) => file
                .outcome
                .iter()
                .try_for_each(|checked| text::check::write_work_report(out, problem, checked)),
            ([file], Format::Json) => file
                .outcome
                .iter()
                .try_for_each(|checked| json::check::write_work_report(out, problem, checked)),
            (_, Format::Text) => text::check::write_class_report(out, problem, &files),
            (_, Format::Json) => json::check::write_class_report(out, problem, &files),
        })?;
        if let [
            CheckedFile {
                outcome: Err(reason),
                ..
            },
        ] = &files[..]
        {
            self.print_unreadable(&sources[0], reason);
        }
        Ok(files.iter().map(CheckedFile::verdict).collect())
    }

    fn check_file(&self, source: &Source) -> Result<Checked, Unreadable> {
        let extension = source.path().and_then(Path::extension).unwrap_or_default();
        if SOURCE_EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
        {
            return Err(Unreadable::SourceCode);
        }
        let text = self.read_work(source).map_err(Unreadable::InvalidFile)?;
        Ok(self.add_commands(check::check_work(&self.context, &text)?, &text))
    }

    fn read_work(&self, source: &Source) -> Result<String> {
        let text = source
            .read_text(self.request.overrides.encoding)
            .map_err(|error| anyhow!("{}", error.root_cause()))?;
        ensure!(
            text.len() <= MAX_WORK_BYTES,
            "more than the limit of {} MiB; print the weights once per epoch",
            MAX_WORK_BYTES >> 20
        );
        Ok(text)
    }

    fn print_unreadable(&self, source: &Source, reason: &Unreadable) {
        print_to_stderr(format_args!(
            "error: {source}: {}",
            escape_control_codes(&describe_unreadable(reason))
        ));
        if !matches!(reason, Unreadable::InvalidFile(_)) {
            print_to_stderr(format_args!(
                "To check a program, add this line after its update:\n  {PRINT_STATEMENT}"
            ));
            print_to_stderr(format_args!(
                "and run:\n  python hw.py | {}",
                self.format_work_command("-")
            ));
        }
    }

    fn format_work_command(&self, file: &str) -> String {
        let mut words = vec![
            "check".into(),
            self.data_argument.clone(),
            "--work".into(),
            file.into(),
        ];
        words.extend(
            self.request
                .overrides
                .format_added_flags(&SchemaOverrides::default()),
        );
        words.extend(self.request.flags.0.iter().map(Setting::as_flag));
        shell::format_command_line(words)
    }

    /// `text` is the file that `report` is about.
    fn add_commands(&self, report: CheckReport, text: &str) -> Checked {
        let args: Vec<_> = report
            .matches
            .iter()
            .map(|found| self.list_match_flags(found))
            .collect();
        let format_command = |args: &Vec<_>| {
            shell::format_command_line([&self.data_argument].into_iter().chain(args))
        };
        let line_count = text.lines().filter(|line| !line.trim().is_empty()).count();
        Checked {
            commands: args.iter().map(format_command).collect(),
            args,
            excerpt: extract_lines(text, &report.trace.first_spans),
            ignored_line_count: line_count.saturating_sub(report.trace.used_line_count),
            report,
        }
    }

    /// The flags that lead from the file's own options to the run of a match.
    fn list_match_flags(&self, Match { changes, .. }: &Match) -> Vec<String> {
        let mut overrides = self.request.overrides.clone();
        if changes.contains(&Change::SwappedSigns) {
            let names = self.context.problem.data.classes.0.iter().rev().flatten();
            overrides.classes = Some(names.map(|name| name.raw().into()).collect());
        }
        let expected = Options {
            learning: self.context.build_options(changes),
            display: self.file_config.display().clone(),
        };
        let mut layer = Layer::default();
        // One flag can reset another option, which a second round then restores.
        for _ in 0..2 {
            let mut effective_config = self.file_config.clone();
            effective_config.apply(&layer, Origin::Flag);
            let settings = OptionId::all().map(|id| expected.get(id));
            layer
                .0
                .extend(settings.filter(|own| *own != effective_config.get(own.id())));
        }
        let mut flags = overrides.format_added_flags(&SchemaOverrides::default());
        flags.extend(layer.0.iter().map(Setting::as_flag));
        flags
    }
}

/// Returns each line of `text` that holds any of `spans`, with its number and those spans relative to it.
fn extract_lines(text: &str, spans: &[Range<usize>]) -> Vec<(usize, String, Vec<Range<usize>>)> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for (line_number, line) in (1..).zip(text.split_inclusive('\n')) {
        if spans.last().is_none_or(|span| span.start < offset) {
            break;
        }
        let line_spans = spans
            .iter()
            .filter(|span| (offset..offset + line.len()).contains(&span.start));
        let line_spans: Vec<_> = line_spans
            .map(|span| span.start - offset..span.end - offset)
            .collect();
        if !line_spans.is_empty() {
            lines.push((line_number, line.trim_end().into(), line_spans));
        }
        offset += line.len();
    }
    lines
}
