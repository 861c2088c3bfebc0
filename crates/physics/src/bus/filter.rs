//! Which events a listener or a subscription is given.

use crate::event::Touch;
use crate::group::{Groups, IntoGroups};
use crate::handle::ActorId;

/// Chooses the events for a listener or a subscription. All its conditions must hold.
///
/// [`Event::Restored`](crate::Event::Restored) always passes, with the touches that pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    pub(super) actor: Option<ActorId>,
    pair: Option<(Groups, Groups)>,
    pub(super) persists: bool,
}

impl Filter {
    /// Every `Found` and `Lost`.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only the touches of this actor.
    pub fn actor(self, actor: ActorId) -> Self {
        Self { actor: Some(actor), ..self }
    }

    /// Only the touches with any of `a` on one side and any of `b` on the other.
    pub fn pair(self, a: impl IntoGroups, b: impl IntoGroups) -> Self {
        Self { pair: Some((a.into_groups(), b.into_groups())), ..self }
    }

    /// Also a `Persists` for each touch in each later step, after that step's other events.
    ///
    /// While anyone asks for these, every step lists all the touches in the world.
    pub fn persists(self) -> Self {
        Self { persists: true, ..self }
    }

    pub(super) fn passes(&self, touch: &Touch) -> bool {
        let [first, second] = touch.sides();
        let between = |a: Groups, b: Groups| first.groups.intersects(a) && second.groups.intersects(b);
        self.actor.is_none_or(|actor| first.actor == actor || second.actor == actor)
            && self.pair.is_none_or(|(a, b)| between(a, b) || between(b, a))
    }
}
