//! Asks why each swing of a random fight missed each fighter.

use hitmask::prelude::*;
use hitmask::{HitOutcome, MissCause};
use hitmask_gameplay::chronicle::Chronicle;
use hitmask_physics::tape::Replay;

use crate::library;
use crate::plan::Plan;

/// The cause of each miss in a fight. It must have the same hits and checksums as one that is not recorded.
fn causes(seed: u64) -> Vec<MissCause> {
    let plan = Plan::random(seed);
    let [(plain, hits), (game, same_hits)] = [None, Some(Recorder::last(9.0))].map(|it| library::play(&plan, it));
    assert_eq!(format!("{hits:?}"), format!("{same_hits:?}"));
    let checksums = |it: &library::Game| (it.world.checksum(), it.combat.checksum());
    assert_eq!(checksums(&plain), checksums(&game));

    let replay = Replay::of(&game.world).unwrap();
    let (chronicle, mut causes) = (Chronicle::of(&replay), Vec::new());
    let noted = chronicle.swings.iter().flat_map(|swing| swing.hits.iter().map(move |hit| (swing, hit)));
    assert_eq!(noted.clone().count(), hits.len(), "seed {seed}");
    for (swing, &(instant, hit)) in noted.clone().filter(|(_, hit)| hit.1.outcome != HitOutcome::Clashed) {
        let [from, until] = swing.instants.map(|it| replay.seconds(it));
        assert!((from - 1e-3..until + 1e-3).contains(&hit.time), "seed {seed}: {hit:?} is outside {from}..{until}");
        // A flinch begins with a cut at that very instant. If a cut made the touch too, it takes no time on the tape.
        let is_now = |other: f64| (other - instant).abs() < 1e-5;
        let flinches = |who| noted.clone().any(|(_, &(at, it))| it.victim == who && is_now(at) && it.stun.is_some());
        if hit.contact.is_some_and(|it| it.depth > 1e-3) && [hit.owner, hit.victim].into_iter().any(flinches) {
            continue;
        }
        let about_then = [(instant - 1e-3).max(0.0), instant];
        let at_hit = swing.strikers.iter().filter_map(|(it, _)| replay.nearest(*it, hit.volume, about_then));
        let gap = at_hit.map(|it| it.gap).fold(f32::INFINITY, f32::min);
        assert!(gap < 0.01, "seed {seed}: the tape has a gap of {gap} at {hit:?}");
    }
    for (swing, [target, _]) in chronicle.swings.iter().flat_map(|it| game.fighters.iter().map(move |who| (it, *who))) {
        let (miss, instant) = chronicle.why_missed(swing, target);
        assert_eq!(miss.cause == MissCause::AlreadyHit, swing.hit_on(target).is_some(), "seed {seed}: {miss}");
        // No touch goes without a rule that refused it, and no instant has a smaller gap than the one that is named.
        if miss.cause == MissCause::Short {
            let ([from, until], body) = (swing.instants, game.world.volumes(target).next().unwrap());
            let instants = (1..100).map(|look| from + (until - from) * f64::from(look) / 100.0);
            let gaps = instants.filter_map(|it| replay.nearest(swing.strikers[0].0, body, [it; 2])).map(|it| it.gap);
            let (least, gap) = (gaps.fold(f32::INFINITY, f32::min), miss.gap.unwrap());
            let is_instant = replay.seconds(until) - replay.seconds(instant) < 1e-3;
            assert!(
                (gap > 0.0 || is_instant) && gap < least * 1.0002 + 2e-4,
                "seed {seed}: {miss} at {instant}, but {least} in {from}..{until}"
            );
        }
        causes.push(miss.cause);
    }
    causes
}

#[test]
fn a_fast_blade_that_passes_two_parts_in_one_long_step_fell_short_of_the_nearer() {
    for seed in [84, 301, 324] {
        assert!(causes(seed).contains(&MissCause::Short));
    }
}

#[test]
fn a_swing_that_is_parried_before_a_hidden_target_comes_into_sight_missed_him_behind_the_wall() {
    assert!(causes(216).contains(&MissCause::BehindWall));
}

#[test]
fn a_swing_that_a_death_has_ended_is_not_kept_open_by_the_trade_of_the_next() {
    assert!(causes(406).contains(&MissCause::WielderKilled));
}

#[test]
fn every_miss_in_a_random_fight_has_a_cause_that_fits_it() {
    if let Some(seed) = crate::asked("FIGHT_SEED") {
        causes(seed);
        return;
    }
    let causes: Vec<MissCause> = (0..crate::asked("FIGHTS").unwrap_or(0).max(20)).flat_map(causes).collect();
    use MissCause::*;
    for cause in [Short, WindUp, FollowThrough, WielderStunned, Invulnerable, Dead, Teammate, UsedUp, Ignored] {
        assert!(causes.contains(&cause), "no swing missed by {cause:?}");
    }
}
