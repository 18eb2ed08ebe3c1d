//! The tour, driven by keys.

use perceptron::exercise::TopicSet;
use perceptron::tui::{Charset, Effect, Start, Theme};
use serde_json::Value;

use crate::driver::Driver;

fn load_cards() -> Vec<Value> {
    serde_json::from_str(include_str!("../../src/tui/tour/cards.json")).unwrap()
}

fn open_card(index: usize) -> Driver {
    let mut driver = Driver::start(Start::Tour, Theme::default());
    driver.finish_work().tap(&"PgDn ".repeat(index));
    driver
}

fn open_card_containing(words: &str) -> Driver {
    open_card(
        load_cards()
            .iter()
            .position(|card| card["text"].as_str().unwrap().contains(words))
            .unwrap(),
    )
}

fn get_weights(driver: &mut Driver) -> Vec<f64> {
    driver.run().weights().as_slice().to_vec()
}

/// Asserts that the side pane shows all of `marked_text`, apart from its markup and whitespace.
fn assert_card_shows(driver: &mut Driver, marked_text: &Value) {
    let pieces = marked_text.as_str().unwrap().split('[').enumerate();
    let text: String = pieces
        .map(|(index, piece)| if index == 0 { piece } else { &piece[2..] })
        .collect();
    let screen = driver.text();
    let side: String = screen
        .lines()
        .flat_map(|line| line.chars().skip(40))
        .collect();
    assert!(
        side.replace([' ', '│'], "")
            .contains(&text.replace([' ', ']', '\n'], "")),
        "{text}\n{screen}"
    );
}

/// Evaluates sums, products, quotients and squares, with parentheses that are not nested.
fn evaluate_expression(text: &str) -> f64 {
    if let Some((before, rest)) = text.split_once('(') {
        let (inner, after) = rest.split_once(')').unwrap();
        return evaluate_expression(&format!("{before}{}{after}", evaluate_expression(inner)));
    }
    let evaluate_factor = |factor: &str| match (factor.strip_suffix('²'), factor.split_once('/')) {
        (Some(base), _) => evaluate_expression(base).powi(2),
        (_, Some((numerator, denominator))) => {
            evaluate_expression(numerator) / evaluate_expression(denominator)
        }
        _ => factor.parse().unwrap(),
    };
    let text = text.replace(" - ", " + -1·");
    text.split(" + ")
        .map(|term| term.split('·').map(evaluate_factor).product::<f64>())
        .sum()
}

#[test]
fn every_equation_on_a_card_is_true() {
    let equations = include_str!("../../src/tui/tour/cards.json")
        .split("[=:")
        .skip(1);
    assert!(equations.clone().count() > 25);
    for equation in equations.map(|rest| rest.split_once(']').unwrap().0) {
        let (left, right) = equation.split_once(" = ").unwrap();
        assert_eq!(
            evaluate_expression(left),
            evaluate_expression(right),
            "{equation}"
        );
    }
}

#[test]
fn every_card_fits_and_every_task_can_be_completed() {
    let cards = load_cards();
    assert!((20..=50).contains(&cards.len()));
    let mut driver = open_card(0);
    for (index, card) in cards.iter().enumerate() {
        driver.assert_contains(&format!("tour {}/{}", index + 1, cards.len()));
        assert_card_shows(&mut driver, &card["text"]);
        let task = &card["task"];
        if let Some(topic) = task["exercise"]["topic"].as_str() {
            let id = TopicSet::find(topic)
                .unwrap()
                .select_first(task["exercise"]["seed"].as_u64().unwrap());
            let exercise = id.generate_exercise();
            // The answer "none" could be guessed.
            assert!(exercise.compute_key().is_some());
            let side: String = driver.text().replace(' ', "");
            assert!(
                exercise
                    .build_data_table()
                    .rows
                    .iter()
                    .all(|row| side.contains(&row.concat())),
                "{side}"
            );
            driver.submit_lines(&[&exercise.list_questions()[0].answer]);
        } else if let Some(visit_count) = task["visits"].as_u64() {
            driver.tap(&"Tab Tab Enter ".repeat(2 * visit_count as usize));
        } else if task == "move" {
            driver.tap("Tab");
        }
        if !task.is_null() {
            assert_card_shows(driver.wait(1.0), &card["then"]);
        }
        driver.tap("Space");
    }
}

#[test]
fn every_chapter_before_the_summary_has_a_task() {
    let cards = load_cards();
    for chapter in cards
        .chunk_by(|_, next| next["chapter"].is_null())
        .rev()
        .skip(1)
    {
        assert!(
            chapter.iter().any(|card| !card["task"].is_null()),
            "{}",
            chapter[0]["chapter"]
        );
    }
}

#[test]
fn a_card_is_independent_of_earlier_cards_and_has_an_ascii_form() {
    let mut driver = Driver::start(
        Start::Tour,
        Theme {
            charset: Charset::Ascii,
            ..Theme::default()
        },
    );
    let cards = load_cards();
    let screens = Vec::from_iter((0..cards.len()).map(|index| {
        driver
            .tap(if index > 0 { "PgDn" } else { "" })
            .wait(0.8)
            .text()
    }));
    for (card, screen) in cards.iter().zip(&screens).rev() {
        assert_eq!(driver.text(), *screen);
        // A character with no ASCII form is drawn as a question mark.
        let max_count = card["text"].as_str().unwrap().matches('?').count()
            + usize::from(!card["task"].is_null());
        assert!(screen.matches('?').count() <= max_count, "{screen}");
        driver.tap("PgUp").wait(0.8);
    }
}

#[test]
fn the_runs_have_the_values_that_their_cards_state() {
    assert_eq!(
        get_weights(open_card_containing("This is an [*:update]").wait(2.0)),
        [2.0, 0.0, 1.0]
    );
    let mut driver = open_card_containing("But w cannot grow fast");
    assert_eq!(
        (get_weights(&mut driver), driver.run().counters().updates),
        (vec![6.0, 0.0, 0.0], 2)
    );
    assert_eq!(
        get_weights(&mut open_card_containing("From zero, w is only")),
        [1.0, 1.0, -3.0]
    );
    assert_eq!(
        get_weights(&mut open_card_containing("Each row has α = 1")),
        [1.0, -1.0, 0.0]
    );
    let expected = [2.0, 2.0, 1.0, -1.0, -1.0, -1.0, -1.0, -1.0, 1.0];
    assert_eq!(
        get_weights(open_card_containing("[*:multiclass perceptron]").wait(2.0)),
        expected
    );
    open_card_containing("Epoch 6 has no mistake").assert_position(6, 7);
    open_card_containing("679 epochs").assert_counter("epoch", 679);
    let mut driver = open_card_containing("[*:cycle]");
    (0..16)
        .fold(&mut driver, |driver, _| driver.wait(0.5))
        .assert_state("cycle")
        .assert_position(1, 4);
    open_card_containing("[*:XOR]")
        .tap("Tab")
        .assert_counter("misclassified", 1);
    for words in ["One straight", "Each row rises", "by eye"] {
        assert_eq!(
            open_card_containing(words)
                .run()
                .compute_errors()
                .misclassified_count,
            0,
            "{words}"
        );
    }
}

#[test]
fn a_card_reacts_only_to_its_own_keys_and_hides_what_is_not_introduced() {
    let mut driver = open_card_containing("Add the bias to get");
    let screen = driver.text();
    assert!(
        !["epoch", "table", "misclassified"]
            .iter()
            .any(|word| screen.contains(word)),
        "{screen}"
    );
    driver
        .tap("n G w e s 2")
        .assert_contains("does nothing on this card");
    assert_eq!(driver.tap("Right PgUp").text(), screen);
    open_card_containing("Epoch 6 has no mistake")
        .press("r n")
        .assert_position(1, 1);
    open_card_containing("find a line yourself")
        .tap(&"Right ".repeat(12))
        .assert_contains("Done.")
        .assert_counter("misclassified", 0);
}

#[test]
fn the_tour_keeps_edits_lists_its_chapters_and_resumes() {
    let mut driver = Driver::open("blobs", "");
    driver
        .assert_contains("for a tour")
        .press("e + Enter t")
        .assert_contains("Save")
        .press("Esc")
        .assert_contains("unsaved");
    driver
        .press("t n")
        .assert_contains("tour 1/")
        .press("t Down Enter")
        .assert_contains("2 How it decides");
    driver
        .press("Right Esc")
        .assert_contains("epochs")
        .press("t")
        .assert_contains("tour 5/")
        .press("q");
    assert_eq!(
        driver.app.take_effect(),
        Some(Effect::Quit { discards: true })
    );
}

#[test]
fn no_window_size_panics_on_a_card() {
    let mut driver = open_card(0);
    for _ in load_cards() {
        for (width, height) in [(36, 12), (69, 15), (70, 12), (70, 16), (80, 13), (300, 90)] {
            assert_eq!(driver.resize(width, height).frame().area.width, width);
        }
        driver.tap("PgDn");
    }
}
