//! `cargo bench [-- training|jobs|commands|keys|seeking|terminal]` prints the tables of docs/performance.md.

#[path = "../support/driver.rs"]
mod driver;

mod commands;
mod data;
mod jobs;
mod keys;
mod plain;
mod terminal;
mod training;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde::de::DeserializeOwned;

fn main() {
    let selected_tables: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    if let [name, speed, path] = &selected_tables[..]
        && name == "plain"
    {
        return plain::main(path, speed.parse().unwrap());
    }
    let tables: [(&str, fn()); 6] = [
        ("training", training::print_table),
        ("jobs", jobs::print_table),
        ("commands", commands::print_table),
        ("keys", keys::print_table),
        ("seeking", keys::print_seeking_table),
        ("terminal", terminal::print_table),
    ];
    for (name, print) in tables.into_iter().filter(|(name, _)| {
        selected_tables.is_empty() || selected_tables.iter().any(|argument| argument == name)
    }) {
        println!("\n## {name}\n");
        print();
    }
}

/// What `peers.py` prints, if `PYTHON` names an interpreter.
fn ask_python<T: DeserializeOwned>(kind: &str, data: &Path, arguments: &str) -> Option<T> {
    let mut python = Command::new(std::env::var_os("PYTHON")?);
    let output = python
        .args(["tests/bench/peers.py", kind])
        .arg(data)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

fn to_milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64() * 1e3
}

/// The best of three, or of one if that is slow.
fn find_best_time<T>(mut work: impl FnMut() -> T) -> f64 {
    let first = to_milliseconds(&mut work);
    (0..if first < 2e3 { 2 } else { 0 })
        .map(|_| to_milliseconds(&mut work))
        .fold(first, f64::min)
}

fn print_head(first: &str, others: impl IntoIterator<Item = String>) {
    let others = Vec::from_iter(others);
    print_row(first, others.clone());
    print_row("---", others.iter().map(|_| "---:".into()));
}

fn print_row(first: &str, others: impl IntoIterator<Item = String>) {
    println!("| {first} | {} |", Vec::from_iter(others).join(" | "));
}
