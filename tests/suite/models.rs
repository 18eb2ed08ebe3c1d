//! The margin, the batch, many classes and kernels, each against a plain loop of its own.

use std::sync::Arc;

use perceptron::learn::{Dual, Problem, Run, SeekTarget, StepLimit, Timeline};
use perceptron::types::{Classes, Dataset, Label, Points, Rng};
use proptest::prelude::*;
use proptest::sample::select;

use crate::driver::{build_setup, parse_learning_options};
use crate::reference::{
    Rows, TIES, build_fast_and_plain, build_problem, generate_integers, generate_rows,
    generate_tenths, is_mistake, score,
};

const MARGINS: &[f64] = &[0.0, 0.0, 1.0, 0.3];
const EPOCH_COUNT: usize = 6;

fn add_scaled_row(weights: &mut [f64], step: f64, x: &[f64]) {
    for j in 0..x.len() {
        weights[j] += step * x[j];
    }
    weights[x.len()] += step;
}

fn needs_update(score: f64, y: f64, tie: &str, margin: f64) -> bool {
    if margin > 0.0 {
        y * score <= margin
    } else {
        is_mistake(score, y, tie)
    }
}

fn generate_any_rows() -> impl Strategy<Value = Rows> {
    let pixels = any::<u8>().prop_map(f64::from);
    prop_oneof![
        generate_rows(generate_integers(), 1..4, 12),
        generate_rows(generate_tenths(), 1..20, 40),
        generate_rows(pixels, 1..40, 40)
    ]
}

fn build_multiclass_problem(rows: &Rows, labels: &[u8], class_count: u8, options: &str) -> Problem {
    let rows = rows
        .iter()
        .zip(labels)
        .map(|((x, _), &y)| (x.clone(), Label(y % class_count)));
    let points = Points::from_rows(rows.clone().next().unwrap().0.len(), rows);
    let classes = Classes(
        (0..class_count)
            .map(|class| Some(class.to_string().as_str().into()))
            .collect(),
    );
    Problem::new(
        Dataset {
            classes,
            ..Dataset::from_points("test", points)
        },
        None,
        parse_learning_options(options),
    )
    .unwrap()
}

/// The rivals that beat class `y`, with the best first.
fn find_outscoring_classes(scores: &[f64], y: usize, tie: &str, margin: f64) -> Vec<usize> {
    let mut rivals: Vec<usize> = (0..scores.len()).filter(|&k| k != y).collect();
    rivals.retain(|&k| match tie {
        _ if margin > 0.0 => scores[y] - scores[k] <= margin,
        _ if scores[k] != scores[y] => scores[k] > scores[y],
        "negative" => k < y,
        "positive" => k > y,
        _ => true,
    });
    if tie == "positive" {
        rivals.reverse();
    }
    rivals.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).unwrap());
    rivals
}

fn evaluate_kernel(name: &str, a: &[f64], b: &[f64]) -> f64 {
    let base = a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b) + 1.0;
    let distance = a
        .iter()
        .zip(b)
        .fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b));
    if name == "poly:3" {
        base * base * base
    } else {
        libm::exp(-distance / 4.5)
    }
}

proptest! {
    #![proptest_config(crate::build_seeded_config(300))]

    #[test]
    fn a_margin_updates_the_rows_within_it(rows in generate_any_rows(), tie in select(TIES), margin in select(MARGINS)) {
        let mut weights = vec![0.0; rows[0].0.len() + 1];
        for (x, y) in rows.iter().cycle().take(EPOCH_COUNT * rows.len()) {
            if needs_update(score(&weights, x), *y, tie, margin) {
                add_scaled_row(&mut weights, 0.1 * y, x);
            }
        }
        let run = Run::train_to_completion(&build_problem(&rows, &format!("rate=0.1 tie={tie} margin={margin} epochs={EPOCH_COUNT}")));
        prop_assert_eq!(run.weights().as_slice(), &weights[..]);
        prop_assert_eq!(run.compute_errors().misclassified_count, crate::reference::count_misclassified(&weights, &rows, tie));
    }

    #[test]
    fn a_batch_makes_one_update_from_an_epochs_mistakes(rows in generate_any_rows(), tie in select(TIES), margin in select(MARGINS)) {
        let mut weights = vec![0.0; rows[0].0.len() + 1];
        let mut average = weights.clone();
        let mut alpha = vec![0; rows.len()];
        for _ in 0..EPOCH_COUNT {
            let mut gradient = vec![0.0; weights.len()];
            for (row, (x, y)) in rows.iter().enumerate() {
                if needs_update(score(&weights, x), *y, tie, margin) {
                    add_scaled_row(&mut gradient, *y, x);
                    alpha[row] += 1;
                }
            }
            for j in 0..weights.len() {
                weights[j] += 0.1 * gradient[j];
                average[j] += weights[j] / EPOCH_COUNT as f64;
            }
        }
        let run = Run::train_to_completion(&build_problem(&rows, &format!("order=batch dual keep=average rate=0.1 tie={tie} margin={margin} epochs={EPOCH_COUNT}")));
        prop_assert_eq!(run.weights().as_slice(), &weights[..]);
        prop_assert_eq!(Dual::from_run(&run).unwrap().update_counts, &alpha[..]);
        prop_assert!(run.selected_weights().as_slice().iter().zip(average).all(|(item, plain)| (item - plain).abs() < 1e-9));
    }

    #[test]
    fn the_true_class_gains_and_its_rivals_lose(
        rows in generate_any_rows(), labels in prop::collection::vec(any::<u8>(), 40), class_count in 3..7u8,
        tie in select(TIES), margin in select(MARGINS), updates_all_rivals in any::<bool>(),
    ) {
        let mut weights = vec![vec![0.0; rows[0].0.len() + 1]; class_count.into()];
        let labelled = rows.iter().zip(&labels).map(|((x, _), y)| (x, usize::from(y % class_count)));
        for (x, y) in labelled.clone().cycle().take(EPOCH_COUNT * rows.len()) {
            let scores: Vec<f64> = weights.iter().map(|item| score(item, x)).collect();
            let outscoring_classes = find_outscoring_classes(&scores, y, tie, margin);
            for &rival in outscoring_classes.iter().take(if updates_all_rivals { 9 } else { 1 }) {
                add_scaled_row(&mut weights[rival], -0.5, x);
            }
            if !outscoring_classes.is_empty() {
                add_scaled_row(&mut weights[y], 0.5, x);
            }
        }
        let misclassified_count = labelled.filter(|&(x, y)| !find_outscoring_classes(&weights.iter().map(|item| score(item, x)).collect::<Vec<_>>(), y, tie, 0.0).is_empty()).count();
        let options = format!("rate=0.5 tie={tie} margin={margin} rivals={} epochs={EPOCH_COUNT}", if updates_all_rivals { "all" } else { "best" });
        let [fast, plain] = build_fast_and_plain(|| build_multiclass_problem(&rows, &labels, class_count, &options).into()).map(|problem| Run::train_to_completion(&problem).compute_result());
        prop_assert_eq!((fast.weights.as_slice(), fast.errors.misclassified_count), (&weights.concat()[..], misclassified_count));
        prop_assert_eq!(fast, plain);
    }

    #[test]
    fn estimating_the_classes_scores_changes_nothing_that_tracing_records(
        mut rows in prop_oneof![generate_any_rows(), generate_rows(select(&[0.0, 0.1, 0.3][..]), 1..12, 40)],
        labels in prop::collection::vec(any::<u8>(), 40), count in 3..12u8,
        order in select(&["cyclic", "shuffle"][..]),
        other in select(&["", "by-hand", "margin=0.1", "rivals=all tie=negative", "keep=average"][..]),
        step in select(&[3, 1000][..]),
        scale in select(&[1.0, 1.0, 1.0, 1e-44, 1e-20, 1e14, 1e39][..]),
    ) {
        if other != "by-hand" {
            rows.iter_mut().flat_map(|(x, _)| x).for_each(|x| *x *= scale);
        }
        let options = format!("rate=0.1 order={order} epochs={EPOCH_COUNT} {other}");
        let mut runs = build_fast_and_plain(|| build_multiclass_problem(&rows, &labels, count, &options).into()).map(|problem| Run::with_tracing(&problem));
        while runs[0].outcome().is_none() {
            let [fast, plain] = runs.each_mut().map(|run| {
                run.advance(StepLimit { visits: run.counters().visits + step, ..StepLimit::END_OF_EPOCH });
                let update = run.last_update().map(|update| update.visit);
                (run.counters(), run.last_visit(), update, run.selected_weights(), run.near_tie_count())
            });
            prop_assert_eq!(fast, plain);
        }
    }

    #[test]
    fn a_kernels_score_is_summed_over_the_updates_in_order(rows in generate_any_rows(), name in select(&["poly:3", "rbf:1.5"][..]), tie in select(TIES)) {
        let mut updates: Vec<usize> = Vec::new();
        let mut bias = 0.0;
        let mut run = Run::with_tracing(&build_problem(&rows, &format!("kernel={name} rate=0.1 tie={tie} epochs=3")));
        for row in (0..rows.len()).cycle().take(3 * rows.len()) {
            let (x, y) = &rows[row];
            let score = updates.iter().fold(0.0, |sum, &u| sum + 0.1 * rows[u].1 * evaluate_kernel(name, &rows[u].0, x)) + bias;
            run.advance(StepLimit { visits: run.counters().visits + 1, ..StepLimit::END_OF_EPOCH });
            prop_assert_eq!(run.last_visit().unwrap().score, score);
            if is_mistake(score, *y, tie) {
                updates.push(row);
                bias += 0.1 * y;
            }
        }
        prop_assert_eq!(run.counters().updates, updates.len() as u64);
    }

    #[test]
    fn a_near_tie_is_counted_wherever_exact_decimals_decide_otherwise(
        rows in generate_rows(generate_tenths(), 1..3, 6), labels in prop::collection::vec(any::<u8>(), 6), class_count in 2..5u8,
        options in select(&["", "margin=0.1", "rivals=all tie=negative", "order=batch"][..]),
    ) {
        let class_count = if options == "order=batch" { 2 } else { class_count };
        let [rounded, exact] = ["", "by-hand"].map(|extra_options| Run::train_to_completion(&Arc::new(build_multiclass_problem(&rows, &labels, class_count, &format!("rate=0.1 epochs=20 {options} {extra_options}")))).compute_result());
        let is_same = rounded.weights.as_slice().iter().zip(exact.weights.as_slice()).all(|(a, b)| (a - b).abs() < 1e-9);
        prop_assert!(is_same && rounded.errors.misclassified_count == exact.errors.misclassified_count || rounded.near_tie_count > 0);
    }
}

#[test]
fn a_scan_through_many_correct_rows_misses_no_mistake_between_three_classes() {
    let mut rng = Rng::new(5, 0);
    let mut generate_number = || rng.next_uniform(-3.0, 3.0);
    let rows: Rows = (0..1000)
        .map(|_| {
            (
                vec![generate_number(), generate_number(), generate_number()],
                1.0,
            )
        })
        .collect();
    let find_argmax = |x: &[f64]| (0..3).max_by(|&a, &b| x[a].total_cmp(&x[b])).unwrap() as u8;
    let labels: Vec<u8> = rows.iter().map(|(x, _)| find_argmax(x)).collect();
    let [fast, plain] =
        build_fast_and_plain(|| build_multiclass_problem(&rows, &labels, 3, "epochs=30").into())
            .map(|problem| {
                let run = Run::train_to_completion(&problem);
                (run.counters(), run.compute_result())
            });
    assert!(plain.0.updates < plain.0.visits / 20);
    assert_eq!(fast, plain);
}

#[test]
fn shuffle_once_keeps_one_order_for_each_seed() {
    let orders = [1, 2].map(|seed| {
        let mut run = Run::with_tracing(
            &build_setup("noisy", &format!("order=shuffle-once seed={seed}")).problem,
        );
        let get_visited_row = |visits| {
            run.advance(StepLimit {
                visits,
                ..StepLimit::END_OF_EPOCH
            });
            run.last_visit().unwrap().row
        };
        (1..=112).map(get_visited_row).collect::<Vec<usize>>()
    });
    assert_eq!(orders[0][..56], orders[0][56..]);
    assert!(orders[0] != orders[1] && (0..56).all(|row| orders[0].contains(&row)));
}

#[test]
fn seeking_equals_replaying_for_every_model() {
    for (sample, options) in [
        ("noisy", "margin=5 keep=pocket"),
        ("noisy", "order=batch keep=average"),
        ("noisy", "order=shuffle-once"),
        ("noisy", "kernel=poly:2 order=shuffle"),
        ("three", "margin=1e6 rivals=all keep=average"),
    ] {
        let problem = build_setup(sample, &format!("{options} epochs=3000")).problem;
        let mut timeline = Timeline::new(&problem);
        for visits in [120_000, 17, 90_001, 90_000, 56, 33_333] {
            timeline.seek(SeekTarget::Visit(visits));
            while timeline.seek_target().is_some() {
                timeline.advance_seek();
            }
            let mut direct_run = Run::with_tracing(&problem);
            while direct_run.counters().visits < visits {
                direct_run.advance(StepLimit {
                    visits,
                    ..StepLimit::END_OF_EPOCH
                });
            }
            let get_state = |run: &Run| {
                (
                    run.counters(),
                    run.compute_result(),
                    run.last_visit(),
                    run.epoch_mistake_count(),
                    run.weights().clone(),
                )
            };
            assert_eq!(
                get_state(timeline.run()),
                get_state(&direct_run),
                "{options}"
            );
        }
    }
}

#[test]
fn every_model_stops_at_its_last_finite_weights() {
    for (sample, options) in [
        ("three", "rate=1e307"),
        ("blobs", "order=batch rate=1e306"),
        ("blobs", "kernel=poly:100 rate=1e200"),
    ] {
        let run = Run::train_to_completion(&build_setup(sample, options).problem);
        assert_eq!(run.outcome().unwrap().name(), "overflow", "{options}");
        assert!(run.weights().max_abs().is_finite());
    }
}
