//! Reads a tape.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::{Entry, Traits};
use super::{Tape, TouchSide, instant, touch_side};
use crate::group::Groups;
use crate::handle::{ActorId, VolumeId};
use crate::tables::{self, Slot};
use crate::touches::Touches;
use crate::tracks::KeptTrack;

/// A tape with an index of its volumes, from [`Replay::of`]. Its steps count from 0.
pub struct Replay<'a> {
    tape: &'a Tape,
    touches: &'a Touches,
    /// By slot: each entry with its step, in order. One of the base has none.
    entries: Vec<Vec<(Option<usize>, &'a Entry)>>,
    /// Each actor's volumes, each with the steps that it is in the world for.
    actors: BTreeMap<ActorId, Vec<(VolumeId, Range<usize>)>>,
    notes: Vec<(u64, Arc<dyn Any + Send + Sync>)>,
}

/// Two volumes that overlapped.
#[derive(Clone, Copy, Debug)]
pub struct TapedTouch {
    /// The instants at which it began and ended, where those are on the tape.
    pub ends: [Option<f64>; 2],
    /// Both sides.
    pub sides: [TouchSide; 2],
}

impl<'a> Replay<'a> {
    pub(crate) fn new(tape: &'a Tape, touches: &'a Touches) -> Self {
        let mut entries: Vec<Vec<_>> = Vec::new();
        tape.base.iter().for_each(|(slot, entry)| tables::row(&mut entries, slot.index()).push((None, entry)));
        for (place, step) in tape.steps.iter().enumerate() {
            for (slot, entry) in step.slots.iter().zip(&step.entries) {
                let list = tables::row(&mut entries, slot.index());
                // The base may have one from long ago for a volume that has not rested since.
                list.pop_if(|(earlier, _)| earlier.is_none() && place == 0);
                list.push((Some(place), entry));
            }
        }
        let mut actors = BTreeMap::<ActorId, Vec<_>>::new();
        for list in &entries {
            let id = |entry: &Entry| entry.traits().map(|traits| (traits.actor, traits.volume));
            let mut lives = list.chunk_by(|a, b| id(a.1) == id(b.1)).map(|life| life[0]).peekable();
            while let Some((first, entry)) = lives.next() {
                let end = lives.peek().and_then(|next| next.0).unwrap_or(tape.steps.len());
                if let Some((actor, volume)) = id(entry) {
                    actors.entry(actor).or_default().push((volume, first.unwrap_or(0)..end));
                }
            }
        }
        Self { tape, touches, entries, actors, notes: tape.notes.lock().all().collect() }
    }

    /// How many steps it has.
    pub fn step_count(&self) -> usize {
        self.tape.steps.len()
    }

    /// The world's number for its first step.
    pub fn first_step(&self) -> u64 {
        self.tape.steps.front().map_or(0, |step| step.number)
    }

    /// The world's seconds at an instant. Beyond its ends, they are those of the end.
    pub fn seconds(&self, instant: f64) -> f64 {
        let (step, fraction) = self.split(instant);
        let [start, end] = self.tape.steps.get(step).map_or([0.0; 2], |step| step.seconds);
        if fraction < 1.0 { start + (end - start) * f64::from(fraction) } else { end }
    }

    /// Each note, with how many of the steps came before it.
    pub fn notes(&self) -> impl Iterator<Item = (usize, &(dyn Any + Send + Sync))> {
        self.notes.iter().map(|(step, note)| ((step + 1).saturating_sub(self.first_step()) as usize, &**note))
    }

    /// Each actor that has had a volume, in order.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.actors.keys().copied()
    }

    /// Each volume that an actor has had, with the steps that it was in the world for.
    pub fn volumes(&self, actor: ActorId) -> &[(VolumeId, Range<usize>)] {
        self.actors.get(&actor).map_or(&[], Vec::as_slice)
    }

    /// What a volume was in a step, if it was in the world.
    pub fn traits(&self, volume: VolumeId, step: usize) -> Option<&'a Traits> {
        self.entry(volume, step)?.1.traits()
    }

    /// False if a volume is sure to have rested through a step.
    pub fn may_change(&self, volume: VolumeId, step: usize) -> bool {
        self.entry(volume, step).is_some_and(|(is_own, entry)| is_own || matches!(entry, Entry::Riding(_)))
    }

    /// The groups that were reported with any of these in a step.
    pub fn reported_with(&self, groups: Groups, step: usize) -> Groups {
        self.tape.steps.get(step).map_or(Groups::empty(), |step| step.whitelist.partners(groups))
    }

    /// The groups that had a history in a step.
    pub fn rewound_groups(&self, step: usize) -> Groups {
        self.tape.steps.get(step).map_or(Groups::empty(), |step| step.history.0)
    }

    /// How many steps back a volume was met in a step, by one who asked for this `lag`. The history had only some
    /// groups, and only so many steps.
    pub fn lag_for(&self, volume: VolumeId, step: usize, lag: f64) -> f64 {
        let Some((traits, (groups, steps))) =
            self.traits(volume, step).zip(self.tape.steps.get(step).map(|it| it.history))
        else {
            return lag;
        };
        if traits.groups.intersects(groups) { lag.min(steps as f64) } else { 0.0 }
    }

    /// Every touch, in the order in which they began.
    pub fn touches(&self) -> Vec<TapedTouch> {
        let (mut all, mut open) = (Vec::new(), FxHashMap::default());
        let pair = |sides: &[TouchSide; 2]| sides.map(|side| side.0);
        for (place, step) in self.tape.steps.iter().enumerate() {
            for edge in &step.events {
                let at = Some(instant(place, edge.fraction));
                if edge.begins {
                    open.insert(pair(&edge.sides), all.len());
                    all.push(TapedTouch { ends: [at, None], sides: edge.sides });
                } else if let Some(begun) = open.remove(&pair(&edge.sides)) {
                    all[begun].ends[1] = at;
                } else {
                    all.push(TapedTouch { ends: [None, at], sides: edge.sides });
                }
            }
        }
        let present = self.touches.iter().map(|touch| touch.sides.each_ref().map(touch_side));
        let throughout = present.filter(|sides| !open.contains_key(&pair(sides)));
        all.extend(throughout.map(|sides| TapedTouch { ends: [None; 2], sides }));
        all.sort_by(|a, b| a.ends[0].unwrap_or(-1.0).total_cmp(&b.ends[0].unwrap_or(-1.0)));
        all
    }

    /// An instant's step, and its fraction of that. The end of a step belongs to it.
    pub fn split(&self, instant: f64) -> (usize, f32) {
        let step = (instant.ceil() as usize).min(self.step_count()).saturating_sub(1);
        (step, (instant - step as f64).clamp(0.0, 1.0) as f32)
    }

    /// A volume's entry that holds in a step, and whether it is that step's own.
    pub(super) fn entry(&self, volume: VolumeId, step: usize) -> Option<(bool, &'a Entry)> {
        let list = self.entries.get(volume.index())?;
        let (made_in, entry) = list[list.partition_point(|it| it.0 <= Some(step)).checked_sub(1)?];
        (entry.traits()?.volume == volume).then_some((made_in == Some(step), entry))
    }

    /// A volume's motion in a step, as that step had it.
    pub(super) fn track(&self, volume: VolumeId, step: usize) -> Option<KeptTrack> {
        let (moves, entry) = self.entry(volume, step)?;
        let traits = entry.traits()?;
        let Some(seat) = traits.seat else {
            let mut track = entry.track()?;
            if !moves {
                track.stand();
            }
            return Some(track);
        };
        let (tree, mut track) = (self.track(seat.tree, step)?, KeptTrack::default());
        track.fill(&tree.track().rider(traits.shape()?, seat.node, [seat.pose, traits.offset]));
        Some(track)
    }
}
