//! Answers "why do these two not touch?".

use std::fmt;

use super::cover::keep_in_sight;
use crate::broad::BroadPhase;
use crate::geometry::distance;
use crate::group::Groups;
use crate::handle::{ActorId, VolumeId, VolumeSlot};
use crate::rules::Obstacles;
use crate::store::VolumeRow;
use crate::touches::Touches;
use crate::tracks::TrackPair;
use crate::view::View;

/// Why two actors or volumes touch or do not, with every edit so far. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Explanation {
    /// They touch, or will if the next step ends with them where they are.
    Touching,
    /// They could touch, but there is a gap of this many metres. Infinite for a tree with nothing to hit.
    Apart(f32),
    /// This swept volume has met a group that stops it, and finds nothing new.
    Stopped(VolumeId),
    /// They overlap, but a wall that stops this volume hides the other from it.
    Hidden(VolumeId),
    /// They have this root owner in common.
    SameOwner(ActorId),
    /// This volume is disabled.
    Disabled(VolumeId),
    /// No pair of these groups is in the whitelist.
    NotWhitelisted(Groups, Groups),
    /// This volume has no group.
    NoGroup(VolumeId),
    /// This actor has no volume.
    NoVolume(ActorId),
    /// An actor never touches itself.
    SameActor,
}

impl Explanation {
    /// Lower is nearer to a touch.
    pub(crate) fn remoteness(&self) -> (u8, f32) {
        match *self {
            Self::Touching => (0, 0.0),
            Self::Stopped(_) | Self::Hidden(_) => (1, 0.0),
            Self::Apart(gap) => (2, gap),
            Self::SameOwner(_) => (3, 0.0),
            Self::Disabled(_) => (4, 0.0),
            Self::NotWhitelisted(..) => (5, 0.0),
            Self::NoGroup(_) | Self::NoVolume(_) | Self::SameActor => (6, 0.0),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = |groups: &Groups| groups.indices().collect::<Vec<_>>();
        match self {
            Self::Touching => write!(f, "they touch"),
            Self::Apart(gap) if gap.is_infinite() => write!(f, "one is a volume tree with no part that can be hit"),
            Self::Apart(gap) => write!(f, "they are {gap:.4} m apart"),
            Self::Stopped(volume) => write!(f, "{volume} was stopped: restart it, or enable it anew"),
            Self::Hidden(volume) => write!(f, "a wall that stops {volume} is in the way"),
            Self::SameOwner(owner) => write!(f, "both belong to {owner}, and neither touches its kin"),
            Self::Disabled(volume) => write!(f, "{volume} is disabled"),
            Self::NotWhitelisted(a, b) => write!(f, "no pair of groups {:?} and {:?} is whitelisted", bits(a), bits(b)),
            Self::NoGroup(volume) => write!(f, "{volume} has no group"),
            Self::NoVolume(actor) => write!(f, "{actor} has no volume"),
            Self::SameActor => write!(f, "an actor never touches itself"),
        }
    }
}

pub(crate) fn explain(view: View<'_>, broad: &BroadPhase, touches: &Touches, pair: [VolumeSlot; 2]) -> Explanation {
    let (View { store, poses, .. }, obstacles) = (view, view.obstacles(pair));
    let [a, b] = pair.map(|volume| store.volume(volume));
    let either = |test: fn(&VolumeRow) -> bool| {
        pair.into_iter().find(|&volume| test(store.volume(volume))).map(|volume| store.volume_id(volume))
    };
    if obstacles.contains(Obstacles::SAME_ACTOR) {
        return Explanation::SameActor;
    }
    if obstacles.contains(Obstacles::NOT_WHITELISTED) {
        let groupless = either(|volume| volume.groups().is_empty());
        return groupless.map_or(Explanation::NotWhitelisted(a.groups(), b.groups()), Explanation::NoGroup);
    }
    if let Some(volume) = either(|volume| !volume.is_active()) {
        return Explanation::Disabled(volume);
    }
    if obstacles.contains(Obstacles::KIN) {
        return Explanation::SameOwner(store.root_owner(a.actor()));
    }
    let touching = touches.find(pair[0].paired_with(pair[1])).is_some();
    let tracks = pair.map(|volume| poses.at_end(store, volume));
    let standing = TrackPair::new(tracks.each_ref(), view.margin(pair, touching));
    let Some((_, mut detail)) = standing.first_touch([1.0; 2], false) else {
        return Explanation::Apart(standing.within([1.0; 2], None, distance).map_or(f32::INFINITY, |(gap, _)| gap));
    };
    if touching {
        return Explanation::Touching;
    }
    let mut is_blind =
        |&side: &usize| !keep_in_sight(view, broad, [pair[side], pair[1 - side]], 1.0, &mut detail.parts[1 - side]);
    let hidden = || (0..2).find(&mut is_blind).map(|side| Explanation::Hidden(store.volume_id(pair[side])));
    either(VolumeRow::is_stopped).map(Explanation::Stopped).or_else(hidden).unwrap_or(Explanation::Touching)
}
