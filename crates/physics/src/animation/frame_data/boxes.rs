//! The boxes of one frame.

use glamx::{Pose3, Vec3};

use crate::model::{BoxKind, IntoVec3, Placement, Shape};

/// The boxes that a figure has in one frame of [`FrameData`](crate::FrameData), relative to its origin.
///
/// A box is given by two opposite corners: two `Vec2` for a rectangle, or two `Vec3` for a cuboid. Hurt and hit boxes
/// that only abut do not touch, as with rectangles of pixels.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Boxes {
    pub(super) boxes: Vec<FrameBox>,
    pub(super) points: Vec<(String, Pose3)>,
    pub(super) travel: Vec3,
    pub(super) sprite: Option<u32>,
}

/// One of a frame's [`Boxes`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameBox {
    /// What it is for.
    pub kind: BoxKind,
    /// The part that a hit on it names.
    pub name: String,
    /// Where its shape is.
    pub pose: Pose3,
    /// Its shape.
    pub shape: Shape,
}

impl Boxes {
    /// A frame with no boxes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a box in which the figure can be hit.
    pub fn hurt<V: IntoVec3>(self, corner: V, opposite: V) -> Self {
        self.between(BoxKind::Hurt, corner, opposite)
    }

    /// Adds a box that strikes.
    pub fn hit<V: IntoVec3>(self, corner: V, opposite: V) -> Self {
        self.between(BoxKind::Hit, corner, opposite)
    }

    /// Adds a box that keeps other fighters away, through [`push_apart`](crate::HitWorld::push_apart).
    pub fn push<V: IntoVec3>(self, corner: V, opposite: V) -> Self {
        self.between(BoxKind::Push, corner, opposite)
    }

    /// Adds a box of any other shape, or one that is turned.
    pub fn shape(mut self, kind: BoxKind, place: impl Placement, shape: Shape) -> Self {
        self.boxes.push(FrameBox { kind, name: kind.to_string(), pose: place.applied_to(&Pose3::IDENTITY), shape });
        self
    }

    /// Names the last box, for a victim's part rules and a hit's part. Otherwise it is `hurt`, `hit` or `push`.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        if let Some(last) = self.boxes.last_mut() {
            last.name = name.into();
        }
        self
    }

    /// Places the node of this name, which has no shape: a hand to [attach](crate::HitWorld::attach_to_node) a weapon
    /// to, or a muzzle. In a frame that does not place it, it stays where it was.
    #[doc(alias = "pivot", alias = "socket")]
    pub fn point(mut self, name: impl Into<String>, place: impl Placement) -> Self {
        self.points.push((name.into(), place.applied_to(&Pose3::IDENTITY)));
        self
    }

    /// Has the figure's actor go this far while these boxes hold: [root motion](crate::RootMotion), which is swept.
    pub fn moving(self, by: impl IntoVec3) -> Self {
        Self { travel: by.into_vec3(), ..self }
    }

    /// Sets the number that [`HitWorld::sprite`](crate::HitWorld::sprite) gives while these boxes hold. Otherwise it is
    /// their place in their clip.
    pub fn sprite(self, number: u32) -> Self {
        Self { sprite: Some(number), ..self }
    }

    /// Each box.
    pub fn iter(&self) -> impl Iterator<Item = &FrameBox> {
        self.boxes.iter()
    }

    /// Each [point](Self::point)'s name and pose.
    pub fn points(&self) -> impl Iterator<Item = (&str, &Pose3)> {
        self.points.iter().map(|(name, pose)| (name.as_str(), pose))
    }

    fn between<V: IntoVec3>(self, kind: BoxKind, corner: V, opposite: V) -> Self {
        let [a, b] = [corner, opposite].map(|corner| corner.into_vec3() / 2.0);
        let half = (b - a).abs();
        self.shape(kind, a + b, if V::IS_2D { Shape::rectangle(half.truncate()) } else { Shape::cuboid(half) })
    }
}
