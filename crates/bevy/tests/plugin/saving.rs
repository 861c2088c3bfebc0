//! The components in Bevy's saved scenes.

use bevy_ecs::entity::EntityHashMap;
use bevy_reflect::Reflect;
use bevy_world_serialization::prelude::*;
use bevy_world_serialization::serde::WorldDeserializer;
use serde::de::DeserializeSeed;

use crate::game::*;
use crate::scene::{load, named};

/// Every component and every shape. A knight's axe is about to strike a soldier's head.
fn build(game: &mut Game) -> Entity {
    let top = game.add((Name::new("top"), Transform::IDENTITY));
    let model = HitModel::new(load(game, "soldier.glb"), ENEMY).stopped_by(WALL);
    let hurtable = Hurtable::health(100.0).stun(0.3).recovery(0.5).part("Head", 3.0).shield("Hand.L");
    game.add((Name::new("soldier"), at(1.0, 0.0, 0.0), model, hurtable, HitTimeScale(0.5), ChildOf(top)));
    let knight = game.add((Name::new("knight"), Hurtable::default(), Teleport, ChildOf(top)));
    let axe =
        game.add((Name::new("axe"), at(1.0, 1.0, 0.0), arrow().at(Vec3::Y * 0.69), OwnedBy(knight), ChildOf(top)));
    game.insert(knight, Move::new(1.0).speed(2.0).tag(3).window(0.1..0.2, axe, Attack::new(10.0).stun(0.1).tag(4)));

    let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let shapes: [HitShape; 7] = [
        Capsule3d::new(1.0, 2.0).into(),
        Cuboid::new(1.0, 2.0, 3.0).into(),
        Cylinder::new(1.0, 2.0).into(),
        Cone::new(1.0, 2.0).into(),
        InfinitePlane3d::new(Vec3::Y).into(),
        HitShape::Hull(corners.clone()),
        HitShape::Mesh { vertices: corners, triangles: vec![[0, 1, 2]], filled: false },
    ];
    let attack = Attack::new(2.0).against(ENEMY).max_targets(3).rehit_every(0.5).interruptible(0.1);
    game.spawn_batch(shapes.map(|shape| (Hitbox::new(shape, WALL).disabled(), attack, ChildOf(top))));
    top
}

fn game() -> Game {
    let mut game = Game::new();
    game.app.register_type::<(Name, Transform, ChildOf, Children)>();
    game
}

fn save(game: &Game, top: Entity) -> String {
    let registry = game.resource::<AppTypeRegistry>().read();
    let entities = crate::scene::family(game, top).into_iter();
    let builder = DynamicWorldBuilder::from_world(game, &registry).deny_component::<GlobalTransform>();
    builder.deny_component::<TransformTreeChanged>().extract_entities(entities).build().serialize(&registry).unwrap()
}

/// Gives the entity at the top.
fn open(game: &mut Game, text: &str) -> Entity {
    let (registry, mut assets) = (game.resource::<AppTypeRegistry>().clone(), game.resource::<AssetServer>().clone());
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    let mut entities = EntityHashMap::default();
    scene.write_to_world(game, &mut entities).unwrap();
    entities.values().copied().find(|&it| game.get::<ChildOf>(it).is_none()).unwrap()
}

#[track_caller]
fn assert_opens_whole(text: &str) {
    let (mut original, mut loaded) = (game(), game());
    let _model = load(&mut loaded, "soldier.glb");
    // So that no entity keeps its id by chance.
    loaded.spawn_batch([(); 50]);
    let tops = (build(&mut original), open(&mut loaded, text));
    let (expected, found) = (crate::scene::family(&original, tops.0), crate::scene::family(&loaded, tops.1));
    assert_eq!(expected.len(), found.len());
    for (a, b) in expected.into_iter().zip(found) {
        assert_eq!(original.get::<Hitbox>(a), loaded.get(b));
        assert_eq!(original.get::<Hurtable>(a), loaded.get(b));
        assert_eq!(original.get::<Attack>(a), loaded.get(b));
        assert_eq!(original.get::<HitTimeScale>(a), loaded.get(b));
    }

    let frames = loaded.frames(10);
    let ([hit], []) = (&frames.hits[..], &frames.warnings[..]) else { panic!("{frames:?}") };
    let [soldier, knight, axe] = ["soldier", "knight", "axe"].map(|name| named(&loaded, tops.1, name));
    assert_eq!((hit.victim, hit.owner, hit.weapon, hit.damage, hit.tag), (soldier, knight, axe, 30.0, 4));
}

#[test]
fn a_saved_scene_opens_whole_and_fights_on() {
    let mut game = game();
    let top = build(&mut game);
    assert_opens_whole(&save(&game, top));
}

#[test]
fn a_loaded_entity_does_not_sweep_from_the_origin() {
    /// Like a mesh, it brings a default `Transform`. It is loaded first, since a scene is in the order of type paths.
    #[derive(Component, Reflect)]
    #[reflect(Component)]
    #[require(Transform)]
    #[type_path = "a"]
    struct Look;

    let [mut saved, mut loaded] = [game(), game()];
    saved.app.register_type::<Look>();
    loaded.app.register_type::<Look>();
    let top = saved.add((Look, at(10.0, 0.0, 0.0), arrow()));
    saved.add((Look, at(0.0, 0.0, 10.0), arrow(), Teleport, ChildOf(top)));

    loaded.add((at(5.0, 0.0, 0.0), enemy()));
    loaded.add((at(10.0, 0.0, 5.0), enemy()));
    open(&mut loaded, &save(&saved, top));
    loaded.frame().assert_quiet();
}

/// Games keep such files, so this one must never be edited to make the test pass.
#[test]
fn a_scene_that_the_first_release_of_the_plugin_saved_opens_whole() {
    assert_opens_whole(include_str!("saved.scn.ron"));
}

/// A boxer with a move playing and another queued, and his victim, who also stands in a fire and on a trap.
fn build_fight(game: &mut Game) -> Entity {
    let top = game.add((Name::new("top"), Transform::IDENTITY));
    let frames = game.resource::<AssetServer>().load("boxer.aseprite");
    crate::scene::wait_for(game, &frames);
    let boxer = (HitSprite::new(frames, ENEMY, WEAPON, WALL), Hurtable::health(100.0).stun(0.11).recovery(0.2));
    let [sweep, jab] =
        [("sweep", 7.0), ("jab", 3.0)].map(|(name, it)| Move::of(name).striking([Attack::new(it).hit_stop(0.05)]));
    game.add((Name::new("left"), boxer.clone(), sweep, QueuedMove::new(jab), HitTeam(1), HitLag(0), ChildOf(top)));
    game.add((Name::new("right"), at(45.0, 0.0, 0.0), boxer, ChildOf(top)));
    let coal = Hitbox::new(Circle::new(5.0), WEAPON);
    game.add((at(55.0, 20.0, 0.0), coal.clone(), Attack::new(1.0).stun(0.0).rehit_every(0.33), ChildOf(top)));
    game.add((at(55.0, 20.0, 0.0), coal, Attack::new(20.0).stun(0.0).max_targets(1), ChildOf(top)));
    top
}

/// Plays that fight for so many frames. It must go on from a scene of then, or from the `stored` one, as it does itself.
fn assert_fight_goes_on(saved_at: u32, stored: Option<&str>) {
    let watch = |game: &mut Game, top: Entity| {
        let right = named(game, top, "right");
        let frame = |_| (game.frame().warnings, game.get::<Hurtable>(right).map(|it| (it.health, it.phase())));
        (0..60).map(frame).collect::<Vec<_>>()
    };
    let (mut original, mut loaded) = (game(), game());
    let top = build_fight(&mut original);
    original.frames(saved_at);
    let text = save(&original, top);
    let held = loaded.resource::<AssetServer>().load::<bevy_hitmask::HitSpriteAsset>("boxer.aseprite");
    crate::scene::wait_for(&mut loaded, &held);
    let opened = open(&mut loaded, stored.unwrap_or(&text));
    assert_eq!(watch(&mut loaded, opened), watch(&mut original, top), "saved at frame {saved_at}");
}

#[test]
fn a_fight_that_is_saved_at_any_frame_goes_on_as_it_would_have() {
    [0, 1, 5, 8, 10, 12, 20, 31, 33, 36].into_iter().for_each(|frame| assert_fight_goes_on(frame, None));
}

/// Games keep such files, so this one must never be edited to make the test pass.
#[test]
fn a_fight_that_the_second_release_saved_goes_on_as_it_would_have() {
    assert_fight_goes_on(12, Some(include_str!("fight.scn.ron")));
}

#[test]
fn a_quick_load_takes_the_living_back_in_their_move_with_no_sweep() {
    let mut game = crate::fencer::animated(false, 60);
    game.app.register_type::<(Transform, ChildOf, Children)>();
    let [first, second] = [60.0, 85.0].map(|degrees| game.add(post(degrees)));
    let fencer = crate::fencer::Fencer::new(&mut game, crate::fencer::STEADY);
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
    assert_eq!(game.frames(24).victims(), [first]);
    let entities = [first, second, fencer.knight, fencer.arm, fencer.sword];
    let registry = game.resource::<AppTypeRegistry>().clone();
    let saved = DynamicWorldBuilder::from_world(&game, &registry.read()).extract_entities(entities.into_iter()).build();
    for frames in [10, 60, 3] {
        game.frames(frames);
        game.insert(fencer.knight, (at(0.0, 0.0, -9.0), Teleport));
        game.frame();
        saved.write_to_world(&mut game, &mut entities.map(|it| (it, it)).into_iter().collect()).unwrap();
        let after = game.frames(7);
        assert_eq!(
            (after.victims(), after.found_by(fencer.sword), after.warnings.len()),
            (vec![second], vec![second], 0)
        );
    }
}

#[test]
fn a_prefab_with_hitboxes_can_be_spawned() {
    let (mut game, mut prefab) = (game(), WorldAsset::new(World::new()));
    game.app.register_type::<(GlobalTransform, TransformTreeChanged)>();
    prefab.world.spawn((enemy(), Hurtable::health(5.0), Move::new(1.0), HitTeam(2)));
    prefab.world.spawn((arrow(), Attack::new(1.0)));
    let registry = game.resource::<AppTypeRegistry>().clone();
    prefab.write_to_world_with(&mut game, &mut EntityHashMap::default(), &registry).unwrap();
    assert_eq!(game.frame().hits.len(), 1);
}
