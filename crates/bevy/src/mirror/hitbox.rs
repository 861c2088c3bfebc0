//! The volume of a `Hitbox`.

use bevy_transform::components::Transform;
use hitmask::{Error, Pose3, Shape, Volume, VolumeId};

use super::Refreshed;
use super::warnings::Fault;
use crate::components::Hitbox;
use crate::flat::flattened_if;
use crate::stretch::Stretch;

pub(super) struct HitboxVolume {
    pub volume: VolumeId,
    /// What the volume was last set from.
    hitbox: Hitbox,
    /// What is built into its shape.
    stretch: Stretch,
}

impl HitboxVolume {
    pub fn is_swept(&self) -> bool {
        self.hitbox.swept
    }
}

/// Adds, changes or removes the volume, to match the entity's hitbox.
pub(super) fn refresh(slot: &mut Option<Box<HitboxVolume>>, it: &mut Refreshed<'_>) {
    let hitbox = it.ecs.get::<Hitbox>(it.entity);
    // A volume's stoppers cannot be changed.
    if let Some(old) = slot.take_if(|old| hitbox.is_none_or(|new| new.stopped_by != old.hitbox.stopped_by)) {
        _ = it.world.remove_volume(old.volume);
    }
    if let Some(Err(cause)) = hitbox.map(|hitbox| set(slot, hitbox, it)) {
        it.warn(Fault::Shape, format_args!("its Hitbox touches nothing: {cause}"));
        if let Some(old) = slot {
            _ = it.world.set_enabled(old.volume, false);
        }
    }
}

fn set(slot: &mut Option<Box<HitboxVolume>>, hitbox: &Hitbox, it: &mut Refreshed<'_>) -> Result<(), Error> {
    if it.inherited.is_off {
        return slot.iter().try_for_each(|old| it.world.set_enabled(old.volume, false));
    }
    let (offset, is_on) = (Transform::from_isometry(hitbox.offset), hitbox.enabled || it.is_blinking);
    let (offset, stretch) = it.inherited.stretch.place(&flattened_if(hitbox.shape.is_2d(), &offset));
    let Some(old) = slot else {
        let volume = add(shape(hitbox, &stretch, it)?, hitbox, offset, it)?;
        *slot = Some(Box::new(HitboxVolume { volume, hitbox: hitbox.clone(), stretch }));
        return it.world.set_enabled(volume, is_on);
    };

    if old.hitbox.shape != hitbox.shape || !old.stretch.is_same(&stretch) {
        let shape = shape(hitbox, &stretch, it)?;
        it.world.set_shape(old.volume, shape)?;
        (old.hitbox.shape, old.stretch) = (hitbox.shape.clone(), stretch);
    }
    old.hitbox.swept = hitbox.swept;
    it.world.set_offset(old.volume, offset)?;
    it.world.set_groups(old.volume, hitbox.groups)?;
    it.world.set_swept(old.volume, hitbox.swept)?;
    it.world.set_enabled(old.volume, is_on)
}

fn add(shape: Shape, hitbox: &Hitbox, offset: Pose3, it: &mut Refreshed<'_>) -> Result<VolumeId, Error> {
    let volume =
        it.world.add_volume(it.actor, Volume::new(shape, hitbox.groups).at(offset).stopped_by(hitbox.stopped_by))?;
    it.world.set_swept(volume, hitbox.swept).map(|()| volume)
}

fn shape(hitbox: &Hitbox, stretch: &Stretch, it: &mut Refreshed<'_>) -> Result<Shape, Error> {
    let shape = hitbox.shape.stretched(stretch)?;
    if !hitbox.shape.can_take(stretch) {
        let scale = stretch.scale();
        it.warn(
            Fault::UnevenScale,
            format_args!("a round Hitbox cannot take the uneven scale {scale}, and takes the largest"),
        );
    }
    Ok(shape)
}
