//! Runs the real binary in a folder of its own.

use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_perceptron");

pub struct TestDirectory(pub TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl TestDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_file(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self::new().add_file(name, content)
    }

    pub fn add_file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn search_path() -> String {
        format!(
            "{}:{}",
            PathBuf::from(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        )
    }

    /// A shell line, in which `perceptron` is the binary under test.
    pub fn run_shell(&self, line: &str) -> Output {
        let output = Command::new("bash")
            .args(["-o", "pipefail", "-c", line])
            .env("PATH", Self::search_path())
            .current_dir(&self.0)
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output {
            status: output.status.code(),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn run_expecting_success(&self, line: &str) -> String {
        let output = self.run_shell(line);
        assert_eq!(output.status, Some(0), "{line}: {}", output.err);
        output.out
    }

    #[track_caller]
    pub fn run_json(&self, arguments: &str) -> Value {
        serde_json::from_str(
            &self.run_expecting_success(&format!("perceptron {arguments} --format json")),
        )
        .unwrap()
    }

    #[track_caller]
    pub fn assert_fails_with(&self, line: &str, status: i32, expected_substrings: &[&str]) {
        let output = self.run_shell(line);
        assert_eq!(output.status, Some(status), "{line}: {}", output.err);
        assert!(
            expected_substrings
                .iter()
                .all(|word| output.err.contains(word)),
            "{line}: no {expected_substrings:?} in {}",
            output.err
        );
    }
}
