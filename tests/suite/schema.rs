//! A guess is right, or the program asks, and what it then offers runs.

use serde_json::{Value, json};

use crate::reading::read;
use crate::shell::TestDirectory;

/// Twenty-four rows, written by `format_line` from the row's number, two features and the class 0 or 1.
fn build_large_table(header: &str, format_line: impl Fn(usize, String, usize) -> String) -> String {
    let rows = (0..24).map(|row| {
        format_line(
            row,
            format!("{}.5,{}.25", row * 7 % 5, row * 3 % 7),
            row / 12,
        ) + "\n"
    });
    format!("{header}\n{}", rows.collect::<String>())
}

/// The label and the features, as columns from 1.
#[track_caller]
fn get_columns(file: &str) -> (usize, Vec<usize>) {
    let schema = read(file)
        .unwrap_or_else(|error| panic!("{file}: {error}"))
        .schema;
    (
        schema.label.index + 1,
        schema.features.iter().map(|column| column + 1).collect(),
    )
}

/// The flags of each line that is offered. Each line is run, and must succeed.
#[track_caller]
fn list_suggestions(file: &str, flags: &str) -> Vec<String> {
    let directory = TestDirectory::with_file("f", file);
    let command = format!("perceptron train f --epochs 1 {flags}");
    let output = directory.run_shell(&command);
    assert_eq!(output.status, Some(1), "it guessed for {file}");
    let lines = output
        .err
        .lines()
        .filter(|line| line.starts_with("  perceptron"));
    lines
        .inspect(|line| drop(directory.run_expecting_success(line)))
        .map(|line| line.trim()[command.trim().len() + 1..].into())
        .collect()
}

#[test]
fn each_label_rule_finds_its_column() {
    for (file, label) in [
        ("a,target,b\n1.5,0,0\n2.5,1,1\n3.5,1,0\n", 2),
        ("0,5,0\n1,6,0\n1,7,1\n", 3),
        ("1,5,0.5\n0,6,0.7\n1,7,0.9\n", 1),
        ("id,kind,a,b\n7,m,5,0.5\n8,b,6,0.7\n9,m,7,0.9\n", 2),
        ("5,1,0,checked\n6,2,1,checked\n7,2,1,checked\n", 3),
        ("x,y,z\n1.5,0,0.1\n2.5,1,0.2\n3.5,1,0.3\n", 2),
        ("1.5,2,1\n2.5,3,1\n3.5,4,1\n", 3),
        ("1.5,0,odd\n2.5,1,\n3.5,1,\n4.5,0,late\n5.5,1,\n", 2),
    ] {
        assert_eq!(get_columns(file).0, label, "{file}");
    }
}

#[test]
fn a_y_beside_an_x_yields_to_any_other_candidate() {
    assert_eq!(
        get_columns("x,y,out\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"),
        (3, vec![1, 2])
    );
    assert_eq!(
        get_columns("c,x,y\n0,0,0\n0,0,1\n0,1,0\n1,1,1\n"),
        (1, vec![2, 3])
    );
    assert_eq!(get_columns("x,y\n0,0\n1,1\n1,1\n"), (2, vec![1]));
    assert_eq!(
        get_columns("y,x1,x2\n0,0,0\n0,0,1\n1,1,1\n"),
        (1, vec![2, 3])
    );
}

#[test]
fn two_plausible_labels_are_ambiguous() {
    assert_eq!(
        list_suggestions("sick,3,no\nwell,2,yes\nsick,1,yes\n", ""),
        ["--label=3", "--label=1"]
    );
    assert_eq!(
        list_suggestions("class,a,target\n0,1.5,1\n1,2.5,1\n1,3.5,0\n", ""),
        ["--label=class", "--label=target"]
    );
    assert_eq!(
        list_suggestions(
            "s,a,g\n0,1.5,0\n1,2.5,1\n0,3.5,2\n1,4.5,0\n0,5.5,1\n1,6.5,2\n",
            ""
        )[1],
        "--label=s"
    );
    let signs_first = build_large_table("", |row, x, y| {
        format!("{},{x},{}", 2 * y as i32 - 1, row % 2)
    });
    assert_eq!(
        list_suggestions(&signs_first, ""),
        ["--label=4", "--label=1"]
    );
}

#[test]
fn a_target_of_measures_is_not_replaced_silently() {
    assert_eq!(
        list_suggestions("sex,a,target\n0,1,0.5\n1,2,0.7\n1,4,0.9\n", ""),
        ["--label=sex"]
    );
    assert_eq!(
        list_suggestions("a,b\n1.5,0.5\n2.5,0.7\n3.5,0.9\n", ""),
        [""; 0]
    );
}

#[test]
fn a_first_line_of_counts_or_of_column_numbers_is_no_row() {
    for (first_line, classes) in [("24,2,9", [0, 1]), ("0,1,2", [0, 1]), ("0,1,2", [1, 2])] {
        let data = read(build_large_table(first_line, |_, x, y| {
            format!("{x},{}", classes[y])
        }))
        .unwrap()
        .data;
        assert_eq!(
            (data.points.len(), data.points.x(0)),
            (24, &[0.5, 0.25][..]),
            "{first_line}"
        );
    }
    let odd_last_line = build_large_table("", |row, x, y| {
        format!("{x},{}", if row == 23 { 7 } else { y })
    });
    assert_eq!(
        list_suggestions(&odd_last_line, ""),
        ["--classes=0,1", "--classes=0,1,7"]
    );
}

#[test]
fn row_numbers_are_ignored_under_an_id_header_and_otherwise_ambiguous() {
    for header in ["", "Unnamed: 0", "PassengerId", "PASSENGERID", "sample_id"] {
        let file = build_large_table(&format!("{header},a,b,label"), |row, x, y| {
            format!("{},{x},{y}", row * 5 % 24)
        });
        assert_eq!(get_columns(&file), (4, vec![2, 3]), "{header}");
    }
    let numberings: [fn(usize) -> usize; 3] = [
        |row| row * 5 % 24 + 1,
        |row| row * row,
        |row| 90_000 + row * 37 % 101,
    ];
    for number in numberings {
        let file = build_large_table("", |row, x, y| format!("{},{x},{y}", number(row)));
        assert_eq!(
            list_suggestions(&file, ""),
            ["--features=2-3", "--features=1-3"]
        );
    }
    assert_eq!(get_columns("row,acid,y\n1,7,0\n1,3,1\n2,9,1\n").1, [1, 2]);
    assert_eq!(
        get_columns(&build_large_table("", |row, _, y| format!("{row},{y}"))).1,
        [1],
        "the only feature"
    );
}

#[test]
fn one_hot_siblings_are_ignored_in_any_coding() {
    for [low, high] in [["0", "1"], ["-1", "1"], ["0.1", "0.9"]] {
        let file = format!(
            "a,b,kind_cat,kind_dog\n0,0,{high},{low}\n0,1,{low},{high}\n1,0,{low},{high}\n"
        );
        assert_eq!(get_columns(&file), (4, vec![1, 2]));
    }
    assert_eq!(
        get_columns("x1,x2,x3\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n").1,
        [1, 2]
    );
    let unnamed = build_large_table("", |row, x, _| {
        format!("{x},{}", ["1,0,0", "0,1,0", "0,0,1"][row % 3])
    });
    assert_eq!(list_suggestions(&unnamed, ""), ["--label=3-5"]);
}

#[test]
fn the_label_under_another_name_is_asked_about_in_a_large_table_only() {
    assert_eq!(
        list_suggestions(
            &build_large_table("a,b,code,label", |_, x, y| format!(
                "{x},{},{}",
                7 + y,
                ["ash", "oak"][y]
            )),
            ""
        ),
        ["--features=1-2"]
    );
    assert_eq!(get_columns("0,0,0\n0,1,0\n1,0,1\n1,1,1\n").1, [1, 2]);
}

#[test]
fn a_column_of_ones_is_a_feature_only_with_a_fixed_bias_or_in_the_own_format() {
    let native_json = r#"{"points": [{"x": [1, 0], "y": 0}, {"x": [1, 2], "y": 1}, {"x": [1, 3], "y": 1}, {"x": [1, 4], "y": 1}]}"#;
    let table = "1 0 0\n1 2 1\n1 -1 0\n1 4 1\n";
    let directory = TestDirectory::with_file("table.txt", table)
        .add_file("own.json", native_json)
        .add_file("short.txt", &table[..12])
        .add_file("middle.txt", "5 1 0 0\n2 1 2 1\n7 1 1 0\n3 1 4 1\n")
        .add_file("marked.txt", format!("{table}9999\n"))
        .add_file("wide.txt", format!("{table}9 9 9\n"));
    for (arguments, feature_count) in [
        ("table.txt", 1),
        ("table.txt --no-bias", 2),
        ("table.txt --features 1-2", 2),
        ("own.json", 2),
        ("short.txt", 2),
        ("middle.txt", 3),
        ("marked.txt", 1),
        ("wide.txt --label 3 --classes 0,1", 1),
    ] {
        assert_eq!(
            directory.run_json(&format!("train {arguments}"))["weights"]
                .as_array()
                .unwrap()
                .len(),
            feature_count,
            "{arguments}"
        );
    }
}

#[test]
fn a_suggested_command_resolves_every_ambiguity_and_is_compatible_with_other_flags() {
    let file = build_large_table("", |row, x, _| {
        format!("{row},{x},{}", ["a", "b", "c"][row / 8])
    });
    assert_eq!(
        list_suggestions(&file, "")[..2],
        ["--features=2-3", "--features=1-3"]
    );
    assert_eq!(
        list_suggestions(&file, "--classes a,c --init 1,1,0"),
        ["--features=2-3"]
    );
}

#[test]
fn a_suggested_command_runs_when_a_class_contains_a_tab_or_a_newline() {
    let rows = "1.5,\"a\tb\"\n2.5,\"a\tb\"\n3.5,\"c\nd\"\n4.5,\"c\nd\"\n5.5,e\n6.5,e\n";
    let suggestions = list_suggestions(&format!("x,label\n{rows}"), "--dual");
    assert_eq!(suggestions[0], r"'--classes=a\tb,c\nd'");
}

#[test]
fn words_that_would_be_ignored_rival_a_label_that_has_only_its_position() {
    let rows = "1.5,ill,g1\n2.5,ill,g2\n0.5,well,g1\n3.5,well,g2\n";
    assert_eq!(list_suggestions(rows, ""), ["--label=3", "--label=2"]);
    assert_eq!(get_columns(&format!("a,state,class\n{rows}")), (3, vec![1]));
    assert_eq!(
        get_columns("1.5,ann,0\n2.5,bob,1\n0.5,cy,1\n"),
        (3, vec![1])
    );
}

#[test]
fn a_second_column_of_two_values_may_be_a_second_label() {
    assert_eq!(
        list_suggestions(
            &build_large_table("", |row, x, y| format!("{x},{y},{}", row % 2)),
            ""
        ),
        [
            "--label=4",
            "--label=4 --features=1-2",
            "--label=3 --features=1-2"
        ]
    );
    let flags = build_large_table("", |row, x, y| {
        format!("{x},{},{y},{}", row / 3 % 2, row % 2)
    });
    assert_eq!(get_columns(&flags).0, 5);
}

#[test]
fn three_words_at_the_initial_weights_may_name_groups_whose_labels_are_elsewhere() {
    let file = build_large_table("", |row, _, _| {
        format!("{},{row}.5,{row}.25", ["N", "E", "S"][row % 3])
    });
    TestDirectory::with_file("f", file).assert_fails_with(
        "perceptron train f",
        1,
        &["--labels", "--label=1"],
    );
}

#[test]
fn a_word_that_repeats_among_numbers_is_a_class_in_the_label_and_ambiguous_in_a_feature() {
    let get_cell = |row: usize| ["1", "2", "3+"][row % 3];
    let data = read(build_large_table("a,b,label", |row, x, _| {
        format!("{x},{}", get_cell(row))
    }))
    .unwrap()
    .data;
    assert_eq!((data.points.len(), data.classes.count()), (24, 3));
    let file = build_large_table("a,b,seats,label", |row, x, y| {
        format!("{x},{},{y}", get_cell(row))
    });
    assert_eq!(list_suggestions(&file, ""), ["--features=1-2"]);
}

#[test]
fn several_malformed_lines_are_an_error_that_suggests_no_command() {
    let rows = "3 3 1\n4 3 1\n1 1 -1\n0 1 -1\n2 0 -1\n";
    for lines in ["*\n5 5", "1 2 3 4\nx 1 1", "x 1 1\n1 y 1"] {
        let file = format!("{rows}{lines}\n");
        assert_eq!(list_suggestions(&file, ""), [""; 0]);
        let directory = TestDirectory::with_file("f", file);
        directory.assert_fails_with(
            "perceptron train f --features 1,2",
            1,
            &["lines 6, 7", "--skip-invalid"],
        );
        assert_eq!(
            directory.run_json("train f --skip-invalid")["data"]["rows"],
            5
        );
    }
}

#[test]
fn a_small_table_is_asked_about_a_count_and_about_a_column_of_minus_ones() {
    let rows = "1 0 0\n2 1 1\n3 1 1\n4 0 0\n";
    assert_eq!(
        list_suggestions(&format!("case a t\n{rows}"), ""),
        ["--features=2", "--features=1-2"]
    );
    assert_eq!(get_columns(&format!("x1 x2 t\n{rows}")).1, [1, 2]);
    assert_eq!(
        list_suggestions("0 0 -1 -1\n0 1 -1 1\n1 0 -1 1\n1 1 -1 1\n", ""),
        ["--features=1-2", "--no-bias", "--features=1-3"]
    );
}

#[test]
fn no_feature_is_substituted_for_missing_labels() {
    for file in [
        "pos = [[2, 1], [3, 0], [4, 1]]\nneg = [[1, 0], [0, 1], [0, 0]]",
        "pos = [[2, 1], [3, 0], [4, 1]]\nneg = [[1, 0], [0, 1]]",
        "X = [[2, 1], [3, 0], [4, 1], [0, 0]]\ny = [1, -1, 1]",
        "p1 = [1; 2]; t1 = 1\np2 = [-1; 2]; t2 = 0\np3 = [0; -1]; t3 = 0",
        "Positive: (2, 1), (3, 0)\nNegative: (1, 3), (0, 2)\n",
    ] {
        assert_eq!(list_suggestions(file, ""), [""; 0], "{file}");
    }
}

#[test]
fn a_label_may_have_256_classes_and_the_error_names_that_limit() {
    let build_csv = |class_count: usize| {
        let rows = (0..4 * class_count).map(|row| format!("{row}.5,Kind{}\n", row % class_count));
        format!("a,label\n{}", rows.collect::<String>())
    };
    assert_eq!(read(build_csv(256)).unwrap().data.classes.count(), 256);
    assert!(
        read(build_csv(257))
            .err()
            .unwrap()
            .contains("limit of 256 classes")
    );
}

fn score_test_file(test: &str, flags: &str) -> Value {
    let directory = TestDirectory::with_file("train.csv", "w,h,kind\n1,5,a\n2,6,a\n5,1,b\n6,2,b\n")
        .add_file("test.csv", test);
    directory.run_json(&format!("train train.csv --test test.csv {flags}"))["test"].clone()
}

#[test]
fn a_test_file_is_matched_by_name_where_it_can_be_and_else_by_position() {
    for test in [
        "h,w,class\n5,1,a\n1,5,b\n",
        "kind,note,H,W\na,p,5,1\nb,q,1,5\n",
        "class,h,note,w\na,5,p,1\nb,1,q,5\n",
        "height,w,kind\n5,1,a\n1,5,b\n",
        "1,5,a\n5,1,b\n",
        "id,p,q,r\n1,1,5,a\n2,5,1,b\n",
    ] {
        assert_eq!(
            score_test_file(test, ""),
            json!({"rows": 2, "skipped_rows": 0, "wrong": 0, "accuracy": 1.0}),
            "{test}"
        );
    }
    assert_eq!(
        score_test_file("1,5,a\n5,1,b\n?,1,b\n3,3,c\n", "--classes a,b")["skipped_rows"],
        1
    );
}

#[test]
fn a_test_file_with_classes_that_training_never_had_is_refused() {
    let directory = TestDirectory::with_file("train.csv", "1,5,0\n5,1,1\n")
        .add_file("test.csv", "1,5,-1\n5,1,1\n");
    for flags in ["", "--classes 0,1"] {
        directory.assert_fails_with(
            &format!("perceptron train train.csv --test test.csv {flags}"),
            1,
            &["test.csv", "the class -1"],
        );
    }
}
