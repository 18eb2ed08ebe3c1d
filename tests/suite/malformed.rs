//! No row, column or operator is dropped to make a file parse.

use serde_json::{Value, json};

use crate::course::build_workbook;
use crate::driver::Driver;
use crate::reading::read;
use crate::shell::TestDirectory;

#[track_caller]
fn read_values(file: &str) -> Vec<f64> {
    read(file)
        .unwrap_or_else(|error| panic!("{file}: {error}"))
        .data
        .points
        .values()
        .into()
}

#[track_caller]
fn assert_fails_with(file: &str, expected: &str) {
    let error = read(file)
        .err()
        .unwrap_or_else(|| panic!("{file} was accepted"));
    assert!(error.contains(expected), "{file}: {error}");
}

/// The weights and the bias.
fn train(directory: &TestDirectory, arguments: &str) -> Value {
    let report = directory.run_json(&format!("train {arguments}"));
    json!([report["weights"], report["bias"]])
}

#[test]
fn one_malformed_row_is_an_error_that_suggests_skipping_it() {
    for (file, expected) in [
        (
            "a,b,label\n3,3,1\n4,3,1\n1,l,-1\n1,1,-1\n",
            "line 4, column 'b': expected a number, found 'l'",
        ),
        (
            "3,3,1\n4,3,1\n0,1,-l\n1,1,-1\n",
            "line 3, column 3: expected a number, found '-l'",
        ),
        (
            "3,3,1\n4,3,1\n2,1\n1,1,-1\n",
            "line 3: expected 3 cells, found 2",
        ),
        (
            "3,3,b\n4,3,b\n2,1\n1,1,a\n",
            "line 3: expected 3 cells, found 2",
        ),
        (
            "2 1,-1\n3,3,1\n4,3,1\n1,1,-1\n",
            "line 1: expected 3 cells, found 2",
        ),
        (
            "a,b,label\n2,1\n3,3,1\n4,3,1\n1,1,-1\n",
            "line 2: expected 3 cells, found 2",
        ),
        (
            "3,3,1\n4,3,1\n1,1,-1\n2 1 -1\n",
            "line 4: expected 3 cells, found 1",
        ),
        (
            "[[3,3,1],[4,3,1],[2,1],[1,1,-1]]",
            "record 3: expected 3 list items, found 2",
        ),
        (
            "[[3,3,1],[4,3,1],[2,1,7,1],[1,1,-1]]",
            "record 3: expected 3 list items, found 4",
        ),
        (
            r#"{"points": [{"x":[3,3],"y":1},{"x":[2],"y":1},{"x":[4,3],"y":1},{"x":[1,1],"y":-1}]}"#,
            "record 2: expected 2 list items, found 1",
        ),
    ] {
        let directory = TestDirectory::with_file("f", file);
        directory.assert_fails_with(
            "perceptron train f",
            1,
            &[expected, "\n  perceptron train f --skip-invalid\n"],
        );
        directory.assert_fails_with("perceptron train f --features 1,2", 1, &[expected]);
        assert_eq!(
            train(&directory, "f --skip-invalid"),
            json!([[1.0, 1.0], -3.0]),
            "{file}"
        );
        assert!(
            directory
                .run_shell("perceptron train f --skip-invalid")
                .err
                .contains("skipped 1 malformed row")
        );
    }
}

#[test]
fn a_malformed_row_of_a_second_file_is_an_error_too() {
    let directory = TestDirectory::with_file("f", "3,3,1\n4,3,1\n1,l,-1\n1,1,-1\n");
    for arguments in ["train textbook --test f", "predict textbook f"] {
        directory.assert_fails_with(
            &format!("perceptron {arguments}"),
            1,
            &["line 3", "--skip-invalid"],
        );
    }
    let report = directory.run_json("predict textbook f --skip-invalid");
    assert_eq!(
        [
            &report["predictions"][2]["class"],
            &report["predictions"][3]["class"]
        ],
        [&Value::Null, &json!("-1")]
    );
}

#[test]
fn the_chooser_skips_a_malformed_row_on_request_and_keeps_a_one_hot_label() {
    let one_hot = "1,5,1,0,0\n5,1,0,1,0\n-3,-4,0,0,1\n2,4,1,0,0\n";
    let directory = TestDirectory::with_file("a.csv", "3,3,1\n4,3,1\n1,l,-1\n1,1,-1\n")
        .add_file("b.csv", one_hot);
    let open = |name: &str| {
        let mut driver = Driver::open("textbook", "");
        driver
            .press("o /")
            .paste(&directory.path(name).to_string_lossy())
            .press("Enter");
        driver
    };
    assert_eq!(
        open("a.csv")
            .assert_contains("Enter skips")
            .press("Enter")
            .run()
            .points()
            .len(),
        3
    );
    let problem = open("b.csv").press("Enter").run().problem().clone();
    assert_eq!(
        (
            problem.points().feature_count(),
            problem.data.classes.count()
        ),
        (2, 3)
    );
}

#[test]
fn a_last_line_of_one_cell_is_an_end_marker() {
    for marker in ["9999", "END", "END,,"] {
        let resolved = read(format!("3,3,1\n4,3,1\n1,1,-1\n{marker}\n")).unwrap();
        assert_eq!(resolved.data.points.len(), 3);
        assert_eq!(
            resolved.notes[1].to_string(),
            "skipped line 4 as an end marker"
        );
    }
}

#[test]
fn a_column_with_a_typing_error_is_not_ignored() {
    assert_fails_with(
        r#"{"a": [3, 4, 1], "width": [3, 3], "label": [1, 1, 0]}"#,
        "width has 2 values, but a has 3",
    );
    assert_fails_with(
        "a,b,label\n1,l,1\n0,1,-1\n",
        "b mixes numbers with words, such as 'l' at line 2",
    );
}

#[test]
fn booleans_and_fractions_are_features() {
    for file in [
        "a,b,label\n1/2,True,1\n-3/4,FALSE,-1\n",
        "[[0.5, true, 1], [-0.75, false, -1]]",
        "X = [[1/2, True], [-3/4, False]]\ny = [1, -1]",
        "@relation r\n@attribute a real\n@attribute b {TRUE,FALSE}\n@attribute class {y,n}\n@data\n1/2,TRUE,y\n-3/4,FALSE,n\n",
    ] {
        assert_eq!(read_values(file), [0.5, 1.0, -0.75, 0.0], "{file}");
    }
    assert_fails_with(
        "a,b,label\n1,True,1\n2,Ture,1\n3,False,-1\n",
        "line 3, column 'b'",
    );
    let report = TestDirectory::with_file("f", "a,label\n1,True\n2,False\n").run_json("train f");
    assert_eq!(report["data"]["classes"], json!(["False", "True"]));
}

#[test]
fn a_row_name_may_begin_with_a_hash() {
    assert_eq!(
        read_values("name,a,label\n#1,3,1\nant,4,1\n#2,5,1\n# bee,6,1\ncat,1,-1\n"),
        [3.0, 4.0, 5.0, 1.0]
    );
    assert_eq!(read_values("3,1\n#9,-1\n1,-1\n"), [3.0, 1.0]);
}

#[test]
fn text_beside_a_tuple_is_not_split_at_blanks() {
    for file in [
        "| note | y | f(x) |\n|---|---|---|\n| very warm | +1 | [3, 4] |\n| not at all warm | -1 | [1, 2] |\n",
        "note\ty\tf(x)\nvery warm\t+1\t(3, 4)\nnot at all warm\t-1\t(1, 2)\n",
        "note,y,v\nvery warm,+1,\"[3, 4]\"\nnot at all warm,-1,\"[1, 2]\"\n",
        "| note | a | b | y |\n|---|---|---|---|\n| room 1 or 2 | 3 | 4 | 1 |\n| room 3 or 4 | 1 | 2 | -1 |\n",
    ] {
        assert_eq!(read_values(file), [3.0, 4.0, 1.0, 2.0], "{file}");
    }
}

#[test]
fn an_expression_in_pasted_code_is_an_error_with_its_line() {
    for statement in [
        "X = np.array([[3, 3], [1, 1]]) / 10",
        "X = np.array([[3, 3], [1, 1]]) // 2",
        "X = np.array([[3, 3], [1, 1]]) % k",
        "X = 2 * np.array([[3, 3], [1, 1]])",
        "X = -np.array([[3, 3], [1, 1]])",
        "X = np.array([[3, 3], [1, 1]]).reshape(2, 2)",
        "X = np.array([[3.5, 3], [1, 1]], dtype=int)",
        "X = np.log([[3, 3], [1, 1]])",
        "X = [[3, 3], [1, 1]][::-1]",
        "X = [[3, 3], [2*3, 1]]",
        "X = [[3, 3], [1, 2 -1]]",
        "X = [[3, 3], [a, 1]]",
        "X = [3 3; 1 - 2]",
        "X = [3 3; 1:2]",
        "X = [[3, 3], [1, 1]]; X[0] = [5, 5]",
        "X = [[3, 3], [1, 1]]; X /= 10",
        "X = [[3, 3], [1, 1]]; X.reverse()",
    ] {
        assert_fails_with(
            &format!("y = [1, -1]\n{statement}\n"),
            "line 2: expected only literal lists",
        );
    }
}

#[test]
fn an_operand_before_the_only_list_is_an_error() {
    assert_fails_with(
        "data = scale * np.array([[3, 3, 1],\n[1, 1, -1]])\n",
        "line 1: expected only literal lists",
    );
}

#[test]
fn constructors_transposes_and_comments_are_accepted_in_pasted_code() {
    for statement in [
        "X = [3 4; % point 1\n1 2]; % done",
        "X = [3 1; 4 2]';",
        "X = np.array([[3, 1],  # x1\n  [4, 2]], dtype=np.float32).T",
        "X = torch.tensor([[3, 4], [np.float64(1.0), 2]])",
        "double X[2][2] = {{3, 4}, /* first */ {1, 2}}; // done",
    ] {
        assert_eq!(
            read_values(&format!(
                "import numpy as np\n{statement}\ny = [1, -1]\neta = 0.1\n"
            )),
            [3.0, 4.0, 1.0, 2.0]
        );
    }
}

#[test]
fn classes_can_name_a_missing_marker_and_separate_two_spellings() {
    let build_large_csv = |negative: &str, positive: &str| {
        format!("3,3,{positive}\n4,2,{positive}\n1,1,{negative}\n").repeat(60_000)
    };
    for (negative, positive) in [("EU", "NA"), ("a", "A")] {
        let directory = TestDirectory::with_file("f", build_large_csv(negative, positive));
        let report = directory.run_json(&format!(
            "train f --classes {negative},{positive} --test f --log none"
        ));
        assert_eq!(report["data"]["classes"], json!([negative, positive]));
        assert_eq!(
            [
                &report["data"]["rows"],
                &report["test"]["rows"],
                &report["wrong"]
            ],
            [180_000, 180_000, 0]
        );
    }
    let notes = read("1,cat\n2,Cat\n3,dog\n").unwrap().notes;
    assert_eq!(
        notes[1].to_string(),
        "read 'Cat' as 'cat'; name both in --classes to keep them apart"
    );
}

#[test]
fn plus_ve_is_the_positive_class() {
    assert_eq!(
        TestDirectory::with_file("f", "1,+ve\n2,-ve\n").run_json("train f")["data"]["positive"],
        "+ve"
    );
}

#[test]
fn a_first_line_that_numbers_the_columns_is_ambiguous_among_integers() {
    let directory =
        TestDirectory::with_file("f", "0,1,2\n3,3,1\n4,3,1\n1,1,0\n0,1,0\n2,5,2\n1,7,2\n");
    directory.assert_fails_with(
        "perceptron train f",
        1,
        &["train f --skip-invalid\n", "--classes=0,1,2\n"],
    );
    let count_rows =
        |flag: &str| directory.run_json(&format!("train f {flag}"))["data"]["rows"].clone();
    assert_eq!(
        [
            count_rows("--skip-invalid"),
            count_rows("--label=3 --classes=0,1,2")
        ],
        [6, 7]
    );
}

#[test]
fn a_range_of_columns_is_a_one_hot_label() {
    let directory = TestDirectory::with_file("f", "1,5,1,0,0\n5,1,0,1,0\n-3,-4,0,0,1\n")
        .add_file("tied", "1,5,1,0,0\n5,1,0,1,1\n-3,-4,0,0,1\n");
    let data = &directory.run_json("train f --label 3-5")["data"];
    assert_eq!(
        [&data["classes"], &data["features"]],
        [&json!(["0", "1", "2"]), &json!(["x(1)", "x(2)"])]
    );
    directory.assert_fails_with(
        "perceptron train tied --label 3-5",
        1,
        &["line 2", "one-hot"],
    );
}

#[test]
fn an_uncalculated_formula_is_an_error_only_in_a_used_cell() {
    let create_workbook_directory =
        |rows: &str| TestDirectory::with_file("f", build_workbook(&[("S", rows)]));
    for (rows, expected) in [
        (
            "a,b,y\n3,=A2 is 3,1\n4,=A3,1\n1,=A4 is 1,-1",
            "row 3, column 2",
        ),
        ("3,3,=B1 is 1\n4,3,1\n1,1,=B3", "row 3, column 3"),
        ("a,b,y\n3,3,1\n1,1,-1\n=A2,=B2,=C2", "row 4, column 1"),
    ] {
        create_workbook_directory(rows).assert_fails_with(
            "perceptron train f --skip-invalid",
            1,
            &[expected, "no calculated value"],
        );
    }
    for (rows, flags) in [
        ("a,b,y,,=SUM(A:A)\n3,3,1\n4,3,1,,=A3\n1,1,-1", ""),
        ("a,b,y\n3,3,1\n4,3,1\n1,1,-1\n\n=SUM(A2:A4)", ""),
        ("a,b,c,y\n3,3,1,1\n4,3,=A3,1\n1,1,2,-1", "--features a,b"),
    ] {
        assert_eq!(
            train(&create_workbook_directory(rows), &format!("f {flags}")),
            json!([[1.0, 1.0], -3.0]),
            "{rows}"
        );
    }
}

#[test]
fn arff_escapes_follow_weka() {
    let file = r"@relation r
        @attribute a real
        @attribute class {'a\tb','atb','\101\'\\'}
        @data
        1,'a\tb'
        2,atb
        3,'A\'\\'";
    assert_eq!(
        TestDirectory::with_file("f", file).run_json("train f")["data"]["classes"],
        json!(["a\tb", "A'\\", "atb"])
    );
}

#[test]
fn the_line_limit_is_exact() {
    let build_csv_with_line_length =
        |length: usize| format!("3,3,1\n{}4,3,1\n1,1,-1\n", " ".repeat(length - 5));
    assert_eq!(read_values(&build_csv_with_line_length(1 << 20)).len(), 6);
    assert_fails_with(
        &build_csv_with_line_length((1 << 20) + 1),
        "line 2 is longer than the limit of 1 MiB",
    );
}

#[test]
fn a_mistyped_first_or_last_row_is_not_skipped() {
    for (file, expected) in [
        ("3.3,1\n4,3,1\n1,1,-1\n0,2,-1\n", "line 1: expected 3 cells"),
        (
            "3 - 2 1\n4 3 1\n1 1 -1\n0 2 -1\n0 1 -1\n",
            "line 1: expected 3 cells",
        ),
        ("O,O,0\n0,1,0\n1,0,0\n1,1,1\n", "line 1, column 1"),
        ("l,yes\n4,yes\n1,no\n0,no\n", "line 1, column 1"),
        ("3,3,1\n4,3,1\n1,1,-1\n0.2.-1\n", "line 4: expected 3 cells"),
    ] {
        assert_fails_with(file, expected);
    }
    assert_eq!(read_values("3,1\n3,3,1\n4,3,1\n1,1,-1\n").len(), 6);
}

#[test]
fn a_column_with_two_plausible_roles_is_ambiguous() {
    for (file, expected) in [
        (
            "(1.5),1\n(2.5),1\n(0.5),-1\n",
            "a point or a negative number",
        ),
        ("(1) +\n(2) +\n(-1) -\n", "a point or a negative number"),
        (
            "X = [[3,3],[4,3],[1,1]]\ny = [1,1,-1]\nw = [0.5,0.2,0.1]",
            "w is a separate list",
        ),
        (
            "X = [[0,0],[0,1],[1,0],[1,1]]\ny_and = [0,0,0,1]\ny_xor = [0,1,1,0]",
            "y_xor or y_and",
        ),
        (
            "a,b,label_a,label_b,label_c\n3,3,1,0,0\n4,3,0,1,0\n1,1,0,0,0\n0,2,0,0,1\n",
            "the label could be",
        ),
        (
            "x1,x2,no,yes\n0,0,1,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n",
            "one-hot encoding",
        ),
        (
            "x1,x2,y\n1 / 2,2,1\n1 / 3,3,0\n2 / 3,1,0\n",
            "expressions such as '1 / 2'",
        ),
        ("(3,3)/10 1\n(4,3)/10 1\n(1,1)/10 -1\n", "'/10'"),
        (
            "x1,x2,y\n2^2,2,1\n½,3,0\n2^3,1,0\n",
            "expressions such as '2^2'",
        ),
    ] {
        assert_fails_with(file, expected);
    }
    assert_eq!(read_values("[1.5],1\n[0.5],-1\n"), [1.5, 0.5]);
    assert_eq!(
        read_values("day,a,y\n2020-01-05,2,1\n2020-01-06,3,0\n"),
        [2.0, 3.0]
    );
}

#[test]
fn a_transposed_table_rejects_a_mix_of_percentages_and_numbers() {
    assert_fails_with("x1,5%,7,2%\nx2,3,3,1\ny,1,1,-1\n", "with and without %");
}

#[test]
fn a_dtype_that_may_change_values_is_rejected() {
    for dtype in ["np.int8", "np.float16"] {
        let file = format!("X = np.array([[300, 3], [1, 1]], dtype={dtype})\ny = [1, -1]");
        assert_fails_with(&file, "code is not evaluated");
    }
}
