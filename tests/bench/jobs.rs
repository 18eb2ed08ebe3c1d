//! Whole jobs, from a CSV file to the answer, beside Python if `PYTHON` names an interpreter.

use std::time::Duration;

use perceptron::types::Points;
use tempfile::TempDir;

use crate::commands::{QUIET_FLAGS, build_command};
use crate::{ask_python, data, print_head, print_row, to_milliseconds};

struct Job {
    points: fn() -> Points,
    command: &'static str,
    /// The same work, as `peers.py` names it.
    peer: &'static str,
}

const JOBS: [Job; 10] = [
    Job {
        points: || data::generate_points(1_000_000, 2, 0.1),
        command: "train --epochs 20",
        peer: "cyclic 20",
    },
    Job {
        points: || data::generate_points(20_000, 2, 0.1),
        command: "train --epochs 2000 --order shuffle",
        peer: "shuffle 2000",
    },
    Job {
        points: || data::generate_points(2_000, 100, 0.1),
        command: "train --epochs 5000 --order shuffle",
        peer: "shuffle 5000",
    },
    Job {
        points: || data::generate_points(10_000, 7, 0.01),
        command: "train --epochs 5000 --margin 20",
        peer: "cyclic 5000 20",
    },
    Job {
        points: || data::generate_points(10_000, 13, 0.1),
        command: "train --epochs 5000 --order batch",
        peer: "batch 5000",
    },
    Job {
        points: || data::generate_three_classes(5_000, 4),
        command: "train --epochs 2000",
        peer: "classes 2000",
    },
    Job {
        points: || data::generate_pictures(60_000),
        command: "train --epochs 10",
        peer: "classes 10",
    },
    Job {
        points: || data::generate_points(5_000, 2, 0.1),
        command: "train --epochs 50 --kernel rbf:1",
        peer: "rbf 50 1",
    },
    Job {
        points: || data::generate_points(2_000, 300, 0.0),
        command: "analyze",
        peer: "analyze",
    },
    Job {
        points: || data::generate_points(1_000, 1_000, 0.0),
        command: "analyze",
        peer: "analyze",
    },
];

pub fn print_table() {
    let directory = TempDir::new().unwrap();
    print_head(
        "job",
        ["rows × features", "ours", "Python", "speed-up"].map(String::from),
    );
    for job in JOBS {
        let points = (job.points)();
        let path = data::write(&directory, "data.csv", &points);
        let flags = if job.command == "analyze" {
            "--format json"
        } else {
            QUIET_FLAGS
        };
        let own_seconds = time_first_run(&directory, &format!("{} data.csv {flags}", job.command));
        let mut cells = vec![
            format!("{} × {}", points.len(), points.feature_count()),
            format!("{own_seconds:.3}"),
        ];
        if let Some(python_seconds) = ask_python::<f64>("job", &path, job.peer) {
            cells.push(format!("{python_seconds:.3}"));
            cells.push(format!("{:.1}×", python_seconds / own_seconds));
        }
        print_row(&format!("`{}`", job.command), cells);
    }
}

/// Seconds: the median of three runs, each after a rest in which the system takes its idle memory back.
fn time_first_run(directory: &TempDir, line: &str) -> f64 {
    let mut times = [(); 3].map(|()| {
        std::thread::sleep(Duration::from_secs(3));
        to_milliseconds(|| {
            assert!(
                build_command(directory, line)
                    .output()
                    .unwrap()
                    .status
                    .success()
            )
        })
    });
    times.sort_by(f64::total_cmp);
    times[1] / 1e3
}
