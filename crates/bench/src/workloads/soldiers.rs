//! Animated figures of 15 parts, whose swords hit the other team.

use std::f32::consts::TAU;

use fastrand::Rng;
use hitmask::{BodyKind, Pose3, Propagation, Quat, Shape, TreeNode, Vec3, VolumeTree};

use super::arena::AREA_EACH;
use super::walk::{Field, Walker, between, seeded};
use crate::scene::{BLUE, BLUE_ATTACK, BODIES, DT, Form, RED, RED_ATTACK, Scene, VolumeSpec};

/// A joint, and the capsule that it carries.
struct Bone {
    parent: Option<usize>,
    joint: Vec3,
    /// How far up the bone's own Y the capsule's middle is.
    middle: f32,
    half_length: f32,
    radius: f32,
    /// The radians by which the joint swings about X, to either side.
    swing: f32,
}

const fn bone(parent: Option<usize>, [x, y]: [f32; 2], [middle, half_length, radius]: [f32; 3], swing: f32) -> Bone {
    Bone { parent, joint: Vec3::new(x, y, 0.0), middle, half_length, radius, swing }
}

/// Pelvis, chest and head; then each arm with its hand, and each leg with its foot.
const BONES: [Bone; 15] = [
    bone(None, [0.0, 0.0], [0.0, 0.05, 0.16], 0.05),
    bone(Some(0), [0.0, 0.15], [0.2, 0.12, 0.18], 0.15),
    bone(Some(1), [0.0, 0.48], [0.12, 0.02, 0.11], 0.1),
    bone(Some(1), [0.24, 0.38], [-0.15, 0.11, 0.06], -0.6),
    bone(Some(3), [0.0, -0.3], [-0.13, 0.1, 0.05], -0.3),
    bone(Some(4), [0.0, -0.26], [-0.05, 0.02, 0.05], -0.1),
    bone(Some(1), [-0.24, 0.38], [-0.15, 0.11, 0.06], 1.4),
    bone(Some(6), [0.0, -0.3], [-0.13, 0.1, 0.05], 0.5),
    bone(Some(7), [0.0, -0.26], [-0.05, 0.02, 0.05], 0.2),
    bone(Some(0), [0.1, -0.08], [-0.2, 0.15, 0.08], 0.6),
    bone(Some(9), [0.0, -0.42], [-0.2, 0.15, 0.06], 0.4),
    bone(Some(10), [0.0, -0.4], [-0.03, 0.02, 0.07], 0.2),
    bone(Some(0), [-0.1, -0.08], [-0.2, 0.15, 0.08], -0.6),
    bone(Some(12), [0.0, -0.42], [-0.2, 0.15, 0.06], -0.4),
    bone(Some(13), [0.0, -0.4], [-0.03, 0.02, 0.07], -0.2),
];
const SWORD_HAND: usize = 8;
const SWORD: Form = Form::Capsule { half_length: 0.45, radius: 0.03 };
const GRIP: Vec3 = Vec3::new(0.0, -0.55, 0.0);
/// No part ever leaves the sphere of this radius about the pelvis.
const REACH: f32 = 1.15;

struct Soldier {
    /// Its first actor. The others follow, and the last is the sword.
    actor: usize,
    walker: Walker,
    phase: f32,
}

impl Soldier {
    /// Each joint relative to its parent.
    fn joints(&self) -> [Pose3; 15] {
        BONES.each_ref().map(|bone| Pose3::from_parts(bone.joint, Quat::from_rotation_x(bone.swing * self.phase.sin())))
    }

    /// The middle of each capsule in the world, and last the sword's.
    fn parts(&self) -> impl Iterator<Item = Pose3> + use<> {
        let (root, mut joints) = (self.walker.pose(), self.joints());
        for (index, bone) in BONES.iter().enumerate() {
            joints[index] = bone.parent.map_or(root, |parent| joints[parent]) * joints[index];
        }
        let capsules = BONES.iter().zip(joints).map(|(bone, joint)| joint.prepend_translation(Vec3::Y * bone.middle));
        capsules.chain([joints[SWORD_HAND].prepend_translation(GRIP)])
    }

    fn advance(&mut self, rng: &mut Rng) {
        self.walker.walk(rng);
        self.phase = (self.phase + TAU * DT) % TAU;
    }
}

fn muster(count: usize, actors_each: usize) -> (Scene, Vec<Soldier>, Rng) {
    // Swords asking an index of parts was no slower than the other way round, in either peer.
    let askers = BODIES.complement();
    let scene = Scene { reported: vec![(RED_ATTACK, BLUE), (BLUE_ATTACK, RED)], askers, ..Scene::default() };
    let (field, mut rng) = (Field::holding(count, AREA_EACH), seeded());
    let soldier = |index| Soldier {
        actor: index * actors_each,
        walker: Walker::new(field, &mut rng),
        phase: between(&mut rng, 0.0, TAU),
    };
    (scene, (0..count).map(soldier).collect(), rng)
}

fn figure() -> VolumeTree {
    let mut nodes = VolumeTree::builder();
    let gate = nodes.add(None, TreeNode::new("Reach").bound(Shape::sphere(REACH), Propagation::UseObbs));
    let mut ids = Vec::new();
    for (index, bone) in BONES.iter().enumerate() {
        let capsule = Shape::capsule(bone.half_length, bone.radius);
        let node = TreeNode::new(format!("Bone{index}")).at(bone.joint);
        let node = node.bound_at(Vec3::Y * bone.middle, capsule, Propagation::Continue);
        ids.push(nodes.add(bone.parent.map_or(gate, |parent| ids[parent]), node));
    }
    nodes.build().expect("the figure is a sound tree")
}

/// As hitmask has them: a volume tree behind one gate, given its local joint poses, with a sword attached to the hand.
pub fn as_trees(count: usize) -> Scene {
    let (mut scene, mut soldiers, mut rng) = muster(count, 2);
    let tree = figure();
    let hand = tree.find(&format!("Bone{SWORD_HAND}")).expect("the figure has a hand");
    let kits = [(RED, RED_ATTACK), (BLUE, BLUE_ATTACK)].map(|(body, attack)| {
        let volumes = [VolumeSpec::trigger(Form::Tree(tree.clone()), body), VolumeSpec::trigger(SWORD, attack)];
        volumes.map(|volume| scene.add_kit(BodyKind::Kinematic, [volume]))
    });
    for (soldier, &[body, sword]) in soldiers.iter().zip(kits.iter().cycle()) {
        scene.add_actor(body, soldier.walker.pose());
        let sword = scene.add_actor(sword, Pose3::from_translation(GRIP));
        scene.actors[sword].held_by = Some((soldier.actor, hand));
    }
    scene.scripts.push(Box::new(move |input| {
        for soldier in &mut soldiers {
            soldier.advance(&mut rng);
            input.place(soldier.actor, soldier.walker.pose());
            input.joints.push(Pose3::IDENTITY);
            input.joints.extend(soldier.joints());
        }
    }));
    scene
}

/// As the peers have them: a sensor for each part.
///
/// They are given world poses for free, as an animation system would have them, while hitmask composes its own.
pub fn as_parts(count: usize) -> Scene {
    let (mut scene, mut soldiers, mut rng) = muster(count, BONES.len() + 1);
    let kits = [(RED, RED_ATTACK), (BLUE, BLUE_ATTACK)].map(|(body, attack)| {
        let capsules = BONES.iter().map(|bone| Form::Capsule { half_length: bone.half_length, radius: bone.radius });
        let volumes = capsules.map(|form| VolumeSpec::trigger(form, body)).chain([VolumeSpec::trigger(SWORD, attack)]);
        volumes.map(|volume| scene.add_kit(BodyKind::Kinematic, [volume])).collect::<Vec<_>>()
    });
    for (soldier, kits) in soldiers.iter().zip(kits.iter().cycle()) {
        for (&kit, pose) in kits.iter().zip(soldier.parts()) {
            let part = scene.add_actor(kit, pose);
            scene.actors[part].whole = soldier.actor;
        }
    }
    scene.scripts.push(Box::new(move |input| {
        for soldier in &mut soldiers {
            soldier.advance(&mut rng);
            (soldier.actor..).zip(soldier.parts()).for_each(|(part, pose)| input.place(part, pose));
        }
    }));
    scene
}
