//! Seeking gives the same run as training straight through, bit for bit.

use perceptron::data::generate::{GeneratorConfig, Shape};
use perceptron::learn::{Dual, Problem, Run, SeekTarget, StepLimit, Timeline};
use perceptron::types::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::driver::parse_learning_options;
use crate::reference::{build_problem, generate_rows, generate_tenths};

fn seek(timeline: &mut Timeline, target: SeekTarget) -> &Run {
    timeline.seek(target);
    while timeline.seek_target().is_some() {
        timeline.advance_seek();
    }
    timeline.run()
}

/// Debug prints every digit of a float.
fn get_state(run: &Run) -> String {
    format!(
        "{:?}",
        (
            run.counters(),
            run.weights(),
            run.selected_weights(),
            run.epoch_mistake_count(),
            run.near_tie_count(),
            run.outcome(),
            Dual::from_run(run).unwrap().update_counts
        )
    )
}

fn train_directly_to(problem: &std::sync::Arc<Problem>, visits: u64) -> Run {
    let mut run = Run::new(problem);
    while run.counters().visits < visits {
        run.advance(StepLimit {
            visits,
            updates: u64::MAX,
        });
    }
    run
}

fn build_noisy_problem(point_count: usize, options: &str) -> std::sync::Arc<Problem> {
    let data = GeneratorConfig {
        shape: Shape::Separable,
        points: point_count,
        dimensions: 2,
        margin: Some(0.0),
        noise: 0.1,
        seed: 1,
    }
    .generate();
    Problem::new(data, None, parse_learning_options(options))
        .unwrap()
        .into()
}

#[test]
fn seeking_equals_replaying_through_checkpoints_in_every_order() {
    for order in ["cyclic", "shuffle", "restart", "random"] {
        for keep in ["last", "pocket", "average"] {
            let epochs = if matches!(order, "restart" | "random") {
                12_000
            } else {
                900
            };
            let problem = build_noisy_problem(
                700,
                &format!("dual order={order} keep={keep} epochs={epochs}"),
            );
            let mut timeline = Timeline::new(&problem);
            let (start_bytes, end) = (
                Timeline::new(&build_noisy_problem(700, "epochs=1")).memory_bytes(),
                seek(&mut timeline, SeekTarget::End).counters(),
            );
            assert!(
                timeline.memory_bytes() > start_bytes,
                "{order} {keep} left no checkpoint"
            );
            for visits in [end.visits - 1, end.visits / 3, end.visits] {
                assert_eq!(
                    get_state(seek(&mut timeline, SeekTarget::Visit(visits))),
                    get_state(&train_directly_to(&problem, visits)),
                    "{order} {keep}"
                );
            }
        }
    }
}

#[test]
fn a_long_run_keeps_its_checkpoints_bounded_and_recalls_its_first_epochs() {
    let problem = build_noisy_problem(500, "dual epochs=60000");
    let mut timeline = Timeline::new(&problem);
    seek(&mut timeline, SeekTarget::End);
    assert!(
        timeline.memory_bytes() < 129 * 3_000,
        "{} bytes",
        timeline.memory_bytes()
    );
    assert_eq!(timeline.epoch(7), None);
    while timeline.replay_epochs(1..=20) {}
    assert_eq!(
        &timeline.epoch(7).unwrap().weights,
        train_directly_to(&problem, 7 * 500).weights()
    );
}

#[test]
fn an_epoch_of_costly_rows_gets_its_errors_in_several_slices() {
    let mut rng = Rng::new(5, 0);
    let mut text: String = (0..100).map(|feature| format!("x{feature},")).collect();
    text += "label\n";
    for row in 0..2_500 {
        text.extend((0..100).map(|_| format!("{},", rng.next_index(10))));
        text += &format!("c{}\n", row % 100);
    }
    let data = crate::reading::read(&text).unwrap().data;
    let problem = Problem::new(data, None, parse_learning_options("epochs=1"))
        .unwrap()
        .into();
    let mut timeline = Timeline::new(&problem);
    let expected_errors = seek(&mut timeline, SeekTarget::End).compute_errors();
    assert!(timeline.replay_epochs(1..=1));
    assert_eq!(timeline.epoch(1).unwrap().errors, None);
    while timeline.replay_epochs(1..=1) {}
    assert_eq!(timeline.epoch(1).unwrap().errors, Some(expected_errors));
    assert!(expected_errors.misclassified_count > 1_000);
}

proptest! {
    #![proptest_config(crate::build_seeded_config(200))]

    #[test]
    fn any_sequence_of_seeks_reaches_the_state_of_a_direct_run(
        rows in generate_rows(generate_tenths(), 1..4, 20),
        order in select(&["cyclic", "shuffle", "restart", "random", "reversed"][..]),
        keep in select(&["last", "pocket", "average"][..]),
        stop in select(&["max-epochs=6", "max-updates=9", "epochs=5", "max-epochs=9 by-hand", "max-epochs=4 init=random"][..]),
        targets in prop::collection::vec(prop_oneof![(0..200u64).prop_map(SeekTarget::Visit), (0..40u64).prop_map(SeekTarget::Update), (0..12u64).prop_map(SeekTarget::Epoch), Just(SeekTarget::End)], 1..12),
    ) {
        let reversed = (1..=rows.len()).rev().map(|row| row.to_string()).collect::<Vec<_>>().join(",");
        let problem = build_problem(&rows, &format!("dual rate=0.1 order={} keep={keep} {stop}", order.replace("reversed", &reversed)));
        let mut timeline = Timeline::new(&problem);
        for target in targets {
            let run = seek(&mut timeline, target);
            prop_assert_eq!(get_state(run), get_state(&train_directly_to(&problem, run.counters().visits)));
            match target {
                SeekTarget::End => prop_assert_eq!(get_state(run), get_state(&Run::train_to_completion(&problem))),
                _ if run.outcome().is_some() => {}
                SeekTarget::Visit(visits) => prop_assert_eq!(run.counters().visits, visits),
                SeekTarget::Update(updates) => prop_assert_eq!((run.counters().updates, run.last_visit().is_none_or(|visit| visit.is_mistake)), (updates, true)),
                SeekTarget::Epoch(epoch) => prop_assert_eq!((run.counters().epoch, run.completed_epochs()), (epoch, epoch)),
            }
        }
    }
}
