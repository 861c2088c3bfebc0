//! Says why a swing did not hit an actor.
//!
//! The rules are not run again. The tape shows when the weapon touched him, and the notes show which rule refused a hit
//! then. Only what kept the two from being a pair at all, such as their groups, is read from the tape itself.

use std::collections::BTreeSet;

use hitmask_physics::tape::{Approach, QueryNote, Replay, Striker, Traits};
use hitmask_physics::{ActorId, BoxKind, Groups, HitWorld, VolumeId, Weapon};

use super::{Chronicle, HAIR, Miss, MissCause, PastSwing, SwingKind};
use crate::combat::{Combat, Hit, HitOutcome};
use crate::error::Result;

/// A weapon that is nearest within this share of a step of its end was still closing in.
const AT_THE_END: f64 = 0.05;

/// A striker, and a volume that it could hit.
type Pair = (Striker, VolumeId);

impl Combat {
    /// Why a swing did not hit an actor. The answer prints as a sentence.
    ///
    /// Name the swing by its weapon, its wielder, or the one who fired or shot it. It is their swing that has ended in
    /// the last step, or else their latest. Either actor may have been removed since. The world must
    /// [record](HitWorld::record), and this reads all that it has, so it is for debugging and not for every swing.
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # groups! { ARROW = 0, ENEMY = 1 }
    /// # let mut world = HitWorld::inline();
    /// # world.report(ARROW, ENEMY);
    /// # let mut combat = Combat::new(&world);
    /// # let archer = world.spawn(Actor::kinematic())?;
    /// world.record(Recorder::last(10.0))?;
    /// let troll = world.spawn(Actor::fixed().at(Vec3::new(0.56, 0.0, 3.0)).volume(Volume::sphere(0.5, ENEMY)))?;
    /// combat.fire(&mut world, archer, Projectile::new(Attack::new(20.0), ARROW, 60.0), Vec3::ZERO, Vec3::Z)?;
    /// combat.step(&mut world, 0.1, |_| Verdict::Land)?;
    ///
    /// let miss = combat.why_missed(&world, archer, troll)?;
    /// assert_eq!(miss.to_string(), "it fell short of the target by 4 cm at 0.05 s");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NothingRecorded`](hitmask_physics::Error::NothingRecorded), or if the world's last step has had no
    /// update.
    #[doc(alias = "explain", alias = "whiff")]
    pub fn why_missed(&self, world: &HitWorld, swinger: impl Into<Weapon>, target: ActorId) -> Result<Miss> {
        self.check_lag(world, 0)?;
        let replay = Replay::of(world)?;
        let chronicle = Chronicle::of(&replay);
        let swing = chronicle.latest_swing(swinger.into());
        Ok(swing.map_or(Miss::from(MissCause::NoSwing), |swing| chronicle.why_missed(swing, target).0))
    }
}

impl<'a> Chronicle<'a> {
    /// Why a swing did not hit an actor, and the instant that the answer is about.
    pub fn why_missed(&self, swing: &PastSwing<'_>, target: ActorId) -> (Miss, f64) {
        // A shield or a hurtbox that is an actor of its own stands for its bearer.
        let mut victims = self.replay.volumes(target).iter().filter_map(|life| self.victim_of(life.0, target));
        let target = victims.next().filter(|_| !self.victims.contains(&target)).unwrap_or(target);
        let inquiry = Inquiry { chronicle: self, replay: self.replay, swing, target };
        inquiry.answer().unwrap_or_else(|miss| (miss, swing.instants[1]))
    }

    fn latest_swing(&self, swinger: Weapon) -> Option<&PastSwing<'a>> {
        let is_theirs = |swing: &&PastSwing<'_>| {
            let step = self.replay.split(swing.instants[1]).0;
            let actor_of = |volume| self.replay.traits(volume, step).map(|traits| traits.actor);
            let volumes = || swing.strikers.iter().map(|(striker, _)| striker.volume);
            swing.weapons.contains(&swinger)
                || volumes().any(|volume| swinger == volume.into())
                || volumes().filter_map(actor_of).chain(swing.actor).any(|actor| swinger == actor.into())
        };
        let last_step = (self.replay.step_count() - 1) as f64;
        let rank = |it: &PastSwing<'_>| (it.ending.is_some() && it.instants[1] >= last_step, it.instants[1].to_bits());
        self.swings.iter().filter(is_theirs).max_by_key(|swing| rank(swing))
    }
}

impl PastSwing<'_> {
    /// Its first hit on an actor that it did not evade.
    pub fn hit_on(&self, target: ActorId) -> Option<(f64, &Hit)> {
        let counts = |hit: &Hit| !matches!(hit.outcome, HitOutcome::Evaded | HitOutcome::Clashed);
        self.hits.iter().copied().find(|(_, hit)| hit.victim == target && counts(hit))
    }

    /// The last word of the rules on a touch of an actor at this instant.
    fn refusal(&self, target: ActorId, instant: f64) -> Option<MissCause> {
        let covers = |[from, until]: [f64; 2]| (from - HAIR..=until + HAIR).contains(&instant);
        self.refusals.iter().rev().find(|it| it.0 == target && covers(it.2)).map(|it| it.1)
    }
}

/// One swing, and one actor that it is asked about.
#[derive(Clone, Copy)]
struct Inquiry<'a> {
    chronicle: &'a Chronicle<'a>,
    replay: &'a Replay<'a>,
    swing: &'a PastSwing<'a>,
    target: ActorId,
}

/// A miss with its instant, or else one for which no instant matters.
type Answer = std::result::Result<(Miss, f64), Miss>;

impl<'a> Inquiry<'a> {
    fn answer(self) -> Answer {
        let Self { swing, target, .. } = self;
        if let Some((instant, hit)) = swing.hit_on(target) {
            let miss = Miss {
                time: self.time_at(instant),
                gap: Some(0.0),
                points: hit.contact.map(|it| [it.point; 2]),
                volume: Some(hit.volume),
                node: hit.node,
                part: hit.part.clone(),
                outcome: Some(hit.outcome),
                ..Miss::from(MissCause::AlreadyHit)
            };
            return Ok((miss, instant));
        }
        match swing.kind {
            SwingKind::Window(_) | SwingKind::LiveAttack => self.of_strikers(),
            SwingKind::Query | SwingKind::Shot(_) => self.of_shot(),
            SwingKind::Unopened(_) => {
                let cause = swing.ending.unwrap_or(MissCause::Cancelled);
                Err(Miss { time: self.time_at(swing.instants[1]), ..Miss::from(cause) })
            }
        }
    }

    fn of_strikers(self) -> Answer {
        let (Self { replay, swing, .. }, [from, until]) = (self, self.swing.instants);
        let pairs = self.pairs()?;
        let first_touch = |instants: [f64; 2]| {
            let touches =
                pairs.iter().filter_map(|&(it, target)| Some((it, replay.first_touch(it, target, instants)?)));
            touches.min_by(|a, b| a.1.instant.total_cmp(&b.1.instant))
        };
        // A window does not include its end, where frame data has the next frame's boxes.
        let hair = HAIR.min((until - from) / 4.0);
        let until = until - hair;
        let mut looked = Some(from);
        while let Some((striker, touch)) = looked.and_then(|from| first_touch([from, until])) {
            if let Some(cause) = swing.refusal(self.target, touch.instant).or_else(|| self.obstacle(striker, &touch)) {
                return Ok(self.at(cause, &touch));
            }
            looked = Some(touch.instant.floor() + 1.0).filter(|&next| next < until);
        }
        if let SwingKind::Window(place) = swing.kind {
            let [start, end] = self.chronicle.moves[place].instants;
            let later = swing.ending.map(|it| if it == MissCause::Short { MissCause::FollowThrough } else { it });
            let before = (start < from).then(|| first_touch([start, from - HAIR])).flatten();
            let after = || (swing.instants[1] < end).then(|| first_touch([swing.instants[1], end])).flatten();
            if let Some((cause, (_, touch))) = Some(MissCause::WindUp).zip(before).or_else(|| later.zip(after())) {
                return Ok(self.at(cause, &touch));
            }
        }
        // At its start there may be a cut too, from another move's pose.
        let approaches =
            pairs.iter().filter_map(|&(striker, target)| replay.nearest(striker, target, [from + hair, until]));
        let nearest = approaches.min_by(|a, b| a.gap.total_cmp(&b.gap)).ok_or(Miss::from(MissCause::NoHurtbox))?;
        let was_closing_in = nearest.instant >= until - AT_THE_END && nearest.gap > 0.0;
        Ok(self
            .at(if was_closing_in { swing.ending.unwrap_or(MissCause::OnItsWay) } else { MissCause::Short }, &nearest))
    }

    fn of_shot(self) -> Answer {
        let (Self { swing, target, .. }, now) = (self, self.swing.instants[0]);
        let volumes = self.hurtboxes();
        let nearest = swing.query.map(|query| self.nearest_to(query, &volumes));
        let is_first = swing.first_met.is_some_and(|hit| hit.side.actor() == target);
        let known = swing.refusal(target, now).or((is_first && swing.is_only_query()).then_some(MissCause::AlreadyHit));
        match (known, nearest) {
            (Some(MissCause::NotAgainst), _) if let SwingKind::Shot(against) = swing.kind => Err(Miss {
                groups: [against, volumes.iter().map(|it| it.groups).collect()],
                ..Miss::from(MissCause::NotAgainst)
            }),
            (Some(cause), Some(Ok(nearest))) => Ok(self.at(cause, &Approach { gap: 0.0, ..nearest })),
            (Some(cause), _) => Err(Miss { gap: Some(0.0), ..Miss::from(cause) }),
            (None, None) => {
                Err(swing.ending.filter(|&it| it != MissCause::Short).unwrap_or(MissCause::NotAsked).into())
            }
            (None, Some(Err(miss))) => Err(miss),
            (None, Some(Ok(nearest))) if nearest.gap > 0.0 => {
                let rays_end = swing.query.filter(|it| it.shape.is_none()).map(|it| it.ends[1].translation);
                let has_run_out = rays_end.is_some_and(|end| end.distance(nearest.points[0]) < nearest.gap * 1e-3);
                Ok(self.at(if has_run_out { MissCause::OutOfRange } else { MissCause::Short }, &nearest))
            }
            (None, Some(Ok(touch))) => {
                let is_enabled = volumes.iter().any(|it| it.volume == touch.volume && it.is_enabled);
                let cause = match swing.first_met {
                    _ if !is_enabled => MissCause::Disabled,
                    Some(first) if swing.hit_on(first.side.actor()).is_some() => MissCause::UsedUp,
                    Some(_) => MissCause::BehindWall,
                    None => MissCause::NotAsked,
                };
                Ok(self.at(cause, &touch))
            }
        }
    }

    fn nearest_to(self, query: &QueryNote, volumes: &[&Traits]) -> std::result::Result<Approach, Miss> {
        if volumes.iter().any(|it| [Some(it.actor), Some(it.root_owner)].contains(&query.ignored)) {
            return Err(Miss::from(MissCause::SameOwner));
        }
        let theirs: Groups = volumes.iter().map(|it| it.groups).collect();
        if !volumes.is_empty() && !theirs.intersects(query.groups) {
            return Err(Miss { groups: [query.groups, theirs], ..Miss::from(MissCause::NotAgainst) });
        }
        let wanted = volumes.iter().filter(|it| it.groups.intersects(query.groups));
        let approaches = wanted.filter_map(|it| self.replay.nearest_to_query(query, it.volume, self.swing.instants[0]));
        approaches.min_by(|a, b| a.gap.total_cmp(&b.gap)).ok_or(Miss::from(MissCause::NoHurtbox))
    }

    /// The steps that the swing has time in.
    fn steps(self) -> std::ops::RangeInclusive<usize> {
        let last = self.replay.split(self.swing.instants[1]).0;
        (self.swing.instants[0] as usize).min(last)..=last
    }

    /// The target's volumes that can be hit, in each form that they had during the swing.
    fn hurtboxes(self) -> Vec<&'a Traits> {
        let own = self.replay.volumes(self.target).iter().map(|life| life.0);
        let borne = self.chronicle.bearers.iter().filter(|(_, bearer)| **bearer == self.target).map(|it| *it.0);
        let volumes: BTreeSet<VolumeId> = own.chain(borne).collect();
        let mut all: Vec<&Traits> =
            volumes.iter().flat_map(|&it| self.steps().filter_map(move |step| self.replay.traits(it, step))).collect();
        all.dedup_by(|a, b| std::ptr::eq(*a, *b));
        all.retain(|it| it.tree().and_then(|(tree, _)| tree.box_kind()).is_none_or(|kind| kind == BoxKind::Hurt));
        all
    }

    /// Those whose groups let them hit.
    fn pairs(self) -> std::result::Result<Vec<Pair>, Miss> {
        let (replay, hurtboxes, mut pairs) = (self.replay, self.hurtboxes(), Vec::new());
        let theirs: Groups = hurtboxes.iter().map(|it| it.groups).collect();
        let [mut mine, mut against, mut reported] = [Groups::empty(); 3];
        for &(striker, wanted) in &self.swing.strikers {
            let mut partners = Groups::empty();
            for (step, traits) in self.steps().filter_map(|step| Some((step, replay.traits(striker.volume, step)?))) {
                mine |= traits.groups;
                partners |=
                    if striker.node.is_some() { Groups::all() } else { replay.reported_with(traits.groups, step) };
            }
            (against, reported) = (against | wanted, reported | partners);
            let can_hit = |it: &&&Traits| it.groups.intersects(partners) && it.groups.intersects(wanted);
            pairs.extend(hurtboxes.iter().filter(can_hit).map(|it| (striker, it.volume)));
        }
        pairs.dedup();
        let (cause, groups) = match () {
            () if self.swing.actor == Some(self.target) => (MissCause::SameOwner, Groups::empty()),
            () if self.swing.strikers.is_empty() => (MissCause::NoHitbox, Groups::empty()),
            () if hurtboxes.is_empty() => (MissCause::NoHurtbox, Groups::empty()),
            () if !reported.intersects(theirs) => (MissCause::NotReported, mine),
            () if pairs.is_empty() => (MissCause::NotAgainst, against),
            () => return Ok(pairs),
        };
        Err(Miss { groups: [groups, theirs], ..Miss::from(cause) })
    }

    /// What kept the world from making a pair of two that touched.
    fn obstacle(self, striker: Striker, touch: &Approach) -> Option<MissCause> {
        let step = self.replay.split((touch.instant + HAIR).min(self.swing.instants[1])).0;
        let [mine, theirs] = [self.replay.traits(striker.volume, step)?, self.replay.traits(touch.volume, step)?];
        match () {
            () if mine.root_owner == theirs.root_owner => Some(MissCause::SameOwner),
            () if !mine.is_enabled || !theirs.is_enabled => Some(MissCause::Disabled),
            () => None,
        }
    }

    fn at(self, cause: MissCause, &Approach { instant, gap, points, volume, node, .. }: &Approach) -> (Miss, f64) {
        let step = self.replay.split(instant).0;
        let traits = self.replay.traits(volume, step).or_else(|| self.hurtboxes().pop());
        let tree = traits.and_then(Traits::tree).map(|(tree, _)| tree);
        let shape = traits.and_then(Traits::shape).or_else(|| Some(tree?.parts().next()?.2));
        let miss = Miss {
            time: self.time_at(instant),
            gap: Some(gap),
            points: Some(points),
            volume: Some(volume),
            node,
            part: tree.zip(node).and_then(|(tree, node)| tree.name(node)).map(str::to_owned),
            is_2d: shape.is_some_and(|shape| shape.is_2d()),
            ..Miss::from(cause)
        };
        (miss, instant)
    }

    /// In the seconds of the swing's move, or else since it began.
    fn time_at(self, instant: f64) -> Option<f32> {
        match self.swing.kind {
            SwingKind::Window(place) | SwingKind::Unopened(place) => Some(self.chronicle.moves[place].time_at(instant)),
            SwingKind::LiveAttack => {
                Some((self.replay.seconds(instant) - self.replay.seconds(self.swing.instants[0])) as f32)
            }
            SwingKind::Query | SwingKind::Shot(_) => None,
        }
    }
}
