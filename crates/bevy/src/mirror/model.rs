//! The volume of a `HitModel`, and the bones that pose it.

use std::sync::Arc;

use bevy_animation::AnimationTargetId;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use bevy_world_serialization::WorldAssetRoot;
use hitmask::{Error, NodeId, Pose3, Volume, VolumeId};

use super::binding::{Binding, name_of};
use super::bones::{Bone, Bones, Posing, is_unmoved};
use super::warnings::Fault;
use super::{Label, Outcome, Refreshed};
use crate::animation::Skeleton;
use crate::assets::{Figure, HitModelAsset};
use crate::components::{HitGroups, HitModel};
use crate::events::HitModelReady;
use crate::family::own_family;
use crate::notices::is_absent;

pub(super) struct ModelVolume {
    pub volume: VolumeId,
    pub skeleton: Skeleton,
    stopped_by: HitGroups,
    is_swept: bool,
    /// Whether any bone had another scale than at rest when it was last posed.
    is_scaled: bool,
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

/// Every node's pose and scale, as its bone has them.
struct Read {
    poses: Vec<Pose3>,
    scales: Vec<Vec3>,
    has_new_limb: bool,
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
    let wanted = it.ecs.get::<HitModel>(it.entity).and_then(|wanted| {
        let present = slot.as_ref().map(|old| &old.skeleton.figure);
        Some((wanted, shown_scene(assets?.get(&wanted.model)?, present, it, changes.has_grown)))
    });
    let is_outdated = |old: &mut Box<ModelVolume>| {
        wanted.is_none_or(|(wanted, figure)| {
            wanted.stopped_by != old.stopped_by || !Arc::ptr_eq(figure, &old.skeleton.figure)
        })
    };
    if let Some(old) = slot.take_if(is_outdated) {
        old.remove(it, bones);
    }
    let Some((wanted, figure)) = wanted else { return };
    let is_new = slot.is_none();
    if is_new {
        changes.has_grown = true;
        match ModelVolume::add(wanted, figure, Binding::default(), it) {
            Ok(added) => *slot = Some(Box::new(added)),
            Err(cause) => it.warn(Fault::Shape, format_args!("its HitModel touches nothing: {cause}")),
        }
    }
    let Some(volume) = slot else { return };
    let earlier = changes.has_grown.then(|| volume.first_bone());
    volume.follow(wanted, it, changes, bones, outcome);
    // A scene that is spawned anew shares no entity with the one before.
    let is_newly_bound = earlier.is_some_and(|earlier| volume.first_bone().is_some_and(|bone| Some(bone) != earlier));
    if is_newly_bound || (is_new && !volume.awaits_scene(it.ecs, it.entity)) {
        outcome.ready.push(HitModelReady { entity: it.entity });
    }
}

/// The file's scene of which the most nodes are under the entity. It stays as it was unless there are new entities.
fn shown_scene<'a>(
    asset: &'a HitModelAsset,
    present: Option<&Arc<Figure>>,
    it: &Refreshed<'_>,
    has_grown: bool,
) -> &'a Arc<Figure> {
    let present = asset.scenes.iter().find(|scene| present.is_some_and(|present| Arc::ptr_eq(scene, present)));
    let first = present.unwrap_or(&asset.scenes[0]);
    if asset.scenes.len() == 1 || (present.is_some() && !has_grown) {
        return first;
    }
    // Of two scenes that share nodes, the one with fewer missing is shown. The last of equals is taken.
    asset
        .scenes
        .iter()
        .chain([first])
        .max_by_key(|scene| {
            let found = Binding::find(it.ecs, it.entity, &scene.model, &Binding::default()).count();
            (found, found > 0 && found == scene.model.tree().nodes().len())
        })
        .unwrap_or(first)
}

impl ModelVolume {
    pub fn is_swept(&self) -> bool {
        self.is_swept
    }

    /// Each node's entity. It is empty if there is no scene.
    pub fn bones(&self) -> &[Option<Entity>] {
        &self.binding.bones
    }

    /// Whether a scene is yet to be spawned under the entity with this model.
    pub fn awaits_scene(&self, ecs: &World, entity: Entity) -> bool {
        let is_pending = |root: Entity| {
            ecs.get::<WorldAssetRoot>(root).is_some()
                && ecs
                    .get::<Children>(root)
                    .is_none_or(|all| all.iter().all(|child| ecs.get::<Children>(child).is_none()))
        };
        self.bones().is_empty() && own_family(ecs, entity).any(is_pending)
    }

    fn first_bone(&self) -> Option<Entity> {
        self.bones().iter().flatten().next().copied()
    }

    pub fn bone(&self, node: NodeId) -> Option<Entity> {
        *self.bones().get(node.index())?
    }

    /// What Bevy's clips know each node by. With no scene, that is the path of names that its glTF loader would give.
    pub fn targets(&self, ecs: &World) -> Vec<Option<AnimationTargetId>> {
        let model = &self.skeleton.figure.model;
        let of_node = |node: NodeId| {
            if !self.bones().is_empty() {
                return ecs.get::<AnimationTargetId>(self.bone(node)?).copied();
            }
            let path: Vec<_> = std::iter::successors(Some(node), |&it| model.tree().parent(it)).collect();
            Some(path.into_iter().rev().map(|it| name_of(model, it)).collect())
        };
        model.tree().nodes().map(of_node).collect()
    }

    pub fn add(
        wanted: &HitModel,
        figure: &Arc<Figure>,
        binding: Binding,
        it: &mut Refreshed<'_>,
    ) -> Result<Self, Error> {
        let (tree, count) = (figure.model.tree(), figure.model.tree().nodes().len());
        Ok(Self {
            volume: it.world.add_volume(it.actor, Volume::tree(tree, wanted.groups).stopped_by(wanted.stopped_by))?,
            skeleton: Skeleton { figure: figure.clone(), is_mirrored: false, is_flat: false },
            stopped_by: wanted.stopped_by,
            is_swept: wanted.swept,
            is_scaled: false,
            binding,
            was_bound: vec![false; count],
            is_on: vec![true; count],
        })
    }

    pub fn remove(&self, it: &mut Refreshed<'_>, bones: &mut Bones) {
        bones.remove(self.volume, &self.binding);
        bones.set_posing(self.volume, None);
        _ = it.world.remove_volume(self.volume);
    }

    /// Has the volume match its component and its bones.
    pub fn follow(
        &mut self,
        wanted: &HitModel,
        it: &mut Refreshed<'_>,
        changes: ModelChanges,
        bones: &mut Bones,
        outcome: &mut Outcome,
    ) {
        let is_cut = self.bind(it, changes.has_grown, bones, outcome) || changes.is_cut;
        if let Err(cause) = self.set(wanted, it, is_cut, bones) {
            it.warn(Fault::Shape, format_args!("its HitModel touches nothing: {cause}"));
            _ = it.world.set_enabled(self.volume, false);
        }
    }

    /// Lets go of the bones that are gone, and binds any new ones. Returns whether the model must jump to its new pose.
    fn bind(&mut self, it: &Refreshed<'_>, has_grown: bool, bones: &mut Bones, outcome: &mut Outcome) -> bool {
        let model = &self.skeleton.figure.model;
        let kept = self.binding.still_valid(it.ecs, it.entity, model);
        let kept_count = kept.count();
        let may_gain = has_grown && kept_count < self.was_bound.len();
        let binding = if may_gain { Binding::find(it.ecs, it.entity, model, &kept) } else { kept };
        if binding == self.binding {
            return false;
        }
        bones.remove(self.volume, &std::mem::replace(&mut self.binding, binding));
        if kept_count == 0 {
            self.was_bound.fill(false);
        }
        self.was_bound.iter_mut().zip(&self.binding.bones).for_each(|(was_bound, bone)| *was_bound |= bone.is_some());
        let has_gained = self.binding.count() > kept_count;
        if has_gained {
            outcome.proxies.extend(self.binding.proxies(it.ecs, it.entity, model));
            outcome.to_track.extend(self.binding.path.iter().chain(self.binding.bones.iter().flatten()));
        }
        has_gained || kept_count == 0
    }

    fn set(
        &mut self,
        wanted: &HitModel,
        it: &mut Refreshed<'_>,
        mut is_cut: bool,
        bones: &mut Bones,
    ) -> Result<(), Error> {
        let (mut offset, mut stretch, mut is_off) = (Pose3::IDENTITY, it.inherited.stretch, it.inherited.is_off);
        for &between in &self.binding.path {
            let (pose, below) = stretch.place(&it.ecs.get::<Transform>(between).copied().unwrap_or_default());
            (offset, stretch) = (offset * pose, below);
            is_off |= is_absent(it.ecs, between) || stretch.is_zero();
            bones.insert(between, Bone { model_entity: it.entity, volume: self.volume, joint: None, is_direct: false });
        }
        if !is_off && stretch.is_mirrored() != self.skeleton.is_mirrored {
            it.world.set_tree(self.volume, self.skeleton.figure.tree(stretch.is_mirrored())?, None)?;
            (self.skeleton.is_mirrored, is_cut) = (stretch.is_mirrored(), true);
            self.is_on.fill(true);
        }
        let read = self.read_bones(it, bones)?;
        if is_off {
            return it.world.set_enabled(self.volume, false);
        }

        let scale = stretch.scale();
        it.world.set_scale(self.volume, scale.max_element())?;
        if !stretch.is_even() {
            it.warn(
                Fault::UnevenScale,
                format_args!("a skeleton cannot take the uneven scale {scale}, and takes the largest"),
            );
        }
        it.world.set_offset(self.volume, offset)?;
        self.pose(it, &read, is_cut || read.has_new_limb, bones)?;
        self.is_swept = wanted.swept;
        it.world.set_groups(self.volume, wanted.groups)?;
        it.world.set_swept(self.volume, wanted.swept)?;
        it.world.set_enabled(self.volume, wanted.enabled || it.is_blinking)
    }

    /// Gives the tree the poses that its bones have not given it themselves, unless a move poses it.
    fn pose(&mut self, it: &mut Refreshed<'_>, read: &Read, mut is_cut: bool, bones: &mut Bones) -> Result<(), Error> {
        let was_held = match bones.posing(self.volume) {
            Some(Posing::ByMove) => return Ok(()),
            Some(Posing::Held { bones: held, cuts }) => {
                let now = self.bones().iter().map(|bone| it.ecs.get::<Transform>((*bone)?));
                let stays = |held: &Vec<Transform>| {
                    held.iter().zip(now).all(|(held, now)| now.is_none_or(|now| is_unmoved(held, now)))
                };
                if !is_cut && held.as_ref().is_some_and(stays) {
                    return Ok(());
                }
                is_cut |= cuts;
                bones.set_posing(self.volume, None);
                true
            }
            None => false,
        };
        let was_scaled = std::mem::replace(&mut self.is_scaled, read.is_scaled());
        if is_cut {
            it.world.teleport_tree(self.volume, &read.poses)?;
        }
        if self.is_scaled || (!is_cut && (was_scaled || was_held || it.world.is_enabled(self.volume) == Some(false))) {
            it.world.pose_scaled_tree(self.volume, &read.poses, &read.scales)?;
        }
        Ok(())
    }

    /// Switches each limb on or off by the state of its bone.
    fn read_bones(&mut self, it: &mut Refreshed<'_>, bones: &mut Bones) -> Result<Read, Error> {
        let tree = self.skeleton.figure.model.tree();
        let (poses, scales) = tree.nodes().map(|node| (self.skeleton.rest(node), Vec3::ONE)).unzip();
        let (mut read, mut found) = (Read { poses, scales, has_new_limb: false }, Vec::new());
        for node in tree.nodes() {
            let mut is_sound = !self.was_bound[node.index()];
            if let Some(bone) = self.bone(node) {
                let transform = it.ecs.get::<Transform>(bone).copied().unwrap_or_default();
                // Games hide a limb by scaling it to nothing.
                let local = self.skeleton.local(node, &transform).filter(|it| it.1 != Vec3::ZERO);
                let local = local.filter(|_| !is_absent(it.ecs, bone));
                if let Some(local) = local {
                    (read.poses[node.index()], read.scales[node.index()]) = local;
                }
                is_sound = local.is_some();
                found.push((bone, node, is_sound));
                if !transform.is_finite() {
                    let bone = Label(bone, it.ecs.get::<Name>(bone));
                    let effect = "That limb touches nothing until it is mended";
                    it.warn(Fault::Bone, format_args!("the Transform of its bone {bone} is not finite. {effect}"));
                }
            }
            let is_on = is_sound && tree.parent(node).is_none_or(|parent| self.is_on[parent.index()]);
            if std::mem::replace(&mut self.is_on[node.index()], is_on) != is_on {
                it.world.set_part_enabled(self.volume, node, is_on)?;
                read.has_new_limb |= is_on;
            }
        }
        let is_scaled = read.is_scaled();
        for (entity, node, is_sound) in found {
            let (joint, is_direct) = (Some((self.skeleton.clone(), node)), is_sound && !is_scaled);
            bones.insert(entity, Bone { model_entity: it.entity, volume: self.volume, joint, is_direct });
        }
        Ok(read)
    }
}

impl Read {
    fn is_scaled(&self) -> bool {
        self.scales.iter().any(|&scale| scale != Vec3::ONE)
    }
}
