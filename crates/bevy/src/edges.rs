//! Has systems in fixed schedules and in the frame's each see every `entered` and `exited` once.
//!
//! The plugin steps by one of those two clocks. As with Bevy's `Time`, the masks are swapped while the other one runs:
//! they then show the edges of all the steps since it last did.

use bevy_app::prelude::*;
use bevy_app::{FixedFirst, FixedLast, FixedPostUpdate, FixedPreUpdate, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::components::{HitGroups, HitMasks};
use crate::plugin::HitmaskSystems;

/// Of the entities that have any: the groups that have entered, and those that have exited.
type Table = EntityHashMap<[HitGroups; 2]>;

#[derive(Resource, Default)]
pub(crate) struct Edges {
    /// Those of the last step.
    own: Vec<(Entity, [HitGroups; 2])>,
    /// Those that the other clock's systems have yet to see.
    unseen: Table,
    /// Those that they are being shown, if it is their turn.
    shown: Option<Table>,
}

impl Edges {
    pub fn begin_step(&mut self) {
        self.own.clear();
    }

    pub fn note(&mut self, entity: Entity, masks: &HitMasks) {
        self.own.push((entity, [masks.entered, masks.exited]));
        let [entered, exited] = self.unseen.entry(entity).or_default();
        (*entered, *exited) = (*entered | masks.entered, *exited | masks.exited);
    }

    pub fn forget(&mut self, entity: Entity) {
        self.unseen.remove(&entity);
    }
}

pub(crate) fn show_to_both_clocks(app: &mut App, schedule: InternedScheduleLabel) {
    let fixed = [
        FixedFirst.intern(),
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        FixedLast.intern(),
    ];
    // Just before the game's own systems that follow the loop.
    let after_loop = RunFixedMainLoopSystems::AfterFixedMainLoop;
    app.init_resource::<Edges>();
    if fixed.contains(&schedule) {
        app.add_systems(FixedFirst, show_own.before(HitmaskSystems));
        app.add_systems(RunFixedMainLoop, show_unseen.after(RunFixedMainLoopSystems::FixedMainLoop).before(after_loop));
    } else {
        app.add_systems(FixedFirst, show_unseen);
        app.add_systems(RunFixedMainLoop, show_own.after(RunFixedMainLoopSystems::FixedMainLoop).before(after_loop));
    }
}

type Masks<'w, 's> = Query<'w, 's, &'static mut HitMasks, Allow<Disabled>>;

fn show_unseen(mut edges: ResMut<Edges>, mut masks: Masks) {
    let Edges { own, unseen, shown } = &mut *edges;
    match shown {
        Some(shown) => shown.drain().for_each(|(entity, _)| write(&mut masks, entity, Default::default())),
        None => own.iter().for_each(|&(entity, _)| write(&mut masks, entity, Default::default())),
    }
    unseen.iter().for_each(|(&entity, &edges)| write(&mut masks, entity, edges));
    std::mem::swap(shown.get_or_insert_default(), unseen);
}

fn show_own(mut edges: ResMut<Edges>, mut masks: Masks) {
    if let Some(shown) = edges.shown.take() {
        shown.keys().for_each(|&entity| write(&mut masks, entity, Default::default()));
        edges.own.iter().for_each(|&(entity, edges)| write(&mut masks, entity, edges));
    }
}

/// The step that found these edges has marked the masks as changed, for the systems of either clock.
fn write(masks: &mut Masks, entity: Entity, [entered, exited]: [HitGroups; 2]) {
    if let Ok(mut masks) = masks.get_mut(entity) {
        let masks = masks.bypass_change_detection();
        (masks.entered, masks.exited) = (entered, exited);
    }
}
