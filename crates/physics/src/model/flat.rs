//! Shapes for 2D games. They lie in the XY plane, and their contacts stay in it.
//!
//! A circle is tested as a sphere, a capsule as a capsule, and a rectangle as a box with no depth: within the plane
//! those give the same answers. Only the way out of an overlap differs, since it must not lead out of the plane.

use glamx::{DVec2, IVec2, Vec2, Vec3};

use super::{Complex, Grid, Shape, checked_vector, extent_of};
use crate::bvh::{Aabb, AabbTree};
use crate::error::{Error, Result};

/// Cutting a polygon into triangles can take the square of this.
const MOST_CORNERS: usize = 1 << 14;

/// A polygon crosses itself if its triangles differ from its own area by more than this share.
const CROSSING: f64 = 1e-9;

/// A polygon, or a chain of segments.
#[derive(Debug)]
pub(crate) struct Figure2d {
    /// A polygon's go anticlockwise.
    pub points: Box<[Vec2]>,
    pub pieces: Pieces,
    pub extent: (Vec3, Vec3),
}

/// The convex pieces of a [`Figure2d`]. Where there are several, a tree has their boxes.
#[derive(Debug)]
pub(crate) enum Pieces {
    Whole,
    /// Each goes anticlockwise.
    Triangles(Box<[[Vec2; 3]]>, AabbTree),
    /// From each point to the next.
    Segments(AabbTree),
}

impl Shape {
    /// A filled 2D polygon, concave or not. Its corners may go either way round, and its sides must not cross.
    ///
    /// It can have 16,384 corners.
    pub fn polygon(corners: impl AsRef<[Vec2]>) -> Self {
        Self::complex(Figure2d::polygon(corners.as_ref()).map(Complex::Figure2d))
    }

    /// A 2D line through these points, with no inside: a hillside. To close it, end with the first point again.
    ///
    /// A contact's [`triangle`](crate::Contact::triangle) is the number of its segment.
    #[doc(alias = "polyline", alias = "segment")]
    pub fn chain(points: impl AsRef<[Vec2]>) -> Self {
        Self::complex(Figure2d::chain(points.as_ref()).map(Complex::Figure2d))
    }

    /// A 2D grid of tiles of one size, of which these are filled. Each is a column and a row, counted along X and Y.
    /// The tile `[0, 0]` reaches from the origin to `size`.
    ///
    /// The seams between tiles give no normal of their own. The grid can span 2²⁸ cells.
    #[doc(alias = "tilemap")]
    pub fn tiles(size: Vec2, filled: impl IntoIterator<Item: Into<IVec2>>) -> Self {
        let filled: Vec<IVec2> = filled.into_iter().map(Into::into).collect();
        Self::complex(Grid::of_tiles(size, &filled).map(Complex::Grid))
    }
}

impl Figure2d {
    fn polygon(corners: &[Vec2]) -> Result<Self> {
        if corners.len() > MOST_CORNERS {
            return Err(Error::OverLimit { what: "the number of a polygon's corners", limit: MOST_CORNERS });
        }
        let extent = checked_extent(corners, "a polygon's corner")?;
        let mut points = corners.to_vec();
        points.dedup();
        points.truncate(points.len() - usize::from(points.len() > 1 && points.first() == points.last()));
        if area(&points) < 0.0 {
            points.reverse();
        }
        let (triangles, whole) = (triangles_of(&points), area(&points));
        if triangles.is_empty() {
            return Err(Error::UnsupportedShape("a polygon needs three corners that are not in one line"));
        }
        if (triangles.iter().map(|corners| area(corners)).sum::<f64>() - whole).abs() > CROSSING * whole {
            return Err(Error::UnsupportedShape("the sides of a polygon must not cross"));
        }
        let corner = |place: usize| points[place % points.len()];
        let is_convex = (0..points.len()).all(|place| area(&[place, place + 1, place + 2].map(corner)) >= 0.0);
        let pieces = if is_convex {
            Pieces::Whole
        } else {
            let boxes = tree_of(triangles.iter().map(|corners| &corners[..]));
            Pieces::Triangles(triangles.into(), boxes)
        };
        Ok(Self { points: points.into(), pieces, extent })
    }

    fn chain(points: &[Vec2]) -> Result<Self> {
        let extent = checked_extent(points, "a chain's point")?;
        if points.iter().all(|point| *point == points[0]) {
            return Err(Error::UnsupportedShape("a chain needs two different points"));
        }
        Ok(Self { points: points.into(), pieces: Pieces::Segments(tree_of(points.windows(2))), extent })
    }

    pub fn is_chain(&self) -> bool {
        matches!(self.pieces, Pieces::Segments(_))
    }

    /// The same kind of shape, stretched along X and Y.
    pub fn stretched(&self, by: Vec2) -> Shape {
        let points: Vec<Vec2> = self.points.iter().map(|&point| point * by).collect();
        if self.is_chain() { Shape::chain(points) } else { Shape::polygon(points) }
    }
}

fn checked_extent(points: &[Vec2], what: &'static str) -> Result<(Vec3, Vec3)> {
    let points = || points.iter().map(|point| point.extend(0.0));
    points().try_for_each(|point| checked_vector(point, what).map(drop)).map(|()| extent_of(points()))
}

/// It is negative if the corners go clockwise.
fn area(corners: &[Vec2]) -> f64 {
    let from_first = |corner: &Vec2| -> DVec2 { corner.as_dvec2() - corners[0].as_dvec2() };
    corners.array_windows().map(|[a, b]| from_first(a).perp_dot(from_first(b))).sum::<f64>() / 2.0
}

fn triangles_of(corners: &[Vec2]) -> Vec<[Vec2; 3]> {
    let mut numbers = Vec::<usize>::new();
    earcut::Earcut::new().earcut(corners.iter().map(|corner| corner.as_dvec2().to_array()), &[], &mut numbers);
    let triangles = numbers.as_chunks().0.iter().map(|numbers| numbers.map(|number| corners[number]));
    let anticlockwise = |[a, b, c]: [Vec2; 3]| if area(&[a, b, c]) < 0.0 { [c, b, a] } else { [a, b, c] };
    triangles.filter(|corners| area(corners) != 0.0).map(anticlockwise).collect()
}

fn tree_of<'a>(pieces: impl Iterator<Item = &'a [Vec2]>) -> AabbTree {
    let around = |piece: &[Vec2]| {
        let (min, max) = extent_of(piece.iter().map(|point| point.extend(0.0)));
        Aabb { min: min.into(), max: max.into() }
    };
    AabbTree::new(pieces.map(around), 1)
}
