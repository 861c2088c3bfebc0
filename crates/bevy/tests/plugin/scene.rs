//! Stands in for `bevy_gltf`, which needs a later Rust than the workspace does: it makes the same entities and clips.

use std::time::{Duration, Instant};

use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy_camera::visibility::Visibility;
use bevy_hitmask::HitModelAsset;
use gltf::animation::util::ReadOutputs;

use crate::game::*;

fn open(file: &str) -> gltf::Gltf {
    gltf::Gltf::from_slice(&std::fs::read(format!("{MODELS}/{file}")).unwrap()).unwrap()
}

/// Loads a model through the asset server, and waits until that has worked or failed.
pub fn load(game: &mut Game, file: &str) -> Handle<HitModelAsset> {
    let handle = game.resource::<AssetServer>().load(file.to_owned());
    wait_until(game, |game| !game.resource::<AssetServer>().load_state(&handle).is_loading());
    handle
}

pub fn wait_for<A: Asset>(game: &mut Game, asset: &Handle<A>) {
    wait_until(game, |game| game.resource::<Assets<A>>().contains(asset));
}

#[track_caller]
pub fn wait_until(game: &mut Game, is_done: impl Fn(&Game) -> bool) {
    let start = Instant::now();
    while !is_done(game) {
        assert!(start.elapsed() < Duration::from_secs(60), "it never loads");
        game.app.update();
    }
}

/// Spawns the file's scene under the parent: one entity for the scene, one for each node, and one for each mesh.
pub fn spawn_scene(world: &mut World, file: &str, parent: Entity) {
    let scene = world.spawn((Name::new("Scene"), Transform::IDENTITY, Visibility::default(), ChildOf(parent))).id();
    for node in open(file).scenes().next().unwrap().nodes() {
        spawn_node(world, &node, scene);
    }
}

fn spawn_node(world: &mut World, node: &gltf::Node<'_>, parent: Entity) {
    let (translation, rotation, scale) = node.transform().decomposed();
    let transform =
        Transform { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() };
    let name = Name::new(node.name().map_or_else(|| format!("GltfNode{}", node.index()), str::to_owned));
    let entity = world.spawn((name, transform, Visibility::default(), ChildOf(parent))).id();
    if node.mesh().is_some() {
        world.spawn((Name::new("Mesh"), Transform::IDENTITY, Visibility::default(), ChildOf(entity)));
    }
    node.children().for_each(|child| spawn_node(world, &child, entity));
}

/// An enemy with the soldier's model and scene, which has been through a step.
pub fn spawn_soldier(game: &mut Game, with: impl Bundle) -> Entity {
    let model = load(game, "soldier.glb");
    let soldier = game.add((HitModel::new(model, ENEMY), with));
    spawn_scene(game, "soldier.glb", soldier);
    game.frame();
    soldier
}

/// The entity and all under it.
pub fn family(world: &World, top: Entity) -> Vec<Entity> {
    let children = world.get::<Children>(top).into_iter().flatten();
    [top].into_iter().chain(children.flat_map(|&child| family(world, child))).collect()
}

pub fn named(world: &World, top: Entity, name: &str) -> Entity {
    family(world, top).into_iter().find(|&it| world.get::<Name>(it).is_some_and(|it| it.as_str() == name)).unwrap()
}

/// The translations and rotations of the file's first animation.
pub fn first_clip(file: &str) -> AnimationClip {
    let (file, mut clip) = (open(file), AnimationClip::default());
    for channel in file.animations().next().unwrap().channels() {
        let target = AnimationTargetId::from_name(&Name::new(channel.target().node().name().unwrap().to_owned()));
        let reader = channel.reader(|_| file.blob.as_deref());
        let times = reader.read_inputs().unwrap();
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => {
                let curve = AnimatableKeyframeCurve::new(times.zip(keys.map(Vec3::from))).unwrap();
                clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::translation), curve));
            }
            ReadOutputs::Rotations(keys) => {
                let curve = AnimatableKeyframeCurve::new(times.zip(keys.into_f32().map(Quat::from_array))).unwrap();
                clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::rotation), curve));
            }
            _ => {}
        }
    }
    clip
}

/// Has `bevy_animation` play the clip once, on the named entities under this one.
pub fn play(game: &mut Game, top: Entity, clip: AnimationClip) {
    for entity in family(game, top) {
        if let Some(target) = game.get::<Name>(entity).map(AnimationTargetId::from_name) {
            game.insert(entity, (target, AnimatedBy(top)));
        }
    }
    let (graph, node) = AnimationGraph::from_clip(game.resource_mut::<Assets<AnimationClip>>().add(clip));
    let graph = game.resource_mut::<Assets<AnimationGraph>>().add(graph);
    game.insert(top, (AnimationGraphHandle(graph), AnimationPlayer::default()));
    // Bevy prepares a graph in the frame after the one that adds it.
    game.frames(2);
    game.edit::<AnimationPlayer>(top).play(node);
}
