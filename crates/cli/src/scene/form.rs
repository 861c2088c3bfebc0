//! The shape keys, which a volume and a `do` share.

use hitmask::import::Clip;
use hitmask::{Shape, VolumeTree};

use super::field::{Field, Result, Table};
use super::models::{Models, checked};

pub(super) const SHAPE_KEYS: &[&str] = &["sphere", "capsule", "box", "lozenge", "half_space", "model"];
pub(super) const MODEL_KEYS: &[&str] =
    &["scale", "clip", "clips", "names", "fit", "tight", "skip", "rigid", "keep_proxies"];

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

/// Reads the table's shape key, if it has one, for a solid or for a trigger.
pub(super) fn read(models: &mut Models, table: &Table, solid: bool) -> Result<Option<Form>> {
    let mut given = SHAPE_KEYS.iter().filter_map(|&key| Some((key, table.get(key)?)));
    let shape = given.next();
    if let (Some((first, _)), Some((_, second))) = (&shape, given.next()) {
        return Err(second.fault(format_args!("a volume has one shape, and `{first}` is given too")));
    }
    if let Some(("model", path)) = &shape {
        if solid {
            return models.solid(table, path).map(|shape| Some(Form::Shape(shape)));
        }
        return models.tree(table, path).map(|(tree, clip)| Some(Form::Tree(tree, clip)));
    }
    if let Some(option) = MODEL_KEYS.iter().find_map(|key| table.get(key)) {
        return Err(option.fault("only a `model` has this"));
    }
    shape.map(|(key, field)| read_shape(key, &field, solid).map(Form::Shape)).transpose()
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
