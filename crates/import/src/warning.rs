//! What loaded, but is probably not what the artist meant.

use std::fmt;

use crate::error::Quoted;

/// The sort of thing that a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A bound or a mesh reaches outside the gate that guards it.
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
    /// A clip scales a node, which is ignored.
    AnimatedScale,
    /// A NIF bound is stored in a form that lacks some of its numbers, and is ignored.
    ShortBound,
    /// The model has no bound, so its triangles are tested.
    AllTriangles,
    /// The model has nothing to test, and touches nothing.
    NothingTestable,
}

/// Something in a model that loaded, but deserves a look. It displays without its [`mend`](Self::mend).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    node: Option<String>,
    message: String,
    /// Takes the place of the kind's usual advice.
    mend: Option<&'static str>,
}

impl Warning {
    pub(crate) fn on_node(kind: WarningKind, node: &str, message: impl Into<String>) -> Self {
        Self { kind, node: Some(node.to_owned()), message: message.into(), mend: None }
    }

    pub(crate) fn on_model(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, node: None, message: message.into(), mend: None }
    }

    pub(crate) fn mended_by(self, mend: Option<&'static str>) -> Self {
        Self { mend, ..self }
    }

    /// What sort of warning it is.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The name of the node that it is about, unless it is about the whole model.
    pub fn node(&self) -> Option<&str> {
        self.node.as_deref()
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
            WarningKind::AnimatedScale => "Remove the scale keys, or make the box large enough for the whole clip.",
            WarningKind::ShortBound => "Export as version 4.2.1.0 or later, or replace the bound with a proxy box.",
            WarningKind::AllTriangles => {
                "That suits scenery. Otherwise link ABV boxes to the model, or import a skinned figure with fitting."
            }
            WarningKind::NothingTestable => {
                "Link ABV boxes to the model's nodes or bones, or import a skinned glTF figure with fitting."
            }
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(node) = &self.node {
            write!(f, "node {}: ", Quoted(node))?;
        }
        f.write_str(&self.message)
    }
}
