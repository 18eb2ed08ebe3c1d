//! The screen, driven by keys with no terminal.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use perceptron::data::{SchemaOverrides, Source, samples};
use perceptron::learn::{Dual, Run};
use perceptron::setup::{PendingImport, Request};
use perceptron::tui::keys::Key;
use perceptron::tui::{Colours, Effect, Input, Start, Theme};
use ratatui::style::Color;

use crate::driver::{Driver, build_setup};
use crate::shell::TestDirectory;

const FOUR_FEATURES: &str =
    "a,b,c,d,y\n1,5,2,-4,1\n-3,2,7,-2,1\n4,-6,1,3,0\n2,4,-5,6,0\n-5,-3,0,1,1\n";

fn open_chooser(directory: &TestDirectory, name: &str) -> Driver {
    open_chooser_with(directory, name, SchemaOverrides::default())
}

fn open_chooser_with(directory: &TestDirectory, name: &str, overrides: SchemaOverrides) -> Driver {
    let request = Request {
        overrides,
        needs_two_classes: true,
        ..Request::from_source(Source::File(directory.path(name)))
    };
    let table = Arc::new(request.read().unwrap());
    let start = Start::open(PendingImport { request, table }).unwrap();
    assert!(matches!(start, Start::Choose(..)));
    Driver::start(start, Theme::default())
}

#[test]
fn screens_look_as_recorded() {
    for (name, sample, options, keys) in [
        ("mid_run", "blobs", "", "n n n"),
        ("converged", "iris", "", "G"),
        ("cycle", "xor", "", "G"),
        ("vertical", "vertical", "", "G"),
        ("curve", "rings", "", "G"),
        ("dual", "textbook", "", "G p 5"),
        ("widest", "blobs", "", "G 4"),
        ("distance", "blobs", "", "G v"),
        ("ascii", "blobs", "ascii", "n n"),
        ("keys", "blobs", "", "?"),
        ("rows", "textbook", "", "n n n 2"),
        ("run", "iris", "", "G 3"),
        ("many", "blobs", "", "G 6"),
        ("digits", "digits", "", "n n n"),
        ("witness", "xor", "", "G 4"),
        ("three", "three", "", "n n n n n"),
        ("moons", "moons", "", "n n n n n n"),
        ("margin", "blobs", "margin=40", "n n n n n n n n"),
        ("batch", "noisy", "order=batch", "n n"),
        ("hand", "blobs", "", "w Left"),
        ("editor", "textbook", "", "e L K +"),
    ] {
        insta::assert_snapshot!(
            name,
            Driver::open(sample, &format!("paused {options}"))
                .press(keys)
                .wait(1.0)
                .text_and_colours()
        );
    }
    insta::assert_snapshot!(
        "large",
        Driver::open("noisy", "paused keep=pocket")
            .resize(120, 40)
            .press("G")
            .wait(1.0)
            .text_and_colours()
    );
}

#[test]
fn the_screens_run_is_trains_whether_played_stepped_or_jumped() {
    for (sample, options) in samples::ALL.iter().flat_map(|sample| {
        ["", "order=shuffle keep=average", "order=random keep=pocket"]
            .map(|options| (sample.name, options))
    }) {
        let keep = if sample == "moons" { "keep=last" } else { "" };
        let options = format!("{options} {keep} max-epochs=25 speed=100");
        let expected_run = Run::train_to_completion(&build_setup(sample, &options).problem);
        for keys in ["", "n", ".", "]", "G"] {
            let mut driver = Driver::open(sample, &options);
            while driver.run().outcome().is_none() {
                driver.press(keys).wait(0.07);
            }
            assert_eq!(
                (
                    driver.run().counters(),
                    driver.run().outcome(),
                    driver.run().compute_result()
                ),
                (
                    expected_run.counters(),
                    expected_run.outcome(),
                    expected_run.compute_result()
                ),
                "{sample} {keys}"
            );
        }
    }
}

#[test]
fn step_keys_move_both_ways_and_show_the_books_arithmetic() {
    let mut driver = Driver::open("textbook", "");
    driver
        .assert_state("playing")
        .press("n n")
        .assert_state("paused")
        .assert_position(1, 2)
        .assert_contains("score 3·1 + 3·1 + 1 = 7 mistake → 4 misclassified");
    driver.assert_contains("w ← (3, 3) - 1·(1, 1) = (2, 2)   b ← 1 - 1 = 0");
    driver
        .press(",")
        .assert_counter("update", 1)
        .assert_contains("row 2")
        .assert_contains("= 22 correct");
    driver
        .press("] ] ]")
        .assert_position(3, 4)
        .wait(1.0)
        .assert_contains("no boundary");
    driver
        .press("[")
        .assert_position(2, 3)
        .press("End")
        .assert_state("converged")
        .assert_position(6, 7);
    driver
        .press("p")
        .assert_counter("update", 6)
        .press("Home")
        .assert_state("paused")
        .assert_position(0, 0);
    assert_eq!(driver.text(), Driver::open("textbook", "paused").text());
}

#[test]
fn each_update_moves_through_at_least_eight_positions() {
    let (mut driver, mut lines) = (
        Driver::open("blobs", ""),
        vec![
            HashSet::new();
            1 + Run::train_to_completion(&build_setup("blobs", "").problem)
                .counters()
                .updates as usize
        ],
    );
    driver.resize(120, 40);
    while driver.app.next_change_time().is_some() {
        let update = driver
            .wait(driver.app.frame_time().as_secs_f64())
            .run()
            .counters()
            .updates as usize;
        let frame = driver.frame();
        let is_line = |position: &ratatui::layout::Position| {
            position.y < 34
                && position.x < 70
                && position.y > 1
                && frame[*position].fg == Color::Indexed(84)
        };
        lines[update].insert(
            frame
                .area
                .positions()
                .filter(is_line)
                .map(|position| (position, frame[position].symbol().to_owned()))
                .collect::<Vec<_>>(),
        );
    }
    // The two ends of the swing are not between.
    assert!(
        lines[1..].iter().all(|seen| seen.len() >= 10),
        "{:?}",
        lines.iter().map(HashSet::len).collect::<Vec<_>>()
    );
}

#[test]
fn a_paused_app_is_idle() {
    let mut driver = Driver::open("blobs", "");
    driver.wait(0.6).wait(0.2).press("Space");
    assert_eq!(
        (
            driver.app.next_change_time(),
            driver.app.run_time_slice(driver.now)
        ),
        (None, false)
    );
}

#[test]
fn a_cycle_can_be_watched_for_ever_and_g_comes_back_to_its_end() {
    let mut driver = Driver::open("xor", "speed=1000");
    driver
        .wait(1.0)
        .assert_state("cycle")
        .assert_contains("more epochs cannot help")
        .press("Space");
    (0..10).for_each(|_| _ = driver.wait(1.0));
    driver
        .assert_state("playing")
        .assert_position(2502, 10005)
        .press("G")
        .assert_state("cycle")
        .assert_position(1, 4);
}

#[test]
fn a_line_out_of_view_is_said_to_be_on_its_side() {
    for (init, remark) in [
        ("1,0,-20", "out of view, to the right"),
        ("0,1,20", "out of view, below"),
        ("0,-1,20", "out of view, above"),
    ] {
        Driver::open("textbook", &format!("paused init={init}")).assert_contains(remark);
    }
}

#[test]
fn the_log_scrolls_back_to_the_initial_weights_of_a_long_run_and_never_ahead() {
    let mut driver = Driver::open("xor", "epochs=5000");
    driver
        .press("G")
        .press(&"PgUp ".repeat(500))
        .assert_contains("start")
        .assert_contains(" 1  4 ━")
        .assert_contains("more");
    assert!(!driver.press("r ]").text().contains(" 2  4 ━"));
}

#[test]
fn the_dual_pane_scrolls_to_any_row() {
    let (mut driver, run) = (
        Driver::open("noisy", "by-hand=false"),
        Run::train_to_completion(&build_setup("noisy", "dual by-hand=false").problem),
    );
    driver.press("G 5 PgUp PgUp PgUp PgUp PgUp PgUp");
    let mut seen = driver.text();
    seen.extend((0..56).map(|_| driver.press("Down").text()));
    let seen = seen.split_whitespace().collect::<Vec<_>>().join(" ");
    let dual = Dual::from_run(&run).unwrap();
    for row in dual.support_rows() {
        assert!(
            seen.contains(&format!(
                "││ {} {} {} ",
                row + 1,
                run.problem().points().y(row).sign_text(),
                dual.update_counts[row]
            )),
            "row {row}"
        );
    }
}

#[test]
fn settings_restart_the_run_and_leave_the_previous_result_in_the_plot() {
    let mut driver = Driver::open("textbook", "");
    driver
        .press("s 0 Enter")
        .assert_contains("above 0")
        .press("Backspace 0.5 Down Down Down 2,3,1 Enter G")
        .assert_contains("before");
    assert_eq!(driver.run().weights().as_slice().to_vec(), [0.5, 0.0, -1.0]);
}

#[test]
fn the_theory_is_one_key_away() {
    Driver::open("textbook", "")
        .press("G 4")
        .assert_contains("117");
    Driver::open("iris", "")
        .press("4")
        .assert_contains("With these settings")
        .press("G")
        .assert_contains("7 near ties");
    Driver::open("xor", "")
        .press("4")
        .assert_contains("Not linearly separable")
        .assert_contains("rows 1,");
    Driver::open("blobs", "")
        .press("6")
        .assert_contains("100 orders");
    Driver::open("iris", "max-epochs=5")
        .press("G")
        .assert_contains("The data are linearly separable");
    Driver::open("and", "rate=0.1 by-hand=false")
        .press("] ] ] . . .")
        .assert_contains("near tie");
}

#[test]
fn other_features_can_be_plotted_and_one_is_a_number_line() {
    let directory = TestDirectory::with_file("four.csv", FOUR_FEATURES)
        .add_file("one.csv", "size,y\n1,0\n2,0\n5,1\n");
    Driver::open(directory.path("four.csv"), "")
        .assert_contains("slice")
        .assert_contains("╭ b ")
        .press("y")
        .assert_contains("╭ c ")
        .press("X")
        .assert_contains("d →")
        .press("e")
        .assert_contains("Only data of 2");
    Driver::open(directory.path("one.csv"), "")
        .press("G")
        .wait(1.0)
        .assert_contains("⠁⠶ ⠶ ⠄⣿⠠⡦")
        .assert_contains("size")
        .assert_state("converged");
}

#[test]
fn the_chooser_resolves_three_classes() {
    let directory =
        TestDirectory::with_file("three.csv", "a,b,c,kind\n1,1,0,cat\n2,5,0,dog\n3,3,1,eel\n");
    let mut driver = open_chooser(&directory, "three.csv");
    driver
        .assert_contains("-1 cat")
        .press("Down Down Space")
        .assert_contains("-1 dog")
        .assert_contains("+1 eel")
        .press("Tab Down Down Space Enter")
        .assert_state("playing");
    assert_eq!(
        driver.run().problem().points().values(),
        [2.0, 5.0, 3.0, 3.0]
    );
    assert_eq!(
        open_chooser(&directory, "three.csv")
            .press("Esc")
            .app
            .take_effect(),
        Some(Effect::Quit { discards: true })
    );
}

#[test]
fn a_file_that_fails_to_open_leaves_the_run_as_it_was() {
    let directory = TestDirectory::with_file("bad.json", "{");
    let mut driver = Driver::open("textbook", "");
    driver
        .press("n o /")
        .paste(directory.path("bad.json").to_str().unwrap())
        .press("Enter")
        .assert_contains("unexpectedly")
        .press("Esc")
        .assert_counter("update", 1);
    driver.press("o Down Down Enter").assert_contains("Iris");
}

#[test]
fn no_size_panics_in_any_mode() {
    let directory = TestDirectory::with_file("four.csv", FOUR_FEATURES)
        .add_file("three.csv", "1,1,a\n2,5,b\n3,3,c\n");
    let mut drivers: Vec<Driver> = [
        "n n",
        "G 4",
        "n 5",
        "n v 6",
        "w Left",
        "G",
        "?",
        "i",
        "o",
        "o /",
        "s x",
        "e +",
        "e + q",
        "e t 1 Enter",
    ]
    .map(|keys| {
        let mut driver = Driver::open("blobs", "keep=pocket");
        driver.press(keys);
        driver
    })
    .into();
    drivers.extend([
        Driver::open(directory.path("four.csv"), "ascii"),
        open_chooser(&directory, "three.csv"),
    ]);
    let list_widths = || (0..4).chain(34..42).chain(68..74).chain([80, 101, 300]);
    for (width, height) in list_widths().flat_map(|width| {
        (0..3)
            .chain(11..19)
            .chain([24, 33, 90])
            .map(move |height| (width, height))
    }) {
        for driver in &mut drivers {
            assert_eq!(
                driver.resize(width, height).frame().area.as_size(),
                (width, height).into()
            );
        }
    }
    drivers[0].resize(30, 10).assert_contains("needs 36x12");
}

#[test]
fn without_colour_the_classes_the_line_and_the_current_row_still_differ() {
    let monochrome = Theme {
        colours: Colours::None,
        ..Theme::default()
    };
    let mut driver = Driver::start(
        Start::Playback(Box::new(build_setup("iris", ""))),
        monochrome,
    );
    let frame = driver.press("G p").wait(1.0).frame().clone();
    assert!(frame.content.iter().all(|cell| cell.fg == Color::Reset));
    driver
        .assert_contains("+1 side")
        .assert_contains("-1 side")
        .assert_contains("⠺⠂ +1 (versicolor) ⠶ -1 (setosa)")
        .assert_contains("[")
        .assert_contains("85");
    // The one wrong row is hollow.
    assert_eq!(driver.text().matches("⠯⠇").count(), 1);
}

#[test]
fn wide_letters_and_escape_codes_in_names_keep_the_frames_aligned() {
    let directory = TestDirectory::with_file(
        "西瓜.csv",
        "密度密度密度密度密度密度密度密度密度,含\u{1b}[2J糖率,好瓜\n1,2,是\n3,1,否\n",
    );
    let mut driver = Driver::open(directory.path("西瓜.csv"), "paused");
    driver.assert_contains(r"含\u{1b}[2J糖率");
    let frame = driver.frame();
    assert!((1..20).all(|y| "╮│╯".contains(frame[(39, y)].symbol())));
}

#[test]
fn blanks_and_arrows_edit_a_setting_once_typing_has_begun() {
    let mut driver = Driver::open("textbook", "");
    driver.press("s Down 1, Space 2, Space 4 Left 3 Enter r");
    assert_eq!(driver.run().weights().as_slice().to_vec(), [1.0, 2.0, 34.0]);
}

#[test]
fn the_chooser_reports_the_ambiguity_and_preserves_flag_overrides() {
    let rows: String = (1..=20)
        .map(|row| {
            format!(
                "{row},{}.5,{}.5,{}\n",
                row % 7,
                row % 5,
                ["a", "b", "c"][row % 3]
            )
        })
        .collect();
    let directory = TestDirectory::with_file("data.csv", rows);
    let overrides = SchemaOverrides {
        classes: Some(vec!["c".into(), "b".into()]),
        ..SchemaOverrides::default()
    };
    let mut driver = open_chooser_with(&directory, "data.csv", overrides);
    driver
        .assert_contains("Column 1 may be row numbers")
        .assert_contains("-1 c")
        .assert_contains("+1 b")
        .assert_contains("[ ] column 1")
        .press("Enter");
    assert_eq!(
        driver.run().problem().points().rows().next(),
        Some((&[1.5, 1.5][..], perceptron::types::Label::POSITIVE))
    );
}

#[test]
fn the_arrows_change_a_setting() {
    let mut driver = Driver::open("textbook", "");
    driver.press("s Left Down Down Right Enter");
    let options = &driver.run().problem().options;
    assert_eq!(
        (options.rate.value, options.tie),
        (0.5, perceptron::config::Tie::Positive)
    );
}

#[test]
fn the_result_of_a_cancelled_job_is_dropped() {
    let mut driver = Driver::open("textbook", "paused");
    driver.press("o");
    driver.app.handle(Input::Key(Key::Enter), driver.now);
    driver.now += Duration::from_secs(1);
    driver.app.handle(Input::Key(Key::Esc), driver.now);
    assert_eq!(driver.finish_work().run().problem().points().len(), 3);
}

#[test]
fn g_returns_to_the_outcome_after_a_resumed_run_has_converged() {
    let mut driver = Driver::open("textbook", "max-epochs=2");
    driver
        .press("G ] ] ] ]")
        .assert_state("converged")
        .press("G")
        .assert_state("limit")
        .assert_counter("epoch", 2);
}

#[test]
fn the_screens_verdict_is_about_the_runs_own_rule() {
    let mut driver = Driver::open("and", "no-bias init=0,0,-1.5 rate=0.1");
    assert!(
        !driver
            .press("G 4")
            .assert_state("converged")
            .assert_contains("Some weights")
            .text()
            .contains("Not linearly separable")
    );
    Driver::open("and", "no-bias")
        .press("4")
        .assert_contains("Not linearly separable");
}

#[test]
fn fast_playback_redraws_the_log_four_times_a_second_and_the_header_in_every_frame() {
    use crate::driver::{format_frame, parse_counter};

    let mut driver = Driver::open("noisy", "speed=1000 epochs=100000");
    driver.wait(0.5);
    let mut draw_after = |seconds, is_after_key| {
        let screen = format_frame(driver.wait(seconds).draw_frame(is_after_key));
        assert_eq!(
            parse_counter(&screen, "update"),
            Some(driver.run().counters().updates)
        );
        // The log's columns, without the plot beside them.
        let log_lines = screen.lines().skip(1).take(8);
        Vec::from_iter(log_lines.map(|line| String::from_iter(line.chars().skip(40))))
    };
    let first = draw_after(0.1, false);
    assert_eq!(draw_after(0.1, false), first);
    assert_eq!(draw_after(0.1, false), first);
    let refreshed = draw_after(0.1, false);
    assert_ne!(refreshed, first);
    assert_ne!(draw_after(0.1, true), refreshed, "a key redraws everything");

    // Once playback pauses, no cached cell remains.
    driver.tap("Space");
    let paused = format_frame(driver.draw_frame(false));
    assert_eq!(paused, driver.text());
}
