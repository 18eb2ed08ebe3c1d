//! Tests parsing of data files in common formats and dialects.

use perceptron::data::{Inference, ResolvedTable, SchemaOverrides, SchemaResolver, Table};
use perceptron::types::{Label, Points, Rng};

pub fn read_with(
    bytes: impl AsRef<[u8]>,
    overrides: &SchemaOverrides,
) -> Result<ResolvedTable, String> {
    let read = || {
        let table = Table::parse(bytes.as_ref(), overrides.encoding)?;
        let resolver = SchemaResolver {
            table: &table,
            default_name: "test".into(),
            is_bias_fixed: false,
            needs_two_classes: false,
        };
        match resolver.resolve(overrides)? {
            Inference::Resolved(resolved) => Ok(resolved),
            Inference::Ambiguous(schema) => anyhow::bail!("{schema}"),
        }
    };
    read().map_err(|error: anyhow::Error| format!("{error:#}"))
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<ResolvedTable, String> {
    read_with(bytes, &SchemaOverrides::default())
}

fn build_three_points() -> Points {
    Points::from_rows(
        2,
        [
            ([3.5, 3.0], Label::POSITIVE),
            ([4.0, -3.0], Label::POSITIVE),
            ([1.0, 1.0], Label::NEGATIVE),
        ],
    )
}

#[track_caller]
fn assert_three_points(files: &[&str]) {
    for file in files {
        assert_eq!(
            read(file).map(|resolved| (*resolved.data.points).clone()),
            Ok(build_three_points()),
            "{file:?}"
        );
    }
}

#[test]
fn any_separator_and_line_end_give_the_same_points() {
    assert_three_points(&[
        "3.5,3,1\n4,-3,1\n1,1,-1",
        "3.5, 3, +1\r\n4, -3, 1.0\r\n1, 1, -1\r\n",
        "3.5 3 1\r4 -3 1\r1 1 0\r",
        "  3.5   3\t1\n  4   -3\t1\n  1 1\t-1 # the odd one\nq\n",
        "a;b;y\n3,5;3;+\n4;−3;+\n1;1;-\n",
        "\u{feff}\"a\",\"b\",\"y\"\n\"3,5\",\"3\",\"yes\"\n4, \"-3\", \" YES\"\n1,1,No\n",
        "a\tb\tkind\n3.5\t3\ttype 2\n4\t-3\ttype 2\n1\t1\ttype 1\n",
        "a\tb\tkind\n3.5\t3\t2 doors\n4\t-3\t2 doors\n1\t1\t1 door\n",
        "3.5\t3 1\n4\t-3 1\n1\t1 0\n",
        "a,b,y,\n3.5,3,1,\n4,-3,1,\n1,1,-1,\n",
        "3.5,3,caf\u{e9}\n4,-3,CAFE\u{301}\n1,1,bar\n",
        "1\t3.5\t3\n1\t4\t-3\n0\t1\t1\n",
    ]);
}

#[test]
fn text_around_the_data_is_skipped() {
    assert_three_points(&[
        "Lab 2;;\n;;\na;b;class\n3,5;3;yes\n;;\n4;-3;yes\n1;1;no\n",
        "# points\n# a b y\n\n3.5 3 1\n# 9 9 1\n4 -3 1\n1 1 -1\n",
        "sep=;\nDate;2024\na;b;y\ncm;kg;\n3.5;3;1\n4;-3;1\n1;1;0\nEnd;;\n",
        "My three points, spring term\nwidth height label\n3.5 3 1\n4 -3 1\n1 1 -1\n",
        "x,y,colour\n3.5,3,red\n4,-3,red\n1,1,blue\n",
        "```json\n[[3.5,3,1],[4,-3,1],[1,1,-1]]\n```\n",
    ]);
}

#[test]
fn columns_that_leak_the_label_are_ignored() {
    assert_three_points(&[
        "Id,a,b,Species\n1,3.5,3,v\n2,4,-3,v\n3,1,1,s\n",
        "#,a,b,y\n1,3.5,3,1\n2,4,-3,1\n3,1,1,0\n",
        ",a,b,y\n0,3.5,3,1\n1,4,-3,1\n2,1,1,0\n",
        ",0,1,2\n0,3.5,3,1\n1,4,-3,1\n2,1,1,0\n",
        "a b kind\n1 3.5 3 v\n2 4 -3 v\n3 1 1 s\n",
        "编号,密度,含糖率,好瓜\n1,3.5,3,是\n2,4,-3,是\n3,1,1,否\n",
        r#"[{"in":[3.5,3],"output":[0,1]},{"in":[4,-3],"output":[0,1]},{"in":[1,1],"output":[1,0]}]"#,
    ]);
    assert_eq!(
        read("1,3.5,1\n2,4,1\n3,1,0\n").unwrap().data.features.len(),
        2,
        "no header, so no row numbers"
    );
}

#[test]
fn json_is_records_or_columns_wrapped_or_not() {
    assert_three_points(&[
        r#"{"points":[{"x":[3.5,3],"y":1},{"y":1,"x":[4,-3]},{"X":[1,1],"Y":-1}],"features":["class","id"],"options":{"init":[1,1,0]}}"#,
        r#"{"data":{"rows":[[[3.5,3],[1]],[[4,-3],[1]],[[1,1],[0]]]},"version":2}"#,
        r#"{"a":["3.5","4","1"],"b":[3,-3,1],"label":[true,true,false],"names":["p","q"]}"#,
        r#"{"features":[[3.5,3],[4,-3],[1,1]],"labels":[2,2,1]}"#,
        r#"{"columns":["class","a","b"],"index":[0,1,2],"data":[[1,3.5,3],[1,4,-3],[0,1,1]]}"#,
        r#"{"train":[[3.5,3,1],[4,-3,1],[1,1,0]],"test":[[7,7,1],[8,8,0],[9,9,1]]}"#,
        "{\"f\":{\"a\":3.5,\"b\":3},\"s\":\"v\"}\n\n{\"f\":{\"a\":4,\"b\":-3},\"s\":\"v\"}\r\n{\"f\":{\"a\":1,\"b\":1},\"s\":\"s\"}\n",
    ]);
}

#[test]
fn encodings_come_from_a_bom_or_the_flag() {
    let utf16: Vec<u8> = "\u{feff}3.5\t3\t1\n4\t−3\t1\n1\t1\t0\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(*read(utf16).unwrap().data.points, build_three_points());
    let (gbk, ..) = encoding_rs::GBK.encode("3.5,3,1\n4,-3,1\n1,1,0\n# 好瓜\n");
    let error = read(&gbk).err().unwrap();
    assert!(
        error.contains("line 4") && error.contains("--encoding"),
        "{error}"
    );
    assert_eq!(
        *read_with(
            gbk,
            &SchemaOverrides {
                encoding: Some(encoding_rs::GBK),
                ..SchemaOverrides::default()
            }
        )
        .unwrap()
        .data
        .points,
        build_three_points()
    );
}

#[test]
fn rows_with_missing_values_are_counted_and_their_lines_named() {
    let resolved = read_with(
        "a,b,y\r\n?,1,1\r\n3.5,3,1\r\n\r\n9,,1\r\n4,-3,1\r\n#N/A,2,-1\r\n1,1,-1\r\n2,oops,1\r\n2,5,2,1\r\n",
        &SchemaOverrides { skip_invalid: true, ..SchemaOverrides::default() },
    )
    .unwrap();
    assert_eq!(
        (&*resolved.data.points, resolved.data.skipped_rows),
        (&build_three_points(), 5)
    );
    assert_eq!(
        resolved.notes[1].to_string(),
        "skipped 3 rows with a missing value (lines 2, 5, 7); skipped 2 malformed rows (lines 9, 10)"
    );
}

#[test]
fn flags_choose_the_columns_and_the_signs() {
    let overrides = SchemaOverrides {
        label: Some("KIND".into()),
        features: vec!["4".into(), "2-2".into()],
        classes: Some(vec!["Z".into(), "a".into()]),
        ..SchemaOverrides::default()
    };
    let resolved = read_with(
        "kind,p,q,r\na,3,0,3.5\nm,7,0,7\na,-3,0,4\nz,1,0,1\n",
        &overrides,
    )
    .unwrap();
    assert_eq!(
        (&*resolved.data.points, resolved.data.skipped_rows),
        (&build_three_points(), 0)
    );
    assert_eq!(
        resolved.notes[1].to_string(),
        "skipped 1 row of other classes (line 3); ignored 1 column (q: not chosen)"
    );
}

#[test]
fn a_lone_class_is_positive_unless_it_is_a_number_not_above_zero() {
    for (class, label) in [
        ("7", Label::POSITIVE),
        ("\"no\"", Label::POSITIVE),
        ("0", Label::NEGATIVE),
        ("-1", Label::NEGATIVE),
        ("\"-\"", Label::NEGATIVE),
    ] {
        assert_eq!(
            read(format!(r#"[{{"x":[1,2],"y":{class}}}]"#))
                .unwrap()
                .data
                .points
                .y(0),
            label,
            "{class}"
        );
    }
}

#[test]
fn what_is_ambiguous_or_broken_is_refused_with_its_cause() {
    let cases = [
        (
            "a,label\n1,0.5\n2,1.5\n3,2.5\n",
            "label has 3 different values in 3 rows",
        ),
        ("a,b\n1,4\n2,5\n3,6\n", "no column can be the label"),
        (
            "a,b,class\n1,4,\n2,4,\n3,4,\n",
            "class is empty, although it is named like a label",
        ),
        (
            "a,b,y\n\"1,234\",2,1\n12,3,0\n",
            "line 2: 1,234 may have a decimal mark or a thousands separator",
        ),
        ("a;b;y\n0,5;2;1\n1.250;3;0\n", "line 3: 1.250 may have"),
        (
            "1,2,a\n3,4,\"b\n5,6,a\n7,8,b\n",
            "the quote on line 2 is never closed",
        ),
        (
            "[{\"x\":[1,2],\"y\":1},\n{\"x\":[1,",
            "line 2, column 8: the JSON ends unexpectedly",
        ),
        (
            "{\"a\":1,\"y\":1}\n{\"a\":NaN,\"y\":0}",
            "line 2, column 6: not valid JSON",
        ),
        (
            r#"[{"x":[1,2],"y":1},{"x":[1,2,3],"y":0},{"x":[3,2],"y":1}]"#,
            "record 2: expected 2 list items, found 3",
        ),
        (r#"[{"a":1,"a":2,"y":1}]"#, "the key 'a' occurs twice"),
        (
            r#"{"features":["a","b","c"],"points":[{"x":[1,2],"y":1}]}"#,
            "has 3 names",
        ),
        (
            "a,b,y\n5%,1,1\n0.1,2,0\n",
            "a has numbers with and without %",
        ),
        ("a,b,y\n5 kg,1,1\n7 kg,2,0\n", "a has numbers with a unit"),
        (
            "x = [[1, 2, 1],\n ...,\n [3, 4, 0]]",
            "line 2: ... stands for rows",
        ),
        ("x = [[1, 2, 1],\n [3, 4, 0]", "the list ends unexpectedly"),
        (
            r#"{"a":{"0":1,"1":2},"y":{"1":0,"0":1}}"#,
            "number their rows in different ways",
        ),
        (
            "P1\n2 2\n0110\nP1\n2 2\n1001\nP1\n2 2\n1111\n",
            "4 lines are malformed",
        ),
        (
            "a,b,y\n1,?,1\n?,2,0\n3,?,1\n?,4,0\n5,5,1\n6,7,0\n",
            "most rows have a missing value",
        ),
        ("", "no rows of numbers"),
    ];
    for (file, cause) in cases {
        let error = read(file).err().unwrap_or_default();
        assert!(error.contains(cause), "{file:?}: {error:?}");
    }
}

#[test]
fn a_table_past_the_limits_is_refused() {
    let build_row = |column_count| vec!["1"; column_count].join(",");
    assert!(Table::parse(build_row(10_000).as_bytes(), None).is_ok());
    for file in [build_row(10_001), format!("[[{}]]", build_row(10_001))] {
        assert!(read(file).err().unwrap().contains("10000 columns"));
    }
    let sparse = format!("[[{}],{}]", build_row(10_000), vec!["[]"; 6_400].join(","));
    assert!(read(sparse).err().unwrap().contains("64 million cells"));
}

#[test]
fn rows_in_brackets_and_lists_from_code_are_rows() {
    assert_three_points(&[
        "(3.5,3,1)\n(4,-3,1)\n(1,1,-1)\n",
        "kind a b\n(v, 3.5, 3),\n(v, 4, -3),\n(s, 1, 1)\n",
        "(3.5,3) 1\n(4,-3) 1\n(1,1) -1\n",
        "x1 = (3.5, 3), y1 = +1\nx2 = (4, -3), y2 = +1\nx3 = (1, 1), y3 = -1\n",
        "[3.5, 3, 1],\n[4, -3, 1],\n[1, 1, -1]\n",
        "3.5 3 1;\n4 -3 1;\n1 1 -1;\n",
        "[((3.5, 3), 'b'), ((4, -3), 'b'), ((1, 1), 'a'),]",
        "import numpy as np\nX = np.array([[3.5, 3], [4, -3],  # two\n [1, 1]], dtype=float)\ny = np.array([1,\n 1, -1])\n",
        "[[ 3.5  3.  1.]\n [ 4.  -3.  1.]\n [ 1.  1. -1.]]\n",
        "D = [3.5 3 1; 4 -3 1\n 1 1 -1];\n",
        "double d[3][3] = {{3.5, 3, 1}, {4, -3, 1}, {1, 1, 0}};\n",
        "data = {'a': [3.5, 4, 1], 'b': [3, -3, 1], 'label': [True, True, False]}",
        "3,5;3;1\n4;(3,0);1\n1;1;0\n",
    ]);
}

#[test]
fn tables_as_courses_print_them_are_rows() {
    assert_three_points(&[
        "| a | b | y |\n|---|:-:|---|\n| 3.5 | 3 | +1|\n| 4 | -3 | +1|\n| 1 | 1 | -1|\n",
        "+-+-+-+\n|**y**|$x_1$|$x_2$|\n+-+-+-+\n|$+1$|3.5|3|\n|$+1$|4|-3|\n|$-1$|1|1|\n+-+-+-+\n",
        "3.5 & 3 & +1\\\\\n4 & -3 & +1\\\\\n1 & 1 & -1\\\\\n",
        "y\tx\n1\t(3.5, 3)\n1\t(4, -3)\n-1\t(1, 1)\n",
        "| x | y |\n|--|--|\n| (3.5, 3) | + |\n| (4, -3) | + |\n| (1, 1) | - |\n",
        "x,y\n\"[3.5, 3]\",1\n\"[4, -3]\",1\n\"[1, 1]\",0\n",
        "1. (3.5, 3), +1\n2. (4, -3), +1\n3. (1, 1), -1\n",
        "    a  b  y\n7  3.5  3  1\n0  4  -3  1\n5  1  1 -1\n",
        "features,label\n3.5,3,1\n4,-3,1\n1,1,0\n",
        "20\n0.1\n0 0\n0 0\n3.5 3 1\n4 -3 1\n1 1 0\n",
    ]);
    assert_eq!(
        read("age pulse\n63 14 0\n41 13 1\n")
            .unwrap()
            .data
            .features
            .len(),
        2
    );
}

#[test]
fn transposed_tables_are_parsed() {
    assert_three_points(&[
        "X = np.array([[3.5, 4, 1], [3, -3, 1]])\ny = np.array([[1, 1, -1]])\n",
        "T = [1 1 0];\nP = [3.5 4 1; 3 -3 1];\nW = [0 0];\n",
        "X = [3.5 4 1; 3 -3 1]';\ny = [1 1 0]';\n",
        "D = np.array([[3.5, 4, 1], [3, -3, 1], [1, 1, 0]]).T\n",
        "X = [[3.5, 3], [4, -3], [1, 1]]\ny = [[1, 1, -1]]\nw = [0, 1]\n",
        "| x1 | 3.5 | 4 | 1 |\n| x2 | 3 | -3 | 1 |\n| y | + | + | - |\n",
        "x1 3.5 4 1\nx2 3 -3 1\nAND 1 1 0\n",
        "x1 3.5 3 1\nx2 4 -3 1\nx3 1 1 0\n",
    ]);
}

#[test]
fn arff_is_read_as_weka_defines_it() {
    let header =
        "@relation r\n@attribute a real%c\n@attribute day date yyyyMMdd\n@attribute b,numeric\n";
    let build_arff = |classes: &str, rows: &str| {
        format!("{header}@attribute class {classes}\n@data % rows\n{rows}")
    };
    assert_three_points(&[
        &build_arff(
            "{EU NA}",
            "3.5 20240305,,3\tNA% it's, new\n4,20240101,-3,'NA',{1}\n1,?,1,EU,\n?,?,1,EU\n",
        ),
        &build_arff("{'?','a%b'}", "3.5,?,3,'a%b'\n4,?,-3,\"a%b\"\n1,?,1,'?'\n"),
        &build_arff(
            "{2,10}",
            "{0 3.5,2 3,3 10}\n{0 4,2 -3,3 10}, {1.0}\n{0 1,2 1}\n",
        ),
        &build_arff("{a,A}", "1,?,?,a\n3.5,?,3,A\n4,?,-3,A\n1,?,1,a\n"),
    ]);
    let nominal = "@relation r\n@attribute n {1,2}\n@attribute a real\n@attribute class {p,q}\n@data\n1,5,p\n2,6,q\n";
    assert_eq!(read(nominal).unwrap().schema.features, [1]);
    for (rows, cause) in [
        ("1,?,1,p,{2}", "line 7: the row has the weight 2"),
        ("NaN,?,1,p", "line 7: 'NaN' is not among the values that a"),
        ("1,?,1,P", "'P' is not among the values that class"),
    ] {
        let error = read(build_arff("{p,q}", rows)).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn libsvm_may_have_queries_but_not_several_labels() {
    assert_three_points(&["1 qid:1 1:3.5 2:3\n1 qid:1 1:4 2:-3\n-1 qid:2 1:1 2:1\n"]);
    let error = read("1 1:4 2:3\n1,2 1:3 2:3\n").err().unwrap();
    assert!(error.contains("line 2 has several labels"), "{error}");
}

#[test]
fn headers_and_cells_as_other_programs_write_them() {
    assert_three_points(&[
        "# label,a,b\n1,3.5,3\n1,4,-3\n0,1,1\n",
        "tag,a,b,y\n\"#1\",3.5,3,1\n\"#2\",4,-3,1\nc,1,1,0\n",
        "[cm],[kg],y\n3.5,3,1\n4,-3,1\n1,1,0\n",
        "a,b,y\n$3.50,300%,1\n$4,-300%,1\n$1,100%,0\n",
        "3,5 \t 3   yes\n4 \t-3 \tyes\n1 \t1 no\n",
        r#"{"a":{"2":3.5,"0":4,"1":1},"b":{"2":3,"0":-3,"1":1},"label":{"2":1,"0":1,"1":0}}"#,
        r#"{"0":{"0":3.5,"1":4,"2":1},"1":{"0":3,"1":-3,"2":1},"2":{"0":1,"1":1,"2":0}}"#,
        r#"{"0":{"a":3.5,"b":3,"c":1},"1":{"a":4,"b":-3,"c":1},"2":{"a":1,"b":1,"c":0}}"#,
    ]);
    assert_eq!(
        read("# label,a,b\n1,5,0\n1,6,1\n0,1,0\n")
            .unwrap()
            .schema
            .label
            .index,
        0
    );
}

#[test]
fn a_binary_file_is_named_and_no_encoding_is_suggested() {
    for (bytes, name) in [
        (&b"\x1f\x8b\x08\0\0\0\0\0"[..], "(gz)"),
        (b"\x93NUMPY\x01\0v\0", "(NumPy)"),
        (b"MATLAB 5.0 MAT-file\0", "(MATLAB)"),
        (b"\x01\0\x02", "binary file,"),
    ] {
        let error = read(bytes).err().unwrap();
        assert!(
            error.contains(name) && error.contains("CSV") && !error.contains("--encoding"),
            "{error}"
        );
    }
    assert!(
        read("BMI,age,y\n20,30,0\n30,50,1\n").is_ok(),
        "a bitmap begins with BM too"
    );
}

#[test]
fn a_multi_chunk_file_round_trips() {
    let row_count = 150_000;
    let mut text = String::from("a,b,kind\r\n");
    let mut expected = Points::with_capacity(2, row_count);
    for row in 0..row_count {
        // The first column is small integers until late in the file, and the classes first turn up in either order.
        let a = if row < 140_000 {
            (row * 7 % 65_535) as f64 - 32_767.0
        } else {
            row as f64 - 0.5
        };
        let b = -((row % 1_000) as f64) / 8.0;
        let (name, label) = match row % 7 {
            0 | 3 => ("Cat", Label::NEGATIVE),
            5 => (" cat ", Label::NEGATIVE),
            _ => ("DOG", Label::POSITIVE),
        };
        match row {
            60_000 => text += "# a comment\r\n",
            70_000 => text += "\r\n",
            80_000 => text += "1,NA,cat\r\n",
            120_000 => text += "1,2,3,cat\r\n",
            _ => {
                text += &format!("{a},{b},{name}\r\n");
                expected.push([a, b], label);
            }
        }
    }
    let overrides = SchemaOverrides {
        skip_invalid: true,
        ..SchemaOverrides::default()
    };
    let resolved = read_with(&text, &overrides).unwrap();
    assert!(*resolved.data.points == expected);
    let notes = resolved
        .notes
        .iter()
        .map(ToString::to_string)
        .collect::<String>();
    assert!(
        notes.contains("value (line 80002)")
            && notes.contains("malformed row (line 120002)")
            && notes.contains("1 comment"),
        "{notes}"
    );
}

#[test]
fn numbers_of_every_length_in_a_large_file_are_those_of_the_standard_library() {
    let mut rng = Rng::new(3, 0);
    let mut text = String::from("a,label\n");
    let mut expected = Vec::new();
    for row in 0..20_000 {
        let length = 1 + rng.next_index(19);
        let mut number: String = (0..length)
            .map(|_| rng.next_index(10).to_string())
            .collect();
        let point = rng.next_index(length);
        if point > 0 {
            number.insert(point, '.');
        }
        let sign = ["", "-"][rng.next_index(2)];
        let exponent = if row % 9 == 0 { "e-3" } else { "" };
        let number = format!("{sign}{number}{exponent}");
        text += &format!("{number},{}\n", row % 2);
        expected.push(number.parse::<f64>().unwrap());
    }
    assert!(read(&text).unwrap().data.points.values() == expected);
}

#[test]
fn a_file_of_several_megabytes_is_read_whole_and_in_order() {
    let row_count = 300_000;
    let lines = (0..row_count).map(|row| format!("{row}.5,{}\n", row % 2));
    let text = format!("a,label\n{}", lines.collect::<String>());
    assert!(text.len() > 3_000_000);
    let log = crate::shell::TestDirectory::with_file("a.csv", &text).run_expecting_success(
        "perceptron train a.csv --epochs 1 --log rows --format csv | cut -d, -f3",
    );
    let expected = (0..row_count).map(|row| format!("{row}.5"));
    assert!(log.lines().skip(1).eq(expected));
}

#[test]
fn a_list_called_legend_whose_names_repeat_is_a_column() {
    let json = r#"{"a": [1, 2, 5, 7], "b": [0, 1, 0, 1], "legend": ["cat", "cat", "dog", "dog"]}"#;
    let report = crate::shell::TestDirectory::with_file("a.json", json)
        .run_json("train a.json --label legend");
    assert_eq!(report["data"]["positive"], "dog");
}
