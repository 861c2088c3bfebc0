//! The blocks of extra data, which hang from an object in a chain.

use super::cursor::Cursor;

pub(super) struct Extra {
    pub next: Option<usize>,
    /// Empty unless the block holds a string.
    pub text: String,
}

/// Reads the start of a block that is otherwise skipped. `None` if it is no extra data, or is damaged.
pub(super) fn read(mut cursor: Cursor, type_name: &str) -> Option<Extra> {
    if !type_name.ends_with("ExtraData") {
        return None;
    }
    let next = cursor.lenient_link().ok()?;
    let _size = cursor.u32().ok()?;
    let text = if type_name == "NiStringExtraData" { cursor.string().ok()? } else { String::new() };
    Some(Extra { next, text })
}
