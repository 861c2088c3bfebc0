//! The options of an import, and the way in from a path, from bytes or from a graph.

use std::collections::HashMap;
use std::path::Path;

#[cfg(feature = "aseprite")]
use hitmask_physics::FrameRate;

#[cfg(feature = "aseprite")]
use crate::aseprite::Sprite;
use crate::assemble::Options;
use crate::bounds::CollisionNames;
use crate::error::{ImportError, Problem, ProblemKind, Result};
use crate::file::{Beside, folder_of, read_file, too_large};
use crate::fit::Fit;
use crate::format::Format;
use crate::graph::SceneGraph;
use crate::model::Model;
use crate::{assemble, limits};

/// Loads models. A file's format is told from its contents, never from its name.
///
/// ```no_run
/// use hitmask_import::{Fit, Importer};
/// use hitmask_physics::{Actor, HitWorld, Volume, groups};
///
/// groups! { ENEMY = 0 }
///
/// // A figure that was made in centimetres, and has no proxies.
/// let knight = Importer::new().scale(0.01).fit(Fit::new()).load("knight.glb")?;
/// knight.warnings().iter().for_each(|warning| eprintln!("{warning}"));
/// HitWorld::new().spawn(Actor::kinematic().volume(Volume::tree(knight.tree(), ENEMY)))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A damaged file is refused, as is one that is over the [`limits`](crate::limits). Compressed data is held to those
/// before it is unpacked. The error names the file, and the node or the byte where there is one.
///
/// # glTF
///
/// `.glb` and `.gltf` files are known by their contents, whatever their names. An FBX or `.kf` file is refused with how
/// to convert it.
///
/// - Buffers must be embedded, or lie in or under the model's folder once links are followed. Loading opens no texture.
/// - Step, linear and cubic clips play, through `KHR_animation_pointer` too. Cubic and scaled ones are cut into
///   straight keys, to 0.1 mm and 0.0001 radians. Shape keys count at their rest weights, and are not animated.
/// - Quantised meshes and `EXT_mesh_gpu_instancing` load. So do `KHR_draco_mesh_compression`, `EXT_meshopt_compression`
///   and `KHR_meshopt_compression`, without a meshopt file's fallback buffer. Any other required extension that may
///   change geometry is refused by name.
/// - The colliders of `KHR_physics_rigid_bodies` are not read, and give a warning.
/// - Each vertex keeps its four heaviest bones.
///
/// # NIF
///
/// NetImmerse versions 4.0.0.2 to 4.2.2.0 load, with Z-up turned to Y-up. Controllers are not played, and skin weights
/// are not read.
///
/// - Bounds stored in the file are used with their flags. Proxy boxes left on such a node are ignored. Unions can nest
///   64 deep.
/// - A file with no bound but with a `RootCollisionNode` is tested by the meshes under that node alone. Those meshes
///   are its solid even where it has a bound.
/// - Nothing collides under an `AvoidNode`, a `NiCollisionSwitch` that is off, a switch's inactive children, or a node
///   with a string extra that starts with `NC`. In a file with the string extra `MRK`, nor do the shapes called `Tri
///   EditorMarker`.
/// - A node called `Bounding Box` has its own transform ignored, since the box repeats it.
/// - Names that are not UTF-8 are read as Latin-1.
/// - Blocks other than nodes, meshes and string extras are skipped unread, so damage inside one may go unnoticed.
///
/// Real files confirm only the 4.0.0.2 container, the sphere and the box. Later versions, capsules, lozenges, unions
/// and half-spaces follow the NifTools description of the format and what OpenMW is known to read, and are tested only
/// on files made for this project. Before 4.2.1.0 a lozenge may lack its sides, and a half-space its point: such a
/// bound is ignored with a warning.
// Not `Copy`, so that a later option can hold a name or a callback.
#[derive(Clone, Debug)]
#[must_use]
pub struct Importer {
    options: Options,
    scene: Option<usize>,
    #[cfg(feature = "aseprite")]
    frame_rate: Option<FrameRate>,
}

impl Default for Importer {
    fn default() -> Self {
        Self {
            options: Options { scale: 1.0, fit: None, names: None },
            scene: None,
            #[cfg(feature = "aseprite")]
            frame_rate: None,
        }
    }
}

impl Importer {
    /// An importer that keeps a model's size, and fits nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scales the whole model about its origin: 0.01 for one made in centimetres. It must be above zero.
    pub fn scale(mut self, scale: f32) -> Self {
        self.options.scale = scale;
        self
    }

    /// Fits a capsule or a box to each bone that carries enough of the skin, if the model has no bound of its own.
    ///
    /// [`Fit::new`] suits hurtboxes. With `None`, nothing is fitted.
    pub fn fit(mut self, fit: impl Into<Option<Fit>>) -> Self {
        self.options.fit = fit.into();
        self
    }

    /// Reads an engine's collision names too, such as `Wall-col` or `UCX_Crate_00`.
    /// With `None`, they only give a warning.
    pub fn names(mut self, names: impl Into<Option<CollisionNames>>) -> Self {
        self.options.names = names.into();
        self
    }

    /// Reads this scene of a glTF file, counted from 0, and not the one that the file opens with.
    pub fn scene(mut self, scene: impl Into<Option<usize>>) -> Self {
        self.scene = scene.into();
        self
    }

    /// Reads a file, and any buffers that it names in or under its folder.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is damaged, is of another format or is over a [limit](crate::limits), if a proxy
    /// breaks the naming rules, or if an option is bad. The error lists each [`Problem`], with its node where it has
    /// one.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, ImportError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let graph = read_file(path, limits::FILE_BYTES, "the file")
            .and_then(|bytes| parse(&name, &bytes, Beside::Folder(folder_of(path)), self.scene));
        self.import(&graph.map_err(|problem| ImportError::new(&name, vec![problem]))?)
    }

    /// Reads a model from memory, and opens no file: a glTF's buffers must be embedded. Errors give `name` as the file.
    pub fn load_bytes(&self, name: &str, bytes: &[u8]) -> Result<Model, ImportError> {
        self.load_beside(name, bytes, Beside::Nothing)
    }

    /// For the Bevy plugin: the files that a glTF model's buffers are in, relative to its folder.
    #[doc(hidden)]
    #[cfg(feature = "gltf")]
    pub fn buffer_files(bytes: &[u8]) -> Vec<String> {
        crate::gltf::buffer_files(bytes)
    }

    /// For the Bevy plugin: the scenes of a glTF file, but for the one that it opens with.
    #[doc(hidden)]
    #[cfg(feature = "gltf")]
    pub fn other_scenes(bytes: &[u8]) -> Vec<usize> {
        crate::gltf::other_scenes(bytes)
    }

    /// For the Bevy plugin: `load_bytes`, with the contents of the model's `buffer_files`.
    #[doc(hidden)]
    pub fn load_with_files(
        &self,
        name: &str,
        bytes: &[u8],
        files: &HashMap<String, Vec<u8>>,
    ) -> Result<Model, ImportError> {
        self.load_beside(name, bytes, Beside::Given(files))
    }

    fn load_beside(&self, name: &str, bytes: &[u8], beside: Beside<'_>) -> Result<Model, ImportError> {
        self.import(&parse(name, bytes, beside, self.scene).map_err(|problem| ImportError::new(name, vec![problem]))?)
    }

    /// Makes a model of a graph that another loader filled.
    pub fn import(&self, graph: &SceneGraph) -> Result<Model, ImportError> {
        let model =
            self.check_scale().map_err(|problem| vec![problem]).and_then(|()| assemble::model(graph, &self.options));
        model.map_err(|problems| ImportError::new(&graph.name, problems))
    }

    fn check_scale(&self) -> Result<()> {
        let scale = self.options.scale;
        let refusal =
            || Problem::new(ProblemKind::BadOption, format!("the scale must be finite and above zero, but is {scale}"));
        (scale.is_finite() && scale > 0.0).then_some(()).ok_or_else(refusal)
    }
}

#[cfg(feature = "aseprite")]
impl Importer {
    /// Has each frame of a sprite last the nearest whole number of the game's frames, and at least one. Without this,
    /// 17 ms is a little more than a frame at 60 a second.
    pub fn frame_rate(mut self, rate: FrameRate) -> Self {
        self.frame_rate = Some(rate);
        self
    }

    /// Reads the boxes of an Aseprite file. The [scale](Self::scale) is the size of a pixel.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, is of another format or is over a [limit](crate::limits), or if an
    /// option is bad.
    pub fn load_sprite(&self, path: impl AsRef<Path>) -> Result<Sprite, ImportError> {
        let name = path.as_ref().display().to_string();
        let bytes = read_file(path.as_ref(), limits::FILE_BYTES, "the file");
        self.load_sprite_bytes(&name, &bytes.map_err(|problem| ImportError::new(&name, vec![problem]))?)
    }

    /// The same from memory. Errors give `name` as the file.
    pub fn load_sprite_bytes(&self, name: &str, bytes: &[u8]) -> Result<Sprite, ImportError> {
        let sprite = self.check_scale().and_then(|()| match Format::of(bytes) {
            Ok(Format::Aseprite) => Sprite::read(bytes, self.options.scale, self.frame_rate),
            Err(problem) if bytes.is_empty() || bytes.starts_with(b"version") => Err(problem),
            _ => Err(Problem::new(ProblemKind::Unsupported, "this is no Aseprite file: save it as .aseprite")),
        });
        sprite.map_err(|problem| ImportError::new(name, vec![problem]))
    }
}

impl Model {
    /// Reads a glTF or NIF file as it is. An [`Importer`] can also scale it, fit it, or read it from memory.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Importer::new().load(path)
    }
}

#[cfg_attr(not(feature = "gltf"), expect(unused_variables))]
fn parse(name: &str, bytes: &[u8], beside: Beside<'_>, scene: Option<usize>) -> Result<SceneGraph> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    match Format::of(bytes)? {
        Format::Aseprite => Err(Problem::new(
            ProblemKind::Unsupported,
            "this is an Aseprite file, and no model: load it as a `Sprite`, with the `aseprite` feature",
        )),
        #[cfg(feature = "gltf")]
        Format::Gltf => crate::gltf::read(name, bytes, beside, scene),
        #[cfg(not(feature = "gltf"))]
        Format::Gltf => Err(Problem::new(
            ProblemKind::Unsupported,
            "this is a glTF file, but hitmask was built without its `gltf` feature",
        )),
        #[cfg(feature = "nif")]
        Format::Nif => crate::nif::read(name, bytes),
        #[cfg(not(feature = "nif"))]
        Format::Nif => Err(Problem::new(
            ProblemKind::Unsupported,
            "this is a NIF file, but hitmask was built without its `nif` feature",
        )),
    }
}
