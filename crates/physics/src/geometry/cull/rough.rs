//! Motion in single precision and with no trigonometry, with a bound on how wrong it can be.
//!
//! Only the two ends of the step are composed. In between, each point is taken to go in a line, and a
//! shape is grown by the most that a point can *stray* from that line: an eighth of its acceleration.
//! That is enough to make a box for the broad phase, and to rule most touches out. It never finds one.
//!
//! A number that overflows makes a shape infinite or NaN, and no test rules such a shape out.

use glamx::{Mat3A, Mat4, Pose3, Quat, Vec3, Vec3A, Vec4};
use wide::f32x4;

use super::bounds::Bounds;
use crate::geometry::motion::rotate::{compose, rotate};
use crate::model::{Envelope, is_clean};

/// What each frame of a chain adds to the error, as a share of the chain's length.
/// A rotation may be 10⁻⁶ off unit length.
const ERROR_PER_FRAME: f32 = 5e-6;

/// A pose whose position is relative to an anchor nearby.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub rotation: Quat,
    pub position: Vec3A,
}

impl Frame {
    #[inline(always)]
    pub(super) fn point(&self, local: Vec3A) -> Vec3A {
        self.position + rotate(self.rotation, local)
    }

    #[inline(always)]
    fn child(&self, pose: &Pose3) -> Self {
        Self { rotation: self.rotation * pose.rotation, position: self.point(position_of(pose)) }
    }

    /// Rounding builds up along a chain, and a rotation of another length would scale the shapes.
    #[inline(always)]
    fn in_world(&self, anchor: Vec3A) -> Pose3 {
        let pose = Pose3::from_parts((anchor + self.position).into(), self.rotation);
        if is_clean(&pose) { pose } else { Pose3::from_parts(pose.translation, pose.rotation.normalize()) }
    }
}

#[inline(always)]
fn position_of(pose: &Pose3) -> Vec3A {
    pose.translation.into()
}

/// The pose of the last of these frames, each of which is relative to the one before.
///
/// It is rounded as the [end](RoughPath::end) of their rough path is.
#[inline]
pub(crate) fn product<'a>(frames: impl IntoIterator<Item = &'a Pose3>) -> Pose3 {
    let mut frames = frames.into_iter();
    let first = frames.next().unwrap_or(&Pose3::IDENTITY);
    let anchored = Frame { rotation: first.rotation, position: Vec3A::ZERO };
    frames.fold(anchored, |frame, pose| frame.child(pose)).in_world(position_of(first))
}

/// The last frame of a chain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoughMotion {
    /// At the start of the step and at its end.
    pub ends: [Frame; 2],
    /// The four [`Sums`] as one vector. Written one at a time, they would stall the next copy of the motion.
    sums: Vec4,
}

/// Upper bounds that each frame of a chain adds to.
struct Sums {
    /// The angles by which the chain's frames turn.
    turn: f32,
    /// How far the last frame's origin strays.
    stray: f32,
    /// How far that origin gets from the first frame's.
    length: f32,
    /// The rounding, as a share of the length.
    error: f32,
}

impl Sums {
    /// Those of one frame that stands at the origin of its parent.
    const AT_REST: Self = Self { turn: 0.0, stray: 0.0, length: 0.0, error: ERROR_PER_FRAME };

    #[inline(always)]
    fn packed(self) -> Vec4 {
        Vec4::new(self.turn, self.stray, self.length, self.error)
    }
}

impl RoughMotion {
    #[inline(always)]
    fn sums(&self) -> Sums {
        let [turn, stray, length, error] = self.sums.to_array();
        Sums { turn, stray, length, error }
    }

    /// The frame that moves within this one from `start` to `end`. Without `MOVES`, all stand at their ends.
    #[inline(always)]
    pub fn child<const MOVES: bool>(&self, start: &Pose3, end: &Pose3) -> Self {
        if is_no_frame::<MOVES>(start, end) { *self } else { self.within::<MOVES>(start, end) }
    }

    #[inline(always)]
    fn within<const MOVES: bool>(&self, start: &Pose3, end: &Pose3) -> Self {
        let last = self.ends[1].child(end);
        if !MOVES {
            let Sums { length, error, .. } = self.sums();
            let (length, error) = (length + position_of(end).abs().element_sum(), error + ERROR_PER_FRAME);
            return Self { ends: [last; 2], sums: Sums { length, error, ..Sums::AT_REST }.packed() };
        }
        if start.translation == end.translation {
            // Most joints only turn.
            let first = Frame { rotation: self.ends[0].rotation * start.rotation, ..self.ends[0].child(end) };
            self.after(Link::turning(start, end), [first, last])
        } else {
            self.after(Link::between(start, end), [self.ends[0].child(start), last])
        }
    }

    #[inline(always)]
    fn after(&self, Link { turn, length, shift }: Link, ends: [Frame; 2]) -> Self {
        // The centripetal and the Coriolis acceleration.
        let stray = self.sums().turn * (self.sums().turn * length + 2.0 * shift) / 8.0;
        Self { ends, sums: self.sums + Sums { turn, stray, length, error: ERROR_PER_FRAME }.packed() }
    }

    /// How far the points within `reach` of the origin stray.
    #[inline(always)]
    pub fn stray_within(&self, reach: f32) -> f32 {
        // However fast a point turns, it and its line stay in one ball. The excess covers a sweep's tolerance.
        let Sums { turn, stray, length, .. } = self.sums();
        let (by_turning, across_ball) = (stray + turn * turn * reach / 8.0, 2.0 * (length + reach));
        1e-6 * by_turning + if by_turning < across_ball { by_turning } else { across_ball }
    }

    /// Its turn, and how far its origin strays. Both allow for the rounding of so many more frames within it.
    #[inline(always)]
    pub(super) fn turn_and_stray(&self, frames: usize) -> (f32, f32) {
        let Sums { turn, length, error, .. } = self.sums();
        let error = error + frames as f32 * ERROR_PER_FRAME;
        (turn + error, self.stray_within(0.0) + error * length)
    }

    /// How far a unit direction in the frame strays, with its rounding.
    pub fn direction_stray(&self) -> f32 {
        let Sums { turn, error, .. } = self.sums();
        (turn * turn / 8.0).min(2.0) + error
    }

    /// How far a point seems to stray from within this frame because the frame turns, with the rounding. It stays
    /// within `distance` of the origin, and moves by `shift` relative to it.
    #[inline(always)]
    pub fn stray_seen_within(&self, distance: f32, shift: f32) -> f32 {
        let turn = self.sums().turn;
        self.stray_within(0.0) + turn * (turn * distance + 2.0 * shift) / 8.0 + self.error_within(distance)
    }

    /// The rounding of the points within `reach` of the origin.
    #[inline(always)]
    pub fn error_within(&self, reach: f32) -> f32 {
        self.sums().error * (self.sums().length + reach)
    }

    /// Where the middle of a shape in this frame is, at each end of the step.
    #[inline(always)]
    pub fn centres(&self, envelope: &Envelope) -> [Vec3A; 2] {
        let ([first, last], centre) = (&self.ends, position_of(&envelope.offset));
        if centre == Vec3A::ZERO { [first.position, last.position] } else { [first.point(centre), last.point(centre)] }
    }

    #[inline(always)]
    pub fn shape(&self, envelope: &Envelope) -> RoughShape {
        let (Envelope { offset, rounded, reach, .. }, centres) = (envelope, self.centres(envelope));
        let place =
            |end: usize| Frame { rotation: compose(self.ends[end].rotation, offset.rotation), position: centres[end] };
        RoughShape {
            ends: [place(0), place(1)],
            half: rounded.half.into(),
            radius: rounded.radius + self.error_within(*reach),
            stray: self.stray_within(*reach),
            reach: self.sums().length + reach + self.error_within(*reach),
        }
    }
}

/// Rigs are full of nodes that only name things, and most volumes have no offset.
#[inline(always)]
fn is_no_frame<const MOVES: bool>(start: &Pose3, end: &Pose3) -> bool {
    is_identity(end) && (!MOVES || is_identity(start))
}

/// Quicker than `==`, which compares a position one number at a time.
#[inline(always)]
pub(crate) fn is_identity(pose: &Pose3) -> bool {
    pose.rotation == Quat::IDENTITY && position_of(pose) == Vec3A::ZERO
}

/// Upper bounds for one frame's motion within its parent.
struct Link {
    turn: f32,
    /// How far its origin gets from its parent's, and how far it moves.
    length: f32,
    shift: f32,
}

impl Link {
    #[inline(always)]
    fn between(start: &Pose3, end: &Pose3) -> Self {
        let (from, to) = (Vec4::from(start.rotation), Vec4::from(end.rotation));
        let (last, moved) = (position_of(end), position_of(end) - position_of(start));
        // Three dot products at once.
        let terms = Mat4::from_cols(from * to, (last * last).extend(0.0), (moved * moved).extend(0.0), Vec4::ZERO);
        let terms = terms.transpose();
        let sums = terms.x_axis + terms.z_axis + (terms.y_axis + terms.w_axis);
        let [turn, last, shift, _] = f32x4::from(sums.with_x(Self::turn_squared(sums.x)).to_array()).sqrt().to_array();
        Self { turn, length: last + shift, shift }
    }

    /// For a frame whose origin stays.
    #[inline(always)]
    fn turning(start: &Pose3, end: &Pose3) -> Self {
        // The sum of the sides is no less than the length, and the same for a bone along an axis.
        let length = position_of(end).abs().element_sum();
        Self { turn: Self::turn_squared(start.rotation.dot(end.rotation)).sqrt(), length, shift: 0.0 }
    }

    /// The angle is twice the arc cosine. Its square is below this parabola, which it meets at 0 and at π.
    #[inline(always)]
    fn turn_squared(cosine: f32) -> f32 {
        let fall = (1.0 + 2e-6) - cosine.abs();
        (fall * (8.0 + 1.87 * fall)).abs()
    }
}

/// A chain of frames from the world down to a volume.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoughPath {
    /// Where the first frame's origin ends the step. All other positions are relative to it.
    pub anchor: Vec3A,
    /// Where that origin starts.
    pub first: Vec3A,
    pub motion: RoughMotion,
}

impl RoughPath {
    /// A frame in the world. It turns by `spin` and then by the shortest arc that is left, or else by the shortest arc.
    #[inline(always)]
    pub fn new(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        let (anchor, first) = (position_of(end), position_of(start) - position_of(end));
        let ends =
            [(start, first), (end, Vec3A::ZERO)].map(|(pose, position)| Frame { rotation: pose.rotation, position });
        let arc = if start.rotation == end.rotation { 0.0 } else { Link::turning(start, end).turn };
        let turn = spin.map_or(arc, |spin| spin.length() + (spin.length() + arc).min(std::f32::consts::PI));
        Self { anchor, first, motion: RoughMotion { ends, sums: Sums { turn, ..Sums::AT_REST }.packed() } }
    }

    #[inline(always)]
    pub fn standing(pose: &Pose3) -> Self {
        let ends = [Frame { rotation: pose.rotation, position: Vec3A::ZERO }; 2];
        let motion = RoughMotion { ends, sums: Sums::AT_REST.packed() };
        Self { anchor: position_of(pose), first: Vec3A::ZERO, motion }
    }

    /// A frame that stands at an offset from a pose.
    #[inline(always)]
    pub fn standing_at(pose: &Pose3, offset: &Pose3) -> Self {
        let path = Self::standing(pose);
        Self { motion: path.motion.child::<false>(offset, offset), ..path }
    }

    /// Lets its only frame leave its line by up to so many metres.
    pub fn stray_by(&mut self, distance: f32) {
        self.motion.sums += Sums { turn: 0.0, stray: distance, length: distance, error: 0.0 }.packed();
    }

    /// Adds a frame within the last one.
    #[inline(always)]
    pub fn push(&mut self, start: &Pose3, end: &Pose3) {
        if !is_no_frame::<true>(start, end) {
            self.motion = self.motion.within::<true>(start, end);
        }
    }

    /// The last frame's pose in the world at the end of the step.
    #[inline]
    pub fn end(&self) -> Pose3 {
        self.motion.ends[1].in_world(self.anchor)
    }

    /// Covers the rounding of positions in the world, and the tolerances of the exact tests.
    #[inline]
    pub fn slack(&self) -> f32 {
        2e-4 + 3e-6 * (self.anchor.abs() + self.first.abs()).max_element()
    }

    /// A box in the world around one that is fixed in the last frame, throughout the step.
    #[inline]
    pub fn bounds_of_box(&self, Bounds { min, max }: Bounds) -> Bounds {
        let (centre, half, motion) = (min / 2.0 + max / 2.0, max / 2.0 - min / 2.0, &self.motion);
        let reach = (centre.abs() + half).length();
        let place = |frame: &Frame| Frame { position: frame.point(centre), ..*frame };
        let (ends, radius) = ([place(&motion.ends[0]), place(&motion.ends[1])], motion.error_within(reach));
        self.bounds_of(&RoughShape {
            ends,
            half,
            radius,
            stray: motion.stray_within(reach),
            reach: motion.sums().length + reach + radius,
        })
    }

    /// A box in the world around one of this path's shapes, throughout the step.
    #[inline(always)]
    pub fn bounds_of(&self, shape: &RoughShape) -> Bounds {
        let along = shape.bounds();
        // What spins fast strays far, but stays within reach of the first frame's line.
        let min = along.min.max(self.first.min(Vec3A::ZERO) - shape.reach);
        let max = along.max.min(self.first.max(Vec3A::ZERO) + shape.reach);
        Bounds::between(self.anchor + min - self.slack(), self.anchor + max + self.slack())
    }
}

/// A rounded box that holds a shape at each end of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoughShape {
    pub ends: [Frame; 2],
    pub half: Vec3A,
    pub radius: f32,
    /// What to add to the radius to hold it in between.
    pub stray: f32,
    /// How far it gets from the origin of its chain's first frame.
    reach: f32,
}

impl RoughShape {
    /// Around it throughout the step, relative to its anchor.
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        let [first, last] = [self.ends[0].rotation, self.ends[1].rotation];
        self.bounds_by(match self.half.to_array() {
            [0.0, 0.0, 0.0] => [Vec3A::ZERO; 2],
            [0.0, _, 0.0] => [rotate(first, self.half).abs(), rotate(last, self.half).abs()],
            _ => [Mat3A::from_quat(first).abs() * self.half, Mat3A::from_quat(last).abs() * self.half],
        })
    }

    /// The same, given how far its box reaches from its centre along each axis, at each end of the step.
    #[inline(always)]
    pub(super) fn bounds_by(&self, halves: [Vec3A; 2]) -> Bounds {
        let at = |end: usize| Bounds {
            min: self.ends[end].position - halves[end],
            max: self.ends[end].position + halves[end],
        };
        let (Bounds { min, max }, growth) = (at(0).merged(at(1)), self.radius + self.stray);
        Bounds { min: min - growth, max: max + growth }
    }

    /// How far its box reaches from its centre along a direction, times that direction's length.
    #[inline(always)]
    pub fn extent_along(&self, end: usize, direction: Vec3A) -> f32 {
        rotate(self.ends[end].rotation.conjugate(), direction).abs().dot(self.half)
    }
}
