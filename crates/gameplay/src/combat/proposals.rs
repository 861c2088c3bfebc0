//! Turns the meetings of a contest that is due into the hit that would land: which weapon strikes which part.

use hitmask_physics::encounter::{Arena, Encounter, Impact, Meeting};
use hitmask_physics::{ActorId, Quat, Vec3};
use smallvec::SmallVec;

use super::action::SwingId;
use super::contests::{Field, Lead, OpenStrike, Opponent, Refusals};
use super::edges::INSTANT;
use super::landing::{Blow, Place};
use super::ties::{AtOnce, Touched};
use super::victims::Life;
use super::{Hit, HitOutcome};

/// Two volumes that a weapon reaches within this many metres of its way are touched at once.
const AT_ONCE: f64 = 1e-4;

/// A lead that is due.
#[derive(Clone, Copy)]
struct Due<'a> {
    lead: &'a Lead,
    time: f64,
    encounter: Encounter<'a>,
    meeting: &'a Meeting,
}

/// A hit that the game is yet to judge.
pub(super) struct Proposal {
    pub hit: Hit,
    pub open: OpenStrike,
    pub holder: Option<ActorId>,
    pub touched_at: f64,
    pub is_evaded: bool,
    /// See [`Field::approach`].
    pub approach: Option<(Quat, Vec3)>,
    /// Where a projectile is at that instant.
    pub origin: Option<Vec3>,
}

impl From<Impact> for Place {
    fn from(Impact { contact, frames: [_, bone], velocities: [velocity, _], .. }: Impact) -> Self {
        Self { contact, bone, velocity }
    }
}

impl<'a> Field<'a> {
    /// How near to its source a contest is at this instant. A clash is nearer than any hit.
    pub fn nearness(self, leads: &'a mut [Lead], instant: f64) -> f32 {
        let Some(Opponent::Victim(victim)) = leads.first().map(|lead| lead.opponent) else { return f32::NEG_INFINITY };
        let (due, fraction) = (self.due_within(leads, instant), self.step.fraction(instant));
        due.first().map_or(f32::INFINITY, |first| {
            self.scene(first.encounter, fraction)
                .nearness(self.touched(&due, victim), self.source(first.lead.mine, first.encounter, fraction))
        })
    }

    /// The hit as it would land `now`, for a contest that is due at this time.
    pub fn propose(self, leads: &'a mut [Lead], victim: Life, time: f64, now: f64) -> Option<Proposal> {
        let mut due = self.due_within(leads, time);
        // Of the weapons that touch at this instant, the one with the highest priority strikes.
        let priority = |it: &Due<'_>| self.look_up(it.lead.mine).2.attack.priority;
        let first = *due.iter().min_by(|a, b| priority(b).cmp(&priority(a)).then(a.time.total_cmp(&b.time)))?;
        due.retain(|it| it.lead.mine.strike == first.lead.mine.strike);
        if due.iter().any(|it| it.time > first.time) {
            let impact = first.encounter.impact(first.meeting, None);
            let speed = impact.map_or(0.0, |Impact { velocities: [mine, theirs], .. }| mine.distance(theirs));
            due.retain(|it| (it.time - first.time) * f64::from(speed) <= AT_ONCE);
        }

        let (rules, fraction) = (self.combat.victims.get(victim.actor)?, first.meeting.fraction);
        let source = || self.source(first.lead.mine, first.encounter, fraction);
        let Touched { meeting, side, part, rule } = self.scene(first.encounter, fraction).deciding(
            self.touched(&due, victim),
            (victim.actor, rules),
            source,
        )?;
        let (Due { encounter, meeting, .. }, mine) = (due[meeting], due[meeting].encounter.mine());
        let blow = Blow {
            strike: *self.look_up(first.lead.mine).2,
            attacker: [mine.actor(), mine.root_owner()],
            weapon_volume: Some(mine.volume()),
            victim: victim.actor,
            struck: side,
            part,
            place: encounter.impact(meeting, part.map(|part| part.node)).map(Place::from),
            time: now,
        };
        let hit = Hit { victim_move: self.combat.move_progress(victim.actor, now), ..blow.propose(rule, &rules.state) };
        let (open, attack, holder) =
            (first.lead.mine, &blow.strike.attack, self.combat.holder(self.world, first.lead.mine.swing.action));
        let velocity = hit.weapon_velocity.unwrap_or_default();
        let approach = || self.approach(open, encounter, victim.actor, (fraction, velocity));
        let open_from = self.combat.open_to(victim.actor, attack.damage, first.time, self.lateness(encounter));
        Some(Proposal {
            hit: self.combat.defend(self.world, hit, || approach().filter(|_| !attack.passes_blocks(holder.is_some()))),
            open,
            holder,
            touched_at: first.time,
            is_evaded: open_from.is_ok_and(|time| time > first.time),
            // Only a reaction needs it.
            approach: (!self.combat.settings.is_empty()).then(approach).flatten(),
            origin: self.look_up(open).0.flight.as_ref().map(|_| encounter.origin(fraction)),
        })
    }

    /// Each side's record of a clash that is due at this time.
    pub fn propose_clash(self, leads: &'a mut [Lead], time: f64, now: f64) -> Option<[(SwingId, Hit); 2]> {
        let Due { lead, encounter, meeting, .. } =
            self.due_within(leads, time).into_iter().find(|it| it.time == time)?;
        let record = |open: OpenStrike, encounter: Encounter<'_>, impact: Option<Impact>| {
            let (mine, struck) = (encounter.mine(), encounter.other());
            let blow = Blow {
                strike: *self.look_up(open).2,
                attacker: [mine.actor(), mine.root_owner()],
                weapon_volume: Some(mine.volume()),
                victim: struck.root_owner(),
                struck,
                part: None,
                place: impact.map(Place::from),
                time: now,
            };
            (open.swing, blow.record(HitOutcome::Clashed))
        };
        let impact = encounter.impact(meeting, None);
        Some([
            record(lead.mine, encounter, impact),
            record(lead.theirs?, encounter.reversed(), impact.map(Impact::reversed)),
        ])
    }

    /// The leads that are due within an instant of this time.
    fn due_within(self, leads: &'a mut [Lead], instant: f64) -> SmallVec<[Due<'a>; 4]> {
        let due = |lead: &'a mut Lead| {
            let time = self.due(lead, instant, &mut Refusals(None)).filter(|&time| time <= instant + INSTANT)?;
            let (lead, encounter) = (&*lead, self.world.last_step().encounter(lead.encounter)?);
            Some(Due { lead, time, encounter, meeting: &lead.found.as_ref()?.1 })
        };
        leads.iter_mut().filter_map(due).collect()
    }

    fn touched(self, due: &[Due<'a>], victim: Life) -> AtOnce<'a> {
        let mut all = AtOnce::new();
        for (rules, (place, it)) in
            self.combat.victims.get(victim.actor).into_iter().cycle().zip(due.iter().enumerate())
        {
            Touched::list(rules, place, it.encounter.other(), it.meeting.parts.iter(), &mut all);
        }
        all
    }
}
