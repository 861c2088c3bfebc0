//! The marks of a move: instants of its time that come back as events, or that fire a projectile.

use hitmask_physics::ActorId;
use hitmask_physics::checksum::{Checksum, Summed};

use super::Combat;
use super::action::{Action, Plan, Playing};
use super::projectiles::Launch;

/// A move has reached one of its [marks](crate::Move::mark).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// The actor that plays the move.
    pub actor: ActorId,
    /// The mark's own number.
    pub tag: u64,
    /// When, in simulated seconds. It may lie within the step.
    pub time: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlannedMark {
    pub time: f32,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MarkKind {
    Event(u64),
    Shot(Launch),
}

impl Combat {
    /// The marks that moves reached in the last step, earliest first.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Lists a move's marks up to this time of the world's, and has its shots wait to be fired.
    pub(super) fn pass_marks(&mut self, actor: ActorId, action: &mut Action, until: f64) {
        let (until, Some(playing)) = (until.min(action.cut_off()), &mut action.playing) else { return };
        let plan = self.plan_of(actor, playing);
        while let Some((time, kind)) = playing.marks_ahead(plan).next().filter(|&(time, _)| time <= until) {
            match kind {
                MarkKind::Event(tag) => self.passed.push(Mark { actor, tag, time }),
                MarkKind::Shot(launch) => self.agenda_mut(actor).shots.push(launch),
            }
            playing.marks_passed += 1;
        }
    }
}

impl Playing {
    /// Those that it has yet to pass, each with the world's time at which it is reached.
    pub fn marks_ahead(&self, plan: Plan) -> impl Iterator<Item = (f64, MarkKind)> + use<> {
        let (script, first) = (self.script.clone(), self.marks_passed);
        (first..).map_while(move |place| script.as_ref()?.marks.get(place).map(|it| (plan.reaches(it.time), it.kind)))
    }
}

impl Summed for Mark {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.actor).add(self.tag).add(self.time);
    }
}

impl Summed for PlannedMark {
    fn add_to(&self, sum: &mut Checksum) {
        match self.kind {
            MarkKind::Event(tag) => sum.add(self.time).add(false).add(tag),
            MarkKind::Shot(launch) => sum.add(self.time).add(true).add(launch),
        };
    }
}
