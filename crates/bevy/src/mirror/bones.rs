//! The entities that pose models, and whether a move has taken a model over from them.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitmask::{HitWorld, NodeId, VolumeId};
use rustc_hash::FxHashMap;

use super::binding::Binding;
use crate::animation::{Skeleton, is_near};

#[derive(Default)]
pub(super) struct Bones {
    bones: EntityHashMap<Bone>,
    /// The trees that do not simply follow their bones.
    posings: FxHashMap<VolumeId, Posing>,
    /// The entities that have become bones or ceased to be, whose actors must be attached anew.
    pub reseated: Vec<Entity>,
}

pub(super) struct Bone {
    /// The entity with the model.
    pub model_entity: Entity,
    pub volume: VolumeId,
    /// `None` for an entity on the binding's path, which moves the whole volume.
    pub joint: Option<(Skeleton, NodeId)>,
    /// Whether a new `Transform` can go straight to its node: it is switched on, and no bone of its model is scaled.
    pub is_direct: bool,
}

pub(super) enum Posing {
    /// The library plays a move's clip on it.
    ByMove,
    /// It holds a move's last pose until any bone leaves these `Transform`s, or with none until any is written. It then
    /// cuts, or else sweeps, to its bones.
    Held { bones: Option<Vec<Transform>>, cuts: bool },
}

impl Bones {
    pub fn get(&self, entity: Entity) -> Option<&Bone> {
        self.bones.get(&entity)
    }

    pub fn model_of(&self, bone: Entity) -> Option<Entity> {
        Some(self.get(bone)?.model_entity)
    }

    /// Poses the node that follows this entity, if any does.
    /// Returns the model's entity if that takes a refresh instead.
    #[inline]
    pub fn pose(&self, world: &mut HitWorld, entity: Entity, transform: &Transform) -> Option<Entity> {
        let bone = self.get(entity)?;
        let is_posed = bone.joint.as_ref().filter(|_| bone.is_direct).is_some_and(|(skeleton, node)| {
            let Some((pose, Vec3::ONE)) = skeleton.local(*node, transform) else { return false };
            match self.posings.get(&bone.volume) {
                None => world.pose_node(bone.volume, *node, pose).is_ok(),
                Some(Posing::ByMove) => true,
                Some(Posing::Held { bones, .. }) => {
                    bones.as_ref().and_then(|it| it.get(node.index())).is_some_and(|held| is_unmoved(held, transform))
                }
            }
        });
        (!is_posed).then_some(bone.model_entity)
    }

    pub fn insert(&mut self, entity: Entity, bone: Bone) {
        let seat = |bone: &Bone| bone.joint.as_ref().map(|(skeleton, node)| (bone.volume, *node, skeleton.is_mirrored));
        let new = seat(&bone);
        if self.bones.insert(entity, bone).as_ref().and_then(seat) != new {
            self.reseated.push(entity);
        }
    }

    pub fn remove(&mut self, volume: VolumeId, binding: &Binding) {
        for &entity in binding.path.iter().chain(binding.bones.iter().flatten()) {
            // Another model may have taken it since.
            if self.get(entity).is_some_and(|bone| bone.volume == volume) {
                self.bones.remove(&entity);
                self.reseated.push(entity);
            }
        }
    }

    pub fn posing(&self, volume: VolumeId) -> Option<&Posing> {
        self.posings.get(&volume)
    }

    pub fn set_posing(&mut self, volume: VolumeId, posing: Option<Posing>) {
        match posing {
            Some(posing) => self.posings.insert(volume, posing),
            None => self.posings.remove(&volume),
        };
    }
}

pub(super) fn is_unmoved(held: &Transform, now: &Transform) -> bool {
    held == now || is_near(held, now, 1e-3)
}
