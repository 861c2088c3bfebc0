//! Seeded random fights, played by the library and by a slow, plain simulator: the oracle.
//!
//! The oracle plays each fight twice, once generous to every attack and once strict, by a fraction of a millimetre and
//! of a millisecond. Where the two agree, the library must give the same hits, on the same parts, at times between
//! theirs. From the first thing that is too close to call, the rest of that fight is not compared.
//!
//! `FIGHTS` asks for a longer run, and `FIGHT_SEED` for one fight.

mod bodies;
mod brawls;
mod library;
mod misses;
mod oracle;
mod plan;
mod solids;

use hitmask::HitOutcome;

use oracle::{CLOSE, Expected, Lean};
use plan::{Plan, Tick, seconds};

/// A hit, in terms that the library and the oracle share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow {
    /// The number of the attack in the plan.
    attack: u64,
    victim: usize,
    outcome: HitOutcome,
    damage: f32,
}

/// The number in an environment variable, if that is set.
fn asked(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|it| it.parse().expect("it is a number"))
}

/// The hits that both of the oracle's runs have, and the tick up to which they are all that there are.
fn agreed(plan: &Plan) -> (Vec<[Expected; 2]>, Tick) {
    let [(generous, doubt), (strict, other_doubt)] = [Lean::Generous, Lean::Strict].map(|it| oracle::play(plan, it));
    let same = generous.iter().zip(&strict).take_while(|(a, b)| a.blow == b.blow).count();
    let differences = [generous.get(same), strict.get(same)].into_iter().flatten().map(|hit| hit.tick);
    let mut sure_until = differences.fold(doubt.min(other_doubt), Tick::min) - CLOSE;
    let mut both: Vec<[Expected; 2]> = generous.into_iter().zip(strict).take(same).map(Into::into).collect();
    while let Some([a, b]) = both.pop_if(|[a, b]| a.tick.max(b.tick) >= sure_until) {
        sure_until = sure_until.min(a.tick.min(b.tick) - 1);
    }
    (both, sure_until)
}

fn lines(all: &[impl std::fmt::Debug]) -> String {
    all.iter().map(|it| format!("\n{it:?}")).collect()
}

/// Plays one fight both ways, and gives the outcomes of the hits that were compared.
fn compare(seed: u64) -> Vec<HitOutcome> {
    let plan = Plan::random(seed);
    let ((expected, sure_until), found) = (agreed(&plan), library::play(&plan, None).1);
    let story = || {
        format!(
            "FIGHT_SEED={seed}, sure until {} s\nexpected{}\nfound{}",
            seconds(sure_until),
            lines(&expected),
            lines(&found)
        )
    };
    for (number, [a, b]) in expected.iter().enumerate() {
        let hit = found.get(number).unwrap_or_else(|| panic!("hit {number} is missing: {}", story()));
        let times = seconds(a.tick.min(b.tick) - 16)..=seconds(a.tick.max(b.tick) + 16);
        let is_on_part = hit.part.as_deref().is_none_or(|part| a.parts.contains(&part) || b.parts.contains(&part));
        assert!(hit.blow == a.blow && is_on_part && times.contains(&hit.time), "hit {number} differs: {}", story());
    }
    let next = found.get(expected.len());
    assert!(next.is_none_or(|hit| hit.time >= seconds(sure_until - 1)), "a phantom hit: {}", story());
    expected.iter().map(|[hit, _]| hit.blow.outcome).collect()
}

#[test]
fn the_oracle_does_not_judge_what_falls_within_an_instant_of_a_hit_or_of_a_windows_end() {
    assert_eq!([1317, 1351].map(|seed| compare(seed).len()), [8, 3]);
}

#[test]
fn random_fights_have_the_hits_parts_and_times_that_the_oracle_gives() {
    if let Some(seed) = asked("FIGHT_SEED") {
        compare(seed);
        return;
    }
    let fights = asked("FIGHTS").unwrap_or(0).max(40);
    let outcomes: Vec<HitOutcome> = (0..fights).flat_map(compare).collect();
    println!("{} hits were compared in {fights} fights", outcomes.len());
    assert!(outcomes.len() as u64 > 4 * fights);
    use HitOutcome::*;
    for outcome in [Hurt, Killed, Blocked, Parried, Evaded, Clashed] {
        assert!(outcomes.contains(&outcome), "no fight had a hit that was {outcome:?}");
    }
}
