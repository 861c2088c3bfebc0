//! The game's animations, made from a few keys each. With a real character they come from its file.

use hitmask::prelude::*;
use hitmask::{Clip, ClipBuilder, Move, NodeId, Reaction, VolumeTree};

use super::Result;
use super::moves::KICK;

/// At a time in seconds, a whole figure has gone so many metres forward, and leans forward by so many radians.
pub type Lean = (f32, f32, f32);

/// A figure whose clips move it as a whole.
pub struct Puppet {
    tree: VolumeTree,
    /// Each node's pose where a clip does not key it.
    stance: Vec<Pose3>,
    root: NodeId,
}

impl Puppet {
    pub fn new(tree: &VolumeTree, stance: &[Pose3]) -> Option<Self> {
        let first = tree.parts().next().map(|(node, ..)| node).or(tree.nodes().next())?;
        let root = std::iter::successors(Some(first), |&node| tree.parent(node)).last()?;
        Some(Self { tree: tree.clone(), stance: stance.to_vec(), root })
    }

    /// It carries its actor as far as it goes forward.
    pub fn clip(&self, leans: &[Lean]) -> Result<Clip> {
        self.clip_with(leans, |clip| clip)
    }

    /// The same, with more keys for its limbs.
    pub fn clip_with(&self, leans: &[Lean], limbs: impl FnOnce(ClipBuilder) -> ClipBuilder) -> Result<Clip> {
        let pose = |&(time, forward, lean): &Lean| {
            (time, Pose3::from_parts(Vec3::Z * forward, Quat::from_rotation_x(lean)) * self.stance[self.root.index()])
        };
        let clip = Clip::builder(&self.tree).poses(0.0, &self.stance).keys(self.root, leans.iter().map(pose));
        limbs(clip).build()?.with_root_motion(self.root)
    }

    /// Has a fighter reel from a blow by so many metres, further from a kick, and fall as he dies.
    pub fn react(&self, world: &HitWorld, combat: &mut Combat, actor: ActorId, metres: f32) -> Result {
        let reel = |metres: f32, seconds: f32| {
            self.clip(&[
                (0.35 * seconds, -0.75 * metres, -0.5),
                (0.7 * seconds, -metres, 0.15),
                (seconds, -metres, 0.0),
            ])
        };
        let fall = self.clip(&[(0.2, -0.7 * metres, -0.35), (0.45, -metres, -1.5)])?;
        let clips = [
            (Reaction::Stun, reel(metres, 0.25)?),
            (Reaction::StunBy(KICK), reel(3.0 * metres, 0.7)?),
            (Reaction::Death, fall),
        ];
        clips.iter().try_for_each(|(cause, clip)| combat.set_reaction(world, actor, *cause, &Move::of(clip).fade(0.05)))
    }
}
