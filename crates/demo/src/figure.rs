//! The model that walks the garden: the embedded soldier, or the user's own.

use std::ops::RangeInclusive;
use std::path::Path;

use hitmask::import::{BoundOrigin, Clip, Fit, ImportError, Importer, Model, ModelMesh};
use hitmask::{Pose3, Vec3};

/// A model whose longest side is outside this range is scaled to [`USUAL_SIZE`], or it could not be fought.
const PLAYABLE_SIZES: RangeInclusive<f32> = 1.2..=2.6;
const USUAL_SIZE: f32 = 2.2;

pub struct Figure {
    pub name: String,
    pub model: Model,
    pub is_built_in: bool,
    /// Stands the model on its actor's origin.
    pub offset: Vec3,
    pub height: f32,
    /// What the user should know of how the model was taken.
    pub notes: Vec<String>,
    pub walk: Option<Clip>,
}

impl Figure {
    pub fn soldier() -> Result<Self, ImportError> {
        let model = Importer::new().scale(1.15).load_bytes("soldier.glb", include_bytes!("../assets/soldier.glb"))?;
        Ok(Self { is_built_in: true, ..Self::new("soldier".into(), model) })
    }

    pub fn load(path: &Path) -> Result<Self, ImportError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().escape_debug().to_string();
        let mut model = Importer::new().fit(Fit::new()).load(path)?;
        let size = extent(&model).map(|[min, max]| (max - min).max_element());
        let odd_size = size.filter(|size| size.is_normal() && !PLAYABLE_SIZES.contains(size));
        if let Some(size) = odd_size {
            model = Importer::new().fit(Fit::new()).scale(USUAL_SIZE / size).load(path)?;
        }

        let mut figure = Self::new(name, model);
        let scaling = odd_size.map(|size| format!("It is {size:.2} m across, so it is scaled to {USUAL_SIZE} m."));
        let warnings = figure.model.warnings().iter().map(|warning| format!("warning: {warning}"));
        figure.notes = [figure.summary()].into_iter().chain(scaling).chain(warnings).collect();
        Ok(figure)
    }

    fn new(name: String, model: Model) -> Self {
        let [min, max] = extent(&model).unwrap_or_default();
        let named = |word: &str| {
            let clips = model.clips().iter().filter(|clip| clip.name().to_lowercase().contains(word));
            // "Walk" is more likely to be the plain one than "Walk_Backwards".
            clips.min_by_key(|clip| clip.name().len())
        };
        let walk = named("walk").or_else(|| named("run")).or(model.clips().first()).cloned();
        let offset = -min.midpoint(max).with_y(min.y);
        Self { name, is_built_in: false, offset, height: max.y - min.y, notes: Vec::new(), walk, model }
    }

    /// Each node's pose as the walk begins.
    pub fn stance(&self) -> Vec<Pose3> {
        let mut poses = self.model.tree().rest_poses().to_vec();
        if let Some(walk) = &self.walk {
            walk.sample(0.0, &mut poses);
        }
        poses
    }

    fn summary(&self) -> String {
        let tree = self.model.tree();
        let is_fitted =
            tree.nodes().filter_map(|node| self.model.bound(node)).any(|it| it.origin == BoundOrigin::Fitted);
        let origin = if is_fitted { "fitted to its skin" } else { "as authored" };
        let clip = self.walk.as_ref().map_or("no clip".into(), |clip| format!("the clip {:?}", clip.name()));
        format!(
            "{} takes the soldier's place. Its parts: {}, {origin}. It plays {clip}.",
            self.name,
            tree.parts().count()
        )
    }
}

/// The corners of the box around the model at rest: around its meshes, or with none around its parts.
fn extent(model: &Model) -> Option<[Vec3; 2]> {
    let frames = model.frames(&[]);
    // A skin is the body. The meshes beside it are props, such as a lance, which would put it off centre.
    let has_skin = model.meshes().iter().any(ModelMesh::is_skinned);
    let body = model.meshes().iter().filter(|mesh| mesh.is_skinned() == has_skin);
    let mut points: Vec<Vec3> = body.flat_map(|mesh| mesh.vertices(&frames)).collect();
    if points.is_empty() {
        for (node, offset, shape) in model.tree().parts() {
            shape.outline(&(frames[node.index()] * *offset), |from, to| points.extend([from, to]));
        }
    }
    points.into_iter().map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
