//! One file, replaced in a single step.

use super::TEMPORARY_PREFIX;
use super::paths::{first_unused, inherit, real};
use super::unfinished::Unfinished;
use crate::base::{Error, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file being written beside its destination. Dropped unfinished, it leaves no trace.
pub(in crate::cli) struct PendingFile {
    temporary: NamedTempFile,
    _unfinished: Unfinished,
    destination: PathBuf,
    /// For a file that must not replace another: the name that free ones are numbered from.
    numbered_from: Option<PathBuf>,
}

impl PendingFile {
    pub(in crate::cli) fn create(path: &Path) -> Result<Self> {
        // A link stays a link, and what it points to is replaced.
        let destination = if path.is_symlink() { real(path) } else { path.to_owned() };
        let existing = fs::metadata(&destination).ok();
        if let Some(existing) = &existing
            && (!existing.is_file() || existing.permissions().readonly())
        {
            let problem =
                if existing.is_file() { "it is read-only" } else { "it is not a regular file" };
            return Err(Error::invalid(format!("cannot replace {}: {problem}", path.display())));
        }

        let folder = destination
            .parent()
            .filter(|folder| folder != &Path::new(""))
            .unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        // Made by hand, since tempfile's own are private to their owner.
        let temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| File::create_new(path));
        let temporary = temporary.map_err(Error::io("write", path))?;
        if let Some(old) = &existing {
            inherit(temporary.path(), old).map_err(Error::io("write", path))?;
        }
        Ok(Self {
            _unfinished: Unfinished::new(temporary.path()),
            temporary,
            destination,
            numbered_from: None,
        })
    }

    /// A file that will take the first of `path`, `name-2`, `name-3`... that is free.
    pub(in crate::cli) fn create_new(path: &Path) -> Result<Self> {
        Ok(Self {
            numbered_from: Some(path.to_owned()),
            ..Self::create(&first_unused(path, |_| false))?
        })
    }

    /// Writes all of the file, and puts it in place.
    pub(in crate::cli) fn finish_with(self, bytes: &[u8]) -> Result<PathBuf> {
        self.file().write_all(bytes).map_err(Error::io("write", &self.destination))?;
        self.finish()
    }

    pub(in crate::cli) fn destination(&self) -> &Path {
        &self.destination
    }

    pub(in crate::cli) fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub(in crate::cli) fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    pub(in crate::cli) fn folder(&self) -> &Path {
        self.temporary_path().parent().unwrap_or(Path::new("."))
    }

    /// Puts the file in place, and returns where that is.
    pub(in crate::cli) fn finish(self) -> Result<PathBuf> {
        let Self { temporary, destination, numbered_from, .. } = self;
        temporary.as_file().sync_all().map_err(Error::io("write", &destination))?;
        let (persisted, path) =
            match numbered_from.as_deref().map(|path| first_unused(path, |_| false)) {
                Some(free) => (temporary.persist_noclobber(&free), free),
                None => (temporary.persist(&destination), destination),
            };
        persisted.map_err(|failed| Error::io("write", &path)(failed.error))?;
        Ok(path)
    }
}
