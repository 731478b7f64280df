//! A scene's text as tables. Each `[[table]]` is parsed when its turn comes and then dropped, since
//! a long recording parsed whole would take gigabytes.

use super::scan::{self, Piece};
use super::table::{Table, check_count};
use super::text::Source;
use crate::base::{Error, Result};
use std::borrow::Cow;
use std::path::Path;
use toml::de::DeTable;

pub(super) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    mended: Cow<'a, str>,
    /// Where the strings start whose backslashes were taken for a path's.
    pub(super) mended_strings: Vec<usize>,
    /// The first is the top of the file.
    pieces: Vec<Piece>,
}

impl<'a> Document<'a> {
    pub(super) fn new(path: &'a Path, text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let pieces = scan::cut(text).map_err(|error| error.at(path.display()))?;
        let (mended, mended_strings) = scan::mend_paths(text);
        Ok(Self { path, text, mended, mended_strings, pieces })
    }

    pub(super) fn with_top<T>(&self, read: impl FnOnce(&Table<'_>) -> Result<T>) -> Result<T> {
        self.parse(&self.pieces[0], read)
    }

    /// Reads each table of `[[key]]`, or of an inline list at the `top`.
    pub(super) fn each(
        &self,
        top: &Table<'_>,
        (key, limit): scan::List,
        mut read: impl FnMut(Table<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut pieces = self.pieces.iter().filter(|piece| piece.key == key);
        let inline = top.tables(key)?;
        check_count(key, inline.len() + pieces.clone().count(), limit)
            .map_err(|error| top.blame(key, error))?;
        inline.into_iter().try_for_each(&mut read)?;
        pieces.try_for_each(|piece| {
            self.parse(piece, |table| table.tables(key)?.into_iter().try_for_each(&mut read))
        })
    }

    /// A syntax error at this offset in the whole text.
    pub(super) fn refuse(&self, offset: usize, message: &str) -> Error {
        let piece =
            &self.pieces[self.pieces.partition_point(|piece| piece.span.start <= offset) - 1];
        Source::new(self.path, self.text, piece).syntax_error(offset - piece.span.start, message)
    }

    fn parse<T>(&self, piece: &Piece, read: impl FnOnce(&Table<'_>) -> Result<T>) -> Result<T> {
        let source = &Source::new(self.path, self.text, piece);
        let parsed = DeTable::parse(&self.mended[piece.span.clone()]).map_err(|error| {
            source.syntax_error(error.span().map_or(0, |span| span.start), error.message())
        })?;
        read(&Table { source, entries: parsed.get_ref(), offset: 0, node: None })
    }
}
