//! Each error in an update is told from every other. The expected numbers are worked by hand.

use perceptron::check::{ParsedNumber, UpdateError, WorkedVisit, diagnose};

use crate::reference::build_problem;

/// Diagnoses a visit that is a mistake: the score is 2 − 2 + 12 + 4, and y is −1.
fn diagnose_update(options: &str, after: &[ParsedNumber]) -> Option<UpdateError> {
    let problem = build_problem(&vec![(vec![2.0, -1.0, 4.0], -1.0)], options);
    diagnose(&WorkedVisit::new(&problem, &[1.0, 2.0, 3.0, 4.0], 0), after)
}

#[test]
fn each_incorrect_update_has_its_own_error() {
    for (after, error) in [
        ([0.4, 2.3, 1.8, 3.7], None),
        ([1.0, 2.0, 3.0, 4.0], Some(UpdateError::Missed)),
        ([0.4, 2.3, 1.8, 4.0], Some(UpdateError::BiasUnchanged)),
        ([0.4, 2.3, 1.8, 3.0], Some(UpdateError::BiasWithoutRate)),
        ([0.4, 2.3, 1.8, 3.1], Some(UpdateError::BiasPerFeature)),
        ([0.4, 2.3, 1.8, 4.3], Some(UpdateError::BiasReversed)),
        ([0.4, 2.3, 1.8, 9.0], Some(UpdateError::OtherBias)),
        ([1.6, 1.7, 4.2, 4.3], Some(UpdateError::AllSigns)),
        ([1.6, 2.3, 1.8, 3.7], Some(UpdateError::SomeSigns)),
        ([-1.0, 3.0, -1.0, 3.0], Some(UpdateError::RateOmitted)),
        ([-0.2, 2.6, 0.6, 3.4], Some(UpdateError::RateDoubled)),
        ([0.8, 2.1, 2.6, 3.9], Some(UpdateError::OtherRate(0.1))),
        ([0.0, 2.0, 1.0, 3.0], Some(UpdateError::Truncated)),
        ([0.4, 9.0, 1.8, 3.7], Some(UpdateError::OneWeight(1))),
        ([7.0, 8.0, 1.8, 3.7], Some(UpdateError::Unexplained)),
    ] {
        assert_eq!(
            diagnose_update("rate=0.3", &after.map(ParsedNumber::exact)),
            error,
            "{after:?}"
        );
    }
}

#[test]
fn one_decimal_may_be_rounded_but_not_truncated() {
    // The update gives 0.34, 2.33, 1.68 and 3.67.
    let to_one_decimal = |value| ParsedNumber {
        value,
        tolerance: 0.05,
        significant_digits: 2,
    };
    let get_error = |after: [f64; 4]| diagnose_update("rate=0.33", &after.map(to_one_decimal));
    assert_eq!(get_error([0.3, 2.3, 1.7, 3.7]), None);
    assert_eq!(
        get_error([0.3, 2.3, 1.6, 3.6]),
        Some(UpdateError::Truncated)
    );
}
