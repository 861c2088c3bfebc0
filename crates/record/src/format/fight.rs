//! What combat made of the motion: the timeline's bars, and each swing with its hits and misses.

use serde::{Deserialize, Serialize};

use super::{Instant, Place};

/// A stretch of one fighter's time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub actor: Place,
    pub kind: BarKind,
    pub from: Instant,
    pub until: Instant,
    /// For a move: what the game calls it, or else its clip's name.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum BarKind {
    Move,
    /// By a move's span, by a grant, or in the recovery after a stun.
    Invulnerable,
    Block,
    Parry,
    Armour,
    Cancellable,
    Stun,
    HitStop,
    Dead,
}

/// A move's window, a live attack, a projectile's flight, or a shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    /// Whose lane it is in: its wielder, or the root owner of a weapon that nobody holds. `None` for a query that
    /// names no shooter.
    pub actor: Option<Place>,
    /// When it could strike. The two are equal for a shot, and for a window that was cut off before it opened.
    pub from: Instant,
    pub until: Instant,
    /// Empty for a shot.
    pub strikers: Vec<Striker>,
    pub shot: Option<Shot>,
    /// It met its victims as they were so many steps before.
    pub lag: f32,
    /// Earliest first.
    pub hits: Vec<Hit>,
    /// For the few actors that it came nearest to and did not hit, nearest first.
    pub misses: Vec<Miss>,
}

/// A volume that strikes, or one node of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Striker {
    pub volume: Place,
    pub node: Option<Place>,
}

/// The line of a ray, or of the origin of a shape that is cast. A ray ends at what stopped it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub start: [f32; 3],
    pub end: [f32; 3],
    /// `None` for a ray.
    pub shape: Option<Place>,
    /// That shape's rotation at the two ends.
    pub rotations: [[f32; 4]; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub at: Instant,
    pub victim: Place,
    pub volume: Place,
    pub node: Option<Place>,
    pub point: [f32; 3],
    /// It points out of the victim.
    pub normal: [f32; 3],
    /// `hurt`, `killed`, `blocked`, `parried`, `evaded` or `clashed`; or `met`, for a query that dealt nothing.
    pub outcome: String,
    pub damage: f32,
    /// Both in seconds.
    pub stun: Option<f32>,
    pub hit_stop: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    pub target: Place,
    /// Why, as `Combat::why_missed` prints it: in lower case, with no full stop.
    pub sentence: String,
    /// The instant that the sentence is about. It may be outside the swing, as for a touch in the wind-up.
    pub at: Instant,
    /// The weapon's point and the target's that were nearest then. They are the same for a touch.
    pub points: Option<[[f32; 3]; 2]>,
    /// The target's volume and node that were nearest.
    pub volume: Option<Place>,
    pub node: Option<Place>,
}

/// A victim's health from the end of a step on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub at: Instant,
    pub actor: Place,
    pub health: f32,
}
