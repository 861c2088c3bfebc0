//! Adding, removing and changing volumes.

use glamx::Pose3;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle, SharedShape};

use super::{HitWorld, State};
use crate::error::{Error, Result};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeId};
use crate::model::{Placement, Shape, Source, TreePose, Volume, VolumeTree, checked_pose};
use crate::solids::collider_shape;
use crate::store::{Geometry, VolumeFlags, VolumeRow};

const SOLID_TREE: Error = Error::UnsupportedShape("a volume tree cannot be solid");

/// A volume that can be added without fail.
pub(super) struct Checked {
    row: VolumeRow,
    collider: Collider,
}

enum Collider {
    None,
    New(SharedShape),
    Adopted(ColliderHandle),
}

impl HitWorld {
    /// The actor's volumes, in the order in which they were added. None for a stale actor.
    pub fn volumes(&self, actor: ActorId) -> impl Iterator<Item = VolumeId> {
        let store = &self.state.store;
        self.contains(actor)
            .then(|| store.living_volumes(actor.slot))
            .into_iter()
            .flatten()
            .map(|slot| store.volume_id(slot))
    }

    /// Adds a volume to an actor. In its first step it stands at its end pose, unswept.
    pub fn add_volume(&mut self, actor: ActorId, volume: Volume) -> Result<VolumeId> {
        let state = &mut self.state;
        state.store.find_actor(actor)?;
        let volume = state.check_volume(volume, state.solids.body(actor.slot), &[])?;
        let slot = state.add_volume(actor.slot, state.store.volume_slots(actor.slot).last(), volume, false);
        state.solids.notice_body(&mut state.store, actor.slot);
        state.solids.refresh_mass(&state.store, actor.slot);
        Ok(state.store.volume_id(slot))
    }

    /// Removes a volume, and the actors that are attached to its nodes.
    pub fn remove_volume(&mut self, volume: VolumeId) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.state.remove_volume(volume.slot);
        Ok(())
    }

    /// The actor that a volume belongs to.
    pub fn actor_of(&self, volume: VolumeId) -> Option<ActorId> {
        Some(self.state.store.actor_id(self.volume(volume)?.actor))
    }

    /// Whether the volume is enabled.
    pub fn is_enabled(&self, volume: VolumeId) -> Option<bool> {
        Some(self.volume(volume)?.is_active())
    }

    /// Enables or disables a volume. A disabled one neither reports nor blocks.
    pub fn set_enabled(&mut self, volume: VolumeId, enabled: bool) -> Result<()> {
        let State { store, solids, .. } = &mut self.state;
        if store.find_volume(volume)?.flags.contains(VolumeFlags::ENABLED) != enabled {
            store.edit_volume(volume.slot).flags.set(VolumeFlags::ENABLED, enabled);
            solids.set_collider_enabled(volume.slot, enabled);
            solids.refresh_mass(store, store.volume(volume.slot).actor);
        }
        Ok(())
    }

    /// The volume's groups.
    pub fn groups(&self, volume: VolumeId) -> Option<Groups> {
        Some(self.volume(volume)?.groups)
    }

    /// Replaces the volume's groups. Its touches are lost, and found again where the new groups are whitelisted.
    pub fn set_groups(&mut self, volume: VolumeId, groups: impl IntoGroups) -> Result<()> {
        let (State { store, solids, rules, .. }, groups) = (&mut self.state, groups.into_groups());
        if store.find_volume(volume)?.groups != groups {
            store.edit_volume(volume.slot).groups = groups;
            solids.refresh_blocking(store, rules, volume.slot);
        }
        Ok(())
    }

    /// The volume's shape, unless it is a tree.
    pub fn shape(&self, volume: VolumeId) -> Option<&Shape> {
        self.volume(volume)?.shape()
    }

    /// Resizes or reshapes a volume. The touches that still hold go on. If it was a tree, what its nodes carried is detached.
    pub fn set_shape(&mut self, volume: VolumeId, shape: impl Into<Shape>) -> Result<()> {
        let (State { store, solids, .. }, shape) = (&mut self.state, shape.into());
        store.find_volume(volume)?;
        shape.check()?;
        if solids.collider(volume.slot).is_some() {
            solids.set_collider_shape(volume.slot, collider_shape(&shape)?);
            solids.refresh_mass(store, store.volume(volume.slot).actor);
        }
        self.state.replace_geometry(volume.slot, Geometry::Shape(shape));
        Ok(())
    }

    /// Makes a trigger this tree, in the given poses or else at rest. The touches that still hold go on.
    ///
    /// What the nodes of an earlier tree carried is detached.
    pub fn set_tree(&mut self, volume: VolumeId, tree: &VolumeTree, poses: Option<&[Pose3]>) -> Result<()> {
        self.state.store.find_volume(volume)?;
        if self.state.solids.collider(volume.slot).is_some() {
            return Err(SOLID_TREE);
        }
        let posed = TreePose::new(tree.clone(), poses)?;
        self.state.replace_geometry(volume.slot, Geometry::Tree(Box::new(posed)));
        Ok(())
    }

    /// The volume's pose in the world, with every move so far.
    pub fn volume_pose(&self, volume: VolumeId) -> Option<Pose3> {
        self.volume(volume).map(|_| self.state.store.volume_pose(volume.slot))
    }

    /// Sets where the volume is, relative to its actor, at the end of the next step.
    pub fn set_offset(&mut self, volume: VolumeId, place: impl Placement) -> Result<()> {
        let State { store, solids, .. } = &mut self.state;
        let old = store.find_volume(volume)?.offset;
        let offset = checked_pose(place.applied_to(&old))?;
        if offset != old {
            store.edit_volume(volume.slot).set_offset(offset);
            solids.set_collider_offset(volume.slot, offset);
        }
        Ok(())
    }

    /// Sets whether the volume is tested along its motion.
    pub fn set_swept(&mut self, volume: VolumeId, swept: bool) -> Result<()> {
        let State { store, solids, .. } = &mut self.state;
        if store.find_volume(volume)?.is_swept() != swept {
            store.set_swept(volume.slot, swept);
            solids.refresh_ccd(store, volume.slot);
        }
        Ok(())
    }

    /// Starts a new swing: in the next step the volume loses its touches and finds them anew, with a fresh `entered`.
    ///
    /// It sweeps from where it would be with its actor at `from`, and with its nodes as they are
    /// now. The actor itself is not moved. The touches are lost as `Disabled`.
    pub fn restart(&mut self, volume: VolumeId, from: impl Placement) -> Result<()> {
        let store = &mut self.state.store;
        let from = checked_pose(from.applied_to(&store.pose(store.find_volume(volume)?.actor)))?;
        store.restart(volume.slot, from);
        Ok(())
    }

    /// [`restart`](Self::restart) from where the volume is now. Pose the start of the swing, call this, and then pose the step's end.
    pub fn restart_here(&mut self, volume: VolumeId) -> Result<()> {
        let store = &self.state.store;
        self.restart(volume, store.pose(store.find_volume(volume)?.actor))
    }

    /// Whether the volume has met a group that it is [stopped by](Volume::stopped_by), and so finds nothing new.
    pub fn is_stopped(&self, volume: VolumeId) -> Option<bool> {
        Some(self.volume(volume)?.is_stopped())
    }

    pub(super) fn volume(&self, volume: VolumeId) -> Option<&VolumeRow> {
        self.state.store.find_volume(volume).ok()
    }
}

impl State {
    /// Checks a volume for an actor with this body, beside others that are to be added with it.
    pub(super) fn check_volume(
        &self,
        mut volume: Volume,
        body: Option<RigidBodyHandle>,
        others: &[Checked],
    ) -> Result<Checked> {
        let (geometry, collider) = match volume.source.clone() {
            Source::Tree(_) if volume.solid => return Err(SOLID_TREE),
            Source::Tree(tree) => {
                (Geometry::Tree(Box::new(TreePose::new(tree, volume.node_poses.as_deref())?)), Collider::None)
            }
            _ if volume.node_poses.is_some() => {
                return Err(Error::UnsupportedShape("only a volume tree has nodes to pose"));
            }
            Source::Shape(shape) => {
                shape.check()?;
                let collider = if volume.solid { Collider::New(collider_shape(&shape)?) } else { Collider::None };
                (Geometry::Shape(shape), collider)
            }
            Source::Collider(handle) => {
                if others.iter().any(|other| matches!(other.collider, Collider::Adopted(taken) if taken == handle)) {
                    return Err(Error::CannotAdopt("the collider is given twice"));
                }
                let shape = self.solids.describe_collider(handle, body, &mut volume)?;
                shape.check()?;
                (Geometry::Shape(shape), Collider::Adopted(handle))
            }
        };
        volume.offset = checked_pose(volume.offset)?;
        Ok(Checked { row: VolumeRow::new(&volume, geometry), collider })
    }

    /// Adds a volume after the actor's `last`. One that is `spawned` with its actor sweeps from the spawn pose.
    pub(super) fn add_volume(
        &mut self,
        actor: u32,
        last: Option<u32>,
        Checked { mut row, collider }: Checked,
        spawned: bool,
    ) -> u32 {
        if spawned {
            row.settle();
        }
        let slot = self.store.add_volume(actor, last, row);
        match collider {
            Collider::None => {}
            Collider::New(shape) => self.solids.add_collider(&mut self.store, &self.rules, slot, shape),
            Collider::Adopted(handle) => self.solids.link_collider(&self.store, &self.rules, slot, handle),
        }
        slot
    }

    fn replace_geometry(&mut self, slot: u32, geometry: Geometry) {
        self.store.cargo_on_nodes(slot).into_iter().for_each(|cargo| self.detach(cargo));
        if let Geometry::Tree(_) = std::mem::replace(&mut self.store.edit_volume(slot).geometry, geometry) {
            self.touches.refresh_sides(&self.store, self.store.volume(slot).actor);
        }
    }

    /// Removes a volume, if it is still there, and what its nodes carry.
    pub(super) fn remove_volume(&mut self, slot: u32) {
        let row = self.store.volume(slot);
        if !row.is_alive() {
            return;
        }
        let actor = row.actor;
        self.store.cargo_on_nodes(slot).into_iter().for_each(|cargo| self.remove_actor(cargo));
        self.solids.remove_collider(slot);
        self.store.remove_volume(slot);
        self.solids.refresh_mass(&self.store, actor);
    }
}
