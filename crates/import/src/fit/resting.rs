//! A mesh in the rest pose, and the bone that each of its vertices goes with.

use glamx::{DVec3, Pose3};

use crate::model::ModelMesh;

pub(super) struct RestingMesh<'a> {
    pub mesh: &'a ModelMesh,
    /// In the model's space.
    pub points: Vec<DVec3>,
    /// The bone that carries most of each vertex. An unskinned mesh is carried by its own node.
    pub bones: Vec<Option<usize>>,
}

impl<'a> RestingMesh<'a> {
    pub fn new(mesh: &'a ModelMesh, frames: &[Pose3]) -> Self {
        let points: Vec<_> = mesh.vertices(frames).map(|vertex| vertex.as_dvec3()).collect();
        let heaviest = |vertex| mesh.bones(vertex).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone);
        let bone = |vertex| if mesh.is_skinned() { heaviest(vertex) } else { Some(mesh.place) };
        Self { mesh, bones: (0..points.len()).map(bone).collect(), points }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.mesh.triangles.iter().map(|triangle| triangle.map(|index| index as usize))
    }

    pub fn area_of(&self, triangle: [usize; 3]) -> f64 {
        let [a, b, c] = triangle.map(|vertex| self.points[vertex]);
        (b - a).cross(c - a).length() / 2.0
    }

    pub fn area(&self) -> f64 {
        self.triangles().map(|triangle| self.area_of(triangle)).sum()
    }
}
