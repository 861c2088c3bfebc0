//! The tight fit, which is judged by shots.
//!
//! Grids of shots are fired at the real surface from many sides, at rest and in poses from the clips (`views`).
//! Each part, or each pair of left and right parts (`mirror`), gets one box or capsule (`target`). Then each shape in
//! turn is nudged while the others stand still (`search`), to lower one `cost`: shots that hit air, shots that miss the
//! figure, and shots that name the wrong part. Nothing is random, so each run gives the same shapes.

mod cost;
mod entry;
mod mirror;
mod patch;
mod search;
mod target;
mod trial;
mod views;

use std::collections::BTreeMap;

use glamx::{DAffine3, DQuat, DVec3, Pose3, Vec3};

use super::parts::Parts;
use super::resting::RestingMesh;
use crate::bounds::{Draft, Piece, Primitive};
use crate::layout::Layout;
use crate::math::frame_along;
use crate::model::Model;
use mirror::Symmetry;
use patch::Patch;
use search::Search;
use target::Target;
use trial::Trial;
use views::Views;

/// How many poses are taken from the clips.
const CLIP_POSES: usize = 10;

/// About this many shots of each view meet the figure, for each part and at most.
const SHOTS_PER_PART: usize = 250;
const MOST_SHOTS: usize = 1800;

/// Only this many of the largest parts are searched for. Any others get the box around their skin.
const MOST_PARTS: usize = 200;

/// All parts together are judged by at most this many shots, however much they overlap.
const SHOT_BUDGET: usize = 1_500_000;

/// The step sizes of each pass over all shapes, as shares of a shape's size.
const PASSES: [&[f32]; 3] = [&[0.16, 0.08], &[0.12, 0.05], &[0.05, 0.025]];

/// A joint is on a part's skin if it is within this share of that skin's middle side.
const JOINT_REACH: f32 = 0.1;

/// A shape may reach beyond its part's skin by this share of that side.
const ROOM: f32 = 0.25;

/// Each node's pose in the model: at rest, and then at moments that are spread over the clips.
pub(super) fn poses(model: &Model) -> Vec<Vec<Pose3>> {
    let moment = |index: usize| {
        let along = (index as f32 + 0.5) / CLIP_POSES as f32;
        let clip = model.clips.get((along * model.clips.len() as f32) as usize)?;
        let mut poses = Vec::new();
        clip.sample(clip.duration() * (index as f32 * 0.618_034 + 0.3).fract(), &mut poses);
        Some(model.frames(&poses))
    };
    std::iter::once(model.frames(&[])).chain((0..CLIP_POSES).filter_map(moment)).collect()
}

/// What the search for one target needs beside the shots.
struct Brief {
    starts: Vec<[Trial; 2]>,
    joints: Vec<Vec3>,
    middle: Option<Vec3>,
}

/// A shape for each part that has no bound in `authored`, with that part's place.
pub(super) fn fit(
    layout: &Layout,
    meshes: &[RestingMesh],
    parts: &Parts,
    authored: &[Option<Draft>],
    poses: &[Vec<Pose3>],
) -> Vec<(usize, Piece)> {
    let mut patches = patch::patches(layout, meshes, parts);
    let (area, shots) =
        (patches.values().map(|patch| patch.area).sum(), MOST_SHOTS.min(SHOTS_PER_PART * patches.len()));
    let joints = joints(layout, &patches);
    patches.retain(|&place, _| authored.get(place).is_none_or(Option::is_none));
    let mut by_area: Vec<_> = patches.iter().map(|(&place, patch)| (patch.area, place)).collect();
    by_area.sort_by(|a, b| b.0.total_cmp(&a.0));
    let smallest = by_area.iter().skip(MOST_PARTS).filter_map(|(_, place)| patches.remove_entry(place));
    let boxed: Vec<_> =
        smallest.map(|(place, patch)| (place, patch.grown_box(0.0).piece(&DAffine3::IDENTITY))).collect();
    if patches.is_empty() {
        return boxed;
    }
    let views = Views::shoot(meshes, parts, poses, area, shots);
    let (mut targets, briefs): (Vec<_>, Vec<_>) = free_targets(layout, &patches, &joints).unzip();
    targets.extend(authored_targets(authored).take(MOST_PARTS));
    let budget = SHOT_BUDGET / targets.len();
    targets.iter_mut().for_each(|target| target.gather_shots(&views, budget));
    for (pass, steps) in PASSES.into_iter().enumerate() {
        for (index, Brief { starts, joints, middle }) in briefs.iter().enumerate() {
            let target = &targets[index];
            let volleys = target.parts.iter().flat_map(|&(part, _)| cost::stakes(&targets, part, &views, parts));
            let search = Search { volleys: volleys.collect(), room: &target.room, joints, middle: *middle };
            let shape = if pass == 0 { search.best_of(starts) } else { target.shape };
            let shape = search.improve(shape, steps).1;
            targets[index].reshape(shape);
        }
    }
    let served = targets[..briefs.len()].iter().flat_map(|target| target.parts.iter().map(move |part| (target, part)));
    served
        .map(|(target, (place, into_target))| (*place, target.shape.piece(&into_target.inverse())))
        .chain(boxed)
        .collect()
}

/// The joints that each part's shape must hold, in that part's frame. A joint that is held at rest is held in any pose.
fn joints(layout: &Layout, patches: &BTreeMap<usize, Patch>) -> BTreeMap<usize, Vec<DVec3>> {
    let reach = |patch: &Patch| patch.grown_box(JOINT_REACH).piece(&DAffine3::IDENTITY);
    let reaches: BTreeMap<_, _> = patches.iter().map(|(&place, patch)| (place, reach(patch))).collect();
    let mut joints = BTreeMap::<_, Vec<_>>::new();
    for &child in patches.keys() {
        let mut above = std::iter::successors(layout.parent(child), |&place| layout.parent(place));
        let Some(parent) = above.find(|place| patches.contains_key(place)) else { continue };
        // Either of the two parts will do, so it goes to the one that it lies deeper in.
        let depth_in = |place: usize| {
            let joint = layout.rest(place).frame.inverse_transform_point(layout.rest(child).frame.translation);
            (-reaches[&place].distance(joint), place, joint)
        };
        let deepest = [depth_in(parent), depth_in(child)].into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, place, joint)) = deepest.filter(|(depth, ..)| *depth > 0.0) {
            joints.entry(place).or_default().push(joint);
        }
    }
    joints
}

fn free_targets(
    layout: &Layout,
    patches: &BTreeMap<usize, Patch>,
    joints: &BTreeMap<usize, Vec<DVec3>>,
) -> impl Iterator<Item = (Target, Brief)> {
    let symmetry = Symmetry::of(layout, patches);
    patches.iter().filter_map(move |(&place, patch)| {
        let twins = symmetry.twins.iter().find(|twins| twins.first == place || twins.second == place);
        if twins.is_some_and(|twins| twins.second == place) {
            return None;
        }
        let parts: Vec<_> =
            std::iter::once((place, DAffine3::IDENTITY)).chain(twins.map(|it| (it.second, it.into_first))).collect();
        let held = parts.iter().flat_map(|(part, into)| {
            joints.get(part).into_iter().flatten().map(|&it| into.transform_point3(it).as_vec3())
        });
        let middle = symmetry.middle(layout, place, patch).filter(|_| twins.is_none());
        let frames = patch.frames().map(|frame| middle.map_or(frame, |it| square_to(it.normal.as_dvec3(), frame)));
        let starts = target::starts(patch, &frames, middle);
        let brief = Brief { starts, joints: held.collect(), middle: middle.map(|middle| middle.normal) };
        Some((Target::new(parts, brief.starts[0][0], patch.grown_box(ROOM)), brief))
    })
}

/// The frame nearest to this one that has an axis along a normal.
fn square_to(normal: DVec3, frame: DQuat) -> DQuat {
    let across = (frame.inverse() * normal).abs().min_position();
    frame_along(normal, frame * DVec3::AXES[across])
}

/// The artist's own volumes, which take shots but are never changed.
fn authored_targets(authored: &[Option<Draft>]) -> impl Iterator<Item = Target> {
    let drafts = authored.iter().enumerate().filter_map(|(place, draft)| Some((place, draft.as_ref()?)));
    let pieces = drafts
        .filter(|(_, draft)| !draft.is_gate())
        .flat_map(|(place, draft)| draft.pieces.iter().map(move |it| (place, it)));
    pieces.filter(|(_, piece)| piece.primitive != Primitive::HalfSpace).map(|(place, piece)| {
        let shape = Trial::of_piece(piece);
        Target::new(vec![(place, DAffine3::IDENTITY)], shape, Trial { is_capsule: false, ..shape })
    })
}
