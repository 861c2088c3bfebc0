//! Writing files, so that a slip on the command line or a failure costs nobody their work.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hitmask::record::write_whole;

/// A kind of file that the tool makes. Each is markup.
#[derive(Clone, Copy)]
pub struct Kind {
    noun: &'static str,
    extension: &'static str,
}

pub const PAGE: Kind = Kind { noun: "page", extension: "html" };
pub const PICTURE: Kind = Kind { noun: "picture", extension: "svg" };

const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf", "nif", "bin", "ase", "aseprite"];

/// A path at which a page or a picture will replace nothing but an earlier one.
pub struct Destination<'a> {
    path: &'a Path,
    kind: Kind,
}

impl<'a> Destination<'a> {
    /// `-o` before an input's name is an easy slip, so this refuses the inputs, models, and files of other kinds.
    pub fn new<'b>(path: &'a Path, kind: Kind, inputs: impl IntoIterator<Item = &'b PathBuf>) -> Result<Self, String> {
        let is_same = |input: &PathBuf| path.canonicalize().is_ok_and(|it| input.canonicalize().is_ok_and(|x| x == it));
        let fault = if has_extension(path, MODEL_EXTENSIONS) {
            "that is a model's name"
        } else if inputs.into_iter().any(is_same) {
            "that file is being read"
        } else if !has_extension(path, &[kind.extension]) && holds_other_work(path) {
            "that is a file of another kind"
        } else {
            return Ok(Self { path, kind });
        };
        Err(format!("{}: {fault}, so no {} is written to it", path.display(), kind.noun))
    }

    pub fn save(&self, text: &str) -> crate::Outcome {
        let saved = match self.path.metadata() {
            // A device or a pipe, such as /dev/stdout, is to be written to and not replaced.
            Ok(found) if !found.is_file() => std::fs::write(self.path, text),
            Ok(_) => self.path.canonicalize().and_then(|unlinked| write_whole(&unlinked, text.as_bytes(), true)),
            Err(_) => write_whole(self.path, text.as_bytes(), true),
        };
        Ok(saved.map_err(|error| format!("{}: cannot write the {}: {error}", self.path.display(), self.kind.noun))?)
    }
}

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// Whether there is a file that is neither empty nor markup, such as a recording or a scene.
fn holds_other_work(path: &Path) -> bool {
    let mut first = [b'<'];
    path.is_file() && (File::open(path).and_then(|mut file| file.read(&mut first)).is_err() || first != [b'<'])
}
