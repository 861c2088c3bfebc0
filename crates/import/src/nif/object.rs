//! The blocks that stand in the scene: nodes, and the geometry under them.

use glamx::{Mat3, Vec3};

use super::bound::StoredBound;
use super::cursor::Cursor;
use super::types::{Fields, Reading};
use crate::error::{Problem, Result};
use crate::limits;

/// In the file's own axes.
pub(super) struct Object {
    pub name: String,
    /// Where the block starts.
    pub offset: usize,
    pub flags: u16,
    pub translation: Vec3,
    /// The rotation times the scale.
    pub linear: Mat3,
    pub bound: StoredBound,
    pub children: Vec<usize>,
    pub data: Option<usize>,
    pub is_skinned: bool,
    pub is_geometry: bool,
    pub is_collision_root: bool,
}

pub(super) fn read(
    cursor: &mut Cursor,
    type_name: &str,
    (index, offset): (usize, usize),
    fields: Fields,
    reading: Reading,
) -> Result<Object> {
    let name = cursor.string()?;
    if name.len() > limits::NAME_BYTES {
        return Err(Problem::over_limit("the length of a name", limits::NAME_BYTES).at_byte(offset));
    }
    let mut object = Object {
        name: if name.is_empty() { format!("node {index}") } else { name },
        offset,
        flags: 0,
        translation: Vec3::ZERO,
        linear: Mat3::IDENTITY,
        bound: StoredBound::default(),
        children: Vec::new(),
        data: None,
        is_skinned: false,
        is_geometry: fields == Fields::Geometry,
        is_collision_root: type_name == "RootCollisionNode",
    };
    object.read_fields(cursor, reading).map_err(|problem| problem.in_node(&object.name))?;
    Ok(object)
}

impl Object {
    fn read_fields(&mut self, cursor: &mut Cursor, reading: Reading) -> Result<()> {
        let _extra_data_and_controller = cursor.take(8)?;
        self.flags = cursor.u16()?;
        self.translation = cursor.vec3()?;
        let rows = Mat3::from_cols(cursor.vec3()?, cursor.vec3()?, cursor.vec3()?);
        self.linear = rows.transpose() * cursor.f32()?;
        let _velocity = cursor.take(12)?;
        let properties = cursor.count(4, "properties")?;
        cursor.take(4 * properties)?;
        if cursor.bool()? {
            self.bound.read(cursor, reading, 0)?;
        }
        if self.is_geometry {
            self.data = cursor.link()?;
            self.is_skinned = cursor.link()?.is_some();
        } else {
            self.children = cursor.links("children")?;
            let effects = cursor.count(4, "effects")?;
            cursor.take(4 * effects)?;
        }
        Ok(())
    }
}
