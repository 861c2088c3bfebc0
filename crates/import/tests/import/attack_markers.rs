//! Attack windows that are marked by the names of empties, which Blender keeps.

use hitmask_import::{Fit, FittedFile};
use serde_json::{Value, json};

use super::gltf::{glb, unpacked};
use super::*;

/// The dummy, whose one clip lasts a second, with that clip's name and property, and with more nodes.
fn dummy(clip: &str, property: Option<&str>, empties: &[&str]) -> Vec<u8> {
    let (mut document, binary) = unpacked(&std::fs::read(sample("dummy.glb")).unwrap());
    document["animations"][0]["name"] = json!(clip);
    document["animations"][0]["extras"] = property.map(|windows| json!({ "hitmask_attack": windows })).into();
    for name in empties {
        let node = document["nodes"].as_array().unwrap().len();
        document["scenes"][0]["nodes"].as_array_mut().unwrap().push(json!(node));
        document["nodes"].as_array_mut().unwrap().push(json!({ "name": name }));
    }
    glb(&document, &binary)
}

/// The first clip's windows, and the warnings about windows.
fn windows(file: &[u8]) -> (Vec<[f32; 2]>, Vec<String>) {
    let model = Importer::new().load_bytes("dummy.glb", file).unwrap();
    let warnings = model.warnings().iter().filter(|it| it.kind() == WarningKind::BadAttackWindows);
    let windows = model.clips()[0].attack_windows().iter().map(|window| [window.start, window.end]);
    (windows.collect(), warnings.map(ToString::to_string).collect())
}

fn with_fit(file: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dummy.glb"), file).unwrap();
    FittedFile::new(folder.path().join("dummy.glb"), &Fit::enclosing()).unwrap().bytes().to_vec()
}

/// What Blender's default import and export do to a file: properties are lost, and names are cut at 63 bytes.
fn without_properties(file: &[u8]) -> Vec<u8> {
    let (mut document, binary) = unpacked(file);
    for list in ["nodes", "animations"] {
        for entry in document[list].as_array_mut().unwrap() {
            let name = entry["name"].as_str().unwrap();
            (entry["name"], entry["extras"]) = (json!(name[..name.floor_char_boundary(63)]), Value::Null);
        }
    }
    glb(&document, &binary)
}

#[test]
fn each_empty_gives_its_clip_one_window_in_any_order() {
    let empties =
        ["attack_0.6-1.04_Left hook", "ATTACK .2-0.35 Left hook", "ATTACK .2-0.35 Left hook.001", "Attack_01"];
    assert_eq!(windows(&dummy("Left hook", None, &empties)), (vec![[0.2, 0.35], [0.6, 1.0]], vec![]));
    assert_eq!(windows(&dummy("Action.001", None, &["ATTACK 0-1 Action.001"])), (vec![[0.0, 1.0]], vec![]));
}

#[test]
fn an_empty_that_cannot_be_followed_is_warned_of() {
    let cases = [
        (&["ATTACK 0.2-0.3 Kick"][..], "no clip is called \"Kick\""),
        (&["ATTACK 0.2-0.3"], "no clip is called \"\""),
        (&["ATTACK 0,2-0,3 Punch"], "\"0,2-0,3\" is no start and end"),
        (&["ATTACK 0.2 - 0.3 Punch"], "\"0.2\" is no start and end"),
        (&["ATTACK 5-9 Punch"], "ends after the clip"),
        (&["ATTACK 0.2-0.5 Punch", "ATTACK 0.4-0.6 Punch"], "overlaps"),
    ];
    for (empties, cause) in cases {
        let (windows, warnings) = windows(&dummy("Punch", None, empties));
        assert!(windows.is_empty() && matches!(&warnings[..], [it] if it.contains(cause)), "{warnings:?}");
    }
}

#[test]
fn empties_overrule_the_property_with_a_warning_if_they_differ() {
    let marked = |property| windows(&dummy("Punch", Some(property), &["ATTACK 0.1-0.2 Punch"]));
    assert_eq!(marked("0.1-0.2"), (vec![[0.1, 0.2]], vec![]));
    let (windows, warnings) = marked("0.4-0.5");
    assert!(windows == [[0.1, 0.2]] && warnings[0].contains("say otherwise"), "{warnings:?}");
}

#[test]
fn a_saved_fit_keeps_its_windows_when_its_properties_are_lost() {
    for clip in ["Punch", "CharacterArmature|CharacterArmature|mixamo.com|Épée_Slash", &"剣".repeat(21)] {
        let fitted = with_fit(&dummy(clip, Some("0.1-0.2, 0.33333334-0.56666666"), &[]));
        for file in [without_properties(&fitted), fitted] {
            assert_eq!(windows(&file), (vec![[0.1, 0.2], [0.333_333_34, 0.566_666_66]], vec![]), "{clip}");
        }
    }
}

#[test]
fn a_saved_fit_marks_no_window_twice() {
    let fitted = with_fit(&dummy("Punch", Some("0.1-0.2"), &["ATTACK 0.1-0.2 Punch"]));
    assert_eq!(unpacked(&fitted).0["nodes"].to_string().matches("ATTACK").count(), 1);
}
