//! Help with debugging: lines to draw, counts, and why two things do not touch.

use glamx::{Pose3, Vec3};

use super::{Arena, HitWorld};
use crate::error::{Error, Result};
use crate::event::{Event, Side};
use crate::geometry::{PosedTree, VolumeShape};
use crate::group::Groups;
use crate::handle::{ActorId, NodeId, VolumeId, Weapon};
use crate::model::{Parts, Shape};
use crate::narrow::{Explanation, explain};
use crate::state::State;
use crate::store::VolumeRow;
use crate::tracks::{Segment, Track};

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

    /// Why two actors or volumes touch or do not. Of an actor's volumes, it answers for the closest to touching.
    ///
    /// # Errors
    ///
    /// If either has been removed.
    pub fn explain(&self, a: impl Into<Weapon>, b: impl Into<Weapon>) -> Result<Explanation> {
        let volumes_of = |side: Weapon| {
            let actor = self.actor_of_weapon(side)?;
            let all = self.volumes(actor).filter(|&volume| side == actor.into() || side == volume.into());
            Ok::<_, Error>((actor, all.map(|volume| volume.slot).collect::<Vec<_>>()))
        };
        let ((a, mine), (b, theirs)) = (volumes_of(a.into())?, volumes_of(b.into())?);
        let pairs = mine.iter().flat_map(|&mine| theirs.iter().map(move |&theirs| [mine, theirs]));
        let answers = pairs.map(|pair| explain(self.state.view(), &self.state.broad, &self.state.touches, pair));
        let nearest = answers.reduce(|best, next| if next.remoteness() < best.remoteness() { next } else { best });
        Ok(nearest.unwrap_or(Explanation::NoVolume(if mine.is_empty() { a } else { b })))
    }

    /// Calls `draw` with each line of a wire drawing of every volume.
    pub fn debug_lines(&self, mut draw: impl FnMut(&DebugLine)) {
        self.draw_volumes(|_| true, &mut draw);
    }

    pub(super) fn draw_volumes(&self, keep: impl Fn(&VolumeRow) -> bool, draw: &mut dyn FnMut(&DebugLine)) {
        let State { store, poses, touches, .. } = &self.state;
        for volume in store.actors().flat_map(|actor| store.living_volumes(actor)).filter(|&it| keep(store.volume(it)))
        {
            let (row, side) = (store.volume(volume), &store.side(volume, Parts::default()));
            let touching: Vec<&Side> =
                touches.of(row.actor()).map(|touch| touch.mine()).filter(|it| it.volume == side.volume).collect();
            let track = poses.at_end(store, volume);
            Drawn {
                side,
                track: &track,
                fraction: 1.0,
                is_solid: row.is_solid(),
                is_active: row.is_active(),
                touching: &touching,
            }
            .draw(draw);
        }
    }
}

/// A volume that is to be drawn.
pub(super) struct Drawn<'a, 't> {
    pub side: &'a Side,
    /// It is drawn as it is at this fraction of its track.
    pub track: &'a Track<'t>,
    pub fraction: f32,
    pub is_solid: bool,
    pub is_active: bool,
    /// Its sides of its touches.
    pub touching: &'a [&'a Side],
}

impl Drawn<'_, '_> {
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
        let mut segment = Segment::new(self.track);
        let origin = segment.cut([self.fraction; 2]).pose_bones(None).frame().end();
        match segment.shape(None) {
            VolumeShape::Plain(shape) => outline(shape, origin, None, false, false),
            VolumeShape::Tree(PosedTree { tree, off, end: bones, sizes, .. }) => {
                let (gates, parts) = (tree.gates().map(|item| (item, true)), tree.parts().map(|item| (item, false)));
                for ((node, offset, shape), gate) in gates.chain(parts) {
                    let Some(size) = sizes.map_or(Some(Vec3::ONE), |sizes| sizes.of(node)) else { continue };
                    let (offset, shape) =
                        &if size == Vec3::ONE { (*offset, shape.clone()) } else { shape.on_node_of_size(offset, size) };
                    let within = tree.with_ancestors(node).fold(*offset, |pose, above| bones[above.index()] * pose);
                    outline(shape, origin * within, Some(node), gate, off.contains(&node));
                }
            }
        }
    }
}
