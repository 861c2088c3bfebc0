//! The test soldier, with a sword and keyed moves.

use std::f32::consts::PI;

use hitmask::import::Model;
use hitmask::prelude::*;
use hitmask::{Clip, Guard, Move};

use crate::Result;

groups! { pub BLADE = 0, pub BODY = 1, pub WALL = 2 }

pub const SLASH: u64 = 1;
pub const CHOP: u64 = 2;
pub const PARRY: u64 = 3;

pub struct Soldier {
    pub model: Model,
    ready: Clip,
    slash: Clip,
    chop: Clip,
    parry: Clip,
}

pub struct Swordsman {
    pub actor: ActorId,
    pub sword: ActorId,
    pub slash: Move,
    pub chop: Move,
    pub parry: Move,
}

/// Each key is a time, how far the sword arm is turned to his left, and how far it is raised from hanging down.
fn clip(model: &Model, name: &str, keys: &[(f32, f32, f32)]) -> Result<Clip> {
    let (tree, rest) = (model.tree(), model.frames(&[]));
    let mut clip = Clip::builder(tree).name(name);
    let mut turn = |bone: &str, about_model: &dyn Fn(f32, f32) -> Quat| -> Result<()> {
        let node = tree.find(bone).ok_or("no such bone")?;
        let [own, above] = [node, tree.parent(node).ok_or("no parent")?].map(|it| rest[it.index()].rotation);
        let keys = keys.iter().map(|&(time, left, up)| (time, above.inverse() * about_model(left, up) * own));
        clip = std::mem::replace(&mut clip, Clip::builder(tree)).keys(node, keys);
        Ok(())
    };
    turn("Torso", &|left, _| Quat::from_rotation_y(0.3 * left))?;
    turn("UpperArm.R", &|left, up| Quat::from_rotation_y(0.7 * left) * Quat::from_rotation_x(-up))?;
    for (bone, angle) in
        [("Thigh.R", -0.45), ("Calf.R", 0.4), ("Thigh.L", 0.25), ("UpperArm.L", 0.3), ("Forearm.L", -1.3)]
    {
        turn(bone, &|_, _| Quat::from_rotation_x(angle))?;
    }
    Ok(clip.build()?)
}

impl Soldier {
    pub fn load() -> Result<Self> {
        let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/models/soldier.glb"))?;
        let ready = |time| (time, -0.7, 0.7);
        Ok(Self {
            ready: clip(&model, "ready", &[ready(0.0), (0.5, -0.7, 0.75), ready(1.0)])?,
            slash: clip(
                &model,
                "slash",
                &[ready(0.0), (0.2, -1.3, 1.9), (0.33, 1.1, 1.3), (0.5, 1.2, 1.0), ready(0.8)],
            )?,
            chop: clip(&model, "chop", &[ready(0.0), (0.4, 0.1, 3.0), (0.55, 0.2, 1.1), ready(0.9)])?,
            parry: clip(&model, "parry", &[ready(0.0), (0.1, 0.6, 2.2), (0.4, 0.6, 2.2), ready(0.6)])?,
            model,
        })
    }

    pub fn spawn(
        &self,
        world: &mut HitWorld,
        combat: &mut Combat,
        place: Pose3,
        chop_damage: f32,
    ) -> Result<Swordsman> {
        let tree = self.model.tree();
        let (actor, [body]) = world.spawn_with(Actor::kinematic().at(place), [Volume::tree(tree, BODY)])?;
        let sword = world.spawn(Actor::kinematic().owner(actor).volume(Volume::capsule(0.4, 0.02, BLADE)))?;
        world.attach_to_node(sword, body, tree.find("Hand.R").ok_or("no such bone")?, Vec3::Y * 0.48)?;
        world.play(body, &self.ready)?;
        combat.add_victim(world, actor, HitState::new().with_health(200.0)?.with_stun(0.3)?.with_recovery(0.2)?)?;
        let blow = |damage: f32| Attack::new(damage).hit_stop(0.08);
        Ok(Swordsman {
            actor,
            sword,
            slash: Move::of(&self.slash)
                .tag(SLASH)
                .window(0.2..0.33, sword, blow(15.0))
                .cancellable_after_hit(0.4..0.8),
            chop: Move::of(&self.chop)
                .tag(CHOP)
                .fade(0.1)
                .window(0.4..0.55, sword, blow(chop_damage))
                .armour(0.0..0.55),
            parry: Move::of(&self.parry).tag(PARRY).guard(0.05..0.45, Guard::parry(PI)),
        })
    }
}
