//! Mass for the dynamic bodies to which rapier would give none.

use std::f32::consts::PI;

use glamx::Vec3;
use rapier3d::prelude::{Collider, MassProperties, RigidBodyAdditionalMassProps, SharedShape};

use super::Solids;
use crate::model::BodyKind;
use crate::store::Store;

impl Solids {
    /// Gives a dynamic body a kilogram if it weighs nothing, and takes it back once it does.
    pub fn refresh_mass(&mut self, store: &Store, actor: u32) {
        let is_dynamic = store.actor(actor).kind == BodyKind::Dynamic;
        let Some(link) = self.links.body_mut(actor).filter(|_| is_dynamic) else { return };
        let Some(body) = self.rapier.bodies.get_mut(link.handle) else { return };
        link.weighed = body.colliders().len();
        let padding = MassProperties::new(Vec3::ZERO, 1.0, Vec3::splat(0.1));
        // The user may have put a mass of their own in its place.
        let added = body.mass_properties().additional_local_mprops.as_deref();
        if std::mem::take(&mut link.padded) && added == Some(&RigidBodyAdditionalMassProps::MassProps(padding)) {
            body.set_additional_mass_properties(MassProperties::default(), false);
        }
        body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
        if body.mass() <= 0.0 {
            link.padded = true;
            body.set_additional_mass_properties(padding, false);
            body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
        }
    }
}

/// The mass of a lozenge of unit density, which rapier takes for that of its flat rectangle: none.
fn lozenge_mass(shape: &SharedShape) -> Option<MassProperties> {
    let round = shape.as_round_cuboid().filter(|round| round.inner_shape.half_extents.y == 0.0)?;
    let (Vec3 { x, z, .. }, radius) = (round.inner_shape.half_extents, round.border_radius);
    let volume = 8.0 * x * z * radius + 2.0 * PI * radius * radius * (x + z) + 4.0 / 3.0 * PI * radius.powi(3);
    // It turns like a box of the same mass and nearly the same size.
    let mut mass = MassProperties::from_cuboid(1.0, Vec3::new(x, 0.0, z) + 0.8 * radius);
    mass.set_mass(volume, true);
    Some(mass)
}

/// Gives a collider a shape, and the mass that goes with it.
pub(super) fn set_shape(collider: &mut Collider, shape: SharedShape) {
    match lozenge_mass(&shape) {
        Some(mass) => collider.set_mass_properties(mass),
        None if lozenge_mass(collider.shared_shape()).is_some() => collider.set_density(1.0),
        None => {}
    }
    collider.set_shape(shape);
}
