//! A model's objects as actors, and the collision names of other engines.

use hitmask_import::{CollisionNames, Level};
use hitmask_physics::Quat;
use hitmask_physics::rapier3d::geometry::SharedShape;

use super::*;

/// Cubes of side 1 with these names, two metres apart along X.
pub fn row(names: &[&str]) -> SceneGraph {
    graph(
        names
            .iter()
            .zip(0_u8..)
            .map(|(name, at)| (None, cube(name, Vec3::splat(0.5)).at(Vec3::X * 2.0 * f32::from(at)))),
    )
}

pub fn read(graph: &SceneGraph, names: CollisionNames) -> Model {
    Importer::new().names(names).import(graph).unwrap()
}

/// How the cube at each of `count` places of a row collides: `h`ollow, `f`illed or `-`.
pub fn collisions(target: &Target, count: u8) -> String {
    let kind = |at: Vec3| match (target.holds(at + Vec3::Y * 0.5), target.holds(at)) {
        (_, true) => 'f',
        (true, false) => 'h',
        (false, false) => '-',
    };
    (0..count).map(|at| kind(Vec3::X * 2.0 * f32::from(at))).collect()
}

fn spawned(model: &Model) -> Target {
    let mut world = HitWorld::inline();
    Level::spawn(&mut world, model, Vec3::ZERO, |object| Some(Actor::fixed().volume(object.volume(MODEL)?.solid())))
        .unwrap();
    Target(world)
}

fn solid(model: &Model) -> Target {
    let mut world = HitWorld::inline();
    world.spawn(Actor::fixed().volume(Volume::new(model.solid().unwrap(), MODEL))).unwrap();
    Target(world)
}

fn hidden(model: &Model) -> Vec<&str> {
    model.proxies().iter().map(|proxy| proxy.name.as_str()).collect()
}

#[test]
fn godots_suffixes_say_what_collides_in_the_tree_the_objects_and_the_solid() {
    let names = [
        "Wall-col",
        "Grass",
        "Stop-colonly",
        "Rock-convcolonly",
        "Ref-noimp",
        "Nav-navmesh",
        "Pot_ConvCol.001",
        "Protocol",
    ];
    let mut level = row(&names);
    level.add(4, cube("Under-col", Vec3::ONE));
    let model = read(&level, CollisionNames::Godot);
    assert_eq!(collisions(&Target::of(&model), 8), "h-hf--f-");
    assert_eq!(collisions(&spawned(&model), 8), "h-hf--f-");
    assert_eq!(collisions(&solid(&model), 8), "h-hh--h-");
    assert_eq!(hidden(&model), ["Stop-colonly", "Rock-convcolonly"]);
    let untested: Vec<Vec<_>> = model.warnings().iter().map(|warning| warning.nodes().collect()).collect();
    assert_eq!(untested, [&["Grass", "Protocol"][..], &["Ref-noimp", "Nav-navmesh", "Under-col"]]);
}

#[test]
fn unreals_colliders_stand_for_the_mesh_that_they_name() {
    let names = [
        "Crate_01",
        "UBX_Crate_01_00",
        "USP_Crate_01",
        "UCP_Crate_01_02.001",
        "UCX_Crate_01_03",
        "Floor",
        "UBX_Lost_00",
    ];
    let model = read(&row(&names), CollisionNames::Unreal);
    let target = Target::of(&model);
    assert_eq!((collisions(&target, 7), collisions(&spawned(&model), 7)), ("-ffffhf".into(), "-ffffhf".into()));
    assert_eq!(collisions(&solid(&model), 7), "-hhhhhh");
    for (x, is_round) in [(2.0, false), (4.0, true), (6.0, true), (8.0, false)] {
        assert_eq!(target.parts(Vec3::X * x), ["Crate_01"]);
        assert_eq!(target.holds([x + 0.45, 0.45, 0.45]), !is_round, "{x}");
    }
    assert_eq!(hidden(&model), [&names[1..5], &names[6..]].concat());
    assert_eq!(warned(&model), [(WarningKind::EngineName, "UBX_Lost_00")]);
}

#[test]
fn without_the_option_an_engines_names_change_nothing_but_a_warning_points_to_it() {
    for (name, option) in [("Wall-colonly", "--names godot"), ("UCX_Wall_00", "--names unreal")] {
        let model = Importer::new().import(&row(&["Wall", name])).unwrap();
        assert_eq!((collisions(&Target::of(&model), 2), hidden(&model)), ("hh".into(), vec![]));
        assert_eq!(warned(&model)[0], (WarningKind::EngineName, name));
        assert!(model.warnings()[0].mend().contains(option));
    }
}

#[test]
fn proxies_work_beside_an_engines_names() {
    let model = read(&row(&["Wall-col", "ABV BnN Lava"]), CollisionNames::Godot);
    assert_eq!((collisions(&Target::of(&model), 2), warned(&model)), ("hf".into(), vec![]));
}

#[test]
fn a_hull_of_any_points_holds_their_middle_or_is_warned_of() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..2000 {
        let half = Vec3::from_array([0; 3].map(|_| rng.choice([0.0, 1e-20, 1e-6, 1e-3, 1.0, 1.0, 1.0, 50.0]).unwrap()));
        let turn = Quat::from_scaled_axis(Vec3::new(rng.f32(), rng.f32(), 0.0) * f32::from(rng.u8(..3)));
        // Points on a coarse grid repeat, and lie in lines and planes.
        let (cells, count) = (rng.choice([2, 3, 200]).unwrap(), rng.usize(1..40));
        let mut point =
            || turn * (half * Vec3::from_array([0; 3].map(|_| f32::from(rng.u8(..cells)) / f32::from(cells))));
        let points: Vec<_> = (0..count).map(|_| point()).collect();
        let middle = points.iter().sum::<Vec3>() / count as f32;
        let model = read(
            &graph([(None, SceneNode::new("Odd-convcol").mesh(SceneMesh::new(points, [[0; 3]])))]),
            CollisionNames::Godot,
        );
        let is_warned = warned(&model).contains(&(WarningKind::ZeroSized, "Odd-convcol"));
        assert!(is_warned || Target::of(&model).holds(middle), "case {case}: {half}");
        assert!(!is_warned || half.max_element() < 1e-3 || count < 20, "case {case}: {half}");
    }
}

#[cfg(feature = "gltf")]
#[test]
fn the_engines_sample_files_are_read_by_their_names() {
    for (file, names, expected) in
        [("godot-names.gltf", CollisionNames::Godot, "h-hf--"), ("unreal-names.gltf", CollisionNames::Unreal, "-ffff-")]
    {
        let model = Importer::new().names(names).load(sample("faults").join(file)).unwrap();
        assert_eq!(collisions(&Target::of(&model), 6), expected);
    }
}

#[test]
fn the_game_chooses_what_each_object_becomes_and_finds_it_by_name() {
    let mut level = row(&["Wall", "Pool", "Decoration"]);
    let lava = level.add(None, SceneNode::new("Lava").at(Vec3::X * 6.0));
    level.add(lava, cube("ABV SnN", Vec3::splat(0.5)));
    level.add(lava, cube("Glow", Vec3::splat(0.7)));
    level.add(lava, SceneNode::new("Start").at(Vec3::Y));
    let model = Importer::new().import(&level).unwrap();
    let mut world = HitWorld::inline();
    let level = Level::spawn(&mut world, &model, Vec3::ZERO, |object| {
        let volume = match object.name() {
            "Decoration" => None,
            "Pool" => Some(Volume::new(SharedShape::convex_hull(object.vertices())?, MODEL)),
            _ => object.volume(MODEL),
        };
        Some(Actor::fixed().volume(volume?))
    });
    let level = level.unwrap();
    assert_eq!(level.actors().map(|(name, _)| name).collect::<Vec<_>>(), ["Wall", "Pool", "Lava"]);
    let pool = level.actor("Pool").unwrap();
    assert_eq!(
        (level.name(pool), world.position(pool), level.actor("Glow")),
        (Some("Pool"), Some(Vec3::X * 2.0), None)
    );
    assert_eq!(collisions(&Target(world), 4), "hf-f");
    let start = model.objects().pop().unwrap();
    assert_eq!((start.name(), start.pose().translation), ("Start", Vec3::new(6.0, 1.0, 0.0)));
}

#[test]
fn objects_are_placed_by_their_parents_and_the_origin_with_scale_baked_in() {
    let room = SceneNode::new("Room").at(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)).scale(Vec3::splat(2.0));
    let model = import([(None, room), (Some(0), cube("Bench", [1.0, 0.1, 0.2]).at(Vec3::X * 3.0))]);
    let mut world = HitWorld::inline();
    Level::spawn(&mut world, &model, Vec3::Y * 10.0, |object| Some(Actor::fixed().volume(object.volume(MODEL)?)))
        .unwrap();
    let target = Target(world);
    assert!(target.holds([0.0, 10.0, -8.0]) && target.holds([0.4, 10.0, -6.0]) && !target.holds([0.0, 10.0, -6.0]));
}

#[test]
fn a_level_that_the_world_refuses_names_the_object_and_leaves_nothing() {
    let model = Importer::new().import(&row(&["Good", "Bad"])).unwrap();
    let mut world = HitWorld::inline();
    let radius = |name: &str| if name == "Bad" { -1.0 } else { 1.0 };
    let result = Level::spawn(&mut world, &model, Vec3::ZERO, |it| {
        Some(Actor::fixed().volume(Volume::sphere(radius(it.name()), MODEL)))
    });
    assert!(result.unwrap_err().to_string().contains("\"Bad\""));
    assert!(!Target(world).holds(Vec3::ZERO));
}

#[cfg(feature = "gltf")]
#[test]
fn a_mesh_that_an_optimiser_moved_to_a_nameless_child_is_still_its_parents() {
    let mut document = super::gltf::square();
    document["nodes"] =
        serde_json::json!([{ "name": "Door-col", "children": [1] }, { "mesh": 0, "translation": [5, 0, 0] }]);
    let file = super::gltf::glb(&document, &super::gltf::buffer());
    let model = Importer::new().names(CollisionNames::Godot).load_bytes("door.glb", &file).unwrap();
    let [door] = &model.objects()[..] else { panic!("{:?}", model.objects()) };
    assert_eq!((door.name(), door.vertices()[0]), ("Door-col", Vec3::X * 5.0));
    assert!(spawned(&model).holds([5.5, 0.5, 0.0]));
}
