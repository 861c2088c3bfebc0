//! What loaded, but is probably not what the artist meant.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;

use crate::error::Quoted;

/// A warning's text names at most this many nodes beside the first.
const OTHERS_SHOWN: usize = 12;

/// The sort of thing that a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A bound or a mesh reaches outside the gate that guards it.
    ///
    /// It is checked at rest, and in 16 poses of each clip.
    OutsideGate,
    /// A mesh, or a bone that carries skin, lies under a `C` bound and has no bound of its own.
    Uncovered,
    /// A bound lies under an `N` bound, so it is never tested.
    UnderNone,
    /// A proxy is skinned, where it should be parented to a bone.
    SkinnedProxy,
    /// A clip moves a proxy against its parent, which is ignored.
    AnimatedProxy,
    /// A name starts like a proxy's, but lacks the three letters.
    AlmostProxy,
    /// A bound has no size, and is ignored.
    ZeroSized,
    /// A NIF bound is stored in a form that lacks some of its numbers, and is ignored.
    ShortBound,
    /// The model has no bound, so its triangles are tested.
    AllTriangles,
    /// The model has nothing to test, and touches nothing.
    NothingTestable,
    /// A mesh or a bone's skin is never tested, and no bound stands for it.
    Untested,
    /// The file uses an extension that may bear on geometry, and is not read.
    UnreadExtension,
    /// Some skin weights are not finite, and count as zero.
    BadWeights,
    /// A proxy's mesh is no box, and is turned inside its bounds, so its volume is far larger than it looks.
    LooseProxy,
    /// A node has one of Godot's or Unreal's collision names, which is not read, or cannot be followed.
    EngineName,
    /// An `ATTACK` empty or a clip's `hitmask_attack` property cannot be followed, and is ignored.
    BadAttackWindows,
    /// A texture could not be put into the file that a fit is written to.
    LinkedTexture,
    /// A clip stands still before its first key, as one that was cut from a long take does.
    ///
    /// A wait of over 0.11 s counts. The warning gives the times to trim the clip to.
    LateClip,
    /// A sprite has no slice, and no paint on a layer for boxes.
    NoBoxes,
    /// Two of a sprite's tags have one name.
    RepeatedTag,
}

/// Something in a model that loaded, but deserves a look. It displays without its [`mend`](Self::mend).
///
/// Warnings of one kind and with one mend are gathered into one, which lists all their [`nodes`](Self::nodes).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    /// The message is about the first.
    nodes: Vec<String>,
    message: String,
    /// Takes the place of the kind's usual advice.
    mend: Option<&'static str>,
}

impl Warning {
    pub(crate) fn on_node(kind: WarningKind, node: &str, message: impl Into<String>) -> Self {
        Self { kind, nodes: vec![node.to_owned()], message: message.into(), mend: None }
    }

    pub(crate) fn on_model(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, nodes: Vec::new(), message: message.into(), mend: None }
    }

    pub(crate) fn mended_by(self, mend: &'static str) -> Self {
        Self { mend: Some(mend), ..self }
    }

    /// What sort of warning it is.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The name of the first node that it is about, unless it is about the whole model.
    pub fn node(&self) -> Option<&str> {
        self.nodes().next()
    }

    /// The names of all the nodes that it is about.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.nodes.iter().map(String::as_str)
    }

    /// What an artist can do about it.
    pub fn mend(&self) -> &'static str {
        self.mend.unwrap_or(match self.kind {
            WarningKind::OutsideGate => "Enlarge the gate's box until it holds everything under it, in every pose.",
            WarningKind::Uncovered => "If it should be hit, link a proxy to it, such as a box named \"ABV BnC\".",
            WarningKind::UnderNone => "Change the upper proxy's last letter from N to C, or to T to make it a gate.",
            WarningKind::SkinnedProxy => "Remove the proxy's skin or armature modifier, and parent it to the bone.",
            WarningKind::AnimatedProxy => "Link the proxy to a bone or an empty, and animate that.",
            WarningKind::AlmostProxy => "Put three letters after ABV, as in \"ABV BnN\", or choose another name.",
            WarningKind::ZeroSized => "Give the box a size, check that nothing above it has scale 0, or delete it.",
            WarningKind::ShortBound => "Export as version 4.2.1.0 or later, or replace the bound with a proxy box.",
            WarningKind::AllTriangles => {
                "That suits scenery. Otherwise link ABV boxes to the model, or import a skinned figure with fitting."
            }
            WarningKind::NothingTestable => {
                "Link ABV boxes to the model's nodes or bones, or import a skinned glTF figure with fitting."
            }
            WarningKind::Untested => {
                "If it should be hit, link a box named \"ABV BtO\" around it, to test its triangles."
            }
            WarningKind::UnreadExtension => {
                "Check the model's picture. If something is amiss, export without the extension."
            }
            WarningKind::BadWeights => {
                "Weight those vertices again. Until then, one with no weight left follows no bone."
            }
            WarningKind::LooseProxy => "Use a plain box, or leave the proxy's rotation unapplied.",
            WarningKind::LinkedTexture => "Keep the new file in the model's folder, so that the link still holds.",
            WarningKind::EngineName => "Check the node's name.",
            WarningKind::BadAttackWindows => {
                "Give seconds, not frames, as in an empty named \"ATTACK 0.2-0.35 Punch\"."
            }
            WarningKind::LateClip => "Trim the clip in code, or export it with its first key at time 0.",
            WarningKind::NoBoxes => {
                "Draw slices (Shift+C), or paint rectangles on layers named \"hurt\", \"hit\" and \"push\"."
            }
            WarningKind::RepeatedTag => "Give each tag a name of its own.",
        })
    }
}

/// Makes one warning of those that differ only in their nodes. It stands where the first of them did.
pub(crate) fn gather(warnings: Vec<Warning>) -> Vec<Warning> {
    let (mut gathered, mut firsts) = (Vec::<Warning>::new(), HashMap::<_, usize>::new());
    for warning in warnings {
        match (!warning.nodes.is_empty()).then(|| firsts.entry((warning.kind, warning.mend))) {
            Some(Entry::Occupied(first)) => gathered[*first.get()].nodes.extend(warning.nodes),
            Some(Entry::Vacant(first)) => {
                first.insert(gathered.len());
                gathered.push(warning);
            }
            None => gathered.push(warning),
        }
    }
    gathered.iter_mut().for_each(|warning| warning.nodes.dedup());
    gathered
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.nodes.split_first() else { return f.write_str(&self.message) };
        write!(f, "node {}: {}", Quoted(first), self.message)?;
        for (index, node) in others.iter().take(OTHERS_SHOWN).enumerate() {
            write!(f, "{} {}", if index == 0 { ". Likewise" } else { "," }, Quoted(node))?;
        }
        match others.len().saturating_sub(OTHERS_SHOWN) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
