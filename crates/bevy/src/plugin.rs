//! The plugin, and its options.

use std::sync::Arc;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer, Assets};
use bevy_camera::visibility::VisibilitySystems;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use hitmask::{Groups, HitWorld, IntoGroups, Verdict};

use crate::asset::{HitModelAsset, HitModelLoader};
use crate::components::{Attack, HitMasks, HitModel, HitTimeScale, Hitbox, Hurtable, Move, OwnedBy, Teleport};
use crate::events::{Hit, SweepStopped, TouchFound, TouchLost};
use crate::mirror::{Judge, Mirror};
use crate::{notices, step};

/// Finds touches and hits, once in each run of its schedule. That run is a *step*.
///
/// By default it steps in `PostUpdate`, after Bevy has animated and propagated transforms.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_hitmask::prelude::*};
/// groups! { PLAYER = 0, ENEMY = 1, ARROW = 2, COIN = 3 }
///
/// App::new().add_plugins(HitmaskPlugin::default().report(PLAYER, COIN).report_contacts(ARROW, PLAYER | ENEMY));
/// ```
#[must_use]
pub struct HitmaskPlugin {
    schedule: InternedScheduleLabel,
    reported: Vec<[Groups; 2]>,
    with_contacts: Vec<[Groups; 2]>,
    judge: Option<Judge>,
}

/// The step, and the delivery of its events. Move things before this set, and read messages and masks after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HitmaskSystems;

impl Default for HitmaskPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

impl HitmaskPlugin {
    /// A plugin that steps in this schedule, by that schedule's `Time`: `FixedPostUpdate`, for fixed steps.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), reported: Vec::new(), with_contacts: Vec::new(), judge: None }
    }

    /// Reports touches between any group of `a` and any group of `b`. No other pairs are searched for.
    pub fn report(mut self, a: impl IntoGroups, b: impl IntoGroups) -> Self {
        self.reported.push([a.into_groups(), b.into_groups()]);
        self
    }

    /// Like [`report`](Self::report), and their touches and hits carry a point and a normal.
    pub fn report_contacts(mut self, a: impl IntoGroups, b: impl IntoGroups) -> Self {
        self.with_contacts.push([a.into_groups(), b.into_groups()]);
        self
    }

    /// Shows each hit to this function before it lands, in order of time. It may change the hit's `damage` and `stun`.
    ///
    /// ```
    /// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*};
    /// #[derive(Component)]
    /// struct Armour(f32);
    /// const PARRY: u64 = 1;
    ///
    /// let plugin = HitmaskPlugin::default().judge(|hit, world| {
    ///     let armour = world.get::<Armour>(hit.victim).map_or(0.0, |armour| armour.0);
    ///     hit.damage = (hit.damage - armour).max(0.0);
    ///     if hit.victim_move.is_some_and(|it| it.tag == PARRY) { Verdict::Parry } else { Verdict::Land }
    /// });
    /// ```
    ///
    /// A damage or a stun that it leaves negative or not finite counts as none, with a warning.
    pub fn judge(self, judge: impl Fn(&mut Hit, &World) -> Verdict + Send + Sync + 'static) -> Self {
        Self { judge: Some(Arc::new(judge)), ..self }
    }
}

impl Plugin for HitmaskPlugin {
    fn build(&self, app: &mut App) {
        // Events are delivered in the step's own system, so a callback thread would only be waited for.
        let mut world = HitWorld::inline();
        self.reported.iter().for_each(|&[a, b]| world.report(a, b));
        self.with_contacts.iter().for_each(|&[a, b]| world.report_contacts(a, b));

        app.insert_resource(Mirror::new(world, self.judge.clone()))
            .register_type::<(Hitbox, HitModel, HitMasks, Hurtable, Attack, Move, HitTimeScale, OwnedBy, Teleport)>()
            .add_message::<TouchFound>()
            .add_message::<TouchLost>()
            .add_message::<Hit>()
            .add_message::<SweepStopped>()
            // The step hides proxies, which must not be drawn for a frame first.
            .configure_sets(
                self.schedule,
                HitmaskSystems.after(TransformSystems::Propagate).before(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(self.schedule, step::step.in_set(HitmaskSystems));
        notices::watch(app.world_mut());
        register_models(app);
    }

    /// The asset server may have been added after this plugin.
    fn finish(&self, app: &mut App) {
        register_models(app);
    }
}

/// Does nothing if there is no asset server, as in a game that has only shapes, or if it has been done.
fn register_models(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<HitModelAsset>>() {
        app.init_asset::<HitModelAsset>()
            .register_asset_loader(HitModelLoader)
            .add_systems(PostUpdate, notices::read_asset_events.after(AssetEventSystems).before(HitmaskSystems));
    }
}
