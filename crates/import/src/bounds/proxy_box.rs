//! Finds the box that a proxy's mesh stands for.
//!
//! An artist who applies a box's rotation leaves it turned inside its own mesh, so the mesh's bounds are not the box.

use glamx::{DAffine3, DMat3, DVec3};

use crate::math::{box_corners, chord_frame, columns, extent, frame_along};

/// The share of a side by which a turned box's corner may be off: by rounding, and then by an exporter's quantising.
const CORNER_SLACKS: [f64; 2] = [2e-4, 0.02];

/// A box from `min` to `max`, in a space that has the proxy's own origin.
#[derive(Clone, Copy)]
pub(crate) struct ProxyBox {
    /// Takes that space into the frame of the node that gets the bound.
    pub transform: DAffine3,
    pub min: DVec3,
    pub max: DVec3,
}

impl ProxyBox {
    /// The box that the points' corners form, or else their bounds. `transform` takes them into the bound's frame.
    pub fn of(points: &[DVec3], transform: &DAffine3) -> Option<Self> {
        let bounds = Self::along(DMat3::IDENTITY, points, transform)?;
        if fills_corners(points, &DMat3::IDENTITY, 0.0) {
            return Some(bounds);
        }
        // With its rotation applied but not its uneven scale, a box is square only once that scale has acted.
        let scaled: Vec<_> = points.iter().map(|&point| transform.matrix3 * point).collect();
        let unscaled = DAffine3::from_translation(transform.translation);
        let spaces = [(points, transform), (&scaled[..], &unscaled)];
        let mut attempts = CORNER_SLACKS.into_iter().flat_map(|share| spaces.map(|space| (share, space)));
        let turned = attempts.find_map(|(share, (points, transform))| {
            Self::along(box_axes(points).filter(|axes| fills_corners(points, axes, share))?, points, transform)
        });
        turned.or(Some(bounds))
    }

    /// A box along the points' longest chord, if that is under half the size of this one.
    ///
    /// It is so for a long mesh that is no box, and whose rotation was applied.
    pub fn much_tighter(&self, points: &[DVec3], transform: &DAffine3) -> Option<Self> {
        let turned = Self::along(DMat3::from_quat(chord_frame(points)?), points, transform)?;
        (turned.bulk() < self.bulk() / 2.0).then_some(turned)
    }

    fn along(axes: DMat3, points: &[DVec3], transform: &DAffine3) -> Option<Self> {
        let (min, max) = extent(points.iter().map(|&point| axes.transpose() * point))?;
        Some(Self { transform: *transform * DAffine3::from_mat3(axes), min, max })
    }

    /// Its volume with a little added to each side, so that flat boxes can be compared too.
    fn bulk(&self) -> f64 {
        let sides = (self.max - self.min) * DVec3::from_array(columns(&self.transform.matrix3).map(DVec3::length));
        (sides + 0.01 * sides.length()).element_product()
    }
}

/// How far a corner may be from its place: single precision rounds it by its distance from the origin.
fn slack(min: DVec3, max: DVec3) -> f64 {
    1e-5 * min.distance(max) + 1e-6 * min.abs().max(max.abs()).max_element()
}

/// Whether there is a point at each corner of the points' bounds along these axes, to within a share of each side.
fn fills_corners(points: &[DVec3], axes: &DMat3, share: f64) -> bool {
    let local = || points.iter().map(|&point| axes.transpose() * point);
    let Some((min, max)) = extent(local()) else { return false };
    let slack = (max - min) * share + slack(min, max);
    box_corners(min, max).iter().all(|corner| local().any(|point| (point - corner).abs().cmple(slack).all()))
}

/// The axes of the box or rectangle that the points form, supposing that they form one. Points within it are allowed.
fn box_axes(points: &[DVec3]) -> Option<DMat3> {
    let (min, max) = extent(points.iter().copied())?;
    let (centre, slack) = (min.midpoint(max), slack(min, max));
    let by_length = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
    let first = centre + points.iter().map(|&point| point - centre).max_by(by_length)?;
    let diagonal = (centre - first) * 2.0;
    // From any other corner, the two ends of a diagonal are seen at a right angle. From within, at a wider one.
    let is_corner = |edge: &DVec3| edge.normalize().dot((*edge - diagonal).normalize_or_zero()) > -0.01;
    let to_corners =
        || points.iter().map(|&point| point - first).filter(|edge| edge.length() > slack).filter(is_corner);
    // A point on a very short edge can pass for a corner, so each edge is followed to its end.
    let whole =
        |edge: DVec3| to_corners().filter(|it| it.normalize().dot(edge.normalize()) > 0.999_9).max_by(by_length);
    let shortest = whole(to_corners().min_by(by_length)?)?;
    let leaves_shortest = |edge: &DVec3| edge.normalize().dot(shortest.normalize()) < 0.5;
    let middle = whole(to_corners().filter(leaves_shortest).min_by(by_length)?)?;
    // The longer an edge, the less rounding turns it. A rectangle has no third edge.
    let longest = diagonal - shortest - middle;
    let frame = if longest.length() > middle.length() / 2.0 {
        frame_along(longest, middle)
    } else {
        frame_along(middle, shortest)
    };
    // Each axis points the way of its largest coordinate, so that "lower" means what it did before the turn.
    let forward = |axis: DVec3| axis * axis[axis.abs().max_position()].signum();
    let [x, y, z] = DVec3::AXES.map(|axis| forward(frame * axis));
    Some(DMat3::from_cols(x, y, z))
}
