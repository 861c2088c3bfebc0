//! Two shapes of any kind, taken apart until both are convex.

use glamx::{DPose3, DVec3, Pose3};

use super::advance::{Convex, Window, contact_at, distance_at, first_touch};
use super::convex::Core;
use super::motion::Motion;
use crate::event::Contact;
use crate::model::{BoxTree, Branch, Complex, Mesh, Shape};

/// A shape, or some of it, fixed in a moving frame.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    piece: Piece<'a>,
    offset: DPose3,
    motion: &'a Motion<'a>,
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Convex(Core<'a>, f64),
    Every(Collection<'a>),
    /// What is under one node of a collection's tree of boxes.
    Boxed {
        of: Collection<'a>,
        boxes: &'a BoxTree,
        node: usize,
        depth: u32,
    },
}

#[derive(Clone, Copy)]
enum Collection<'a> {
    Triangles(&'a Mesh),
    Members(&'a [(Pose3, Shape)]),
}

impl<'a> Piece<'a> {
    fn of(shape: &'a Shape) -> Self {
        let collection = |of, boxes: Option<&'a BoxTree>| {
            boxes.map_or(Self::Every(of), |boxes| Self::Boxed { of, boxes, node: 0, depth: 0 })
        };
        match (shape.rounded(), shape.plane_normal(), shape.as_complex()) {
            (Some(rounded), ..) => Self::Convex(Core::Box(rounded.half.as_dvec3()), rounded.radius.into()),
            (_, Some(normal), _) => Self::Convex(Core::HalfSpace(normal.as_dvec3()), 0.0),
            (.., Some(Complex::Convex { core, radius })) => Self::Convex(Core::Support(&*core.0), f64::from(*radius)),
            (.., Some(Complex::Mesh(mesh))) => collection(Collection::Triangles(mesh), mesh.boxes.as_deref()),
            (.., Some(Complex::Union(union))) => collection(Collection::Members(&union.members), union.boxes.as_ref()),
            (.., Some(Complex::Rapier { tested, .. })) => Self::of(tested),
            (.., Some(Complex::Invalid(_)) | None) => Self::Every(Collection::Members(&[])),
        }
    }
}

impl<'a> Placed<'a> {
    pub fn new(shape: &'a Shape, offset: DPose3, motion: &'a Motion<'a>) -> Self {
        Self { piece: Piece::of(shape), offset, motion }
    }

    fn element(&self, of: Collection<'a>, index: usize) -> Self {
        match of {
            Collection::Triangles(mesh) => {
                Self { piece: Piece::Convex(Core::Triangle(mesh.corners(index).map(DVec3::from)), 0.0), ..*self }
            }
            Collection::Members(members) => {
                let (offset, shape) = &members[index];
                Self::new(shape, self.offset * DPose3::from(*offset), self.motion)
            }
        }
    }

    /// The piece itself if it is convex, or else a box around it.
    fn hull(&self) -> Option<Convex<'a>> {
        let (core, radius, offset) = match self.piece {
            Piece::Convex(core, radius) => (core, radius, self.offset),
            Piece::Every(Collection::Members(_)) => return None,
            Piece::Every(Collection::Triangles(mesh)) => {
                let (min, max) = (mesh.extent.0.as_dvec3(), mesh.extent.1.as_dvec3());
                (Core::Box((max - min) / 2.0), 0.0, self.offset.prepend_translation((min + max) / 2.0))
            }
            Piece::Boxed { boxes, node, .. } => {
                let node = boxes.node(node);
                (Core::Box(node.half.as_dvec3()), 0.0, self.offset * DPose3::from(node.pose))
            }
        };
        Some(Convex { core, radius, offset, motion: self.motion })
    }

    /// Of two pieces, the one with the higher rank is taken apart first. `None` if touching its hull is a hit.
    fn rank(&self) -> Option<f32> {
        match self.piece {
            Piece::Convex(..) => None,
            Piece::Every(Collection::Members(_)) => Some(f32::INFINITY),
            Piece::Every(Collection::Triangles(_)) => Some(f32::MAX),
            Piece::Boxed { of: Collection::Triangles(mesh), depth, .. } if mesh.cutoff == Some(depth) => None,
            Piece::Boxed { boxes, node, .. } => Some(boxes.node(node).half.max_element()),
        }
    }

    /// Visits the smaller pieces of this one until `visit` returns true.
    fn any_inside(&self, mut visit: impl FnMut(&Self) -> bool) -> bool {
        match self.piece {
            Piece::Convex(..) => false,
            Piece::Every(of) => {
                let count = match of {
                    Collection::Triangles(mesh) => mesh.triangles.len(),
                    Collection::Members(members) => members.len(),
                };
                (0..count).any(|index| visit(&self.element(of, index)))
            }
            Piece::Boxed { of, boxes, node, depth } => match boxes.node(node).branch {
                Branch::Piece(index) => visit(&self.element(of, index as usize)),
                Branch::Fork(second) => [node + 1, second as usize]
                    .into_iter()
                    .any(|node| visit(&Self { piece: Piece::Boxed { of, boxes, node, depth: depth + 1 }, ..*self })),
            },
        }
    }
}

/// The first pair of convex pieces to touch.
pub(super) struct FirstTouch<'a> {
    pub time: f64,
    pieces: [Convex<'a>; 2],
}

impl<'a> FirstTouch<'a> {
    pub fn between(a: &Placed<'a>, b: &Placed<'a>, window: Window) -> Option<Self> {
        let mut first = None;
        Self::search(a, b, window, &mut first);
        first
    }

    pub fn contact(&self) -> Contact {
        contact_at(&self.pieces[0], &self.pieces[1], self.time)
    }

    /// Improves on `first`, and tells whether nothing can be earlier than it.
    fn search(a: &Placed<'a>, b: &Placed<'a>, window: Window, first: &mut Option<Self>) -> bool {
        let (rank_a, rank_b) = (a.rank(), b.rank());
        let mut inner = Window { until: first.as_ref().map_or(window.until, |first| first.time), ..window };
        if let (Some(hull_a), Some(hull_b)) = (a.hull(), b.hull()) {
            let exact = rank_a.is_none() && rank_b.is_none();
            let Some(time) = first_touch(&hull_a, &hull_b, inner, !exact) else { return false };
            if exact {
                *first = Some(Self { time, pieces: [hull_a, hull_b] });
                return time <= window.from;
            }
            inner.from = time;
        }
        if rank_a >= rank_b {
            a.any_inside(|piece| Self::search(piece, b, inner, first));
        } else {
            b.any_inside(|piece| Self::search(a, piece, inner, first));
        }
        first.as_ref().is_some_and(|first| first.time <= window.from)
    }
}

/// The nearest pair of convex pieces at one time.
pub(super) struct Nearest<'a> {
    /// Zero or less where they overlap.
    pub distance: f64,
    touch: FirstTouch<'a>,
}

impl<'a> Nearest<'a> {
    /// `None` if no pair is nearer than `limit`.
    pub fn between(a: &Placed<'a>, b: &Placed<'a>, time: f64, limit: f64) -> Option<Self> {
        let (rank_a, rank_b) = (a.rank(), b.rank());
        if let (Some(hull_a), Some(hull_b)) = (a.hull(), b.hull()) {
            let distance = Some(distance_at(&hull_a, &hull_b, time)).filter(|&distance| distance < limit)?;
            if rank_a.is_none() && rank_b.is_none() {
                return Some(Self { distance, touch: FirstTouch { time, pieces: [hull_a, hull_b] } });
            }
        }
        let mut nearest: Option<Self> = None;
        let mut improve = |a: &Placed<'a>, b: &Placed<'a>| {
            let limit = nearest.as_ref().map_or(limit, |nearest| nearest.distance);
            nearest = Self::between(a, b, time, limit).or(nearest.take());
            nearest.as_ref().is_some_and(|nearest| nearest.distance <= 0.0)
        };
        if rank_a >= rank_b {
            a.any_inside(|piece| improve(piece, b));
        } else {
            b.any_inside(|piece| improve(a, piece));
        }
        nearest
    }

    pub fn contact(&self) -> Contact {
        self.touch.contact()
    }
}
