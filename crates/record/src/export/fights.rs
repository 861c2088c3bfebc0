//! The timeline's bars, and each swing with its hits and misses.

use hitmask_gameplay::chronicle::{Chronicle, Condition, PastMove, PastSwing};
use hitmask_gameplay::{Hit, HitOutcome};
use hitmask_physics::{ActorId, Quat, QueryHit, Vec3};

use super::near_misses::near_misses;
use super::{Export, finite, place_of, rounded};
use crate::format::{self, Bar, BarKind, Health, Shot, Striker, Swing};

/// A ray that meets nothing is drawn at most so many metres long.
const LONGEST_RAY: f32 = 1e4;

impl Export<'_> {
    pub(super) fn add_fights(&mut self, chronicle: &Chronicle<'_>) {
        for played in &chronicle.moves {
            self.add_bar(played.actor, BarKind::Move, played.instants, Some(self.name_of(played)));
        }
        for &(actor, condition, instants) in &chronicle.conditions {
            self.add_bar(actor, kind_of(condition), instants, None);
        }
        self.content.bars.sort_by(|a, b| a.from.total_cmp(&b.from));
        for (swing, missed) in chronicle.swings.iter().zip(near_misses(self.replay, chronicle)) {
            let swing = self.swing(chronicle, swing, missed);
            self.content.swings.push(swing);
        }
        self.content.swings.sort_by(|a, b| a.from.total_cmp(&b.from));
        for &(actor, at, health) in &chronicle.healths {
            let actor = self.actor(actor);
            self.content.healths.push(Health { at: at as f32, actor, health });
        }
    }

    fn add_bar(&mut self, actor: ActorId, kind: BarKind, instants: [f64; 2], name: Option<String>) {
        let (actor, [from, until]) = (self.actor(actor), instants.map(rounded));
        self.content.bars.push(Bar { actor, kind, from, until, name });
    }

    fn name_of(&self, played: &PastMove) -> String {
        // Its own clip is the last that it played. A fade may come before that.
        let of_clip = || {
            let play = &self.content.volumes[self.volume(played.tree?)? as usize].play;
            let end = played.instants[1] - (played.instants[1] - played.instants[0]) * 0.01;
            let key = play.instants.0.partition_point(|&instant| f64::from(instant) <= end).checked_sub(1)?;
            self.library.name_of_clip(play.clips.0[key])
        };
        let name = self.names.moves.get(&played.tag).map(String::as_str).or_else(of_clip);
        name.unwrap_or("move").to_owned()
    }

    fn swing(&mut self, chronicle: &Chronicle<'_>, swing: &PastSwing<'_>, missed: Vec<ActorId>) -> Swing {
        let [from, until] = swing.instants.map(rounded);
        let strikers = swing.strikers.iter().map(|(striker, _)| striker);
        let lag = strikers.clone().map(|it| f64::from(it.lag)).chain(swing.query.map(|it| it.lag)).fold(0.0, f64::max);
        let strikers =
            strikers.filter_map(|it| Some(Striker { volume: self.volume(it.volume)?, node: it.node.map(place_of) }));
        let strikers = strikers.collect();
        let mut hits: Vec<_> =
            swing.hits.iter().filter_map(|&(at, hit)| self.hit(before_reaction(swing, at), hit)).collect();
        hits.extend(swing.first_met.filter(|_| swing.is_only_query()).and_then(|met| self.met(from, met)));

        let mut misses: Vec<_> =
            missed.into_iter().map(|target| (target, chronicle.why_missed(swing, target))).collect();
        misses.sort_by(|(_, (a, _)), (_, (b, _))| a.gap.unwrap_or(f32::MAX).total_cmp(&b.gap.unwrap_or(f32::MAX)));
        let met = swing.hits.first().map(|(_, hit)| hit.volume).or(swing.first_met.map(|met| met.side.volume()));
        let target = misses.iter().find_map(|(_, (miss, _))| miss.volume).or(met);
        let misses = misses.into_iter().map(|(target, (miss, at))| format::Miss {
            target: self.actor(target),
            sentence: miss.to_string(),
            at: rounded(at),
            points: miss.points.map(|points| points.map(numbers)),
            volume: miss.volume.and_then(|volume| self.volume(volume)),
            node: miss.node.map(place_of),
        });
        let misses = misses.collect();
        // The history may not have reached so far back, or not have had its target.
        let lag = target.map_or(lag, |volume| self.replay.lag_for(volume, self.replay.split(swing.instants[1]).0, lag));
        let (actor, shot) = (swing.actor.map(|actor| self.actor(actor)), self.shot(swing));
        Swing { actor, from, until, strikers, shot, lag: lag as f32, hits, misses }
    }

    /// Without its query, all that is known of a shot is what it met.
    fn shot(&mut self, swing: &PastSwing<'_>) -> Option<Shot> {
        let start = swing.query.map(|query| query.ends[0].translation).or(swing.first_met.map(QueryHit::origin))?;
        let way = swing.query.map(|query| query.ends[1].translation - start);
        let shape = swing.query.and_then(|query| query.shape.as_ref());
        let gone = swing.first_met.map_or(1.0, |met| met.fraction);
        let last_hit = swing.hits.last().and_then(|(_, hit)| hit.contact);
        let end = match (way, swing.first_met) {
            (Some(way), _) if shape.is_some() => start + way * gone,
            (_, Some(met)) => last_hit.unwrap_or(met.contact).point,
            (way, None) => start + way?.clamp_length_max(LONGEST_RAY),
        };
        let [first, last] = swing.query.map_or([Quat::IDENTITY; 2], |query| query.ends.map(|end| end.rotation));
        let rotations = [first, first.slerp(last, gone)].map(Into::into);
        let shape = shape.map(|shape| self.library.shape(shape));
        Some(Shot { start: numbers(start), end: numbers(end), shape, rotations })
    }

    fn hit(&mut self, at: f32, hit: &Hit) -> Option<format::Hit> {
        let outcome = match hit.outcome {
            HitOutcome::Blocked => "blocked",
            HitOutcome::Killed => "killed",
            HitOutcome::Parried => "parried",
            HitOutcome::Evaded => "evaded",
            HitOutcome::Clashed => "clashed",
            _ => "hurt",
        };
        Some(format::Hit {
            at,
            victim: self.actor(hit.victim),
            volume: self.volume(hit.volume)?,
            node: hit.node.map(place_of),
            point: numbers(hit.contact?.point),
            normal: numbers(hit.contact?.normal),
            outcome: outcome.into(),
            damage: finite(hit.damage),
            stun: hit.stun,
            hit_stop: hit.hit_stop,
        })
    }

    fn met(&mut self, at: f32, met: &QueryHit) -> Option<format::Hit> {
        Some(format::Hit {
            at,
            victim: self.actor(met.side.actor()),
            volume: self.volume(met.side.volume())?,
            node: met.first_parts().next().map(|part| place_of(part.node)),
            point: numbers(met.contact.point),
            normal: numbers(met.contact.normal),
            outcome: "met".into(),
            damage: 0.0,
            stun: None,
            hit_stop: 0.0,
        })
    }
}

/// A hair before a hit's instant, since the victim's reaction may cut to another pose at that.
fn before_reaction(swing: &PastSwing<'_>, instant: f64) -> f32 {
    let earliest = rounded(swing.instants[0].max(instant.ceil() - 1.0 + 1e-6));
    (instant as f32 - 1e-4).next_down().max(earliest)
}

fn kind_of(condition: Condition) -> BarKind {
    match condition {
        Condition::Invulnerable => BarKind::Invulnerable,
        Condition::Block => BarKind::Block,
        Condition::Parry => BarKind::Parry,
        Condition::Armour => BarKind::Armour,
        Condition::Cancellable => BarKind::Cancellable,
        Condition::Stun => BarKind::Stun,
        Condition::HitStop => BarKind::HitStop,
        Condition::Dead => BarKind::Dead,
    }
}

fn numbers(vector: Vec3) -> [f32; 3] {
    vector.to_array().map(finite)
}
