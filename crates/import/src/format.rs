//! Tells a file's format from its first bytes, and says how to convert one that is not read.

use crate::error::{Problem, ProblemKind, Result};

pub(crate) enum Format {
    Gltf,
    Nif,
    Aseprite,
}

const VIA_BLENDER: &str = "import it into Blender and export it as glTF 2.0 (.glb)";

/// How other files start, what they are, and what to do with them.
const OTHERS: [(&[u8], &str, &str); 7] = [
    (b"Kaydara FBX", "an FBX file", VIA_BLENDER),
    (b"; FBX", "an FBX file in text form", "convert it to .glb with FBX2glTF, or export it again as glTF 2.0"),
    (b"BLENDER", "a .blend file", "open it in Blender and export it as glTF 2.0 (.glb)"),
    (b"PXR-USDC", "a USD file", VIA_BLENDER),
    (b"#usda", "a USD file", VIA_BLENDER),
    (b"DRACO", "a Draco mesh", "decode it with draco_decoder, then export the result as glTF 2.0 (.glb)"),
    (b"version https://git-lfs", "a Git LFS pointer, not the model", "run `git lfs pull`"),
];

impl Format {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
        // An Aseprite file starts with its length, which can look like anything.
        let message = if bytes.get(4..6) == Some(&[0xE0, 0xA5]) {
            return Ok(Self::Aseprite);
        } else if bytes.starts_with(b"glTF") || text.starts_with(b"{") {
            return Ok(Self::Gltf);
        } else if bytes.starts_with(b"NetImmerse File Format") || bytes.starts_with(b"Gamebryo File Format") {
            return Ok(Self::Nif);
        } else if let Some((_, what, mend)) = OTHERS.iter().find(|(start, ..)| text.starts_with(start)) {
            &format!("this is {what}: {mend}")
        } else if bytes.is_empty() {
            "the file is empty"
        } else {
            "byte 0 starts no glTF or NIF header: export the model as .glb, .gltf or .nif"
        };
        Err(Problem::new(ProblemKind::Unsupported, message))
    }
}
