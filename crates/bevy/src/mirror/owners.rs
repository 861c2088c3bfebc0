//! Whose each entity is.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;

use super::Mirror;
use super::nodes::Inherited;
use crate::assets::HitModelAsset;
use crate::components::{Attack, Commanded, HitModel, Hurtable, OwnedBy};

/// An owner's body is looked for among so many of the nearest entities under it. A level has no one body.
const NEAREST: usize = 64;

/// Whether what is under this entity belongs to it.
pub(super) fn is_owner(ecs: &World, entity: Entity) -> bool {
    let is_body = |model: &HitModel| {
        let asset = ecs.get_resource::<Assets<HitModelAsset>>().and_then(|assets| assets.get(&model.model));
        asset.is_some_and(|asset| asset.scenes[0].is_body)
    };
    ecs.get_entity(entity).is_ok_and(|it| {
        it.contains::<Hurtable>()
            || it.contains::<OwnedBy>()
            || it.contains::<Commanded>()
            || it.get().is_some_and(is_body)
    })
}

impl Mirror {
    pub(super) fn set_owner(
        &mut self,
        ecs: &World,
        entity: Entity,
        above: &Inherited,
        is_teleported: bool,
    ) -> Result<(), hitmask::Error> {
        // A despawned entity keeps its owner, so that what it owned stays on the same side.
        let Ok(found) = ecs.get_entity(entity) else { return Ok(()) };
        let is_thrown = !found.contains::<ChildOf>() && found.contains::<Attack>() && !is_teleported;
        let owner = match found.get::<OwnedBy>() {
            Some(&OwnedBy(owner)) => Some(owner).filter(|&owner| owner != entity),
            None if found.contains::<Hurtable>() => None,
            None if is_thrown && !self.nodes[entity].names_owner => self.nodes[entity].owner(),
            None => above.owner,
        };
        self.to_refresh.extend(owner.filter(|&owner| self.nodes.add(&mut self.world, owner)));
        self.nodes.set_owner(&mut self.world, entity, owner)?;

        self.nodes[entity].names_owner = found.contains::<OwnedBy>();
        let named = owner.filter(|_| found.contains::<OwnedBy>());
        for owner in named.into_iter().chain(found.contains::<Commanded>().then_some(entity)) {
            let body = body_under(ecs, owner);
            self.to_refresh.extend(body.filter(|&body| self.nodes.add(&mut self.world, body)));
            self.nodes.set_body(&mut self.world, owner, body);
        }
        Ok(())
    }
}

/// The one victim under an entity that is none itself.
fn body_under(ecs: &World, owner: Entity) -> Option<Entity> {
    let (mut near, mut next, mut victims) = (vec![owner], 0, Vec::new());
    while let Some(&entity) = near.get(next).filter(|_| next < NEAREST) {
        match ecs.get::<Hurtable>(entity) {
            Some(_) => victims.push(entity),
            None => near.extend(ecs.get::<Children>(entity).into_iter().flatten().take(NEAREST)),
        }
        next += 1;
    }
    if let [body] = victims[..] { Some(body).filter(|&body| body != owner) } else { None }
}
