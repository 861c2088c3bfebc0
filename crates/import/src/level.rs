//! Spawns a model's objects as actors, and remembers their names.

use std::collections::HashMap;

use glamx::Pose3;
use hitmask_physics::{Actor, ActorId, Error, HitWorld, Placement};

use crate::model::{Model, ModelObject};

/// The actors that a model's [objects](Model::objects) became, with their names. Dropping it leaves them in the world.
#[derive(Clone, Debug)]
pub struct Level {
    /// In the file's order.
    actors: Vec<(String, ActorId)>,
    indices: HashMap<ActorId, usize>,
}

impl Level {
    /// Spawns the actor that `choose` makes of each object, at that object's pose. `origin` places the whole model.
    ///
    /// ```
    /// use hitmask_import::{Importer, Level, SceneGraph, SceneMesh, SceneNode};
    /// use hitmask_physics::{Actor, HitWorld, Vec3, groups};
    ///
    /// groups! { GROUND = 0 }
    ///
    /// let mut scene = SceneGraph::new("yard");
    /// scene.add(None, SceneNode::new("Ramp").at(Vec3::X).mesh(SceneMesh::new(Vec3::AXES, [[0, 1, 2]])));
    /// let model = Importer::new().import(&scene)?;
    ///
    /// let mut world = HitWorld::new();
    /// let level = Level::spawn(&mut world, &model, Vec3::ZERO, |object| {
    ///     Some(Actor::fixed().volume(object.volume(GROUND)?.solid()))
    /// })?;
    /// assert_eq!(level.actor("Ramp").and_then(|ramp| world.position(ramp)), Some(Vec3::X));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InNode`], with the object's name and the error of [`HitWorld::spawn`], if the world refuses an actor.
    /// None of the level's actors is then left in the world.
    pub fn spawn(
        world: &mut HitWorld,
        model: &Model,
        origin: impl Placement,
        mut choose: impl FnMut(&ModelObject) -> Option<Actor>,
    ) -> Result<Self, Error> {
        let origin = origin.applied_to(&Pose3::IDENTITY);
        let mut actors = Vec::new();
        for object in model.objects() {
            let Some(actor) = choose(&object) else { continue };
            let name = object.name().to_owned();
            match world.spawn(actor.at(origin * object.pose())) {
                Ok(actor) => actors.push((name, actor)),
                Err(cause) => {
                    actors.into_iter().rev().try_for_each(|(_, actor)| world.despawn(actor))?;
                    return Err(Error::InNode { name, cause: Box::new(cause) });
                }
            }
        }
        Ok(Self { indices: actors.iter().map(|&(_, actor)| actor).zip(0..).collect(), actors })
    }

    /// The actor of the first object of this name that was spawned.
    pub fn actor(&self, name: &str) -> Option<ActorId> {
        self.actors().find(|(known, _)| *known == name).map(|(_, actor)| actor)
    }

    /// The name of the object that an actor was made of.
    pub fn name(&self, actor: ActorId) -> Option<&str> {
        Some(&self.actors[*self.indices.get(&actor)?].0)
    }

    /// Each actor with its name, in the file's order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = (&str, ActorId)> {
        self.actors.iter().map(|(name, actor)| (name.as_str(), *actor))
    }
}
