//! What the game has set for each fighter: its team, its player's lag, and the moves that it reacts with.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, HitWorld, Quat, Vec3};

use super::action::{Action, ActionId};
use super::{Combat, Hit, Move};
use crate::error::Result;
use crate::hit_state::HitPhase;

/// What a fighter can [react](Combat::set_reaction) to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reaction {
    /// A hit that stuns it.
    Stun,
    /// The same by an attack with this [tag](crate::Attack::tag), in place of the reaction to any stun: a heavy blow.
    StunBy(u64),
    /// A hit that kills it.
    Death,
    /// A parry of its own move.
    Parried,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Settings {
    team: Option<u32>,
    lag: u32,
    /// Shared, since rollback clones every fighter every frame.
    reactions: BTreeMap<Reaction, Arc<Action>>,
}

impl Combat {
    /// Puts an actor on a team, or on none. What it holds, owns or has fired is on that team too.
    ///
    /// An attack passes through its own team, unless it has [`friendly_fire`](crate::Attack::friendly_fire).
    ///
    /// # Errors
    ///
    /// If the actor has been removed.
    #[doc(alias = "faction")]
    pub fn set_team(&mut self, world: &HitWorld, actor: ActorId, team: impl Into<Option<u32>>) -> Result<()> {
        self.settings_mut(world, actor)?.team = team.into();
        Ok(())
    }

    /// Has an actor's moves and [shots](Self::shoot) meet their victims as they were so many steps ago: as its player
    /// saw them. Only the groups that the world [records](HitWorld::record_history) are taken back.
    ///
    /// A hit is evaded by the invulnerability that its victim had then. All else is judged now.
    ///
    /// # Errors
    ///
    /// If the actor has been removed.
    #[doc(alias = "lag compensation", alias = "rewind")]
    pub fn set_lag(&mut self, world: &HitWorld, actor: ActorId, steps: u32) -> Result<()> {
        self.settings_mut(world, actor)?.lag = steps;
        Ok(())
    }

    /// Has a fighter play a move from the instant at which it is stunned, killed or parried: a flinch or a fall. `None`
    /// takes the reaction away.
    ///
    /// The move's root motion is turned so that it leads straight away from the blow, which gives knock-back.
    ///
    /// # Errors
    ///
    /// As for [`play`](Self::play).
    #[doc(alias = "flinch", alias = "knockback", alias = "stagger")]
    pub fn set_reaction<'a>(
        &mut self,
        world: &HitWorld,
        actor: ActorId,
        reaction: Reaction,
        played: impl Into<Option<&'a Move>>,
    ) -> Result<()> {
        let action = played.into().map(|played| Action::of_move(world, actor, played, 1.0)).transpose()?;
        let reactions = &mut self.settings_mut(world, actor)?.reactions;
        _ = if let Some(action) = action {
            reactions.insert(reaction, action.into())
        } else {
            reactions.remove(&reaction)
        };
        Ok(())
    }

    /// The team of an actor, or of its nearest owner that has one.
    pub(super) fn team_of(&self, world: &HitWorld, actor: ActorId) -> Option<u32> {
        let mut owners =
            std::iter::successors(Some(actor).filter(|_| !self.settings.is_empty()), |&it| world.owner(it));
        owners.find_map(|owner| self.settings.get(&owner)?.team)
    }

    /// The team that an action fights for now.
    pub(super) fn team_of_action(&self, world: &HitWorld, id: ActionId) -> Option<u32> {
        let (ActionId::Attack(weapon), false) = (id, self.settings.is_empty()) else {
            return self.team_of(world, self.holder(world, id).filter(|_| !self.settings.is_empty())?);
        };
        let actor = world.actor_of_weapon(weapon).ok()?;
        let is_orphan = || world.root_owner(actor).is_some_and(|owner| !world.contains(owner));
        self.team_of(world, self.holder(world, id).unwrap_or(actor))
            .or_else(|| self.actions.get(&id).filter(|_| is_orphan())?.team)
    }

    #[inline]
    pub(super) fn lag_of(&self, id: ActionId) -> u32 {
        let ActionId::Move(actor) = id else { return 0 };
        self.settings.get(&actor).map_or(0, |settings| settings.lag)
    }

    /// Has a victim that a hit has stunned or killed react to it, if it can. See [`react`](Self::react).
    pub(super) fn react_to_fall(&mut self, hit: &Hit, phase: HitPhase, away: impl FnOnce() -> Option<(Quat, Vec3)>) {
        let causes: &[Reaction] =
            if phase == HitPhase::Dead { &[Reaction::Death] } else { &[Reaction::StunBy(hit.tag), Reaction::Stun] };
        self.react(hit.victim, causes, Some(phase), away);
    }

    /// Has an actor play its move for the first of these causes that it has one for, in place of any reaction that is
    /// yet to start. `away` gives the actor's rotation, and the way that it is knocked.
    pub(super) fn react(
        &mut self,
        actor: ActorId,
        causes: &[Reaction],
        phase: Option<HitPhase>,
        away: impl FnOnce() -> Option<(Quat, Vec3)>,
    ) {
        let Some(settings) = self.settings.get(&actor).filter(|it| !it.reactions.is_empty()) else { return };
        let mut action =
            causes.iter().find_map(|cause| settings.reactions.get(cause)).map(|it| Box::new(Action::clone(it)));
        if let Some(playing) = action.as_mut().and_then(|action| action.playing.as_mut()) {
            (playing.reacts_to, playing.heading) = (phase, away().map(|(turn, way)| turn.inverse() * way));
        }
        self.agenda_mut(actor).reaction = action;
    }

    fn settings_mut(&mut self, world: &HitWorld, actor: ActorId) -> Result<&mut Settings> {
        Ok(self.settings.entry(world.actor_of_weapon(actor.into())?).or_default())
    }
}

impl Summed for Settings {
    fn add_to(&self, sum: &mut Checksum) {
        let key = |reaction: &Reaction| match *reaction {
            Reaction::Stun => (0u8, 0),
            Reaction::StunBy(tag) => (1, tag),
            Reaction::Death => (2, 0),
            Reaction::Parried => (3, 0),
        };
        sum.add(self.team).add(self.lag).add_all(self.reactions.iter().map(|(cause, action)| (key(cause), &**action)));
    }
}
