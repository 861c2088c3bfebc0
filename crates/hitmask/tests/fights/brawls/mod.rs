//! Brawls of four figures with every kind of move, played from the same inputs at several step rates.
//!
//! `BRAWLS` asks for another count of them, and `BRAWL_SEED` for one.

mod game;
mod kits;

use fastrand::Rng;
use hitmask::{Hit, HitOutcome, Verdict};

use game::{Brawl, SECONDS};
use kits::Kit;

hitmask::groups! { BODY = 0, SWORD = 1, MISSILE = 2, WALL = 3 }

/// The seconds by which the times of one hit may differ.
const SAME_TIME: f64 = 2e-3;

/// A hit that comes or goes when every weapon is this many metres thicker or thinner is a graze.
const GRAZE: f32 = 5e-4;

/// Steps a second. `None` is steps of random lengths, from 3 ms to 90 ms.
const OTHER_RATES: [Option<u16>; 4] = [Some(15), Some(30), Some(60), None];

fn hits(kit: &Kit, seed: u64, rate: Option<u16>, thicker: f32) -> Vec<Hit> {
    let (mut brawl, mut rng, mut hits) = (Brawl::new(kit, seed, thicker).unwrap(), Rng::with_seed(seed), Vec::new());
    while brawl.world.time() < SECONDS {
        hits.extend(brawl.step(rate.map_or_else(|| 0.003 + 0.087 * rng.f32(), |rate| 1.0 / f32::from(rate))).unwrap());
    }
    hits.retain(|hit| hit.time < SECONDS - 0.1);
    hits
}

/// The place of the first hit that is not the same in both.
fn first_difference(a: &[Hit], b: &[Hit]) -> Option<usize> {
    let gist = |hit: &Hit| (hit.owner, hit.victim, hit.tag, hit.part.clone(), hit.outcome, hit.damage);
    let same = a.iter().zip(b).take_while(|(a, b)| gist(a) == gist(b) && (a.time - b.time).abs() <= SAME_TIME).count();
    (same < a.len().max(b.len())).then_some(same)
}

/// Plays one brawl at every rate, and gives its hits if all agree. If not, the cause must be a graze.
fn compare(kit: &Kit, seed: u64) -> Option<Vec<Hit>> {
    let (finest, mut agrees) = (hits(kit, seed, Some(144), 0.0), true);
    for rate in OTHER_RATES {
        let other = hits(kit, seed, rate, 0.0);
        let Some(place) = first_difference(&finest, &other) else { continue };
        let changes =
            |thicker| first_difference(&finest, &hits(kit, seed, Some(144), thicker)).is_some_and(|it| it <= place);
        let brief = |hits: &[Hit]| -> Vec<_> {
            hits.iter()
                .take(place + 2)
                .skip(place.saturating_sub(1))
                .map(|it| {
                    format!("{:.5} {} {} {} {:?} {:?}", it.time, it.owner, it.tag, it.victim, it.part, it.outcome)
                })
                .collect()
        };
        let story = format!(
            "BRAWL_SEED={seed} differs at {rate:?} in hit {place}:\n{:#?}\n{:#?}",
            brief(&finest),
            brief(&other)
        );
        assert!(changes(GRAZE) || changes(-GRAZE), "{story}");
        println!("a graze: {story}");
        agrees = false;
    }
    agrees.then_some(finest)
}

fn compare_many(kit_for: impl Fn(u64) -> Kit) {
    let seeds = crate::asked("BRAWL_SEED").map_or(0..crate::asked("BRAWLS").unwrap_or(100), |seed| seed..seed + 1);
    let count = seeds.clone().count();
    let same: Vec<Vec<Hit>> = seeds.filter_map(|seed| compare(&kit_for(seed), seed)).collect();
    let hits = same.concat();
    println!("{} of {count} brawls are the same at every rate, with {} hits", same.len(), hits.len());
    assert!(100 * same.len() >= 98 * count);
    if count >= 100 {
        use HitOutcome::*;
        let has = |tag, outcome| hits.iter().any(|hit| hit.tag == tag && hit.outcome == outcome);
        assert!([Hurt, Killed, Blocked, Parried, Evaded].into_iter().all(|outcome| has(kits::SLASH, outcome)));
        assert!([kits::HEAVY, kits::KICK, kits::ARROW].into_iter().all(|tag| has(tag, Hurt)));
    }
}

#[test]
fn the_same_inputs_give_the_same_brawl_at_any_step_rate() {
    compare_many(|seed| Kit::random(seed).unwrap());
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs the public models in ../shared"]
fn the_same_inputs_give_the_same_brawl_of_knights_at_any_step_rate() {
    let kit = Kit::knight().unwrap();
    compare_many(|_| kit.clone());
}

#[test]
fn a_brawl_that_is_rolled_back_goes_the_same_way_again() {
    for seed in 0..12 {
        let (kit, mut rng) = (Kit::random(seed).unwrap(), Rng::with_seed(seed));
        let mut brawl = Brawl::new(&kit, seed, 0.0).unwrap();
        brawl.lag_behind().unwrap();
        while brawl.world.time() < SECONDS {
            let (saved, steps) = ((brawl.world.snapshot(), brawl.combat.clone()), rng.usize(1..6));
            let mut play = |dt: f32| {
                brawl.world.restore(&saved.0);
                brawl.combat = saved.1.clone();
                let record = |_| {
                    let hits = brawl.step(dt).unwrap();
                    (
                        hits,
                        brawl.combat.marks().to_vec(),
                        brawl.world.events().to_vec(),
                        brawl.world.checksum(),
                        brawl.combat.checksum(),
                    )
                };
                (0..steps).map(record).collect::<Vec<_>>()
            };
            let (first, _wrong_guess, again) = (play(1.0 / 30.0), play(1.0 / 23.0), play(1.0 / 30.0));
            assert_eq!(first, again, "seed {seed}");
        }
    }
}

#[test]
fn a_verdict_that_is_refused_leaves_the_fight_as_if_the_game_had_stepped_the_world_itself() {
    let mut refused = 0;
    for seed in 0..12 {
        let kit = Kit::random(seed).unwrap();
        let mut brawl = Brawl::new(&kit, seed, 0.0).unwrap();
        while brawl.world.time() < SECONDS {
            brawl.give_inputs(0.25).unwrap();
            let (mut world, mut combat, mut seen) = (hitmask::HitWorld::inline(), brawl.combat.clone(), 0);
            world.restore(&brawl.world.snapshot());
            let second_is_bad = |hit: &mut Hit| {
                seen += 1;
                hit.damage = if seen == 2 { f32::NAN } else { hit.damage };
                Verdict::Land
            };
            if brawl.combat.step(&mut brawl.world, 0.25, second_is_bad).is_err() {
                combat.prepare(&mut world, 0.25, |_, _| {}).and_then(|()| world.step(0.25)).unwrap();
                assert!(world.actors().all(|actor| world.pose(actor) == brawl.world.pose(actor)));
                assert!(world.actors().eq(brawl.world.actors()) && combat == brawl.combat);
                let (expected, hits) = (combat.update(&world).unwrap(), brawl.combat.update(&brawl.world).unwrap());
                assert_eq!(first_difference(&expected, &hits), None);
                refused += 1;
            }
        }
    }
    assert!(refused > 5);
}
