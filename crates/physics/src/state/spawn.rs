//! Adds actors and volumes: everything is checked first, so that an error leaves nothing half made.

use glamx::Vec3;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle, RigidBodyType, SharedShape};
use smallvec::SmallVec;

use super::{State, view};
use crate::error::{Error, Result};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::{Actor, BodyKind, Source, Volume, checked_pose, checked_vector};
use crate::poses::{Bones, Cut};
use crate::solids::solid_shapes;
use crate::store::Geometry;

/// A volume that can be added without fail.
struct Checked {
    volume: Volume,
    geometry: Geometry,
    bones: Option<Bones>,
    collider: Option<Collider>,
}

enum Collider {
    New(SharedShape),
    Adopted(ColliderHandle),
}

impl State {
    pub fn spawn(&mut self, mut actor: Actor) -> Result<ActorSlot> {
        let (body_type, pose, velocity) = match actor.body {
            // Its velocity is read with the rest of its body.
            Some(body) => self.solids.describe_body(body).map(|(body_type, pose)| (body_type, pose, Vec3::ZERO))?,
            None => (body_type(actor.kind), actor.pose, actor.velocity),
        };
        let pose = checked_pose(pose)?;
        if checked_vector(velocity, "the velocity")? != Vec3::ZERO && body_type == RigidBodyType::Fixed {
            return Err(Error::FixedVelocity);
        }
        actor.owner.map(|owner| self.store.find_actor(owner)).transpose()?;
        let mut volumes = SmallVec::<[Checked; 2]>::new();
        for volume in actor.volumes.drain(..) {
            volumes.push(self.check_volume(volume, actor.body, &volumes)?);
        }

        let slot = self.store.add_actor(&actor, body_type);
        self.poses.add_actor(slot, pose);
        self.poses.set_velocity(&self.store, slot, velocity);
        if let Some(body) = actor.body {
            self.solids.adopt_body(slot, body);
        }
        for volume in volumes {
            let volume = self.add_checked_volume(slot, volume);
            self.store.backdate(volume);
        }
        self.read_user_edits(slot);
        self.solids.sync(view!(self), slot);
        Ok(slot)
    }

    pub fn add_volume(&mut self, actor: ActorSlot, volume: Volume) -> Result<VolumeSlot> {
        let volume = self.check_volume(volume, self.solids.body_handle(actor), &[])?;
        self.read_user_edits(actor);
        let volume = self.add_checked_volume(actor, volume);
        self.read_user_edits(actor);
        self.solids.sync_volume(view!(self), volume);
        Ok(volume)
    }

    /// Checks a volume for an actor with this body, beside others that are to be added with it.
    fn check_volume(&self, mut volume: Volume, body: Option<RigidBodyHandle>, others: &[Checked]) -> Result<Checked> {
        let (geometry, bones, collider) = match volume.source.clone() {
            Source::Tree(_) if volume.solid => return Err(Error::SOLID_TREE),
            Source::Tree(tree) => {
                let tree = tree.at_scale(volume.scale)?;
                volume.clip.iter().try_for_each(|clip| clip.check_fit(&tree))?;
                let bones = Bones::new(&tree, volume.node_poses.as_deref())?;
                (Geometry::tree(tree), Some(bones), None)
            }
            _ if volume.node_poses.is_some() || volume.clip.is_some() => {
                return Err(Error::UnsupportedShape("only a volume tree has nodes to pose"));
            }
            _ if volume.scale != 1.0 => return Err(Error::UnsupportedShape("only a volume tree has a scale")),
            Source::Shape(shape) => {
                shape.check()?;
                let (shared, collider) = volume.solid.then(|| solid_shapes(&shape)).transpose()?.unzip();
                (Geometry::Shape(shared.unwrap_or(shape)), None, collider.map(Collider::New))
            }
            Source::Collider(handle) => {
                if others
                    .iter()
                    .any(|other| matches!(other.collider, Some(Collider::Adopted(taken)) if taken == handle))
                {
                    return Err(Error::CannotAdopt("the collider is given twice"));
                }
                let shape = self.solids.describe_collider(handle, body, &mut volume)?;
                shape.check()?;
                (Geometry::Shape(shape), None, Some(Collider::Adopted(handle)))
            }
        };
        volume.offset = checked_pose(volume.offset)?;
        Ok(Checked { volume, geometry, bones, collider })
    }

    fn add_checked_volume(
        &mut self,
        actor: ActorSlot,
        Checked { volume, geometry, bones, collider }: Checked,
    ) -> VolumeSlot {
        let slot = self.store.add_volume(actor, &volume, geometry, self.solids.is_body_enabled(actor));
        self.poses.add_volume(slot, volume.offset, bones);
        if let Some(clip) = &volume.clip {
            // It is known to fit.
            _ = self.poses.play(&self.store, slot, Cut::own(clip.into()), None);
        }
        match collider {
            None => {}
            Some(Collider::New(shape)) => self.solids.add_collider(view!(self), slot, shape),
            Some(Collider::Adopted(handle)) => self.solids.adopt_collider(actor, slot, handle),
        }
        slot
    }
}

fn body_type(kind: BodyKind) -> RigidBodyType {
    match kind {
        BodyKind::Fixed => RigidBodyType::Fixed,
        BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyKind::Dynamic => RigidBodyType::Dynamic,
    }
}
