//! The shape keys, which a volume and a `do` share.

use hitmask::import::Clip;
use hitmask::{Shape, Vec3, VolumeTree};

use super::field::{Field, Result, Table};
use super::models::{Models, checked};

pub(super) const SHAPE_KEYS: &[&str] = &["sphere", "capsule", "box", "lozenge", "half_space", "hull", "mesh", "model"];
/// The keys that go with a model. A `mesh` can be `filled` too.
pub(super) const MODEL_KEYS: &[&str] =
    &["scale", "clip", "clips", "names", "fit", "enclosing", "tight", "skip", "rigid", "keep_proxies", "filled"];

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
    let filled = table.optional("filled", Field::flag)?.unwrap_or(false);
    if let Some(("model", path)) = &shape {
        if solid || filled {
            return models.rigid(table, path, solid, filled).map(|shape| Some(Form::Shape(shape)));
        }
        return models.tree(table, path).map(|(tree, clip)| Some(Form::Tree(tree, clip)));
    }
    if let Some(option) = table.get("filled").filter(|_| !matches!(shape, Some(("mesh", _)))) {
        return Err(option.fault("only a `mesh` or a `model` has this"));
    }
    if let Some(option) = MODEL_KEYS.iter().filter(|&&key| key != "filled").find_map(|key| table.get(key)) {
        return Err(option.fault("only a `model` has this"));
    }
    shape.map(|(key, field)| checked(read_shape(key, &field, filled)?, &field, solid).map(Form::Shape)).transpose()
}

fn read_shape(key: &str, field: &Field, filled: bool) -> Result<Shape> {
    Ok(match key {
        "sphere" => Shape::sphere(field.number()? as f32),
        "capsule" => field.numbers().map(|[half_length, radius]| Shape::capsule(half_length, radius))?,
        "box" => Shape::cuboid(field.vector()?),
        "lozenge" => field.numbers().map(|[half_x, half_z, radius]| Shape::lozenge(half_x, half_z, radius))?,
        "half_space" => Shape::half_space(field.vector()?),
        "hull" => Shape::convex_hull(read_points(field)?),
        _ => {
            let mesh = field.table()?;
            mesh.allow(&[&["vertices", "triangles"]])?;
            let vertices = read_points(&mesh.required("vertices")?)?;
            let triangles: Vec<_> = mesh.required("triangles")?.list()?.map(read_triangle).collect::<Result<_>>()?;
            if filled { Shape::filled_mesh(vertices, triangles) } else { Shape::mesh(vertices, triangles) }
        }
    })
}

fn read_points(field: &Field) -> Result<Vec<Vec3>> {
    field.list()?.map(|point| point.vector()).collect()
}

fn read_triangle(field: Field) -> Result<[u32; 3]> {
    let [a, b, c] = field.items("vertex numbers")?.map(|corner| corner.count(0));
    Ok([a?, b?, c?].map(|corner| corner as u32))
}
