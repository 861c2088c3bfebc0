//! Which volumes the coming step sweeps for a fight, and whose encounters it keeps.

use std::collections::BTreeMap;
use std::ops::Range;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::broad::wants;
use crate::checksum::{Checksum, Summed};
use crate::group::Groups;
use crate::handle::{NodeId, Pair, VolumeId, VolumeSlot, Weapon};
use crate::rules::Rules;
use crate::store::Store;
use crate::tracks::WHOLE_STEP;

/// The part of one step for which a volume is [armed](super::Director::arm).
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// The fractions of the step between which it is swept.
    pub span: Range<f32>,
    /// Whether a swing begins with it. That frees the volume if a wall has stopped it.
    pub is_new: bool,
    /// Whether it is swept even if it was only just added or enabled. Otherwise such a volume stands at its end pose.
    pub is_eager: bool,
    /// One node of a tree that strikes alone, and the groups that it can meet. The whitelist has no bearing on that,
    /// and it changes no touch.
    pub part: Option<(NodeId, Groups)>,
    /// It also meets the [recorded](crate::HitWorld::record_history) groups as they were so many steps before.
    pub lag: u32,
}

/// What an armed volume looks for beside its touches: what one `part` of it meets, or what it meets in the past.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Aim {
    pub volume: VolumeSlot,
    pub part: Option<NodeId>,
    pub lag: u32,
}

/// What has been asked of the coming step.
#[derive(Default)]
pub(crate) struct Arming {
    strokes: Vec<(VolumeId, Stroke)>,
    /// Behind a lock, since an attack is started and updated with the world only borrowed. It changes no touch.
    watched: Mutex<Vec<Weapon>>,
    /// Those that were asked for before the last step. They last one more, so that a snapshot has them whether it is
    /// taken before or after combat's update.
    watched_before: Vec<Weapon>,
}

/// The same, while its step runs and after it.
#[derive(Default)]
pub(crate) struct Armed {
    /// One for each armed volume, in order.
    strokes: Vec<(VolumeSlot, Stroke)>,
    pub weapons: FxHashSet<Weapon>,
    /// The volumes of both, each once.
    pub volumes: Vec<VolumeSlot>,
    /// Each with the groups that it is for.
    aims: BTreeMap<Aim, Groups>,
    /// The volumes that were launched within the step, and at which fraction.
    launches: FxHashMap<VolumeSlot, f32>,
}

impl Arming {
    pub fn arm(&mut self, volume: VolumeId, stroke: Stroke) {
        self.strokes.push((volume, stroke));
    }

    pub fn watch(&self, weapons: impl IntoIterator<Item = Weapon>) {
        self.watched.lock().extend(weapons);
    }

    /// Hands it all to a step that begins, and marks the volumes until [`Armed::end_step`].
    pub fn begin_step(&mut self, store: &mut Store, rules: &Rules, armed: &mut Armed) {
        armed.aims.clear();
        armed.launches.clear();
        self.strokes.retain(|(volume, stroke)| {
            store.find_volume(*volume).is_ok() && armed.note_aims(store, rules, volume.slot, stroke)
        });
        let (Armed { strokes, weapons, volumes, .. }, watched) = (armed, self.watched.get_mut());
        strokes.clear();
        weapons.clear();
        volumes.clear();
        if self.strokes.is_empty() && watched.is_empty() && self.watched_before.is_empty() {
            return;
        }
        // Mostly the same weapons are asked for again, in the same order.
        let same = self.watched_before.iter().zip(&*watched).take_while(|(before, now)| before == now).count();
        let asked = self.watched_before.drain(..).skip(same).chain(watched.iter().copied());
        for weapon in asked.filter(|&it| weapons.insert(it)) {
            match weapon {
                Weapon::Actor(actor) if store.find_actor(actor).is_ok() => {
                    volumes.extend(store.living_volumes(actor.slot))
                }
                Weapon::Volume(volume) if store.find_volume(volume).is_ok() => volumes.push(volume.slot),
                _ => {}
            }
        }
        std::mem::swap(&mut self.watched_before, watched);

        strokes.extend(self.strokes.drain(..).map(|(volume, stroke)| (volume.slot, stroke)));
        // Fractions are not negative, so their bits are in their order.
        strokes.sort_unstable_by_key(|(volume, stroke)| (*volume, stroke.span.start.to_bits(), stroke.is_new));
        for (volume, stroke) in &*strokes {
            store.arm(*volume, stroke.is_eager);
            if stroke.is_new {
                store.resume(*volume);
            }
            volumes.push(*volume);
        }
        strokes.dedup_by(|(volume, later), (other, first)| {
            if volume == other {
                first.span.end = first.span.end.max(later.span.end);
            }
            volume == other
        });
        volumes.retain(|&volume| store.watch(volume));
    }
}

impl Armed {
    /// Arms a volume for some of what is left of the running step, and gives the groups that it can meet.
    pub fn add(&mut self, store: &mut Store, rules: &Rules, volume: VolumeSlot, stroke: Stroke) -> Groups {
        let groups = stroke.part.map_or(Groups::empty(), |(_, groups)| groups) | wants(rules, store.volume(volume));
        if self.note_aims(store, rules, volume, &stroke) {
            store.arm(volume, stroke.is_eager);
            if stroke.is_new {
                store.resume(volume);
            }
            self.volumes.extend(store.watch(volume).then_some(volume));
            match self.strokes.binary_search_by_key(&volume, |it| it.0) {
                Ok(place) => self.strokes[place].1.span.end = self.strokes[place].1.span.end.max(stroke.span.end),
                Err(place) => self.strokes.insert(place, (volume, stroke)),
            }
        }
        groups
    }

    /// The groups that any of its volumes can meet.
    pub fn groups(&self, store: &Store, rules: &Rules) -> Groups {
        let of_aims = self.aims.iter().map(|(aim, &groups)| groups | store.volume(aim.volume).stopped_by());
        self.volumes.iter().map(|&volume| wants(rules, store.volume(volume))).chain(of_aims).collect()
    }

    pub fn aims(&self) -> impl ExactSizeIterator<Item = (Aim, Groups)> {
        self.aims.iter().map(|(&aim, &groups)| (aim, groups))
    }

    pub fn aims_of(&self, volume: VolumeSlot) -> impl Iterator<Item = (Aim, Groups)> {
        let from_first = self.aims.range(Aim { volume, part: None, lag: 0 }..);
        from_first.take_while(move |(aim, _)| aim.volume == volume).map(|(&aim, &groups)| (aim, groups))
    }

    pub fn note_launch(&mut self, volume: VolumeSlot, fraction: f32) {
        self.launches.insert(volume, fraction);
    }

    /// The fraction from which both of a pair are in the world.
    #[inline]
    pub fn launch_of(&self, pair: Pair) -> f32 {
        if self.launches.is_empty() {
            return 0.0;
        }
        pair.iter().filter_map(|volume| self.launches.get(volume).copied()).fold(0.0, f32::max)
    }

    /// Tells whether the stroke is of the whole volume.
    #[inline]
    fn note_aims(&mut self, store: &Store, rules: &Rules, volume: VolumeSlot, stroke: &Stroke) -> bool {
        if stroke.part.is_some() || stroke.lag > 0 {
            let (part, groups) = stroke.part.unzip();
            let groups = groups.unwrap_or_else(|| rules.whitelist.partners(store.volume(volume).groups()));
            for lag in [0, stroke.lag].into_iter().filter(|&lag| lag > 0 || part.is_some()) {
                *self.aims.entry(Aim { volume, part, lag }).or_default() |= groups;
            }
        }
        stroke.part.is_none()
    }

    /// The span for which a volume's own settings or its strokes have it swept.
    #[inline]
    pub fn swept_span(&self, store: &Store, volume: VolumeSlot) -> Option<[f32; 2]> {
        let row = store.volume(volume);
        match (row.is_swept(), row.is_armed()) {
            (true, _) => Some(WHOLE_STEP),
            (false, true) => self.stroke(volume).map(|stroke| [stroke.span.start, stroke.span.end]),
            (false, false) => None,
        }
    }

    /// The span in which a wall can stop a volume. One that it met before its new swing began does not.
    pub fn stop_span(&self, volume: VolumeSlot) -> [f32; 2] {
        [self.stroke(volume).filter(|stroke| stroke.is_new).map_or(0.0, |stroke| stroke.span.start), 1.0]
    }

    pub fn end_step(&self, store: &mut Store) {
        self.volumes.iter().for_each(|&volume| store.disarm(volume));
    }

    fn stroke(&self, volume: VolumeSlot) -> Option<&Stroke> {
        Some(&self.strokes[self.strokes.binary_search_by_key(&volume, |it| it.0).ok()?].1)
    }
}

impl Clone for Arming {
    fn clone(&self) -> Self {
        let watched = Mutex::new(self.watched.lock().clone());
        Self { strokes: self.strokes.clone(), watched, watched_before: self.watched_before.clone() }
    }
}

/// What is only watched changes no later state, and is left out.
impl Summed for Arming {
    fn add_to(&self, sum: &mut Checksum) {
        let fields = |it: &Stroke| (([it.span.start, it.span.end], [it.is_new, it.is_eager]), (it.part, it.lag));
        sum.add_all(self.strokes.iter().map(|(volume, stroke)| (volume, fields(stroke))));
    }
}
