//! The names of block types, which are all that marks where a block begins.

use std::collections::HashSet;
use std::sync::LazyLock;

static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| include_str!("type_names.txt").split_whitespace().collect());

/// The types that start with a node's fields.
const NODES: &str = "AvoidNode BSBlastNode BSDamageStage BSDebrisNode BSDistantObjectInstancedNode BSFadeNode \
    BSLeafAnimNode BSMasterParticleSystem BSMultiBoundNode BSOrderedNode BSRangeNode BSTreeNode BSValueNode \
    BSWeakReferenceNode CsNiNode FxButton FxRadioButton FxWidget JPSJigsawNode NiBSAnimationNode NiBSPNode \
    NiBSParticleNode NiBillboardNode NiBone NiCollisionSwitch NiFltAnimationNode NiLODNode NiRoom NiRoomGroup \
    NiSortAdjustNode NiSwitchNode NiWall RootCollisionNode";

/// The two points on which descriptions of a block's layout disagree. `false` is the usual reading of each.
pub(super) type Reading = [bool; 2];

/// The fields that a block starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fields {
    Node,
    Geometry,
    Triangles,
    Strips,
}

/// The fields that are parsed of a type, and whether they are all that it has.
pub(super) fn fields(name: &str) -> Option<(Fields, bool)> {
    Some(match name {
        "NiNode" => (Fields::Node, true),
        "NiTriShape" | "NiTriStrips" => (Fields::Geometry, true),
        "NiTriShapeData" => (Fields::Triangles, true),
        "NiTriStripsData" => (Fields::Strips, true),
        "NiTriShapeDynamicData" | "NiEnvMappedTriShapeData" => (Fields::Triangles, false),
        _ if NODES.split(' ').any(|node| node == name) => (Fields::Node, false),
        _ => return None,
    })
}

/// The word that these bytes start with, after its length, if it could be a type's name.
pub(super) fn word_at(bytes: &[u8]) -> Option<&str> {
    let [length @ 3..=64, 0, 0, 0, rest @ ..] = bytes else { return None };
    let word = rest.get(..usize::from(*length))?;
    let is_name = word[0].is_ascii_alphabetic() && word.iter().all(|c| c.is_ascii_alphanumeric() || b":_".contains(c));
    str::from_utf8(word).ok().filter(|_| is_name)
}

/// Where the first known type name at or after `from` starts.
pub(super) fn next_block(file: &[u8], from: usize) -> Option<usize> {
    (from..file.len()).find(|&at| word_at(&file[at..]).is_some_and(|word| NAMES.contains(word)))
}

/// Whether the first type that a file of any version names is an animation's root, as in a `.kf` file.
pub(super) fn starts_with_sequence(file: &[u8]) -> bool {
    let first = next_block(file, 0).and_then(|at| word_at(&file[at..]));
    matches!(first, Some("NiSequenceStreamHelper" | "NiSequence" | "NiControllerSequence" | "NiSequenceData"))
}
