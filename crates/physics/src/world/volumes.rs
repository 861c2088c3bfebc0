//! Adding, removing and changing volumes.

use glamx::Pose3;

use super::{Arena, HitWorld};
use crate::edit::VolumeEdit;
use crate::encounter::Stop;
use crate::error::{Error, Result};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeId};
use crate::model::{Placement, Shape, Target, Volume, VolumeTree};
use crate::poses::Bones;
use crate::solids::solid_shapes;
use crate::state::State;
use crate::store::VolumeRow;

impl HitWorld {
    /// The actor's volumes, in the order in which they were added. Empty for an actor that has been removed.
    pub fn volumes(&self, actor: ActorId) -> impl Iterator<Item = VolumeId> {
        let store = &self.state.store;
        self.contains(actor)
            .then(|| store.living_volumes(actor.slot))
            .into_iter()
            .flatten()
            .map(|slot| store.volume_id(slot))
    }

    /// Adds a volume to an actor. In its first step it is not swept, but tested where it ends.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleActor`] if the actor has been removed.
    /// - The error of [`Shape::check`] for a bad shape.
    /// - [`Error::NotFinite`], [`Error::ZeroLength`] or [`Error::BadNumber`] for a bad offset, pose or scale.
    /// - [`Error::UnsupportedShape`] for a solid tree, a shape that rapier cannot block with, or a plain shape that is
    ///   [`posed`](Volume::posed) or [`scaled`](Volume::scaled).
    /// - [`Error::OverLimit`] for a solid that reaches over 10⁹ m.
    /// - [`Error::WrongPoseCount`] if a tree is not given one pose for each node.
    /// - [`Error::CannotAdopt`] if a [`Volume::collider`] is not on this actor's body, or cannot become a volume.
    pub fn add_volume(&mut self, actor: ActorId, volume: Volume) -> Result<VolumeId> {
        self.state.store.find_actor(actor)?;
        let slot = self.state.add_volume(actor.slot, volume)?;
        Ok(self.state.store.volume_id(slot))
    }

    /// Removes a volume, and the actors that are attached to its nodes.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVolume`] if it has been removed already.
    pub fn remove_volume(&mut self, volume: VolumeId) -> Result<()> {
        self.edit_volume(volume, VolumeEdit::Remove)
    }

    /// The actor that a volume belongs to.
    pub fn actor_of(&self, volume: VolumeId) -> Option<ActorId> {
        Some(self.state.store.actor_id(self.volume(volume)?.actor()))
    }

    /// Whether the volume is enabled.
    pub fn is_enabled(&self, volume: VolumeId) -> Option<bool> {
        Some(self.volume(volume)?.is_active())
    }

    /// Enables or disables a volume. A disabled one neither reports nor blocks.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVolume`] if it has been removed.
    pub fn set_enabled(&mut self, volume: VolumeId, enabled: bool) -> Result<()> {
        self.edit_volume(volume, VolumeEdit::Enabled(enabled))
    }

    /// The volume's groups.
    pub fn groups(&self, volume: VolumeId) -> Option<Groups> {
        Some(self.volume(volume)?.groups())
    }

    /// Replaces the volume's groups. Its touches are lost, and found again where the new groups are whitelisted.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVolume`] if it has been removed.
    pub fn set_groups(&mut self, volume: VolumeId, groups: impl IntoGroups) -> Result<()> {
        self.edit_volume(volume, VolumeEdit::Groups(groups.into_groups()))
    }

    /// The volume's shape, unless it is a tree.
    pub fn shape(&self, volume: VolumeId) -> Option<&Shape> {
        self.volume(volume)?.shape()
    }

    /// Resizes or reshapes a volume. The touches that still hold go on. If it was a tree, actors on its nodes are
    /// detached.
    ///
    /// # Errors
    ///
    /// If the volume has been removed, the shape fails [`Shape::check`], or the volume is solid and rapier cannot block
    /// with that shape.
    pub fn set_shape(&mut self, volume: VolumeId, shape: impl Into<Shape>) -> Result<()> {
        let shape = shape.into();
        self.state.store.find_volume(volume)?;
        shape.check()?;
        let has_collider = self.state.solids.collider_handle(volume.slot).is_some();
        let (shared, collider) = has_collider.then(|| solid_shapes(&shape)).transpose()?.unzip();
        self.state.set_shape(volume.slot, shared.unwrap_or(shape), collider);
        Ok(())
    }

    /// Replaces a trigger's shape or tree with this tree, in the given poses or else at rest.
    ///
    /// The touches that still hold go on. Actors on the nodes of an earlier tree are detached, and that tree's
    /// [scale](Self::set_scale) is kept.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or has a rapier collider, or the poses are not one valid pose for each node.
    pub fn set_tree(&mut self, volume: VolumeId, tree: &VolumeTree, poses: Option<&[Pose3]>) -> Result<()> {
        if self.state.store.find_volume(volume)?.is_solid() || self.state.solids.collider_handle(volume.slot).is_some()
        {
            return Err(Error::SOLID_TREE);
        }
        let tree = tree.at_scale(self.scale(volume).unwrap_or(1.0))?;
        let bones = Bones::new(&tree, poses)?;
        self.state.set_tree(volume.slot, tree, bones);
        Ok(())
    }

    /// The volume's pose in the world, with every move so far.
    pub fn volume_pose(&self, volume: VolumeId) -> Option<Pose3> {
        self.volume(volume).map(|_| self.state.poses.volume_pose(&self.state.store, volume.slot))
    }

    /// Sets where the volume is, relative to its actor, at the end of the next step.
    ///
    /// # Errors
    ///
    /// If the volume has been removed, or the offset is not a valid pose.
    pub fn set_offset(&mut self, volume: VolumeId, place: impl Placement) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.edit_volume(volume, VolumeEdit::Offset(Target::new(place, self.state.poses.offset(volume.slot))?))
    }

    /// Sets whether the volume is tested along its motion.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVolume`] if it has been removed.
    pub fn set_swept(&mut self, volume: VolumeId, swept: bool) -> Result<()> {
        self.edit_volume(volume, VolumeEdit::Swept(swept))
    }

    /// Starts a new swing: in the next step the volume loses its touches and finds them anew, with a fresh `entered`.
    ///
    /// It sweeps from where it would be with its actor at `from`, and with its nodes as they are now. The actor itself
    /// is not moved. The touches are lost as `Disabled`. If the actor is then teleported, the sweep's start is shifted
    /// with it. An attached actor follows its carriers and bones if `from` is where it is now or where it began the
    /// step, and from anywhere else goes in a line.
    ///
    /// # Errors
    ///
    /// If the volume has been removed, or `from` is not a valid pose.
    pub fn restart(&mut self, volume: VolumeId, from: impl Placement) -> Result<()> {
        let State { store, poses, .. } = &self.state;
        let from = Target::new(from, &poses.end(store, store.find_volume(volume)?.actor()))?;
        self.state.restart(volume.slot, Some(&from));
        Ok(())
    }

    /// [`restart`](Self::restart) from where the volume is now. Pose the start of the swing, call this, and then pose
    /// the step's end.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVolume`] if it has been removed.
    pub fn restart_here(&mut self, volume: VolumeId) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.state.restart(volume.slot, None);
        Ok(())
    }

    /// Whether the volume has met a group that it is [stopped by](Volume::stopped_by), and so finds nothing new.
    pub fn is_stopped(&self, volume: VolumeId) -> Option<bool> {
        Some(self.volume(volume)?.is_stopped())
    }

    /// The volumes that were stopped in the last step, earliest first: where, when and by what. Empty after a restore.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { BULLET = 0, WALL = 1 }
    /// # let mut world = HitWorld::inline();
    /// world.spawn(Actor::fixed().at(Vec3::X * 4.0).volume(Volume::half_space(Vec3::NEG_X, WALL)))?;
    /// let (velocity, dt) = (Vec3::new(600.0, 0.0, 60.0), 1.0 / 60.0);
    /// let tip = Volume::sphere(0.01, BULLET).stopped_by(WALL);
    /// let bullet = world.spawn(Actor::kinematic().velocity(velocity).volume(tip))?;
    /// world.step(dt)?;
    ///
    /// // It ricochets, and makes up for the rest of that step in the next.
    /// let stop = world.stops().next().expect("it has reached the wall");
    /// let velocity = velocity.reflect(stop.contact.normal);
    /// world.teleport(bullet, stop.pose)?;
    /// world.move_to(bullet, stop.pose.translation + velocity * (stop.time_left + dt))?;
    /// world.set_velocity(bullet, velocity)?;
    /// world.step(dt)?;
    /// assert!(world.position(bullet).is_some_and(|at| at.distance(Vec3::new(-12.02, 0.0, 2.0)) < 0.01));
    /// # assert_eq!(world.stops().count(), 0);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "ricochet")]
    pub fn stops(&self) -> impl Iterator<Item = Stop> {
        self.last_step().kept.stops()
    }

    pub(super) fn volume(&self, volume: VolumeId) -> Option<&VolumeRow> {
        self.state.store.find_volume(volume).ok()
    }

    fn edit_volume(&mut self, volume: VolumeId, edit: VolumeEdit) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.state.edit_volume(volume.slot, edit);
        Ok(())
    }
}
