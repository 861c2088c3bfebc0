//! A skeleton for a fighter whose clips animate plain entities, which are no model's bones.
//!
//! Those entities are imported as a model with no volumes. They then pose it, and hang from it, as any model's bones
//! do.

use bevy_animation::{AnimationClip, AnimationTargetId};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::import::{Importer, SceneGraph, SceneNode};

use super::binding::Binding;
use super::fights::{Stage, animations_to_cast};
use super::model::{ModelChanges, ModelVolume};
use super::warnings::Fault;
use super::{Mirror, Refreshed};
use crate::assets::Figure;
use crate::components::HitModel;
use crate::family::{own_family, with_ancestors};
use crate::flat::flattened_if;
use crate::notices::Notices;

impl Mirror {
    /// Gives a rig to each fighter with a new move whose clip needs one.
    pub(super) fn add_rigs(&mut self, ecs: &World, notices: &Notices) {
        for (fighter, since) in self.fights.with_new_moves(notices) {
            let stage = Stage { ecs, world: &self.world, nodes: &self.nodes };
            let needs_rig =
                |clip: &AnimationClip| stage.skeleton_for(fighter, clip).is_none() && !stage.is_loading(fighter);
            if self.nodes.get(fighter).is_some()
                && animations_to_cast(ecs, fighter, since).any(needs_rig)
                && let Err(cause) = self.add_rig(ecs, fighter)
            {
                self.warnings.warn(ecs, fighter, Fault::Move, format_args!("its bones cannot be posed: {cause}"));
            }
        }
        self.second_pass(ecs);
    }

    fn add_rig(&mut self, ecs: &World, fighter: Entity) -> Result {
        let Self { world, nodes, bones, warnings, outcome, to_refresh, .. } = self;
        let node = &mut nodes[fighter];
        let it = &mut Refreshed {
            ecs,
            entity: fighter,
            actor: node.actor,
            inherited: &node.inherited,
            is_blinking: false,
            world,
            warnings,
        };
        node.rig.take().into_iter().for_each(|old| old.remove(it, bones));

        // Each entity that a clip can animate, and those between it and the fighter, unless a model has any of them.
        let mut wanted = EntityHashSet::default();
        for target in own_family(ecs, fighter).filter(|&it| ecs.get::<AnimationTargetId>(it).is_some()) {
            let lineage = || with_ancestors(ecs, target).take_while(|&above| above != fighter);
            if lineage().all(|it| bones.get(it).is_none()) {
                wanted.extend(lineage());
            }
        }
        let entities: Vec<Entity> = own_family(ecs, fighter).filter(|it| wanted.contains(it)).collect();
        if !entities.is_empty() {
            let figure = Figure::new(Importer::new().import(&graph(ecs, &entities, node.is_flat))?);
            let bone = |node| figure.model.file_index(node).map(|place| entities[place]);
            let binding = Binding { path: Vec::new(), bones: figure.model.tree().nodes().map(bone).collect() };
            let mut rig = ModelVolume::add(&HitModel::default(), &figure, binding, it)?;
            rig.skeleton.is_flat = node.is_flat;
            rig.follow(&HitModel::default(), it, ModelChanges { has_grown: false, is_cut: true }, bones, outcome);
            node.rig = Some(Box::new(rig));
            outcome.to_track.extend(entities);
        }
        to_refresh.extend(bones.reseated.drain(..).filter(|&bone| nodes.get(bone).is_some()));
        Ok(())
    }
}

/// The entities are in the order of their depth. Each is at rest as it stands now, unless it is scaled flat.
fn graph(ecs: &World, entities: &[Entity], is_flat: bool) -> SceneGraph {
    let (mut graph, mut places) = (SceneGraph::new("its entities"), EntityHashMap::default());
    for &entity in entities {
        let transform = ecs.get::<Transform>(entity).copied().unwrap_or_default();
        let Transform { translation, rotation, scale } = flattened_if(is_flat, &transform);
        let scale = if scale.abs().min_element() > 0.0 { scale } else { bevy_math::Vec3::ONE };
        let parent = ecs.get::<ChildOf>(entity).and_then(|it| places.get(&it.parent()).copied());
        places.insert(entity, graph.add(parent, SceneNode::new("bone").at(translation).at(rotation).scale(scale)));
    }
    graph
}
