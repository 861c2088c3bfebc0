//! One random game, and what is checked as it goes.

use std::collections::BTreeSet;

use hitmask::prelude::*;
use hitmask::{Error, Event, Explanation, Snapshot, Touch};

use crate::support::Dice;
use crate::values::{Range, Values};
use crate::{calls, fights, flat, rapier_calls, recorded};

/// How many stretches a game has, each of which is played twice, and the turns in each.
const STRETCHES: usize = 4;
const TURNS: usize = 120;
const TURNS_PER_SAVE: usize = 10;
const SHORT_REPLAYS: usize = 6;

/// What a turn has shown: its events as text, in which a NaN equals itself, and the checksum after it.
type Record = (String, u64);

/// A game as it was after so many turns of a stretch.
struct Save {
    turns: usize,
    snapshot: Snapshot,
    values: Values,
    open: BTreeSet<[VolumeId; 2]>,
}

pub struct Game {
    world: HitWorld,
    values: Values,
    /// The pairs that have had a `Found` and no `Lost`.
    open: BTreeSet<[VolumeId; 2]>,
    /// The events of this turn, as text.
    told: String,
    prints: bool,
}

fn pair(touch: &Touch) -> [VolumeId; 2] {
    touch.sides().each_ref().map(|side| side.volume())
}

impl Game {
    pub fn play(seed: u64, range: Range) {
        let asked = crate::asked_seed();
        let values = Values { dice: Dice::new(asked.unwrap_or(seed)), range };
        let mut game = Self {
            world: HitWorld::inline(),
            values,
            open: BTreeSet::new(),
            told: String::new(),
            prints: asked.is_some(),
        };
        game.world.report(Groups::all(), Groups::all());
        let floor = Volume::cuboid(Vec3::new(30.0, 1.0, 30.0), Groups::from_bits_retain(4)).solid();
        game.world.spawn(Actor::fixed().at(Vec3::Y * -3.0).volume(floor)).unwrap();
        for _ in 0..STRETCHES {
            game.world.record(Recorder::last(0.5)).unwrap();
            let mut saves = vec![game.save(0)];
            let mut records: Vec<Record> = Vec::new();
            for turn in 1..=TURNS {
                records.push(game.turn());
                saves.extend((turn % TURNS_PER_SAVE == 0).then(|| game.save(turn)));
            }
            recorded::check_file(&game.world);
            // A few turns from saves in any order, back and forth in time, and then the whole stretch.
            let mut dice = game.values.dice.clone();
            for _ in 0..SHORT_REPLAYS {
                game.replay(&saves[dice.0.usize(..saves.len())], &records, dice.0.usize(..TURNS_PER_SAVE));
                game.stray();
            }
            game.replay(&saves[0], &records, TURNS);
        }
        game.world.clear();
        game.check_events();
        assert_eq!(game.open, BTreeSet::new(), "a Found has had no Lost");
    }

    fn save(&self, turns: usize) -> Save {
        Save { turns, snapshot: self.world.snapshot(), values: self.values.clone(), open: self.open.clone() }
    }

    /// Goes to a save, and checks that up to so many `turns` from there give the stretch's records again.
    fn replay(&mut self, save: &Save, records: &[Record], turns: usize) {
        self.go_back(&save.snapshot);
        (self.values, self.open) = (save.values.clone(), save.open.clone());
        for (number, record) in records.iter().enumerate().skip(save.turns).take(turns) {
            assert_eq!(&self.turn(), record, "the replay differs in turn {number}");
        }
    }

    /// Makes calls and steps that no snapshot or checksum sees, for the next restore to undo.
    fn stray(&mut self) {
        for _ in 0..self.values.dice.0.usize(..20) {
            let (_, _, call) = self.pick_call();
            // A call that fails has nothing to be undone.
            let _ = call(&mut self.world, &mut self.values);
            if self.values.dice.chance(0.2) {
                self.world.step(1.0 / 30.0).unwrap();
            }
        }
    }

    fn pick_call(&mut self) -> calls::Call {
        let in_plane = if self.values.range.is_flat() { flat::CALLS } else { &[] };
        self.values.pick_call(calls::CALLS.iter().chain(rapier_calls::CALLS).chain(in_plane))
    }

    fn go_back(&mut self, snapshot: &Snapshot) {
        if self.values.dice.chance(0.3) {
            self.world = if self.values.dice.chance(0.5) { HitWorld::new() } else { HitWorld::inline() };
        }
        self.world.restore(snapshot);
        assert_eq!(self.world.checksum(), snapshot.checksum());
    }

    fn turn(&mut self) -> Record {
        match self.values.dice.0.u32(..1000) {
            0 => {
                self.world.clear();
                self.check_events();
            }
            // Long enough for things to land and fall asleep.
            1..=4 => (0..50).for_each(|_| self.step(1.0 / 30.0)),
            5..=200 => {
                let dt = self.values.dt();
                self.step(dt);
            }
            _ => {
                let (name, _, call) = self.pick_call();
                self.attempt(name, call);
            }
        }
        (std::mem::take(&mut self.told), self.world.checksum())
    }

    /// Makes a call, and tells whether it succeeded. If not, it must have changed nothing.
    fn attempt(&mut self, name: &str, call: impl FnOnce(&mut HitWorld, &mut Values) -> Result<(), Error>) -> bool {
        if self.prints {
            println!("step {}: {name}", self.world.step_count());
        }
        let before = self.observe();
        let result = call(&mut self.world, &mut self.values);
        if let Err(error) = &result {
            assert_eq!(self.observe(), before, "{name} failed with \"{error}\", and changed the world");
        }
        result.is_ok()
    }

    fn observe(&self) -> (u64, String) {
        let world = &self.world;
        let actors: Vec<_> =
            world.actors().map(|id| (id, world.pose(id), world.velocity(id), world.body_kind(id))).collect();
        (world.checksum(), format!("{actors:?} {:?}", world.stats()))
    }

    fn step(&mut self, dt: f32) {
        let is_fight = self.values.dice.chance(0.15);
        let step = |world: &mut HitWorld, values: &mut Values| {
            if is_fight { fights::step(world, values, dt) } else { world.step(dt) }
        };
        let before: Vec<ActorId> = self.world.actors().collect();
        if self.attempt(&format!("step({dt}), as a fight: {is_fight}"), step) {
            self.check_events();
            // A projectile that has ended was removed or stuck after the step.
            if !self.values.range.is_extreme() && self.world.actors().eq(before) {
                self.check_against_explain();
                if !is_fight {
                    recorded::check_last_step(&self.world);
                }
            }
        }
    }

    fn check_events(&mut self) {
        self.told += &format!("{:?} {:?}", self.world.events(), self.world.stops().collect::<Vec<_>>());
        for event in self.world.events() {
            match event {
                Event::Found(touch) => assert!(self.open.insert(pair(touch)), "found twice: {touch:?}"),
                Event::Lost(touch, _) => assert!(self.open.remove(&pair(touch)), "lost, and never found: {touch:?}"),
                other => panic!("a step listed {other:?}"),
            }
        }
        let world = &self.world;
        let touching = world.actors().flat_map(|actor| world.touches(actor)).map(|touch| pair(touch.touch()));
        assert_eq!(touching.collect::<BTreeSet<_>>(), self.open);
    }

    /// `explain` tests each pair afresh, so this finds a pair that a step has left out or has failed to test again.
    fn check_against_explain(&self) {
        let world = &self.world;
        let mut volumes: Vec<_> = world.actors().flat_map(|actor| world.volumes(actor)).collect();
        volumes.sort();
        // Far away, the tolerance is wider than the shapes.
        volumes.retain(|&volume| world.volume_pose(volume).unwrap().translation.length() < 100.0);
        for (place, &a) in volumes.iter().enumerate() {
            for &b in &volumes[place + 1..] {
                let touches = self.open.contains(&[a, b]);
                let may_have_bounced = [a, b].iter().all(|&volume| world.collider_handle(volume).is_some());
                match world.explain(a, b).unwrap() {
                    Explanation::Touching => assert!(touches, "{a} and {b} overlap, and were not found"),
                    Explanation::Apart(gap) => {
                        assert!(!touches || gap < 1e-3 || may_have_bounced, "{a} and {b} are apart")
                    }
                    other => assert!(!touches, "{a} and {b} touch, though {other}"),
                }
            }
        }
    }
}
