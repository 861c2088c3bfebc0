//! Sampling clips.

use glamx::{Affine3A, Quat};
use hitmask_import::{Clip, Interpolation, Track};

use super::*;

fn slide(interpolation: Interpolation, values: &[f32]) -> Clip {
    let mut graph = graph([(None, cube("ABV SnN", Vec3::ONE))]);
    let values: Vec<_> = values.iter().map(|&x| Vec3::X * x).collect();
    graph.add_clip("Slide", [Track::translation(0, interpolation, &[1.0, 3.0], &values)]);
    Importer::new().import(&graph).unwrap().clip("Slide").unwrap().clone()
}

fn x_at(clip: &Clip, time: f32) -> f32 {
    let mut poses = vec![Pose3::IDENTITY; 5];
    clip.sample(time, &mut poses);
    assert_eq!(poses.len(), 1);
    poses[0].translation.x
}

#[test]
fn step_holds_linear_blends_and_cubic_follows_its_tangents() {
    assert_eq!(x_at(&slide(Interpolation::Step, &[2.0, 6.0]), 2.9), 2.0);
    assert_eq!(x_at(&slide(Interpolation::Linear, &[2.0, 6.0]), 1.5), 3.0);
    // The cube of time has these values and slopes at 1 and 3.
    assert_eq!(x_at(&slide(Interpolation::Cubic, &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]), 1.5), 3.375);
}

#[test]
fn equal_keys_hold_their_value_unless_tangents_move_it() {
    assert_eq!(x_at(&slide(Interpolation::Linear, &[0.1, 0.1]), 1.7), 0.1);
    assert_eq!(x_at(&slide(Interpolation::Cubic, &[0.0, 2.0, 4.0, 0.0, 2.0, 0.0]), 2.0), 3.0);
}

#[test]
fn each_track_goes_by_its_own_times() {
    let mut graph = graph([(None, SceneNode::new("Arm")), (Some(0), SceneNode::new("Hand"))]);
    let slide = |(node, end)| Track::translation(node, Interpolation::Linear, &[0.0, end], &[Vec3::ZERO, Vec3::X]);
    graph.add_clip("Reach", [(0, 2.0), (1, 4.0)].map(slide));
    let mut poses = Vec::new();
    Importer::new().import(&graph).unwrap().clips()[0].sample(1.0, &mut poses);
    assert_eq!([poses[0].translation.x, poses[1].translation.x], [0.5, 0.25]);
}

#[test]
fn a_rotation_turns_evenly_between_keys_of_any_distance_length_or_sign() {
    let lengths = [[1.0, 1.0], [1.0, -1.0], [1e-15, 1e15]];
    for (turn, lengths) in (0..30).flat_map(|tenths| lengths.map(|it| (tenths as f32 / 10.0, it))) {
        let mut graph = graph([(None, SceneNode::new("Arm"))]);
        let keys = [Quat::from_rotation_x(0.4) * lengths[0], Quat::from_rotation_x(0.4 + turn) * lengths[1]];
        graph.add_clip("Turn", [Track::rotation(0, Interpolation::Linear, &[0.0, 4.0], &keys)]);
        let mut poses = Vec::new();
        Importer::new().import(&graph).unwrap().clips()[0].sample(1.0, &mut poses);
        assert!(poses[0].rotation.abs_diff_eq(Quat::from_rotation_x(0.4 + turn / 4.0), 1e-6), "{poses:?}");
    }
}

#[test]
fn a_clip_loops_at_its_last_key_unless_it_is_played_once() {
    let clip = slide(Interpolation::Linear, &[2.0, 6.0]);
    assert_eq!([0.5, 3.0, 5.0, -1.0, f32::NAN].map(|time| x_at(&clip, time)), [2.0, 2.0, 4.0, 4.0, 2.0]);
    assert_eq!([-1.0, 3.0, 5.0].map(|time| x_at(&clip.once(), time)), [2.0, 6.0, 6.0]);
}

#[test]
fn joints_stay_where_a_renderer_draws_them_under_any_scale() {
    let (rest, turned) = (Quat::from_rotation_x(0.5), Quat::from_euler(glamx::EulerRot::XYZ, 0.3, 1.1, -0.8));
    for scale in [[0.01; 3], [-2.0, 2.0, 2.0], [-1.0; 3], [1.0, 3.0, 0.5], [1.0, -3.0, 0.5]].map(Vec3::from) {
        let mut graph = graph([
            (None, SceneNode::new("Armature").at(rest).scale(scale)),
            (Some(0), SceneNode::new("Arm").at(Vec3::X).at(rest)),
            (Some(1), SceneNode::new("Hand").at(Vec3::new(1.0, 2.0, 3.0))),
        ]);
        // The last key is the same rotation by the long way, which must not be taken.
        let turn = Track::rotation(1, Interpolation::Linear, &[0.0, 2.0], &[rest, -turned]);
        graph.add_clip("Wave", [turn, Track::translation(1, Interpolation::Step, &[0.0], &[Vec3::Y])]);
        let model = Importer::new().scale(2.0).import(&graph).unwrap();
        let mut poses = Vec::new();
        model.clips()[0].sample(1.0, &mut poses);

        let drawn = Affine3A::from_scale_rotation_translation(scale * 2.0, rest, Vec3::ZERO)
            * Affine3A::from_rotation_translation(rest.slerp(turned, 0.5), Vec3::Y);
        let (hand, expected) = (model.frames(&poses)[2].translation, drawn.transform_point3(Vec3::new(1.0, 2.0, 3.0)));
        assert!(hand.distance(expected) < 1e-4 * expected.length(), "{scale}: {hand} is not {expected}");
        if scale.x.abs() == scale.y.abs() {
            let arm = model.local_pose(model.tree().find("Arm").unwrap(), Vec3::Y, rest.slerp(turned, 0.5)).unwrap();
            assert!(arm.transform_point(Vec3::ONE).distance(poses[1].transform_point(Vec3::ONE)) < 1e-4);
        }
        let mut part = Vec::new();
        model.clips()[0].sample_subtree(&model.tree().subtree("Armature").unwrap(), 1.0, &mut part);
        assert_eq!((part[0], &part[1..]), (Pose3::IDENTITY, &poses[1..]));
    }
}

#[test]
fn a_subtree_is_posed_by_the_tracks_of_its_own_nodes() {
    let mut graph =
        graph([(None, SceneNode::new("Body")), (Some(0), SceneNode::new("Claw")), (Some(1), SceneNode::new("Tip"))]);
    graph.add_clip(
        "Snap",
        [2, 1].map(|node| Track::translation(node, Interpolation::Step, &[0.0], &[Vec3::X * node as f32])),
    );
    let model = Importer::new().import(&graph).unwrap();
    let mut poses = Vec::new();
    model.clips()[0].sample_subtree(&model.tree().subtree("Claw").unwrap(), 0.0, &mut poses);
    assert_eq!(poses, [Pose3::IDENTITY, Pose3::from_translation(Vec3::X * 2.0)]);
}

#[test]
fn bad_keys_are_an_error_that_names_the_clip() {
    let track = |node, times: &[f32], value| Track::translation(node, Interpolation::Linear, times, &[value; 2]);
    let cases = [
        (track(0, &[0.0], Vec3::X), "1 times for 2 values"),
        (track(0, &[1.0, 0.0], Vec3::X), "backwards"),
        (track(0, &[0.0, 1.0], Vec3::NAN), "not finite"),
        (track(0, &[0.0, 1.0], Vec3::MAX), "over the limit"),
        (track(4, &[0.0, 1.0], Vec3::X), "node 4"),
    ];
    for (track, cause) in cases {
        let mut graph = graph([(None, SceneNode::new("Bone"))]);
        graph.add_clip("Walk", [track]);
        let text = Importer::new().import(&graph).unwrap_err().to_string();
        assert!(text.contains(cause) && text.contains("\"Walk\""), "{text}");
    }
}

#[test]
#[cfg(feature = "gltf")]
fn a_bone_that_a_clip_stretches_takes_its_hurtboxes_with_it() {
    for name in ["stretchy-arm.gltf", "draco.glb", "meshopt.glb"] {
        let model = Importer::new().fit(hitmask_import::Fit::new()).load(sample(&format!("faults/{name}"))).unwrap();
        let (mut world, body) = (HitWorld::inline(), hitmask_physics::Groups::all());
        let (_, [figure]) = world.spawn_with(Actor::kinematic(), [Volume::tree(model.tree(), body)]).unwrap();
        world.play(figure, model.clip("Punch").unwrap()).unwrap();
        let reaches = |world: &HitWorld| {
            let hits = world.query(&Query::shape(Shape::cuboid(Vec3::new(0.01, 5.0, 5.0)), Vec3::X * 1.2, body));
            hits.unwrap().iter().any(|hit| hit.side.parts().contains("Hand.L"))
        };
        assert!(!reaches(&world), "{name}");
        world.step(0.25).unwrap();
        assert!(reaches(&world), "{name}");
    }
}
