//! What Morrowind's NIF files keep from colliding, and files that hold no model.

use super::nif_writer::{Nif, OLD, bound, string, words};
use super::*;

fn load(nif: &Nif) -> Model {
    Importer::new().load_bytes("test.nif", &nif.bytes(&[0])).unwrap()
}

fn tested(model: &Model) -> Vec<&str> {
    model.tree().parts().filter_map(|(node, ..)| model.tree().name(node)).collect()
}

fn string_extra<'a>(nif: &'a mut Nif, next: i32, text: &str) -> &'a mut Nif {
    nif.block("NiStringExtraData", &[words(&[next, 4 + text.len() as i32]), string(text)])
}

#[test]
fn marked_nodes_switches_and_avoid_nodes_do_not_collide_and_one_warning_lists_them() {
    let model = Model::load(sample("faults/no-collision.nif")).unwrap();
    assert_eq!(tested(&model), ["Wall", "Tri Active"]);
    assert_eq!(Vec::from_iter(model.warnings()[0].nodes()), ["Tri Leaves", "Tri Avoid", "Tri Off", "Tri Inactive"]);
}

#[test]
fn a_mark_counts_anywhere_in_a_chain_of_extra_data_even_one_that_loops() {
    let cases =
        [("NCC", vec![]), ("nco", vec![]), ("MRK", vec!["Wall"]), ("sgoKeep", vec!["Wall", "Tri EditorMarker 0"])];
    for (text, expected) in cases {
        let mut nif = Nif::new(OLD);
        nif.extra = 4;
        nif.node("NiNode", "Root", &[], &[1, 2]).extra = -1;
        nif.shape("Wall", 3, -1).shape("Tri EditorMarker 0", 3, -1).strips([1.0; 3], &[0, 1, 2]);
        string_extra(nif.block("NiTextKeyExtraData", &[words(&[5, 0, 0])]), 4, text);
        assert_eq!(tested(&load(&nif)), expected, "{text}");
    }
}

#[test]
fn a_switch_counts_its_empty_slots_and_shuts_out_bounds_too() {
    for (kind, active, expected) in
        [("NiSwitchNode", 2, vec!["B"]), ("NiSwitchNode", -1, vec![]), ("NiLODNode", -1, vec!["A"])]
    {
        let (mut nif, ball) = (Nif::new(OLD), bound(0, &[0.0, 0.0, 0.0, 1.0]));
        nif.node(kind, "Switch", &[], &[-1, 1, 2]).blocks[0].extend(words(&[active]));
        assert_eq!(tested(&load(nif.node("NiNode", "A", &ball, &[]).node("NiNode", "B", &ball, &[]))), expected);
    }
}

#[test]
fn an_accumulator_is_a_block() {
    let model = Model::load(sample("faults/accumulator.nif")).unwrap();
    assert_eq!((model.tree().nodes().len(), model.meshes()[0].triangles().len()), (3, 12));
}

#[test]
fn a_root_collision_node_decides_the_solid_even_where_there_is_a_bound() {
    let solid = Model::load(sample("faults/box-and-root.nif")).unwrap().solid().unwrap();
    assert!(matches!(solid.view(), ShapeView::Mesh { triangles, .. } if triangles.len() == 12));
}

#[test]
fn the_mesh_of_a_proxy_with_a_namespace_is_no_proxy_of_its_own() {
    let mut nif = Nif::new(OLD);
    nif.node("NiNode", "Head", &[], &[1]).node("NiNode", "Hero:ABV_SnN", &[], &[2]).shape("Tri Hero:ABV_SnN", 3, -1);
    assert_eq!(tested(&load(nif.strips([1.0; 3], &[0, 1, 2]))), ["Head"]);
}

#[test]
fn an_animation_file_of_any_version_is_told_what_it_is() {
    for (version, kind) in [(OLD, "NiSequenceStreamHelper"), ([20, 0, 0, 5], "NiControllerSequence")] {
        let file = Nif::new(version).block(kind, &[string(""), words(&[-1, -1])]).bytes(&[0]);
        let error = Importer::new().load_bytes("walk", &file).unwrap_err().to_string();
        assert!(error.contains("a .kf file") && error.contains("glTF"), "{error}");
    }
}
