//! A random game with a history, in which each query of a past step must answer as it did just after that step.

use std::collections::VecDeque;

use hitmask::prelude::*;
use hitmask::{Query, QueryHit};

use crate::support::Dice;
use crate::values::{Range, Values};
use crate::{calls, rapier_calls};

const TURNS: usize = 300;

/// A query that was asked just after a step, and its hits on the recorded groups.
struct Asked {
    step: u64,
    query: Query,
    hits: Vec<QueryHit>,
}

fn random_query(world: &HitWorld, values: &mut Values) -> Query {
    // Most are aimed at something, or few would hit.
    let volume = values.volume_id(world);
    let aim = world.volume_pose(volume).map_or(Vec3::ZERO, |pose| pose.translation) + values.dice.vector(0.5);
    let (from, groups) = (aim + values.dice.vector(3.0), values.groups() | values.groups());
    match values.dice.0.u8(..3) {
        0 => Query::ray(from, aim - from, 20.0, groups),
        1 => Query::shape(values.shape(), aim, groups),
        _ => Query::shape(values.shape(), from, groups).moving_to(Pose3::from_parts(aim, values.dice.rotation())),
    }
}

/// Returns how many hits were compared.
pub fn play(seed: u64) -> usize {
    let (mut world, values) = (HitWorld::inline(), &mut Values { dice: Dice::new(seed), range: Range::Ordinary });
    let (recorded, length) = (values.pick(&[Groups::all(), Groups::from_bits_retain(3)]), values.dice.0.u32(1..20));
    let is_recorded = |hit: &QueryHit| hit.side.groups().intersects(recorded);
    let calls = calls::CALLS.iter().chain(rapier_calls::CALLS);
    let calls: Vec<_> = calls.flat_map(|call| std::iter::repeat_n(call.2, call.1 as usize)).collect();
    let (mut asked, mut compared, start) = (VecDeque::<Asked>::new(), 0, values.dice.0.usize(..60));
    for turn in 0..TURNS {
        if turn == start {
            world.record_history(recorded, length);
        }
        if values.dice.chance(0.02) {
            let snapshot = world.snapshot();
            _ = values.pick(&calls)(&mut world, values);
            _ = world.step(0.1);
            world.restore(&snapshot);
        } else if !values.dice.chance(0.2) {
            _ = values.pick(&calls)(&mut world, values);
        } else if world.step(values.dt()).is_ok() && turn >= start {
            asked.retain(|it| it.step + u64::from(length) >= world.step_count());
            for _ in 0..4 {
                let query = random_query(&world, values);
                let hits = world.query(&query).map(|hits| hits.into_iter().filter(is_recorded).collect());
                asked.extend(hits.map(|hits| Asked { step: world.step_count(), query, hits }));
            }
        }
        for _ in 0..asked.len().min(3) {
            compared += compare(&world, &asked[values.dice.0.usize(..asked.len())], is_recorded);
        }
    }
    compared
}

fn compare(world: &HitWorld, Asked { step, query, hits }: &Asked, is_recorded: impl Fn(&QueryHit) -> bool) -> usize {
    let past = world.past(*step as f64).unwrap();
    assert!(!past.is_clamped());
    let all = past.query(query).unwrap();
    // Far away, a moving shape stops short by more than the shapes' sizes, which can change their order.
    if all.iter().all(|hit| hit.origin().length() < 1e4) {
        assert_eq!(past.search(query).nearest().unwrap().as_ref(), all.first());
    }
    assert_eq!(past.search(query).any().unwrap(), !all.is_empty());

    let mut expected = hits.clone();
    expected.iter_mut().for_each(|hit| hit.is_gone = !world.contains(hit.side.actor()));
    let now = world.query(query).unwrap();
    let unrecorded: Vec<&QueryHit> = now.iter().filter(|hit| !is_recorded(hit)).collect();
    // A volume that has left the recorded groups since is listed once, by the nearer of its two hits.
    let is_twice = |hit: &QueryHit| hits.iter().any(|then| then.side.volume() == hit.side.volume());
    if !unrecorded.iter().copied().any(is_twice) {
        let (then, others): (Vec<&QueryHit>, Vec<&QueryHit>) = all.iter().partition(|hit| is_recorded(hit));
        assert_eq!(then, expected.iter().collect::<Vec<_>>(), "at step {step}, from step {}", world.step_count());
        assert_eq!(others, unrecorded);
    }
    hits.len()
}
