//! The blocks that stand in the scene: nodes, and the geometry under them.

use glamx::{Mat3, Vec3};

use super::bound::StoredBound;
use super::cursor::Cursor;
use super::types::{Fields, Reading};
use crate::error::{Problem, Result};
use crate::limits;

/// The flag of a `NiCollisionSwitch` that lets what is under it collide.
const COLLISION_ON: u16 = 0x20;

/// In the file's own axes.
pub(super) struct Object {
    pub name: String,
    /// Where the block starts.
    pub offset: usize,
    /// The first block in its chain of extra data.
    pub extra: Option<usize>,
    pub flags: u16,
    pub translation: Vec3,
    /// The rotation times the scale.
    pub linear: Mat3,
    pub bound: StoredBound,
    pub children: Vec<usize>,
    /// For a switch, which shows one child at most: the block of that child.
    pub switch: Option<Option<usize>>,
    pub data: Option<usize>,
    pub is_skinned: bool,
    pub is_geometry: bool,
    pub is_collision_root: bool,
    /// Its type or its flags keep all under it from colliding.
    pub is_collision_off: bool,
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
        extra: None,
        switch: None,
        is_collision_off: false,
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
    object.read_fields(cursor, type_name, reading).map_err(|problem| problem.in_node(&object.name))?;
    Ok(object)
}

impl Object {
    fn read_fields(&mut self, cursor: &mut Cursor, type_name: &str, reading: Reading) -> Result<()> {
        self.extra = cursor.lenient_link()?;
        let _controller = cursor.take(4)?;
        self.flags = cursor.u16()?;
        self.is_collision_off =
            type_name == "AvoidNode" || (type_name == "NiCollisionSwitch" && self.flags & COLLISION_ON == 0);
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
            let slots = cursor.slots("children")?;
            self.children = slots.iter().flatten().copied().collect();
            let effects = cursor.count(4, "effects")?;
            cursor.take(4 * effects)?;
            if matches!(type_name, "NiSwitchNode" | "NiLODNode" | "NiFltAnimationNode") {
                // The rest of the block is found by a search that starts here, so the cursor stays.
                let active = cursor.clone().u32().ok().and_then(|index| slots.get(index as usize).copied());
                // A plain switch may have no active child. The others choose one as they are drawn.
                let first = self.children.first().copied().filter(|_| type_name != "NiSwitchNode");
                self.switch = Some(active.unwrap_or(first));
            }
        }
        Ok(())
    }
}
