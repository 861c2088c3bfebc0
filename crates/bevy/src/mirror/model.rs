//! The volume of a `HitModel`, and the bones that pose it.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitmask::import::Model;
use hitmask::{Error, HitWorld, NodeId, Pose3, Volume, VolumeId};

use super::binding::Binding;
use super::warnings::Fault;
use super::{Label, Outcome, Refreshed};
use crate::asset::HitModelAsset;
use crate::components::{HitGroups, HitModel};
use crate::notices::is_absent;

pub(super) struct ModelVolume {
    pub volume: VolumeId,
    model: Arc<Model>,
    stopped_by: HitGroups,
    is_swept: bool,
    binding: Binding,
    /// For each node, whether it has had an entity in this scene. One that has lost it is a severed limb.
    was_bound: Vec<bool>,
    /// For each node, whether it is switched on.
    is_on: Vec<bool>,
}

/// What has happened to a model that its components do not show.
#[derive(Clone, Copy)]
pub(super) struct ModelChanges {
    /// An entity has been added or named under it.
    pub has_grown: bool,
    pub is_cut: bool,
}

/// The entities that pose models.
#[derive(Default)]
pub(super) struct Bones(EntityHashMap<Bone>);

struct Bone {
    /// The entity with the `HitModel`.
    model_entity: Entity,
    /// `None` for an entity on the binding's path, which moves the whole volume, and for a bone that is switched off.
    joint: Option<(Arc<Model>, VolumeId, NodeId)>,
}

impl Bones {
    pub fn model_of(&self, bone: Entity) -> Option<Entity> {
        Some(self.0.get(&bone)?.model_entity)
    }

    /// Poses the node that follows this entity, if any does.
    /// Returns the model's entity if that takes a refresh instead.
    #[inline]
    pub fn pose(&self, world: &mut HitWorld, entity: Entity, transform: &Transform) -> Option<Entity> {
        let bone = self.0.get(&entity)?;
        let is_posed = bone.joint.as_ref().is_some_and(|(model, volume, node)| {
            bone_pose(model, *node, transform).is_some_and(|pose| world.pose_node(*volume, *node, pose).is_ok())
        });
        (!is_posed).then_some(bone.model_entity)
    }

    fn remove(&mut self, model_entity: Entity, binding: &Binding) {
        for &entity in binding.path.iter().chain(binding.bones.iter().flatten()) {
            // Another model may have taken it since.
            if self.model_of(entity) == Some(model_entity) {
                self.0.remove(&entity);
            }
        }
    }
}

/// Adds, changes or removes the volume, to match the entity's model and the scene under it.
pub(super) fn refresh(
    slot: &mut Option<Box<ModelVolume>>,
    it: &mut Refreshed<'_>,
    mut changes: ModelChanges,
    bones: &mut Bones,
    outcome: &mut Outcome,
) {
    let assets = it.ecs.get_resource::<Assets<HitModelAsset>>();
    let wanted = it.ecs.get::<HitModel>(it.entity).and_then(|wanted| Some((wanted, &assets?.get(&wanted.model)?.0)));
    let is_outdated = |old: &mut Box<ModelVolume>| {
        wanted.is_none_or(|(wanted, model)| wanted.stopped_by != old.stopped_by || !Arc::ptr_eq(model, &old.model))
    };
    if let Some(old) = slot.take_if(is_outdated) {
        bones.remove(it.entity, &old.binding);
        _ = it.world.remove_volume(old.volume);
    }
    let Some((wanted, model)) = wanted else { return };
    if slot.is_none() {
        changes.has_grown = true;
        match ModelVolume::add(wanted, model, it) {
            Ok(added) => *slot = Some(Box::new(added)),
            Err(cause) => it.warn(Fault::Shape, format_args!("its HitModel touches nothing: {cause}")),
        }
    }
    let Some(volume) = slot else { return };
    changes.is_cut |= volume.bind(it, changes.has_grown, bones, outcome);
    if let Err(cause) = volume.set(wanted, it, changes.is_cut, bones) {
        it.warn(Fault::Shape, format_args!("its HitModel touches nothing: {cause}"));
        _ = it.world.set_enabled(volume.volume, false);
    }
}

impl ModelVolume {
    pub fn is_swept(&self) -> bool {
        self.is_swept
    }

    fn add(wanted: &HitModel, model: &Arc<Model>, it: &mut Refreshed<'_>) -> Result<Self, Error> {
        let count = model.tree().nodes().len();
        Ok(Self {
            volume: it
                .world
                .add_volume(it.actor, Volume::tree(model.tree(), wanted.groups).stopped_by(wanted.stopped_by))?,
            model: model.clone(),
            stopped_by: wanted.stopped_by,
            is_swept: wanted.swept,
            binding: Binding::default(),
            was_bound: vec![false; count],
            is_on: vec![true; count],
        })
    }

    /// Lets go of the bones that are gone, and binds any new ones. Returns whether the model must jump to its new pose.
    fn bind(&mut self, it: &Refreshed<'_>, has_grown: bool, bones: &mut Bones, outcome: &mut Outcome) -> bool {
        let kept = self.binding.still_valid(it.ecs, it.entity, &self.model);
        let kept_count = kept.count();
        let may_gain = has_grown && kept_count < self.was_bound.len();
        let binding = if may_gain { Binding::find(it.ecs, it.entity, &self.model, &kept) } else { kept };
        if binding == self.binding {
            return false;
        }
        bones.remove(it.entity, &std::mem::replace(&mut self.binding, binding));
        if kept_count == 0 {
            self.was_bound.fill(false);
        }
        self.was_bound.iter_mut().zip(&self.binding.bones).for_each(|(was_bound, bone)| *was_bound |= bone.is_some());
        let has_gained = self.binding.count() > kept_count;
        if has_gained {
            outcome.proxies.extend(self.binding.proxies(it.ecs, it.entity, &self.model));
            outcome.to_track.extend(self.binding.path.iter().chain(self.binding.bones.iter().flatten()));
        }
        has_gained || kept_count == 0
    }

    fn set(&mut self, wanted: &HitModel, it: &mut Refreshed<'_>, is_cut: bool, bones: &mut Bones) -> Result<(), Error> {
        let (mut offset, mut stretch, mut is_off) = (Pose3::IDENTITY, it.inherited.stretch, it.inherited.is_off);
        for &between in &self.binding.path {
            let (pose, below) = stretch.place(&it.ecs.get::<Transform>(between).copied().unwrap_or_default());
            (offset, stretch) = (offset * pose, below);
            is_off |= is_absent(it.ecs, between) || stretch.is_zero();
            bones.0.insert(between, Bone { model_entity: it.entity, joint: None });
        }
        let (poses, has_new_limb) = self.read_bones(it, bones)?;
        if is_off {
            return it.world.set_enabled(self.volume, false);
        }

        let scale = stretch.scale();
        it.world.set_scale(self.volume, scale.max_element())?;
        if !stretch.is_even() || stretch.is_mirrored() {
            let cause = if stretch.is_mirrored() { "be mirrored by" } else { "take the uneven" };
            it.warn(Fault::UnevenScale, format_args!("a HitModel cannot {cause} scale {scale}, and takes the largest"));
        }
        it.world.set_offset(self.volume, offset)?;
        if is_cut || has_new_limb {
            it.world.teleport_tree(self.volume, &poses)?;
        } else if it.world.is_enabled(self.volume) == Some(false) {
            it.world.pose_tree(self.volume, &poses)?;
        }
        self.is_swept = wanted.swept;
        it.world.set_groups(self.volume, wanted.groups)?;
        it.world.set_swept(self.volume, wanted.swept)?;
        it.world.set_enabled(self.volume, wanted.enabled)
    }

    /// Switches each limb on or off by the state of its bone. Gives every node's pose, and whether any was switched on.
    fn read_bones(&mut self, it: &mut Refreshed<'_>, bones: &mut Bones) -> Result<(Vec<Pose3>, bool), Error> {
        let tree = self.model.tree();
        let (mut poses, mut has_new_limb) = (tree.rest_poses().to_vec(), false);
        for node in tree.nodes() {
            let mut is_sound = !self.was_bound[node.index()];
            if let Some(&Some(bone)) = self.binding.bones.get(node.index()) {
                let transform = it.ecs.get::<Transform>(bone).copied().unwrap_or_default();
                let pose = bone_pose(&self.model, node, &transform).filter(|_| !is_absent(it.ecs, bone));
                if let Some(pose) = pose {
                    poses[node.index()] = pose;
                }
                is_sound = pose.is_some();
                let joint = is_sound.then(|| (self.model.clone(), self.volume, node));
                bones.0.insert(bone, Bone { model_entity: it.entity, joint });
                if !transform.is_finite() {
                    let bone = Label(bone, it.ecs.get::<Name>(bone));
                    let effect = "That limb touches nothing until it is mended";
                    it.warn(Fault::Bone, format_args!("the Transform of its bone {bone} is not finite. {effect}"));
                }
            }
            let is_on = is_sound && tree.parent(node).is_none_or(|parent| self.is_on[parent.index()]);
            if std::mem::replace(&mut self.is_on[node.index()], is_on) != is_on {
                it.world.set_part_enabled(self.volume, node, is_on)?;
                has_new_limb |= is_on;
            }
        }
        Ok((poses, has_new_limb))
    }
}

/// `None` for a transform that cannot be used, and for a bone that is scaled to nothing, which is how
/// games hide a limb.
#[inline]
fn bone_pose(model: &Model, node: NodeId, transform: &Transform) -> Option<Pose3> {
    let pose = model.local_pose(node, transform.translation, transform.rotation)?;
    let is_usable = pose.translation.is_finite() && pose.rotation.is_finite() && transform.scale.is_finite();
    (is_usable && transform.scale != Vec3::ZERO).then_some(pose)
}
