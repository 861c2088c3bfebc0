//! Draco and meshopt.

use hitmask_import::{Fit, FittedFile, ImportError, ProblemKind};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::{Value, json};

use super::gltf::{glb, square, unpacked};
use super::*;

const MESHOPT: &str = "EXT_meshopt_compression";
const DRACO: &str = "KHR_draco_mesh_compression";

fn load(document: &Value, binary: &[u8]) -> Result<Model, ImportError> {
    Importer::new().fit(Fit::enclosing()).load_bytes("packed.glb", &glb(document, binary))
}

fn packed(name: &str) -> (Value, Vec<u8>) {
    unpacked(&std::fs::read(sample("faults").join(name)).unwrap())
}

/// The middle of each triangle, with a forearm bent.
fn middles(model: &Model) -> Vec<Vec3> {
    let mut poses = model.tree().rest_poses().to_vec();
    poses[model.tree().find("Forearm.L").unwrap().index()].rotation = glamx::Quat::from_rotation_z(1.0);
    let (frames, mesh) = (model.frames(&poses), &model.meshes()[0]);
    let vertices: Vec<_> = mesh.vertices(&frames).collect();
    mesh.triangles().iter().map(|corners| corners.iter().map(|&it| vertices[it as usize]).sum::<Vec3>() / 3.0).collect()
}

#[track_caller]
fn assert_is_the_plain_figure(model: &Model) {
    let plain = Model::load(sample("faults/stretchy-arm.gltf")).unwrap();
    let (got, wanted) = (middles(model), middles(&plain));
    assert_eq!((got.len(), model.clips()[0].duration()), (144, 0.5));
    assert!(wanted.iter().all(|middle| got.iter().any(|it| it.distance(*middle) < 1e-3)));
}

#[test]
fn a_compressed_figure_has_the_plain_ones_triangles_and_weights() {
    for name in ["draco.glb", "meshopt.glb"] {
        let (document, binary) = packed(name);
        let model = load(&document, &binary).unwrap();
        assert_is_the_plain_figure(&model);
        assert!(warned(&model).iter().all(|(kind, _)| *kind != WarningKind::UnreadExtension));
    }
    let (document, binary) = packed("meshopt.glb");
    let khronos = document.to_string().replace(MESHOPT, "KHR_meshopt_compression");
    assert_is_the_plain_figure(&load(&khronos.parse().unwrap(), &binary).unwrap());
}

#[test]
fn blenders_fastest_and_smallest_draco_encodings_give_the_same_surface() {
    let [fast, small] = ["draco-sequential.glb", "draco-valence.glb"].map(|name| {
        let model = Model::load(sample("faults").join(name)).unwrap();
        let (frames, mesh) = (model.frames(&[]), &model.meshes()[0]);
        assert!(mesh.vertices(&frames).all(|vertex| (vertex.length() - 1.0).abs() < 1e-3), "{name} is a unit sphere");
        mesh.triangles().len()
    });
    assert_eq!((fast, small), (1_104, 1_104));
}

/// A compressed view, whose stream is appended to `binary`.
fn meshopt_view(binary: &mut Vec<u8>, mut fields: Value, encode: impl FnOnce(&mut [u8]) -> usize) -> Value {
    let mut stream = vec![0; 1000];
    let length = encode(&mut stream);
    (fields["buffer"], fields["byteOffset"], fields["byteLength"]) = (json!(0), json!(binary.len()), json!(length));
    binary.extend(&stream[..length]);
    json!({ "buffer": 1, "byteLength": 64, "extensions": { MESHOPT: fields } })
}

#[test]
fn index_sequences_and_filtered_rotations_are_unpacked() {
    let turn = glamx::Quat::from_axis_angle(Vec3::new(0.48, 0.6, -0.64), 2.0);
    let mut shorts = [0; 4];
    vertexfilter::encode_filter_quat(&mut shorts, 16, &turn.to_array());
    let rotation: Vec<_> = shorts.into_iter().flat_map(i16::to_le_bytes).collect();
    let (mut document, mut binary) = (square(), gltf::buffer());
    let views = [
        document["bufferViews"][0].clone(),
        meshopt_view(&mut binary, json!({ "mode": "INDICES", "byteStride": 4, "count": 3 }), |stream| {
            indexcodec::encode_index_sequence(stream, &[3, 0, 1])
        }),
        meshopt_view(
            &mut binary,
            json!({ "mode": "ATTRIBUTES", "filter": "QUATERNION", "byteStride": 8, "count": 1 }),
            |stream| vertexcodec::encode_vertex_buffer(stream, &rotation, 1, 8),
        ),
    ];
    document["bufferViews"] = json!(views);
    document["accessors"].as_array_mut().unwrap().extend([
        json!({ "bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR" }),
        json!({ "bufferView": 2, "componentType": 5122, "count": 1, "type": "VEC4", "normalized": true }),
    ]);
    document["meshes"][0]["primitives"][0]["indices"] = json!(1);
    document["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "ROTATION": 2 } } });
    let model = load(&document, &binary).unwrap();
    assert_eq!(model.meshes()[0].triangles(), [[2, 0, 1]]);
    assert!(model.objects()[0].pose().rotation.dot(turn).abs() > 0.9999);
}

#[test]
fn a_fallback_buffer_need_not_be_shipped() {
    let (mut document, binary) = packed("meshopt.glb");
    document["buffers"][1]["uri"] = json!("figure.fallback.bin");
    assert_eq!(Importer::buffer_files(&glb(&document, &binary)), [""; 0]);
    assert_is_the_plain_figure(&load(&document, &binary).unwrap());
}

#[test]
fn a_draco_stream_may_have_more_vertices_than_its_accessors_state() {
    let (mut document, binary) = packed("draco.glb");
    (1..4).for_each(|accessor| document["accessors"][accessor]["count"] = json!(50));
    assert_is_the_plain_figure(&load(&document, &binary).unwrap());
}

#[test]
fn a_file_that_lies_about_its_streams_is_refused_before_they_are_unpacked() {
    let positions = |key: &str| format!("/bufferViews/5/extensions/{MESHOPT}/{key}");
    let stream = |key: &str| format!("/meshes/0/primitives/0/extensions/{DRACO}/{key}");
    let cases = [
        ("meshopt.glb", positions("count"), json!(200_000_000), "unpacked size in bytes is over the limit"),
        ("meshopt.glb", positions("count"), json!(100_000_000), "view 5 is too short for its count"),
        ("meshopt.glb", positions("count"), json!(500), "view 5 is damaged"),
        ("meshopt.glb", positions("byteStride"), json!(0), "does not allow"),
        ("meshopt.glb", positions("byteStride"), json!(260), "does not allow"),
        ("meshopt.glb", positions("mode"), json!("TRIANGLES"), "does not allow"),
        ("meshopt.glb", positions("mode"), json!("ZIP"), "ZIP"),
        ("meshopt.glb", positions("byteLength"), json!(5000), "runs past the end"),
        ("meshopt.glb", "/accessors/2/count".into(), json!(30_000_003), "triangles is over the limit"),
        ("meshopt.glb", "/accessors/5/count".into(), json!(10_000_001), "vertices is over the limit"),
        ("draco.glb", "/accessors/0/count".into(), json!(30_000_003), "triangles is over the limit"),
        ("draco.glb", "/accessors/1/count".into(), json!(10_000_001), "vertices is over the limit"),
        ("draco.glb", "/accessors/0/count".into(), json!(30), "holds more than its accessors"),
        ("draco.glb", stream("attributes/POSITION"), json!(1), "no attribute 1 that could be its POSITION"),
        ("draco.glb", stream("bufferView"), json!(0), "view 0 is damaged"),
        ("draco.glb", stream("attributes"), json!({}), "the Draco stream in buffer view 2 has no positions"),
    ];
    for (name, place, value, cause) in cases {
        let (mut document, binary) = packed(name);
        *document.pointer_mut(&place).unwrap() = value;
        let error = load(&document, &binary).unwrap_err().to_string();
        assert!(error.contains(cause), "{place}: {error}");
    }
}

#[test]
fn a_tiny_draco_stream_that_claims_fifty_million_vertices_is_refused() {
    // One triangle over 50 million points, in the sequential encoding, and then one attribute of three floats.
    let header = b"DRACO\x02\x02\x01\x00\x00\x00\x01\x80\xe1\xeb\x17\x01";
    let stream = [&header[..], &[0; 12], b"\x01\x01\x00\x09\x03\x00\x00\x00", &[0; 64]].concat();
    let (mut document, mut binary) = packed("draco.glb");
    document["bufferViews"][2] = json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": stream.len() });
    binary.extend(stream);
    let error = load(&document, &binary).unwrap_err();
    assert_eq!(error.problems()[0].kind(), ProblemKind::OverLimit, "{error}");
}

#[test]
fn a_stream_that_is_cut_short_is_an_error() {
    let cases =
        [("draco.glb", "/bufferViews/2".to_owned()), ("meshopt.glb", format!("/bufferViews/5/extensions/{MESHOPT}"))];
    for (name, view) in cases {
        let (mut document, binary) = packed(name);
        for length in 0..document.pointer(&view).unwrap()["byteLength"].as_u64().unwrap() {
            document.pointer_mut(&view).unwrap()["byteLength"] = json!(length);
            assert!(load(&document, &binary).is_err(), "{name} at {length}");
        }
    }
}

#[test]
fn a_saved_fit_keeps_draco_and_unpacks_meshopt_for_blender() {
    for (name, extensions) in [("draco.glb", [DRACO]), ("meshopt.glb", ["KHR_mesh_quantization"])] {
        let file = FittedFile::new(sample("faults").join(name), &Fit::enclosing()).unwrap();
        let (document, binary) = unpacked(file.bytes());
        assert!(document["extensionsRequired"] == json!(extensions) && !document.to_string().contains("meshopt"));
        let model = load(&document, &binary).unwrap();
        assert_eq!(model.proxies().len(), 12);
        assert_is_the_plain_figure(&model);
    }
}
