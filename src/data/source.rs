//! Locates and reads a data source: a file, a sample, standard input or JSON in memory.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use same_file::Handle;

use super::atomic_file::is_same_file;
use super::formats::decode;
use super::limits::{MAX_BYTES, check_length};
use super::samples::{self, Sample};
use crate::types::SafeText;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    Sample(&'static Sample),
    Stdin,
    InMemory { name: String, json: Arc<[u8]> },
}

impl Source {
    /// Resolves a DATA argument. A file takes precedence over a sample of the same name; a directory does not.
    pub fn find(data: &Path) -> Result<Self> {
        let lowercase_name = data.to_string_lossy().to_lowercase();
        match samples::find_sample(&lowercase_name) {
            _ if lowercase_name == "-" => Ok(Self::Stdin),
            Some(sample) if !data.exists() || data.is_dir() => Ok(Self::Sample(sample)),
            _ if data.try_exists().unwrap_or(true) => Ok(Self::File(data.into())),
            _ => bail!(
                "{}: no such file or sample; {}",
                SafeText::from(data),
                suggest_sample(&lowercase_name)
            ),
        }
    }

    /// Resolves `path` without matching sample names, for input that is not a dataset.
    pub fn file_or_stdin(path: &Path) -> Self {
        if path == Path::new("-") {
            Self::Stdin
        } else {
            Self::File(path.into())
        }
    }

    pub fn read_text(&self, encoding: Option<&'static Encoding>) -> Result<String> {
        self.parse(|bytes| Ok(decode(bytes, encoding)?.into_owned()))
    }

    /// Reads the source and applies `parser`. Any error gets the name of the source as context.
    pub fn parse<T>(&self, parser: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let parsed = self.read_bytes().and_then(|bytes| parser(&bytes));
        parsed.with_context(|| self.to_string())
    }

    fn read_bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Sample(sample) => Ok(sample.json.into()),
            Self::InMemory { json, .. } => Ok(json.to_vec()),
            Self::Stdin => read_remaining(io::stdin().lock(), Vec::new()),
            Self::File(path) => read_file(path),
        }
    }

    /// Whether writing to `path` would overwrite this source.
    pub fn is_same_file_as(&self, path: &Path) -> bool {
        match self {
            Self::File(source_path) => {
                source_path.is_file() && is_same_file(path, Handle::from_path(source_path))
            }
            Self::Stdin => is_same_file(path, Handle::stdin()),
            Self::Sample(_) | Self::InMemory { .. } => false,
        }
    }

    /// Returns the path of a file source, which may be a pipe.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Sample(_) | Self::Stdin | Self::InMemory { .. } => None,
        }
    }

    /// Returns the default name for a dataset from this source.
    pub fn title(&self) -> SafeText {
        match self {
            Self::File(path) => Path::new(path.file_name().unwrap_or_default()).into(),
            Self::Sample(sample) => sample.name.into(),
            Self::InMemory { name, .. } => name.as_str().into(),
            Self::Stdin => "standard input".into(),
        }
    }

    /// Returns the default path for saving edits. It is the source file only if that is JSON and `is_lossless`, meaning
    /// that rewriting it loses nothing.
    pub fn save_path(&self, is_lossless: bool) -> PathBuf {
        match self {
            // A pipe or a device has no directory to save in.
            Self::File(path) if !path.starts_with("/dev") && !path.starts_with("/proc") => {
                let is_json = path
                    .extension()
                    .unwrap_or_default()
                    .eq_ignore_ascii_case("json");
                let would_lose_data = is_json && !is_lossless;
                path.with_extension(if would_lose_data {
                    "edited.json"
                } else {
                    "json"
                })
            }
            Self::Sample(sample) => format!("my-{}.json", sample.name).into(),
            _ => "points.json".into(),
        }
    }
}

impl Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => SafeText::from(path.as_path()).fmt(out),
            _ => self.title().fmt(out),
        }
    }
}

/// Returns a hint that names the sample most similar to `input`, or a generic hint if none is similar.
fn suggest_sample(input: &str) -> String {
    let names = samples::ALL.iter().map(|sample| sample.name);
    let similarities = names.map(|name| (strsim::jaro(input, name), name));
    match similarities.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((similarity, name)) if similarity > 0.75 => {
            format!("did you mean the sample '{name}'?")
        }
        _ => "check the path, or see `perceptron samples`".into(),
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    ensure!(
        !path.is_dir(),
        "this is a directory; name a data file inside it"
    );
    let mut file = File::open(path).context("cannot be opened")?;
    let length = file.metadata()?.len();
    check_length(length)?;
    let start = read_in_parallel(&mut file, length as usize).context("cannot be read")?;
    read_remaining(file, start)
}

/// Reads the first `length` bytes of a large file, or nothing of a small one. Page faults dominate the time, and
/// several threads handle them faster.
#[cfg(unix)]
fn read_in_parallel(file: &mut File, length: usize) -> io::Result<Vec<u8>> {
    use std::io::{Seek, SeekFrom};
    use std::os::unix::fs::FileExt;

    const CHUNK_BYTES: usize = 1 << 20;
    if length < 2 * CHUNK_BYTES || file.stream_position()? > 0 {
        return Ok(Vec::new());
    }
    let mut bytes = vec![0; length];
    let chunks = bytes
        .chunks_mut(CHUNK_BYTES)
        .zip((0..).step_by(CHUNK_BYTES));
    let results = crate::types::parallel::map_if(true, chunks, |(chunk, offset)| {
        file.read_exact_at(chunk, offset)
    });
    results.into_iter().collect::<io::Result<()>>()?;
    file.seek(SeekFrom::Start(length as u64))?;
    Ok(bytes)
}

#[cfg(not(unix))]
fn read_in_parallel(_: &mut File, length: usize) -> io::Result<Vec<u8>> {
    Ok(Vec::with_capacity(length))
}

fn read_remaining(reader: impl Read, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut reader = reader.take(MAX_BYTES + 1 - bytes.len() as u64);
    reader.read_to_end(&mut bytes).context("cannot be read")?;
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}
