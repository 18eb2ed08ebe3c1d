//! The jobs that read and write files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{JobResult, PendingAction, Target};
use crate::config::Layer;
use crate::data::Source;
use crate::data::atomic_file::{self, MaxMode};

use crate::setup::{LoadedData, PendingImport, Request};
use crate::tui::start::Start;

const EXTENSIONS: [&str; 15] = [
    "json", "jsonl", "ndjson", "csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xls", "ods",
    "arff", "libsvm", "svm",
];

/// Returns the data files in the current directory, sorted by name.
pub fn list_data_files() -> Vec<PathBuf> {
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
    files.retain(|path| {
        let extension = path.extension().unwrap_or_default();
        EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
            && path.is_file()
    });
    files.sort();
    files
}

pub fn open(target: Target, flags: Layer) -> Result<JobResult> {
    let source = match target {
        Target::Listed(source) => source,
        Target::Typed(text) => Source::find(&expand_tilde(Path::new(&text)))?,
    };
    ensure!(
        source != Source::Stdin,
        "Standard input can be read only at the start."
    );
    let mut request = Request::from_source(source);
    request.flags = flags;
    let table = Arc::new(request.read()?);
    load(PendingImport { request, table })
}

pub fn load(import: PendingImport) -> Result<JobResult> {
    Start::open(import).map(JobResult::Opened)
}

pub fn save(
    mut loaded: LoadedData,
    path: PathBuf,
    overwrites: bool,
    then: PendingAction,
) -> Result<JobResult> {
    let path = expand_tilde(&path);
    if !overwrites && path.symlink_metadata().is_ok() {
        return Ok(JobResult::FileExists { path, then });
    }
    if !loaded.source.is_same_file_as(&path) {
        loaded.data.name = Path::new(path.file_stem().unwrap_or_default()).into();
    }
    let max_mode = MaxMode::for_dataset(loaded.source.path(), &path);
    atomic_file::replace_file(&path, max_mode, |out| loaded.write_json(out))?;
    Ok(JobResult::Saved {
        path,
        points: loaded.data.points,
        then,
    })
}

/// Writes unsaved edits to a new file beside the data, or else in the current or the temporary directory. Returns its
/// path.
pub fn write_recovery_file(loaded: &LoadedData) -> Result<PathBuf> {
    let preferred_path = loaded.source.save_path(true);
    let name = Path::new(preferred_path.file_name().unwrap_or_default());
    let write_beside =
        |path: &Path| atomic_file::write_recovery_file(path, |out| loaded.write_json(out));
    write_beside(&preferred_path)
        .or_else(|_| write_beside(name))
        .or_else(|_| write_beside(&env::temp_dir().join(name)))
        .context("the unsaved edits are lost, since no file could be written beside the data, in the current directory or in the temporary one")
}

/// Expands `~`, since prompt input does not pass through a shell.
fn expand_tilde(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
