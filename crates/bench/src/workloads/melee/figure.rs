//! The figure that duels: the generated knight, or a model file with its own clips.

use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use hitmask::import::{Clip, Importer};
use hitmask::{NodeId, Pose3, VolumeTree};

use super::knight::{self, Swing};
use crate::scene::{DT, Script};
use crate::{Result, stats};

/// A looping animation of the whole figure.
enum Attack {
    Generated(Swing),
    Imported(Clip),
}

/// Cloning is cheap.
#[derive(Clone)]
pub struct Figure {
    pub(super) tree: VolumeTree,
    /// The node that holds the sword, with the blade along its Y.
    pub(super) hand: NodeId,
    attacks: Rc<[Attack]>,
}

impl Figure {
    pub fn generated() -> Self {
        let (tree, hand, swings) = knight::generate();
        Self { tree, hand, attacks: swings.into_iter().map(Attack::Generated).collect() }
    }

    /// A model with fitted volumes. It plays the clips with `attack` in their names, or all if there are none such.
    pub fn load(path: &Path, hand: &str) -> Result<Self> {
        let model = Importer::new().fit(true).load(path)?;
        let (tree, file) = (model.tree().clone(), path.display());
        let hand =
            tree.find(hand).ok_or_else(|| format!("{file} has no node {hand:?}: name the sword's with --hand"))?;
        let is_attack = |clip: &&Clip| clip.name().to_lowercase().contains("attack");
        let has_attacks = model.clips().iter().any(|clip| is_attack(&clip));
        let clips = model.clips().iter().filter(|clip| !has_attacks || is_attack(clip));
        let attacks: Rc<[Attack]> = clips.cloned().map(Attack::Imported).collect();
        if attacks.is_empty() { Err(format!("{file} has no clips").into()) } else { Ok(Self { tree, hand, attacks }) }
    }

    /// The median milliseconds that it takes to sample the attacks of so many figures for one frame.
    pub fn sampling_ms(&self, count: usize) -> f64 {
        let mut poses = Vec::new();
        stats::median((0..200).map(|frame| {
            let start = Instant::now();
            for figure in 0..count {
                self.sample(figure % self.attack_count(), (frame + figure) as f32 * DT, &mut poses);
                black_box(&poses);
            }
            start.elapsed().as_secs_f64() * 1e3
        }))
    }

    pub fn tree(&self) -> &VolumeTree {
        &self.tree
    }

    /// A script that poses so many of it, each at another point of an attack.
    pub fn animate(self, count: usize) -> Script {
        let (mut time, mut poses) = (0.0, Vec::new());
        Box::new(move |input| {
            time += DT;
            for number in 0..count {
                let attack = number % self.attack_count();
                self.sample(attack, (time + number as f32 * DT) % self.duration(attack).max(DT), &mut poses);
                input.joints.extend_from_slice(&poses);
            }
        })
    }

    pub(super) fn attack_count(&self) -> usize {
        self.attacks.len()
    }

    /// The seconds after which an attack begins again.
    pub(super) fn duration(&self, attack: usize) -> f32 {
        match &self.attacks[attack] {
            Attack::Generated(swing) => swing.duration,
            Attack::Imported(clip) => clip.duration(),
        }
    }

    /// Replaces `poses` with each node's pose relative to its parent, at this time in an attack.
    pub(super) fn sample(&self, attack: usize, time: f32, poses: &mut Vec<Pose3>) {
        match &self.attacks[attack] {
            Attack::Generated(swing) => swing.sample(self.tree.rest_poses(), time, poses),
            Attack::Imported(clip) => clip.sample(time, poses),
        }
    }
}
