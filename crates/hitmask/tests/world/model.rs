//! A brute-force model of the rules for touches and masks: every pair, every step, from scratch.

use std::collections::{BTreeMap, BTreeSet};

use hitmask::prelude::*;
use hitmask::rapier3d::glamx::DPose3;
use hitmask::{LostReason, Shape};

use crate::oracle::{gap, tolerance};
use crate::support::Kind;

pub struct ModelActor {
    pub pose: Pose3,
    pub root: ActorId,
}

pub struct ModelVolume {
    pub actor: ActorId,
    pub shape: Shape,
    pub offset: Pose3,
    pub groups: Groups,
    pub enabled: bool,
    pub solid: bool,
}

pub type Pair = [VolumeId; 2];

/// The actors and groups of both sides.
type Sides = [(ActorId, Groups); 2];

#[derive(Default)]
pub struct Model {
    pub actors: BTreeMap<ActorId, ModelActor>,
    pub volumes: BTreeMap<VolumeId, ModelVolume>,
    /// Pairs of bits, in both orders.
    pub whitelist: BTreeSet<(usize, usize)>,
    pub touches: BTreeMap<Pair, Sides>,
    /// What has entered and exited each actor since the last poll.
    pub edges: BTreeMap<ActorId, (Groups, Groups)>,
}

impl Model {
    /// Gives a step's events, sorted. `in_doubt` decides the pairs that are within the tolerance.
    pub fn step(&mut self, skin: f64, in_doubt: impl Fn(Pair) -> bool) -> Vec<(Kind, Pair, Sides)> {
        let mut touches = BTreeMap::new();
        for (&first, a) in &self.volumes {
            for (&second, b) in
                self.volumes.range(first..).filter(|(_, b)| a.enabled && b.enabled && self.is_listed(a, b))
            {
                let (pair, sides) = ([first, second], [(a.actor, a.groups), (b.actor, b.groups)]);
                let [pose_a, pose_b] =
                    [a, b].map(|volume| DPose3::from(self.actors[&volume.actor].pose) * DPose3::from(volume.offset));
                let hold = if self.touches.get(&pair) == Some(&sides) { 0.001 } else { 0.0 };
                let gap =
                    gap(&a.shape, &pose_a, &b.shape, &pose_b) - if a.solid && b.solid { skin + hold } else { 0.0 };
                if if gap.abs() <= tolerance(&a.shape, &pose_a, &b.shape, &pose_b) { in_doubt(pair) } else { gap < 0.0 }
                {
                    touches.insert(pair, sides);
                }
            }
        }
        let lost = self.touches.iter().filter(|(pair, sides)| touches.get(*pair) != Some(sides));
        let found = touches.iter().filter(|(pair, sides)| self.touches.get(*pair) != Some(sides));
        let mut events: Vec<_> =
            lost.map(|(&pair, &sides)| (Kind::Lost(self.reason(pair, sides)), pair, sides)).collect();
        events.extend(found.map(|(&pair, &sides)| (Kind::Found, pair, sides)));
        events.sort();

        let before = self.groups_between();
        self.touches = touches;
        let after = self.groups_between();
        for actors in before.keys().chain(after.keys()) {
            let [before, after] = [&before, &after].map(|all| all.get(actors).copied().unwrap_or_default());
            let edges = self.edges.entry(actors.0).or_default();
            *edges = (edges.0 | (after - before), edges.1 | (before - after));
        }
        events
    }

    /// The groups that touch an actor, and those of both sides of its touches.
    pub fn masks(&self, actor: ActorId) -> (Groups, Groups) {
        let mine = self.touches.values().flat_map(|&[a, b]| [[a, b], [b, a]]).filter(|[mine, _]| mine.0 == actor);
        mine.fold(Default::default(), |masks, [mine, other]| (masks.0 | other.1, masks.1 | other.1 | mine.1))
    }

    /// For each A and B, the groups of B's volumes that touch A.
    fn groups_between(&self) -> BTreeMap<(ActorId, ActorId), Groups> {
        let mut all = BTreeMap::<_, Groups>::new();
        for [mine, other] in self.touches.values().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            *all.entry((mine.0, other.0)).or_default() |= other.1;
        }
        all
    }

    fn is_listed(&self, a: &ModelVolume, b: &ModelVolume) -> bool {
        self.actors[&a.actor].root != self.actors[&b.actor].root
            && a.groups.indices().any(|mine| b.groups.indices().any(|theirs| self.whitelist.contains(&(mine, theirs))))
    }

    fn reason(&self, pair: Pair, sides: Sides) -> LostReason {
        match pair.map(|volume| self.volumes.get(&volume)) {
            [Some(a), Some(b)] if !a.enabled || !b.enabled => LostReason::Disabled,
            [Some(a), Some(b)] if [a.groups, b.groups] != sides.map(|side| side.1) || !self.is_listed(a, b) => {
                LostReason::Filtered
            }
            [Some(_), Some(_)] => LostReason::Separated,
            _ => LostReason::Removed,
        }
    }
}
