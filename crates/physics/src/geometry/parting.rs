//! How far one shape must slide along a line to leave another, or can slide before it meets one.
//!
//! Sweeps answer to within a tolerance, and count sliding along a floor as a touch. These are exact for straight sides,
//! so that boxes of whole pixels part by whole pixels.

use std::cell::Cell;

use glamx::DVec3;

use super::convex::advance::{Convex, Window};
use super::convex::{Meeting, Posed, gap, meeting};
use super::meshes::pieces::{Any, Placed, search};
use super::motion::{Path, Sweep};
use super::still::StillShape;

/// Shapes that overlap by less than this, in metres, only abut.
const ABUTTING: f64 = 1e-5;

/// A slide has arrived within this many metres.
const ARRIVED: f64 = 1e-8;

/// Straight sides need a few, and this ends the approach to a curved one.
const MAX_ROUNDS: usize = 32;

/// To tell a wall from the floor that it stands in, a shape is pushed in by this share of its size.
const PROBE: f64 = 0.05;

/// A surface is a wall if the cosine between it and the way is above this: it is steeper than 45°.
const STEEP: f64 = 0.7;

impl StillShape {
    pub fn shifted(&self, by: DVec3) -> Self {
        let mut shifted = self.clone();
        shifted.pose.translation += by;
        shifted
    }

    /// How far it must go along a unit direction to leave the pieces of `other` that it overlaps now.
    pub fn way_out_of(&self, other: &Self, way: DVec3) -> f64 {
        let farthest = Cell::new(0.0f64);
        self.each_pair(other, 0.0, |pair| {
            if pair.meeting(DVec3::ZERO).gap < -ABUTTING {
                let ([mine, theirs], radii) = (pair.posed, pair.radii[0] + pair.radii[1]);
                let beyond = (theirs.support(way) - mine.support(-way)).dot(way) + radii;
                farthest.set(farthest.get().max(beyond - pair.slide(way * beyond, -way).unwrap_or(0.0)));
            }
        });
        farthest.get()
    }

    /// How far it can go along a unit direction before a wall stops it, up to `most`. A floor or a ramp does not.
    pub fn room_before(&self, walls: &Self, way: DVec3, most: f64) -> f64 {
        let (room, probe) = (Cell::new(most), PROBE * f64::from(self.envelope().ball));
        self.each_pair(walls, most, |pair| {
            let is_wall = |&entry: &f64| {
                let Meeting { gap, normal, .. } = pair.meeting(way * (entry + probe));
                gap < -ABUTTING && normal.dot(way) < -STEEP
            };
            room.set(pair.slide(DVec3::ZERO, way).filter(is_wall).map_or(room.get(), |entry| entry.min(room.get())));
        });
        room.get()
    }

    /// Visits at least the pairs of their convex pieces that are within `margin`.
    fn each_pair(&self, other: &Self, margin: f64, visit: impl Fn(&Pair<'_>)) {
        let (world, is_2d) = (Path::new(Sweep::REST), self.shape.is_2d() || other.shape.is_2d());
        let motion = &world.motion();
        let holds = |[a, b]: &[Convex<'_>; 2], _| {
            visit(&Pair { posed: [a.at(1.0), b.at(1.0)], radii: [a.radius, b.radius], is_2d });
            false
        };
        let wholes = [self, other].map(|it| Placed::new(&it.shape, it.pose, motion).without_inside());
        search(wholes.each_ref(), &mut Any { window: Window::at(1.0, margin), holds, found: false });
    }
}

/// Two convex pieces, of which the first can be shifted.
struct Pair<'a> {
    posed: [Posed<'a>; 2],
    radii: [f64; 2],
    is_2d: bool,
}

impl Pair<'_> {
    fn first_at(&self, shift: DVec3) -> Posed<'_> {
        Posed { pose: self.posed[0].pose.append_translation(shift), ..self.posed[0] }
    }

    fn meeting(&self, shift: DVec3) -> Meeting {
        meeting(&self.first_at(shift), &self.posed[1], self.radii, self.is_2d)
    }

    /// How far the first slides from a shift until they touch, if they ever do. Each round goes to the plane that
    /// parts them.
    fn slide(&self, from: DVec3, way: DVec3) -> Option<f64> {
        let mut gone = 0.0;
        for _ in 0..MAX_ROUNDS {
            let closest = gap(&self.first_at(from + way * gone), &self.posed[1], None);
            let apart = closest.distance - self.radii[0] - self.radii[1];
            if apart <= ARRIVED {
                break;
            }
            gone += apart / Some(-closest.normal.dot(way)).filter(|&closing| closing > ARRIVED)?;
        }
        Some(gone)
    }
}
