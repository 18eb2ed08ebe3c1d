//! What is said of a run is true of that run.

use perceptron::learn::Run;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::reference::{build_problem, generate_integers, generate_rows};
use crate::shell::TestDirectory;

fn get_output(directory: &TestDirectory, arguments: &str) -> String {
    directory
        .run_expecting_success(&format!("perceptron {arguments}"))
        .replace('\n', " ")
}

#[test]
fn the_verdict_accounts_for_a_fixed_bias_and_the_tie_rule() {
    let directory = TestDirectory::with_file("or.csv", "0,0,-1\n0,1,1\n1,0,1\n1,1,1\n");
    for (arguments, is_inseparable) in [
        ("and --no-bias", true),
        ("and --no-bias --init 0,0,-1.5 --rate 0.1", false),
        ("and --no-bias --init 0,0,1.5", true),
        ("or.csv --no-bias", true),
        ("or.csv --no-bias --tie negative", false),
        ("or.csv --no-bias --tie positive", true),
        ("xor --tie positive", true),
    ] {
        let report = get_output(&directory, &format!("train {arguments} --max-epochs 1"));
        assert_eq!(
            report.contains("not linearly separable"),
            is_inseparable,
            "{arguments}: {report}"
        );
    }
    // At rate 1 this cycles between w = 0 and w = 1, which both miss the threshold's window.
    assert!(
        !get_output(&directory, "train and --no-bias --init 0,0,-0.2").contains("would converge")
    );
    assert_eq!(
        directory.run_json("analyze and --no-bias")["separable"],
        false
    );
    assert_eq!(directory.run_json("analyze and")["separable"], true);
}

#[test]
fn many_classes_and_kernels_get_a_verdict_where_one_is_plain() {
    let directory = TestDirectory::with_file("a.csv", "a,b,y\n1,1,0\n4,2,1\n0,5,2\n4,2,2\n");
    assert!(
        get_output(&directory, "train three --margin 1e9")
            .contains("These weights classify every row correctly")
    );
    for options in ["--order shuffle", "--classes 1,2 --kernel rbf:1"] {
        let report = get_output(&directory, &format!("train a.csv {options}"));
        assert!(
            report.contains("one point in two classes") && !report.contains("--max-epochs"),
            "{report}"
        );
    }
}

#[test]
fn an_overflow_is_no_tie_and_no_near_tie() {
    let directory = TestDirectory::with_file("a.csv", "1e300,1e300,1\n1e300,-1e300,0\n")
        .add_file("new.csv", "1e300,-1e300\n");
    assert!(get_output(&directory, "predict a.csv new.csv").ends_with("overflow "));
    for options in ["", "--kernel poly:2", "--test a.csv"] {
        let report = directory.run_json(&format!("train a.csv {options}"));
        assert_eq!(
            (&report["outcome"], &report["close_calls"]),
            (&json!("overflow"), &json!(0))
        );
    }
}

#[test]
fn text_has_no_rounding_error_and_keeps_the_digits_that_mean_something() {
    let directory =
        TestDirectory::with_file("a.csv", "0,0,-1\n0,2,-1\n0,5,-1\n1,0.7,1\n1,2,1\n3,0.1,1\n")
            .add_file("long.csv", "1.234567891,1\n");
    assert!(
        get_output(&directory, "train blobs --float --log none").contains("weights   (15.1, 11.5)")
    );
    assert!(get_output(&directory, "train long.csv").contains("weights   (1.234567891)"));
    assert!(get_output(&directory, "analyze a.csv").contains("separator 2 x(1) - 1 = 0"));
    assert!(
        get_output(&directory, "analyze long.csv")
            .contains("omitted, since there is only one class")
    );
    assert!(
        directory
            .run_shell("perceptron analyze and --threshold 1 --format json")
            .err
            .contains("separator is omitted")
    );
}

#[test]
fn the_default_limit_yields_to_max_updates_and_a_given_one_does_not() {
    let directory = TestDirectory::new();
    assert_eq!(
        directory.run_json("train noisy --float --order restart --max-updates 1500 --log none")["updates"],
        1500
    );
    assert_eq!(
        directory.run_json(
            "train noisy --float --order restart --max-updates 1500 --max-epochs 1000 --log none"
        )["updates"],
        1000
    );
}

#[test]
fn trials_run_on_to_convergence_and_say_at_least_where_a_limit_cut_them() {
    let directory = TestDirectory::new();
    let single_run =
        directory.run_json("train iris --order restart --max-epochs 1000000 --log none");
    assert!(single_run["epochs"].as_u64() > Some(1000));
    assert_eq!(
        directory.run_json("trials iris --order restart --runs 2")["mean_updates"].as_f64(),
        single_run["updates"].as_f64()
    );
    assert!(get_output(&directory, "trials noisy --runs 5").contains("median at least"));
    assert!(!get_output(&directory, "trials noisy --runs 5 --epochs 3").contains("at least"));
    assert!(!get_output(&directory, "trials blobs --runs 5").contains("at least"));
}

#[test]
fn a_stop_that_was_asked_for_gets_no_advice() {
    let directory = TestDirectory::new();
    assert!(get_output(&directory, "train textbook --max-epochs 1").contains("Try"));
    for arguments in [
        "textbook --epochs 1",
        "textbook --max-updates 2",
        "xor --epochs 2",
    ] {
        assert!(
            !get_output(&directory, &format!("train {arguments}")).contains("Try"),
            "{arguments}"
        );
    }
}

#[test]
fn the_mean_test_error_is_the_mean_of_the_runs() {
    let report = TestDirectory::new().run_json("trials noisy --runs 4 --epochs 2 --test noisy");
    let get_misclassified_count = |run: &Value| run["test"]["wrong"].as_f64().unwrap();
    let mean = report["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(get_misclassified_count)
        .sum::<f64>()
        / 4.0
        / 56.0;
    assert!(mean > 0.0 && (report["mean_test_error"].as_f64().unwrap() - mean).abs() < 1e-12);
}

#[test]
fn csv_gives_the_share_of_test_rows_that_are_correct() {
    // The answer is x1 + x2 = 3, which misses only the last of these.
    let directory = TestDirectory::with_file("test.csv", "5,5,1\n0,0,-1\n4,0,1\n0,1,1\n");
    let report = directory
        .run_expecting_success("perceptron train textbook --test test.csv --log none --format csv");
    let [names, values] = [0, 1].map(|line| report.lines().nth(line).unwrap().split(','));
    assert!(
        names
            .zip(values)
            .any(|pair| pair == ("test_accuracy", "0.75")),
        "{report}"
    );
}

#[test]
fn an_average_is_correct_even_where_its_sum_would_overflow() {
    // In units of 2^1022, the weights after the four visits are 1, 0, 1 and 0.
    let directory = TestDirectory::with_file("data.csv", "0.5,1\n0.5,-1\n");
    let report = directory.run_json(&format!(
        "train data.csv --no-bias --keep average --epochs 2 --rate {:e}",
        2f64.powi(1023)
    ));
    assert_eq!(report["weights"], json!([2f64.powi(1021)]));
}

#[test]
fn a_flag_disables_a_boolean_file_option() {
    let directory = TestDirectory::with_file(
        "data.json",
        r#"{"points": [{"x": [2], "y": 1}], "options": {"no-bias": true}}"#,
    );
    assert_eq!(directory.run_json("train data.json")["bias"], 0.0);
    assert_eq!(
        directory.run_json("train data.json --no-bias=false")["bias"],
        1.0
    );
}

proptest! {
    #![proptest_config(crate::build_seeded_config(3_000))]

    #[test]
    fn a_run_that_differs_from_by_hand_reports_a_near_tie(
        rows in generate_rows(generate_integers(), 1..3, 7),
        rate in select(&["0.1", "0.3", "0.07"][..]),
        order in select(&["cyclic", "random", "restart", "shuffle"][..]),
        keep in select(&["last", "pocket", "average"][..]),
        tie in select(&["mistake", "positive"][..]),
        epochs in 1..25,
    ) {
        let options = format!("rate={rate} order={order} keep={keep} tie={tie} epochs={epochs}");
        let float = Run::train_to_completion(&build_problem(&rows, &options)).compute_result();
        let by_hand = Run::train_to_completion(&build_problem(&rows, &format!("{options} by-hand"))).compute_result();
        let same_weights = float.weights.as_slice().iter().copied().zip(by_hand.weights.as_slice()).all(|(a, b)| (a - b).abs() < 1e-9);
        prop_assert!(same_weights && float.errors.misclassified_count == by_hand.errors.misclassified_count || float.near_tie_count > 0);
    }
}

#[test]
fn each_outcome_gets_only_applicable_advice() {
    const EVENTUAL_CONVERGENCE_ADVICE: &str =
        "would eventually converge. Try a higher --max-epochs";
    const INSEPARABLE_ADVICE: &str = "so more epochs cannot help. Try";
    const POCKET: &str = "--keep pocket for the best weights on the way";
    const CURVE: &str = "--lift quadratic for a curve";
    const UNKNOWN: &str =
        "whether any weights classify every row correctly. Try a higher --max-epochs";
    const OVERFLOW_ADVICE: &str =
        "last weights before the overflow. Try a smaller --rate or --init";
    let directory = TestDirectory::with_file("or.csv", "0,0,-1\n0,1,1\n1,0,1\n1,1,1\n");
    for (arguments, expected_advice) in [
        (
            "textbook --max-epochs 2",
            format!("{EVENTUAL_CONVERGENCE_ADVICE}, or --standardize, which often needs fewer."),
        ),
        (
            "textbook --max-epochs 1 --standardize",
            format!("{EVENTUAL_CONVERGENCE_ADVICE}."),
        ),
        (
            "textbook --init 1e30,1e30,1e30",
            "lost to rounding error. Try --standardize, or --init zero.".into(),
        ),
        (
            "xor",
            format!("not linearly separable, {INSEPARABLE_ADVICE} {POCKET}, or {CURVE}."),
        ),
        (
            "xor --keep pocket",
            format!("{INSEPARABLE_ADVICE} {CURVE}."),
        ),
        (
            "xor --no-bias --keep pocket",
            format!("fixed bias, {INSEPARABLE_ADVICE} it without --no-bias, or {CURVE}."),
        ),
        (
            "and --threshold 1.5 --max-epochs 1",
            "not guaranteed. Try a smaller --rate, or it without --threshold.".into(),
        ),
        (
            "or.csv --no-bias --tie negative --max-epochs 1",
            "the tie rule. Try it without --no-bias.".into(),
        ),
        (
            "xor --kernel poly:1",
            format!("{UNKNOWN}, or another --kernel."),
        ),
        (
            "three --max-epochs 1",
            format!("{UNKNOWN}, or --keep pocket."),
        ),
        (
            "three --margin 1e9",
            "free of mistakes. Try a higher --max-epochs, or a smaller --margin.".into(),
        ),
        (
            "textbook --rate 1e308",
            format!("{OVERFLOW_ADVICE}, or --standardize."),
        ),
    ] {
        let report = get_output(&directory, &format!("train {arguments} --log none"));
        assert!(
            report.contains(&(expected_advice + " ")),
            "{arguments}: {report}"
        );
    }
    let stderr_text = directory.run_shell("perceptron train xor --format csv").err;
    assert!(
        stderr_text.contains("`perceptron analyze` tells"),
        "{stderr_text}"
    );
}

#[test]
fn a_row_with_a_missing_value_has_null_in_the_field_that_the_others_have() {
    let directory = TestDirectory::with_file("new.csv", "1,1\n2,?\n");
    for (data, field) in [("textbook", "score"), ("three", "scores")] {
        let rows = &directory.run_json(&format!("predict {data} new.csv"))["predictions"];
        assert_eq!(rows[1], json!({"row": 2, field: null, "class": null}));
    }
}

#[test]
fn a_run_of_no_epochs_says_that_its_result_is_the_initial_weights() {
    let text = TestDirectory::new().run_expecting_success("perceptron train textbook --epochs 0");
    assert!(text.contains("the result is the initial weights"), "{text}");
}

#[test]
fn a_near_tie_names_the_margin_that_it_was_near() {
    // The score is 0.1 + 0.2, which in f64 is a little above 0.3.
    let directory = TestDirectory::with_file("a.csv", "x1,x2,y\n1,1,1\n-9,-9,-1\n");
    let text = directory
        .run_shell("perceptron train a.csv --float --init 0.1,0.2,0 --margin 0.3")
        .err;
    assert!(text.contains("rounding error of the margin"), "{text}");
}

#[test]
fn a_witness_under_a_threshold_has_only_the_files_rows() {
    // 2·(w - 1) and -(2w - 1) sum to -1, so they cannot both be above 0.
    let directory = TestDirectory::with_file("a.csv", "x1,y\n1,1\n2,-1\n");
    let report = directory.run_json("analyze a.csv --threshold 1");
    let witness = report["witness"].as_array().unwrap();
    assert_eq!(witness.len(), 2);
    for (item, (row, weight)) in witness.iter().zip([(1, 2.0 / 3.0), (2, 1.0 / 3.0)]) {
        assert_eq!(item["row"], row);
        assert!((item["weight"].as_f64().unwrap() - weight).abs() < 1e-12);
    }
}

#[test]
fn analyze_follows_its_flags() {
    let directory = TestDirectory::with_file("a.csv", "x1,kind\n1,a\n1,a\n3,b\n3,b\n5,c\n5,c\n");
    directory.assert_fails_with("perceptron analyze a.csv", 1, &["two classes"]);
    // Standardized, the rows 1 and 5 lie at -1 and +1.
    let get_margin = |flags| {
        directory.run_json(&format!("analyze a.csv --classes a,c {flags}"))["margin"].clone()
    };
    assert_eq!([get_margin(""), get_margin("--standardize")], [2.0, 1.0]);
    let text = directory
        .run_expecting_success("perceptron analyze a.csv --classes a,c --standardize --no-bias");
    assert!(text.contains("with b = 0"), "{text}");
}
