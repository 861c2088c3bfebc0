//! Help with debugging: lines to draw, counts, and why two things do not touch.

use glamx::{Pose3, Vec3};

use super::HitWorld;
use crate::error::Result;
use crate::event::{Event, Side};
use crate::geometry::{PosedTree, VolumeShape, product};
use crate::group::Groups;
use crate::handle::{ActorId, NodeId, VolumeId};
use crate::model::{Parts, Shape};
use crate::narrow::{Explanation, explain};
use crate::poses::Track;
use crate::state::State;
use crate::store::VolumeRow;

/// What a volume, or a part of a tree, is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VolumeState {
    /// It is disabled, or is a part that is switched off.
    Disabled,
    /// It touches nothing.
    Clear,
    /// It was touching at the end of the last step.
    Touching,
}

/// One line of a wire drawing of the world, and what it belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end, in the world.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// The actor.
    pub actor: ActorId,
    /// The volume.
    pub volume: VolumeId,
    /// The node, where the volume is a tree.
    pub node: Option<NodeId>,
    /// The volume's groups.
    pub groups: Groups,
    /// What the volume or the part is doing.
    pub state: VolumeState,
    /// Whether the volume blocks.
    pub solid: bool,
    /// Whether this is a tree's gate, which is never hit itself.
    pub gate: bool,
}

/// What the world holds, and what its last step did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepStats {
    /// Actors in the world.
    pub actors: usize,
    /// Volumes in the world.
    pub volumes: usize,
    /// Touches at the end of the step.
    pub touches: usize,
    /// Active volumes that had moved or changed. The rest cost nothing.
    pub changed_volumes: usize,
    /// Pairs whose shapes were tested.
    pub tests: usize,
    /// `Found` events.
    pub found: usize,
    /// `Lost` events.
    pub lost: usize,
}

impl HitWorld {
    /// The counts for the last step.
    pub fn stats(&self) -> StepStats {
        let (actors, volumes) = self.state.store.counts();
        let found = self.events().iter().filter_map(Event::found).count();
        let (changed_volumes, tests) = self.scratch.counts();
        StepStats {
            actors,
            volumes,
            touches: self.state.touches.len(),
            changed_volumes,
            tests,
            found,
            lost: self.events().len() - found,
        }
    }

    /// Why two actors touch or do not. Of their pairs of volumes, it answers for the one that is closest to touching.
    ///
    /// # Errors
    ///
    /// If either has been removed.
    pub fn explain(&self, a: ActorId, b: ActorId) -> Result<Explanation> {
        let State { store, touches, .. } = &self.state;
        store.find_actor(a).and(store.find_actor(b))?;
        let pairs = store
            .living_volumes(a.slot)
            .flat_map(|mine| store.living_volumes(b.slot).map(move |theirs| [mine, theirs]));
        let answers = pairs.map(|pair| explain(self.state.view(), touches, pair));
        let nearest = answers.reduce(|best, next| if next.remoteness() < best.remoteness() { next } else { best });
        Ok(nearest.unwrap_or_else(|| Explanation::NoVolume(if self.volumes(a).next().is_none() { a } else { b })))
    }

    /// Why two volumes touch or do not.
    ///
    /// # Errors
    ///
    /// If either has been removed.
    pub fn explain_volumes(&self, a: VolumeId, b: VolumeId) -> Result<Explanation> {
        let State { store, touches, .. } = &self.state;
        store.find_volume(a).and(store.find_volume(b))?;
        Ok(explain(self.state.view(), touches, [a.slot, b.slot]))
    }

    /// Calls `draw` with each line of a wire drawing of every volume.
    pub fn debug_lines(&self, mut draw: impl FnMut(&DebugLine)) {
        self.draw_volumes(|_| true, &mut draw);
    }

    pub(super) fn draw_volumes(&self, keep: impl Fn(&VolumeRow) -> bool, draw: &mut dyn FnMut(&DebugLine)) {
        let (State { store, poses, touches, .. }, mut track) = (&self.state, Track::default());
        for volume in store.actors().flat_map(|actor| store.living_volumes(actor)).filter(|&it| keep(store.volume(it)))
        {
            let (row, side) = (store.volume(volume), &store.side(volume, Parts::default()));
            let touching: Vec<&Side> =
                touches.of(row.actor()).map(|touch| touch.mine()).filter(|it| it.volume == side.volume).collect();
            poses.standing_track(store, volume, &mut track);
            Drawn { side, track: &track, is_solid: row.is_solid(), is_active: row.is_active(), touching: &touching }
                .draw(draw);
        }
    }
}

/// A volume that is to be drawn.
pub(super) struct Drawn<'a> {
    pub side: &'a Side,
    /// It stands still.
    pub track: &'a Track,
    pub is_solid: bool,
    pub is_active: bool,
    /// Its sides of its touches.
    pub touching: &'a [&'a Side],
}

impl Drawn<'_> {
    pub fn draw(&self, draw: &mut dyn FnMut(&DebugLine)) {
        let (&Side { actor, volume, groups, .. }, solid) = (self.side, self.is_solid);
        let mut outline = |shape: &Shape, pose: Pose3, node: Option<NodeId>, gate: bool, off: bool| {
            let is_hit = |side: &&Side| gate || node.is_none_or(|node| side.parts.iter().any(|part| part.node == node));
            let state = if off || !self.is_active {
                VolumeState::Disabled
            } else if self.touching.iter().any(is_hit) {
                VolumeState::Touching
            } else {
                VolumeState::Clear
            };
            shape.outline(&pose, |from, to| {
                draw(&DebugLine { from, to, actor, volume, node, groups, state, solid, gate })
            });
        };
        let origin = product(self.track.links().iter().map(|[_, end]| end));
        match self.track.volume_shape() {
            VolumeShape::Plain(shape) => outline(shape, origin, None, false, false),
            VolumeShape::Tree(PosedTree { tree, off, end: bones, .. }) => {
                let (gates, parts) = (tree.gates().map(|item| (item, true)), tree.parts().map(|item| (item, false)));
                for ((node, offset, shape), gate) in gates.chain(parts) {
                    let within = tree.with_ancestors(node).fold(*offset, |pose, above| bones[above.index()] * pose);
                    outline(shape, origin * within, Some(node), gate, off.contains(&node));
                }
            }
        }
    }
}
