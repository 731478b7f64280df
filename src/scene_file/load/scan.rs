//! A pass over a scene's tokens, before the parser spends time and memory on them.

use super::table::check_count;
use crate::error::Result;
use crate::scene::MAX_NODES;
use crate::scene_file::file::MAX_EVENTS;
use std::borrow::Cow;

use toml_parser::lexer::TokenKind;
use toml_parser::{ParseError, Source};

/// Parsing takes about 100 bytes for a token and 1,100 for a table, so a few megabytes of commas or
/// braces could take gigabytes.
const MAX_TOKENS: usize = 14_000_000;
const MAX_TABLES: usize = 400_000;

/// Refuses what is plainly too much.
pub(super) fn check_bulk(text: &str) -> Result<()> {
    for (key, header, limit) in
        [("node", "\n[[node]]", MAX_NODES), ("event", "\n[[event]]", MAX_EVENTS)]
    {
        check_count(key, text.matches(header).count(), limit)?;
    }

    // A table is made by a brace, by a header, and by each dot in a key or a header.
    let (mut tokens, mut tables, mut dots, mut in_header) = (0, 0, 0, false);
    let (mut depth, mut previous) = (0_usize, TokenKind::Newline);
    for kind in Source::new(text).lex().map(|token| token.kind()) {
        tokens += 1;
        match kind {
            TokenKind::Whitespace | TokenKind::Eof => continue,
            TokenKind::LeftCurlyBracket => tables += 1,
            TokenKind::LeftSquareBracket => {
                if depth == 0 && previous == TokenKind::Newline {
                    (tables, in_header) = (tables + 1, true);
                }
                depth += 1;
            }
            TokenKind::RightSquareBracket => depth = depth.saturating_sub(1),
            TokenKind::Dot if in_header => tables += 1,
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => tables += std::mem::take(&mut dots),
            TokenKind::Comma | TokenKind::Newline => (dots, in_header) = (0, false),
            _ => {}
        }
        previous = kind;
    }
    check_count("TOML token", tokens, MAX_TOKENS)?;
    check_count("TOML table", tables, MAX_TABLES)
}

/// A Windows path with bare backslashes is not TOML, but only one thing can be meant by it. Turns
/// them into slashes, which moves nothing, and returns where each such string starts.
pub(super) fn mend_paths(text: &str) -> (Cow<'_, str>, Vec<usize>) {
    if !text.contains('\\') {
        return (text.into(), Vec::new());
    }
    let (source, mut mended, mut starts) = (Source::new(text), text.to_owned(), Vec::new());
    for token in source.lex().filter(|token| token.kind() == TokenKind::BasicString) {
        let span = token.span().start()..token.span().end();
        let mut error: Option<ParseError> = None;
        if let Some(raw) = source.get(token).filter(|raw| raw.as_str().contains('\\')) {
            let _kind = raw.decode_scalar(&mut (), &mut error);
        }
        if error.is_some() {
            starts.push(span.start);
            mended.replace_range(span.clone(), &text[span].replace('\\', "/"));
        }
    }
    (mended.into(), starts)
}
