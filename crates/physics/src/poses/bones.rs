//! The bones of one tree volume: posed by the game, or playing a clip.

use glamx::{Pose3, Vec3};

use crate::animation::{ClipSpan, Figure, Playhead};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::geometry::pose_between;
use crate::handle::NodeId;
use crate::model::{Sizes, VolumeTree, are_clean, checked_pose, scaled_pose};

/// Each node of a tree relative to its parent, by [`NodeId::index`].
#[derive(Clone)]
pub(crate) struct Bones {
    /// Empty while no bone has been posed since the last step.
    start: Vec<Pose3>,
    end: Vec<Pose3>,
    /// The [stretch](crate::model::TreeReach::stretch) of each, where it is known.
    stretches: [Option<f32>; 2],
    /// `None` while every node has its own size.
    sizes: Option<Box<Sizes>>,
    /// While it has one, it has no poses and no sizes of its own.
    playhead: Option<Playhead>,
    /// Whether that is a move's, and the game's own clip that waits for the move to end.
    is_lent: bool,
    waiting: Option<Box<Playhead>>,
}

impl Bones {
    /// The tree in these poses, or else at rest.
    pub fn new(tree: &VolumeTree, poses: Option<&[Pose3]>) -> Result<Self> {
        let mut bones = Self {
            start: Vec::new(),
            end: tree.rest_poses().to_vec(),
            stretches: [Some(0.0); 2],
            sizes: None,
            playhead: None,
            is_lent: false,
            waiting: None,
        };
        poses.map(|poses| bones.set_all(tree, poses)).transpose()?;
        bones.stand();
        Ok(bones)
    }

    /// The same slice as [`end`](Self::end) if no bone has been posed.
    #[inline]
    pub fn start(&self) -> &[Pose3] {
        if self.start.is_empty() { &self.end } else { &self.start }
    }

    #[inline]
    pub fn end(&self) -> &[Pose3] {
        &self.end
    }

    /// The most that they stretch the tree during the step, if that is known.
    #[inline]
    pub fn stretch(&self) -> Option<f32> {
        Some(self.stretches[0]?.max(self.stretches[1]?))
    }

    /// One node at the end of the step.
    pub fn pose(&self, node: NodeId) -> Pose3 {
        self.clip().map_or_else(|| self.end[node.index()], |clip| clip.sampler([1.0; 2]).poses(node)[1])
    }

    #[inline]
    pub fn playhead(&self) -> Option<&Playhead> {
        self.playhead.as_ref()
    }

    pub(super) fn playhead_mut(&mut self) -> Option<&mut Playhead> {
        self.playhead.as_mut()
    }

    #[inline]
    pub(super) fn clip(&self) -> Option<&ClipSpan> {
        self.playhead().map(Playhead::span)
    }

    pub(super) fn play(&mut self, playhead: Playhead) {
        self.start.clear();
        self.end.clear();
        (self.stretches, self.sizes, self.playhead) = ([None; 2], None, Some(playhead));
    }

    /// Sets whose clip it is about to play. Before a move's, the game's own waits as it stands `now`. A hit
    /// stop that held it passes meanwhile.
    #[inline]
    pub(super) fn set_lent(&mut self, is_lent: bool, now: Option<Playhead>) {
        if !(is_lent && self.is_lent) {
            self.waiting = is_lent.then(|| now.or_else(|| self.playhead.clone())).flatten().map(Box::new);
            self.waiting.iter_mut().for_each(|playhead| playhead.drop_delay());
            self.is_lent = is_lent;
        }
    }

    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    pub fn has_clip_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub(super) fn take_waiting(&mut self) -> Option<Playhead> {
        self.waiting.take().map(|playhead| *playhead)
    }

    /// As they are at a fraction of the step, before the `scale` of their tree.
    pub fn figure(&self, fraction: f32, scale: f32) -> Figure {
        if let Some(clip) = self.clip() {
            let [_, figure] = Figure::of(clip, [fraction; 2]);
            return figure;
        }
        let pose =
            |(start, end): (&Pose3, &Pose3)| scaled_pose(&pose_between(&[*start, *end], fraction), scale.recip());
        let size = |(start, end): (&Vec3, &Vec3)| start.lerp(*end, fraction);
        Figure {
            poses: self.start().iter().zip(self.end()).map(pose).collect(),
            sizes: self.sizes().map(|Sizes([start, end])| start.iter().zip(end).map(size).collect()),
        }
    }

    /// Takes the clip's present poses for its own.
    pub(super) fn stop_clip(&mut self) {
        self.set_lent(false, None);
        if let Some(playhead) = self.playhead.take() {
            let (clip, mut sampler) = (playhead.span(), playhead.span().sampler([1.0; 2]));
            self.end.extend(clip.tree().nodes().map(|node| sampler.poses(node)[1]));
            self.sizes = sampler.sizes().map(Box::new);
        }
    }

    /// Has the step start from the end poses.
    pub(super) fn stand(&mut self) {
        self.start.clear();
        self.stretches[0] = self.stretches[1];
        if let Some(Sizes([start, end])) = self.sizes.as_deref_mut() {
            start.clone_from(end);
            self.sizes.take_if(|sizes| sizes.0[1].iter().all(|&size| size == Vec3::ONE));
        }
    }

    #[inline]
    pub(super) fn sizes(&self) -> Option<&Sizes> {
        self.sizes.as_deref()
    }

    /// Ends the step with these sizes, or with each node's own.
    #[inline]
    pub(super) fn set_sizes(&mut self, sizes: Option<Vec<Vec3>>) {
        if sizes.is_some() || self.sizes.is_some() {
            let own = vec![Vec3::ONE; self.end.len()];
            let start = self.sizes.take().map_or_else(|| own.clone(), |mut before| std::mem::take(&mut before.0[0]));
            self.sizes = Some(Box::new(Sizes([start, sizes.unwrap_or(own)])));
        }
    }

    pub(super) fn forget_start_stretch(&mut self) {
        self.stretches[0] = None;
    }

    #[cfg(feature = "validate")]
    pub(super) fn add_hidden_fields_to(&self, sum: &mut Checksum) {
        sum.add(self.start.len()).add(self.stretches);
    }

    /// Ends the step at poses that have been [made to fit](Self::make_fit).
    pub(super) fn put(&mut self, tree: &VolumeTree, poses: &[Pose3]) {
        let spare = self.start.len();
        self.playhead = None;
        self.set_lent(false, None);
        self.start.extend_from_slice(poses);
        self.end_at_spare(tree, spare);
    }

    pub(super) fn set(&mut self, node: NodeId, pose: Pose3) {
        if self.start.is_empty() {
            self.start.extend_from_slice(&self.end);
        }
        if std::mem::replace(&mut self.end[node.index()], pose).translation != pose.translation {
            self.stretches[1] = None;
        }
    }

    pub(super) fn set_all(&mut self, tree: &VolumeTree, poses: &[Pose3]) -> Result<()> {
        // The copy goes after any start poses. It is made first, so that its writes are under way during the check.
        let spare = self.start.len();
        self.start.extend_from_slice(poses);
        let fits = poses.len() == tree.nodes().len() && tree.scale() == 1.0 && are_clean(poses);
        if !fits {
            Self::make_fit(tree, &mut self.start[spare..]).inspect_err(|_| self.start.truncate(spare))?;
        }
        self.end_at_spare(tree, spare);
        Ok(())
    }

    /// Takes the poses that follow the first `spare` start poses for the end.
    #[inline]
    fn end_at_spare(&mut self, tree: &VolumeTree, spare: usize) {
        if spare > 0 {
            self.end.clear();
            self.end.extend(self.start.drain(spare..));
        } else {
            std::mem::swap(&mut self.start, &mut self.end);
        }
        self.stretches[1] = Some(tree.reach().stretch(&self.end));
    }

    /// Checks the poses that a game gives for a tree, and brings them to its scale.
    #[inline]
    pub fn make_fit(tree: &VolumeTree, poses: &mut [Pose3]) -> Result<()> {
        if poses.len() != tree.nodes().len() {
            return Err(Error::WrongPoseCount { nodes: tree.nodes().len(), poses: poses.len() });
        }
        if tree.scale() != 1.0 {
            poses.iter_mut().for_each(|pose| *pose = scaled_pose(pose, tree.scale()));
        }
        if are_clean(poses) {
            Ok(())
        } else {
            poses.iter_mut().try_for_each(|pose| checked_pose(*pose).map(|it| *pose = it))
        }
    }
}

impl Summed for Bones {
    fn add_to(&self, sum: &mut Checksum) {
        let start = if self.start() == self.end() { &[] } else { self.start() };
        sum.add_all(self.end()).add_all(start).add(self.sizes()).add(self.playhead.as_ref());
        sum.add(self.is_lent).add(self.waiting.as_deref());
    }
}
