//! A model that Bevy loads and animates is hit where the library, playing the same clip by itself, is hit.

use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_hitmask::prelude::*;
use bevy_hitmask::{HitModelAsset, hitmask};

groups! { ENEMY = 0 }

const SECONDS_IN: f32 = 0.4;

/// An app with no window, in which the model stands paused in its first clip.
fn posed_in_bevy(folder: &str, file: &'static str) -> (App, hitmask::import::Model) {
    let no_renderer =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let plugins = DefaultPlugins.set(AssetPlugin { file_path: folder.into(), ..default() }).set(no_renderer);
    let mut app = App::new();
    app.add_plugins((plugins.disable::<WinitPlugin>().disable::<LogPlugin>(), HitmaskPlugin::default())).finish();

    let assets = app.world().resource::<AssetServer>().clone();
    let model: Handle<HitModelAsset> = assets.load(file);
    // Each label that is asked for before the file has loaded reads it again, and so spawns its scene again.
    let whole: Handle<Gltf> = assets.load(file);
    while !assets.is_loaded_with_dependencies(&whole) {
        assert!(!assets.load_state(&whole).is_failed());
        app.update();
    }
    let whole = app.world().resource::<Assets<Gltf>>().get(&whole).unwrap();
    let (graph, node) = AnimationGraph::from_clip(whole.animations[0].clone());
    let scene = WorldAssetRoot(whole.scenes[0].clone());
    app.world_mut().spawn((scene, HitModel::new(model.clone(), ENEMY)));

    let mut players = app.world_mut().query::<(Entity, &mut AnimationPlayer)>();
    while !assets.is_loaded(&model) || players.iter(app.world()).next().is_none() {
        assert!(!assets.load_state(&model).is_failed());
        app.update();
    }
    let (entity, mut player) = players.single_mut(app.world_mut()).unwrap();
    player.play(node).seek_to(SECONDS_IN).pause();
    app.world_mut().entity_mut(entity).insert(AnimationGraphHandle(assets.add(graph)));
    (0..5).for_each(|_| app.update());
    let model = app.world().resource::<Assets<HitModelAsset>>().get(&model).unwrap().model().clone();
    (app, model)
}

fn assert_hit_as_in_the_library(app: &mut App, model: &hitmask::import::Model, time: f32, height: f32) {
    let mut world = hitmask::HitWorld::inline();
    let (_, [body]) =
        world.spawn_with(hitmask::Actor::kinematic(), [hitmask::Volume::tree(model.tree(), ENEMY)]).unwrap();
    let mut poses = Vec::new();
    model.clips()[0].sample(time, &mut poses);
    world.pose_tree(body, &poses).unwrap();
    world.step(0.0).unwrap();

    let mut hits = 0;
    for (x, y) in (-20..20).flat_map(|x| (0..40).map(move |y| (x as f32, y as f32))) {
        let ray = Ray3d::new(Vec3::new(x + 0.37, y + 0.37, 80.0) * height / 40.0, Dir3::NEG_Z);
        let ask = move |query: HitQuery| query.ray(ray, 9.0 * height, ENEMY).nearest().unwrap();
        let found = app.world_mut().run_system_once(ask).unwrap().map(|hit| hit.distance);
        let expected = world.search(&hitmask::Query::ray(ray.origin, *ray.direction, 9.0 * height, ENEMY)).nearest();
        match (found, expected.unwrap().map(|hit| hit.distance)) {
            (Some(found), Some(expected)) if (found - expected).abs() < 0.005 * height => hits += 1,
            (found, expected) => assert_eq!(found, expected, "at {x}, {y}"),
        }
    }
    assert!(hits > 50, "it is hit by only {hits} rays");
}

#[test]
fn proxies_and_fitted_bounds_follow_the_scene_that_bevy_spawns() {
    for file in ["soldier.glb", "dummy.glb"] {
        let (mut app, model) = posed_in_bevy("../../crates/import/tests/models", file);
        assert_hit_as_in_the_library(&mut app, &model, SECONDS_IN, 1.9);
    }
}

/// The plugin's bake of the clip that Bevy has loaded, on the scene that Bevy has spawned, beside the importer's clip.
#[test]
fn a_move_of_a_clip_that_bevy_loads_is_hit_and_drawn_as_the_library_plays_it() {
    for file in ["soldier.glb", "dummy.glb"] {
        let (mut app, model) = posed_in_bevy("../../crates/import/tests/models", file);
        let world = app.world_mut();
        let clip = world.resource::<AssetServer>().load(GltfAssetLabel::Animation(0).from_asset(file));
        let figure = world.query_filtered::<Entity, With<HitModel>>().single(world).unwrap();
        world.query::<&mut AnimationPlayer>().single_mut(world).unwrap().stop_all();
        world.entity_mut(figure).insert(Move::of(clip));
        world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(90)));
        (0..7).for_each(|_| app.update());

        let ask = move |hits: HitQuery| (hits.move_time(figure).unwrap(), hits.bone(figure, "Hand.R").unwrap());
        let (time, hand) = app.world_mut().run_system_once(ask).unwrap();
        let mut poses = Vec::new();
        model.clips()[0].sample(time, &mut poses);
        let expected = model.frames(&poses)[model.tree().find("Hand.R").unwrap().index()].translation;
        assert!(
            time > 0.6 && app.world().get::<GlobalTransform>(hand).unwrap().translation().distance(expected) < 1e-3
        );
        assert_hit_as_in_the_library(&mut app, &model, time, 1.9);
    }
}
