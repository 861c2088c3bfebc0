//! Whether a point is inside a closed mesh, by counting where a line from it crosses the surface.

use glamx::{DVec3, Vec3};

use super::collection::{Collection, Element};
use crate::geometry::cull::corridor::{Corridor, Visitor};
use crate::model::{Fill, Mesh, WELD};

/// Askew to all that artists align things with. The next is tried where a line passes too near an edge to be sure.
const DIRECTIONS: [[f64; 3]; 6] = [
    [0.137, 0.964, 0.228],
    [-0.811, 0.259, 0.525],
    [0.443, -0.317, -0.839],
    [0.709, 0.613, -0.349],
    [-0.283, -0.907, 0.311],
    [-0.571, 0.107, -0.814],
];

pub(crate) fn contains(mesh: &Mesh, point: DVec3) -> bool {
    let (min, max) = (mesh.extent.0.as_dvec3(), mesh.extent.1.as_dvec3());
    if !(point.cmpge(min).all() && point.cmple(max).all()) {
        return false;
    }
    // Welded vertices can leave cracks this wide.
    let crack = 4.0 * f64::from(WELD) * max.max(-min).max_element();
    let mut winding = 0;
    for direction in DIRECTIONS.map(DVec3::from) {
        let mut crossings = Crossings { point, direction, crack, winding: 0, is_sure: true };
        let corridor = Corridor::new(point, direction * 2.0 * max.distance(min), DVec3::splat(crack));
        Collection::Mesh(mesh).walk(&corridor, &mut crossings);
        winding = crossings.winding;
        if crossings.is_sure {
            break;
        }
    }
    if matches!(mesh.fill, Some(Fill::Winding)) { winding != 0 } else { winding % 2 != 0 }
}

struct Crossings {
    point: DVec3,
    direction: DVec3,
    crack: f64,
    /// How many more triangles it has crossed from behind than from the front.
    winding: i32,
    is_sure: bool,
}

impl Visitor<Element<'_>> for Crossings {
    fn limit(&self) -> f64 {
        1.0
    }

    fn visit(&mut self, element: Element<'_>) {
        let Element::Triangle(corners, _) = element else { return };
        let [a, b, c] = corners.map(|corner: Vec3| corner.as_dvec3() - self.point);
        if [a, b, c].iter().all(|corner| corner.dot(self.direction) < 0.0) {
            return;
        }
        // How far the line passes to the left of each edge.
        let sides = DVec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| {
            from.cross(to).dot(self.direction) / (to - from).cross(self.direction).length().max(f64::MIN_POSITIVE)
        }));
        let (least, most) = (sides.min_element(), sides.max_element());
        if least < -self.crack && most > self.crack {
            return;
        }
        self.is_sure &= sides.abs().min_element() > self.crack;
        let facing = i32::from(least > 0.0) - i32::from(most < 0.0);
        if a.dot(b.cross(c)) * f64::from(facing) > 0.0 {
            self.winding += facing;
        }
    }
}
