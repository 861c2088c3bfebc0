//! The `do` tables.

use std::ops::Range;

use hitmask::{Groups, Quat, Vec3};

use super::field::{Field, Result, Table};
use super::form::{self, Form};
use super::models::Models;
use super::names::Names;
use super::{ActorPlan, GroupNames, limits};

const KEYS: &[&str] = &["step", "report", "actor"];
/// The keys that act on an actor, beside the shape keys.
const ACTOR_KEYS: &[&str] = &["move", "turn", "teleport", "despawn", "volume", "enabled", "groups"];

/// One `do`.
pub struct Cue {
    pub step: u64,
    /// The new whitelist.
    pub report: Option<Vec<[Groups; 2]>>,
    pub target: Option<Target>,
}

/// An actor, and what one `do` does to it, in this order.
pub struct Target {
    pub actor: usize,
    pub movement: Option<Move>,
    pub edit: Option<VolumeEdit>,
    pub despawn: bool,
}

/// One change to some of an actor's volumes. It is kept once, however many they are.
pub struct VolumeEdit {
    /// Their places in the actor's list.
    pub volumes: Range<usize>,
    /// The new form of those that are triggers. A model gives the solid ones another.
    pub trigger_form: Option<Form>,
    pub solid_form: Option<Form>,
    pub groups: Option<Groups>,
    pub enabled: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub teleport: bool,
}

struct CueReader<'a, 'f> {
    actors: &'a [ActorPlan],
    actor_names: Names<'a>,
    /// For each actor.
    volume_names: Vec<Names<'a>>,
    groups: &'a GroupNames,
    models: &'f mut Models,
    /// How many volumes the cues so far have changed.
    edited: usize,
}

pub(super) fn read_all<'a>(
    tables: Vec<Table<'a>>,
    actors: &'a [ActorPlan],
    groups: &'a GroupNames,
    models: &mut Models,
) -> Result<Vec<Cue>> {
    let actor_names = actors.iter().map(|actor| actor.name.as_str()).collect();
    let volume_names = |actor: &'a ActorPlan| actor.volumes.iter().map(|volume| volume.name.as_str()).collect();
    let volume_names = actors.iter().map(volume_names).collect();
    let mut reader = CueReader { actors, actor_names, volume_names, groups, models, edited: 0 };
    let mut cues = Vec::new();
    for mut table in tables {
        cues.push((reader.cue(&mut table)?, table));
    }
    cues.sort_by_key(|(cue, _)| cue.step);

    let mut despawned = vec![None; actors.len()];
    for (cue, table) in &cues {
        let (step, Some(Target { actor, despawn, .. })) = (cue.step, &cue.target) else { continue };
        let spawn = actors[*actor].spawn;
        if step < spawn {
            return Err(table.fault(format_args!("a `do` for step {step}, but the actor spawns at step {spawn}")));
        }
        if let Some(end) = despawned[*actor] {
            return Err(table.fault(format_args!("a `do` for step {step}, after the actor's despawn at step {end}")));
        }
        despawned[*actor] = despawn.then_some(step);
    }
    Ok(cues.into_iter().map(|(cue, _)| cue).collect())
}

impl<'a> CueReader<'a, '_> {
    fn cue(&mut self, table: &mut Table<'a>) -> Result<Cue> {
        table.allow(&[KEYS, ACTOR_KEYS, form::SHAPE_KEYS, form::MODEL_KEYS])?;
        let actor = table.optional("actor", |name| self.actor_names.find("actor", name))?;
        table.context.actor = actor.map(|actor| self.actors[actor].name.as_str());
        let step = table.required("step")?.count(1)?;
        let report = table.optional("report", |pairs| self.groups.pairs(pairs))?;
        let on_actor =
            [ACTOR_KEYS, form::SHAPE_KEYS, form::MODEL_KEYS].into_iter().flatten().find_map(|key| table.get(key));
        let target = match (actor, on_actor) {
            (Some(actor), Some(_)) => Some(Target {
                actor,
                movement: read_move(table)?,
                despawn: table.optional("despawn", Field::flag)?.unwrap_or(false),
                edit: self.volume_edit(table, actor)?,
            }),
            (None, Some(key)) => return Err(key.fault("this `do` names no `actor`")),
            (_, None) if report.is_some() => None,
            (_, None) => return Err(table.fault("this `do` does nothing")),
        };
        Ok(Cue { step, report, target })
    }

    fn volume_edit(&mut self, table: &mut Table<'a>, actor: usize) -> Result<Option<VolumeEdit>> {
        let named = table.optional("volume", |name| self.volume_names[actor].find("volume", name))?;
        let volumes = named.map_or(0..self.actors[actor].volumes.len(), |volume| volume..volume + 1);
        let plans = &self.actors[actor].volumes[volumes.clone()];
        if let [only] = plans {
            table.context.volume = Some(&only.name);
        }
        let groups = table.optional("groups", |names| self.groups.set(names))?;
        let enabled = table.optional("enabled", Field::flag)?;
        if groups.is_none() && enabled.is_none() && !form::is_given(table) {
            let needs = "this needs `enabled`, `groups` or a shape key; the other effects act on a whole actor";
            return table.get("volume").map_or(Ok(None), |volume| Err(volume.fault(needs)));
        }
        self.edited += plans.len();
        if self.edited > limits::VOLUME_EDITS {
            let limit = limits::VOLUME_EDITS;
            return Err(table.fault(format_args!(
                "the `do`s up to here make more changes to volumes than the limit of {limit}: \
                 one with no `volume` changes all {} of this actor",
                self.actors[actor].volumes.len()
            )));
        }
        let solids = plans.iter().filter(|plan| plan.solid).count();
        let solid_form = if solids > 0 { form::read(self.models, table, true)? } else { None };
        // The key is checked even for an actor with no volumes.
        let trigger_form =
            if solids == 0 || solids < plans.len() { form::read(self.models, table, false)? } else { None };
        Ok(Some(VolumeEdit { volumes, trigger_form, solid_form, groups, enabled }))
    }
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
