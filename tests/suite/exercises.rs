//! Generated exercises, held to independent calculations in integers.

use perceptron::exercise::TopicSet;
use serde_json::{Value, from_value, json};

use crate::shell::TestDirectory;

const SEED_COUNT: u64 = 60;

/// An exercise as its JSON gives it. Each row is (x1, x2, 1) and y.
struct Sample {
    topic: &'static str,
    seed: u64,
    rows: Vec<([f64; 3], f64)>,
    fields: Value,
}

impl Sample {
    fn get_numbers(&self, key: &str) -> Vec<f64> {
        from_value(self.fields[key].clone()).unwrap()
    }

    fn get_bias(&self) -> f64 {
        self.fields["bias"].as_f64().unwrap_or(0.0)
    }

    fn compute_min_signed_score(&self, weights: &[f64]) -> f64 {
        self.rows
            .iter()
            .map(|(x, y)| y * dot(weights, x))
            .fold(f64::INFINITY, f64::min)
    }

    /// Returns the explanation of `text` as an answer, which is empty if it is correct.
    fn grade_text(&self, text: &str) -> Result<String, String> {
        let exercise = TopicSet::find(self.topic)
            .unwrap()
            .select_first(self.seed)
            .generate_exercise();
        Ok(exercise.grade_answer(0, text)?.error.unwrap_or_default())
    }

    fn grade_numbers(&self, numbers: &[f64]) -> String {
        self.grade_text(&format!("{numbers:?}").replace(['[', ']'], ""))
            .unwrap()
    }

    fn assert_answer(&self, expected: &[f64]) {
        assert_eq!(
            self.get_numbers("answer"),
            expected,
            "{} {}",
            self.topic,
            self.seed
        );
        assert_eq!(self.grade_numbers(expected), "");
        let mut incorrect = expected.to_vec();
        incorrect[expected.len() - 1] += 0.01;
        assert_ne!(self.grade_numbers(&incorrect), "");
    }

    fn assert_cause(&self, numbers: &[f64], expected: &str) {
        let message = self.grade_numbers(numbers);
        assert!(
            message.contains(expected),
            "{} {}: {numbers:?}: {message}",
            self.topic,
            self.seed
        );
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn generate_samples(topic: &'static str) -> impl Iterator<Item = Sample> {
    (0..SEED_COUNT).map(move |seed| {
        let mut json = Vec::new();
        TopicSet::find(topic)
            .unwrap()
            .select_first(seed)
            .write_json(&mut json, true)
            .unwrap();
        let dataset: Value = serde_json::from_slice(&json).unwrap();
        let rows = dataset["points"].as_array().unwrap().iter().map(|point| {
            let [x1, x2]: [f64; 2] = from_value(point["x"].clone()).unwrap();
            assert!([x1, x2].iter().all(|x| x.fract() == 0.0 && x.abs() <= 5.0));
            ([x1, x2, 1.0], point["y"].as_f64().unwrap())
        });
        Sample {
            topic,
            seed,
            rows: rows.collect(),
            fields: dataset["exercise"].clone(),
        }
    })
}

#[test]
fn rule_exercises_are_short_and_some_have_a_tie() {
    let mut tie_count = 0;
    for sample in generate_samples("rule") {
        let (mut weights, mut scores) = ([0.0; 3], Vec::new());
        for (x, y) in sample.rows.iter().cycle().take(3 * sample.rows.len()) {
            scores.push(y * dot(&weights, x));
            if y * dot(&weights, x) <= 0.0 {
                weights = [0, 1, 2].map(|index| weights[index] + y * x[index]);
            }
        }
        assert!(
            sample.compute_min_signed_score(&weights) > 0.0 && (3..=5).contains(&sample.rows.len())
        );
        assert!((3..=8).contains(&scores.iter().filter(|&&score| score <= 0.0).count()));
        assert_eq!(sample.get_numbers("answer"), weights);
        tie_count += u64::from(scores[1..].contains(&0.0));
    }
    assert!(
        (SEED_COUNT / 5..SEED_COUNT * 4 / 5).contains(&tie_count),
        "{tie_count}"
    );
}

#[test]
fn boundary_answers_are_the_intercepts() {
    for sample in generate_samples("boundary") {
        let [x1, x2] = [0, 1].map(|axis| -sample.get_bias() / sample.get_numbers("weights")[axis]);
        sample.assert_answer(&[x1, x2]);
        sample.assert_cause(&[-x1, -x2], "Both signs");
        sample.assert_cause(&[x2, x1], "swapped");
        assert_eq!(
            sample.grade_text(&format!("({x1}, 0) (0, {x2})")).unwrap(),
            ""
        );
        assert_eq!(
            sample.grade_text(&format!("x1 = {x1}, x2 = {x2}")).unwrap(),
            ""
        );
        assert!(sample.grade_text(&format!("x2 = {x2}, x1 = {x1}")).is_err());
    }
}

#[test]
fn separate_answers_agree_with_an_exhaustive_search() {
    let range = || (-12..=12).map(f64::from);
    let mut inseparable_count = 0;
    for sample in generate_samples("separate") {
        let mut candidates =
            range().flat_map(|w1| range().flat_map(move |w2| range().map(move |b| [w1, w2, b])));
        let Some(separator) =
            candidates.find(|weights| sample.compute_min_signed_score(weights) > 0.0)
        else {
            assert_eq!(
                (&sample.fields["answer"], sample.grade_text("None")),
                (&json!(null), Ok("".into()))
            );
            sample.assert_cause(&[1.0, 1.0, 1.0], "misclassify");
            inseparable_count += 1;
            continue;
        };
        assert!(sample.compute_min_signed_score(&sample.get_numbers("answer")) > 0.0);
        assert_eq!(sample.grade_numbers(&separator), "");
        assert!(
            sample
                .grade_text("none")
                .unwrap()
                .contains("are linearly separable")
        );
        sample.assert_cause(&separator.map(|weight| -weight), "Reverse every sign");
    }
    assert!(
        (SEED_COUNT / 6..SEED_COUNT / 2).contains(&inseparable_count),
        "{inseparable_count}"
    );
}

#[test]
fn a_row_on_the_boundary_is_not_separated_by_rounding_error() {
    let is_and_gate = |sample: &Sample| {
        sample.fields["question"]
            .as_str()
            .unwrap()
            .contains("the AND gate")
    };
    let sample = generate_samples("separate").find(is_and_gate).unwrap();
    // In f64, 0.1 + 0.2 - 0.3 is above 0.
    sample.assert_cause(&[0.1, 0.2, -0.3], "Row 4 has y = +1 and score 0.");
}

#[test]
fn margin_answers_are_the_least_distance() {
    for sample in generate_samples("margin") {
        let w = sample.get_numbers("weights");
        let score = sample.compute_min_signed_score(&[w[0], w[1], sample.get_bias()]);
        assert!(score > 0.0 && dot(&w, &w).sqrt().fract() == 0.0);
        sample.assert_answer(&[score / dot(&w, &w).sqrt()]);
        sample.assert_cause(&[score], "Divide it by ‖w‖");
    }
}

#[test]
fn bound_answers_follow_from_the_radius_and_the_margin() {
    for sample in generate_samples("bound") {
        let w = sample.get_numbers("weights");
        let score = sample.compute_min_signed_score(&w);
        let squared_radius = sample
            .rows
            .iter()
            .map(|(x, _)| dot(x, x) - 1.0)
            .fold(0.0, f64::max);
        let squared_margin = score * score / dot(&w, &w);
        assert!(score > 0.0);
        sample.assert_answer(&[
            squared_radius,
            squared_margin,
            squared_radius * dot(&w, &w) / (score * score),
        ]);
        sample.assert_cause(&[squared_radius, score * score, 1.0], "Divide it by ‖w‖²");
    }
}

#[test]
fn dual_and_kernel_answers_are_sums_over_the_rows() {
    let sum_terms = |sample: &Sample, term: &dyn Fn(&[f64]) -> f64| {
        dot(
            &sample.get_numbers("counts"),
            &Vec::from_iter(sample.rows.iter().map(|(x, y)| y * term(x))),
        )
    };
    for sample in generate_samples("dual") {
        let [w1, w2, b] = [0, 1, 2].map(|index| sum_terms(&sample, &|x| x[index]));
        sample.assert_answer(&[w1, w2, b]);
        if w1 != w2 {
            sample.assert_cause(&[b, w1, w2], "bias first");
        }
    }
    for sample in generate_samples("kernel") {
        let query = sample.get_numbers("x");
        let [unsquared, score] =
            [1, 2].map(|degree| sum_terms(&sample, &|x| (dot(x, &query) + 1.0).powi(degree)));
        sample.assert_answer(&[score]);
        if unsquared != score {
            sample.assert_cause(&[unsquared], "without the square");
        }
    }
}

#[test]
fn multiclass_answers_update_the_true_and_the_predicted_class() {
    for sample in generate_samples("multiclass") {
        let w: [[f64; 2]; 3] = from_value(sample.fields["weights"].clone()).unwrap();
        let mut units =
            [0, 1, 2].map(|class| [w[class][0], w[class][1], sample.get_numbers("bias")[class]]);
        let (x, y) = sample.rows[sample.fields["row"].as_u64().unwrap() as usize - 1];
        let scores = units.map(|unit| dot(&unit, &x));
        let predicted = (0..3)
            .find(|&class| {
                scores
                    .iter()
                    .filter(|&&score| score < scores[class])
                    .count()
                    == 2
            })
            .unwrap();
        assert_ne!(predicted, y as usize - 1);
        (0..3).for_each(|index| units[y as usize - 1][index] += x[index]);
        sample.assert_cause(units.as_flattened(), "Only the true class");
        (0..3).for_each(|index| units[predicted][index] -= x[index]);
        sample.assert_answer(units.as_flattened());
    }
}

/// Teachers distribute seeds, so the numbers in these snapshots must never change.
#[test]
fn a_seed_keeps_its_exercises() {
    let directory = TestDirectory::new();
    insta::assert_snapshot!(
        directory.run_expecting_success("perceptron generate exercise --seed 7")
    );
    insta::assert_snapshot!(directory.run_expecting_success(
        "perceptron generate exercise --topic all --seed 7 --format markdown --key"
    ));
}

#[test]
fn a_worksheet_reveals_neither_its_seed_nor_the_number_of_visits() {
    let directory = TestDirectory::new();
    for seed in 987_654_321..987_654_326 {
        let command = format!("perceptron generate exercise --seed {seed} --format markdown");
        let worksheet = directory.run_expecting_success(&command);
        assert_eq!(
            worksheet
                .lines()
                .filter(|line| line.ends_with("|  |  |"))
                .count(),
            20
        );
        assert!(!worksheet.contains("98765") && !worksheet.contains("has no mistake, so"));
    }
}

#[test]
fn an_exercise_loads_as_a_dataset_and_invalid_flags_are_usage_errors() {
    let directory = TestDirectory::new();
    for (topic, row_count) in [("margin", 4), ("multiclass", 3)] {
        let command =
            format!("perceptron generate exercise --topic {topic} --key | perceptron train - 2>&1");
        let output = directory.run_expecting_success(&command);
        assert!(
            output.contains(&format!("{row_count} rows, 2 features")) && !output.contains("note:"),
            "{output}"
        );
    }
    for (arguments, word) in [
        ("exercise --points 9", "only --seed"),
        ("exercise --topic all", "markdown"),
        ("xor --key", "generate exercise"),
    ] {
        directory.assert_fails_with(&format!("perceptron generate {arguments}"), 2, &[word]);
    }
}
