//! Plays one file's clips on another file's skeleton.

use std::collections::{HashMap, VecDeque};

use hitmask_physics::Clip;

use super::Model;
use super::baking::Budget;
use crate::error::{ImportError, Problem, ProblemKind, Quoted, Result};
use crate::graph::Track;

/// Skeletons whose sizes differ by more than this factor are taken to be in different units.
const MOST_SIZE_RATIO: f32 = 8.0;

/// Another model's clips, made to pose this one's tree, and the bones that did not match.
#[derive(Clone, Debug)]
pub struct BorrowedClips {
    clips: Vec<Clip>,
    unmatched: Vec<String>,
    unmoved: Vec<String>,
}

impl BorrowedClips {
    /// The clips, in their file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The bones that the clips move, and that the model lacks. Their keys are dropped.
    pub fn unmatched(&self) -> &[String] {
        &self.unmatched
    }

    /// The model's bones that the clips' file lacks. They stay at rest on their parents.
    pub fn unmoved(&self) -> &[String] {
        &self.unmoved
    }
}

impl Model {
    /// Makes the clips of `source` pose this model, matching bones by name. A namespace such as `mixamorig:` may
    /// differ.
    ///
    /// Keys are taken as they are, as an engine takes them, so the two skeletons must be built alike.
    ///
    /// Two files count as being in different units if their bones differ more than eightfold in length.
    ///
    /// # Errors
    ///
    /// If `source` has no clip, no bone matches, or the files are in different units.
    #[doc(alias = "retarget")]
    pub fn borrow_clips(&self, source: &Model) -> Result<BorrowedClips, ImportError> {
        self.borrow(source).map_err(|problem| ImportError::new(&source.file, vec![problem]))
    }

    fn borrow(&self, source: &Model) -> Result<BorrowedClips> {
        let refuse = |message: String| Err(Problem::new(ProblemKind::BadOption, message));
        let targets = matches(source, self);
        let mut is_animated = vec![false; targets.len()];
        source.tracks.iter().flatten().for_each(|track| is_animated[track.node] = true);
        let animated = || (0..targets.len()).filter(|&place| is_animated[place]);
        let Some(first) = animated().next() else { return refuse("it has no clip that moves a bone".to_owned()) };
        if animated().all(|place| targets[place].is_none()) {
            let (example, model) = (Quoted(source.name_at(first)), Quoted(&self.file));
            return refuse(format!("none of the bones that its clips move, such as {example}, is in {model}"));
        }
        let lengths =
            animated().filter_map(|place| Some([source.bone_length(place), self.bone_length(targets[place]?)]));
        let [theirs, ours] = lengths.fold([0.0; 2], |sums, lengths| [sums[0] + lengths[0], sums[1] + lengths[1]]);
        if theirs.min(ours) > 0.0 && theirs.max(ours) > theirs.min(ours) * MOST_SIZE_RATIO {
            let (ratio, model) = (theirs / ours, Quoted(&self.file));
            return refuse(format!(
                "its bones are {ratio:.2} times as long as those of {model}: export both in the same units"
            ));
        }
        let mut budget = Budget::default();
        let rebind = |(clip, tracks): (&Clip, &Vec<Track>)| {
            let tracks = tracks.iter().filter_map(|track| Some(Track { node: targets[track.node]?, ..track.clone() }));
            let labelled = Clip::builder(&self.tree)
                .name(clip.name())
                .duration(clip.duration())
                .extras(clip.extras().clone())
                .attack_windows(clip.attack_windows());
            self.make_clip(labelled, clip.name(), tracks.collect(), &mut budget)
        };
        let mut is_bone: Vec<_> = self.bounds.iter().map(Option::is_some).collect();
        self.meshes.iter().flat_map(|mesh| mesh.joints()).for_each(|joint| is_bone[joint] = true);
        targets.iter().flatten().for_each(|&target| is_bone[target] = false);
        Ok(BorrowedClips {
            clips: source.clips.iter().zip(&source.tracks).map(rebind).collect::<Result<_>>()?,
            unmatched: animated()
                .filter(|&place| targets[place].is_none())
                .map(|place| source.name_at(place).to_owned())
                .collect(),
            unmoved: (0..is_bone.len())
                .filter(|&place| is_bone[place])
                .map(|place| self.name_at(place).to_owned())
                .collect(),
        })
    }

    /// How far a node is from its parent, in the units of its keys.
    fn bone_length(&self, place: usize) -> f32 {
        let link = &self.skeleton.links[place];
        Some((link.parent_stretch.inverse() * link.rest.translation).length())
            .filter(|it| it.is_finite())
            .unwrap_or(0.0)
    }
}

/// For each node of one model, the node of the other that has its name. No node is given out twice.
fn matches(from: &Model, to: &Model) -> Vec<Option<usize>> {
    let mut targets = vec![None; from.ids.len()];
    let mut is_taken = vec![false; to.ids.len()];
    // The surest matches go first. A mesh often has the name of a bone, so it matches a mesh if it can.
    for (with_namespace, with_mesh) in [(true, true), (false, true), (false, false)] {
        let mut free = HashMap::<_, VecDeque<usize>>::new();
        for (place, key) in keys(to, with_namespace, with_mesh).enumerate().filter(|(place, _)| !is_taken[*place]) {
            free.entry(key).or_default().push_back(place);
        }
        for (target, key) in
            targets.iter_mut().zip(keys(from, with_namespace, with_mesh)).filter(|(it, _)| it.is_none())
        {
            *target = free.get_mut(&key).and_then(VecDeque::pop_front);
            if let Some(place) = *target {
                is_taken[place] = true;
            }
        }
    }
    targets
}

/// What must be equal for two nodes to match: the name, and whether they have a mesh.
fn keys(model: &Model, with_namespace: bool, with_mesh: bool) -> impl Iterator<Item = (&str, bool)> {
    (0..model.ids.len()).map(move |place| {
        let name = model.name_at(place);
        let bare = name.rsplit_once(':').map_or(name, |(_, bare)| bare);
        (if with_namespace { name } else { bare }, with_mesh && model.mesh_at(place).is_some())
    })
}
