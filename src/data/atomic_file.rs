//! Writes files atomically, so that a failure leaves the old contents intact, and with restricted permissions.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::types::SafeText;

/// Writes the contents of a file.
pub trait WriteContents: FnOnce(&mut dyn Write) -> io::Result<()> {}

impl<F: FnOnce(&mut dyn Write) -> io::Result<()>> WriteContents for F {}

/// The most permissive Unix mode that a written file may have.
#[derive(Clone, Copy)]
pub struct MaxMode(u32);

impl MaxMode {
    pub const UNRESTRICTED: Self = Self(0o7777);
    const OWNER_ONLY: Self = Self(0o700);

    /// Returns the limit for a dataset that is written to `target` and was read from the file `source`, if any.
    pub fn for_dataset(source: Option<&Path>, target: &Path) -> Self {
        let read_mode =
            |path: &Path| fs::metadata(path).map_or(0, |metadata| platform::mode(&metadata));
        if source.is_some_and(|source| is_same_file(target, Handle::from_path(source))) {
            return Self::UNRESTRICTED;
        }
        let is_in_shared_directory =
            !target.exists() && read_mode(parent_directory(target)) & 0o002 != 0;
        let source_mode = source.map_or(0o777, read_mode);
        // The target may belong to another group than the source, so a source that is not public gives no group access.
        if is_in_shared_directory || source_mode & 0o004 == 0 {
            Self::OWNER_ONLY
        } else {
            Self(source_mode | 0o700)
        }
    }
}

/// Whether `path` is a regular file, and the one that `other` has open.
pub fn is_same_file(path: &Path, other: io::Result<Handle>) -> bool {
    path.is_file()
        && other.is_ok_and(|other| Handle::from_path(path).is_ok_and(|handle| handle == other))
}

/// Replaces `path` atomically. Preserves symbolic links to it, and its permissions up to `max_mode`.
pub fn replace_file(path: &Path, max_mode: MaxMode, write: impl WriteContents) -> Result<()> {
    try_replace_file(path, max_mode, write).with_context(|| {
        format!(
            "cannot write {}, which is left as it was; try another path",
            SafeText::from(path)
        )
    })
}

fn try_replace_file(path: &Path, max_mode: MaxMode, write: impl WriteContents) -> Result<()> {
    let old_metadata = fs::metadata(path).ok();
    if is_same_file(path, Handle::stdout()) {
        return Ok(write(&mut io::stdout())?);
    }
    if is_same_file(path, Handle::stderr()) {
        return Ok(write(&mut io::stderr())?);
    }
    // A device, a pipe or a file that the shell holds open is appended to, never replaced.
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    if is_descriptor
        || old_metadata
            .as_ref()
            .is_some_and(|old_metadata| !old_metadata.is_file())
    {
        let file = fs::OpenOptions::new().append(true).open(path)?;
        return Ok(write_buffered(&file, write)?);
    }
    ensure!(
        !old_metadata
            .as_ref()
            .is_some_and(|old_metadata| old_metadata.permissions().readonly()),
        "it is read-only"
    );
    let target = if old_metadata.is_some() {
        path.canonicalize()?
    } else {
        path.into()
    };
    let temporary_file = write_temporary_file(&target, old_metadata.as_ref(), max_mode, write)?;
    temporary_file
        .persist(target)
        .map_err(|failure| failure.error)?;
    Ok(())
}

/// Writes `STEM.save.json` beside `path`, or `STEM.save.2.json` and so on if that exists. Only its owner can read it.
pub fn write_recovery_file(path: &Path, write: impl WriteContents) -> io::Result<PathBuf> {
    let mut temporary = write_temporary_file(path, None, MaxMode::OWNER_ONLY, write)?;
    let mut copy_number = 1;
    loop {
        let target = path.with_extension(match copy_number {
            1 => "save.json".into(),
            _ => format!("save.{copy_number}.json"),
        });
        match temporary.persist_noclobber(&target) {
            Ok(_) => return Ok(target),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                temporary = failure.file;
                copy_number += 1;
            }
            Err(failure) => return Err(failure.error),
        }
    }
}

/// Writes a temporary file in the directory of `target`. Its permissions are set before any contents are written: those
/// of the `replaced` file or else the defaults, limited to `max_mode`.
fn write_temporary_file(
    target: &Path,
    replaced: Option<&Metadata>,
    max_mode: MaxMode,
    write: impl WriteContents,
) -> io::Result<NamedTempFile> {
    let initial_mode = if replaced.is_some() {
        MaxMode::OWNER_ONLY
    } else {
        max_mode
    };
    // The library's error would name the temporary file, which the user did not ask for.
    let mut builder = tempfile::Builder::new();
    platform::set_mode(&mut builder, initial_mode.0 & 0o666);
    let temporary = builder
        .tempfile_in(parent_directory(target))
        .map_err(|error| error.kind())?;
    if let Some(replaced) = replaced {
        platform::copy_permissions(replaced, temporary.as_file(), max_mode.0)?;
    }
    write_buffered(temporary.as_file(), write)?;
    temporary.as_file().sync_all()?;
    Ok(temporary)
}

fn parent_directory(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.is_empty())
        .unwrap_or(Path::new("."))
}

fn write_buffered(file: &File, write: impl WriteContents) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    pub fn mode(metadata: &Metadata) -> u32 {
        metadata.mode() & 0o7777
    }

    pub fn set_mode(builder: &mut tempfile::Builder, mode: u32) {
        builder.permissions(Permissions::from_mode(mode));
    }

    /// If `file` cannot have the group of `source`, its own group gets only the access that all other users have.
    pub fn copy_permissions(source: &Metadata, file: &File, max_mode: u32) -> io::Result<()> {
        let mut mode = mode(source) & max_mode;
        if fchown(file, None, Some(source.gid())).is_err() {
            mode &= !0o070 | (mode & 0o007) << 3;
        }
        file.set_permissions(Permissions::from_mode(mode))
    }
}

/// A file inherits the access control list of its directory.
#[cfg(not(unix))]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;

    pub fn mode(_: &Metadata) -> u32 {
        0
    }

    pub fn set_mode(_: &mut tempfile::Builder, _mode: u32) {}

    pub fn copy_permissions(source: &Metadata, file: &File, _max_mode: u32) -> io::Result<()> {
        file.set_permissions(source.permissions())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn read_mode(path: &Path) -> u32 {
        platform::mode(&fs::metadata(path).unwrap())
    }

    fn create_with_mode(path: &Path, mode: u32) {
        fs::write(path, "old").unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    /// Saves `source` as `target`, and returns the mode of the temporary file during the write and the final mode.
    fn save(source: &Path, target: &Path) -> [u32; 2] {
        let mut temporary_mode = None;
        let write = |_: &mut dyn Write| {
            let mut entries = fs::read_dir(parent_directory(target))?.flatten();
            let temporary =
                entries.find(|entry| entry.file_name().to_string_lossy().starts_with(".tmp"));
            temporary_mode = temporary.map(|entry| read_mode(&entry.path()));
            Ok(())
        };
        replace_file(target, MaxMode::for_dataset(Some(source), target), write).unwrap();
        [temporary_mode.unwrap(), read_mode(target)]
    }

    #[test]
    fn a_file_has_its_final_mode_while_it_is_written() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("data.json");
        for mode in [0o600, 0o640, 0o664] {
            create_with_mode(&path, mode);
            assert_eq!(save(&path, &path), [mode; 2]);
        }
    }

    #[test]
    fn a_copy_of_a_private_dataset_is_private() {
        let directory = tempfile::tempdir().unwrap();
        let [source, new, existing] =
            ["source", "new", "existing"].map(|name| directory.path().join(name));
        create_with_mode(&source, 0o640);
        create_with_mode(&existing, 0o644);
        assert_eq!(save(&source, &new), [0o600; 2]);
        assert_eq!(save(&source, &existing), [0o600; 2]);
    }

    #[test]
    fn a_new_dataset_in_a_shared_directory_and_a_recovery_file_are_private() {
        let directory = tempfile::tempdir().unwrap();
        let source = directory.path().join("source.json");
        create_with_mode(&source, 0o644);
        assert_eq!(
            read_mode(&write_recovery_file(&source, |_: &mut dyn Write| Ok(())).unwrap()),
            0o600
        );
        fs::set_permissions(directory.path(), fs::Permissions::from_mode(0o1777)).unwrap();
        assert_eq!(save(&source, &directory.path().join("new")), [0o600; 2]);
    }
}
