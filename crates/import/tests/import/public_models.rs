//! Other people's models, which are not in the repository. Where `../shared` holds them, `--ignored` runs these tests.

use std::path::{Path, PathBuf};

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
        let model = Importer::new().fit(true).load(public(file)).unwrap();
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
