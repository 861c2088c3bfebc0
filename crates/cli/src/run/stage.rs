//! Applies a scene's spawns and cues to a world, step by step.

use std::collections::HashMap;
use std::iter::Peekable;
use std::{slice, vec};

use hitmask::{Actor, ActorId, BodyKind, Error, Groups, HitWorld, Playback, Pose3, Query, QueryHit, Volume, VolumeId};

use crate::scene::{Cue, Form, Move, Scene, Shot, Target, VolumeEdit, VolumePlan};

type Result<T = ()> = std::result::Result<T, Error>;

/// A scene's actor, while it is in the world.
struct Living {
    id: ActorId,
    volumes: Vec<VolumeId>,
    /// The last step in which a cue has placed it.
    placed: u64,
}

pub struct Stage<'a> {
    scene: &'a Scene,
    world: HitWorld,
    spawns: Peekable<vec::IntoIter<usize>>,
    cues: Peekable<slice::Iter<'a, Cue>>,
    /// By place in the scene.
    living: Vec<Option<Living>>,
    /// For each family, an actor with no volumes that owns all its members. In a scene an owner
    /// may come after what it owns, or go before, while the world takes only a living owner.
    anchors: HashMap<usize, ActorId>,
    /// By place in the scene: the family's anchor, or else the actor itself from its spawn on. A shot ignores that.
    roots: Vec<Option<ActorId>>,
    /// The names of each volume's actor and its own, kept after a removal for the `Lost` that follows.
    names: HashMap<VolumeId, [&'a str; 2]>,
    /// Each actor so far, living or not, with its name.
    cast: Vec<(ActorId, &'a str)>,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, mut world: HitWorld) -> Result<Self> {
        world.set_gravity(scene.gravity)?;
        scene.report.iter().for_each(|&[a, b]| world.report(a, b));
        scene.pass_through.iter().for_each(|&[a, b]| world.pass_through(a, b));
        world.record_history(scene.history.groups, scene.history.steps);
        let mut anchors = HashMap::new();
        for (place, _) in scene.actors.iter().enumerate().filter(|(place, actor)| actor.family == Some(*place)) {
            anchors.insert(place, world.spawn(Actor::fixed())?);
        }
        let mut spawns: Vec<usize> = (0..scene.actors.len()).collect();
        spawns.sort_by_key(|&place| scene.actors[place].spawn);
        Ok(Self {
            scene,
            world,
            spawns: spawns.into_iter().peekable(),
            cues: scene.cues.iter().peekable(),
            living: scene.actors.iter().map(|_| None).collect(),
            roots: scene.actors.iter().map(|actor| Some(anchors[&actor.family?])).collect(),
            anchors,
            names: HashMap::new(),
            cast: Vec::new(),
        })
    }

    /// Runs the next step, which is this one.
    pub fn play(&mut self, step: u64) -> Result {
        while let Some(place) = self.spawns.next_if(|&place| self.scene.actors[place].spawn == step) {
            self.spawn(place, step)?;
        }
        while let Some(cue) = self.cues.next_if(|cue| cue.step == step) {
            if let Some(pairs) = &cue.report {
                self.world.unreport(Groups::all(), Groups::all());
                pairs.iter().for_each(|&[a, b]| self.world.report(a, b));
            }
            cue.target.iter().try_for_each(|target| self.apply(target, step))?;
        }
        self.world.step(self.scene.dt as f32)
    }

    /// What a shot hits first, and whether its time was before the history.
    pub fn shoot(&self, shot: &Shot) -> Result<(Option<QueryHit>, bool)> {
        let past = self.world.past(shot.step as f64 - shot.rewind)?;
        let query =
            shot.ignore.and_then(|place| self.roots[place]).into_iter().fold(shot.query.clone(), Query::ignoring);
        Ok((past.search(&query).nearest()?, past.is_clamped()))
    }

    /// A living actor's place in the scene.
    pub fn place_of(&self, actor: ActorId) -> Option<usize> {
        self.world.user_data(actor).map(|place| place as usize)
    }

    pub fn world(&self) -> &HitWorld {
        &self.world
    }

    /// The name of each actor that has been in the world. A family's anchor is called after its root.
    pub fn actor_names(&self) -> impl Iterator<Item = (ActorId, String)> {
        let anchors =
            self.anchors.iter().map(|(&root, &id)| (id, format!("{}'s family", self.scene.actors[root].name)));
        self.cast.iter().map(|&(id, name)| (id, name.to_owned())).chain(anchors)
    }

    /// `actor/volume`.
    pub fn label(&self, volume: VolumeId) -> String {
        self.names[&volume].join("/")
    }

    fn spawn(&mut self, place: usize, step: u64) -> Result {
        let plan = &self.scene.actors[place];
        let mut actor = Actor::new(plan.kind).at(plan.pose).velocity(plan.velocity).user_data(place as u64);
        if let Some(family) = plan.family {
            actor = actor.owner(self.anchors[&family]);
        }
        let id = self.world.spawn(plan.volumes.iter().map(describe).fold(actor, Actor::volume))?;
        let volumes: Vec<VolumeId> = self.world.volumes(id).collect();
        for (&id, volume) in volumes.iter().zip(&plan.volumes) {
            self.names.insert(id, [&plan.name, &volume.name]);
            self.start_clip(id, &volume.form, step)?;
        }
        self.cast.push((id, &plan.name));
        self.roots[place].get_or_insert(id);
        self.living[place] = Some(Living { id, volumes, placed: 0 });
        Ok(())
    }

    fn living(&mut self, place: usize) -> &mut Living {
        self.living[place].as_mut().expect("a scene has no cue outside its actor's life")
    }

    fn apply(&mut self, target: &'a Target, step: u64) -> Result {
        target.movement.iter().try_for_each(|movement| self.move_actor(target.actor, movement, step))?;
        target.edit.iter().try_for_each(|edit| self.edit_volumes(target.actor, edit, step))?;
        if let Some(living) = self.living[target.actor].take_if(|_| target.despawn) {
            self.world.despawn(living.id)?;
        }
        Ok(())
    }

    fn move_actor(&mut self, place: usize, &Move { position, rotation, teleport }: &Move, step: u64) -> Result {
        let (plan, living) = (&self.scene.actors[place], self.living(place));
        let (id, is_first_move) = (living.id, std::mem::replace(&mut living.placed, step) != step);
        let mut now = self.world.pose(id).ok_or(Error::StaleActor(id))?;
        // The world leaves out the velocity in a step that places the actor, but a turn alone must not halt it.
        if is_first_move && plan.kind == BodyKind::Kinematic {
            let drifted = now.translation + plan.velocity * self.scene.dt as f32;
            now.translation = if drifted.is_finite() { drifted } else { now.translation };
        }
        let pose = Pose3::from_parts(position.unwrap_or(now.translation), rotation.unwrap_or(now.rotation));
        if teleport { self.world.teleport(id, pose) } else { self.world.move_to(id, pose) }
    }

    fn edit_volumes(&mut self, place: usize, edit: &'a VolumeEdit, step: u64) -> Result {
        for index in edit.volumes.clone() {
            let volume = self.living(place).volumes[index];
            let is_solid = self.scene.actors[place].volumes[index].solid;
            let form = if is_solid { &edit.solid_form } else { &edit.trigger_form };
            form.iter().try_for_each(|form| self.reshape(volume, form, step))?;
            edit.groups.iter().try_for_each(|&groups| self.world.set_groups(volume, groups))?;
            edit.enabled.iter().try_for_each(|&enabled| self.world.set_enabled(volume, enabled))?;
        }
        Ok(())
    }

    fn reshape(&mut self, volume: VolumeId, form: &'a Form, step: u64) -> Result {
        match form {
            Form::Shape(shape) => self.world.set_shape(volume, shape.clone())?,
            Form::Tree(tree, _) => self.world.set_tree(volume, tree, None)?,
        }
        self.start_clip(volume, form, step)
    }

    /// Has a volume play its clip from this step on, as far into it as if it had begun with the scene.
    fn start_clip(&mut self, volume: VolumeId, form: &Form, step: u64) -> Result {
        let Some(clip) = form.clip() else { return Ok(()) };
        // Whole loops come off in double precision, so that the last of many is as exact as the first.
        let (time, duration) = ((step - 1) as f64 * self.scene.dt, f64::from(clip.duration()));
        self.world
            .play(volume, Playback::from(clip).starting_at(if duration > 0.0 { (time % duration) as f32 } else { 0.0 }))
    }
}

fn describe(plan: &VolumePlan) -> Volume {
    let volume = match &plan.form {
        Form::Shape(shape) => Volume::new(shape.clone(), plan.groups),
        Form::Tree(tree, _) => Volume::tree(tree, plan.groups),
    };
    let volume = if plan.solid { volume.solid() } else { volume };
    let volume = if plan.swept { volume.swept() } else { volume };
    if plan.enabled { volume } else { volume.disabled() }.at(plan.offset)
}
