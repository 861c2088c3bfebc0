//! The shape keys, which a volume and a `do` share.

use hitmask::Shape;

use super::field::{Field, Result, Table};

pub(super) const SHAPE_KEYS: &[&str] = &["sphere", "capsule", "box", "lozenge", "half_space", "model"];
pub(super) const MODEL_KEYS: &[&str] = &["scale", "clip", "fit"];

/// What a volume is made of.
#[derive(Clone)]
pub enum Form {
    Shape(Shape),
}

/// Reads the table's shape key, if it has one.
pub(super) fn read(table: &Table) -> Result<Option<Form>> {
    let mut given = SHAPE_KEYS.iter().filter_map(|&key| Some((key, table.get(key)?)));
    let shape = given.next();
    if let (Some((first, _)), Some((_, second))) = (&shape, given.next()) {
        return Err(second.fault(format_args!("a volume has one shape, and `{first}` is given too")));
    }
    if let Some(option) = MODEL_KEYS.iter().find_map(|key| table.get(key)) {
        return Err(option.fault("only a `model` has this"));
    }
    shape.map(|(key, field)| read_shape(key, &field).map(Form::Shape)).transpose()
}

fn read_shape(key: &str, field: &Field) -> Result<Shape> {
    let shape = match key {
        "sphere" => Shape::sphere(field.number()? as f32),
        "capsule" => field.numbers().map(|[half_length, radius]| Shape::capsule(half_length, radius))?,
        "box" => Shape::cuboid(field.vector()?),
        "lozenge" => field.numbers().map(|[half_x, half_z, radius]| Shape::lozenge(half_x, half_z, radius))?,
        "half_space" => Shape::half_space(field.vector()?),
        _ => return Err(field.fault("models cannot be loaded yet")),
    };
    shape.check().map_err(|error| field.fault(error))?;
    Ok(shape)
}
