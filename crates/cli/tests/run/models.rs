//! Models in scenes.

use std::path::Path;

use crate::errors::refused;
use crate::{json_lines, printed, run_text, touches};

/// The key for one of the import crate's models.
fn model_key(file: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/models").join(file);
    format!("model = {}", serde_json::json!(path))
}

/// A figure with these actor and volume keys, and a sphere with those.
fn scene(top: &str, actor: &str, volume: &str, probe: &str) -> String {
    let figure = format!("name = 'figure'\n{actor}\nvolume = [{{ name = 'body', groups = ['A'], {volume} }}]");
    let probe = format!("name = 'probe'\nvolume = [{{ name = 'tip', groups = ['A'], {probe} }}]");
    format!("groups = ['A']\nreport = [['A', 'A']]\n{top}\n[[actor]]\n{figure}\n[[actor]]\n{probe}")
}

#[test]
fn a_found_names_the_parts_of_a_scaled_model() {
    let soldier = model_key("soldier.glb");
    let scene = scene("steps = 1", "", &format!("{soldier}, scale = 2"), "sphere = 0.01, at = [0, 3.4, 0]");
    let found = &json_lines(&printed(run_text(&scene, &["--json"])))[0];
    assert_eq!((&found["a_parts"], found.get("b_parts")), (&serde_json::json!(["Head"]), None));
    assert!(printed(run_text(&scene, &[])).contains("figure/body (Head) + probe/tip"));
}

#[test]
fn a_model_that_spawns_late_starts_in_its_clip_and_sweeps_from_there() {
    let soldier = model_key("soldier.glb");
    let mut probed = 0;
    for at in
        (-6..=6).flat_map(|z| [(0.15, 0.15), (0.35, 1.0)].map(|(x, y)| format!("[{x}, {y}, {}]", z as f32 / 10.0)))
    {
        let probe = format!("sphere = 0.02, at = {at}, swept = true");
        let play = |actor, top| touches(&scene(top, actor, &format!("{soldier}, clip = 'Walk'"), &probe));
        let late = play("spawn = 15", "steps = 15");
        let from_the_start = play("", "steps = 15");
        let was_in =
            from_the_start.iter().rfind(|line| !line.starts_with("15 ")).is_some_and(|line| line.contains("found"));
        let is_met = was_in || from_the_start.iter().any(|line| line.starts_with("15 "));
        assert_eq!(!late.is_empty(), is_met, "{at}");
        probed += usize::from(is_met);
    }
    assert!(probed > 0);
}

#[test]
fn a_do_swaps_a_model_for_a_shape_and_back_and_the_touch_goes_on_while_it_holds() {
    let soldier = model_key("soldier.glb");
    let walking = format!("{soldier}, clip = 'Walk'");
    let keys = ["sphere = 3", &walking, "sphere = 0.1", &walking, "despawn = true"];
    let cues: Vec<_> =
        keys.iter().zip(2..).map(|(key, step)| format!("{{ step = {step}, actor = 'figure', {key} }}")).collect();
    let scene =
        scene(&format!("steps = 7\ndo = [{}]", cues.join(", ")), "", &walking, "sphere = 0.1, at = [0, 1.7, 0]");
    let expected = ["1 found", "4 separated", "5 found", "6 removed"].map(|event| format!("{event} figure probe"));
    assert_eq!(touches(&scene), expected);
}

#[test]
fn a_solid_model_is_its_meshes_and_has_no_parts() {
    let level = model_key("propagation.gltf");
    let scene = scene("steps = 1", "body = 'fixed'", &format!("{level}, solid = true"), "sphere = 100");
    let found = &json_lines(&printed(run_text(scene, &["--json"])))[0];
    assert_eq!((found["event"].as_str(), found.get("a_parts")), (Some("found"), None));
}

#[test]
fn a_bad_model_key_names_its_actor_volume_and_cause() {
    let soldier = model_key("soldier.glb");
    let bad = [
        (format!("{soldier}, clip = 'walk'"), "did you mean \"Walk\""),
        (format!("{soldier}, scale = 0"), "above zero"),
        (format!("{soldier}, clip = 'Walk', solid = true"), "cannot play a clip"),
        ("model = 'missing.glb'".to_owned(), "missing.glb"),
    ];
    for (keys, cause) in bad {
        refused(scene("steps = 1", "", &keys, "sphere = 1"), &["line 7", "actor \"figure\"", "volume \"body\"", cause]);
    }
}

#[test]
fn names_says_what_collides_in_a_tree_and_in_a_solid() {
    let level = model_key("faults/godot-names.gltf");
    for solid in [false, true] {
        let is_hit = |names: &str, x: u8| {
            let probe = format!("sphere = 0.1, at = [{x}, 0.5, 0]");
            !touches(&scene("steps = 1", "", &format!("{level}, solid = {solid}{names}"), &probe)).is_empty()
        };
        assert_eq!([0, 2, 4, 6, 8].map(|x| is_hit(", names = 'godot'", x)), [true, false, true, true, false]);
        let unnamed = run_text(scene("steps = 1", "", &format!("{level}, solid = {solid}"), "sphere = 1"), &[]);
        assert!(is_hit("", 2) && String::from_utf8_lossy(&unnamed.stderr).contains("`names`"));
    }
}

#[test]
fn a_clip_may_come_from_another_file() {
    let (dummy, door) = (model_key("dummy.glb"), model_key("faults/pointer-translation.gltf"));
    let walk = model_key("soldier.glb").replacen("model", "clips", 1);
    let play = |keys: String| scene("steps = 1", "", &keys, "sphere = 0.1, at = [0, 1.65, 0]");
    assert_eq!(touches(&play(format!("{dummy}, fit = true, {walk}, clip = 'Walk'"))), ["1 found figure probe"]);
    refused(play(format!("{dummy}, {walk}, clip = 'Punch'")), &["unknown clip"]);
    refused(play(format!("{door}, {walk}, clip = 'Walk'")), &["`clips`", "none of the bones"]);
    refused(play(format!("{door}, {walk}")), &["`clips`", "needs a `clip`"]);
}

#[test]
fn a_filled_model_touches_what_is_wholly_inside_it() {
    let slab = model_key("faults/level-one-proxy.gltf");
    let inside = |keys: &str| touches(&scene("steps = 1", "", &format!("{slab}, {keys}"), "sphere = 0.01"));
    assert_eq!(inside("filled = true"), ["1 found figure probe"]);
    assert_eq!(inside("solid = true"), [""; 0]);
}

#[test]
fn a_late_clip_is_warned_of_when_it_comes_from_another_file() {
    let late = model_key("faults/late-keys.gltf").replacen("model", "clips", 1);
    let keys = format!("{}, fit = true, {late}, clip = 'Punch'", model_key("faults/sleeve-shoulder.gltf"));
    let warnings = String::from_utf8(run_text(scene("steps = 1", "", &keys, "sphere = 1"), &[]).stderr).unwrap();
    assert!(warnings.contains("late-keys.gltf: clip \"Punch\" stands still for 9 s"), "{warnings}");
}
