//! Makes the library's move of a `Move`, with its weapons and its clip.

use std::sync::Arc;

use bevy_animation::{AnimatedBy, AnimationClip, AnimationTargetId};
use bevy_asset::{AssetId, AssetServer, Assets, UntypedAssetId};
use bevy_ecs::prelude::*;
use hitmask::VolumeId;

use super::{Fighter, Stage, is_weapon};
use crate::animation::{Baked, Bakery, Tie, Unkeyed, player_under};
use crate::components::{HitModel, HitSprite, Move, MoveClip, QueuedMove};
use crate::mirror::Label;
use crate::mirror::model::ModelVolume;
use crate::notices;

/// A move that is playing or queued.
pub(super) struct Made {
    pub wanted: Move,
    pub played: hitmask::Move,
    /// Its tag in the library, which tells it from the fighter's other move.
    pub number: u64,
    pub cast: Option<Cast>,
    pub tie: Option<Tie>,
    /// The entity with the `AnimationPlayer` of its bones.
    pub player: Option<Entity>,
}

/// One of Bevy's clips on a fighter's skeleton.
#[derive(Clone)]
pub(super) struct Cast {
    /// The entity with the model or the rig.
    pub figure: Entity,
    pub volume: VolumeId,
    pub bones: Vec<Option<Entity>>,
    pub clip: AssetId<AnimationClip>,
    pub baked: Arc<Baked>,
    pub unkeyed: Unkeyed,
}

/// The animation that the game has started together with a move that it inserted in the frame that began at `since`.
pub(super) fn tie(ecs: &World, fighter: Entity, wanted: &Move, since: f64) -> Option<Tie> {
    let named = wanted.animation().map(|clip| clip.id());
    let player = (named.is_some() || wanted.clip.is_none()).then(|| player_under(ecs, fighter))??;
    Tie::with_newest(ecs, player, named, (notices::now(ecs) - since) as f32)
}

/// The clips of a fighter's moves that have loaded.
pub(in crate::mirror) fn animations_to_cast(
    ecs: &World,
    fighter: Entity,
    since: f64,
) -> impl Iterator<Item = &AnimationClip> {
    let named = |it: &Move| it.animation().map(|clip| clip.id());
    let saved = || super::saving::saved_tie(ecs, fighter);
    let playing = ecs
        .get::<Move>(fighter)
        .and_then(|it| named(it).or_else(|| Some(saved().or_else(|| tie(ecs, fighter, it, since))?.clip)));
    let queued = ecs.get::<QueuedMove>(fighter).and_then(|it| named(&it.next));
    playing.into_iter().chain(queued).filter_map(|clip| ecs.get_resource::<Assets<AnimationClip>>()?.get(clip))
}

impl<'a> Stage<'a> {
    /// The entities with nodes on and under a fighter, down to the next victim.
    fn family(self, fighter: Entity) -> Vec<Entity> {
        let victim = self.nodes.get(fighter).and_then(|node| node.inherited.victim);
        self.nodes.with_descendants(fighter, |node| node.inherited.victim == victim)
    }

    /// The nearest model or rig on or under a fighter that has a bone which the clip animates.
    pub(in crate::mirror) fn skeleton_for(
        self,
        fighter: Entity,
        clip: &AnimationClip,
    ) -> Option<(Entity, &'a ModelVolume, Vec<Option<AnimationTargetId>>)> {
        self.family(fighter).into_iter().find_map(|entity| {
            let mut all = self.nodes[entity].skeletons().map(|model| (entity, model, model.targets(self.ecs)));
            all.find(|(.., targets)| targets.iter().flatten().any(|&target| clip.curves_for_target(target).is_some()))
        })
    }

    /// Whether a model or a sprite on or under a fighter is on its way.
    pub(in crate::mirror) fn is_loading(self, fighter: Entity) -> bool {
        self.family(fighter).into_iter().any(|entity| {
            let (node, ecs) = (&self.nodes[entity], self.ecs);
            let model = ecs.get::<HitModel>(entity).filter(|_| node.model.is_none()).map(|it| it.model.id().untyped());
            let sprite =
                ecs.get::<HitSprite>(entity).filter(|_| node.sprite.is_none()).map(|it| it.frames.id().untyped());
            let lacks_scene = node.model.as_ref().is_some_and(|model| model.awaits_scene(ecs, entity));
            lacks_scene || model.into_iter().chain(sprite).any(|asset| is_on_its_way(ecs, asset))
        })
    }
}

/// One that has loaded still takes a step to reach its entity.
fn is_on_its_way(ecs: &World, asset: UntypedAssetId) -> bool {
    ecs.get_resource::<AssetServer>().and_then(|server| server.get_load_state(asset)).is_some_and(|it| !it.is_failed())
}

/// `None` while it has to wait for a file.
pub(super) fn make(
    it: Fighter<'_>,
    wanted: &Move,
    (tie, number): (Option<Tie>, u64),
    bakery: &mut Bakery,
) -> Result<Option<Made>, String> {
    let Stage { ecs, nodes, .. } = it.stage;
    let needs_figure = wanted.clip.is_some() || !wanted.kicks.is_empty();
    if needs_figure && it.stage.is_loading(it.entity) {
        return Ok(None);
    }
    let (mut cast, mut clip) = (None, None);
    if let Some(id) = wanted.animation().map(|clip| clip.id()).or(tie.map(|tie| tie.clip)) {
        match ecs.get_resource::<Assets<AnimationClip>>().and_then(|clips| clips.get(id)) {
            Some(animation) => (cast, clip) = cast_on(it, id, animation, bakery)?.unzip(),
            None if needs_figure && is_on_its_way(ecs, id.untyped()) => return Ok(None),
            None if needs_figure => return Err("its clip has not loaded".into()),
            None => {}
        }
        if cast.is_none() && wanted.clip.is_some() {
            return Err("its clip animates no entity under the fighter".into());
        }
    } else if let Some(MoveClip::Frames(name)) = &wanted.clip {
        let sprite =
            nodes[it.entity].sprite.as_ref().ok_or("a clip with a name needs a HitSprite on the same entity")?;
        clip = Some(sprite.data.clip(name).map_err(|cause| cause.to_string())?.clone());
    }
    if !wanted.striking.is_empty() && clip.as_ref().is_none_or(|clip| clip.attack_windows().is_empty()) {
        return Err("it is `striking`, but its clip has no frames with hit boxes".into());
    }

    let duration =
        clip.as_ref().filter(|_| wanted.duration == f32::INFINITY).map_or(wanted.duration, |it| it.duration());
    let mut played =
        clip.iter().fold(hitmask::Move::new(duration), hitmask::Move::with_clip).fade(wanted.fade).tag(number);
    let with_model = || it.stage.family(it.entity).into_iter().find(|&entity| nodes[entity].model.is_some());
    if let Some(figure) =
        cast.as_ref().map(|cast: &Cast| cast.figure).or_else(|| wanted.kicks.first().and_then(|_| with_model()))
    {
        played = played.posing(nodes[figure].actor);
    }
    let bones = cast.iter().flat_map(|cast| cast.bones.iter().flatten());
    let player = bones.filter_map(|&bone| ecs.get::<AnimatedBy>(bone)).map(|it| it.0).next();
    Ok(Some(Made {
        wanted: wanted.clone(),
        played: with_timeline(played, wanted, it.stage)?,
        number,
        cast,
        tie,
        player,
    }))
}

/// `None` if the clip animates nothing under the fighter.
fn cast_on(
    it: Fighter<'_>,
    clip: AssetId<AnimationClip>,
    animation: &AnimationClip,
    bakery: &mut Bakery,
) -> Result<Option<(Cast, hitmask::Clip)>, String> {
    let Some((figure, model, targets)) = it.stage.skeleton_for(it.entity, animation) else { return Ok(None) };
    let baked = bakery.bake(it.stage.ecs, clip, animation, targets)?;
    let unkeyed = Unkeyed::read(it.stage.ecs, &baked, &model.skeleton, model.bones());
    let played = bakery.clip(clip, &baked, &model.skeleton, &unkeyed).map_err(|cause| cause.to_string())?;
    Ok(Some((Cast { figure, volume: model.volume, bones: model.bones().into(), clip, baked, unkeyed }, played)))
}

fn with_timeline(
    mut played: hitmask::Move,
    wanted: &Move,
    Stage { ecs, nodes, .. }: Stage<'_>,
) -> Result<hitmask::Move, String> {
    for window in &wanted.windows {
        let weapon = nodes.get(window.weapon).filter(|_| is_weapon(ecs, window.weapon)).ok_or_else(|| {
            format!("its weapon, {}, has no Hitbox or HitModel", Label(window.weapon, ecs.get(window.weapon)))
        })?;
        played = played.window(window.start..window.end, weapon.weapon(), window.attack.for_combat());
    }
    let played = wanted
        .kicks
        .iter()
        .fold(played, |played, it| played.strike_with(it.start..it.end, &it.part, it.attack.for_combat()));
    let played = wanted.spans.iter().fold(played, |played, span| span.add_to(played));
    let played = wanted.marks.iter().fold(played, |played, mark| played.mark(mark.time, mark.tag));
    let played = wanted
        .shots
        .iter()
        .fold(played, |played, it| played.fires(it.time, it.projectile.for_combat(), it.from, it.direction));
    Ok(played.striking(wanted.striking.iter().map(|attack| attack.for_combat())))
}
