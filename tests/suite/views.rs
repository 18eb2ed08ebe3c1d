//! What the plot and the six views show.

use std::collections::HashSet;

use perceptron::tui::Input;
use ratatui::style::Color;

use crate::driver::Driver;
use crate::shell::TestDirectory;

const NEGATIVE_TINT: Color = Color::Indexed(17);
const POSITIVE_TINT: Color = Color::Indexed(52);
const NEGATIVE_MARK: Color = Color::Indexed(20);
const POSITIVE_MARK: Color = Color::Indexed(124);
const NEGATIVE_POINT: Color = Color::Indexed(117);
const POSITIVE_POINT: Color = Color::Indexed(210);

/// Returns the background colours of the plot's top left, top right, bottom left and bottom right cells.
fn get_corner_backgrounds(driver: &mut Driver) -> [Color; 4] {
    let frame = driver.wait(1.0).frame();
    [(5, 2), (38, 2), (5, 18), (38, 18)].map(|at| frame[at].bg)
}

/// How many cells of the plot hold a point of one colour on the ground of the other.
fn count_misclassified_cells(driver: &mut Driver) -> usize {
    let frame = driver.wait(1.0).frame();
    let misclassified_styles = [
        (NEGATIVE_POINT, POSITIVE_TINT),
        (NEGATIVE_POINT, POSITIVE_MARK),
        (POSITIVE_POINT, NEGATIVE_MARK),
        (POSITIVE_POINT, NEGATIVE_TINT),
    ];
    frame
        .content
        .iter()
        .filter(|cell| cell.symbol() != " " && misclassified_styles.contains(&(cell.fg, cell.bg)))
        .count()
}

#[test]
fn the_background_is_coloured_by_the_prediction() {
    let [minus, plus] = [NEGATIVE_TINT, POSITIVE_TINT];
    for (init, tints) in [
        ("1,0,0", [minus, plus, minus, plus]),
        ("0,-1,0", [minus, minus, plus, plus]),
        ("1,0,-20", [minus; 4]),
        ("0,0,1", [plus; 4]),
        ("0,0,0", [Color::Reset; 4]),
    ] {
        let mut driver = Driver::open("textbook", &format!("paused init={init}"));
        assert_eq!(get_corner_backgrounds(&mut driver), tints, "{init}");
    }
}

#[test]
fn only_a_misclassified_row_is_drawn_on_the_other_colour() {
    for sample in ["blobs", "iris", "rings", "vertical", "digits"] {
        assert_eq!(
            count_misclassified_cells(Driver::open(sample, "").press("G")),
            0,
            "{sample}"
        );
    }
    assert!(count_misclassified_cells(Driver::open("textbook", "").press("n")) > 0);
}

#[test]
fn tab_cycles_through_the_views_in_both_directions() {
    let mut driver = Driver::open("textbook", "paused");
    let views =
        ["1", "2", "3", "4", "5", "6"].map(|key| driver.press("G").wait(1.0).press(key).text());
    for view in &views {
        assert_eq!(driver.press("Tab").text(), *view);
    }
    assert_eq!(driver.press("BackTab").text(), views[4]);
}

#[test]
fn every_view_is_independent_of_the_seek_path() {
    for view in ["1", "2", "3", "4", "5", "6"] {
        let render_after_keys = |keys: &str| {
            Driver::open("blobs", "paused keep=pocket")
                .resize(120, 40)
                .press(view)
                .press(keys)
                .wait(1.0)
                .text()
        };
        assert_eq!(
            render_after_keys(&"n ".repeat(12)),
            render_after_keys("G p p p p p n"),
            "view {view}"
        );
    }
}

#[test]
fn the_rows_view_is_the_books_table() {
    let text = Driver::open("textbook", "paused")
        .resize(140, 40)
        .press("2 n n")
        .text();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in [
        "1 (3, 3) +1 0 mistake (3, 3) 1",
        "2 (4, 3) +1 22 correct (3, 3) 1",
        "3 (1, 1) -1 7 mistake (2, 2) 0",
    ] {
        assert!(words.contains(line), "{line}\n{text}");
    }
}

#[test]
fn the_run_view_names_the_row_behind_most_updates() {
    Driver::open("iris", "")
        .press("G 3")
        .assert_contains("row 42 caused 454 of 1473");
    Driver::open("noisy", "keep=pocket")
        .press("G 3")
        .assert_contains("pocket 2");
}

#[test]
fn the_log_shows_a_weight_that_moves_and_reaches_the_others() {
    let mut driver = Driver::open("digits", "");
    driver.press("G").assert_contains("of 65");
    driver.press(&"> ".repeat(70)).assert_contains("to b of 65");
}

#[test]
fn the_log_shows_0_for_a_weight_that_is_only_rounding_error() {
    // Each row is within the margin, so w1 = 0.1 + 0.2 - 0.3, which in f64 is 5.6e-17.
    let directory = TestDirectory::with_file("a.csv", "0.1,1\n0.2,1\n0.3,-1\n");
    let mut driver = Driver::open(directory.path("a.csv"), "paused margin=5 by-hand=false");
    let text = driver.press("]").text();
    assert_ne!(driver.run().weights().as_slice()[0], 0.0);
    assert!(!text.contains("e-17"), "{text}");
}

#[test]
fn a_feature_map_has_no_axes_of_its_own_and_v_keeps_the_height() {
    let mut driver = Driver::open("rings", "");
    driver.press("G y").assert_contains("no other features");
    driver
        .press("v")
        .assert_contains("╭ x(2) ")
        .assert_contains("distance →");
}

#[test]
fn points_animate_between_projections() {
    for (sample, keys) in [("rings", "v"), ("textbook", "f")] {
        let mut driver = Driver::open(sample, "");
        driver.press("G").frame();
        driver.tap(keys);
        let frames: HashSet<String> = (0..8).map(|_| driver.wait(0.08).text()).collect();
        assert!(frames.len() > 5, "{sample}");
        assert_eq!(driver.wait(1.0).app.next_change_time(), None);
    }
}

#[test]
fn each_word_and_number_waits_for_its_animation_phase() {
    // The first update of the book: before it all three rows are wrong, and after it one.
    let mut driver = Driver::open("textbook", "paused");
    driver.frame();
    let mistake_frame = driver.tap("n").text();
    let transition_frame = driver.wait(0.35).text();
    let final_frame = driver.wait(0.35).text();
    for (words, expected) in [
        ("0 mistake", [true, true, true]),
        ("misclassified 3", [true, true, false]),
        ("+ 1·(3, 3)", [false, true, true]),
        ("adds its x", [true, true, true]),
        ("·(3, 3) = (3, 3)", [false, true, true]),
        ("3      3      1", [false, false, true]),
        ("now correct", [false, false, true]),
        ("misclassified 1", [false, false, true]),
    ] {
        assert_eq!(
            [&mistake_frame, &transition_frame, &final_frame].map(|text| text.contains(words)),
            expected,
            "{words}\n{final_frame}"
        );
    }
}

#[test]
fn a_short_cycle_is_drawn_as_a_loop() {
    let mut driver = Driver::open("xor", "");
    driver
        .press("G")
        .assert_contains("╭▸        w = (0, 0)  b = 0")
        .assert_contains("│  row 3  w = (1, 1)  b = 1");
    driver.assert_contains("╰─ row 4  w = (0, 0)  b = 0");
}

#[test]
fn the_neuron_decides_a_row_that_is_correct() {
    Driver::open("textbook", "paused")
        .press("n .")
        .assert_contains("x(1)     4 ×      3")
        .assert_contains("22 ▸ +1");
}

#[test]
fn at_the_end_the_count_of_misclassified_rows_is_that_of_the_result() {
    Driver::open("noisy", "")
        .press("G")
        .assert_counter("misclassified", 3);
    Driver::open("noisy", "keep=pocket")
        .press("G")
        .assert_counter("misclassified", 2);
}

#[test]
fn a_moved_boundary_counts_its_misclassified_rows_and_becomes_the_initial_weights() {
    let mut driver = Driver::open("textbook", "paused init=1,0,0");
    driver
        .press("w")
        .assert_contains("5 x(1) = 0")
        .assert_counter("misclassified", 1);
    // Four steps of half a unit bring it to x1 = 2, between the classes.
    driver
        .press("Up Up Up Up")
        .assert_contains("5 x(1) - 10 = 0")
        .assert_counter("misclassified", 0);
    driver
        .press(&"Left ".repeat(10))
        .assert_contains("5 x(2) - 10 = 0")
        .press("Enter");
    assert_eq!(
        driver.run().problem().initial_weights().as_slice(),
        [0.0, 5.0, -10.0]
    );
    driver.press("w Left Esc").assert_state("paused");
    assert_eq!(
        driver.run().problem().initial_weights().as_slice(),
        [0.0, 5.0, -10.0]
    );
    Driver::open("rings", "")
        .press("w")
        .assert_contains("Only a straight boundary");
}

#[test]
fn the_mouse_shifts_the_line_or_turns_it() {
    let drag = |from: (u16, u16), to: (u16, u16)| {
        let mut driver = Driver::open("textbook", "paused init=1,0,0");
        driver.press("w").send_input(Input::Click {
            at: from.into(),
            is_right: false,
        });
        driver
            .send_input(Input::Drag(to.into()))
            .press("Enter")
            .run()
            .problem()
            .initial_weights()
            .as_slice()
            .to_vec()
    };
    let shifted_weights = drag((22, 10), (30, 10));
    assert!(
        shifted_weights[..2] == [5.0, 0.0] && (-27.0..-22.0).contains(&shifted_weights[2]),
        "{shifted_weights:?}"
    );
    assert_eq!(drag((36, 10), (22, 3)), [0.0, 5.0, 0.0]);
}

#[test]
fn a_legend_names_the_classes_on_the_screen_only_and_only_in_their_own_order() {
    Driver::open("digits", "")
        .press("n")
        .assert_contains("for eight")
        .assert_contains("for three");
    let directory = TestDirectory::new();
    assert!(
        !directory
            .run_expecting_success("perceptron train iris --log none --format json")
            .contains("setosa")
    );
    let render_figure = |flags| {
        directory.run_expecting_success(&format!(
            "perceptron train iris --epochs 1 --svg a.svg {flags}"
        ));
        directory.read("a.svg")
    };
    assert!(
        render_figure("").contains("-1 (setosa)")
            && !render_figure("--classes 1,-1").contains("setosa")
    );
}

#[test]
fn tab_skips_an_inapplicable_view_and_a_non_latin_key_shows_a_hint() {
    let render_after_keys = |keys| Driver::open("three", "paused").press(keys).text();
    assert_eq!(render_after_keys("3 Tab"), render_after_keys("6"));
    assert!(render_after_keys("т").contains("Latin letters"));
    assert!(
        render_after_keys("s").contains("rivals") || render_after_keys("s PgDn").contains("rivals")
    );
    assert!(!(render_after_keys("s") + &render_after_keys("s PgDn")).contains("kernel"));
    assert!(render_after_keys("o v Enter o Enter").contains("A vertical line"));
}

#[test]
fn a_square_of_features_is_drawn_as_pictures_and_others_as_bars() {
    Driver::open("digits", "")
        .press("n n")
        .wait(1.0)
        .assert_contains("distance")
        .assert_contains("▀");
    let directory = TestDirectory::with_file(
        "four.csv",
        "alpha,beta,gamma,delta,y\n1,5,2,-4,1\n4,-6,1,3,0\n",
    );
    Driver::open(directory.path("four.csv"), "")
        .press("n")
        .wait(1.0)
        .assert_contains("││ delta");
}

#[test]
fn a_view_inapplicable_to_the_model_shows_a_message() {
    Driver::open("three", "")
        .press("n 4")
        .assert_contains("is for two classes")
        .press("5")
        .assert_contains("is for two classes");
    Driver::open("moons", "")
        .press("n 1")
        .assert_contains("no w to draw")
        .press("4")
        .assert_contains("none to draw");
    Driver::open("blobs", "order=batch")
        .press("6")
        .assert_contains("in any");
}

#[test]
fn a_batchs_mistakes_are_all_marked_at_once() {
    let mut driver = Driver::open("and", "order=batch");
    assert_eq!(
        driver
            .press(". . .")
            .assert_contains("3 mistakes so far")
            .text()
            .matches('[')
            .count(),
        3
    );
}

#[test]
fn the_editor_says_after_each_edit_whether_a_line_exists() {
    let mut driver = Driver::open("textbook", "");
    driver.press("e").assert_contains("after 6 epochs and 7");
    assert_eq!(get_corner_backgrounds(&mut driver)[1], POSITIVE_TINT);
    driver
        .press("t")
        .paste("2 2 -1")
        .press("Enter")
        .paste("0 0 1")
        .press("Enter Esc")
        .assert_contains("No line");
    assert!(!driver.press("u").text().contains("No line"));
}

#[test]
fn the_bound_grows_with_a_margin() {
    // With rows 1 and -1, R² = 2 and γ = 1. So the bound is (R² + 2·margin) / γ².
    let directory = crate::shell::TestDirectory::with_file("a.csv", "1,1\n-1,-1\n");
    Driver::open(directory.path("a.csv"), "paused margin=10")
        .press("n 4")
        .assert_contains("at most 22");
}

#[test]
fn the_orders_view_counts_only_converged_runs() {
    let directory = crate::shell::TestDirectory::new();
    let report = directory.run_json("trials blobs --max-epochs 3");
    let runs = report["runs"].as_array().unwrap();
    let converged_count = runs
        .iter()
        .filter(|run| run["outcome"] == "converged")
        .count();
    assert!((1..100).contains(&converged_count));
    Driver::open("blobs", "paused max-epochs=3")
        .press("6")
        .assert_contains(&format!("{converged_count} converge"));
}

#[test]
fn the_dual_sum_counts_the_initial_weights() {
    // From (1, 1, 0) the first mistake is row 3, (1, 1). Its α·y·G is -2, start·x is 2, and b is -1.
    Driver::open("textbook", "paused init=1,1,0")
        .resize(140, 40)
        .press("n 5")
        .assert_contains("initial w·x + b = -2 + 2 - 1 = -1");
}

#[test]
fn the_proofs_curve_waits_for_the_line() {
    let mut driver = Driver::open("xor", "paused lift=quadratic");
    let read_view_lines = |driver: &mut Driver| -> Vec<String> {
        let text = driver.text();
        let lines = text.lines().take(19).skip(10);
        lines.map(|line| line.chars().skip(40).collect()).collect()
    };
    let first = read_view_lines(driver.press("4 n"));
    for _ in 0..20 {
        let before = read_view_lines(&mut driver);
        assert_eq!(read_view_lines(driver.tap("n").wait(0.3)), before);
        driver.wait(1.0);
    }
    assert_ne!(read_view_lines(&mut driver), first);
}

#[test]
fn the_neuron_keeps_its_bias_where_not_all_inputs_fit() {
    let mut driver = Driver::open("xor", "paused lift=quadratic");
    driver
        .assert_contains("x2  ")
        .assert_contains("bias     1 ×      0 ─╯");
}

#[test]
fn a_legend_of_ten_classes_names_them_all_in_a_small_window() {
    let rows: String = (0..50).map(|row| format!("{row},{}\n", row % 10)).collect();
    let directory = TestDirectory::with_file("a.csv", format!("x1,label\n{rows}"));
    Driver::open(directory.path("a.csv"), "paused").assert_contains(" 0 1 2 3 4 5 6 7 8 9 ");
}

#[test]
fn every_view_name_fits_a_small_window() {
    Driver::open("textbook", "")
        .resize(80, 24)
        .assert_contains("step table loss proof dual orders");
}
