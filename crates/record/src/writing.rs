//! Writes a file whole or not at all. The `hitmask` tool writes its own files with this too.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Writes beside the path and then renames, so that a failure leaves what was there. The first name is a random one, as
/// two peers may save at once.
pub fn write_whole(path: &Path, bytes: &[u8], overwrite: bool) -> io::Result<()> {
    // A temporary file is private to its owner unless it is opened as any other.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new(".")), create)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    if overwrite { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}
