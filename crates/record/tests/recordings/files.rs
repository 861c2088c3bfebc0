//! The file, whole and otherwise.

use std::io::Write;

use hitmask_record::{Fault, RecordingError};

use crate::*;

fn load(bytes: &[u8]) -> Result<Recording, RecordingError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Recording::load(&file)
}

fn fault(bytes: &[u8]) -> Fault {
    load(bytes).unwrap_err().fault
}

fn file_of(content: &Value) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(HEADING.to_vec(), flate2::Compression::fast());
    packer.write_all(content.to_string().as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// Never replace the sample: it stands for the files that users have.
#[test]
fn a_file_of_version_1_opens_and_is_what_the_same_fight_gives_now() {
    fn assert_alike(now: &Value, stored: &Value) {
        match stored {
            Value::Object(fields) => fields.iter().for_each(|(key, field)| assert_alike(&now[key], field)),
            Value::Array(items) => items.iter().enumerate().for_each(|(place, item)| assert_alike(&now[place], item)),
            Value::Number(_) => assert_eq!(rounded(now), rounded(stored)),
            // The last bits of a packed number, and a sentence's words, may change.
            other => assert_eq!(std::mem::discriminant(now), std::mem::discriminant(other)),
        }
    }
    let stored = Recording::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings/v1.hitmask")).unwrap();
    assert_alike(&bout().content(), &content(&stored));
}

#[test]
fn what_is_saved_loads_as_it_was() {
    let (recording, folder) = (bout().recording(), tempfile::tempdir().unwrap());
    recording.save(folder.path().join("a.hitmask")).unwrap();
    assert_eq!(Recording::load(folder.path().join("a.hitmask")).unwrap(), recording);
    assert_eq!((recording.steps(), std::fs::read_dir(&folder).unwrap().count()), (1..=12, 1));
}

#[test]
fn two_who_save_to_one_path_at_once_both_succeed_and_leave_a_whole_file() {
    let (recording, folder) = (bout().recording(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.hitmask");
    let save_often = || (0..50).for_each(|_| recording.save(&path).unwrap());
    std::thread::scope(|scope| _ = [scope.spawn(save_often), scope.spawn(save_often)]);
    assert_eq!((Recording::load(&path).unwrap(), std::fs::read_dir(&folder).unwrap().count()), (recording, 1));
}

#[test]
fn a_file_that_is_cut_anywhere_is_said_to_be() {
    let recording = bout().recording();
    for length in 0..recording.as_bytes().len() {
        let fault = fault(&recording.as_bytes()[..length]);
        assert!(matches!(fault, Fault::CutShort), "at {length}: {fault}");
    }
}

#[test]
fn a_change_to_any_byte_of_its_content_is_refused() {
    let recording = bout().recording();
    // Gzip's own heading has a time and a system in it, which mean nothing.
    for place in (HEADING.len() + 10..recording.as_bytes().len()).step_by(3) {
        let mut bytes = recording.as_bytes().to_vec();
        bytes[place] ^= 1;
        let is_same = |loaded: Recording| content(&loaded) == content(&recording);
        assert!(load(&bytes).map_or_else(|it| matches!(it.fault, Fault::Damaged(_) | Fault::CutShort), is_same));
    }
    assert!(matches!(fault(&[recording.as_bytes(), b"more"].concat()), Fault::Damaged(_)));
}

#[test]
fn other_files_and_later_versions_are_named() {
    assert!(matches!(fault(b"steps = 3\n"), Fault::NotARecording));
    let later = fault(b"hitmask recording 2\nanything").to_string();
    assert_eq!(later, "the recording is of version 2, and this hitmask reads up to version 1: upgrade hitmask");
    assert!(fault(b"hitmask recording 1\r\n").to_string().contains("line ends"));
    assert!(matches!(fault(b"hitmask recording 0\n"), Fault::Damaged(_)));
    let missing = Recording::load("no such.hitmask").unwrap_err();
    assert!(missing.to_string().starts_with("no such.hitmask: cannot read the recording: "));
}

#[test]
fn content_that_does_not_hold_together_is_refused() {
    let whole = bout().content();
    load(&file_of(&whole)).unwrap();
    let changes = [
        ("/seconds", json!([0.0])),
        ("/volumes/0/actor", json!(99)),
        ("/volumes/0/states/0/form", json!({ "tree": 9 })),
        ("/volumes/0/states/0/hangsFrom", json!({ "volume": 0, "node": 0 })),
        ("/volumes/0/play/times", json!("")),
        ("/volumes/0/frame/position/values", json!("AAAA")),
        ("/trees/0/nodes/0/parent", json!(0)),
        ("/shapes/0", json!({ "kind": "union", "members": [{ "pose": [0, 0, 0, 0, 0, 0, 1], "shape": 0 }] })),
        ("/swings/0/hits/0/victim", json!(99)),
        ("/bars/0/actor", json!(99)),
        ("/touches/0/sides/0/volume", json!(99)),
    ];
    for (pointer, value) in changes {
        let mut content = whole.clone();
        *content.pointer_mut(pointer).unwrap() = value;
        assert!(matches!(fault(&file_of(&content)), Fault::Damaged(_)), "{pointer}");
    }
}

#[test]
fn a_save_that_fails_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("taken")).unwrap();
    let error = bout().recording().save(folder.path().join("taken")).unwrap_err();
    assert!(matches!(error.fault, Fault::Unwritable(_)));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
