//! Model files as games really have them: beside `.meta` files, reloaded, and with several scenes.

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, LoadContext};
use bevy_camera::visibility::Visibility;
use bevy_hitmask::hitmask::import::{Importer, SceneGraph, SceneMesh, SceneNode};
use bevy_hitmask::{HitModelAsset, HitModelFit, HitModelSettings};
use bevy_reflect::TypePath;
use bevy_world_serialization::prelude::*;
use tempfile::TempDir;

use crate::game::*;
use crate::scene::*;

/// Like Bevy's glTF loader, it claims the extension and gives labelled assets.
#[derive(TypePath)]
#[type_path = "tests"]
struct OtherLoader;

#[derive(Asset, TypePath)]
struct Length(usize);

impl AssetLoader for OtherLoader {
    type Asset = Length;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Length> {
        let length = reader.read_to_end(&mut Vec::new()).await?;
        context.add_labeled_asset("Part", Length(length));
        Ok(Length(length))
    }

    fn extensions(&self) -> &[&str] {
        &["glb"]
    }
}

fn game_with(files: &[(&str, &[u8])]) -> (Game, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut game = Game::build(HitmaskPlugin::default().report(WEAPON, ENEMY), folder.path().to_str().unwrap(), ());
    game.app.init_asset::<Length>().register_asset_loader(OtherLoader);
    (game, folder)
}

fn bytes_of(file: &str) -> Vec<u8> {
    std::fs::read(format!("{MODELS}/{file}")).unwrap()
}

/// A glTF file whose one mesh is a triangle about the origin, facing Z.
fn gltf(body: &str) -> Vec<u8> {
    let buffer = "data:application/octet-stream;base64,AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA";
    let accessor =
        r#"{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}"#;
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "buffers": [{{"uri": "{buffer}", "byteLength": 36}}], "accessors": [{accessor}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], {body}}}"#
    ).into()
}

fn walls(game: &mut Game, places: &[f32]) -> Vec<bool> {
    game.frame().assert_quiet();
    let is_at = |game: &mut Game, x| {
        game.ask(move |it| it.ray(Ray3d::new(Vec3::new(x, 0.0, 9.0), Dir3::NEG_Z), 99.0, WALL).any().unwrap())
    };
    places.iter().map(|&x| is_at(game, x)).collect()
}

#[test]
fn a_file_whose_meta_file_names_another_loader_loads_with_its_settings() {
    let meta = br#"(meta_format_version: "1.0", asset: Load(loader: "tests::OtherLoader", settings: ()))"#;
    let dummy = bytes_of("dummy.glb");
    let (mut game, _folder) = game_with(&[
        ("a.glb", &dummy),
        ("a.glb.meta", meta),
        ("b.glb", &dummy),
        ("b.glb.meta", meta),
        ("c.glb", &dummy),
    ]);
    let (server, mut settings) = (game.resource::<AssetServer>().clone(), HitModelSettings::default());
    settings.fit = HitModelFit::None;
    let handles = [server.load("a.glb"), settings.clone().load(&server, "b.glb"), settings.load(&server, "c.glb")];
    game.add(HitModel::new(handles[0].clone(), ENEMY));
    let is_fitted = handles.map(|handle| {
        wait_for(&mut game, &handle);
        game.resource::<Assets<HitModelAsset>>().get(&handle).unwrap().model().tree().parts().count() > 5
    });
    assert_eq!(is_fitted, [true, false, false]);
}

#[test]
fn a_reload_reaches_both_the_model_and_what_another_loader_made_of_its_file() {
    let (mut game, folder) = game_with(&[("a.glb", &bytes_of("soldier.glb"))]);
    let (model, part) = (load(&mut game, "a.glb"), game.resource::<AssetServer>().load::<Length>("a.glb#Part"));
    wait_for(&mut game, &part);
    game.frames(5);
    std::fs::copy(format!("{MODELS}/projectiles.glb"), folder.path().join("a.glb")).unwrap();
    game.resource::<AssetServer>().reload("a.glb");
    let length = bytes_of("projectiles.glb").len();
    wait_until(&mut game, |game| game.resource::<Assets<Length>>().get(&part).unwrap().0 == length);
    assert_eq!(game.resource::<Assets<HitModelAsset>>().get(&model).unwrap().model().tree().find("Torso"), None);
}

#[test]
fn the_scene_that_is_spawned_is_hit_with_its_unnamed_nodes_and_not_its_mesh_entities() {
    let body = r#""scenes": [{"nodes": [0]}, {"nodes": [1]}], "nodes": [{"name": "Hall", "mesh": 0, "translation": [-9, 0, 0]},
        {"name": "Tower", "mesh": 0, "children": [2, 3]}, {"name": "Top", "mesh": 0, "translation": [4, 0, 0]}, {"name": "", "mesh": 0}]"#;
    let (mut game, _folder) = game_with(&[("a.gltf", &gltf(body))]);
    let model = load(&mut game, "a.gltf");
    game.frame();
    let level = game.add(HitModel::new(model, WALL));
    assert_eq!(walls(&mut game, &[-9.0, 0.0]), [true, false]);
    let tower = game.add((Name::new("Tower"), Transform::IDENTITY, ChildOf(level)));
    let [.., unnamed] = [("Top", 0.0), ("Top", 4.0), ("", 0.0)]
        .map(|(name, x)| game.add((Name::new(name), at(x, 0.0, 0.0), ChildOf(tower))));
    game.put(unnamed, 8.0, 0.0, 0.0);
    assert_eq!(walls(&mut game, &[-9.0, 0.0, 4.0, 8.0]), [false, true, true, true]);

    game.edit::<Transform>(tower).scale = Vec3::splat(3.0);
    assert_eq!(walls(&mut game, &[4.0, 12.0, 13.2, 24.0]), [false, true, true, true]);
    game.edit::<Transform>(tower).scale = Vec3::ONE;
    assert_eq!(walls(&mut game, &[4.0, 12.0]), [true, false]);

    let [coin, hand] = [enemy(), arrow()].map(|it| game.add((it, ChildOf(tower))));
    assert_eq!(game.frame().found_by(coin), [hand]);
}

#[test]
fn a_level_with_a_skinned_flag_is_scenery_and_a_figure_with_a_helmet_is_not() {
    let triangle = |size: f32| SceneMesh::new([Vec3::ZERO, Vec3::X * size, Vec3::Y * size], [[0, 1, 2]]);
    let is_scenery = |is_carried: bool| {
        let mut graph = SceneGraph::new("model");
        let bone = graph.add(None, SceneNode::new("Bone"));
        let skin = triangle(1.0).weights([[(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 3]);
        graph.add(None, SceneNode::new("Skin").mesh(skin).skin([(bone, Mat4::IDENTITY.to_cols_array())]));
        graph.add(is_carried.then_some(bone), SceneNode::new("Rigid").mesh(triangle(2.0)));
        Importer::new().import(&graph).unwrap().is_scenery()
    };
    assert_eq!([false, true].map(is_scenery), [true, false]);
}

#[test]
fn a_model_is_ready_once_for_each_scene_whose_proxies_never_show() {
    let mut game = Game::build(HitmaskPlugin::new(FixedPostUpdate), MODELS, ());
    let model = game.resource::<Assets<HitModelAsset>>().reserve_handle();
    let [early, late, bare] = [(); 3].map(|()| game.add(HitModel::new(model.clone(), ENEMY)));
    game.insert(late, WorldAssetRoot::default());
    spawn_scene(&mut game, "soldier.glb", early);
    game.frame();
    assert_eq!(family(&game, early).into_iter().filter(|&it| game.get(it) == Some(&Visibility::Hidden)).count(), 16);

    let imported = Importer::new().load(format!("{MODELS}/soldier.glb")).unwrap();
    game.resource_mut::<Assets<HitModelAsset>>().insert(&model, imported.into()).unwrap();
    assert_eq!(sorted(game.frames(4).ready), sorted([early, bare]));
    spawn_scene(&mut game, "soldier.glb", late);
    assert_eq!(game.frames(4).ready, [late]);
    game.entity_mut(early).despawn_children();
    spawn_scene(&mut game, "soldier.glb", early);
    let head = named(&game, late, "Head");
    game.add((Name::new("Hat"), ChildOf(head)));
    assert_eq!(game.frames(4).ready, [early]);
}
