//! The blocks that hold vertices, with their triangles or strips.

use glamx::Vec3;

use super::cursor::Cursor;
use super::types::{Fields, Reading};
use crate::error::Result;
use crate::graph::{SceneMesh, strip_triangles};

/// In the file's own axes.
pub(super) fn read(cursor: &mut Cursor, fields: Fields, [by_low_bits, by_points]: Reading) -> Result<SceneMesh> {
    let count = cursor.u16()?;
    let vertices = vertices(cursor, count.into(), by_low_bits)?;
    let stated_triangles = usize::from(cursor.u16()?);
    let mut triangles = Vec::new();
    if fields == Fields::Strips {
        let lengths = (0..cursor.u16()?).map(|_| cursor.u16()).collect::<Result<Vec<_>>>()?;
        for length in lengths {
            triangles.extend(strip_triangles(&indices(cursor, length.into(), count)?));
        }
    } else {
        let points = cursor.u32()? as usize;
        let indices = indices(cursor, if by_points { points } else { 3 * stated_triangles }, count)?;
        triangles.extend(indices.chunks_exact(3).flat_map(strip_triangles));
        for _match_group in 0..cursor.u16()? {
            let members = cursor.u16()?;
            cursor.take(2 * usize::from(members))?;
        }
    }
    if vertices.is_empty() {
        triangles.clear();
    }
    Ok(SceneMesh::new(vertices, triangles))
}

/// Reads the positions, and passes the normals, colours and texture coordinates.
fn vertices(cursor: &mut Cursor, count: usize, by_low_bits: bool) -> Result<Vec<Vec3>> {
    let stored = if cursor.bool()? { count } else { 0 };
    let vertices = (0..stored).map(|_| cursor.vec3()).collect::<Result<_>>()?;
    if cursor.bool()? {
        cursor.take(12 * count)?;
    }
    let _culling_sphere = cursor.take(16)?;
    if cursor.bool()? {
        cursor.take(16 * count)?;
    }
    let stated_sets = usize::from(cursor.u16()?);
    let has_sets = !cursor.has_wide_bools() || cursor.bool()?;
    // nif.xml takes the count from the low six bits alone, and pays no heed to the flag.
    let sets = if by_low_bits { stated_sets & 63 } else { stated_sets * usize::from(has_sets) };
    cursor.take(sets.saturating_mul(8 * count))?;
    Ok(vertices)
}

fn indices(cursor: &mut Cursor, length: usize, vertices: u16) -> Result<Vec<u32>> {
    let index = |_| match cursor.u16()? {
        index if index < vertices => Ok(u32::from(index)),
        index => Err(cursor.fault(2, format_args!("a triangle names vertex {index}, but the mesh has {vertices}"))),
    };
    (0..length).map(index).collect()
}
