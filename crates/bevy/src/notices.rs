//! Notes what is inserted, removed and despawned between two steps.
//!
//! A step finds changed values by their ticks. What a tick cannot tell is noted here by observers: that something is
//! gone, and where an entity was at the moment that it was spawned or teleported.

use bevy_asset::AssetEvent;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexMap, EntityIndexSet};
use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;

use crate::asset::HitModelAsset;
use crate::components::{Attack, HitModel, HitTimeScale, Hitbox, Hurtable, Move, OwnedBy, Teleport, Tracked};

/// More ancestors than this are taken for a cycle of `ChildOf`, which Bevy allows.
pub(crate) const MOST_ANCESTORS: usize = 4096;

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
    loaded: EntityHashSet,
    /// The entities that were teleported or are no longer disabled, and where they were put if that is known.
    pub teleported_to: EntityIndexMap<Option<Transform>>,
    /// The entities that were given an `Attack`.
    pub attacks: EntityIndexSet,
    /// The entities that were given a `Move`.
    pub moves: EntityIndexSet,
    /// The entities with a `HitModel` under which something was added or named, and may be a bone.
    pub grown_models: EntityIndexSet,
    /// Whether any model has been loaded, reloaded or removed.
    pub has_new_assets: bool,
}

impl Notices {
    /// The entity's `Transform`, if the game has written it since the last step.
    pub fn new_transform(&self, world: &World, entity: Entity) -> Option<Transform> {
        let transform = world.get_entity(entity).ok()?.get_ref::<Transform>()?;
        transform.last_changed().is_newer_than(self.last_step, world.read_change_tick()).then_some(*transform)
    }
}

#[derive(Resource, Default)]
struct Watch {
    notices: Notices,
    /// The components that disable an entity, and have observers.
    disabling: Vec<ComponentId>,
}

/// Each component whose coming or going concerns a tracked entity.
type Watched = (Tracked, Hitbox, HitModel, Hurtable, Attack, Move, HitTimeScale, OwnedBy, ChildOf, Name);

/// Adds the observers.
pub(crate) fn watch(world: &mut World) {
    world.init_resource::<Watch>();
    world.add_observer(|on: On<Insert<Watched>>, mut world: DeferredWorld| note_change(&mut world, on.entity));
    world.add_observer(|on: On<Remove<Watched>>, mut world: DeferredWorld| note_change(&mut world, on.entity));
    world.add_observer(|on: On<Insert<Attack>>, mut watch: ResMut<Watch>| _ = watch.notices.attacks.insert(on.entity));
    world.add_observer(|on: On<Insert<Move>>, mut watch: ResMut<Watch>| _ = watch.notices.moves.insert(on.entity));
    world.add_observer(|on: On<Insert<Teleport>>, mut world: DeferredWorld| note_teleport(&mut world, on.entity));
    world.add_observer(note_end_of_move);
    world.add_observer(note_spawn);
    world.add_observer(note_new_transform);
    world.add_observer(note_possible_bone);
}

/// Takes all that has been noted, for a step.
pub(crate) fn take(world: &mut World) -> Notices {
    watch_disabling(world);
    // Whatever is changed from here on, even by this step's observers, is newer than this tick.
    let now = world.increment_change_tick();
    std::mem::replace(&mut world.resource_mut::<Watch>().notices, Notices { last_step: now, ..Notices::default() })
}

pub(crate) fn read_asset_events(mut events: MessageReader<AssetEvent<HitModelAsset>>, mut commands: Commands) {
    if events.read().count() > 0 {
        commands.queue(|world: &mut World| world.resource_mut::<Watch>().notices.has_new_assets = true);
    }
}

/// The entity, its parent, and so on upwards. It ends after [`MOST_ANCESTORS`].
pub(crate) fn with_ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&below| Some(world.get::<ChildOf>(below)?.parent())).take(MOST_ANCESTORS)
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
            if world.entity(on.entity).contains::<Tracked>() {
                note_teleport(&mut world, on.entity);
            }
        };
        world.spawn(Observer::new(disabled).with_component(id));
        world.spawn(Observer::new(enabled).with_component(id));
        world.resource_mut::<Watch>().disabling.push(id);
    }
}

fn note_change(world: &mut DeferredWorld, entity: Entity) {
    if world.entity(entity).contains::<Tracked>()
        && let Some(mut watch) = world.get_resource_mut::<Watch>()
    {
        watch.notices.changed.insert(entity);
    }
}

fn note_teleport(world: &mut DeferredWorld, entity: Entity) {
    let Some(watch) = world.get_resource::<Watch>() else { return };
    // A transform that has not changed is where the entity leaves from. The game is yet to set where it goes.
    let place = watch.notices.new_transform(world, entity).filter(|_| !watch.notices.loaded.contains(&entity));
    world.resource_mut::<Watch>().notices.teleported_to.insert(entity, place);
}

/// A scene inserts components one by one, and may write its `Transform` over a default one. That is no flight.
///
/// Only a hook is told what marks a scene's inserts: that they skip Bevy's upkeep of relationships.
pub(crate) fn note_loading(mut world: DeferredWorld, context: HookContext) {
    if let (RelationshipHookMode::Skip, Some(mut watch)) =
        (context.relationship_hook_mode, world.get_resource_mut::<Watch>())
    {
        watch.notices.loaded.insert(context.entity);
    }
}

/// A move has made its weapons swept. A refresh gives them their own setting again.
fn note_end_of_move(on: On<Discard<Move>>, moves: Query<&Move, Allow<Disabled>>, mut watch: ResMut<Watch>) {
    let windows = moves.get(on.entity).into_iter().flat_map(|ended| &ended.windows);
    watch.notices.changed.extend(windows.map(|window| window.weapon));
}

/// A swept entity may be moved before its first step, which must then sweep it from where it was spawned.
fn note_spawn(on: On<Insert<(Hitbox, HitModel, ChildOf)>>, mut world: DeferredWorld) {
    let found = world.entity(on.entity);
    let is_swept =
        found.get::<Hitbox>().is_some_and(|it| it.swept) || found.get::<HitModel>().is_some_and(|it| it.swept);
    if is_swept && !world.resource::<Watch>().notices.loaded.contains(&on.entity) {
        let with_transform = |entity| Some((entity, *world.get::<Transform>(entity)?));
        for (entity, transform) in with_ancestors(&world, on.entity).filter_map(with_transform).collect::<Vec<_>>() {
            world.resource_mut::<Watch>().notices.spawned_at.entry(entity).or_insert(transform);
        }
    }
}

/// A `Transform` that is inserted after a spawn or a teleport says where that put the entity.
fn note_new_transform(on: On<Insert<Transform>>, mut world: DeferredWorld) {
    let Some(&transform) = world.get::<Transform>(on.entity) else { return };
    let notices = &mut world.resource_mut::<Watch>().into_inner().notices;
    notices.spawned_at.entry(on.entity).and_modify(|place| *place = transform);
    notices.teleported_to.entry(on.entity).and_modify(|place| *place = Some(transform));
}

fn note_possible_bone(on: On<Insert<(ChildOf, Name)>>, mut world: DeferredWorld) {
    let models = with_ancestors(&world, on.entity).skip(1).filter(|&above| world.get::<HitModel>(above).is_some());
    for model in models.collect::<Vec<_>>() {
        world.resource_mut::<Watch>().notices.grown_models.insert(model);
    }
}
