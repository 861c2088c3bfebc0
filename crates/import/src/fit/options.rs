//! How a model is fitted.

use std::collections::BTreeSet;

/// How [`Importer::fit`](crate::Importer::fit) makes hit volumes for a model's bones.
///
/// ```
/// use hitmask_import::{Fit, Importer};
///
/// let importer = Importer::new().fit(Fit::new().skip("Tail").rigid_meshes(true));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "hitbox", alias = "hurtbox")]
#[must_use]
pub struct Fit {
    pub(super) is_tight: bool,
    pub(super) rigid_meshes: bool,
    pub(crate) keep_proxies: bool,
    pub(super) skipped: BTreeSet<String>,
}

impl Default for Fit {
    fn default() -> Self {
        Self { is_tight: true, rigid_meshes: false, keep_proxies: false, skipped: BTreeSet::new() }
    }
}

impl Fit {
    /// Tight volumes, which agree best with shots at the figure: few hits land on air, and the right part is named.
    ///
    /// Left and right match, and fingers, hair and cloth get none of their own.
    pub fn new() -> Self {
        Self::default()
    }

    /// Larger volumes, which enclose every vertex of the skin at rest. About a third of their hits land on air.
    pub fn enclosing() -> Self {
        Self { is_tight: false, ..Self::new() }
    }

    /// Leaves out the nodes of this name and all under them, with their skin. The import fails if there is none.
    pub fn skip(mut self, name: impl Into<String>) -> Self {
        self.skipped.insert(name.into());
        self
    }

    /// Also gives a volume to each unskinned mesh, such as a helmet or a turret. It is a part with the mesh's name.
    pub fn rigid_meshes(mut self, include: bool) -> Self {
        self.rigid_meshes = include;
        self
    }

    /// Fits a model that has proxies too: they stay, and only the bones that have none are fitted.
    pub fn keep_proxies(mut self, keep: bool) -> Self {
        self.keep_proxies = keep;
        self
    }
}
