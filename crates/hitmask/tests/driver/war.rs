//! One `Combat` that lives through a whole game of random calls, to itself and to its world.

use std::collections::BTreeMap;

use hitmask::prelude::*;
use hitmask::{Error, Hit, HitOutcome, HitPhase};

use crate::combat_calls::{self, judge};
use crate::support::Dice;
use crate::values::{Range, Values};
use crate::{calls, flat, recorded};

const STRETCHES: usize = 3;
const TURNS: usize = 150;

/// So many fighters join before each stretch. Random calls alone would seldom make one.
const RECRUITS: usize = 3;

struct War {
    world: HitWorld,
    combat: Combat,
    values: Values,
    prints: bool,
}

/// Gives the count of its hits.
pub fn play(seed: u64, range: Range) -> usize {
    let asked = crate::asked_seed();
    let (mut world, values) = (HitWorld::inline(), Values { dice: Dice::new(asked.unwrap_or(seed)), range });
    world.report(Groups::all(), Groups::all());
    world.record_history(Groups::from_bits_retain(3), 4);
    let mut war = War { combat: Combat::new(&world), world, values, prints: asked.is_some() };
    let mut count = 0;
    for _ in 0..STRETCHES {
        war.world.record(Recorder::last(0.5)).unwrap();
        (0..RECRUITS).for_each(|_| _ = war.recruit());
        let saved = (war.world.snapshot(), war.combat.clone(), war.values.clone());
        let records: Vec<_> = (0..TURNS).map(|_| war.turn()).collect();
        recorded::check_file(&war.world);
        war.world.restore(&saved.0);
        (war.combat, war.values) = (saved.1, saved.2);
        for (number, record) in records.iter().enumerate() {
            assert_eq!(&war.turn(), record, "the replay differs in turn {number}");
        }
        count += records.iter().map(|(hits, _)| hits.len()).sum::<usize>();
    }
    count
}

impl War {
    fn recruit(&mut self) -> Result<(), Error> {
        let Self { world, combat, values, .. } = self;
        let figure = Volume::tree(&values.tree(), values.groups());
        let actor = world.spawn(Actor::kinematic().at(values.pose(0.8)).volume(figure))?;
        combat.add_victim(world, actor, HitState::new().with_health(12.0)?.with_stun(0.03)?)
    }

    /// Gives its hits as text, in which a NaN equals itself, and the checksums after it.
    fn turn(&mut self) -> (Vec<String>, [u64; 2]) {
        let mut hits = Vec::new();
        match self.values.dice.0.u8(..10) {
            0..=1 => hits = self.step(),
            2..=5 => {
                let (name, _, call) = self.values.pick_call(combat_calls::CALLS.iter());
                _ = self.attempt(name, call);
            }
            _ => {
                let in_plane = if self.values.range.is_flat() { flat::CALLS } else { &[] };
                let (name, _, call) = self.values.pick_call(calls::CALLS.iter().chain(in_plane));
                _ = self.attempt(name, |_, world, values| call(world, values));
            }
        }
        (hits.iter().map(|hit| format!("{hit:?}")).collect(), self.checksums())
    }

    fn checksums(&self) -> [u64; 2] {
        [self.world.checksum(), self.combat.checksum()]
    }

    /// A call that fails must have changed nothing.
    fn attempt<T>(
        &mut self,
        name: &str,
        call: impl FnOnce(&mut Combat, &mut HitWorld, &mut Values) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.prints {
            println!("step {}: {name}", self.world.step_count());
        }
        let before = self.checksums();
        let result = call(&mut self.combat, &mut self.world, &mut self.values);
        result.inspect_err(|error| assert_eq!(self.checksums(), before, "{name} failed with \"{error}\", and changed"))
    }

    fn step(&mut self) -> Vec<Hit> {
        let (dt, start, is_in_parts) = (self.values.dt(), self.world.time(), self.values.dice.chance(0.2));
        let before: BTreeMap<_, _> = self.combat.victims().map(|(actor, state)| (actor, state.clone())).collect();
        let stepped = self.attempt(&format!("step({dt}), in parts: {is_in_parts}"), |combat, world, values| {
            if !is_in_parts {
                return combat.step(world, dt, judge(values));
            }
            combat.prepare(world, dt, |_, _| {})?;
            world.step(dt)?;
            combat.update_judged(world, judge(values))
        });
        let hits = match stepped {
            Err(error) if dt >= 0.0 && dt.is_finite() => panic!("a step of {dt} s failed: {error}"),
            stepped => stepped.unwrap_or_default(),
        };
        let times = [start].into_iter().chain(hits.iter().map(|hit| hit.time)).chain([self.world.time()]);
        assert!(times.is_sorted(), "the hits are out of order, or outside the step: {hits:#?}");
        self.check_healths(before, &hits);
        hits
    }

    /// Each victim has lost what the hits say, and none was hit when he was dead.
    fn check_healths(&self, before: BTreeMap<ActorId, HitState>, hits: &[Hit]) {
        for (actor, state) in before {
            let (mut health, mut is_dead) = (state.health().unwrap(), state.phase() == HitPhase::Dead);
            for hit in hits.iter().filter(|hit| hit.victim == actor && hit.outcome != HitOutcome::Clashed) {
                assert!(!is_dead && hit.attacker != actor, "{hit:#?}");
                (health, is_dead) = ((health - hit.damage).max(0.0), hit.outcome == HitOutcome::Killed);
                assert_eq!(is_dead, health == 0.0, "{hit:#?}");
                let place = hit.contact.zip(hit.weapon_velocity).map(|(it, velocity)| it.point + it.normal + velocity);
                assert!(place.is_some_and(|it| it.is_finite() || self.values.range.is_extreme()), "{hit:#?}");
            }
            assert!(self.combat.state(actor).is_none_or(|state| state.health() == Some(health)), "{actor}: {hits:#?}");
        }
    }
}
