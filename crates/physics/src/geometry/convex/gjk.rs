//! The distance between two convex sets, by the method of Gilbert, Johnson and Keerthi.
//!
//! Parry's works in single precision, and its error grows to 19 cm beside a 1 km box. This one
//! works in double precision, and also gives a proven lower bound, which sweeps advance by.

use glamx::DVec3;

/// Sets nearer than this touch, and a distance known to within this is final.
pub(crate) const PRECISION: f64 = 1e-9;

/// Polyhedra need far fewer; this ends the approach to a curved surface.
const MAX_ROUNDS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest {
    /// An upper bound of the distance; zero or less where the sets overlap.
    pub distance: f64,
    /// How far apart the sets are along `normal`: a lower bound of the distance.
    pub floor: f64,
    /// From the second set towards the first.
    pub normal: DVec3,
    /// The nearest point of the first set, or a point of both.
    pub on_a: DVec3,
}

/// Up to four points of the sets' difference, with the point of the first set behind each.
#[derive(Clone, Copy, Default)]
struct Simplex {
    points: [DVec3; 4],
    on_a: [DVec3; 4],
    len: usize,
}

/// `support(d)` gives the first set's farthest point against `d`, and the second set's along it.
#[inline]
pub(crate) fn closest(guess: DVec3, decide: Option<f64>, support: impl Fn(DVec3) -> (DVec3, DVec3)) -> Closest {
    let mut direction = guess.normalize_or(DVec3::Y);
    let mut best = Closest { distance: f64::INFINITY, floor: f64::NEG_INFINITY, normal: direction, on_a: DVec3::ZERO };
    let mut simplex = Simplex::default();
    for _ in 0..MAX_ROUNDS {
        let (on_a, on_b) = support(direction);
        let floor = (on_a - on_b).dot(direction);
        if floor > best.floor {
            (best.floor, best.normal) = (floor, direction);
        }
        if best.distance - best.floor <= PRECISION || decide.is_some_and(|limit| floor > limit + PRECISION) {
            break;
        }
        let (nearest, witness) = simplex.add(on_a - on_b, on_a);
        let distance = nearest.length();
        if distance >= best.distance || distance.is_nan() {
            break;
        }
        (best.distance, best.on_a) = (if distance <= PRECISION { 0.0 } else { distance }, witness);
        if best.distance <= decide.unwrap_or(0.0) {
            break;
        }
        direction = nearest / distance;
    }
    best
}

impl Simplex {
    /// Adds a point, keeps the face that is nearest to the origin, and gives its nearest point and that
    /// point's witness.
    fn add(&mut self, point: DVec3, on_a: DVec3) -> (DVec3, DVec3) {
        // The nearest face includes the new point, or else the search is over.
        let mut best = (point, [1.0, 0.0, 0.0, 0.0], &[][..]);
        const FACES: [&[usize]; 7] = [&[0], &[1], &[0, 1], &[2], &[0, 2], &[1, 2], &[0, 1, 2]];
        for face in &FACES[..(1 << self.len.min(3)) - 1] {
            let corner = |index: usize| self.points[face[index]];
            let projection = match face.len() {
                1 => onto_segment(point, corner(0)),
                2 => onto_triangle(point, corner(0), corner(1)),
                _ => into_tetrahedron(point, corner(0), corner(1), corner(2)),
            };
            if let Some((nearest, weights)) = projection
                && nearest.length_squared() < best.0.length_squared()
            {
                best = (nearest, weights, face);
            }
        }
        let (nearest, weights, face) = best;
        let mut kept = Self { len: face.len() + 1, ..Self::default() };
        (kept.points[0], kept.on_a[0]) = (point, on_a);
        for (place, &index) in face.iter().enumerate() {
            (kept.points[place + 1], kept.on_a[place + 1]) = (self.points[index], self.on_a[index]);
        }
        *self = kept;
        (nearest, kept.on_a.iter().zip(weights).map(|(&corner, weight)| corner * weight).sum())
    }
}

/// The origin's projection and its weights, if it falls inside.
type Projection = Option<(DVec3, [f64; 4])>;

fn onto_segment(a: DVec3, b: DVec3) -> Projection {
    let edge = b - a;
    let along = -a.dot(edge) / edge.length_squared();
    (along > 0.0 && along < 1.0).then(|| (a + edge * along, [1.0 - along, along, 0.0, 0.0]))
}

fn onto_triangle(a: DVec3, b: DVec3, c: DVec3) -> Projection {
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(ac);
    let area = normal.length_squared();
    let (to_b, to_c) = (ac.cross(a).dot(normal) / area, a.cross(ab).dot(normal) / area);
    let sound = area > 1e-18 * ab.length_squared() * ac.length_squared();
    (sound && to_b >= 0.0 && to_c >= 0.0 && to_b + to_c <= 1.0)
        .then(|| (normal * (a.dot(normal) / area), [1.0 - to_b - to_c, to_b, to_c, 0.0]))
}

fn into_tetrahedron(a: DVec3, b: DVec3, c: DVec3, d: DVec3) -> Projection {
    let (ab, ac, ad) = (b - a, c - a, d - a);
    let volume = ab.dot(ac.cross(ad));
    let [to_b, to_c, to_d] = [ac.cross(ad), ad.cross(ab), ab.cross(ac)].map(|face| -a.dot(face) / volume);
    let weights = [1.0 - to_b - to_c - to_d, to_b, to_c, to_d];
    let sound = volume * volume > 1e-26 * ab.length_squared() * ac.length_squared() * ad.length_squared();
    (sound && weights.iter().all(|&weight| weight >= 0.0)).then_some((DVec3::ZERO, weights))
}
