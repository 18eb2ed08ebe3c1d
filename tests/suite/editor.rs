//! Drawing points, saving them, and never losing them.

use perceptron::data::Source;
use perceptron::learn::Run;
use perceptron::setup::Request;
use perceptron::tui::{Effect, Input, Start, Theme};
use perceptron::types::{Label, Points};
use proptest::prelude::*;
use ratatui::layout::Position;

use crate::driver::{Driver, build_setup, parse_flags};
use crate::shell::TestDirectory;

fn get_points(driver: &Driver) -> &Points {
    &driver.run().problem().data.points
}

fn save_as<'a>(driver: &'a mut Driver, directory: &TestDirectory, name: &str) -> &'a mut Driver {
    driver
        .press("Ctrl-u")
        .paste(directory.path(name).to_str().unwrap())
        .press("Enter")
}

#[test]
fn keys_add_flip_delete_and_undo() {
    let mut driver = Driver::open("textbook", "order=3,2,1");
    driver
        .press("e c Enter")
        .assert_contains("no points")
        .press("Right Up Up + L - x H H - d u t")
        .paste("-12.25 0.1 -1")
        .press("Enter Esc Enter")
        .assert_state("playing");
    let expected_rows = [
        ([0.5, 1.0], Label::POSITIVE),
        ([3.0, 1.0], Label::POSITIVE),
        ([-2.0, 1.0], Label::NEGATIVE),
        ([-12.25, 0.1], Label::NEGATIVE),
    ];
    assert_eq!(*get_points(&driver), Points::from_rows(2, expected_rows));
}

#[test]
fn a_click_adds_a_point_under_the_pointer() {
    let mut driver = Driver::open("textbook", "");
    driver.press("e c");
    for (x, y, is_right) in [(5, 2, false), (38, 18, true), (60, 5, false)] {
        driver.send_input(Input::Click {
            at: Position { x, y },
            is_right,
        });
    }
    assert_eq!(
        *get_points(driver.press("Enter")),
        Points::from_rows(
            2,
            [
                ([-10.0, 10.0], Label::POSITIVE),
                ([10.0, -10.0], Label::NEGATIVE)
            ]
        )
    );
}

#[test]
fn saving_asks_before_it_overwrites_and_keeps_the_options() {
    let directory = TestDirectory::with_file("taken.json", "precious");
    let mut driver = Driver::open("textbook", "rate=0.25 tie=negative");
    save_as(driver.press("e + s"), &directory, "taken.json")
        .assert_contains("Overwrite")
        .press("n");
    assert_eq!(directory.read("taken.json"), "precious");
    save_as(&mut driver, &directory, "taken.json")
        .press("y")
        .assert_contains("Saved");
    assert_eq!(
        build_setup(directory.path("taken.json"), "")
            .loaded
            .config
            .to_json(),
        build_setup("textbook", "rate=0.25 tie=negative")
            .loaded
            .config
            .to_json()
    );
    assert_eq!(
        driver.press("q").app.take_effect(),
        Some(Effect::Quit { discards: true })
    );
}

#[test]
fn a_failed_save_keeps_the_edits_and_does_not_quit() {
    let directory = TestDirectory::new();
    let mut driver = Driver::open("textbook", "");
    save_as(
        driver
            .press("e + q")
            .assert_contains("Save them first?")
            .press("y"),
        &directory,
        "nowhere/new.json",
    )
    .assert_contains("cannot write");
    assert_eq!(driver.app.take_effect(), None);
    assert!(
        save_as(&mut driver, &directory, "new.json")
            .app
            .take_effect()
            .is_some()
    );
    assert_eq!(
        build_setup(directory.path("new.json"), "")
            .problem
            .points()
            .len(),
        4
    );
}

#[test]
fn leaving_with_unsaved_edits_asks_first_even_after_the_editor() {
    for keys in ["q", "Ctrl-c", "o Enter"] {
        let mut driver = Driver::open("textbook", "");
        driver
            .press("e + Enter")
            .assert_contains("unsaved")
            .press(keys)
            .assert_contains("Save them first?")
            .press("Esc");
        assert_eq!(
            (driver.app.take_effect(), get_points(&driver).len()),
            (None, 4)
        );
    }
    assert!(
        Driver::open("textbook", "")
            .press("e + u q")
            .app
            .take_effect()
            .is_some()
    );
}

#[test]
fn typed_points_are_read_as_rows_are_and_in_the_datas_own_classes() {
    let directory = TestDirectory::with_file("pets.csv", "a,b,kind\n1,1,cat\n2,3,small dog\n");
    let mut driver = Driver::open(directory.path("pets.csv"), "");
    driver.press("e c t");
    for row in [
        "(2,5) -1",
        "1,5; 2; Small Dog",
        "[3, 4, CAT]",
        "6 7 small dog",
    ] {
        driver.paste(row).press("Enter");
    }
    driver
        .paste("1 2 eel")
        .press("Enter")
        .assert_contains("cat or small dog")
        .press("Ctrl-u");
    driver
        .paste("2,5 -1")
        .press("Enter")
        .assert_contains("decimal mark")
        .press("Esc Enter");
    let expected_rows = [
        ([2.0, 5.0], Label::NEGATIVE),
        ([1.5, 2.0], Label::POSITIVE),
        ([3.0, 4.0], Label::NEGATIVE),
        ([6.0, 7.0], Label::POSITIVE),
    ];
    assert_eq!(*get_points(&driver), Points::from_rows(2, expected_rows));
}

#[test]
fn the_source_file_name_is_suggested_only_if_saving_is_lossless() {
    let points = r#""points": [{"x": [1, 2], "y": "a"}, {"x": [3, 4], "y": "b"}]"#;
    for (content, suggested_name) in [
        (format!("{{{points}}}"), "data.json"),
        (
            format!(r#"{{"author": "me", {points}}}"#),
            "data.edited.json",
        ),
        (
            format!(
                "{{{}}}",
                points.replace("}]", r#"}, {"x": [5, null], "y": "b"}]"#)
            ),
            "data.edited.json",
        ),
        (
            r#"[{"a": 1, "b": 2, "label": 0}, {"a": 3, "b": 4, "label": 1}]"#.into(),
            "data.edited.json",
        ),
    ] {
        let directory = TestDirectory::with_file("data.json", content);
        Driver::open(directory.path("data.json"), "")
            .press("e + s")
            .assert_contains(&format!("/{suggested_name}"));
    }
}

#[test]
fn saving_over_a_file_keeps_its_description() {
    let directory = TestDirectory::with_file(
        "data.json",
        r#"{"description": "Mine.", "points": [{"x": [1, 2], "y": 1}]}"#,
    );
    Driver::open(directory.path("data.json"), "")
        .press("e - s Enter y")
        .assert_contains("Saved");
    assert!(directory.read("data.json").contains("Mine."));
}

#[test]
fn edits_that_were_cleared_are_still_asked_about() {
    Driver::open("textbook", "")
        .press("e + c q")
        .assert_contains("Save them first?")
        .assert_contains("4 points");
    assert!(
        Driver::open("textbook", "")
            .press("e c q")
            .app
            .take_effect()
            .is_some()
    );
}

#[test]
fn a_second_ctrl_c_quits_and_writes_a_recovery_file() {
    let directory = TestDirectory::with_file("data.csv", "3,3,1\n4,5,1\n1,2,-1\n");
    let mut driver = Driver::open(directory.path("data.csv"), "");
    assert_eq!(
        driver.press("e + Ctrl-c Ctrl-c").app.take_effect(),
        Some(Effect::Quit { discards: false })
    );
    perceptron::tui::jobs::write_recovery_file(&driver.app.unsaved_edits().unwrap()).unwrap();
    assert_eq!(
        build_setup(directory.path("data.save.json"), "")
            .problem
            .points()
            .len(),
        4
    );
}

proptest! {
    #![proptest_config(crate::build_seeded_config(60))]

    #[test]
    fn saved_points_round_trip_bit_for_bit(
        typed_points in prop::collection::vec((any::<f64>(), any::<f64>(), any::<bool>()), 1..6),
        header in prop::sample::select(&["a,b,kind", "class,id,label", "x,y,target", "1,z,y"][..]),
        classes in prop::sample::select(&[["no", "yes"], ["2", "4"], ["-", "+"], ["-7", "-5"]][..]),
    ) {
        let directory = TestDirectory::with_file("data.csv", format!("{}\n1.5,1.5,{}\n2.5,2.5,{}\n", header.replace("1,", "one,"), classes[0], classes[1]));
        let mut driver = Driver::open(directory.path("data.csv"), "max-epochs=2");
        driver.press("e c t");
        for (a, b, is_positive) in &typed_points {
            driver.paste(&format!("{a:e} {b:e} {}", classes[usize::from(*is_positive)])).press("Enter").frame();
        }
        driver.press("Esc s Enter").assert_contains("Saved");
        let reopened = build_setup(directory.path("data.json"), "").problem;
        let rows = reopened.points().rows().map(|(x, y)| (x[0].to_bits(), x[1].to_bits(), y == Label::POSITIVE));
        prop_assert!(rows.eq(typed_points.iter().map(|&(a, b, y)| (a.to_bits(), b.to_bits(), y))));
    }
}

/// Opens `file` under these `--classes`, edits it, and saves under the name that is offered. Returns whether
/// that was the file's own, once the saved file has given the same run.
#[track_caller]
fn save_overwrites_source(file: &str, classes: &str, options: &str, edits: &str) -> bool {
    let directory = TestDirectory::with_file("a.json", file);
    let mut request = Request::from_source(Source::File(directory.path("a.json")));
    request.flags = parse_flags(options);
    request.overrides.classes =
        (!classes.is_empty()).then(|| classes.split(',').map(String::from).collect());
    let setup = crate::driver::load_setup(&request);
    let mut driver = Driver::start(Start::Playback(Box::new(setup)), Theme::default());
    driver.press("e").press(edits).press("s Enter");
    let is_overwrite = driver.text().contains("Overwrite");
    driver
        .press(if is_overwrite { "y" } else { "" })
        .assert_contains("Saved")
        .press("Enter G");
    let saved = build_setup(
        directory.path(if is_overwrite {
            "a.json"
        } else {
            "a.edited.json"
        }),
        "",
    );
    assert_eq!(
        Run::train_to_completion(&saved.problem).weights(),
        driver.run().weights()
    );
    is_overwrite
}

#[test]
fn what_is_saved_opens_to_the_same_run_and_replaces_a_file_only_if_nothing_is_lost() {
    let build_json = |extra_fields: &str| {
        format!(
            r#"{{{extra_fields} "points": [{{"x": [0, 0], "y": "cat"}}, {{"x": [5, 1], "y": "dog"}}, {{"x": [1, 6], "y": "owl"}}]}}"#
        )
    };
    let start = r#""options": {"init": [1, 0, 0, 0, 1, 0, 0, 0, 1]},"#;
    assert!(save_overwrites_source(&build_json(""), "", "", "L Space"));
    assert!(
        save_overwrites_source(&build_json(start), "", "", "d"),
        "a class has no points left"
    );
    assert!(!save_overwrites_source(
        &build_json(""),
        "cat,rest",
        "",
        "L +"
    ));
    assert!(!save_overwrites_source(
        &build_json(""),
        "cat,dog",
        "",
        "L +"
    ));
    assert!(!save_overwrites_source(
        &build_json(""),
        "owl,dog,cat",
        "",
        "L Space"
    ));
    assert!(!save_overwrites_source(
        &build_json(r#""options": {"rate": 3},"#),
        "",
        "rate=2",
        "L Space"
    ));
    assert!(!save_overwrites_source(
        &build_json(r#""author": "me","#),
        "",
        "",
        "L Space"
    ));
    let arff = "@relation r\n@attribute a real\n@attribute b real\n@attribute k {EU,NA}\n@data\n0,0,EU\n5,1,NA\n";
    assert!(!save_overwrites_source(arff, "", "", "L L L +"));
}

#[test]
fn an_option_invalidated_by_edits_is_not_saved() {
    let directory = TestDirectory::new();
    let mut driver = Driver::open("textbook", "by-hand rate=0.5");
    driver
        .press("e t")
        .paste("0.123456789012345 1 1")
        .press("Enter Esc s");
    save_as(&mut driver, &directory, "a.json").assert_contains("Saved");
    let options = &build_setup(directory.path("a.json"), "").problem.options;
    assert_eq!(
        (options.arithmetic, options.rate.value),
        (perceptron::config::ArithmeticMode::Auto, 0.5)
    );
}
