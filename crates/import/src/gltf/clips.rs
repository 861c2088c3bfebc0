//! Reads glTF animations as tracks.

use std::sync::Arc;

use gltf::json::animation;
use gltf::json::validation::Checked;

use super::accessors::Accessors;
use super::document::{Animation, Channel, Document, entry};
use super::hierarchy::Hierarchy;
use crate::error::{Problem, Result};
use crate::graph::{Interpolation, Property, SceneGraph, Track};

pub(super) fn read(
    document: &Document,
    hierarchy: &Hierarchy,
    accessors: &mut Accessors,
    graph: &mut SceneGraph,
) -> Result<()> {
    for (index, animation) in document.animations.iter().enumerate() {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("clip {index}"));
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            let Some(node) = channel.target.node else { continue };
            let Some(place) = *entry(&hierarchy.places, node, "node")? else { continue };
            let track = track(animation, channel, place, graph, accessors);
            tracks.push(track.map_err(|problem| problem.in_node(&graph.nodes[place].name))?);
        }
        graph.add_clip(name, tracks);
    }
    Ok(())
}

fn track(
    animation: &Animation,
    channel: &Channel,
    node: usize,
    graph: &SceneGraph,
    accessors: &mut Accessors,
) -> Result<Track> {
    let sampler = entry(&animation.samplers, channel.sampler, "animation sampler")?;
    let interpolation = match sampler.interpolation {
        Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
        Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
        Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
        Checked::Invalid => return Err(Problem::malformed("a clip has an unknown interpolation")),
    };
    let times = accessors.floats(sampler.input.value(), 1)?;
    accessors.spend(times.len())?;
    let (property, width) = match channel.target.path.as_str() {
        "translation" => (Property::Translation, 3),
        "rotation" => (Property::Rotation, 4),
        "scale" => (Property::Scale, 3),
        // Morph weights are not played, but count towards the clip's length: one key that changes nothing says so.
        _ => {
            let stretch = graph.nodes[node].stretch.as_mat3();
            let numbers = Arc::from([stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z]);
            let times = Arc::from([times.last().copied().unwrap_or(0.0)]);
            return Ok(Track { node, property: Property::Scale, interpolation: Interpolation::Step, times, numbers });
        }
    };
    Ok(Track { node, property, interpolation, times, numbers: accessors.floats(sampler.output.value(), width)? })
}
