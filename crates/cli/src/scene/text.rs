//! A scene file's text, and where in it a fault lies.

use std::io::Read;
use std::path::Path;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::field::Fault;
use super::limits;
use crate::lookalikes::{self, Lookalike};
use crate::spelling::excerpt;

/// A syntax error's excerpt starts this many characters before the fault, if the line has them.
const LEAD_CHARS: usize = 40;

pub(super) fn read(path: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(format!("a scene can be at most {} MiB", limits::FILE_BYTES >> 20).into());
    }
    Ok(String::from_utf8(bytes).map_err(|error| format!("a scene must be TOML text, saved as UTF-8: {error}"))?)
}

/// The number of the line that holds a byte, from 1.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The parser's own display quotes the whole line, which can be the whole file. This quotes a short piece.
pub(super) fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    let reported = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let (offset, cause) = match lookalike_near(text, reported) {
        Some(odd) => (odd.offset, format!("this is {}. {}", odd.name, odd.mend)),
        None => (reported, error.message().to_owned()),
    };
    let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let before = &text[line_start..offset];
    let skipped = before.char_indices().rev().nth(LEAD_CHARS).map_or(0, |(at, _)| at);
    let piece = excerpt(text[line_start + skipped..].lines().next().unwrap_or_default());
    let (column, dots) = (1 + before.chars().count(), if skipped > 0 { "..." } else { "" });
    Fault { offset, message: format!("bad TOML at column {column}: {cause}\n    {dots}{piece}") }
}

/// A pasted character on the line of a fault, or before it. Inside quotes or a comment it is allowed, and is not the
/// cause.
fn lookalike_near(text: &str, offset: usize) -> Option<Lookalike> {
    let line_end = text[offset..].find('\n').map_or(text.len(), |end| offset + end);
    let tokens = Source::new(text).lex().take_while(|token| token.span().start() < line_end);
    let mut bare = tokens.filter(|token| token.kind() == TokenKind::Atom);
    bare.find_map(|token| {
        let (start, end) = (token.span().start(), token.span().end());
        lookalikes::first_in(text.get(start..end)?).map(|odd| Lookalike { offset: start + odd.offset, ..odd })
    })
}
