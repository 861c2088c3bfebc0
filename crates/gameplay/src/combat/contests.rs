//! Which swings may have hit whom in the last step, and when each is next due to.
//!
//! A *contest* is one swing against one victim, or against another swing. Its *leads* are the world's encounters
//! between their volumes. Nothing is swept here until a contest is asked for its next time.

use std::ops::Range;

use hitmask_physics::encounter::{Arena, Encounter, Meeting};
use hitmask_physics::tape::Tape;
use hitmask_physics::{ActorId, HitWorld, NodeId, Quat, Vec3, VolumeId, Weapon};

use super::action::{Action, ActionId, SwingId};
use super::chronicle::Refusal;
use super::edges::{Opening, Step, is_before_end};
use super::swing::{Strike, Swing};
use super::ties::Scene;
use super::victim::can_be_hurt;
use super::victims::Life;
use super::{Combat, MissCause};

/// One strike of a swing that is open in the step.
#[derive(Clone, Copy)]
pub(super) struct OpenStrike {
    pub weapon: Weapon,
    pub part: Option<NodeId>,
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

/// Who is set against whom.
pub(super) type Pairing = (Opponent, SwingId);

#[derive(Clone)]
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
    pub pairing: Pairing,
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

/// Where the rules note each hit that they refuse, if the world records.
pub(super) struct Refusals<'a>(pub Option<&'a mut Vec<Refusal>>);

impl<'a> Refusals<'a> {
    #[inline]
    pub fn of(world: &HitWorld, list: &'a mut Vec<Refusal>) -> Self {
        Self(Tape::of(world).map(|_| list))
    }

    /// The span is in the world's times.
    #[inline]
    pub fn add(&mut self, step: Step, open: OpenStrike, target: ActorId, cause: MissCause, [from, until]: [f64; 2]) {
        if let Some(list) = self.0.as_mut().filter(|_| from <= until) {
            list.push(Refusal { swing: open.swing, target, cause, span: step.span(from, until) });
        }
    }
}

impl OpenStrike {
    /// Lists of them are kept in this order.
    pub fn rank(&self) -> (Weapon, SwingId, usize) {
        (self.weapon, self.swing, self.strike)
    }
}

impl Lead {
    pub fn pairing(&self) -> Pairing {
        (self.opponent, self.mine.swing)
    }
}

/// The strikes of the watched side of an encounter.
pub(super) fn strikes_of<'a>(
    open: &'a [OpenStrike],
    encounter: Encounter<'_>,
) -> impl Iterator<Item = &'a OpenStrike> + use<'a> {
    let (side, part) = (encounter.mine(), encounter.part());
    [Weapon::Actor(side.actor()), Weapon::Volume(side.volume())].into_iter().flat_map(move |weapon| {
        let from_first = open[open.partition_point(|it| it.weapon < weapon)..].iter();
        from_first.take_while(move |it| it.weapon == weapon).filter(move |it| it.part == part)
    })
}

/// An action's strikes that are open in what is left of a step.
#[inline]
pub(super) fn open_strikes(id: ActionId, action: &Action, step: Step, mut take: impl FnMut(OpenStrike)) {
    for (place, swing) in action.swings.iter().enumerate() {
        let Some(opening) = action.opening(swing, step) else { continue };
        for (strike, &Strike { weapon, part, .. }) in swing.strikes.iter().enumerate() {
            take(OpenStrike { weapon, part, swing: SwingId { action: id, place }, strike, opening });
        }
    }
}

impl<'a> Field<'a> {
    /// Lists the leads of the encounters at these places from `now` on, those of one contest together.
    pub fn list_leads(
        self,
        open: &[OpenStrike],
        (places, now): (Range<usize>, f64),
        leads: &mut Vec<Lead>,
        refusals: &mut Refusals<'_>,
    ) {
        let (Self { combat, world, .. }, first) = (self, leads.len());
        let encounters = places.filter_map(|place| Some((place, world.last_step().encounter(place)?)));
        for (place, encounter) in encounters.filter(|(_, it)| it.is_reported() && !it.is_out_of_date()) {
            for &mine in strikes_of(open, encounter) {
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
                match self.victim_of(mine, encounter) {
                    Ok(victim) => victim.into_iter().for_each(|victim| add(Opponent::Victim(victim), None)),
                    Err((target, cause)) => refusals.add(self.step, mine, target, cause, [now, mine.opening.until]),
                }
                if combat.reports_clashes && mine.part.is_none() && encounter.suits_lag(0) {
                    // The encounter is there from both sides, and one will do.
                    let others = strikes_of(open, encounter.reversed()).filter(|theirs| mine.swing < theirs.swing);
                    others.for_each(|&theirs| add(Opponent::Swing(theirs.swing), Some(theirs)));
                }
            }
        }
        leads[first..].sort_unstable_by_key(|lead| (lead.pairing(), lead.mine.strike, lead.encounter));
    }

    /// The victim that a strike may yet hit in an encounter, or else whom it may not and why. `None` if the other
    /// volume is not one that it looks for.
    #[inline]
    fn victim_of(self, mine: OpenStrike, encounter: Encounter<'_>) -> Result<Option<Life>, (ActorId, MissCause)> {
        let (Self { combat, world, .. }, other, id) = (self, encounter.other(), mine.swing.action);
        let (_, swing, Strike { attack, .. }) = self.look_up(mine);
        let victim =
            combat.victims.bearer(other.volume(), other.actor()).ok_or((other.actor(), MissCause::NoVictim))?;
        // Most encounters are of a blade in a victim that its swing has already hit.
        swing.ready_for(attack, victim).map_err(|cause| (victim.actor, cause))?;
        let is_wanted = attack.against.intersects(other.groups())
            && encounter.suits_lag(combat.lag_of(id))
            && can_be_hurt(world, other.volume());
        let is_teammate =
            || combat.team_of(world, victim.actor).is_some_and(|it| combat.team_of_action(world, id) == Some(it));
        if !is_wanted {
            Ok(None)
        } else if id == ActionId::Move(victim.actor)
            || combat.is_in_hand_with(world, encounter.mine().actor(), victim.actor)
        {
            Err((victim.actor, MissCause::SameOwner))
        } else if !attack.hits_teammates && is_teammate() {
            Err((victim.actor, MissCause::Teammate))
        } else {
            Ok(Some(victim))
        }
    }

    pub fn look_up(self, open: OpenStrike) -> (&'a Action, &'a Swing, &'a Strike) {
        let action = &self.combat.actions[&open.swing.action];
        let swing = &action.swings[open.swing.place];
        (action, swing, &swing.strikes[open.strike])
    }

    /// What an encounter's weapon meets, as that stands at this fraction.
    pub fn scene(self, encounter: Encounter<'a>, fraction: f32) -> Scene<'a> {
        Scene { world: self.world, moment: encounter.moment(fraction) }
    }

    /// For an encounter with the past: how many seconds ago that was.
    pub fn lateness(self, encounter: Encounter<'_>) -> Option<f64> {
        Some(self.step.start - encounter.moment(0.0).past_time()?)
    }

    /// A victim's rotation at the instant of a hit, and the direction that the blow comes from. A weapon that flies
    /// comes from behind itself, and any other from its source.
    pub fn approach(
        self,
        open: OpenStrike,
        encounter: Encounter<'_>,
        victim: ActorId,
        (fraction, velocity): (f32, Vec3),
    ) -> Option<(Quat, Vec3)> {
        let pose = self.world.last_step().at(fraction).pose(victim)?;
        let flies = velocity != Vec3::ZERO
            && self.look_up(open).2.attack.point.is_none()
            && self.combat.holder(self.world, open.swing.action).is_none();
        Some((pose.rotation, if flies { -velocity } else { self.source(open, encounter, fraction) - pose.translation }))
    }

    /// Where a strike comes from: its stated point, the middle of its holder's body, or else its weapon's origin.
    pub fn source(self, open: OpenStrike, encounter: Encounter<'_>, fraction: f32) -> Vec3 {
        let (_, swing, strike) = self.look_up(open);
        let of_holder = || {
            let holder = self.combat.holder(self.world, open.swing.action)?;
            let is_weapon = |volume: VolumeId| {
                swing.strikes.iter().any(|it| it.part.is_none() && [volume.into(), holder.into()].contains(&it.weapon))
            };
            let victim = self.combat.victims.get(holder);
            let is_body = |volume, name: Option<&str>| {
                !is_weapon(volume) && victim.is_none_or(|it| !it.rule(volume, name).blocks)
            };
            Scene { world: self.world, moment: self.world.last_step().at(fraction) }.middle_of(
                holder,
                encounter.other().groups(),
                is_body,
            )
        };
        strike.attack.point.or_else(of_holder).unwrap_or_else(|| encounter.origin(fraction))
    }

    /// The first time, from `now` on, at which a lead has a hit, an evasion or a clash to tell of.
    pub fn due(self, lead: &mut Lead, now: f64, refusals: &mut Refusals<'_>) -> Option<f64> {
        let encounter = self.world.last_step().encounter(lead.encounter).filter(|it| !it.is_out_of_date())?;
        let opening = lead.mine.opening;
        let (action, swing, strike) = self.look_up(lead.mine);
        let mut from = now.max(opening.from);
        let live_until = action.live_until(strike.attack.trade);
        let free_until = swing.free_until(encounter);
        let mut until = opening.until.min(live_until).min(free_until);
        if let Opponent::Victim(victim) = lead.opponent {
            let mut refuse = |cause: MissCause, since: f64, end: f64| {
                if since < end {
                    refusals.add(self.step, lead.mine, victim.actor, cause, [since, end.min(opening.until)]);
                }
            };
            refuse(MissCause::StoppedByWall, free_until.max(from), f64::INFINITY);
            let ready = swing.ready_for(&strike.attack, victim).map_err(|it| refuse(it, from, f64::INFINITY)).ok()?;
            let ready = action.timeline()?.reaches(ready, from);
            (ready > from).then(|| refuse(swing.why_waiting(victim), from, ready));
            let open = self.combat.open_to(victim.actor, strike.attack.damage, ready, self.lateness(encounter));
            let open = open.map_err(|cause| refuse(cause, ready, f64::INFINITY)).ok()?;
            refuse(MissCause::Invulnerable, ready, open);
            let waited = if self.combat.reports_evasions && !swing.has_evaded(victim) { ready } else { open };
            from = (waited == from || is_before_end(waited, until)).then_some(waited)?;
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
        if from > until || !is_before_end(from, live_until) {
            return None;
        }
        if from < lead.searched_from || lead.found.as_ref().is_some_and(|(time, _)| *time < from) {
            (lead.found, lead.searched_from) = (self.search(lead, encounter, from, refusals), from);
        }
        let is_open =
            |time: f64| [Some(lead.mine), lead.theirs].iter().flatten().all(|it| it.opening.includes_touch(time));
        lead.found.as_ref().map(|(time, _)| *time).filter(|&time| time <= until && is_open(time))
    }

    /// The first meeting from this time on while the lead's swing is open.
    fn search(
        self,
        lead: &Lead,
        encounter: Encounter<'_>,
        from: f64,
        refusals: &mut Refusals<'_>,
    ) -> Option<(f64, Meeting)> {
        let Range { start, end } = self.step.fractions(from, lead.mine.opening.until);
        let meeting = match lead.opponent {
            Opponent::Swing(_) => encounter.first_meeting(start..=end),
            Opponent::Victim(victim) => {
                let (attack, holder) =
                    (&self.look_up(lead.mine).2.attack, self.combat.holder(self.world, lead.mine.swing.action));
                let (rules, volume) = (self.combat.victims.get(victim.actor)?, encounter.other().volume());
                let is_no_shield = |name: Option<&str>| !rules.rule(volume, name).blocks;
                let passes_shields = attack.passes_blocks(holder.is_some());
                let wanted = if passes_shields { encounter.with_only(&is_no_shield) } else { encounter };
                let source = |fraction| self.source(lead.mine, encounter, fraction);
                let meeting = wanted.first_meeting_in_sight(start..=end, holder, source);
                // What it passes over before that meeting is noted too, since the swing may be cut off in between.
                let met = meeting.as_ref().map_or(f32::INFINITY, |it| it.fraction);
                if refusals.0.is_some() && met > start {
                    let is_hidden =
                        encounter.has_walls() && wanted.first_meeting(start..=end).is_some_and(|it| it.fraction < met);
                    let cause =
                        is_hidden.then_some(MissCause::BehindWall).or(passes_shields.then_some(MissCause::OnlyShield));
                    let times = [from, self.step.time_at(met.min(1.0)).min(lead.mine.opening.until)];
                    cause.into_iter().for_each(|cause| refusals.add(self.step, lead.mine, victim.actor, cause, times));
                }
                meeting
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
