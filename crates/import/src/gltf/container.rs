//! The `.glb` container: a header, a chunk of JSON, and a binary chunk.

use crate::error::{Problem, ProblemKind, Result};
use crate::file::too_large;
use crate::limits;

/// Splits a file into its JSON and, for a `.glb`, its binary chunk.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(b"glTF") {
        return Ok((file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file), None));
    }
    let cut_short = |end: usize| Problem::malformed("the file is truncated: it ends too soon").at_byte(end);
    let word = |at: usize| {
        let bytes = file.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_short(file.len()))?;
        Ok::<_, Problem>(u32::from_le_bytes(*bytes) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        let message = format!("glTF version {version} is not supported: export as glTF 2.0");
        return Err(Problem::new(ProblemKind::Unsupported, message).at_byte(4));
    }
    let whole = file.get(..length).ok_or_else(|| cut_short(file.len()))?;
    // `gltf::Glb` panics on a length under 12, and refuses the chunks of extensions.
    let chunk = |at: usize| {
        let contents = whole.get(at + 8..).and_then(|rest| rest.get(..word(at).ok()?));
        let contents = contents.ok_or_else(|| Problem::malformed("a chunk runs past the file's end").at_byte(at))?;
        Ok::<_, Problem>((&whole[at + 4..at + 8], contents))
    };
    let (b"JSON", text) = chunk(12)? else {
        return Err(Problem::malformed("the first chunk is not JSON").at_byte(16));
    };
    let next = 20 + text.len();
    let binary = (next < length).then(|| chunk(next)).transpose()?.filter(|(kind, _)| kind == b"BIN\0");
    let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok((&text[..text.len() - padding], binary.map(|(_, contents)| contents)))
}

/// Makes a `.glb` of its two chunks.
pub(super) fn join(mut text: Vec<u8>, mut binary: Vec<u8>) -> Result<Vec<u8>> {
    text.resize(text.len().next_multiple_of(4), b' ');
    binary.resize(binary.len().next_multiple_of(4), 0);
    let length = 28 + text.len() + binary.len();
    if length > limits::FILE_BYTES {
        return Err(too_large());
    }
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
    Ok([header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat())
}
