//! Answers "why do these two not touch?".

use std::fmt;

use crate::geometry::Detail;
use crate::group::{Groups, Rules};
use crate::handle::{ActorId, VolumeId};
use crate::store::Store;
use crate::touches::Touches;

/// Why two actors or volumes touch or do not, with every edit so far. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Explanation {
    /// They touch, or will if the next step ends with them where they are.
    Touching,
    /// All is in order, but there is a gap of this many metres. Infinite for a tree with nothing to hit.
    Apart(f32),
    /// This swept volume has met a group that stops it, and finds nothing new.
    Stopped(VolumeId),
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
            Self::Stopped(_) => (1, 0.0),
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
            Self::SameOwner(owner) => write!(f, "both belong to {owner}, and neither touches its kin"),
            Self::Disabled(volume) => write!(f, "{volume} is disabled"),
            Self::NotWhitelisted(a, b) => write!(f, "no pair of groups {:?} and {:?} is whitelisted", bits(a), bits(b)),
            Self::NoGroup(volume) => write!(f, "{volume} has no group"),
            Self::NoVolume(actor) => write!(f, "{actor} has no volume"),
            Self::SameActor => write!(f, "an actor never touches itself"),
        }
    }
}

pub(crate) fn explain(store: &Store, rules: &Rules, touches: &Touches, pair: [u32; 2]) -> Explanation {
    let [a, b] = pair.map(|slot| store.volume(slot));
    let either =
        |test: &dyn Fn(u32) -> bool| pair.into_iter().find(|&slot| test(slot)).map(|slot| store.volume_id(slot));
    if a.actor == b.actor {
        return Explanation::SameActor;
    }
    if let Some(volume) = either(&|slot| store.volume(slot).groups.is_empty()) {
        return Explanation::NoGroup(volume);
    }
    if !rules.whitelist.lists(a.groups, b.groups) {
        return Explanation::NotWhitelisted(a.groups, b.groups);
    }
    if let Some(volume) = either(&|slot| !store.volume(slot).is_active()) {
        return Explanation::Disabled(volume);
    }
    if store.are_kin(a.actor, b.actor) {
        return Explanation::SameOwner(store.root_owner(a.actor));
    }
    let touched = touches.find([pair[0].min(pair[1]), pair[0].max(pair[1])]).is_some();
    let within = |margin: f32| {
        store
            .standing(pair[0], |a| store.standing(pair[1], |b| a.meet(b, margin, false, &mut Detail::default())))
            .is_some()
    };
    if !within(if a.is_solid() && b.is_solid() { rules.solid_margin(touched) } else { 0.0 }) {
        return Explanation::Apart(least_margin(within));
    }
    either(&|slot| !touched && store.volume(slot).is_stopped()).map_or(Explanation::Touching, Explanation::Stopped)
}

/// Bisects over the bits of the positive numbers, which are in their order.
fn least_margin(within: impl Fn(f32) -> bool) -> f32 {
    let (mut low, mut high) = (0, f32::INFINITY.to_bits());
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        *(if within(f32::from_bits(middle)) { &mut high } else { &mut low }) = middle;
    }
    f32::from_bits(high)
}
