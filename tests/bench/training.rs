//! The training loop alone, beside numba and scikit-learn if `PYTHON` names an interpreter that has them.

use perceptron::learn::Run;
use tempfile::TempDir;

use crate::driver::build_setup;
use crate::{ask_python, data, find_best_time, print_head, print_row};

/// Rows, features, noise and epochs.
const WORKLOADS: [(usize, usize, f64, usize); 6] = [
    (20_000, 2, 0.001, 4_000),
    (100_000, 2, 0.4, 300),
    (10_000, 7, 0.01, 3_000),
    (400, 60, 0.5, 20_000),
    (5_000, 100, 0.03, 1_000),
    (100_000, 100, 0.03, 40),
];

pub fn print_table() {
    let directory = TempDir::new().unwrap();
    print_head(
        "rows × features",
        ["mistakes", "ours", "numba", "scikit-learn", "speed-up"].map(String::from),
    );
    for (row_count, feature_count, noise, epoch_count) in WORKLOADS {
        let path = data::write(
            &directory,
            "data.csv",
            &data::generate_points(row_count, feature_count, noise),
        );
        let problem = build_setup(&path, &format!("epochs={epoch_count}")).problem;
        let run = Run::train_to_completion(&problem);
        let visit_count = (row_count * epoch_count) as f64;
        let own_nanoseconds =
            find_best_time(|| Run::train_to_completion(&problem)) * 1e6 / visit_count;
        let mut cells = vec![
            format!(
                "{:.1}%",
                100.0 * run.counters().updates as f64 / visit_count
            ),
            format!("{own_nanoseconds:.2}"),
        ];
        if let Some((times, weights)) =
            ask_python::<([f64; 2], Vec<f64>)>("training", &path, &epoch_count.to_string())
        {
            assert!(
                run.weights().as_slice().iter().copied().eq(weights),
                "the weights differ from scikit-learn's"
            );
            let [numba, library] = times.map(|seconds| seconds * 1e9 / visit_count);
            cells.extend([
                format!("{numba:.2}"),
                format!("{library:.1}"),
                format!("{:.1}×", numba.min(library) / own_nanoseconds),
            ]);
        }
        print_row(&format!("{row_count} × {feature_count}"), cells);
    }
}
