//! The stored forms of a move's spans, marks and shots, and of a projectile.

use hitmask_physics::serde::{Loaded, Versioned};
use hitmask_physics::{Groups, Vec3, stored_as};
use serde::{Deserialize, Serialize};

use crate::combat::marks::{MarkKind, PlannedMark};
use crate::combat::projectiles::Launch;
use crate::combat::spans::{Effect, Span};
use crate::combat::{Attack, Guard, Move, Projectile};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Span", deny_unknown_fields)]
pub(super) struct StoredSpan {
    start: f32,
    end: f32,
    effect: StoredEffect,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Effect", rename_all = "snake_case")]
enum StoredEffect {
    Invulnerable,
    Block(StoredArc),
    Parry(StoredArc),
    Armour,
    Cancellable,
    CancellableAfterHit,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Guard", deny_unknown_fields)]
struct StoredArc {
    arc: f32,
    /// Its actor's front where it is left out.
    facing: Option<[f32; 3]>,
}

impl StoredSpan {
    pub fn of(Span { seconds, effect }: &Span) -> Self {
        let effect = match *effect {
            Effect::Invulnerable => StoredEffect::Invulnerable,
            Effect::Guard(Guard { parries, arc, facing }) => {
                let arc = StoredArc { arc, facing: facing.map(Into::into) };
                if parries { StoredEffect::Parry(arc) } else { StoredEffect::Block(arc) }
            }
            Effect::Armour => StoredEffect::Armour,
            Effect::Cancel { needs_hit: false } => StoredEffect::Cancellable,
            Effect::Cancel { needs_hit: true } => StoredEffect::CancellableAfterHit,
        };
        Self { start: seconds.start, end: seconds.end, effect }
    }

    pub fn add(to: Move, Self { start, end, effect }: Self) -> Move {
        let guard =
            |parries, StoredArc { arc, facing }| Effect::Guard(Guard { parries, arc, facing: facing.map(Vec3::from) });
        let effect = match effect {
            StoredEffect::Invulnerable => Effect::Invulnerable,
            StoredEffect::Block(arc) => guard(false, arc),
            StoredEffect::Parry(arc) => guard(true, arc),
            StoredEffect::Armour => Effect::Armour,
            StoredEffect::Cancellable => Effect::Cancel { needs_hit: false },
            StoredEffect::CancellableAfterHit => Effect::Cancel { needs_hit: true },
        };
        to.span(start..end, effect)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mark", deny_unknown_fields)]
pub(super) struct StoredMark {
    time: f32,
    #[serde(default)]
    tag: u64,
}

impl StoredMark {
    pub fn of(&PlannedMark { time, kind }: &PlannedMark) -> Option<Self> {
        if let MarkKind::Event(tag) = kind { Some(Self { time, tag }) } else { None }
    }

    pub fn add(to: Move, Self { time, tag }: Self) -> Move {
        to.mark(time, tag)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shot", deny_unknown_fields)]
pub(super) struct StoredShot {
    time: f32,
    projectile: Projectile,
    from: [f32; 3],
    direction: [f32; 3],
}

impl StoredShot {
    pub fn of(&PlannedMark { time, kind }: &PlannedMark) -> Option<Self> {
        let MarkKind::Shot(Launch { projectile, from, direction }) = kind else { return None };
        Some(Self { time, projectile, from: from.into(), direction: direction.into() })
    }

    pub fn add(to: Move, Self { time, projectile, from, direction }: Self) -> Move {
        to.fires(time, projectile, Vec3::from(from), Vec3::from(direction))
    }
}

stored_as!(Projectile: StoredProjectile as Versioned);

/// What is left out is as [`Projectile::new`] has it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Projectile", deny_unknown_fields)]
struct StoredProjectile {
    attack: Attack,
    groups: Groups,
    speed: f32,
    radius: Option<f32>,
    #[serde(default)]
    stopped_by: Groups,
    range: Option<f32>,
    sticks_for: Option<f32>,
}

impl StoredProjectile {
    fn of(&Projectile { attack, groups, speed, radius, walls, range, sticks_for }: &Projectile) -> Self {
        Self { attack, groups, speed, radius: Some(radius), stopped_by: walls, range, sticks_for }
    }

    fn load(self) -> Loaded<Projectile> {
        let plain = Projectile::new(self.attack, self.groups, self.speed).stopped_by(self.stopped_by);
        let (radius, range) = (self.radius.unwrap_or(plain.radius), self.range);
        let projectile = Projectile { radius, range, sticks_for: self.sticks_for, ..plain };
        projectile.check()?;
        Ok(projectile)
    }
}
