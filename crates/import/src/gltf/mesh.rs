//! Joins the primitives of a glTF mesh into one list of vertices and triangles.
//!
//! Primitives may share their accessors. Work that gives triangles and vertices is bounded by the limits on those, so
//! only other work is counted against the file's size.

use std::sync::Arc;

use glamx::Vec3;

use super::accessors::Accessors;
use super::document::Document;
use super::draco::Unpacked;
use super::primitive::{Primitive, Topology, count};
use crate::error::{Problem, Result};
use crate::graph::{SceneMesh, strip_triangles};
use crate::limits;

/// This many of a primitive's morph targets, and of its sets of weights, are not counted as other work.
const FREE_PASSES: usize = 8;

type Weights = [(u16, f32); 4];

#[derive(Clone)]
pub(super) struct ReadMesh {
    pub mesh: SceneMesh,
    /// Some weights were not finite, and were left out.
    pub has_bad_weights: bool,
}

/// `morph` is the rest weight of each morph target. `room` is how many more vertices the model may have.
pub(super) fn read<'a>(
    document: &'a Document,
    primitives: &'a [Primitive],
    morph: &[f32],
    room: usize,
    accessors: &mut Accessors<'a>,
) -> Result<ReadMesh> {
    let mut joined = Joined::default();
    for primitive in primitives {
        let Some(mut source) = Source::new(document, primitive, accessors)? else { continue };
        let used = joined.add_geometry(&mut source, room)?;
        joined.morph(&mut source, &used, morph)?;
        joined.add_weights(&mut source, &used)?;
    }
    if !joined.weights.is_empty() {
        joined.weights.resize(joined.vertices.len(), Weights::default());
    }
    let mesh = SceneMesh::new(joined.vertices, joined.triangles).weights(joined.weights);
    Ok(ReadMesh { mesh, has_bad_weights: joined.has_bad_weights })
}

fn too_many_vertices() -> Problem {
    Problem::over_limit("the number of vertices", limits::TRIANGLES)
}

/// One primitive's data, from its Draco stream or from its accessors.
struct Source<'a, 'r> {
    document: &'a Document,
    primitive: &'a Primitive,
    accessors: &'r mut Accessors<'a>,
    draco: Option<Arc<Unpacked>>,
    positions: Arc<[f32]>,
}

impl<'a, 'r> Source<'a, 'r> {
    /// `None` for a primitive with no positions, and for a Draco point cloud.
    fn new(document: &'a Document, primitive: &'a Primitive, accessors: &'r mut Accessors<'a>) -> Result<Option<Self>> {
        let is_cloud = primitive.extensions.draco.is_some() && primitive.topology()? == Topology::PointsOrLines;
        let Some(&positions) = primitive.attributes.get("POSITION").filter(|_| !is_cloud) else { return Ok(None) };
        if count(document, positions)? > limits::TRIANGLES {
            return Err(too_many_vertices());
        }
        let draco = accessors.draco(primitive)?;
        let unpacked = draco.as_ref().and_then(|draco| draco.attributes.get("POSITION").cloned());
        let positions = unpacked.map_or_else(|| accessors.floats(positions, 3), Ok)?;
        Ok(Some(Self { document, primitive, accessors, draco, positions }))
    }

    fn vertex_count(&self) -> usize {
        self.positions.len() / 3
    }

    fn indices(&mut self) -> Result<(Arc<[u32]>, Topology)> {
        let indices = match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => return Ok((draco.indices.clone(), Topology::List)),
            (None, Some(indices)) => self.accessors.indices(indices)?,
            (None, None) => (0..self.vertex_count() as u32).collect(),
        };
        Ok((indices, self.primitive.topology()?))
    }

    /// Refuses an attribute that lacks an element for each vertex.
    fn check_count(&self, elements: usize) -> Result<()> {
        let fits = elements == self.vertex_count();
        fits.then_some(()).ok_or_else(|| Problem::malformed("the attributes of its mesh differ in their counts"))
    }

    /// An attribute of four numbers a vertex, which need not be finite.
    fn fours(&mut self, name: &str) -> Result<Option<Arc<[f32]>>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        if let Some(numbers) = self.draco.as_ref().and_then(|draco| draco.attributes.get(name)) {
            return self.check_count(numbers.len() / 4).map(|()| Some(numbers.clone()));
        }
        self.check_count(count(self.document, accessor)?)?;
        Ok(Some(self.accessors.any_floats(accessor, 4)?.0))
    }

    /// Counts one more pass over some vertices. The first is pass 0.
    fn spend_pass(&mut self, pass: usize, vertices: usize) -> Result<()> {
        self.accessors.spend(if pass < FREE_PASSES { 0 } else { vertices })
    }
}

#[derive(Default)]
struct Joined {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    weights: Vec<Weights>,
    has_bad_weights: bool,
}

impl Joined {
    /// Adds a primitive's triangles and the vertices that it uses, and gives the indices of those.
    fn add_geometry(&mut self, source: &mut Source, room: usize) -> Result<Vec<u32>> {
        let (indices, topology) = source.indices()?;
        let triangles = triangles(&indices, topology);
        source.accessors.spend(indices.len().saturating_sub(3 * triangles.len()))?;
        if self.triangles.len() + triangles.len() > limits::TRIANGLES {
            return Err(Problem::over_limit("the number of triangles", limits::TRIANGLES));
        }
        // Primitives may share one list of vertices, and those that this one leaves out are no part of its box.
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        let (first, count) = (self.vertices.len(), source.vertex_count());
        if let Some(index) = used.last().filter(|&&index| index as usize >= count) {
            return Err(Problem::malformed(format_args!("a triangle names vertex {index}, but the mesh has {count}")));
        }
        if first + used.len() > room {
            return Err(too_many_vertices());
        }
        let renumbered = |index: u32| (first + used.partition_point(|&other| other < index)) as u32;
        self.triangles.extend(triangles.into_iter().map(|triangle| triangle.map(renumbered)));
        self.vertices.extend(used.iter().map(|&index| Vec3::from_slice(&source.positions[3 * index as usize..])));
        Ok(used)
    }

    /// Moves the vertices that were just added by their morph targets.
    fn morph(&mut self, source: &mut Source, used: &[u32], weights: &[f32]) -> Result<()> {
        let first = self.vertices.len() - used.len();
        let targets = source.primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        for (pass, (offsets, weight)) in targets.filter_map(|(it, weight)| Some((it.offsets?, *weight))).enumerate() {
            source.check_count(count(source.document, offsets)?)?;
            source.spend_pass(pass, used.len())?;
            let offsets = source.accessors.floats(offsets, 3)?;
            for (vertex, &index) in self.vertices[first..].iter_mut().zip(used) {
                *vertex += Vec3::from_slice(&offsets[3 * index as usize..]) * weight;
            }
        }
        Ok(())
    }

    /// Keeps the four heaviest joints of each of the vertices that were just added.
    fn add_weights(&mut self, source: &mut Source, used: &[u32]) -> Result<()> {
        for set in 0.. {
            // Joints are small enough to be exact as floats.
            let Some(joints) = source.fours(&format!("JOINTS_{set}"))? else { break };
            let Some(weights) = source.fours(&format!("WEIGHTS_{set}"))? else { break };
            source.spend_pass(set, used.len())?;
            self.weights.resize(self.vertices.len(), Weights::default());
            for (kept, &index) in self.weights[self.vertices.len() - used.len()..].iter_mut().zip(used) {
                for at in 4 * index as usize..4 * index as usize + 4 {
                    let lightest = kept.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1));
                    if !weights[at].is_finite() {
                        self.has_bad_weights = true;
                    } else if let Some(lightest) = lightest.filter(|lightest| lightest.1 < weights[at]) {
                        *lightest = (joints[at] as u16, weights[at]);
                    }
                }
            }
        }
        Ok(())
    }
}

fn triangles(indices: &[u32], topology: Topology) -> Vec<[u32; 3]> {
    match topology {
        Topology::List => indices.as_chunks().0.to_vec(),
        Topology::Strip => strip_triangles(indices).take(limits::TRIANGLES + 1).collect(),
        Topology::Fan => indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect(),
        Topology::PointsOrLines => Vec::new(),
    }
}
