//! Reading NIF files.

use hitmask_import::{ImportError, ProblemKind};

use super::nif_writer::{NEW, Nif, OLD, bound, string, words};
use super::*;

fn load(nif: &Nif, roots: &[i32]) -> Result<Model, ImportError> {
    Importer::new().load_bytes("test.nif", &nif.bytes(roots))
}

fn names(model: &Model) -> Vec<&str> {
    model.tree().nodes().filter_map(|node| model.tree().name(node)).collect()
}

fn with_bound(version: [u8; 4], bound: &[u8]) -> Result<Model, ImportError> {
    load(Nif::new(version).node("NiNode", "Holder", bound, &[1]).node("NiNode", "After", &[], &[]), &[0])
}

#[test]
fn z_up_becomes_y_up() {
    let mut nif = Nif::new(NEW);
    nif.at = [1.0, 2.0, 3.0];
    let model = load(nif.node("NiNode", "Ball", &bound(0, &[10.0, 20.0, 30.0, 0.1]), &[-1]), &[0]).unwrap();
    assert_eq!(Target::of(&model).parts([11.0, 33.0, -22.0]), ["Ball"]);
    assert_eq!(Target::of(&Model::load(sample("soldier-4.2.2.0.nif")).unwrap()).parts([0.0, 1.8, 0.0]), ["Bip01 Head"]);
}

#[test]
fn a_bounding_box_node_holds_its_offset_twice() {
    let mut nif = Nif::new(OLD);
    nif.at = [0.0, 0.0, 5.0];
    nif.node("NiNode", "Bounding Box", &bound(1, &[0., 0., 5., 1., 0., 0., 0., 1., 0., 0., 0., 1., 1., 2., 5.]), &[]);
    let target = Target::of(&load(&nif, &[0]).unwrap());
    target.ends_at([0.0, 10.0, 0.0]);
    target.ends_at([0.0, 1.0, 2.0]);
}

#[test]
fn short_forms_are_ignored_with_a_warning_but_only_in_old_versions() {
    let lozenge = bound(3, &[0.5, 0., 0., 0., 1., 0., 0., 0., 1., 0.]);
    let half_space = bound(5, &[0., 0., 1., 0.]);
    let both = [words(&[4, 2]), lozenge.clone(), half_space.clone()].concat();
    for short in [lozenge, half_space, both] {
        let model = with_bound(OLD, &short).unwrap();
        assert_eq!(warned(&model), [(WarningKind::ShortBound, "Holder"), (WarningKind::NothingTestable, "")]);
        assert_eq!(names(&model), ["Holder", "After"]);
        assert!(with_bound(NEW, &short).is_err());
    }
}

#[test]
fn full_forms_load_in_every_version_and_a_skewed_lozenge_in_none() {
    for version in [OLD, [4, 1, 0, 12], NEW] {
        let lozenge = |x| with_bound(version, &bound(3, &[0.5, 2., 1., 0., 0., 0., 1., 0., 0., x, 1., 0.]));
        let target = Target::of(&lozenge(0.0).unwrap());
        [[2.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 1.5]].into_iter().for_each(|point| target.ends_at(point));
        assert!(lozenge(0.5).unwrap_err().to_string().contains("node \"Holder\": the axes of its lozenge"));
        Target::of(&with_bound(version, &bound(5, &[0., 0., -1., -2., 0., 0., 2.])).unwrap()).ends_at([0.0, 2.0, 0.0]);
    }
}

#[test]
fn a_skewed_lozenge_in_the_last_block_does_not_pass_for_a_short_one() {
    let skewed = bound(3, &[0.5, 2., 1., 0., 0., 0., 1., 0., 0., 1., 0., 0.]);
    let error = load(Nif::new(OLD).node("NiNode", "Only", &skewed, &[]), &[0]).unwrap_err();
    assert!(error.to_string().contains("the axes of its lozenge"), "{error}");
}

#[test]
fn a_short_half_space_is_told_from_a_full_one_on_any_type_of_node() {
    for kind in ["NiNode", "RootCollisionNode", "NiBillboardNode"] {
        let mut nif = Nif::new(OLD);
        nif.node(kind, "Holder", &bound(5, &[0., 0., 1., 0.]), &[1, 2]);
        let model = load(nif.node("NiNode", "A", &[], &[]).node("NiNode", "B", &[], &[]), &[0]).unwrap();
        assert_eq!(warned(&model)[0], (WarningKind::ShortBound, "Holder"), "{kind}");
        assert_eq!(names(&model), ["Holder", "A", "B"]);
    }
}

#[test]
fn bytes_after_the_footer_are_ignored() {
    let file = [Nif::new(OLD).node("NiNode", "Only", &[], &[]).bytes(&[0]), vec![0; 7]].concat();
    assert_eq!(names(&Importer::new().load_bytes("padded.nif", &file).unwrap()), ["Only"]);
}

#[test]
fn strips_lose_their_degenerate_triangles_and_shared_data_counts_for_each_node() {
    for version in [OLD, NEW] {
        let mut nif = Nif::new(version);
        nif.node("NiNode", "Root", &[], &[1, 2]).shape("A", 3, -1).shape("B", 3, -1);
        let model = load(nif.strips([1.0; 3], &[0, 1, 2, 3, 3, 4, 4, 5, 6]), &[0]).unwrap();
        assert_eq!(model.meshes().iter().map(|mesh| mesh.triangles().len()).collect::<Vec<_>>(), [3, 3]);
    }
}

#[test]
fn with_no_bound_only_unskinned_meshes_under_a_root_collision_node_count() {
    let mut nif = Nif::new(OLD);
    nif.node("NiNode", "Root", &[], &[1, 2]).shape("Seen", 5, -1).node("RootCollisionNode", "", &[], &[3, 4]);
    nif.shape("Felt", 5, -1)
        .shape("Skin", 5, 6)
        .strips([1.0; 3], &[0, 1, 2, 3])
        .block("NiSkinInstance", &[vec![0; 12]]);
    assert_eq!(Target::of(&load(&nif, &[0]).unwrap()).parts(Vec3::NEG_Y), ["Felt"]);
}

#[test]
fn a_proxy_may_be_a_shape_or_a_node_over_one_and_keeps_the_files_own_axes() {
    for holder in [None, Some("Tri ABV HnN"), Some("ABV HnN:0")] {
        let mut nif = Nif::new(NEW);
        nif.node("NiNode", "Wall", &[], &[2]).strips([5.0, 1.0, 5.0], &[0, 1, 2]);
        if holder.is_some() {
            nif.node("NiNode", "ABV HnN", &[], &[3]);
        }
        let model = load(nif.shape(holder.unwrap_or("ABV HnN"), 1, -1), &[0]).unwrap();
        let target = Target::of(&model);
        assert_eq!((target.parts([0.0, 0.0, 1.1]), model.meshes().len()), (vec!["Wall".to_owned()], 0));
        assert!(!target.holds([0.0, 0.0, 0.9]));
    }
}

#[test]
fn roots_come_from_the_footer_or_after_a_skipped_block_are_nobodys_children() {
    let mut nif = Nif::new(OLD);
    nif.node("NiNode", "A", &[], &[1, 2, -1]).block("NiCamera", &[vec![7; 30]]).node("NiLODNode", b"t\xeate", &[], &[]);
    nif.blocks[2].extend([9; 21]);
    nif.node("NiNode", "B", &[], &[]);
    assert_eq!(names(&load(&nif, &[0, 1]).unwrap()), ["A", "tête"]);
    assert_eq!(names(&load(nif.block("NiAlphaProperty", &[vec![1; 9]]), &[0]).unwrap()), ["A", "tête", "B"]);
}

#[test]
fn a_string_that_spells_a_type_starts_no_block() {
    let mut nif = Nif::new(OLD);
    nif.node("NiNode", "NiNode", &[], &[3]).block("NiCamera", &[string("NiCamera"), vec![0; 20]]);
    nif.block("NiStringExtraData", &[words(&[-1, 10]), string("NiNode")]).node("NiNode", "Child", &[], &[]);
    assert_eq!(names(&load(&nif, &[0]).unwrap()), ["NiNode", "Child"]);
}

#[test]
fn other_versions_are_refused_by_their_number() {
    for (version, number) in [([20, 0, 0, 5], "20.0.0.5"), ([4, 2, 2, 1], "4.2.2.1"), ([3, 3, 0, 13], "3.3.0.13")] {
        let error = load(&Nif::new(version), &[]).unwrap_err();
        assert!(error.to_string().contains(&format!("version {number} is not")), "{error}");
    }
}

#[test]
fn a_file_that_lies_gets_an_error_with_the_cause_and_a_byte() {
    let node =
        |children: &[i32]| load(Nif::new(OLD).node("NiNode", "A", &[], children).node("NiNode", "B", &[], &[0]), &[1]);
    let cases = [
        (node(&[1]), "cycle"),
        (node(&[2]), "there is no block 2"),
        (with_bound(NEW, &bound(0, &[f32::NAN, 0.0, 0.0, 1.0])), "not finite"),
        (with_bound(NEW, &bound(0, &[0.0, 0.0, 0.0, -1.0])), "radius"),
        (with_bound(NEW, &words(&[6])), "6 is no known type"),
        (with_bound(NEW, &words(&[4, i32::MAX])), "do not fit"),
        (with_bound(NEW, &words(&[4, 1].repeat(100_000))), "nesting"),
        (load(Nif::new(NEW).strips([1.0; 3], &[0, 1, 8]), &[]), "vertex 8"),
    ];
    for (result, cause) in cases {
        let error = result.unwrap_err();
        assert!(error.to_string().contains(cause) && error.problems()[0].offset().is_some(), "{cause}: {error}");
    }
}

#[test]
fn a_wrong_count_of_blocks_or_any_truncation_is_an_error() {
    let whole = std::fs::read(sample("union-4.0.0.2.nif")).unwrap();
    let mut files: Vec<_> = (0..whole.len()).map(|length| whole[..length].to_vec()).collect();
    files.extend([4, 6].map(|count| [&whole[..44], &words(&[count]), &whole[48..]].concat()));
    for file in files {
        assert!(Importer::new().load_bytes("cut.nif", &file).is_err(), "{} bytes", file.len());
    }
}

#[test]
fn nodes_that_share_children_cannot_multiply_without_limit() {
    let mut nif = Nif::new(NEW);
    for index in 0..100 {
        let next = index / 2 * 2 + 2;
        nif.node("NiNode", "Fork", &[], &if next < 100 { [next, next + 1] } else { [-1, -1] });
    }
    assert_eq!(load(&nif, &[0]).unwrap_err().problems()[0].kind(), ProblemKind::OverLimit);
}
