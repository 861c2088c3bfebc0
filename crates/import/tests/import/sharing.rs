//! Meshes that share their accessors are held to the stated limits, and to no others.

use hitmask_import::ImportError;
use serde_json::{Value, json};

use super::gltf::{buffer, glb, square};
use super::*;

/// How many indices the shared accessor has.
const INDICES: usize = 18_000;

/// A file of so many meshes, each shown once. Accessor 1 has their indices.
fn meshes(count: usize, primitive: impl Fn(usize) -> Value) -> Result<Model, ImportError> {
    let (mut document, mut binary) = (square(), buffer());
    binary.extend([0, 1, 2].repeat(INDICES / 3));
    document["bufferViews"][1] = json!({ "buffer": 0, "byteOffset": 64, "byteLength": INDICES });
    let indices = json!({ "bufferView": 1, "componentType": 5121, "count": INDICES, "type": "SCALAR" });
    let positions = vec![document["accessors"][0].clone(); count + 1];
    document["accessors"] = positions.into();
    document["accessors"][1] = indices;
    document["meshes"] = (0..count).map(|mesh| json!({ "primitives": [primitive(mesh)] })).collect();
    // As proxies, they need no tree of their triangles.
    document["nodes"] = (0..count).map(|mesh| json!({ "name": "ABV SnN", "mesh": mesh })).collect();
    Importer::new().load_bytes("level.glb", &glb(&document, &binary))
}

#[test]
fn meshes_that_differ_only_in_their_materials_are_read_once() {
    for mode in [1, 4] {
        let primitive = |mesh| json!({ "attributes": { "POSITION": 0 }, "indices": 1, "mode": mode, "material": mesh });
        assert_eq!(meshes(1_000, primitive).unwrap().proxies().len(), 1_000);
    }
}

#[test]
fn meshes_that_share_only_their_indices_load() {
    let primitive = |mesh: usize| json!({ "attributes": { "POSITION": mesh.max(1) + 1 }, "indices": 1 });
    assert_eq!(meshes(300, primitive).unwrap().proxies().len(), 300);
}

#[test]
fn a_shared_mesh_counts_toward_the_limit_on_triangles_each_time() {
    let error = meshes(1_667, |_| json!({ "attributes": { "POSITION": 0 }, "indices": 1 })).unwrap_err();
    assert!(error.to_string().contains("triangles is over the limit of 10000000"), "{error}");
}

#[test]
fn work_that_gives_no_triangles_is_still_bounded_by_the_size_of_the_file() {
    let lines = |mesh: usize| json!({ "attributes": { "POSITION": mesh.max(1) + 1 }, "indices": 1, "mode": 1 });
    assert!(meshes(1_000, lines).unwrap_err().to_string().contains("far more data"));
}
