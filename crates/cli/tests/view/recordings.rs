//! `hitmask view`.

use std::path::Path;

use hitmask::record::{Names, Recording};
use hitmask::{Actor, Groups, HitWorld, Recorder, Vec3, Volume};

use super::Folder;

/// A folder with `a.rec` and `b.rec`, in which a ball flies at different speeds.
fn with_recordings() -> Folder {
    let folder = Folder::new();
    for (name, speed) in [("a.rec", 1.0), ("b.rec", 2.0)] {
        let mut world = HitWorld::inline();
        world.record(Recorder::last(1.0)).unwrap();
        let ball = Volume::sphere(0.5, Groups::bit(0).unwrap());
        world.spawn(Actor::kinematic().velocity(Vec3::X * speed).volume(ball)).unwrap();
        (0..10).for_each(|_| world.step(0.01).unwrap());
        Recording::of(&world, &Names::default()).unwrap().save(folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn the_page_holds_each_recording_and_its_name_but_not_its_folder() {
    let folder = with_recordings();
    folder.run(&["view", folder.path().join("a.rec").to_str().unwrap(), "b.rec", "-o", "out.html"]);
    for (place, name) in ["a.rec", "b.rec"].into_iter().enumerate() {
        assert_eq!(folder.embedded()["recordings"][place]["name"], name);
        assert_eq!(folder.embedded_recording(place), folder.read(name));
    }
}

#[test]
fn the_page_holds_every_module_of_its_source() {
    fn modules(folder: &Path, prefix: &str) -> Vec<String> {
        let of_entry = |entry: std::fs::DirEntry| {
            let name = format!("{prefix}/{}", entry.file_name().display());
            if entry.path().is_dir() { modules(&entry.path(), &name) } else { vec![name] }
        };
        folder.read_dir().unwrap().map(Result::unwrap).flat_map(of_entry).filter(|it| it.ends_with(".js")).collect()
    }
    let folder = with_recordings();
    folder.run(&["view", "a.rec", "-o", "out.html"]);
    let (map, source) = (folder.script("importmap"), Path::new(env!("CARGO_MANIFEST_DIR")).join("page/src"));
    let mut missing = modules(&source, "#page");
    assert!(missing.contains(&"#page/main.js".to_owned()));
    missing.retain(|name| map["imports"].get(name).is_none());
    assert!(missing.is_empty(), "add to src/page/source.rs: {missing:?}");
}

#[test]
fn a_file_that_is_no_whole_recording_is_refused_by_name_and_cause() {
    let folder = with_recordings();
    let good = folder.read("a.rec");
    let mut damaged = good.clone();
    damaged[good.len() / 2] ^= 0x55;
    let later = [b"hitmask recording 2", &good[b"hitmask recording 1".len()..]].concat();
    let faults: [(&[u8], &str); 4] = [
        (&good[..good.len() - 20], "cut short"),
        (&damaged, "damaged"),
        (&later, "version 2"),
        (b"steps = 3", "not a hitmask recording"),
    ];
    folder.write("out.html", "<p>An earlier page");
    for (bytes, cause) in faults {
        folder.write("bad.rec", bytes);
        for inputs in [&["bad.rec"][..], &["a.rec", "bad.rec"]] {
            let error = folder.refused(&[&["view", "-o", "out.html"], inputs].concat());
            assert!(error.contains("bad.rec") && error.contains(cause), "{error}");
        }
    }
    assert!(folder.refused(&["view", "absent.rec", "-o", "out.html"]).contains("absent.rec"));
}

#[test]
fn a_page_never_replaces_an_input_a_recording_or_a_model() {
    let folder = with_recordings();
    folder.write("named.html", folder.read("a.rec"));
    assert!(folder.refused(&["view", "a.rec", "named.html", "-o", "./named.html"]).contains("is being read"));
    assert!(folder.refused(&["view", "-o", "a.rec", "b.rec"]).contains("a file of another kind"));
    assert!(folder.refused(&["view", "a.rec", "-o", "knight.GLB"]).contains("a model's name"));
}

#[test]
fn a_page_replaces_an_earlier_one_whatever_its_name() {
    let folder = with_recordings();
    folder.run(&["view", "a.rec", "-o", "report"]);
    let first = folder.read("report");
    folder.run(&["view", "b.rec", "-o", "report"]);
    assert!(folder.read("report") != first && folder.files().len() == 3);
}

#[test]
fn a_page_that_cannot_be_written_is_an_error() {
    assert!(with_recordings().refused(&["view", "a.rec", "-o", "absent/out.html"]).contains("cannot write the page"));
}
