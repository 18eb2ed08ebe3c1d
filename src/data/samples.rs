//! The datasets that are built into the program.

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub name: &'static str,
    pub json: &'static str,
}

macro_rules! samples {
    ($($name:literal),*) => {
        &[$(Sample { name: $name, json: include_str!(concat!("../../samples/", $name, ".json")) }),*]
    };
}

/// The first sample is the default dataset.
pub const ALL: &[Sample] = samples![
    "blobs", "textbook", "iris", "and", "xor", "vertical", "noisy", "rings", "moons", "three",
    "digits"
];

pub fn find_sample(name: &str) -> Option<&'static Sample> {
    ALL.iter().find(|sample| sample.name == name)
}

impl Sample {
    pub fn description(&self) -> String {
        let table = super::Table::parse(self.json.as_bytes(), None).ok();
        table
            .and_then(|table| table.metadata.description)
            .unwrap_or_default()
            .to_string()
    }
}
