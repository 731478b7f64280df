//! A scene file's bytes as text, and places in that text.

use crate::{Error, Result};
use std::fmt::Display;
use std::path::Path;

/// UTF-8, or UTF-16 in either byte order, with or without a byte-order mark.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd_byte) = bytes.as_chunks();
        let text =
            char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
        text.ok()
            .filter(|_| odd_byte.is_empty())
            .ok_or_else(|| Error::invalid("the file is broken UTF-16"))
    };
    match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=127, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=127, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            Error::invalid(format!(
                "line {line} is not UTF-8 or UTF-16 text; a scene is a TOML file saved as UTF-8"
            ))
        }),
    }
}

pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a Path, text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { path, text, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    /// Counted from 1.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub(super) fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path.display(), self.line(offset))
    }

    /// A syntax error, with the line that it is on.
    pub(super) fn syntax_error(&self, offset: usize, message: impl Display) -> Error {
        let line = self.text.lines().nth(self.line(offset) - 1).unwrap_or_default();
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
