//! Touches, contacts, sweeps and rays of every pair of 2D shapes, against brute force. Half the cases are in metres,
//! and half in pixels at the far end of a level that is 100,000 wide. `FLAT_CASES` asks for a longer run.

use fastrand::Rng;
use hitmask::prelude::*;
use hitmask::rapier3d::glamx::DVec2;
use hitmask::{Contact, Facing, Pose2, Query, Shape};

use crate::brute_force::{Figure, between, direction};
use crate::{DT, HIT, HURT, arena, asked};

/// Where the shapes are, how large, and by how much an answer may be out.
#[derive(Clone, Copy)]
struct Scale {
    centre: DVec2,
    size: f64,
    tolerance: f64,
}

const METRES: Scale = Scale { centre: DVec2::ZERO, size: 1.0, tolerance: 2e-4 };
const PIXELS: Scale = Scale { centre: DVec2::new(100_000.0, 300.0), size: 40.0, tolerance: 0.05 };

/// A shape that goes from one position and angle to another in a step.
#[derive(Debug)]
struct Mover {
    figure: Figure,
    shape: Shape,
    ends: [(DVec2, f64); 2],
    faces_left: bool,
}

impl Mover {
    fn random(rng: &mut Rng, Scale { centre, size, .. }: Scale, travel: f64) -> Self {
        let (figure, shape) = Figure::random(rng, size);
        let (middle, way) = (centre + direction(rng) * between(rng, 0.0, 1.3 * size), direction(rng) * travel * size);
        let angle = if rng.bool() { 0.0 } else { between(rng, -3.1, 3.1) };
        let turn = if travel == 0.0 || rng.bool() { 0.0 } else { between(rng, -1.5, 1.5) };
        let ends =
            [(middle - way, angle), (middle + way, angle + turn)].map(|(at, angle)| (at.as_vec2().as_dvec2(), angle));
        Self { figure, shape, ends, faces_left: rng.bool() }
    }

    fn at(&self, fraction: f64) -> Figure {
        let [(from, first), (to, last)] = self.ends;
        self.figure.placed(from.lerp(to, fraction), first + (last - first) * fraction, self.faces_left)
    }

    fn spawn(&self, world: &mut HitWorld, volume: impl Fn(Shape) -> Volume) -> ActorId {
        let [start, end] = self.ends.map(|(at, angle)| Pose2::new(at.as_vec2(), angle as f32));
        let actor = world.spawn(Actor::kinematic().at(start).volume(volume(self.shape.clone()))).unwrap();
        world.set_facing(actor, if self.faces_left { Facing::Left } else { Facing::Right }).unwrap();
        world.move_to(actor, end).unwrap();
        actor
    }
}

/// Runs a check on many seeds, and gives how many of them it says were hits.
fn hits_among_cases(check: impl Fn(&mut Rng, Scale, u64) -> bool) -> f64 {
    let count = asked("FLAT_CASES").unwrap_or(3000);
    let hits =
        (0..count).filter(|&seed| check(&mut Rng::with_seed(seed), if seed % 2 == 0 { METRES } else { PIXELS }, seed));
    hits.count() as f64 / count as f64
}

/// Its point and its normal, once they are known to be in the plane.
#[track_caller]
fn in_plane(contact: Contact, seed: u64) -> [DVec2; 2] {
    assert!(contact.point.z == 0.0 && contact.normal.z == 0.0 && contact.normal.is_normalized(), "{seed}: {contact:?}");
    [contact.point, contact.normal].map(|it| it.truncate().as_dvec2())
}

#[test]
fn two_shapes_touch_if_they_overlap_and_convex_ones_part_soonest_along_their_normal() {
    let share = hits_among_cases(|rng, scale @ Scale { tolerance, .. }, seed| {
        let (mut world, [a, b]) = (arena(), [(); 2].map(|()| Mover::random(rng, scale, 0.0)));
        let actor = a.spawn(&mut world, |shape| Volume::new(shape, HIT));
        b.spawn(&mut world, |shape| Volume::new(shape, HURT));
        world.step(DT).unwrap();
        let (mine, theirs) = (a.at(1.0), b.at(1.0));
        let Some(contact) = world.touches(actor).next().map(|touch| touch.contact().unwrap()) else {
            assert!(!mine.surely_overlaps(&theirs, tolerance), "{seed}: a missed touch of {a:?} and {b:?}");
            return false;
        };
        assert!(mine.gap_to(&theirs) < tolerance, "{seed}: a phantom touch of {a:?} and {b:?}");
        let ([point, normal], depth) = (in_plane(contact, seed), f64::from(contact.depth));
        let point = Figure::line(vec![point; 2]);
        assert!(point.gap_to(&mine).max(point.gap_to(&theirs)) < tolerance, "{seed}: {contact:?} is not in both");
        if mine.is_convex && theirs.is_convex {
            assert!(mine.shifted(normal * (depth + tolerance)).gap_to(&theirs) > 0.0, "{seed}: {contact:?}");
            let sooner = |_| mine.shifted(direction(rng) * (depth - tolerance).max(0.0)).gap_to(&theirs) > tolerance;
            assert!(!(0..64).any(sooner), "{seed}: there is a shorter way out than {contact:?}");
        }
        true
    });
    assert!((0.3..0.8).contains(&share), "{share}");
}

#[test]
fn a_sweep_of_two_moving_and_turning_shapes_finds_their_first_touch() {
    let share = hits_among_cases(|rng, scale @ Scale { tolerance, .. }, seed| {
        let (mut world, travel) = (arena(), if rng.bool() { 0.0 } else { 2.0 });
        let [a, b] = [4.0, travel].map(|travel| Mover::random(rng, scale, travel));
        let actor = a.spawn(&mut world, |shape| Volume::new(shape, HIT).swept());
        b.spawn(&mut world, |shape| Volume::new(shape, HURT));
        world.step(DT).unwrap();
        let found = world.events().iter().find_map(|event| event.found()?.seen_by(actor));
        let first = found.map_or(1.0, |it| f64::from(it.touch().fraction()));
        let mut earlier = (0..100).map(|place| f64::from(place) / 100.0).take_while(|&time| time < first);
        let missed = earlier.find(|&time| a.at(time).surely_overlaps(&b.at(time), tolerance));
        assert_eq!(missed, None, "{seed}: found at {first} by {a:?} and {b:?}");
        if let Some(touch) = found {
            assert!(a.at(first).gap_to(&b.at(first)) < tolerance, "{seed}: a phantom touch at {first}");
            in_plane(touch.contact().unwrap(), seed);
        }
        found.is_some()
    });
    assert!((0.3..0.9).contains(&share), "{share}");
}

#[test]
fn a_ray_ends_where_it_first_meets_a_shape_with_a_normal_that_leads_out_of_it() {
    let share = hits_among_cases(|rng, scale @ Scale { centre, size, tolerance }, seed| {
        let (mut world, target) = (arena(), Mover::random(rng, scale, 0.0));
        target.spawn(&mut world, |shape| Volume::new(shape, HURT));
        let origin = (centre + direction(rng) * between(rng, 0.0, 4.0 * size)).as_vec2();
        let aim = (target.ends[0].0 + direction(rng) * between(rng, 0.0, 1.5 * size)).as_vec2() - origin;
        let hit = world.search(&Query::ray(origin, aim, 9.0 * size as f32, HURT)).nearest().unwrap();
        let (figure, along) =
            (target.at(1.0), |distance: f64| origin.as_dvec2() + aim.as_dvec2().normalize() * distance);
        let reached = hit.as_ref().map_or(9.0 * size, |hit| hit.distance.into());
        let is_late = reached > tolerance
            && Figure::line(vec![along(0.0), along(reached - tolerance)]).surely_overlaps(&figure, tolerance);
        assert!(!is_late, "{seed}: {hit:?} on {target:?}");
        let Some(hit) = hit else { return false };
        let [_, normal] = in_plane(hit.contact, seed);
        let gap_at = |point: DVec2| Figure::line(vec![point; 2]).gap_to(&figure);
        assert!(gap_at(along(reached)) < tolerance, "{seed}: {hit:?} is off {target:?}");
        if reached > 0.0 && figure.is_convex {
            assert!((gap_at(along(reached) + normal * size) - size).abs() < tolerance, "{seed}: {hit:?} on {target:?}");
        }
        assert!(reached == 0.0 || normal.dot(aim.as_dvec2()) <= 0.0, "{seed}: {hit:?}");
        true
    });
    assert!((0.3..0.9).contains(&share), "{share}");
}
