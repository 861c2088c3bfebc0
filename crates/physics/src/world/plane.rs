//! What 2D and side-on games ask of the world: angles, facing, and push boxes.

use glamx::{DVec3, Pose2, Vec3};

use super::HitWorld;
use crate::edit::ActorEdit;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, StillShape};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeId};
use crate::model::{Facing, IntoVec3, Shape, checked_vector, in_plane};
use crate::query::Query;

/// Each round of parting two fighters clears at least one pair of their boxes.
const MOST_ROUNDS: usize = 64;

impl HitWorld {
    /// The actor's position and angle in the plane, with every move so far.
    pub fn pose_2d(&self, actor: ActorId) -> Option<Pose2> {
        Some(in_plane(&self.pose(actor)?))
    }

    /// Whether any of the actor's volumes has [2D shapes](Shape::is_2d).
    pub fn is_2d(&self, actor: ActorId) -> bool {
        let mut rows = self.volumes(actor).filter_map(|volume| self.volume(volume));
        rows.any(|row| row.shape().is_some_and(Shape::is_2d) || row.tree().is_some_and(|tree| tree.is_2d()))
    }

    /// Which way the actor faces.
    pub fn facing(&self, actor: ActorId) -> Option<Facing> {
        Some(Facing::of(self.pose(actor)?.rotation))
    }

    /// Mirrors an actor about its own Y axis, unless it faces that way already. Its volumes, bones, guards and root
    /// motion are mirrored too, and so is all that is attached to it.
    ///
    /// The flip is a cut at the start of the coming step, and sweeps nothing. Any move in that step is still swept. A
    /// 3D figure is turned half round, so its sword stays in the same hand.
    ///
    /// # Errors
    ///
    /// If it has been removed, or only rapier can move its body.
    #[doc(alias = "flip", alias = "mirror")]
    pub fn set_facing(&mut self, actor: ActorId, facing: Facing) -> Result<()> {
        if self.facing(actor).ok_or(Error::StaleActor(actor))? != facing {
            self.check_movable(actor)?;
            self.state.edit_actor(actor.slot, ActorEdit::Flip);
        }
        Ok(())
    }

    /// How far each of two actors must go along an `axis` so that their volumes of the groups `boxes` only abut. Add
    /// `axis * distance` to its position. Both are zero if they do not overlap.
    ///
    /// Each goes half the way, on the side that it is on. Where `walls` leave one less room, the other makes that up. A
    /// floor or a ramp is no wall. Of two that stand at one place, each backs away from where it [faces](Self::facing),
    /// and failing that the first goes back along the axis.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { PUSH = 0, WALL = 1 }
    /// # let mut world = HitWorld::inline();
    /// let push_box = Volume::rectangle(Vec2::new(10.0, 30.0), PUSH);
    /// let cornered = world.spawn(Actor::kinematic().at(Vec2::X * 12.0).volume(push_box.clone()))?;
    /// let other = world.spawn(Actor::kinematic().at(Vec2::X * 24.0).volume(push_box))?;
    /// world.spawn(Actor::fixed().volume(Volume::half_space(Vec2::X, WALL)))?;
    /// assert_eq!(world.push_apart([cornered, other], Vec2::X, PUSH, WALL)?, [-2.0, 6.0]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either has been removed, the axis is not finite or has no length, or a push box is unbounded.
    #[doc(alias = "pushbox", alias = "separate")]
    pub fn push_apart(
        &self,
        actors: [ActorId; 2],
        axis: impl IntoVec3,
        boxes: impl IntoGroups,
        walls: impl IntoGroups,
    ) -> Result<[f32; 2]> {
        let axis = checked_vector(axis.into_vec3(), "the axis of a push")?.as_dvec3();
        let unit = axis.try_normalize().ok_or(Error::ZeroLength("the axis of a push"))?;
        let (boxes, walls) = (boxes.into_groups(), walls.into_groups());
        let [first, second] = [self.pusher(actors[0], boxes, unit)?, self.pusher(actors[1], boxes, unit)?];
        // The way that the second goes.
        let way = if second.rank < first.rank { -unit } else { unit };
        let overlap = if actors[0] == actors[1] { 0.0 } else { second.way_out_of(&first, way) };
        if overlap == 0.0 {
            return Ok([0.0; 2]);
        }
        let rooms =
            [self.room(&first, -way, overlap, walls, actors)?, self.room(&second, way, overlap, walls, actors)?];
        let share = |side: usize| (overlap / 2.0).max(overlap - rooms[1 - side]).min(rooms[side]);
        Ok([-share(0), share(1)].map(|distance| (distance * way.dot(unit).signum() / axis.length()) as f32 + 0.0))
    }

    fn pusher(&self, actor: ActorId, groups: Groups, axis: DVec3) -> Result<Pusher> {
        let (pose, mut boxes) = (self.pose(actor).ok_or(Error::StaleActor(actor))?, Vec::new());
        let counts =
            |&volume: &VolumeId| self.volume(volume).is_some_and(|it| it.is_active() && it.groups().intersects(groups));
        self.volumes(actor).filter(counts).for_each(|volume| self.add_shapes(volume, &mut boxes));
        if boxes.iter().any(|it| it.shape.extent().is_none()) {
            return Err(Error::UnsupportedShape("a push box must be bounded"));
        }
        let front = pose.rotation * if self.is_2d(actor) { Vec3::X } else { Vec3::Z };
        Ok(Pusher { boxes, rank: [pose.translation, -front].map(|it| it.as_dvec3().dot(axis)) })
    }

    /// How far some push boxes can go, up to `most`. Neither of the two `actors` is a wall.
    fn room(&self, pusher: &Pusher, way: DVec3, most: f64, walls: Groups, actors: [ActorId; 2]) -> Result<f64> {
        let Bounds { min, max } = pusher.boxes.iter().map(StillShape::bounds).fold(Bounds::EMPTY, Bounds::merged);
        let around = Query::shape(
            Shape::cuboid(Vec3::from(max - min) / 2.0 + most as f32),
            Vec3::from(min.midpoint(max)),
            walls,
        );
        let mut near = Vec::new();
        for hit in self.search(&around).filter(|side| !actors.contains(&side.actor)).all()? {
            self.add_shapes(hit.side.volume, &mut near);
        }
        let pairs = pusher.boxes.iter().flat_map(|mine| near.iter().map(move |wall| (mine, wall)));
        Ok(pairs.fold(most, |room, (mine, wall)| mine.room_before(wall, way, room)))
    }

    fn add_shapes(&self, volume: VolumeId, shapes: &mut Vec<StillShape>) {
        self.state.poses.at_end(&self.state.store, volume.slot).each_part(1.0, |_, shape| shapes.push(shape));
    }
}

/// One of two actors that are to be parted.
struct Pusher {
    boxes: Vec<StillShape>,
    /// How far along the axis it stands, and then how far it faces against it. The higher goes forwards.
    rank: [f64; 2],
}

impl Pusher {
    /// How far it must go to be clear of another. Leaving one box can take it into the next.
    fn way_out_of(&self, other: &Self, way: DVec3) -> f64 {
        let mut gone = 0.0;
        for _ in 0..MOST_ROUNDS {
            let shifted = self.boxes.iter().map(|mine| mine.shifted(way * gone));
            let further = shifted.flat_map(|mine| other.boxes.iter().map(move |theirs| mine.way_out_of(theirs, way)));
            match further.fold(0.0, f64::max) {
                0.0 => break,
                further => gone += further,
            }
        }
        gone
    }
}
