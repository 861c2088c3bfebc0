//! Version 1 of what a recording holds. The file is these types as JSON, and the viewer's page reads the same.
//!
//! Lists refer to each other by place: a volume's `actor` is a place in [`Content::actors`].
//!
//! An *instant* is counted in steps from the start of the recording: 0 is the start of its first step, 1 the end of
//! that step, and 6.5 halfway through the seventh. Every `at`, `from` and `until` is an instant.

mod check;
mod fight;
mod motion;
mod packed;
mod shapes;

use serde::{Deserialize, Serialize};

pub use fight::{Bar, BarKind, Health, Hit, Miss, Shot, Striker, Swing};
pub use motion::{Channels, Clip, Hanger, Keys, Play};
pub use packed::Packed;
pub use shapes::{Form, Member, Node, Part, Pose, Shape, Tree};

/// Steps from the start of the recording.
pub type Instant = f32;

/// A place in one of the lists.
pub type Place = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Content {
    /// The world's number for the first step. The world counts its steps from 1.
    pub first_step: u64,
    /// The world's seconds at each whole instant, so there is one more than there are steps. Two may be equal.
    pub seconds: Vec<f64>,
    /// Whether it is a 2D world, which lies in the XY plane. Y is up in both kinds.
    pub is_flat: bool,
    /// The groups that the game has named.
    pub groups: Vec<Group>,
    pub actors: Vec<Actor>,
    pub shapes: Vec<Shape>,
    pub trees: Vec<Tree>,
    pub clips: Vec<Clip>,
    pub volumes: Vec<Volume>,
    /// In the order in which they begin, as are the three lists below.
    pub touches: Vec<Touch>,
    pub bars: Vec<Bar>,
    pub swings: Vec<Swing>,
    pub healths: Vec<Health>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// From 0 to 63.
    pub bit: u8,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    /// Its handle as the world prints it, such as `actor 3v1`. Peers that are in sync have the same.
    pub id: String,
    pub name: Option<String>,
}

/// A volume, through all of its life that is recorded.
///
/// Its pose in the world is that of the node that it [hangs from](VolumeState::hangs_from), if any, times its `frame`,
/// times its `offset`. The nodes of its tree are within that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    /// Its handle, such as `volume 5v1`.
    pub id: String,
    pub actor: Place,
    /// In order, and they do not overlap. Outside them it is not in the world.
    pub states: Vec<VolumeState>,
    /// These two and the `bones` are keyed by instants. With no keys they are the identity.
    pub frame: Channels,
    pub offset: Channels,
    /// Which clip poses its tree.
    pub play: Play,
    /// By node: how the game has posed its tree, for when no clip does. A node with no keys is at rest.
    pub bones: Vec<Channels>,
}

/// What a volume was for some whole steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VolumeState {
    pub from: Instant,
    pub until: Instant,
    pub form: Form,
    /// Its groups' bits.
    pub groups: Vec<u8>,
    pub is_enabled: bool,
    pub is_solid: bool,
    /// The nodes of its tree whose parts are switched off.
    pub off: Vec<Place>,
    /// The top of its actor's chain of owners, which may be that actor.
    pub owner: Place,
    pub hangs_from: Option<Hanger>,
}

/// Two volumes that overlap. While it lasts, each one's actor has the other's groups in its mask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    /// `None` if it began before the recording.
    pub from: Option<Instant>,
    /// `None` if it outlasts the recording.
    pub until: Option<Instant>,
    pub sides: [TouchSide; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TouchSide {
    pub volume: Place,
    pub groups: Vec<u8>,
    /// The node that was met first, where the volume is a tree.
    pub node: Option<Place>,
}
