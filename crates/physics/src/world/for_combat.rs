//! What `Combat` needs of the world. None of it is part of the public API.

use glamx::{Pose3, Vec3};

use super::HitWorld;
use crate::edit::VolumeEdit;
use crate::error::Result;
use crate::geometry::{Impact, Path, Sweep, VolumePath, VolumeShape};
use crate::handle::{ActorId, NodeId, VolumeId};
use crate::model::{Part, Shape};
use crate::poses::{Bones, Track};
use crate::query::{QueryHit, recall_hit};
use crate::state::State;
use crate::strokes::{StepPlan, Strokes};

#[doc(hidden)]
impl HitWorld {
    /// Hashes of the steps so far, without the last and with it, by which `Combat` tells that it has seen other steps.
    pub fn fingerprints(&self) -> [u64; 2] {
        self.state.fingerprints
    }

    /// A number, and all that was removed since a call that gave the number before it.
    pub fn removals(&self) -> (u64, impl Iterator<Item = ActorId>, impl Iterator<Item = VolumeId>) {
        self.state.store.removals()
    }

    /// Replaces the plan for the coming step. It poses the trees, and makes the volumes of its strokes swept.
    pub fn plan_step(&mut self, mut plan: StepPlan) -> Result<()> {
        for (volume, _, poses) in &mut plan.keys {
            Bones::make_fit(self.find_tree(*volume)?, poses)?;
        }
        plan.strokes.iter().try_for_each(|stroke| self.state.store.find_volume(stroke.volume).map(drop))?;

        let state = &mut self.state;
        state.planned.clear();
        for (volume, fraction, poses) in &plan.keys {
            match fraction {
                0.0 => state.teleport_tree(volume.slot, poses),
                1.0 => state.poses.put_bones(&state.store, volume.slot, poses),
                _ => state.planned.keys.add(volume.slot, *fraction, poses),
            }
        }
        state.planned.keys.finish();
        for stroke in &plan.strokes {
            if !state.store.volume(stroke.volume.slot).is_swept() {
                state.edit_volume(stroke.volume.slot, VolumeEdit::Swept(true));
            }
        }
        state.planned.strokes = plan.strokes;
        Ok(())
    }

    /// What the last step's strokes found.
    pub fn strokes(&self) -> &Strokes {
        self.scratch.strokes()
    }

    /// How a volume met another, or one node of that, at this fraction of the last step.
    pub fn impact(&self, volumes: [VolumeId; 2], node: Option<NodeId>, fraction: f32) -> Option<Impact> {
        self.scratch.last_step().impact(self.state.view(), volumes, node, fraction)
    }

    /// How a query met the volume that it hit, or one part of that, as the volume stood then.
    pub fn impact_of(&self, hit: &QueryHit, part: Option<Part<'_>>) -> Option<Impact> {
        let (State { store, poses, history, .. }, mut track) = (&self.state, Track::default());
        let (volume, fraction) = (hit.side.volume(), part.map_or(hit.fraction, |part| part.fraction));
        if hit.is_past() {
            recall_hit(history, hit, fraction, &mut track)?;
        } else {
            store.find_volume(volume).ok()?;
            poses.standing_track(store, volume.slot, &mut track);
        }
        let (shape, place) = (&Shape::sphere(0.0), Pose3::from_translation(hit.point_at(fraction)));
        let point = VolumePath { shape: VolumeShape::Plain(shape), path: Path::new(Sweep::still(&place)) };
        track.impact_of(&point, part.map(|part| part.node), 1.0, 0.0)
    }

    /// The middle of a box around a volume, now.
    pub fn middle_of(&self, volume: VolumeId) -> Option<Vec3> {
        let bounds =
            self.volume(volume).and_then(|_| self.state.poses.at_end(&self.state.store, volume.slot).bounds())?;
        Some((bounds.min / 2.0 + bounds.max / 2.0).into())
    }

    /// The top of an actor's chain of owners.
    pub fn root_owner(&self, actor: ActorId) -> Option<ActorId> {
        self.contains(actor).then(|| self.state.store.root_owner(actor.slot))
    }
}
