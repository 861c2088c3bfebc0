//! The `do` tables.

use hitmask::{Groups, Quat, Vec3};

use super::actor::Names;
use super::field::{Field, Result, Table};
use super::form::{self, Form, Forms};
use super::{ActorPlan, GroupNames};

const KEYS: &[&str] = &["step", "report", "actor"];
/// The keys that act on an actor, beside the shape keys.
const ACTOR_KEYS: &[&str] = &["move", "turn", "teleport", "despawn", "volume", "enabled", "groups"];

/// One `do`.
pub struct Cue {
    pub step: u64,
    /// The new whitelist.
    pub report: Option<Vec<[Groups; 2]>>,
    /// An actor, and what is done to it in order. A despawn comes last.
    pub target: Option<(usize, Vec<Effect>)>,
}

/// A change to an actor, or to the volume at a place in its list.
pub enum Effect {
    Move(Move),
    Reshape(usize, Form),
    Regroup(usize, Groups),
    Enable(usize, bool),
    Despawn,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub teleport: bool,
}

pub(super) fn read_all(
    tables: Vec<Table>,
    actors: &[ActorPlan],
    groups: &GroupNames,
    forms: &mut Forms,
) -> Result<Vec<Cue>> {
    let names = Names::of(actors);
    let mut cues = Vec::new();
    for mut table in tables {
        cues.push((read_cue(&mut table, &names, actors, groups, forms)?, table));
    }
    cues.sort_by_key(|(cue, _)| cue.step);

    let mut despawned = vec![None; actors.len()];
    for (cue, table) in &cues {
        let (step, Some((actor, effects))) = (cue.step, &cue.target) else { continue };
        let spawn = actors[*actor].spawn;
        if step < spawn {
            return Err(table.fault(format_args!("a `do` for step {step}, but the actor spawns at step {spawn}")));
        }
        if let Some(end) = despawned[*actor] {
            return Err(table.fault(format_args!("a `do` for step {step}, after the actor's despawn at step {end}")));
        }
        despawned[*actor] = matches!(effects.last(), Some(Effect::Despawn)).then_some(step);
    }
    Ok(cues.into_iter().map(|(cue, _)| cue).collect())
}

fn read_cue(
    table: &mut Table,
    names: &Names,
    actors: &[ActorPlan],
    groups: &GroupNames,
    forms: &mut Forms,
) -> Result<Cue> {
    table.allow(&[KEYS, ACTOR_KEYS, form::SHAPE_KEYS, form::MODEL_KEYS])?;
    let actor = table.optional("actor", |name| names.actor(name))?;
    if let Some(actor) = actor {
        table.about("actor", &actors[actor].name);
    }
    let step = table.required("step")?.count(1)?;
    let report = table.optional("report", |pairs| groups.pairs(pairs))?;
    let on_actor =
        [ACTOR_KEYS, form::SHAPE_KEYS, form::MODEL_KEYS].into_iter().flatten().find_map(|key| table.get(key));
    let target = match (actor, on_actor) {
        (Some(actor), Some(_)) => Some((actor, read_effects(table, &actors[actor], groups, forms)?)),
        (None, Some(key)) => return Err(key.fault("this `do` names no `actor`")),
        (_, None) if report.is_some() => None,
        (_, None) => return Err(table.fault("this `do` does nothing")),
    };
    Ok(Cue { step, report, target })
}

fn read_effects(table: &mut Table, actor: &ActorPlan, groups: &GroupNames, forms: &mut Forms) -> Result<Vec<Effect>> {
    let mut effects = Vec::from_iter(read_move(table)?.map(Effect::Move));
    let despawn = table.optional("despawn", Field::flag)?.unwrap_or(false);
    effects.extend(read_volume_effects(table, actor, groups, forms)?);
    effects.extend(despawn.then_some(Effect::Despawn));
    Ok(effects)
}

fn read_move(table: &Table) -> Result<Option<Move>> {
    let (position, rotation) = (table.optional("move", Field::vector)?, table.optional("turn", Field::rotation)?);
    let teleport = table.optional("teleport", Field::flag)?.unwrap_or(false);
    let moves = position.is_some() || rotation.is_some();
    if teleport && !moves {
        return Err(table.required("teleport")?.fault("this needs a `move` or a `turn`"));
    }
    Ok(moves.then_some(Move { position, rotation, teleport }))
}

fn read_volume_effects(
    table: &mut Table,
    actor: &ActorPlan,
    groups: &GroupNames,
    forms: &mut Forms,
) -> Result<Vec<Effect>> {
    let names = actor.volumes.iter().map(|volume| volume.name.as_str());
    let named = table.optional("volume", |name| name.one_of("volume", names))?;
    let volumes = named.map_or(0..actor.volumes.len(), |volume| volume..volume + 1);
    if volumes.len() == 1 {
        table.about("volume", &actor.volumes[volumes.start].name);
    }
    if volumes.is_empty() {
        forms.read(table, false)?;
    }
    let groups = table.optional("groups", |names| groups.set(names))?;
    let enabled = table.optional("enabled", Field::flag)?;
    let mut effects = Vec::new();
    for volume in volumes {
        let form = forms.read(table, actor.volumes[volume].solid)?;
        effects.extend(form.map(|form| Effect::Reshape(volume, form)));
        effects.extend(groups.map(|groups| Effect::Regroup(volume, groups)));
        effects.extend(enabled.map(|enabled| Effect::Enable(volume, enabled)));
    }
    if named.is_some() && effects.is_empty() {
        let needs = "this needs `enabled`, `groups` or a shape key; the other effects act on a whole actor";
        return Err(table.required("volume")?.fault(needs));
    }
    Ok(effects)
}
