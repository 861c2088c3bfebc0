//! Saving a fit as proxies in a copy of the model.

use std::path::{Path, PathBuf};

use hitmask_import::{BoundOrigin, Fit, FittedFile};
use serde_json::{Value, json};

use super::gltf::{buffer, glb, square, unpacked};
use super::*;

/// The soldier with no proxies: their nodes stay, with no mesh.
fn bare_soldier() -> (Value, Vec<u8>) {
    let (mut document, binary) = unpacked(&std::fs::read(sample("soldier.glb")).unwrap());
    for node in document["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|it| it["name"].as_str().unwrap().starts_with("ABV"))
    {
        *node = json!({ "name": "Socket" });
    }
    (document, binary)
}

fn saved(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

fn reloaded(file: &FittedFile) -> Model {
    Importer::new().load_bytes("fitted.glb", file.bytes()).unwrap()
}

#[test]
fn the_boxes_give_the_fitted_volumes_again_under_any_scale() {
    let folder = tempfile::tempdir().unwrap();
    for (scale, fit) in [
        ([1.0; 3], Fit::new()),
        ([0.01; 3], Fit::enclosing()),
        ([-2.0, 2.0, 2.0], Fit::enclosing()),
        ([1.0, 3.0, 0.5], Fit::new()),
    ] {
        let (mut document, binary) = bare_soldier();
        let root = document["scenes"][0]["nodes"][0].as_u64().unwrap() as usize;
        document["nodes"][root]["scale"] = json!(scale);
        let path = saved(folder.path(), "soldier.glb", glb(&document, &binary));
        let (fitted, file) =
            (Importer::new().fit(fit.clone()).load(&path).unwrap(), FittedFile::new(&path, &fit).unwrap());
        let back = reloaded(&file);
        assert_eq!((file.boxes(), back.proxies().len(), warned(&back)), (15, 15, vec![]));
        assert!(back.proxies().iter().any(|proxy| proxy.name.ends_with("nC Head")));
        assert!(back.tree().parts().all(|(node, ..)| back.bound(node).unwrap().origin == BoundOrigin::Proxy));
        for way in [Vec3::X, Vec3::NEG_Y, Vec3::new(0.48, 0.6, -0.64)] {
            let (before, after) = (reach(&fitted, way), reach(&back, way));
            assert!(
                before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 1e-4 * scale[1]),
                "{scale:?}: {before:?} {after:?}"
            );
        }
    }
}

#[test]
fn all_else_in_the_file_is_untouched() {
    let (mut before, binary) = bare_soldier();
    before["extensions"] = json!({ "VENDOR_notes": { "text": "\"</x>\u{1b} tête" } });
    before["nodes"][0]["extras"] = json!({ "id": "HUGE" });
    let huge = "123456789012345678901234567890.10";
    let folder = tempfile::tempdir().unwrap();
    let text = before.to_string().replace("\"HUGE\"", huge);
    let path = saved(folder.path(), "soldier.glb", glb(&text, &binary));
    let file = FittedFile::new(path, &Fit::enclosing()).unwrap();
    assert!(String::from_utf8_lossy(file.bytes()).contains(huge));

    let (before, (mut after, new_binary)) = (text.parse::<Value>().unwrap(), unpacked(file.bytes()));
    assert!(new_binary.starts_with(&binary) && file.bytes().len().is_multiple_of(4));
    let count = |key: &str| before[key].as_array().map_or(0, Vec::len);
    for key in ["nodes", "meshes", "accessors", "bufferViews", "materials"] {
        after[key].as_array_mut().unwrap().truncate(count(key));
    }
    for node in after["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter_map(|node| node["children"].as_array().is_some().then_some(node))
    {
        node["children"].as_array_mut().unwrap().retain(|child| child.as_u64() < Some(count("nodes") as u64));
    }
    after["buffers"][0]["byteLength"] = before["buffers"][0]["byteLength"].clone();
    assert_eq!(without_empty_lists(after), without_empty_lists(before));
}

fn without_empty_lists(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_empty_lists).collect(),
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([]));
            kept.map(|(key, value)| (key, without_empty_lists(value))).collect()
        }
        other => other,
    }
}

#[test]
fn buffers_and_textures_beside_a_gltf_are_embedded_and_a_missing_texture_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = square();
    document["buffers"] = json!([{ "uri": "odd.bin", "byteLength": 3 }, { "uri": "square.bin", "byteLength": 64 }]);
    document["bufferViews"] = json!([{ "buffer": 1, "byteLength": 48 }]);
    document["images"] = json!([{ "uri": "my%20skin.png" }, { "uri": "missing.png" }]);
    saved(folder.path(), "odd.bin", [7; 3]);
    saved(folder.path(), "square.bin", buffer());
    saved(folder.path(), "my skin.png", b"\x89PNG pixels");
    let path = saved(folder.path(), "square.gltf", format!("\u{feff}{document:#}"));
    let file = FittedFile::new(path, &Fit::enclosing().rigid_meshes(true)).unwrap();

    assert_eq!(reloaded(&file).objects()[0].vertices()[3], Vec3::new(1.0, 1.0, 0.0));
    let (after, binary) = unpacked(file.bytes());
    assert_eq!(after["images"], json!([{ "bufferView": 1, "mimeType": "image/png" }, { "uri": "missing.png" }]));
    assert!(binary[after["bufferViews"][1]["byteOffset"].as_u64().unwrap() as usize..].starts_with(b"\x89PNG pixels"));
    let [warning] = file.warnings() else { panic!("{:?}", file.warnings()) };
    assert!(warning.kind() == WarningKind::LinkedTexture && warning.to_string().contains("missing.png"));
}

#[test]
fn a_box_that_the_artist_deleted_is_fitted_again_beside_the_others() {
    let (mut document, binary) = unpacked(&std::fs::read(sample("soldier.glb")).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let fit =
        |document: &Value, fit: Fit| FittedFile::new(saved(folder.path(), "soldier.glb", glb(document, &binary)), &fit);
    assert!(fit(&document, Fit::new()).unwrap_err().to_string().contains("it has proxies already"));
    assert!(fit(&document, Fit::new().keep_proxies(true)).unwrap_err().to_string().contains("every bone"));

    let nodes = document["nodes"].as_array_mut().unwrap();
    let proxy = nodes.iter().find(|node| node["name"] == "Head").unwrap()["children"][0].as_u64().unwrap();
    nodes[proxy as usize] = json!({ "name": "Socket" });
    let file = fit(&document, Fit::new().keep_proxies(true)).unwrap();
    let back = reloaded(&file);
    assert_eq!((file.boxes(), back.proxies().len()), (1, 16));
    assert_eq!(Target::of(&back).parts([0.0, 1.7, 0.0]), ["Head"]);
}
