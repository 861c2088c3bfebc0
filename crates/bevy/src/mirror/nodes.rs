//! Each entity's actor, and the links of parents and owners that keep it in the world.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use bevy_ecs::entity::{Entity, EntityHashMap};
use hitmask::{Actor, ActorId, HitWorld, Side, VolumeId};

use super::hitbox::HitboxVolume;
use super::model::ModelVolume;
use super::placing::Mount;
use crate::events::HitSide;
use crate::stretch::Stretch;

/// What holds for an entity and passes on to its children.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Inherited {
    /// What the children's actors are attached to.
    pub(super) mount: Option<Mount>,
    pub(super) stretch: Stretch,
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
        Self { mount: None, stretch: Stretch::NONE, is_off: false, victim: None, owner: None };
}

pub(crate) struct Node {
    pub actor: ActorId,
    /// It has never been refreshed.
    pub(super) is_new: bool,
    pub inherited: Inherited,
    pub(super) hitbox: Option<Box<HitboxVolume>>,
    pub(super) model: Option<Box<ModelVolume>>,
    has_own_components: bool,
    parent: Option<Entity>,
    children: BTreeSet<Entity>,
    owner: Option<Entity>,
    /// How many nodes it owns directly. They keep it in the world after its entity is despawned.
    belongings: usize,
}

impl Node {
    /// The volumes of its hitbox and of its model.
    pub fn volumes(&self) -> [Option<VolumeId>; 2] {
        [self.hitbox.as_ref().map(|it| it.volume), self.model.as_ref().map(|it| it.volume)]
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
        self.has_own_components || !self.children.is_empty() || self.belongings > 0
    }
}

#[derive(Default)]
pub(crate) struct Nodes {
    nodes: EntityHashMap<Node>,
    perhaps_unused: Vec<Entity>,
    /// The actors that were removed for this step, which its events may still name.
    released: HashMap<ActorId, Entity>,
}

impl Nodes {
    pub fn get(&self, entity: Entity) -> Option<&Node> {
        self.nodes.get(&entity)
    }

    /// The entity of an actor that is in the world, or that the last step's events name.
    #[inline]
    pub fn entity(&self, world: &HitWorld, actor: ActorId) -> Entity {
        let living = world.user_data(actor).map(Entity::from_bits);
        living.or_else(|| self.released.get(&actor).copied()).unwrap_or(Entity::PLACEHOLDER)
    }

    #[inline]
    pub fn side(&self, world: &HitWorld, side: &Side) -> HitSide {
        let entity = Entity::from_bits(side.user_data());
        let owner = if side.root_owner() == side.actor() { entity } else { self.entity(world, side.root_owner()) };
        HitSide { entity, owner, groups: side.groups(), parts: side.parts().clone() }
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
            has_own_components: false,
            parent: None,
            children: BTreeSet::new(),
            owner: None,
            belongings: 0,
        });
        self.nodes.len() > count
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
        let actor = self[entity].actor;
        let result = world.set_owner(actor, owner.map(|owner| self[owner].actor));
        if result.is_err() {
            world.set_owner(actor, None)?;
        }
        self.link_owner(entity, owner.filter(|_| result.is_ok()));
        result
    }

    /// Removes the nodes that nothing needs any longer, and lists their entities.
    pub(super) fn release_unused(&mut self, world: &mut HitWorld) -> Vec<Entity> {
        let mut entities = Vec::new();
        while let Some(entity) = self.perhaps_unused.pop() {
            if let Some(actor) = self.get(entity).filter(|node| !node.is_used()).map(|node| node.actor) {
                self.set_parent(entity, None);
                self.link_owner(entity, None);
                self.nodes.remove(&entity);
                _ = world.despawn(actor);
                self.released.insert(actor, entity);
                entities.push(entity);
            }
        }
        entities
    }

    pub(super) fn forget_released(&mut self) {
        self.released.clear();
    }

    fn link_owner(&mut self, entity: Entity, owner: Option<Entity>) {
        let earlier = std::mem::replace(&mut self[entity].owner, owner);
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
