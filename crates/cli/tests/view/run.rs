//! `hitmask run --html`.

use std::process::Stdio;

use super::Folder;

fn with_scene() -> Folder {
    let folder = Folder::new();
    folder.write("scene.toml", include_str!("../scenes/touch/skill-hits-plant.toml"));
    folder
}

#[test]
fn a_run_prints_the_same_with_a_page_and_the_page_can_be_viewed_again() {
    let folder = with_scene();
    assert_eq!(folder.run(&["run", "scene.toml", "--html", "out.html"]), folder.run(&["run", "scene.toml"]));
    assert_eq!(folder.embedded()["notes"], serde_json::json!([]));
    folder.write("scene.rec", folder.embedded_recording(0));
    folder.run(&["view", "scene.rec", "-o", "again.html"]);
}

#[test]
fn the_page_is_written_though_nobody_reads_what_is_printed() {
    let (folder, (reader, writer)) = (with_scene(), std::io::pipe().unwrap());
    drop(reader);
    let status = folder.command(&["run", "scene.toml", "--html", "out.html"]).stdout(Stdio::from(writer)).status();
    assert!(status.unwrap().success() && !folder.embedded_recording(0).is_empty());
}

#[test]
fn a_faulty_scene_leaves_no_page_and_a_page_replaces_no_scene() {
    let folder = with_scene();
    folder.write("faulty.toml", "steps = -1");
    assert!(folder.refused(&["run", "faulty.toml", "--html", "out.html"]).contains("line 1"));
    assert!(folder.refused(&["run", "scene.toml", "--html", "scene.toml"]).contains("is being read"));
    assert!(folder.refused(&["run", "scene.toml", "--html", "faulty.toml"]).contains("another kind"));
}

#[test]
fn a_scene_of_no_steps_has_no_page() {
    let folder = Folder::new();
    folder.write("scene.toml", "steps = 0\ngroups = []");
    assert!(folder.refused(&["run", "scene.toml", "--html", "out.html"]).contains("no steps"));
}
