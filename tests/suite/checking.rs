//! `check` finds the line where somebody's work went wrong, and blames no convention by chance.

use serde_json::{Value, json};

use crate::shell::TestDirectory;

/// Rows on which each slip gives other weights than any other.
const HOMEWORK: &str =
    "x1,x2,y\n2.5,1.2,1\n1.1,3.4,-1\n3.3,0.5,1\n0.4,2.2,-1\n2,2.6,-1\n2.8,2.1,1\n1.5,1.4,-1\n";

fn create_directory(work: &str) -> TestDirectory {
    TestDirectory::with_file("work.txt", work).add_file("a.csv", HOMEWORK)
}

#[track_caller]
fn get_report(work: &str, arguments: &str) -> Value {
    create_directory(work).run_json(&format!("check --work work.txt {arguments}"))
}

/// These fields of each finding.
#[track_caller]
fn get_finding_fields(work: &str, arguments: &str, fields: &[&str]) -> Value {
    let report = get_report(work, arguments);
    let findings = report["findings"].as_array().unwrap();
    let select_fields =
        |finding: &Value| Value::from_iter(fields.iter().map(|&field| finding[field].clone()));
    findings.iter().map(select_fields).collect()
}

#[track_caller]
fn get_text_report(work: &str, arguments: &str) -> String {
    create_directory(work)
        .run_expecting_success(&format!("perceptron check --work work.txt {arguments}"))
        .replace('\n', " ")
}

/// What a program prints that visits `HOMEWORK` for six epochs, at rate 0.1. `visit` takes w1, w2 and b, the row
/// with a 1 for the bias, and y times the score; it changes the weights.
fn simulate_program(
    prints_epochs: bool,
    visit: impl Fn(&mut [f64; 3], [f64; 3], f64, f64),
) -> String {
    let mut w = [0.0; 3];
    let mut output = String::from("rate 0.1\n");
    for epoch in 1..=6 {
        for (row, line) in (1..).zip(HOMEWORK.lines().skip(1)) {
            let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
            let score = w[0] * cells[0] + w[1] * cells[1] + w[2];
            visit(
                &mut w,
                [cells[0], cells[1], 1.0],
                cells[2],
                cells[2] * score,
            );
            if !prints_epochs || row == 7 {
                output += &format!(
                    "epoch {epoch} row {row}: b={:.4} w=[{:.4} {:.4}] ok 0\n",
                    w[2], w[0], w[1]
                );
            }
        }
    }
    output
}

fn add_scaled_row(w: &mut [f64; 3], x: [f64; 3], steps: [f64; 3]) {
    for j in 0..3 {
        w[j] += steps[j] * x[j];
    }
}

#[test]
fn correct_work_has_no_finding_however_it_is_written() {
    // Li Hang's table 2.1.
    for work in [
        "0 0 0\n3 3 1\n2 2 0\n1 1 -1\n0 0 -2\n3 3 -1\n2 2 -2\n1 1 -3\n",
        "My table\nk=1: w1=3, w2=3, b=1\nk=2: w1=3, w2=3, b=1\nk=3: w1=2, w2=2, b=0\n",
        "Epoch 1: [2. 2.] 0.0, errors 2\nEpoch 2: [1. 1.] -1.0, errors 1\nEpoch 3: [0. 0.] -2.0, errors 1\n",
        "b w1 w2\n1 3 3\n0 2 2\n−1 1 1\n",
        "x = (3, 3), y = 1, score 0\nw = (3, 3), b = 1\nx = (4, 3), y = 1, score 22\nw = (2, 2), b = 0\n",
    ] {
        let report = get_report(work, "textbook");
        assert_eq!(report["findings"], json!([]), "{work}");
        let args = report["matches"][0]["args"].to_string();
        assert!(
            args == "[]" || args.starts_with("[\"--max-updates") && !args.contains(','),
            "{args}"
        );
    }
    for (work, options) in [
        ("3/2 3/2 1/2\n1 1 0\n", "--rate 1/2"),
        ("1,5;1,5;0,5\n1;1;0\n", "--rate 0.5"),
        ("1.00 1.00 0.33\n0.67 0.67 0.00\n", "--rate 1/3"),
        ("3 3\n2 2\n1 1\n", "--threshold 1"),
        ("-1 -1 -1\n3 2 0\n2 1 -1\n", "--order random"),
        ("-1 -1 -1\n3 2 0\n", "--order 3,2,1"),
    ] {
        assert_eq!(
            get_report(work, &format!("textbook {options}"))["findings"],
            json!([]),
            "{work}"
        );
    }
}

#[test]
fn one_error_is_one_finding_with_its_cause_and_its_sentence() {
    // At rate 0.5, row 1 gives (1.25, 0.6) and 0.5. Row 2 then scores 3.915, and should give (0.7, -1.1) and 0.
    for (line, row, cause, sentence) in [
        (
            "1.05 -0.5 0",
            2,
            "missed",
            "Your line is the update at row 4",
        ),
        (
            "0.7 -1.1 0.5",
            2,
            "bias",
            "You left the bias as it was. It moves too: b + rate*y = 0.5 - 0.5 = 0.",
        ),
        ("0.7 -1.1 1", 2, "bias", "as a threshold"),
        ("0.7 -1.1 -0.5", 2, "bias", "by y alone"),
        ("0.7 -1.1 7", 2, "bias", "not your bias"),
        (
            "1.8 2.3 1",
            2,
            "sign",
            "every number in the opposite direction",
        ),
        ("0.7 2.3 0", 2, "sign", "w2 + rate*y*x2 = 0.6 - 1.7 = -1.1"),
        ("0.15 -2.8 -0.5", 2, "rate", "omitted the learning rate"),
        ("1.14 0.26 0.4", 2, "rate", "a learning rate of 0.1"),
        ("0 -1 0", 2, "arithmetic", "cut off decimals"),
        ("0.9 -1.1 0", 2, "arithmetic", "One number is off: w1"),
    ] {
        let work = format!("w1 w2 b\n1.25 0.6 0.5\n{line}\n");
        let arguments = "a.csv --rate 0.5 --order cyclic";
        let expected = json!([{"line": 3, "epoch": 1, "row": row, "cause": cause, "weights": [0.7, -1.1], "bias": 0.0}]);
        let report = get_report(&work, arguments);
        assert_eq!(
            (&report["findings"], &report["matches"]),
            (&expected, &json!([])),
            "{line}"
        );
        assert!(
            get_text_report(&work, arguments).contains(sentence),
            "{line}"
        );
    }
    for (work, options, line, row, cause) in [
        ("3 3 1\n7 6 2\n6 5 1\n5 4 0\n", "", 2, 2, "needless"),
        ("-1 -1 -1\n2 2 0\n1 1 -1\n", "--tie mistake", 1, 1, "tie"),
        ("3 3 1\n2 2 0\n", "--tie positive", 1, 1, "tie"),
        ("3 3 1\n2 2 1\n1 1 0\n0 0 -1\n3 3 0\n", "", 2, 3, "bias"),
        ("3 3 1\n3 3 1\n3 3 1\n3 3 1\n3 3 1\n", "", 3, 3, "missed"),
        ("5 -7 2\n8 -4 3\n7 -5 2\n", "", 1, 1, "arithmetic"),
    ] {
        let arguments = format!("textbook {options}");
        assert_eq!(
            get_finding_fields(work, &arguments, &["line", "row", "cause"]),
            json!([[line, row, cause]]),
            "{work}"
        );
    }
    assert_eq!(
        get_report("2 2 0\n1 1 -1\n0 1 -2\n", "textbook")["findings"],
        json!([{"line": 3, "epoch": 3, "row": null, "cause": null, "weights": [0.0, 0.0], "bias": -2.0}])
    );
}

#[test]
fn a_bug_is_named_once_whether_visits_or_epochs_are_printed() {
    type Bug = fn(&mut [f64; 3], [f64; 3], f64, f64);
    let bugs: [(Bug, &str); 7] = [
        (
            |w, x, y, signed_score| {
                add_scaled_row(
                    w,
                    x,
                    [if signed_score <= 0.0 {
                        0.1 * y.max(0.0)
                    } else {
                        0.0
                    }; 3],
                )
            },
            "labels 0 and 1",
        ),
        (
            |w, x, y, signed_score| {
                add_scaled_row(w, x, [if signed_score < 0.0 { 0.1 * y } else { 0.0 }; 3])
            },
            "not y*score < 0",
        ),
        (
            |w, x, y, _| add_scaled_row(w, x, [0.1 * y; 3]),
            "Every row causes an update",
        ),
        (
            |w, x, y, signed_score| {
                add_scaled_row(w, x, [if signed_score <= 0.0 { -0.1 * y } else { 0.0 }; 3])
            },
            "the opposite sign",
        ),
        (
            |w, x, y, signed_score| {
                add_scaled_row(w, x, [if signed_score <= 0.0 { y } else { 0.0 }; 3])
            },
            "No update uses the learning rate",
        ),
        (
            |w, x, y, signed_score| {
                add_scaled_row(
                    w,
                    x,
                    [0.1, 0.1, 1.0].map(|size| size * y * f64::from(signed_score <= 0.0)),
                )
            },
            "by y alone",
        ),
        (
            |w, x, y, signed_score| {
                add_scaled_row(
                    w,
                    x,
                    [0.1, 0.1, 0.2].map(|size| size * y * f64::from(signed_score <= 0.0)),
                )
            },
            "once for each feature",
        ),
    ];
    for (bug, sentence) in bugs {
        for prints_epochs in [false, true] {
            let text = get_text_report(&simulate_program(prints_epochs, bug), "a.csv --rate 0.1");
            assert_eq!(text.matches(sentence).count(), 1, "{text}");
        }
    }
}

#[test]
fn a_convention_that_explains_every_line_is_no_error_and_its_command_ends_there() {
    let by_output = simulate_program(false, |w, x, y, signed_score| {
        let output = if signed_score * y >= 0.0 { 1.0 } else { -1.0 };
        add_scaled_row(w, x, [0.1 * (y - output); 3]);
    });
    let report = get_report(&by_output, "a.csv --rate 0.1");
    assert_eq!(report["findings"], json!([]));
    let args = report["matches"][0]["args"].to_string();
    assert!(
        args.starts_with(r#"["--rate=0.2","--tie=positive""#),
        "{args}"
    );
    for (work, args) in [
        ("3 3 -1\n2 2 0\n1 1 1\n", json!(["--max-updates=3"])),
        (
            "0.9 0.9 0.3\n0.6 0.6 0\n",
            json!(["--rate=0.3", "--max-updates=2"]),
        ),
        (
            "6 5 1\n5 4 0\n",
            json!(["--order=batch", "--max-updates=2"]),
        ),
    ] {
        assert_eq!(
            self::get_report(work, "textbook")["matches"][0]["args"],
            args,
            "{work}"
        );
    }
}

#[test]
fn a_long_log_shows_its_first_findings_and_counts_the_rest() {
    let work: String = (0..3_000)
        .map(|line| format!("{} {} 1\n", line * 7 % 50 + 50, line % 31))
        .collect();
    let report = get_report(&work, "textbook");
    assert_eq!(
        (
            &report["wrong_lines"],
            report["findings"].as_array().unwrap().len()
        ),
        (&json!(3_000), 1_000)
    );
    assert!(get_text_report(&work, "textbook").contains("2997 more lines are incorrect"));
}

#[test]
fn a_missed_or_unnecessary_update_shows_its_signed_score() {
    let skipped_row_report =
        get_text_report(&format!("3 3 1\n{}", "2 2 0\n".repeat(7)), "textbook");
    assert!(
        skipped_row_report.contains("y*score = -4 is not above 0"),
        "{skipped_row_report}"
    );
    assert!(get_text_report("3 3 1\n7 6 2\n", "textbook").contains("y*score = 22 is above 0"));
}

#[test]
fn work_on_paper_with_one_error_is_not_also_attributed_to_a_near_tie() {
    // Line 4 updates at a score of exactly 0, which f64 puts just above it. Line 6 should end in 0.2.
    let work = "0.3 0.1 0.1\n-0.1 -0.2 0\n0 -0.1 0.1\n0.3 0 0.2\n-0.1 -0.3 0.1\n0 -0.2 0.1\n";
    let directory = TestDirectory::with_file("work.txt", work)
        .add_file("a.csv", "a,b,y\n3,1,1\n4,3,-1\n1,1,1\n");
    let report = directory.run_json("check a.csv --work work.txt --rate 0.1");
    assert_eq!(report["wrong_lines"], 1);
    assert_eq!(report["findings"][0]["line"], 6);
}

#[test]
fn the_lines_that_are_correct_are_counted_only_beside_an_error() {
    let work_with_one_error = "3 3 1\n2 2 1\n1 1 0\n0 0 -1\n3 3 0\n";
    assert!(
        get_text_report(work_with_one_error, "textbook")
            .contains("Your other 4 updates are correct.")
    );
    assert!(
        get_text_report("3 3 1\n2 2 1\n", "textbook").contains("Your other update is correct.")
    );
    for work in ["3 3 1\n2 2 0\n", "9 8 1\n"] {
        assert!(
            !get_text_report(work, "textbook").contains("Your other"),
            "{work}"
        );
    }
}

#[test]
fn uncheckable_input_is_rejected_with_a_suggestion() {
    let directory = create_directory("see page 2\n");
    for (arguments, status, words) in [
        (
            "textbook --work work.txt",
            1,
            "work.txt: no lines can be identified",
        ),
        ("three --work work.txt", 1, "--classes"),
        ("moons --work work.txt", 2, "--kernel none"),
        ("textbook --answer 1,2", 2, "--answer has 2 numbers"),
    ] {
        directory.assert_fails_with(&format!("perceptron check {arguments}"), status, &[words]);
    }
}

#[test]
fn an_answer_never_overrides_a_flag_and_is_parsed_like_initial_weights() {
    let directory = TestDirectory::new();
    let get_first_match = |arguments: &str| {
        directory.run_json(&format!("check and {arguments}"))["matches"][0].clone()
    };
    for arguments in [
        "--rate 1 --answer 0.3,0.2,-0.4",
        "--tie mistake --epochs 50 --answer 2,1,-3",
        "--answer 0,0,0",
    ] {
        assert_eq!(get_first_match(arguments), Value::Null, "{arguments}");
    }
    assert_eq!(
        get_first_match("--answer b=-2,w1=3/2,w2=1")["args"],
        json!(["--rate=0.5"])
    );
    assert_eq!(get_first_match("--answer 3,2,4")["threshold"], true);
    assert_eq!(get_first_match("--answer -4,3,2")["bias_first"], true);
    assert!(
        directory
            .run_expecting_success("perceptron check and --answer 0,0,0")
            .contains("no update was made")
    );
    let suggests_work_flag = |answer: &str| {
        directory
            .run_expecting_success(&format!("perceptron check and --answer {answer}"))
            .contains("--work")
    };
    assert_eq!(["3,2,-4", "2,1,-2"].map(suggests_work_flag), [false, true]);
}

#[test]
fn check_finds_a_run_that_ends_on_the_answer() {
    let directory = TestDirectory::with_file(
        "a.csv",
        "a,b,kind\n0.5,2,no\n3,1,yes\n1,-1,no\n2.5,3,yes\n2,0.1,no\n",
    );
    for (training_flags, check_flags) in [
        ("--order restart --rate 0.37", ""),
        ("--classes yes,no --tie positive", ""),
        ("--max-updates 3", ""),
        ("--init 1,1,1 --rate 0.2", "--rate 0.1"),
        ("--init 2,3,1 --epochs 4", "--init 1,2,3 --epochs 4"),
    ] {
        let training_report = directory.run_json(&format!("train a.csv {training_flags}"));
        let get_weights = |report: &Value| {
            [
                &report["weights"][0],
                &report["weights"][1],
                &report["bias"],
            ]
            .map(|number| number.as_f64().unwrap())
        };
        let [w1, w2, b] = get_weights(&training_report);
        let report =
            directory.run_json(&format!("check a.csv --answer {w1},{w2},{b} {check_flags}"));
        let best = &report["matches"][0];
        let args: Vec<&str> = best["args"]
            .as_array()
            .unwrap()
            .iter()
            .map(|flag| flag.as_str().unwrap())
            .collect();
        let reproduced_weights =
            get_weights(&directory.run_json(&format!("train a.csv {}", args.join(" "))));
        assert!(
            best["exact"] == true
                && reproduced_weights
                    .iter()
                    .zip([w1, w2, b])
                    .all(|(a, b)| (a - b).abs() < 1e-9),
            "{training_flags}: {report}"
        );
    }
}

#[test]
fn check_reports_no_spurious_match() {
    let directory = TestDirectory::new();
    // No rate makes a whole 7 of 7.1, and two digits do not prove a rate.
    for answer in ["2.37,2.37,-7", "0.31,0.31,-0.94"] {
        assert_eq!(
            directory.run_json(&format!("check textbook --answer {answer}"))["matches"],
            json!([]),
            "{answer}"
        );
    }
    assert_eq!(
        directory.run_json("check textbook --answer 0.313,0.313,-0.940")["matches"][0]["exact"],
        false
    );
    assert!(
        directory
            .run_expecting_success("perceptron check textbook --answer 5.17,0.25,-7.03")
            .contains("classify every row correctly")
    );
}

#[test]
fn a_run_that_is_stopped_early_may_be_read_in_another_way() {
    // In the book, update 5 gives (3, 3) and -1, and update 6 gives (2, 2) and -2.
    for (answer, field, flag) in [
        ("-1,3,3", "bias_first", "--max-updates=5"),
        ("2,2,2", "threshold", "--max-updates=6"),
    ] {
        let report = TestDirectory::new().run_json(&format!("check textbook --answer={answer}"));
        let mut matches = report["matches"].as_array().unwrap().iter();
        let is_found = matches.any(|found| found[field] == true && found["args"] == json!([flag]));
        assert!(is_found, "{report}");
    }
}

#[test]
fn a_long_run_is_stopped_late_to_fit_only_an_answer_of_many_digits() {
    // The second row never scores below 0, so each epoch adds 2·rate to w1 and leaves w2 alone.
    let directory = TestDirectory::with_file("a.csv", "x1,x2,y\n0,1,1\n-2,0,-1\n");
    let find_update_limits = |start: &str, answer: &str| {
        let arguments = format!("check a.csv --no-bias --rate 1 --init={start} --answer={answer}");
        let matches = directory.run_json(&arguments)["matches"].to_string();
        ["--max-updates=50", "--max-updates=150"].map(|flag| matches.contains(flag))
    };
    assert_eq!(find_update_limits("-901,1", "-801,1"), [true, false]);
    assert_eq!(find_update_limits("-901,1", "-601,1"), [false, false]);
    assert_eq!(
        find_update_limits("-901.123,1", "-601.123,1"),
        [false, true]
    );
}

#[test]
fn by_hand_an_answer_of_many_digits_is_scored_as_it_was_typed() {
    // The rows score 1.1, 1.5 and -0.5. Rounded to the run's whole numbers, the weights would get two wrong.
    let arguments = "check textbook --by-hand --answer 0.4000000000000001,0.4,-1.3";
    assert_eq!(TestDirectory::new().run_json(arguments)["wrong"], 0);
    // On paper the third row scores 0.1 + 0.2 - 0.3 = 0, which is a mistake for either class.
    let directory = TestDirectory::with_file("a.csv", "x1,x2,y\n0,0,-1\n3,3,1\n1,1,1\n");
    let count_misclassified = |flag| {
        directory.run_json(&format!("check a.csv {flag} --answer 0.1,0.2,-0.3"))["wrong"].clone()
    };
    assert_eq!(
        [count_misclassified(""), count_misclassified("--float")],
        [1, 0]
    );
}

#[test]
fn work_with_decimal_commas_is_read_as_such() {
    let text = get_text_report("1,5 1,5 0,5\n1 1 0\n0,5 0,5 -0,5\n", "textbook --rate 0.5");
    assert!(text.contains("with decimal commas"), "{text}");
    assert!(text.contains("Every line follows correctly."), "{text}");
}

#[test]
fn an_error_is_located_using_the_specified_order() {
    let fields = &["line", "epoch", "row", "cause"];
    // Rows 3 and 2 are mistakes. Row 1 then scores 15, and is updated all the same.
    assert_eq!(
        get_finding_fields(
            "-1 -1 -1\n3 2 0\n6 5 1\n5 4 0\n",
            "textbook --order 3,2,1",
            fields
        ),
        json!([[3, 1, 1, "needless"]])
    );
    // The first update ends epoch 1, so row 3 is reached in epoch 2.
    assert_eq!(
        get_finding_fields("3 3 1\n2 2 1\n1 1 0\n", "textbook --order restart", fields),
        json!([[2, 2, 3, "bias"]])
    );
}

#[test]
fn rounded_work_at_a_small_rate_is_followed_in_any_order() {
    // Rows 2 and 3 give (0.052, 0.039, 0.013) and (0.039, 0.026, 0).
    let work = "0.05 0.04 0.01\n0.04 0.03 0.00\n";
    let report = get_report(work, "textbook --rate 0.013 --order shuffle");
    assert_eq!(report["wrong_lines"], 0);
}

#[test]
fn another_rate_is_found_from_the_first_line_after_the_initial_weights() {
    let work = "0 0 0\n0.75 0.75 0.25\n0.5 0.5 0\n0.25 0.25 -0.25\n";
    let text = get_text_report(work, "textbook");
    assert!(
        text.contains("correctly if the learning rate is 0.25."),
        "{text}"
    );
}

#[test]
fn a_match_never_overrides_the_specified_order() {
    // A batch goes from (6, 5, 1) down to (1, 0, -4), up to (8, 6, -2), and down to this.
    let get_matches = |flag| {
        TestDirectory::new().run_json(&format!("check textbook --answer 3,1,-7 {flag}"))["matches"]
            .clone()
    };
    assert_eq!(get_matches("")[0]["args"], json!(["--order=batch"]));
    assert_eq!(get_matches("")[0]["finished"], true);
    assert_eq!(get_matches("--order cyclic"), json!([]));
}

#[test]
fn an_approximate_match_is_reported_as_approximate() {
    let reports_approximate_match = |answer| {
        let text = TestDirectory::new().run_expecting_success(&format!(
            "perceptron check textbook --rate 1/3 --answer {answer}"
        ));
        text.replace('\n', " ").contains("to your digits")
    };
    assert_eq!(
        ["0.33,0.33,-1", "1/3,1/3,-1"].map(reports_approximate_match),
        [true, false]
    );
}

#[test]
fn runs_that_are_too_long_to_follow_are_counted() {
    let directory = TestDirectory::new();
    directory.run_expecting_success("perceptron generate blobs --points 5000 --noise 0.3 > a.json");
    // The flags leave only the doubled rate.
    let flags = "--tie mistake --order cyclic --rate 1 --init zero --no-bias=false --by-hand=false --classes -1,1";
    let report = directory.run_json(&format!("check a.json {flags} --answer 0.123,4.56,789"));
    assert_eq!(report["cut_short"], 1);
}

#[test]
fn an_answer_may_have_moved_a_bias_that_was_fixed() {
    // With b = -3 every row is right, and with the threshold's b = -1 the last is not.
    let report = TestDirectory::new().run_json("check textbook --threshold 1 --answer 1,1,-3");
    assert_eq!(report["wrong"], 0);
}
