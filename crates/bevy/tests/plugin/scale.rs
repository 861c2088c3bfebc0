//! Shapes, and what scale does to them.

use crate::game::*;

/// How far the one enemy reaches from the origin along each of these directions.
fn reaches<const N: usize>(game: &mut Game, directions: [Dir3; N]) -> [f32; N] {
    directions.map(|way| {
        let hit = game.ask(move |query| query.ray(Ray3d::new(way * 100.0, -way), 200.0, ENEMY).nearest().unwrap());
        ((100.0 - hit.unwrap().distance) * 100.0).round() / 100.0
    })
}

const AXES: [Dir3; 3] = [Dir3::X, Dir3::Y, Dir3::Z];

fn shapes() -> [(HitShape, [f32; 3]); 7] {
    let vertices = vec![Vec3::X, Vec3::NEG_X, Vec3::Y * 2.0, Vec3::NEG_Y, Vec3::Z * 3.0, Vec3::NEG_Z];
    let triangles = vec![[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
    [
        (Sphere::new(1.0).into(), [1.0; 3]),
        (Capsule3d::new(0.5, 2.0).into(), [0.5, 1.5, 0.5]),
        (Cylinder::new(0.5, 2.0).into(), [0.5, 1.0, 0.5]),
        (Cone::new(1.0, 4.0).into(), [0.5, 2.0, 0.5]),
        (Cuboid::new(2.0, 4.0, 6.0).into(), [1.0, 2.0, 3.0]),
        (HitShape::Hull(vertices.clone()), [1.0, 2.0, 3.0]),
        (HitShape::Mesh { vertices, triangles, filled: true }, [1.0, 2.0, 3.0]),
    ]
}

#[test]
fn each_shape_has_bevys_size_times_its_own_scale_and_its_ancestors() {
    for (shape, size) in shapes() {
        let mut game = Game::new();
        let parent = game.add(Transform::IDENTITY);
        let child = game.add((Hitbox::new(shape.clone(), ENEMY), ChildOf(parent)));
        for [above, own] in [[1.0, 1.0], [1.0, 2.0], [3.0, 2.0], [3.0, 1.0]] {
            game.edit::<Transform>(parent).scale = Vec3::splat(above);
            game.edit::<Transform>(child).scale = Vec3::splat(own);
            game.frame().assert_quiet();
            assert_eq!(reaches(&mut game, AXES), size.map(|side| side * above * own), "{shape:?}");
        }
    }
}

#[test]
fn boxes_hulls_and_meshes_take_an_uneven_scale_and_so_do_cylinders_along_their_axis() {
    for (index, (shape, size)) in shapes().into_iter().enumerate().skip(2) {
        let scale = if index < 4 { Vec3::new(2.0, 5.0, 2.0) } else { Vec3::new(2.0, 5.0, 0.5) };
        let mut game = Game::new();
        game.add((Transform::from_scale(scale), Hitbox::new(shape.clone(), ENEMY)));
        game.frame().assert_quiet();
        assert_eq!(Vec3::from(reaches(&mut game, AXES)), Vec3::from(size) * scale, "{shape:?}");
    }
}

#[test]
fn an_uneven_scale_on_a_round_shape_warns_once_and_the_largest_is_taken() {
    for (shape, size) in shapes().into_iter().take(4) {
        let mut game = Game::new();
        let squashed = Transform::from_scale(Vec3::new(2.0, 2.0, 1.0));
        let slime = game.add((Name::new("slime"), squashed, Hitbox::new(shape, ENEMY)));
        game.frame().assert_warns_once(&["\"slime\"", "uneven scale [2, 2, 1]"]);
        assert_eq!(reaches(&mut game, AXES), size.map(|side| side * 2.0));
        game.edit::<Transform>(slime).scale.z = 0.5;
        game.frame().assert_quiet();
    }
}

#[test]
fn scale_moves_an_offset_and_a_mirror_flips_it() {
    let mut game = Game::new();
    let troll = game.add((Transform::from_scale(Vec3::new(-2.0, 2.0, 2.0)), enemy().at(Vec3::X * 3.0)));
    game.frame().assert_quiet();
    assert_eq!(reaches(&mut game, [Dir3::NEG_X, Dir3::X]), [7.0, -5.0]);
    assert_eq!(game.enemies_at(Vec3::X * -6.0), [troll]);
}

#[test]
fn a_half_space_is_all_behind_its_plane_under_any_scale() {
    let mut game = Game::new();
    let slope = Hitbox::new(InfinitePlane3d::new(Vec3::new(1.0, 1.0, 0.0)), ENEMY);
    let ground = game.add((Transform::from_scale(Vec3::new(-4.0, 1.0, 1.0)), slope));
    game.frame().assert_quiet();
    assert_eq!(game.enemies_at(Vec3::new(4.0, 0.9, 0.0)), [ground]);
    assert_eq!(game.enemies_at(Vec3::new(4.0, 1.1, 0.0)), []);
}

#[test]
fn a_growing_hitbox_finds_what_it_reaches_and_one_scaled_to_nothing_is_off() {
    let mut game = Game::new();
    let (blast, shot) = (game.add(enemy()), game.add((at(3.0, 0.0, 0.0), arrow())));
    game.frame().assert_quiet();
    game.edit::<Transform>(blast).scale = Vec3::splat(7.0);
    assert_eq!(game.frame().found_by(shot), [blast]);
    game.edit::<Transform>(blast).scale = Vec3::splat(8.0);
    game.frame().assert_quiet();

    game.edit::<Transform>(blast).scale = Vec3::ZERO;
    game.put(shot, 0.0, 0.0, 0.0);
    let frame = game.frame();
    assert_eq!((frame.lost_by(shot), frame.warnings.len()), (vec![(blast, LostReason::Disabled)], 0));
}
