//! Frame data: a figure whose boxes are given frame by frame, and not on bones.
//!
//! It becomes three volume trees, for the hurt, hit and push boxes, and clips in which every key is a cut. So the rest
//! of the world knows nothing of it but where its frames begin.

mod boxes;
mod slots;

use std::ops::Range;
use std::sync::Arc;

use glamx::Vec3;
use rustc_hash::FxHashSet;

use super::clip::Labels;
use super::frames::Frames;
use super::keys::{Keys, NodeKeys};
use super::{Clip, FrameRate};
use crate::error::{Error, Result};
use crate::group::IntoGroups;
use crate::model::{BoxKind, Volume, VolumeTree, checked_vector};
use slots::{Filled, Slots};

pub use boxes::{Boxes, FrameBox};

/// A frame is much longer than the time within which a step counts as ending on it.
const HIGHEST_RATE: u32 = 1000;

/// In seconds. Beyond it, single precision cannot tell on which side of a cut a move is.
const LONGEST_CLIP: u32 = 600;

/// A figure's hurt, hit and push boxes for each frame of each of its clips, in 2D or 3D. Cloning is cheap.
///
/// Boxes hold for their frames and do not slide, while their actor's own motion is swept. Each unbroken run of frames
/// with hit boxes is one of its clip's [`attack_windows`](Clip::attack_windows).
///
/// ```
/// # use hitmask_physics::*;
/// # groups! { HURT = 0, HIT = 1, PUSH = 2 }
/// # let mut world = HitWorld::inline();
/// let standing = Boxes::new().hurt(Vec2::new(-12.0, 0.0), Vec2::new(12.0, 60.0));
/// let punching = standing.clone().hit(Vec2::new(12.0, 40.0), Vec2::new(36.0, 48.0));
/// let idle = vec![(30, standing.clone())];
/// let jab = vec![(3, standing.clone()), (2, punching), (7, standing)];
/// let boxer = FrameData::new(FrameRate(60), [("idle", idle), ("jab", jab)])?;
/// assert_eq!(boxer.clip("jab")?.attack_windows(), [FrameRate(60).span(3..5)]);
///
/// let (player, _) = world.spawn_with(Actor::kinematic().at(Vec2::X * 100.0), boxer.volumes(HURT, HIT, PUSH))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "sprite", alias = "fighting game")]
pub struct FrameData(Arc<Shared>);

#[derive(Clone, Debug)]
struct Shared {
    /// For the hurt, the hit and the push boxes.
    trees: [VolumeTree; 3],
    /// There is at least one.
    clips: Vec<(Clip, Arc<[HeldBoxes]>)>,
}

/// One step of a clip of [`FrameData`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeldBoxes {
    /// When they hold, in the clip's seconds.
    pub seconds: Range<f32>,
    /// The number of their [sprite](Boxes::sprite).
    pub sprite: u32,
    /// The boxes.
    pub boxes: Boxes,
}

impl FrameData {
    /// Each clip is a name, and a list of boxes with the number of frames for which they hold. `rate` is that of the
    /// game's steps, however slowly its pictures change. The clips loop.
    ///
    /// # Errors
    ///
    /// - [`Error::InClip`] for a clip with no frames, one of over ten minutes, a name that is used twice, or a box that
    ///   is not valid. A figure can have 1,024 boxes that differ in kind, name or type of shape, or share a frame.
    /// - [`Error::BadNumber`] if there is no clip, or the rate is zero or over 1,000.
    pub fn new(
        rate: FrameRate,
        clips: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = (u32, Boxes)>)>,
    ) -> Result<Self> {
        if !(1..=HIGHEST_RATE).contains(&rate.0) {
            return Err(Error::BadNumber { what: "a frame rate", expected: "from 1 to 1,000", value: rate.0 as f32 });
        }
        let (mut slots, mut timed) = (Slots::default(), Vec::<(String, Vec<HeldBoxes>)>::new());
        let mut names = FxHashSet::default();
        for (name, frames) in clips {
            let name: String = name.into();
            if !names.insert(name.clone()) {
                return Err(in_clip(&name, Error::NameTaken));
            }
            let held = time(rate, frames).map_err(|cause| in_clip(&name, cause))?;
            held.iter().try_for_each(|it| slots.add_points(&it.boxes)).map_err(|cause| in_clip(&name, cause))?;
            timed.push((name, held));
        }
        if timed.is_empty() {
            return Err(Error::BadNumber {
                what: "the number of clips in frame data",
                expected: "above zero",
                value: 0.0,
            });
        }
        let mut fill = |(name, held): &(String, Vec<HeldBoxes>)| {
            held.iter()
                .map(|it| slots.fill(&it.boxes))
                .collect::<Result<Vec<_>>>()
                .map_err(|cause| in_clip(name, cause))
        };
        let filled = timed.iter().map(&mut fill).collect::<Result<Vec<_>>>()?;
        let trees = [slots.tree(BoxKind::Hurt)?, slots.tree(BoxKind::Hit)?, slots.tree(BoxKind::Push)?];
        let clips = timed.into_iter().zip(filled).map(|((name, held), filled)| {
            let labels = Labels { name, attack_windows: runs_with_hit_boxes(&held), ..Labels::default() };
            (Clip::new(keys(&trees[0], rate, &held, &filled), labels), held.into())
        });
        let clips = clips.collect();
        Ok(Self(Arc::new(Shared { trees, clips })))
    }

    /// Has the clip of this name hold its last frame, and not loop. A move's clip never loops in any case.
    ///
    /// # Errors
    ///
    /// As for [`clip`](Self::clip).
    pub fn once(mut self, name: &str) -> Result<Self> {
        let once = self.clip(name)?.once();
        Arc::make_mut(&mut self.0).clips.iter_mut().filter(|it| it.0.name() == name).for_each(|it| it.0 = once.clone());
        Ok(self)
    }

    /// A figure's three volumes, in these groups, to [spawn](crate::HitWorld::spawn_with) it with. They start out
    /// playing the first clip, which a move gives them back to.
    pub fn volumes(&self, hurt: impl IntoGroups, hit: impl IntoGroups, push: impl IntoGroups) -> [Volume; 3] {
        let Shared { trees: [of_hurt, of_hit, of_push], clips } = &*self.0;
        [Volume::tree(of_hurt, hurt), Volume::tree(of_hit, hit).swept(), Volume::tree(of_push, push)]
            .map(|volume| volume.playing(&clips[0].0))
    }

    /// The clip of this name.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchClip`], which lists those that there are.
    pub fn clip(&self, name: &str) -> Result<&Clip> {
        let clips = || self.clips().map(|(clip, _)| clip);
        let missing =
            || Error::NoSuchClip { name: name.to_owned(), clips: clips().map(|it| it.name().into()).collect() };
        clips().find(|clip| clip.name() == name).ok_or_else(missing)
    }

    /// Every clip, with its boxes as they were given.
    pub fn clips(&self) -> impl Iterator<Item = (&Clip, &[HeldBoxes])> {
        self.0.clips.iter().map(|(clip, held)| (clip, &held[..]))
    }
}

fn in_clip(name: &str, cause: Error) -> Error {
    Error::InClip { name: name.to_owned(), cause: Box::new(cause) }
}

/// Boxes that hold for no frames are left out.
fn time(rate: FrameRate, frames: impl IntoIterator<Item = (u32, Boxes)>) -> Result<Vec<HeldBoxes>> {
    let (mut held, mut start, mut travelled) = (Vec::new(), 0u32, Vec3::ZERO);
    for ((count, boxes), place) in frames.into_iter().zip(0..).filter(|((count, _), _)| *count > 0) {
        let end = start.saturating_add(count);
        if end > LONGEST_CLIP * rate.0 {
            return Err(Error::OverLimit { what: "its length in seconds", limit: LONGEST_CLIP as usize });
        }
        travelled = checked_vector(travelled + boxes.travel, "its root motion")?;
        held.push(HeldBoxes { seconds: rate.span(start..end), sprite: boxes.sprite.unwrap_or(place), boxes });
        start = end;
    }
    if held.is_empty() {
        return Err(Error::BadNumber { what: "its number of frames", expected: "above zero", value: 0.0 });
    }
    Ok(held)
}

fn runs_with_hit_boxes(held: &[HeldBoxes]) -> Vec<Range<f32>> {
    let strikes = |held: &HeldBoxes| held.boxes.iter().any(|it| it.kind == BoxKind::Hit);
    let runs = held.chunk_by(|a, b| strikes(a) == strikes(b)).filter(|run| strikes(&run[0]));
    runs.map(|run| run[0].seconds.start..run[run.len() - 1].seconds.end).collect()
}

/// For each of the `held` boxes, `filled` has the slots that they fill.
fn keys(tree: &VolumeTree, rate: FrameRate, held: &[HeldBoxes], filled: &[Vec<Filled>]) -> Keys {
    let (mut nodes, mut travel) = (vec![NodeKeys::default(); tree.nodes().len()], vec![(0.0, Vec3::ZERO)]);
    for (HeldBoxes { seconds, boxes, .. }, filled) in held.iter().zip(filled) {
        let mut sizes = vec![Vec3::ZERO; nodes.len()];
        for &(slot, pose, size) in filled {
            cut_to(&mut nodes[slot].positions, seconds.start, pose.translation);
            cut_to(&mut nodes[slot].rotations, seconds.start, pose.rotation);
            sizes[slot] = size;
        }
        nodes.iter_mut().zip(sizes).for_each(|(node, size)| cut_to(&mut node.sizes, seconds.start, size));
        travel.push((seconds.end, travel[travel.len() - 1].1 + boxes.travel));
    }
    let duration = travel[travel.len() - 1].0;
    let frames = Frames { rate, cuts: held.iter().map(|it| (it.seconds.start, it.sprite)).collect(), duration };
    Keys::new(tree.parents(), tree.rest_poses(), duration, &nodes, &travel).with_frames(Some(frames))
}

/// Has a channel hold its last value until this time, and then jump.
fn cut_to<T: Copy + PartialEq>(keys: &mut Vec<(f32, T)>, time: f32, value: T) {
    match keys.last() {
        Some(&(_, last)) if last == value => {}
        Some(&(_, last)) => keys.extend([(time, last), (time, value)]),
        None => keys.push((time, value)),
    }
}
