//! The cost of finding touches and hits, for shapes and motions that fit an index badly.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::hint::black_box;

use hitmask::rapier3d::prelude::Ray;
use hitmask::{Actor, Groups, Pose3, Quat, Query, Shape, Vec3, Volume};

use super::Limit::{NoAllocation, Ratio};
use super::stage::{self, Crowd};
use super::{Case, Cost};
use crate::Result;
use crate::scene::{DT, RED, ZONE};
use crate::workloads::walk::{Field, direction, in_cube, seeded};

const DIAGONAL: Vec3 = Vec3::new(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);

pub fn cases() -> Vec<Case> {
    let headings = ["along an axis", "diagonal"];
    vec![
        Case::variants(
            "growth-diagonal-sweeps",
            100_000,
            headings,
            |count, it| bullets(count, heading(it), 1e3),
            Ratio(5.0),
        ),
        Case::linear("growth-long-sweeps", 100, "m", |metres| bullets(metres.min(100) * 1000, DIAGONAL, metres as f32)),
        Case::variants("growth-endless-sweeps", 10_000, ["1 km", "1,000 km"], endless_bullets, Ratio(5.0)),
        Case::variants(
            "growth-moving-beams",
            100_000,
            headings,
            |count, it| beams(count, heading(it), true),
            Ratio(5.0),
        ),
        Case::variants(
            "growth-resting-beams",
            20_000,
            headings,
            |count, it| beams(count, heading(it), false),
            Ratio(5.0),
        ),
        Case::variants("growth-kinds", 10_000, ["48 kinds of volume", "50 kinds of volume"], kinds, Ratio(4.0)),
        Case::variants("growth-spins", 100, ["1 turn a step", "1,000 turns a step"], spins, Ratio(10.0)),
        Case::variants("growth-stray", 30_000, ["none strayed", "one was 100 km away"], stray, Ratio(1.5)),
        Case::variants("growth-unions", 1000, ["spheres", "unions"], unions, NoAllocation),
        Case::linear("growth-look-and-move", 300, "actors", looking_and_moving),
        Case::variants("growth-mesh-rays", 50_000, ["rapier's rays", "hitmask's rays"], mesh_rays, Ratio(5.0)),
    ]
}

fn heading(is_diagonal: bool) -> Vec3 {
    if is_diagonal { DIAGONAL } else { Vec3::X }
}

/// A step in which 100 swept bullets each fly this far, through the middle of a crowd.
fn bullets(count: usize, way: Vec3, metres: f32) -> Result<Cost> {
    let mut crowd = Crowd::new(count)?;
    for _ in 0..100 {
        let bullet = Actor::kinematic().at(crowd.inner_point() - way * metres / 2.0).velocity(way * metres / DT);
        crowd.world.spawn(bullet.volume(Volume::sphere(0.02, ZONE).swept()))?;
    }
    Cost::of(|| crowd.world.step(DT))
}

/// Either length crosses the whole crowd, so the rest of the flight is through empty space.
fn endless_bullets(count: usize, is_endless: bool) -> Result<Cost> {
    bullets(count, DIAGONAL, if is_endless { 1e6 } else { 1e3 })
}

/// 100 thin beams, capsules and boxes, about as long as the crowd is wide. Either they move or the crowd does.
fn beams(count: usize, way: Vec3, beams_move: bool) -> Result<Cost> {
    let mut crowd = Crowd::new(count)?;
    let half_length = crowd.field.half_side * 0.8;
    let shapes = [Shape::capsule(half_length, 0.05), Shape::cuboid(Vec3::new(0.05, half_length, 0.05))];
    for shape in shapes.iter().cycle().take(100) {
        let beam = if beams_move { Actor::kinematic().velocity(way.cross(Vec3::Y)) } else { Actor::fixed() };
        let pose = Pose3::from_parts(crowd.inner_point(), Quat::from_rotation_arc(Vec3::Y, way));
        crowd.world.spawn(beam.at(pose).volume(Volume::new(shape.clone(), ZONE)))?;
    }
    if !beams_move {
        crowd.start_walking()?;
    }
    crowd.world.step(DT)?;
    Cost::of(|| stage::steps(&mut crowd.world, 3))
}

/// A dense swarm that is not reported with itself, in a world whose far-off props are of 12 groups and 4 sizes.
fn kinds(count: usize, more: bool) -> Result<Cost> {
    let (mut world, mut rng) = (stage::world(), seeded());
    for prop in 0..if more { 48 } else { 46 } {
        let [group, partner] = [8, 24].map(|first| Groups::from_bits_retain(1 << (first + prop % 12)));
        world.report(group, partner);
        let volume = Volume::sphere([0.1, 0.5, 3.0, 20.0][prop / 12], group);
        world.spawn(Actor::fixed().at(Vec3::Y * 5000.0).volume(volume))?;
    }
    for index in 0..count {
        let volume = Volume::sphere(0.3, if index % 1000 == 0 { RED } else { ZONE });
        world.spawn(Actor::kinematic().at(in_cube(&mut rng, 10.0).with_y(0.0)).velocity(Vec3::X).volume(volume))?;
    }
    world.step(DT)?;
    Cost::of(|| stage::steps(&mut world, 5))
}

/// Swept rotors, each with one post a centimetre beyond its tips and one a centimetre above its plane.
fn spins(count: usize, is_fast: bool) -> Result<Cost> {
    let (mut world, mut rotors) = (stage::world(), Vec::new());
    for hub in (0..count).map(|index| Vec3::X * 10.0 * index as f32) {
        let blade = Volume::capsule(1.0, 0.05, ZONE).swept();
        rotors.push((world.spawn(Actor::kinematic().at(hub).volume(blade))?, hub));
        for post in [Vec3::X * 1.16, Vec3::new(0.5, 0.0, 0.16)] {
            world.spawn(Actor::fixed().at(hub + post).volume(Volume::sphere(0.1, RED)))?;
        }
    }
    world.step(DT)?;
    let turn = Vec3::Z * TAU * if is_fast { 1000.0 } else { 1.0 };
    rotors.into_iter().try_for_each(|(rotor, hub)| world.spin_to(rotor, hub, turn))?;
    Cost::of(|| world.step(DT))
}

/// Tall pillars drift over a level crowd, some steps after one of the crowd has been away and come back.
fn stray(count: usize, goes_far: bool) -> Result<Cost> {
    let Crowd { mut world, actors, field, mut rng } = Crowd::new(count)?;
    for _ in 0..count.div_ceil(10) {
        let pillar = Actor::kinematic().at(field.point(&mut rng)).velocity(Vec3::Z);
        world.spawn(pillar.volume(Volume::capsule(50.0, 1.0, ZONE)))?;
    }
    let away = if goes_far { Vec3::ONE.normalize() * 1e5 } else { Vec3::ZERO };
    for place in [away, -away, Vec3::ZERO] {
        world.teleport(actors[0], place)?;
        stage::steps(&mut world, 5)?;
    }
    Cost::of(|| stage::steps(&mut world, 10))
}

/// Volumes, every other one swept, that sway to and fro on a capsule each, once the sizes of buffers have settled.
fn unions(count: usize, are_unions: bool) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    let (shapes, mut rng) = ([Shape::sphere(0.3), Shape::capsule(0.1, 0.2), Shape::cuboid(Vec3::splat(0.2))], seeded());
    // A union of many members has a tree of them, and one of a few has none.
    let volumes = [3, 12].map(|size| {
        let members =
            shapes.iter().cycle().take(size).map(|it| (Pose3::from_translation(in_cube(&mut rng, 0.3)), it.clone()));
        let volume = Volume::new(if are_unions { Shape::union(members) } else { Shape::sphere(0.6) }, ZONE);
        [volume.clone(), volume.swept()]
    });
    let mut movers = Vec::new();
    for (actor, volume) in actors.into_iter().zip(volumes.iter().flatten().cycle()) {
        let place = world.position(actor).ok_or("the crowd is gone")?;
        movers.push((world.spawn(Actor::kinematic().at(place).volume(volume.clone()))?, place));
    }
    let mut sway = || {
        [0.1, -0.1].into_iter().cycle().take(10).try_for_each(|shift: f32| {
            let pose = |place: Vec3| Pose3::from_parts(place + Vec3::X * shift, Quat::from_rotation_y(shift));
            movers.iter().try_for_each(|&(mover, place)| world.move_to(mover, pose(place)))?;
            world.step(DT)
        })
    };
    sway()?;
    Cost::of(sway)
}

/// Each actor casts one short ray and then moves, as a game's AI does.
fn looking_and_moving(count: usize) -> Result<Cost> {
    let Crowd { mut world, actors, .. } = Crowd::new(count)?;
    Cost::of(|| {
        actors.into_iter().try_for_each(|actor| {
            let place = world.position(actor).unwrap_or_default();
            black_box(world.query(&Query::ray(place, Vec3::X, 5.0, RED).ignoring(actor))?);
            world.move_to(actor, place + Vec3::X * 0.01)
        })
    })
}

/// 1,000 rays at a solid terrain: for all their hits by hitmask, or for the first by rapier.
fn mesh_rays(triangles: usize, by_hitmask: bool) -> Result<Cost> {
    let (mut world, mut rng, cells) = (stage::world(), seeded(), (triangles / 2).isqrt() as u32);
    let (row, half_side) = (cells + 1, cells as f32 * 1.5);
    let corner = |index: u32| {
        let [x, z] = [index % row, index / row].map(|cell| cell as f32 * 3.0 - half_side);
        Vec3::new(x, (x * 0.1).sin() + (z * 0.13).cos() - 2.0, z)
    };
    let faces = |first: u32| [[first, first + row, first + 1], [first + 1, first + row, first + row + 1]];
    let vertices: Vec<Vec3> = (0..row * row).map(corner).collect();
    let triangles: Vec<[u32; 3]> = (0..cells * cells).flat_map(|cell| faces(cell + cell / cells)).collect();
    world.spawn(Actor::fixed().volume(Volume::new(Shape::mesh(vertices, triangles), ZONE).solid()))?;
    world.step(DT)?;
    let field = Field { centre: Vec3::ZERO, half_side: half_side * 0.6 };
    let ray = |_| (field.point(&mut rng), direction(&mut rng).with_y(0.0).normalize_or(Vec3::X).with_y(-0.02));
    let rays: Vec<(Vec3, Vec3)> = (0..1000).map(ray).collect();
    Cost::of(|| {
        for (from, way) in rays {
            if by_hitmask {
                black_box(world.query(&Query::ray(from, way, 200.0, ZONE))?);
            } else {
                black_box(world.rapier().query_pipeline().cast_ray_and_get_normal(&Ray::new(from, way), 200.0, true));
            }
        }
        Ok(())
    })
}
