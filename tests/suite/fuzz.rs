//! Random files and random keys. docs/architecture.md says how to run these for longer.

use std::io::{self, Cursor, Write};

use perceptron::data::Table;
use perceptron::learn::Run;
use perceptron::report::{svg, text};
use perceptron::tui::Input;
use perceptron::tui::keys::Key;
use proptest::prelude::*;
use proptest::sample::select;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::driver::{Driver, NAMED_KEYS, build_setup};
use crate::reference::generate_rows;
use crate::shell::TestDirectory;

const FILES: &[&str] = &[
    "title\nid,a,b,class\n1,3.5,3,yes\n2,4,-3,yes\n3,1,1,no\n",
    "a b y\n1 3,5 3 1\n2 4 -3 1\n3 1 1 0\n",
    r#"{"name":"n","features":["a","b"],"options":{"rate":1},"points":[{"x":[3.5,3],"y":1},{"x":[1,1],"y":-1}]}"#,
    "{\"in\":[1,2],\"output\":[0,1]}\n{\"in\":[3,4],\"output\":[1,0]}\n",
    r#"{"a":{"x":[[1,2],[3,4]],"y":["p","q"]}}"#,
    "X = np.array([[1, 2], [3, 4]]) # two\ny = {'a': (1; 0)}\n",
    "@relation r\n@attribute 'a b' real\n@attribute k {p,q}\n@data\n1,p\n{0 2,1 q}\n3,'q'\n",
    "+1 1:3 3:0.5\n-1 2:1 # c\n+1 1:4 2:2\n",
    "a,k_p,k_q,k_r\n1,1,0,0\n2,0,1,0\n3,0,0,1\n",
    "sky,play\nsun,yes\nrain,no\nsun,yes\n",
    "# a b y\n(1,2) +\n(3,4) -\n",
    r#"{"a":{"0":1,"1":2},"y":{"0":0,"1":1}}"#,
];
const FRAGMENTS: &[&str] = &[
    "", ",", ";", "\t", " ", "\n", "\r", "\"", "#", "[", "]", "{", "}", ":", "null", "[]", "{}",
    "\"y\":", "1", "-", "−", ".", "e999", "1,234", "(", ")", "是", "\u{a0}", "\u{feff}", "?", "１",
    "\n\n", "\"\"", "0",
];
const SCALES: &[f64] = &[1.0, 1.0, 0.0, 5e-324, 1e-200, 1e-9, 1e12, 1e160, 4e307];
const OPTIONS: &[&str] = &[
    "",
    "keep=average",
    "keep=pocket order=random",
    "standardize",
    "no-bias init=random",
    "rate=1e300",
    "kernel=rbf:1",
    "kernel=poly:3 margin=1",
    "order=batch keep=average",
    "margin=2 threshold=1",
    "rate=1e-310 ascii",
];

/// Errors about a whole file or a whole column, which have no line.
const UNLOCATED_ERRORS: &[&str] = &[
    "give one label for each row",
    "must hold one column of labels",
    "each row needs its features and a label",
    "no points",
    "a list without a name",
    "this workbook cannot be read",
    "no visible sheet",
    "this is a binary file",
    "the columns are",
    "with --label",
    "choose the columns with --features",
];

/// Whether `error` gives a line, row or record, or is one of [`UNLOCATED_ERRORS`].
fn is_located(error: &str) -> bool {
    let words: Vec<&str> = error.split([' ', '(']).collect();
    let has_location = words.array_windows().any(|[unit, number]| {
        ["line", "row", "point", "record", "column"].contains(&unit.trim_end_matches('s'))
            && number.starts_with(|char: char| char.is_ascii_digit())
    });
    has_location || UNLOCATED_ERRORS.iter().any(|known| error.contains(known))
}

/// Where to cut, how many characters, and what to put there.
type Edit = (usize, usize, &'static str);

fn generate_edits(length: usize) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..length, 0..4usize, select(FRAGMENTS)), 0..9)
}

fn corrupt_text(text: &str, edits: &[Edit]) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for &(offset, deleted_count, fragment) in edits {
        let offset = offset % (chars.len() + 1);
        chars.splice(
            offset..chars.len().min(offset + deleted_count),
            fragment.chars(),
        );
    }
    String::from_iter(chars)
}

/// The workbook, packed again with one of its parts damaged.
fn corrupt_workbook(workbook: &[u8], part: &str, edits: &[Edit]) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let entry = old.by_index(index).unwrap();
        let name = entry.name().unwrap().to_string();
        let text = io::read_to_string(entry).unwrap();
        let edits = if name.ends_with(part) { edits } else { &[] };
        new.start_file(name, SimpleFileOptions::default()).unwrap();
        new.write_all(corrupt_text(&text, edits).as_bytes())
            .unwrap();
    }
    new.finish().unwrap().into_inner()
}

fn generate_input() -> impl Strategy<Value = Input> {
    let chars: Vec<char> = " nnp.,][Gr+-fww456dvxyXYeeesoqia?HJKLtcu0123<>"
        .chars()
        .collect();
    prop_oneof![
        12 => select(chars).prop_map(|char| Input::Key(Key::Char(char))),
        5 => select(&NAMED_KEYS[..]).prop_map(Input::Key),
        1 => select(&["1 2 -1", "1e308 -1e308 1", "\u{1b}[2J\n", "密度"][..]).prop_map(|text| Input::Paste(text.into())),
        1 => (0..90u16, 0..30u16).prop_map(|at| Input::Drag(at.into())),
        1 => (0..90u16, 0..30u16, any::<bool>()).prop_map(|(x, y, is_right)| Input::Click { at: (x, y).into(), is_right }),
        1 => (30..130u16, 10..45u16).prop_map(|size| Input::Resize(size.into())),
    ]
}

#[test]
fn the_smallest_numbers_can_be_standardized() {
    let directory = TestDirectory::with_file("tiny.csv", "x,y\n5e-324,1\n1e-323,-1\n");
    Driver::open(directory.path("tiny.csv"), "standardize")
        .press("G")
        .assert_state("converged");
}

#[test]
fn a_loss_that_has_overflowed_is_shown_in_the_log() {
    let directory = TestDirectory::with_file("huge.csv", "x,y\n1e160,1\n1e160,-1\n");
    Driver::open(directory.path("huge.csv"), "")
        .resize(120, 40)
        .press("G")
        .assert_state("overflow")
        .assert_contains("inf");
}

proptest! {
    #![proptest_config(crate::build_seeded_config(3_000))]

    #[test]
    fn a_damaged_file_gives_finite_points_or_a_message(file in select(FILES), edits in generate_edits(120)) {
        let text = corrupt_text(file, &edits);
        let resolved = crate::reading::read(&text).map(|resolved| (resolved.data, Table::parse(text.as_bytes(), None).unwrap().row_count));
        match resolved {
            Ok((data, row_count)) => prop_assert!(data.points.values().iter().all(|x| x.is_finite()) && (1..=row_count - data.skipped_rows).contains(&data.points.len())),
            Err(error) => prop_assert!(is_located(&error), "{}", error),
        }
    }

    /// A quote on the last line keeps the whole text from the reader of plain rows.
    #[test]
    fn plain_rows_read_as_any_others_do(edits in generate_edits(90)) {
        let top = "1.25,7,cat\n-3.5,255,dog\n".repeat(4);
        let rest = corrupt_text("10.125,0,cat\n-0.5,256,Dog\n1e3,12,cat\n4,3,dog\n-12345678.1234567,9,cat\n", &edits).replace('"', "");
        let read = |last_line| {
            let text = format!("a,b,class\n{top}{rest}\n1,1,{last_line}\n").replace("\n\n", "\n");
            crate::reading::read(text).map(|chosen| (chosen.data.points, chosen.data.skipped_rows))
        };
        prop_assert_eq!(read("cat"), read("\"cat\""));
    }

    #[test]
    fn a_damaged_file_of_labels_gives_a_label_for_each_row_or_a_message(labels in select(&["class\na\nb\na\n", "[1, 0, 1]", "1 -1 1"][..]), edits in generate_edits(20)) {
        let mut table = Table::parse(b"1,2\n3,4\n5,7\n", None).unwrap();
        match table.add_labels(corrupt_text(labels, &edits).as_bytes(), None) {
            Ok(()) => prop_assert!(table.columns.len() > 2 && table.columns.iter().all(|column| column.len() == 3)),
            Err(error) => prop_assert!(is_located(&format!("{error:#}")), "{:#}", error),
        }
    }
}

proptest! {
    #![proptest_config(crate::build_seeded_config(300))]

    #[test]
    fn a_damaged_xls_file_gives_a_table_or_a_message(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..9)) {
        let mut bytes = include_bytes!("files/textbook.xls").to_vec();
        for (position, byte) in edits {
            *position.get_mut(&mut bytes) = byte;
        }
        match Table::parse_file(&bytes, None, None) {
            Ok(table) => prop_assert!(table.columns.iter().all(|column| column.len() == table.row_count)),
            Err(error) => prop_assert!(is_located(&format!("{error:#}")), "{:#}", error),
        }
    }

    #[test]
    fn a_damaged_workbook_gives_a_table_or_a_message(part in select(&["sheet1.xml", "sharedStrings.xml", "workbook.xml", "styles.xml"][..]), edits in generate_edits(2_000)) {
        let workbook = crate::course::build_workbook(&[("Points", "a,b,class\n3,3,yes\n4,3,yes\n1,1,no")]);
        match Table::parse_file(&corrupt_workbook(&workbook, part, &edits), None, None) {
            Ok(table) => prop_assert!(table.columns.iter().all(|column| column.len() == table.row_count)),
            Err(error) => prop_assert!(is_located(&format!("{error:#}")), "{:#}", error),
        }
    }
}

proptest! {
    #![proptest_config(crate::build_seeded_config(120))]

    #[test]
    fn any_keys_on_any_data_leave_a_screen_with_no_broken_number(
        rows in generate_rows((-4..=4).prop_map(f64::from), 1..4, 9),
        scales in prop::collection::vec(select(SCALES), 1..3),
        options in select(OPTIONS),
        has_third_class in any::<bool>(),
        inputs in prop::collection::vec(generate_input(), 0..60),
    ) {
        let mut rows = rows;
        if has_third_class && !options.contains(['2', '3', ':']) && !options.contains("batch") {
            rows[0].1 = 2.0;
        }
        let build_point = |(x, y): &(Vec<f64>, f64)| serde_json::json!({"x": x.iter().zip(scales.iter().cycle()).map(|(x, scale)| x * scale).collect::<Vec<_>>(), "y": y});
        let directory = TestDirectory::with_file("data.json", serde_json::json!({"points": rows.iter().map(build_point).collect::<Vec<_>>()}).to_string());
        let has_range = scales.iter().all(|&scale| scale < 1e300);
        let options = format!("max-epochs=30 {}", if has_range { options } else { "" });

        let (setup, mut report) = (build_setup(directory.path("data.json"), &options), Vec::new());
        let run = Run::train_to_completion(&setup.problem);
        svg::write_figure(&mut report, &run, setup.loaded.config.display().frame).and_then(|()| text::write_status(&mut std::io::sink(), &run, usize::MAX)).and_then(|()| text::write_errors(&mut std::io::sink(), &run, &run.compute_result(), None)).unwrap();
        let figure = String::from_utf8(report).unwrap();
        prop_assert!(!figure.contains("NaN") && !figure.contains("inf"), "{}", figure);

        let mut driver = Driver::open(directory.path("data.json"), &options);
        for input in inputs {
            // A save under a made-up name would land in the working directory.
            if input == Input::Key(Key::Enter) && (driver.text().contains("save as") || driver.text().contains("Too small")) {
                continue;
            }
            let text = driver.send_input(input).wait(0.13).text();
            prop_assert!(!text.contains("NaN") && !text.contains("(-0,") && !text.contains('\u{1b}'), "{}", text);
        }
    }
}
