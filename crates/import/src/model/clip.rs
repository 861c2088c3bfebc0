//! Turns a file's tracks into the clips that the world plays, whose keys are joined by lines and shortest arcs.

use glamx::{Quat, Vec3, Vec4};
use hitmask_physics::{Clip, ClipBuilder};

use super::Model;
use super::baking::{Budget, Keyed, bake};
use super::skeleton::Placed;
use crate::error::{Problem, Quoted, Result};
use crate::graph::{Interpolation, Property, SceneClip, Track};
use crate::layout::Layout;
use crate::rig::check_reach;

/// The graph's clips, made to pose the model, and the tracks of each. Their nodes are places in the model's tree.
pub(crate) fn make_clips(layout: &Layout, model: &Model) -> Result<(Vec<Clip>, Vec<Vec<Track>>)> {
    let mut budget = Budget::default();
    let make = |clip: &SceneClip| {
        // Exporters key the scale of every bone, and most of those keys change nothing.
        let matters =
            |track: &&Track| track.property != Property::Scale || track.leaves_rest(&layout.graph.nodes[track.node]);
        let placed = clip
            .tracks
            .iter()
            .filter(matters)
            .filter_map(|it| Some(Track { node: layout.places[it.node]?, ..it.clone() }));
        let tracks: Vec<Track> = placed.collect();
        let labelled = Clip::builder(&model.tree)
            .name(&clip.name)
            .duration(clip.duration().max(0.0))
            .extras(clip.extras.clone())
            .attack_windows(&clip.attack_windows[..]);
        Ok((model.make_clip(labelled, &clip.name, tracks.clone(), &mut budget)?, tracks))
    };
    layout.graph.clips.iter().map(make).collect()
}

impl Model {
    /// Adds tracks to a clip that is labelled, and builds it.
    pub(super) fn make_clip(
        &self,
        mut clip: ClipBuilder,
        name: &str,
        mut tracks: Vec<Track>,
        budget: &mut Budget,
    ) -> Result<Clip> {
        // Of two tracks for one property, the later counts.
        tracks.reverse();
        tracks.sort_by_key(|track| (track.node, track.property as u8));
        tracks.dedup_by_key(|track| (track.node, track.property));
        let (links, is_deformed) = (&self.skeleton.links, self.skeleton.deformed_by(&tracks));
        for track in &tracks {
            let (node, link) = (self.ids[track.node], &links[track.node]);
            if track.property == Property::Translation {
                let lengths = track.keys().map(|key| link.position(key.truncate()).as_dvec3().length());
                let checked = check_reach(lengths, &format!("its position in clip {}", Quoted(name)));
                checked.map_err(|problem| problem.in_node(self.name_at(track.node)))?;
            }
            clip = match track.property {
                _ if is_deformed[track.node] => clip,
                Property::Translation => clip.keys(node, keys_of(track, |it| link.position(it.truncate()), budget)?),
                Property::Rotation => {
                    clip.keys(node, keys_of(track, |it| link.rotation(Quat::from_vec4(it.normalize())), budget)?)
                }
                Property::Scale => clip,
            };
        }

        let deformed: Vec<usize> = (0..links.len()).filter(|&place| is_deformed[place]).collect();
        if !deformed.is_empty() {
            budget.spend(tracks.iter().map(|track| track.times.len()).sum())?;
            let mut times: Vec<f32> = tracks.iter().flat_map(|track| track.times.iter().copied()).collect();
            times.sort_unstable_by(f32::total_cmp);
            times.dedup();
            let sample = |time: f32| {
                let all = self.skeleton.sample(&tracks, time);
                deformed.iter().map(|&place| all[place]).collect::<Vec<Placed>>()
            };
            let keys = bake(&times, sample, links.len(), budget)?;
            for (number, &place) in deformed.iter().enumerate() {
                clip = clip.keys(self.ids[place], keys.iter().map(|(time, all)| (*time, all[number].pose)));
                clip = clip.sizes(self.ids[place], keys.iter().map(|(time, all)| (*time, all[number].size)));
            }
        }
        clip.build().map_err(|cause| Problem::malformed(format!("clip {}: {cause}", Quoted(name))))
    }
}

/// Keys that follow one track when they are joined by lines or shortest arcs.
fn keys_of<T: Keyed + Copy>(track: &Track, convert: impl Fn(Vec4) -> T, budget: &mut Budget) -> Result<Vec<(f32, T)>> {
    if let Some(value) = track.constant() {
        return Ok(vec![(0.0, convert(value))]);
    }
    budget.spend(track.times.len())?;
    let keys = track.times.iter().copied().zip(track.keys().map(&convert));
    Ok(match track.interpolation {
        Interpolation::Linear => keys.collect(),
        Interpolation::Step => {
            let keys: Vec<(f32, T)> = keys.collect();
            let cuts = keys.array_windows().flat_map(|&[(_, before), (time, after)]| [(time, before), (time, after)]);
            keys[..1].iter().copied().chain(cuts).collect()
        }
        Interpolation::Cubic => bake(&track.times, |time| convert(track.sample(time)), 1, budget)?,
    })
}

impl Keyed for Vec3 {
    fn miss(&self, from: &Self, to: &Self, share: f32) -> f32 {
        self.distance(from.lerp(*to, share))
    }
}

impl Keyed for Quat {
    fn miss(&self, from: &Self, to: &Self, share: f32) -> f32 {
        let between = crate::math::slerp(*from, *to, share);
        2.0 * (*self - between).length().min((*self + between).length())
    }
}

impl Keyed for Vec<Placed> {
    fn miss(&self, from: &Self, to: &Self, share: f32) -> f32 {
        let of_node = |((it, from), to): ((&Placed, &Placed), &Placed)| {
            let position = it.pose.translation.miss(&from.pose.translation, &to.pose.translation, share);
            let rotation = it.pose.rotation.miss(&from.pose.rotation, &to.pose.rotation, share);
            position.max(rotation).max(it.size.miss(&from.size, &to.size, share) / 10.0)
        };
        self.iter().zip(from).zip(to).map(of_node).fold(0.0, f32::max)
    }
}
