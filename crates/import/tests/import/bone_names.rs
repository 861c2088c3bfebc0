//! A bone's name never costs a limb its hurtboxes.

use hitmask_import::Fit;

use super::figure::Figure;
use super::tight_fitting::{fitted, part_names};
use super::*;

/// A bust with one arm of three bones, which reaches along X.
fn armed(names: [&str; 3]) -> Model {
    let figure = Figure::bust(|figure| {
        let ends = [0.2, 0.5, 0.8, 1.0];
        for (bone, name) in names.into_iter().enumerate() {
            let parent = bone.checked_sub(1).map_or("Chest", |above| names[above]);
            figure.limb(parent, name, [ends[bone], 1.4, 0.0], [ends[bone + 1], 1.4, 0.0], [0.05; 2], 8);
        }
    });
    fitted(&figure, Fit::new())
}

#[test]
fn an_arm_gets_the_same_parts_whatever_its_bones_are_called() {
    let chains = [
        ["Sleeve.L", "Forearm.L", "Hand.L"],
        ["Sleeve1", "Sleeve2", "Sleeve3"],
        ["Coat", "Ribbon", "Cloak"],
        ["Arm", "RobeCuff", "Hand"],
        ["Hair", "Braid", "Beard"],
        ["Index1", "Index2", "Index3"],
        ["Hand", "Ring", "Thumb"],
        ["Bone.001", "Bone.002", "Bone.003"],
        ["Oberarm", "Unterarm", "手"],
    ];
    for names in chains {
        let target = Target::of(&armed(names));
        assert_eq!([0.35, 0.65, 0.9].map(|x| target.parts([x, 1.4, 0.0])), names.map(|name| [name]));
    }
}

#[test]
fn a_flat_wing_keeps_its_fingers() {
    let bat = Figure::bust(|it| it.limb("Chest", "WingFinger", [0.2, 1.3, 0.0], [1.2, 1.3, 0.0], [0.3, 0.01], 4));
    assert_eq!(part_names(&fitted(&bat, Fit::new())), ["Chest", "Head", "WingFinger"]);
}

#[test]
fn a_large_sheet_is_cloth_only_if_its_name_says_so() {
    for (name, parts) in [("Cloak", &["Chest", "Head"][..]), ("Shell", &["Chest", "Head", "Shell"])] {
        assert_eq!(part_names(&fitted(&Figure::bust(|figure| figure.sheet(name)), Fit::new())), parts);
    }
}

#[test]
fn thick_hair_on_a_head_and_cloth_on_a_limb_get_no_parts() {
    let figure = Figure::bust(|figure| {
        figure.limb("Head", "Ponytail", [0.0, 1.7, -0.12], [0.0, 1.2, -0.3], [0.06; 2], 8);
        figure.limb("Chest", "Sleeve", [0.2, 1.4, 0.0], [0.8, 1.4, 0.0], [0.05; 2], 8);
        figure.limb("Sleeve", "Ribbon", [0.5, 1.35, 0.0], [0.5, 1.0, 0.0], [0.15, 0.005], 4);
    });
    assert_eq!(part_names(&fitted(&figure, Fit::new())), ["Chest", "Head", "Sleeve"]);
}

#[cfg(feature = "gltf")]
#[test]
fn shoulders_that_are_called_sleeves_keep_their_arms() {
    let model = Importer::new().fit(Fit::new()).load(sample("faults/sleeve-shoulder.gltf")).unwrap();
    let parts = part_names(&model);
    for bone in ["UpperArm", "Forearm", "Hand"] {
        assert!(["L", "R"].iter().all(|side| parts.contains(&&*format!("{bone}.{side}"))), "{parts:?}");
    }
}
