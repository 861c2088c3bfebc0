//! Whether a shield is in the way of an attack that comes from a point.

use hitmask_physics::{ActorId, HitWorld, Part, Query, Side, Vec3};

use super::Victim;

/// Whether the line from the point to the middle of the victim's body goes through this part of this side.
///
/// The body is the victim's own enabled volumes that do not block. A victim with none is all shield.
pub(super) fn is_between(
    world: &HitWorld,
    point: Vec3,
    (actor, victim): (ActorId, &Victim),
    shield: &Side,
    part: Option<Part<'_>>,
) -> bool {
    let body = world.volumes(actor).filter(|&it| world.is_enabled(it) == Some(true) && !victim.rule(it, None).blocks);
    let middles = body.filter_map(|volume| world.middle_of(volume));
    let (sum, count) = middles.fold((Vec3::ZERO, 0.0), |(sum, count), middle| (sum + middle, count + 1.0));
    if count == 0.0 {
        return true;
    }
    let way = sum / count - point;
    let line = Query::ray(point, way, way.length(), shield.groups());
    // A point in the very middle gives no line, and has no shield before it.
    let hit = world.search(&line).filter(|side| side.volume() == shield.volume()).nearest().ok().flatten();
    hit.is_some_and(|hit| part.is_none_or(|part| hit.side.parts().iter().any(|crossed| crossed.node == part.node)))
}
