//! The time from a key to the frame that shows its effect, or that its work has begun.

use perceptron::tui::Input;
use tempfile::TempDir;

use crate::data::{self, SIZES};
use crate::driver::{Driver, parse_keys};
use crate::{print_head, print_row, to_milliseconds};

/// The slowest key of each script counts. A key in the middle of a seek cancels it.
const SCRIPTS: [(&str, &str, &str); 16] = [
    ("steps", "", "n n p . , ] [ ] n r"),
    ("steps, shuffled", "order=shuffle", "n n p . , ] [ ] n r"),
    ("steps, pocket", "keep=pocket", "n n p . , r"),
    ("`G` and back", "", "G Space p Up r"),
    ("`f` `x` `y`", "", "n f x y f"),
    ("`v`", "", "n v n n p v"),
    ("`table`", "", "] Space 2 n p . , ] ["),
    ("`loss`", "", "] Space 3 n p ] ["),
    ("`dual`", "", "] Space 5 n p Down"),
    ("`step`", "", "] Space 1 n p"),
    ("`proof`", "", "n 4 n p"),
    ("`orders`", "epochs=1", "n 6 n p"),
    ("`s`, restart", "", "s 2 Enter"),
    ("`?` `i` `o`", "", "? Esc i Esc o Esc"),
    ("`w`", "", "n w Left Up Esc"),
    ("editor", "", "e Right + x d u f c u Enter"),
];

pub fn print_table() {
    let directory = TempDir::new().unwrap();
    let files = SIZES.map(|(row_count, feature_count)| {
        data::write(
            &directory,
            &format!("{row_count}.csv"),
            &data::generate_points(row_count, feature_count, 0.4),
        )
    });
    print_head("milliseconds", data::list_size_names());
    for (name, options, script) in SCRIPTS {
        let measure_max_latency = |file| {
            let mut driver = Driver::open(file, &format!("paused {options}"));
            driver.resize(120, 40).frame();
            let times = parse_keys(script).into_iter().map(|key| {
                let time = to_milliseconds(|| {
                    driver.app.handle(Input::Key(key), driver.now);
                    driver.app.run_time_slice(driver.now);
                    driver.frame();
                });
                driver.finish_jobs();
                let mut elapsed_milliseconds = 0.0;
                while elapsed_milliseconds < 200.0 {
                    elapsed_milliseconds +=
                        to_milliseconds(|| driver.app.run_time_slice(driver.now)).max(0.1);
                }
                time
            });
            format!("{:.1}", times.fold(0.0, f64::max))
        };
        print_row(name, files.iter().map(measure_max_latency));
    }
}

/// Steps back from the end of ten million updates.
pub fn print_seeking_table() {
    let directory = TempDir::new().unwrap();
    print_head("10,000,000 updates", data::list_size_names());
    let files = SIZES.map(|(row_count, feature_count)| {
        data::write(
            &directory,
            &format!("{row_count}.csv"),
            &data::generate_points(row_count, feature_count, 0.4),
        )
    });
    for order in ["cyclic", "shuffle"] {
        let cells = files.iter().map(|file| {
            let mut driver = Driver::open(
                file,
                &format!("paused order={order} max-updates=10000000 epochs=1000000000"),
            );
            driver
                .app
                .handle(Input::Key(parse_keys("G")[0]), driver.now);
            let finish_seek = |driver: &mut Driver| {
                while driver
                    .app
                    .session()
                    .unwrap()
                    .playback
                    .timeline
                    .seek_target()
                    .is_some()
                {
                    driver.app.run_time_slice(driver.now);
                }
                driver.frame();
            };
            finish_seek(&mut driver);
            let steps = (0..20).map(|_| {
                to_milliseconds(|| {
                    driver
                        .app
                        .handle(Input::Key(parse_keys("p")[0]), driver.now);
                    finish_seek(&mut driver);
                })
            });
            let max_latency = steps.fold(0.0, f64::max);
            format!(
                "{max_latency:.0} ms, {:.1} MB",
                driver
                    .app
                    .session()
                    .unwrap()
                    .playback
                    .timeline
                    .memory_bytes() as f64
                    / 1e6
            )
        });
        print_row(order, cells);
    }
}
