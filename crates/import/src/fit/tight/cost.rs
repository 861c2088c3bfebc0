//! What a wrong result costs, and so what one shape stands to gain or lose by each shot.

use glamx::Vec3;

use super::patch::LOOSE_WEIGHT;
use super::search::{Stake, Stakes};
use super::target::Target;
use super::views::Views;
use crate::fit::parts::Parts;

// What each wrong result costs. Players mind a clean shot that does nothing more than a lucky one.
const AIR: f32 = 1.0;
const MISS: f32 = 3.0;
const WRONG_PART: f32 = 0.3;
/// These two are added where a shot at the head reports something else, and the other way round.
const LOST_HEAD: f32 = 1.8;
const FALSE_HEAD: f32 = 1.0;

/// The shots whose cost depends on one part's shape, with all other parts as they are, its twin among them.
pub(super) fn stakes(targets: &[Target], part: usize, views: &Views, parts: &Parts) -> Vec<(Vec3, Vec<Stakes>)> {
    let (own, others): (Vec<_>, Vec<_>) = targets.iter().flat_map(|it| &it.volleys).partition(|it| it.part == part);
    let mut nearest = vec![(f32::INFINITY, None); views.struck.len()];
    for volley in others {
        for shot in &volley.shots {
            if shot.entry < nearest[shot.number].0 {
                nearest[shot.number] = (shot.entry, Some(volley.part as u16));
            }
        }
    }
    let volleys = own.into_iter().map(|volley| {
        let stakes = volley.shots.iter().map(|shot| {
            let (struck, (blocked_at, other)) = (views.struck[shot.number].map(usize::from), nearest[shot.number]);
            let cost = cost(parts, struck, Some(volley.part)) - cost(parts, struck, other.map(usize::from));
            Stake { origin: shot.origin, blocked_at, cost }
        });
        (volley.flight, Stakes::packed(&Vec::from_iter(stakes.filter(|stake| stake.cost != 0.0))))
    });
    volleys.collect()
}

/// The cost of reporting a part, or none, for a shot that strikes a bone's skin, or air.
fn cost(parts: &Parts, struck: Option<usize>, reported: Option<usize>) -> f32 {
    let wrong = match (struck, reported) {
        (None, None) => return 0.0,
        (Some(bone), Some(_)) if parts.holders[bone] == reported => return 0.0,
        (None, Some(_)) => AIR,
        (Some(_), None) => MISS,
        (Some(_), Some(_)) => WRONG_PART,
    };
    let head = match [struck, reported].map(|place| place.is_some_and(|place| parts.is_head[place])) {
        [true, false] => LOST_HEAD,
        [false, true] => FALSE_HEAD,
        _ => 0.0,
    };
    (wrong + head) * if struck.is_some_and(|bone| parts.is_loose[bone]) { LOOSE_WEIGHT } else { 1.0 }
}
