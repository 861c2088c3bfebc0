//! Which parts of which victims, and which other swings' weapons, each swing touched in the last step, and when.

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, Event, HitWorld, Impact, Part, QueryHit, Side, Touch, TouchView};

use super::action::{Source, SwingId};
use super::{Attack, Combat, PartRule, Weapon, shields};

/// What a swing has met.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Victim(ActorId),
    /// The weapon of one strike of another swing.
    Swing(SwingId, usize),
}

pub(super) type Pair = (SwingId, Target);

pub(super) type Meetings<'a> = BTreeMap<Pair, Vec<Meeting<'a>>>;

/// The time within a step for which a weapon is known to have touched one part.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    /// The place of the strike in its swing.
    pub strike: usize,
    pub evidence: Evidence<'a>,
    pub part: Option<Part<'a>>,
    pub rule: PartRule,
    pub from: f64,
    /// When the touch ended, or the step. It is `from` for a part that was passed on the way to another.
    pub until: f64,
}

/// What found a meeting.
#[derive(Clone, Copy)]
pub(super) enum Evidence<'a> {
    /// Seen from the weapon, with the fraction of the step at which the part is known to have touched.
    Touch(TouchView<'a>, f32),
    /// The weapon's side first.
    Stroke(&'a [Side; 2], Option<&'a Impact>),
    Query(&'a QueryHit),
}

impl<'a> Evidence<'a> {
    /// The weapon's side. A query has none.
    pub fn mine(self) -> Option<&'a Side> {
        match self {
            Self::Touch(touch, _) => Some(touch.mine()),
            Self::Stroke([mine, _], _) => Some(mine),
            Self::Query(_) => None,
        }
    }

    pub fn struck(self) -> &'a Side {
        match self {
            Self::Touch(touch, _) => touch.other(),
            Self::Stroke([_, struck], _) => struck,
            Self::Query(hit) => &hit.side,
        }
    }
}

impl Meeting<'_> {
    fn is_of_same_part(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (it.evidence.mine().map(Side::volume), it.evidence.struck().volume(), it.part.map(|part| part.node))
        };
        key(self) == key(other)
    }
}

/// Each part that a side names. A plain shape is one part.
pub(super) fn parts_of(side: &Side) -> impl Iterator<Item = Option<Part<'_>>> {
    side.parts().iter().map(Some).chain(side.parts().is_empty().then_some(None))
}

struct Collector<'c, 'a> {
    combat: &'c Combat,
    world: &'a HitWorld,
    /// The strikes of each weapon. Empty unless clashes are reported.
    armed: BTreeMap<Weapon, Vec<(SwingId, usize)>>,
    meetings: Meetings<'a>,
}

impl Combat {
    pub(super) fn meetings<'a>(&self, world: &'a HitWorld) -> Meetings<'a> {
        let mut collector = Collector { combat: self, world, armed: BTreeMap::new(), meetings: Meetings::new() };
        for (&source, action) in self.actions.iter().filter(|_| self.reports_clashes) {
            for (place, swing) in action.swings.iter().enumerate() {
                for (number, strike) in swing.strikes.iter().enumerate() {
                    collector.armed.entry(strike.weapon).or_default().push((SwingId { source, place }, number));
                }
            }
        }
        if !self.actions.is_empty() {
            collector.add_found();
            collector.add_parted();
            collector.add_current();
            collector.add_strokes();
        }
        collector.meetings
    }

    /// The world's time at a fraction of the step that combat has yet to play.
    pub(super) fn time_at(&self, world: &HitWorld, fraction: f32) -> f64 {
        let (start, end) = (self.time, world.time());
        (end - f64::from(1.0 - fraction) * (end - start)).max(start)
    }

    /// The victim that an attack strikes on this side, if it has one and the attack is against it.
    pub(super) fn victim_on(&self, attack: &Attack, side: &Side) -> Option<ActorId> {
        attack.against.intersects(side.groups()).then(|| self.victims.bearer(side.volume()).unwrap_or(side.actor()))
    }

    /// What a hit on a part of a victim does. `None` for no victim, and for a shield that is not in the attack's way.
    pub(super) fn rule_for(
        &self,
        world: &HitWorld,
        attack: &Attack,
        actor: ActorId,
        side: &Side,
        part: Option<Part<'_>>,
    ) -> Option<PartRule> {
        let victim = self.victims.get(actor)?;
        let rule = victim.rule(side.volume(), part.map(|part| part.name));
        match attack.point.filter(|_| rule.blocks) {
            Some(point) => {
                shields::is_between(world, point, (actor, victim), side, part).then(|| rule.priority(i32::MAX))
            }
            None => Some(rule),
        }
    }
}

impl<'a> Collector<'_, 'a> {
    fn add_found(&mut self) {
        let Self { combat, world, .. } = *self;
        for (swing, touch) in as_attacks(world.events().iter().filter_map(Event::found)) {
            self.each_part((swing, 0), touch.other(), |known, part, rule| {
                let fraction = part.map_or(touch.touch().fraction(), |part| part.fraction);
                let from = combat.time_at(world, fraction);
                known.push(Meeting {
                    strike: 0,
                    evidence: Evidence::Touch(touch, fraction),
                    part,
                    rule,
                    from,
                    until: from,
                });
            });
        }
    }

    /// Has each swept touch that ended in the step last until it did.
    fn add_parted(&mut self) {
        let Self { combat, world, .. } = *self;
        let parted = world.events().iter().filter_map(Event::lost).filter(|touch| touch.parting_fraction() > 0.0);
        for (swing, touch) in as_attacks(parted) {
            let until = combat.time_at(world, touch.touch().parting_fraction());
            let last_met = touch.other().parts().iter().last().map(|part| part.fraction);
            self.each_part((swing, 0), touch.other(), |known, part, rule| {
                let parting =
                    Meeting { strike: 0, evidence: Evidence::Touch(touch, 0.0), part, rule, from: combat.time, until };
                match known.iter_mut().find(|found| found.is_of_same_part(&parting)) {
                    Some(found) if part.map(|part| part.fraction) == last_met => found.until = until.max(found.from),
                    Some(_) => {}
                    None => known.push(parting),
                }
            });
        }
    }

    fn add_current(&mut self) {
        let Self { combat, world, .. } = *self;
        let end = world.time();
        for &source in combat.actions.keys() {
            let Source::Attack(weapon) = source else { break };
            let touches = weapon.actor(world).into_iter().flat_map(|actor| world.touches(actor));
            let is_its = |touch: &TouchView| !matches!(weapon, Weapon::Volume(own) if own != touch.mine().volume());
            for touch in touches.filter(is_its) {
                let from = if touch.touch().step() > combat.step { end } else { combat.time };
                self.each_part((SwingId { source, place: 0 }, 0), touch.other(), |known, part, rule| {
                    let lasting =
                        Meeting { strike: 0, evidence: Evidence::Touch(touch, 1.0), part, rule, from, until: end };
                    match known.iter_mut().find(|found| found.is_of_same_part(&lasting)) {
                        Some(found) => found.until = end,
                        None => known.push(lasting),
                    }
                });
            }
        }
    }

    fn add_strokes(&mut self) {
        let Self { combat, world, .. } = *self;
        for hit in &world.strokes().hits {
            let Some((swing, strike)) = combat.stroke(hit.stroke) else { continue };
            let (evidence, [from, until]) =
                (Evidence::Stroke(&hit.sides, hit.impact.as_ref()), hit.span.map(|it| combat.time_at(world, it)));
            self.each_part((swing, strike), &hit.sides[1], |known, part, rule| {
                known.push(Meeting { strike, evidence, part, rule, from, until });
            });
        }
    }

    /// Visits each part that a side names, with the list of its pair, if this strike may yet hit it or clash with it.
    fn each_part(
        &mut self,
        (id, strike): (SwingId, usize),
        side: &'a Side,
        mut visit: impl FnMut(&mut Vec<Meeting<'a>>, Option<Part<'a>>, PartRule),
    ) {
        let Self { combat, world, armed, meetings } = self;
        let Some(swing) = combat.actions.get(&id.source).map(|action| &action.swings[id.place]) else { return };
        let attack = &swing.strikes[strike].attack;
        // Most touches are of a blade in a victim that its swing has already hit.
        if let Some(actor) = combat.victim_on(attack, side).filter(|&actor| swing.ready_for(attack, actor).is_some()) {
            for (part, rule) in
                parts_of(side).filter_map(|it| Some((it, combat.rule_for(world, attack, actor, side, it)?)))
            {
                visit(meetings.entry((id, Target::Victim(actor))).or_default(), part, rule);
            }
        }
        let weapons = [Weapon::Actor(side.actor()), Weapon::Volume(side.volume())];
        for &(other, strike) in weapons.iter().filter_map(|weapon| armed.get(weapon)).flatten() {
            let known = meetings.entry((id, Target::Swing(other, strike))).or_default();
            parts_of(side).for_each(|part| visit(known, part, PartRule::multiplier(0.0)));
        }
    }
}

/// Each touch from both its sides, with the swing that that side's actor and then its volume would have.
fn as_attacks<'a>(touches: impl Iterator<Item = &'a Touch>) -> impl Iterator<Item = (SwingId, TouchView<'a>)> {
    let views = touches.flat_map(|touch| touch.sides().iter().filter_map(|side| touch.seen_by(side.actor())));
    views.flat_map(|view| {
        let weapons = [Weapon::Actor(view.mine().actor()), Weapon::Volume(view.mine().volume())];
        weapons.map(|weapon| (SwingId { source: Source::Attack(weapon), place: 0 }, view))
    })
}
