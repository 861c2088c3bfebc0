//! Which of a level's copies an Unreal collider belongs to, and where Godot finds a suffix.

use hitmask_import::CollisionNames;

use super::levels::{collisions, read, row};
use super::*;

/// A cube of side 1, so far along X from its parent.
fn at(name: &str, x: f32) -> SceneNode {
    cube(name, Vec3::splat(0.5)).at(Vec3::X * x)
}

/// The number in the graph of the node that a collider at each of these places stands for.
fn owners<const N: usize>(nodes: Vec<(Option<usize>, SceneNode)>, places: [f32; N]) -> [usize; N] {
    let model = read(&graph(nodes), CollisionNames::Unreal);
    let frames = model.frames(&[]);
    places.map(|x| {
        let mut parts = model.tree().parts().filter(|(node, offset, shape)| {
            let is_there = (frames[node.index()] * **offset).translation.abs_diff_eq(Vec3::X * x, 0.01);
            is_there && matches!(shape.view(), ShapeView::Cuboid { .. })
        });
        model.file_index(parts.next().expect("a box is there").0).unwrap()
    })
}

fn flat(nodes: [(&str, f32); 4]) -> Vec<(Option<usize>, SceneNode)> {
    nodes.map(|(name, x)| (None, at(name, x))).into()
}

#[test]
fn a_collider_stands_for_the_copy_in_its_own_group_even_if_another_is_nearer() {
    for [mesh, collider] in
        [["Crate", "UBX_Crate_00"], ["Crate.001", "UBX_Crate_00.001"], ["Crate.007", "UBX_Crate.002"]]
    {
        let nodes = vec![
            (None, SceneNode::new("Crate")),
            (None, SceneNode::new("Right").at(Vec3::X * 10.0)),
            (Some(0), at("Crate", 0.0)),
            (Some(1), at(mesh, 0.0)),
            (Some(1), at(collider, -8.0)),
            (Some(0), at("UBX_Crate_00", 8.0)),
        ];
        assert_eq!(owners(nodes, [8.0, 2.0]), [2, 3], "{collider}");
    }
}

#[test]
fn a_collider_under_a_copy_stands_for_that_copy() {
    let crates = [(None, at("Crate", 0.0)), (None, at("Crate.001", 10.0))];
    let colliders = [(Some(1), at("UBX_Crate_00", 0.0)), (Some(0), at("UBX_Crate_00.001", 0.0))];
    assert_eq!(owners([crates, colliders].concat(), [0.0, 10.0]), [0, 1]);
}

#[test]
fn among_siblings_a_collider_stands_for_the_copy_that_it_lies_in_however_they_are_numbered() {
    for [mesh, collider] in
        [["Crate", "UBX_Crate_00"], ["Crate.001", "UBX_Crate_00.001"], ["Crate.001", "UBX_Crate_00.004"]]
    {
        let nodes = flat([("Crate", 0.0), (mesh, 1.0), (collider, 1.0), ("UBX_Crate_00", 0.0)]);
        assert_eq!(owners(nodes, [0.0, 1.0]), [0, 1], "{collider}");
    }
    let second_of_first =
        flat([("Crate", 0.0), ("Crate.001", 5.0), ("UBX_Crate_00.001", 0.2), ("UBX_Crate_00.002", 5.0)]);
    assert_eq!(owners(second_of_first, [0.2, 5.0]), [0, 1]);
}

#[test]
fn a_collider_that_lies_in_no_copy_goes_by_its_number() {
    for collider in ["UBX_Crate_00.001", "UBX_Crate.001_00", "UBX_Crate.001"] {
        let nodes = flat([("Crate", 0.0), ("Crate.001", 10.0), (collider, 2.0), ("UBX_Crate_00", 8.0)]);
        assert_eq!(owners(nodes, [8.0, 2.0]), [0, 1], "{collider}");
    }
}

#[test]
fn a_name_that_the_artist_gave_holds_inside_a_larger_mesh_with_the_same_stem() {
    let nodes =
        vec![(None, cube("Cube", Vec3::splat(20.0))), (None, at("Cube.001", 5.0)), (None, at("UBX_Cube.001_00", 6.0))];
    assert_eq!(owners(nodes, [6.0]), [1]);
}

#[test]
fn godot_finds_a_dollar_suffix_anywhere_in_a_name() {
    let names = ["Wall$col_north", "A$ConvCol B", "Stop$colonly.top", "$noimp-col", "Wall-col_north", "Cost$5", "é$é"];
    let model = read(&row(&names), CollisionNames::Godot);
    assert_eq!(collisions(&Target::of(&model), 7), "hfh----");
    assert_eq!(Vec::from_iter(model.proxies().iter().map(|proxy| &proxy.name)), ["Stop$colonly.top"]);
}

#[test]
fn godot_reads_the_name_of_a_mesh_if_that_of_its_node_says_nothing() {
    let names = [
        ("Wall", "Wall-col"),
        ("Rock", "Rock_convcol.001"),
        ("Pot-convcol", "Pot-col"),
        ("Ref-noimp", "A-col"),
        ("Bush", "Bush"),
    ];
    let node = |((node, mesh), place): ((&str, &str), u8)| {
        let mesh = box_mesh(Vec3::splat(-0.5), Vec3::splat(0.5)).name(mesh);
        (None, SceneNode::new(node).mesh(mesh).at(Vec3::X * 2.0 * f32::from(place)))
    };
    let level = graph(names.into_iter().zip(0..).map(node));
    assert_eq!(collisions(&Target::of(&read(&level, CollisionNames::Godot)), 5), "hff--");
    assert_eq!(warned(&Importer::new().import(&level).unwrap())[0], (WarningKind::EngineName, "Wall"));
}

#[cfg(feature = "gltf")]
#[test]
fn a_gltf_file_gives_its_meshes_names_and_godots_own_extension_no_warning() {
    let mut document = gltf::square();
    document["meshes"][0]["name"] = "Floor-col".into();
    document["extensionsUsed"] = ["GODOT_single_root"].into();
    let file = gltf::glb(&document, &gltf::buffer());
    let model = Importer::new().names(CollisionNames::Godot).load_bytes("floor.glb", &file).unwrap();
    assert!(model.solid().is_some() && model.warnings().is_empty(), "{:?}", model.warnings());
}

#[test]
fn each_of_thousands_of_copies_gets_its_own_collider() {
    let row = |name: &'static str| (0..3_000_u16).map(move |copy| (None, at(name, 2.0 * f32::from(copy))));
    let model = read(&graph(row("Crate").chain(row("UBX_Crate_00").rev())), CollisionNames::Unreal);
    assert_eq!(model.tree().parts().count(), 3_000);
    assert!(model.tree().parts().all(|(_, offset, _)| offset.translation.length() < 0.01));
}
