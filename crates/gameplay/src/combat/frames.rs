//! Moves of [frame data](hitmask_physics::FrameData), and the rules that keep their fighters on whole frames.
//!
//! Motion is swept, so a hit can land partway through a frame. All that follows from it is counted from the start of
//! that frame, as a game of frames would count it.
//!
//! ```text
//! frames        │    4    │    5    │    6    │    7    │
//! the hit            ▲
//! his own jab   ██████████              it may still land in this frame: a trade
//! a stun of 3   ░░░░░█████████████████████████
//! his flinch    ░░░░░░░░░░████████████████████      it has played its first frame
//! ```

use hitmask_physics::encounter::Beat;
use hitmask_physics::{ActorId, FrameRate};

use super::edges::{EDGE, INSTANT};
use super::moves::{PlannedStrike, Window};
use super::{Attack, Combat, Move};

/// A move's timing in frames, as players of fighting games quote it. The first three add up to its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveFrames {
    /// The frames before the first that strikes.
    pub startup: u32,
    /// From the first frame that strikes to the last, with any gaps.
    pub active: u32,
    /// The frames after those.
    pub recovery: u32,
    /// How many frames sooner than his victim the attacker is free, if the last swing hits in its first frame.
    ///
    /// `None` if that attack leaves the length of the stun to its victim.
    pub advantage: Option<i32>,
}

impl Move {
    /// Adds a window for each of its clip's [`attack_windows`](hitmask_physics::Clip::attack_windows), in which its
    /// actor's hit boxes strike. The attacks go to the windows in order, and the last to all that are left.
    ///
    /// It names no volume, so any fighter with that [frame data](hitmask_physics::FrameData) can play it.
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # let (standing, punching) = (Boxes::new(), Boxes::new().hit(Vec2::ZERO, Vec2::ONE));
    /// const FPS: FrameRate = FrameRate(60);
    /// let boxer = FrameData::new(FPS, [("jab", [(3, standing.clone()), (2, punching), (7, standing)])])?;
    /// let blow = Attack::new(Damage::new(5.0).stunning_for(FPS.seconds(12)));
    /// let jab = Move::of(boxer.clip("jab")?).striking([blow]);
    ///
    /// let frames = jab.frames(FPS).expect("it strikes");
    /// assert_eq!((frames.startup, frames.active, frames.recovery, frames.advantage), (3, 2, 7, Some(3)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn striking(mut self, attacks: impl IntoIterator<Item = Attack>) -> Self {
        let (mut attacks, mut last) = (attacks.into_iter(), None);
        for span in self.clip.iter().flat_map(|clip| clip.attack_windows()) {
            last = attacks.next().or(last);
            let strike = last.map(|attack| PlannedStrike { weapon: None, part: None, attack });
            self.windows.extend(strike.map(|strike| Window { span: span.clone(), strikes: vec![strike] }));
        }
        self
    }

    /// Its start-up, active and recovery frames at this rate, and its advantage on hit. `None` if it has no window.
    #[doc(alias = "startup", alias = "advantage")]
    pub fn frames(&self, rate: FrameRate) -> Option<MoveFrames> {
        let spans = || self.windows.iter().map(|it| [it.span.start, it.span.end].map(|time| rate.frames(time)));
        let (first, end) = (spans().map(|span| span[0]).min()?, spans().map(|span| span[1]).max()?);
        let (last, length) =
            (self.windows.iter().max_by(|a, b| a.span.start.total_cmp(&b.span.start))?, rate.frames(self.duration));
        let damage = last.strikes.first()?.attack.damage;
        let stun = if damage.stuns { damage.stun_seconds } else { Some(0.0) };
        let free_in = |stun: f32| i64::from(rate.frames(last.span.start)) + i64::from(rate.frames(stun));
        Some(MoveFrames {
            startup: first,
            active: end.saturating_sub(first),
            recovery: length.saturating_sub(end),
            advantage: stun.and_then(|stun| (free_in(stun) - i64::from(length)).try_into().ok()),
        })
    }
}

/// A move's time that is a hair short of a frame, on that frame. Frozen there, it would have the frame's boxes and not
/// its windows or its spans.
pub(super) fn onto_frame(time: f64, rate: FrameRate) -> f64 {
    let frame = f64::from(rate.seconds(rate.frames(time as f32)));
    if (0.0..EDGE).contains(&(frame - time)) { frame } else { time }
}

impl Combat {
    /// How far the game is into a frame, given a fighter's own beat. His own stands still in a hit stop.
    fn beat_of_game(&self, actor: ActorId, own: Beat, now: f64) -> Beat {
        own.before((self.time + self.clock(actor).frozen_for - now).max(0.0))
    }

    /// The time at which a fighter's stun ends his move: the last at which it can still trade within this frame.
    pub(super) fn end_of_frame(&self, actor: ActorId, own: Beat, now: f64) -> f64 {
        let Beat { elapsed, length, .. } = self.beat_of_game(actor, own, now);
        now.max(now + length - elapsed - 2.0 * INSTANT)
    }

    /// The seconds of a hit stop that begins now. One that takes over from another must end on the same beat.
    pub(super) fn hit_stop_on_beat(&self, actor: ActorId, own: Beat, now: f64, seconds: f32) -> f32 {
        (f64::from(seconds) + own.elapsed - self.beat_of_game(actor, own, now).elapsed).max(0.0) as f32
    }
}
