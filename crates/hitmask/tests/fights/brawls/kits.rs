//! A figure and its moves.

use std::f32::consts::PI;

use fastrand::Rng;
use hitmask::prelude::*;
use hitmask::{Clip, Error, Guard, Move, NodeId, Projectile, VolumeTree};

use super::{BODY, MISSILE, WALL};
use crate::bodies::{Animation, BONES, HAND};
use crate::library::{clip, figure};
use crate::plan::SECOND;

// The tags of the attacks.
pub const SLASH: u64 = 1;
pub const HEAVY: u64 = 2;
pub const KICK: u64 = 3;
pub const ARROW: u64 = 4;

#[derive(Clone)]
pub struct Kit {
    pub tree: VolumeTree,
    pub hand: NodeId,
    /// The name of the part that kicks.
    foot: String,
    pub idle: Clip,
    slash: Clip,
    heavy: Clip,
    kick: Clip,
    dodge: Clip,
    guard: Clip,
    shot: Clip,
    pub flinch: Clip,
    pub fall: Clip,
}

impl Kit {
    pub fn random(seed: u64) -> Result<Self, Error> {
        let ((tree, nodes), rng) = (figure()?, &mut Rng::with_seed(seed));
        let mut make = |seconds: f64, stride: f64| {
            clip(&tree, &Animation::random(rng, (seconds * SECOND as f64) as i64).travelling(rng, stride))
        };
        Ok(Self {
            idle: make(1.1, 0.01)?,
            slash: make(0.6, 0.1)?,
            heavy: make(0.9, 0.15)?,
            kick: make(0.5, 0.2)?,
            dodge: make(0.4, 0.3)?,
            guard: make(0.7, 0.0)?,
            shot: make(0.5, 0.0)?,
            flinch: make(0.35, 0.1)?,
            fall: make(0.6, 0.1)?,
            hand: nodes[HAND],
            foot: BONES[HAND].name.into(),
            tree,
        })
    }

    #[cfg(feature = "gltf")]
    pub fn knight() -> Result<Self, Box<dyn std::error::Error>> {
        use hitmask::import::{Fit, Importer};

        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/models/public/kaykit/Knight.glb");
        let model = Importer::new().fit(Fit::new()).load(file)?;
        let tree = model.tree().clone();
        let node = |name: &str| tree.find(name).ok_or(format!("no bone {name}"));
        let clip = |name: &str, root: &str| -> Result<Clip, Box<dyn std::error::Error>> {
            Ok(model.clip(name).ok_or(format!("no clip {name}"))?.with_root_motion(node(root)?)?)
        };
        let parts = tree.parts().filter_map(|(node, ..)| tree.name(node));
        Ok(Self {
            idle: clip("Idle", "root")?,
            slash: clip("1H_Melee_Attack_Slice_Horizontal", "hips")?,
            heavy: clip("1H_Melee_Attack_Chop", "hips")?,
            kick: clip("Unarmed_Melee_Attack_Kick", "hips")?,
            dodge: clip("Dodge_Forward", "root")?,
            guard: clip("Block", "root")?,
            shot: clip("Throw", "root")?,
            flinch: clip("Dodge_Backward", "root")?,
            fall: clip("Death_A", "hips")?,
            hand: node("handslot.r")?,
            foot: parts.filter(|name| name.contains("leg.r") || *name == "foot.r").last().ok_or("no leg")?.into(),
            tree: tree.clone(),
        })
    }

    /// Every ball is so many metres `thicker`.
    pub fn moves(&self, sword: ActorId, thicker: f32) -> Vec<Move> {
        let of = |clip: &Clip, from: f32, until: f32| from * clip.duration()..until * clip.duration();
        let Self { slash, heavy, kick, dodge, guard, shot, .. } = self;
        let cut = Move::of(slash).window(of(slash, 0.15, 0.6), sword, Attack::new(14.0).tag(SLASH).hit_stop(0.07));
        let blow = Attack::new(Damage::new(25.0).stunning_for(0.5)).tag(HEAVY).hit_stop(0.11).interruptible(0.05);
        let arrow = Projectile::new(Attack::new(9.0).tag(ARROW).hit_stop(0.03).max_targets(2), MISSILE, 18.0);
        let arrow = arrow.radius(0.03 + thicker).stopped_by(WALL).sticks_for(0.5);
        vec![
            cut.clone().fade(0.08).cancellable_after_hit(of(slash, 0.3, 1.0)).mark(0.1, 0),
            cut.cancellable(of(slash, 0.7, 1.0)),
            Move::of(heavy).fade(0.12).window(of(heavy, 0.35, 0.7), sword, blow).armour(of(heavy, 0.1, 0.5)),
            Move::of(kick).fade(0.05).strike_with(
                of(kick, 0.2, 0.8),
                &self.foot,
                Attack::new(6.0).tag(KICK).unblockable().against(BODY),
            ),
            Move::of(dodge).fade(0.05).invulnerable(of(dodge, 0.0, 0.7)),
            Move::of(guard)
                .fade(0.06)
                .guard(of(guard, 0.0, 0.3), Guard::parry(2.0))
                .guard(of(guard, 0.3, 1.0), Guard::block(PI)),
            Move::of(shot).fade(0.1).fires(0.4 * shot.duration(), arrow, Vec3::new(0.0, 1.1, 0.3), Vec3::Z),
        ]
    }
}
