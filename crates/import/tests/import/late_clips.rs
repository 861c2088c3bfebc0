//! Clips whose keys start late.

use hitmask_import::{Interpolation, Track};

use super::*;

/// The warnings about a clip whose tracks each have these times and heights.
fn lateness(tracks: &[([f32; 2], [f32; 2])]) -> Vec<String> {
    let mut graph = graph(tracks.iter().map(|_| (None, cube("Box", Vec3::ONE))));
    let track = |(node, (times, heights)): (usize, &([f32; 2], [f32; 2]))| {
        Track::translation(node, Interpolation::Linear, times, &heights.map(|height| Vec3::Y * height))
    };
    graph.add_clip("Jab", tracks.iter().enumerate().map(track));
    late(&Importer::new().import(&graph).unwrap())
}

fn late(model: &Model) -> Vec<String> {
    model.warnings().iter().filter(|it| it.kind() == WarningKind::LateClip).map(ToString::to_string).collect()
}

const RISE: [f32; 2] = [0.0, 1.0];
const STILL: [f32; 2] = [1.0, 1.0];

#[test]
fn a_late_clip_is_named_with_the_call_that_trims_it() {
    let said = "clip \"Jab\" stands still for 2 s before its first key. In code, `clip.trimmed(2.0..3.5)` starts there";
    assert_eq!(lateness(&[([2.5, 3.5], RISE), ([2.0, 3.0], RISE)]), [said]);
    assert_eq!(lateness(&[([2.0, 3.5], RISE), ([0.0, 3.5], STILL)]), [said], "a still bone hides nothing");
}

#[test]
fn a_clip_is_not_late_if_anything_moves_from_its_first_frame_or_nothing_ever_does() {
    assert_eq!(lateness(&[([1.0 / 24.0, 1.0], RISE), ([0.5, 1.0], RISE)]), [""; 0]);
    assert_eq!(lateness(&[([2.0, 3.0], STILL)]), [""; 0]);
}

#[cfg(feature = "gltf")]
#[test]
fn a_clip_that_was_cut_from_a_long_take_is_late() {
    let warnings = late(&Model::load(sample("faults/late-keys.gltf")).unwrap());
    assert!(matches!(&warnings[..], [it] if it.contains("\"Punch\"") && it.contains("(9.0..9.5)")), "{warnings:?}");
}
