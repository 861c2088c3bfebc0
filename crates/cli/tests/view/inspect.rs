//! `hitmask inspect --html`.

use std::path::Path;

use serde_json::{Value, json};

use super::Folder;

fn with_model(name: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        name,
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/models").join(name)).unwrap(),
    );
    folder
}

fn first_chapter(model: &str, flags: &[&str]) -> Value {
    let folder = with_model(model);
    folder.run(&[&["inspect", model, "--html", "out.html"], flags].concat());
    let page = folder.embedded();
    page["chapters"][page["firstChapter"].as_u64().unwrap() as usize].clone()
}

#[test]
fn a_model_opens_on_its_first_clip_or_else_at_rest() {
    let walk = first_chapter("soldier.glb", &[]);
    assert_eq!([&walk["name"], &walk["from"], &walk["frames"]], [&json!("Walk"), &json!(1.0), &Value::Null]);
    assert_eq!(first_chapter("projectiles.glb", &[])["name"], "At rest");
}

#[test]
fn a_sprite_has_the_frame_data_that_a_game_at_that_rate_gets() {
    let sweep = first_chapter("boxer.aseprite", &["--clip", "sweep"]);
    assert_eq!(sweep["frames"], json!({ "startup": 7, "active": 3, "recovery": 18 }));
    let jab = first_chapter("boxer.aseprite", &["--fps", "120"]);
    assert_eq!(jab["frames"], json!({ "startup": 6, "active": 4, "recovery": 14 }));
    let start = jab["from"].as_f64().unwrap();
    assert_eq!(jab["pictures"][1], json!({ "from": start + 6.0, "until": start + 10.0, "number": 3 }));
}

#[test]
fn the_page_has_the_models_warnings() {
    let folder = with_model("propagation.gltf");
    folder.write("propagation.bin", with_model("propagation.bin").read("propagation.bin"));
    folder.run(&["inspect", "propagation.gltf", "--html", "out.html"]);
    assert!(folder.embedded()["notes"].to_string().contains("its bound is never tested"));
}

#[test]
fn names_that_are_markup_stay_inside_the_data() {
    let (folder, name) = (with_model("soldier.glb"), "{{modules}} & co.glb");
    let mut bytes = folder.read("soldier.glb");
    let at = bytes.windows(6).position(|word| word == b"\"Walk\"").unwrap();
    bytes[at + 1..at + 5].copy_from_slice(b"<!--");
    folder.write(name, bytes);
    folder.run(&["inspect", name, "--html", "out.html"]);
    let page = folder.embedded();
    assert_eq!([&page["recordings"][0]["name"], &page["chapters"][1]["name"]], [name, "<!--"]);
    assert!(!String::from_utf8(folder.read("out.html")).unwrap().contains("<!--"));
}

#[test]
fn a_sprite_and_a_model_are_known_by_their_content_whatever_their_names() {
    for (model, name, sign) in [("boxer.aseprite", "boxer.glb", "pixels"), ("soldier.glb", "soldier.ase", "nodes")] {
        let folder = with_model(model);
        folder.write(name, folder.read(model));
        assert!(String::from_utf8(folder.run(&["inspect", name]).stdout).unwrap().contains(sign));
    }
}

#[test]
fn a_refused_page_leaves_no_picture_either() {
    let folder = with_model("soldier.glb");
    folder.write("clips", folder.read("soldier.glb"));
    let flags = ["inspect", "soldier.glb", "--clips", "clips", "--svg", "out.svg", "--html"];
    assert!(folder.refused(&[&flags[..], &["clips"]].concat()).contains("is being read"));
    assert!(folder.refused(&[&flags[..], &["out.svg"]].concat()).contains("the same file"));
}
