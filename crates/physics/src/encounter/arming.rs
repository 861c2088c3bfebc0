//! Which volumes the coming step sweeps for a fight, and whose encounters it keeps.

use std::ops::Range;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::checksum::{Checksum, Summed};
use crate::handle::{VolumeId, VolumeSlot, Weapon};
use crate::store::Store;
use crate::tracks::WHOLE_STEP;

/// The part of one step for which a volume is [armed](crate::HitWorld::arm).
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// The fractions of the step between which it is swept.
    pub span: Range<f32>,
    /// Whether a swing begins with it. That frees the volume if a wall has stopped it.
    pub is_new: bool,
    /// Whether it is swept even if it was only just added or enabled. Otherwise such a volume stands at its end pose.
    pub is_eager: bool,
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
}

impl Arming {
    pub fn arm(&mut self, volume: VolumeId, stroke: Stroke) {
        self.strokes.push((volume, stroke));
    }

    pub fn watch(&self, weapons: impl IntoIterator<Item = Weapon>) {
        self.watched.lock().extend(weapons);
    }

    /// Hands it all to a step that begins, and marks the volumes until [`Armed::end_step`].
    pub fn begin_step(&mut self, store: &mut Store, armed: &mut Armed) {
        let (Armed { strokes, weapons, volumes }, watched) = (armed, self.watched.get_mut());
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

        let living = self.strokes.drain(..).filter(|&(volume, _)| store.find_volume(volume).is_ok());
        strokes.extend(living.map(|(volume, stroke)| (volume.slot, stroke)));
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
        let fields = |it: &Stroke| ([it.span.start, it.span.end], [it.is_new, it.is_eager]);
        sum.add_all(self.strokes.iter().map(|(volume, stroke)| (volume, fields(stroke))));
    }
}
