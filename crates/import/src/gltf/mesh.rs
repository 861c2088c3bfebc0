//! Joins the primitives of a glTF mesh into one list of vertices and triangles.

use glamx::Vec3;
use gltf::json::mesh::{Mesh, Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessors::Accessors;
use crate::error::{Problem, Result};
use crate::graph::SceneMesh;
use crate::limits;

type Weights = [(u16, f32); 4];

#[derive(Default)]
struct Joined {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    weights: Vec<Weights>,
    has_bad_weights: bool,
}

#[derive(Clone)]
pub(super) struct ReadMesh {
    pub mesh: SceneMesh,
    /// Some weights were not finite, and were left out.
    pub has_bad_weights: bool,
}

/// `morph` is the rest weight of each morph target.
pub(super) fn read(mesh: &Mesh, morph: &[f32], accessors: &mut Accessors) -> Result<ReadMesh> {
    let mut joined = Joined::default();
    mesh.primitives.iter().try_for_each(|primitive| joined.add(primitive, morph, accessors))?;
    if !joined.weights.is_empty() {
        joined.weights.resize(joined.vertices.len(), Weights::default());
    }
    let mesh = SceneMesh::new(joined.vertices, joined.triangles).weights(joined.weights);
    Ok(ReadMesh { mesh, has_bad_weights: joined.has_bad_weights })
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<usize> {
    primitive.attributes.get(&Checked::Valid(semantic)).map(|accessor| accessor.value())
}

impl Joined {
    fn add(&mut self, primitive: &Primitive, morph: &[f32], accessors: &mut Accessors) -> Result<()> {
        let Some(positions) = attribute(primitive, Semantic::Positions) else { return Ok(()) };
        let positions = accessors.floats(positions, 3)?;
        let count = positions.len() / 3;
        let indices = match primitive.indices {
            Some(indices) => accessors.integers(indices.value(), 1)?,
            None => accessors.spend(count).map(|()| (0..count as u32).collect())?,
        };
        // Primitives may share one list of vertices, and those that this one leaves out are no part of its box.
        let mut used = indices.clone();
        used.sort_unstable();
        used.dedup();
        if let Some(index) = used.last().filter(|&&index| index as usize >= count) {
            return Err(Problem::malformed(format_args!("a triangle names vertex {index}, but the mesh has {count}")));
        }
        let first = self.vertices.len();
        if first + used.len() > limits::TRIANGLES {
            return Err(Problem::over_limit("the number of vertices", limits::TRIANGLES));
        }
        let renumbered = |index: u32| (first + used.partition_point(|&other| other < index)) as u32;
        self.triangles.extend(triangles(primitive, &indices)?.into_iter().map(|triangle| triangle.map(renumbered)));
        self.vertices.extend(used.iter().map(|&index| Vec3::from_slice(&positions[3 * index as usize..])));

        for (target, &weight) in primitive.targets.iter().flatten().zip(morph).filter(|(_, weight)| **weight != 0.0) {
            let Some(offsets) = target.positions else { continue };
            let offsets = per_vertex(accessors.floats(offsets.value(), 3)?, 3 * count)?;
            accessors.spend(used.len())?;
            for (vertex, &index) in self.vertices[first..].iter_mut().zip(&used) {
                *vertex += Vec3::from_slice(&offsets[3 * index as usize..]) * weight;
            }
        }
        self.add_weights(primitive, &used, count, accessors)
    }

    /// Keeps the four heaviest joints of each of the vertices that were just added.
    fn add_weights(
        &mut self,
        primitive: &Primitive,
        used: &[u32],
        count: usize,
        accessors: &mut Accessors,
    ) -> Result<()> {
        let set = |set| attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)));
        for (joints, weights) in (0..).map_while(set) {
            // Joints are small enough to be exact as floats, and those are decoded once for all who share them.
            let joints = per_vertex(accessors.floats(joints, 4)?, 4 * count)?;
            let (weights, first_bad) = accessors.any_floats(weights, 4)?;
            let weights = per_vertex(weights, 4 * count)?;
            self.has_bad_weights |= first_bad.is_some();
            accessors.spend(used.len())?;
            self.weights.resize(self.vertices.len(), Weights::default());
            for (kept, &index) in self.weights[self.vertices.len() - used.len()..].iter_mut().zip(used) {
                for at in (4 * index as usize..4 * index as usize + 4).filter(|&at| weights[at].is_finite()) {
                    let lightest = kept.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1));
                    if let Some(lightest) = lightest.filter(|lightest| lightest.1 < weights[at]) {
                        *lightest = (joints[at] as u16, weights[at]);
                    }
                }
            }
        }
        Ok(())
    }
}

fn per_vertex<T: AsRef<[f32]>>(numbers: T, expected: usize) -> Result<T> {
    let fits = numbers.as_ref().len() == expected;
    fits.then_some(numbers).ok_or_else(|| Problem::malformed("the attributes of its mesh differ in their counts"))
}

fn triangles(primitive: &Primitive, indices: &[u32]) -> Result<Vec<[u32; 3]>> {
    let Checked::Valid(mode) = primitive.mode else { return Err(Problem::malformed("its mesh has an unknown mode")) };
    Ok(match mode {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => crate::graph::strip_triangles(indices).collect(),
        Mode::TriangleFan => indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}
