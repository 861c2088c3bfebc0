//! The world's own calls.

use hitmask::prelude::*;
use hitmask::{Clip, Error, Move, Placement, Playback, Query, RootMotion};

use crate::values::Values;

/// A call's name, how often it is made relative to the others, and the call.
pub type Call = (&'static str, u32, fn(&mut HitWorld, &mut Values) -> Result<(), Error>);

/// Any of the three kinds of placement.
#[derive(Clone, Copy)]
enum Place {
    Position(Vec3),
    Rotation(Quat),
    Pose(Pose3),
}

impl Placement for Place {
    fn applied_to(self, current: &Pose3) -> Pose3 {
        match self {
            Self::Position(position) => position.applied_to(current),
            Self::Rotation(rotation) => rotation.applied_to(current),
            Self::Pose(pose) => pose,
        }
    }

    fn gives_position(&self) -> bool {
        !matches!(self, Self::Rotation(_))
    }

    fn gives_rotation(&self) -> bool {
        !matches!(self, Self::Position(_))
    }
}

fn place(values: &mut Values, reach: f32) -> Place {
    let pose = values.pose(reach);
    values.pick(&[Place::Position(pose.translation), Place::Rotation(pose.rotation), Place::Pose(pose)])
}

fn size(values: &mut Values) -> Vec3 {
    let stretched = Vec3::ONE + values.vector(0.5).clamp(Vec3::splat(-0.5), Vec3::splat(0.5));
    values.pick(&[Vec3::ONE, Vec3::ONE, Vec3::ZERO, stretched])
}

/// A short clip, which usually fits this volume.
pub fn clip(world: &HitWorld, volume: VolumeId, values: &mut Values) -> Result<Clip, Error> {
    let tree = world.tree(volume).filter(|_| values.dice.chance(0.95)).cloned().unwrap_or_else(|| values.tree());
    let mut clip = Clip::builder(&tree).duration(0.2);
    for node in tree.nodes() {
        let times = [0.0, values.dice.between(0.01, 0.19), 0.2];
        clip = clip.keys(node, times.map(|time| (time, values.pose(1.0))));
        if values.dice.chance(0.1) {
            clip = clip.sizes(node, times.map(|time| (time, size(values))));
        }
    }
    let root = tree.nodes().next().filter(|_| values.dice.chance(0.4));
    let clip = clip.build().and_then(|clip| root.map_or(Ok(clip.clone()), |root| clip.with_root_motion(root)));
    clip.map(|clip| if values.dice.chance(0.5) { clip.once() } else { clip })
}

pub const CALLS: &[Call] = &[
    ("spawn", 14, |w, v| if w.actors().count() < 14 { w.spawn(v.new_actor(w)).map(drop) } else { Ok(()) }),
    ("despawn", 3, |w, v| w.despawn(v.actor(w))),
    ("set_owner", 3, |w, v| w.set_owner(v.actor(w), v.dice.chance(0.7).then(|| v.actor(w)))),
    ("set_user_data", 1, |w, v| w.set_user_data(v.actor(w), v.dice.0.u64(..))),
    ("attach", 4, |w, v| w.attach(v.actor(w), v.actor(w), place(v, 1.0))),
    ("attach_to_node", 4, |w, v| {
        let (volume, node) = v.node(w);
        w.attach_to_node(v.actor(w), volume, node, place(v, 1.0))
    }),
    ("detach", 8, |w, v| w.detach(v.actor(w))),
    ("move_to", 10, |w, v| w.move_to(v.actor(w), place(v, 2.5))),
    ("move_to where it is", 3, |w, v| {
        let actor = v.actor(w);
        w.move_to(actor, w.pose(actor).unwrap_or_default())
    }),
    ("move_all", 5, |w, v| w.move_all([(); 3].map(|()| (v.actor(w), place(v, 2.5))))),
    ("spin_to", 4, |w, v| w.spin_to(v.actor(w), place(v, 2.5), v.vector(7.0))),
    ("teleport", 5, |w, v| w.teleport(v.actor(w), place(v, 2.5))),
    ("set_velocity", 6, |w, v| {
        let speed = v.pick(&[3.0, 3.0, 60.0, 900.0]);
        w.set_velocity(v.actor(w), v.vector(speed))
    }),
    ("add_volume", 4, |w, v| w.add_volume(v.actor(w), v.volume()).map(drop)),
    ("remove_volume", 2, |w, v| w.remove_volume(v.volume_id(w))),
    ("set_enabled", 5, |w, v| w.set_enabled(v.volume_id(w), v.dice.chance(0.6))),
    ("set_groups", 3, |w, v| w.set_groups(v.volume_id(w), v.groups())),
    ("set_shape", 6, |w, v| w.set_shape(v.volume_id(w), v.shape())),
    ("set_tree", 2, |w, v| w.set_tree(v.volume_id(w), &v.tree(), None)),
    ("set_offset", 3, |w, v| w.set_offset(v.volume_id(w), place(v, 1.0))),
    ("set_swept", 2, |w, v| w.set_swept(v.volume_id(w), v.dice.chance(0.5))),
    ("restart", 3, |w, v| w.restart(v.volume_id(w), place(v, 2.5))),
    ("restart_here", 3, |w, v| w.restart_here(v.volume_id(w))),
    ("pose_node", 6, |w, v| {
        let (volume, node) = v.node(w);
        w.pose_node(volume, node, place(v, 1.0))
    }),
    ("pose_tree", 3, |w, v| {
        let (volume, _) = v.node(w);
        let nodes = w.tree(volume).map_or(1, |tree| tree.nodes().len()) + usize::from(v.dice.chance(0.05));
        w.pose_tree(volume, &(0..nodes).map(|_| v.pose(1.0)).collect::<Vec<_>>())
    }),
    ("teleport_tree", 2, |w, v| {
        let (volume, _) = v.node(w);
        w.teleport_tree(
            volume,
            &(0..w.tree(volume).map_or(1, |it| it.nodes().len())).map(|_| v.pose(1.0)).collect::<Vec<_>>(),
        )
    }),
    ("pose_scaled_tree", 2, |w, v| {
        let (volume, _) = v.node(w);
        let nodes = 0..w.tree(volume).map_or(1, |tree| tree.nodes().len());
        let (poses, sizes): (Vec<_>, Vec<_>) = nodes.map(|_| (v.pose(1.0), size(v))).unzip();
        w.pose_scaled_tree(volume, &poses, &sizes)
    }),
    ("play", 6, |w, v| {
        let (volume, _) = v.node(w);
        let clip = clip(w, volume, v)?;
        let playback = Playback::from(&clip).speed(v.dice.between(-0.1, 4.0)).starting_at(v.dice.between(0.0, 0.05));
        w.play(volume, playback.after(v.pick(&[0.0, 0.0, 0.01])).fading_in(v.pick(&[0.0, 0.0, 0.05, 0.3])))
    }),
    ("set_root_motion", 2, |w, v| {
        let stopped = RootMotion::StoppedBy { walls: v.groups(), radius: v.dice.between(-0.01, 0.5) * v.scale() };
        w.set_root_motion(v.node(w).0, v.pick(&[stopped, stopped, RootMotion::Carries, RootMotion::Reported]))
    }),
    ("attach_loosely", 2, |w, v| {
        let (volume, node) = v.node(w);
        w.attach_loosely(v.actor(w), volume, node, place(v, 1.0))
    }),
    ("prepare a move of a clip", 4, |w, v| {
        let (mut combat, (volume, _), dt) = (Combat::new(w), v.node(w), v.dt());
        let slash =
            Move::of(&clip(w, volume, v)?).window(v.dice.between(0.0, 0.02)..0.05, v.actor(w), Attack::new(1.0));
        combat.play(w, w.actor_of(volume).unwrap_or(v.actor(w)), &slash, v.dice.size(0.1, 10.0))?;
        combat.prepare(w, dt, |_, _| {})
    }),
    ("start an attack", 3, |w, v| Combat::new(w).start_attack(w, v.actor(w), Attack::new(1.0))),
    ("set_scale", 2, |w, v| w.set_scale(v.node(w).0, v.dice.between(-0.1, 2.0) * v.scale())),
    ("set_limb_enabled", 1, |w, v| {
        let (volume, node) = v.node(w);
        w.set_limb_enabled(volume, node, v.dice.chance(0.6))
    }),
    ("prepare a move", 6, |w, v| {
        let (mut combat, opens, dt) = (Combat::new(w), v.dice.between(0.0, 0.02), v.dt());
        let slash = Move::new(1.0).window(opens..opens + v.dice.size(1e-4, 0.1), v.actor(w), Attack::new(1.0));
        combat.play(w, w.actor_of(v.node(w).0).unwrap_or(v.actor(w)), &slash, v.dice.size(0.1, 10.0))?;
        let volumes = w.actors().flat_map(|actor| w.volumes(actor));
        let nodes: Vec<_> = volumes.filter_map(|volume| Some((volume, w.tree(volume)?.nodes().len()))).collect();
        let count = |volume: VolumeId| nodes.iter().find(|it| it.0 == volume).map_or(0, |it| it.1);
        combat.prepare(w, dt, |cue, poses| poses.extend((0..count(cue.volume)).map(|_| v.pose(1.0))))
    }),
    ("set_part_enabled", 2, |w, v| {
        let (volume, node) = v.node(w);
        w.set_part_enabled(volume, node, v.dice.chance(0.5))
    }),
    ("a table", 5, |w, v| {
        let tables: [fn(&mut HitWorld, Groups, Groups); 6] = [
            |w, a, b| w.report(a, b),
            |w, a, b| w.report(a, b),
            |w, a, b| w.report_contacts(a, b),
            |w, a, b| w.unreport(a, b),
            |w, a, b| w.pass_through(a, b),
            |w, a, b| w.block(a, b),
        ];
        v.pick(&tables)(w, v.groups(), v.groups());
        Ok(())
    }),
    ("set_skin", 1, |w, v| w.set_skin(v.dice.between(-0.01, 0.2) * v.scale())),
    ("set_gravity", 1, |w, v| w.set_gravity(v.vector(10.0))),
    ("a query", 3, |w, v| {
        let query = match v.dice.0.u8(..3) {
            0 => Query::ray(v.vector(4.0), v.vector(1.0), 20.0 * v.scale(), v.groups()),
            1 => Query::shape(v.shape(), v.pose(2.5), v.groups()),
            _ => Query::shape(v.shape(), v.pose(2.5), v.groups()).moving_to(place(v, 2.5)),
        };
        let hits = w.query(&query)?;
        let brief = |hit: &hitmask::QueryHit| (hit.side.volume(), hit.fraction.to_bits());
        assert_eq!(w.search(&query).nearest()?.as_ref().map(brief), hits.first().map(brief));
        assert_eq!(w.search(&query).any()?, !hits.is_empty());
        Ok(())
    }),
    ("explain", 1, |w, v| w.explain(v.actor(w), v.actor(w)).map(drop)),
];
