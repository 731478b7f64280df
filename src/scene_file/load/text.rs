//! A scene file's bytes as text, and places in that text.

use super::scan::Piece;
use crate::base::{Error, Result};
use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

/// UTF-8, or UTF-16 that starts with its byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark decodes as UTF-8 that is full of zeros.
    match text.find(|letter| letter == '\0' || is_broken && letter == char::REPLACEMENT_CHARACTER) {
        Some(offset) => Err(Error::invalid(format!(
            "line {} is not text; save the file as UTF-8, or as UTF-16 with a byte-order mark",
            text[..offset].matches('\n').count() + 1
        ))),
        None => Ok(text),
    }
}

/// One piece of the text. Offsets count from its start.
pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
    /// Where it starts in the whole text.
    pub(super) start: usize,
    lines_before: usize,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a Path, whole: &'a str, piece: &Piece) -> Self {
        let text = &whole[piece.span.clone()];
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { path, text, start: piece.span.start, lines_before: piece.lines_before, line_ends }
    }

    /// Counted from 1.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.lines_before + self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub(super) fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path.display(), self.line(offset))
    }

    /// A syntax error, with the line that it is on.
    pub(super) fn syntax_error(&self, offset: usize, message: impl Display) -> Error {
        let line =
            self.text.lines().nth(self.line(offset) - self.lines_before - 1).unwrap_or_default();
        // Text pasted from a web page can have spaces that TOML does not take for spaces.
        let shown = |letter: char| match letter {
            ' ' | '\t' => letter.to_string(),
            _ if letter.is_control() || letter.is_whitespace() => {
                letter.escape_unicode().to_string()
            }
            _ => letter.to_string(),
        };
        let line: String = line.trim_ascii().chars().take(100).map(shown).collect();
        Error::invalid(format!("not valid TOML: {message}, in `{line}`")).at(self.place(offset))
    }
}
