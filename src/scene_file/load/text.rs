//! A scene file's text: decoding it, finding line numbers, and cutting it into pieces. A pass over the
//! tokens refuses an oversized file before the parser uses time and memory on it.

use crate::base::{Error, Result};
use crate::scene::MAX_NODES;
use crate::scene_file::file::MAX_EVENTS;
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use toml_parser::ParseError;
use toml_parser::lexer::TokenKind;

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // A byte-order mark overrides the encoding that is named here.
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark decodes as UTF-8 that is full of zeros.
    match text.find(|letter| letter == '\0' || (is_broken && letter == char::REPLACEMENT_CHARACTER))
    {
        Some(offset) => Err(invalid!(
            "line {} is not text; save the file as UTF-8, or as UTF-16 with a byte-order mark",
            text[..offset].matches('\n').count() + 1
        )),
        None => Ok(text),
    }
}

/// One piece of the text. Offsets count from its start.
pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
    lines_before: usize,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a Path, whole: &'a str, piece: &Piece) -> Self {
        let text = &whole[piece.span.clone()];
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { path, text, lines_before: piece.lines_before, line_ends }
    }

    /// The line of the whole file, counted from 1, that holds this offset into the piece.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.lines_before + self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub(super) fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path.display(), self.line(offset))
    }

    /// A syntax error, with the line that it is on.
    pub(super) fn syntax_error(&self, offset: usize, message: impl Display) -> Error {
        const MOST_LETTERS_SHOWN: usize = 100;

        let index = self.line(offset) - self.lines_before - 1;
        let typed = self.text.lines().nth(index).unwrap_or_default();
        let mut line = String::new();
        for letter in typed.trim_ascii().chars().take(MOST_LETTERS_SHOWN) {
            if is_odd_blank(letter) {
                line.extend(letter.escape_unicode());
            } else {
                line.push(letter);
            }
        }
        invalid!("not valid TOML: {message}, in `{line}`").at(self.place(offset))
    }
}

/// Whether this is a control character, or a space that TOML does not accept. Text pasted from a web
/// page can have such spaces.
fn is_odd_blank(letter: char) -> bool {
    (letter.is_control() || letter.is_whitespace()) && !matches!(letter, ' ' | '\t')
}

/// The limits for one piece. Parsing takes about 100 bytes for a token and 1,100 for a table, so a few
/// megabytes of commas or braces could take gigabytes.
const MAX_TOKENS: usize = 14_000_000;
const MAX_TABLES: usize = 400_000;

const CUT_IT_UP: &str = "Give each event an `[[event]]` header of its own, and use no header \
    such as `[node.uniforms]`. The tables are then read one at a time";

/// The key of a list of tables, and the most tables that the list may have.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub(super) key: &'static str,
    pub(super) limit: usize,
}

pub(super) const NODES: List = List { key: "node", limit: MAX_NODES };
pub(super) const EVENTS: List = List { key: "event", limit: MAX_EVENTS };
pub(super) const FRAMES: List = List { key: "frame", limit: 1_000_000 };
const LISTS: [List; 3] = [NODES, EVENTS, FRAMES];

/// A part of the text that is a TOML document on its own.
#[derive(Default)]
pub(super) struct Piece {
    /// The name in the `[[header]]` that starts the piece. It is empty for the top of the file.
    pub(super) key: &'static str,
    pub(super) span: Range<usize>,
    pub(super) lines_before: usize,
    tokens: usize,
    tables: usize,
}

impl Piece {
    /// Ends this piece at `offset`, and returns the one that starts there.
    fn end_at(&mut self, offset: usize, text: &str, next_key: &'static str) -> Self {
        self.span.end = offset;
        let lines_before = self.lines_before + text[self.span.clone()].matches('\n').count();
        Self { key: next_key, span: offset..offset, lines_before, ..Self::default() }
    }
}

/// Cuts the text before each `[[node]]`, `[[event]]` and `[[frame]]` header. Refuses a piece that is
/// too large to parse.
pub(super) fn cut(text: &str) -> Result<Vec<Piece>> {
    let pieces = cut_and_count(text)?;
    for piece in &pieces {
        check_count("TOML token", piece.tokens, MAX_TOKENS).map_err(too_much_at_once)?;
        check_count("TOML table", piece.tables, MAX_TABLES).map_err(too_much_at_once)?;
    }
    Ok(pieces)
}

fn too_much_at_once(error: Error) -> Error {
    invalid!("{error} for what must be read at once. {CUT_IT_UP}")
}

/// Cuts the text into pieces, and counts each piece's tokens and the tables that parsing would create.
fn cut_and_count(text: &str) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut piece = Piece::default();
    let mut counts = [0; LISTS.len()];
    let mut has_other_headers = false;

    // A table is made by a brace, by a header, and by each dot in a key or a header. Only an `=`
    // shows that dots were in a key and not in a number, so they are held back until then.
    let mut dots = 0;
    let mut in_header = false;

    // A bracket opens a header if it is the first thing on its line, outside any array.
    let mut depth = 0_usize;
    let mut previous = TokenKind::Newline;

    for token in toml_parser::Source::new(text).lex() {
        piece.tokens += 1;
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Eof => continue,
            TokenKind::LeftCurlyBracket => piece.tables += 1,
            TokenKind::LeftSquareBracket => {
                if depth == 0 && previous == TokenKind::Newline {
                    let start = token.span().start();
                    if let Some(list) = list_at(&text[start..]) {
                        let List { key, limit } = LISTS[list];
                        counts[list] += 1;
                        ensure!(
                            counts[list] <= limit,
                            "the scene has more [[{key}]] tables than the limit of {limit}"
                        );
                        let next = piece.end_at(start, text, key);
                        pieces.push(piece);
                        piece = next;
                    } else {
                        has_other_headers = true;
                    }
                    piece.tables += 1;
                    in_header = true;
                }
                depth += 1;
            }
            TokenKind::RightSquareBracket => depth = depth.saturating_sub(1),
            TokenKind::Dot if in_header => piece.tables += 1,
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => {
                piece.tables += dots;
                dots = 0;
            }
            TokenKind::Comma | TokenKind::Newline => {
                dots = 0;
                in_header = false;
            }
            _ => {}
        }
        previous = token.kind();
    }
    piece.span.end = text.len();
    pieces.push(piece);

    // A header such as `[node.uniforms]` extends an earlier table, so the file must be parsed as one piece.
    if has_other_headers {
        let tokens = pieces.iter().map(|piece| piece.tokens).sum();
        let tables = pieces.iter().map(|piece| piece.tables).sum();
        pieces = vec![Piece { span: 0..text.len(), tokens, tables, ..Piece::default() }];
    }
    Ok(pieces)
}

pub(super) fn check_count(key: &str, count: usize, limit: usize) -> Result<()> {
    ensure!(count <= limit, "the scene has {count} {key}s, but the limit is {limit}");
    Ok(())
}

/// The index in `LISTS` of the list whose `[[header]]` starts the text.
fn list_at(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("[[")?;
    LISTS.iter().position(|list| rest.strip_prefix(list.key).is_some_and(|it| it.starts_with("]]")))
}

/// Repairs Windows paths with unescaped backslashes, which are invalid TOML but unambiguous. Such a
/// string gets single quotes, or forward slashes if it contains an apostrophe. The text keeps its
/// length, so errors still point to the right place.
pub(super) fn mend_paths(text: &str) -> Cow<'_, str> {
    let mut mended = Cow::from(text);
    if !text.contains('\\') {
        return mended;
    }
    let source = toml_parser::Source::new(text);
    for token in source.lex().filter(|token| token.kind() == TokenKind::BasicString) {
        // Decode the string and discard the result, only to find out whether it is valid.
        let mut error = None::<ParseError>;
        if let Some(raw) = source.get(token) {
            let _kind = raw.decode_scalar(&mut (), &mut error);
        }
        if error.is_some() {
            let span = token.span().start()..token.span().end();
            let typed = &text[span.clone()];
            let valid = if typed.contains('\'') {
                typed.replace('\\', "/")
            } else {
                typed.replace('"', "'")
            };
            mended.to_mut().replace_range(span, &valid);
        }
    }
    mended
}
