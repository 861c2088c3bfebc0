//! Four fighters in a small room, and their players' inputs.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use hitmask::prelude::*;
use hitmask::{Error, Hit, Move, Reaction, RootMotion, Verdict};

use super::kits::Kit;
use super::{BODY, MISSILE, SWORD, WALL};

pub const SECONDS: f64 = 5.0;

/// From the middle of the room to each wall, in metres.
const ROOM: f32 = 1.7;

/// A move, its speed, and when it is asked for.
struct Input {
    time: f64,
    actor: ActorId,
    played: Move,
    speed: f32,
}

pub struct Brawl {
    pub world: HitWorld,
    pub combat: Combat,
    inputs: Vec<Input>,
}

impl Brawl {
    /// Every weapon is so many metres `thicker`.
    pub fn new(kit: &Kit, seed: u64, thicker: f32) -> Result<Self, Error> {
        let (mut world, mut rng, mut inputs) = (HitWorld::inline(), Rng::with_seed(seed), Vec::new());
        world.report(SWORD | MISSILE, BODY);
        let mut combat = Combat::new(&world);
        combat.report_evasions(true);
        for side in 0..4u8 {
            let turn = Quat::from_rotation_y(f32::from(side) * FRAC_PI_2);
            let wall = Actor::fixed().at(Pose3::from_parts(turn * Vec3::Z * (ROOM + 0.1), turn));
            world.spawn(wall.volume(Volume::cuboid(Vec3::new(3.0, 4.0, 0.1), WALL)))?;

            let turn = turn * Quat::from_rotation_y(rng.f32() - 0.5);
            let place = Pose3::from_parts(turn * Vec3::NEG_Z * (0.6 + 0.5 * rng.f32()), turn);
            let (actor, [body]) = world.spawn_with(Actor::kinematic().at(place), [Volume::tree(&kit.tree, BODY)])?;
            world.play(body, &kit.idle)?;
            world.set_root_motion(body, RootMotion::StoppedBy { walls: WALL, radius: 0.5 })?;
            let blade = Volume::capsule(0.45, 0.02 + thicker, SWORD).stopped_by(WALL);
            let sword = world.spawn(Actor::kinematic().owner(actor).volume(blade))?;
            world.attach_to_node(sword, body, kit.hand, Vec3::Y * 0.7)?;

            let state = HitState::new().with_health(70.0)?.with_stun(0.25)?.with_recovery(0.1 * rng.f32())?;
            combat.add_victim(&world, actor, state)?;
            combat.set_reaction(&world, actor, Reaction::Stun, &Move::of(&kit.flinch).fade(0.05))?;
            combat.set_reaction(&world, actor, Reaction::Death, &Move::of(&kit.fall).fade(0.1))?;
            let (moves, mut time) = (kit.moves(sword, thicker), 0.3 * rng.f64());
            while time < SECONDS {
                inputs.push(Input {
                    time,
                    actor,
                    played: moves[rng.usize(..moves.len())].clone(),
                    speed: 0.9 + 0.6 * rng.f32(),
                });
                time += 0.02 + 0.6 * rng.f64();
            }
        }
        Ok(Self { world, combat, inputs })
    }

    /// Has each player see the others so many steps late as his number.
    pub fn lag_behind(&mut self) -> Result<(), Error> {
        self.world.record_history(BODY, 8);
        let actors: Vec<ActorId> = self.combat.victims().map(|(actor, _)| actor).collect();
        actors.into_iter().zip(0..).try_for_each(|(actor, steps)| self.combat.set_lag(&self.world, actor, steps))
    }

    /// Those that come in the next step.
    pub fn give_inputs(&mut self, dt: f32) -> Result<(), Error> {
        let now = self.world.time();
        for Input { time, actor, played, speed } in
            self.inputs.iter().filter(|it| (now..now + f64::from(dt)).contains(&it.time))
        {
            self.combat.queue_after(&self.world, *actor, played, *speed, (time - now) as f32)?;
        }
        Ok(())
    }

    pub fn step(&mut self, dt: f32) -> Result<Vec<Hit>, Error> {
        self.give_inputs(dt)?;
        self.combat.step(&mut self.world, dt, |_| Verdict::Land)
    }
}
