//! The figure that duels: the generated knight, or a model file with its own clips.

use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use hitmask::import::{Fit, Importer};
use hitmask::{Clip, NodeId, Pose3, VolumeTree};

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
    /// What it plays as moves.
    slashes: Rc<[Clip]>,
}

impl Figure {
    pub fn generated() -> Self {
        let (tree, hand, swings) = knight::generate();
        let slashes = swings.iter().map(|swing| swing.as_clip(&tree)).collect();
        Self { tree, hand, attacks: swings.into_iter().map(Attack::Generated).collect(), slashes }
    }

    /// A model with fitted volumes. It plays the clips with `attack` in their names, or all if there are none such.
    ///
    /// As a move it plays the clip named `slash`, or by default its first attack that is `horizontal`, or its first.
    pub fn load(path: &Path, hand: &str, slash: Option<&str>) -> Result<Self> {
        let model = Importer::new().fit(Fit::new()).load(path)?;
        let (tree, file) = (model.tree().clone(), path.display());
        let hand =
            tree.find(hand).ok_or_else(|| format!("{file} has no node {hand:?}: name the sword's with --hand"))?;
        let attacks = those_named("attack", model.clips());
        let slash = match slash {
            Some(name) => model.clip(name).cloned().ok_or_else(|| format!("{file} has no clip {name:?}"))?,
            None => {
                those_named("horizontal", &attacks).first().cloned().ok_or_else(|| format!("{file} has no clips"))?
            }
        };
        Ok(Self { tree, hand, attacks: attacks.into_iter().map(Attack::Imported).collect(), slashes: [slash].into() })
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

    pub(super) fn slashes(&self) -> &[Clip] {
        &self.slashes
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

/// The clips with this word in their names, or all of them if there are none such.
fn those_named(word: &str, clips: &[Clip]) -> Vec<Clip> {
    let named: Vec<Clip> = clips.iter().filter(|clip| clip.name().to_lowercase().contains(word)).cloned().collect();
    if named.is_empty() { clips.to_vec() } else { named }
}
