//! Runs a step's strokes, once the index has everything's motion.

use super::{Planned, Stroke, StrokeHit, Strokes};
use crate::broad::BroadPhase;
use crate::geometry::{Corridor, Impact, Visitor, VolumePath, touching_span};
use crate::handle::{NodeId, VolumeSlot};
use crate::model::Parts;
use crate::narrow::Cover;
use crate::poses::Track;
use crate::rules::Obstacles;
use crate::tables::Slot;
use crate::view::View;

/// Memory that the strokes reuse, and what they found.
#[derive(Default)]
pub(crate) struct Sweeper {
    pub found: Strokes,
    near: Vec<VolumeSlot>,
    /// The volume of the stroke, and the one that it is being tested against.
    mine: Track,
    theirs: Track,
    /// The stoppers that it starts across, each as it stands then.
    across: Vec<(VolumeSlot, Track)>,
    /// Parts of a tree, by their numbers among its items.
    shortlist: Vec<u32>,
}

/// One stroke, in its step.
#[derive(Clone, Copy)]
struct Context<'a> {
    view: View<'a>,
    planned: &'a Planned,
    number: usize,
    volume: VolumeSlot,
    span: [f32; 2],
    /// How long the whole step is.
    dt: f32,
}

impl Context<'_> {
    /// The fraction of the step for one of the stroke.
    fn in_step(&self, fraction: f32) -> f32 {
        if fraction < 1.0 { self.span[0] + (self.span[1] - self.span[0]) * fraction } else { self.span[1] }
    }

    fn track(&self, volume: VolumeSlot, track: &mut Track) {
        let View { store, poses, .. } = self.view;
        poses.keyed_track(store, volume, (self.span, &self.planned.keys), volume == self.volume, track);
    }

    fn margin(&self, other: VolumeSlot) -> f32 {
        self.view.margin([self.volume, other], false)
    }
}

impl Visitor<u32> for Vec<VolumeSlot> {
    fn limit(&self) -> f64 {
        1.0
    }

    fn visit(&mut self, slot: u32) {
        self.push(VolumeSlot::new(slot as usize));
    }
}

impl Sweeper {
    pub fn clear(&mut self) {
        self.found.hits.clear();
        self.found.stops.clear();
    }

    /// Replaces what was found with what these strokes do, in a step of `dt`.
    pub fn run(&mut self, view: View<'_>, broad: &BroadPhase, planned: &Planned, dt: f32) {
        self.clear();
        for (number, &Stroke { volume, span }) in planned.strokes.iter().enumerate() {
            if view.store.find_volume(volume).is_ok_and(|row| row.is_active()) {
                self.sweep(broad, Context { view, planned, number, volume: volume.slot, span, dt });
            }
        }
    }

    fn sweep(&mut self, broad: &BroadPhase, stroke: Context<'_>) {
        let Context { view, volume, .. } = stroke;
        let row = view.store.volume(volume);
        stroke.track(volume, &mut self.mine);
        let Some(bounds) = self.mine.rough().bounds() else { return };
        let mut near = std::mem::take(&mut self.near);
        near.clear();
        let corridor = Corridor::standing(bounds.grown(view.rules.solid_margin(true) + row.contact_skin()));
        broad.find_in(view.store, &corridor, view.rules.whitelist.partners(row.groups()) | row.stopped_by(), &mut near);
        near.sort_unstable();
        near.dedup();

        let stop = self.first_stop(stroke, &near);
        self.found.stops.extend(stop.map(|stop| (stroke.number, stroke.in_step(stop))));
        for &other in near.iter().filter(|&&other| view.obstacles([volume, other]).is_empty()) {
            self.meet(stroke, other, stop.unwrap_or(1.0));
        }
        self.near = near;
    }

    /// How far through the stroke it is stopped, if it is. Notes the stoppers that it starts across.
    fn first_stop(&mut self, stroke: Context<'_>, near: &[VolumeSlot]) -> Option<f32> {
        let Context { view, volume, .. } = stroke;
        let stops_it = |&&other: &&VolumeSlot| {
            view.store.volume(volume).stopped_by().intersects(view.store.volume(other).groups())
                && (view.obstacles([volume, other]) - Obstacles::NOT_WHITELISTED).is_empty()
        };
        self.across.clear();
        let stops = near.iter().filter(stops_it).filter_map(|&other| {
            stroke.track(other, &mut self.theirs);
            let [from, _] = touching_span(&self.mine.path(), &self.theirs.path(), stroke.margin(other), 1.0)?;
            self.across.extend((from == 0.0).then(|| (other, frozen(&self.theirs))));
            Some(from)
        });
        stops.reduce(f32::min)
    }

    /// Lists what the stroke meets of one volume, up to this fraction of the stroke.
    fn meet(&mut self, stroke: Context<'_>, other: VolumeSlot, until: f32) {
        stroke.track(other, &mut self.theirs);
        let Self { mine, theirs, shortlist, across, found, .. } = self;
        let (path, mut target) = (mine.path(), theirs.path());
        let Some(tree) = theirs.tree() else {
            return found.hits.extend(Self::hit(stroke, (mine, &path), (other, theirs, &target, None), across, until));
        };
        shortlist.clear();
        let rough = theirs.rough();
        mine.rough().probes(&rough, |_, probe| rough.cull(&[probe], |_, part, _| shortlist.push(part)));
        shortlist.sort_unstable();
        shortlist.dedup();
        for part in shortlist.iter() {
            target.keep_only(std::slice::from_ref(part));
            let node = Some(tree.items()[*part as usize].node);
            found.hits.extend(Self::hit(stroke, (mine, &path), (other, theirs, &target, node), across, until));
        }
    }

    /// The stroke against one plain volume, or one part of a tree.
    fn hit(
        stroke: Context<'_>,
        (mine, path): (&Track, &VolumePath<'_>),
        (other, theirs, target, node): (VolumeSlot, &Track, &VolumePath<'_>, Option<NodeId>),
        across: &[(VolumeSlot, Track)],
        until: f32,
    ) -> Option<StrokeHit> {
        let Context { view: View { store, rules, .. }, volume, span, .. } = stroke;
        let touching = touching_span(path, target, stroke.margin(other), until)?;
        // A stopper does not hide itself.
        let stoppers: Vec<Track> = across.iter().filter(|it| it.0 != other).map(|it| it.1.clone()).collect();
        if !stoppers.is_empty()
            && !(Cover { volume: &frozen(mine), stoppers: &stoppers }).exposes(&frozen(theirs), node)
        {
            return None;
        }
        let has_contact = rules.contacts.lists(store.volume(volume).groups(), store.volume(other).groups());
        let impact = has_contact.then(|| Impact::between(path, target, touching[0], stroke.dt * (span[1] - span[0])));
        let (span, mut parts) = (touching.map(|fraction| stroke.in_step(fraction)), Parts::default());
        if let Some((tree, node)) = theirs.tree().zip(node) {
            parts.add(tree, node, span[0]);
        }
        let sides = [store.side(volume, Parts::default()), store.side(other, parts)];
        Some(StrokeHit { stroke: stroke.number, sides, span, impact: impact.flatten() })
    }
}

/// A track as it stands at its start.
fn frozen(track: &Track) -> Track {
    let mut track = track.clone();
    track.cut([0.0; 2]);
    track
}
