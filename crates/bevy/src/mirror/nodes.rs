//! Each entity's actor, and the links of parents and owners that keep it in the world.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_math::Quat;
use hitmask::{Actor, ActorId, HitWorld, NodeId, Side, VolumeId};
use rustc_hash::FxHashMap;

use super::cast::Cast;
use super::hitbox::HitboxVolume;
use super::model::ModelVolume;
use super::placing::Mount;
use super::sprite::SpriteVolumes;
use crate::events::HitSide;
use crate::stretch::Stretch;

/// What holds for an entity and passes on to its children.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Inherited {
    /// What the children's actors are attached to.
    pub(super) mount: Option<Mount>,
    pub(super) stretch: Stretch,
    /// For a bone: its actor's rotation on its tree's node. A model and the plugin take mirrors out in different ways.
    pub(super) twist: Quat,
    /// It or an ancestor is disabled, or has a transform that cannot be used.
    pub is_off: bool,
    /// The nearest entity that is `Hurtable`.
    pub(super) victim: Option<Entity>,
    /// The owner of the children that name none.
    pub owner: Option<Entity>,
}

impl Inherited {
    /// What an entity with no parent inherits.
    pub(super) const AT_TOP: Self =
        Self { mount: None, stretch: Stretch::NONE, twist: Quat::IDENTITY, is_off: false, victim: None, owner: None };
}

pub(crate) struct Node {
    pub actor: ActorId,
    /// It has never been refreshed.
    pub(super) is_new: bool,
    pub inherited: Inherited,
    pub(super) hitbox: Option<Box<HitboxVolume>>,
    pub(super) model: Option<Box<ModelVolume>>,
    /// For a fighter whose clips animate entities that are no model's bones: a model of those, with no volumes.
    pub(super) rig: Option<Box<ModelVolume>>,
    pub(super) sprite: Option<Box<SpriteVolumes>>,
    /// Whether it has, or has had under it, any 2D shapes. Its z is then ignored.
    pub(super) is_flat: bool,
    /// How its `Transform` and its parent were mirrored at its last refresh.
    pub(super) mirroring: u8,
    /// The node of a tree that its actor is attached to.
    pub(super) seat: Option<(VolumeId, NodeId)>,
    has_own_components: bool,
    parent: Option<Entity>,
    children: BTreeSet<Entity>,
    owner: Option<Entity>,
    /// Whether it had an `OwnedBy` at its last refresh.
    pub(super) names_owner: bool,
    /// For an owner that is no victim, the victim under it. Its actor belongs to that one's, which makes them kin.
    body: Option<Entity>,
    /// How many nodes and projectiles it owns directly. They keep it in the world after its entity is despawned.
    belongings: usize,
}

impl Node {
    /// The volumes of its hitbox, of its model and of its sprite's hurt boxes.
    pub fn volumes(&self) -> [Option<VolumeId>; 3] {
        [
            self.hitbox.as_ref().map(|it| it.volume),
            self.model.as_ref().map(|it| it.volume),
            self.sprite.as_ref().map(|it| it.hurt()),
        ]
    }

    /// What strikes when it is named as a weapon.
    pub(super) fn weapon(&self) -> hitmask::Weapon {
        self.sprite.as_ref().map_or(self.actor.into(), |sprite| sprite.hit().into())
    }

    /// Its model and its rig.
    pub(super) fn skeletons(&self) -> impl Iterator<Item = &ModelVolume> {
        self.model.iter().chain(&self.rig).map(|it| &**it)
    }

    pub(super) fn owner(&self) -> Option<Entity> {
        self.owner
    }

    pub(super) fn swept_volumes(&self) -> impl Iterator<Item = VolumeId> {
        let swept =
            [self.hitbox.as_ref().is_some_and(|it| it.is_swept()), self.model.as_ref().is_some_and(|it| it.is_swept())];
        self.volumes().into_iter().zip(swept).filter_map(|(volume, is_swept)| volume.filter(|_| is_swept))
    }

    /// Whether it has a volume that is enabled.
    pub(super) fn is_on(&self, world: &HitWorld) -> bool {
        self.volumes().into_iter().flatten().any(|volume| world.is_enabled(volume) == Some(true))
    }

    fn is_used(&self) -> bool {
        self.has_own_components || self.rig.is_some() || !self.children.is_empty() || self.belongings > 0
    }
}

#[derive(Default)]
pub(crate) struct Nodes {
    nodes: EntityHashMap<Node>,
    perhaps_unused: Vec<Entity>,
    /// The entity of each node's actor, and of each projectile.
    entities: FxHashMap<ActorId, Entity>,
    /// The same by the volume of each projectile.
    projectiles: FxHashMap<VolumeId, Entity>,
    /// The actors that have been removed, which this step's events may still name.
    released: Vec<ActorId>,
    /// Whether any node has ever had a `body`.
    has_bodies: bool,
    /// Only if the world records.
    pub cast: Option<Cast>,
}

impl Nodes {
    pub(super) fn new(records: bool) -> Self {
        Self { cast: records.then(Cast::default), ..Self::default() }
    }

    pub fn get(&self, entity: Entity) -> Option<&Node> {
        self.nodes.get(&entity)
    }

    /// The entity of an actor that is in the world, or that the last step's events name.
    #[inline]
    pub fn entity(&self, actor: ActorId) -> Entity {
        self.find(actor).unwrap_or(Entity::PLACEHOLDER)
    }

    /// `None` for a projectile that has no entity yet.
    #[inline]
    pub(super) fn find(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    pub(super) fn projectile_of(&self, volume: VolumeId) -> Option<Entity> {
        self.projectiles.get(&volume).copied()
    }

    #[inline]
    pub fn side(&self, side: &Side) -> HitSide {
        // A projectile has no number of ours.
        let entity = Entity::try_from_bits(side.user_data()).unwrap_or_else(|| self.entity(side.actor()));
        let owner = if side.root_owner() == side.actor() { entity } else { self.owner_of(entity, side.root_owner()) };
        HitSide { entity, owner, groups: side.groups(), parts: side.parts().clone() }
    }

    /// The root owner that the game knows an entity by, given the one that the library has for its actor.
    pub(super) fn owner_of(&self, entity: Entity, root: ActorId) -> Entity {
        let root = self.entity(root);
        let named = self.has_bodies.then(|| self.root_of(entity));
        named.filter(|&named| self.get(named).is_some_and(|node| node.body == Some(root))).unwrap_or(root)
    }

    fn root_of(&self, entity: Entity) -> Entity {
        std::iter::successors(Some(entity), |&below| self.get(below)?.owner).last().unwrap_or(entity)
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.nodes.keys().copied()
    }

    pub(super) fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self[entity].children.iter().copied()
    }

    /// The entity, if it has a node, and those under it that `enter` reaches, each after its parent.
    pub(super) fn with_descendants(&self, top: Entity, enter: impl Fn(&Node) -> bool) -> Vec<Entity> {
        let (mut found, mut next) = (Vec::from_iter(self.get(top).map(|_| top)), 0);
        while let Some(&parent) = found.get(next) {
            found.extend(self.children(parent).filter(|&child| child != top && enter(&self[child])));
            next += 1;
        }
        found
    }

    /// Gives the entity a node with a bare actor, unless it has one. Returns whether it did.
    pub(super) fn add(&mut self, world: &mut HitWorld, entity: Entity) -> bool {
        let count = self.nodes.len();
        self.nodes.entry(entity).or_insert_with(|| Node {
            actor: world.spawn(Actor::kinematic().user_data(entity.to_bits())).expect("a bare actor is valid"),
            is_new: true,
            inherited: Inherited::AT_TOP,
            hitbox: None,
            model: None,
            rig: None,
            sprite: None,
            is_flat: false,
            mirroring: 0,
            seat: None,
            has_own_components: false,
            parent: None,
            children: BTreeSet::new(),
            owner: None,
            names_owner: false,
            body: None,
            belongings: 0,
        });
        let is_added = self.nodes.len() > count;
        if is_added {
            self.enlist(self[entity].actor, entity);
        }
        is_added
    }

    pub(super) fn set_inherited(&mut self, entity: Entity, inherited: Inherited, has_own_components: bool) {
        let node = &mut self[entity];
        (node.is_new, node.inherited, node.has_own_components) = (false, inherited, has_own_components);
        self.perhaps_unused.extend((!has_own_components).then_some(entity));
    }

    pub(super) fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) {
        let earlier = std::mem::replace(&mut self[entity].parent, parent);
        if earlier != parent {
            if let Some(earlier) = earlier {
                self[earlier].children.remove(&entity);
            }
            if let Some(parent) = parent {
                self[parent].children.insert(entity);
            }
            self.perhaps_unused.extend(earlier);
        }
    }

    /// An owner that would close a cycle is an error, and leaves the entity with none.
    pub(super) fn set_owner(
        &mut self,
        world: &mut HitWorld,
        entity: Entity,
        owner: Option<Entity>,
    ) -> Result<(), hitmask::Error> {
        if self[entity].owner == owner {
            return Ok(());
        }
        // Kinship through a body gives way to an owner that the game has named.
        for linked in owner.map(|owner| self.root_of(owner)).into_iter().chain([entity]) {
            if linked == entity || self[linked].body == Some(entity) {
                self.set_body(world, linked, None);
            }
        }
        let actor = self[entity].actor;
        let result = world.set_owner(actor, owner.map(|owner| self[owner].actor));
        if result.is_err() {
            world.set_owner(actor, None)?;
        }
        self.link_owner(entity, owner.filter(|_| result.is_ok()));
        result
    }

    /// Makes an entity that has no owner kin to a victim, or to none. That is left undone where it would close a cycle.
    pub(super) fn set_body(&mut self, world: &mut HitWorld, entity: Entity, body: Option<Entity>) {
        if self[entity].body != body && self[entity].owner.is_none() {
            if world.set_owner(self[entity].actor, body.map(|body| self[body].actor)).is_err() {
                return;
            }
            let earlier = std::mem::replace(&mut self[entity].body, body);
            self.move_belonging(earlier, body);
            self.has_bodies |= body.is_some();
        }
    }

    /// Has events name this entity for a projectile, and keeps its owner's node until it is [let go](Self::let_go).
    pub(super) fn hold(&mut self, (actor, volume): (ActorId, Option<VolumeId>), entity: Entity, owner: Entity) {
        self.enlist(actor, entity);
        self.projectiles.extend(volume.map(|volume| (volume, entity)));
        self.nodes.get_mut(&owner).into_iter().for_each(|node| node.belongings += 1);
    }

    pub(super) fn let_go(&mut self, (actor, volume): (ActorId, Option<VolumeId>), owner: Entity) {
        self.released.push(actor);
        volume.map(|volume| self.projectiles.remove(&volume));
        self.nodes.get_mut(&owner).into_iter().for_each(|node| node.belongings -= 1);
        self.perhaps_unused.push(owner);
    }

    /// Removes the nodes that nothing needs any longer, and lists their entities.
    pub(super) fn release_unused(&mut self, world: &mut HitWorld) -> Vec<Entity> {
        let mut entities = Vec::new();
        while let Some(entity) = self.perhaps_unused.pop() {
            if let Some(actor) = self.get(entity).filter(|node| !node.is_used()).map(|node| node.actor) {
                self.set_parent(entity, None);
                self.set_body(world, entity, None);
                self.link_owner(entity, None);
                self.nodes.remove(&entity);
                _ = world.despawn(actor);
                self.released.push(actor);
                entities.push(entity);
            }
        }
        entities
    }

    pub(super) fn forget_released(&mut self) {
        for actor in self.released.drain(..) {
            self.entities.remove(&actor);
            self.cast.iter_mut().for_each(|cast| cast.depart(actor));
        }
    }

    fn enlist(&mut self, actor: ActorId, entity: Entity) {
        self.entities.insert(actor, entity);
        self.cast.iter_mut().for_each(|cast| cast.arrive(actor, entity));
    }

    fn link_owner(&mut self, entity: Entity, owner: Option<Entity>) {
        let earlier = std::mem::replace(&mut self[entity].owner, owner);
        self.move_belonging(earlier, owner);
    }

    fn move_belonging(&mut self, earlier: Option<Entity>, owner: Option<Entity>) {
        if let Some(earlier) = earlier {
            self[earlier].belongings -= 1;
        }
        if let Some(owner) = owner {
            self[owner].belongings += 1;
        }
        self.perhaps_unused.extend(earlier);
    }
}

impl Index<Entity> for Nodes {
    type Output = Node;

    fn index(&self, entity: Entity) -> &Node {
        &self.nodes[&entity]
    }
}

impl IndexMut<Entity> for Nodes {
    fn index_mut(&mut self, entity: Entity) -> &mut Node {
        self.nodes.get_mut(&entity).expect("a node lasts as long as anything links to it")
    }
}
