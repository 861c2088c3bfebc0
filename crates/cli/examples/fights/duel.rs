//! A sword duel: a hit, a parry, a chop, and last a slash that falls short.

use std::f32::consts::PI;

use hitmask::prelude::*;
use hitmask::record::{Names, Recording};
use hitmask::{Recorder, Verdict};

use crate::Result;
use crate::swordsman::{BLADE, BODY, CHOP, PARRY, SLASH, Soldier, WALL};

/// The steps after which the duel begins again.
const ROUND: u32 = 300;

#[derive(Clone, Copy)]
pub struct Duel<'a> {
    pub names: [&'a str; 2],
    pub pairs: u32,
    pub steps: u32,
    /// The seconds that the recorder keeps.
    pub kept: f32,
    /// A desync: the step from which the second fighter is a millimetre to one side.
    pub nudge_in: Option<u32>,
    pub chop_damage: f32,
    /// The first fighter's.
    pub lag: u32,
}

impl Default for Duel<'_> {
    fn default() -> Self {
        Self {
            names: ["Knight", "Bandit"],
            pairs: 1,
            steps: 280,
            kept: 10.0,
            nudge_in: None,
            chop_damage: 30.0,
            lag: 0,
        }
    }
}

impl Duel<'_> {
    pub fn record(self) -> Result<Recording> {
        let (soldier, mut world, mut names) = (Soldier::load()?, HitWorld::inline(), Names::default());
        world.record(Recorder::last(self.kept))?;
        world.report(BLADE, BODY);
        world.record_history(BODY, self.lag);
        let mut combat = Combat::new(&world);
        names.actor(world.spawn(Actor::fixed().volume(Volume::half_space(Vec3::Y, WALL)))?, "Ground");
        for (group, name) in [(BLADE, "BLADE"), (BODY, "BODY"), (WALL, "WALL")] {
            names.group(group, name);
        }
        for (tag, name) in [(SLASH, "slash"), (CHOP, "chop"), (PARRY, "parry")] {
            names.move_tag(tag, name);
        }

        let mut pairs = Vec::new();
        for pair in 0..self.pairs {
            let home = Vec3::new((pair % 10) as f32, 0.0, (pair / 10) as f32) * 4.0;
            let first = soldier.spawn(&mut world, &mut combat, Pose3::from_translation(home), self.chop_damage)?;
            let second = soldier.spawn(&mut world, &mut combat, self.second_place(home, 0), self.chop_damage)?;
            combat.set_lag(&world, first.actor, self.lag)?;
            for (fighter, name) in [&first, &second].into_iter().zip(self.names) {
                let name = if self.pairs > 1 { format!("{name} {}", pair + 1) } else { name.to_owned() };
                names.actor(fighter.sword, format!("{name}'s sword"));
                names.actor(fighter.actor, name);
            }
            pairs.push((home, first, second));
        }

        for step in 1..=self.steps {
            for ((home, first, second), delay) in pairs.iter().zip((0..).step_by(7)) {
                world.move_to(second.actor, self.second_place(*home, step + delay))?;
                match (step + delay) % ROUND {
                    10 | 80 | 215 => combat.queue(&world, first.actor, &first.slash, 1.0)?,
                    84 => combat.queue(&world, second.actor, &second.parry, 1.0)?,
                    122 => combat.queue(&world, second.actor, &second.chop, 1.0)?,
                    _ => {}
                }
            }
            combat.step(&mut world, 1.0 / 60.0, |_| Verdict::Land)?;
        }
        Ok(Recording::of(&world, &names)?)
    }

    /// The second fighter backs away from the last slash, and then comes back.
    fn second_place(&self, home: Vec3, step: u32) -> Pose3 {
        let ramp = |from: u32| ((step % ROUND).saturating_sub(from) as f32 / 20.0).min(1.0);
        let nudge = if self.nudge_in.is_some_and(|first| step >= first) { 0.001 } else { 0.0 };
        Pose3::from_parts(
            home + Vec3::new(nudge, 0.0, 1.3 + 0.443 * (ramp(208) - ramp(279))),
            Quat::from_rotation_y(PI),
        )
    }
}
