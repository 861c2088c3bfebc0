//! Makes the library's clips of baked ones, and keeps both so that each is made once.

use std::sync::{Arc, Weak};

use bevy_animation::{AnimationClip, AnimationTargetId};
use bevy_asset::{AssetId, AssetServer};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitmask::{Clip, Error, Pose3};
use rustc_hash::FxHashMap;

use super::baking::{Baked, is_near};
use super::skeleton::Skeleton;
use crate::assets::Figure;

/// What a clip leaves to the game: whether the figure is mirrored, and the parts of its bones' `Transform`s that have
/// no keys. A bone with no entity is at rest.
#[derive(Clone)]
pub(crate) struct Unkeyed {
    is_mirrored: bool,
    bones: Vec<Option<Transform>>,
}

impl Unkeyed {
    pub fn read(ecs: &World, baked: &Baked, skeleton: &Skeleton, bones: &[Option<Entity>]) -> Self {
        let of_bone = |(place, channels): (usize, &super::baking::Channels)| {
            let transform = ecs.get::<Transform>((*bones.get(place)?)?).filter(|it| it.is_finite())?;
            Some(channels.take(&Transform::IDENTITY, transform))
        };
        Self { is_mirrored: skeleton.is_mirrored, bones: baked.channels.iter().enumerate().map(of_bone).collect() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Option<Transform>, &Option<Transform>)| match (a, b) {
            (Some(a), Some(b)) => a == b || is_near(a, b, 1e-4),
            _ => a == b,
        };
        self.is_mirrored == other.is_mirrored && self.bones.iter().zip(&other.bones).all(is_same)
    }
}

#[derive(Default)]
pub(crate) struct Bakery(FxHashMap<AssetId<AnimationClip>, Vec<Entry>>);

/// A clip, for the skeletons that have these targets.
struct Entry {
    targets: Vec<Option<AnimationTargetId>>,
    baked: Arc<Baked>,
    /// The last that was made for each figure, and for its mirror image.
    clips: Vec<(Weak<Figure>, Unkeyed, Clip)>,
}

impl Bakery {
    /// The clip has changed, or is gone.
    pub fn forget(&mut self, id: AssetId<AnimationClip>) {
        self.0.remove(&id);
    }

    pub fn bake(
        &mut self,
        ecs: &World,
        id: AssetId<AnimationClip>,
        clip: &AnimationClip,
        targets: Vec<Option<AnimationTargetId>>,
    ) -> Result<Arc<Baked>, String> {
        let entries = self.0.entry(id).or_default();
        if let Some(entry) = entries.iter().find(|entry| entry.targets == targets) {
            return Ok(entry.baked.clone());
        }
        let path = ecs.get_resource::<AssetServer>().and_then(|server| server.get_path(id));
        let baked = Arc::new(Baked::new(clip, path.map(|path| path.to_string()).unwrap_or_default(), &targets)?);
        entries.push(Entry { targets, baked: baked.clone(), clips: Vec::new() });
        Ok(baked)
    }

    pub fn clip(
        &mut self,
        id: AssetId<AnimationClip>,
        baked: &Arc<Baked>,
        skeleton: &Skeleton,
        unkeyed: &Unkeyed,
    ) -> Result<Clip, Error> {
        let entry = self.0.get_mut(&id).and_then(|entries| entries.iter_mut().find(|it| Arc::ptr_eq(&it.baked, baked)));
        let Some(Entry { clips, .. }) = entry else { return cast(baked, skeleton, unkeyed) };
        let figure = Arc::downgrade(&skeleton.figure);
        let is_its =
            |it: &(Weak<Figure>, Unkeyed, Clip)| it.0.ptr_eq(&figure) && it.1.is_mirrored == unkeyed.is_mirrored;
        if let Some((.., clip)) = clips.iter().find(|it| is_its(it) && it.1.is_same(unkeyed)) {
            return Ok(clip.clone());
        }
        let clip = cast(baked, skeleton, unkeyed)?;
        clips.retain(|it| !is_its(it) && it.0.strong_count() > 0);
        clips.push((figure, unkeyed.clone(), clip.clone()));
        Ok(clip)
    }
}

fn cast(baked: &Baked, skeleton: &Skeleton, unkeyed: &Unkeyed) -> Result<Clip, Error> {
    let tree = skeleton.figure.tree(skeleton.is_mirrored)?;
    let add_key = |clip: hitmask::ClipBuilder, (time, keyed): &(f32, Vec<Transform>)| {
        let of_node = |node: hitmask::NodeId| {
            let (channels, bone, rest) =
                (baked.channels[node.index()], unkeyed.bones[node.index()], skeleton.rest(node));
            let local = skeleton.local(node, &channels.take(&keyed[node.index()], &bone.unwrap_or_default()));
            let (pose, scale) = local.unwrap_or((rest, Vec3::ONE));
            let is_known = |is_keyed: bool| is_keyed || bone.is_some();
            let translation = if is_known(channels.translation) { pose.translation } else { rest.translation };
            let rotation = if is_known(channels.rotation) { pose.rotation } else { rest.rotation };
            (Pose3::from_parts(translation, rotation), if is_known(channels.scale) { scale } else { Vec3::ONE })
        };
        let (poses, scales): (Vec<_>, Vec<_>) = tree.nodes().map(of_node).unzip();
        clip.scaled_poses(*time, &poses, &scales)
    };
    baked.keys.iter().fold(Clip::builder(tree), add_key).duration(baked.duration).name(&baked.name).build()
}
