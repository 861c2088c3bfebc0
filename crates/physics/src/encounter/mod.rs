//! What a weapon met in the last step, worked out on demand. `Combat` is built on this, and a game does not see it.
//!
//! Before a step, [`watch`](Arena::watch) or [`arm`](Director::arm) a weapon. The step then keeps the
//! motion of each pair in which the weapon may have touched something: an [`Encounter`]. Afterwards, an encounter can
//! be asked about any span of the step, and answers from the motion that the touches and the history have.
//!
//! ```text
//! the step     0 ───────────────────────────────────────── 1
//! the arm               ███████
//! the torso                  ██████████████       when each part is touched
//! asked                           [───────────]   a window, or the end of an invulnerability
//! the meeting                     ▲ the torso
//! ```
//!
//! A [`Director`] can hold a step open before its touches are reported, and change how things move in the rest of it.
//! Their encounters are then [out of date](Encounter::is_out_of_date), and new ones take their place.

mod aims;
mod arming;
mod kept;
mod moment;
mod stops;

use std::ops::RangeInclusive;

use glamx::Vec3;
use smallvec::SmallVec;

use crate::cover::{Cover, Viewer};
use crate::event::Side;
use crate::geometry::{first_time, parts_touching};
use crate::handle::{ActorId, NodeId, VolumeId, Weapon};
use crate::model::Parts;
use crate::state::State;
use crate::tracks::{PartFilter, Track, TrackPair, WHOLE_STEP};
use kept::{KeptEncounter, KeptVolume};

pub use crate::animation::Beat;
pub use crate::geometry::Impact;
pub use crate::world::{Arena, Director};
pub use arming::Stroke;
pub use moment::{Moment, StillPart};
pub use stops::Stop;

pub(crate) use aims::Surroundings;
pub(crate) use arming::{Armed, Arming};
pub(crate) use kept::KeptStep;

/// While a weapon touches something that a wall hides, it looks again after this many seconds,
/// but no more often than so many times in a step.
const LOOK_INTERVAL: f32 = 1.0 / 120.0;
const MOST_LOOKS: f32 = 8.0;

/// What the world has kept of its last step, from [`Arena::last_step`].
#[derive(Clone, Copy)]
pub struct LastStep<'a> {
    pub(crate) state: &'a State,
    pub(crate) kept: &'a KeptStep,
    pub(crate) armed: &'a Armed,
}

impl<'a> LastStep<'a> {
    /// Each pair in which a watched or armed volume may have touched. A pair of two such is there from both sides.
    /// Empty after a restore.
    pub fn encounters(self) -> impl ExactSizeIterator<Item = Encounter<'a>> {
        self.kept.encounters.iter().map(move |pair| Encounter { step: self, pair, is_reversed: false, keeps: None })
    }

    /// The one at this place among the [`encounters`](Self::encounters).
    pub fn encounter(self, place: usize) -> Option<Encounter<'a>> {
        Some(Encounter { step: self, pair: self.kept.encounters.get(place)?, is_reversed: false, keeps: None })
    }

    /// Whether this weapon was [watched](Arena::watch).
    pub fn was_watching(self, weapon: Weapon) -> bool {
        self.armed.weapons.contains(&weapon)
    }

    /// The volumes as they stood at this fraction of the step.
    pub fn at(self, fraction: f32) -> Moment<'a> {
        Moment::in_step(self.state, self.kept, fraction.clamp(0.0, 1.0))
    }

    /// Hashes of the steps so far, without this one and with it. They tell a reader that has been given a world with
    /// another past.
    pub fn fingerprints(self) -> [u64; 2] {
        self.state.fingerprints
    }

    /// The step's removals and any since, with a serial number that shows a missed step.
    pub fn removals(self) -> (u64, impl Iterator<Item = ActorId>, impl Iterator<Item = VolumeId>) {
        self.state.store.removals()
    }
}

/// A watched volume and one that it may have touched in the last step. Either may have been removed since.
#[derive(Clone, Copy)]
pub struct Encounter<'a> {
    step: LastStep<'a>,
    pair: &'a KeptEncounter,
    is_reversed: bool,
    keeps: Option<PartFilter<'a>>,
}

/// An instant at which the two volumes of an [`Encounter`] touch.
#[derive(Clone, Debug)]
pub struct Meeting {
    /// How far through the step, from 0 to 1.
    pub fraction: f32,
    /// The other volume's parts that are touched at that instant, if it is a tree.
    pub parts: Parts,
    /// The segment that holds it, and its time in that.
    segment: [f32; 2],
    time: f64,
}

impl<'a> Encounter<'a> {
    /// The watched volume. It names no parts.
    pub fn mine(self) -> &'a Side {
        &self.volume(0).side
    }

    /// The other volume.
    pub fn other(self) -> &'a Side {
        &self.volume(1).side
    }

    /// The same, as the other volume has it. It is not for an encounter of one [part](Self::part).
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { is_reversed: !self.is_reversed, keeps: None, ..self }
    }

    /// The same, but meeting only those of the other volume's parts for whose name `keeps` holds. A plain shape has no
    /// name.
    #[must_use]
    pub fn with_only(self, keeps: &'a dyn Fn(Option<&str>) -> bool) -> Self {
        Self { keeps: Some(keeps), ..self }
    }

    /// Whether their groups are reported. If not, the other is only a wall.
    pub fn is_reported(self) -> bool {
        self.pair.is_reported
    }

    /// Whether a [`Director`] has since changed the motion of either. Later encounters have the rest of the step.
    pub fn is_out_of_date(self) -> bool {
        self.volume(0).is_retired || self.volume(1).is_retired
    }

    /// The [part](Stroke::part) of the watched volume that it is for, unless it is for all of it.
    pub fn part(self) -> Option<NodeId> {
        self.pair.part
    }

    /// Whether it has the other volume as a stroke with this [lag](Stroke::lag) sees that: in the past if it is
    /// recorded, and else in the present.
    pub fn suits_lag(self, lag: u32) -> bool {
        self.pair.lag == lag
            || (self.pair.lag == 0 && !self.other().groups.intersects(self.step.state.history.groups()))
    }

    /// The other volume and its surroundings, as they stood at this fraction. With a lag, that is in the past.
    pub fn moment(self, fraction: f32) -> Moment<'a> {
        let step = (self.pair.lag > 0).then(|| self.step.state.history.step_before(self.pair.lag)).flatten();
        step.map_or_else(|| self.step.at(fraction), |step| Moment::in_past(self.step.state, step, fraction))
    }

    /// Whether the watched volume began the step [stopped](crate::HitWorld::is_stopped).
    pub fn was_stopped(self) -> bool {
        self.volume(0).was_stopped
    }

    /// Whether any group stops the watched volume.
    pub fn has_walls(self) -> bool {
        !self.volume(0).stopped_by.is_empty()
    }

    /// Whether the other volume is of a group that stops the watched one.
    pub fn is_with_wall(self) -> bool {
        self.volume(0).stopped_by.intersects(self.other().groups)
    }

    /// Where the watched volume's actor was at this fraction.
    pub fn origin(self, fraction: f32) -> Vec3 {
        self.track(0).actor_at(fraction.clamp(0.0, 1.0)).translation
    }

    /// The first fraction in a span at which the other volume stops the watched one.
    pub fn stop(self, span: RangeInclusive<f32>) -> Option<f32> {
        let span = within(span, WHOLE_STEP).filter(|_| self.is_with_wall())?;
        // What was stopped earlier never got here to stop another.
        self.with_pair(|pair| pair.stop(span)).filter(|&it| self.volume(1).stopped_at.is_none_or(|own| own >= it))
    }

    /// The first instant in a span at which they touch.
    pub fn first_meeting(self, span: RangeInclusive<f32>) -> Option<Meeting> {
        let reaches_end = span.contains(&1.0);
        let span = within(span, self.pair.span)?;
        let has_parts = self.step.kept.tracks[self.place(1)].tree().is_some();
        if !has_parts && self.keeps.is_some_and(|keeps| !keeps(None)) {
            return None;
        }
        let met = self.with_pair(|pair| {
            pair.find(span, |segment| {
                let time = first_time(segment.paths, segment.window)?;
                let parts = if has_parts {
                    parts_touching(segment.paths, time, segment.window.margin)
                } else {
                    Parts::default()
                };
                // A very fast sweep has a wider tolerance than the test of one instant.
                let parts = if has_parts && parts.is_empty() { segment.parts_met_first()? } else { parts };
                Some(Meeting { fraction: segment.in_step(time), parts, segment: segment.span, time })
            })
        });
        let bounced = || Meeting { fraction: 1.0, parts: Parts::default(), segment: WHOLE_STEP, time: 1.0 };
        met.or_else(|| (self.pair.is_resolved && reaches_end).then(bounced))
    }

    /// The same, but only with the parts that can be seen past the walls that stop the watched volume.
    ///
    /// `eye` gives the point that they are seen from at each fraction. The `wielder` hides nothing.
    pub fn first_meeting_in_sight(
        self,
        span: RangeInclusive<f32>,
        wielder: Option<ActorId>,
        eye: impl Fn(f32) -> Vec3,
    ) -> Option<Meeting> {
        let first = self.first_meeting(span.clone())?;
        if !self.has_walls() {
            return Some(first);
        }
        let in_sight = |meeting: Meeting| {
            let eye = eye(meeting.fraction);
            self.keep_in_sight(meeting, wielder, eye)
        };
        let (mut looked, until) = (first.fraction, span.end().min(1.0));
        in_sight(first).or_else(|| {
            self.later_looks([looked, until]).into_iter().find_map(|from| {
                let meeting = (from > looked).then(|| self.first_meeting(from..=until))??;
                looked = meeting.fraction;
                in_sight(meeting)
            })
        })
    }

    /// How they stand and move at one of their meetings. With a `node`, it is that part of the other volume.
    pub fn impact(self, meeting: &Meeting, node: Option<NodeId>) -> Option<Impact> {
        let tree = self.step.kept.tracks[self.place(1)].tree();
        let only = tree.zip(node).map(|(tree, node)| tree.parts_of(node));
        let seconds = self.step.kept.dt * (meeting.segment[1] - meeting.segment[0]);
        let impact = self.with_pair(|pair| {
            pair.within(meeting.segment, only.as_deref(), |paths| Impact::between(paths, meeting.time, seconds))
        });
        impact.map(|impact| Impact { contact: impact.contact.on_near_side(), ..impact })
    }

    /// The fractions at which to look again after a meeting that was hidden: as each part is entered, and at intervals.
    fn later_looks(self, span @ [from, until]: [f32; 2]) -> SmallVec<[f32; 16]> {
        let mut looks = SmallVec::new();
        if self.with_pair(|pair| pair.is_still()) {
            return looks;
        }
        let entered = self.with_pair(|pair| pair.first_touch(span, false)).unwrap_or_default().1;
        looks.extend(entered.parts[1].iter().map(|part| part.fraction));
        let count = ((until - from) * self.step.kept.dt / LOOK_INTERVAL).ceil().clamp(1.0, MOST_LOOKS);
        looks.extend((1..count as u8).map(|look| from + (until - from) * f32::from(look) / count).chain([until]));
        looks.sort_unstable_by(f32::total_cmp);
        looks
    }

    fn keep_in_sight(self, mut meeting: Meeting, wielder: Option<ActorId>, eye: Vec3) -> Option<Meeting> {
        let State { broad, .. } = self.step.state;
        let viewer = Viewer { eye, weapon: self.mine(), groups: self.volume(0).stopped_by, wielder };
        let cover = Cover { view: self.step.state.view(), broad, viewer, target: self.other().volume };
        let is_seen = self.with_pair(|pair| {
            pair.within(meeting.segment, None, |paths| {
                cover.keep_in_sight(paths, meeting.time, &mut meeting.parts, |_| true)
            })
        });
        is_seen.then_some(meeting)
    }

    fn place(self, side: usize) -> usize {
        self.pair.places[side ^ usize::from(self.is_reversed)] as usize
    }

    fn volume(self, side: usize) -> &'a KeptVolume {
        &self.step.kept.volumes[self.place(side)]
    }

    fn track(self, side: usize) -> Track<'a> {
        self.step.kept.tracks[self.place(side)].track()
    }

    fn with_pair<T>(self, ask: impl FnOnce(TrackPair<'_, 'a>) -> T) -> T {
        let part = self.pair.part.and_then(|node| Some(self.step.kept.tracks[self.place(0)].tree()?.parts_of(node)));
        ask(TrackPair {
            strikes: part.as_deref(),
            keeps: self.keeps,
            ..TrackPair::new([&self.track(0), &self.track(1)], self.pair.margin)
        })
    }
}

/// What a span has in common with another. `None` if that is nothing.
fn within(span: RangeInclusive<f32>, [first, last]: [f32; 2]) -> Option<[f32; 2]> {
    Some([span.start().max(first), span.end().min(last)]).filter(|[from, until]| from <= until)
}
