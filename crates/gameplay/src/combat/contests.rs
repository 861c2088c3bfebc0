//! Which swings may have hit whom in the last step, and when each is next due to.
//!
//! A *contest* is one swing against one victim, or against another swing. Its *leads* are the world's encounters
//! between their volumes. Nothing is swept here until a contest is asked for its next time.

use std::ops::Range;

use hitmask_physics::encounter::{Encounter, Meeting};
use hitmask_physics::{HitWorld, Vec3, Weapon};

use super::Combat;
use super::action::{Action, ActionId, SwingId};
use super::edges::{Opening, Step};
use super::swing::{Strike, Swing};
use super::ties::Scene;
use super::victims::Life;

/// One strike of a swing that is open in the step.
#[derive(Clone, Copy)]
pub(super) struct OpenStrike {
    pub weapon: Weapon,
    pub swing: SwingId,
    /// Its place in its swing.
    pub strike: usize,
    pub opening: Opening,
}

/// What a swing is set against. Clashes come first, and so are settled first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Opponent {
    Swing(SwingId),
    Victim(Life),
}

pub(super) struct Lead {
    pub mine: OpenStrike,
    pub opponent: Opponent,
    /// For a clash, the other strike.
    pub theirs: Option<OpenStrike>,
    /// Its place among the step's encounters.
    pub encounter: usize,
    /// The world's time from which it was last searched, and the first meeting since, with its time.
    searched_from: f64,
    pub found: Option<(f64, Meeting)>,
}

pub(super) struct Contest {
    pub leads: Range<usize>,
    /// When it is next to be played. Other entries for it in the queue are out of date.
    pub due: Option<f64>,
    pub tries: u32,
}

/// What is read to set swings against their opponents in one step.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub combat: &'a Combat,
    pub world: &'a HitWorld,
    pub step: Step,
}

/// The strikes of the volume on one side of an encounter, from a list that is in the order of the weapons.
pub(super) fn strikes_of<'a>(
    open: &'a [OpenStrike],
    side: &hitmask_physics::Side,
) -> impl Iterator<Item = &'a OpenStrike> + use<'a> {
    [Weapon::Actor(side.actor()), Weapon::Volume(side.volume())].into_iter().flat_map(|weapon| {
        open[open.partition_point(|it| it.weapon < weapon)..].iter().take_while(move |it| it.weapon == weapon)
    })
}

impl<'a> Field<'a> {
    /// Lists them in the order of their weapons.
    pub fn list_open_strikes(self, open: &mut Vec<OpenStrike>) {
        for (&id, action) in &self.combat.actions {
            for (place, swing) in action.swings.iter().enumerate() {
                let Some(opening) = action.opening(swing, self.step) else { continue };
                for (strike, &Strike { weapon, .. }) in swing.strikes.iter().enumerate() {
                    open.push(OpenStrike { weapon, swing: SwingId { action: id, place }, strike, opening });
                }
            }
        }
        open.sort_unstable_by_key(|it| (it.weapon, it.swing, it.strike));
    }

    /// Lists the leads, those of one contest together, and the contests.
    pub fn list_contests(self, open: &[OpenStrike], leads: &mut Vec<Lead>, contests: &mut Vec<Contest>) {
        let Self { combat, world, .. } = self;
        for (place, encounter) in world.last_step().encounters().enumerate().filter(|(_, it)| it.is_reported()) {
            let other = encounter.other();
            for &mine in strikes_of(open, encounter.mine()) {
                let mut add = |opponent, theirs| {
                    leads.push(Lead {
                        mine,
                        opponent,
                        theirs,
                        encounter: place,
                        searched_from: f64::INFINITY,
                        found: None,
                    });
                };
                let (_, swing, Strike { attack, .. }) = self.look_up(mine);
                let victim = combat.victims.bearer(other.volume(), other.actor());
                // Most encounters are of a blade in a victim that its swing has already hit.
                if let Some(victim) = victim
                    .filter(|&it| attack.against.intersects(other.groups()) && swing.ready_for(attack, it).is_some())
                    && mine.swing.action != ActionId::Move(victim.actor)
                    && !combat.is_in_hand_with(world, encounter.mine().actor(), victim.actor)
                {
                    add(Opponent::Victim(victim), None);
                }
                // The encounter is there from both sides, and one will do.
                for &theirs in
                    strikes_of(open, other).filter(|theirs| combat.reports_clashes && mine.swing < theirs.swing)
                {
                    add(Opponent::Swing(theirs.swing), Some(theirs));
                }
            }
        }
        leads.sort_unstable_by_key(|lead| (lead.opponent, lead.mine.swing, lead.mine.strike, lead.encounter));
        for same in leads.chunk_by(|a, b| (a.opponent, a.mine.swing) == (b.opponent, b.mine.swing)) {
            let first = contests.last().map_or(0, |last| last.leads.end);
            contests.push(Contest { leads: first..first + same.len(), due: None, tries: 0 });
        }
    }

    pub fn look_up(self, open: OpenStrike) -> (&'a Action, &'a Swing, &'a Strike) {
        let action = &self.combat.actions[&open.swing.action];
        let swing = &action.swings[open.swing.place];
        (action, swing, &swing.strikes[open.strike])
    }

    pub fn scene(self, fraction: f32) -> Scene<'a> {
        Scene { world: self.world, moment: self.world.last_step().at(fraction) }
    }

    /// Where a strike comes from: its stated point, the middle of its holder's body, or else its weapon's origin.
    pub fn source(self, open: OpenStrike, encounter: Encounter<'_>, fraction: f32) -> Vec3 {
        let (_, swing, strike) = self.look_up(open);
        let of_holder = || {
            let holder = self.combat.holder(self.world, open.swing.action)?;
            let is_weapon = |volume| {
                swing.strikes.iter().any(|it| it.weapon == Weapon::Volume(volume) || it.weapon == holder.into())
            };
            let victim = self.combat.victims.get(holder);
            let is_body = |volume, name: Option<&str>| {
                !is_weapon(volume) && victim.is_none_or(|it| !it.rule(volume, name).blocks)
            };
            self.scene(fraction).middle_of(holder, encounter.other().groups(), is_body)
        };
        strike.attack.point.or_else(of_holder).unwrap_or_else(|| encounter.origin(fraction))
    }

    /// The first time, from `now` on, at which a lead has a hit, an evasion or a clash to tell of.
    pub fn due(self, lead: &mut Lead, now: f64) -> Option<f64> {
        let (encounter, opening) = (self.world.last_step().encounter(lead.encounter)?, lead.mine.opening);
        let (action, swing, strike) = self.look_up(lead.mine);
        let mut from = now.max(opening.from);
        let mut until = opening.until.min(action.live_until(strike.attack.trade)).min(swing.free_until(encounter));
        if let Opponent::Victim(victim) = lead.opponent {
            let ready = action.timeline()?.reaches(swing.ready_for(&strike.attack, victim)?, from);
            let open = self.combat.open_to(victim.actor, strike.attack.damage, ready)?;
            let waited = if self.combat.reports_evasions && !swing.has_evaded(victim) { ready } else { open };
            from = (waited == from || opening.includes_end_of_wait(waited)).then_some(waited)?;
        }
        if let Some(theirs) = lead.theirs {
            let (action, other, strike) = self.look_up(theirs);
            // A swing that was started anew has forgotten the other, and clashes with it again.
            if swing.clashed.contains(&theirs.swing) && other.clashed.contains(&lead.mine.swing) {
                return None;
            }
            from = from.max(theirs.opening.from);
            until = until.min(action.live_until(strike.attack.trade)).min(other.free_until(encounter.reversed()));
        }
        if from > until {
            return None;
        }
        if from < lead.searched_from || lead.found.as_ref().is_some_and(|(time, _)| *time < from) {
            (lead.found, lead.searched_from) = (self.search(lead, encounter, from), from);
        }
        let is_open =
            |time: f64| [Some(lead.mine), lead.theirs].iter().flatten().all(|it| it.opening.includes_touch(time));
        lead.found.as_ref().map(|(time, _)| *time).filter(|&time| time <= until && is_open(time))
    }

    /// The first meeting from this time on while the lead's swing is open.
    fn search(self, lead: &Lead, encounter: Encounter<'_>, from: f64) -> Option<(f64, Meeting)> {
        let Range { start, end } = self.step.fractions(from, lead.mine.opening.until);
        let meeting = match lead.opponent {
            Opponent::Swing(_) => encounter.first_meeting(start..=end),
            Opponent::Victim(victim) => {
                let (attack, holder) =
                    (&self.look_up(lead.mine).2.attack, self.combat.holder(self.world, lead.mine.swing.action));
                let (victim, volume) = (self.combat.victims.get(victim.actor)?, encounter.other().volume());
                let is_hazard = holder.is_none() && attack.rehit.is_some() && attack.point.is_none();
                let is_no_shield = |name: Option<&str>| !victim.rule(volume, name).blocks;
                let encounter = if is_hazard { encounter.with_only(&is_no_shield) } else { encounter };
                encounter
                    .first_meeting_in_sight(start..=end, holder, |fraction| self.source(lead.mine, encounter, fraction))
            }
        }?;
        let time = if meeting.fraction > start {
            self.step.time_at(meeting.fraction).clamp(from, lead.mine.opening.until)
        } else {
            from
        };
        Some((time, meeting))
    }
}
