//! Names, and what a box becomes.

use std::f32::consts::FRAC_PI_2;

use hitmask_import::{ProblemKind, limits};
use hitmask_physics::{Propagation, Quat};

use super::*;

fn under_part(proxy: SceneNode) -> Target {
    Target::of(&import([(None, SceneNode::new("Part")), (Some(0), proxy)]))
}

#[test]
fn a_proxy_is_abv_a_separator_three_letters_and_anything_in_any_case() {
    let proxies = |name: &str| import([(None, cube(name, Vec3::ONE))]).proxies().len();
    for name in ["ABV SnN My Sphere", "ABV BnT.001", "abv_cnc001", "aBv LNo", "ABV BnNé", "Set:Hero:ABV_SnN"] {
        assert_eq!(proxies(name), 1, "{name}");
    }
    for name in [
        "ABVent",
        "ABV",
        "ABV Sn",
        "ABV-SnN",
        " ABV SnN",
        "ABV  SnN",
        "ABé SnN",
        "ABV S1N",
        "",
        "Hero:ABVent",
        "Hero ABV SnN",
    ] {
        assert_eq!(proxies(name), 0, "{name}");
    }
}

#[test]
fn each_letter_makes_its_shape_whichever_side_is_longest() {
    for [a, b, c] in
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(|o| o.map(|i| Vec3::AXES[i]))
    {
        let shape = |name| under_part(cube(name, a * 3.0 + b * 2.0 + c));
        let (sphere, capsule, cuboid, lozenge) =
            (shape("ABV SnN"), shape("ABV CnN"), shape("ABV BnN"), shape("ABV LnN"));
        [a, b, c].into_iter().for_each(|way| sphere.ends_at(way * 3.0));
        [a * 3.0, b * 2.0, c * 2.0].into_iter().for_each(|point| capsule.ends_at(point));
        for point in [a * 3.0, b * 2.0, c] {
            cuboid.ends_at(point);
            lozenge.ends_at(point);
        }
        let corner = a * 2.9 + b * 1.9 + c * 0.9;
        assert!(cuboid.holds(corner) && !lozenge.holds(corner) && lozenge.holds(a * 2.0 + b + c * 0.9));
    }
}

#[test]
fn a_capsule_from_a_cube_is_a_sphere() {
    let model = import([(None, cube("ABV CnN", Vec3::ONE).at(Quat::from_rotation_x(0.7)))]);
    assert!(matches!(model.tree().parts().next().unwrap().2.view(), ShapeView::Sphere { radius: 1.0 }));
}

#[test]
fn the_origin_of_a_box_makes_no_difference() {
    let target = under_part(SceneNode::new("ABV SnN").mesh(box_mesh([4.0, -1.0, -1.0], [6.0, 1.0, 1.0])));
    target.ends_at([6.0, 0.0, 0.0]);
    assert!(!target.holds([3.9, 0.0, 0.0]));
}

#[test]
fn a_half_space_lies_on_the_face_nearer_the_origin_and_is_solid_away_from_the_box() {
    // The box's span along Y and its scale, then a height that is solid and one just across the plane.
    let cases = [
        (0.0, 1.0, 1.0, -0.1, 0.1),
        (-1.0, 0.0, 1.0, 0.1, -0.1),
        (-1.0, 1.0, 1.0, -1.1, -0.9),
        (-1.0, 1.0, -1.0, 1.1, 0.9),
        (0.0, 0.0, 1.0, -0.1, 0.1),
    ];
    for (low, high, scale, solid, open) in cases {
        let mesh = box_mesh([-5.0, low, -5.0], [5.0, high, 5.0]);
        let target = under_part(SceneNode::new("ABV HnN").mesh(mesh).scale(Vec3::new(1.0, scale, 1.0)));
        assert!(target.holds([90.0, solid, 0.0]) && !target.holds([90.0, open, 0.0]), "{low} {high} {scale}");
    }
}

#[test]
fn a_box_is_measured_under_the_whole_chain_of_scales_mirrors_included() {
    let nodes = [
        (None, SceneNode::new("Armature").scale(Vec3::new(-0.01, 0.02, 0.01))),
        (Some(0), SceneNode::new("Bone").at(Vec3::X * 100.0).at(Quat::from_rotation_z(FRAC_PI_2))),
        (Some(1), cube("ABV CnN", [50.0, 10.0, 10.0]).at(Vec3::Y * -50.0)),
    ];
    let target = Target::of(&Importer::new().scale(2.0).import(&graph(nodes)).unwrap());
    assert_eq!(target.parts([-3.0, 1.99, 0.0]), ["Bone"]);
    assert!(!target.holds([-3.0, 2.01, 0.0]));
    target.ends_at([-3.2, 0.0, 0.0]);
}

#[test]
fn unions_nest_and_ignore_their_own_boxes_and_their_members_other_letters() {
    let model = import([
        (None, SceneNode::new("Hammer")),
        (Some(0), cube("ABV UnN", Vec3::ONE)),
        (Some(1), cube("ABV BtC", Vec3::ONE).at(Vec3::X * 5.0)),
        (Some(1), SceneNode::new("ABV Uxx").at(Vec3::Y * 5.0)),
        (Some(3), cube("ABV Sqq", Vec3::ONE)),
        (Some(0), cube("ABV SnN", Vec3::ONE).at(Vec3::Z * 5.0)),
    ]);
    let target = Target::of(&model);
    Vec3::AXES.into_iter().for_each(|way| assert_eq!(target.parts(way * 5.0), ["Hammer"]));
    assert!(!target.holds(Vec3::ZERO));
    assert_eq!(model.proxies().iter().map(|proxy| proxy.file_index).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
    assert_eq!((model.tree().nodes().len(), model.meshes().len()), (1, 0));
}

#[test]
fn a_proxy_with_no_parent_is_a_part_of_its_own() {
    assert_eq!(Target::of(&import([(None, cube("ABV BnN Zone", Vec3::ONE))])).parts(Vec3::ZERO), ["ABV BnN Zone"]);
}

#[test]
fn connection_t_guards_the_parents_mesh_and_not_its_children() {
    let target = Target::of(&import([
        (None, cube("Shield", Vec3::ONE)),
        (Some(0), cube("ABV BtO", [2.0, 0.5, 2.0])),
        (Some(0), SceneNode::new("Boss").at(Vec3::Y * 9.0)),
        (Some(2), cube("ABV SnN", Vec3::ONE)),
    ]));
    assert_eq!(target.parts(Vec3::X), ["Shield"]);
    assert_eq!(target.parts(Vec3::Y * 9.0), ["Boss"]);
    assert!(!target.holds(Vec3::Y) && !target.holds(Vec3::ZERO));
}

#[test]
fn a_stored_bound_is_scaled_with_its_node_and_overrides_proxies() {
    let node = SceneNode::new("Part").scale(Vec3::splat(2.0)).bound(Vec3::X, Shape::sphere(1.0), Propagation::None);
    let model = import([(None, node), (Some(0), cube("ABV XnN", Vec3::splat(9.0)))]);
    Target::of(&model).ends_at([4.0, 0.0, 0.0]);
    assert_eq!((model.proxies().len(), model.meshes().len()), (1, 0));
}

#[test]
fn every_fault_in_the_proxies_is_reported_at_once_with_its_file_and_node() {
    let faulty = ["ABV XnN", "ABV BxN", "ABV BnX", "ABV UnN", "ABV BtC", "ABV BtN", "ABV SnN empty", "ABV SnC"];
    let mut graph = SceneGraph::new("door.glb");
    for name in faulty {
        let parent = graph.add(None, if name == "ABV BtN" { SceneNode::new("Door") } else { cube("Door", Vec3::ONE) });
        if name == "ABV SnC" {
            graph.add(parent, cube("ABV BnN", Vec3::ONE));
        }
        graph.add(parent, if name.ends_with("empty") { SceneNode::new(name) } else { cube(name, Vec3::ONE) });
    }
    let error = Importer::new().import(&graph).unwrap_err();
    assert_eq!(error.problems().iter().filter_map(|problem| problem.node()).collect::<Vec<_>>(), faulty);
    assert!(error.problems().iter().all(|problem| problem.kind() == ProblemKind::Proxy));
    let text = error.to_string();
    assert!(text.lines().all(|line| line.starts_with("door.glb: node \"ABV ")), "{text}");
    assert!(text.lines().last().unwrap().contains("\"Door\""), "{text}");
}

#[test]
fn a_bad_graph_is_an_error_that_names_the_node() {
    let node = || SceneNode::new("Bad\u{1b}[2J");
    let cases = [
        (None, node().at(Vec3::NAN), "not finite"),
        (None, node().matrix([f32::INFINITY; 16]), "not finite"),
        (None, node().at(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)), "length zero"),
        (None, node().scale(Vec3::splat(1e30)), "over the limit"),
        (None, node().mesh(SceneMesh::new([Vec3::ZERO], [[0, 0, 1]])), "vertex 1"),
        (None, node().mesh(box_mesh(Vec3::ZERO, Vec3::INFINITY)), "not finite"),
        (None, node().mesh(box_mesh(Vec3::ZERO, Vec3::ONE)).skin([(7, [0.0; 16])]), "node 7"),
        (None, node().bound(Vec3::ZERO, Shape::sphere(-1.0), Propagation::None), "radius"),
        (Some(0), node(), "does not come before"),
    ];
    for (parent, node, cause) in cases {
        let text = Importer::new().import(&graph([(parent, node)])).unwrap_err().to_string();
        assert!(text.contains(cause) && text.contains("Bad\\u{1b}[2J"), "{text}");
    }
    for scale in [0.0, -1.0, f32::NAN] {
        let error = Importer::new().scale(scale).import(&graph([])).unwrap_err();
        assert_eq!(error.problems()[0].kind(), ProblemKind::BadOption);
    }
}

#[test]
fn the_limits_are_reachable_and_no_more() {
    let chain = |count: usize| graph((0..count).map(|index| (index.checked_sub(1), cube("Link", Vec3::ONE))));
    let crowd = |count: usize| graph((0..count).map(|_| (None, SceneNode::new("One"))));
    let big = SceneMesh::new(Vec3::AXES, vec![[0, 1, 2]; limits::TRIANGLES / 1000]);
    let instances = graph((0..1001).map(|_| (None, SceneNode::new("Copy").mesh(big.clone()))));
    for graph in [chain(limits::DEPTH), crowd(limits::NODES)] {
        Importer::new().import(&graph).unwrap();
    }
    for graph in [chain(limits::DEPTH + 1), crowd(limits::NODES + 1), instances] {
        assert_eq!(Importer::new().import(&graph).unwrap_err().problems()[0].kind(), ProblemKind::OverLimit);
    }
}

#[test]
fn instances_at_one_scale_share_their_vertices() {
    let mesh = box_mesh(Vec3::ZERO, Vec3::ONE);
    let instance = |turn: f32| (Some(0), SceneNode::new("Rock").mesh(mesh.clone()).at(Quat::from_rotation_y(turn)));
    let model = import([(None, SceneNode::new("Level").scale(Vec3::splat(0.3))), instance(0.4), instance(1.9)]);
    let address = |shape: &Shape| match shape.view() {
        ShapeView::Mesh { vertices, .. } => vertices.as_ptr(),
        other => panic!("{other:?}"),
    };
    let addresses: Vec<_> = model.tree().parts().map(|(_, _, shape)| address(shape)).collect();
    assert_eq!(addresses, [addresses[0]; 2]);
}

#[test]
fn the_solid_holds_the_placed_meshes_and_no_proxy() {
    let model =
        import([(None, cube("Wall", Vec3::splat(2.0)).at(Vec3::X * 10.0)), (Some(0), cube("ABV BnN", Vec3::ONE))]);
    let solid = model.solid().unwrap();
    let ShapeView::Mesh { vertices, triangles } = solid.view() else { panic!("{solid:?}") };
    assert_eq!((triangles.len(), vertices[7]), (12, Vec3::new(12.0, 2.0, 2.0)));
    assert!(import([(None, cube("ABV BnN", Vec3::ONE))]).solid().is_none());
}
