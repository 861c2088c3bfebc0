//! The shape keys, which a volume and a `do` share, and the models that they name.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use hitmask::import::{Clip, Importer, Model};
use hitmask::{Actor, Groups, HitWorld, Shape, Volume, VolumeTree};

use super::field::{Field, Result, Table};
use crate::terminal::Safe;

pub(super) const SHAPE_KEYS: &[&str] = &["sphere", "capsule", "box", "lozenge", "half_space", "model"];
pub(super) const MODEL_KEYS: &[&str] = &["scale", "clip", "fit"];

/// Whether a table has a shape key, or one that goes with a model.
pub(super) fn is_given(table: &Table) -> bool {
    SHAPE_KEYS.iter().chain(MODEL_KEYS).any(|key| table.get(key).is_some())
}

/// What a volume is made of. Cloning is cheap.
#[derive(Clone)]
pub enum Form {
    Shape(Shape),
    Tree(VolumeTree, Option<Clip>),
}

impl Form {
    pub fn clip(&self) -> Option<&Clip> {
        match self {
            Self::Shape(_) => None,
            Self::Tree(_, clip) => clip.as_ref(),
        }
    }
}

/// Reads shape keys, and loads each model once.
pub(super) struct Forms {
    folder: PathBuf,
    /// By path, the bits of the scale, and whether it is fitted.
    models: HashMap<(PathBuf, u32, bool), Loaded>,
    pub warnings: Vec<String>,
}

struct Loaded {
    model: Model,
    /// Made when a solid volume first asks for it.
    solid: Option<Shape>,
    /// Its warnings are about its tree, so they wait until that is used.
    warned: bool,
}

impl Forms {
    pub fn beside(scene: &Path) -> Self {
        let folder = scene.parent().map(Path::to_owned).unwrap_or_default();
        Self { folder, models: HashMap::new(), warnings: Vec::new() }
    }

    /// Reads the table's shape key, if it has one, for a solid or for a trigger.
    pub fn read(&mut self, table: &Table, solid: bool) -> Result<Option<Form>> {
        let mut given = SHAPE_KEYS.iter().filter_map(|&key| Some((key, table.get(key)?)));
        let shape = given.next();
        if let (Some((first, _)), Some((_, second))) = (&shape, given.next()) {
            return Err(second.fault(format_args!("a volume has one shape, and `{first}` is given too")));
        }
        if let Some(("model", path)) = &shape {
            return self.read_model(table, path, solid).map(Some);
        }
        if let Some(option) = MODEL_KEYS.iter().find_map(|key| table.get(key)) {
            return Err(option.fault("only a `model` has this"));
        }
        shape.map(|(key, field)| read_shape(key, &field, solid).map(Form::Shape)).transpose()
    }

    fn read_model(&mut self, table: &Table, field: &Field, solid: bool) -> Result<Form> {
        let scale = table.optional("scale", read_scale)?.unwrap_or(1.0);
        let fit = table.optional("fit", Field::flag)?.unwrap_or(false);
        let path = self.folder.join(field.path()?);
        let loaded = match self.models.entry((path.clone(), scale.to_bits(), fit)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let model = Importer::new().scale(scale).fit(fit).load(&path).map_err(|error| field.fault(error))?;
                new.insert(Loaded { model, solid: None, warned: false })
            }
        };
        if solid {
            if let Some(clip) = table.get("clip") {
                return Err(clip.fault("a solid model is one rigid mesh, and cannot play a clip"));
            }
            if loaded.solid.is_none() {
                loaded.solid = loaded.model.solid().map(|mesh| checked(mesh, field, true)).transpose()?;
            }
            let no_mesh = || field.fault("a solid model needs a mesh that is not skinned, and this one has none");
            return loaded.solid.clone().map(Form::Shape).ok_or_else(no_mesh);
        }
        let model = &loaded.model;
        if !std::mem::replace(&mut loaded.warned, true) {
            let file = path.to_string_lossy();
            self.warnings.extend(model.warnings().iter().map(|warning| format!("{}: {warning}", Safe(&file))));
        }
        let clip = table.optional("clip", |name| name.one_of("clip", model.clips().iter().map(Clip::name)))?;
        Ok(Form::Tree(model.tree().clone(), clip.map(|clip| model.clips()[clip].clone())))
    }
}

fn read_scale(field: &Field) -> Result<f32> {
    let scale = field.number()? as f32;
    if scale > 0.0 { Ok(scale) } else { Err(field.fault(format_args!("must be above zero, but is {scale}"))) }
}

fn read_shape(key: &str, field: &Field, solid: bool) -> Result<Shape> {
    let shape = match key {
        "sphere" => Shape::sphere(field.number()? as f32),
        "capsule" => field.numbers().map(|[half_length, radius]| Shape::capsule(half_length, radius))?,
        "box" => Shape::cuboid(field.vector()?),
        "lozenge" => field.numbers().map(|[half_x, half_z, radius]| Shape::lozenge(half_x, half_z, radius))?,
        _ => Shape::half_space(field.vector()?),
    };
    checked(shape, field, solid)
}

/// Asks a world whether it takes the shape, since it asks more of a solid than of a trigger.
fn checked(shape: Shape, field: &Field, solid: bool) -> Result<Shape> {
    let trial = || Actor::fixed().volume(Volume::new(shape.clone(), Groups::empty()).solid());
    let verdict = if solid { HitWorld::inline().spawn(trial()).map(drop) } else { shape.check() };
    verdict.map_err(|error| field.fault(error))?;
    Ok(shape)
}
