//! Aseprite files.

use serde_json::{Value, json};

use super::{model, printed, refused};

/// The boxer, with its slice `Head` called this instead.
fn with_head_named(name: &[u8; 4]) -> tempfile::NamedTempFile {
    let mut bytes = std::fs::read(model("boxer.aseprite")).unwrap();
    let at = bytes.windows(4).position(|word| word == b"Head").unwrap();
    bytes[at..at + 4].copy_from_slice(name);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[test]
fn the_text_lists_each_frames_boxes_and_each_tag() {
    let text = printed(&model("boxer.aseprite"), &[]);
    assert!(text.contains("96 x 72 pixels, 7 frames, 23 boxes") && text.ends_with("No warnings\n"), "{text}");
    assert!(text.contains("hit   Hitbox  x 12 to 44, y 36 to 44"), "{text}");
    assert!(text.contains("jab    0.2 s, loops, frames 2 3 4, attacks from 0.05 to 0.083 s"), "{text}");
}

#[test]
fn the_json_has_the_boxes_at_the_given_scale() {
    let report: Value =
        serde_json::from_str(&printed(&model("boxer.aseprite"), &["--json", "--scale", "0.5"])).unwrap();
    let fist = json!({ "kind": "hit", "name": "Hitbox", "min": [6.0, 18.0], "max": [22.0, 22.0], "pivot": null });
    assert_eq!((&report["frames"][2]["boxes"][3], &report["clips"][1]["frames"]), (&fist, &json!([1, 2, 3])));
}

#[test]
fn the_picture_has_a_tags_frames_and_keeps_names_as_text() {
    let (file, folder) = (with_head_named(b"<\x1b&>"), tempfile::tempdir().unwrap());
    let picture = folder.path().join("jab.svg");
    let text = printed(file.path(), &["--clip", "jab", "--svg", picture.to_str().unwrap()]);
    let svg = std::fs::read_to_string(picture).unwrap();
    assert!(!text.contains('\x1b') && !svg.contains('\x1b'));
    assert_eq!([" ms</text>", "<title>Hitbox<", "&#38;&#62;</title>"].map(|it| svg.matches(it).count()), [3, 1, 3]);
}

#[test]
fn a_wrong_tag_a_flag_for_models_and_a_damaged_file_are_refused() {
    let boxer = model("boxer.aseprite");
    assert!(refused(&boxer, &["--clip", "jap"]).contains("\"jab\""));
    assert!(refused(&boxer, &["--fit"]).contains("this is a sprite"));
    let cut = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&cut, &std::fs::read(&boxer).unwrap()[..400]).unwrap();
    let error = refused(cut.path(), &[]);
    assert!(error.contains("cut short"), "{error}");
}
