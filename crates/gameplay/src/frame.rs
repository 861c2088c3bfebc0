//! A polled frame: every actor's masks after some whole step, and what has happened since the poll before.

use std::sync::OnceLock;

use hitmask_physics::{ActorId, Changes, Event, Groups, IntoGroups, MaskChange, Reader, TouchView};

/// What a frame remembers of one actor slot.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    /// The upper half of the handle's bits, or zero for no actor.
    generation: u32,
    /// Its place in the changes, if the entry there is for this actor.
    change: u32,
    touching: Groups,
    combined: Groups,
}

fn generation(actor: ActorId) -> u32 {
    (actor.to_bits() >> 32) as u32
}

/// An unchanging view of every actor's masks, which any number of systems can read. It never shows half a step.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    changes: Changes,
    rows: Vec<Row>,
    changed: Vec<ActorId>,
    earlier_time: Option<f64>,
    polled: bool,
    /// Each event's place under both of its actors, in order. Made when it is first asked for.
    events_by_actor: OnceLock<Vec<(ActorId, usize)>>,
}

impl Frame {
    pub(crate) fn refresh(&mut self, reader: &mut Reader) {
        self.earlier_time = std::mem::replace(&mut self.polled, true).then(|| self.changes.time());
        reader.take(&mut self.changes);
        self.changed.clear();
        self.events_by_actor.take();
        for (place, change) in self.changes.masks().iter().enumerate() {
            let slot = change.actor.index();
            if slot >= self.rows.len() {
                // Doubling would nearly double the bytes per actor.
                if slot >= self.rows.capacity() {
                    self.rows.reserve_exact(slot - self.rows.len() + slot / 16 + 16);
                }
                self.rows.resize(slot + 1, Row::default());
            }
            let generation = if change.removed { 0 } else { generation(change.actor) };
            let new = Row { generation, change: place as u32, touching: change.touching, combined: change.combined };
            let old = Some(std::mem::replace(&mut self.rows[slot], new)).filter(|old| old.generation == generation);
            let old = old.unwrap_or_default();
            let has_edges = !(change.entered | change.exited).is_empty();
            if !change.removed && (has_edges || (old.touching, old.combined) != (new.touching, new.combined)) {
                self.changed.push(change.actor);
            }
        }
    }

    /// The last step that the frame shows.
    pub fn step(&self) -> u64 {
        self.changes.step()
    }

    /// The simulated seconds up to the end of that step.
    pub fn time(&self) -> f64 {
        self.changes.time()
    }

    /// The simulated seconds since the poll before. Zero for a first poll, and where a restore has turned time back.
    pub fn elapsed(&self) -> f64 {
        self.earlier_time.map_or(0.0, |earlier| (self.time() - earlier).max(0.0))
    }

    /// An actor's masks. They are empty for an actor that has been removed.
    #[inline]
    pub fn hits(&self, actor: ActorId) -> Hits<'_> {
        let row = self.rows.get(actor.index()).filter(|row| row.generation == generation(actor));
        let change =
            row.and_then(|row| self.changes.masks().get(row.change as usize)).filter(|change| change.actor == actor);
        Hits { frame: self, actor, row: row.copied().unwrap_or_default(), change }
    }

    /// The living actors that have a bit in `entered` or `exited`, or whose masks are not those of the poll before.
    pub fn changed(&self) -> impl ExactSizeIterator<Item = Hits<'_>> {
        self.changed.iter().map(|&actor| self.hits(actor))
    }

    /// Every `Found` and `Lost` since the poll before, in order, unless the list has [`overflowed`](Self::overflowed).
    pub fn events(&self) -> &[Event] {
        self.changes.events()
    }

    /// Whether later events did not fit the poller's list. The masks are complete all the same.
    pub fn overflowed(&self) -> bool {
        self.changes.overflowed()
    }

    /// Whether the world has gone back to a snapshot since the poll before, which drops the unread `entered` and
    /// `exited` bits and events.
    pub fn restored(&self) -> bool {
        self.changes.restored()
    }

    fn events_of(&self, actor: ActorId) -> impl Iterator<Item = &Event> {
        let index = self.events_by_actor.get_or_init(|| {
            let touches = self.events().iter().enumerate().filter_map(|(place, event)| Some((place, event.touch()?)));
            let mut index: Vec<_> = touches
                .flat_map(|(place, touch)| touch.sides().iter().map(move |side| (side.actor(), place)))
                .collect();
            index.sort_unstable();
            index
        });
        let mine =
            index[index.partition_point(|entry| entry.0 < actor)..].iter().take_while(move |entry| entry.0 == actor);
        mine.map(|entry| &self.events()[entry.1])
    }
}

/// One actor's masks in a [`Frame`]. They hold the groups of the *other* side of each touch.
#[derive(Clone, Copy)]
pub struct Hits<'a> {
    frame: &'a Frame,
    actor: ActorId,
    row: Row,
    change: Option<&'a MaskChange>,
}

impl<'a> Hits<'a> {
    pub(crate) fn frame(&self) -> &'a Frame {
        self.frame
    }

    /// The actor.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Whether any of these groups touches the actor.
    #[inline]
    pub fn touching(&self, groups: impl IntoGroups) -> bool {
        self.touching_mask().intersects(groups.into_groups())
    }

    /// Whether some actor has begun to touch it with any of these groups, since the poll before.
    #[inline]
    pub fn entered(&self, groups: impl IntoGroups) -> bool {
        self.entered_mask().intersects(groups.into_groups())
    }

    /// Whether some actor has ceased to touch it with any of these groups, since the poll before.
    #[inline]
    pub fn exited(&self, groups: impl IntoGroups) -> bool {
        self.exited_mask().intersects(groups.into_groups())
    }

    /// The groups that touch the actor. A bit stays set until its last toucher has left.
    #[inline]
    pub fn touching_mask(&self) -> Groups {
        self.row.touching
    }

    /// The groups that have [`entered`](Self::entered). A second arrow shows while the first is still in.
    #[inline]
    pub fn entered_mask(&self) -> Groups {
        self.change.map_or(Groups::empty(), |change| change.entered)
    }

    /// The groups that have [`exited`](Self::exited).
    #[inline]
    pub fn exited_mask(&self) -> Groups {
        self.change.map_or(Groups::empty(), |change| change.exited)
    }

    /// The groups of both volumes of each touch, ORed together, as is usual with PhysX. Empty when nothing touches.
    #[inline]
    pub fn combined_mask(&self) -> Groups {
        self.row.combined
    }

    /// The actor's `Found` and `Lost` events since the poll before, in order.
    pub fn events(&self) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.frame.events_of(self.actor)
    }

    /// Who hit me? Each touch that was found since the poll before, seen from this actor's side.
    pub fn found(&self) -> impl Iterator<Item = TouchView<'a>> + use<'a> {
        let actor = self.actor;
        self.events().filter_map(move |event| event.found()?.seen_by(actor))
    }

    /// Each touch that was lost since the poll before, seen from this actor's side.
    pub fn lost(&self) -> impl Iterator<Item = TouchView<'a>> + use<'a> {
        let actor = self.actor;
        self.events().filter_map(move |event| event.lost()?.seen_by(actor))
    }

    /// Whether some of the actor's events did not fit the poller's list.
    pub fn overflowed(&self) -> bool {
        self.change.is_some_and(|change| change.overflowed)
    }
}

impl std::fmt::Debug for Hits<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hits")
            .field("actor", &self.actor)
            .field("touching", &self.touching_mask())
            .field("entered", &self.entered_mask())
            .field("exited", &self.exited_mask())
            .finish()
    }
}
