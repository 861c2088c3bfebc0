//! What loads with a warning, and what loads without.

use hitmask_import::{Interpolation, Track};

use super::*;

const IDENTITY: [f32; 16] = glamx::Mat4::IDENTITY.to_cols_array();

fn skinned(name: &str, bone: usize) -> SceneNode {
    let mesh = box_mesh(-Vec3::ONE, Vec3::ONE).weights([[(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 8]);
    SceneNode::new(name).mesh(mesh).skin([(bone, IDENTITY)])
}

/// A root with this proxy, and a child at `x` that holds a sphere of radius 1.
fn nested(upper: &str, x: f32) -> SceneGraph {
    graph([
        (None, SceneNode::new("Root")),
        (Some(0), cube(upper, Vec3::splat(3.0))),
        (Some(0), SceneNode::new("Child").at(Vec3::X * x)),
        (Some(2), cube("ABV SnN", Vec3::ONE)),
    ])
}

fn load(graph: &SceneGraph) -> Model {
    Importer::new().import(graph).unwrap()
}

#[test]
fn a_child_may_touch_its_gate_but_not_stick_out() {
    assert_eq!(warned(&load(&nested("ABV SnT", 2.0))), []);
    assert_eq!(warned(&load(&nested("ABV SnT", 2.1))), [(WarningKind::OutsideGate, "Child")]);
    assert_eq!(warned(&load(&nested("ABV SnC", 9.0))), []);
}

#[test]
fn a_child_that_leaves_its_gate_in_a_clip_is_warned_of_with_the_clip() {
    let mut graph = nested("ABV BnO", 0.0);
    graph.add_clip("Lunge", [Track::translation(2, Interpolation::Linear, &[0.0, 1.0], &[Vec3::ZERO, Vec3::X * 4.0])]);
    let model = load(&graph);
    assert_eq!(warned(&model), [(WarningKind::OutsideGate, "Child")]);
    assert!(model.warnings()[0].to_string().contains("\"Lunge\""));
}

#[test]
fn a_bound_under_n_is_warned_of() {
    assert_eq!(warned(&load(&nested("ABV SnN", 0.0))), [(WarningKind::UnderNone, "Child")]);
}

#[test]
fn a_mesh_or_a_weighted_bone_under_c_needs_a_bound() {
    let mut graph = nested("ABV SnC", 0.0);
    graph.add(0, cube("Hat", Vec3::ONE));
    graph.add(0, SceneNode::new("Socket"));
    let bone = graph.add(0, SceneNode::new("Tail"));
    graph.add(0, skinned("Skin", bone));
    assert_eq!(warned(&load(&graph)), [(WarningKind::Uncovered, "Hat"), (WarningKind::Uncovered, "Tail")]);
}

#[test]
fn a_skinned_proxy_is_warned_of_and_stands_where_its_bone_puts_it() {
    let bone = SceneNode::new("Bone").at(Vec3::X * 5.0);
    let model = import([(None, SceneNode::new("Rig")), (Some(0), bone), (Some(0), skinned("ABV BnN", 1))]);
    assert_eq!(warned(&model), [(WarningKind::SkinnedProxy, "ABV BnN")]);
    assert_eq!(Target::of(&model).parts(Vec3::X * 5.0), ["Rig"]);
}

#[test]
fn a_zero_sized_bound_counts_as_no_bound_so_the_model_is_all_triangles() {
    let model = import([(None, cube("Crate", Vec3::ONE)), (Some(0), cube("ABV BnN", Vec3::ZERO))]);
    assert_eq!(warned(&model), [(WarningKind::ZeroSized, "ABV BnN"), (WarningKind::AllTriangles, "")]);
    let target = Target::of(&model);
    assert!(target.holds(Vec3::X) && !target.holds(Vec3::ZERO));
}

#[test]
fn skin_is_never_tested_so_a_gate_over_it_is_a_part_and_skin_alone_touches_nothing() {
    let figure = [(None, SceneNode::new("Rig")), (Some(0), skinned("Skin", 0))];
    let bare = import(figure.clone());
    assert_eq!(warned(&bare), [(WarningKind::NothingTestable, "")]);
    assert!(!Target::of(&bare).holds(Vec3::X));
    let gated = import(figure.into_iter().chain([(Some(0), cube("ABV BnT", Vec3::splat(2.0)))]));
    assert_eq!(Target::of(&gated).parts(Vec3::ZERO), ["Rig"]);
}

#[test]
fn only_keys_that_change_a_scale_or_move_a_proxy_are_warned_of() {
    let mut graph = nested("ABV SnC", 0.0);
    let scale = |node, to: f32| Track::scale(node, Interpolation::Linear, &[0.0, 1.0], &[Vec3::ONE, Vec3::splat(to)]);
    let slide = |node, to: f32| Track::translation(node, Interpolation::Step, &[0.0], &[Vec3::X * to]);
    graph.add_clip("Grow", [scale(0, 1.000_01), scale(2, 2.0), slide(1, 0.0), slide(3, 1.0)]);
    graph.add_clip("Grow more", [scale(2, 3.0)]);
    assert_eq!(warned(&load(&graph)), [(WarningKind::AnimatedProxy, "ABV SnN")]);
}

#[test]
fn a_name_that_stops_short_of_a_proxy_is_warned_of() {
    assert_eq!(warned(&import([(None, cube("ABV Sn", Vec3::ONE))]))[0], (WarningKind::AlmostProxy, "ABV Sn"));
}

#[test]
fn like_warnings_are_gathered_into_one_that_lists_every_node() {
    let mut graph = nested("ABV SnC", 0.0);
    for hat in 0..20 {
        graph.add(0, cube(&format!("Hat {hat}"), Vec3::ONE));
    }
    let model = load(&graph);
    let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert_eq!((warning.node(), warning.nodes().len(), warning.nodes().last()), (Some("Hat 0"), 20, Some("Hat 19")));
    assert!(warning.to_string().ends_with("\"Hat 12\" and 7 more"), "{warning}");
}

#[test]
fn a_mesh_is_warned_of_where_the_bound_that_stands_for_it_holds_little_of_it() {
    let with_proxy = |half: f32| {
        let model = import([
            (None, SceneNode::new("Level")),
            (Some(0), cube("Floor", Vec3::ONE)),
            (Some(0), cube("ABV SnN", Vec3::splat(half))),
        ]);
        model.warnings().iter().map(|warning| warning.kind()).collect::<Vec<_>>()
    };
    assert_eq!([with_proxy(1.0), with_proxy(0.2)], [vec![], vec![WarningKind::Untested]]);
}

#[test]
fn skin_that_no_bound_is_on_or_above_is_warned_of() {
    let bones =
        [(None, SceneNode::new("Hips")), (Some(0), SceneNode::new("Head")), (Some(1), cube("ABV SnN", Vec3::ONE))];
    let model = import(bones.into_iter().chain([(None, skinned("Body", 0)), (None, skinned("Face", 1))]));
    assert_eq!(warned(&model), [(WarningKind::Untested, "Hips")]);
}

#[test]
fn a_half_space_stands_for_a_mesh_of_any_size() {
    assert_eq!(warned(&import([(None, cube("Ground", Vec3::ONE)), (Some(0), cube("ABV HnN", [1.0, 0.1, 1.0]))])), []);
}
