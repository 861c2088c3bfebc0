//! Clears away what is left of a multibody joint that rapier has refused.
//!
//! It makes a multibody for each of a joint's bodies before it looks whether it can join them, and later panics on such
//! a leftover. No call removes one. So the sound multibodies are built again, in a copy of the set from before the
//! loan.

use std::sync::Arc;

use rapier3d::prelude::{Multibody, MultibodyJointSet, MultibodyLink};

use super::Solids;

#[derive(Clone, Default)]
pub(super) struct Refusals {
    /// The set as it was when rapier's world was first lent after a step.
    before: Option<Arc<MultibodyJointSet>>,
    /// Whether the world has been lent since the set was last looked at.
    are_possible: bool,
}

impl Refusals {
    /// Call it with a sound set, as the world is lent.
    pub fn watch(&mut self, set: &MultibodyJointSet) {
        self.before.get_or_insert_with(|| Arc::new(set.clone()));
        self.are_possible = true;
    }
}

impl Solids {
    /// Call it before rapier is stepped or a body is removed.
    pub(super) fn mend_multibodies(&mut self) {
        let (now, bodies) = (&self.rapier.multibody_joints, &self.rapier.bodies);
        let is_sound = |multibody: &&Multibody| {
            let is_known = |(id, link): (usize, &MultibodyLink)| {
                let body = link.rigid_body_handle();
                bodies.contains(body) && now.rigid_body_link(body).is_some_and(|known| known.id == id)
            };
            multibody.num_links() > 1 && multibody.links().enumerate().all(is_known)
        };
        if !std::mem::take(&mut self.ledger.refusals.are_possible) || now.multibodies().all(|it| is_sound(&it)) {
            return;
        }
        tracing::warn!(
            "rapier refused a multibody joint: a link has one parent, so close a loop with an impulse joint"
        );
        // Emptying the old set, where a new one would do, tells rapier's islands which chains are gone.
        let mut mended = self.ledger.refusals.before.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        let roots: Vec<_> = mended.multibodies().map(|multibody| multibody.root().rigid_body_handle()).collect();
        roots.into_iter().for_each(|root| mended.remove_multibody_articulations(root, true));
        now.multibodies().filter(is_sound).for_each(|multibody| copy_into(&mut mended, multibody));
        *self.rapier.multibody_joints_mut() = mended;
    }
}

/// A joint's handle is made from its child's, so the game's handles hold for the copy too.
fn copy_into(set: &mut MultibodyJointSet, multibody: &Multibody) {
    let joints = multibody.links().filter_map(|link| Some((multibody.link(link.parent_id()?)?, link)));
    let inserted = joints.filter_map(|(parent, link)| {
        set.insert(parent.rigid_body_handle(), link.rigid_body_handle(), link.joint().data, true)
    });
    if let Some((copy, _)) = inserted.last().and_then(|joint| set.get_mut(joint)) {
        copy.clone_from(multibody);
    }
}
