//! Picks the actors whose misses a recording explains. It goes by boxes alone, since an explanation costs far more.

use std::collections::BTreeMap;

use hitmask_gameplay::chronicle::{Chronicle, PastSwing};
use hitmask_physics::tape::{Replay, Traits};
use hitmask_physics::{ActorId, Groups, Vec3, VolumeId};

/// Only so many of the latest swings have their misses explained, each for so many actors at most.
const MOST_SWINGS: usize = 4000;
const MOST_ACTORS: usize = 3;

/// The lowest corner and the highest.
type Corners = [Vec3; 2];

/// A volume in one step, and the victim that it is of.
struct Target<'a> {
    traits: &'a Traits,
    corners: Corners,
    victim: Option<ActorId>,
}

/// How near a swing came to an actor.
#[derive(Clone, Copy)]
struct Nearness {
    gap: f32,
    /// Whether that is within the size of the weapon, or for a shot of the actor.
    is_near: bool,
}

/// For each swing: those whom it came near and did not hit. One that hit nobody has the nearest, however far.
pub fn near_misses<'a>(replay: &Replay<'a>, chronicle: &Chronicle<'_>) -> Vec<Vec<ActorId>> {
    let mut by_step = BTreeMap::<usize, Vec<usize>>::new();
    for (place, swing) in chronicle.swings.iter().enumerate().rev().take(MOST_SWINGS) {
        let [first, last] =
            swing.instants.map(|instant| replay.split(instant - swing.query.map_or(0.0, |it| it.lag)).0);
        (first..=last).for_each(|step| by_step.entry(step).or_default().push(place));
    }
    let lives = replay.actors().flat_map(|actor| replay.volumes(actor));
    let mut volumes: Vec<(VolumeId, Option<(&Traits, Corners)>)> = lives.map(|life| (life.0, None)).collect();
    let (mut found, mut last_step) = (vec![BTreeMap::<ActorId, Nearness>::new(); chronicle.swings.len()], None);
    for (step, places) in by_step {
        let follows = last_step.replace(step).is_some_and(|last| last + 1 == step);
        for (volume, known) in &mut volumes {
            let traits = replay.traits(*volume, step);
            if !follows || traits.is_none() || replay.may_change(*volume, step) {
                *known = traits.zip(replay.corners(*volume, step));
            }
        }
        let target = |(traits, corners): (&'a Traits, Corners)| {
            let victim = chronicle.victim_of(traits.volume, traits.actor);
            // Another fighter's sword is not what a swing was aimed at.
            let is_gear = victim.is_none() && chronicle.victim_of(traits.volume, traits.root_owner).is_some();
            (!is_gear).then_some(Target { traits, corners, victim })
        };
        let targets: Vec<Target<'_>> = volumes.iter().filter_map(|(_, known)| target((*known)?)).collect();
        for place in places {
            look_around(replay, &chronicle.swings[place], step, &targets, &mut found[place]);
        }
    }
    chronicle.swings.iter().zip(found).map(|(swing, found)| nearest(swing, found)).collect()
}

fn look_around(
    replay: &Replay<'_>,
    swing: &PastSwing<'_>,
    step: usize,
    targets: &[Target<'_>],
    found: &mut BTreeMap<ActorId, Nearness>,
) {
    let mut consider = |wanted: Groups, kin: Option<ActorId>, measure: &dyn Fn(Corners) -> Nearness| {
        let mut nearest_of_far: Option<(ActorId, Nearness)> = None;
        let mut note = |(actor, nearness): (ActorId, Nearness)| {
            let known = found.entry(actor).or_insert(nearness);
            *known = Nearness { gap: known.gap.min(nearness.gap), is_near: known.is_near || nearness.is_near };
        };
        for &Target { traits, corners, victim } in targets {
            let actor = victim.unwrap_or(traits.actor);
            let is_kin = Some(traits.root_owner) == kin || Some(actor) == swing.actor;
            match (!is_kin && (victim.is_some() || traits.groups.intersects(wanted))).then(|| measure(corners)) {
                Some(nearness) if nearness.is_near => note((actor, nearness)),
                Some(far) if nearest_of_far.is_none_or(|(_, best)| far.gap < best.gap) => {
                    nearest_of_far = Some((actor, far));
                }
                _ => {}
            }
        }
        nearest_of_far.into_iter().for_each(note);
    };
    for (striker, against) in &swing.strikers {
        let Some((traits, own)) = replay.traits(striker.volume, step).zip(replay.corners(striker.volume, step)) else {
            continue;
        };
        let wanted = if striker.node.is_some() { *against } else { replay.reported_with(traits.groups, step) };
        consider(wanted, Some(traits.root_owner), &|corners| between(own, corners));
    }
    if let Some(query) = swing.query {
        // What was not taken back in time is mostly the level, which nobody aims at.
        let wanted = query.groups & replay.rewound_groups(replay.split(swing.instants[0]).0);
        consider(wanted, swing.actor, &|corners| beside(query.ends.map(|end| end.translation), corners));
    } else if swing.strikers.is_empty() {
        // A window that never opened, or a shot whose query is not known.
        let bodies = swing.actor.into_iter().flat_map(|actor| replay.volumes(actor));
        if let Some(own) = bodies.filter_map(|life| replay.corners(life.0, step)).next() {
            consider(Groups::empty(), swing.actor, &|corners| Nearness { is_near: false, ..between(own, corners) });
        }
    }
}

fn between([low, high]: Corners, other: Corners) -> Nearness {
    let gap = (low - other[1]).max(other[0] - high).max(Vec3::ZERO).length();
    Nearness { gap, is_near: gap <= low.distance(high) / 2.0 }
}

fn beside([from, to]: [Vec3; 2], [low, high]: Corners) -> Nearness {
    let (middle, way) = (low.midpoint(high), (to - from).normalize_or_zero());
    let gap = middle.distance(from + way * (middle - from).dot(way).max(0.0).min(from.distance(to)));
    Nearness { gap, is_near: gap <= low.distance(high) / 2.0 }
}

fn nearest(swing: &PastSwing<'_>, found: BTreeMap<ActorId, Nearness>) -> Vec<ActorId> {
    let met = swing.first_met.filter(|_| swing.is_only_query()).map(|hit| hit.side.actor());
    let (hit, mut missed): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|&(actor, _)| swing.hit_on(actor).is_some() || met == Some(actor));
    missed.sort_by(|a, b| a.1.gap.total_cmp(&b.1.gap));
    let is_wanted =
        |&(rank, (_, nearness)): &(usize, (ActorId, Nearness))| nearness.is_near || (rank == 0 && hit.is_empty());
    missed.into_iter().enumerate().filter(is_wanted).take(MOST_ACTORS).map(|(_, (actor, _))| actor).collect()
}
