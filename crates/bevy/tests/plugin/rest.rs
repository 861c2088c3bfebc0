//! What the plugin leaves alone.

use bevy_ecs::change_detection::Tick;

use crate::game::*;

/// How many components of this type have been written since the tick.
fn written<C: Component>(game: &mut Game, since: Tick) -> usize {
    let now = game.change_tick();
    game.query::<Ref<C>>().iter(game).filter(|it| it.last_changed().is_newer_than(since, now)).count()
}

fn crowd(game: &mut Game) -> Vec<Entity> {
    let pair = |index| {
        let troll = game.add((at(index as f32 * 3.0, 0.0, 0.0), enemy(), Hurtable::health(9.0).stun(0.1)));
        game.add((arrow(), Attack::new(1.0), ChildOf(troll), OwnedBy(Entity::PLACEHOLDER)));
        troll
    };
    (0..100).map(pair).collect()
}

#[test]
fn entities_at_rest_are_neither_tested_nor_written() {
    let mut game = Game::new();
    let trolls = crowd(&mut game);
    let soldier = crate::scene::spawn_soldier(&mut game, at(0.0, 9.0, 0.0));
    game.frames(20);

    let since = game.increment_change_tick();
    game.frames(3).assert_quiet();
    let stats = game.ask(|query| query.stats());
    assert_eq!((stats.touches, stats.changed_volumes, stats.tests), (100, 0, 0));
    assert_eq!([written::<HitMasks>(&mut game, since), written::<Hurtable>(&mut game, since)], [0, 0]);

    // Two entities that move cost only themselves. Their masks do not change, and so are not written.
    game.put(trolls[0], 0.1, 0.0, 0.0);
    game.put(soldier, 0.0, 9.1, 0.0);
    game.frame().assert_quiet();
    assert_eq!(game.ask(|query| query.stats()).changed_volumes, 3);
    assert_eq!(written::<HitMasks>(&mut game, since), 0);
}

#[test]
fn a_transform_or_a_hitbox_is_never_written() {
    let mut game = Game::new();
    let trolls = crowd(&mut game);
    game.add((at(30.0, 0.0, 0.0), Hitbox::new(Sphere::new(1.0), WALL)));
    let shot = game.add((at(-9.0, 0.0, 0.0), arrow().stopped_by(WALL), Attack::new(9.0)));
    game.put(shot, 99.0, 0.0, 0.0);
    game.insert(trolls[1], (at(f32::NAN, 0.0, 0.0), Teleport));

    let since = game.increment_change_tick();
    assert_eq!(game.frames(3).stops.len(), 1);
    assert_eq!([written::<Transform>(&mut game, since), written::<Hitbox>(&mut game, since)], [0, 0]);
}
