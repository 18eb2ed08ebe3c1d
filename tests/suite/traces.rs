//! `check --work` finds the weights in a program's output, and gives one verdict for each file.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::reference::{generate_integers, generate_rows, generate_tenths};
use crate::shell::TestDirectory;

/// The weights after each update in Li Hang's table 2.1, which is the sample `textbook`.
const TEXTBOOK_STATES: [[i32; 3]; 7] = [
    [3, 3, 1],
    [2, 2, 0],
    [1, 1, -1],
    [0, 0, -2],
    [3, 3, -1],
    [2, 2, -2],
    [1, 1, -3],
];

/// Returns the JSON report on `work`, or one with only the verdict `unreadable` and the error.
fn check(work: &str, arguments: &str) -> Value {
    let output = TestDirectory::with_file("work.txt", work).run_shell(&format!(
        "perceptron check {arguments} --work work.txt --format json"
    ));
    match output.status {
        Some(0) => serde_json::from_str(&output.out).unwrap(),
        Some(1) => json!({"verdict": "unreadable", "error": output.err}),
        status => panic!("status {status:?}: {}", output.err),
    }
}

fn format_states(states: &[[i32; 3]], format: fn(usize, [i32; 3]) -> String) -> String {
    states
        .iter()
        .enumerate()
        .map(|(index, &state)| format(index + 1, state))
        .collect()
}

/// Print statements of the forms that public programs use.
const FORMATS: [fn(usize, [i32; 3]) -> String; 11] = [
    |k, [w1, w2, b]| {
        format!("step {k}: x = [1, 1] y = -1\nw = [{w1}. {w2}.] b = {b}.0\naccuracy 0.67\n")
    },
    |k, [w1, w2, b]| format!("Weights after update {k}:\n[{b} {w1} {w2}]\n"),
    |_, [w1, w2, b]| format!("theta = [[{w1}]\n [{w2}]\n [{b}]]\n"),
    |_, [w1, w2, b]| format!("peso 0: {b}\npeso 1: {w1}\npeso 2: {w2}\n\n"),
    |k, [w1, w2, b]| format!("第{k}次更新 权重[{w1}, {w2}] 偏置{b}\n"),
    |_, [w1, w2, b]| format!("w: [np.int64({w1}), np.int64({w2})]\nerrors: 1\nbias: [{b}]\n"),
    |_, [w1, w2, b]| {
        format!("delta w = [1, 1] delta b = 1\nnewWeights = ({w1}, {w2}), newBias = {b}\n")
    },
    |k, [w1, w2, b]| format!("| {k} | 3 | yes | {w1} | {w2} | {b} | 0.5 |\n"),
    |_, [w1, w2, b]| format!("\x1b[32mw1={w1:.3} w2={w2} b={b}\x1b[0m\r\n"),
    |_, [w1, w2, b]| {
        format!(
            "line: {w1} * x1 + {w2} * x2 {} {} = 0\n",
            if b < 0 { '-' } else { '+' },
            b.abs()
        )
    },
    |_, [w1, w2, b]| format!("w=[{w1},{w2},{b}]; "),
];

#[test]
fn a_correct_run_is_accepted_in_every_format_among_other_output() {
    for format in FORMATS {
        let states = format_states(&TEXTBOOK_STATES, format);
        let work = format!(
            "lab 2, 3 samples\n3 3 1\n4 3 1\n1 1 -1\ntraining\n{states}\n(3, 3) -> 1\n(4, 3) -> 1\n(1, 1) -> -1\n"
        );
        assert_eq!(check(&work, "textbook")["verdict"], "correct", "{work}");
    }
}

#[test]
fn one_incorrect_state_is_one_finding_in_every_format() {
    // The fourth update leaves the bias at −1, and the later ones are correct from there.
    let states = [
        [3, 3, 1],
        [2, 2, 0],
        [1, 1, -1],
        [0, 0, -1],
        [3, 3, 0],
        [2, 2, -1],
    ];
    for format in FORMATS {
        let work = format_states(&states, format);
        let report = check(&work, "textbook");
        let finding = &report["findings"][0];
        assert_eq!(
            (&report["wrong_lines"], &finding["cause"], &finding["bias"]),
            (&json!(1), &json!("bias"), &json!(-2.0)),
            "{work}"
        );
    }
}

#[test]
fn the_report_shows_the_first_line_used_and_counts_the_others() {
    let directory = TestDirectory::with_file(
        "work.txt",
        "rate 1\nk=1: w=[3, 3] b=1\nk=2: w=[2, 2] b=0\ndone\n",
    );
    let text = directory.run_expecting_success("perceptron check textbook --work work.txt");
    let expected = "Read 2 lines as w1, w2, b after each update, and ignored 2:\n  line 2: k=1: w=[3, 3] b=1\n                  ^  ^    ^\n";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn work_that_cannot_be_verified_is_unreadable_and_the_message_says_why() {
    for (work, arguments, reason) in [
        ("0 0 0\n", "textbook", "only one set"),
        (
            "w1,w2,b\n3,3,1\n2,,0\n1,1,-1\n0,0,-2\n3,3,-1\n",
            "textbook",
            "line 3 is among the weights",
        ),
        (
            "Converged after 679 epochs and 1473 updates, at rate 1\n",
            "textbook",
            "no lines",
        ),
        ("0 0 0\n0 1 0\n1 0 0\n1 1 1\n", "and", "no lines"),
        (
            "import sys\ndef fit(w):\n    for (x, y) in [(3, 3, 1)]:\n        w = [3, 3, 1]\n",
            "textbook",
            "a program",
        ),
        ("w = [0.83, 0.41] b = -1.97\n", "textbook", "only one set"),
        (
            "w = [0.2, 0.1] b = 4.3\n",
            "textbook --init 0,0,1 --rate 0.1",
            "threshold",
        ),
        (
            "w=[-1,-1] b=-1\nw=[3,2] b=0\nw=[2,1] b=-1\nw=[1,0] b=-2\n",
            "textbook",
            "--order shuffle",
        ),
    ] {
        let report = check(work, arguments);
        let error = report["error"]
            .as_str()
            .unwrap_or_else(|| panic!("{work}: {report}"));
        assert!(
            error.contains(reason)
                && error.contains("print(")
                && error.contains("| perceptron check"),
            "{error}"
        );
    }
}

#[test]
fn a_printed_start_is_adopted_unless_a_flag_gives_one() {
    // Row 1 scores 0.93 − 1.56 + 0.17 < 0, and row 3 then scores 3.31 + 2.48 + 1.17 > 0.
    let work = "initial w=[0.31, -0.52] b=0.17\nw=[3.31, 2.48] b=1.17\nw=[2.31, 1.48] b=0.17\n";
    let report = check(work, "textbook");
    assert_eq!(
        (&report["verdict"], &report["adopted_start"]),
        (&json!("incomplete"), &json!(true))
    );
    assert_eq!(
        report["matches"][0]["args"],
        json!(["--init=0.31,-0.52,0.17", "--max-updates=2"])
    );
    assert_eq!(
        check(work, "textbook --init zero")["findings"][0]["line"],
        1
    );
}

#[test]
fn a_threshold_that_is_not_printed_is_a_convention() {
    // On AND with a threshold of 0.5, only (1, 1) is a mistake until each weight exceeds 0.25.
    let report = check(
        "weights: 0.1 0.1\nweights: 0.2 0.2\nweights: 0.3 0.3\n",
        "and --rate 0.1",
    );
    assert_eq!(
        (&report["verdict"], &report["matches"][0]["args"]),
        (
            &json!("convention"),
            &json!(["--rate=0.1", "--threshold=0.5"])
        )
    );
}

#[test]
fn a_program_in_f32_is_correct_although_rounding_decides_its_ties() {
    let rows = [
        ([0.0, 0.0], -1.0),
        ([0.0, 1.0], -1.0),
        ([1.0, 0.0], -1.0),
        ([1.0, 1.0], 1.0f32),
    ];
    let (mut w, mut b, mut work) = ([0.3f32, -0.7], 0.6f32, String::new());
    for (x, y) in rows.into_iter().cycle().take(400) {
        if y * (b + w[0] * x[0] + w[1] * x[1]) <= 0.0 {
            (w, b) = ([w[0] + 0.1 * y * x[0], w[1] + 0.1 * y * x[1]], b + 0.1 * y);
            work += &format!("w = {w:?} b = {b}\n");
        }
    }
    assert_eq!(
        check(&work, "and --rate 0.1 --init 0.3,-0.7,0.6 --tie mistake")["verdict"],
        "correct",
        "{work}"
    );
    assert_eq!(
        check(
            &work,
            "and --rate 0.1 --init 0.3,-0.7,0.6 --by-hand --tie mistake"
        )["verdict"],
        "incorrect",
        "{work}"
    );
}

#[test]
fn a_class_gets_a_row_for_each_file_and_strict_sets_the_exit_status() {
    let complete_trace = format_states(&TEXTBOOK_STATES, |_, [w1, w2, b]| {
        format!("{w1} {w2} {b}\n")
    });
    let negated_trace = format_states(&TEXTBOOK_STATES, |_, [w1, w2, b]| {
        format!("{} {} {}\n", -w1, -w2, -b)
    });
    let directory = TestDirectory::with_file("a.txt", complete_trace)
        .add_file("b.txt", "3 3 1\n2 2 1\n")
        .add_file("c.txt", "3 3 1\n")
        .add_file("d.txt", negated_trace)
        .add_file("=e.txt", [0xff, 0x00, 0xfe]);
    let table = directory.run_expecting_success(
        "perceptron check textbook --format csv --work [a-d].txt =e.txt missing.txt",
    );
    let leading_cells: Vec<String> = table
        .lines()
        .map(|line| line.split(',').take(6).collect::<Vec<_>>().join(","))
        .collect();
    let expected = [
        "file,verdict,first_error_line,error_count,cause,bug",
        "a.txt,correct,,0,,",
        "b.txt,incorrect,2,1,bias,",
        "c.txt,incomplete,,0,,",
        "d.txt,convention,,0,,",
        "'=e.txt,unreadable,,,,",
        "missing.txt,unreadable,,,,",
    ];
    assert_eq!(leading_cells, expected);
    for (files, status) in [
        ("a.txt", 0),
        ("c.txt", 3),
        ("d.txt", 3),
        ("=e.txt", 3),
        ("a.txt b.txt", 3),
    ] {
        assert_eq!(
            directory
                .run_shell(&format!(
                    "perceptron check --strict --work {files} textbook"
                ))
                .status,
            Some(status),
            "{files}"
        );
    }
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let directory = TestDirectory::with_file("work.txt", "1 ".repeat(600_000));
    directory.assert_fails_with(
        "perceptron check textbook --work work.txt",
        1,
        &["line 1", "1 MiB"],
    );
}

proptest! {
    #![proptest_config(crate::build_seeded_config(120))]

    #[test]
    fn the_log_of_train_is_correct(
        mut rows in generate_rows(prop_oneof![generate_integers(), generate_tenths()], 1..5, 9),
        log in select(&["epochs", "updates", "rows"][..]),
        format in select(&["text", "csv"][..]),
        order in select(&["cyclic", "cyclic", "restart", "batch", "shuffle", "random"][..]),
        other in select(&["", "--tie positive", "--rate 0.1", "--rate 1/3 --float", "--no-bias", "--threshold 1", "--margin 2", "--init random", "--keep average"][..]),
        limit in select(&["--max-epochs 30", "--epochs 3", "--max-updates 4"][..]),
    ) {
        rows.extend([1.0, -1.0].map(|y| (vec![y + 2.0; rows[0].0.len()], y)));
        let points = Vec::from_iter(rows.iter().map(|(x, y)| json!({"x": x, "y": y})));
        let directory = TestDirectory::with_file("data.json", json!({"points": points}).to_string());
        let arguments = format!("data.json --order {order} {other} {limit}");
        let history = directory.run_json(&format!("train {arguments}"))["history"].clone();
        let initial = directory.run_json(&format!("train data.json {other} --epochs 0"));
        let has_moved = |epoch: &Value| epoch["weights"] != initial["weights"] || epoch["bias"] != initial["bias"];
        prop_assume!(history.as_array().unwrap().iter().any(has_moved));
        let work = directory.run_expecting_success(&format!("perceptron train {arguments} --log {log} --format {format} | tee work.txt"));
        let output = directory.run_shell(&format!("perceptron check {arguments} --work work.txt --strict"));
        prop_assert_eq!(output.status, Some(0), "{}\n{}{}{}", arguments, work, output.out, output.err);
    }
}
