//! The stored scenes, each beside its right output. A scene that passes here must pass in every later release.
//!
//! Lines are compared in order for each pair of volumes, each polled actor and each shot. An expected step
//! of `[low, high]` is a range, a distance may be 2 mm off, and `{"error": [...]}` lists words that the
//! error must hold.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{command, json_lines, printed};

fn scenes(folder: &str) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes").join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let scenes: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml")).collect();
    assert!(!scenes.is_empty());
    scenes
}

/// The lines about each subject, with sides and lists in one order.
fn by_subject(lines: Vec<Value>) -> BTreeMap<String, Vec<Value>> {
    let mut subjects = BTreeMap::<_, Vec<_>>::new();
    for mut line in lines {
        if line["a"].as_str() > line["b"].as_str() {
            let before = line.clone();
            for (to, from) in [("a", "b"), ("b", "a"), ("a_parts", "b_parts"), ("b_parts", "a_parts")] {
                line[to] = before[from].clone();
            }
        }
        let fields = line.as_object_mut().unwrap();
        fields.retain(|_, value| !value.is_null());
        for list in fields.values_mut().filter_map(Value::as_array_mut) {
            list.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        }
        subjects
            .entry(format!("{} {} {} {}", line["name"], line["actor"], line["a"], line["b"]))
            .or_default()
            .push(line);
    }
    subjects
}

fn agrees(wanted: &Value, seen: &Value) -> bool {
    wanted.as_object().unwrap().iter().all(|(key, value)| match value.as_array() {
        Some(range) if key == "step" => (range[0].as_u64()..=range[1].as_u64()).contains(&seen[key].as_u64()),
        _ if key == "distance" => value.as_f64().zip(seen[key].as_f64()).is_some_and(|(a, b)| (a - b).abs() < 0.002),
        _ => *value == seen[key],
    }) && (wanted["event"] != "shot" || wanted["hit"] == seen["hit"])
}

fn check(scene: &Path) {
    let wanted = json_lines(&std::fs::read_to_string(scene.with_extension("jsonl")).unwrap());
    let output = command(scene).arg("--json").output().unwrap();
    if let Some(words) = wanted.first().and_then(|line| line["error"].as_array()) {
        let error = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{scene:?}");
        return assert!(words.iter().all(|word| error.contains(word.as_str().unwrap())), "{scene:?}: {error}");
    }
    let threaded = printed(output);
    assert_eq!(threaded, printed(command(scene).args(["--json", "--inline"]).output().unwrap()), "{scene:?}");
    let (wanted, seen) = (by_subject(wanted), by_subject(json_lines(&threaded)));
    assert_eq!(Vec::from_iter(wanted.keys()), Vec::from_iter(seen.keys()), "{scene:?}");
    for (wanted, seen) in wanted.values().zip(seen.values()) {
        let same = wanted.len() == seen.len() && wanted.iter().zip(seen).all(|(wanted, seen)| agrees(wanted, seen));
        assert!(same, "{scene:?}:\nwanted {wanted:?}\n   got {seen:?}");
    }
}

#[test]
fn touch_scenes_give_their_right_output_threaded_and_inline() {
    scenes("touch").iter().for_each(|scene| check(scene));
}

#[test]
fn swept_scenes_give_their_right_output_threaded_and_inline() {
    scenes("swept").iter().for_each(|scene| check(scene));
}

#[test]
fn model_scenes_give_their_right_output_threaded_and_inline() {
    let is_nif = |scene: &Path| scene.file_name().is_some_and(|name| name.to_string_lossy().starts_with("nif-"));
    scenes("models").iter().filter(|scene| cfg!(feature = "nif") || !is_nif(scene)).for_each(|scene| check(scene));
}

#[test]
fn rewind_scenes_give_their_right_output_threaded_and_inline() {
    scenes("rewind").iter().for_each(|scene| check(scene));
}
