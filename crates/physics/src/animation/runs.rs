//! What a tree played in a step, as plain data for a recording.

use std::sync::Arc;

use glamx::{Quat, Vec3};

use super::fitted::FittedClip;
use super::{Bends, ClipSpan, FrameRate, NodeKeys};
use crate::checksum::Checksum;

/// A stretch of a step in which one clip runs evenly, or holds.
pub struct ClipRun {
    /// The clip.
    pub clip: ClipKeys,
    /// The step's fractions at the two ends.
    pub fractions: [f32; 2],
    /// The clip's times at those.
    pub times: [f64; 2],
}

/// A clip, as one tree plays it.
pub struct ClipKeys(Arc<FittedClip>);

impl ClipKeys {
    /// Empty if it has none.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its seconds.
    pub fn duration(&self) -> f32 {
        self.0.keys.duration
    }

    /// For frame data.
    pub fn frame_rate(&self) -> Option<FrameRate> {
        Some(self.0.keys.frames.as_ref()?.rate)
    }

    /// A hash of its [`nodes`](Self::nodes).
    pub fn digest(&self) -> u64 {
        Checksum::of(|sum| _ = sum.add(&*self.0.keys).add_all(self.0.tree.sources().into_iter().flatten()))
    }

    /// The keys of each of the tree's nodes, before any scale.
    pub fn nodes(&self) -> impl Iterator<Item = NodeKeys> {
        let FittedClip { keys, tree, .. } = &*self.0;
        tree.nodes().map(|node| {
            let source = tree.sources().map_or(node, |sources| sources[node.index()]);
            let mut own = keys.between(source.index(), [0.0, keys.duration]);
            // A subtree's root stays at its volume's origin.
            if tree.sources().is_some() && node.index() == 0 {
                (own.positions, own.rotations) = (vec![(0.0, Vec3::ZERO)], vec![(0.0, Quat::IDENTITY)]);
            }
            own
        })
    }
}

impl ClipSpan {
    /// Tells its last piece's clip from every other that exists.
    #[inline]
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.clip).addr()
    }

    /// About how much memory that clip takes.
    pub fn clip_bytes(&self) -> usize {
        self.clip.bytes()
    }

    /// From fraction 0 to 1.
    pub fn runs(&self) -> Vec<ClipRun> {
        let mut edges = Bends::from_slice(&[0.0, 1.0]);
        self.add_bends(&mut edges);
        edges.retain(|edge| (0.0..=1.0).contains(edge));
        edges.sort_unstable_by(f32::total_cmp);
        edges.dedup();
        let (mut runs, mut last_piece) = (Vec::<ClipRun>::new(), self);
        for &fractions in edges.array_windows() {
            let piece = self.piece(fractions);
            let (times, is_same_piece) = (piece.within_lap(fractions).1, std::ptr::eq(piece, last_piece));
            let goes_on = |run: &&mut ClipRun| {
                is_same_piece && run.times[1] == times[0] && run.times[0] < run.times[1] && times[0] < times[1]
            };
            match runs.last_mut().filter(goes_on) {
                Some(run) => (run.fractions[1], run.times[1]) = (fractions[1], times[1]),
                None => runs.push(ClipRun { clip: ClipKeys(piece.clip.clone()), fractions, times }),
            }
            last_piece = piece;
        }
        runs
    }
}
