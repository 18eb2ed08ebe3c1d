//! The training loop against textbooks, scikit-learn, and independent implementations.

use num_rational::Ratio;
use perceptron::learn::{Dual, Outcome, Run, StepLimit};
use perceptron::types::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::driver::build_setup;
use crate::reference::{
    self, Rows, TIES, build_problem, generate_integers, generate_rows, generate_tenths,
};

fn train_to_completion(sample: &str, options: &str) -> Run {
    Run::train_to_completion(&build_setup(sample, options).problem)
}

fn get_outcome(run: &Run) -> (&'static str, u64, u64, Vec<f64>) {
    (
        run.outcome().unwrap().name(),
        run.counters().epoch,
        run.counters().updates,
        run.selected_weights().as_slice().to_vec(),
    )
}

#[test]
fn li_hang_2_1_goes_update_by_update_as_in_the_book() {
    let mut run = Run::with_tracing(&build_setup("textbook", "").problem);
    let mut steps = Vec::new();
    while run.outcome().is_none() {
        let updates = run.counters().updates + 1;
        run.advance(StepLimit {
            updates,
            ..StepLimit::END_OF_EPOCH
        });
        if let (true, Some(visit), &[w1, w2, b]) = (
            run.counters().updates == updates,
            run.last_visit(),
            run.weights().as_slice(),
        ) {
            steps.push((visit.row + 1, w1, w2, b));
        }
    }
    let table = [
        (1, 3., 3., 1.),
        (3, 2., 2., 0.),
        (3, 1., 1., -1.),
        (3, 0., 0., -2.),
        (1, 3., 3., -1.),
        (3, 2., 2., -2.),
        (3, 1., 1., -3.),
    ];
    assert_eq!(steps, table);
    assert_eq!(run.counters().epoch, 6);
}

#[test]
fn li_hang_2_2_has_alpha_2_0_5() {
    let run = train_to_completion("textbook", "order=restart dual");
    assert_eq!(
        Dual::from_run(&run).unwrap().alpha().collect::<Vec<_>>(),
        [2.0, 0.0, 5.0]
    );
}

#[test]
fn iris_equals_scikit_learn_to_the_last_digit() {
    let run = train_to_completion("iris", "");
    assert_eq!(
        get_outcome(&run),
        (
            "converged",
            679,
            1473,
            vec![7.799999999999906, -10.000000000000105, -12.099999999999973]
        )
    );
    assert_eq!(run.near_tie_count(), 7);
}

#[test]
fn each_outcome_comes_when_it_should() {
    assert_eq!(
        get_outcome(&train_to_completion("xor", "")),
        ("cycle", 1, 4, vec![0.0; 3])
    );
    assert_eq!(
        get_outcome(&train_to_completion("xor", "epochs=3")),
        ("limit", 3, 12, vec![0.0; 3])
    );
    assert_eq!(
        get_outcome(&train_to_completion("textbook", "epochs=9")),
        ("converged", 9, 7, vec![1.0, 1.0, -3.0])
    );
    assert_eq!(
        get_outcome(&train_to_completion("textbook", "max-updates=7")),
        ("limit", 5, 7, vec![1.0, 1.0, -3.0])
    );
    assert_eq!(
        get_outcome(&train_to_completion("textbook", "tolerate=1")),
        ("tolerated", 2, 3, vec![1.0, 1.0, -1.0])
    );
    assert_eq!(
        get_outcome(&train_to_completion("textbook", "rate=1e308")),
        ("overflow", 1, 0, vec![0.0; 3])
    );
}

#[test]
fn a_cycle_that_begins_after_a_thousand_epochs_is_still_found() {
    // Each epoch takes 1 off w until it is 0, and from then on ends where it began.
    let run = Run::train_to_completion(&build_problem(
        &vec![(vec![1.0], 1.0), (vec![1.0], -1.0)],
        "no-bias init=1500,0 max-epochs=9000",
    ));
    let Some(Outcome::Cycle { since }) = run.outcome() else {
        panic!("{:?}", run.outcome())
    };
    assert!(since >= 1500);
    assert_eq!(run.counters().epoch - since, 1);
}

#[test]
fn the_samples_do_what_their_descriptions_say() {
    let blobs = train_to_completion("blobs", "");
    assert!(
        blobs.outcome() == Some(Outcome::Converged)
            && (15..=40).contains(&blobs.counters().updates)
            && blobs.counters().epoch > 3
    );
    assert_eq!(
        train_to_completion("vertical", "").weights().first_unit().w[1],
        0.0
    );
    assert_eq!(
        train_to_completion("noisy", "")
            .outcome()
            .map(Outcome::name),
        Some("cycle")
    );
    assert_eq!(
        train_to_completion("rings", "").outcome(),
        Some(Outcome::Converged)
    );
    assert_ne!(
        train_to_completion("rings", "lift=none").outcome(),
        Some(Outcome::Converged)
    );
    assert_eq!(
        train_to_completion("xor", "lift=quadratic").outcome(),
        Some(Outcome::Converged)
    );
}

#[test]
fn and_at_rate_a_tenth_differs_from_exact_arithmetic_by_one_near_tie() {
    let (float, by_hand) = (
        train_to_completion("and", "rate=0.1 by-hand=false"),
        train_to_completion("and", "rate=0.1"),
    );
    assert_eq!((float.counters().updates, float.near_tie_count()), (8, 1));
    assert_eq!(
        (get_outcome(&by_hand), by_hand.near_tie_count()),
        (("converged", 9, 18, vec![0.3, 0.2, -0.4]), 0)
    );
}

#[test]
fn standardizing_divides_by_the_population_deviation_and_only_centres_a_constant() {
    let problem = build_problem(
        &vec![(vec![1.0, 0.1], -1.0), (vec![5.0, 0.1], 1.0)],
        "standardize",
    );
    assert_eq!(problem.points().values(), [-1.0, 0.0, 1.0, 0.0]);
}

/// These are promised for every release, so a change here breaks users' published results. The values
/// come from a separate implementation of PCG-64 MCG.
#[test]
fn seeded_random_sequences_are_stable() {
    assert_eq!(Rng::new(0, 1).next_permutation(8), [7, 0, 4, 3, 6, 5, 2, 1]);
    assert_eq!(
        build_setup("textbook", "init=random seed=5")
            .problem
            .initial_weights()
            .as_slice()
            .to_vec(),
        [0.2, -0.12, -0.47]
    );
}

#[test]
fn shuffles_and_random_draws_are_uniform() {
    let misclassified_rows: Rows = (0..4).map(|row| (vec![f64::from(row + 1)], 1.0)).collect();
    for order in ["shuffle", "random"] {
        let mut first_row_counts = [0; 4];
        for trial in perceptron::learn::run_trials(
            &build_problem(&misclassified_rows, &format!("order={order} max-updates=1")),
            4000,
            || {},
        ) {
            first_row_counts[trial.result.weights.first_unit().w[0] as usize - 1] += 1;
        }
        // Four standard deviations of the binomial.
        assert!(
            first_row_counts
                .iter()
                .all(|count| (890..1110).contains(count)),
            "{order}: {first_row_counts:?}"
        );
    }
}

proptest! {
    #![proptest_config(crate::build_seeded_config(400))]

    #[test]
    fn the_pocket_is_the_earliest_best_and_the_average_counts_every_visit(rows in generate_rows(generate_integers(), 1..4, 40), tie in select(TIES)) {
        let visits = reference::simulate_visits(&rows, 1.0, tie, true, 5);
        let get_selected_weights = |keep| Run::train_to_completion(&build_problem(&rows, &format!("keep={keep} tie={tie} epochs=5"))).selected_weights().as_slice().to_vec();
        let start = vec![0.0; visits[0].len()];
        let best = [&start].into_iter().chain(&visits).min_by_key(|weights| reference::count_misclassified(weights, &rows, tie));
        prop_assert_eq!(&get_selected_weights("pocket"), best.unwrap());
        let average: Vec<f64> = (0..start.len()).map(|j| visits.iter().map(|weights| weights[j]).sum::<f64>() / visits.len() as f64).collect();
        prop_assert_eq!(get_selected_weights("average"), average);
    }

    #[test]
    fn alpha_equals_that_of_a_loop_over_the_gram_matrix(rows in generate_rows(generate_integers(), 1..4, 30)) {
        let gram: Vec<Vec<f64>> = rows.iter().map(|(a, _)| rows.iter().map(|(b, _)| a.iter().zip(b).map(|(a, b)| a * b).sum()).collect()).collect();
        let (mut alpha, mut b) = (vec![0.0; rows.len()], 0.0);
        for i in (0..8).flat_map(|_| 0..rows.len()) {
            if rows[i].1 * ((0..rows.len()).map(|j| alpha[j] * rows[j].1 * gram[j][i]).sum::<f64>() + b) <= 0.0 {
                (alpha[i], b) = (alpha[i] + 0.5, b + 0.5 * rows[i].1);
            }
        }
        let run = Run::train_to_completion(&build_problem(&rows, "dual rate=0.5 epochs=8"));
        prop_assert_eq!(Dual::from_run(&run).unwrap().alpha().collect::<Vec<_>>(), alpha);
    }

    #[test]
    fn by_hand_equals_rational_arithmetic_and_any_difference_is_a_near_tie(rows in generate_rows(generate_tenths(), 2..3, 25), rate in 1..40i64, lifts: bool) {
        let to_exact_features = |x: &[f64]| {
            let [a, b] = [x[0], x[1]].map(|x| Ratio::new((x * 10.0).round() as i64, 10));
            if lifts { vec![a, b, a * a, a * b, b * b, 1.into()] } else { vec![a, b, 1.into()] }
        };
        let (mut weights, mut update_count) = (vec![Ratio::from(0); if lifts { 6 } else { 3 }], 0);
        for (x, y) in rows.iter().cycle().take(20 * rows.len()).map(|(x, y)| (to_exact_features(x), *y as i64)) {
            if weights.iter().zip(&x).map(|(w, x)| w * x).sum::<Ratio<i64>>() * y <= 0.into() {
                weights.iter_mut().zip(&x).for_each(|(w, x)| *w += Ratio::new(rate * y, 10) * x);
                update_count += 1;
            }
        }
        let options = format!("rate={} epochs=20 lift={}", rate as f64 / 10.0, if lifts { "quadratic" } else { "none" });
        let by_hand = Run::train_to_completion(&build_problem(&rows, &format!("{options} by-hand")));
        prop_assert_eq!(by_hand.counters().updates, update_count);
        prop_assert!(by_hand.weights().as_slice().iter().copied().eq(weights.iter().map(|w| *w.numer() as f64 / *w.denom() as f64)));
        let float = Run::train_to_completion(&build_problem(&rows, &options));
        prop_assert!(float.counters().updates == update_count || float.near_tie_count() > 0);
    }
}
