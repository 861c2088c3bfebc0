//! The way that an actor was carried in the step that lets it go. An axe follows the arm's arc up to the throw.

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use crate::checksum::{Checksum, Summed};
use crate::tracks::{Frames, Link, Links};

#[derive(Clone)]
pub(super) struct Release {
    /// Where it began, and where it was let go. Once the game gives it other poses, this no longer applies.
    pub ends: [Pose3; 2],
    /// The frames that carried it, from the world down, and the first one's stated turn.
    frames: SmallVec<[[Pose3; 2]; 4]>,
    spin: Option<Vec3>,
}

impl Release {
    /// `None` if none of the frames moves.
    pub fn new(ends: [Pose3; 2], carried: &Links<'_>) -> Option<Self> {
        let mut frames = SmallVec::<[[Pose3; 2]; 4]>::new();
        for link in &carried.links {
            match *link {
                Link::Arc(ends) => frames.push(ends),
                // Between steps a clip stands still.
                Link::Bone(clip, node) => clip.sampler([1.0; 2]).add_chain(node, &mut frames, |ends| ends),
            }
        }
        let moves = carried.spin.is_some() || frames.iter().any(|[start, end]| start != end);
        moves.then_some(Self { ends, frames, spin: carried.spin })
    }

    #[inline(never)]
    pub fn frames<P: Frames>(&self) -> P {
        let mut path = P::first(&self.frames[0][0], &self.frames[0][1], self.spin);
        self.frames[1..].iter().for_each(|[start, end]| path.then(start, end));
        path
    }
}

impl Summed for Release {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.ends).add_all(&self.frames).add(self.spin);
    }
}
