//! Reads a model's files from disk, within the limit on their size.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use crate::error::{Problem, ProblemKind, Result};
use crate::limits;

/// Where the files that a model names are to be had.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code))]
pub(crate) enum Beside<'a> {
    /// The model was given as bytes, alone.
    Nothing,
    Folder(&'a Path),
    /// An engine has read them already. Their paths are relative to the model's folder.
    Given(&'a HashMap<String, Vec<u8>>),
}

/// Reads a regular file of at most `room` bytes. A pipe or a device could block, or never end.
pub(crate) fn read_file(path: &Path, room: usize, what: &str) -> Result<Vec<u8>> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Problem::new(ProblemKind::Unreadable, format_args!("cannot read {what}: {cause}"))
    };
    let metadata = path.metadata().map_err(|error| unreadable(&error))?;
    if !metadata.is_file() {
        return Err(unreadable(&"it is not a regular file"));
    }
    if metadata.len() > room as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let read = std::fs::File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| unreadable(&error))
}

pub(crate) fn too_large() -> Problem {
    Problem::over_limit("the model's size in bytes", limits::FILE_BYTES)
}

/// The folder that a model's buffers are looked for in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
