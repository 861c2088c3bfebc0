//! The one rule for cover: a weapon that walls stop reaches only the parts that can be seen past those walls.
//!
//! It finds the walls that lie between the eye and the target, and leaves the lines of sight to [`Sight`].

use glamx::Vec3;
use smallvec::SmallVec;

use crate::broad::BroadPhase;
use crate::event::Side;
use crate::geometry::{Bounds, Corridor, Each, Sight, StillShape, VolumePath};
use crate::group::Groups;
use crate::handle::{ActorId, NodeId, VolumeId, VolumeSlot};
use crate::model::Parts;
use crate::tables::Slot;
use crate::view::View;

/// Whose sight it is.
#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    pub eye: Vec3,
    pub weapon: &'a Side,
    /// The groups that stop the weapon.
    pub groups: Groups,
    pub wielder: Option<ActorId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cover<'a> {
    pub view: View<'a>,
    pub broad: &'a BroadPhase,
    pub viewer: Viewer<'a>,
    /// It does not hide itself.
    pub target: VolumeId,
}

type Shapes = SmallVec<[StillShape; 4]>;

impl Cover<'_> {
    /// For a weapon and a target that touch at this time: drops the target's `parts` that are hidden, and tells
    /// whether anything is left. Only the walls that `count` hide anything, and they stand where they end the step.
    pub fn keep_in_sight(
        self,
        [weapon, target]: [&VolumePath<'_>; 2],
        time: f64,
        parts: &mut Parts,
        counts: impl Fn(VolumeSlot) -> bool,
    ) -> bool {
        let mut wanted: SmallVec<[NodeId; 8]> = parts.iter().map(|part| part.node).collect();
        wanted.sort_unstable();
        let mut touched = SmallVec::<[(Option<NodeId>, StillShape); 4]>::new();
        target.each_part(time, |node, shape| {
            touched.extend(node.is_none_or(|node| wanted.binary_search(&node).is_ok()).then_some((node, shape)));
        });
        let walls =
            self.walls_before(touched.iter().map(|it| it.1.bounds()).fold(Bounds::EMPTY, Bounds::merged), counts);
        if walls.is_empty() {
            return true;
        }

        let (sight, mut blades) = (Sight::new(self.viewer.eye.as_dvec3(), &walls), Shapes::new());
        weapon.each_part(time, |_, shape| blades.push(shape));
        let size = |shape: &StillShape| shape.envelope().ball.clamp(1e-6, 1e6);
        let whole: f32 = touched.iter().map(|it| size(&it.1)).sum();
        touched.retain(|(_, part)| blades.iter().any(|blade| sight.reaches(blade, part, size(part) / whole)));
        wanted = touched.iter().filter_map(|it| it.0).collect();
        wanted.sort_unstable();
        parts.retain(|node, _| wanted.binary_search(&node).is_ok());
        !touched.is_empty()
    }

    /// The shapes of the walls that may lie between the eye and a box.
    fn walls_before(self, Bounds { min, max }: Bounds, counts: impl Fn(VolumeSlot) -> bool) -> Shapes {
        let (Self { view: View { store, poses, .. }, viewer, .. }, mut walls) = (self, Shapes::new());
        if min.cmpgt(max).any() {
            return walls;
        }
        let (eye, [min, max]) = (viewer.eye.as_dvec3(), [min, max].map(|corner| corner.as_dvec3()));
        let corridor = Corridor::new(eye, min.midpoint(max) - eye, (max - min) / 2.0 + Sight::LIFT);
        let mut near = SmallVec::<[VolumeSlot; 16]>::new();
        self.broad.find_in(
            store,
            &corridor,
            viewer.groups,
            &mut Each(|slot| near.push(VolumeSlot::new(slot as usize))),
        );
        near.sort_unstable();
        near.dedup();
        for wall in near {
            let row = store.volume(wall);
            let is_wall = row.is_active()
                && row.groups().intersects(viewer.groups)
                && store.volume_id(wall) != self.target
                && store.root_owner(row.actor()) != viewer.weapon.root_owner
                && viewer.wielder.is_none_or(|wielder| poses.carriers(row.actor()).all(|it| it != wielder.slot));
            if is_wall && counts(wall) {
                // The index may have a larger box for it, on which no result may depend.
                poses.at_end(store, wall).each_part(1.0, |_, shape| {
                    walls.extend(corridor.meets(shape.bounds().into(), 1.0).then_some(shape));
                });
            }
        }
        walls
    }
}
