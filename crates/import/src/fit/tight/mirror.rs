//! Finds a figure's left and right from its shape, whatever its bones are called and whichever way it faces.

use std::collections::BTreeMap;

use glamx::{DAffine3, DMat3, DVec3, Vec3};

use super::patch::Patch;
use crate::layout::Layout;
use crate::math::affine;

/// Two patches are mirror images if their mismatch is under this. So is one of itself.
const MOST_MISMATCH: f64 = 0.25;

/// A mirror in the model's space gives volumes that match exactly at rest, so it wins unless another is
/// this much better.
const REST_FAVOUR: f64 = 0.1;

/// Two parts that get one shape.
pub(super) struct Twins {
    pub first: usize,
    pub second: usize,
    /// Takes the second's frame to the first's, mirrored.
    pub into_first: DAffine3,
}

/// The plane between a figure's left and right, in one part's frame.
#[derive(Clone, Copy)]
pub(super) struct Middle {
    point: Vec3,
    pub normal: Vec3,
}

impl Middle {
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.point + (point - self.point).reject_from_normalized(self.normal)
    }
}

pub(super) struct Symmetry {
    pub twins: Vec<Twins>,
    /// The mirror between the figure's left and right at rest, if it has one, and that plane's normal.
    plane: Option<(DAffine3, DVec3)>,
}

impl Symmetry {
    pub fn of(layout: &Layout, patches: &BTreeMap<usize, Patch>) -> Self {
        let depth = |place: usize| std::iter::successors(Some(place), |&place| layout.parent(place)).count();
        let depths: Vec<_> = patches.keys().map(|&place| (place, depth(place))).collect();
        let mut candidates = Vec::new();
        for (index, &(first, depth)) in depths.iter().enumerate() {
            let seconds = depths[index + 1..].iter().filter(|(_, other)| *other == depth);
            candidates.extend(seconds.filter_map(|&(second, _)| best_mirror(layout, patches, first, second)));
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut twins: Vec<Twins> = Vec::new();
        for (_, pair) in candidates {
            let is_taken = |place| twins.iter().any(|taken| taken.first == place || taken.second == place);
            if !is_taken(pair.first) && !is_taken(pair.second) {
                twins.push(pair);
            }
        }
        // The figure's plane is the one that the most skin agrees with.
        let planes = twins.iter().filter_map(|pair| plane_between(layout, patches, pair.first, pair.second));
        let support = |(mirror, _): &(DAffine3, DVec3)| -> f64 {
            let agrees = |pair: &&Twins| {
                let mirror = between_frames(layout, pair.second, mirror, pair.first);
                patches[&pair.second].mismatch(&patches[&pair.first], &mirror) < MOST_MISMATCH
            };
            twins.iter().filter(agrees).map(|pair| patches[&pair.first].area).sum()
        };
        let plane = planes.map(|plane| (support(&plane), plane)).max_by(|a, b| a.0.total_cmp(&b.0));
        Self { plane: plane.filter(|(support, _)| *support > 0.0).map(|(_, plane)| plane), twins }
    }

    /// The figure's middle, if this part lies on it and is its own mirror image, as a chest does.
    pub fn middle(&self, layout: &Layout, place: usize, patch: &Patch) -> Option<Middle> {
        let (mirror, normal) = self.plane?;
        let mirror = between_frames(layout, place, &mirror, place);
        let point = patch.centre.midpoint(mirror.transform_point3(patch.centre)).as_vec3();
        let normal = (layout.rest(place).frame.rotation.inverse() * normal).as_vec3();
        (patch.mismatch(patch, &mirror) < MOST_MISMATCH).then_some(Middle { point, normal })
    }
}

/// A transform of the model's space, as one from a node's frame to another's.
fn between_frames(layout: &Layout, from: usize, transform: &DAffine3, to: usize) -> DAffine3 {
    affine(&layout.rest(to).frame.inverse()) * *transform * affine(&layout.rest(from).frame)
}

/// The mirror halfway between two bones, or between their patches if the bones start at one point. And its normal.
fn plane_between(
    layout: &Layout,
    patches: &BTreeMap<usize, Patch>,
    first: usize,
    second: usize,
) -> Option<(DAffine3, DVec3)> {
    let origins = [first, second].map(|place| layout.rest(place).frame.translation);
    let centres = [first, second].map(|place| layout.rest(place).frame.transform_point(patches[&place].centre));
    let [from, to] =
        if origins[0].distance(origins[1]) > 0.02 * centres[0].distance(centres[1]) { origins } else { centres };
    let normal = (to - from).try_normalize()?;
    let [x, y, z] = DVec3::AXES.map(|axis| axis.reflect(normal));
    let shift = normal * 2.0 * normal.dot(from.midpoint(to));
    Some((DAffine3::from_cols(x, y, z, shift), normal))
}

/// Two parts as twins, with their mismatch, if they are alike.
fn best_mirror(layout: &Layout, patches: &BTreeMap<usize, Patch>, first: usize, second: usize) -> Option<(f64, Twins)> {
    let (one, other) = (&patches[&first], &patches[&second]);
    let at_rest = plane_between(layout, patches, first, second)
        .map(|(mirror, _)| (0.0, between_frames(layout, second, &mirror, first)));
    // A figure may rest in mid-stride. Rigging tools mirror a bone by turning over one of its axes, or all three.
    let flips = [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, -1.0], [-1.0; 3]];
    let flips = flips.map(|signs| (REST_FAVOUR, DAffine3::from_mat3(DMat3::from_diagonal(signs.into()))));
    let unequal_areas = (one.area - other.area).abs() / (one.area + other.area);
    let scored = at_rest
        .into_iter()
        .chain(flips)
        .map(|(handicap, it)| (handicap + unequal_areas + other.mismatch(one, &it), it));
    let (mismatch, into_first) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (mismatch < MOST_MISMATCH).then_some((mismatch, Twins { first, second, into_first }))
}
