//! Shapes that are made of many elements, and the walk that finds those in a corridor.

use glamx::{DPose3, DVec3, Pose3, Vec2, Vec3};

use super::cells;
use super::sieve::Sieve;
use crate::bvh::{BoxTree, Branch};
use crate::geometry::cull::corridor::{Corridor, Visitor};
use crate::model::{Figure2d, Grid, Mesh, MeshSearch, Pieces, Shape, Triangles, Union};

#[derive(Clone, Copy)]
pub(crate) enum Collection<'a> {
    Mesh(&'a Mesh),
    Union(&'a Union),
    Grid(&'a Grid),
    Figure2d(&'a Figure2d),
}

#[derive(Clone, Copy)]
pub(crate) enum Element<'a> {
    /// Its corners and its number.
    Triangle([Vec3; 3], u32),
    /// A convex piece of a 2D shape, and its number if it is a segment.
    Polygon(&'a [Vec2], Option<u32>),
    /// A voxel, a tile, or a box that counts as a hit: its pose and its half sides.
    Box(DPose3, DVec3),
    Member(&'a Pose3, &'a Shape),
}

impl<'a> Collection<'a> {
    /// The corners of a box around it. `None` if it is unbounded.
    pub fn extent(self) -> Option<(Vec3, Vec3)> {
        match self {
            Self::Mesh(mesh) => Some(mesh.extent),
            Self::Union(union) => union.extent,
            Self::Grid(grid) => Some(grid.extent),
            Self::Figure2d(figure) => Some(figure.extent),
        }
    }

    /// Shows the visitor at least those elements that are in the corridor, which is in the collection's frame.
    #[inline]
    pub fn walk(self, corridor: &Corridor, visitor: &mut impl Visitor<Element<'a>>) {
        match self {
            Self::Mesh(mesh) => {
                let triangles = mesh.triangles();
                match &mesh.search {
                    MeshSearch::Every => {
                        visit_all(triangles.indices.len(), &mut Sieve::new(triangles, corridor, visitor))
                    }
                    MeshSearch::Aligned(tree) => corridor
                        .walk(tree.get_or_init(|| triangles.tree()), &mut Sieve::new(triangles, corridor, visitor)),
                    MeshSearch::Oriented { boxes, cutoff } => {
                        OrientedWalk { triangles, boxes, cutoff: *cutoff, corridor }.descend([0], 0, visitor);
                    }
                }
            }
            Self::Union(Union { members, boxes, .. }) => {
                let element = |number| Element::Member(&members[number as usize].0, &members[number as usize].1);
                let numbered = &mut Numbered { element, visitor };
                match boxes {
                    Some(tree) => corridor.walk(tree, numbered),
                    None => visit_all(members.len(), numbered),
                }
            }
            Self::Grid(grid) => cells::walk(grid, corridor, visitor),
            Self::Figure2d(figure) => walk_figure(figure, corridor, visitor),
        }
    }
}

#[inline(never)]
fn walk_figure<'a>(
    Figure2d { points, pieces, .. }: &'a Figure2d,
    corridor: &Corridor,
    visitor: &mut impl Visitor<Element<'a>>,
) {
    let element = |number: u32| match pieces {
        Pieces::Triangles(triangles, _) => Element::Polygon(&triangles[number as usize], None),
        _ => Element::Polygon(&points[number as usize..][..2], Some(number)),
    };
    match pieces {
        Pieces::Whole => visitor.visit(Element::Polygon(points, None)),
        Pieces::Triangles(_, boxes) | Pieces::Segments(boxes) => {
            corridor.walk(boxes, &mut Numbered { element, visitor })
        }
    }
}

fn visit_all(count: usize, visitor: &mut impl Visitor<u32>) {
    for number in 0..count as u32 {
        if visitor.limit() < 0.0 {
            return;
        }
        visitor.visit(number);
    }
}

/// Turns a tree's numbers into elements.
struct Numbered<'v, F, V> {
    element: F,
    visitor: &'v mut V,
}

impl<'a, F: Fn(u32) -> Element<'a>, V: Visitor<Element<'a>>> Visitor<u32> for Numbered<'_, F, V> {
    #[inline]
    fn limit(&self) -> f64 {
        self.visitor.limit()
    }

    #[inline]
    fn enters(&mut self, place: impl FnOnce() -> (DPose3, DVec3)) -> bool {
        self.visitor.enters(place)
    }

    #[inline]
    fn visit(&mut self, number: u32) {
        self.visitor.visit((self.element)(number));
    }
}

struct OrientedWalk<'a> {
    triangles: Triangles<'a>,
    boxes: &'a BoxTree,
    cutoff: Option<u32>,
    corridor: &'a Corridor,
}

impl OrientedWalk<'_> {
    fn descend<'a, const N: usize>(&self, nodes: [usize; N], depth: u32, visitor: &mut impl Visitor<Element<'a>>) {
        let mut nodes = nodes.map(|number| {
            let node = self.boxes.node(number);
            let (pose, half) = (DPose3::from(node.pose), node.half.as_dvec3());
            let enter = self.corridor.within(&pose).crossing(-half, half).map_or(f64::INFINITY, |(enter, _)| enter);
            (enter, number, pose, half)
        });
        if nodes[N - 1].0 < nodes[0].0 {
            nodes.reverse();
        }
        for (enter, number, pose, half) in nodes {
            match self.boxes.node(number).branch {
                _ if enter > visitor.limit() => return,
                _ if self.cutoff == Some(depth) => visitor.visit(Element::Box(pose, half)),
                _ if !visitor.enters(|| (pose, half)) => {}
                Branch::Piece(triangle) => visitor.visit(Element::Triangle(self.triangles.corners(triangle), triangle)),
                Branch::Fork(second) => self.descend([number + 1, second as usize], depth + 1, visitor),
            }
        }
    }
}
