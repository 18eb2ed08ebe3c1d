//! The fast path skips rows, and must change nothing but the speed.

use perceptron::learn::{Outcome, Run, StepLimit};
use perceptron::types::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::reference::{
    self, Rows, TIES, build_fast_and_plain, build_problem, generate_integers, generate_rows,
    generate_tenths,
};

/// Rows of tenths on either side of a plane, of which a few have the wrong label, and that plane.
fn generate_nearly_separable(rng: &mut Rng, feature_count: usize) -> (Rows, Vec<f64>) {
    let plane: Vec<f64> = (0..=feature_count)
        .map(|_| rng.next_uniform(-1.0, 1.0))
        .collect();
    let mut rows = Rows::new();
    for _ in 0..300 + rng.next_index(100) {
        let x: Vec<f64> = (0..feature_count)
            .map(|_| (rng.next_index(61) as f64 - 30.0) / 10.0)
            .collect();
        let y = reference::score(&plane, &x).signum();
        rows.push((x, y));
    }
    for _ in 0..rng.next_index(12) {
        let row = rng.next_index(rows.len());
        rows[row].1 *= -1.0;
    }
    (rows, plane)
}

fn assert_equals_plain_loop(rows: &Rows, rate: f64, tie: &str, bias: bool) {
    let run = Run::train_to_completion(&build_problem(
        rows,
        &format!("rate={rate:e} tie={tie} no-bias={} epochs=12", !bias),
    ));
    let visits = reference::simulate_visits(rows, rate, tie, bias, 12);
    let last = visits
        .last()
        .cloned()
        .unwrap_or(vec![0.0; rows[0].0.len() + 1]);
    assert_eq!(
        run.weights()
            .as_slice()
            .iter()
            .copied()
            .map(f64::to_bits)
            .collect::<Vec<_>>(),
        last.iter().map(|w| w.to_bits()).collect::<Vec<_>>()
    );
    assert_eq!(
        run.outcome() == Some(Outcome::Overflow),
        visits.len() < 12 * rows.len()
    );
    assert_eq!(
        run.compute_result().errors.misclassified_count,
        reference::count_misclassified(&last, rows, tie)
    );
}

#[test]
fn skipping_rows_changes_no_bit_at_any_row_count_around_its_window() {
    let mut rng = Rng::new(3, 0);
    for (row_count, feature_count) in (1..=70)
        .flat_map(|row_count| [1, 2, 5, 6, 9].map(|feature_count| (row_count, feature_count)))
    {
        let mut generate_row = || {
            (
                (0..feature_count)
                    .map(|_| rng.next_index(21) as f64 / 10.0 - 1.0)
                    .collect(),
                [-1.0, 1.0][rng.next_index(2)],
            )
        };
        assert_equals_plain_loop(
            &(0..row_count).map(|_| generate_row()).collect(),
            0.1,
            "mistake",
            true,
        );
    }
}

const SCALES: &[f64] = &[
    1.0, 1.0, 1.0, 1e-320, 1e-160, 1e-44, 1e-20, 1e-7, 1e7, 1e14, 1e29, 1e39, 1e153, 1e307,
];

proptest! {
    #![proptest_config(crate::build_seeded_config(400))]

    #[test]
    fn skipping_rows_changes_no_bit_through_ties_and_tiny_and_huge_values(
        mut rows in generate_rows(prop_oneof![generate_integers(), generate_tenths(), (-1e-7..1e-7).prop_map(|epsilon| 1.0 + epsilon)], 1..11, 50),
        scales in prop::collection::vec(select(SCALES), 1..3),
        rate in select(SCALES), tie in select(TIES), bias: bool,
    ) {
        rows.iter_mut().flat_map(|(x, _)| x).zip(scales.iter().cycle()).for_each(|(x, scale)| *x *= scale);
        assert_equals_plain_loop(&rows, rate, tie, bias);
    }

    #[test]
    fn skipping_rows_changes_nothing_in_any_run(
        mut rows in generate_rows(prop_oneof![generate_integers(), generate_tenths()], 1..40, 60),
        scale in select(SCALES),
        order in select(&["cyclic", "shuffle", "restart", "random", "batch"][..]),
        keep in select(&["last", "pocket", "average"][..]),
        other in select(&["", "dual", "no-bias init=random", "rate=0.1", "rate=0.1 by-hand"][..]),
        tie in select(TIES),
    ) {
        if !other.contains("by-hand") {
            rows.iter_mut().flat_map(|(x, _)| x).for_each(|x| *x *= scale);
        }
        let options = format!("order={order} keep={keep} tie={tie} epochs=15 {other}");
        // Debug prints every digit, and NaN as equal to itself.
        let [fast, plain] = build_fast_and_plain(|| build_problem(&rows, &options)).map(|problem| {
            let run = Run::train_to_completion(&problem);
            format!("{:?}", (run.counters(), run.outcome(), run.weights(), run.compute_result()))
        });
        prop_assert_eq!(fast, plain);
    }

}

proptest! {
    #![proptest_config(crate::build_seeded_config(150))]

    /// A large start puts most rows far from the boundary, and the wrong labels then drag it over some of them.
    #[test]
    fn a_long_run_in_steps_of_any_size_skips_no_mistake(
        seed: u64,
        feature_count in 1..8usize,
        size in select(&[300.0, 1e3, 3e3, 1e4][..]),
        other in select(&["", "", "rate=0.1", "margin=40", "no-bias", "keep=average", "order=restart", "order=batch", "by-hand"][..]),
        is_traced: bool,
        step in select(&[97, 1000, 100_000][..]),
    ) {
        let (rows, plane) = generate_nearly_separable(&mut Rng::new(seed, 0), feature_count);
        let start: Vec<String> = plane.iter().map(|w| (w * size).round().to_string()).collect();
        let options = format!("init={} epochs=140 {other}", start.join(","));
        let mut runs = build_fast_and_plain(|| build_problem(&rows, &options))
            .map(|problem| if is_traced { Run::with_tracing(&problem) } else { Run::new(&problem) });
        while runs[0].outcome().is_none() {
            let [fast, plain] = runs.each_mut().map(|run| {
                run.advance(StepLimit { visits: run.counters().visits + step, ..StepLimit::END_OF_EPOCH });
                (run.counters(), run.last_visit(), run.selected_weights(), run.near_tie_count())
            });
            prop_assert_eq!(fast, plain);
        }
    }
}

#[test]
fn pixels_train_alike_with_and_without_skipping_even_if_one_is_no_byte() {
    use perceptron::learn::{Problem, Run};
    use perceptron::types::{Dataset, Label, Points, Rng};

    for last_row_offset in [0.0, 0.001, 256.0, -256.0] {
        let mut rng = Rng::new(3, 0);
        let rows = (0..300).map(|row| {
            let offset = if row == 299 { last_row_offset } else { 0.0 };
            let x: Vec<f64> = (0..78)
                .map(|_| rng.next_index(256) as f64 + offset)
                .collect();
            let y = Label::from_is_positive(x[0] + x[20] > x[35] + x[77] + 30.0);
            (x, y)
        });
        let data = Dataset::from_points("test", Points::from_rows(78, rows));
        let [fast, plain] = [true, false].map(|uses_fast_path| {
            let options = crate::driver::parse_learning_options("order=shuffle epochs=30");
            let mut problem = Problem::new(data.clone(), None, options).unwrap();
            problem.uses_fast_path = uses_fast_path;
            Run::train_to_completion(&problem.into()).compute_result()
        });
        assert_eq!(fast, plain);
    }
}
