//! Judges a fit by shots from eight sides, with the world's own rays against the volumes and against the real skin.

use super::*;

/// Shots across one view.
const ACROSS: u8 = 100;

#[derive(Debug)]
pub struct Score {
    /// The share of hits on volumes that miss the skin.
    pub air: f32,
    /// The share of shots at the skin that hit no volume.
    pub missed: f32,
    /// The share of shots at the head that report it, and of reported head hits that are not on it.
    pub head_kept: f32,
    pub false_head: f32,
}

impl Score {
    /// The head's skin is taken to be the triangles that move when the bone called "head" does.
    pub fn of(model: &Model, poses: &[Pose3]) -> Self {
        let poses = if poses.is_empty() { model.tree().rest_poses() } else { poses };
        let (tree, frames) = (model.tree(), model.frames(poses));
        let head = tree
            .parts()
            .map(|(node, ..)| node)
            .find(|&node| tree.name(node).unwrap().to_lowercase().contains("head"))
            .unwrap();
        let in_head = |node| std::iter::successors(Some(node), |&node| tree.parent(node)).any(|node| node == head);
        let lifted: Vec<_> = tree
            .nodes()
            .zip(&frames)
            .map(|(node, frame)| if in_head(node) { Pose3::from_translation(Vec3::Y) * *frame } else { *frame })
            .collect();
        let mut surfaces = [Vec::new(), Vec::new()];
        for mesh in model.meshes().iter().filter(|mesh| mesh.is_skinned()) {
            let vertices: Vec<_> = mesh.vertices(&frames).zip(mesh.vertices(&lifted)).collect();
            for corners in mesh.triangles().iter().map(|triangle| triangle.map(|index| vertices[index as usize])) {
                let is_head = corners.iter().filter(|(at, lifted)| lifted.y - at.y > 0.5).count() >= 2;
                surfaces[usize::from(is_head)].extend(corners.map(|(at, _)| at));
            }
        }
        let (min, max) =
            surfaces.iter().flatten().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        let mut skin = HitWorld::inline();
        let [_, head_actor] = surfaces.map(|corners| {
            let triangles: Vec<_> = (0..corners.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
            skin.spawn(Actor::fixed().volume(Volume::new(Shape::mesh(corners, triangles), MODEL))).unwrap()
        });
        let (volumes, span) = (Target::posed(model, poses).0, min.distance(max) * 1.15);
        let offsets = || (0..ACROSS).map(|step| ((f32::from(step) + 0.5) / f32::from(ACROSS) - 0.5) * span);
        // For each shot, whether it meets the head, first on the skin and then on the volumes. `None` for a miss.
        let mut shots: Vec<[Option<bool>; 2]> = Vec::new();
        for turn in
            (0..8_u8).map(|side| hitmask_physics::Quat::from_rotation_y(f32::from(side) * std::f32::consts::FRAC_PI_4))
        {
            for (x, y) in offsets().flat_map(|x| offsets().map(move |y| (x, y))) {
                let ray =
                    Query::ray(min.midpoint(max) + turn * Vec3::new(x, y, -span), turn * Vec3::Z, 2.0 * span, MODEL);
                let real = skin.query(&ray).unwrap().first().map(|hit| hit.side.actor() == head_actor);
                let reported = volumes
                    .query(&ray)
                    .unwrap()
                    .first()
                    .map(|hit| hit.side.parts().iter().next().is_some_and(|part| in_head(part.node)));
                shots.push([real, reported]);
            }
        }
        let share = |among: fn(&[Option<bool>; 2]) -> bool, test: fn(&[Option<bool>; 2]) -> bool| {
            shots.iter().filter(|shot| among(shot) && test(shot)).count() as f32
                / shots.iter().filter(|shot| among(shot)).count() as f32
        };
        Self {
            air: share(|[_, reported]| reported.is_some(), |[real, _]| real.is_none()),
            missed: share(|[real, _]| real.is_some(), |[_, reported]| reported.is_none()),
            head_kept: share(|[real, _]| *real == Some(true), |[_, reported]| *reported == Some(true)),
            false_head: share(|[_, reported]| *reported == Some(true), |[real, _]| *real != Some(true)),
        }
    }
}
