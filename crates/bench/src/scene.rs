//! A workload as every engine is given it: actors, reported pairs, and a script of what each frame changes.

use std::ops::Range;
use std::sync::Arc;

use hitmask::{BodyKind, Clip, Groups, NodeId, Pose2, Pose3, Rot2, Vec2, Vec3, VolumeTree, groups};

/// The seconds that a frame simulates, unless a scene has [`Slashes`].
pub const DT: f32 = 1.0 / 60.0;

pub const RECORDED_SECONDS: f32 = 10.0;

/// In a scene with combat: what each figure starts with, which no run uses up, and what a hit takes.
pub const HEALTH: f32 = 1e7;
pub const DAMAGE: f32 = 1.0;

groups! { pub RED = 0, pub BLUE = 1, pub RED_ATTACK = 2, pub BLUE_ATTACK = 3, pub ZONE = 4, pub PROJECTILE = 5 }

/// How many groups there are above.
pub const GROUP_COUNT: usize = 6;

/// One side of every reported pair is a body, since PhysX reports no trigger against another trigger.
pub const BODIES: Groups = RED.union(BLUE);

/// A shape, in terms that each engine can build.
#[derive(Clone)]
pub enum Form {
    Sphere(f32),
    /// Along Y.
    Capsule {
        half_length: f32,
        radius: f32,
    },
    Cuboid(Vec3),
    Circle(f32),
    Rectangle(Vec2),
    /// Its vertices and triangles. Each engine takes a copy of its own. PhysX is given none.
    Mesh(Arc<[Vec3]>, Arc<[[u32; 3]]>),
    /// For hitmask and `parry-by-hand`. The other peers are given a scene with an actor for each part.
    Tree(VolumeTree),
}

/// A pose of a 2D scene, which turns about Z alone, as a 2D game holds it.
#[inline]
pub fn in_plane(pose: &Pose3) -> Pose2 {
    let [.., z, w] = pose.rotation.to_array();
    Pose2::from_parts(pose.translation.truncate(), Rot2::from_cos_sin_unchecked(w * w - z * z, 2.0 * w * z))
}

#[derive(Clone)]
pub struct VolumeSpec {
    pub form: Form,
    pub offset: Vec3,
    /// One group, or none.
    pub group: Groups,
    pub solid: bool,
    pub swept: bool,
}

impl VolumeSpec {
    pub fn trigger(form: Form, group: Groups) -> Self {
        Self { form, offset: Vec3::ZERO, group, solid: false, swept: false }
    }

    /// Where the volume is when its actor is at `actor`.
    #[inline]
    pub fn pose(&self, actor: &Pose3) -> Pose3 {
        if self.offset == Vec3::ZERO { *actor } else { actor.prepend_translation(self.offset) }
    }
}

/// What like actors have in common, so that engines can share their shapes.
pub struct Kit {
    pub kind: BodyKind,
    pub volumes: Vec<VolumeSpec>,
}

pub struct ActorSpec {
    pub kit: usize,
    pub pose: Pose3,
    /// Whether it is there from the start, or waits for a spawn.
    pub present: bool,
    /// The actor whose masks its touches go to: itself, or the first part of its figure.
    pub whole: usize,
    /// The actor with a tree, and the node of it, that carries this one at `pose`.
    pub held_by: Option<(usize, NodeId)>,
}

/// What the game changes in one frame. Actors are named by their place in [`Scene::actors`].
#[derive(Default)]
pub struct Input {
    /// None of these moves in the same frame, or was removed in this frame or the last.
    pub spawns: Vec<(usize, Pose3)>,
    pub removals: Vec<usize>,
    pub movers: Vec<usize>,
    /// The new pose of each mover.
    pub poses: Vec<Pose3>,
    /// The node poses of every tree that is animated, one tree after another.
    pub joints: Vec<Pose3>,
    /// The swords that start a new swing, in which they hit each victim once.
    pub swings: Vec<usize>,
    /// Cast after the step, against every group, for the nearest hit and its normal.
    pub rays: Vec<Ray>,
}

pub struct Ray {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    pub length: f32,
}

impl Input {
    pub fn clear(&mut self) {
        self.spawns.clear();
        self.removals.clear();
        self.movers.clear();
        self.poses.clear();
        self.joints.clear();
        self.swings.clear();
        self.rays.clear();
    }

    pub fn place(&mut self, actor: usize, pose: Pose3) {
        self.movers.push(actor);
        self.poses.push(pose);
    }

    pub fn moves(&self) -> impl Iterator<Item = (usize, &Pose3)> + Clone {
        self.movers.iter().copied().zip(&self.poses)
    }
}

/// Adds its share of the next frame's changes.
pub type Script = Box<dyn FnMut(&mut Input)>;

/// What hitmask does in each frame besides stepping. No peer runs a scene that has any.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Netcode {
    #[default]
    None,
    /// It takes a snapshot and a checksum, and goes back to that snapshot.
    RollsBack,
    /// It keeps a second of the group `RED`, and casts its rays so many steps into the past.
    Rewinds(f64),
}

/// What the figures play as a move whenever their swords start a swing. The engines sample the clips themselves.
#[derive(Clone)]
pub struct Slashes {
    /// By figure.
    pub clips: Vec<Clip>,
    /// The seconds that a frame simulates.
    pub dt: f32,
}

impl Slashes {
    /// The seconds of a clip in which the sword strikes.
    pub fn window(clip: &Clip) -> Range<f32> {
        0.15 * clip.duration()..0.5 * clip.duration()
    }
}

#[derive(Default)]
pub struct Scene {
    pub kits: Vec<Kit>,
    pub actors: Vec<ActorSpec>,
    pub reported: Vec<(Groups, Groups)>,
    /// For peers that work by queries: the side of each reported pair that asks. The other is indexed.
    pub askers: Groups,
    /// Whether touches have contacts, figures are victims, and swings hit them.
    pub combat: bool,
    /// With these, only hits are counted, and touches are not.
    pub slashes: Option<Slashes>,
    /// Whether hitmask is given each move by `move_to`, in place of all of them by `move_all`.
    pub moves_singly: bool,
    /// Whether it all lies in the XY plane, so that engines are given its poses [`in_plane`].
    pub is_2d: bool,
    pub netcode: Netcode,
    /// Whether hitmask records the last [`RECORDED_SECONDS`].
    pub records: bool,
    pub scripts: Vec<Script>,
}

impl Scene {
    pub fn add_kit(&mut self, kind: BodyKind, volumes: impl Into<Vec<VolumeSpec>>) -> usize {
        self.kits.push(Kit { kind, volumes: volumes.into() });
        self.kits.len() - 1
    }

    pub fn add_actor(&mut self, kit: usize, pose: Pose3) -> usize {
        let index = self.actors.len();
        self.actors.push(ActorSpec { kit, pose, present: true, whole: index, held_by: None });
        index
    }

    /// The actors that are there from the start, with their places.
    pub fn present(&self) -> impl Iterator<Item = (usize, &ActorSpec)> {
        self.actors.iter().enumerate().filter(|(_, actor)| actor.present)
    }

    /// The groups that are reported with this one.
    pub fn partners(&self, group: Groups) -> Groups {
        let both_ways = self.reported.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        both_ways.filter(|(mine, _)| mine.intersects(group)).map(|(_, other)| other).collect()
    }
}
