//! What the oracle keeps of each attack.

use std::ops::Range;

use hitmask::rapier3d::glamx::DPose3;

use super::Lean;
use super::fighters::put_off;
use super::parts::BLUR;
use crate::plan::{HALF_WALL, Harm, Loose, Tick, seconds};
use crate::solids::{Form, Solid};

#[derive(Clone, Copy)]
pub enum Weapon<'a> {
    /// Of the fighter with this number, in a move or in a live attack.
    Sword { wielder: usize, is_in_move: bool },
    /// With the tick of its release.
    Loose(&'a Loose, Tick),
}

impl Weapon<'_> {
    pub fn wielder(self) -> Option<usize> {
        if let Self::Sword { wielder, .. } = self { Some(wielder) } else { None }
    }

    pub fn is_in_move_of(self, fighter: usize) -> bool {
        matches!(self, Self::Sword { wielder, is_in_move: true } if wielder == fighter)
    }

    pub fn place(self, blades: &[Solid], now: Tick) -> Solid {
        match self {
            Self::Sword { wielder, .. } => blades[wielder],
            Self::Loose(loose, released) => {
                let place = loose.start + loose.velocity * seconds(now - released);
                Solid { form: Form::ball(loose.radius), pose: DPose3::from_translation(place) }
            }
        }
    }
}

/// What a swing knows of one fighter.
#[derive(Clone, Copy, Default)]
pub struct Met {
    pub again_at: Tick,
    pub is_target: bool,
    pub has_evaded: bool,
    /// The last tick at which it could have hit him, and touched nothing.
    pub clear_at: Option<Tick>,
}

#[derive(Clone)]
pub struct Swing<'a> {
    pub weapon: Weapon<'a>,
    pub harm: Harm,
    pub open: Range<Tick>,
    /// The last tick at which it can hit, once a stun, a death or a parry has ended it.
    pub last: Tick,
    pub met: [Met; 4],
    /// The numbers of the attacks that it has clashed with.
    pub clashed: Vec<u64>,
    /// Whether it was in the wall at the last tick, and whether its middle was.
    in_wall: Option<[bool; 2]>,
}

impl<'a> Swing<'a> {
    pub fn new(weapon: Weapon<'a>, harm: Harm, open: Range<Tick>) -> Self {
        Self { weapon, harm, open, last: Tick::MAX, met: Default::default(), clashed: Vec::new(), in_wall: None }
    }

    pub fn is_live(&self, now: Tick, lean: Lean) -> bool {
        // A touch in the last tick of a window is first seen at its end. What begins within two ticks of that end,
        // which is about 50 µs, may count as beginning with it.
        let end = if lean == Lean::Generous { self.open.end } else { self.open.end - 3 };
        self.open.start <= now && now <= self.last.min(end)
    }

    /// Puts off all that lies ahead by one tick.
    pub fn delay(&mut self, now: Tick) {
        let waits = self.met.iter_mut().map(|met| &mut met.again_at);
        put_off(waits.chain([&mut self.open.start, &mut self.open.end]), now);
    }

    pub fn may_hit(&self, victim: usize, now: Tick) -> bool {
        let (met, targets) = (self.met[victim], self.met.iter().filter(|met| met.is_target).count());
        self.weapon.wielder() != Some(victim)
            && met.again_at <= now
            && (met.is_target || targets < self.harm.max_targets as usize)
    }

    /// Ends it if its weapon has moved into the wall. One that it overlaps from the start is only cover, until its
    /// middle goes in. Returns false if its middle is in there from the start, or comes in from the far side towards
    /// its wielder, who stands at `wielder_x`. The oracle judges neither.
    pub fn meet_wall(&mut self, weapon: &Solid, wielder_x: Option<f64>, now: Tick, lean: Lean) -> bool {
        let half = HALF_WALL + if lean == Lean::Generous { -BLUR } else { BLUR };
        let [low, high] = weapon.corners();
        let is_in = [low.x < half && high.x > -half, weapon.pose.translation.x.abs() < half];
        let is_beyond = wielder_x.is_some_and(|x| x * weapon.pose.translation.x < 0.0);
        let enters = |was_in: [bool; 2]| (is_in[0] && !was_in[0]) || (is_in[1] && !was_in[1] && !is_beyond);
        if self.in_wall.replace(is_in).is_some_and(enters) {
            self.open.end = now;
        }
        !is_in[1] || now >= self.open.end
    }
}
