//! Rules out the shapes that cannot touch, so that the exact tests see only the few that may.
//!
//! Each stage costs more than the one before, and rules out more:
//! 1. A box around the probe's whole motion, against one around the part's ball.
//! 2. The probe as a capsule, against that ball.
//! 3. The two rounded boxes, along the directions that part them at the start and at the end.
//!
//! A tree that plays a clip has a stage before these, in `baked`, for which nothing is composed. A figure that the
//! game poses has one in `sieve`.
//! A limb is first tested as the ball that it can reach, and is composed only if that may touch.
//! A stage only ever says no when a comparison holds, so a NaN rules nothing out.

pub(super) mod baked;
pub(super) mod bounds;
pub(super) mod corridor;
pub(super) mod rough;
pub(super) mod rough_volume;
mod sieve;

use glamx::{Pose3, Quat, Vec3A};

use self::baked::LocalProbe;
use self::bounds::Bounds;
use self::rough::{RoughMotion, RoughPath, RoughShape};
use self::rough_volume::RoughVolume;
use super::convex::quick::nearest_along;
use super::motion::rotate::rotate;
use super::ray::Ray;
use super::volumes::{PosedTree, VolumeShape};
use crate::group::ones;
use crate::model::{Envelope, Item, Role, Rounded};

/// When two shapes may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Chance {
    Never,
    /// During the step, but not at its end.
    OnTheWay,
    Anytime,
}

/// A shape to be set against the shapes of one other volume, the target.
/// Its positions are relative to the target's anchor.
pub(crate) struct Probe {
    shape: RoughShape,
    bounds: Bounds,
    /// Half of its longest side, at each end of the step, and the radius of a capsule around that.
    arms: [Vec3A; 2],
    girth: f32,
}

impl Probe {
    /// `shape` is on `path`.
    #[inline(always)]
    fn new(mut shape: RoughShape, path: &RoughPath, target: &RoughPath) -> Self {
        let apart = path.anchor - target.anchor;
        shape.ends.iter_mut().for_each(|frame| frame.position += apart);
        shape.radius += path.slack() + target.slack();
        let long = longest_side(shape.half);
        let arms = [rotate(shape.ends[0].rotation, long), rotate(shape.ends[1].rotation, long)];
        let bounds = if shape.half == long { shape.bounds_by([arms[0].abs(), arms[1].abs()]) } else { shape.bounds() };
        Self { shape, bounds, arms, girth: (shape.half - long).length() + shape.radius }
    }

    /// The stretch of a ray that lies in the target's box, if any does.
    pub fn of_ray(ray: &Ray, length: f64, Bounds { min, max }: Bounds, target: &RoughPath) -> Option<Self> {
        let (enter, leave) = ray.corridor(length).crossing(min.as_dvec3(), max.as_dvec3())?;
        let half_length = ((leave - enter) * length / 2.0) as f32;
        let rotation = Quat::from_rotation_arc(glamx::Vec3::Y, ray.direction.as_vec3()).normalize();
        let path = RoughPath::standing(&Pose3::from_parts(ray.at((enter + leave) * length / 2.0).as_vec3(), rotation));
        // Near the poles that rotation is off by up to a thousandth.
        let rounded = Rounded { half: glamx::Vec3::Y * half_length, radius: 2e-3 * half_length };
        let segment = Envelope { rounded, ..Envelope::of_ball(half_length + rounded.radius) };
        Some(Self::new(path.motion.shape(&segment), &path, target))
    }

    /// The probe in the space of its target, whose own frame has this path.
    #[inline]
    pub fn seen_from(&self, target: &RoughPath) -> LocalProbe {
        let centres = self.shape.ends.map(|frame| frame.position);
        LocalProbe { centres, arms: self.arms, radius: self.girth + self.shape.stray }.seen_from(target)
    }

    /// How far it may stray from a straight way.
    #[inline]
    pub fn stray(&self) -> f32 {
        self.shape.stray
    }

    /// Against a shape that is fixed in a frame of the target.
    #[inline(always)]
    fn chance(&self, motion: &RoughMotion, envelope: &Envelope) -> Chance {
        let slack = motion.error_within(envelope.reach) + motion.stray_within(envelope.reach);
        // The ball around its joint is looser than its own, but takes no rotating.
        let joints = [motion.ends[0].position, motion.ends[1].position];
        if self.box_misses_ball(joints, envelope.reach + slack)
            || self.misses_ball(motion.centres(envelope), envelope.ball + slack)
        {
            return Chance::Never;
        }
        self.chance_of_box(motion, envelope)
    }

    #[inline(never)]
    fn chance_of_box(&self, motion: &RoughMotion, envelope: &Envelope) -> Chance {
        chance_between(&self.shape, &motion.shape(envelope))
    }

    /// Against an item of a tree whose limbs are stretched by so much.
    #[inline(always)]
    fn chance_with(&self, motion: &RoughMotion, item: &Item, stretch: f32) -> Chance {
        let Role::Joint = item.role else { return self.chance(motion, &item.envelope) };
        // However its limbs turn, they stay in their ball, so only its centre strays.
        // The excess covers a sweep's tolerance.
        let reach = item.envelope.ball + stretch;
        let ball = reach * 1.01 + motion.error_within(reach) + motion.stray_within(0.0);
        if self.misses_ball([motion.ends[0].position, motion.ends[1].position], ball) {
            Chance::Never
        } else {
            Chance::Anytime
        }
    }

    #[inline(always)]
    fn misses_ball(&self, centres: [Vec3A; 2], ball: f32) -> bool {
        self.box_misses_ball(centres, ball) || self.capsule_misses_ball(centres, ball)
    }

    #[inline(always)]
    fn box_misses_ball(&self, centres: [Vec3A; 2], ball: f32) -> bool {
        let (min, max) = (centres[0].min(centres[1]) - ball, centres[0].max(centres[1]) + ball);
        (min.cmpgt(self.bounds.max) | max.cmplt(self.bounds.min)).any()
    }

    /// Looks along the line that joins the two halfway through the step.
    #[inline(always)]
    fn capsule_misses_ball(&self, centres: [Vec3A; 2], ball: f32) -> bool {
        let apart = [self.shape.ends[0].position - centres[0], self.shape.ends[1].position - centres[1]];
        let (middle, arm) = (apart[0] + apart[1], self.arms[0] + self.arms[1]);
        let along = middle.dot(arm) / (arm.length_squared() + 1e-30);
        let direction = middle - arm * along.clamp(-1.0, 1.0);
        let needed = (ball + self.girth + self.shape.stray) * (direction.length() + 1e-15);
        let gap = |end: usize| apart[end].dot(direction) - self.arms[end].dot(direction).abs();
        (gap(0) > needed) & (gap(1) > needed)
    }
}

impl RoughVolume<'_> {
    /// Gives its shapes as probes of a target, each with its number among its tree's items.
    /// A tree leaves out some that are far from the one shape `around` the target, if there is one.
    #[inline]
    pub fn probes(
        &self,
        target: &RoughPath,
        around: impl FnOnce() -> Option<RoughShape>,
        mut take: impl FnMut(u32, Probe),
    ) {
        let probe = |shape: RoughShape| Probe::new(shape, &self.path, target);
        let VolumeShape::Tree(posed) = self.shape else {
            if let Some(whole) = self.as_one_shape() {
                take(0, probe(whole));
            }
            return;
        };
        let stretch = posed.known_or_measured_stretch();
        let around_target = around().map(|whole| Probe::new(whole, target, &self.path));
        self.compose(1, &mut |number, item, motion, _| {
            let is_near =
                around_target.as_ref().is_none_or(|it| it.chance_with(motion, item, stretch) != Chance::Never);
            if is_near && item.within == 0 {
                take(number as u32, probe(motion.shape(&item.envelope)));
            }
            is_near.into()
        });
    }

    /// Gives each probe, by its place, with each part that it may touch, by its number among the tree's items.
    ///
    /// A tree's bones are composed once for up to 64 probes.
    #[inline]
    pub fn cull(&self, probes: &[Probe], take: impl FnMut(usize, u32, Chance)) {
        if let (VolumeShape::Tree(posed), true) = (self.shape, self.moves)
            && let Some(near) = posed.sift(&self.path.motion, probes)
        {
            if !near.is_empty() {
                let shape = VolumeShape::Tree(PosedTree { only: Some(&near), ..posed });
                RoughVolume { shape, ..*self }.cull_composed(probes, take);
            }
        } else {
            self.cull_composed(probes, take);
        }
    }

    fn cull_composed(&self, probes: &[Probe], mut take: impl FnMut(usize, u32, Chance)) {
        let stretch = match self.shape {
            VolumeShape::Tree(posed) => posed.known_or_measured_stretch(),
            VolumeShape::Plain(shape) => {
                let envelope = Envelope::new(shape, &Pose3::IDENTITY);
                let chances = probes.iter().map(|probe| probe.chance(&self.path.motion, &envelope)).enumerate();
                return chances.filter(|&(_, it)| it != Chance::Never).for_each(|(place, it)| take(place, 0, it));
            }
        };
        // One blade is the usual case, and needs no bits.
        if let [probe] = probes {
            let mut visit = std::convert::identity(
                #[inline(always)]
                |number: usize, item: &Item, motion: &RoughMotion, _: u64| {
                    match probe.chance_with(motion, item, stretch) {
                        Chance::Never => {}
                        _ if item.within > 0 => return 1,
                        chance => take(0, number as u32, chance),
                    }
                    0
                },
            );
            return self.compose(1, &mut visit);
        }
        for (chunk, probes) in probes.chunks(64).enumerate() {
            // A bit for each probe that may have passed the gates so far.
            self.compose(u64::MAX >> (64 - probes.len()), &mut |number, item, motion, left| {
                let mut near = 0;
                for place in ones(left) {
                    match probes[place].chance_with(motion, item, stretch) {
                        Chance::Never => {}
                        _ if item.within > 0 => near |= 1 << place,
                        chance => take(64 * chunk + place, number as u32, chance),
                    }
                }
                near
            });
        }
    }
}

/// Half of a box's longest side, as a vector.
#[inline(always)]
fn longest_side(half: Vec3A) -> Vec3A {
    Vec3A::AXES[half.max_position()] * half
}

/// Along a fixed direction, the gap between two shapes is never less than the line between its values at the two ends.
///
/// So the direction that parts them at the start proves them apart until some time, and the one at the
/// end from some time on.
#[inline(always)]
fn chance_between(a: &RoughShape, b: &RoughShape) -> Chance {
    // The thinner one stands in for its own middle line, to find the directions.
    let thickness = |shape: &RoughShape| (shape.half - longest_side(shape.half)).length_squared();
    let (thin, thick) = if thickness(a) <= thickness(b) { (a, b) } else { (b, a) };
    let (long, stray) = (longest_side(thin.half), a.stray + b.stray);
    let parting = std::convert::identity(
        #[inline(always)]
        |end: usize| {
            let (mine, theirs) = (&thin.ends[end], &thick.ends[end]);
            let centre = rotate(theirs.rotation.conjugate(), mine.position - theirs.position);
            let arm = rotate(theirs.rotation.conjugate(), rotate(mine.rotation, long));
            let nearest = centre + arm * nearest_along(centre, arm, thick.half);
            let outside = nearest - nearest.max(-thick.half).min(thick.half);
            rotate(theirs.rotation, outside) / (outside.length() + 1e-15)
        },
    );
    let gap = |end: usize, direction: Vec3A| {
        let apart = (thin.ends[end].position - thick.ends[end].position).dot(direction);
        apart - thin.extent_along(end, direction) - thick.extent_along(end, direction) - (a.radius + b.radius)
    };
    // The share of the step, counted from one end, for which they are surely apart.
    let clear = |near: f32, far: f32| match (near - stray, far - stray) {
        (near, far) if near > 0.0 && far > 0.0 => 2.0,
        (near, far) if near > 0.0 => near / (near - far),
        _ => 0.0,
    };
    let direction = parting(1);
    let at_end = gap(1, direction);
    if at_end <= 0.0 || at_end.is_nan() {
        return Chance::Anytime;
    }
    let mut share = clear(at_end, gap(0, direction));
    if share < 2.0 {
        let direction = parting(0);
        share += clear(gap(0, direction), gap(1, direction));
    }
    if share > 1.001 { Chance::Never } else { Chance::OnTheWay }
}
