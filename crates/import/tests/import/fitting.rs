//! Fitting volumes to a skin.

use glamx::{Mat4, Quat};
use hitmask_import::{BoundOrigin, Interpolation, Track};
use hitmask_physics::Propagation;

use hitmask_import::Fit;

use super::*;

/// A tube of radius 0.1 along X, in centimetres under a scale of 0.01: a metre for each of two bones, and a stub.
fn arm() -> SceneGraph {
    let rings = [(0.0, 0), (90.0, 0), (110.0, 1), (200.0, 1), (200.1, 2)];
    let around = |step: u32| Quat::from_rotation_x(step as f32 * std::f32::consts::TAU / 12.0) * Vec3::Y * 10.0;
    let vertices: Vec<_> =
        rings.iter().flat_map(|&(x, _)| (0..12).map(move |step| around(step) + Vec3::X * x)).collect();
    let weights: Vec<_> =
        rings.iter().flat_map(|&(_, bone)| [[(bone, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 12]).collect();
    let quads = (0..48).map(|at| (at, at / 12 * 12 + (at + 1) % 12));
    let triangles: Vec<_> = quads.flat_map(|(a, b)| [[a, b, a + 12], [b, b + 12, a + 12]]).collect();
    let joints =
        [1, 2, 3].map(|node| (node, Mat4::from_translation(Vec3::X * -100.0 * (node - 1) as f32).to_cols_array()));
    let mut graph = graph([
        (None, SceneNode::new("Armature").scale(Vec3::splat(0.01))),
        (Some(0), SceneNode::new("Upper")),
        (Some(1), SceneNode::new("Lower").at(Vec3::X * 100.0)),
        (Some(2), SceneNode::new("Nail").at(Vec3::X * 100.0)),
        (Some(0), SceneNode::new("Skin").mesh(SceneMesh::new(vertices, triangles).weights(weights)).skin(joints)),
    ]);
    graph.add_clip("Bend", [Track::rotation(2, Interpolation::Step, &[0.0], &[Quat::from_rotation_z(1.0)])]);
    graph
}

#[test]
fn each_bone_with_enough_skin_gets_a_snug_shape_flagged_c() {
    let model = Importer::new().fit(Fit::enclosing()).import(&arm()).unwrap();
    let bound = |name| model.bound(model.tree().find(name).unwrap()).map(|bound| (bound.flag, bound.origin));
    let fitted = Some((Propagation::Continue, BoundOrigin::Fitted));
    assert_eq!(["Armature", "Upper", "Lower", "Nail"].map(bound), [None, fitted, fitted, None]);
    assert_eq!(warned(&model), []);

    let target = Target::of(&model);
    assert_eq!(target.parts([0.5, 0.09, 0.0]), ["Upper"]);
    assert_eq!(target.parts([1.5, 0.0, 0.09]), ["Lower"]);
    assert!(target.holds([1.0, 0.09, 0.0]), "the long triangles between two bones are covered");
    assert!(!target.holds([0.5, 0.15, 0.0]) && !target.holds([2.15, 0.0, 0.0]));

    let mut poses = Vec::new();
    model.clips()[0].sample(0.0, &mut poses);
    assert_eq!((coverage(&model, model.tree().rest_poses()), coverage(&model, &poses)), (1.0, 1.0));
}

#[test]
fn a_model_with_proxies_is_not_fitted() {
    let mut graph = arm();
    graph.add(1, cube("ABV SnN", Vec3::ONE));
    let model = Importer::new().fit(Fit::enclosing()).import(&graph).unwrap();
    let origins: Vec<_> = model.tree().nodes().filter_map(|node| Some(model.bound(node)?.origin)).collect();
    assert_eq!(origins, [BoundOrigin::Proxy]);
}

#[test]
fn a_rigid_mesh_on_a_fitted_bone_is_warned_of_and_skinning_it_mends_that() {
    let fit = |ring: SceneNode| {
        let mut graph = arm();
        graph.add(2, ring);
        Importer::new().fit(Fit::enclosing()).import(&graph).unwrap()
    };
    let (ring, inside) = (box_mesh([40.0, 10.0, -5.0], [50.0, 30.0, 5.0]), [1.45, 0.28, 0.0]);

    let rigid = fit(SceneNode::new("Ring").mesh(ring.clone()));
    assert_eq!(warned(&rigid), [(WarningKind::Uncovered, "Ring")]);
    assert!(rigid.warnings()[0].mend().contains("skin it"));
    assert!(!Target::of(&rigid).holds(inside));

    let ring = ring.weights([[(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 8]);
    let skinned = fit(SceneNode::new("Ring").mesh(ring).skin([(2, Mat4::IDENTITY.to_cols_array())]));
    assert_eq!(warned(&skinned), []);
    assert_eq!(Target::of(&skinned).parts(inside), ["Lower"]);
}
