//! Seeded damage to the project's own models: each either loads and works, or gives an error.
//!
//! `HITMASK_MUTATIONS=1000000 cargo test -p hitmask-import --all-features mutation -- --nocapture` runs for longer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use hitmask_import::{CollisionNames, Fit};
use serde_json::{Value, json};

use super::gltf::{glb, unpacked};
use super::*;

/// Runs a case for each seed, and names the seeds that panic. A case says whether its model loaded.
fn for_each_seed(what: &str, usual: u64, case: impl Fn(&mut Rng) -> bool) {
    let count = std::env::var("HITMASK_MUTATIONS").map_or(usual, |count| count.parse().unwrap());
    let (mut loaded, mut panicked) = (0, Vec::new());
    for seed in 0..count {
        match catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))) {
            Ok(did_load) => loaded += u64::from(did_load),
            Err(_) => panicked.push(seed),
        }
        assert!(panicked.len() < 5, "{what}: these seeds panic: {panicked:?}");
    }
    println!("{what}: {count} cases, of which {loaded} loaded");
    assert!(panicked.is_empty(), "{what}: these seeds panic: {panicked:?}");
    assert!(0 < loaded && loaded < count, "the damage must be neither always harmless nor always fatal");
}

fn survives(bytes: &[u8], rng: &mut Rng) -> bool {
    // A tight fit is slow, so it is rare.
    let fit = if rng.u8(..40) == 0 { Fit::new() } else { Fit::enclosing() };
    let fit = rng.bool().then(|| fit.keep_proxies(rng.bool()).rigid_meshes(rng.u8(..4) == 0));
    let names = rng.choice([None, None, Some(CollisionNames::Godot), Some(CollisionNames::Unreal)]).unwrap();
    let model = match Importer::new().fit(fit).names(names).load_bytes("mutant", bytes) {
        Ok(model) => model,
        Err(error) => {
            assert!(error.to_string().starts_with("mutant: "));
            return false;
        }
    };
    let mut poses = model.tree().rest_poses().to_vec();
    model.clips().iter().for_each(|clip| clip.sample(rng.f32() * 2.0, &mut poses));
    Target::posed(&model, &poses).parts([0.0, rng.f32(), 0.0]);
    model.solid().iter().for_each(|solid| solid.check().unwrap());
    model.objects().iter().for_each(|object| drop(object.volume(MODEL)));
    model.borrow_clips(&model).iter().for_each(|own| assert!(own.unmatched().is_empty()));
    let frames = model.frames(&poses);
    assert!(model.meshes().iter().flat_map(|mesh| mesh.vertices(&frames)).all(|vertex| vertex.is_finite()));
    true
}

fn damage_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let floats = [0.0, -1.0, 1e-42, 1e-20, 1e8, 1e20, f32::MAX, f32::INFINITY, f32::NAN].map(f32::to_bits);
    for _ in 0..rng.usize(1..5) {
        let (at, other) = (rng.usize(..=bytes.len()), rng.usize(..=bytes.len()));
        let word =
            [rng.u32(..8), u32::MAX, floats[rng.usize(..floats.len())], rng.u32(..)][rng.usize(..4)].to_le_bytes();
        let (removed, added) = match rng.u8(..16) {
            0 => (bytes.len(), Vec::new()),
            1 => (rng.usize(..16), Vec::new()),
            2 => (0, bytes.iter().copied().skip(other).take(rng.usize(..200)).collect()),
            3..8 => (1, vec![word[0]]),
            _ => (4, word.to_vec()),
        };
        bytes.splice(at..(at + removed).min(bytes.len()), added);
    }
}

/// Walks to some value and changes it, so that the JSON still parses.
fn damage_json(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..12) > 0 => {
            let index = rng.usize(..items.len());
            damage_json(&mut items[index], rng);
        }
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(rng.usize(..fields.len())).unwrap().clone();
            if rng.u8(..12) == 0 { drop(fields.remove(&key)) } else { damage_json(&mut fields[&key], rng) }
        }
        Value::String(text) => {
            *text = rng
                .choice(["", "VEC4", "STEP", "CUBICSPLINE", "scale", "ABV UnT", "ABV HnO", "A-convcol", "UCX_Head"])
                .unwrap()
                .into()
        }
        _ => {
            let numbers =
                json!([rng.u8(..40), 0, -1, 5120 + rng.u16(..7), u32::MAX, u64::MAX, 1e-30, 1e8, 1e30, 1e39, []]);
            *value = numbers[rng.usize(..11)].clone();
        }
    }
}

fn files(extension: &str) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = ["", "faults"]
        .iter()
        .flat_map(|folder| sample(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == extension))
        .map(|path| std::fs::read(path).unwrap())
        .collect()
}

#[test]
fn no_damage_to_a_nif_file_panics() {
    let mut files = files("nif");
    let mut proxies = nif_writer::Nif::new(nif_writer::OLD);
    proxies.node("NiNode", "Root", &[], &[1, 4]).node("NiBone", "ABV UnO", &[], &[2]).shape("ABV LnN", 3, -1);
    files.push(proxies.strips([1.0, 2.0, 3.0], &[0, 1, 2, 3, 4]).shape("Mesh", 3, -1).bytes(&[0]));
    for_each_seed("NIF", 10_000, |rng| {
        let mut bytes = files[rng.usize(..files.len())].clone();
        damage_bytes(&mut bytes, rng);
        survives(&bytes, rng)
    });
}

#[test]
fn no_damage_to_a_gltf_file_panics() {
    let mut models: Vec<_> = files("glb").iter().map(|file| unpacked(file)).collect();
    let mut loose: Value = serde_json::from_slice(&std::fs::read(sample("propagation.gltf")).unwrap()).unwrap();
    loose["buffers"][0]["uri"] = Value::Null;
    models.push((loose, files("bin").remove(0)));
    models.extend(files("gltf").iter().map(|text| (serde_json::from_slice(text).unwrap(), Vec::new())));
    // With its proxies renamed, the soldier is fitted.
    let (soldier, binary) = unpacked(&std::fs::read(sample("soldier.glb")).unwrap());
    models.push((serde_json::from_str(&soldier.to_string().replace("ABV", "Box")).unwrap(), binary));
    for_each_seed("glTF", 1_000, |rng| {
        let (mut document, mut binary) = models[rng.usize(..models.len())].clone();
        let way = rng.u8(..4);
        match way {
            0 => {}
            1 => damage_bytes(&mut binary, rng),
            _ => (0..rng.u8(1..4)).for_each(|_| damage_json(&mut document, rng)),
        }
        let mut bytes = glb(&document, &binary);
        if way == 0 {
            damage_bytes(&mut bytes, rng);
        }
        survives(&bytes, rng)
    });
}

#[test]
fn no_damage_to_a_compressed_stream_panics() {
    let read = |name| unpacked(&std::fs::read(sample("faults").join(name)).unwrap());
    let models = ["draco.glb", "meshopt.glb", "draco-sequential.glb", "draco-valence.glb"].map(read);
    for_each_seed("streams", 4_000, |rng| {
        let (document, mut binary) = models[rng.usize(..models.len())].clone();
        let length = binary.len();
        damage_bytes(&mut binary, rng);
        binary.resize(length, 0);
        Importer::new().load_bytes("mutant", &glb(&document, &binary)).is_ok()
    });
}

#[test]
fn no_name_panics_and_exactly_those_of_the_grammar_are_proxies() {
    let alphabet: Vec<_> = "ABVabv _SCLHUsclhuNTOnto.1éſK\u{212a}İ\0\n\u{1b}\u{202e}𐐀".chars().collect();
    for_each_seed("names", 10_000, |rng| {
        let mut letters: Vec<_> =
            rng.choice(["ABV SnN", "abv_cnc001", "ABV UnT", "ABV HtO"]).unwrap().chars().collect();
        for _ in 0..rng.u8(..4) {
            let at = rng.usize(..letters.len());
            letters.splice(at..at + rng.usize(..2), rng.bool().then(|| alphabet[rng.usize(..alphabet.len())]));
        }
        let is_proxy = matches!(letters[..], ['A' | 'a', 'B' | 'b', 'V' | 'v', ' ' | '_', a, b, c, ..]
            if [a, b, c].iter().all(|letter| letter.is_alphabetic()));
        let name: String = letters.into_iter().collect();
        let result =
            Importer::new().import(&graph([(None, cube("Part", Vec3::ONE)), (Some(0), cube(&name, Vec3::ONE))]));
        match &result {
            Ok(model) => assert_eq!(model.proxies().len(), usize::from(is_proxy), "{name:?}"),
            Err(error) => assert!(is_proxy && error.problems()[0].node() == Some(&name), "{name:?}"),
        }
        result.is_ok()
    });
}
