//! A skinned figure that is built in code: round limbs, a boxy chest, fingers, hair, a cape and a helmet.

use std::f32::consts::TAU;

use glamx::{Mat4, Quat};
use hitmask_import::{Interpolation, Track};

use super::*;

pub struct Figure {
    pub graph: SceneGraph,
    /// Each bone's name, and where it starts in the model.
    bones: Vec<(String, Vec3)>,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    weights: Vec<[(u16, f32); 4]>,
}

impl Figure {
    /// `right_arm` scales the thickness of that arm. The root is node 0, and has this pose.
    pub fn new(root: Pose3, right_arm: f32) -> Self {
        let mut figure = Self::empty(root);
        figure.limb("Rig", "Hips", [0.0, 0.9, 0.0], [0.0, 1.1, 0.0], [0.16, 0.11], 12);
        figure.limb("Hips", "Chest", [0.0, 1.1, 0.0], [0.0, 1.52, 0.0], [0.26, 0.17], 4);
        figure.limb("Chest", "Head", [0.0, 1.52, 0.0], [0.0, 1.78, 0.02], [0.1, 0.11], 12);
        figure.limb("Head", "Hair01", [0.0, 1.75, -0.1], [0.0, 1.55, -0.16], [0.06, 0.02], 6);
        figure.limb("Chest", "Cape", [0.0, 1.45, -0.14], [0.0, 1.1, -0.16], [0.2, 0.01], 4);
        for (side, x, thick) in [("L", 1.0, 1.0), ("R", -1.0, right_arm)] {
            let name = |bone: &str| format!("{bone}.{side}");
            figure.limb("Chest", &name("Arm"), [0.18 * x, 1.44, 0.0], [0.5 * x, 1.4, 0.0], [0.055 * thick; 2], 10);
            figure.limb(
                &name("Arm"),
                &name("Forearm"),
                [0.5 * x, 1.4, 0.0],
                [0.76 * x, 1.4, 0.05],
                [0.045 * thick; 2],
                10,
            );
            figure.limb(
                &name("Forearm"),
                &name("Hand"),
                [0.76 * x, 1.4, 0.05],
                [0.87 * x, 1.4, 0.05],
                [0.045, 0.045],
                8,
            );
            for (finger, z) in [("f_a", 0.02), ("f_b", 0.05), ("f_c", 0.08)] {
                figure.limb(&name("Hand"), &name(finger), [0.87 * x, 1.4, z], [1.02 * x, 1.4, z], [0.022; 2], 6);
            }
            figure.limb("Hips", &name("Thigh"), [0.09 * x, 0.92, 0.0], [0.11 * x, 0.5, 0.02], [0.08; 2], 10);
            figure.limb(&name("Thigh"), &name("Shin"), [0.11 * x, 0.5, 0.02], [0.12 * x, 0.0, 0.0], [0.06; 2], 10);
        }
        figure.add_skin();
        figure.graph.add(figure.node("Head"), cube("Helmet", [0.12, 0.05, 0.13]).at(Vec3::Y * 0.3));
        let bend = |bone: &str, turn| {
            Track::rotation(figure.node(bone), Interpolation::Linear, &[0.0, 1.0], &[Quat::IDENTITY, turn])
        };
        let tracks = [bend("Shin.L", Quat::from_rotation_x(2.0)), bend("Forearm.R", Quat::from_rotation_y(2.0))];
        figure.graph.add_clip("Bend", tracks);
        figure
    }

    /// Only a chest and a head, with what `dress` adds to them by [`limb`](Self::limb) and [`sheet`](Self::sheet).
    pub fn bust(dress: impl FnOnce(&mut Self)) -> Self {
        let mut figure = Self::empty(Pose3::IDENTITY);
        figure.limb("Rig", "Chest", [0.0, 0.5, 0.0], [0.0, 1.52, 0.0], [0.2, 0.15], 12);
        figure.limb("Chest", "Head", [0.0, 1.52, 0.0], [0.0, 1.78, 0.02], [0.1, 0.11], 12);
        dress(&mut figure);
        figure.add_skin();
        figure
    }

    fn empty(root: Pose3) -> Self {
        let graph = graph([(None, SceneNode::new("Rig").at(root))]);
        let bones = vec![("Rig".to_owned(), Vec3::ZERO)];
        Self { graph, bones, vertices: Vec::new(), triangles: Vec::new(), weights: Vec::new() }
    }

    fn add_skin(&mut self) {
        let joints =
            self.bones.iter().enumerate().map(|(node, (_, at))| (node, Mat4::from_translation(-*at).to_cols_array()));
        let mesh = SceneMesh::new(self.vertices.clone(), self.triangles.clone()).weights(self.weights.clone());
        self.graph.add(0, SceneNode::new("Body").mesh(mesh).skin(joints));
    }

    /// Adds a bone on the chest, and one layer of cloth that curves half way round the back.
    pub fn sheet(&mut self, name: &str) {
        let (at, chest) = (Vec3::Y * 1.5, self.node("Chest"));
        let bone = self.graph.add(chest, SceneNode::new(name).at(at - self.bones[chest].1));
        self.bones.push((name.to_owned(), at));
        let first = self.vertices.len() as u32;
        for step in 0..=8_u8 {
            let (sin, cos) = (TAU * f32::from(step) / 16.0).sin_cos();
            self.vertices.extend([1.5, 0.6].map(|y| Vec3::new(0.25 * cos, y, -0.25 * sin)));
        }
        self.triangles.extend((first..first + 16).map(|corner| [corner, corner + 1, corner + 2]));
        self.weights.resize(self.vertices.len(), [(bone as u16, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
    }

    pub fn node(&self, name: &str) -> usize {
        self.bones.iter().position(|(known, _)| known == name).unwrap()
    }

    /// Adds a bone, and a closed tube of this many sides around it.
    pub fn limb(&mut self, parent: &str, name: &str, from: [f32; 3], to: [f32; 3], radii: [f32; 2], sides: u32) {
        let (from, to, parent) = (Vec3::from(from), Vec3::from(to), self.node(parent));
        let bone = self.graph.add(parent, SceneNode::new(name).at(from - self.bones[parent].1));
        self.bones.push((name.to_owned(), from));
        let across = (to - from).cross(Vec3::Z).normalize();
        let deep = across.cross(to - from).normalize();
        let first = self.vertices.len() as u32;
        for side in 0..sides {
            let (sin, cos) = (TAU * (side as f32 + 0.5) / sides as f32).sin_cos();
            self.vertices.extend([from, to].map(|end| end + across * cos * radii[0] + deep * sin * radii[1]));
            let [a, b] = [side, (side + 1) % sides].map(|side| first + 2 * side);
            self.triangles.extend([[a, b, a + 1], [b, b + 1, a + 1], [first, a, b], [first + 1, a + 1, b + 1]]);
        }
        self.weights.resize(self.vertices.len(), [(bone as u16, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
    }
}
