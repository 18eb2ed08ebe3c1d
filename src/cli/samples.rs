//! `perceptron samples`

use std::io::{self, Write};

use crate::data::samples;
use crate::report::messages::wrap_text;

pub fn list_samples(out: &mut dyn Write) -> io::Result<()> {
    for sample in samples::ALL {
        let lines = wrap_text(&sample.description(), 69);
        writeln!(out, "{:<10} {}", sample.name, lines.join("\n           "))?;
    }
    Ok(())
}
