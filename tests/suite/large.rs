//! The screen on data that are too large to score between two frames.

use std::sync::Arc;

use perceptron::config::Frame;
use perceptron::learn::{Problem, Run};
use perceptron::plot::{Distances, Plane};
use perceptron::tui::Input;
use perceptron::tui::keys::Key;
use perceptron::types::{Dataset, Label, Points};

use crate::driver::{Driver, parse_learning_options};
use crate::shell::TestDirectory;

/// 200 classes of three rows each. A row has a 1 in its class's own column, and else zeros.
fn generate_one_hot_rows() -> TestDirectory {
    let mut text = String::new();
    for row in 0..600 {
        text += &format!("{0} {0}:1\n", row % 200 + 1);
    }
    TestDirectory::with_file("a.libsvm", text)
}

#[test]
fn the_count_of_misclassified_rows_comes_from_the_background_and_waits_for_its_animation_phase() {
    let directory = generate_one_hot_rows();
    let mut driver = Driver::open(directory.path("a.libsvm"), "paused");
    assert!(!driver.text().contains("misclassified 600"));
    driver.finish_work().assert_counter("misclassified", 600);
    // The first update gives class 1 the highest bias, so only its three rows are right.
    driver.tap("n").assert_counter("misclassified", 600);
    driver.wait(1.0).assert_counter("misclassified", 597);
    driver.press("p").assert_counter("misclassified", 600);
}

#[test]
fn an_outcome_is_shown_once_the_background_has_scored_it() {
    let directory = generate_one_hot_rows();
    let mut driver = Driver::open(directory.path("a.libsvm"), "paused max-updates=1");
    driver.finish_work();
    driver.app.handle(Input::Key(Key::Char('G')), driver.now);
    while driver.app.run_time_slice(driver.now) {}
    driver
        .app
        .tick(driver.now + std::time::Duration::from_secs(1));
    assert!(!driver.text().contains("Stopped at the limit"));
    driver
        .wait(1.0)
        .assert_contains("Stopped at the limit")
        .assert_counter("misclassified", 597);
}

#[test]
fn a_row_sample_has_both_classes_when_labels_alternate() {
    let rows = (0..1_200_000).map(|row| ([1.0, 2.0], Label::from_is_positive(row % 2 == 0)));
    let data = Dataset::from_points("turns", Points::from_rows(2, rows));
    let problem = Arc::new(Problem::new(data, None, parse_learning_options("")).unwrap());
    let run = Run::new(&problem);
    let plane = Plane::new(&problem).build_scene(Frame::Box);
    let visible = Distances::from_run(&run, &plane)
        .build_scene(&run, &plane)
        .scatter
        .points;
    let positives = visible.labels().iter().filter(|&&y| y == Label::POSITIVE);
    assert_eq!(visible.len(), 200_000);
    assert!((98_400..101_600).contains(&positives.count()));
}
