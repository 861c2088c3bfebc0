//! The `history` table and the `shot` tables.

use hitmask::{Groups, HitWorld, Query, Shape};

use super::field::{Field, Result, Table};
use super::names::Names;
use super::{ActorPlan, GroupNames};

const KEYS: &[&str] = &["name", "step", "from", "to", "groups", "radius", "rewind", "ignore"];

/// Which groups are recorded, and for how many steps.
#[derive(Clone, Copy, Default)]
pub struct History {
    pub groups: Groups,
    pub steps: u32,
}

/// A query that is asked just after a step.
pub struct Shot {
    pub name: String,
    pub step: u64,
    pub query: Query,
    /// How many steps into the past.
    pub rewind: f64,
    /// The place of the actor whose family it passes through.
    pub ignore: Option<usize>,
}

pub(super) fn read_history(field: &Field, groups: &GroupNames) -> Result<History> {
    let table = field.table()?;
    table.allow(&[&["groups", "steps"]])?;
    Ok(History { groups: groups.set(&table.required("groups")?)?, steps: table.required("steps")?.count(0)? as u32 })
}

/// In the order in which they are asked.
pub(super) fn read_all(tables: &[Table], actors: &[ActorPlan], groups: &GroupNames) -> Result<Vec<Shot>> {
    let (actor_names, empty) = (actors.iter().map(|actor| actor.name.as_str()).collect(), HitWorld::inline());
    let checked = |table: &Table| {
        let shot = read(table, &actor_names, groups)?;
        // Whatever the world would refuse is refused before the first step.
        empty.query(&shot.query).map(|_| shot).map_err(|error| table.fault(format_args!("this shot: {error}")))
    };
    let mut shots: Vec<Shot> = tables.iter().map(checked).collect::<Result<_>>()?;
    shots.sort_by_key(|shot| shot.step);
    Ok(shots)
}

fn read(table: &Table, actor_names: &Names, groups: &GroupNames) -> Result<Shot> {
    table.allow(&[KEYS])?;
    let (name, step) = (table.required("name")?.name()?.to_owned(), table.required("step")?.count(1)?);
    let (from, to) = (table.required("from")?.vector()?, table.required("to")?.vector()?);
    let (groups, radius) = (groups.set(&table.required("groups")?)?, table.optional("radius", Field::amount)?);
    let query = match radius.filter(|&radius| radius > 0.0) {
        Some(radius) => Query::shape(Shape::sphere(radius as f32), from, groups).moving_to(to),
        None if from == to => return Err(table.required("to")?.fault("a shot with no `radius` must go somewhere")),
        None => Query::ray(from, to - from, from.as_dvec3().distance(to.as_dvec3()) as f32, groups),
    };
    let rewind = table.optional("rewind", Field::amount)?.unwrap_or(0.0);
    Ok(Shot { name, step, query, rewind, ignore: table.optional("ignore", |name| actor_names.find("actor", name))? })
}
