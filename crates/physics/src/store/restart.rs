//! Where a restarted volume sweeps from.
//!
//! An attached actor's pose is the product of a chain of links: its topmost carrier's pose, bones
//! and offsets. A restart keeps a start for each link, so that a held sword still follows the arm's arc.

use glamx::Pose3;

use super::sweep::WithMotion;
use super::{ActorFlags, Store};
use crate::geometry::Motion;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    StartOfStep,
    Now,
}

impl Store {
    /// Has the coming step sweep a volume from where it is with its actor at `from`.
    pub fn restart(&mut self, volume: u32, from: Pose3) {
        let actor = self.volume(volume).actor;
        // The game may pose the carriers for the swing's start and then restart, or move them to its end first.
        let miss = |links: &[Pose3]| {
            let pose = product(links);
            pose.translation.distance(from.translation) + 1.0 - pose.rotation.dot(from.rotation).abs()
        };
        let (now, earlier) = (self.links(actor, Moment::Now), self.links(actor, Moment::StartOfStep));
        let mut links = if miss(&earlier) < miss(&now) { earlier } else { now };
        links.pop();
        links.push(product(&links).inv_mul(&from));
        self.edit_volume(volume).restart(links);
    }

    /// Where an actor's sweep starts.
    pub fn start_pose(&self, actor: u32) -> Pose3 {
        product(&self.links(actor, Moment::StartOfStep))
    }

    pub(super) fn restarted_motion(&self, actor: u32, from: &[Pose3], with: &mut WithMotion<'_>) {
        if let ([from], None) = (from, self.actor(actor).attachment()) {
            return self.free_motion(actor, from, with);
        }
        let (to, top) = (self.links(actor, Moment::Now), self.carriers(actor).last().unwrap_or(actor));
        if to.len() == from.len() {
            self.free_motion(top, &from[0], &mut |base| along(base, &from[1..], &to[1..], with));
        } else {
            // It has changed hands since.
            with(&Motion::between(&product(from), &self.actor(actor).pose));
        }
    }

    /// The chain from the topmost carrier down to the actor.
    fn links(&self, actor: u32, moment: Moment) -> Vec<Pose3> {
        let row = self.actor(actor);
        let Some(held) = row.attachment() else {
            return vec![if moment == Moment::Now { row.pose } else { row.start }];
        };
        let moment = if row.flags.contains(ActorFlags::PICKED_UP) { Moment::Now } else { moment };
        let has_moved = |actor: u32| moment == Moment::StartOfStep && !self.is_frozen(actor);
        let mut links = self.links(held.carrier, moment);
        if let Some((volume, node)) = held.node
            && let Some(tree) = self.volume(volume).tree()
        {
            let (volume, moved) = (self.volume(volume), has_moved(held.carrier));
            links.push(if moved { volume.start_offset() } else { volume.offset });
            let (first_bone, poses) = (links.len(), if moved { tree.start_poses() } else { &tree.poses });
            links.extend(
                std::iter::successors(Some(node), |&node| tree.tree.parent(node)).map(|node| poses[node.index()]),
            );
            links[first_bone..].reverse();
        }
        links.push(if has_moved(actor) { held.start_offset } else { held.offset });
        links
    }
}

fn product(links: &[Pose3]) -> Pose3 {
    let pose = links.iter().copied().reduce(|pose, link| pose * link).unwrap_or_default();
    Pose3::from_parts(pose.translation, pose.rotation.normalize())
}

fn along(base: &Motion<'_>, from: &[Pose3], to: &[Pose3], with: &mut WithMotion<'_>) {
    match (from, to) {
        ([start, from @ ..], [end, to @ ..]) => along(&base.child(&Motion::between(start, end)), from, to, with),
        _ => with(base),
    }
}
