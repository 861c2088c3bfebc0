//! Lag compensation: recording a history, and asking queries of it.

use super::HitWorld;
use super::debug::{DebugLine, Drawn};
use crate::error::{Error, Result};
use crate::group::IntoGroups;
use crate::history::Instant;
use crate::query::{Query, QueryHit, Search};
use crate::tracks::KeptTrack;

/// The world as it was at a past time, or between two, from [`HitWorld::past`].
///
/// Volumes of the recorded groups are met as they were. All others are met where they are now.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Past<'a> {
    world: &'a HitWorld,
    /// As they were asked for, before any clamping.
    asked: [f64; 2],
}

impl HitWorld {
    /// Records the volumes of these groups from the next step on, and keeps the last `steps` steps for
    /// [`past`](Self::past).
    ///
    /// Calling it again with other groups discards the records, and zero steps end the recording. A volume at rest is
    /// recorded only once.
    #[doc(alias = "lag compensation", alias = "rewind")]
    pub fn record_history(&mut self, groups: impl IntoGroups, steps: u32) {
        self.state.history.configure(groups.into_groups(), steps);
    }

    /// The world at a time that is counted in steps: 7 is the end of step 7, and 6.5 is halfway through it.
    ///
    /// A time before the history is [clamped](Past::is_clamped). Without [`record_history`](Self::record_history) it
    /// shows the present.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { PLAYER = 0 }
    /// let mut world = HitWorld::inline();
    /// world.record_history(PLAYER, 60);
    /// let runner = world.spawn(Actor::kinematic().velocity(Vec3::X * 60.0).volume(Volume::sphere(0.2, PLAYER)))?;
    /// (0..10).try_for_each(|_| world.step(1.0 / 60.0))?;
    ///
    /// let shot = Query::ray(Vec3::new(3.5, 0.0, -9.0), Vec3::Z, 100.0, PLAYER);
    /// assert!(world.search(&shot).nearest()?.is_none());
    /// assert_eq!(world.past(3.5)?.search(&shot).nearest()?.map(|hit| hit.side.actor()), Some(runner));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BadNumber`] if the time is not finite, or is after the last step.
    #[doc(alias = "lag compensation", alias = "rewind", alias = "backtrack")]
    pub fn past(&self, time: f64) -> Result<Past<'_>> {
        Ok(Past { world: self, asked: [self.checked_past(time)?; 2] })
    }

    fn checked_past(&self, time: f64) -> Result<f64> {
        let expected = match time {
            _ if !time.is_finite() => "finite",
            _ if time > self.step_count() as f64 => "at most the count of steps so far",
            _ => return Ok(time),
        };
        Err(Error::BadNumber { what: "a past time", expected, value: time as f32 })
    }
}

impl<'a> Past<'a> {
    /// Spreads a moving shape's path over the period from this time until a later one, while its targets move as they
    /// did.
    ///
    /// Use it for a lag-compensated swing, or for the flight of a projectile that the server heard of late. A ray takes
    /// no time, so searching with one over a period is an error.
    ///
    /// # Errors
    ///
    /// As for [`HitWorld::past`], and if the time is before this one.
    pub fn until(self, time: f64) -> Result<Self> {
        if self.world.checked_past(time)? < self.asked[0] {
            let (what, expected) = ("the end of a past period", "no earlier than its start");
            return Err(Error::BadNumber { what, expected, value: time as f32 });
        }
        Ok(Self { asked: [self.asked[0], time], ..self })
    }

    /// The time that it shows, or starts at, after any clamping.
    pub fn time(&self) -> f64 {
        self.times()[0]
    }

    /// The same in the world's simulated seconds.
    pub fn seconds(&self) -> f64 {
        let history = &self.world.state.history;
        history.seconds_at(history.instant(self.time())).unwrap_or(self.world.time())
    }

    /// Whether the time that was asked for is before the history, so that the earliest one stands in for it.
    ///
    /// In a world with no history, the earliest time is now.
    pub fn is_clamped(&self) -> bool {
        self.time() != self.asked[0]
    }

    /// As [`HitWorld::query`].
    ///
    /// # Errors
    ///
    /// As for [`Search::nearest`].
    pub fn query(&self, query: &Query) -> Result<Vec<QueryHit>> {
        self.search(query).all()
    }

    /// As [`HitWorld::search`]. The actor that the query ignores may have been removed.
    pub fn search<'q>(&self, query: &'q Query) -> Search<'q>
    where
        'a: 'q,
    {
        let (HitWorld { state, tape, .. }, lag) = (self.world, self.world.step_count() as f64 - self.time());
        self.world.search(query).during(&state.history, self.times(), tape.as_deref().map(|tape| (tape, lag)))
    }

    /// As [`HitWorld::debug_lines`], for what a query at its [`time`](Self::time) can meet. Nothing recorded is shown
    /// as touching.
    pub fn debug_lines(&self, mut draw: impl FnMut(&DebugLine)) {
        let (history, mut track) = (&self.world.state.history, KeptTrack::default());
        let Instant { step, fraction } = history.instant(self.time());
        for record in history.all(step) {
            let [fraction, _] = record.recall(step, [fraction; 2], &mut track);
            Drawn {
                side: record.side(),
                track: &track.track(),
                fraction,
                is_solid: record.is_solid(),
                is_active: true,
                touching: &[],
            }
            .draw(&mut draw);
        }
        self.world.draw_volumes(|row| row.is_active() && !row.groups().intersects(history.groups()), &mut draw);
    }

    fn times(&self) -> [f64; 2] {
        let earliest = self.world.state.history.earliest().unwrap_or(self.world.step_count());
        self.asked.map(|time| time.max(earliest as f64))
    }
}
