//! Turns a world's tape into a recording's content.

mod fights;
mod keys;
mod library;
mod near_misses;
mod volumes;

use hitmask_gameplay::chronicle::Chronicle;
use hitmask_physics::tape::{Replay, TouchSide};
use hitmask_physics::{ActorId, Groups, NodeId, VolumeId};
use rustc_hash::FxHashMap;

use crate::Names;
use crate::format::{self, Content, Instant, Place};
use library::Library;

/// A content that is being filled, and the places of what it has so far.
struct Export<'a> {
    replay: &'a Replay<'a>,
    names: &'a Names,
    content: Content,
    library: Library,
    actors: FxHashMap<ActorId, Place>,
    volumes: FxHashMap<VolumeId, Place>,
}

pub fn content(replay: &Replay<'_>, names: &Names) -> Content {
    let content = Content {
        first_step: replay.first_step(),
        seconds: (0..=replay.step_count()).map(|instant| replay.seconds(instant as f64)).collect(),
        groups: names.groups.iter().map(|(&bit, name)| format::Group { bit: bit as u8, name: name.clone() }).collect(),
        ..Content::default()
    };
    let (library, actors, volumes) = Default::default();
    let mut export = Export { replay, names, content, library, actors, volumes };
    export.add_volumes();
    export.add_touches();
    export.add_fights(&Chronicle::of(replay));
    let Export { content, library, .. } = export;
    library.put_into(content)
}

impl Export<'_> {
    fn actor(&mut self, actor: ActorId) -> Place {
        *self.actors.entry(actor).or_insert_with(|| {
            let name = self.names.actors.get(&actor).cloned();
            self.content.actors.push(format::Actor { id: actor.to_string(), name });
            self.content.actors.len() as Place - 1
        })
    }

    /// `None` for one that was removed before the first step, or added after the last.
    fn volume(&self, volume: VolumeId) -> Option<Place> {
        self.volumes.get(&volume).copied()
    }

    fn add_touches(&mut self) {
        let side = |(volume, groups, node): TouchSide| {
            Some(format::TouchSide { volume: self.volume(volume)?, groups: bits(groups), node: node.map(place_of) })
        };
        let touches = self.replay.touches().into_iter().filter_map(|touch| {
            let [from, until] = touch.ends.map(|end| end.map(rounded));
            Some(format::Touch { from, until, sides: [side(touch.sides[0])?, side(touch.sides[1])?] })
        });
        self.content.touches = touches.collect();
    }
}

/// An instant that is a hair after the end of a step is not rounded back into that step.
fn rounded(instant: f64) -> Instant {
    (instant as f32).max(((instant.ceil() - 1.0) as f32).next_up())
}

fn bits(groups: Groups) -> Vec<u8> {
    groups.indices().map(|bit| bit as u8).collect()
}

fn place_of(node: NodeId) -> Place {
    node.index() as Place
}

/// The format has no other numbers, and one actor at the very edge of the floats must not spoil the whole file.
fn finite(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) }
}
