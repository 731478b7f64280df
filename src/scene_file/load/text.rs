//! A scene file's bytes as text, places in that text, and a pass over its tokens before the parser
//! spends time and memory on them.

use crate::base::{Error, Result};
use crate::scene::MAX_NODES;
use crate::scene_file::file::MAX_EVENTS;
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use toml_parser::ParseError;
use toml_parser::lexer::TokenKind;

/// UTF-8, or UTF-16 that starts with its byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark decodes as UTF-8 that is full of zeros.
    match text.find(|letter| letter == '\0' || is_broken && letter == char::REPLACEMENT_CHARACTER) {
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
        let is_odd =
            |it: char| (it.is_control() || it.is_whitespace()) && !matches!(it, ' ' | '\t');
        let shown = |it: char| if is_odd(it) { it.escape_unicode().to_string() } else { it.into() };
        let line: String = line.trim_ascii().chars().take(100).map(shown).collect();
        invalid!("not valid TOML: {message}, in `{line}`").at(self.place(offset))
    }
}

/// For one piece. Parsing takes about 100 bytes for a token and 1,100 for a table, so a few
/// megabytes of commas or braces could take gigabytes.
const MAX_TOKENS: usize = 14_000_000;
const MAX_TABLES: usize = 400_000;

const CUT_IT_UP: &str = "Give each event an `[[event]]` header of its own, and use no header \
    such as `[node.uniforms]`. The tables are then read one at a time";

/// The key of a list of tables, and the most that it may have.
pub(super) type List = (&'static str, usize);
pub(super) const NODES: List = ("node", MAX_NODES);
pub(super) const EVENTS: List = ("event", MAX_EVENTS);
pub(super) const FRAMES: List = ("frame", 1_000_000);
const LISTS: [List; 3] = [NODES, EVENTS, FRAMES];

/// A part of the text that is a TOML document on its own.
#[derive(Default)]
pub(super) struct Piece {
    /// That of its `[[header]]`. It is empty for the top of the file.
    pub(super) key: &'static str,
    pub(super) span: Range<usize>,
    pub(super) lines_before: usize,
    tokens: usize,
    tables: usize,
}

/// Cuts the text before each `[[header]]` of a list, and refuses what is plainly too much.
pub(super) fn cut(text: &str) -> Result<Vec<Piece>> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    let (mut counts, mut has_other_headers) = ([0; LISTS.len()], false);
    // A table is made by a brace, by a header, and by each dot in a key or a header.
    let (mut dots, mut in_header) = (0, false);
    let (mut depth, mut previous) = (0_usize, TokenKind::Newline);
    for token in toml_parser::Source::new(text).lex() {
        piece.tokens += 1;
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Eof => continue,
            TokenKind::LeftCurlyBracket => piece.tables += 1,
            TokenKind::LeftSquareBracket => {
                if depth == 0 && previous == TokenKind::Newline {
                    let start = token.span().start();
                    let list = list_at(&text[start..]);
                    has_other_headers |= list.is_none();
                    if let Some(list) = list {
                        let (key, limit) = LISTS[list];
                        counts[list] += 1;
                        ensure!(
                            counts[list] <= limit,
                            "the scene has more [[{key}]] tables than the limit of {limit}"
                        );
                        piece.span.end = start;
                        let lines = text[piece.span.clone()].matches('\n').count();
                        let (span, lines_before) = (start..start, piece.lines_before + lines);
                        pieces.push(piece);
                        piece = Piece { key, span, lines_before, ..Piece::default() };
                    }
                    (piece.tables, in_header) = (piece.tables + 1, true);
                }
                depth += 1;
            }
            TokenKind::RightSquareBracket => depth = depth.saturating_sub(1),
            TokenKind::Dot if in_header => piece.tables += 1,
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => piece.tables += std::mem::take(&mut dots),
            TokenKind::Comma | TokenKind::Newline => (dots, in_header) = (0, false),
            _ => {}
        }
        previous = token.kind();
    }
    piece.span.end = text.len();
    pieces.push(piece);

    // A header such as `[node.uniforms]` reaches back into an earlier table.
    if has_other_headers {
        let tokens = pieces.iter().map(|piece| piece.tokens).sum();
        let tables = pieces.iter().map(|piece| piece.tables).sum();
        pieces = vec![Piece { span: 0..text.len(), tokens, tables, ..Piece::default() }];
    }
    for piece in &pieces {
        let too_many = |error| invalid!("{error} for what must be read at once. {CUT_IT_UP}");
        check_count("TOML token", piece.tokens, MAX_TOKENS).map_err(too_many)?;
        check_count("TOML table", piece.tables, MAX_TABLES).map_err(too_many)?;
    }
    Ok(pieces)
}

pub(super) fn check_count(key: &str, count: usize, limit: usize) -> Result<()> {
    ensure!(count <= limit, "the scene has {count} {key}s, but the limit is {limit}");
    Ok(())
}

/// The list whose header the text starts with.
fn list_at(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("[[")?;
    LISTS.iter().position(|(key, _)| rest.strip_prefix(key).is_some_and(|it| it.starts_with("]]")))
}

/// A Windows path with bare backslashes is not TOML, but only one thing can be meant by it. Such a
/// string gets single quotes, or slashes if it has an apostrophe. Neither moves anything.
pub(super) fn mend_paths(text: &str) -> Cow<'_, str> {
    let (source, mut mended) = (toml_parser::Source::new(text), Cow::from(text));
    let tokens = text.contains('\\').then(|| source.lex()).into_iter().flatten();
    for token in tokens.filter(|token| token.kind() == TokenKind::BasicString) {
        let (span, mut error) = (token.span().start()..token.span().end(), None::<ParseError>);
        source.get(token).map(|raw| raw.decode_scalar(&mut (), &mut error));
        let typed = &text[span.clone()];
        if error.is_some() {
            let (from, to) = if typed.contains('\'') { ('\\', "/") } else { ('"', "'") };
            mended.to_mut().replace_range(span, &typed.replace(from, to));
        }
    }
    mended
}
