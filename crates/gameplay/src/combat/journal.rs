//! A way back from the changes of a call that turns out to be refused.

use hitmask_physics::ActorId;

use super::Combat;
use super::action::{Action, ActionId};
use super::agenda::Agenda;
use crate::error::Result;
use crate::hit_state::HitState;

/// What has been changed, as it was before. The latest is last.
#[derive(Default)]
pub(super) struct Journal {
    is_on: bool,
    actions: Vec<(ActionId, Option<Action>)>,
    agendas: Vec<(ActorId, Option<Agenda>)>,
    states: Vec<(ActorId, HitState)>,
}

impl Combat {
    /// Takes back what `change` has done through the calls below, if it fails.
    pub(super) fn all_or_nothing<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scratch.journal.is_on = true;
        let (marks, notes) = (self.passed.len(), self.scratch.notes.lengths());
        let (result, Journal { is_on, actions, agendas, states }) = (change(self), &mut self.scratch.journal);
        *is_on = false;
        if result.is_ok() {
            for (id, _) in actions.drain(..) {
                self.actions.entry(id).and_modify(|action| action.is_saved = false);
            }
            agendas.clear();
            states.clear();
            return result;
        }
        for (id, old) in actions.drain(..).rev() {
            _ = if let Some(old) = old { self.actions.insert(id, old) } else { self.actions.remove(&id) };
        }
        for (actor, old) in agendas.drain(..).rev() {
            _ = if let Some(old) = old { self.agendas.insert(actor, old) } else { self.agendas.remove(&actor) };
        }
        for (actor, old) in states.drain(..).rev() {
            self.victims.lend(actor, self.time).into_iter().for_each(|state| state.clone_from(&old));
        }
        self.passed.truncate(marks);
        self.scratch.notes.truncate(notes);
        result
    }

    pub(super) fn action_mut(&mut self, id: ActionId) -> Option<&mut Action> {
        let action = self.actions.get_mut(&id)?;
        if self.scratch.journal.is_on && !action.is_saved {
            self.scratch.journal.actions.push((id, Some(action.clone())));
            action.is_saved = true;
        }
        Some(action)
    }

    pub(super) fn take_action(&mut self, id: ActionId) -> Option<Action> {
        self.action_mut(id)?;
        self.actions.remove(&id)
    }

    /// For an action that is new, or was [taken](Self::take_action).
    pub(super) fn put_action(&mut self, id: ActionId, mut action: Action) {
        let Journal { is_on, actions, .. } = &mut self.scratch.journal;
        actions.extend(is_on.then_some((id, None)));
        action.is_saved = *is_on;
        self.actions.insert(id, action);
    }

    pub(super) fn agenda_mut(&mut self, actor: ActorId) -> &mut Agenda {
        let Journal { is_on, agendas, .. } = &mut self.scratch.journal;
        agendas.extend(is_on.then(|| (actor, self.agendas.get(&actor).cloned())));
        self.agendas.entry(actor).or_default()
    }

    /// A victim's state, to be changed at this time of the world's.
    pub(super) fn state_at(&mut self, actor: ActorId, now: f64) -> Option<&mut HitState> {
        let (state, Journal { is_on, states, .. }) = (self.victims.lend(actor, now)?, &mut self.scratch.journal);
        states.extend(is_on.then(|| (actor, state.clone())));
        Some(state)
    }
}
