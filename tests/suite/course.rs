//! A course's notation, its files, and the commands that check its exercises.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Formula, Workbook};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::shell::TestDirectory;

const TEXTBOOK: &str = "3,3,1\n4,3,1\n1,1,-1\n";

fn get_result(report: &Value) -> Value {
    json!([report["weights"], report["bias"]])
}

/// An xlsx file whose sheets hold these rows. A cell `far` stands in the last corner of its sheet.
pub fn build_workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet
            .set_hidden(*name == "Hidden")
            .set_active(*name == "Data");
        for (row, line) in (0..).zip(rows.lines()) {
            for (column, cell) in (0..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) if cell.is_empty() => continue,
                    Err(_) if cell == "far" => sheet.write(1_048_575, 16_383, 1),
                    Err(_) if cell.starts_with('=') => {
                        let (formula, value) = cell.split_once(" is ").unwrap_or((cell, "0"));
                        sheet.write(row, column, Formula::new(formula).set_result(value))
                    }
                    Err(_) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// An ods file with each row this many times, and then empty cells to the end, as LibreOffice writes them.
fn build_ods(rows: &[&str], repeat_count: usize) -> Vec<u8> {
    let mut content = String::from(r#"<office:document-content><table:table table:name="S">"#);
    for row in rows {
        content += &format!(r#"<table:table-row table:number-rows-repeated="{repeat_count}">"#);
        for cell in row.split(' ') {
            content += &match cell.parse::<f64>() {
                Ok(_) => format!(
                    r#"<table:table-cell office:value-type="float" office:value="{cell}"/>"#
                ),
                Err(_) if cell.starts_with('=') => {
                    format!(r#"<table:table-cell table:formula="of:{cell}"/>"#)
                }
                Err(_) => format!(
                    r#"<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>"#
                ),
            };
        }
        content += r#"<table:table-cell table:number-columns-repeated="1000"/></table:table-row>"#;
    }
    content += r#"<table:table-row table:number-rows-repeated="40000"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#;
    content += "</table:table></office:document-content>";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest/>"),
        ("content.xml", &content),
    ] {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_format_gives_the_books_result() {
    let directory = TestDirectory::with_file("a.xlsx", build_workbook(&[("Points", ",My title\n\n,a,b,class\n,3,3,yes\n,4,3,yes\n,1,1,no"), ("Other", "1,0\n2,1")]))
        .add_file("dense.arff", "% c\n@relation r\n@attribute 'a, b' real\n@attribute b real\n@attribute k {no,'y es'}\n@data\n3, 3, 'y es'\n4,3,\"y es\" % c\n?,1,no\n1,1,no\n")
        .add_file("sparse.arff", "@RELATION r\n@ATTRIBUTE a real\n@ATTRIBUTE b real\n@ATTRIBUTE k{no,yes}\n@DATA\n{0 3, 1 3, 2 yes}\n{0 4,1 3,2 yes}\n{0 1,1 1}\n")
        .add_file("one.svm", "+1 2:3 1:3 # c\n+1 qid:7 1:4 2:3\n-1 1:1 2:1\n")
        .add_file("zero.svm", "1 0:3 1:3\n1 0:4 1:3\n0 0:1 1:1\n")
        .add_file("x.txt", "3 3\n4 3\n1 1\n")
        .add_file("words.txt", "kind\nyes\nyes\nno\n")
        .add_file("titled.txt", "My labels\n\nkind\nyes\nyes\nno\n")
        .add_file("commas.csv", "kind,\nyes,\nyes,\nno,\n")
        .add_file("a.xls", include_bytes!("files/textbook.xls"))
        .add_file("a.ods", build_ods(&["3 3 1", "4 3 1", "1 1 -1"], 1))
        .add_file("third.xlsx", build_workbook(&[("Hidden", "1,0\n2,1"), ("Notes", "Read me"), ("Data", "3,3,=B1 is 1\n4,3,1\n1,1,=-B3 is -1")]))
        .add_file("row.txt", "1 1 -1\n")
        .add_file("ids.csv", "id,label\n1,1\n2,1\n3,0\n")
        .add_file("list.json", "[1, 1, -1]");
    for data in [
        "a.xlsx",
        "dense.arff",
        "sparse.arff",
        "one.svm",
        "zero.svm",
        "x.txt --labels words.txt",
        "a.xls",
        "a.ods",
        "third.xlsx",
        "x.txt --labels titled.txt",
        "x.txt --labels commas.csv",
        "x.txt --labels row.txt",
        "x.txt --labels ids.csv",
        "x.txt --labels list.json",
    ] {
        assert_eq!(
            get_result(&directory.run_json(&format!("train {data}"))),
            json!([[1.0, 1.0], -3.0]),
            "{data}"
        );
    }
    assert_eq!(
        directory.run_json("train a.xlsx --sheet other")["data"]["rows"],
        2
    );
    assert_eq!(
        directory.run_json("train x.txt --labels row.txt --test x.txt --test-labels list.json")["test"]
            ["wrong"],
        0
    );
    directory.assert_fails_with(
        "perceptron train a.xlsx --sheet none",
        1,
        &["Points, Other"],
    );
    directory.assert_fails_with(
        "perceptron train x.txt --labels row.txt --svg row.txt",
        2,
        &["holds the data"],
    );
}

#[test]
fn labels_in_a_separate_file_align_with_the_rows() {
    let train_with_labels = |data: &str, labels: &str| {
        let output = TestDirectory::with_file("x", data)
            .add_file("y", labels)
            .run_shell("perceptron train x --labels y --format json");
        serde_json::from_str(&output.out)
            .map(|report: Value| get_result(&report))
            .map_err(|_| output.err)
    };
    for (data, labels) in [
        (
            "id,a,b\n9,3,3\n4,4,3\n7,1,1\n",
            "id,label\n9,1\n4,1\n7,-1\n",
        ),
        ("a,b\n3,3\n,\n4,3\n1,1\n,\n", "1\n-1\n1\n-1\n"),
        ("3 3\n\n9 9\n4 3\n1 1\n", "1\n-1\n\n1\n-1\n"),
        ("3 3\n\n9 9\n4 3\n1 1\n", "kind\nyes\nno\n\nyes\nno\n"),
        ("3 3\n\n4 3\n\n1 1\n", "1\n1\n-1\n\n"),
        ("3 4 1\n3 3 1\n", "1 1 -1\n"),
    ] {
        assert_eq!(
            train_with_labels(data, labels),
            Ok(json!([[1.0, 1.0], -3.0])),
            "{data}"
        );
    }
    for (data, labels, cause) in [
        (
            "id,a\n1,3\n2,4\n3,1\n",
            "id,label\n1,1\n3,-1\n2,1\n",
            "line 3 has another id",
        ),
        (
            "a,b\n3,3\n4,3\n1,1\n",
            "id,label\n3,-1\n2,1\n1,1\n",
            "out of order",
        ),
        (
            "3 3\n4 3\n1 1\n",
            "1\n-1\n",
            "2 labels, but the data have 3 rows",
        ),
    ] {
        assert!(
            train_with_labels(data, labels).unwrap_err().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn given_weights_classify_new_points_and_an_empty_row_keeps_its_number() {
    let directory = TestDirectory::with_file("new.csv", "a,b\n,\n5,1\n\n,\n1,5\n\n");
    for start in ["1,-1,0", "1,-1 --no-bias", "1,-1,0 --keep average"] {
        assert_eq!(
            directory.run_expecting_success(&format!(
                "perceptron predict textbook new.csv --epochs 0 --format csv --init {start}"
            )),
            "row,score,class\n1,,\n2,4,1\n3,,\n4,-4,-1\n"
        );
    }
}

#[test]
fn a_printed_command_runs_whatever_the_file_is_called() {
    for name in ["-x.csv", "train", "it's mine.csv"] {
        let directory = TestDirectory::with_file(name, TEXTBOOK);
        let report = directory
            .run_expecting_success(&format!("perceptron check --answer 1,1,-3 -- \"{name}\""));
        let command = report
            .lines()
            .find(|line| line.starts_with("  perceptron"))
            .unwrap();
        assert!(
            directory
                .run_expecting_success(command)
                .contains("Converged after 6 epochs"),
            "{command}"
        );
    }
}

#[test]
fn parallel_jobs_complete_when_thread_spawning_fails() {
    let rows = (0..150_000).map(|row| format!("{}.5,{},{}\n", row % 97, row % 13, row % 2));
    let directory = TestDirectory::with_file("a.csv", rows.collect::<String>());
    for command in [
        "train a.csv --epochs 1",
        "trials blobs --runs 4",
        "analyze digits",
    ] {
        // No system has room for such a stack.
        let single_threaded_output = directory.run_expecting_success(&format!(
            "RUST_MIN_STACK=4000000000000000 perceptron {command}"
        ));
        assert_eq!(
            single_threaded_output,
            directory.run_expecting_success(&format!("perceptron {command}"))
        );
    }
}

#[test]
fn a_workbook_that_makes_its_reader_panic_gets_one_plain_error() {
    let mut bytes = include_bytes!("files/textbook.xls").to_vec();
    // A margin's record becomes a list of merged cells, which claims more than it holds.
    bytes[1658] = 0xe5;
    let output = TestDirectory::with_file("a.xls", bytes).run_shell("perceptron train a.xls");
    assert_eq!(output.status, Some(1));
    assert_eq!(
        output.err,
        "error: a.xls: this workbook cannot be read; save it again, or export its table as CSV\n"
    );
}

#[test]
fn an_xls_file_with_a_far_cell_is_refused_before_it_is_unpacked() {
    let mut bytes = include_bytes!("files/textbook.xls").to_vec();
    let cell = bytes
        .windows(4)
        .rposition(|start| start == [0xfd, 0, 10, 0])
        .unwrap();
    bytes[cell + 4..cell + 8].copy_from_slice(&[255, 255, 255, 0]);
    TestDirectory::with_file("a.xls", bytes).assert_fails_with(
        "perceptron train a.xls",
        1,
        &["last filled cell"],
    );
}

#[test]
fn a_broken_or_huge_file_of_any_format_is_refused_with_its_position() {
    for (content, words) in [
        (build_workbook(&[("S", "1,1,0\nfar")]), "limit"),
        (
            build_ods(&["1 1 1 1 1 1", "1 1 1 1 1 0"], 500_000),
            "after decompression",
        ),
        (
            build_ods(&[&format!("1 1 {}", "w".repeat(30_000))], 100_000),
            "after decompression",
        ),
        (
            build_ods(&["3 =A1 1", "4 =A2 0"], 1),
            "row 1, column 2 has no calculated value",
        ),
        (
            build_workbook(&[("S", "a,b,y\n3,=A2,1\n4,=A3,0")]),
            "row 2, column 2 has no calculated value",
        ),
        (b"1 1:1\n-1 99999999:1\n".into(), "limit"),
        (
            b"1 1:1 2:1 3:1\n-1 1:1 1:2\n".into(),
            "line 2 has index 1 twice",
        ),
        (b"1 1:1 2:1 3:1\n-1 1:x\n".into(), "line 2: '1:x'"),
        (
            b"@relation r\n@attribute a real\n@attribute b real\n@data\n1,2,3\n".into(),
            "line 5: it has 3 values",
        ),
    ] {
        TestDirectory::with_file("data", content).assert_fails_with(
            "perceptron train data",
            1,
            &[words],
        );
    }
}

#[test]
fn a_narrower_sparse_test_file_has_zeros() {
    let directory = TestDirectory::with_file("train", "1 1:3 2:3\n1 1:4 2:3\n-1 1:1 2:1\n")
        .add_file("test", "1 1:4\n1 1:2\n");
    assert_eq!(
        directory.run_json("train train --test test")["test"]["wrong"],
        1
    );
}

#[test]
fn text_that_is_named_becomes_a_feature_for_each_value() {
    let directory = TestDirectory::with_file(
        "data.csv",
        "sky,wind,play\nsun,1,yes\nRain,2,no\nrain,1,no\nsun,3,yes\n",
    )
    .add_file("new.csv", "wind,sky\n1,SUN\n1,fog\n1,\n");
    let report = directory.run_json("train data.csv --features sky,wind");
    assert_eq!(
        report["data"]["features"],
        json!(["sky=Rain", "sky=sun", "wind"])
    );
    let rows = directory
        .run_expecting_success("perceptron predict data.csv new.csv --features sky --format csv");
    // Two updates give w = (−1, 1) and b = 0.
    assert_eq!(rows, "row,score,class\n1,1,yes\n2,0,\n3,,\n");
    TestDirectory::with_file("words.csv", "a,b,y\nx,p,no\nz,q,yes\nx,q,yes\n").assert_fails_with(
        "perceptron train words.csv",
        1,
        &["--features=1-2"],
    );
}

#[test]
fn one_hot_columns_are_one_label_and_rest_is_the_other_classes() {
    let directory = TestDirectory::with_file("words.csv", "a,b,kind\n-1,-1,t1\n0,0,t2\n1,1,t3\n")
        .add_file(
            "hot.csv",
            "a,b,t1,t2,t3\n-1,-1,1,0,0\n0,0,0,1,0\n1,1,0,0,1\n",
        );
    let report = directory.run_json("train hot.csv --test hot.csv");
    assert_eq!(
        (&report["data"]["classes"], &report["test"]["wrong"]),
        (&json!(["t1", "t2", "t3"]), &json!(0))
    );
    assert_eq!(
        get_result(&report),
        get_result(&directory.run_json("train words.csv"))
    );
    let signs = TestDirectory::with_file("signs.csv", "-1,-1,1\n0,0,-1\n1,1,-1\n")
        .run_json("train signs.csv");
    assert_eq!(
        get_result(&directory.run_json("train words.csv --classes rest,t1")),
        get_result(&signs)
    );
    for options in [
        "--order batch",
        "--dual",
        "--kernel poly:2",
        "--threshold 1",
    ] {
        directory.assert_fails_with(
            &format!("perceptron train words.csv {options}"),
            1,
            &["two classes", "--classes=t1,t2"],
        );
    }
}

#[test]
fn a_class_of_one_row_beside_two_that_repeat_is_ambiguous() {
    let directory = TestDirectory::with_file(
        "data.csv",
        "a,b,label\n1,2,yes\n7,3,yes\n3,1,yse\n4,4,no\n5,0,no\n",
    );
    directory.assert_fails_with(
        "perceptron train data.csv",
        1,
        &["line 4", "--classes=no,yes\n", "--classes=no,yes,yse\n"],
    );
}

#[test]
fn initial_weights_and_order_accept_course_notation() {
    let directory = TestDirectory::with_file("a.csv", TEXTBOOK);
    let plain = directory
        .run_expecting_success("perceptron train a.csv --init 0,0.5,-1 --order 2,3,1 --no-bias");
    assert!(plain.contains("Initial weights: w = (0, 0.5), b = -1, which is fixed"));
    for options in [
        "--init 'b = -1, w2=0.5' --order '1 2 0' --no-bias",
        "--init '[0 0.5]' --order '(1, 2, 0)' --threshold 1",
    ] {
        let text = directory.run_expecting_success(&format!("perceptron train a.csv {options}"));
        assert_eq!(text.split("Try").next(), plain.split("Try").next());
    }
    for (options, words) in [
        ("--init 1,1,0 --threshold 2", "makes it -2"),
        ("--init w0=1", "w1 to w2"),
        ("--init '0,5 1,5'", "--init"),
        ("--kernel rbf:1 --keep pocket", "--kernel none"),
    ] {
        directory.assert_fails_with(&format!("perceptron train a.csv {options}"), 2, &[words]);
    }
}

#[test]
fn every_visit_is_logged_in_every_format() {
    let directory = TestDirectory::new();
    let csv = directory.run_expecting_success("perceptron train textbook --log rows --format csv");
    assert!(csv.starts_with("epoch,row,x1,x2,y,score,mistake,w1,w2,b,close_call\n1,1,3,3,1,0,1,3,3,1,0\n1,2,4,3,1,22,0,3,3,1,0\n"));
    let visits = &directory.run_json("train textbook --log rows --order batch")["visits"];
    assert_eq!(
        (&visits[1]["weights"], &visits[2]["weights"]),
        (&json!([0.0, 0.0]), &json!([6.0, 5.0]))
    );
    for data in ["three", "moons", "blobs --order batch"] {
        for log in ["none", "epochs", "updates", "rows"] {
            let csv = directory.run_expecting_success(&format!(
                "perceptron train {data} --log {log} --format csv --svg a.svg"
            ));
            let widths: Vec<usize> = csv.lines().map(|line| line.split(',').count()).collect();
            assert!(
                widths.len() > 1 && widths.iter().all(|&width| width == widths[0]),
                "{data} {log}"
            );
            assert!(
                directory
                    .run_expecting_success(&format!("perceptron train {data} --log {log}"))
                    .contains("Converged")
            );
        }
    }
}

#[test]
fn predictions_use_the_runs_own_features_and_keep_names_as_text() {
    let directory =
        TestDirectory::with_file("a.csv", "a,b,kind\n3,3,=cmd\n4,3,=cmd\n1,1,\"a,b\"\n")
            .add_file("new.csv", "b,a\n0,5\n1,1\n");
    assert_eq!(
        directory.run_expecting_success("perceptron predict a.csv new.csv --format csv"),
        "row,score,class\n1,-2,'=cmd\n2,1,\"a,b\"\n"
    );
    for data in [
        "rings --standardize",
        "moons",
        "three --keep average --epochs 50 --by-hand",
    ] {
        let name = data.split(' ').next().unwrap();
        let sample: Value =
            serde_json::from_str(perceptron::data::samples::find_sample(name).unwrap().json)
                .unwrap();
        let predictions = &directory.run_json(&format!("predict {data} {name}"))["predictions"];
        for (point, prediction) in sample["points"]
            .as_array()
            .unwrap()
            .iter()
            .zip(predictions.as_array().unwrap())
        {
            assert_eq!(
                prediction["class"],
                point["y"].to_string().trim_matches('"'),
                "{data}"
            );
        }
    }
}

#[test]
fn generated_rows_lie_on_their_own_side_of_the_saved_target() {
    for shape in ["uniform", "separable"] {
        let data: Value = serde_json::from_str(&TestDirectory::new().run_expecting_success(
            &format!("perceptron generate {shape} --dimensions 3 --points 200 --seed 2"),
        ))
        .unwrap();
        let to_f64 = |value: &Value| value.as_f64().unwrap();
        for point in data["points"].as_array().unwrap() {
            let score: f64 = (0..3)
                .map(|j| to_f64(&point["x"][j]) * to_f64(&data["target"]["weights"][j]))
                .sum();
            assert!(to_f64(&point["y"]) * (score + to_f64(&data["target"]["bias"])) > 0.0);
        }
    }
}

#[test]
fn fresh_trials_find_the_known_error_of_ten_points() {
    let directory = TestDirectory::new();
    directory.run_expecting_success("perceptron generate uniform --points 10 > a.json");
    // Caltech's first homework has about 0.1 for its answer.
    let error =
        directory.run_json("trials a.json --fresh --order random --runs 300")["mean_test_error"]
            .as_f64()
            .unwrap();
    assert!((0.09..0.125).contains(&error), "{error}");
    directory.assert_fails_with(
        "perceptron trials blobs --fresh",
        1,
        &["perceptron generate"],
    );
}

#[test]
fn each_short_help_fits_a_small_window() {
    for command in [
        "", "train", "predict", "check", "analyze", "trials", "generate",
    ] {
        let help = TestDirectory::new()
            .run_expecting_success(&format!("COLUMNS=80 perceptron {command} -h"));
        assert!(
            help.lines().count() <= 24 && help.lines().all(|line| line.len() <= 80),
            "{help}"
        );
    }
}

#[test]
fn a_nominal_value_that_a_sparse_arff_row_omits_is_the_first_declared() {
    let header = "@relation r\n@attribute a real\n@attribute k {5,7}\n@data\n";
    let directory = TestDirectory::with_file("a.arff", format!("{header}{{0 1}}\n{{0 3, 1 7}}\n"));
    assert_eq!(
        directory.run_json("train a.arff")["data"]["classes"],
        serde_json::json!(["5", "7"])
    );
}
