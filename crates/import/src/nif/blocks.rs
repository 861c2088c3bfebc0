//! Walks the list of blocks.

use super::cursor::Cursor;
use super::extra::{self, Extra};
use super::geometry;
use super::object::{self, Object};
use super::types::{self, Fields, Reading};
use crate::error::{Problem, Result};
use crate::graph::SceneMesh;

pub(super) enum Block {
    Object(Box<Object>),
    Data(SceneMesh),
    Extra(Extra),
    Skipped,
}

const READINGS: [Reading; 4] = [[false, false], [true, false], [false, true], [true, true]];

/// The roots that the footer lists, if it can be found.
type Roots = Option<Vec<usize>>;

/// Every block, and the roots.
pub(super) fn read(start: Cursor) -> Result<(Vec<Block>, Roots)> {
    // A skipped block may hold a string that spells a type, such as a camera that is called "NiCamera".
    // The count of blocks gives that away, and a second walk doubts such strings.
    walk(start, false).or_else(|problem| walk(start, true).map_err(|_| problem))
}

fn walk(mut cursor: Cursor, is_wary: bool) -> Result<(Vec<Block>, Roots)> {
    let total = cursor.block_count;
    let mut blocks = Vec::new();
    while blocks.len() < total {
        let missing = |at: usize| {
            let message = format!(
                "block {} of {total} is missing: the file is truncated, or holds an unknown type",
                blocks.len()
            );
            Problem::malformed(message).at_byte(at)
        };
        let name = types::word_at(cursor.rest()).ok_or_else(|| missing(cursor.at))?;
        let (block, is_whole) = block(&mut cursor, name, blocks.len(), blocks.len() + 1 == total)?;
        blocks.push(block);
        if !is_whole {
            let is_named = is_wary && types::fields(name).is_none();
            let next = search(cursor, is_named, is_wary);
            if blocks.len() == total {
                return end_of_open_block(cursor, next, name).map(|roots| (blocks, roots));
            }
            cursor.at = next.unwrap_or(cursor.file.len());
        }
    }
    Ok((blocks, Some(cursor.links("roots")?)))
}

/// Finds the block after one whose end is not known.
fn search(mut cursor: Cursor, pass_own_name: bool, is_wary: bool) -> Option<usize> {
    let found = types::next_block(cursor.file, cursor.at + usize::from(pass_own_name))?;
    cursor.at = found;
    let name = types::word_at(cursor.rest())?;
    if is_wary && block(&mut cursor, name, 0, true).is_err() {
        return types::next_block(cursor.file, found + 1);
    }
    Some(found)
}

/// The footer follows the last block, so it is found only if that has no fields beyond those that were parsed.
fn end_of_open_block(mut cursor: Cursor, next: Option<usize>, name: &str) -> Result<Roots> {
    if let Some(at) = next {
        let message = format!("the file holds more blocks than the {} that its header counts", cursor.block_count);
        return Err(Problem::malformed(message).at_byte(at));
    }
    // However short the block is, the footer's count must follow.
    cursor.clone().take(4)?;
    let roots = cursor.links("roots").ok();
    Ok(roots.filter(|_| types::fields(name).is_some() && cursor.rest().is_empty()))
}

/// Reads a type name and the fields that we know. Says whether that reached the block's end.
fn block(cursor: &mut Cursor, name: &str, index: usize, is_last: bool) -> Result<(Block, bool)> {
    let start = cursor.at;
    cursor.take(4 + name.len())?;
    let Some((fields, is_whole)) = types::fields(name) else {
        return Ok((extra::read(*cursor, name).map_or(Block::Skipped, Block::Extra), false));
    };
    let attempt = |reading: Reading| {
        let mut cursor = *cursor;
        let block = match fields {
            Fields::Node | Fields::Geometry => {
                Block::Object(Box::new(object::read(&mut cursor, name, (index, start), fields, reading)?))
            }
            Fields::Triangles | Fields::Strips => Block::Data(geometry::read(&mut cursor, fields, reading)?),
        };
        if is_whole {
            check_end(cursor, name, is_last)?;
        }
        Ok((block, cursor))
    };
    // A wrong reading can parse by luck where no end is checked, so one that meets what follows goes first.
    let meets_next = |read: &Result<(Block, Cursor)>| read.as_ref().is_ok_and(|(_, end)| is_boundary(*end, is_last));
    let mut chosen = attempt(READINGS[0]);
    for &reading in &READINGS[1..] {
        if meets_next(&chosen) {
            break;
        }
        let other = attempt(reading);
        if meets_next(&other) || (chosen.is_err() && other.is_ok()) {
            chosen = other;
        }
    }
    let (block, end) = chosen?;
    *cursor = end;
    Ok((block, is_whole))
}

/// Whether a block starts here, or a footer that ends the file.
fn is_boundary(mut cursor: Cursor, is_last: bool) -> bool {
    types::word_at(cursor.rest()).is_some() || (is_last && cursor.links("roots").is_ok() && cursor.rest().is_empty())
}

/// A block was read rightly only if another, or the footer, starts where it ends.
fn check_end(cursor: Cursor, name: &str, is_last: bool) -> Result<()> {
    // Bytes may trail a footer. But any zero reads as a footer with no roots, so such a one must end the file.
    if is_boundary(cursor, is_last) || (is_last && !cursor.clone().links("roots")?.is_empty()) {
        return Ok(());
    }
    let next = if is_last { "footer" } else { "block" };
    Err(cursor.fault(0, format_args!("no {next} follows a {name}: the file is truncated or damaged")))
}
