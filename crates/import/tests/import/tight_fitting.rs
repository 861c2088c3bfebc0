//! The tight fit, and the options of both fits.

use hitmask_import::{BoundOrigin, Fit};
use hitmask_physics::Quat;

use super::figure::Figure;
use super::shots::Score;
use super::*;

pub fn fitted(figure: &Figure, fit: Fit) -> Model {
    Importer::new().fit(fit).import(&figure.graph).unwrap()
}

fn usual() -> Figure {
    Figure::new(Pose3::IDENTITY, 1.0)
}

pub fn part_names(model: &Model) -> Vec<&str> {
    model.tree().parts().filter_map(|(node, ..)| model.tree().name(node)).collect()
}

fn reach_of(model: &Model, name: &str, way: Vec3) -> f32 {
    reach(model, way)[part_names(model).iter().position(|part| *part == name).unwrap()]
}

#[test]
fn a_tight_fit_takes_less_air_than_an_enclosing_one_and_keeps_the_head() {
    let (tight, enclosing) = (fitted(&usual(), Fit::new()), fitted(&usual(), Fit::enclosing()));
    let (score, loose_score) = (Score::of(&tight, &[]), Score::of(&enclosing, &[]));
    assert!(score.air < 0.16 && score.air < loose_score.air && score.missed < 0.04, "{score:?} {loose_score:?}");
    assert!(score.head_kept > 0.85 && score.false_head < 0.2, "{score:?}");
    assert_eq!(coverage(&enclosing, enclosing.tree().rest_poses()), 1.0);
}

#[test]
fn fingers_hair_and_cloth_get_no_volumes_but_do_in_an_enclosing_fit() {
    let limbs = ["L", "R"].map(|side| ["Arm", "Forearm", "Hand", "Thigh", "Shin"].map(|bone| format!("{bone}.{side}")));
    let mut expected = [&["Hips", "Chest", "Head"].map(str::to_owned)[..], limbs.as_flattened()].concat();
    let model = fitted(&usual(), Fit::new());
    let mut names = part_names(&model);
    names.sort_unstable();
    expected.sort_unstable();
    assert_eq!(names, expected);
    assert_eq!(Target::of(&model).parts([0.95, 1.4, 0.05]), ["Hand.L"]);
    let enclosing = fitted(&usual(), Fit::enclosing());
    assert!(["f_a.L", "Hair01", "Cape"].iter().all(|name| part_names(&enclosing).contains(name)));
}

#[test]
fn left_and_right_match_whichever_way_the_figure_faces() {
    for turn in [Quat::IDENTITY, Quat::from_rotation_y(0.7)] {
        let model = fitted(&Figure::new(Pose3::from_rotation(turn), 1.0), Fit::new());
        let pairs = ["Arm", "Forearm", "Hand", "Thigh", "Shin"].map(|bone| [format!("{bone}.L"), format!("{bone}.R")]);
        for [left, right] in pairs.into_iter().chain(["Hips", "Chest", "Head"].map(|bone| [bone; 2].map(str::to_owned)))
        {
            for way in [Vec3::X, Vec3::new(0.6, 0.8, 0.0), Vec3::new(-0.48, 0.6, 0.64)] {
                let reaches =
                    [reach_of(&model, &left, turn * way), reach_of(&model, &right, turn * way.with_x(-way.x))];
                assert!((reaches[0] - reaches[1]).abs() < 1e-4, "{left}: {reaches:?}");
            }
        }
    }
}

#[test]
fn an_arm_that_is_twice_as_thick_is_not_made_to_match() {
    let model = fitted(&Figure::new(Pose3::IDENTITY, 2.0), Fit::new());
    assert!(reach_of(&model, "Arm.R", Vec3::Z) > 1.6 * reach_of(&model, "Arm.L", Vec3::Z));
}

#[test]
fn joints_stay_covered_through_a_clip() {
    let model = fitted(&usual(), Fit::new());
    let mut poses = Vec::new();
    for time in [0.0, 0.5, 0.99] {
        model.clips()[0].sample(time, &mut poses);
        let (target, frames) = (Target::posed(&model, &poses), model.frames(&poses));
        for (node, ..) in model.tree().parts().skip(1) {
            assert!(target.holds(frames[node.index()].translation), "{:?} at {time}", model.tree().name(node));
        }
        assert!(Score::of(&model, &poses).missed < 0.05);
    }
}

#[test]
fn a_fit_is_the_same_on_every_run() {
    let [first, second] = [0; 2].map(|_| format!("{:?}", Vec::from_iter(fitted(&usual(), Fit::new()).tree().parts())));
    assert_eq!(first, second);
}

#[test]
fn a_skipped_bone_and_those_under_it_are_left_out_with_their_skin() {
    for fit in [Fit::new(), Fit::enclosing()] {
        let model = fitted(&usual(), fit.clone().skip("Forearm.L").skip("Helmet").rigid_meshes(true));
        let (names, target) = (part_names(&model), Target::of(&model));
        assert!(!["Forearm.L", "Hand.L", "Helmet"].iter().any(|name| names.contains(name)), "{names:?}");
        assert!(!target.holds([0.65, 1.4, 0.03]) && target.holds([-0.65, 1.4, 0.03]) && target.holds([0.4, 1.41, 0.0]));
        let error = Importer::new().fit(fit.skip("Tail")).import(&usual().graph).unwrap_err();
        assert!(error.to_string().contains("no node \"Tail\" to skip"), "{error}");
    }
}

#[test]
fn rigid_meshes_are_parts_of_their_own_when_asked_for_even_with_no_skin() {
    let tank =
        graph([(None, cube("Hull", [2.0, 0.5, 3.0])), (Some(0), cube("Turret", [0.5, 0.6, 0.3]).at(Vec3::Y * 1.6))]);
    for fit in [Fit::new(), Fit::enclosing()] {
        let model = fitted(&usual(), fit.clone().rigid_meshes(true));
        assert_eq!((Target::of(&model).parts([0.1, 1.85, 0.1]), warned(&model)), (vec!["Helmet".to_owned()], vec![]));
        let target = Target::of(&Importer::new().fit(fit.rigid_meshes(true)).import(&tank).unwrap());
        assert_eq!([target.parts([1.8, 0.0, 2.8]), target.parts([0.9, 1.0, 0.8])], [["Hull"], ["Turret"]]);
        assert!(!target.holds([1.3, 1.0, 0.0]));
    }
}

#[test]
fn beside_proxies_only_the_bones_that_have_none_are_fitted() {
    let mut figure = usual();
    figure.graph.add(figure.node("Head"), cube("ABV SnC", Vec3::splat(0.15)).at(Vec3::Y * 0.13));
    figure.graph.add(figure.node("Forearm.L"), cube("ABV BnN", [0.25, 0.06, 0.06]).at(Vec3::X * 0.25));
    for fit in [Fit::new(), Fit::enclosing()] {
        assert_eq!(part_names(&fitted(&figure, fit.clone())), ["Head", "Forearm.L"]);
        let model = fitted(&figure, fit.keep_proxies(true));
        let origins =
            ["Head", "Forearm.L", "Hand.L", "Hand.R"].map(|name| Some(model.bound(model.tree().find(name)?)?.origin));
        assert_eq!(origins, [Some(BoundOrigin::Proxy), Some(BoundOrigin::Proxy), None, Some(BoundOrigin::Fitted)]);
        assert_eq!(warned(&model), [(WarningKind::Uncovered, "Helmet")]);
    }
}

#[test]
fn a_rig_of_hundreds_of_loose_pieces_gets_a_volume_for_each() {
    const PIECES: u16 = 300;
    let place = |piece: u16| Vec3::new(f32::from(piece % 20), f32::from(piece / 20), 0.0) * 3.0;
    let mut rubble = graph((0..PIECES).map(|piece| (None, SceneNode::new("Piece").at(place(piece)))));
    for piece in 0..usize::from(PIECES) {
        let mesh = box_mesh(-Vec3::ONE, Vec3::ONE).weights([[(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 8]);
        rubble.add(None, SceneNode::new("Skin").mesh(mesh).skin([(piece, glamx::Mat4::IDENTITY.to_cols_array())]));
    }
    let target = Target::of(&Importer::new().fit(Fit::new()).import(&rubble).unwrap());
    assert!((0..PIECES).all(|piece| target.parts(place(piece)) == ["Piece"]));
}

#[cfg(feature = "gltf")]
#[test]
fn a_figure_from_blender_is_fitted_closely_and_each_leg_keeps_to_its_side() {
    let model = Importer::new().fit(Fit::new()).load(sample("dummy.glb")).unwrap();
    let (clip, mut poses) = (model.clip("Punch").unwrap(), Vec::new());
    assert_eq!(clip.attack_windows().first(), Some(&(0.4..0.55)));
    clip.sample(0.5, &mut poses);
    for score in [Score::of(&model, &[]), Score::of(&model, &poses)] {
        assert!(
            score.air < 0.12 && score.missed < 0.04 && score.head_kept > 0.9 && score.false_head < 0.2,
            "{score:?}"
        );
    }
    assert!(!Target::of(&model).holds([0.0, 0.55, 0.0]), "there is air between the knees");
}
