//! The plugin, and its options.

use std::sync::Arc;

use bevy_animation::{advance_animations, animate_targets};
use bevy_app::{AnimationSystems, App, Last, Plugin, PostUpdate};
use bevy_camera::visibility::VisibilitySystems;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use hitmask::{Groups, HitWorld, IntoGroups, Recorder, Verdict};

use crate::components::{
    Attack, HitLag, HitMasks, HitModel, HitProgress, HitSprite, HitSpriteFrame, HitTeam, HitTimeScale, HitWeapon,
    Hitbox, Hurtable, Move, OwnedBy, QueuedMove, Teleport,
};
use crate::events::{Hit, HitModelReady, MarkReached, SweepStopped, TouchFound, TouchLost};
use crate::mirror::{Judge, Mirror};
use crate::{assets, edges, notices, proxies, step};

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
    history: (Groups, u32),
    recorder: Option<Recorder>,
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
        Self {
            schedule: schedule.intern(),
            reported: Vec::new(),
            with_contacts: Vec::new(),
            history: (Groups::empty(), 0),
            recorder: None,
            judge: None,
        }
    }

    /// Reports touches between any group of `a` and any group of `b`. No other pairs are searched for.
    pub fn report(mut self, a: impl IntoGroups, b: impl IntoGroups) -> Self {
        self.reported.push([a.into_groups(), b.into_groups()]);
        self
    }

    /// Like [`report`](Self::report), and their touches carry a point and a normal.
    pub fn report_contacts(mut self, a: impl IntoGroups, b: impl IntoGroups) -> Self {
        self.with_contacts.push([a.into_groups(), b.into_groups()]);
        self
    }

    /// Keeps where the hitboxes of these groups were in the last so many steps, for a [`HitLag`] and for
    /// [`HitSearch::at_step`](crate::HitSearch::at_step).
    #[doc(alias = "lag compensation")]
    pub fn record_history(self, groups: impl IntoGroups, steps: u32) -> Self {
        Self { history: (groups.into_groups(), steps), ..self }
    }

    /// Keeps the last seconds of all that happens, for [`HitQuery::why_missed`](crate::HitQuery::why_missed) and for a
    /// recording. It changes no result. A time that is not above zero records nothing, with a warning.
    pub fn record(self, recorder: Recorder) -> Self {
        Self { recorder: Some(recorder), ..self }
    }

    /// Shows each hit to this function before it lands, in order of time. It may change the hit's `damage`, `stun`
    /// and `hit_stop`, and break a guard by setting its `outcome` to `Hurt`.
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
    /// A number that it leaves negative or not finite counts as none, with a warning.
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
        world.record_history(self.history.0, self.history.1);
        if let Err(cause) = world.record(self.recorder) {
            tracing::warn!("hitmask records nothing: {cause}");
        }

        let is_after_animation = self.schedule == PostUpdate.intern();
        app.insert_resource(Mirror::new(world, self.judge.clone(), is_after_animation, self.recorder.is_some()))
            .register_type::<(Hitbox, HitModel, HitSprite, HitSpriteFrame, HitMasks, Hurtable, HitProgress, Teleport)>()
            .register_type::<(Attack, Move, QueuedMove, HitTimeScale, OwnedBy, HitTeam, HitLag, HitWeapon)>()
            .add_message::<TouchFound>()
            .add_message::<TouchLost>()
            .add_message::<Hit>()
            .add_message::<SweepStopped>()
            .add_message::<MarkReached>()
            .add_message::<HitModelReady>()
            // The step hides proxies, which must not be drawn for a frame first.
            .configure_sets(
                self.schedule,
                HitmaskSystems.after(TransformSystems::Propagate).before(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(self.schedule, step::step.in_set(HitmaskSystems))
            .add_systems(
                PostUpdate,
                proxies::hide_while_loading.after(HitmaskSystems).before(VisibilitySystems::VisibilityPropagate),
            );

        let keep_time = step::keep_animations_in_time.after(advance_animations).before(animate_targets);
        let pose = step::pose_bones.after(AnimationSystems);
        let has_moves = |mirror: Res<Mirror>| mirror.has_moves();
        app.add_systems(
            PostUpdate,
            (keep_time, pose)
                .chain()
                .before(TransformSystems::Propagate)
                .before(HitmaskSystems)
                .distributive_run_if(has_moves),
        );
        if !is_after_animation {
            app.add_systems(Last, notices::note_switches);
        }
        notices::watch(app.world_mut());
        edges::show_to_both_clocks(app, self.schedule);
        assets::register(app);
    }

    /// The asset server may have been added after this plugin.
    fn finish(&self, app: &mut App) {
        assets::register(app);
    }
}
