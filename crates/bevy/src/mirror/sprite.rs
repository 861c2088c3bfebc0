//! The volumes of a `HitSprite`.

use std::sync::Arc;

use bevy_asset::Assets;
use hitmask::{Error, FrameData, VolumeId};

use super::Refreshed;
use super::warnings::Fault;
use crate::assets::HitSpriteAsset;
use crate::components::HitSprite;

pub(super) struct SpriteVolumes {
    pub data: Arc<FrameData>,
    /// For its hurt, hit and push boxes.
    volumes: [VolumeId; 3],
    /// The name of the clip that it has been told to play.
    clip: Option<String>,
}

impl SpriteVolumes {
    pub fn hurt(&self) -> VolumeId {
        self.volumes[0]
    }

    pub fn hit(&self) -> VolumeId {
        self.volumes[1]
    }

    fn add(wanted: &HitSprite, data: &Arc<FrameData>, it: &mut Refreshed<'_>) -> Result<Self, Error> {
        let [hurt, hit, push] =
            data.volumes(wanted.hurt, wanted.hit, wanted.push).map(|volume| it.world.add_volume(it.actor, volume));
        Ok(Self { data: data.clone(), volumes: [hurt?, hit?, push?], clip: None })
    }

    fn set(&mut self, wanted: &HitSprite, it: &mut Refreshed<'_>) -> Result<(), Error> {
        let (stretch, is_on) = (it.inherited.stretch, !it.inherited.is_off);
        if is_on && !stretch.is_even_around_z() {
            let scale = stretch.scale().truncate();
            it.warn(
                Fault::UnevenScale,
                format_args!("a HitSprite cannot take the uneven scale {scale}, and takes the largest"),
            );
        }
        for (volume, groups) in self.volumes.into_iter().zip([wanted.hurt, wanted.hit, wanted.push]) {
            is_on.then(|| it.world.set_scale(volume, stretch.scale().truncate().max_element())).transpose()?;
            it.world.set_groups(volume, groups)?;
            it.world.set_enabled(volume, is_on)?;
        }
        if self.clip != wanted.clip {
            self.clip.clone_from(&wanted.clip);
            let first = self.data.clips().next().map(|(clip, _)| Ok(clip));
            match self.clip.as_ref().map(|name| self.data.clip(name)).or(first) {
                Some(Ok(clip)) => it.world.play(it.actor, clip)?,
                Some(Err(cause)) => {
                    it.warn(Fault::SpriteClip, format_args!("its HitSprite plays on as it did: {cause}"))
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// Adds, changes or removes the volumes, to match the entity's sprite.
pub(super) fn refresh(slot: &mut Option<Box<SpriteVolumes>>, it: &mut Refreshed<'_>) {
    let assets = it.ecs.get_resource::<Assets<HitSpriteAsset>>();
    let wanted = it.ecs.get::<HitSprite>(it.entity).and_then(|wanted| Some((wanted, &assets?.get(&wanted.frames)?.0)));
    if let Some(old) = slot.take_if(|old| wanted.is_none_or(|(_, data)| !Arc::ptr_eq(data, &old.data))) {
        old.volumes.into_iter().for_each(|volume| _ = it.world.remove_volume(volume));
    }
    let Some((wanted, data)) = wanted else { return };
    let mut set = || match slot {
        Some(volumes) => volumes.set(wanted, it),
        None => slot.insert(Box::new(SpriteVolumes::add(wanted, data, it)?)).set(wanted, it),
    };
    if let Err(cause) = set() {
        it.warn(Fault::Shape, format_args!("its HitSprite is not as it was asked to be: {cause}"));
    }
}
