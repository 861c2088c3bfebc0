//! Which parts of which victims each live attack touched in the last step, and when.

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, Event, HitWorld, Part, Touch, TouchView};

use super::{Combat, PartRule, Weapon};

/// An attack and a victim.
pub(super) type Pair = (Weapon, ActorId);

pub(super) type Meetings<'a> = BTreeMap<Pair, Vec<Meeting<'a>>>;

/// The time within a step for which a weapon is known to have touched one part.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    /// Seen from the weapon.
    pub touch: TouchView<'a>,
    pub part: Option<Part<'a>>,
    pub rule: PartRule,
    pub from: f64,
    /// When the touch ended, or the step. It is `from` for a part that was passed on the way to another.
    pub until: f64,
}

impl Meeting<'_> {
    fn is_of_same_part(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.touch.mine().volume(), it.touch.other().volume(), it.part.map(|part| part.node));
        key(self) == key(other)
    }
}

impl Combat {
    pub(super) fn meetings<'a>(&self, world: &'a HitWorld) -> Meetings<'a> {
        let mut meetings = Meetings::new();
        if !self.swings.is_empty() {
            self.add_found(world, &mut meetings);
            self.add_parted(world, &mut meetings);
            self.add_current(world, &mut meetings);
        }
        meetings
    }

    fn time_at(&self, world: &HitWorld, fraction: f32) -> f64 {
        let (start, end) = (self.time, world.time());
        (end - f64::from(1.0 - fraction) * (end - start)).max(start)
    }

    fn add_found<'a>(&self, world: &'a HitWorld, meetings: &mut Meetings<'a>) {
        for (weapon, touch) in as_weapons(world.events().iter().filter_map(Event::found)) {
            self.each_part(weapon, touch, |pair, part, rule| {
                let from = self.time_at(world, part.map_or(touch.touch().fraction(), |part| part.fraction));
                meetings.entry(pair).or_default().push(Meeting { touch, part, rule, from, until: from });
            });
        }
    }

    /// Has each swept touch that ended in the step last until it did.
    fn add_parted<'a>(&self, world: &'a HitWorld, meetings: &mut Meetings<'a>) {
        let parted = world.events().iter().filter_map(Event::lost).filter(|touch| touch.parting_fraction() > 0.0);
        for (weapon, touch) in as_weapons(parted) {
            let until = self.time_at(world, touch.touch().parting_fraction());
            let last_met = touch.other().parts().iter().last().map(|part| part.fraction);
            self.each_part(weapon, touch, |pair, part, rule| {
                let (known, parting) =
                    (meetings.entry(pair).or_default(), Meeting { touch, part, rule, from: self.time, until });
                match known.iter_mut().find(|found| found.is_of_same_part(&parting)) {
                    Some(found) if part.map(|part| part.fraction) == last_met => found.until = until.max(found.from),
                    Some(_) => {}
                    None => known.push(parting),
                }
            });
        }
    }

    fn add_current<'a>(&self, world: &'a HitWorld, meetings: &mut Meetings<'a>) {
        let end = world.time();
        for &weapon in self.swings.keys() {
            let touches = weapon.actor(world).into_iter().flat_map(|actor| world.touches(actor));
            let is_its = |touch: &TouchView| !matches!(weapon, Weapon::Volume(own) if own != touch.mine().volume());
            for touch in touches.filter(is_its) {
                let from = if touch.touch().step() > self.step { end } else { self.time };
                self.each_part(weapon, touch, |pair, part, rule| {
                    let (known, lasting) =
                        (meetings.entry(pair).or_default(), Meeting { touch, part, rule, from, until: end });
                    match known.iter_mut().find(|found| found.is_of_same_part(&lasting)) {
                        Some(found) => found.until = end,
                        None => known.push(lasting),
                    }
                });
            }
        }
    }

    /// Visits each part of a victim that the touch names, if the weapon's swing may yet hit it. A plain shape is one part.
    fn each_part<'a>(
        &self,
        weapon: Weapon,
        touch: TouchView<'a>,
        mut visit: impl FnMut(Pair, Option<Part<'a>>, PartRule),
    ) {
        let side = touch.other();
        let Some(swing) = self.swings.get(&weapon).filter(|swing| swing.attack.against.intersects(side.groups()))
        else {
            return;
        };
        let actor = self.victims.bearer(side.volume()).unwrap_or(side.actor());
        // Most touches are of a blade in a victim that its swing has already hit.
        let Some(victim) = swing.ready_for(actor, self.time).and_then(|_| self.victims.get(actor)) else { return };
        for part in side.parts().iter().map(Some).chain(side.parts().is_empty().then_some(None)) {
            visit((weapon, actor), part, victim.rule(side.volume(), part.map(|part| part.name)));
        }
    }
}

/// Each touch from both its sides, with that side's actor and then its volume as the weapon.
fn as_weapons<'a>(touches: impl Iterator<Item = &'a Touch>) -> impl Iterator<Item = (Weapon, TouchView<'a>)> {
    let views = touches.flat_map(|touch| touch.sides().iter().filter_map(|side| touch.seen_by(side.actor())));
    views.flat_map(|view| [(Weapon::Actor(view.mine().actor()), view), (Weapon::Volume(view.mine().volume()), view)])
}
