//! Reads glTF animations as clips.

use gltf::json::animation::{self, Sampler};
use gltf::json::validation::Checked;

use super::accessors::Accessors;
use super::document::{Animation, Document, Target, entry};
use super::extras;
use super::hierarchy::Hierarchy;
use crate::error::{Problem, Quoted, Result};
use crate::graph::{Interpolation, Property, SceneClip, SceneGraph, Track};
use crate::warning::{Warning, WarningKind};

pub(super) fn read(
    document: &Document,
    hierarchy: &Hierarchy,
    accessors: &mut Accessors,
    graph: &mut SceneGraph,
) -> Result<()> {
    for (index, animation) in document.animations.iter().enumerate() {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("clip {index}"));
        let mut clip = SceneClip { name, extras: extras::read(&animation.extras), ..SceneClip::default() };
        add_tracks(&mut clip, animation, hierarchy, accessors, graph)?;
        graph.clips.push(clip);
    }
    Ok(())
}

fn add_tracks(
    clip: &mut SceneClip,
    animation: &Animation,
    hierarchy: &Hierarchy,
    accessors: &mut Accessors,
    graph: &mut SceneGraph,
) -> Result<()> {
    for channel in &animation.channels {
        let sampler = || entry(&animation.samplers, channel.sampler, "animation sampler");
        let Some((node, path)) = animated_node(&channel.target) else {
            // A pointer to a material or a light moves nothing, but the clip lasts as long as its keys.
            if channel.target.extensions.pointer.is_some() {
                clip.add_other_keys(&accessors.floats(sampler()?.input.value(), 1)?);
            }
            continue;
        };
        let Some(place) = *entry(&hierarchy.places, node, "node")? else { continue };
        let name = &graph.nodes[place].name;
        let added = sampler().and_then(|sampler| add_track(clip, sampler, place, path, accessors));
        added.map_err(|problem| problem.in_node(name))?;
        // Shape keys and properties of extensions, such as visibility, leave a node where it is.
        if property(path).is_none() && !["weights", "extensions", "extras"].iter().any(|key| path.starts_with(key)) {
            let message = format!("clip {} animates its {}, which is ignored", Quoted(&clip.name), Quoted(path));
            let mend = "Animate the node's whole translation or rotation.";
            graph.warnings.push(Warning::on_node(WarningKind::UnreadExtension, name, message).mended_by(mend));
        }
    }
    Ok(())
}

/// The node that a channel animates and the property's name, whether it gives them plainly or by a pointer.
fn animated_node(target: &Target) -> Option<(usize, &str)> {
    let Some(pointer) = &target.extensions.pointer else { return Some((target.node?, &target.path)) };
    let (node, path) = pointer.pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((node.parse().ok()?, path))
}

/// The property of this name, and how many numbers its values have.
fn property(path: &str) -> Option<(Property, usize)> {
    match path {
        "translation" => Some((Property::Translation, 3)),
        "rotation" => Some((Property::Rotation, 4)),
        "scale" => Some((Property::Scale, 3)),
        _ => None,
    }
}

fn add_track(
    clip: &mut SceneClip,
    sampler: &Sampler,
    node: usize,
    path: &str,
    accessors: &mut Accessors,
) -> Result<()> {
    let interpolation = match sampler.interpolation {
        Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
        Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
        Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
        Checked::Invalid => return Err(Problem::malformed("a clip has an unknown interpolation")),
    };
    let times = accessors.floats(sampler.input.value(), 1)?;
    accessors.spend(times.len())?;
    match property(path) {
        Some((property, width)) => {
            let numbers = accessors.floats(sampler.output.value(), width)?;
            clip.tracks.push(Track { node, property, interpolation, times, numbers });
        }
        None => clip.add_other_keys(&times),
    }
    Ok(())
}
