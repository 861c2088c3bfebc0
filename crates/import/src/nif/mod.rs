//! Reads NetImmerse files, versions 4.0.0.2 to 4.2.2.0, into a scene graph.
//!
//! A file is a header, a list of blocks and a list of roots. A block is a type name and that type's fields, with no
//! size. Nodes and geometry are parsed; any other block is passed by searching for the next type name.

mod blocks;
mod bound;
mod cursor;
mod extra;
mod geometry;
mod marks;
mod object;
mod scene;
mod types;

use self::cursor::{Cursor, Version};
use crate::error::{Problem, ProblemKind, Result};
use crate::graph::SceneGraph;

const OLDEST: Version = Version([4, 0, 0, 2]);
const NEWEST: Version = Version([4, 2, 2, 0]);

pub(crate) fn read(name: &str, file: &[u8]) -> Result<SceneGraph> {
    if types::starts_with_sequence(file) {
        let message = "this is a .kf file, which holds an animation and no model: import it with its .nif into \
                       Blender, using the NifTools add-on, and export both as glTF 2.0 (.glb)";
        return Err(Problem::new(ProblemKind::Unsupported, message));
    }
    let (blocks, roots) = blocks::read(header(file)?)?;
    scene::graph(name, &blocks, roots)
}

/// A cursor at the first block.
fn header(file: &[u8]) -> Result<Cursor<'_>> {
    let line = file.iter().take(128).position(|&byte| byte == b'\n');
    let line = line.ok_or_else(|| Problem::malformed("the header's line has no end").at_byte(file.len().min(128)))?;
    let mut cursor = Cursor { file, at: line + 1, version: OLDEST, block_count: 0 };
    let refuse = |version: &dyn std::fmt::Display| {
        let message = format!("NIF version {version} is not supported: only {OLDEST} to {NEWEST} are");
        Err(Problem::new(ProblemKind::Unsupported, message).at_byte(line + 1))
    };
    // The oldest files have their number in the line alone.
    let text = String::from_utf8_lossy(&file[..line]);
    if let Some((_, number)) = text.split_once("Version ").filter(|(_, number)| !number.starts_with("4.")) {
        return refuse(&number.trim());
    }
    cursor.version = Version(cursor.u32()?.to_be_bytes());
    if !(OLDEST..=NEWEST).contains(&cursor.version) {
        return refuse(&cursor.version);
    }
    cursor.block_count = cursor.count(4, "blocks")?;
    Ok(cursor)
}
