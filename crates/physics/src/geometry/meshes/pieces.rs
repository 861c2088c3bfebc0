//! Two shapes of any kind, taken apart until both are convex.

use glamx::{DPose3, DVec3};

use super::collection::{Collection, Element};
use super::inside::contains;
use crate::bvh::Aabb;
use crate::geometry::convex::Core;
use crate::geometry::convex::advance::{Convex, Window, first_touch};
use crate::geometry::cull::corridor::{Corridor, Visitor, place_between};
use crate::geometry::motion::Motion;
use crate::model::{Complex, Figure2d, Mesh, Pieces, Shape};

/// A shape, or some of it, fixed in a moving frame.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub piece: Piece<'a>,
    pub offset: DPose3,
    pub motion: &'a Motion<'a>,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    /// A core and its radius.
    Convex(Core<'a>, f64),
    Many(Collection<'a>),
    /// A closed mesh with its inside.
    Filled(&'a Mesh),
    Nothing,
}

/// What a piece was taken from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    /// Its number, if it is a triangle of a mesh or a heightfield, or a segment of a chain.
    pub triangle: Option<u32>,
    /// The filled mesh whose surface it is on.
    pub filled: Option<&'a Mesh>,
    /// Whether that was a 2D shape.
    pub is_2d: bool,
}

impl<'a> Piece<'a> {
    #[inline]
    pub fn of(shape: &'a Shape) -> Self {
        match (shape.rounded(), shape.plane_normal(), shape.as_complex()) {
            (Some(rounded), ..) => Self::Convex(Core::Box(rounded.half.as_dvec3()), rounded.radius.into()),
            (_, Some(normal), _) => Self::Convex(Core::HalfSpace(normal.as_dvec3()), 0.0),
            (.., Some(Complex::Convex(convex))) => Self::Convex(Core::Support(convex), f64::from(convex.radius)),
            (.., Some(Complex::Mesh(mesh))) if mesh.fill.is_some() => Self::Filled(mesh),
            (.., Some(Complex::Mesh(mesh))) => Self::Many(Collection::Mesh(mesh)),
            (.., Some(Complex::Union(union))) => Self::Many(Collection::Union(union)),
            (.., Some(Complex::Grid(grid))) => Self::Many(Collection::Grid(grid)),
            (.., Some(Complex::Figure2d(Figure2d { points, pieces: Pieces::Whole, .. }))) => {
                Self::Convex(Core::Polygon(points), 0.0)
            }
            (.., Some(Complex::Figure2d(figure))) => Self::Many(Collection::Figure2d(figure)),
            (.., Some(Complex::Rapier { tested, .. })) => Self::of(tested),
            (.., Some(Complex::Invalid(_)) | None) => Self::Nothing,
        }
    }

    fn collection(self) -> Option<Collection<'a>> {
        match self {
            Self::Many(collection) => Some(collection),
            Self::Filled(mesh) => Some(Collection::Mesh(mesh)),
            Self::Convex(..) | Self::Nothing => None,
        }
    }

    /// Of two pieces, the one with the higher rank is taken apart first. A filled mesh waits for a convex piece.
    fn rank(self) -> f32 {
        match self {
            Self::Nothing | Self::Convex(..) => -2.0,
            Self::Filled(_) => -1.0,
            Self::Many(many) => many.extent().map_or(f32::INFINITY, |(min, max)| (max - min).max_element()),
        }
    }
}

impl<'a> Placed<'a> {
    #[inline]
    pub fn new(shape: &'a Shape, offset: DPose3, motion: &'a Motion<'a>) -> Self {
        Self { piece: Piece::of(shape), offset, motion, origin: Origin { is_2d: shape.is_2d(), ..Origin::default() } }
    }

    pub fn ball(centre: DVec3, radius: f64, motion: &'a Motion<'a>) -> Self {
        let piece = Piece::Convex(Core::Box(DVec3::ZERO), radius);
        Self { piece, offset: DPose3::from_translation(centre), motion, origin: Origin::default() }
    }

    #[inline]
    pub fn convex(&self) -> Option<Convex<'a>> {
        let Piece::Convex(core, radius) = self.piece else { return None };
        Some(Convex { core, radius, offset: self.offset, motion: self.motion })
    }

    fn element(&self, element: Element<'a>) -> Self {
        match element {
            Element::Triangle(corners, number) => {
                let origin = Origin { triangle: Some(number), ..self.origin };
                Self { piece: Piece::Convex(Core::Triangle(corners.map(DVec3::from)), 0.0), origin, ..*self }
            }
            Element::Polygon(corners, triangle) => Self {
                piece: Piece::Convex(Core::Polygon(corners), 0.0),
                origin: Origin { triangle, ..self.origin },
                ..*self
            },
            Element::Box(pose, half) => {
                Self { piece: Piece::Convex(Core::Box(half), 0.0), offset: self.offset * pose, ..*self }
            }
            Element::Member(offset, shape) => Self::new(shape, self.offset * DPose3::from(*offset), self.motion),
        }
    }

    /// The piece itself if it is convex, or else a box around it. `None` if no box holds it.
    fn hull(&self) -> Option<Convex<'a>> {
        self.convex().or_else(|| {
            let (min, max) = self.piece.collection()?.extent()?;
            let (pose, half) = place_between(min.as_dvec3(), max.as_dvec3());
            self.element(Element::Box(pose, half)).convex()
        })
    }

    /// The same, but only the surface of a filled mesh.
    pub fn without_inside(&self) -> Self {
        let Piece::Filled(mesh) = self.piece else { return *self };
        Self {
            piece: Piece::Many(Collection::Mesh(mesh)),
            origin: Origin { filled: Some(mesh), ..Origin::default() },
            ..*self
        }
    }

    /// Whether a point of the world is inside the mesh, which is in this piece's frame.
    pub fn encloses(&self, mesh: &Mesh, point: DVec3, time: f64) -> bool {
        contains(mesh, (self.motion.at(time) * self.offset).inverse_transform_point(point))
    }
}

/// Looks for something among the pairs of convex pieces of two shapes.
pub(crate) trait Seeker<'a> {
    /// When and within what gap pairs are still of interest. `None` once none is.
    fn window(&self) -> Option<Window>;

    /// Whether to look into a box of one side. The pair is that box and the other side.
    fn enters(&self, pair: [&Placed<'a>; 2], window: Window) -> bool {
        may_touch(pair, window)
    }

    fn test(&mut self, pair: [&Placed<'a>; 2], convex: [Convex<'a>; 2], window: Window);

    /// A piece of one side is inside the other, a filled mesh, at the start of the window.
    fn note_inside(&mut self);
}

/// Shows the search at least those pairs of convex pieces that come within its window.
#[inline]
pub(crate) fn search<'a>(pair: [&Placed<'a>; 2], seeker: &mut impl Seeker<'a>) {
    match (seeker.window(), pair[0].convex(), pair[1].convex()) {
        (None, ..) => {}
        (Some(window), Some(a), Some(b)) => seeker.test(pair, [a, b], window),
        (Some(window), ..) => take_apart(pair, window, seeker),
    }
}

#[inline(never)]
fn take_apart<'a>(pair: [&Placed<'a>; 2], window: Window, seeker: &mut impl Seeker<'a>) {
    let side = usize::from(pair[1].piece.rank() > pair[0].piece.rank());
    let (whole, other) = (pair[side], pair[1 - side]);
    match (whole.piece, other.piece) {
        (Piece::Filled(_), Piece::Filled(_)) => {
            // Either may be wholly inside the other.
            search([&pair[0].without_inside(), pair[1]], seeker);
            search([pair[0], &pair[1].without_inside()], seeker);
        }
        (Piece::Filled(mesh), _) => {
            // What does not start inside must cross the surface to get there.
            if other.convex().is_some_and(|convex| whole.encloses(mesh, convex.any_point(window.from), window.from)) {
                seeker.note_inside();
            }
            search(in_order(side, &whole.without_inside(), other), seeker);
        }
        (Piece::Many(collection), _) => {
            let corridor = other.hull().and_then(|hull| hull.corridor(whole.motion, &whole.offset, window));
            let corridor = corridor.unwrap_or(Corridor::EVERYWHERE);
            collection.walk(&corridor, &mut Opener { side, whole, other, corridor: &corridor, window, seeker });
        }
        (Piece::Convex(..) | Piece::Nothing, _) => {}
    }
}

fn in_order<T>(side: usize, on_that_side: T, other: T) -> [T; 2] {
    if side == 0 { [on_that_side, other] } else { [other, on_that_side] }
}

/// Sets each element of one side against the other side.
struct Opener<'p, 'a, S> {
    side: usize,
    whole: &'p Placed<'a>,
    other: &'p Placed<'a>,
    /// It holds `other` throughout `window`.
    corridor: &'p Corridor,
    window: Window,
    seeker: &'p mut S,
}

impl<'a, S: Seeker<'a>> Visitor<Element<'a>> for Opener<'_, 'a, S> {
    #[inline]
    fn limit(&self) -> f64 {
        let Window { from, until, .. } = self.window;
        self.seeker.window().map_or(-1.0, |now| if until > from { (now.until - from) / (until - from) } else { 1.0 })
    }

    /// The corridor fits a long, turned or turning shape loosely, so a box that is small beside it gets an exact test.
    #[inline]
    fn enters(&mut self, place: impl FnOnce() -> (DPose3, DVec3)) -> bool {
        let (pose, half) = place();
        half.max_element() > self.corridor.half.max_element()
            || self.seeker.window().is_some_and(|window| {
                self.seeker
                    .enters(in_order(self.side, &self.whole.element(Element::Box(pose, half)), self.other), window)
            })
    }

    fn visit(&mut self, element: Element<'a>) {
        if !matches!(element, Element::Triangle(corners, _) if !self.corridor.meets(Aabb::around(corners), self.limit()))
        {
            search(in_order(self.side, &self.whole.element(element), self.other), self.seeker);
        }
    }
}

/// Ends at the first pair for which `holds` does.
pub(crate) struct Any<F> {
    pub window: Window,
    pub holds: F,
    pub found: bool,
}

impl<'a, F: Fn(&[Convex<'a>; 2], Window) -> bool> Seeker<'a> for Any<F> {
    fn window(&self) -> Option<Window> {
        (!self.found).then_some(self.window)
    }

    fn test(&mut self, _: [&Placed<'a>; 2], convex: [Convex<'a>; 2], window: Window) {
        self.found = (self.holds)(&convex, window);
    }

    fn note_inside(&mut self) {
        self.found = true;
    }
}

/// False only if they surely do not touch in the window.
pub(crate) fn may_touch(pair: [&Placed<'_>; 2], window: Window) -> bool {
    let holds: fn(&[Convex<'_>; 2], Window) -> bool = |[a, b], window| first_touch(a, b, window, true).is_some();
    let mut any = Any { window, holds, found: false };
    search(pair, &mut any);
    any.found
}

/// The first time in the window at which two shapes touch.
#[inline]
pub(crate) fn first_time(pair: [&Placed<'_>; 2], window: Window) -> Option<f64> {
    struct Earliest {
        window: Window,
        time: Option<f64>,
    }
    impl<'a> Seeker<'a> for Earliest {
        #[inline]
        fn window(&self) -> Option<Window> {
            match self.time {
                None => Some(self.window),
                Some(until) => (until > self.window.from).then_some(Window { until, ..self.window }),
            }
        }

        #[inline]
        fn test(&mut self, _: [&Placed<'a>; 2], [a, b]: [Convex<'a>; 2], window: Window) {
            self.time = first_touch(&a, &b, window, false).or(self.time);
        }

        fn note_inside(&mut self) {
            self.time = Some(self.window.from);
        }
    }
    let mut earliest = Earliest { window, time: None };
    search(pair, &mut earliest);
    earliest.time
}
