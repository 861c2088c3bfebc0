//! The `actor` tables, with their volumes and owners.

use hitmask::{BodyKind, Groups, Pose3, Quat, Vec3};

use super::GroupNames;
use super::field::{Field, Result, Table};
use super::form::{self, Form};
use super::models::Models;
use super::names::Names;
use crate::spelling::quoted;

const ACTOR_KEYS: &[&str] = &["name", "body", "at", "turn", "velocity", "spawn", "owner", "volume"];
const VOLUME_KEYS: &[&str] = &["name", "groups", "at", "turn", "solid", "swept", "enabled"];
const BODIES: [(&str, BodyKind); 3] =
    [("fixed", BodyKind::Fixed), ("kinematic", BodyKind::Kinematic), ("dynamic", BodyKind::Dynamic)];

pub struct ActorPlan {
    pub name: String,
    pub kind: BodyKind,
    pub pose: Pose3,
    pub velocity: Vec3,
    pub spawn: u64,
    /// The top of its chain of owners, if it owns or is owned.
    pub family: Option<usize>,
    pub volumes: Vec<VolumePlan>,
}

#[derive(Clone)]
pub struct VolumePlan {
    pub name: String,
    pub groups: Groups,
    pub offset: Pose3,
    pub solid: bool,
    pub swept: bool,
    pub enabled: bool,
    pub form: Form,
}

pub(super) fn read_all(mut tables: Vec<Table>, groups: &GroupNames, models: &mut Models) -> Result<Vec<ActorPlan>> {
    tables.iter_mut().for_each(|table| table.context.actor = table.stated_name());
    let mut names = Names::default();
    let mut actors: Vec<ActorPlan> =
        tables.iter().map(|table| read_actor(table, &mut names, groups, models)).collect::<Result<_>>()?;
    let owners: Vec<Option<usize>> = tables
        .iter()
        .map(|table| table.optional("owner", |owner| names.find("actor", owner)))
        .collect::<Result<_>>()?;
    for member in (0..actors.len()).filter(|&member| owners[member].is_some()) {
        let mut chain = vec![member];
        let mut top = member;
        while let Some(owner) = owners[top].filter(|_| actors[top].family.is_none()) {
            if chain.len() > actors.len() {
                let circle = format_args!("{} would be its own owner", quoted(&actors[top].name));
                return Err(tables[top].required("owner")?.fault(circle));
            }
            chain.push(owner);
            top = owner;
        }
        let family = actors[top].family.unwrap_or(top);
        chain.into_iter().for_each(|member| actors[member].family = Some(family));
    }
    Ok(actors)
}

fn read_actor<'a>(
    table: &Table<'a>,
    names: &mut Names<'a>,
    groups: &GroupNames,
    models: &mut Models,
) -> Result<ActorPlan> {
    table.allow(&[ACTOR_KEYS])?;
    let name = names.add("actor", table)?;
    let body = table.optional("body", |body| body.one_of("body", BODIES.map(|(name, _)| name)))?;
    let kind = body.map_or(BodyKind::Kinematic, |body| BODIES[body].1);
    let velocity = table.optional("velocity", Field::vector)?.unwrap_or_default();
    if kind == BodyKind::Fixed && velocity != Vec3::ZERO {
        return Err(table.required("velocity")?.fault(hitmask::Error::FixedVelocity));
    }
    let mut volume_names = Names::default();
    let read = |mut volume: Table<'a>| {
        volume.context.volume = volume.stated_name();
        read_volume(&volume, &mut volume_names, groups, models)
    };
    Ok(ActorPlan {
        name,
        kind,
        velocity,
        pose: read_pose(table)?,
        spawn: table.optional("spawn", |spawn| spawn.count(1))?.unwrap_or(1),
        family: None,
        volumes: table.tables("volume")?.into_iter().map(read).collect::<Result<_>>()?,
    })
}

fn read_volume<'a>(
    table: &Table<'a>,
    names: &mut Names<'a>,
    groups: &GroupNames,
    models: &mut Models,
) -> Result<VolumePlan> {
    table.allow(&[VOLUME_KEYS, form::SHAPE_KEYS, form::MODEL_KEYS])?;
    let solid = table.optional("solid", Field::flag)?.unwrap_or(false);
    let no_shape = || table.fault(format_args!("a volume needs one of `{}`", form::SHAPE_KEYS.join("`, `")));
    Ok(VolumePlan {
        name: names.add("volume of this actor", table)?,
        groups: groups.set(&table.required("groups")?)?,
        offset: read_pose(table)?,
        solid,
        swept: table.optional("swept", Field::flag)?.unwrap_or(false),
        enabled: table.optional("enabled", Field::flag)?.unwrap_or(true),
        form: form::read(models, table, solid)?.ok_or_else(no_shape)?,
    })
}

fn read_pose(table: &Table) -> Result<Pose3> {
    let position = table.optional("at", Field::vector)?.unwrap_or_default();
    Ok(Pose3::from_parts(position, table.optional("turn", Field::rotation)?.unwrap_or(Quat::IDENTITY)))
}
