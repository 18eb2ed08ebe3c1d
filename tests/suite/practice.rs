//! Practice on the screen, driven by keys.

use perceptron::config::Layer;
use perceptron::exercise::{ExerciseId, TopicSet};
use perceptron::tui::{Charset, Session, Start, Theme};
use ratatui::style::Color;

use crate::driver::{Driver, build_setup};
use crate::shell::TestDirectory;

/// The score and the new weights at each visit of Li Hang's example. The weights are from the table in the book.
#[rustfmt::skip]
const BOOK: [&str; 36] = [
    "0", "3 3 1", "22", "", "7", "2 2 0",
    "12", "", "14", "", "4", "1 1 -1",
    "5", "", "6", "", "1", "0 0 -2",
    "-2", "3 3 -1", "20", "", "5", "2 2 -2",
    "10", "", "12", "", "2", "1 1 -3",
    "3", "", "4", "", "-1", "",
];

fn start_practice(data: &str, options: &str) -> Driver {
    let session = Session::for_practice(build_setup(data, options).loaded, None).unwrap();
    Driver::start(Start::Practice(Box::new(session)), Theme::default())
}

fn start_exercise(id: ExerciseId, theme: Theme) -> Driver {
    Driver::start(
        Start::Practice(Box::new(
            Session::for_exercise(id, Layer::default()).unwrap(),
        )),
        theme,
    )
}

fn select_exercise(topic: &str, seed: u64) -> ExerciseId {
    TopicSet::find(topic).unwrap().select_first(seed)
}

fn get_report(driver: &Driver) -> String {
    driver
        .app
        .session()
        .unwrap()
        .format_practice_report()
        .unwrap()
}

/// Returns the text of the side panes at 80×24, without frames and whitespace.
fn read_side_panes(driver: &mut Driver) -> String {
    let text = driver.text();
    let characters = text.lines().take(20).flat_map(|line| line.chars().skip(40));
    characters.filter(|char| !" │".contains(*char)).collect()
}

fn has_decision_regions(driver: &mut Driver) -> bool {
    driver.frame()[(30, 3)].bg != Color::Reset
}

#[test]
fn the_textbook_run_is_correct_in_each_displayed_notation() {
    let mut driver = start_practice("textbook", "");
    driver.submit_lines(&[
        "score = 0",
        "w = (3, 3), b = 1",
        "3·4 + 3·3 + 1 = 22",
        "b = 1  w = (3, 3)",
        "7",
        "(2, 2) 0",
    ]);
    assert!(
        read_side_panes(&mut driver).contains("✓137(2,2)0"),
        "{}",
        driver.text()
    );
    driver
        .submit_lines(&BOOK[6..])
        .wait(1.0)
        .assert_contains("18 of 18 correct.")
        .assert_contains("Converged");
    driver
        .press("n")
        .assert_contains("Exercise")
        .assert_position(1, 0);
}

#[test]
fn an_incorrect_answer_gets_its_cause_and_is_asked_again() {
    for (answered_count, typed, cause) in [
        (2, "21", "Addthebias"),
        (2, "0", "beforethelastupdate"),
        (4, "-7", "y·score"),
        (5, "2 2 1", "Youleftthebias"),
        (5, "0 2 2", "biasfirst"),
        (5, "-1 -1 -1", "stepalone"),
        (5, "", "Youskipped"),
    ] {
        let mut driver = start_practice("textbook", "");
        driver
            .submit_lines(&BOOK[..answered_count])
            .submit_lines(&[typed]);
        assert!(
            read_side_panes(&mut driver).contains(cause),
            "{typed}: {}",
            driver.text()
        );
        driver.submit_lines(&BOOK[answered_count..]);
        assert!(get_report(&driver).contains("17 of 18 correct"), "{typed}");
    }
}

#[test]
fn input_that_cannot_be_parsed_stays_in_the_field_and_is_not_counted() {
    let mut driver = start_practice("textbook", "");
    driver
        .tap("Enter Enter Enter")
        .submit_lines(&["0", "3 3"])
        .assert_contains("w1, w2, b: 3 3");
    assert!(get_report(&driver).contains("0 of 0 correct"));
    assert!(get_report(driver.tap("Space 1 Enter")).contains("1 of 1 correct"));
}

#[test]
fn the_score_and_the_boundary_are_hidden_until_a_hint_and_esc_suspends() {
    let mut driver = start_practice("textbook", "");
    assert!(has_decision_regions(
        driver.submit_lines(&BOOK[..2]).wait(1.0)
    ));
    assert!(!has_decision_regions(
        driver.wait(1.0).assert_contains("x = (4, 3)")
    ));
    assert!(!driver.text().contains("22") && !driver.text().contains("misclassified"));
    assert!(has_decision_regions(driver.tap("Tab")) && !driver.text().contains("22"));
    driver
        .press("Esc")
        .assert_state("paused")
        .assert_position(1, 1);
    driver
        .press("G u")
        .assert_contains("x = (4, 3)")
        .assert_position(1, 1)
        .submit_lines(&BOOK[2..4]);
    assert!(get_report(&driver).contains("2 of 2 correct"));
}

#[test]
fn the_rule_follows_the_learning_options_in_exact_arithmetic() {
    for (options, lines) in [
        (
            "rate=0.1",
            &["0", "0.3 0.3 0.1", "2.2", "", "0.7", "1/5 .2 0"][..],
        ),
        (
            "rate=1/3",
            &["0", "1 1 0.33", "7.33", "", "7/3", "2/3 2/3 0"],
        ),
        ("tie=positive", &["0", "", "0", "", "0", "w1=-1,w2=-1,b=-1"]),
        ("threshold=2", &["-2", "3 3", "19", "", "4", "2 2 -2"]),
        ("margin=30", &["0", "3 3 1", "22", "7 6 2"]),
        ("order=3,1,2 init=1,0,0", &["1", "0 -1 -1", "-4", "3 2 0"]),
    ] {
        let count = lines.len() / 2;
        start_practice("textbook", options)
            .submit_lines(lines)
            .assert_contains(&format!("{count} of {count} correct"));
    }
    // In f64 this run ends after 4 epochs. On paper it takes 9, as at rate 1.
    start_practice("and", "rate=0.1")
        .press("Esc G")
        .assert_position(9, 18);
}

#[test]
fn each_weight_is_compared_exactly() {
    let directory = TestDirectory::with_file("a.csv", "2000000000,1,1\n0,0,-1\n");
    for (typed, expected) in [
        ("2000000000 0 0", "0 of 1"),
        ("2000000001 1 1", "0 of 1"),
        ("2000000000 1 1", "1 of 1"),
    ] {
        let mut driver = start_practice(&directory.path("a.csv").to_string_lossy(), "");
        assert!(
            get_report(driver.submit_lines(&["0", typed])).contains(expected),
            "{typed}"
        );
    }
}

#[test]
fn unsupported_data_and_options_are_rejected_with_the_reason() {
    let directory = TestDirectory::new();
    for (arguments, status, word) in [
        ("moons", 1, "kernel"),
        ("three", 1, "classes"),
        ("digits", 1, "up to 5 features"),
        ("textbook --order batch", 2, "batch"),
        ("textbook --order random", 2, "random"),
        ("textbook --standardize", 2, "square roots"),
        ("textbook --rate 0.1234567890123", 1, "too many digits"),
        ("textbook", 1, "terminal"),
        ("textbook --topic margin", 2, "--topic rule"),
        ("--topic all --rate 2", 2, "--topic rule"),
    ] {
        directory.assert_fails_with(&format!("perceptron practice {arguments}"), status, &[word]);
    }
    Driver::open("three", "")
        .press("u")
        .assert_contains("Practice is for two classes");
}

#[test]
fn every_statement_hint_and_solution_fits_80_by_24_and_has_an_ascii_form() {
    let remove_spaces = |text: &str| text.replace(' ', "");
    for id in (0..12).flat_map(|seed| TopicSet::find("all").unwrap().list_exercises(seed)) {
        let exercise = id.generate_exercise();
        let question = &exercise.list_questions()[0];
        let mut driver = start_exercise(id, Theme::default());
        driver.assert_contains(&question.prompt);
        assert_eq!(
            has_decision_regions(&mut driver),
            ["margin", "bound"].contains(&id.topic().name)
        );
        let expected_texts = [
            exercise.format_statement(),
            question.hint.clone(),
            question.solution.concat(),
        ];
        for expected in expected_texts {
            assert!(
                read_side_panes(&mut driver).contains(&remove_spaces(&expected)),
                "{expected}\n{}",
                driver.text()
            );
            driver.tap("Tab");
        }
        let mut driver = start_exercise(
            id,
            Theme {
                charset: Charset::Ascii,
                ..Theme::default()
            },
        );
        for _ in 0..3 {
            // A character with no ASCII form is drawn as a question mark.
            assert_eq!(driver.text().matches('?').count(), 1, "{}", driver.text());
            driver.tap("Tab");
        }
    }
}

#[test]
fn a_mock_exam_ends_with_a_result_for_each_topic() {
    let first = select_exercise("all", 7);
    let mut driver = start_exercise(first, Theme::default());
    for id in first.topics.list_exercises(7) {
        if id.index > 0 {
            driver.press("n");
        }
        driver.assert_contains(&format!("question {}/8", id.index + 1));
        if id.topic().name == "margin" {
            driver.tap("Tab Tab Enter");
            continue;
        }
        for question in id.generate_exercise().list_questions() {
            driver.submit_lines(&[&question.answer]);
        }
    }
    let results = driver.text().replace(' ', "");
    assert!(
        results.contains("margin0of1correct")
            && results.contains("bound1of1correct")
            && results.contains("multiclass1of1"),
        "{results}"
    );
    assert_eq!(get_report(&driver).lines().count(), 9);
    driver
        .press("t Down Down Enter")
        .assert_contains("Exercise 8: separate");
}

#[test]
fn no_window_size_or_extreme_answer_panics() {
    let answers = [
        "1e308",
        "0",
        "0 0",
        "-1e308 1e-308",
        "0 0 0",
        "1e308 -1e308 1e308",
        "1e308 0 0 0 0 0 0 0 -1e308",
    ];
    for id in TopicSet::find("all").unwrap().list_exercises(1) {
        let mut driver = start_exercise(id, Theme::default());
        for answer in answers {
            driver.tap("Ctrl-u").submit_lines(&[answer]);
            for (width, height) in [(36, 12), (69, 15), (70, 12), (70, 16), (80, 13), (200, 60)] {
                assert!(
                    !driver.resize(width, height).text().contains("NaN"),
                    "{answer}"
                );
            }
        }
    }
}
