//! Triggers made by hand from a peer's scene queries.
//!
//! Only one side of the reported pairs is indexed. Each volume of the other side asks the index every frame, and the
//! answer is compared with its last. So no pair within a side is ever looked at, which is what sinks the peers'
//! sensors in a swarm, and it is the only way in which they can sweep.

use hitmask::{Groups, Pose3, Vec3};
use smallvec::SmallVec;

use super::masks::{Masks, Tag};
use super::{Engine, Outcome};
use crate::Result;
use crate::scene::{Input, Scene, VolumeSpec};

/// A volume, as of this frame.
pub struct Placed {
    pub pose: Pose3,
    /// How far it has moved in this frame. It is kept only where something is swept, and nothing there turns.
    pub travel: Vec3,
    /// Its place among the volumes of all the kits.
    pub shape: usize,
    tag: Tag,
    present: bool,
}

/// A kit's volume, with the groups that it is reported with.
pub struct Prototype {
    pub spec: VolumeSpec,
    pub partners: Groups,
    asks: bool,
}

/// A peer's spatial index and geometric tests. Volumes are named by their places in a list of [`Placed`].
pub trait Index {
    fn new(shapes: &[Prototype]) -> Self;

    /// Adds a volume. They come in order, though only those that are indexed come.
    fn add(&mut self, id: u32, volume: &Placed);

    fn set_pose(&mut self, id: u32, pose: &Pose3);

    /// Readies the index for queries, after the frame's moves.
    fn commit(&mut self);

    /// Lists the partners that overlap the asker.
    fn overlapping(&mut self, asker: &Placed, found: &mut Vec<u32>);

    /// Lists at least the partners that are within `slack` of the asker's path.
    fn near_path(&mut self, asker: &Placed, slack: f32, found: &mut Vec<u32>);

    /// Whether the two meet in this frame, as both move.
    fn meet(&self, asker: &Placed, other: &Placed) -> bool;

    /// Whether the two overlap at the end of this frame.
    fn overlap(&self, asker: &Placed, other: &Placed) -> bool;
}

pub struct ByQueries<I> {
    index: I,
    shapes: Vec<Prototype>,
    volumes: Vec<Placed>,
    /// Where each actor's volumes start, and last where they all end.
    starts: Vec<usize>,
    /// Each volume that asks, and what it touches, in order.
    askers: Vec<(usize, SmallVec<[u32; 4]>)>,
    sweeps: bool,
    /// The furthest that an indexed volume has moved in this frame.
    slack: f32,
    answer: Vec<u32>,
    masks: Masks,
}

impl<I: Index> ByQueries<I> {
    pub fn new(scene: &Scene) -> Self {
        let (mut shapes, mut first_shapes) = (Vec::new(), Vec::new());
        for kit in &scene.kits {
            first_shapes.push(shapes.len());
            shapes.extend(kit.volumes.iter().map(|spec| Prototype {
                spec: spec.clone(),
                partners: scene.partners(spec.group),
                asks: scene.askers.contains(spec.group),
            }));
        }
        let (mut index, mut volumes, mut starts, mut askers) = (I::new(&shapes), Vec::new(), vec![0], Vec::new());
        for actor in &scene.actors {
            for (shape, spec) in (first_shapes[actor.kit]..).zip(&scene.kits[actor.kit].volumes) {
                let (pose, tag) = (spec.pose(&actor.pose), Tag::new(actor.whole, spec.group));
                let volume = Placed { pose, travel: Vec3::ZERO, shape, tag, present: actor.present };
                if shapes[shape].asks {
                    askers.push((volumes.len(), SmallVec::new()));
                } else {
                    assert!(actor.present, "only askers come and go");
                    index.add(volumes.len() as u32, &volume);
                }
                volumes.push(volume);
            }
            starts.push(volumes.len());
        }
        let sweeps = shapes.iter().any(|shape| shape.spec.swept);
        Self {
            index,
            shapes,
            volumes,
            starts,
            askers,
            sweeps,
            slack: 0.0,
            answer: Vec::new(),
            masks: Masks::new(scene),
        }
    }

    fn place(&mut self, actor: usize, pose: &Pose3) {
        for id in self.starts[actor]..self.starts[actor + 1] {
            let volume = &mut self.volumes[id];
            let shape = &self.shapes[volume.shape];
            let pose = shape.spec.pose(pose);
            if self.sweeps && volume.present {
                volume.travel = pose.translation - volume.pose.translation;
            }
            (volume.pose, volume.present) = (pose, true);
            if !shape.asks {
                self.slack = self.slack.max(volume.travel.length());
                self.index.set_pose(id as u32, &pose);
            }
        }
    }

    fn ask(&mut self) {
        let Self { index, volumes, answer, masks, .. } = self;
        for (asker, touches) in &mut self.askers {
            let asker = &volumes[*asker];
            let mut note = |other: u32, found| masks.note(asker.tag, volumes[other as usize].tag, found);
            answer.clear();
            if asker.present && self.sweeps {
                index.near_path(asker, self.slack, answer);
                answer.retain(|&id| {
                    let (other, held) = (&volumes[id as usize], touches.contains(&id));
                    let met = !held && index.meet(asker, other);
                    let lasts = (held || met) && index.overlap(asker, other);
                    if met && !lasts {
                        note(id, true);
                        note(id, false);
                    }
                    lasts
                });
            } else if asker.present {
                index.overlapping(asker, answer);
            }
            answer.sort_unstable();
            if answer[..] != touches[..] {
                answer.iter().filter(|id| touches.binary_search(id).is_err()).for_each(|&id| note(id, true));
                touches.iter().filter(|id| answer.binary_search(id).is_err()).for_each(|&id| note(id, false));
                touches.clear();
                touches.extend_from_slice(answer);
            }
        }
    }
}

impl<I: Index> Engine for ByQueries<I> {
    fn frame(&mut self, input: &Input) -> Result<()> {
        self.slack = 0.0;
        input.spawns.iter().for_each(|(actor, pose)| self.place(*actor, pose));
        for &actor in &input.removals {
            self.volumes[self.starts[actor]..self.starts[actor + 1]].iter_mut().for_each(|gone| gone.present = false);
        }
        input.moves().for_each(|(actor, pose)| self.place(actor, pose));
        self.index.commit();
        self.ask();
        self.masks.deliver();
        Ok(())
    }

    fn read(&mut self) -> Outcome {
        self.masks.read()
    }
}
