//! A first pass over a figure that the game poses, which costs less than composing its motion.
//!
//! Only the end of the step is composed, with each limb at its rest position. Each part's ball stands there, grown by
//! the most that it can have *travelled*: the sum, over the limbs above it, of each one's turn times its distance from
//! that limb, and the pose's stretch.

use glamx::{Mat4, Quat, Vec3A, Vec4};
use smallvec::SmallVec;
use wide::f32x4;

use super::Probe;
use super::baked::{dot, each, splat};
use super::rough::{Frame, RoughMotion};
use crate::geometry::volumes::PosedTree;
use crate::group::ones;
use crate::model::{LIMB_SLACK, Skeleton};

/// With more probes than this, few parts are far from them all.
const MOST_PROBES: usize = 4;

/// A joint at the end of the step.
#[derive(Clone, Copy)]
struct Joint {
    frame: Frame,
    /// How far a point at a metre from it can be moved by its turn, and by those of the joints above it.
    turn: f32,
    /// How far its origin can be from there earlier in the step, beside the straight way of the trunk's end.
    travel: f32,
}

impl Joint {
    /// All zeros, with which an array is quickest to fill.
    const BLANK: Self =
        Self { frame: Frame { rotation: Quat::from_array([0.0; 4]), position: Vec3A::ZERO }, turn: 0.0, travel: 0.0 };
}

impl Probe {
    /// The test of [`capsule_misses_ball`](Self::capsule_misses_ball) for four balls at once, with a bit for each that
    /// it may touch. A ball is its centre at the end of the step and then its radius. All start `back` from there.
    #[inline(always)]
    fn near_balls(&self, [a, b, c, d]: [Vec4; 4], back: Vec3A) -> u32 {
        let [x, y, z, radii] = f32x4::transpose([a, b, c, d].map(|ball| ball.to_array().into()));
        let from_balls = |point: Vec3A| each(|it| splat(point)[it] - [x, y, z][it]);
        let apart = [from_balls(self.shape.ends[0].position - back), from_balls(self.shape.ends[1].position)];
        let (middle, arm) = (each(|it| apart[0][it] + apart[1][it]), self.arms[0] + self.arms[1]);
        let along = dot(middle, splat(arm / (arm.length_squared() + 1e-30))).fast_max(-f32x4::ONE).fast_min(f32x4::ONE);
        let direction = each(|it| middle[it] - splat(arm)[it] * along);
        let needed = (radii + (self.girth + self.shape.stray)) * (dot(direction, direction).sqrt() + 1e-15);
        let clears =
            |end: usize| (dot(apart[end], direction) - dot(splat(self.arms[end]), direction).abs()).simd_gt(needed);
        !(clears(0) & clears(1)).to_bitmask() & 0b1111
    }
}

impl PosedTree<'_> {
    /// The parts that some probe may touch, by their numbers among the tree's items and in order. The volume's frame
    /// has this motion. `None` where the sieve does not apply.
    #[inline(never)]
    pub(super) fn sift(&self, motion: &RoughMotion, probes: &[Probe]) -> Option<SmallVec<[u32; 16]>> {
        let applies = self.only.is_none() && self.sizes.is_none() && probes.len() <= MOST_PROBES;
        let skeleton = self.tree.reach().skeleton.as_ref().filter(|_| applies)?;
        let turns = self.limb_turns(skeleton);
        let motion = self.end_of_trunk(motion, true);
        let (turn, stray) = motion.turn_and_stray(Skeleton::MOST_FRAMES);
        let (turn, travel) = (turn + LIMB_SLACK, stray + self.known_or_measured_stretch());
        let mut joints = [Joint::BLANK; Skeleton::MOST_FRAMES];
        joints[0] = Joint { frame: motion.ends[1], turn, travel };
        // The remainder changes no place, and spares a check of the bounds.
        let place = |frame: u8| usize::from(frame) % Skeleton::MOST_FRAMES;
        for (limb, number) in skeleton.limbs.iter().zip(1..Skeleton::MOST_FRAMES) {
            let (above, end) = (&joints[place(limb.parent)], &self.end[limb.node.index()]);
            joints[number] = Joint {
                frame: Frame { rotation: above.frame.rotation * end.rotation, position: above.frame.point(limb.rest) },
                turn: above.turn + turns[number - 1],
                travel: above.travel + above.turn * limb.length,
            };
        }

        let (back, mut near) = (motion.ends[0].position - motion.ends[1].position, 0);
        for probe in probes {
            // The box that a ball at the end of the step must meet, for its way to meet the probe's box.
            let (min, max) = (probe.bounds.min - back.max(Vec3A::ZERO), probe.bounds.max - back.min(Vec3A::ZERO));
            // The answers go into bits, since no processor could predict a branch on them.
            let in_box = skeleton.parts.iter().rev().fold(0, |bits: u64, part| {
                let Joint { frame, turn, travel } = &joints[place(part.frame)];
                let outside = (min - frame.position).max(frame.position - max);
                2 * bits + u64::from(!outside.cmpgt(Vec3A::splat(part.reach + travel + turn * part.reach)).any())
            });
            let mut left = ones(in_box & !near);
            while let Some(first) = left.next() {
                // Where fewer than four are left, the first fills the spare lanes.
                let mut next = || left.next().unwrap_or(first);
                let four = [first, next(), next(), next()];
                let mut balls = [Vec4::ZERO; 4];
                for (ball, number) in balls.iter_mut().zip(four) {
                    let part = &skeleton.parts[number];
                    let Joint { frame, turn, travel } = &joints[place(part.frame)];
                    *ball = frame.point(part.centre).extend(part.radius + travel + turn * part.reach);
                }
                let lanes = probe.near_balls(balls, back);
                near |= (0..4).fold(0, |bits, lane| bits | u64::from(lanes >> lane & 1) << four[lane]);
            }
        }
        Some(if near == 0 { SmallVec::new() } else { ones(near).map(|it| skeleton.parts[it].item).collect() })
    }

    /// How far each limb's own turn can move a point at a metre from it: twice the distance between its quaternions.
    ///
    /// The poses are seldom in the cache, and in this short loop the processor waits for many at once.
    #[inline(always)]
    fn limb_turns(&self, skeleton: &Skeleton) -> [f32; Skeleton::MOST_FRAMES] {
        let mut squares = [Vec4::ZERO; Skeleton::MOST_FRAMES];
        for (square, limb) in squares.iter_mut().zip(&skeleton.limbs) {
            let (start, end) = self.ends_of(limb.node);
            let change = Vec4::from(end.rotation) - Vec4::from(start.rotation);
            *square = change * change;
        }
        let mut turns = [0.0; Skeleton::MOST_FRAMES];
        let fours = turns.as_chunks_mut::<4>().0.iter_mut().zip(squares.as_chunks::<4>().0);
        for (turns, &[a, b, c, d]) in fours.take(skeleton.limbs.len().div_ceil(4)) {
            let terms = Mat4::from_cols(a, b, c, d).transpose();
            let sums = terms.x_axis + terms.z_axis + (terms.y_axis + terms.w_axis);
            *turns = (f32x4::from(sums.to_array()).sqrt() * 2.0).to_array();
        }
        turns
    }
}
