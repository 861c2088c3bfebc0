//! Finds the entity that stands for each node of a model, by its path of names.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::NodeId;
use hitmask::import::Model;

use crate::components::HitModel;
use crate::family::{MOST_ANCESTORS, with_ancestors};

/// Which entities a model's nodes follow. Any node is called a bone here.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Binding {
    /// The entities from below the model's own down to the *anchor*, whose children are the model's top nodes.
    pub path: Vec<Entity>,
    /// Each node's entity, by the node's index. It is empty if no scene has been found.
    pub bones: Vec<Option<Entity>>,
}

impl Binding {
    /// Looks for the model's scene under this entity. Bones that are still where they were found stay bound.
    pub fn find(ecs: &World, entity: Entity, model: &Model, earlier: &Self) -> Self {
        let kept = earlier.still_valid(ecs, entity, model);
        if kept.count() > 0 {
            return kept.completed(ecs, entity, model);
        }
        let tree = model.tree();
        let tops: HashSet<_> =
            tree.nodes().filter(|&it| tree.parent(it).is_none()).map(|it| name_of(model, it)).collect();
        let has_unnamed_top = tops.iter().any(|name| matches!(name, Cow::Owned(_)));
        let is_top = |child: Entity| {
            ecs.get::<Name>(child)
                .is_some_and(|name| tops.contains(name.as_str()) || (has_unnamed_top && name.is_empty()))
        };

        // The anchor is the entity under which the most nodes are found, and of those the nearest.
        let (mut best, mut candidates) = (Self::default(), VecDeque::from([entity]));
        while let Some(anchor) = candidates.pop_front().filter(|_| best.count() < tree.nodes().len()) {
            if children(ecs, anchor).any(is_top) {
                let mut path: Vec<Entity> = with_ancestors(ecs, anchor).take_while(|&above| above != entity).collect();
                path.reverse();
                let found = Self { path, bones: vec![None; tree.nodes().len()] }.completed(ecs, entity, model);
                best = if found.count() > best.count() { found } else { best };
            }
            // What is under another model is that one's scene. The entity itself is one, so a cycle ends here too.
            candidates.extend(children(ecs, anchor).filter(|&child| ecs.get::<HitModel>(child).is_none()));
        }
        best
    }

    /// The bones that are still the children of their parents' entities.
    pub fn still_valid(&self, ecs: &World, entity: Entity, model: &Model) -> Self {
        let Some(&anchor) = self.path.last().or(Some(&entity)).filter(|_| !self.bones.is_empty()) else {
            return Self::default();
        };
        let path = self.path.iter().rev().copied().chain([entity]);
        if self.path.len() >= MOST_ANCESTORS || !with_ancestors(ecs, anchor).take(self.path.len() + 1).eq(path) {
            return Self::default();
        }
        let mut kept = self.clone();
        for node in model.tree().nodes() {
            let parent = kept.parent_of(entity, model, node);
            kept.bones[node.index()].take_if(|bone| parent.is_none() || ecs.get(*bone).map(ChildOf::parent) != parent);
        }
        kept
    }

    /// The entities that show the model's proxies.
    pub fn proxies(&self, ecs: &World, entity: Entity, model: &Model) -> Vec<Entity> {
        let names: HashSet<&str> = model.proxies().iter().map(|proxy| proxy.name.as_str()).collect();
        let is_proxy = |it: Entity| ecs.get::<Name>(it).is_some_and(|name| names.contains(name.as_str()));
        let bound: EntityHashSet = self.bones.iter().flatten().copied().collect();
        let anchor = self.path.last().copied().unwrap_or(entity);
        // A proxy with nodes under it is a bone too. Its meshes are its other children, and only they are hidden.
        let shown_under = |parent: Entity| {
            let (bound, is_kept_proxy) = (&bound, parent != anchor && is_proxy(parent));
            children(ecs, parent).filter(move |&child| !bound.contains(&child) && (is_kept_proxy || is_proxy(child)))
        };
        self.bones.iter().flatten().copied().chain([anchor]).flat_map(shown_under).collect()
    }

    pub fn count(&self) -> usize {
        self.bones.iter().flatten().count()
    }

    /// Binds each node that has no entity to a free child of its name. Siblings of one name are bound in order.
    fn completed(mut self, ecs: &World, entity: Entity, model: &Model) -> Self {
        let taken: EntityHashSet = self.bones.iter().flatten().copied().collect();
        let mut free: HashMap<Entity, HashMap<&str, VecDeque<Entity>>> = HashMap::new();
        for node in model.tree().nodes() {
            let (None, Some(parent)) = (self.bones[node.index()], self.parent_of(entity, model, node)) else {
                continue;
            };
            let by_name = free.entry(parent).or_insert_with(|| {
                let mut by_name: HashMap<&str, VecDeque<Entity>> = HashMap::new();
                for child in children(ecs, parent).filter(|child| !taken.contains(child)) {
                    if let Some(name) = ecs.get::<Name>(child) {
                        by_name.entry(name).or_default().push_back(child);
                    }
                }
                by_name
            });
            // The importer calls a node with an empty name by its number too, while Bevy keeps that name.
            let name = name_of(model, node);
            let key = if matches!(name, Cow::Owned(_)) && !by_name.contains_key(&*name) { "" } else { &name };
            let Some(namesakes) = by_name.get_mut(key) else { continue };
            if namesakes.len() > 1 && looks_like_mesh(ecs, namesakes[0]) {
                // Bevy names a mesh's entity for that mesh, and spawns it before the nodes beside it.
                let tree = model.tree();
                let is_namesake = |it: &NodeId| tree.parent(*it) == tree.parent(node) && name_of(model, *it) == name;
                let has_mesh = model
                    .meshes()
                    .iter()
                    .any(|mesh| model.node_of(mesh).is_some_and(|it| Some(it) == tree.parent(node)));
                let wanted = || tree.nodes().skip(node.index()).filter(is_namesake).count();
                while has_mesh && looks_like_mesh(ecs, namesakes[0]) && namesakes.len() > wanted().max(1) {
                    namesakes.pop_front();
                }
            }
            self.bones[node.index()] = namesakes.pop_front();
        }
        self
    }

    /// The entity that a node's own must be a child of.
    fn parent_of(&self, entity: Entity, model: &Model, node: NodeId) -> Option<Entity> {
        match model.tree().parent(node) {
            Some(parent) => self.bones[parent.index()],
            None => Some(self.path.last().copied().unwrap_or(entity)),
        }
    }
}

fn looks_like_mesh(ecs: &World, entity: Entity) -> bool {
    children(ecs, entity).next().is_none() && ecs.get::<Transform>(entity).is_none_or(|it| *it == Transform::IDENTITY)
}

fn children(ecs: &World, parent: Entity) -> impl Iterator<Item = Entity> {
    ecs.get::<Children>(parent).into_iter().flatten().copied()
}

/// The name that Bevy gives a node. Both it and the importer call one that has none by its number, in their own words.
pub(super) fn name_of(model: &Model, node: NodeId) -> Cow<'_, str> {
    let name = model.tree().name(node).unwrap_or_default();
    match name.strip_prefix("node ").and_then(|number| number.parse::<usize>().ok()) {
        Some(number) if model.file_index(node) == Some(number) => format!("GltfNode{number}").into(),
        _ => name.into(),
    }
}
