//! `hitmask inspect`, as an artist runs it.

mod sprites;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

fn model(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/models").join(name)
}

fn inspect(model: &Path, flags: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_hitmask")).arg("inspect").arg(model).args(flags).output().unwrap()
}

fn printed(model: &Path, flags: &[&str]) -> String {
    let output = inspect(model, flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refused(model: &Path, flags: &[&str]) -> String {
    let output = inspect(model, flags);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

fn node(model: &Path, flags: &[&str], name: &str) -> Value {
    let report: Value = serde_json::from_str(&printed(model, &[flags, &["--json"]].concat())).unwrap();
    report["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap().clone()
}

#[test]
fn the_text_shows_shapes_sizes_flags_and_clips() {
    let text = printed(&model("soldier.glb"), &[]);
    let line = |start: &str| text.lines().find(|line| line.trim_start().starts_with(start)).unwrap();
    assert!(line("Head").contains("N  sphere 0.26 across"), "{text}");
    assert!(line("Soldier").contains("T  sphere 2.4 across") && line("Soldier").ends_with("a gate"), "{text}");
    assert!(line("Walk").ends_with(" s") && text.ends_with("No warnings\n"), "{text}");
}

#[test]
fn each_warning_says_how_to_mend_it_and_the_status_is_still_zero() {
    let text = printed(&model("propagation.gltf"), &[]);
    assert!(text.contains("warning: node \"Child N\"") && text.contains("acts as N"), "{text}");
    assert_eq!(text.matches("warning: ").count(), text.matches("mend: ").count());
}

#[test]
fn a_clip_moves_the_shapes_and_a_scale_sizes_them() {
    let foot = |flags| node(&model("soldier.glb"), flags, "Foot.L")["bound"]["shapes"][0].clone();
    let (resting, walking) = (foot(&[]), foot(&["--clip", "Walk", "--time", "0.25"]));
    assert!(resting["box"] == walking["box"] && resting["at"] != walking["at"]);
    assert_eq!(node(&model("soldier.glb"), &["--scale", "2"], "Head")["bound"]["shapes"][0]["sphere"], 0.26);
}

#[test]
fn fit_gives_volumes_to_a_figure_with_no_proxies() {
    let mut bytes = std::fs::read(model("soldier.glb")).unwrap();
    while let Some(at) = bytes.windows(4).position(|word| word == b"ABV ") {
        bytes[at] = b'_';
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("BARE.GLB");
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(node(&path, &[], "Head")["bound"], Value::Null);
    let bound = &node(&path, &["--fit"], "Head")["bound"];
    assert_eq!((&bound["origin"], &bound["flag"]), (&json!("fitted"), &json!("C")));
}

#[cfg(feature = "nif")]
#[test]
fn the_picture_shows_each_volume_in_three_views() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("views.svg");
    for file in ["box-4.0.0.2", "capsule-4.2.1.0", "half-space-4.2.2.0", "lozenge-4.2.2.0", "union-4.0.0.2"] {
        printed(&model(&format!("{file}.nif")), &["--svg", picture.to_str().unwrap()]);
        let svg = std::fs::read_to_string(&picture).unwrap();
        assert_eq!(svg.matches("<title>Holder (N)</title>").count(), 3, "{file}");
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{file}");
    }
}

#[test]
fn names_stay_text_in_the_terminal_the_json_and_the_picture() {
    let name = "</title><script>&\"\u{1b}[2J\u{9b}\u{202e}\u{ffff}\ntête";
    let mut document: Value = serde_json::from_slice(&std::fs::read(model("propagation.gltf")).unwrap()).unwrap();
    let nodes = document["nodes"].as_array_mut().unwrap();
    nodes.iter_mut().find(|node| node["name"] == "Child N").unwrap()["name"] = json!(name);
    let folder = tempfile::tempdir().unwrap();
    let (path, picture) = (folder.path().join("odd.gltf"), folder.path().join("odd.svg"));
    std::fs::write(&path, document.to_string()).unwrap();
    std::fs::copy(model("propagation.bin"), folder.path().join("propagation.bin")).unwrap();

    let text = printed(&path, &["--svg", picture.to_str().unwrap()]);
    let svg = std::fs::read_to_string(picture).unwrap();
    for output in [&text, &printed(&path, &["--json"]), &svg] {
        assert!(output.contains("\\ntête") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    }
    assert!(!svg.contains("<script") && !svg.contains('\u{ffff}'));
    assert_eq!(node(&path, &[], name)["bound"]["acts_as"], "nothing");
}

#[test]
fn bad_input_gets_status_one_and_an_error_that_names_it() {
    assert!(refused(&model("bad-letter.glb"), &[]).contains("bad-letter.glb: node \"ABV XnN\""));
    assert!(refused(&model("missing.glb"), &[]).contains("missing.glb"));
    assert!(refused(&model("soldier.glb"), &["--clip", "wlak"]).contains("\"Walk\""));
    assert!(refused(&model("soldier.glb"), &["--clip", "Walk", "--time", "nan"]).contains("--time"));
    assert!(refused(&model("soldier.glb"), &["--scale", "-1"]).contains("scale"));
}

#[test]
fn the_picture_never_replaces_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soldier");
    let size = std::fs::copy(model("soldier.glb"), &path).unwrap();
    refused(&path, &["--svg", path.to_str().unwrap()]);
    assert_eq!(path.metadata().unwrap().len(), size);
}

#[test]
fn an_engines_names_give_hulls_in_the_text_the_json_and_the_picture() {
    let (level, folder) = (model("faults/godot-names.gltf"), tempfile::tempdir().unwrap());
    let picture = folder.path().join("level.svg");
    let text = printed(&level, &["--names", "godot", "--svg", picture.to_str().unwrap()]);
    assert!(text.contains("hull of 8 corners at (6, 0, 0)"), "{text}");
    assert_eq!(std::fs::read_to_string(picture).unwrap().matches("<title>Rock-convcolonly (C)").count(), 3);
    let bound = &node(&level, &["--names", "godot"], "Rock-convcolonly")["bound"];
    assert_eq!(bound["shapes"][0]["hull"].as_array().unwrap().len(), 8);
    assert!(printed(&level, &[]).contains("--names godot"));
}

#[test]
fn clips_from_another_file_pose_the_model_and_the_bones_that_differ_are_listed() {
    let mut bytes = std::fs::read(model("soldier.glb")).unwrap();
    for (old, new) in [(b"\"Walk\"", b"\"Limp\""), (b"\"Head\"", b"\"Nape\"")] {
        let at = bytes.windows(6).position(|word| word == old).unwrap();
        bytes[at..at + 6].copy_from_slice(new);
    }
    let folder = tempfile::tempdir().unwrap();
    let clips = folder.path().join("clips.glb");
    std::fs::write(&clips, bytes).unwrap();
    let borrowing = ["--clips", clips.to_str().unwrap(), "--clip", "Limp", "--time", "0.25"];
    let foot = |flags: &[&str]| node(&model("soldier.glb"), flags, "Foot.L");
    assert_eq!(foot(&borrowing), foot(&["--clip", "Walk", "--time", "0.25"]));
    let text = printed(&model("soldier.glb"), &borrowing);
    assert!(text.contains("stay at rest: \"Head\""), "{text}");
}

#[test]
fn extras_and_attack_windows_are_shown_and_stay_text() {
    let mut document: Value =
        serde_json::from_slice(&std::fs::read(model("faults/pointer-translation.gltf")).unwrap()).unwrap();
    let extras = json!({ "note": "\u{1b}[2J\u{9b}\u{202e}", "hitmask_attack": "0.25-0.5" });
    (document["nodes"][0]["extras"], document["animations"][0]["extras"]) = (extras.clone(), extras.clone());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("door.gltf");
    std::fs::write(&path, format!("{document:#}")).unwrap();
    let (text, json) = (printed(&path, &[]), printed(&path, &["--json"]));
    assert!(text.contains("attacks from 0.25 to 0.5 s"), "{text}");
    assert!(![&text, &json].iter().any(|output| output.contains(['\u{1b}', '\u{9b}', '\u{202e}'])));
    let report: Value = json.parse().unwrap();
    assert_eq!(
        (&report["nodes"][0]["extras"], &report["clips"][0]["attack_windows"]),
        (&extras, &json!([[0.25, 0.5]]))
    );
}
