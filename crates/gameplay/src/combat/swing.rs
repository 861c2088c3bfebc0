//! A swing, which is a live attack or one window of a move, and its memory of whom it has met.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::encounter::{Arena, Encounter};
use hitmask_physics::{ActorId, BoxKind, Error, HitWorld, NodeId, VolumeId, Weapon};
use smallvec::SmallVec;

use super::action::SwingId;
use super::moves::PlannedStrike;
use super::victims::Life;
use super::{Attack, MissCause};
use crate::error::Result;
use crate::hit_state::deadline;

/// One weapon of a swing, and what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Strike {
    pub weapon: Weapon,
    /// Where the weapon is a tree of which only one node strikes.
    pub part: Option<NodeId>,
    pub attack: Attack,
}

impl Strike {
    pub fn new(weapon: impl Into<Weapon>, attack: Attack) -> Self {
        Self { weapon: weapon.into(), part: None, attack }
    }

    /// As it is when this actor plays its move.
    pub fn of_move(world: &HitWorld, actor: ActorId, planned: &PlannedStrike) -> Result<Self> {
        let Some(name) = &planned.part else {
            let strike = Self::new(planned.weapon.unwrap_or_else(|| own_weapon(world, actor)), planned.attack);
            return strike.check(world).map(|()| strike);
        };
        let in_tree = |volume: VolumeId| {
            let tree = world.tree(volume)?;
            let (node, ..) = tree.parts().find(|&(node, ..)| tree.name(node) == Some(name))?;
            Some(Self { part: Some(node), ..Self::new(volume, planned.attack) })
        };
        world.volumes(actor).find_map(in_tree).ok_or_else(|| Error::NoSuchPart { actor, name: name.clone() })
    }

    pub fn check(&self, world: &HitWorld) -> Result<()> {
        world.actor_of_weapon(self.weapon)?;
        self.attack.check()?;
        // One with no volumes may be given some later.
        let mut groups = self.volumes(world).filter_map(|volume| world.groups(volume)).peekable();
        let is_reported = groups.peek().is_none() || groups.any(|groups| !world.reported_with(groups).is_empty());
        if is_reported { Ok(()) } else { Err(Error::NotReported(self.weapon)) }
    }

    /// Its weapon's volumes that are in the world.
    pub fn volumes(&self, world: &HitWorld) -> impl Iterator<Item = VolumeId> {
        let (actor, volume) = match self.weapon {
            Weapon::Volume(volume) => (None, world.actor_of(volume).map(|_| volume)),
            whole => (world.actor_of_weapon(whole).ok(), None),
        };
        actor.into_iter().flat_map(|actor| world.volumes(actor)).chain(volume)
    }
}

/// An actor's hit boxes, or else all of it.
fn own_weapon(world: &HitWorld, actor: ActorId) -> Weapon {
    let strikes = |&volume: &VolumeId| world.tree(volume).is_some_and(|tree| tree.box_kind() == Some(BoxKind::Hit));
    world.volumes(actor).find(strikes).map_or(actor.into(), Weapon::from)
}

/// Its own times are the world's for a live attack, and the move's for a window.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Swing {
    pub strikes: SmallVec<[Strike; 1]>,
    /// For a window, when it is open.
    pub window: Option<Range<f32>>,
    /// Whether it was open in an earlier step.
    pub has_opened: bool,
    /// The swings that it has clashed with.
    pub clashed: BTreeSet<SwingId>,
    /// Its volumes that a wall has stopped, each with the world's time if that was in the step that is being played.
    pub stopped: SmallVec<[(VolumeId, Option<f64>); 1]>,
    /// Not the count of those met, which forgets removed victims and holds vetoed ones.
    pub targets: u32,
    /// Most swings meet one victim, who is kept apart so that they allocate nothing.
    first_met: Option<(ActorId, Met)>,
    met: BTreeMap<ActorId, Met>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Met {
    /// Which of the actor's lives all this is about.
    pub life: u64,
    pub again_at: f64,
    pub is_target: bool,
    /// Whether it has evaded the swing since it was last hit.
    pub has_evaded: bool,
}

impl Swing {
    pub fn new(strikes: impl IntoIterator<Item = Strike>, window: Option<Range<f32>>) -> Self {
        Self {
            strikes: strikes.into_iter().collect(),
            window,
            has_opened: false,
            clashed: BTreeSet::new(),
            stopped: SmallVec::new(),
            targets: 0,
            first_met: None,
            met: BTreeMap::new(),
        }
    }

    /// Its own time from which it may hit this victim with this attack, or why it never may.
    pub fn ready_for(&self, attack: &Attack, victim: Life) -> std::result::Result<f64, MissCause> {
        match self.met(victim) {
            met if !met.again_at.is_finite() => Err(self.why_waiting(victim)),
            met if attack.has_room_after(self.targets) || met.is_target => Ok(met.again_at),
            _ => Err(MissCause::UsedUp),
        }
    }

    /// What makes it wait, if it is not yet ready for a victim.
    pub fn why_waiting(&self, victim: Life) -> MissCause {
        if self.met(victim).is_target { MissCause::AlreadyHit } else { MissCause::Ignored }
    }

    /// Notes a hit that the game has had its say on, at its own time.
    pub fn note(&mut self, attack: &Attack, victim: Life, time: f64, landed: bool) {
        let (met, again_at) = (self.met(victim), attack.rehit.map_or(f64::INFINITY, |seconds| deadline(time, seconds)));
        self.targets = self.targets.saturating_add((landed && !met.is_target).into());
        self.set_met(victim, Met { again_at, is_target: met.is_target || landed, has_evaded: false, ..met });
    }

    /// Whether it has had as many targets as its first strike allows.
    pub fn is_used_up(&self) -> bool {
        self.strikes.first().is_some_and(|strike| !strike.attack.has_room_after(self.targets))
    }

    pub fn has_evaded(&self, victim: Life) -> bool {
        self.met(victim).has_evaded
    }

    pub fn note_evaded(&mut self, victim: Life) {
        self.set_met(victim, Met { has_evaded: true, ..self.met(victim) });
    }

    /// Whether it is a window, and a wall has stopped any of its weapons in an earlier step.
    pub fn is_closed_by_wall(&self) -> bool {
        self.window.is_some() && self.stopped.iter().any(|(_, time)| time.is_none())
    }

    /// The world's last time at which walls let the weapon of an encounter hit. A wall closes a whole window, but
    /// stops only one volume of a live attack, and only until the game frees it.
    pub fn free_until(&self, encounter: Encounter<'_>) -> f64 {
        let stops =
            self.stopped.iter().filter(|(volume, _)| self.window.is_some() || *volume == encounter.mine().volume());
        let earlier = if encounter.was_stopped() { f64::NEG_INFINITY } else { f64::INFINITY };
        stops.map(|(_, time)| time.unwrap_or(earlier)).fold(f64::INFINITY, f64::min)
    }

    pub fn note_stop(&mut self, volume: VolumeId, time: f64) {
        self.stopped.retain(|stop| stop.0 != volume);
        self.stopped.push((volume, Some(time)));
    }

    /// Forgets what has been removed or freed. Removed victims still count towards the cap on targets.
    pub fn end_step(&mut self, world: &HitWorld) {
        self.first_met.take_if(|(victim, _)| !world.contains(*victim));
        if !self.met.is_empty() || !self.clashed.is_empty() {
            self.met.retain(|&victim, _| world.contains(victim));
            self.clashed.retain(|other| other.action.is_in(world));
        }
        self.stopped.retain(|(volume, time)| {
            *time = None;
            self.window.is_some() || world.is_stopped(*volume) == Some(true)
        });
    }

    /// Each victim that it has met, in any of its lives.
    #[cfg(feature = "serde")]
    pub fn all_met(&self) -> impl Iterator<Item = (ActorId, Met)> {
        self.first_met.into_iter().chain(self.met.iter().map(|(&actor, &met)| (actor, met)))
    }

    fn met(&self, Life { actor, number }: Life) -> Met {
        let known = self
            .first_met
            .filter(|first| first.0 == actor)
            .map(|first| first.1)
            .or_else(|| self.met.get(&actor).copied());
        known.filter(|met| met.life == number).unwrap_or(Met { life: number, ..Met::default() })
    }

    pub fn set_met(&mut self, Life { actor, .. }: Life, met: Met) {
        if self.first_met.map_or(self.met.is_empty(), |first| first.0 == actor) {
            self.first_met = Some((actor, met));
        } else {
            self.met.insert(actor, met);
        }
    }
}

impl Summed for Swing {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(self.strikes.iter().map(|strike| ((strike.weapon, strike.part), &strike.attack)));
        sum.add(self.window.as_ref().map(|span| [span.start, span.end])).add(self.has_opened).add(self.targets);
        sum.add_all(&self.clashed).add_all(&self.stopped).add(self.first_met).add_all(&self.met);
    }
}

impl Summed for Met {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.life).add(self.again_at).add([self.is_target, self.has_evaded]);
    }
}
