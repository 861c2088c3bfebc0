//! Files that are easy to misread. Each is read rightly, warned of, or refused with what to do.

use serde_json::{Value, json};

use super::gltf::{buffer, edited, glb, square};
use super::*;

fn fault(name: &str) -> Model {
    Model::load(sample("faults").join(name)).unwrap()
}

fn instanced(attributes: Value) -> Value {
    json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } })
}

#[test]
fn a_capsule_whose_rotation_was_applied_in_blender_keeps_its_size_and_direction() {
    let model = fault("applied-rotation-capsule.glb");
    let (node, offset, shape) = model.tree().parts().next().unwrap();
    let ShapeView::Capsule { half_length, radius } = shape.view() else { panic!("{shape:?}") };
    assert!((half_length - 0.45).abs() < 1e-5 && (radius - 0.05).abs() < 1e-5, "{shape:?}");
    let along = (model.frames(&[])[node.index()] * *offset).rotation * Vec3::Y;
    assert!(along.dot(Vec3::new(1.0, 0.0, -1.0).normalize()).abs() > 0.9999, "{along}");
}

#[test]
fn a_level_whose_one_proxy_stops_its_floor_from_being_tested_is_warned_of() {
    assert_eq!(warned(&fault("level-one-proxy.gltf")), [(WarningKind::Untested, "Floor")]);
}

#[test]
fn a_proxy_may_have_a_namespace() {
    let model = fault("namespace-proxy.gltf");
    assert!(matches!(model.tree().parts().next().unwrap().2.view(), ShapeView::Sphere { .. }));
    assert_eq!(model.proxies()[0].name, "Hero:ABV_SnN_Head");
}

#[test]
fn a_pointer_animates_a_node() {
    let model = fault("pointer-translation.gltf");
    let (clip, mut poses) = (model.clip("Open").unwrap(), Vec::new());
    clip.sample(0.5, &mut poses);
    assert_eq!((clip.duration(), poses[0].translation), (1.0, Vec3::X * 2.0));
}

#[test]
fn a_pointer_to_anything_else_only_lengthens_its_clip_and_one_to_part_of_a_pose_is_warned_of() {
    for (pointer, is_warned) in
        [("/materials/0/alphaCutoff", false), ("/nodes/0/weights", false), ("/nodes/0/translation/1", true)]
    {
        let model = edited(|document| {
            let times =
                json!({ "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR" });
            document["accessors"].as_array_mut().unwrap().push(times);
            let target =
                json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
            document["animations"] = json!([{ "samplers": [{ "input": 1, "output": 1 }], "channels": [{ "sampler": 0, "target": target }] }]);
        });
        let model = model.unwrap();
        assert_eq!(model.clips()[0].duration(), 1.0, "{pointer}");
        assert_eq!(warned(&model).contains(&(WarningKind::UnreadExtension, "Square")), is_warned, "{pointer}");
    }
}

#[test]
fn weights_that_are_not_finite_count_as_zero_with_a_warning() {
    let model = fault("nan-weights.gltf");
    assert_eq!(warned(&model), [(WarningKind::BadWeights, "Body")]);
    assert!(model.meshes()[0].vertices(&model.frames(&[])).all(|vertex| vertex.abs() == Vec3::splat(0.5)));
}

#[test]
fn any_integer_may_be_written_with_a_point() {
    assert_eq!(fault("integer-as-decimal.gltf").meshes()[0].triangles().len(), 12);
    fn as_decimals(value: &mut Value) {
        match value {
            Value::Number(number) => *value = json!(number.as_f64()),
            Value::Array(items) => items.iter_mut().for_each(as_decimals),
            Value::Object(fields) => fields.values_mut().for_each(as_decimals),
            _ => {}
        }
    }
    let model = edited(|document| {
        (document["scene"], document["scenes"]) = (json!(0), json!([{ "nodes": [0] }]));
        document["nodes"][0]["extras"] = json!({ "health": 3 });
        as_decimals(document);
    });
    let object = &model.unwrap().objects()[0];
    assert_eq!((object.triangles().len(), object.extras().number("health")), (2, Some(3.0)));
    assert!(edited(|document| document["accessors"][0]["count"] = json!(3.5)).is_err());
}

#[test]
fn a_file_that_needs_a_later_version_is_refused_by_its_number() {
    let error = Model::load(sample("faults/min-version.gltf")).unwrap_err();
    assert!(error.to_string().contains("version \"2.1\""), "{error}");
    edited(|document| document["asset"] = json!({ "version": "2.1", "minVersion": "2.0" })).unwrap();
}

#[test]
fn an_unread_extension_is_warned_of_unless_it_cannot_bear_on_geometry() {
    assert!(fault("khr-physics.gltf").warnings()[0].to_string().contains("KHR_physics_rigid_bodies"));
    let cases =
        [("OMI_physics_body", true), ("OMI_collider", true), ("MSFT_lod", true), ("KHR_materials_unlit", false)];
    for (name, is_warned) in cases {
        let listed = edited(|document| document["extensionsUsed"] = json!([name]));
        let unlisted = edited(|document| document["nodes"][0]["extensions"] = json!({ name: {} }));
        for model in [listed.unwrap(), unlisted.unwrap()] {
            assert_eq!(model.warnings()[0].to_string().contains(name), is_warned, "{name}");
        }
    }
}

#[test]
fn another_format_is_told_what_it_is_and_how_to_convert_it() {
    for (start, what) in
        [("Kaydara FBX Binary  \0", "FBX"), ("\u{feff}; FBX 7.4.0 project file", "FBX"), ("BLENDER-v304", ".blend")]
    {
        let error = Importer::new().load_bytes("hero.glb", start.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(what) && error.contains("glTF 2.0"), "{error}");
    }
}

#[test]
fn each_instance_of_a_mesh_is_tested_and_is_an_object() {
    let model = edited(|document| {
        document["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
        document["nodes"][0]["extensions"] = instanced(json!({ "TRANSLATION": 0 }));
        document["nodes"][0]["scale"] = json!([2, 2, 2]);
    });
    let model = model.unwrap();
    let target = Target::of(&model);
    assert!(target.holds([3.9, 3.9, 0.0]) && !target.holds([4.1, 3.9, 0.0]));
    let objects = model.objects();
    let places: Vec<_> = objects.iter().map(|object| object.pose().translation.to_array()).collect();
    assert_eq!(places, [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [2.0, 2.0, 0.0]]);
    assert!(objects.iter().all(|it| it.triangles().len() == 2 && it.vertices()[3] == Vec3::new(2.0, 2.0, 0.0)));
}

#[test]
fn an_instanced_proxy_is_a_union_of_its_instances() {
    let node = json!({ "name": "ABV SnN", "mesh": 0, "extensions": instanced(json!({ "TRANSLATION": 0 })) });
    let target = Target::of(&edited(|document| document["nodes"][0] = node).unwrap());
    assert!(target.holds([0.5, 0.5, 0.4]) && target.holds([1.5, 1.5, 0.4]) && !target.holds([1.0, 1.0, 0.0]));
}

#[test]
fn instances_count_toward_the_triangle_limit_before_they_are_read() {
    let with = |attributes: Value| {
        let mut document = square();
        // No buffer could hold this many, so reading them would give another error.
        let many = json!({ "bufferView": 0, "componentType": 5126, "count": 5_000_001, "type": "VEC3" });
        document["accessors"].as_array_mut().unwrap().push(many);
        document["nodes"][0]["extensions"] = instanced(attributes);
        Importer::new().load_bytes("forest.glb", &glb(&document, &buffer())).unwrap_err().to_string()
    };
    assert!(with(json!({ "TRANSLATION": 1 })).contains("triangles is over the limit of 10000000"));
    assert!(with(json!({ "TRANSLATION": 1, "SCALE": 0 })).contains("differ in their counts"));
}

#[test]
fn a_mesh_outside_the_default_scene_or_with_no_faces_is_warned_of() {
    let outside = edited(|document| document["scenes"] = json!([{ "nodes": [] }]));
    let lines = edited(|document| document["meshes"][0]["primitives"][0]["mode"] = json!(1));
    for model in [outside, lines] {
        assert_eq!(warned(&model.unwrap())[0], (WarningKind::Untested, "Square"));
    }
}

#[test]
fn the_extras_of_nodes_stay_as_they_were_written() {
    let extras = json!({ "kind": "lava \"hot\"", "damage": 2.5, "solid": true, "swept": 0, "path": [1, 2] });
    let model = edited(|document| document["nodes"][0]["extras"] = extras.clone()).unwrap();
    let read = model.extras(model.tree().find("Square").unwrap()).unwrap();
    assert_eq!(read.json(), Some(&*extras.to_string()));
    assert_eq!((read.text("kind"), read.number("damage")), (Some("lava \"hot\""), Some(2.5)));
    assert_eq!(["solid", "swept", "kind", "absent"].map(|key| read.flag(key)), [Some(true), Some(false), None, None]);
    let odd = edited(|document| {
        (document["nodes"][0]["extras"], document["meshes"][0]["extras"]) = (json!("note"), json!(7))
    });
    assert_eq!(odd.unwrap().objects()[0].extras().json(), Some("\"note\""));
}

#[test]
fn attack_windows_are_text_or_a_list_and_bad_ones_are_warned_of() {
    let marked = |windows: &Value| {
        let model = edited(|document| {
            let times =
                json!({ "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR" });
            document["accessors"].as_array_mut().unwrap().push(times);
            let channels = json!([{ "sampler": 0, "target": { "node": 0, "path": "weights" } }]);
            let extras = json!({ "hitmask_attack": windows });
            document["animations"] =
                json!([{ "samplers": [{ "input": 1, "output": 1 }], "channels": channels, "extras": extras }]);
        });
        let model = model.unwrap();
        (model.clips()[0].attack_windows().to_vec(), model.warnings()[0].kind() == WarningKind::BadAttackWindows)
    };
    for good in [json!("0.2-0.35, 0.6 - 1.004"), json!([0.2, 0.35, 0.6, 1]), json!([[0.2, 0.35], [0.6, 1]])] {
        assert_eq!(marked(&good), (vec![0.2..0.35, 0.6..1.0], false), "{good}");
    }
    for bad in [
        json!("5-9"),
        json!("0,2-0,3"),
        json!("0.5-0.2"),
        json!("nan-1"),
        json!([0.1, 0.5, 0.4, 0.6]),
        json!([0.1]),
        json!(1),
    ] {
        assert_eq!(marked(&bad), (vec![], true), "{bad}");
    }
}
