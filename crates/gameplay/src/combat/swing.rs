//! A swing, which is a live attack or one window of a move, and its memory of whom it has met.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hitmask_physics::{ActorId, HitWorld};
use smallvec::SmallVec;

use super::action::SwingId;
use super::{Attack, Weapon};
use crate::checksum::Checksum;
use crate::error::Result;
use crate::hit_state::deadline;

/// One weapon of a swing, and what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Strike {
    pub weapon: Weapon,
    pub attack: Attack,
}

impl Strike {
    pub fn check(&self, world: &HitWorld) -> Result<()> {
        self.weapon.actor(world)?;
        self.attack.check()
    }
}

/// Its own times are the world's for a live attack, and the move's for a window.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Swing {
    pub strikes: SmallVec<[Strike; 1]>,
    /// For a window, when it is open.
    pub window: Option<Range<f32>>,
    /// The world's time at which a wall stopped it.
    pub stopped_at: Option<f64>,
    /// The swings that it has clashed with.
    pub clashed: BTreeSet<SwingId>,
    /// Not the length of `met`, which forgets removed victims and holds vetoed ones.
    targets: u32,
    met: BTreeMap<ActorId, Met>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Met {
    again_at: f64,
    is_target: bool,
    /// Whether it has evaded the swing since it was last hit.
    has_evaded: bool,
}

impl Swing {
    pub fn new(strikes: impl IntoIterator<Item = Strike>, window: Option<Range<f32>>) -> Self {
        Self {
            strikes: strikes.into_iter().collect(),
            window,
            stopped_at: None,
            clashed: BTreeSet::new(),
            targets: 0,
            met: BTreeMap::new(),
        }
    }

    /// Its own time from which it may hit this victim with this attack. `None` if it never may.
    pub fn ready_for(&self, attack: &Attack, victim: ActorId) -> Option<f64> {
        let met = self.met.get(&victim).copied().unwrap_or_default();
        let has_room = self.targets < attack.max_targets || met.is_target;
        (has_room && met.again_at.is_finite()).then_some(met.again_at)
    }

    /// Notes a hit that the game has had its say on, at its own time.
    pub fn note(&mut self, attack: &Attack, victim: ActorId, time: f64, landed: bool) {
        let met = self.met.entry(victim).or_default();
        met.again_at = attack.rehit.map_or(f64::INFINITY, |seconds| deadline(time, seconds));
        met.has_evaded = false;
        if landed && !std::mem::replace(&mut met.is_target, true) {
            self.targets += 1;
        }
    }

    pub fn has_evaded(&self, victim: ActorId) -> bool {
        self.met.get(&victim).is_some_and(|met| met.has_evaded)
    }

    pub fn note_evaded(&mut self, victim: ActorId) {
        self.met.entry(victim).or_default().has_evaded = true;
    }

    /// It still counts towards the cap on targets.
    pub fn forget(&mut self, victim: ActorId) {
        self.met.remove(&victim);
    }

    pub fn forget_removed(&mut self, world: &HitWorld) {
        self.met.retain(|&victim, _| world.contains(victim));
        self.clashed.retain(|other| other.source.is_in(world));
    }

    pub fn add_to(&self, sum: &mut Checksum) {
        sum.count(self.strikes.len());
        for Strike { weapon, attack } in &self.strikes {
            weapon.add_to(sum);
            attack.add_to(sum);
        }
        sum.floats(self.window.iter().flat_map(|span| [span.start, span.end]));
        sum.optional(self.stopped_at);
        sum.count(self.clashed.len());
        self.clashed.iter().for_each(|other| other.add_to(sum));
        sum.numbers([self.targets.into()]);
        sum.count(self.met.len());
        for (victim, met) in &self.met {
            sum.numbers([victim.to_bits(), met.again_at.to_bits(), met.is_target.into(), met.has_evaded.into()]);
        }
    }
}
