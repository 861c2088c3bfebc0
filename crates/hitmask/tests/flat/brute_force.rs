//! 2D figures as plain lists of segments, and the distance between two by trying every pair.

use std::f64::consts::TAU;

use fastrand::Rng;
use hitmask::rapier3d::glamx::DVec2;
use hitmask::{Shape, Vec2};

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    f64::from((low + (high - low) * rng.f64()) as f32)
}

pub fn direction(rng: &mut Rng) -> DVec2 {
    DVec2::from_angle(between(rng, 0.0, TAU))
}

/// All that is within `radius` of some lines, with the insides of those that are closed.
#[derive(Clone, Debug)]
pub struct Figure {
    lines: Vec<Vec<DVec2>>,
    is_filled: bool,
    radius: f64,
    pub is_convex: bool,
}

impl Figure {
    pub fn line(points: Vec<DVec2>) -> Self {
        Self { lines: vec![points], is_filled: false, radius: 0.0, is_convex: true }
    }

    /// Any kind of 2D shape, of about this size, and the same for the library.
    pub fn random(rng: &mut Rng, size: f64) -> (Self, Shape) {
        let [a, b] = [(); 2].map(|()| between(rng, 0.1 * size, size));
        let narrow = |points: &[DVec2]| points.iter().map(|point| point.as_vec2()).collect::<Vec<Vec2>>();
        let filled = |lines: Vec<Vec<DVec2>>, is_convex| Self { lines, is_filled: true, radius: 0.0, is_convex };
        let rectangle = |low: DVec2, high: DVec2| vec![low, low.with_x(high.x), high, low.with_y(high.y), low];
        let kind = rng.u8(..7);
        match kind {
            0 => (Self { radius: a, ..Self::line(vec![DVec2::ZERO; 2]) }, Shape::circle(a as f32)),
            1 => (
                Self { radius: b, ..Self::line(vec![DVec2::Y * a, DVec2::Y * -a]) },
                Shape::capsule_2d(a as f32, b as f32),
            ),
            2 => (
                filled(vec![rectangle(-DVec2::new(a, b), DVec2::new(a, b))], true),
                Shape::rectangle(DVec2::new(a, b).as_vec2()),
            ),
            3 | 4 => {
                let (count, way) = (rng.u8(4..12), if rng.bool() { TAU } else { -TAU });
                let corner = |place: u8| {
                    let angle = way * (f64::from(place) + between(rng, 0.0, 0.8)) / f64::from(count);
                    let reach = if kind == 3 { size } else { between(rng, 0.2 * size, size) };
                    (DVec2::from_angle(angle) * reach).as_vec2().as_dvec2()
                };
                let corners: Vec<DVec2> = (0..count).map(corner).collect();
                (filled(vec![[&corners[..], &corners[..1]].concat()], kind == 3), Shape::polygon(narrow(&corners)))
            }
            5 => {
                let point = |_| (direction(rng) * between(rng, 0.0, size)).as_vec2().as_dvec2();
                let points: Vec<DVec2> = (0..5).map(point).collect();
                (Self { is_convex: false, ..Self::line(points.clone()) }, Shape::chain(narrow(&points)))
            }
            _ => {
                let (side, count) = (DVec2::new(a, b) / 2.0, rng.u8(1..14));
                let cells: Vec<[i32; 2]> = (0..count).map(|_| [rng.i32(-2..2), rng.i32(-2..2)]).collect();
                let tile = |cell: &[i32; 2]| {
                    let low = DVec2::from(cell.map(f64::from)) * side;
                    rectangle(low, low + side)
                };
                (filled(cells.iter().map(tile).collect(), false), Shape::tiles(side.as_vec2(), cells))
            }
        }
    }

    /// Mirrored if it faces left, then turned, and then moved.
    pub fn placed(&self, position: DVec2, angle: f64, faces_left: bool) -> Self {
        let (turn, mirror) = (DVec2::from_angle(angle), DVec2::new(if faces_left { -1.0 } else { 1.0 }, 1.0));
        let place = |line: &Vec<DVec2>| line.iter().map(|&point| position + turn.rotate(point * mirror)).collect();
        Self { lines: self.lines.iter().map(place).collect(), ..*self }
    }

    pub fn shifted(&self, by: DVec2) -> Self {
        self.placed(by, 0.0, false)
    }

    /// Zero or less where they overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let holds = |outer: &Self, inner: &Self| inner.lines.iter().any(|line| outer.encloses(line[0]));
        let gaps = self.segments().flat_map(|mine| other.segments().map(move |theirs| between_segments(mine, theirs)));
        let gap = if holds(self, other) || holds(other, self) { 0.0 } else { gaps.fold(f64::INFINITY, f64::min) };
        gap - self.radius - other.radius
    }

    /// Whether they still overlap when one is shifted a little in any of four ways.
    pub fn surely_overlaps(&self, other: &Self, by: f64) -> bool {
        let shifts = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|way| DVec2::from(way) * by);
        self.gap_to(other) <= 0.0 && shifts.iter().all(|&shift| self.shifted(shift).gap_to(other) <= 0.0)
    }

    fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.lines.iter().flat_map(|line| line.array_windows().copied())
    }

    fn encloses(&self, point: DVec2) -> bool {
        let crosses = |[a, b]: &&[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        self.is_filled && self.lines.iter().any(|line| line.array_windows().filter(crosses).count() % 2 == 1)
    }
}

fn between_segments([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> f64 {
    let parts = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0
    };
    let to_segment = |point: DVec2, from: DVec2, to: DVec2| {
        let along = (point - from).dot(to - from) / (to - from).length_squared().max(f64::MIN_POSITIVE);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    let ends = [to_segment(a, c, d), to_segment(b, c, d), to_segment(c, a, b), to_segment(d, a, b)];
    if parts(a, b, c, d) && parts(c, d, a, b) { 0.0 } else { ends.into_iter().fold(f64::INFINITY, f64::min) }
}
