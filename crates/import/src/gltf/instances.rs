//! Reads `EXT_mesh_gpu_instancing`, by which one node shows its mesh many times.

use std::sync::Arc;

use glamx::{Affine3A, Quat, Vec3};

use super::accessors::Accessors;
use super::document::{Document, Instancing};
use super::primitive;
use crate::error::{Problem, Result};

/// How many instances there are, by the accessors' own counts. Nothing is decoded.
pub(super) fn count(document: &Document, instancing: &Instancing) -> Result<usize> {
    let count_of = |&accessor: &usize| primitive::count(document, accessor);
    let counts = instancing.attributes.values().map(count_of).collect::<Result<Vec<_>>>()?;
    match counts.split_first() {
        Some((first, rest)) if rest.iter().all(|count| count == first) => Ok(*first),
        _ => Err(Problem::malformed("the attributes of its instances are missing, or differ in their counts")),
    }
}

/// Each instance's transform in the node's own space.
pub(super) fn read(instancing: &Instancing, count: usize, accessors: &mut Accessors) -> Result<Arc<[Affine3A]>> {
    accessors.spend(count)?;
    let mut attribute =
        |name: &str, width| instancing.attributes.get(name).map(|&index| accessors.floats(index, width)).transpose();
    let (translations, rotations, scales) =
        (attribute("TRANSLATION", 3)?, attribute("ROTATION", 4)?, attribute("SCALE", 3)?);
    let instance = |index: usize| {
        let vector = |numbers: &Option<Arc<[f32]>>| numbers.as_ref().map(|all| Vec3::from_slice(&all[3 * index..]));
        let rotation = rotations.as_ref().map_or(Quat::IDENTITY, |all| Quat::from_slice(&all[4 * index..]));
        let no_length = || Problem::malformed(format_args!("the rotation of instance {index} has no usable length"));
        let rotation = Quat::from_vec4(glamx::Vec4::from(rotation).try_normalize().ok_or_else(no_length)?);
        let (scale, translation) = (vector(&scales).unwrap_or(Vec3::ONE), vector(&translations).unwrap_or_default());
        Ok(Affine3A::from_scale_rotation_translation(scale, rotation, translation))
    };
    (0..count).map(instance).collect()
}
