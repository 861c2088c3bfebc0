//! Points, normals and depths on meshes, hulls, heightfields and voxels, and zones with an inside.

use hitmask::prelude::*;
use hitmask::rapier3d::parry::utils::Array2;
use hitmask::rapier3d::prelude::SharedShape;
use hitmask::{Error, Event, Query, QueryHit, Shape};

use crate::support::*;

fn level(shape: impl Into<Shape>) -> HitWorld {
    let mut world = HitWorld::inline();
    world.report_contacts(ATTACK, WALL);
    world.spawn(Actor::fixed().volume(Volume::new(shape, WALL))).unwrap();
    world.step(0.0).unwrap();
    world
}

fn nearest(world: &HitWorld, query: Query) -> QueryHit {
    world.search(&query).nearest().unwrap().unwrap_or_else(|| panic!("{query:?} hits nothing"))
}

fn cube(half: f32) -> Shape {
    Shape::cuboid(Vec3::splat(half))
}

/// Four floors, each 8 m square with its top at zero, and with seams a metre apart.
fn floors() -> [HitWorld; 4] {
    let (vertices, triangles) = grid(8, |_, _| 0.0);
    let cells = || (0..64).map(|cell| Vec3::new((cell % 8) as f32 - 3.5, -0.5, (cell / 8) as f32 - 3.5));
    [
        level(Shape::mesh(vertices, triangles)),
        level(SharedShape::heightfield(Array2::from_fn(9, 9, |_, _| 0.0), Vec3::new(8.0, 1.0, 8.0))),
        level(SharedShape::voxels_from_points(Vec3::ONE, &cells().collect::<Vec<_>>())),
        level(Shape::union(cells().map(|at| (Pose3::from_translation(at), cube(0.5))))),
    ]
}

/// Points every half metre, so on the seams, on their corners and between them.
fn spots() -> impl Iterator<Item = Vec3> {
    (0..49).map(|spot| Vec3::new((spot % 7) as f32 - 3.0, 0.0, (spot / 7) as f32 - 3.0) / 2.0)
}

fn box_mesh(centre: Vec3, half: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let corner =
        |index: u32| centre + Vec3::from_array([1, 2, 4].map(|bit| if index & bit == 0 { -half } else { half }));
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    ((0..8).map(corner).collect(), quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

fn filled_box(centre: Vec3, half: f32) -> Shape {
    let (vertices, triangles) = box_mesh(centre, half);
    Shape::filled_mesh(vertices, triangles)
}

#[test]
fn no_seam_shows_to_a_ray() {
    for (floor, world) in floors().iter().enumerate() {
        for way in [[0.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, -1.0, 1.0], [0.0, -1.0, 2.0], [-40.0, -1.0, 0.0]] {
            for (spot, way) in spots().map(|spot| (spot, Vec3::from(way))) {
                let contact = nearest(world, Query::ray(spot - way * 2.0, way, 99.0, WALL)).contact;
                assert!(contact.normal.abs_diff_eq(Vec3::Y, 1e-5), "floor {floor} along {way}: {contact:?}");
                assert!(contact.point.abs_diff_eq(spot, 1e-4), "floor {floor} along {way}: {contact:?}");
            }
        }
    }
}

#[test]
fn no_seam_shows_to_a_shape_that_is_sunk_or_cast() {
    let (post, pillar) = (Shape::cuboid(Vec3::new(0.05, 0.5, 0.05)), SharedShape::cylinder(0.5, 0.1).into());
    for (floor, world) in floors().iter().enumerate() {
        for shape in [Shape::sphere(0.5), cube(0.5), Shape::capsule(0.4, 0.1), post.clone(), Shape::clone(&pillar)] {
            for spot in spots().flat_map(|spot| [spot, spot + Vec3::new(0.02, 0.0, 0.01)]) {
                for depth in [0.001, 0.3] {
                    let contact = nearest(world, Query::shape(shape.clone(), spot.with_y(0.5 - depth), WALL)).contact;
                    let is_true = contact.normal.y > 0.999 && (contact.depth - depth).abs() < 1e-3;
                    assert!(is_true, "floor {floor}, {shape:?} {depth} deep at {spot}: {contact:?}");
                }
                let way = Vec3::new(2.0, -1.0, 0.0);
                let cast = Query::shape(shape.clone(), spot.with_y(0.5) - way, WALL).moving_to(spot.with_y(0.5) + way);
                let hit = nearest(world, cast);
                assert!(hit.contact.normal.y > 0.999 && (hit.fraction - 0.5).abs() < 1e-4, "floor {floor}: {hit:?}");
            }
        }
    }
}

#[test]
fn a_blast_just_under_the_ground_has_its_normal_and_not_that_of_a_far_wall() {
    let ground = (0..400).map(|cell| Vec3::new((cell % 20) as f32 - 9.5, -0.5, (cell / 20) as f32 - 9.5));
    let cells: Vec<_> = ground.chain([Vec3::new(3.5, 0.5, 0.5), Vec3::new(3.5, -1.5, 0.5)]).collect();
    let world = level(SharedShape::voxels_from_points(Vec3::ONE, &cells));
    let contact = nearest(&world, Query::shape(Shape::sphere(6.0), Vec3::new(0.05, -0.2, 0.5), WALL)).contact;
    assert!(contact.normal == Vec3::Y && (contact.depth - 6.2).abs() < 1e-5, "{contact:?}");
}

#[test]
fn a_ray_near_an_edge_has_its_faces_normal_and_on_a_corner_one_of_theirs() {
    let (corners, triangles) = box_mesh(Vec3::ZERO, 1.0);
    for shape in [cube(1.0), Shape::convex_hull(&corners), Shape::mesh(corners, triangles)] {
        let world = level(shape);
        let normal = |at: Vec3, way: Vec3| nearest(&world, Query::ray(at - way * 3.0, way, 99.0, WALL)).contact.normal;
        for way in [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.2], [-1.0, -0.02, -0.3]] {
            assert!(normal(Vec3::new(0.999, 1.0, 0.3), way.into()).abs_diff_eq(Vec3::Y, 1e-5));
        }
        assert!(normal(Vec3::ONE, -Vec3::ONE).max_element() > 0.99999);
    }
}

#[test]
fn a_box_just_inside_a_pillar_or_a_cone_has_the_normal_of_least_penetration() {
    let slope = Vec3::new(2.0, 1.0, 0.0).normalize();
    for (shape, at, normal) in
        [(SharedShape::cylinder(1.0, 0.6), Vec3::X * 0.6, Vec3::X), (SharedShape::cone(1.0, 1.0), Vec3::X * 0.5, slope)]
    {
        let world = level(shape);
        for turn in [10.0, 30.0, 45.0, 80.0].map(|degrees| yaw(-degrees)) {
            let (at, normal) = (turn * at, turn * normal);
            let contact = nearest(&world, Query::shape(cube(0.4), at - normal * 0.005 + 0.4, WALL)).contact;
            assert!(contact.normal.dot(normal) > 0.999 && (contact.depth - 0.005).abs() < 2e-4, "{contact:?}");
        }
    }
}

#[test]
fn a_shape_that_is_moved_to_its_hit_is_free_to_leave() {
    for world in floors() {
        for shape in [cube(0.5), Shape::sphere(0.3), Shape::sphere(0.0)] {
            for way in [Vec3::NEG_Y, Vec3::new(1.0, -0.05, 0.3)] {
                let cast = |from: Vec3, by: Vec3| Query::shape(shape.clone(), from, WALL).moving_to(from + by);
                let from = Vec3::Y * shape_bottom(&shape) - way * 2.0;
                let rest = from + way.normalize() * nearest(&world, cast(from, way * 3.0)).distance;
                for away in [Vec3::Y, Vec3::X, Vec3::ZERO] {
                    assert_eq!(world.query(&cast(rest, away)).unwrap(), [], "{shape:?} at {rest}");
                }
            }
        }
    }
}

fn shape_bottom(shape: &Shape) -> f32 {
    let mut lowest = 0.0f32;
    shape.outline(&Pose3::IDENTITY, |from, to| lowest = lowest.min(from.y).min(to.y));
    -lowest
}

#[test]
fn a_touch_names_the_other_sides_triangle_and_its_depth() {
    let (vertices, triangles) = grid(2, |_, _| 0.0);
    let middle = triangles[5].map(|corner| vertices[corner as usize]).iter().sum::<Vec3>() / 3.0;
    let mut world = level(Shape::mesh(vertices, triangles));
    let (foot, _) = put(&mut world, middle + Vec3::Y * 0.4, Volume::sphere(0.5, ATTACK));
    world.step(DT).unwrap();
    let touch = world.events().iter().find_map(Event::found).unwrap();
    let [of_foot, of_floor] = [ATTACK, WALL].map(|side| touch.seen_by_group(side).unwrap().contact().unwrap());
    assert_eq!((of_foot.triangle(), of_floor.triangle()), (Some(5), None));
    assert!((of_foot.depth - 0.1).abs() < 1e-6 && of_floor.depth == of_foot.depth);
    assert_eq!(world.touches(foot).count(), 1);
}

#[test]
fn a_filled_zone_is_found_on_the_way_in_and_lost_on_the_way_out() {
    // A lake with an island: the inner box faces inward.
    let ((mut vertices, mut triangles), (island, shore)) = (box_mesh(Vec3::ZERO, 4.0), box_mesh(Vec3::ZERO, 1.0));
    vertices.extend(island);
    triangles.extend(shore.iter().map(|&[a, b, c]| [a + 8, c + 8, b + 8]));
    let any_way: Vec<_> =
        triangles.iter().zip(0..).map(|(&[a, b, c], n)| if n % 3 == 0 { [a, c, b] } else { [a, b, c] }).collect();
    let (corners, faces) = box_mesh(Vec3::ZERO, 0.2);
    for triangles in [triangles, any_way] {
        for swimmer in [Shape::sphere(0.2), Shape::mesh(corners.clone(), faces.clone()), filled_box(Vec3::ZERO, 0.2)] {
            let mut world = level(Shape::filled_mesh(vertices.clone(), triangles.clone()));
            let (actor, _) = put(&mut world, Vec3::X * -5.0, Volume::new(swimmer, ATTACK).swept());
            let mut seen = Vec::new();
            for x in -5..=5 {
                world.move_to(actor, Vec3::X * x as f32).unwrap();
                seen.extend(step(&mut world).into_iter().map(|kind| (x, kind)));
            }
            assert_eq!(seen, [(-4, FOUND), (0, SEPARATED), (1, FOUND), (5, SEPARATED)]);
        }
    }
}

#[test]
fn the_normal_of_a_filled_mesh_points_out_of_it_from_either_side() {
    let world = level(filled_box(Vec3::ZERO, 4.0));
    for x in [4.3, 3.8, 2.0] {
        for shape in [Shape::sphere(0.5), cube(0.5)] {
            let contact = nearest(&world, Query::shape(shape, Vec3::new(x, 0.5, 0.1), WALL)).contact;
            assert!(contact.normal.x > 0.9999 && (contact.depth - (4.5 - x)).abs() < 1e-4, "{x}: {contact:?}");
        }
    }
    assert_eq!(nearest(&world, Query::ray(Vec3::ZERO, Vec3::X, 1.0, WALL)).distance, 0.0);
    assert!(world.search(&Query::shape(filled_box(Vec3::ZERO, 9.0), Vec3::ZERO, WALL)).any().unwrap());
}

#[test]
fn split_vertices_are_closed_and_a_hole_is_named() {
    let (corners, mut triangles) = box_mesh(Vec3::ZERO, 1.0);
    let rounded =
        |(&corner, number): (&u32, u32)| corners[corner as usize] * (1.0 + (number % 3) as f32 * f32::EPSILON);
    let split: Vec<Vec3> = triangles.as_flattened().iter().zip(0..).map(rounded).collect();
    let apart: Vec<_> = (0..12).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
    assert!(level(Shape::filled_mesh(split, apart)).search(&Query::shape(cube(0.1), Vec3::ZERO, WALL)).any().unwrap());

    let gone = triangles.remove(3);
    let error = Shape::filled_mesh(corners, triangles).check().unwrap_err();
    assert!(matches!(error, Error::OpenMesh { vertices, .. } if vertices.iter().all(|end| gone.contains(end))));
    assert!(error.to_string().contains("must be closed, but the edge from vertex"), "{error}");
}

#[test]
fn bad_hulls_and_grids_are_refused_with_the_cause() {
    let flat = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    let nowhere = SharedShape::heightfield(Array2::from_fn(2, 2, |row, _| [0.0, f32::INFINITY][row]), Vec3::ONE);
    for (shape, cause) in [
        (Shape::convex_hull(&flat[..3]), "at least four points"),
        (Shape::convex_hull(flat), "one plane"),
        (Shape::convex_hull([Vec3::ONE; 5]), "one plane"),
        (Shape::convex_hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN]), "a hull's point is not finite"),
        (Shape::filled_mesh(flat, []), "no triangles"),
        (Shape::filled_mesh(flat, [[0, 1, 4]]), "names vertex 4"),
        (nowhere.into(), "a heightfield's height is not finite"),
    ] {
        let error = shape.check().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_last_layer_of_voxels_of_any_size_is_hit_and_drawn() {
    for (side, layers) in (1..=100).flat_map(|cm| [24, 56, 104, 120].map(|layers| (cm as f32 / 100.0, layers))) {
        let cells: Vec<_> = (0..layers).map(|layer| hitmask::rapier3d::prelude::IVector::Y * layer).collect();
        let (world, top) = (level(SharedShape::voxels(Vec3::splat(side), &cells)), side * layers as f32);
        let hit = nearest(&world, Query::ray(Vec3::new(side / 2.0, top + 1.0, side / 2.0), Vec3::NEG_Y, 9.0, WALL));
        assert!((hit.distance - 1.0).abs() < 1e-4, "{layers} layers of {side} m");
        let mut highest = 0f32;
        world.debug_lines(|line| highest = highest.max(line.from.y));
        assert!((highest - top).abs() < 1e-4, "{layers} layers of {side} m");
    }
}

#[test]
fn a_finely_curved_hull_is_as_round_as_its_points() {
    let around =
        |number: usize, count: usize| Quat::from_rotation_y(number as f32 * std::f32::consts::TAU / count as f32);
    for count in [64, 256, 700, 2048, 10_000] {
        let cylinder = (0..2 * count).map(|n| around(n / 2, count) * Vec3::new(1.0, (n % 2) as f32 - 0.5, 0.0));
        let cone = (0..count).map(|n| around(n, count) * Vec3::X).chain([Vec3::Y, Vec3::NEG_Y]);
        let on_ball =
            |n: usize| around(n % 300, 300) * Quat::from_rotation_z(((n / 300) as f32 - 75.0) / 48.0) * Vec3::X;
        let ball = (0..150 * 300).map(on_ball).take(if count == 700 { usize::MAX } else { 0 });
        for points in [cylinder.collect::<Vec<_>>(), cone.collect(), ball.collect()].iter().filter(|it| !it.is_empty())
        {
            let world = level(Shape::convex_hull(points));
            for corner in points.iter().step_by(37).map(|point| point.with_y(0.0)).filter(|it| it.length() > 0.999_999)
            {
                let hit = nearest(&world, Query::ray(corner * 3.0, -corner, 9.0, WALL));
                assert!((hit.distance - 2.0).abs() < 1e-4, "{} points: {}", points.len(), hit.distance);
            }
        }
    }
}

#[test]
fn a_mesh_of_vast_and_tiny_triangles_is_hit_as_each_of_them_is_alone() {
    for (seed, distance) in (0..).zip([0.0, 30.0, 900.0, 20_000.0]) {
        let mut dice = Dice::new(seed);
        let triangle = |number: usize| {
            let (middle, size) = (dice.vector(20.0) + distance, if number < 2 { 1e6 } else { dice.size(0.004, 4.0) });
            [(); 3].map(|()| middle + dice.vector(size))
        };
        let triangles: Vec<[Vec3; 3]> = (0..300).map(triangle).collect();
        let numbers: Vec<[u32; 3]> = (0..300).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
        let whole = level(Shape::mesh(triangles.as_flattened(), numbers));
        let mut apart = HitWorld::inline();
        for &[a, b, c] in &triangles {
            apart.spawn(Actor::fixed().volume(Volume::new(SharedShape::triangle(a, b, c), WALL))).unwrap();
        }
        apart.step(0.0).unwrap();
        let mut hits = 0;
        for &[a, b, c] in triangles.iter().skip(2).cycle().take(1500) {
            // At a corner, an edge or the middle, and often along an axis.
            let aim = [a, a.midpoint(b), (a + b + c) / 3.0][dice.0.usize(..3)];
            let way = if dice.chance(0.3) { Vec3::AXES[dice.0.usize(..3)] } else { dice.vector(1.0).normalize() };
            let query = Query::ray(aim - way * 50.0, way, 60.0, WALL);
            let [mine, theirs] = [&whole, &apart].map(|world| Some(world.search(&query).nearest().unwrap()?.distance));
            assert!(
                mine.zip(theirs).map_or(mine == theirs, |(a, b)| (a - b).abs() < 0.011),
                "{query:?}: {mine:?}, not {theirs:?}"
            );
            hits += usize::from(mine.is_some());
        }
        assert!(hits > 300, "{hits} hits at {distance} m");
    }
}
