//! Other people's models, which are not in the repository. Where `../shared` holds them, `--ignored` runs these tests.

use std::path::{Path, PathBuf};

use hitmask_import::Fit;

use super::shots::Score;
use super::*;

fn public(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models/public").join(file)
}

#[test]
#[ignore = "needs the public models in ../shared"]
fn public_nif_files_load_with_their_known_triangle_counts() {
    let known = [
        ("tes3/random_objects.nif", 4214),
        ("tes3/test_empty.nif", 0),
        ("blender-niftools/bounding_box.nif", 0),
        ("blender-niftools/alphactrl.nif", 12),
        ("blender-niftools/matcolorctrl.nif", 12),
        ("blender-niftools/visctrl.nif", 24),
        ("blender-niftools/test_uvcontroller.nif", 484),
    ];
    for (file, count) in known {
        let model = Model::load(public(file)).unwrap();
        assert_eq!(model.meshes().iter().map(|mesh| mesh.triangles().len()).sum::<usize>(), count, "{file}");
    }
    assert_eq!(Model::load(public("tes3/all_types.nif")).unwrap().warnings()[0].kind(), WarningKind::ZeroSized);
}

#[test]
#[ignore = "needs the public models in ../shared"]
fn fitted_volumes_hold_95_percent_of_the_skin_at_rest_and_90_through_a_clip() {
    let figures = [
        ("kaykit/Knight.glb", 76, ["Walking_A", "Running_A", "1H_Melee_Attack_Chop"]),
        ("khronos-fox/Fox.gltf", 3, ["Survey", "Walk", "Run"]),
    ];
    for (file, clips, played) in figures {
        let model = Importer::new().fit(Fit::enclosing()).load(public(file)).unwrap();
        assert_eq!(model.clips().len(), clips);
        let at_rest = coverage(&model, model.tree().rest_poses());
        assert!(at_rest >= 0.95, "{file}: {at_rest}");
        for clip in played.map(|name| model.clip(name).unwrap()) {
            let mut poses = Vec::new();
            let at = |step: u8| {
                clip.sample(clip.duration() * f32::from(step) / 12.0, &mut poses);
                coverage(&model, &poses)
            };
            let worst = (0..12).map(at).fold(1.0, f32::min);
            println!("{file}: {at_rest:.3} at rest, {worst:.3} in the worst of 12 poses of {}", clip.name());
            assert!(worst >= 0.9);
        }
    }
}

#[test]
#[ignore = "needs the public models in ../shared"]
fn a_tight_fit_of_real_rigs_agrees_with_shots_and_covers_the_joints() {
    let figures = [
        ("kaykit/Knight.glb", "1H_Melee_Attack_Chop"),
        ("khronos-fox/Fox.gltf", "Run"),
        ("kenney/character-soldier.glb", "sprint"),
        ("quaternius/AnimationLibrary_Godot_Standard.gltf", "Sword_Attack"),
    ];
    let mut all = Vec::new();
    for (file, clip) in figures {
        let [enclosing, model] =
            [Fit::enclosing(), Fit::new()].map(|fit| Importer::new().fit(fit).load(public(file)).unwrap());
        let (clip, mut poses) = (model.clip(clip).unwrap(), Vec::new());
        clip.sample(clip.duration() / 3.0, &mut poses);
        let scores = [Score::of(&model, &[]), Score::of(&model, &poses)];
        println!(
            "{file}\n  enclosing {:.2?}\n  tight     {:.2?}\n  in a clip {:.2?}",
            Score::of(&enclosing, &[]),
            scores[0],
            scores[1]
        );
        assert!(scores.iter().all(|score| score.head_kept > 0.8), "{file}");
        all.extend(scores);
        // Where the enclosing fit holds a joint, it lies in or near the skin.
        let [loose, tight] = [&enclosing, &model].map(|model| Target::posed(model, &poses));
        let frames = model.frames(&poses);
        for (node, ..) in model.tree().parts().skip(1) {
            let joint = frames[node.index()].translation;
            assert!(tight.holds(joint) || !loose.holds(joint), "{file}: {:?}", model.tree().name(node));
        }
    }
    let median = |of: fn(&Score) -> f32| {
        let mut shares: Vec<_> = all.iter().map(of).collect();
        shares.sort_by(f32::total_cmp);
        shares[shares.len() / 2 - 1].midpoint(shares[shares.len() / 2])
    };
    assert!(median(|it| it.air) <= 0.16 && median(|it| it.missed) <= 0.04 && median(|it| it.false_head) <= 0.2);
}

#[test]
#[ignore = "needs the public models in ../shared"]
fn the_instancing_sample_has_its_known_triangles_and_extent() {
    let model = Model::load(public("khronos-instancing/SimpleInstancing.glb")).unwrap();
    let (mesh, frames) = (&model.meshes()[0], model.frames(&[]));
    let (min, max) = mesh.vertices(&frames).fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    assert_eq!((mesh.triangles().len(), model.objects().len()), (1500, 125));
    assert!(min.abs_diff_eq(Vec3::splat(-1.6667), 1e-3) && max.abs_diff_eq(Vec3::splat(12.7317), 1e-3), "{min} {max}");
}
