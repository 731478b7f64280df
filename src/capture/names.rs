//! The file names inside a capture, and listing them.

use crate::base::{Error, Result};
use std::path::{Path, PathBuf};

pub(crate) const SCENE: &str = "scene.toml";

/// Escapes a node's name for use in a file name. Path separators and other unsafe characters become `%XX`.
pub(super) fn escape(node: &str) -> String {
    let mut escaped = String::new();
    for letter in node.chars() {
        if letter.is_ascii_control() || r#"/\:*?"<>|%"#.contains(letter) {
            escaped += &format!("%{:02X}", letter as u8);
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

pub(crate) fn frame_file(frame: u32) -> String {
    format!("frames/{frame:04}.png")
}

pub(crate) fn array_file(frame: u32, node: &str, array: &str) -> String {
    format!("state/{frame:04}.{}.{array}.f32", escape(node))
}

/// The frame number that a file's name starts with, and what follows the dot.
pub(super) fn split_frame(file_name: &str) -> Option<(u64, &str)> {
    let (number, rest) = file_name.split_once('.').unwrap_or((file_name, ""));
    // `parse` alone would take a plus sign.
    if !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some((number.parse().ok()?, rest))
}

/// Whether the path is litter: metadata that an operating system or a file manager creates by itself.
pub(crate) fn is_litter(path: &Path) -> bool {
    const NAMES: [&str; 7] = [
        ".ds_store",
        "__macosx",
        ".directory",
        "thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "@eadir",
    ];
    let name = file_name(path).to_lowercase();
    // macOS keeps a file's attributes in `._NAME` on a drive that cannot store them. WSL keeps them in
    // `NAME:Zone.Identifier`, where the colon may have been replaced by another character.
    NAMES.contains(&name.as_str()) || name.starts_with("._") || name.ends_with("zone.identifier")
}

/// Whether the path is clutter: litter, or a hidden file such as the one that a killed recorder leaves.
pub(super) fn is_clutter(path: &Path) -> bool {
    is_litter(path) || file_name(path).starts_with('.')
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether the entry has this name, ignoring case, which may vary in a capture from Windows or macOS.
pub(crate) fn is_named(entry: &Path, name: &str) -> bool {
    entry.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The paths in a folder, sorted, with the [clutter](is_clutter) left out.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(all_entries(folder)?.into_iter().filter(|path| !is_clutter(path)).collect())
}

pub(super) fn all_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::io("read", folder))? {
        paths.push(entry.map_err(Error::io("read", folder))?.path());
    }
    paths.sort();
    Ok(paths)
}
