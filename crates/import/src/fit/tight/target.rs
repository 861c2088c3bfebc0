//! One shape that is shot at: the parts that it serves, where it may go, and the shots that pass there.

use glamx::{DAffine3, DQuat, DVec3, Vec3};

use super::entry::Entry;
use super::mirror::Middle;
use super::patch::Patch;
use super::trial::Trial;
use super::views::Views;
use crate::math::{affine, frame_along, widen};

/// The shots of one view that pass near one part.
pub(super) struct Volley {
    pub part: usize,
    pub flight: Vec3,
    pub shots: Vec<Shot>,
}

#[derive(Clone, Copy)]
pub(super) struct Shot {
    /// Its number among the shots of all views.
    pub number: usize,
    pub origin: Vec3,
    /// How far it flies before it enters the target's shape.
    pub entry: f32,
}

/// All its geometry is in the frame of its first part.
pub(super) struct Target {
    /// One part, or two twins, each with the transform from its own frame.
    pub parts: Vec<(usize, DAffine3)>,
    pub shape: Trial,
    pub room: Trial,
    pub volleys: Vec<Volley>,
}

impl Target {
    pub fn new(parts: Vec<(usize, DAffine3)>, shape: Trial, room: Trial) -> Self {
        Self { parts, shape, room, volleys: Vec::new() }
    }

    /// Finds the shots that pass through its room, and keeps about `budget` of them at most.
    pub fn gather_shots(&mut self, views: &Views, budget: usize) {
        let (room, most) = (self.room, budget.div_ceil(views.views.len() * self.parts.len()));
        for (view, &(part, into_target)) in
            views.views.iter().flat_map(|view| self.parts.iter().map(move |it| (view, it)))
        {
            let from_model = into_target * affine(&widen(&view.frames[part])).inverse();
            let into_model = from_model.inverse();
            let corners = room.corners().map(|corner| into_model.transform_point3(corner).as_vec3());
            let flight = from_model.transform_vector3(view.flight().as_dvec3()).as_vec3();
            let into_room = Entry::new(&room, flight);
            let shot = |(number, origin): (usize, Vec3)| {
                let origin = from_model.transform_point3(origin.as_dvec3()).as_vec3();
                into_room.of_one(origin).is_finite().then_some(Shot { number, origin, entry: f32::INFINITY })
            };
            let shots: Vec<_> = view.shots_near(corners).filter_map(shot).collect();
            let kept = shots.iter().copied().step_by(shots.len().div_ceil(most).max(1));
            self.volleys.push(Volley { part, flight, shots: kept.collect() });
        }
        self.reshape(self.shape);
    }

    pub fn reshape(&mut self, shape: Trial) {
        self.shape = shape;
        for volley in &mut self.volleys {
            let entry = Entry::new(&shape, volley.flight);
            volley.shots.iter_mut().for_each(|shot| shot.entry = entry.of_one(shot.origin));
        }
    }
}

/// Shapes to start a search from: capsules along the first frame's axes, and a box along each frame.
///
/// Each comes in two sizes, one by the patch's spread and one by its extent. They are centred on any `middle`.
pub(super) fn starts(patch: &Patch, frames: &[DQuat], middle: Option<Middle>) -> Vec<[Trial; 2]> {
    let along = |frame: DQuat, is_capsule: bool| {
        let around = Trial { is_capsule, ..patch.box_along(frame) };
        // A box's surface reaches about one and a half deviations from its centre, and a tube's ends a little more.
        let half = patch.deviations(frame) * if is_capsule { DVec3::new(1.45, 1.8, 1.45) } else { DVec3::splat(1.4) };
        [Trial { centre: patch.centre.as_vec3(), half: half.as_vec3(), ..around }, around].map(|trial| {
            let centre = middle.map_or(trial.centre, |middle| middle.nearest(trial.centre));
            Trial { centre, ..trial }.squared()
        })
    };
    let axes = [(DVec3::Y, DVec3::X), (DVec3::X, DVec3::Y), (DVec3::Z, DVec3::X)];
    let capsules = axes.map(|(y, x)| along(frame_along(frames[0] * y, frames[0] * x), true));
    capsules.into_iter().chain(frames.iter().map(|&frame| along(frame, false))).collect()
}
