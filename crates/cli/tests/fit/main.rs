//! `hitmask fit`, as an artist runs it.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// A folder with `bare.glb`: the soldier, with its proxies renamed to plain meshes.
fn studio() -> tempfile::TempDir {
    let mut bytes =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/models/soldier.glb")).unwrap();
    while let Some(at) = bytes.windows(4).position(|word| word == b"ABV ") {
        bytes[at] = b'_';
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bare.glb"), bytes).unwrap();
    folder
}

/// Runs a command line in a folder. Gives its standard output, or its standard error if it fails.
fn hitmask(folder: &Path, line: &str) -> Result<String, String> {
    let output =
        Command::new(env!("CARGO_BIN_EXE_hitmask")).args(line.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// The name and the sizes of each volume, to the tenth of a millimetre.
fn volumes(folder: &Path, model_and_flags: &str) -> Vec<(String, Vec<i64>)> {
    let report: Value = hitmask(folder, &format!("inspect --json {model_and_flags}")).unwrap().parse().unwrap();
    let volume = |node: &Value| {
        let shape = node["bound"]["shapes"][0].as_object()?;
        let sizes = shape
            .iter()
            .filter(|(key, _)| *key != "turn")
            .flat_map(|(_, it)| it.as_array().cloned().unwrap_or(vec![it.clone()]));
        Some((
            node["name"].to_string(),
            sizes.map(|size| (size.as_f64().unwrap() * 1e4 + 0.123).round() as i64).collect(),
        ))
    };
    report["nodes"].as_array().unwrap().iter().filter_map(volume).collect()
}

fn files(folder: &Path) -> usize {
    folder.read_dir().unwrap().count()
}

#[test]
fn the_written_model_has_the_volumes_that_inspect_shows() {
    let studio = studio();
    for (name, options) in [("tight", ""), ("enclosing", " --enclosing --skip Thigh.L")] {
        let said = hitmask(studio.path(), &format!("fit bare.glb -o {name}.glb{options}")).unwrap();
        let written = volumes(studio.path(), &format!("{name}.glb"));
        assert_eq!(said, format!("{name}.glb: added {} boxes\n", written.len()));
        assert_eq!(written, volumes(studio.path(), &format!("bare.glb --fit{options}")));
    }
}

#[test]
fn no_file_is_overwritten_unless_that_is_asked_for() {
    let studio = studio();
    let contents = || std::fs::read(studio.path().join("bare.glb")).unwrap();
    let before = contents();
    assert!(hitmask(studio.path(), "fit bare.glb -o ./bare.glb --enclosing").unwrap_err().contains("--force"));
    assert!(contents() == before && files(studio.path()) == 1);
    hitmask(studio.path(), "fit bare.glb -o bare.glb --enclosing --force").unwrap();
    assert_eq!((volumes(studio.path(), "bare.glb").len(), files(studio.path())), (15, 1));
    assert!(hitmask(studio.path(), "fit bare.glb -o again.glb").unwrap_err().contains("--keep-proxies"));
}

#[test]
fn bad_input_names_its_cause_and_writes_nothing() {
    let studio = studio();
    let cases = [
        ("fit bare.glb -o out.gltf", "must end in .glb"),
        ("fit missing.glb -o out.glb", "missing.glb"),
        ("fit bare.glb -o out.glb --skip Tail", "\"Tail\""),
        ("fit bare.glb -o nowhere/out.glb --enclosing", "nowhere/out.glb: cannot write"),
        ("inspect bare.glb --enclosing", "--fit"),
    ];
    for (line, cause) in cases {
        let error = hitmask(studio.path(), line).unwrap_err();
        assert!(error.contains(cause) && files(studio.path()) == 1, "{line}: {error}");
    }
}

#[test]
fn a_scene_takes_the_same_options() {
    let studio = studio();
    let play = |keys: &str| {
        let volumes = format!("{{ name = 'body', groups = ['A'], model = 'bare.glb', {keys} }}");
        let actors = format!(
            "[[actor]]\nname = 'a'\nvolume = [{volumes}]\n[[actor]]\nname = 'b'\nvolume = [{{ name = 'all', groups = ['A'], sphere = 9 }}]"
        );
        std::fs::write(
            studio.path().join("scene.toml"),
            format!("steps = 1\ngroups = ['A']\nreport = [['A', 'A']]\n{actors}"),
        )
        .unwrap();
        hitmask(studio.path(), "run scene.toml")
    };
    let skipping = play("fit = true, skip = ['Head']").unwrap();
    assert!(skipping.contains("Foot.L") && !skipping.contains("Head") && !skipping.contains("_BV"), "{skipping}");
    assert!(play("fit = true, rigid = true").unwrap().contains("_BV"));
    assert!(play("enclosing = true").unwrap_err().contains("`enclosing`: this needs `fit = true`"));
}

#[test]
fn a_fit_is_tight_unless_the_enclosing_one_is_named_and_stored_scenes_may_say_tight() {
    let studio = studio();
    let shoot = |keys: &str| {
        let volume = format!("{{ name = 'body', groups = ['A'], model = 'bare.glb', fit = true{keys} }}");
        let shot = "{ name = 'shot', step = 1, from = [0, 1.3, 5], to = [0, 1.3, 0], groups = ['A'] }";
        let scene =
            format!("steps = 1\ngroups = ['A']\nshot = [{shot}]\nactor = [{{ name = 'a', volume = [{volume}] }}]");
        std::fs::write(studio.path().join("scene.toml"), scene).unwrap();
        let line: Value = hitmask(studio.path(), "run --json scene.toml")?.parse().unwrap();
        Ok::<_, String>(line["distance"].as_f64().unwrap())
    };
    let (tight, enclosing) = (shoot("").unwrap(), shoot(", enclosing = true").unwrap());
    assert!(enclosing < tight, "the shot meets the larger volume sooner: {enclosing}, {tight}");
    assert_eq!([shoot(", tight = true"), shoot(", tight = false")], [Ok(tight), Ok(enclosing)]);
    assert!(shoot(", tight = true, enclosing = true").unwrap_err().contains("give only that"));
}
