//! How a model is fitted.

use std::collections::BTreeSet;

/// How [`Importer::fit`](crate::Importer::fit) makes hit volumes for a model's bones.
///
/// ```
/// use hitmask_import::{Fit, Importer};
///
/// let importer = Importer::new().fit(Fit::new().skip("Tail").rigid_meshes(true));
/// ```
///
/// Each bone with at least 0.5% of the skin's area gets a capsule or a box, flagged `C`. Smaller bones join the bone
/// above.
///
/// # The tight fit
///
/// It shoots at the figure from many sides, at rest and in ten poses from its clips, and adjusts the bounds to agree.
/// The result is the same on every run, but can change when the file's clips do.
///
/// - Left and right get mirrored bounds where their skin is alike, and the bones between them get symmetric ones.
/// - A joint that lies within the skin lies within a bound, so it stays covered in any pose.
/// - A bone with the word `head` in its name always gets a bound, and a wrong headshot counts most.
/// - Fingers, hair and cloth join the bone above. Three or more small chains of bones on one parent are fingers,
///   whatever their names. Otherwise it takes an English word such as `thumb`, `hair`, `cape` or `skirt`.
/// - No such word takes the bounds from a limb. A chain with 2% of the skin is no finger, and if that skin is thick,
///   and not a sheet, it is no cloth. So an arm under a bone called `Sleeve` is fitted as any other. Hair on the head
///   is hair however thick it is.
/// - It searches for the 200 largest parts and the 24 largest rigid meshes. Any others are enclosed.
///
/// # How close the fits are
///
/// Shots come from eight sides, 100 × 100 from each, at the figure at rest. Each cell is the tight fit, then the
/// enclosing one. The time is that of `hitmask inspect --fit`, in a release build on one AMD EPYC core.
///
/// | Figure | Hits on air | Shots that miss | Headshots found | False headshots | Time |
/// |---|---|---|---|---|---|
/// | KayKit's Knight, by Kay Lousberg | 7%, 23% | 1%, 0% | 98%, 98% | 9%, 24% | 0.4 s |
/// | The glTF sample Fox, by PixelMannen and tomkranis | 8%, 35% | 3%, 0% | 85%, 95% | 22%, 59% | 0.5 s |
/// | Kenney's soldier | 16%, 34% | 1%, 0% | 97%, 99% | 22%, 45% | 0.2 s |
/// | Quaternius's mannequin | 11%, 30% | 3%, 0% | 98%, 98% | 14%, 22% | 0.5 s |
///
/// In the worst of 12 poses of three clips, the enclosing fit holds 98.1% of the Knight's vertices and 99.5% of the
/// Fox's. With their bones renamed to `Bone.001` and so on, or into German, these figures get as many bounds, and their
/// tight fits land at most 2 more hits in 100 on air.
///
/// `cargo test -p hitmask-import --all-features public_models -- --ignored --nocapture` measures the shares where those
/// models are at hand. They are not in the repository.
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
