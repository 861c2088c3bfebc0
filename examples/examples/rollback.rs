//! Rollback netcode with ggrs: two dynamic fighters throw rocks, knock each other back, die and respawn.
//!
//! A `SyncTestSession` goes back seven frames on every frame, plays them again, and fails if a checksum differs.

use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};
use hitmask::prelude::*;
use hitmask::{Error, HitOutcome, Snapshot};

groups! { GROUND = 0, FIGHTER = 1, ROCK = 2 }

const THROW: u8 = 1;
const ADVANCE: u8 = 2;

struct Netcode;

impl Config for Netcode {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = (Snapshot, Rules);
    type Address = ();
}

/// All of the game that lies outside the world. It is plain data, so a clone saves it.
#[derive(Clone)]
struct Rules {
    combat: Combat,
    fighters: [ActorId; 2],
    /// Each rock, and the step at which it crumbles.
    rocks: Vec<(ActorId, u64)>,
    hits: u32,
    deaths: u32,
}

fn spawn_fighter(world: &mut HitWorld, combat: &mut Combat, player: usize) -> Result<ActorId, Error> {
    let place = Vec3::new([-3.0, 3.0][player], 1.0, 0.1 * player as f32);
    let fighter = world.spawn(Actor::dynamic().at(place).volume(Volume::cuboid(Vec3::splat(0.5), FIGHTER).solid()))?;
    combat.add_victim(world, fighter, HitState::new().with_health(50.0)?.with_stun(0.1)?.with_recovery(0.2)?)?;
    Ok(fighter)
}

impl Rules {
    fn act(&mut self, world: &mut HitWorld, player: usize, input: u8) -> Result<(), Error> {
        let fighter = self.fighters[player];
        let [here, there] =
            [player, 1 - player].map(|it| world.pose(self.fighters[it]).unwrap_or_default().translation);
        let aim = (there - here).normalize_or(Vec3::X);
        if input & ADVANCE != 0 {
            world.set_velocity(fighter, aim * 2.0)?;
        }
        if input & THROW != 0 {
            let rock = Actor::dynamic().at(here + Vec3::Y * 0.8).velocity(aim * 14.0).owner(fighter);
            let rock = world.spawn(rock.volume(Volume::sphere(0.15, ROCK).solid().swept()))?;
            self.combat.start_attack(world, rock, Attack::new(20.0).max_targets(1))?;
            self.rocks.push((rock, world.step_count() + 45));
        }
        Ok(())
    }

    fn advance(&mut self, world: &mut HitWorld) -> Result<(), Error> {
        world.step(1.0 / 60.0)?;
        for hit in self.combat.update(world)? {
            self.hits += 1;
            world
                .set_velocity(hit.victim, hit.contact.map_or(Vec3::ZERO, |contact| -contact.normal) + Vec3::Y * 2.0)?;
            if hit.outcome == HitOutcome::Killed {
                let player = usize::from(hit.victim == self.fighters[1]);
                world.despawn(hit.victim)?;
                self.fighters[player] = spawn_fighter(world, &mut self.combat, player)?;
                self.deaths += 1;
            }
        }
        let now = world.step_count();
        self.rocks.extract_if(.., |rock| rock.1 <= now).try_for_each(|(rock, _)| world.despawn(rock))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = HitWorld::inline();
    world.report_contacts(ROCK, FIGHTER);
    world.spawn(Actor::fixed().volume(Volume::half_space(Vec3::Y, GROUND).solid()))?;
    let mut combat = Combat::new(&world);
    let fighters = [spawn_fighter(&mut world, &mut combat, 0)?, spawn_fighter(&mut world, &mut combat, 1)?];
    let mut rules = Rules { combat, fighters, rocks: Vec::new(), hits: 0, deaths: 0 };

    let mut session = SessionBuilder::<Netcode>::new().with_check_distance(7).start_synctest_session()?;
    let mut rollbacks = 0;
    for frame in 0..1000 {
        for (player, period) in [(0, 17), (1, 23)] {
            let button = |button: u8, down: bool| if down { button } else { 0 };
            session.add_local_input(player, button(THROW, frame % period == 0) | button(ADVANCE, frame % 50 < 15))?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = u128::from(world.checksum()) << 64 | u128::from(rules.combat.checksum());
                    cell.save(frame, Some((world.snapshot(), rules.clone())), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let (snapshot, saved) = cell.load().ok_or("ggrs asked for a frame that was never saved")?;
                    world.restore(&snapshot);
                    rules = saved;
                    rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (player, (input, _)) in inputs.into_iter().enumerate() {
                        rules.act(&mut world, player, input)?;
                    }
                    rules.advance(&mut world)?;
                }
            }
        }
    }

    println!("1000 frames in sync: {rollbacks} rollbacks, {} hits, {} deaths", rules.hits, rules.deaths);
    assert_eq!(world.step_count(), 1000);
    assert!(rollbacks > 990 && rules.deaths >= 5);
    Ok(())
}
