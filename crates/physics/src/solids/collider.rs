//! The colliders of solid volumes.

use glamx::Pose3;
use rapier3d::prelude::{ActiveHooks, ColliderBuilder, ColliderHandle, SharedShape, TriMeshFlags};

use super::mass::set_shape;
use super::{ColliderLink, Solids};
use crate::error::{Error, Result};
use crate::group::Rules;
use crate::model::{Shape, ShapeView};
use crate::store::Store;
use crate::table;

/// How far a solid may reach from its origin, in metres. Far beyond it, parry's squares overflow and it panics.
const MAX_REACH: usize = 1_000_000_000;

/// The shape that rapier blocks with, for a shape that has been checked.
pub(crate) fn collider_shape(shape: &Shape) -> Result<SharedShape> {
    if shape.extent().is_some_and(|(min, max)| max.max(-min).max_element() > MAX_REACH as f32) {
        return Err(Error::OverLimit { what: "a solid's half size in metres", limit: MAX_REACH });
    }
    Ok(match shape.view() {
        ShapeView::Sphere { radius } => SharedShape::ball(radius),
        ShapeView::Capsule { half_length, radius } => SharedShape::capsule_y(half_length, radius),
        ShapeView::Cuboid { half_sides: half } => SharedShape::cuboid(half.x, half.y, half.z),
        ShapeView::Lozenge { half_x, half_z, radius } => SharedShape::round_cuboid(half_x, 0.0, half_z, radius),
        ShapeView::HalfSpace { normal } => SharedShape::halfspace(normal),
        ShapeView::Rapier(shape) => shape.clone(),
        ShapeView::Mesh { vertices, triangles } => {
            SharedShape::trimesh_with_flags(vertices.to_vec(), triangles.to_vec(), TriMeshFlags::empty())
                .map_err(|_| Error::UnsupportedShape("rapier refuses this mesh as a solid"))?
        }
        ShapeView::Union(_) => {
            let mut members = Vec::new();
            flatten(shape, Pose3::IDENTITY, &mut members)?;
            SharedShape::compound(members)
        }
        ShapeView::Invalid(error) => return Err(error.clone()),
    })
}

fn flatten(shape: &Shape, pose: Pose3, members: &mut Vec<(Pose3, SharedShape)>) -> Result<()> {
    if let ShapeView::Union(inner) = shape.view() {
        return inner.iter().try_for_each(|(offset, member)| flatten(member, pose * *offset, members));
    }
    let member = collider_shape(shape)?;
    if member.as_support_map().is_none() {
        return Err(Error::UnsupportedShape("the members of a solid union must be convex and bounded"));
    }
    members.push((pose, member));
    Ok(())
}

impl Solids {
    pub fn add_collider(&mut self, store: &mut Store, rules: &Rules, volume: u32, shape: SharedShape) {
        let body = self.ensure_body(store, store.volume(volume).actor);
        // The user has removed the body, so the next step removes the actor.
        if !self.rapier.bodies.contains(body) {
            return;
        }
        let row = store.volume(volume);
        let mut collider = ColliderBuilder::new(shape.clone()).position(row.offset).enabled(row.is_active()).build();
        set_shape(&mut collider, shape);
        let handle = self.rapier.insert_collider(collider, Some(body));
        self.link_collider(store, rules, volume, handle);
    }

    pub fn link_collider(&mut self, store: &Store, rules: &Rules, volume: u32, handle: ColliderHandle) {
        let Some(shape) = self.rapier.colliders.get(handle).map(|collider| collider.shared_shape().clone()) else {
            return;
        };
        *table::row(&mut self.links.colliders, volume as usize) = Some(ColliderLink { handle, shape, hooked: false });
        *table::row(&mut self.links.volumes, handle.into_raw_parts().0 as usize) = Some((handle, volume));
        self.refresh_blocking(store, rules, volume);
        self.refresh_ccd(store, volume);
    }

    pub(super) fn unlink_collider(&mut self, volume: u32) -> Option<ColliderHandle> {
        let handle = self.links.colliders.get_mut(volume as usize)?.take()?.handle;
        self.links.volumes[handle.into_raw_parts().0 as usize].take_if(|(known, _)| *known == handle);
        Some(handle)
    }

    pub fn remove_collider(&mut self, volume: u32) {
        if let Some(handle) = self.unlink_collider(volume) {
            self.rapier.remove_collider(handle);
            self.pending.edited = true;
        }
    }

    pub fn set_collider_shape(&mut self, volume: u32, shape: SharedShape) {
        if let Some(link) = self.links.collider_mut(volume) {
            link.shape = shape.clone();
        }
        if let Some(collider) = self.edit_collider(volume) {
            set_shape(collider, shape);
        }
        self.wake(volume);
    }

    pub fn set_collider_enabled(&mut self, volume: u32, enabled: bool) {
        if let Some(collider) = self.edit_collider(volume) {
            collider.set_enabled(enabled);
        }
        self.wake(volume);
    }

    pub fn set_collider_offset(&mut self, volume: u32, offset: Pose3) {
        if let Some(collider) = self.edit_collider(volume) {
            collider.set_position_wrt_parent(offset);
        }
        self.wake(volume);
    }

    /// Keeps a body with a swept solid from passing through moving bodies, as rapier keeps any from fixed ones.
    pub fn refresh_ccd(&mut self, store: &Store, volume: u32) {
        let row = store.volume(volume);
        let Some(link) = self.links.body_mut(row.actor).filter(|link| link.bullet != row.is_swept()) else { return };
        let Some(body) = self.rapier.bodies.get_mut(link.handle).filter(|_| row.is_solid()) else { return };
        if link.bullet || !body.is_ccd_enabled() {
            let mut volumes = store.living_volumes(row.actor).map(|slot| store.volume(slot));
            link.bullet = volumes.any(|volume| volume.is_solid() && volume.is_swept());
            body.enable_ccd(link.bullet);
        }
    }

    /// Has rapier decide anew what this solid blocks, even if all around it sleep.
    pub fn refresh_blocking(&mut self, store: &Store, rules: &Rules, volume: u32) {
        let Some(collider) = self.edit_collider(volume) else { return };
        // Rapier has no call for this, but does it for a collider that is given a shape.
        collider.set_shape(collider.shared_shape().clone());
        self.pending.solid_groups |= store.volume(volume).groups;
        self.refresh_hook(store, rules, volume);
        self.wake(volume);
    }

    /// Hooks a collider only if it can pass through something, since a hook on all slows a pile by a fifth.
    pub(super) fn refresh_hook(&mut self, store: &Store, rules: &Rules, volume: u32) {
        let row = store.volume(volume);
        let passes =
            !rules.pass_through.partners(row.groups).is_empty() || store.actor(row.actor).attachment().is_some();
        self.set_hook(volume, passes);
    }

    pub(super) fn set_hook(&mut self, volume: u32, wanted: bool) {
        let Some(link) = self.links.collider_mut(volume).filter(|link| link.hooked != wanted) else { return };
        let Some(collider) = self.rapier.colliders.get_mut(link.handle) else { return };
        let mut hooks = collider.active_hooks();
        if link.hooked || !hooks.contains(ActiveHooks::FILTER_CONTACT_PAIRS) {
            hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, wanted);
            collider.set_active_hooks(hooks);
            link.hooked = wanted;
            self.pending.any_hooked |= wanted;
        }
    }

    fn wake(&mut self, volume: u32) {
        let parent = self.collider(volume).and_then(|handle| self.rapier.colliders.get(handle)?.parent());
        if let Some(body) =
            parent.and_then(|parent| self.rapier.bodies.get_mut(parent)).filter(|body| body.is_dynamic())
        {
            body.wake_up(true);
        }
    }
}
