//! Keys, and the clips that are made of them.
//!
//! Between two keys a position or a size goes in a line, and a rotation by the shortest arc. Before the first key and
//! after the last it holds. Two keys at one time are a *cut*: the first ends what came before, and the second begins
//! what follows. A step's end belongs to that step, so a whole instant takes the first key at it, and 0 the last.

use serde::{Deserialize, Serialize};

use super::{Packed, Place};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    /// In order.
    pub times: Packed<f32>,
    /// For each key: X, Y and Z, and also W for a rotation.
    pub values: Packed<f32>,
}

/// How one frame moves relative to the frame above it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Channels {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Keys>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Keys>,
    /// For a node: how many times as large its own shapes are, along each of its axes. It does not move the nodes
    /// under it. Where no factor is above 0.0001, its shapes are off, which is how frame data switches its boxes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Keys>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Clip {
    /// Empty for one that has none, such as a fade.
    pub name: String,
    /// A hash of its keys, in hexadecimal: two recordings have the same for the same clip.
    pub digest: String,
    pub duration: f32,
    /// For frame data.
    pub frames_per_second: Option<f32>,
    /// By node, keyed in seconds. Every node has a position and a rotation. Positions are before the tree's
    /// [`scale`](super::Tree::scale). At the time of a cut, the later key holds.
    pub nodes: Vec<Channels>,
}

/// Three lists of one length. From one key to the next, the first one's clip runs evenly from its time to the next
/// one's. It is cut wherever its clip changes or loops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub instants: Packed<f32>,
    /// [`Play::NO_CLIP`] where the game poses the tree, as it does throughout if there are no keys.
    pub clips: Packed<u32>,
    /// Seconds of the clip.
    pub times: Packed<f32>,
}

impl Play {
    pub const NO_CLIP: u32 = u32::MAX;
}

/// A node of another volume's tree, such as the hand that holds a sword. That volume hangs from nothing itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hanger {
    pub volume: Place,
    pub node: Place,
}
