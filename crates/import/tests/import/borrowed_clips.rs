//! Clips from another file.

use hitmask_import::{Interpolation, Track};
use hitmask_physics::Quat;

use super::*;

/// A mesh with a bone's name, then a chain of bones of this length, each with a sphere.
fn chain(names: &[&str], length: f32) -> SceneGraph {
    let mut graph = graph([(None, cube("Arm", Vec3::ONE))]);
    names.iter().fold(None, |parent, name| {
        let bone = graph.add(parent, SceneNode::new(*name).at(Vec3::X * length));
        graph.add(bone, cube("ABV SnC", Vec3::ONE));
        Some(bone)
    });
    graph
}

/// A bare chain, whose clip turns each bone a quarter turn and doubles its offset.
fn animation(names: &[&str], length: f32) -> Model {
    let mut graph = graph(
        names.iter().enumerate().map(|(at, name)| (at.checked_sub(1), SceneNode::new(*name).at(Vec3::X * length))),
    );
    let turn = |node| {
        Track::rotation(node, Interpolation::Step, &[2.0], &[Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)])
    };
    let shift = |node| Track::translation(node, Interpolation::Step, &[0.0], &[Vec3::X * 2.0 * length]);
    graph.add_clip("Wave", (0..names.len()).flat_map(|node| [turn(node), shift(node)]));
    Importer::new().import(&graph).unwrap()
}

#[test]
fn bones_match_by_name_whatever_their_namespace_and_the_rest_are_listed() {
    let model = Importer::new().scale(3.0).import(&chain(&["rig1:Hips", "Arm", "Hand", "Claw"], 1.0)).unwrap();
    let borrowed = model.borrow_clips(&animation(&["rig:Hips", "rig:Arm", "Hand", "Thumb"], 1.0)).unwrap();
    assert_eq!((borrowed.unmatched(), borrowed.unmoved()), (&["Thumb".to_owned()][..], &["Claw".to_owned()][..]));
    let (clip, mut poses) = (&borrowed.clips()[0], Vec::new());
    assert_eq!((clip.name(), clip.duration()), ("Wave", 2.0));
    clip.sample(1.0, &mut poses);
    let expected = [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0], [0.0, 3.0]];
    for (frame, [x, y]) in model.frames(&poses).iter().zip(expected) {
        assert!(frame.translation.distance(Vec3::new(x, y, 0.0)) < 1e-4, "{} is not {x}, {y}", frame.translation);
    }
}

#[test]
fn a_borrowed_clip_plays_as_the_models_own_would_under_an_uneven_scale() {
    let armature = SceneNode::new("Armature").scale(Vec3::new(1.0, 3.0, 0.5));
    let bare =
        graph([(None, armature), (Some(0), SceneNode::new("Arm")), (Some(1), SceneNode::new("Hand").at(Vec3::ONE))]);
    let mut animated = bare.clone();
    animated.add_clip("Wave", [Track::rotation(1, Interpolation::Step, &[0.0], &[Quat::from_rotation_z(1.0)])]);
    let [bare, animated] = [bare, animated].map(|graph| Importer::new().import(&graph).unwrap());
    let (mut own, mut borrowed) = (Vec::new(), Vec::new());
    animated.clips()[0].sample(0.0, &mut own);
    bare.borrow_clips(&animated).unwrap().clips()[0].sample(0.0, &mut borrowed);
    assert!(own == borrowed && own != bare.tree().rest_poses());
}

#[test]
fn clips_that_cannot_be_for_this_skeleton_are_refused() {
    let model = Importer::new().import(&chain(&["Hips", "Arm"], 1.0)).unwrap();
    let cases = [
        (model.clone(), "no clip"),
        (animation(&["Pelvis"], 1.0), "none of the bones that its clips move, such as \"Pelvis\""),
        (animation(&["Hips", "Arm"], 100.0), "100.00 times as long"),
    ];
    for (source, cause) in cases {
        let error = model.borrow_clips(&source).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
