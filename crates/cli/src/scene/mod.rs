//! Reading a scene. All that can be wrong with one is found here, before any of it is played.
//!
//! Stored scenes have to open in every later release.
//! So what has no clear meaning is refused, and can be given one later.

mod actor;
mod cue;
mod field;
mod form;
mod limits;
mod models;
mod names;
mod shot;
mod text;

use std::path::Path;

use hitmask::{Groups, Vec3};
use toml::de::DeTable;

pub use actor::{ActorPlan, VolumePlan};
pub use cue::{Cue, Move, Target, VolumeEdit};
pub use form::Form;
pub use shot::{History, Shot};

use crate::spelling::quoted;
use crate::terminal::Safe;
use field::{Fault, Field, Result, Table};
use models::Models;

const KEYS: &[&str] =
    &["steps", "dt", "gravity", "poll_every", "groups", "report", "pass_through", "actor", "do", "history", "shot"];

/// A scene that can be played to its end. Actors and volumes are named by their places in its lists.
pub struct Scene {
    pub steps: u64,
    pub dt: f64,
    pub gravity: Vec3,
    pub poll_every: u64,
    pub groups: GroupNames,
    pub report: Vec<[Groups; 2]>,
    pub pass_through: Vec<[Groups; 2]>,
    pub actors: Vec<ActorPlan>,
    /// In the order in which they are applied.
    pub cues: Vec<Cue>,
    pub history: History,
    /// In the order in which they are asked.
    pub shots: Vec<Shot>,
    /// What the import has to say of its models.
    pub warnings: Vec<String>,
}

impl Scene {
    pub fn load(path: &Path) -> std::result::Result<Self, String> {
        let shown = Safe(&path.to_string_lossy()).to_string();
        let text = text::read(path).map_err(|cause| format!("{shown}: {cause}"))?;
        let document = DeTable::parse(&text).map_err(|error| text::syntax_fault(&text, &error));
        let scene = document.and_then(|document| Self::read(&Table::root(document.get_ref()), Models::beside(path)));
        scene.map_err(|Fault { offset, message }| format!("{shown}, line {}: {message}", text::line_at(&text, offset)))
    }

    fn read(top: &Table, mut models: Models) -> Result<Self> {
        top.allow(&[KEYS])?;
        let steps = top.required("steps")?.count(0)?;
        let groups = GroupNames::read(&top.required("groups")?)?;
        let actors = actor::read_all(top.tables("actor")?, &groups, &mut models)?;
        Ok(Self {
            steps,
            dt: top.optional("dt", time_step)?.unwrap_or(1.0 / 60.0),
            gravity: top.optional("gravity", Field::vector)?.unwrap_or(Vec3::new(0.0, -9.81, 0.0)),
            poll_every: top.optional("poll_every", |field| field.count(1))?.unwrap_or(1),
            report: top.optional("report", |field| groups.pairs(field))?.unwrap_or_default(),
            pass_through: top.optional("pass_through", |field| groups.pairs(field))?.unwrap_or_default(),
            cues: cue::read_all(top.tables("do")?, &actors, &groups, &mut models)?,
            history: top.optional("history", |field| shot::read_history(field, &groups))?.unwrap_or_default(),
            shots: shot::read_all(&top.tables("shot")?, &actors, &groups)?,
            warnings: models.warnings,
            groups,
            actors,
        })
    }
}

fn time_step(field: &Field) -> Result<f64> {
    let dt = field.number()?;
    if dt < 0.0 { Err(field.fault(format!("the time step must not be negative, but is {dt}"))) } else { Ok(dt) }
}

/// The scene's name for each bit.
pub struct GroupNames(Vec<String>);

impl GroupNames {
    fn read(field: &Field) -> Result<Self> {
        let mut names = Vec::new();
        for item in field.list()? {
            let name = item.name()?.to_owned();
            Groups::bit(names.len() as u32).map_err(|error| item.fault(format_args!("{}: {error}", quoted(&name))))?;
            if names.contains(&name) {
                return Err(item.fault(format_args!("{} is listed twice", quoted(&name))));
            }
            names.push(name);
        }
        Ok(Self(names))
    }

    /// The names of a mask's bits, lowest first.
    pub fn of(&self, groups: Groups) -> Vec<&str> {
        groups.indices().map(|bit| self.0[bit].as_str()).collect()
    }

    /// Each group, with its name.
    pub fn iter(&self) -> impl Iterator<Item = (Groups, &str)> {
        self.0.iter().enumerate().map(|(bit, name)| (Groups::from_bits_retain(1 << bit), name.as_str()))
    }

    fn group(&self, field: &Field) -> Result<Groups> {
        Ok(Groups::from_bits_retain(1 << field.one_of("group", self.0.iter().map(String::as_str))?))
    }

    fn set(&self, field: &Field) -> Result<Groups> {
        field.list()?.map(|name| self.group(&name)).collect()
    }

    fn pairs(&self, field: &Field) -> Result<Vec<[Groups; 2]>> {
        let pair = |pair: Field| pair.items("group names").and_then(|[a, b]| Ok([self.group(&a)?, self.group(&b)?]));
        field.list()?.map(pair).collect()
    }
}
