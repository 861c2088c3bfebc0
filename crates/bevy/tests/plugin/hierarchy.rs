//! Hitboxes are where Bevy's `GlobalTransform` says, whatever is done to the hierarchy.

use fastrand::Rng;

use crate::game::*;

fn random_vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn random_transform(rng: &mut Rng) -> Transform {
    let scale = match rng.u8(..8) {
        0 => Vec3::ONE + random_vector(rng) * 0.4,
        1 => Vec3::new(-1.0, 1.0, 1.0),
        2 => Vec3::splat(0.7 + 0.6 * rng.f32()),
        _ => Vec3::ONE,
    };
    Transform {
        translation: random_vector(rng) * 2.0,
        rotation: Quat::from_scaled_axis(random_vector(rng) * 3.0),
        scale,
    }
}

fn cube() -> Hitbox {
    Hitbox::new(Cuboid::from_length(2.0), ENEMY)
}

fn with_ancestors(game: &Game, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&below| game.get(below).map(ChildOf::parent))
}

fn change_at_random(game: &mut Game, entities: &mut Vec<Entity>, rng: &mut Rng) {
    entities.retain(|&entity| game.get_entity(entity).is_ok());
    while entities.len() < 12 {
        entities.push(game.add(random_transform(rng)));
    }
    let [entity, other] = [(); 2].map(|()| entities[rng.usize(..entities.len())]);
    let would_be_a_cycle = with_ancestors(game, other).any(|above| above == entity);
    let mut it = game.entity_mut(entity);
    match rng.u8(..20) {
        0..3 => _ = it.insert(cube()),
        3 => _ = it.insert((cube().swept(), Attack::new(1.0))),
        4 => _ = it.remove::<(Hitbox, Attack)>(),
        5..9 if !would_be_a_cycle => _ = it.insert(ChildOf(other)),
        9 => _ = it.remove::<ChildOf>(),
        10 => _ = it.insert((random_transform(rng), Teleport)),
        11 => _ = it.insert(Hurtable::default()),
        12 => _ = it.insert(OwnedBy(other)),
        13 => _ = it.remove::<(Hurtable, OwnedBy)>(),
        14 => it.despawn(),
        15 => *it.get_mut().unwrap() = random_transform(rng),
        16 => it.get_mut::<Transform>().unwrap().rotate_x(1.0),
        _ => it.get_mut::<Transform>().unwrap().translation += random_vector(rng),
    }
}

/// Probes just inside and just outside a corner of each cube.
#[track_caller]
fn assert_cubes_match_bevy(game: &mut Game, context: &str) {
    let cubes = Vec::from_iter(
        game.query_filtered::<(Entity, &GlobalTransform), With<Hitbox>>().iter(game).map(|(a, b)| (a, *b)),
    );
    for (entity, place) in cubes {
        for (point, is_inside) in
            [([0.96, -0.96, 0.96], true), ([1.04, -0.96, 0.96], false), ([0.96, -0.96, 1.04], false)]
        {
            let holders = game.enemies_at(place.transform_point(point.into()));
            assert_eq!(holders.contains(&entity), is_inside, "{entity} at {point:?}, {context}");
        }
    }
}

#[test]
fn hitboxes_follow_any_changes_and_every_touch_ends() {
    for seed in 0..40 {
        let mut game = Game::with(HitmaskPlugin::default().report(ENEMY, ENEMY));
        let (mut rng, mut entities, mut touches) = (Rng::with_seed(seed), Vec::new(), 0);
        for frame in 0..60 {
            (0..rng.u8(..8)).for_each(|_| change_at_random(&mut game, &mut entities, &mut rng));
            let told = game.frame();
            touches = touches + told.found.len() - told.lost.len();
            assert_eq!(touches, 2 * game.ask(|query| query.stats()).touches);
            assert_cubes_match_bevy(&mut game, &format!("seed {seed}, frame {frame}"));
        }
        entities.into_iter().for_each(|entity| _ = game.try_despawn(entity));
        assert_eq!(game.frame().lost.len(), touches);
        assert_eq!(game.ask(|query| query.stats()).actors, 0, "seed {seed}");
    }
}

#[test]
fn a_chain_of_any_length_is_followed_and_can_be_hung_under_another() {
    let mut game = Game::new();
    let mut rng = Rng::with_seed(1);
    let [a, b] = [(); 2].map(|()| {
        let mut chain = vec![game.add(Transform::IDENTITY)];
        for _ in 0..50 {
            chain.push(game.add((
                random_transform(&mut rng).with_scale(Vec3::ONE),
                cube(),
                ChildOf(chain[chain.len() - 1]),
            )));
        }
        chain
    });
    let check = |game: &mut Game, context| {
        game.frame().assert_quiet();
        assert_cubes_match_bevy(game, context);
    };
    check(&mut game, "at first");
    for joint in [0, 29, 30, 31, 32, 45] {
        game.turn(a[joint], 40.0);
        check(&mut game, "after a turn");
    }
    game.insert(a[0], ChildOf(b[20]));
    check(&mut game, "under another");
    game.entity_mut(a[0]).remove::<ChildOf>();
    game.insert(b[0], ChildOf(a[50]));
    check(&mut game, "the other way up");
}
