//! When one moving collider would sink too deeply into another.
//!
//! A mere touch is no impact. A box that slides over a floor touches the edge of each new triangle, and must go on.
//! So each pair of convex pieces is followed twice: to its first touch, and from there until it is deeper than rapier
//! can be left to mend. Only then is it stopped, at that first touch.
//!
//! ```text
//!    gap ^
//!        |\      \                 the left one skims, and goes on
//!      0 +-\------x------> time    the right one is stopped at x
//!        |  \___/  \
//!  floor +- - - - - \ - -
//! ```
//!
//! Both legs advance conservatively. The separation along any one direction is at most the gap, and strays from its
//! chord by no more than the acceleration allows, so time can safely move on until that falls to the aim.

use glamx::{DPose3, DVec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::Shape;
use rapier3d::prelude::Collider;

use super::path::Path;
use crate::geometry::{Core, Meeting, Posed, meeting, separation};
use crate::solids::pieces::{Part, Piece, is_crowded, is_one_sided, padding, size, thickness, visit_parts};

/// A body is stopped this near to what it hits, in metres. Rapier makes contacts from much further.
const TOUCH: f64 = 0.001;

/// A body may sink by this share of its thickness.
const SKIM: f64 = 0.25;

/// And by this many metres, however thin it is: a little more than rapier lets it rest at.
const LEAST_SKIM: f64 = 0.006;

/// Only a long graze of two turning pieces takes so many. It then counts as an impact.
const MAX_ROUNDS: usize = 256;

/// A search halves its way at most so often. Seen from a frame that turns, the way of a body that is absurdly far off
/// has a vast box however short it is.
const MOST_HALVINGS: u32 = 1 << 14;

/// A collider, and the path of its body.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub collider: &'a Collider,
    pub path: &'a Path,
    /// Whether it can be stopped.
    pub is_free: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub time: f64,
    /// Out of the second side.
    pub normal: DVec3,
    /// They touched as the step began, so rapier's solver has already failed to hold them apart.
    pub was_touching: bool,
}

/// The first impact before `until`. Pieces that touch from the start count only if `even_if_touching`.
pub(super) fn first_impact(sides: [Side<'_>; 2], until: f64, even_if_touching: bool) -> Option<Impact> {
    let [a, b] = sides.map(|side| side.collider.shape());
    let swapped = size(a) > size(b);
    let [small, large] = if swapped { [sides[1], sides[0]] } else { sides };
    let (shape, padding) = (small.collider.shape(), f64::from(padding(a, b)));
    let mut search = Search { small, large, padding, until, even_if_touching, first: None, halvings: 0 };
    let bounds = Some(shape.compute_local_aabb()).filter(|_| shape.as_halfspace().is_none())?;
    if shape.as_support_map().is_some() || search.may_touch(&bounds) {
        visit_parts(shape, &bounds, &mut |part| {
            if let Some(piece) = Moving::new(&small, part) {
                search.follow(&piece, [0.0, until], &mut |search, other| search.test(&piece, other));
            }
        });
    }
    search.first.map(|first| Impact { normal: if swapped { -first.normal } else { first.normal }, ..first })
}

/// A convex piece of a moving body.
struct Moving<'a> {
    piece: Piece<'a>,
    /// In the body's frame.
    offset: DPose3,
    path: &'a Path,
    /// How far it reaches from the body's centre.
    reach: f64,
    thickness: f64,
}

impl<'a> Moving<'a> {
    fn new(side: &Side<'a>, part: Part<'a>) -> Option<Self> {
        let (piece, offset) = (Piece::of(part.shape)?, side.offset() * DPose3::from(part.pose()));
        let reach =
            if side.path.turn_rate > 0.0 { side.path.arm(offset.translation) + piece.core.reach() } else { 0.0 };
        Some(Self { piece, offset, path: side.path, reach, thickness: thickness(part.shape).into() })
    }

    #[inline]
    fn at(&self, time: f64) -> Posed<'_> {
        self.piece.at(self.path.at(time) * self.offset)
    }
}

impl Side<'_> {
    /// The collider's pose in the frame of its path. One with no body has a path of its own.
    fn offset(&self) -> DPose3 {
        self.collider.position_wrt_parent().copied().unwrap_or_default().into()
    }
}

/// Sets the pieces of the smaller collider, one by one, against those of the larger that lie on their way.
struct Search<'a> {
    small: Side<'a>,
    large: Side<'a>,
    padding: f64,
    until: f64,
    even_if_touching: bool,
    first: Option<Impact>,
    halvings: u32,
}

impl Search<'_> {
    /// Whether a box around the smaller collider touches the larger at all.
    fn may_touch(&mut self, bounds: &Aabb) -> bool {
        let (small, cuboid) = (self.small, rapier3d::prelude::Cuboid::new(bounds.half_extents()));
        let centre = glamx::Pose3::from_translation(bounds.center());
        let Some(hull) = Moving::new(&small, Part { shape: &cuboid, offset: Some(&centre), number: 0 }) else {
            return true;
        };
        let mut touches = false;
        self.follow(&hull, [0.0, self.until], &mut |search, other| {
            touches = touches || Pair::new(&hull, other, search.padding).first_touch(search.until).is_some();
        });
        touches
    }

    /// Shows the larger collider's pieces that a piece may meet in a stretch of time. A crowded stretch is halved.
    fn follow(&mut self, piece: &Moving<'_>, [from, until]: [f64; 2], visit: &mut dyn FnMut(&mut Self, &Moving<'_>)) {
        let (large, shape) = (self.large, self.large.collider.shape());
        let Some((around, is_long)) = self.way_of(piece, [from, until]).filter(|_| from < self.until) else { return };
        if is_long && self.halvings < MOST_HALVINGS && is_crowded(shape, &around) {
            self.halvings += 1;
            self.follow(piece, [from, from.midpoint(until)], visit);
            self.follow(piece, [from.midpoint(until), until], visit);
        } else if shape.as_halfspace().is_some() || is_near(shape, &around) {
            visit_parts(shape, &around, &mut |part| Moving::new(&large, part).iter().for_each(|it| visit(self, it)));
        }
    }

    /// In the larger collider's frame, a box around a piece's way, and whether halving that would shrink it much.
    fn way_of(&self, piece: &Moving<'_>, [from, until]: [f64; 2]) -> Option<(Aabb, bool)> {
        let (frame, offset) = (self.large.path, self.large.offset());
        let box_at = |time: f64| {
            let posed = piece.at(time);
            Posed { pose: (frame.at(time) * offset).inverse() * posed.pose, ..posed }.aligned_box()
        };
        let ((first, half), (last, last_half)) = (box_at(from)?, box_at(until)?);
        // Seen from a frame that turns, there are the centrifugal and the Coriolis terms too.
        let speed = piece.path.speed(piece.reach) + frame.shift.length();
        let farthest = piece.path.centre_at(0.0).distance(frame.centre_at(0.0)) + piece.reach + speed + half.length();
        let acceleration =
            piece.path.acceleration(piece.reach) + frame.acceleration(farthest) + 2.0 * frame.turn_rate * speed;
        let stray = acceleration * (until - from) * (until - from) / 8.0;
        let half = half.max(last_half) + piece.piece.radius + self.padding + TOUCH;
        let (min, max) = (first.min(last) - half - stray, first.max(last) + half + stray);
        let (around, way) = (Aabb::new(min.as_vec3(), max.as_vec3()), first.distance(last) + stray);
        let is_long = way > 2.0 * half.length() + 1e-6 * first.length() && until - from > 1e-9;
        (around.mins.is_finite() && around.maxs.is_finite()).then_some((around, is_long))
    }

    fn test(&mut self, small: &Moving<'_>, large: &Moving<'_>) {
        let pair = Pair::new(small, large, self.padding);
        let Some((time, touch)) = pair.first_touch(self.until) else { return };
        let was_touching = time == 0.0;
        let is_behind = |side: &Side<'_>, piece: &Moving<'_>, out: DVec3| match piece.piece.core {
            Core::Triangle([a, b, c]) if is_one_sided(side.collider.shape()) => {
                (piece.at(time).pose.rotation * (b - a).cross(c - a)).dot(out) < 0.0
            }
            _ => false,
        };
        if (was_touching && !self.even_if_touching)
            || is_behind(&self.small, small, -touch.normal)
            || is_behind(&self.large, large, touch.normal)
        {
            return;
        }
        let free = [(&self.small, small), (&self.large, large)].into_iter().filter(|(side, _)| side.is_free);
        let own = free.map(|(_, piece)| piece.thickness).fold(f64::INFINITY, f64::min);
        // Beyond the middle of the two, rapier would push the body on through.
        let middle = small.thickness + large.thickness + self.padding;
        let floor = (touch.gap.min(0.0) - (SKIM * own).max(LEAST_SKIM)).max(-0.9 * middle).min(touch.gap - TOUCH);
        let Some((sunk_at, normal)) = pair.sinks_to(floor, time, touch) else { return };
        // What touches already must get on a little, so that rapier finds the new points of contact.
        let (time, normal) = if was_touching { (sunk_at, normal) } else { (time, touch.normal) };
        if time < self.until {
            (self.until, self.first) = (time, Some(Impact { time, normal, was_touching }));
        }
    }
}

fn is_near(shape: &dyn Shape, around: &Aabb) -> bool {
    shape.as_support_map().is_none() || shape.compute_local_aabb().intersection(around).is_some()
}

struct Pair<'a> {
    a: &'a Moving<'a>,
    b: &'a Moving<'a>,
    radii: [f64; 2],
    acceleration: f64,
}

impl<'a> Pair<'a> {
    fn new(a: &'a Moving<'a>, b: &'a Moving<'a>, padding: f64) -> Self {
        // A half-space turns about its body's centre, however far away the other piece is.
        let reach_of_b = match b.piece.core {
            Core::HalfSpace(_) => a.path.centre_at(0.0).distance(b.path.centre_at(0.0)) + a.path.speed(a.reach),
            _ => b.reach,
        };
        let acceleration = a.path.acceleration(a.reach) + b.path.acceleration(reach_of_b);
        Self { a, b, radii: [a.piece.radius + padding, b.piece.radius], acceleration }
    }

    fn meeting(&self, time: f64) -> Meeting {
        meeting(&self.a.at(time), &self.b.at(time), self.radii, false)
    }

    fn first_touch(&self, until: f64) -> Option<(f64, Meeting)> {
        let mut time = 0.0;
        for _ in 0..MAX_ROUNDS {
            let now = self.meeting(time);
            // One that was stopped in the last step still touches, whichever way its pose was rounded.
            if now.gap <= if time == 0.0 { 2.0 * TOUCH } else { TOUCH } {
                return Some((time, now));
            }
            time = self.advance(time, &now, TOUCH / 2.0).filter(|&time| time < until)?;
        }
        Some((time, self.meeting(time)))
    }

    /// When, from their first touch on, the gap is about to fall to `floor`, and the normal then.
    fn sinks_to(&self, floor: f64, mut time: f64, mut now: Meeting) -> Option<(f64, DVec3)> {
        let enough = floor + (now.gap - floor) / 4.0;
        for _ in 0..MAX_ROUNDS {
            let before = now.normal;
            time = self.advance(time, &now, floor)?;
            now = self.meeting(time);
            // A normal that turns round shows a piece that is thinner than it seemed, and has been crossed.
            if now.gap <= enough || now.normal.dot(before) < -0.9 {
                return Some((time, before));
            }
        }
        Some((time, now.normal))
    }

    /// A later time before which the gap stays above `aim`. `None` if it does to the end of the step.
    fn advance(&self, time: f64, now: &Meeting, aim: f64) -> Option<f64> {
        let room = now.gap - aim;
        // Over this stride, a point strays from its chord by at most half of the room.
        let stride = (2.0 * (room / self.acceleration).sqrt()).min(1.0 - time);
        let later = separation(&self.a.at(time + stride), &self.b.at(time + stride), now.normal);
        let closing = (now.gap + self.radii[0] + self.radii[1] - later) / stride + self.acceleration * stride / 2.0;
        let advance = if closing * stride > room { room / closing } else { stride };
        Some(time + advance).filter(|_| advance < 1.0 - time)
    }
}
