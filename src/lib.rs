//! The implementation of `perceptron`. Only its command line and its file formats are stable interfaces.
//!
//! Each module imports only those above it:
//!
//! | module | job |
//! |---|---|
//! | [`types`] | points, weights, labels and numbers |
//! | [`config`] | the options, in layers |
//! | [`data`], [`learn`], [`theory`] | read a dataset; run the rule; say whether it can converge |
//! | [`check`] | the first error in a student's work |
//! | [`plot`] | what a picture holds |
//! | [`setup`], [`report`] | join data and options; write results |
//! | [`exercise`] | exam questions, for practice and worksheets |
//! | [`tui`] | the screen |
//! | [`cli`] | the commands |

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used))]

pub mod check;
pub mod cli;
pub mod config;
pub mod data;
pub mod exercise;
pub mod learn;
pub mod plot;
pub mod report;
pub mod setup;
pub mod theory;
pub mod tui;
pub mod types;
