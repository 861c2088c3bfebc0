//! The figure that fights, its random animations, and where its parts are in one of them.

use fastrand::Rng;
use hitmask::rapier3d::glamx::{DPose3, DQuat, DVec3};

use crate::plan::{Tick, between, direction, seconds};
use crate::solids::{Form, Solid};

/// What a hit on a part does.
#[derive(Clone, Copy, PartialEq)]
pub struct Rule {
    /// Zero for a shield.
    pub multiplier: f32,
    pub priority: i32,
}

impl Rule {
    pub fn blocks(self) -> bool {
        self.multiplier == 0.0
    }
}

pub struct Bone {
    pub name: &'static str,
    pub parent: Option<usize>,
    /// Where it rests, from its parent.
    pub joint: DVec3,
    /// Its shape, and where that is from its joint.
    pub form: Form,
    pub offset: DVec3,
    pub rule: Rule,
    /// The most radians by which an animation turns it.
    range: f64,
}

const fn bone(name: &'static str, parent: usize, joint: [f64; 3], length: f64, radius: f64, range: f64) -> Bone {
    Bone {
        name,
        parent: Some(parent),
        joint: DVec3::from_array(joint),
        form: Form::Capsule { half_length: length / 2.0, radius },
        offset: DVec3::new(0.0, length / 2.0, 0.0),
        rule: Rule { multiplier: 1.0, priority: 0 },
        range,
    }
}

const CHEST: Form = Form::Box { half_sides: DVec3::new(0.2, 0.2, 0.12) };
const SHIELD: Form = Form::Box { half_sides: DVec3::new(0.25, 0.3, 0.02) };

/// It faces along its Z.
pub const BONES: [Bone; 7] = [
    Bone { parent: None, ..bone("Legs", 0, [0.0, 0.1, 0.0], 0.8, 0.15, 0.2) },
    Bone { form: CHEST, ..bone("Chest", 0, [0.0, 1.0, 0.0], 0.4, 0.0, 0.7) },
    Bone { rule: Rule { multiplier: 2.0, priority: 0 }, ..bone("Head", 1, [0.0, 0.56, 0.0], 0.0, 0.13, 0.3) },
    Bone { rule: Rule { multiplier: 4.0, priority: 1 }, ..bone("Heart", 1, [0.05, 0.25, -0.1], 0.0, 0.05, 0.1) },
    Bone {
        form: SHIELD,
        rule: Rule { multiplier: 0.0, priority: 0 },
        ..bone("Shield", 1, [0.3, 0.1, 0.35], 0.0, 0.0, 0.5)
    },
    bone("Arm", 1, [-0.28, 0.3, 0.0], 0.3, 0.06, 1.3),
    bone("Forearm", 5, [0.0, 0.3, 0.0], 0.3, 0.05, 0.9),
];

/// The bone that is raised to point forward at rest, and the one that holds the sword.
const ARM: usize = 5;
pub const HAND: usize = 6;

pub const BLADE: Form = Form::Capsule { half_length: 0.45, radius: 0.02 };
pub const GRIP: DVec3 = DVec3::new(0.0, 0.8, 0.0);

pub struct Animation {
    /// For each bone, its poses from its parent. Each has keys at times of its own.
    pub keys: Vec<Vec<(f64, DPose3)>>,
    pub length: Tick,
    /// Whether the way that its first bone goes along the ground is root motion.
    pub travels: bool,
}

impl Animation {
    /// It ends in the pose that it starts in.
    pub fn random(rng: &mut Rng, length: Tick) -> Self {
        let keys = BONES.iter().enumerate().map(|(number, bone)| {
            let rest = DQuat::from_rotation_x(if number == ARM { 1.5 } else { 0.0 });
            let pose = |rng: &mut Rng| {
                let turn = DQuat::from_scaled_axis(direction(rng) * between(rng, 0.0, bone.range));
                DPose3::from_parts(bone.joint + direction(rng) * 0.05 * bone.range, turn * rest)
            };
            let (mut keys, mut time) = (vec![(0.0, pose(rng))], between(rng, 0.1, 0.3));
            while time < seconds(length) - 0.1 {
                keys.push((time, pose(rng)));
                time += between(rng, 0.1, 0.3);
            }
            keys.push((seconds(length), keys[0].1));
            keys
        });
        Self { keys: keys.collect(), length, travels: false }
    }

    /// The same with root motion, of up to so many metres from each key to the next.
    pub fn travelling(mut self, rng: &mut Rng, stride: f64) -> Self {
        let mut gone = DVec3::ZERO;
        for (_, pose) in &mut self.keys[0][1..] {
            gone += direction(rng).with_y(0.0) * stride;
            pose.translation += gone;
        }
        Self { travels: true, ..self }
    }

    /// How far its root motion has gone, so many seconds in.
    pub fn travel(&self, time: f64) -> DVec3 {
        let way = self.local(0, time).translation - self.keys[0][0].1.translation;
        if self.travels { way.with_y(0.0) } else { DVec3::ZERO }
    }

    fn local(&self, bone: usize, time: f64) -> DPose3 {
        let keys = &self.keys[bone];
        let next = keys.iter().position(|key| key.0 > time).unwrap_or(keys.len() - 1);
        let ((from, a), (to, b)) = (keys[next - 1], keys[next]);
        let share = ((time - from) / (to - from)).min(1.0);
        DPose3::from_parts(a.translation.lerp(b.translation, share), a.rotation.slerp(b.rotation, share))
    }

    /// The figure's parts and its blade, so many seconds in.
    pub fn place(&self, actor: DPose3, time: f64) -> ([Solid; BONES.len()], Solid) {
        let origin = actor * DPose3::from_translation(-self.travel(time));
        let mut joints = [origin; BONES.len()];
        for (number, bone) in BONES.iter().enumerate() {
            joints[number] = bone.parent.map_or(origin, |parent| joints[parent]) * self.local(number, time);
        }
        let solid = |bone: usize, form, offset| Solid { form, pose: joints[bone] * DPose3::from_translation(offset) };
        (std::array::from_fn(|bone| solid(bone, BONES[bone].form, BONES[bone].offset)), solid(HAND, BLADE, GRIP))
    }
}
