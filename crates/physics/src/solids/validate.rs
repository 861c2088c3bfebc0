//! Checks, between two steps, that rapier's world matches the store and the poses.

use rapier3d::prelude::{ActiveHooks, RigidBodyType};

use super::Solids;
use super::sync::{is_switched_on, wanted_type};
use crate::handle::ActorSlot;
use crate::model::is_near;
use crate::view::View;

impl Solids {
    pub fn validate(&self, view: View<'_>) {
        for actor in view.store.actors() {
            assert!(!self.has_unread_edits(actor), "{actor:?} has an edit that the step did not read");
            if self.links.body(actor).is_some() {
                self.validate_body(view, actor);
            } else {
                assert!(!view.store.actor(actor).is_simulated(), "{actor:?} has no body to move it");
                assert!(view.store.living_volumes(actor).all(|volume| !view.store.volume(volume).is_solid()));
            }
        }
        let linked = self.links.bodies().map(|(actor, _)| actor);
        assert!(linked.chain(self.ledger.carried.iter().chain(&self.ledger.bullets).copied()).all(|actor| {
            view.store.actor(actor).is_alive()
                && self.body_handle(actor).and_then(|body| self.actor_of(body)) == Some(actor)
        }));
        assert!(self.ledger.resolved.as_flattened().iter().all(|&volume| view.store.volume(volume).is_alive()));
    }

    fn validate_body(&self, view: View<'_>, actor: ActorSlot) {
        let View { store, poses, rules } = view;
        let (link, body) = self.links.body(actor).zip(self.body(actor)).expect("a linked body is in rapier");
        let (end, attached) = (poses.span(actor).end, poses.is_attached(actor));
        assert_eq!((body.body_type(), body.is_enabled()), (wanted_type(view, actor), link.enabled), "{actor:?}");
        assert_eq!(
            (self.ledger.carried.contains(&actor), link.top_carrier),
            (attached, attached.then(|| poses.top_carrier(actor)))
        );
        if body.position().is_finite() && end.is_finite() {
            assert_eq!(link.pose, *body.position(), "{actor:?} would be taken to have jumped");
            assert!(is_near(&link.pose, &end, 2e-3), "{actor:?} is at {end:?}, and its body at {:?}", link.pose);
        }
        if store.actor(actor).is_simulated() && !attached && body.linvel().is_finite() {
            assert_eq!(poses.velocity(actor), body.linvel(), "{actor:?} has two velocities");
        }
        assert!(link.sleep_delay.is_none() || body.body_type() == RigidBodyType::KinematicPositionBased);
        let mut swept_solids = 0;
        for volume in store.living_volumes(actor) {
            let row = store.volume(volume);
            assert_eq!(row.is_body_disabled(), !body.is_enabled(), "{volume:?}");
            let Some(handle) = self.collider_handle(volume) else {
                assert!(!row.is_solid(), "{volume:?} is solid, and has no collider");
                continue;
            };
            let collider = &self.rapier.colliders[handle];
            assert_eq!((collider.parent(), self.volume_of(handle)), (Some(link.handle), Some(volume)));
            assert_eq!(collider.position_wrt_parent(), Some(poses.offset(volume)), "{volume:?}");
            assert_eq!(
                (is_switched_on(collider), !collider.is_sensor()),
                (row.is_enabled(), row.is_solid()),
                "{volume:?}"
            );
            // Rapier takes a step to disable the colliders of a body that it has quarantined.
            assert!(link.lent || collider.is_enabled() == row.is_active(), "{volume:?} blocks as it should not");
            let passes = attached || !rules.pass_through.partners(row.groups()).is_empty();
            assert!(!passes || collider.active_hooks().contains(ActiveHooks::FILTER_CONTACT_PAIRS), "{volume:?}");
            swept_solids += usize::from(row.is_swept() && row.is_solid());
        }
        assert_eq!(link.swept_solids, swept_solids, "{actor:?}");
    }
}
