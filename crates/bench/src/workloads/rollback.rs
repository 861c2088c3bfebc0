//! A few players in a large level, whose game goes back to a snapshot in every frame.

use super::arena;
use super::walk::{Field, Walker, seeded};
use crate::scene::{BODIES, Netcode, Scene, ZONE};

const PLAYERS: usize = 64;

/// The players, among so many fixed boxes. The boxes are spread far wider than they walk, as in a level.
///
/// With `solid`, the boxes and the players' bodies are solids, as they are for a character controller.
pub fn rollback(boxes: usize, solid: bool) -> Scene {
    let mut rng = seeded();
    let players = std::iter::repeat_n(Field::holding(PLAYERS, arena::AREA_EACH), PLAYERS);
    let mut scene = Scene { netcode: Netcode::RollsBack, ..arena::teams(players, Walker::walk, &mut rng) };
    arena::add_boxes(&mut scene, boxes, Field::holding(boxes.max(1), 100.0), (0.5, 1.5), &mut rng);
    let volumes = scene.kits.iter_mut().flat_map(|kit| &mut kit.volumes);
    volumes.for_each(|volume| volume.solid = solid && (BODIES | ZONE).contains(volume.group));
    scene
}
