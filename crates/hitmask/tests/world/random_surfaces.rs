//! Rays, casts and contacts on random meshes, hulls and heightfields, against a look at every triangle.

use hitmask::prelude::*;
use hitmask::rapier3d::glamx::DVec3;
use hitmask::rapier3d::parry::shape::HeightFieldCellStatus;
use hitmask::rapier3d::parry::utils::Array2;
use hitmask::rapier3d::prelude::{HeightField, SharedShape};
use hitmask::{Query, QueryHit, Shape};
use proptest::prelude::*;

use crate::support::*;

type Triangle = [DVec3; 3];

/// One shape in a world, and its triangles in the world's frame, by their numbers.
struct Level {
    world: HitWorld,
    triangles: Vec<(u32, Triangle)>,
    /// Whether the triangles enclose it. They then face outward.
    is_filled: bool,
    is_hull: bool,
    centre: Vec3,
}

/// Every triple of points that has all the others behind it.
fn hull_faces(points: &[Vec3]) -> Vec<[u32; 3]> {
    let count = points.len() as u32;
    let triples = (0..count).flat_map(|a| (a + 1..count).flat_map(move |b| (a + 1..count).map(move |c| [a, b, c])));
    let is_face = |triple: &[u32; 3]| {
        let [a, b, c] = triple.map(|corner| points[corner as usize].as_dvec3());
        b != c && points.iter().all(|point| (point.as_dvec3() - a).dot((b - a).cross(c - a)) <= 1e-9)
    };
    triples.filter(is_face).collect()
}

fn level(dice: &mut Dice) -> Level {
    let (kind, pose) = (dice.0.u8(..5), dice.pose(30.0));
    let numbered = |vertices: &[Vec3], triangles: &[[u32; 3]]| -> Vec<_> {
        (0..).zip(triangles.iter().map(|triangle| triangle.map(|corner| vertices[corner as usize]))).collect()
    };
    let (shape, triangles) = match kind {
        0 => {
            let (vertices, triangles) = grid(7, |_, _| dice.between(-1.0, 1.0));
            (Shape::mesh(vertices.clone(), triangles.clone()), numbered(&vertices, &triangles))
        }
        1 => {
            let vertices: Vec<Vec3> = (0..30).map(|_| dice.vector(3.0)).collect();
            let triangles: Vec<_> = (0..10).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
            (Shape::mesh(vertices.clone(), triangles.clone()), numbered(&vertices, &triangles))
        }
        2 => {
            let heights: Vec<f32> = (0..54).map(|_| dice.between(-1.0, 1.0)).collect();
            let scale = Vec3::new(7.0, 1.5, 5.0) * dice.vector(1.0).signum();
            let mut field = HeightField::new(Array2::from_fn(6, 9, |row, column| heights[row * 9 + column]), scale);
            for _ in 0..8 {
                let status = HeightFieldCellStatus::from_bits_truncate(dice.0.u8(..8));
                field.set_cell_status(dice.0.usize(..5), dice.0.usize(..8), status);
            }
            let triangles = (0..80).filter_map(|id| Some((id, *field.triangle_at_id(id)?.vertices()))).collect();
            (SharedShape::new(field).into(), triangles)
        }
        3 => {
            let points: Vec<Vec3> = (0..dice.0.u8(4..14)).map(|_| dice.vector(3.0)).collect();
            (Shape::convex_hull(&points), numbered(&points, &hull_faces(&points)))
        }
        _ => {
            // A star: the hull of points on a sphere, with each then moved in or out.
            let mut points: Vec<Vec3> = (0..24).map(|_| dice.vector(1.0).normalize()).collect();
            points.extend(
                Vec3::AXES.iter().flat_map(|&axis| [axis, -axis]).map(|axis| (axis + dice.vector(0.1)).normalize()),
            );
            let triangles = hull_faces(&points);
            points.iter_mut().for_each(|point| *point *= dice.between(1.0, 4.0));
            (Shape::filled_mesh(points.clone(), triangles.clone()), numbered(&points, &triangles))
        }
    };
    let mut world = HitWorld::inline();
    world.spawn(Actor::fixed().at(pose).volume(Volume::new(shape, WALL))).unwrap();
    world.step(0.0).unwrap();
    let placed = |corner: Vec3| pose.rotation.as_dquat() * corner.as_dvec3() + pose.translation.as_dvec3();
    let triangles = triangles.into_iter().map(|(number, corners)| (number, corners.map(placed))).collect();
    Level { world, triangles, is_filled: kind >= 3, is_hull: kind == 3, centre: pose.translation }
}

fn normal_of([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize()
}

fn edges([a, b, c]: Triangle) -> [(DVec3, DVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

/// How far inside the triangle's edges a point of its plane is.
fn inset(triangle: Triangle, point: DVec3) -> f64 {
    let inward = |(from, to): (DVec3, DVec3)| normal_of(triangle).cross(to - from).normalize().dot(point - from);
    edges(triangle).map(inward).into_iter().fold(f64::MAX, f64::min)
}

fn nearest_on(triangle: Triangle, point: DVec3) -> DVec3 {
    let below = point - normal_of(triangle) * normal_of(triangle).dot(point - triangle[0]);
    let on_edge = |(from, to): (DVec3, DVec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    };
    let candidates = edges(triangle).map(on_edge).into_iter().chain((inset(triangle, below) >= 0.0).then_some(below));
    candidates.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap()
}

impl Level {
    fn nearest(&self, query: Query) -> Option<QueryHit> {
        self.world.search(&query).nearest().unwrap()
    }

    /// By the solid angle that the triangles fill.
    fn contains(&self, point: DVec3) -> bool {
        let angle = |(_, triangle): &(u32, Triangle)| {
            let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
            2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.is_filled && self.triangles.iter().map(angle).sum::<f64>() > 6.0
    }

    /// The distance to the surface, negative inside, and the direction in which it grows.
    fn distance(&self, point: DVec3) -> (f64, DVec3) {
        let offsets = self.triangles.iter().map(|&(_, triangle)| point - nearest_on(triangle, point));
        let offset = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
        let sign = if self.contains(point) { -1.0 } else { 1.0 };
        (offset.length() * sign, offset.normalize() * sign)
    }

    fn check_ray(&self, origin: Vec3, direction: Vec3) {
        let hit = self.nearest(Query::ray(origin, direction, 30.0, WALL));
        let (from, way) = (origin.as_dvec3(), direction.as_dvec3().normalize());
        if self.contains(from) {
            return assert_eq!(hit.unwrap().distance, 0.0);
        }
        let crossings = self.triangles.iter().map(|&(number, triangle)| {
            let distance = normal_of(triangle).dot(triangle[0] - from) / normal_of(triangle).dot(way);
            (distance, inset(triangle, from + way * distance), number, normal_of(triangle))
        });
        let first = crossings.filter(|it| it.0 >= 0.0 && it.1 > -1e-4).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((distance, inset, number, normal)) = first else { return assert_eq!(hit, None) };
        // On an edge, either face is right.
        if inset > 1e-4 {
            let (hit, facing) = (hit.unwrap(), -normal.dot(way));
            assert!((f64::from(hit.distance) - distance).abs() * facing.abs() < 3e-5, "{hit:?}, not {distance}");
            assert!(hit.contact.normal.as_dvec3().dot(normal * facing.signum()) > 0.9995, "{hit:?}, not {normal}");
            assert_eq!(hit.contact.triangle(), (!self.is_hull).then_some(number));
        }
    }

    /// Checks that the normal is one in which the ball is as deep as it is, and that it is the nearest piece's.
    fn check_contact(&self, hit: &QueryHit, centre: DVec3) {
        let (distance, outward) = self.distance(centre);
        let normal = hit.contact.normal.as_dvec3();
        // Two pieces may be about as near.
        let is_as_near = self.distance(centre - normal * distance).0.abs() < 2e-4 && distance.abs() > 0.01;
        assert!(normal.dot(outward) > 0.999 || is_as_near || distance.abs() < 1e-3, "{hit:?}, not {outward}");
    }

    fn check_ball(&self, centre: Vec3, radius: f32) {
        let depth = f64::from(radius) - self.distance(centre.as_dvec3()).0;
        match self.nearest(Query::shape(Shape::sphere(radius), centre, WALL)) {
            None => assert!(depth < 1e-4, "missed at a depth of {depth}"),
            Some(hit) => {
                assert!((f64::from(hit.contact.depth) - depth).abs() < 1e-4, "{hit:?}, not {depth}");
                self.check_contact(&hit, centre.as_dvec3());
            }
        }
    }

    fn check_cast(&self, from: Vec3, to: Vec3, radius: f32) {
        let hit = self.nearest(Query::shape(Shape::sphere(radius), from, WALL).moving_to(to));
        let (length, at) = (f64::from(from.distance(to)), |share: f64| from.as_dvec3().lerp(to.as_dvec3(), share));
        let gap = |share: f64| self.distance(at(share)).0 - f64::from(radius);
        let (mut share, end) = (0.0, hit.as_ref().map_or(1.0, |hit| f64::from(hit.fraction)));
        while share < end {
            assert!(gap(share) > -1e-4, "it passes through at {share}: {hit:?}");
            share += gap(share).max(1e-3) / length;
        }
        if let Some(hit) = hit.filter(|hit| hit.fraction > 0.0) {
            assert!((0.0..2e-4).contains(&gap(end)), "it stops {} m away: {hit:?}", gap(end));
            // In a graze the ball touches a little further on than where it stops.
            let touching = (hit.contact.point + hit.contact.normal * radius).as_dvec3();
            let on_path = at((touching - at(0.0)).dot(at(1.0) - at(0.0)) / (length * length));
            assert!(touching.distance(on_path) < 1e-4, "{hit:?} is off the path");
            self.check_contact(&hit, on_path);
        }
    }

    /// A box in a hull is as deep as along the best of all separating axes.
    fn check_box_in_hull(&self, pose: Pose3, half: Vec3) {
        let axes = Vec3::AXES.map(|axis| (pose.rotation * axis).as_dvec3());
        let depth_along = |normal: DVec3| {
            let top =
                self.triangles.iter().flat_map(|it| it.1).map(|corner| corner.dot(normal)).fold(f64::MIN, f64::max);
            let reach = DVec3::from(axes.map(|axis| axis.dot(normal).abs())).dot(half.as_dvec3());
            top - pose.translation.as_dvec3().dot(normal) + reach
        };
        let crosses =
            self.triangles.iter().flat_map(|it| edges(it.1)).flat_map(|(a, b)| axes.map(|axis| axis.cross(b - a)));
        let normals = crosses.chain(axes).chain(self.triangles.iter().map(|it| normal_of(it.1)));
        let least = normals.flat_map(|it| [it, -it]).map(|it| depth_along(it.normalize())).fold(f64::MAX, f64::min);
        match self.nearest(Query::shape(Shape::cuboid(half), pose, WALL)) {
            None => assert!(least < 1e-4, "missed at a depth of {least}"),
            Some(QueryHit { contact, .. }) => {
                for depth in [f64::from(contact.depth), depth_along(contact.normal.as_dvec3())] {
                    assert!((depth - least).abs() < 1e-4, "{contact:?}, not {least}");
                }
            }
        }
    }
}

/// Rapier's round and curved shapes, whose rays are checked against a point that is swept.
fn curved(dice: &mut Dice) -> Shape {
    let [a, b, c] = [(); 3].map(|()| dice.between(0.2, 2.0));
    match dice.0.u8(..7) {
        0 => SharedShape::cylinder(a, b).into(),
        1 => SharedShape::cone(a, b).into(),
        2 => SharedShape::round_cone(a, b, c).into(),
        3 => SharedShape::capsule(dice.vector(1.0), dice.vector(1.0), c).into(),
        4 => SharedShape::voxels_from_points(Vec3::new(a, b, c), &[(); 20].map(|()| dice.vector(3.0))).into(),
        _ => dice.shape(0.2, 2.0),
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn rays_casts_and_contacts_agree_with_every_triangle(seed: u64) {
        let mut dice = Dice::new(seed);
        let level = level(&mut dice);
        for _ in 0..20 {
            let (far, near) = (level.centre + dice.vector(7.0), level.centre + dice.vector(3.0));
            level.check_ray(far, near - far);
            level.check_ball(near, dice.size(0.05, 2.0));
            level.check_cast(far, near, dice.size(0.02, 1.0));
            if level.is_hull {
                level.check_box_in_hull(Pose3::from_parts(near, dice.rotation()), dice.vector(1.0).abs() + 0.05);
            }
        }
    }

    #[test]
    fn a_sweep_meets_a_turning_mesh_when_it_meets_the_first_of_its_triangles(seed: u64) {
        let mut dice = Dice::new(seed);
        let (vertices, triangles) = grid(4, |_, _| dice.between(-1.0, 1.0));
        let (blade, poses) = (dice.bounded_shape(0.02, 1.5), [(); 4].map(|()| dice.pose(3.0)));
        let first_touch = |shapes: Vec<Shape>| {
            let mut world = arena();
            let target = shapes.into_iter().map(|shape| Volume::new(shape, ENEMY)).fold(Actor::kinematic(), Actor::volume);
            let sword = Actor::kinematic().volume(Volume::new(blade.clone(), ATTACK).swept());
            for (actor, [from, to]) in [(target, [poses[0], poses[1]]), (sword, [poses[2], poses[3]])] {
                let actor = world.spawn(actor.at(from)).unwrap();
                world.move_to(actor, to).unwrap();
            }
            world.step(DT).unwrap();
            world.events().iter().filter_map(|event| Some(event.found()?.fraction())).reduce(f32::min)
        };
        let alone = triangles.iter().map(|it| it.map(|corner| vertices[corner as usize]));
        let apart = first_touch(alone.map(|[a, b, c]| SharedShape::triangle(a, b, c).into()).collect());
        let whole = first_touch(vec![Shape::mesh(vertices, triangles)]);
        prop_assert!((whole.unwrap_or(2.0) - apart.unwrap_or(2.0)).abs() < 1e-3, "{whole:?}, not {apart:?}");
    }

    #[test]
    fn a_ray_meets_a_curved_shape_where_a_swept_point_does(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), HitWorld::inline());
        world.spawn(Actor::fixed().at(dice.pose(1.0)).volume(Volume::new(curved(&mut dice), WALL))).unwrap();
        for _ in 0..20 {
            let (from, to) = (dice.vector(6.0), dice.vector(2.0));
            let ray = world.query(&Query::ray(from, to - from, from.distance(to), WALL)).unwrap();
            let gap_at = |point: Vec3| {
                let probe = |radius| world.search(&Query::shape(Shape::sphere(radius), point, WALL)).nearest().unwrap();
                probe(0.01).map(|hit| (0.01 - hit.contact.depth, hit.contact.normal))
            };
            let swept = world.query(&Query::shape(Shape::sphere(0.0), from, WALL).moving_to(to)).unwrap();
            prop_assert!(swept.len() <= ray.len(), "{swept:?}");
            if let Some(hit) = ray.first().filter(|hit| hit.distance > 0.0) {
                prop_assert!(gap_at(hit.contact.point).unwrap().0.abs() < 1e-4, "{hit:?}");
                let (gap, normal) = gap_at(hit.contact.point + hit.contact.normal * 5e-4).unwrap();
                prop_assert!(gap < 4e-4 || normal.dot(hit.contact.normal) > 0.999, "{hit:?}, not {normal}");
                prop_assert!(swept.first().is_none_or(|it| (it.distance - hit.distance).abs() < 0.03), "{hit:?} {swept:?}");
            }
        }
    }
}
