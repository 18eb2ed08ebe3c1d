//! Whole commands, from start to exit.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::data::{self, SIZES};
use crate::{find_best_time, print_head, print_row};

pub const QUIET_FLAGS: &str = "--log none --format json";

const FORMATS: [&str; 7] = ["csv", "txt", "json", "jsonl", "arff", "libsvm", "xlsx"];
const TRAINING_FLAGS: [&str; 15] = [
    "--epochs 20",
    "--epochs 20 --order shuffle",
    "--epochs 20 --order batch",
    "--epochs 20 --margin 5",
    "--epochs 20 --keep average",
    "--epochs 20 --by-hand",
    "--epochs 20 --log epochs",
    "--max-updates 200 --keep pocket",
    "--max-updates 200 --order random",
    "--max-updates 200 --order restart",
    "--max-updates 200 --kernel rbf:1",
    "--epochs 2 --log updates --format text",
    "--epochs 2 --log updates --format json",
    "--epochs 1 --log rows --format csv",
    "--epochs 1 --svg out.svg",
];
const OTHER_COMMANDS: [&str; 6] = [
    "analyze data.csv",
    "analyze separable.csv",
    "predict data.csv data.csv --epochs 1",
    "check data.csv --answer ANSWER",
    "trials data.csv --runs 8 --epochs 2",
    "trials uniform.json --fresh --runs 8 --epochs 2",
];

pub fn print_table() {
    let directories =
        SIZES.map(|(row_count, feature_count)| create_data_directory(row_count, feature_count));
    let print_timings = |name: String, line: String| {
        let times = directories
            .iter()
            .zip(SIZES)
            .map(|(directory, (_, feature_count))| {
                // No run ends on these weights, so `check` tries every convention.
                let result = "0.1234,".repeat(feature_count) + "7";
                time(directory, &line.replace("ANSWER", &result))
            });
        print_row(
            &name,
            times.map(|time| time.map_or("refused".into(), |time| format!("{time:.0}"))),
        );
    };
    print_head("milliseconds", data::list_size_names());
    for format in FORMATS {
        print_timings(
            format!("load .{format}"),
            format!("train data.{format} --max-updates 1 {QUIET_FLAGS}"),
        );
    }
    for flags in TRAINING_FLAGS {
        print_timings(
            format!("`{flags}`"),
            format!("train data.csv {QUIET_FLAGS} {flags}"),
        );
    }
    for line in OTHER_COMMANDS {
        print_timings(format!("`{line}`"), line.into());
    }
}

fn create_data_directory(row_count: usize, feature_count: usize) -> TempDir {
    let directory = TempDir::new().unwrap();
    let noisy_points = data::generate_points(row_count, feature_count, 0.4);
    for format in FORMATS {
        data::write(&directory, &format!("data.{format}"), &noisy_points);
    }
    data::write(
        &directory,
        "separable.csv",
        &data::generate_points(row_count, feature_count, 0.0),
    );
    let generate_arguments =
        format!("generate uniform --points {row_count} --dimensions {feature_count}");
    let uniform = build_command(&directory, &generate_arguments)
        .output()
        .unwrap()
        .stdout;
    std::fs::write(directory.path().join("uniform.json"), uniform).unwrap();
    directory
}

pub fn build_command(directory: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_perceptron"));
    command.args(line.split(' ')).current_dir(directory);
    command
}

/// Milliseconds, or `None` if the data are past a limit.
fn time(directory: &TempDir, line: &str) -> Option<f64> {
    let mut command = build_command(directory, line);
    command.stdout(Stdio::null());
    let mut is_refused = false;
    let time = find_best_time(|| {
        let output = command.output().unwrap();
        let stderr_text = String::from_utf8_lossy(&output.stderr);
        is_refused = !output.status.success();
        assert!(
            !is_refused || stderr_text.contains("use fewer"),
            "{line}: {stderr_text}"
        );
    });
    (!is_refused).then_some(time)
}
