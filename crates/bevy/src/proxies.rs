//! Hides a model's `ABV` boxes from its scene's first frame, while its file may still be loading.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::import::Proxy;

use crate::mirror::Mirror;
use crate::notices::Watch;

/// Once the model has loaded, the step hides all that it knows for a proxy.
pub(crate) fn hide_while_loading(
    mut watch: ResMut<Watch>,
    mirror: Res<Mirror>,
    (children, places): (Query<&Children>, Query<&Transform>),
    mut named: Query<(&Name, &mut Visibility)>,
) {
    let is_mesh = |it: Entity| !children.contains(it) && places.get(it).is_ok_and(|it| *it == Transform::IDENTITY);
    for model in watch.take_unsearched_models().filter(|&model| !mirror.has_bones(model)) {
        // Under a cycle of parents, the model is its own descendant.
        for entity in children.iter_descendants(model).take_while(|&it| it != model) {
            if let Ok((name, mut visibility)) = named.get_mut(entity)
                && Proxy::is_abv_name(name)
                && children.get(entity).is_ok_and(|all| all.iter().all(is_mesh))
            {
                *visibility = Visibility::Hidden;
            }
        }
    }
}
