//! Removes the user's folder names from a report, which is meant to be sent to others.

use crate::capture::names::SCENE;
use serde_json::Value;
use std::path::PathBuf;

/// Windows takes either, and one path may have both.
const SEPARATORS: [char; 2] = ['/', '\\'];
/// A path can only start a text, or follow one of these. Each is one byte long.
const BEFORE_A_PATH: [char; 9] = [' ', '\t', '`', '"', '\'', '(', '[', '=', ','];

pub(super) struct Privacy {
    /// The parent folders of the captures, with `/` as the separator and at the end.
    folders: Vec<String>,
}

impl Privacy {
    /// `given` are the paths of the captures, as the user gave them.
    pub(super) fn new(given: &[PathBuf]) -> Self {
        let mut folders = Vec::new();
        for path in given {
            let path = path.display().to_string().replace('\\', "/");
            let capture = path.trim_end_matches(SCENE).trim_end_matches('/');
            if leads_outside(capture)
                && let Some((folder, _)) = capture.rsplit_once('/')
                // `/` and `..` reveal nothing, so they need no hiding.
                && !folder.trim_matches(['.', '/']).is_empty()
            {
                folders.push(format!("{folder}/"));
            }
        }
        // The longest first, since one may start with another.
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        Self { folders }
    }

    /// Makes every text in a JSON value [public](Self::public).
    pub(super) fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.public(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_in(field)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Returns `text` without private folder names. A capture's path then starts at the folder that the
    /// user named. Any other path that leads out of the current folder is cut to its last part.
    pub(super) fn public(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for folder in &self.folders {
            // Both separators are one byte long, so the offsets are the same in either spelling.
            while let Some(start) = text.replace('\\', "/").find(folder) {
                text.replace_range(start..start + folder.len(), "");
            }
        }
        // A path may have spaces in it. In a message it ends at a colon or at the line's end.
        let clauses = text.split_inclusive('\n').flat_map(|line| line.split_inclusive(": "));
        clauses.map(without_folders).collect()
    }
}

/// Whether the text starts with a path that leads out of the current folder, on any system.
fn leads_outside(text: &str) -> bool {
    let has_drive =
        matches!(text.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    let path = text.strip_prefix("..").or(text.strip_prefix("file:")).unwrap_or(text);
    // A slash before a space, as in "a / b", does not start a path.
    has_drive || path.strip_prefix(SEPARATORS).is_some_and(|rest| !rest.starts_with(' '))
}

/// Cuts a clause from the start of its first outside path to its last separator. A path may have spaces in
/// it, so there is no telling where one ends.
fn without_folders(clause: &str) -> String {
    let after_a_gap = clause.match_indices(BEFORE_A_PATH).map(|(gap, _)| gap + 1);
    let mut starts = std::iter::once(0).chain(after_a_gap);
    if let Some(start) = starts.find(|&start| leads_outside(&clause[start..]))
        && let Some(last_separator) = clause.rfind(SEPARATORS)
    {
        return [&clause[..start], &clause[last_separator + 1..]].concat();
    }
    clause.to_owned()
}

#[cfg(test)]
#[test]
fn no_part_of_an_absolute_path_is_left_however_it_is_spelt() {
    for (given, text, public) in [
        ("C:/Users/John Smith/caps", r"C:/Users/John Smith/caps\pool", r"caps\pool"),
        (
            r"C:\Users\John Smith\caps\",
            r"C:\Users\John Smith\caps\a\scene.toml:3: bad",
            r"caps\a\scene.toml:3: bad",
        ),
        (
            "caps",
            r"cannot read \\?\D:\John Smith\my art\x.png: denied",
            "cannot read x.png: denied",
        ),
        (
            "caps",
            "caps/a: cannot read /home/John Smith/x.png: gone",
            "caps/a: cannot read x.png: gone",
        ),
        ("caps", "Made from '/home/John Smith/x.png'", "Made from 'x.png'"),
        ("caps", "From file:///home/John Smith/x.png", "From x.png"),
        ("caps", "From https://example.com/a/b", "From https://example.com/a/b"),
        ("caps", "source=/home/John Smith/x.png", "source=x.png"),
        ("caps", "See\t[C:/Users/John Smith/x.png]", "See\t[x.png]"),
        ("../John Smith/caps/scene.toml", "../John Smith/caps", "caps"),
        ("/caps", "Crests / troughs, in frames/0001.png", "Crests / troughs, in frames/0001.png"),
    ] {
        assert_eq!(Privacy::new(&[given.into()]).public(text), public);
    }
}
