//! Mass for the dynamic bodies to which rapier would give too little, or none.

use std::f32::consts::PI;

use glamx::Vec3;
use rapier3d::prelude::{
    Collider, ColliderHandle, MassProperties, RigidBodyAdditionalMassProps, RigidBodyType, SharedShape,
};

use super::Solids;
use super::links::ColliderLink;
use super::simulation::Simulation;
use super::sync::is_switched_on;
use crate::checksum::{Checksum, Summed};
use crate::handle::ActorSlot;
use crate::view::View;

/// A body with more colliders is not weighed after each edit, since editing them all would then take quadratic time.
const FEW_COLLIDERS: usize = 32;

impl Solids {
    /// Weighs a body now, or else before it is next lent or stepped.
    pub(super) fn weigh_or_put_off(&mut self, view: View<'_>, actor: ActorSlot) {
        if self.body(actor).is_some_and(|body| body.colliders().len() > FEW_COLLIDERS) {
            self.ledger.unweighed.insert(actor);
        } else {
            self.weigh(view, actor);
        }
    }

    pub(super) fn weigh_those_put_off(&mut self, view: View<'_>) {
        while let Some(actor) = self.ledger.unweighed.pop_first() {
            self.weigh(view, actor);
        }
    }

    /// Works out a dynamic body's mass. Lends it a kilogram if it weighs nothing, and takes that back once it does.
    pub(super) fn weigh(&mut self, view: View<'_>, actor: ActorSlot) {
        let is_dynamic = view.store.actor(actor).body_type() == RigidBodyType::Dynamic;
        let Some(link) = self.links.body_mut(actor).filter(|link| is_dynamic && link.enabled) else { return };
        let Some((body, colliders)) = self.rapier.body_and_colliders(link.handle) else { return };
        link.weighed_colliders = body.colliders().len();
        let padding = MassProperties::new(Vec3::ZERO, 1.0, Vec3::splat(0.1));
        // The game may have put a mass of its own in its place.
        let added = body.mass_properties().additional_local_mprops.as_deref();
        if std::mem::take(&mut link.padded) && added == Some(&RigidBodyAdditionalMassProps::MassProps(padding)) {
            body.set_additional_mass_properties(MassProperties::default(), false);
        }
        body.recompute_mass_properties_from_colliders(colliders);
        // The colliders of a body that was enabled again count only from rapier's next step.
        let is_waiting = |&own: &ColliderHandle| !colliders[own].is_enabled() && is_switched_on(&colliders[own]);
        if body.mass() <= 0.0 && !body.colliders().iter().any(is_waiting) {
            link.padded = true;
            body.set_additional_mass_properties(padding, false);
            body.recompute_mass_properties_from_colliders(colliders);
        }
    }

    /// Weighs the lent bodies again after a step, which is when rapier applies new densities and enables colliders.
    pub(super) fn weigh_lent(&mut self, view: View<'_>) {
        let is_due = |&actor: &ActorSlot| {
            let body = self.body(actor).filter(|body| body.is_dynamic());
            body.zip(self.links.body(actor)).is_some_and(|(body, link)| link.padded || body.mass() <= 0.0)
        };
        for actor in self.lent_actors().filter(is_due).collect::<Vec<_>>() {
            self.weigh(view, actor);
        }
    }
}

/// What the game has said about a collider's mass.
#[derive(Clone, Copy)]
enum Basis {
    Density(f32),
    Mass(f32),
}

impl Basis {
    /// `None` for a collider that is given its whole mass properties.
    ///
    /// Rapier does not tell which it was given, but that shows in how they change with the shape.
    fn of(collider: &Collider) -> Option<Self> {
        let mut probe = collider.clone();
        let [small, large] = [0.5, 1.0].map(|half_side| {
            probe.set_shape(SharedShape::cuboid(half_side, half_side, half_side));
            probe.mass_properties()
        });
        match (small == large, small.mass() == large.mass()) {
            (true, _) => None,
            (false, true) => Some(Self::Mass(probe.mass())),
            (false, false) => Some(Self::Density(probe.density())),
        }
    }
}

/// The mass properties that we have given a collider, and what they stand in for.
#[derive(Clone)]
pub(super) struct MassOverride {
    basis: Basis,
    given: MassProperties,
}

impl Summed for MassOverride {
    fn add_to(&self, sum: &mut Checksum) {
        match self.basis {
            Basis::Density(density) => sum.add(true).add(density),
            Basis::Mass(mass) => sum.add(false).add(mass),
        };
    }
}

/// Gives a collider whose shape is to have a lozenge in it the right mass, and any other the game's again.
///
/// Returns whether that changed it.
pub(super) fn correct_mass(rapier: &mut Simulation, link: &mut ColliderLink) -> bool {
    let (unit, collider) = (mass_with_lozenges(&link.shape), &rapier.colliders[link.handle]);
    if unit.is_none() && link.mass.is_none() {
        return false;
    }
    let ours = link.mass.take().filter(|ours| ours.given == collider.mass_properties());
    let Some(basis) = ours.as_ref().map(|ours| ours.basis).or_else(|| Basis::of(collider)) else { return false };
    let Some(mut given) = unit else {
        match basis {
            Basis::Density(density) => rapier.collider_mut(link.handle).set_density(density),
            Basis::Mass(mass) => rapier.collider_mut(link.handle).set_mass(mass),
        }
        return true;
    };
    let mass = match basis {
        Basis::Density(density) => density * given.mass(),
        Basis::Mass(mass) => mass,
    };
    given.set_mass(mass, true);
    link.mass = Some(Box::new(MassOverride { basis, given }));
    let changes = ours.is_none_or(|ours| ours.given != given);
    if changes {
        rapier.collider_mut(link.handle).set_mass_properties(given);
    }
    changes
}

/// The mass, at a density of 1, of a lozenge or of a compound with one in it.
fn mass_with_lozenges(shape: &SharedShape) -> Option<MassProperties> {
    let Some(members) = shape.as_compound().map(|compound| compound.shapes()) else { return lozenge_mass(shape) };
    members.iter().find_map(|(_, member)| lozenge_mass(member))?;
    let weigh = |member: &SharedShape| lozenge_mass(member).unwrap_or_else(|| member.mass_properties(1.0));
    Some(members.iter().map(|(pose, member)| weigh(member).transform_by(pose)).sum())
}

/// The mass of a lozenge at a density of 1. Rapier takes that of its flat rectangle, which is none.
fn lozenge_mass(shape: &SharedShape) -> Option<MassProperties> {
    let round = shape.as_round_cuboid().filter(|round| round.inner_shape.half_extents.y == 0.0)?;
    let (Vec3 { x, z, .. }, radius) = (round.inner_shape.half_extents, round.border_radius);
    let volume = radius * (8.0 * x * z + radius * (2.0 * PI * (x + z) + 4.0 / 3.0 * PI * radius));
    // It turns like a box of the same mass and nearly the same size.
    let mut mass = MassProperties::from_cuboid(1.0, Vec3::new(x, 0.0, z) + 0.8 * radius);
    mass.set_mass(volume, true);
    Some(mass)
}
