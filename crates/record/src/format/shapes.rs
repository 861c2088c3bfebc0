//! Shapes and trees, each stored once however many volumes have it.

use serde::{Deserialize, Serialize};

use super::{Packed, Place};

/// A position's X, Y and Z, and then a rotation's X, Y, Z and W.
pub type Pose = [f32; 7];

/// What a volume is: `{"shape": 0}` or `{"tree": 0}`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    Shape(Place),
    Tree(Place),
}

/// A shape that `is_flat` lies in its XY plane, and has no thickness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Shape {
    /// All within `radius` of a box: a sphere, a capsule, a box or a lozenge, or their 2D twins.
    Rounded { half_sides: [f32; 3], radius: f32, is_flat: bool },
    /// One side of a plane through the origin. The normal points out of it.
    HalfSpace { normal: [f32; 3] },
    /// Three numbers for each vertex, and three vertices for each triangle. Any other surface is one of these.
    Mesh { vertices: Packed<f32>, triangles: Packed<u32>, is_flat: bool },
    /// Two points for each line, and three numbers for each point: a 2D chain.
    Lines { points: Packed<f32> },
    /// Each member comes before the union in the list of shapes.
    Union { members: Vec<Member> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub pose: Pose,
    pub shape: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tree {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    pub parts: Vec<Part>,
    /// The nodes and the parts have this scale already. A clip's positions are multiplied by it.
    pub scale: f32,
    /// For frame data: `hit`, `hurt` or `push`.
    pub box_kind: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub parent: Option<Place>,
    /// Relative to its parent.
    pub rest: Pose,
}

/// A shape on a node that can be hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub node: Place,
    pub offset: Pose,
    pub shape: Place,
}
