//! The player's figure, and all that he can do, as plain data.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use hitmask::prelude::*;
use hitmask::{Guard, Move, NodeId, Projectile, Propagation, Shape, TreeNode, VolumeTree};

use super::clips::Puppet;
use super::fighter::{HIT_STOP, WAIST};
use super::groups::*;
use super::{DAMAGE, Result};

// The tags of the moves, of the attacks and of the marks.
pub const SLASH: u64 = 1;
pub const BACKSLASH: u64 = 2;
pub const KICK: u64 = 3;
pub const ROLL: u64 = 4;
pub const GUARD: u64 = 5;
pub const ARROW: u64 = 6;
pub const FIREBALL: u64 = 7;
pub const DUST: u64 = 8;

/// The seconds of a slash in which the blade crosses its arc, and strikes.
pub const WINDOW: Range<f32> = 0.06..0.24;
/// Half the angle of a slash.
const SWING_ARC: f32 = 1.4;
/// Where the blade begins and ends, ahead of the hand.
pub const BLADE_SPAN: [f32; 2] = [0.5, 1.75];
/// Where an arrow leaves him.
pub const BOW: Vec3 = Vec3::new(0.0, 1.1, 0.0);
const HIP: Vec3 = Vec3::new(-0.13, 0.55, 0.0);

pub struct Hero {
    pub tree: VolumeTree,
    pub waist: NodeId,
    pub hand: NodeId,
    pub leg: NodeId,
    pub puppet: Puppet,
}

impl Hero {
    pub fn new() -> Result<Self> {
        let raised = Quat::from_rotation_y(-0.35) * Quat::from_rotation_x(-0.9);
        let grip = Vec3::new(-0.42, 0.75, 0.2) - raised * Vec3::Z * (BLADE_SPAN[0] - 0.1);
        let mut nodes = VolumeTree::builder();
        let feet = nodes.add(None, TreeNode::new("Feet"));
        let waist = nodes.add(feet, TreeNode::new("Waist").at(WAIST));
        let hand = nodes.add(waist, TreeNode::new("Hand").at(Pose3::from_parts(grip - WAIST, raised)));
        let leg =
            TreeNode::new("Leg").at(HIP - WAIST).bound_at(Vec3::Y * -0.5, Shape::capsule(0.2, 0.2), Propagation::None);
        let (leg, tree) = (nodes.add(waist, leg), nodes.build()?);
        let puppet = Puppet::new(&tree, tree.rest_poses()).expect("the tree has nodes");
        Ok(Self { tree, waist, hand, leg, puppet })
    }

    /// A hit lets the next slash follow at once.
    pub fn slash(&self, blade: VolumeId, tag: u64) -> Result<Move> {
        let side = if tag == SLASH { 1.0 } else { -1.0 };
        let keys = [0.0, 0.5, 1.0].map(|share| {
            let turn = Quat::from_rotation_y(side * SWING_ARC * (2.0 * share - 1.0))
                * Quat::from_rotation_x(0.2 * share - 0.1);
            (WINDOW.start + share * (WINDOW.end - WINDOW.start), Pose3::from_rotation(turn))
        });
        let leans = [(WINDOW.end, 0.3, 0.12), (0.4, 0.3, 0.0)];
        let clip = self.puppet.clip_with(&leans, |clip| clip.keys(self.hand, keys))?;
        let slash =
            Move::of(&clip).tag(tag).fade(WINDOW.start).window(WINDOW, blade, Attack::new(DAMAGE).hit_stop(HIT_STOP));
        Ok(slash.cancellable_after_hit(WINDOW.end..0.4).cancellable(0.33..0.4))
    }

    /// Nothing stuns him out of it, and no guard stops it.
    pub fn kick(&self) -> Result<Move> {
        let keys = [(0.12, 0.6), (0.22, -1.7), (0.32, -1.7), (0.5, 0.0)]
            .map(|(time, turn)| (time, Quat::from_rotation_x(turn)));
        let leans = [(0.12, 0.0, 0.1), (0.24, 0.6, -0.3), (0.5, 0.6, 0.0)];
        let clip = self.puppet.clip_with(&leans, |clip| clip.keys(self.leg, keys))?;
        let blow = Attack::new(Damage::new(DAMAGE / 2.0).stunning_for(0.8)).tag(KICK).against(MONSTER_DYNAMIC);
        let kick = Move::of(&clip).tag(KICK).fade(0.05).armour(0.0..0.32);
        Ok(kick.strike_with(0.14..0.32, "Leg", blow.unblockable().hit_stop(2.0 * HIT_STOP)))
    }

    pub fn roll(&self) -> Result<Move> {
        let keys =
            (1..=8u8).map(|key| (0.45 * f32::from(key) / 8.0, Quat::from_rotation_x(TAU * f32::from(key) / 8.0)));
        let clip = self.puppet.clip_with(&[(0.45, 2.6, 0.0)], |clip| clip.keys(self.waist, keys))?;
        Ok(Move::of(&clip).tag(ROLL).fade(0.04).invulnerable(0.0..0.35).mark(0.0, DUST).mark(0.4, DUST))
    }

    /// It parries for a moment, and then blocks.
    pub fn guard(&self) -> Result<Move> {
        let across = Pose3::from_parts(
            Vec3::new(-0.95, -0.05, 0.5),
            Quat::from_rotation_z(0.35) * Quat::from_rotation_y(PI / 2.0),
        );
        let clip = self.puppet.clip_with(&[(0.5, 0.0, 0.0)], |clip| clip.keys(self.hand, [(0.0, across)]))?;
        let guard = Move::of(&clip).tag(GUARD).fade(0.06).cancellable(0.3..0.5);
        Ok(guard.guard(0.0..0.15, Guard::parry(PI)).guard(0.15..0.5, Guard::block(PI)))
    }

    /// The direction is in his own frame.
    pub fn bow(&self, direction: Vec3) -> Result<Move> {
        let arrow = Projectile::new(Attack::new(DAMAGE).tag(ARROW).hit_stop(HIT_STOP), PLAYER_SKILL, 40.0);
        let arrow = arrow.radius(0.07).range(40.0).stopped_by(OBSTACLE | GROUND).sticks_for(3.0);
        let clip = self.puppet.clip(&[(0.08, 0.0, 0.1), (0.14, 0.0, -0.15), (0.4, 0.0, 0.0)])?;
        Ok(Move::of(&clip).tag(ARROW).fade(0.04).fires(0.08, arrow, BOW, direction))
    }
}
