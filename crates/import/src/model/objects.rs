//! A model taken apart into its objects, for a level.

use glamx::{Pose3, Vec3};
use hitmask_physics::{IntoGroups, NodeId, Propagation, Shape, Volume};

use super::Model;
use super::solid::Surface;
use crate::Extras;

/// One object of a model: a mesh, a proxy's bound, or an empty such as a spawn point.
///
/// Its geometry is in its own frame, with all scale baked in.
#[derive(Clone, Debug)]
pub struct ModelObject {
    name: String,
    node: NodeId,
    pose: Pose3,
    extras: Extras,
    surface: Surface,
    bounds: Vec<(Pose3, Shape)>,
    /// The part of the surface that collides where there is no bound.
    colliding: Vec<[u32; 3]>,
}

impl ModelObject {
    /// Its node's name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its node in the model's tree, which knows its parent.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Where it rests in the model.
    pub fn pose(&self) -> Pose3 {
        self.pose
    }

    /// Its node's custom properties.
    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    /// The vertices of its unskinned mesh, for a shape of the game's own choice, such as a hull. An empty has none.
    pub fn vertices(&self) -> &[Vec3] {
        &self.surface.vertices
    }

    /// Three indices into the [`vertices`](Self::vertices) each.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.surface.triangles
    }

    /// A trigger as the file describes it: its bound if it has one, and otherwise its mesh as a hollow surface.
    ///
    /// `None` if it has neither, or if the file keeps it from colliding. Add `.solid()` for one that blocks.
    ///
    /// A mesh under an `N` proxy has no volume of its own.
    pub fn volume(&self, groups: impl IntoGroups) -> Option<Volume> {
        let (offset, shape) = match &self.bounds[..] {
            [] if self.colliding.is_empty() => return None,
            [] => (Pose3::IDENTITY, Shape::mesh(self.vertices(), self.colliding.as_slice())),
            [only] => only.clone(),
            members => (Pose3::IDENTITY, Shape::union(members.iter().cloned())),
        };
        Some(Volume::new(shape, groups).at(offset))
    }

    fn add_mesh(&mut self, pose: &Pose3, vertices: &[Vec3], triangles: &[[u32; 3]], collides: bool) {
        let first = self.surface.triangles.len();
        self.surface.add(pose, vertices, triangles);
        self.colliding.extend(self.surface.triangles[first..].iter().filter(|_| collides));
    }
}

impl Model {
    /// The model's objects in the file's order: one for each node, and one for each instance of an instanced mesh.
    ///
    /// A node that an exporter added to hold its parent's mesh is part of that parent. Each call makes them anew.
    pub fn objects(&self) -> Vec<ModelObject> {
        let frames = self.frames(&[]);
        let mut is_gate = vec![false; frames.len()];
        self.tree.gates().for_each(|(node, ..)| is_gate[node.index()] = true);
        let mut objects: Vec<ModelObject> = Vec::new();
        // For each place: the object that it starts or joins, and whether a bound stands for all that is under it.
        let mut homes: Vec<(usize, bool)> = Vec::with_capacity(frames.len());
        for (place, (&node, &pose)) in self.ids.iter().zip(&frames).enumerate() {
            let parent = self.tree.parent(node).map(|parent| homes[parent.index()]);
            let bound = self.bounds[place].as_ref().filter(|_| !is_gate[place]);
            let is_stood_for = parent.is_some_and(|(_, covers)| covers);
            let covers = is_stood_for || bound.is_some_and(|it| it.flag == Propagation::None && !it.own_mesh_only);
            let mesh = self.mesh_at(place).filter(|mesh| !mesh.is_skinned());
            let empty = |pose: Pose3| ModelObject {
                name: self.name_at(place).to_owned(),
                node,
                pose,
                extras: self.extras[place].clone(),
                surface: Surface::default(),
                bounds: Vec::new(),
                colliding: Vec::new(),
            };
            let home = parent.filter(|_| self.holders[place]).map_or(objects.len(), |(home, _)| home);
            homes.push((home, covers));
            if let Some(mesh) = mesh.filter(|mesh| !mesh.instances.is_empty() && bound.is_none()) {
                let triangles = &mesh.triangles[..mesh.triangles.len() / mesh.instances.len()];
                let copies = mesh.vertices.chunks(mesh.vertices.len() / mesh.instances.len());
                for (instance, vertices) in mesh.instances.iter().zip(copies) {
                    let object = objects.push_mut(empty(pose * *instance));
                    object.add_mesh(&instance.inverse(), vertices, triangles, mesh.is_solid && !is_stood_for);
                }
                continue;
            }
            let (object, offset) = match objects.get_mut(home) {
                Some(object) => (object, self.skeleton.links[place].rest),
                None => (objects.push_mut(empty(pose)), Pose3::IDENTITY),
            };
            object.bounds.extend(bound.map(|bound| (offset * bound.offset, bound.shape.clone())));
            mesh.inspect(|mesh| {
                object.add_mesh(&offset, &mesh.vertices, &mesh.triangles, mesh.is_solid && !is_stood_for)
            });
        }
        objects
    }
}
