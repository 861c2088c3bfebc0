//! What exporters write into glTF files.

use hitmask_import::ImportError;
use serde_json::{Value, json};

use super::*;

/// A document with one node, whose mesh is four points of a unit square in XY. Its buffer is `BUFFER`.
pub fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "Square", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": 16 }],
        "buffers": [{ "byteLength": 64 }],
    })
}

/// The square's corners as floats, then the same as normalised bytes four apart.
pub fn buffer() -> Vec<u8> {
    let corners = [[0_u8, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]];
    let floats = corners.as_flattened().iter().flat_map(|&number| f32::from(number).to_le_bytes());
    floats.chain(corners.iter().flat_map(|&[x, y, z]| [x * 255, y * 255, z, 3])).collect()
}

pub fn glb(document: &impl ToString, binary: &[u8]) -> Vec<u8> {
    let text = document.to_string().into_bytes();
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", binary].concat()
}

/// The JSON and the binary chunk of a `.glb`.
pub fn unpacked(file: &[u8]) -> (Value, Vec<u8>) {
    let end = 20 + u32::from_le_bytes(*file[12..].first_chunk().unwrap()) as usize;
    (serde_json::from_slice(&file[20..end]).unwrap(), file[end + 8..].to_vec())
}

pub fn edited(edit: impl FnOnce(&mut Value)) -> Result<Model, ImportError> {
    let mut document = square();
    edit(&mut document);
    Importer::new().load_bytes("square.glb", &glb(&document, &buffer()))
}

fn vertices(model: &Model) -> Vec<[f32; 3]> {
    let frames = model.frames(&[]);
    model.meshes().iter().flat_map(|mesh| mesh.vertices(&frames)).map(|vertex| vertex.to_array()).collect()
}

fn names(model: &Model) -> Vec<&str> {
    model.tree().nodes().filter_map(|node| model.tree().name(node)).collect()
}

#[test]
fn the_soldier_loads_without_a_warning_and_its_skin_walks_inside_its_proxies() {
    let model = Model::load(sample("soldier.glb")).unwrap();
    assert_eq!((warned(&model), model.proxies().len()), (vec![], 16));
    assert_eq!(Target::of(&model).parts([0.0, 1.75, 0.0]), ["Head"]);
    let mut poses = Vec::new();
    model.clip("Walk").unwrap().sample(0.25, &mut poses);
    assert_ne!(poses, model.tree().rest_poses());
    assert_eq!(coverage(&model, &poses), coverage(&model, model.tree().rest_poses()));
}

#[test]
fn strips_fans_and_lists_of_one_mesh_are_joined_and_lines_are_left_out() {
    let primitives = [4, 5, 6, 1].map(|mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    let model = edited(|document| document["meshes"][0]["primitives"] = json!(primitives)).unwrap();
    assert_eq!(model.meshes()[0].triangles(), [[0, 1, 2], [4, 5, 6], [5, 7, 6], [8, 9, 10], [8, 10, 11]]);
}

#[test]
fn quantised_and_strided_positions_read_as_floats_do() {
    let quantised = edited(|document| {
        document["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        document["bufferViews"][1]["byteStride"] = json!(4);
        document["accessors"][0] =
            json!({ "bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" });
    });
    assert_eq!(vertices(&quantised.unwrap()), vertices(&edited(|_| {}).unwrap()));
}

#[test]
fn a_sparse_morph_target_counts_at_its_rest_weight() {
    let model = edited(|document| {
        let indices = json!({ "bufferView": 1, "byteOffset": 3, "componentType": 5121 });
        let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": 0, "byteOffset": 12 } });
        let offsets = json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse });
        document["accessors"].as_array_mut().unwrap().push(offsets);
        document["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 1 }]);
        document["meshes"][0]["weights"] = json!([0.5]);
    });
    assert_eq!(vertices(&model.unwrap())[2..], [[0.0, 1.0, 0.0], [1.5, 1.0, 0.0]]);
}

#[test]
fn a_matrix_may_turn_scale_and_mirror() {
    let matrix = json!([0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]);
    let model = edited(|document| document["nodes"][0]["matrix"] = matrix).unwrap();
    assert!(Vec3::from(vertices(&model)[3]).distance(Vec3::new(13.0, 2.0, 0.0)) < 1e-5);
}

#[test]
fn only_the_default_scene_loads_and_nameless_nodes_go_by_their_number() {
    let model = edited(|document| {
        document["nodes"] =
            json!([{ "name": "Other" }, { "children": [2, 3] }, { "name": "Twin" }, { "name": "Twin" }]);
        document["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }, { "name": "Empty" }]);
        document["scene"] = json!(1);
    });
    assert_eq!(names(&model.unwrap()), ["node 1", "Twin", "Twin"]);
}

#[test]
fn a_proxy_is_told_by_its_nodes_name_and_may_keep_its_box_in_a_nameless_child() {
    assert_eq!(edited(|document| document["meshes"][0]["name"] = json!("ABV BnN")).unwrap().proxies(), []);
    let nodes = json!([{ "name": "ABV SnN", "children": [1] }, { "mesh": 0, "scale": [4, 4, 4] }]);
    let model = edited(|document| document["nodes"] = nodes).unwrap();
    assert_eq!((model.proxies().len(), model.meshes().len()), (2, 0));
    assert!(Target::of(&model).holds([2.0, 2.0, 1.9]));
}

#[test]
fn textures_materials_and_unused_buffers_cannot_keep_a_model_from_loading() {
    let model = edited(|document| {
        document["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"]);
        document["images"] = json!([{ "uri": "missing.png" }]);
        document["textures"] = json!([{ "source": "nonsense" }]);
        document["buffers"].as_array_mut().unwrap().push(json!({ "uri": "images.bin", "byteLength": 9 }));
        document["animations"] = json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }]);
    });
    assert_eq!(model.unwrap().clips()[0].name(), "clip 0");
}

#[test]
fn a_buffer_may_be_embedded_or_lie_under_the_folder_whatever_the_files_name_or_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("my data")).unwrap();
    std::fs::write(folder.path().join("my data/tête.bin"), buffer()).unwrap();
    let base64 = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA";
    let embedded = format!("data:application/octet-stream;base64,{base64}");
    for uri in ["my%20data/t%C3%AAte.bin", "./my data/tête.bin", "my data\\tête.bin", &embedded] {
        let mut document = square();
        document["buffers"][0] = json!({ "uri": uri, "byteLength": 48 });
        let path = folder.path().join("SQUARE.GLTF");
        std::fs::write(&path, format!("\u{feff}{document:#}").replace('\n', "\r\n")).unwrap();
        assert_eq!(vertices(&Model::load(path).unwrap())[3], [1.0, 1.0, 0.0], "{uri}");
    }
}
