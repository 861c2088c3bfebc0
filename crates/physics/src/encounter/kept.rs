//! The motion of some volumes in the last step, kept so that a hit or a stop can be worked out if it is asked for.
//!
//! They are the volumes that were stopped or watched, those that they may have met, and the trees that carry
//! them through clips.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::event::Side;
use crate::group::Groups;
use crate::handle::{ActorId, ActorSlot, NodeId, Pair, VolumeId, VolumeSlot};
use crate::history::Record;
use crate::model::Parts;
use crate::narrow::NarrowPhase;
use crate::store::Store;
use crate::touches::Findings;
use crate::tracks::{KeptTrack, WHOLE_STEP};
use crate::view::View;

#[derive(Default)]
pub(crate) struct KeptStep {
    pub(super) dt: f32,
    pub(super) volumes: Vec<KeptVolume>,
    /// Beside `volumes`. Those beyond it are spare.
    pub(super) tracks: Vec<KeptTrack>,
    places: FxHashMap<VolumeId, u32>,
    /// For each actor at the top of a kept chain, a place whose track starts with its motion.
    tops: FxHashMap<ActorId, u32>,
    /// The actors whose trees have been kept for carrying a watched volume.
    wielders: FxHashSet<ActorSlot>,
    pub(super) encounters: Vec<KeptEncounter>,
    /// Each time that a volume met a wall, by volume and then earliest first. The first of each volume stopped it.
    pub(super) stops: Vec<KeptStop>,
}

pub(super) struct KeptVolume {
    /// It names no parts.
    pub side: Side,
    pub stopped_by: Groups,
    /// Whether it began the step stopped, and when it was stopped in the step.
    pub was_stopped: bool,
    pub stopped_at: Option<f32>,
    /// Its motion was changed later in the step, and has another place.
    pub is_retired: bool,
}

pub(super) struct KeptEncounter {
    /// The places of the watched volume and of the other.
    pub places: [u32; 2],
    /// They do not touch outside these fractions.
    pub span: [f32; 2],
    pub margin: f32,
    /// If not, the other can only stop the watched one.
    pub is_reported: bool,
    /// Rapier has pushed them apart, so they touch at the step's end wherever they are.
    pub is_resolved: bool,
    /// The watched volume's only node that takes part, and how many steps ago the other moved as it is kept.
    pub part: Option<NodeId>,
    pub lag: u32,
}

pub(super) struct KeptStop {
    /// The places of the volume and of the wall.
    pub places: [u32; 2],
    pub fraction: f32,
}

impl KeptStep {
    pub fn clear(&mut self) {
        // A spare track must not keep a mesh, a tree or a clip in memory.
        self.tracks[..self.volumes.len()].iter_mut().for_each(KeptTrack::release);
        self.volumes.clear();
        self.places.clear();
        self.tops.clear();
        self.wielders.clear();
        self.encounters.clear();
        self.stops.clear();
    }

    /// Keeps the encounters of the watched volumes. Call it with a step's findings, before they are concluded.
    pub fn keep(&mut self, narrow: NarrowPhase<'_>, findings: &mut Findings, dt: f32) {
        let NarrowPhase { view, touches, armed, .. } = narrow;
        self.clear();
        self.dt = dt;
        let mut pairs = std::mem::take(&mut findings.watched);
        // What has not changed was not tested, and still touches.
        for actor in armed.volumes.chunk_by(|&a, &b| view.store.volume(a).actor() == view.store.volume(b).actor()) {
            let actor = view.store.volume(actor[0]).actor();
            let resting = (!view.has_changed(actor)).then(|| touches.of(actor)).into_iter().flatten();
            let resting = resting.filter(|touch| !view.has_changed(touch.other().actor.slot));
            pairs.extend(resting.map(|it| (it.mine().volume.slot.paired_with(it.other().volume.slot), WHOLE_STEP)));
        }
        pairs.sort_unstable_by_key(|&(pair, _)| pair);
        for same in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (pair, spans) = (same[0].0, same.iter().map(|it| it.1));
            let span = spans.fold([1.0f32, 0.0f32], |all, it| [all[0].min(it[0]), all[1].max(it[1])]);
            self.keep_pair(narrow, findings, pair, span);
        }
        findings.watched = pairs;
    }

    /// Call it with the step's final findings.
    pub fn keep_stops(&mut self, view: View<'_>, findings: &Findings) {
        let is_real = |by: VolumeSlot, fraction: f32| findings.stopped.get(&by).is_none_or(|&own| own >= fraction);
        for stop in findings.stops.iter().filter(|stop| is_real(stop.by, stop.fraction)) {
            let places = [stop.volume, stop.by].map(|volume| self.keep_volume(view, findings, volume));
            self.stops.push(KeptStop { places, fraction: stop.fraction });
        }
        self.stops.sort_by_key(|stop| stop.places[0]);
    }

    /// Keeps an encounter for each side of a pair that is watched.
    #[inline]
    pub fn keep_pair(&mut self, narrow: NarrowPhase<'_>, findings: &Findings, pair: Pair, span: [f32; 2]) {
        let NarrowPhase { view, touches, resolved, .. } = narrow;
        for directed in [pair, [pair[1], pair[0]]].into_iter().filter(|it| view.store.volume(it[0]).is_watched()) {
            let places = directed.map(|volume| self.keep_volume(view, findings, volume));
            self.keep_wielders(view, findings, directed[0]);
            self.encounters.push(KeptEncounter {
                margin: view.margin(pair, touches.find(pair).is_some()),
                is_resolved: resolved.binary_search(&pair).is_ok(),
                ..KeptEncounter::new(places, span, view.obstacles(pair).is_empty())
            });
        }
    }

    pub fn encounter_count(&self) -> usize {
        self.encounters.len()
    }

    /// Makes the encounters of an actor whose motion has changed out of date.
    pub fn retire(&mut self, store: &Store, actor: ActorSlot) {
        self.wielders.remove(&actor);
        self.tops.remove(&store.actor_id(actor));
        for place in store.volume_slots(actor).filter_map(|volume| self.places.remove(&store.volume_id(volume))) {
            self.volumes[place as usize].is_retired = true;
        }
    }

    /// Keeps a volume as it moved in a past step. It cannot be found by its handle.
    pub(super) fn keep_record(&mut self, record: &Record, step: u64) -> u32 {
        let side = record.side().clone();
        let volume =
            KeptVolume { side, stopped_by: Groups::empty(), was_stopped: false, stopped_at: None, is_retired: false };
        let track = self.add_place(volume);
        record.recall(step, WHOLE_STEP, track);
        if record.step() < step {
            track.stand();
        }
        self.volumes.len() as u32 - 1
    }

    pub(super) fn track_of(&self, volume: VolumeId) -> Option<&KeptTrack> {
        Some(&self.tracks[*self.places.get(&volume)? as usize])
    }

    /// A track whose first frame is this actor.
    pub(super) fn track_under(&self, actor: ActorId) -> Option<&KeptTrack> {
        Some(&self.tracks[*self.tops.get(&actor)? as usize])
    }

    /// An attack comes from the middle of its wielder's body, which a clip can take a long way within a step.
    pub(super) fn keep_wielders(
        &mut self,
        view @ View { store, poses, .. }: View<'_>,
        findings: &Findings,
        weapon: VolumeSlot,
    ) {
        for actor in poses.carriers(store.volume(weapon).actor()) {
            if !self.wielders.insert(actor) {
                return;
            }
            let plays = |&volume: &VolumeSlot| store.volume(volume).is_active() && poses.clip(volume).is_some();
            store.living_volumes(actor).filter(plays).for_each(|volume| _ = self.keep_volume(view, findings, volume));
        }
    }

    pub(super) fn keep_volume(
        &mut self,
        View { store, poses, .. }: View<'_>,
        findings: &Findings,
        volume: VolumeSlot,
    ) -> u32 {
        let next = self.volumes.len();
        let place = *self.places.entry(store.volume_id(volume)).or_insert(next as u32);
        if place as usize == next {
            let row = store.volume(volume);
            let kept = KeptVolume {
                side: store.side(volume, Parts::default()),
                stopped_by: row.stopped_by(),
                was_stopped: row.is_stopped(),
                stopped_at: findings.stopped.get(&volume).copied(),
                is_retired: false,
            };
            self.add_place(kept).fill(&poses.track(store, volume));
            if let Some(top) = poses.first_frame_of(store, volume) {
                self.tops.insert(store.actor_id(top), place);
            }
        }
        place
    }

    /// Gives its track, which is yet to be filled.
    #[inline]
    fn add_place(&mut self, volume: KeptVolume) -> &mut KeptTrack {
        self.volumes.push(volume);
        self.tracks.resize_with(self.tracks.len().max(self.volumes.len()), KeptTrack::default);
        &mut self.tracks[self.volumes.len() - 1]
    }
}

impl KeptEncounter {
    pub fn new(places: [u32; 2], span: [f32; 2], is_reported: bool) -> Self {
        Self { places, span, margin: 0.0, is_reported, is_resolved: false, part: None, lag: 0 }
    }
}
