//! Notes what is inserted, removed and despawned between two steps.
//!
//! A step finds changed values by their ticks. What a tick cannot tell is noted here by observers: that something is
//! gone, and where an entity was at the moment that it was spawned or teleported.

use bevy_animation::AnimationClip;
use bevy_asset::{Asset, AssetEvent, AssetId};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexMap, EntityIndexSet};
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::system::SystemChangeTick;
use bevy_ecs::world::DeferredWorld;
use bevy_time::{Time, Virtual};
use bevy_transform::components::Transform;

use crate::commands::Order;
use crate::components::{
    Attack, Commanded, HitLag, HitModel, HitProgress, HitSprite, HitTeam, HitTimeScale, HitWeapon, Hitbox, Hurtable,
    Move, OwnedBy, QueuedMove, Teleport,
};
use crate::family::with_ancestors;

/// What has happened since the last step.
#[derive(Default)]
pub(crate) struct Notices {
    /// The tick of the last step.
    last_step: Tick,
    /// The tracked entities that have gained or lost a component, or have been despawned.
    pub changed: EntityIndexSet,
    /// Where each new swept entity, and each of its ancestors, was when it was spawned.
    pub spawned_at: EntityHashMap<Transform>,
    /// The entities that a saved scene has spawned. Where they were on their way to being whole is of no account.
    in_scenes: EntityHashSet,
    /// The entities whose `HitProgress` a saved scene has written.
    pub loaded: EntityIndexSet,
    /// The entities that were teleported or are no longer disabled, and where they were put if that is known.
    pub teleported_to: EntityIndexMap<Option<Transform>>,
    /// The tracked entities whose `Transform` was inserted, and not only changed.
    pub put: EntityHashSet,
    /// The entities that are no longer disabled.
    pub revived: EntityHashSet,
    /// Whether a hitbox or a model has been off, and whether on, at the end of a frame that no step has seen.
    pub switched: EntityIndexMap<[bool; 2]>,
    /// The entities that were given an `Attack`.
    pub attacks: EntityIndexSet,
    /// The entities that were given a `Move`, with the game's time at the start of that frame.
    pub moves: EntityIndexMap<f64>,
    /// The entities that were given a `QueuedMove`.
    pub queued: EntityIndexSet,
    pub orders: Vec<(Entity, Order)>,
    /// The fighters that were cloned with a move, each with its clone.
    clones: Vec<[Entity; 2]>,
    /// The entities with a `HitModel` under which something was added or named, and may be a bone.
    pub grown_models: EntityIndexSet,
    /// Whether any model or sprite has been loaded, reloaded or removed.
    pub has_new_assets: bool,
    /// The clips that have been changed or removed.
    pub old_clips: Vec<AssetId<AnimationClip>>,
}

impl Notices {
    /// Whatever a loaded entity was doing is over, and it has not travelled to its place.
    pub fn note_loaded(&mut self, entity: Entity) {
        self.loaded.insert(entity);
        self.changed.insert(entity);
        self.teleported_to.entry(entity).or_default();
    }

    /// The entity's `Transform`, if the game has written it since the last step.
    pub fn new_transform(&self, world: &World, entity: Entity) -> Option<Transform> {
        let transform = world.get_entity(entity).ok()?.get_ref::<Transform>()?;
        transform.last_changed().is_newer_than(self.last_step, world.read_change_tick()).then_some(*transform)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Watch {
    notices: Notices,
    /// The components that disable an entity, and have observers.
    disabling: Vec<ComponentId>,
    /// The fighter whose queued move the plugin is itself inserting as his `Move`.
    starting: Option<Entity>,
    /// The models under which there may be proxies that show.
    unsearched_models: EntityHashSet,
}

impl Watch {
    pub fn take_unsearched_models(&mut self) -> impl Iterator<Item = Entity> {
        self.unsearched_models.drain()
    }
}

/// Each component whose coming or going concerns a tracked entity.
type Watched = (
    (HitProgress, Hitbox, HitModel, HitSprite, Hurtable, Attack, Move, QueuedMove),
    (HitTimeScale, HitTeam, HitLag, HitWeapon, Commanded, OwnedBy, ChildOf, Name),
);

/// Adds the observers.
pub(crate) fn watch(world: &mut World) {
    world.init_resource::<Watch>();
    world.add_observer(|on: On<Insert<Watched>>, mut world: DeferredWorld| note_change(&mut world, on.entity));
    world.add_observer(|on: On<Remove<Watched>>, mut world: DeferredWorld| note_change(&mut world, on.entity));
    world.add_observer(|on: On<Insert<Attack>>, mut watch: ResMut<Watch>| _ = watch.notices.attacks.insert(on.entity));
    world.add_observer(|on: On<Insert<QueuedMove>>, mut watch: ResMut<Watch>| {
        _ = watch.notices.queued.insert(on.entity)
    });
    world.add_observer(|on: On<Insert<HitModel>>, mut watch: ResMut<Watch>| {
        _ = watch.unsearched_models.insert(on.entity)
    });
    world.add_observer(|on: On<Insert<Teleport>>, mut world: DeferredWorld| note_teleport(&mut world, on.entity));
    world.add_observer(note_move);
    world.add_observer(note_spawn);
    world.add_observer(note_new_transform);
    world.add_observer(note_possible_bone);
}

/// Takes all that has been noted, for a step.
pub(crate) fn take(world: &mut World) -> Notices {
    watch_disabling(world);
    for pair in std::mem::take(&mut world.resource_mut::<Watch>().notices.clones) {
        crate::cloning::map_deep_weapons(world, pair);
    }
    // Whatever is changed from here on, even by this step's observers, is newer than this tick.
    let now = world.increment_change_tick();
    std::mem::replace(&mut world.resource_mut::<Watch>().notices, Notices { last_step: now, ..Notices::default() })
}

pub(crate) fn last_step(world: &World) -> Tick {
    world.resource::<Watch>().notices.last_step
}

/// The game's time, by which Bevy animates.
pub(crate) fn now(world: &World) -> f64 {
    world.get_resource::<Time<Virtual>>().map_or(0.0, Time::elapsed_secs_f64)
}

pub(crate) fn note_order(world: &mut World, entity: Entity, order: Order) {
    world.get_resource_mut::<Watch>().into_iter().for_each(|mut watch| watch.notices.orders.push((entity, order)));
}

pub(crate) fn note_clone(world: &mut World, pair: [Entity; 2]) {
    world.get_resource_mut::<Watch>().into_iter().for_each(|mut watch| watch.notices.clones.push(pair));
}

/// Whether the entity has been given a `Move` since the last step, and whether a `QueuedMove`.
pub(crate) fn has_new_moves(world: &World, entity: Entity) -> [bool; 2] {
    let notices = &world.resource::<Watch>().notices;
    [notices.moves.contains_key(&entity), notices.queued.contains(&entity)]
}

/// Inserts the `Move` that a fighter is playing already.
pub(crate) fn start_queued_move(world: &mut World, entity: Entity, next: Move) {
    world.resource_mut::<Watch>().starting = Some(entity);
    world.get_entity_mut(entity).into_iter().for_each(|mut fighter| _ = fighter.insert(next.clone()));
    world.resource_mut::<Watch>().starting = None;
}

pub(crate) fn is_starting_queued_move(world: &World, entity: Entity) -> bool {
    world.get_resource::<Watch>().is_some_and(|watch| watch.starting == Some(entity))
}

pub(crate) fn read_asset_events<A: Asset>(mut events: MessageReader<AssetEvent<A>>, mut watch: ResMut<Watch>) {
    watch.notices.has_new_assets |= events.read().count() > 0;
}

/// A server may have no clips at all.
pub(crate) fn read_clip_events(
    events: Option<Res<Messages<AssetEvent<AnimationClip>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<AnimationClip>>>,
    mut watch: ResMut<Watch>,
) {
    let Some(events) = events else { return };
    for event in cursor.read(&events) {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = *event {
            watch.notices.old_clips.push(id);
        }
    }
}

/// With fixed steps, a frame may have none. A hitbox that is off or on for just that frame must still count as such.
pub(crate) fn note_switches(
    hitboxes: Query<(Entity, Ref<Hitbox>), Changed<Hitbox>>,
    models: Query<(Entity, Ref<HitModel>), Changed<HitModel>>,
    ticks: SystemChangeTick,
    mut watch: ResMut<Watch>,
) {
    let hitboxes = hitboxes.iter().map(|(entity, it)| (entity, it.last_changed(), it.enabled));
    let notices = &mut watch.notices;
    for (entity, changed, is_on) in
        hitboxes.chain(models.iter().map(|(entity, it)| (entity, it.last_changed(), it.enabled)))
    {
        if changed.is_newer_than(notices.last_step, ticks.this_run()) {
            notices.switched.entry(entity).or_default()[usize::from(is_on)] = true;
        }
    }
}

/// Whether the entity is despawned, or has `Disabled` or a component of the game's own that acts like it.
pub(crate) fn is_absent(world: &World, entity: Entity) -> bool {
    let disabling = &world.resource::<Watch>().disabling;
    world.get_entity(entity).map_or(true, |found| disabling.iter().any(|&id| found.contains_id(id)))
}

/// A game can register a disabling component at any time, so each step looks for new ones.
fn watch_disabling(world: &mut World) {
    let (filters, known) = (world.resource::<DefaultQueryFilters>(), &world.resource::<Watch>().disabling);
    for id in filters.disabling_ids().filter(|id| !known.contains(id)).collect::<Vec<_>>() {
        let disabled = |on: On<Insert<()>>, mut world: DeferredWorld| note_change(&mut world, on.entity);
        let enabled = |on: On<Remove<()>>, mut world: DeferredWorld| {
            if world.entity(on.entity).contains::<HitProgress>() {
                note_teleport(&mut world, on.entity);
                world.resource_mut::<Watch>().notices.revived.insert(on.entity);
            }
        };
        world.spawn(Observer::new(disabled).with_component(id));
        world.spawn(Observer::new(enabled).with_component(id));
        world.resource_mut::<Watch>().disabling.push(id);
    }
}

fn note_change(world: &mut DeferredWorld, entity: Entity) {
    if world.entity(entity).contains::<HitProgress>()
        && let Some(mut watch) = world.get_resource_mut::<Watch>()
    {
        watch.notices.changed.insert(entity);
    }
}

fn note_teleport(world: &mut DeferredWorld, entity: Entity) {
    let Some(watch) = world.get_resource::<Watch>() else { return };
    // A transform that has not changed is where the entity leaves from. The game is yet to set where it goes.
    let place = watch.notices.new_transform(world, entity).filter(|_| !watch.notices.in_scenes.contains(&entity));
    world.resource_mut::<Watch>().notices.teleported_to.insert(entity, place);
}

/// A scene inserts components one by one, and may write its `Transform` over a default one. That is no flight.
///
/// Only a hook is told what marks a scene's inserts: that they skip Bevy's upkeep of relationships.
pub(crate) fn note_loading(mut world: DeferredWorld, context: HookContext) {
    if let (RelationshipHookMode::Skip, Some(mut watch)) =
        (context.relationship_hook_mode, world.get_resource_mut::<Watch>())
    {
        watch.notices.in_scenes.insert(context.entity);
    }
}

fn note_move(on: On<Insert<Move>>, time: Option<Res<Time<Virtual>>>, mut watch: ResMut<Watch>) {
    if watch.starting.take_if(|fighter| *fighter == on.entity).is_none() {
        let frame_start = time.map_or(0.0, |time| time.elapsed_secs_f64() - time.delta_secs_f64());
        watch.notices.moves.insert(on.entity, frame_start);
    }
}

/// A swept entity may be moved before its first step, which must then sweep it from where it was spawned.
fn note_spawn(on: On<Insert<(Hitbox, HitModel, ChildOf)>>, mut world: DeferredWorld) {
    let found = world.entity(on.entity);
    let is_swept =
        found.get::<Hitbox>().is_some_and(|it| it.swept) || found.get::<HitModel>().is_some_and(|it| it.swept);
    if is_swept && !world.resource::<Watch>().notices.in_scenes.contains(&on.entity) {
        let with_transform = |entity| Some((entity, *world.get::<Transform>(entity)?));
        for (entity, transform) in with_ancestors(&world, on.entity).filter_map(with_transform).collect::<Vec<_>>() {
            world.resource_mut::<Watch>().notices.spawned_at.entry(entity).or_insert(transform);
        }
    }
}

/// A `Transform` that is inserted after a spawn or a teleport says where that put the entity.
fn note_new_transform(on: On<Insert<Transform>>, mut world: DeferredWorld) {
    let Some(&transform) = world.get::<Transform>(on.entity) else { return };
    let is_tracked = world.entity(on.entity).contains::<HitProgress>();
    let notices = &mut world.resource_mut::<Watch>().into_inner().notices;
    notices.put.extend(is_tracked.then_some(on.entity));
    notices.spawned_at.entry(on.entity).and_modify(|place| *place = transform);
    notices.teleported_to.entry(on.entity).and_modify(|place| *place = Some(transform));
}

fn note_possible_bone(on: On<Insert<(ChildOf, Name)>>, mut world: DeferredWorld) {
    let models = with_ancestors(&world, on.entity).skip(1).filter(|&above| world.get::<HitModel>(above).is_some());
    for model in models.collect::<Vec<_>>() {
        let mut watch = world.resource_mut::<Watch>();
        watch.notices.grown_models.insert(model);
        watch.unsearched_models.insert(model);
    }
}
