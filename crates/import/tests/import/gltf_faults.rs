//! glTF files that must not load.

use hitmask_import::ProblemKind;
use serde_json::json;

use super::gltf::{buffer, edited, glb, square};
use super::*;

#[test]
fn a_file_that_lies_gets_an_error_with_the_cause_and_the_node_or_byte() {
    let cases = [
        ("/accessors/0/count", json!(4_000_000), "node \"Square\": accessor 0 counts"),
        ("/accessors/0/count", json!(4_000_000_000_000_u64), "node \"Square\": the number of vertices is over"),
        ("/accessors/0/type", json!("VEC2"), "node \"Square\": accessor 0 has 2 numbers"),
        ("/accessors/0/count", json!(-1), "byte "),
        ("/accessors/0", json!({ "componentType": 5126, "count": 9_000_000, "type": "VEC3" }), "far more data"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "runs past the end of buffer 0"),
        ("/buffers/0/byteLength", json!(65), "ends at byte 64 of 65"),
        ("/nodes/0/mesh", json!(3), "node \"Square\": there is no mesh 3"),
        ("/nodes/0", json!({ "name": "Far", "translation": [1e39, 0, 0] }), "node \"Far\": its position"),
        ("/nodes/0", json!({ "name": "Self", "children": [0] }), "node \"Self\": it is its own ancestor"),
        ("/nodes", json!([{ "children": [1] }, { "children": [2] }, { "children": [1] }]), "cycle"),
        ("/nodes", json!([{ "children": [9] }]), "node \"node 0\": there is no node 9"),
        ("/asset/version", json!("1.0"), "version \"1.0\""),
    ];
    for (place, value, cause) in cases {
        let text = edited(|document| *document.pointer_mut(place).unwrap() = value).unwrap_err().to_string();
        assert!(text.starts_with("square.glb: ") && text.contains(cause), "{place}: {text}");
    }
}

#[test]
fn a_vertex_that_is_not_finite_is_an_error() {
    let mut binary = buffer();
    binary[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    let error = Importer::new().load_bytes("nan.glb", &glb(&square(), &binary)).unwrap_err();
    assert_eq!(error.to_string(), "nan.glb: node \"Square\": element 1 of accessor 0 is not finite");
}

#[test]
fn a_required_extension_that_changes_geometry_is_refused_by_name() {
    for name in ["VENDOR_mesh_compression", "KHR_physics_rigid_bodies"] {
        let error = edited(|document| document["extensionsRequired"] = json!([name])).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_truncated_file_is_an_error_with_a_byte() {
    for whole in [glb(&square(), &buffer()), square().to_string().into_bytes()] {
        for length in 4..whole.len() {
            let error = Importer::new().load_bytes("cut", &whole[..length]).unwrap_err();
            assert!(error.problems()[0].offset().is_some(), "{length}: {error}");
        }
    }
}

#[test]
fn what_is_no_model_is_an_error_that_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in [("empty.glb", ""), ("text.nif", "Kaydara FBX Binary"), ("other.gltf", "{}")] {
        std::fs::write(folder.path().join(name), contents).unwrap();
        let error = Model::load(folder.path().join(name)).unwrap_err();
        assert!(error.file().ends_with(name) && error.problems()[0].kind() == ProblemKind::Unsupported, "{error}");
    }
    for path in [folder.path().join("missing.glb"), folder.path().to_owned()] {
        assert_eq!(Model::load(path).unwrap_err().problems()[0].kind(), ProblemKind::Unreadable);
    }
}

#[test]
fn no_buffer_outside_the_models_folder_is_read() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, outside) = (outer.path().join("model"), outer.path().join("outside.bin"));
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(&outside, buffer()).unwrap();
    let mut uris = ["../outside.bin", "%2E%2E%2Foutside.bin", "..\\outside.bin"].map(str::to_owned).to_vec();
    uris.extend([outside.display().to_string(), format!("file://{}", outside.display())]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        uris.push("link.bin".to_owned());
    }
    for uri in uris {
        let mut document = square();
        document["buffers"][0]["uri"] = json!(uri);
        std::fs::write(folder.join("square.gltf"), document.to_string()).unwrap();
        let error = Model::load(folder.join("square.gltf")).unwrap_err();
        assert!(error.to_string().contains("in or under the model's folder"), "{uri}: {error}");
    }
}

#[test]
fn a_model_from_bytes_opens_no_file() {
    let error = edited(|document| document["buffers"][0]["uri"] = json!("Cargo.toml")).unwrap_err();
    assert!(error.to_string().contains("must embed its buffers"), "{error}");
}
