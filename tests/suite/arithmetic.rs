//! The default arithmetic against an independent implementation in rational numbers, and how it is selected and reported.

use num_rational::Ratio;
use perceptron::learn::Run;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::driver::{Driver, build_setup};
use crate::reference::TIES;
use crate::shell::TestDirectory;

type Rational = Ratio<i128>;

const EPOCH_COUNT: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Variant {
    Plain,
    Batch,
    Average,
    Quadratic,
    Kernel,
    Threshold,
}

#[derive(Debug)]
struct Case {
    rows: Vec<([Rational; 2], i128)>,
    rate: Rational,
    margin: Rational,
    tie: &'static str,
    variant: Variant,
}

/// The threshold of [`Variant::Threshold`].
const THRESHOLD: Rational = Ratio::new_raw(3, 10);

fn to_f64(value: Rational) -> f64 {
    *value.numer() as f64 / *value.denom() as f64
}

fn dot(a: &[Rational], b: &[Rational]) -> Rational {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Case {
    /// The features that training sees, with 1 for the bias last.
    fn map_features(&self, [a, b]: [Rational; 2]) -> Vec<Rational> {
        match self.variant {
            Variant::Quadratic => vec![a, b, a * a, a * b, b * b, 1.into()],
            _ => vec![a, b, 1.into()],
        }
    }

    fn is_mistake(&self, score: Rational, y: i128, margin: Rational) -> bool {
        match self.tie {
            "positive" if margin == 0.into() => (score >= 0.into()) != (y > 0),
            "negative" if margin == 0.into() => (score > 0.into()) != (y > 0),
            _ => score * y <= margin,
        }
    }

    /// Returns the number of updates, the final weights with the bias last, and the number of misclassified rows.
    fn train(&self) -> (u64, Vec<f64>, usize) {
        let rows: Vec<_> = self
            .rows
            .iter()
            .map(|&(x, y)| (self.map_features(x), y))
            .collect();
        let is_kernel = self.variant == Variant::Kernel;
        let weight_count = if is_kernel {
            rows.len() + 1
        } else {
            rows[0].0.len()
        };
        let bias_index = weight_count - 1;
        let compute_score = |weights: &[Rational], x: &[Rational]| match is_kernel {
            true => {
                rows.iter()
                    .zip(weights)
                    .map(|((row, _), weight)| weight * dot(row, x).pow(3))
                    .sum::<Rational>()
                    + weights[bias_index]
            }
            false => dot(weights, x),
        };
        let mut weights = vec![Rational::from(0); weight_count];
        if self.variant == Variant::Threshold {
            weights[bias_index] = -THRESHOLD;
        }
        let mut sum = vec![Rational::from(0); weight_count];
        let mut update_count = 0;
        for _ in 0..EPOCH_COUNT {
            let epoch_start = weights.clone();
            let mut mistake_count = 0;
            for (index, (x, y)) in rows.iter().enumerate() {
                let scoring_weights = if self.variant == Variant::Batch {
                    &epoch_start
                } else {
                    &weights
                };
                if self.is_mistake(compute_score(scoring_weights, x), *y, self.margin) {
                    mistake_count += 1;
                    let step = self.rate * y;
                    if is_kernel {
                        weights[index] += step;
                    } else {
                        weights
                            .iter_mut()
                            .zip(&x[..bias_index])
                            .for_each(|(weight, x)| *weight += step * x);
                    }
                    if self.variant != Variant::Threshold {
                        weights[bias_index] += step;
                    }
                }
                sum.iter_mut()
                    .zip(&weights)
                    .for_each(|(sum, weight)| *sum += weight);
            }
            update_count += if self.variant == Variant::Batch {
                mistake_count.min(1)
            } else {
                mistake_count
            };
        }
        if self.variant == Variant::Average {
            weights = sum
                .iter()
                .map(|sum| sum / (EPOCH_COUNT * rows.len()) as i128)
                .collect();
        }
        let misclassified = rows
            .iter()
            .filter(|(x, y)| self.is_mistake(compute_score(&weights, x), *y, 0.into()));
        (
            update_count,
            weights.iter().copied().map(to_f64).collect(),
            misclassified.count(),
        )
    }

    fn format_options(&self) -> String {
        let variant = match self.variant {
            Variant::Plain => "",
            Variant::Batch => "order=batch",
            Variant::Average => "keep=average",
            Variant::Quadratic => "lift=quadratic",
            Variant::Kernel => "kernel=poly:3",
            Variant::Threshold => "threshold=0.3",
        };
        format!(
            "rate={} margin={} tie={} epochs={EPOCH_COUNT} {variant}",
            self.rate, self.margin, self.tie
        )
    }
}

fn generate_rational(
    numerators: std::ops::RangeInclusive<i128>,
) -> impl Strategy<Value = Rational> {
    (numerators, select(&[1, 3, 10, 10][..]))
        .prop_map(|(numerator, denominator)| Ratio::new(numerator, denominator))
}

fn generate_case() -> impl Strategy<Value = Case> {
    use Variant::*;
    let row = (
        [generate_rational(-6..=6), generate_rational(-6..=6)],
        select(&[-1, 1][..]),
    );
    let margin = prop_oneof![Just(0.into()), generate_rational(0..=3)];
    let variant = select(&[Plain, Batch, Average, Quadratic, Kernel, Threshold][..]);
    (
        prop::collection::vec(row, 1..9),
        generate_rational(1..=7),
        margin,
        select(TIES),
        variant,
    )
        .prop_map(|(rows, rate, margin, tie, variant)| Case {
            rows,
            rate,
            margin,
            tie,
            variant,
        })
}

proptest! {
    #![proptest_config(crate::build_seeded_config(400))]

    #[test]
    fn a_default_run_equals_rational_arithmetic(case in generate_case()) {
        let points = case.rows.iter().map(|(x, y)| json!({"x": x.map(|value| value.to_string()), "y": *y as i8}));
        let directory = TestDirectory::with_file("a.json", json!({"points": Vec::from_iter(points)}).to_string());
        let run = Run::train_to_completion(&build_setup(directory.path("a.json"), &case.format_options()).problem);
        let result = run.compute_result();
        prop_assert_eq!((run.counters().updates, result.weights.as_slice().to_vec(), result.errors.misclassified_count), case.train());
        prop_assert_eq!(result.near_tie_count, 0);
    }
}

#[test]
fn the_default_is_exact_only_for_small_data_with_short_numbers() {
    let directory = TestDirectory::with_file(
        "limit.csv",
        "x,label\n".to_owned() + &"0.1,1\n0.2,-1\n".repeat(5_000),
    )
    .add_file(
        "large.csv",
        "x,label\n".to_owned() + &"0.1,1\n0.2,-1\n".repeat(5_001),
    )
    .add_file("fraction.csv", "1/3,1\n2,-1\n")
    .add_file("rounded.csv", "0.3333333333333333,1\n2,-1\n")
    .add_file("long.csv", "1234567890123,1\n2,-1\n");
    for (arguments, expected) in [
        ("limit.csv", "exact"),
        ("large.csv", "float"),
        ("large.csv --by-hand", "exact"),
        ("fraction.csv", "exact"),
        ("rounded.csv", "float"),
        ("long.csv", "float"),
        ("and --rate 1/3", "exact"),
        ("and --rate 0.3333333333333333", "float"),
        ("and --init 1234567890123,0,0", "float"),
        ("and --test rounded.json", "exact"),
        ("and --kernel poly:2", "exact"),
        ("and --kernel rbf:1", "float"),
        ("and --standardize", "float"),
        ("and --float", "float"),
        ("and --float --by-hand", "exact"),
        ("and --by-hand --float", "float"),
        ("iris", "float"),
        ("iris --float=false", "exact"),
    ] {
        std::fs::write(
            directory.path("rounded.json"),
            "[[0.3333333333333333, 1, 1]]",
        )
        .unwrap();
        let report = directory.run_json(&format!("train {arguments} --epochs 1 --log none"));
        assert_eq!(report["arithmetic"], expected, "{arguments}");
    }
    directory.assert_fails_with(
        "perceptron train and --by-hand --kernel rbf:1",
        2,
        &["--by-hand", "rbf"],
    );
}

#[test]
fn the_default_does_not_overflow_where_f64_continues() {
    // Each of these outgrows the exact range within its limit.
    let directory =
        TestDirectory::with_file("a.csv", "99999999999,1\n99999999999,2\n99999999999,3\n")
            .add_file("b.csv", "9999,1\n9999,-1\n");
    for arguments in [
        "a.csv --label 2 --rivals all --epochs 20000",
        "b.csv --kernel poly:9 --epochs 20000",
    ] {
        assert_eq!(
            directory.run_json(&format!("train {arguments} --log none"))["outcome"],
            "limit",
            "{arguments}"
        );
    }
}

#[test]
fn scores_that_round_to_one_f64_are_still_compared_exactly() {
    // The classes score 10¹⁸, 10¹⁸ + 1 and 0.
    let directory = TestDirectory::with_file(
        "a.json",
        r#"{"points": [{"x": [1000000000], "y": 2}], "all_classes": [1, 2, 3]}"#,
    );
    let options = "--init 1000000000,0,1000000000,1,0,0";
    assert_eq!(
        directory.run_json(&format!("train a.json {options} --epochs 1"))["updates"],
        0
    );
    assert_eq!(
        directory.run_json(&format!("predict a.json a.json {options} --epochs 0"))["predictions"]
            [0]["class"],
        "2"
    );
}

#[test]
fn a_note_names_the_other_arithmetic_in_every_format() {
    let directory = TestDirectory::with_file("new.txt", "1 0\n");
    for command in ["train and", "train and --log none", "predict and new.txt"] {
        for format in ["text", "json", "csv"] {
            let read_notes = |flags: &str| {
                directory
                    .run_shell(&format!("perceptron {command} --format {format} {flags}"))
                    .err
            };
            assert!(
                read_notes("--rate 0.1").contains("--float"),
                "{command} {format}"
            );
            assert!(
                read_notes("--rate 0.1 --float").contains("--by-hand"),
                "{command} {format}"
            );
            for flags in ["--rate 0.5", "--rate 0.1 --by-hand"] {
                assert!(
                    !read_notes(flags).contains("f64"),
                    "{command} {format} {flags}"
                );
            }
        }
    }
    let long = directory
        .run_shell("perceptron train and --rate 0.1 --init 0,0,1e-300")
        .err;
    assert!(
        long.contains("near tie") && !long.contains("--by-hand"),
        "{long}"
    );
}

#[test]
fn the_printed_weights_misclassify_the_reported_rows() {
    let directory = TestDirectory::new();
    for data in [
        "iris",
        "and --rate 0.1 --float",
        "and --rate 1/3 --tie negative",
        "noisy --rate 1/7 --keep average",
    ] {
        let text = directory.run_expecting_success(&format!("perceptron train {data} --log none"));
        let read_field = |name: &str| {
            text.lines()
                .find_map(|line| line.trim().strip_prefix(name))
                .unwrap()
                .trim()
        };
        let weights = format!(
            "{},{}",
            read_field("weights").trim_matches(['(', ')']),
            read_field("bias")
        );
        let count_misclassified = |flags: &str| -> Value {
            directory.run_json(&format!("train {data} {flags}"))["wrong"].clone()
        };
        assert_eq!(
            count_misclassified(&format!("--init '{weights}' --epochs 0")),
            count_misclassified(""),
            "{text}"
        );
    }
    assert!(
        directory
            .run_expecting_success("perceptron train and --rate 1/3")
            .contains("weights   (1, 2/3)\n  bias      -4/3\n")
    );
}

#[test]
fn check_accepts_a_trace_in_either_arithmetic() {
    let directory = TestDirectory::new();
    for (flag, expected) in [
        ("", json!(["--rate=0.1"])),
        ("--float", json!(["--rate=0.1", "--float"])),
    ] {
        directory.run_expecting_success(&format!("perceptron train and --rate 0.1 {flag} --log updates --format csv | cut -d, -f6-8 > trace.txt"));
        let report = directory.run_json("check and --rate 0.1 --work trace.txt");
        assert_eq!(
            (&report["findings"], &report["matches"][0]["args"]),
            (&json!([]), &expected)
        );
    }
}

#[test]
fn the_settings_show_the_arithmetic_in_effect() {
    Driver::open("and", "")
        .press("s")
        .assert_contains("arithmetic          auto (exact)");
    Driver::open("moons", "")
        .press("s")
        .assert_contains("arithmetic          auto (float)");
    Driver::open("iris", "")
        .press("s")
        .assert_contains("arithmetic          float");
    Driver::open("iris", "")
        .press("u Esc s")
        .assert_contains("arithmetic          exact");
}

#[test]
fn saved_fractions_stay_exact() {
    let directory = TestDirectory::with_file("a.csv", "1/3,1,1\n2,0.5,-1\n");
    Driver::open(directory.path("a.csv"), "rate=1/3 init=1/7,0,0")
        .press("e t")
        .paste("2/9 4 1")
        .press("Enter Esc s Enter")
        .assert_contains("Saved");
    let saved: Value = serde_json::from_str(&directory.read("a.json")).unwrap();
    assert_eq!(saved["options"], json!({"rate": "1/3", "init": "1/7,0,0"}));
    assert_eq!(
        [&saved["points"][0]["x"], &saved["points"][2]["x"]],
        [&json!(["1/3", 1.0]), &json!(["2/9", 4.0])]
    );
    assert_eq!(directory.run_json("train a.json")["arithmetic"], "exact");
}

#[test]
fn an_overflowed_score_is_shown_as_overflow() {
    let directory = TestDirectory::with_file("a.csv", "1e200,1e200,1\n1e200,-1e200,-1\n");
    let text = Driver::open(directory.path("a.csv"), "")
        .press("G")
        .assert_state("overflow")
        .text();
    assert!(!text.contains("NaN") && !text.contains("tie"), "{text}");
}
