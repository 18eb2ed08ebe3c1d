//! The commands without a screen, through the real binary.

use serde_json::{Value, json};

use crate::shell::TestDirectory;

const ESCAPES: &str = "\u{1b}]0;x\u{7}\u{9b}2J";

#[test]
fn reports_read_as_recorded() {
    for (name, line) in [
        ("train", "train textbook"),
        ("train_updates_dual", "train textbook --log updates --dual"),
        (
            "train_limit",
            "train noisy --float --log none --keep pocket",
        ),
        ("analyze_yes", "analyze textbook"),
        ("analyze_no", "analyze xor"),
        ("trials", "trials blobs --runs 200"),
        ("help", "--help"),
        (
            "train_batch",
            "train textbook --order batch --log updates --max-updates 3",
        ),
        (
            "train_rows",
            "train textbook --log rows --epochs 2 --rate 0.1",
        ),
        ("train_classes", "train three --log updates --max-updates 2"),
        (
            "trials_cut",
            "trials blobs --runs 8 --max-updates 4 --test blobs",
        ),
        ("predict", "predict textbook and"),
        ("check_answer", "check textbook --answer 2,2,-6"),
        (
            "check_work",
            "check textbook --work <(printf '3 3 1\\n2 2 1\\n1 1 0\\n2 2 -1\\n')",
        ),
        (
            "figure",
            "train textbook --log none --margin 1 --svg a.svg > /dev/null && cat a.svg",
        ),
    ] {
        insta::assert_snapshot!(
            name,
            TestDirectory::new().run_expecting_success(&format!("COLUMNS=100 perceptron {line}"))
        );
    }
}

#[test]
fn a_figure_of_five_classes_has_their_shapes_and_squeezes_a_long_name() {
    let rows = "a,b,label\n-5,5,ant\n5,5,bee\n5,-5,cat\n-5,-5,dog\n0,0,eel whose name is too long for its place\n";
    let line = "perceptron train five.csv --svg a.svg > /dev/null && cut -c1-150 a.svg";
    insta::assert_snapshot!(
        "figure_classes",
        TestDirectory::with_file("five.csv", rows).run_expecting_success(line)
    );
}

#[test]
fn a_row_that_cannot_be_predicted_has_the_same_fields_as_the_others() {
    let directory = TestDirectory::with_file("new.csv", "x1,x2\n1,2\n3,\n4,5\n");
    for (sample, field) in [("textbook", "score"), ("three", "scores")] {
        let rows = &directory.run_json(&format!("predict {sample} new.csv"))["predictions"];
        assert_eq!(rows[1], json!({"row": 2, field: null, "class": null}));
        assert!(!rows[0][field].is_null());
    }
}

#[test]
fn json_has_the_textbook_values_in_the_documented_fields() {
    let report =
        TestDirectory::new().run_json("train textbook --log updates --dual --test textbook");
    assert_eq!(
        report["data"],
        json!({"rows": 3, "skipped_rows": 0, "features": ["x(1)", "x(2)"], "classes": ["-1", "1"], "negative": "-1", "positive": "1"})
    );
    assert_eq!(
        report["history"][0],
        json!({"epoch": 1, "mistakes": 2, "weights": [2.0, 2.0], "bias": 0.0, "wrong": 1, "loss": 4.0})
    );
    assert_eq!(
        report["steps"][1],
        json!({"epoch": 1, "row": 3, "score": 7.0, "weights": [2.0, 2.0], "bias": 0.0})
    );
    let fields = [
        "format",
        "outcome",
        "weights",
        "bias",
        "accuracy",
        "close_calls",
        "alpha",
        "test",
    ]
    .map(|field| report[field].clone());
    assert_eq!(
        json!(fields),
        json!([1, "converged", [1.0, 1.0], -3.0, 1.0, 0, [2.0, 0.0, 5.0], {"rows": 3, "skipped_rows": 0, "wrong": 0, "accuracy": 1.0}])
    );
    assert_eq!(
        TestDirectory::new()
            .run_json("train textbook --log none")
            .get("history"),
        None
    );
}

#[test]
fn csv_has_a_row_for_each_update() {
    let csv = TestDirectory::new().run_expecting_success(
        "perceptron train textbook --format csv --log updates --max-updates 2",
    );
    assert_eq!(
        csv,
        "epoch,update,row,y,score,w1,w2,b,close_call\n1,1,1,1,0,3,3,1,0\n1,2,3,-1,7,2,2,0,0\n"
    );
}

#[test]
fn flags_override_file_options_and_a_file_takes_precedence_over_a_sample() {
    let directory = TestDirectory::with_file(
        "iris",
        r#"{"points": [{"x": [1], "y": 1}], "options": {"rate": 0.5, "epochs": 7, "no_bias": true}}"#,
    );
    let get_options = |flags: &str| {
        let report = directory.run_json(&format!("train iris {flags}"));
        json!([
            report["options"]["rate"],
            report["options"]["no-bias"],
            report["epochs"]
        ])
    };
    assert_eq!(get_options(""), json!([0.5, true, 7]));
    assert_eq!(
        get_options("--rate 2 --max-epochs 1"),
        json!([2.0, true, 1])
    );
}

#[test]
fn a_test_file_is_read_with_the_training_files_columns_classes_and_scaling() {
    let directory = TestDirectory::with_file("train.csv", "a,b,y\n10,0,no\n20,0,yes\n")
        .add_file("test.csv", "Y,b,a\nYES,0,19\nyes,0,16\nyes,0,11\n");
    assert_eq!(
        directory.run_json("train train.csv --standardize --test test.csv")["test"]["wrong"],
        1
    );
    directory
        .add_file("other.csv", "1,2,3,no\n")
        .assert_fails_with(
            "perceptron train train.csv --test other.csv",
            1,
            &["other.csv", "columns"],
        );
}

#[test]
fn trial_k_is_the_run_with_seed_s_plus_k_on_any_number_of_cores() {
    let directory = TestDirectory::new();
    let run_trials = |thread_count| {
        directory.run_expecting_success(&format!(
            "RAYON_NUM_THREADS={thread_count} perceptron trials blobs --runs 40 --seed 5 --init random --format json"
        ))
    };
    assert_eq!(run_trials(1), run_trials(7));
    let (trials, single_run) = (
        serde_json::from_str::<Value>(&run_trials(2)).unwrap(),
        directory.run_json("train blobs --order shuffle --seed 8 --init random"),
    );
    for field in ["outcome", "epochs", "updates", "weights", "bias", "wrong"] {
        assert_eq!(trials["runs"][3][field], single_run[field]);
    }
}

#[test]
fn generated_data_stay_in_the_box_and_keep_their_margin() {
    let directory = TestDirectory::new();
    for (shape, flags, separable) in [
        ("separable", "", true),
        ("blobs", "", false),
        ("xor", "", false),
        ("rings", "", false),
        ("rings", "--lift quadratic", true),
        ("separable --noise 0.1", "", false),
    ] {
        let data: Value = serde_json::from_str(&directory.run_expecting_success(&format!(
            "perceptron generate {shape} --points 400 --seed 2 | tee data.json"
        )))
        .unwrap();
        let values = data["points"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|point| point["x"].as_array().unwrap());
        assert_eq!(
            values
                .filter(|value| value.as_f64().unwrap().abs() <= 10.0)
                .count(),
            800
        );
        assert_eq!(
            directory.run_json(&format!("analyze data.json {flags}"))["separable"],
            separable,
            "{shape}"
        );
    }
    directory.run_expecting_success(
        "perceptron generate separable --margin 2 --points 2000 > wide.json",
    );
    assert!(
        (2.0..2.1).contains(
            &directory.run_json("analyze - < wide.json")["margin"]
                .as_f64()
                .unwrap()
        )
    );
}

#[test]
fn with_no_terminal_it_prints_the_run_and_mentions_ssh() {
    let (directory, output) = (
        TestDirectory::new(),
        TestDirectory::new().run_shell("perceptron"),
    );
    assert_eq!(
        output.out,
        directory.run_expecting_success("perceptron train blobs")
    );
    assert!(output.err.contains("ssh -t"));
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly_and_a_full_disk_is_an_error() {
    let output =
        TestDirectory::new().run_shell("perceptron train noisy --epochs 1000000000 | head -1");
    assert_eq!((output.status, output.err.as_str()), (Some(0), ""));
    if std::path::Path::new("/dev/full").exists() {
        TestDirectory::new().assert_fails_with(
            "perceptron train textbook > /dev/full",
            1,
            &["cannot write"],
        );
    }
}

#[test]
fn the_command_suggested_for_three_classes_works_as_printed() {
    let directory =
        TestDirectory::with_file("my data.csv", "1,1,big cat\n2,5,\"dog, small\"\n3,3,eel\n");
    let error = directory
        .run_shell("perceptron train --dual 'my data.csv' --log none")
        .err;
    assert!(
        directory
            .run_expecting_success(error.lines().last().unwrap())
            .contains("2 rows"),
        "{error}"
    );
}

#[test]
fn incorrect_usage_exits_with_2_and_bad_data_with_1() {
    let directory = TestDirectory::with_file(
        "typo.json",
        r#"{"points": [[1, 1]], "options": {"svg": "x"}}"#,
    )
    .add_file(
        "short.json",
        r#"{"points": [[1, 2, 1]], "options": {"init": [1]}}"#,
    )
    .add_file("long.csv", "0.12345678901234567,1,1\n2,2,0\n");
    for (line, status, words) in [
        ("train textbook --rate 0", 2, &["--rate", "above 0"][..]),
        ("train textbook --init 1,1", 2, &["--init", "need 3"]),
        (
            "train textbook --order 1,1,2",
            2,
            &["--order", "the 3 rows"],
        ),
        (
            "train textbook --order restart --tolerate 1",
            2,
            &["--tolerate"],
        ),
        ("train textbook --by-hand --standardize", 2, &["--by-hand"]),
        ("train long.csv --by-hand", 2, &["too many digits"]),
        ("train long.csv --svg ./long.csv", 2, &["holds the data"]),
        ("train typo.json", 1, &["typo.json", "svg"]),
        ("train short.json", 1, &["short.json", "options", "--init"]),
        ("irsi", 1, &["did you mean the sample 'iris'"]),
    ] {
        directory.assert_fails_with(&format!("perceptron {line}"), status, words);
    }
}

#[test]
fn hostile_input_is_refused_within_a_gigabyte() {
    let directory = TestDirectory::with_file("deep.json", "[".repeat(100_000))
        .add_file("binary", (0..=255).collect::<Vec<u8>>())
        .add_file("commas.csv", ",".repeat(3 << 20));
    let add_memory_limit = |line: &str| format!("ulimit -v 1000000 2>/dev/null; {line}");
    for (line, cause) in [
        ("perceptron train deep.json", "recursion limit"),
        ("perceptron train binary", "binary file"),
        ("perceptron train commas.csv", "1 MiB"),
        ("perceptron train .", "directory"),
        ("perceptron train /dev/zero", "256 MiB"),
        ("perceptron train - < <(yes 1,2,1)", "256 MiB"),
    ] {
        directory.assert_fails_with(&add_memory_limit(line), 1, &[cause]);
    }
    for flag in [
        "--epochs",
        "--max-epochs",
        "--max-updates",
        "--tolerate",
        "--speed",
        "--fps",
        "trials blobs --runs",
        "generate xor --points",
        "generate xor --margin",
        "generate xor --noise",
    ] {
        directory.assert_fails_with(
            &add_memory_limit(&format!("perceptron {flag} 18446744073709551615")),
            2,
            &[flag.rsplit(' ').next().unwrap()],
        );
    }
    directory.assert_fails_with(
        &add_memory_limit("perceptron train blobs --features 1-18446744073709551615"),
        1,
        &["--features"],
    );
}

#[test]
fn users_text_never_reaches_the_terminal_as_escape_codes() {
    let name = format!("{ESCAPES}.csv");
    let directory =
        TestDirectory::with_file(&name, format!("a{ESCAPES},b,y\n1,2,{ESCAPES}\n3,1,z\n"))
            .add_file(
                "own.json",
                json!({"name": ESCAPES, "points": [[1, 1]], "options": {ESCAPES: 1}}).to_string(),
            );
    for line in [
        "train *.csv",
        "train *.csv --format json",
        "analyze *.csv",
        "trials *.csv",
        "train *.csv --label nope",
        "train own.json",
        "train blobs --tie *.csv",
        "train x$(ls *.csv)",
        "man *.csv",
    ] {
        let output = directory.run_shell(&format!("perceptron {line}"));
        let text = output.out + &output.err;
        assert!(
            !text.is_empty() && text.chars().all(|char| char == '\n' || !char.is_control()),
            "{line}: {text:?}"
        );
    }
}

#[test]
fn users_text_is_escaped_in_svg_and_absent_from_csv() {
    let directory = TestDirectory::with_file(
        "data.csv",
        format!("=cmd(),<script>&{ESCAPES},y\n1,2,@a\n3,1,+b\n"),
    );
    let csv =
        directory.run_expecting_success("perceptron train data.csv --format csv --svg out.svg; perceptron trials data.csv --format csv");
    assert!(!csv.contains(['=', '@', '<']), "{csv}");
    let svg = directory.read("out.svg");
    assert!(
        svg.contains("&lt;script&gt;&amp;") && !svg.contains(['\u{1b}', '\u{9b}']),
        "{svg}"
    );
}

#[test]
fn the_figure_draws_the_textbooks_line_across_the_box() {
    let directory = TestDirectory::new();
    directory.run_expecting_success("perceptron train textbook --svg out.svg");
    // x1 + x2 = 3 leaves the box at (10, −7) and (−7, 10). The box is 480 wide, with its corner at (90, 70).
    assert!(directory.read("out.svg").contains("M570,478 L162,70"));
}

#[test]
fn a_failed_write_preserves_the_existing_file() {
    let directory = TestDirectory::with_file("old.svg", "old");
    // A limit on file size fails a write halfway, as a full disk does.
    directory.assert_fails_with(
        "trap '' XFSZ; ulimit -f 1; perceptron train iris --log none --svg old.svg",
        1,
        &["old.svg", "left as it was"],
    );
    directory.assert_fails_with(
        "chmod a-w old.svg; perceptron train iris --svg old.svg",
        1,
        &["read-only"],
    );
    directory.assert_fails_with(
        "perceptron train iris --svg nowhere/new.svg",
        1,
        &["nowhere/new.svg"],
    );
    assert_eq!(
        (
            directory.run_expecting_success("ls -A").as_str(),
            directory.read("old.svg").as_str()
        ),
        ("old.svg\n", "old")
    );
}

#[test]
fn the_man_page_lists_the_flags() {
    let directory = TestDirectory::new();
    assert!(
        directory
            .run_expecting_success("perceptron man")
            .contains(r"\-\-by\-hand")
            && directory
                .run_expecting_success("perceptron man trials")
                .contains(r"\-\-runs")
    );
}

#[test]
fn the_figures_points_are_shapes_with_an_area_in_two_colours() {
    let directory = TestDirectory::new();
    directory.run_expecting_success("perceptron train textbook --svg out.svg");
    let svg = directory.read("out.svg");
    // The −1 row (1, 1) is at (354, 286) on the page, and the +1 row (3, 3) at (402, 238).
    assert!(
        svg.contains(r##"d="M350,282 h8 v8 h-8 z" fill="#2465c2""##),
        "{svg}"
    );
    assert!(
        svg.lines()
            .any(|line| line.contains("M398,238 a4,4") && line.contains("#d12b2b")),
        "{svg}"
    );
}

#[test]
fn the_figures_line_is_in_the_files_units_and_a_slice_goes_through_the_means() {
    // Standardized, the rows are ∓1 and the run ends on w = (2, 0), b = 0: the line x1 = 4.
    let directory = TestDirectory::with_file("two.csv", "2,5,-1\n6,5,1\n")
        .add_file("three.csv", "0,0,0,-1\n2,0,4,1\n");
    directory.run_expecting_success("perceptron train two.csv --standardize --svg a.svg");
    assert!(directory.read("a.svg").contains("M426,550 L426,70"));
    // With the third feature at its mean of 2, x1 + x3 − 3 = 0 is the line x1 = 1.
    directory.run_expecting_success("perceptron train three.csv --init 1,0,1,-3 --svg b.svg");
    assert!(directory.read("b.svg").contains("M354,550 L354,70"));
}

#[test]
fn a_figure_never_replaces_a_file_that_the_shell_has_open() {
    let directory =
        TestDirectory::with_file("log", "earlier\n").add_file("a.csv", "3,3,1\n1,2,0\n");
    directory.run_expecting_success("perceptron train textbook --svg /dev/stdout >> log; perceptron train and --svg /dev/fd/3 3>> log");
    let log = directory.read("log");
    assert!(
        log.starts_with("earlier\n")
            && log.contains("Converged")
            && log.matches("<svg").count() == 2
    );
    directory.assert_fails_with(
        "perceptron train - --svg a.csv < a.csv",
        2,
        &["holds the data"],
    );
    directory.assert_fails_with(
        "perceptron train textbook --test a.csv --svg a.csv",
        2,
        &["holds the data"],
    );
    assert_eq!(directory.read("a.csv"), "3,3,1\n1,2,0\n");
}

#[test]
fn completions_offer_samples_and_the_words_of_an_option() {
    let complete = |line: &str| {
        TestDirectory::with_file("iris.csv", "").run_expecting_success(&format!(
"source <(perceptron completions bash); COMP_WORDS=(perceptron {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             $(complete -p perceptron | grep -o '_[a-z_]*perceptron') perceptron ${{COMP_WORDS[COMP_CWORD]}}; echo ${{COMPREPLY[@]}}"
        ))
    };
    assert_eq!(complete("train --max-ep"), "--max-epochs\n");
    assert_eq!(complete("mo"), "moons\n");
    assert_eq!(complete("ir"), "iris iris.csv\n");
    assert_eq!(complete("train ir"), "iris iris.csv\n");
    assert_eq!(complete("analyze te"), "textbook\n");
    assert_eq!(complete("train iris --order sh"), "shuffle shuffle-once\n");
}
