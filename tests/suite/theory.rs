//! Separability, the widest line and the bound, against the textbook and brute force.

use std::sync::atomic::AtomicBool;

use perceptron::learn::{Outcome, Run};
use perceptron::report::messages::explain_missing_separator;
use perceptron::theory::{Analysis, NormBounds, Separable, analyze};
use perceptron::types::Weights;
use proptest::prelude::*;

use crate::driver::parse_learning_options;
use crate::reference::{Rows, build_points, build_problem, generate_integers, generate_rows};
use crate::shell::TestDirectory;

fn analyze_rows(rows: &Rows, bias: bool) -> Analysis {
    analyze(
        &build_points(rows),
        bias,
        perceptron::theory::Budget::Full(&AtomicBool::new(false)),
    )
    .unwrap()
}

fn generate_plane(rows: &[(f64, f64, f64)]) -> Rows {
    rows.iter().map(|&(a, b, y)| (vec![a, b], y)).collect()
}

#[track_caller]
fn assert_near(actual: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let actual = Vec::from_iter(actual);
    assert!(
        actual.len() == expected.len()
            && actual
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() <= 1e-9 * b.abs().max(1.0)),
        "{actual:?}"
    );
}

#[test]
fn li_hang_7_1_has_the_books_max_margin_separator() {
    let Analysis::Separable(separable) = analyze_rows(
        &generate_plane(&[(3., 3., 1.), (4., 3., 1.), (1., 1., -1.)]),
        true,
    ) else {
        panic!()
    };
    assert_near(
        [separable.radius, separable.gamma, separable.mistake_bound()],
        &[26f64.sqrt(), 2f64.sqrt() / 3.0, 117.0],
    );
    let separator = separable.max_margin_separator.unwrap();
    assert_near(
        separator
            .weights
            .as_slice()
            .iter()
            .copied()
            .chain([separator.margin]),
        &[0.5, 0.5, -2.0, 2f64.sqrt()],
    );
    assert_eq!(separator.support_rows, [0, 2]);
}

#[test]
fn xors_diagonals_meet_in_the_middle() {
    let Analysis::Inseparable(witness) = analyze_rows(
        &generate_plane(&[(0., 0., -1.), (0., 1., 1.), (1., 0., 1.), (1., 1., -1.)]),
        true,
    ) else {
        panic!()
    };
    assert_near(
        witness
            .iter()
            .flat_map(|&(row, weight)| [row as f64, weight]),
        &[0., 0.25, 1., 0.25, 2., 0.25, 3., 0.25],
    );
}

#[test]
fn a_tiny_margin_is_found_and_one_class_has_no_max_margin_separator() {
    let tiny_margin_rows = generate_plane(&[
        (0., 0., -1.),
        (2., 2., -1.),
        (1., 1. + 1e-11, 1.),
        (0., 2., 1.),
    ]);
    assert!(matches!(
        analyze_rows(&tiny_margin_rows, true),
        Analysis::Separable(_)
    ));
    assert!(
        matches!(analyze_rows(&generate_plane(&[(1., 2., 1.), (-3., 1., 1.)]), true), Analysis::Separable(separable) if separable.max_margin_separator.is_none())
    );
    assert!(matches!(
        analyze_rows(&generate_plane(&[(1., 1., -1.), (2., 2., 1.)]), false),
        Analysis::Inseparable(_)
    ));
}

/// In the plane, the widest line is square or parallel to the line through some two points.
fn compute_max_margin_by_brute_force(rows: &Rows) -> f64 {
    let directions = rows.iter().flat_map(|(a, _)| {
        rows.iter()
            .flat_map(move |(b, _)| [[a[0] - b[0], a[1] - b[1]], [a[1] - b[1], b[0] - a[0]]])
    });
    let compute_margin = |[u, v]: [f64; 2]| {
        let compute_min_score = |class: f64| {
            rows.iter()
                .filter(|(_, y)| *y == class)
                .map(|(x, y)| y * (u * x[0] + v * x[1]))
                .fold(f64::INFINITY, f64::min)
        };
        (compute_min_score(1.0) + compute_min_score(-1.0)) / 2.0 / u.hypot(v)
    };
    directions
        .filter(|direction| *direction != [0.0; 2])
        .map(compute_margin)
        .fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(crate::build_seeded_config(500))]

    #[test]
    fn the_max_margin_equals_brute_force(rows in generate_rows(generate_integers(), 2..3, 8)) {
        prop_assume!(rows.iter().any(|row| row.1 != rows[0].1));
        let margin = match analyze_rows(&rows, true) {
            Analysis::Separable(separable) => separable.max_margin_separator.unwrap().margin,
            Analysis::Inseparable(_) => 0.0,
            _ => f64::NAN,
        };
        assert_near([margin], &[compute_max_margin_by_brute_force(&rows)]);
    }

    #[test]
    fn each_verdict_holds_and_survives_scaling(rows in generate_rows(generate_integers(), 1..7, 14), bias: bool) {
        let verdict = analyze_rows(&rows, bias);
        match &verdict {
            Analysis::Separable(separable) => {
                let run = Run::train_to_completion(&build_problem(&rows, &format!("no-bias={} max-epochs=100000000", !bias)));
                prop_assert!(run.outcome() == Some(Outcome::Converged) && run.counters().updates as f64 <= separable.mistake_bound());
            }
            Analysis::Inseparable(witness) => {
                let compute_weighted_sum = |value: &dyn Fn(&[f64]) -> f64| witness.iter().map(|&(row, weight)| weight * rows[row].1 * value(&rows[row].0)).sum::<f64>();
                let sums: Vec<f64> = (0..rows[0].0.len()).map(|j| compute_weighted_sum(&|x| x[j])).chain(bias.then(|| compute_weighted_sum(&|_| 1.0))).collect();
                assert_near(sums.clone(), &vec![0.0; sums.len()]);
                assert_near([witness.iter().map(|&(_, weight)| weight.max(0.0)).sum()], &[1.0]);
            }
            _ => prop_assert!(false, "undecided"),
        }
        for scale in [1e-6, 1e6, 1e150] {
            let scaled: Rows = rows.iter().map(|(x, y)| (x.iter().map(|x| x * scale).collect(), *y)).collect();
            prop_assert_eq!(std::mem::discriminant(&analyze_rows(&scaled, bias)), std::mem::discriminant(&verdict), "at {}", scale);
        }
    }
}

#[test]
fn a_witness_counts_its_rows_from_one() {
    // Row 3 lies between rows 2 and 4, and row 1 is out of the way.
    let directory =
        crate::shell::TestDirectory::with_file("a.csv", "9,9,1\n0,0,1\n1,0,-1\n2,0,1\n");
    let report = directory.run_json("analyze a.csv");
    let witness = report["witness"].as_array().unwrap();
    let mut rows: Vec<u64> = witness
        .iter()
        .map(|corner| corner["row"].as_u64().unwrap())
        .collect();
    rows.sort();
    assert_eq!(rows, [2, 3, 4]);
}

#[test]
fn a_margin_that_is_small_only_beside_the_rows_distance_from_the_origin_is_no_overlap() {
    for offset in [1e3, 1e9, 1e12, 1e15] {
        let rows = generate_plane(&[(offset, 0., -1.), (offset + 1., 0., 1.), (offset, 1., -1.)]);
        assert!(
            !matches!(analyze_rows(&rows, true), Analysis::Inseparable(_)),
            "{offset}"
        );
    }
}

#[test]
fn a_witness_lists_only_the_conflicting_rows() {
    let rows = generate_plane(&[(9.0, 9.0, 1.0), (1.0, 2.0, 1.0), (1.0, 2.0, -1.0)]);
    assert_eq!(analyze_rows(&rows, true).witness_rows(), [1, 2]);
}

#[test]
fn the_cone_holds_the_directions_that_separate() {
    let compute_edge_angles = |rows: &[(f64, f64, f64)], has_bias| {
        let cone = perceptron::theory::find_solution_cone(
            &build_points(&generate_plane(rows)),
            &[3.0, 1.0],
            has_bias,
        );
        cone.map(|angle| angle.to_degrees().round())
    };
    // With a bias, w need only lead from each −1 row to the +1 row: along (1, 1) and (1, −1).
    let rows = [(6.0, 0.0, 1.0), (5.0, 1.0, -1.0), (5.0, -1.0, -1.0)];
    assert_eq!(compute_edge_angles(&rows, true), [-45.0, 45.0]);
    // Without one, w·(1, 0) must be positive, and w·(−1, −1) negative.
    let rows = [(1.0, 0.0, 1.0), (-1.0, -1.0, -1.0)];
    assert_eq!(compute_edge_angles(&rows, false), [-45.0, 90.0]);
}

#[test]
fn the_norm_bounds_depend_on_the_initial_weights_the_rate_the_margin_and_a_batch() {
    let separable = Separable {
        max_margin_separator: None,
        radius: 5.0,
        gamma: 0.25,
    };
    let start = Weights::new(2, vec![3.0, 0.0, 4.0]);
    let build_bounds =
        |options| NormBounds::new(&separable, &parse_learning_options(options), &start, 4);
    // An update gains 2·0.25 along the separator, and adds at most (2·5)² + 2·2·3 to the squared length.
    let single = build_bounds("rate=2 margin=3");
    assert_eq!(
        [
            single.compute_lower_bound(2.0),
            single.compute_lower_bound(16.0)
        ],
        [0.0, 3.0]
    );
    assert_eq!(single.compute_upper_bound(3.0), 19.0);
    assert_eq!(single.mistake_bound(), 468.0);
    assert_eq!(
        [
            single.compute_lower_bound(468.0),
            single.compute_upper_bound(468.0)
        ],
        [229.0; 2]
    );
    let batch = build_bounds("rate=2 margin=3 order=batch");
    assert_eq!(
        batch.compute_upper_bound(1.0),
        (25.0f64 + 1600.0 + 48.0).sqrt()
    );
    let is_classic =
        ["rate=2", "margin=3", "order=batch"].map(|item| build_bounds(item).is_classic);
    assert_eq!(is_classic, [true, false, false]);
}

#[test]
fn a_max_margin_separator_that_is_missing_is_attributed_to_one_class_only_if_there_is_one() {
    let analysis = Analysis::Separable(Separable {
        max_margin_separator: None,
        radius: 1.0,
        gamma: 1.0,
    });
    let get_explanation = |y| {
        explain_missing_separator(
            &build_points(&generate_plane(&[(1.0, 1.0, 1.0), (0.0, 0.0, y)])),
            &analysis,
        )
    };
    assert_eq!(get_explanation(1.0), Some("there is only one class"));
    assert_eq!(
        get_explanation(-1.0),
        Some("f64 cannot find it for these numbers")
    );
}

#[test]
fn rounding_error_does_not_lower_an_integer_mistake_bound() {
    // R² = 9 for (2, 2, 1), and γ² = 3 for (1, 1, 1).
    let directory = TestDirectory::with_file("f.csv", "1,1,1\n2,2,1\n");
    assert_eq!(directory.run_json("analyze f.csv --label 3")["bound"], 3.0);
}
