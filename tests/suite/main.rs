//! The tests, as one program so that they link once.

#[path = "../support/driver.rs"]
mod driver;
#[cfg(unix)]
mod pty;
mod reference;
mod shell;

mod arithmetic;
mod checking;
mod commands;
mod course;
mod diagnosis;
mod editor;
mod exercises;
mod figures;
#[cfg(unix)]
mod file_variants;
mod fuzz;
mod large;
mod malformed;
mod manual;
mod models;
mod practice;
mod reading;
mod rule;
mod schema;
mod screen;
mod screening;
mod seeking;
#[cfg(unix)]
mod terminal;
mod theory;
mod tour;
mod traces;
mod truthful;
mod views;

/// The same cases on every run, unless `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
fn build_seeded_config(cases: u32) -> proptest::test_runner::Config {
    let mut config = proptest::test_runner::Config {
        failure_persistence: None,
        ..Default::default()
    };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        (config.cases, config.rng_seed) = (cases, proptest::test_runner::RngSeed::Fixed(1));
    }
    config
}
