//! An animation of a volume tree.

use std::fmt;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use glamx::{Pose3, Quat, Vec3};
use parking_lot::Mutex;

use super::fitted::FittedClip;
use super::keys::{Keys, NodeKeys, Sampler};
use super::{ClipBuilder, Extras, FrameRate};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::model::VolumeTree;

/// A clip remembers its boxes for this many different trees.
const MOST_TREES: usize = 32;

/// An animation of a [`VolumeTree`], for the world to [`play`](crate::HitWorld::play). Cloning is cheap.
///
/// A model has its own, and [`builder`](Self::builder) makes one from keys. It loops, unless it came from
/// [`once`](Self::once).
///
/// ```
/// # use hitmask_physics::*;
/// # groups! { BODY = 0 }
/// let mut nodes = VolumeTree::builder();
/// let fist = nodes.add(None, TreeNode::new("Fist").bound(Shape::sphere(0.1), Propagation::None));
/// let boxer = nodes.build()?;
/// let jab = Clip::builder(&boxer).keys(fist, [(0.0, Vec3::ZERO), (0.1, Vec3::Z), (0.3, Vec3::ZERO)]).build()?;
///
/// let mut world = HitWorld::inline();
/// let (_, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&boxer, BODY)])?;
/// world.play(body, &jab)?;
/// world.step(0.2)?;
/// assert!(world.node_pose(body, fist).is_some_and(|pose| pose.translation.abs_diff_eq(Vec3::Z * 0.5, 1e-6)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "animation")]
pub struct Clip {
    shared: Arc<Shared>,
    loops: bool,
}

struct Shared {
    keys: Arc<Keys>,
    labels: Labels,
    /// For the trees that it was last played on. It is a cache, on which no result depends.
    fitted: Mutex<Vec<Arc<FittedClip>>>,
}

/// What a clip says of itself, none of which moves anything.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    pub name: String,
    pub attack_windows: Vec<Range<f32>>,
    pub extras: Extras,
}

impl Clip {
    /// Starts a clip for this tree, and for any other whose nodes have the same parents.
    pub fn builder(tree: &VolumeTree) -> ClipBuilder {
        ClipBuilder::new(tree)
    }

    pub(super) fn new(keys: Keys, labels: Labels) -> Self {
        Self { shared: Arc::new(Shared { keys: Arc::new(keys), labels, fitted: Mutex::default() }), loops: true }
    }

    /// Its name. A model's clip that has none is called by its number, as in `clip 0`.
    pub fn name(&self) -> &str {
        &self.shared.labels.name
    }

    /// How many seconds it lasts.
    pub fn duration(&self) -> f32 {
        self.shared.keys.duration
    }

    /// Its custom properties.
    pub fn extras(&self) -> &Extras {
        &self.shared.labels.extras
    }

    /// The spans of time in which an artist has marked it as striking, in seconds and in order.
    #[doc(alias = "active frames")]
    pub fn attack_windows(&self) -> &[Range<f32>] {
        &self.shared.labels.attack_windows
    }

    /// For a clip of [`FrameData`](crate::FrameData), the rate of its frames.
    pub fn frame_rate(&self) -> Option<FrameRate> {
        Some(self.shared.keys.frames.as_ref()?.rate)
    }

    /// The same clip, but holding its last pose rather than looping.
    #[must_use]
    pub fn once(&self) -> Self {
        Self { loops: false, ..self.clone() }
    }

    /// The stretch between two of its times, as a clip that starts at zero. Its attack windows are cut with it.
    ///
    /// Use it for a clip that starts late, or to cut one long take into moves.
    ///
    /// # Errors
    ///
    /// [`Error::BadNumber`] if the range is reversed, or is not within the clip.
    #[doc(alias = "subclip", alias = "slice")]
    pub fn trimmed(&self, Range { start, end }: Range<f32>) -> Result<Self> {
        let Shared { keys, labels, .. } = &*self.shared;
        if !(0.0..=keys.duration).contains(&start) {
            return Err(Error::BadNumber { what: "the start of a trim", expected: "within the clip", value: start });
        }
        if !(start..=keys.duration).contains(&end) {
            let expected = "within the clip, and not before the start";
            return Err(Error::BadNumber { what: "the end of a trim", expected, value: end });
        }
        let nodes: Vec<_> = (0..keys.node_count()).map(|node| keys.between(node, [start, end])).collect();
        let is_kept = |it: &&Range<f32>| (start..end).contains(&it.start) || (it.start < start && start < it.end);
        let windows = labels.attack_windows.iter().filter(is_kept);
        let attack_windows = windows.map(|it| it.start.max(start) - start..it.end.min(end) - start).collect();
        let labels = Labels { attack_windows, ..labels.clone() };
        Ok(self.with_keys([start, end], &nodes, &keys.travel_between([start, end]), labels))
    }

    /// The same clip with *root motion*: it carries its actor along the ground, as far as this node went.
    ///
    /// The node, which is usually the root or the hips, keeps its rise and fall along Y and its turns. So the figure
    /// looks the same, but stays where the clip has taken it. [`RootMotion`](crate::RootMotion) has walls stop it. A
    /// clip that has root motion already is left as it is.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`] if its tree has no such node.
    pub fn with_root_motion(&self, root: NodeId) -> Result<Self> {
        let Shared { keys, labels, .. } = &*self.shared;
        let parent = *keys.parents.get(root.index()).ok_or(Error::NoSuchNode(root))?;
        if keys.travels() {
            return Ok(self.clone());
        }
        let (above, mut sampler) = (successors(parent, |node| keys.parents[node.index()]), Sampler::at(keys, 0.0));
        let to_tree = above.fold(Quat::IDENTITY, |inner, node| sampler.pose(node.index()).rotation * inner).normalize();
        let mut nodes: Vec<_> = (0..keys.node_count()).map(|node| keys.between(node, [0.0, keys.duration])).collect();
        let positions = &mut nodes[root.index()].positions;
        let first = positions[0].1;
        let take_out = |(time, position): &mut (f32, Vec3)| {
            let way = (to_tree * (*position - first)).with_y(0.0);
            *position -= to_tree.inverse() * way;
            (*time, way)
        };
        let travel: Vec<_> = positions.iter_mut().map(take_out).collect();
        Ok(self.with_keys([0.0, keys.duration], &nodes, &travel, labels.clone()))
    }

    /// Its stretch between two times. Each of the `nodes` must have keys for its position and its rotation.
    fn with_keys(&self, times: [f32; 2], nodes: &[NodeKeys], travel: &[(f32, Vec3)], labels: Labels) -> Self {
        let Keys { parents, frames, .. } = &**self.keys();
        let keys = Keys::new(parents, &vec![Pose3::IDENTITY; nodes.len()], times[1] - times[0], nodes, travel);
        Self { loops: self.loops, ..Self::new(keys.with_frames(frames.as_ref().map(|it| it.between(times))), labels) }
    }

    /// Replaces `poses` with each node's pose relative to its parent at this time, to draw or to blend.
    ///
    /// A time that is not finite counts as 0.
    pub fn sample(&self, time: f32, poses: &mut Vec<Pose3>) {
        let mut sampler = self.sampler(time);
        poses.clear();
        poses.extend((0..self.shared.keys.node_count()).map(|node| sampler.pose(node)));
    }

    /// Replaces `sizes` with how many times as large each node's own shapes are at this time, along each of its axes.
    pub fn sample_sizes(&self, time: f32, sizes: &mut Vec<Vec3>) {
        let mut sampler = self.sampler(time);
        sizes.clear();
        sizes.extend((0..self.shared.keys.node_count()).map(|node| sampler.sizes(node)[1]));
    }

    /// As [`sample`](Self::sample), for a [`subtree`](VolumeTree::subtree) of its tree, whose root stays at its
    /// volume's origin.
    pub fn sample_subtree(&self, subtree: &VolumeTree, time: f32, poses: &mut Vec<Pose3>) {
        let (mut sampler, count) = (self.sampler(time), self.shared.keys.node_count());
        subtree.rest_poses().clone_into(poses);
        for (node, pose) in subtree.nodes().zip(poses).skip(1) {
            if let Some(source) = subtree.source(node).filter(|source| source.index() < count) {
                *pose = sampler.pose(source.index());
            }
        }
    }

    /// Checks that it can be played on this tree: one whose nodes have the same parents as those of the tree that it
    /// was made for, or a [`subtree`](VolumeTree::subtree) of such a tree.
    ///
    /// # Errors
    ///
    /// [`Error::ClipDoesNotFit`], with the first difference.
    pub fn check_fit(&self, tree: &VolumeTree) -> Result<()> {
        let own = &*self.shared.keys.parents;
        if tree.sources().is_none() && own == tree.parents() {
            return Ok(());
        }
        let refuse = |cause: String| Err(Error::ClipDoesNotFit { clip: self.name().to_owned(), cause });
        let (nodes, whole) = (own.len(), tree.source_count());
        if nodes != whole {
            return refuse(format!("it is for {nodes} nodes, and the tree has {whole}"));
        }
        let source = |node| tree.source(node);
        let mut nodes = tree.nodes().skip(tree.sources().is_some().into());
        match nodes.find(|&node| tree.parent(node).and_then(source) != source(node).and_then(|it| own[it.index()])) {
            Some(node) => refuse(format!("the node {:?} has another parent", tree.name(node).unwrap_or_default())),
            None => Ok(()),
        }
    }

    /// Whether it starts again at its end.
    pub fn loops(&self) -> bool {
        self.loops && self.duration() > 0.0
    }

    pub(super) fn keys(&self) -> &Arc<Keys> {
        &self.shared.keys
    }

    /// The clip with its boxes for a tree that is not scaled.
    pub(super) fn fitted_to(&self, tree: &VolumeTree) -> Result<Arc<FittedClip>> {
        let mut known = self.shared.fitted.lock();
        if let Some(fitted) = known.iter().find(|fitted| fitted.tree.is_alike(tree)) {
            return Ok(fitted.clone());
        }
        self.check_fit(tree)?;
        known.truncate(MOST_TREES - 1);
        known.insert(0, Arc::new(FittedClip::new(self.shared.keys.clone(), self.name(), tree.clone(), tree.sources())));
        Ok(known[0].clone())
    }

    fn sampler(&self, time: f32) -> Sampler<'_> {
        let time = match time.is_finite() {
            true if self.loops() => time.rem_euclid(self.duration()),
            true => time.min(self.duration()),
            false => 0.0,
        };
        Sampler::at(&self.shared.keys, time.into())
    }
}

/// Two clips are equal if they move their nodes alike.
impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        self.loops == other.loops
            && (Arc::ptr_eq(&self.shared, &other.shared) || self.keys().digest() == other.keys().digest())
    }
}

impl Summed for Clip {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&**self.keys()).add(self.loops);
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Clip");
        fields.field("name", &self.name()).field("duration", &self.duration()).field("loops", &self.loops).finish()
    }
}
