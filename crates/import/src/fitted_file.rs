//! Saves a fit as proxies in a copy of the model, for an artist to adjust.

use std::collections::HashMap;
use std::path::Path;

use crate::error::{ImportError, Problem, ProblemKind};
use crate::file::{Beside, folder_of, read_file};
use crate::fit::{Fit, fitted_boxes};
use crate::format::Format;
use crate::gltf::export::Additions;
use crate::importer::Importer;
use crate::warning::Warning;
use crate::{gltf, limits, rig};

/// A glTF model as one `.glb`, with an `ABV` box on each bone that was fitted.
///
/// So that Blender can open it and keep all that it says, meshopt compression is unpacked, and attack windows that only
/// a clip's property has are marked by empties too. All else in it is as it was.
///
/// Buffers and textures in or under the model's folder are embedded. Any other texture stays a link, with a warning.
#[derive(Clone, Debug)]
pub struct FittedFile {
    bytes: Vec<u8>,
    boxes: usize,
    warnings: Vec<Warning>,
}

impl FittedFile {
    /// Reads a `.glb` or `.gltf` file and fits it. Its buffers and textures are embedded. Nothing is written.
    ///
    /// It is an error if there is nothing to fit, as in a model with proxies unless [`Fit::keep_proxies`] is set.
    pub fn new(path: impl AsRef<Path>, fit: &Fit) -> Result<Self, ImportError> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let fault = |problem| ImportError::new(&name, vec![problem]);
        let file = read_file(path, limits::FILE_BYTES, "the file").map_err(fault)?;
        let Format::Gltf = Format::of(&file).map_err(fault)? else {
            return Err(fault(Problem::new(ProblemKind::Unsupported, "a fit can be saved only in a glTF model")));
        };
        let graph = gltf::read(&name, &file, Beside::Folder(folder_of(path)), None).map_err(fault)?;
        let model = Importer::new().fit(fit.clone()).import(&graph)?;
        let rests = rig::rest_pose(&graph, 1.0).map_err(fault)?;
        let stretches: HashMap<_, _> =
            rests.iter().enumerate().map(|(node, rest)| (graph.file_index(node), rest.stretch)).collect();
        let boxes = fitted_boxes(&model, |node| stretches[&node]);
        if boxes.is_empty() {
            let why = match (model.bounds.iter().any(Option::is_some), fit.keep_proxies) {
                (true, false) => "it has proxies already. To fit only the bones that have none, use --keep-proxies",
                (true, true) => "its proxies already stand for every bone that carries enough skin",
                (false, _) => "no bone carries skin. To fit its unskinned meshes, use --rigid",
            };
            return Err(fault(Problem::new(ProblemKind::BadOption, format_args!("there is nothing to fit: {why}"))));
        }
        let figure = (0..graph.nodes.len()).find(|&node| graph.file_index(node) == boxes[0].parent);
        let root = std::iter::successors(figure, |&node| graph.nodes[node].parent).last().unwrap_or_default();
        let markers = gltf::attacks::missing_markers(&graph);
        let additions = Additions { boxes, markers, root: graph.file_index(root) };
        let (bytes, textures) = gltf::export::with(&additions, &file, folder_of(path)).map_err(fault)?;
        Ok(Self { bytes, boxes: additions.boxes.len(), warnings: [model.warnings, textures].concat() })
    }

    /// The contents of the new `.glb`.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many boxes were added.
    pub fn boxes(&self) -> usize {
        self.boxes
    }

    /// The fitted model's warnings, and one for each texture that is still a link.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
