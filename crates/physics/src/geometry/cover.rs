//! Whether a volume that reaches across a wall touches anything that the wall does not hide.
//!
//! Lines of sight are tried to points that are in both the volume and the target: their contact, the
//! target's nearest point to the eye, and its outermost points in 26 directions. All of them stand still.

use glamx::DVec3;

use super::contact::Nearest;
use super::convex::advance::Window;
use super::cull::bounds::Bounds;
use super::meshes::pieces::{Placed, may_touch};
use super::motion::{Path, Sweep};
use super::ray::Ray;
use super::volumes::{Reached, VolumePath, VolumeShape};

/// An eye that is no deeper than this in a wall, in metres, is on its surface: a rocket that has just struck it.
const SURFACE: f64 = 0.01;

/// How far off a wall such an eye is lifted, and by how much a point must be in front of a wall to be seen.
const CLEARANCE: f64 = 1e-3;

/// Halvings in the search for the last point towards a target's edge that is still in the volume.
const HALVINGS: usize = 6;

/// What is seen from one point, past some walls.
pub(crate) struct Sight<'a> {
    eye: DVec3,
    walls: &'a [VolumePath<'a>],
}

impl<'a> Sight<'a> {
    pub fn new(mut eye: DVec3, walls: &'a [VolumePath<'a>]) -> Self {
        for wall in walls {
            wall.walk(&mut |part| {
                let near = (!part.is_gate).then(|| gap_from(eye, part, CLEARANCE)).flatten();
                if let Some((gap, out)) = near.filter(|&(gap, _)| gap >= -SURFACE) {
                    eye += out * (2.0 * CLEARANCE - gap);
                }
                true
            });
        }
        Self { eye, walls }
    }

    /// Whether some of what `volume` touches of `target` is in sight.
    pub fn reaches(&self, volume: &VolumePath<'_>, target: &VolumePath<'_>) -> bool {
        let mut is_seen = false;
        target.walk(&mut |part| {
            is_seen = is_seen || (!part.is_gate && self.reaches_part(volume, part));
            !is_seen
        });
        is_seen
    }

    fn reaches_part(&self, volume: &VolumePath<'_>, part: &Reached<'_>) -> bool {
        let mut shared: Option<(f64, DVec3)> = None;
        volume.walk(&mut |mine| {
            let nearest =
                (!mine.is_gate).then(|| Nearest::between([&mine.placed(), &part.placed()], 1.0, 0.1)).flatten();
            let nearer = nearest.filter(|it| shared.is_none_or(|(gap, _)| it.distance() < gap));
            shared = nearer.map(|it| (it.distance(), it.contact().point.as_dvec3())).or(shared);
            true
        });
        let Some((_, shared)) = shared else { return false };
        let Bounds { min, max } = Bounds::along(part.shape, &part.offset, part.motion);
        let (middle, far) = ((min / 2.0 + max / 2.0).as_dvec3(), 2.0 * f64::from((max - min).length()).min(1e4));
        let ways = (0..27).map(|it| DVec3::new(f64::from(it % 3), f64::from(it / 3 % 3), f64::from(it / 9)) - 1.0);
        let viewpoints = [self.eye].into_iter().chain(ways.map(|way| middle + way * far));
        let edges = viewpoints
            .filter_map(|from| gap_from(from, part, f64::INFINITY).map(|(gap, out)| from - out * gap.max(0.0)));
        self.sees(shared) || edges.map(|edge| last_within(volume, shared, edge)).any(|point| self.sees(point))
    }

    fn sees(&self, point: DVec3) -> bool {
        let ray = Ray { origin: self.eye, direction: (point - self.eye).normalize_or(DVec3::Y) };
        let length = point.distance(self.eye) + CLEARANCE;
        self.walls.iter().all(|wall| match wall.shape {
            VolumeShape::Plain(shape) => ray.hit_shape(shape, &wall.path.motion().at(1.0), length, length).is_none(),
            VolumeShape::Tree(_) => ray.hit_tree(wall, length).is_none(),
        })
    }
}

/// How far a point is outside a part, and the direction out of the part there. `None` beyond `limit`.
fn gap_from(point: DVec3, part: &Reached<'_>, limit: f64) -> Option<(f64, DVec3)> {
    let world = Path::new(Sweep::REST);
    let motion = &world.motion();
    let nearest = Nearest::between([&Placed::ball(point, 0.0, motion), &part.placed()], 1.0, limit)?;
    let contact = nearest.contact();
    Some((if contact.depth > 0.0 { -f64::from(contact.depth) } else { nearest.distance() }, contact.normal.as_dvec3()))
}

/// The point nearest to `to`, on the line from a point `inside` the volume, that is still in it.
fn last_within(volume: &VolumePath<'_>, mut inside: DVec3, mut to: DVec3) -> DVec3 {
    let world = Path::new(Sweep::REST);
    let holds = |point: DVec3| {
        let (motion, mut holds) = (&world.motion(), false);
        volume.walk(&mut |part| {
            let is_in = may_touch([&Placed::ball(point, 0.0, motion), &part.placed()], Window::at(1.0, 0.0));
            holds |= is_in && !part.is_gate;
            is_in
        });
        holds
    };
    if holds(to) {
        return to;
    }
    for _ in 0..HALVINGS {
        let middle = inside.midpoint(to);
        *if holds(middle) { &mut inside } else { &mut to } = middle;
    }
    inside
}
