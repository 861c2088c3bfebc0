//! Recording the last seconds, to see afterwards what happened.

use super::HitWorld;
use crate::error::{Error, Result};
use crate::tape::{Recorder, Replay, Tape};

impl HitWorld {
    /// Keeps the last seconds of the world and its fights from the next step on, for `Combat::why_missed` and to be
    /// saved as a `Recording`. `None` ends that, and frees the memory.
    ///
    /// It changes no result and no checksum. Calling it again with other limits keeps what fits. A
    /// [`restore`](Self::restore) takes the recording back too, and [`clear`](Self::clear) empties it.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// let mut world = HitWorld::inline();
    /// world.record(Recorder::last(10.0))?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BadNumber`] if the seconds are not above zero.
    pub fn record(&mut self, recorder: impl Into<Option<Recorder>>) -> Result<()> {
        match (recorder.into().map(Recorder::checked).transpose()?, &mut self.tape) {
            (Some(limits), Some(tape)) => tape.set_limits(limits),
            (limits, tape) => *tape = limits.map(|limits| Box::new(Tape::new(limits))),
        }
        Ok(())
    }
}

impl Tape {
    /// A world's tape, if it [records](HitWorld::record).
    #[inline]
    pub fn of(world: &HitWorld) -> Option<&Self> {
        world.tape.as_deref()
    }
}

impl<'a> Replay<'a> {
    /// Reads what a world has recorded.
    ///
    /// # Errors
    ///
    /// [`Error::NothingRecorded`] if it does not record, or has yet to take a step.
    pub fn of(world: &'a HitWorld) -> Result<Self> {
        let replay = Tape::of(world).map(|tape| Self::new(tape, &world.state.touches));
        replay.filter(|it| it.step_count() > 0).ok_or(Error::NothingRecorded)
    }
}
