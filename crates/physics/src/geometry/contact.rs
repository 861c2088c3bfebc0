//! Where two shapes of any kind meet at one instant: at their nearest or deepest pair of convex pieces.
//!
//! A piece that is sunk among others may be soonest left sideways, through a seam. Such a normal is
//! a ghost, and is known by a neighbouring piece that goes on in its direction.

use glamx::DVec3;

use super::convex::advance::{Convex, Window};
use super::convex::{Core, Meeting, Posed, meeting, separation, witnesses};
use super::meshes::pieces::{Any, Piece, Placed, Seeker, may_touch, search};
use super::motion::{Path, Sweep};
use crate::event::Contact;

/// Gaps that differ by less than this, in metres, are alike.
const ALIKE: f64 = 1e-6;

/// A normal is a face's if the cosine between them is above this: about a degree.
const FACE_COSINE: f64 = 0.9998;

/// A neighbour goes on in a direction if it rises by this much for each metre.
const LEAST_RISE: f64 = 0.01;

/// The deepest of this many overlapping pairs will do. A zone over terrain can hold a million.
const MOST_OVERLAPS: usize = 500;

/// A search for the nearest pair looks this far at first, in metres, and beyond the second it looks everywhere.
const FIRST_REACH: f64 = 0.25;
const LAST_REACH: f64 = 1e4;

/// The nearest pair of convex pieces at one time, or the deepest.
#[derive(Clone, Copy)]
pub(super) struct Nearest<'a> {
    wholes: [Placed<'a>; 2],
    time: f64,
    pair: Measured<'a>,
    /// Whether something of one side is inside the other, a filled mesh.
    is_inside: bool,
}

#[derive(Clone, Copy)]
struct Measured<'a> {
    pieces: [Placed<'a>; 2],
    convex: [Convex<'a>; 2],
    meeting: Meeting,
}

impl<'a> Nearest<'a> {
    /// `None` if no pair is within `limit`.
    pub fn between(wholes: [&Placed<'a>; 2], time: f64, limit: f64) -> Option<Self> {
        let deepest = Deepest::among(wholes, time, limit, |_: &Measured<'a>| true);
        Some(Self { wholes: wholes.map(|whole| *whole), time, pair: deepest.best?, is_inside: deepest.is_inside })
    }

    /// Zero or less where they overlap.
    pub fn distance(&self) -> f64 {
        if self.is_inside { self.pair.meeting.gap.min(0.0) } else { self.pair.meeting.gap }
    }

    /// The normal points out of the second side.
    pub fn contact(&self) -> Contact {
        let mut pair = self.pair;
        // The nearest piece cannot be behind another, unless the cores overlap.
        if pair.meeting.cores_overlap && self.is_ghost(&pair) {
            // A ball whose centre is in a piece leaves by that piece's own face, if one is open.
            let is_ball = |whole: &Placed<'_>| matches!(whole.piece, Piece::Convex(Core::Box(DVec3::ZERO), _));
            let own_face = self.wholes.iter().any(is_ball).then(|| self.by_open_face(&pair, None)).flatten();
            pair =
                own_face.or_else(|| self.deepest_true_pair()).or_else(|| self.shallowest_open_face()).unwrap_or(pair);
        }
        contact_of(self.out_of_filled(&pair).unwrap_or(pair.meeting), pair.pieces.each_ref())
    }

    fn deepest_true_pair(&self) -> Option<Measured<'a>> {
        Deepest::among(self.wholes.each_ref(), self.time, 0.0, |pair: &Measured<'a>| !self.is_ghost(pair)).best
    }

    /// For when every pair has a ghost: the open face of an overlapping piece that is soonest left.
    fn shallowest_open_face(&self) -> Option<Measured<'a>> {
        let mut best = None;
        let note_faces = |pair: &Measured<'a>| {
            best = self.by_open_face(pair, best);
            false
        };
        search(self.wholes.each_ref(), &mut Deepest::new(self.time, 0.0, note_faces));
        best
    }

    /// The pair as parted through a face that no other piece covers, if that is sooner than `best`. Otherwise `best`.
    fn by_open_face(&self, pair: &Measured<'a>, mut best: Option<Measured<'a>>) -> Option<Measured<'a>> {
        let posed = pair.posed(self.time);
        for side in self.composite_sides() {
            let is_2d = is_2d(self.wholes.each_ref());
            for (centre, out) in posed[side].faces().filter(|_| !is_2d).chain(posed[side].sides().filter(|_| is_2d)) {
                let normal = if side == 0 { -out } else { out };
                let gap = separation(&posed[0], &posed[1], normal) - pair.convex[0].radius - pair.convex[1].radius;
                let on_surface = centre + out * pair.convex[side].radius;
                if best.is_none_or(|best| gap > best.meeting.gap) && !self.goes_on(side, on_surface, out) {
                    best = Some(Measured { meeting: Meeting { gap, normal, ..pair.meeting }, ..*pair });
                }
            }
        }
        best
    }

    fn composite_sides(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&side| self.wholes[side].convex().is_none())
    }

    fn is_ghost(&self, pair: &Measured<'a>) -> bool {
        self.composite_sides().any(|side| {
            let (posed, normal) = (pair.posed(self.time), pair.meeting.normal);
            let out = if side == 0 { -normal } else { normal };
            // Nothing lies on the face of a surface or a line.
            let is_along = |(_, face): (DVec3, DVec3)| face.dot(out) > FACE_COSINE;
            let is_face = match posed[side].core {
                Core::Triangle(_) => posed[side].faces().any(is_along),
                Core::Polygon([_, _]) => posed[side].sides().any(is_along),
                _ => false,
            };
            let on_surface = || witnesses(&posed[0], &posed[1], normal)[side] + out * pair.convex[side].radius;
            !is_face && self.goes_on(side, on_surface(), out)
        })
    }

    /// Whether a piece of one side is at a point, and goes on from there in a direction.
    fn goes_on(&self, side: usize, point: DVec3, direction: DVec3) -> bool {
        let (time, near) = (self.time, 1e-4 + 4e-7 * point.abs().max_element());
        let world = Path::new(Sweep::REST);
        let motion = &world.motion();
        let probe = Placed::ball(point, near, motion);
        let holds = |[probe, piece]: &[Convex<'_>; 2], _| {
            let posed = piece.at(time);
            let farthest = posed.support(direction) + direction * piece.radius - point;
            farthest.dot(direction) > 2.0 * near + LEAST_RISE * farthest.length()
                && meeting(&probe.at(time), &posed, [probe.radius, piece.radius], is_2d(self.wholes.each_ref())).gap
                    <= 0.0
        };
        let mut any = Any { window: Window::at(time, 0.0), holds, found: false };
        search([&probe, &self.wholes[side].without_inside()], &mut any);
        any.found
    }

    /// The meeting with its normal turned round, if it is with a filled mesh's surface, and from within.
    fn out_of_filled(&self, pair: &Measured<'a>) -> Option<Meeting> {
        let (posed, Meeting { normal, gap, point, .. }) = (pair.posed(self.time), pair.meeting);
        (0..2).rev().find_map(|side| {
            let mesh = pair.pieces[side].origin.filled?;
            let (inward, on) = (if side == 0 { -normal } else { normal }, witnesses(&posed[0], &posed[1], normal));
            pair.pieces[side].encloses(mesh, on[side] + inward * 1e-4, self.time).then(|| {
                let depth = (posed[1 - side].support(inward) - on[side]).dot(inward) + pair.convex[1 - side].radius;
                Meeting {
                    gap: -depth,
                    normal: -normal,
                    point: if gap > 0.0 { on[1 - side] } else { point },
                    ..pair.meeting
                }
            })
        })
    }
}

/// The contact of two shapes that are each one convex piece, for which there is no pair to search for. `None` for any
/// others, and where the numbers overflow.
pub(super) fn convex_contact(pair: [&Placed<'_>; 2], time: f64) -> Option<Contact> {
    let (a, b) = (pair[0].convex()?, pair[1].convex()?);
    let meeting = meeting(&a.at(time), &b.at(time), [a.radius, b.radius], is_2d(pair));
    meeting.gap.is_finite().then(|| contact_of(meeting, pair))
}

fn contact_of(Meeting { gap, point, normal, .. }: Meeting, pieces: [&Placed<'_>; 2]) -> Contact {
    let depth = (-gap as f32).clamp(0.0, f32::MAX).abs();
    Contact::new(point.as_vec3(), normal.as_vec3(), depth, pieces.map(|piece| piece.origin.triangle))
}

fn is_2d(pair: [&Placed<'_>; 2]) -> bool {
    pair[0].origin.is_2d || pair[1].origin.is_2d
}

impl Measured<'_> {
    fn posed(&self, time: f64) -> [Posed<'_>; 2] {
        self.convex.each_ref().map(|convex| convex.at(time))
    }
}

/// Finds the pair with the least gap, among those that `admits`.
struct Deepest<'a, F> {
    time: f64,
    limit: f64,
    admits: F,
    best: Option<Measured<'a>>,
    /// How many pairs so far have overlapped in a way that does not narrow the search.
    overlaps: usize,
    is_inside: bool,
}

impl<'a, F: FnMut(&Measured<'a>) -> bool> Deepest<'a, F> {
    fn new(time: f64, limit: f64, admits: F) -> Self {
        Self { time, limit, admits, best: None, overlaps: 0, is_inside: false }
    }

    /// Searches within `limit`. For what is inside a filled mesh, the nearest of its surface counts however far it is.
    ///
    /// A tree is walked in no order of distance, so the search starts near and widens until it has found a pair.
    fn among(wholes: [&Placed<'a>; 2], time: f64, limit: f64, admits: F) -> Self {
        let is_convex = wholes.iter().all(|whole| whole.convex().is_some());
        let mut deepest = Self::new(time, if is_convex { limit } else { limit.min(FIRST_REACH) }, admits);
        search(wholes, &mut deepest);
        let (limit, surfaces) = if deepest.is_inside {
            (f64::INFINITY, wholes.map(Placed::without_inside))
        } else {
            (limit, wholes.map(|whole| *whole))
        };
        while deepest.best.is_none() && deepest.limit < limit && deepest.overlaps < MOST_OVERLAPS {
            let wider = (2.0 * deepest.limit).max(FIRST_REACH);
            deepest.limit = if wider > LAST_REACH { limit } else { wider.min(limit) };
            search(surfaces.each_ref(), &mut deepest);
        }
        deepest
    }

    /// `None` if their boxes alone show that their gap is over `within`.
    fn meeting(&self, pair: [&Placed<'_>; 2], [a, b]: &[Convex<'_>; 2], within: f64) -> Option<Meeting> {
        let posed = [a.at(self.time), b.at(self.time)];
        let apart = posed[0]
            .aligned_box()
            .zip(posed[1].aligned_box())
            .map_or(0.0, |(mine, theirs)| ((mine.0 - theirs.0).abs() - mine.1 - theirs.1).max(DVec3::ZERO).length());
        (apart <= within + a.radius + b.radius + ALIKE)
            .then(|| meeting(&posed[0], &posed[1], [a.radius, b.radius], is_2d(pair)))
    }
}

impl<'a, F: FnMut(&Measured<'a>) -> bool> Seeker<'a> for Deepest<'a, F> {
    fn window(&self) -> Option<Window> {
        let margin = self.best.as_ref().map_or(self.limit, |best| best.meeting.gap.max(0.0));
        (self.overlaps < MOST_OVERLAPS).then_some(Window::at(self.time, margin))
    }

    /// Nothing in a box is deeper than the box is.
    fn enters(&self, pair: [&Placed<'a>; 2], window: Window) -> bool {
        match (&self.best, pair[0].convex(), pair[1].convex()) {
            (Some(best), Some(a), Some(b)) => {
                self.meeting(pair, &[a, b], window.margin).is_some_and(|it| it.gap < best.meeting.gap - ALIKE)
            }
            _ => may_touch(pair, window),
        }
    }

    fn test(&mut self, pair: [&Placed<'a>; 2], convex: [Convex<'a>; 2], window: Window) {
        let Some(meeting) = self.meeting(pair, &convex, window.margin) else { return };
        self.overlaps += usize::from(meeting.cores_overlap);
        if self.best.as_ref().map_or(meeting.gap <= self.limit, |best| meeting.gap < best.meeting.gap) {
            let measured = Measured { pieces: pair.map(|piece| *piece), convex, meeting };
            if (self.admits)(&measured) {
                self.best = Some(measured);
            } else {
                self.overlaps += usize::from(!meeting.cores_overlap);
            }
        }
    }

    fn note_inside(&mut self) {
        self.is_inside = true;
    }
}
