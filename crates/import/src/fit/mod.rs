//! Fits a capsule or a box to each bone of a skinned model.
//!
//! Each vertex goes to the bone that carries most of it. A bone with too little of the skin, such as a finger's,
//! hands its vertices up to its parent. Where two bones meet, both reach to the middle of the edges between them
//! and over the vertices that they share, so that a coarse mesh leaves no gap and a bent joint stays covered.

mod enclose;

use glamx::{DVec3, Pose3};
use hitmask_physics::Propagation;

use crate::bounds::{BoundOrigin, Draft};
use crate::layout::Layout;
use crate::math::narrow;
use crate::model::ModelMesh;

/// The share of the skin's area that earns a bone a shape of its own.
const ENOUGH_SKIN: f64 = 0.005;

/// A bone also encloses the vertices of which it carries this much.
const SHARED_WEIGHT: f32 = 0.4;

/// One skinned mesh in the rest pose.
struct RestingSkin<'a> {
    mesh: &'a ModelMesh,
    points: Vec<DVec3>,
    /// The bone that carries most of each vertex.
    owners: Vec<Option<usize>>,
}

/// A bound, or none, for each node of the tree.
pub(crate) fn bounds(layout: &Layout, meshes: &[ModelMesh]) -> Vec<Option<Draft>> {
    let count = layout.kept.len();
    let frames: Vec<Pose3> = (0..count).map(|place| narrow(&layout.rest(place).frame)).collect();
    let skins: Vec<_> =
        meshes.iter().filter(|mesh| mesh.is_skinned()).map(|mesh| RestingSkin::new(mesh, &frames)).collect();
    let heirs = heirs(layout, &skins);
    let mut clouds = vec![Vec::new(); count];
    skins.iter().for_each(|skin| skin.share_out(&heirs, &mut clouds));
    let fit = |(place, mut cloud): (usize, Vec<DVec3>)| {
        let frame = layout.rest(place).frame;
        cloud.iter_mut().for_each(|point| *point = frame.inverse_transform_point(*point));
        let pieces = vec![enclose::tightest(&cloud, frame.rotation.inverse())?];
        Some(Draft::new(pieces, Propagation::Continue, BoundOrigin::Fitted))
    };
    clouds.into_iter().enumerate().map(fit).collect()
}

/// For each bone, the bone whose shape holds its skin.
fn heirs(layout: &Layout, skins: &[RestingSkin]) -> Vec<usize> {
    let count = layout.kept.len();
    let mut areas = vec![0.0; count];
    skins.iter().for_each(|skin| skin.add_areas(&mut areas));
    let enough = ENOUGH_SKIN * areas.iter().sum::<f64>();
    // Skin is never handed up past the topmost bone that has any: a root on the floor would not follow it.
    let mut has_skin_above = vec![false; count];
    for place in 0..count {
        has_skin_above[place] = layout.parent(place).is_some_and(|up| has_skin_above[up] || areas[up] > 0.0);
    }
    let mut hands_to = vec![None; count];
    for place in (0..count).rev() {
        if let Some(parent) = layout.parent(place).filter(|_| areas[place] < enough && has_skin_above[place]) {
            areas[parent] += areas[place];
            hands_to[place] = Some(parent);
        }
    }
    let mut heirs: Vec<usize> = Vec::with_capacity(count);
    for (place, parent) in hands_to.into_iter().enumerate() {
        heirs.push(parent.map_or(place, |parent| heirs[parent]));
    }
    heirs
}

impl<'a> RestingSkin<'a> {
    fn new(mesh: &'a ModelMesh, frames: &[Pose3]) -> Self {
        let points: Vec<_> = mesh.vertices(frames).map(|vertex| vertex.as_dvec3()).collect();
        let heaviest = |vertex| mesh.bones(vertex).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone);
        Self { mesh, owners: (0..points.len()).map(heaviest).collect(), points }
    }

    fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.mesh.triangles.iter().map(|triangle| triangle.map(|index| index as usize))
    }

    fn add_areas(&self, areas: &mut [f64]) {
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|vertex| self.points[vertex]);
            let area = (b - a).cross(c - a).length();
            triangle.iter().filter_map(|&vertex| self.owners[vertex]).for_each(|bone| areas[bone] += area);
        }
    }

    fn share_out(&self, heirs: &[usize], clouds: &mut [Vec<DVec3>]) {
        let holder = |vertex: usize| self.owners[vertex].map(|bone| heirs[bone]);
        for (vertex, &point) in self.points.iter().enumerate() {
            holder(vertex).into_iter().for_each(|bone| clouds[bone].push(point));
        }
        for (vertex, &point) in self.points.iter().enumerate() {
            for (bone, _) in self.mesh.bones(vertex).filter(|&(_, share)| share >= SHARED_WEIGHT) {
                if holder(vertex) != Some(heirs[bone]) && !clouds[heirs[bone]].is_empty() {
                    clouds[heirs[bone]].push(point);
                }
            }
        }
        for (from, to) in self.triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
            if let Some((first, second)) = holder(from).zip(holder(to)).filter(|(first, second)| first != second) {
                let middle = self.points[from].midpoint(self.points[to]);
                clouds[first].push(middle);
                clouds[second].push(middle);
            }
        }
    }
}
