//! One fighter holds another.

use super::*;

/// The first holds the second to his hand, which rises by a metre a second.
fn grab(bout: &mut Bout) -> (Boxer, Boxer) {
    let (a, b) = bout.boxers(healthy().with_stun(0.01).unwrap());
    let (body, lift) =
        (bout.volume(a.actor, 0), Clip::builder(&a.tree).keys(a.hand, [(0.0, x(0.0)), (2.0, Vec3::Y * 2.0)]));
    bout.world.play(body, &lift.build().unwrap()).unwrap();
    bout.begin(b.actor, &Move::new(9.0));
    bout.with(|it, world| it.grab(world, b.actor, body, a.hand, x(1.0)));
    bout.queue(b.actor, &Move::new(9.0).tag(1), 0.0);
    (a, b)
}

#[test]
fn one_who_is_held_follows_the_bone_and_starts_no_move_until_he_is_let_go() {
    for mut bout in bouts() {
        let (_, b) = grab(&mut bout);
        bout.second();
        bout.assert_at(b.actor, Vec3::new(1.0, 1.0, 0.0));
        assert_eq!(bout.combat.playing(b.actor), None);
        bout.world.detach(b.actor).unwrap();
        bout.steps(1);
        assert_eq!(bout.combat.playing(b.actor).map(|it| (it.tag, it.time)), Some((1, bout.dt())));
    }
}

#[test]
fn he_is_dropped_where_he_was_when_the_grabber_was_stunned_or_killed() {
    for damage in [1.0, 100.0] {
        for mut bout in bouts() {
            let (_, b) = grab(&mut bout);
            bout.ball(Vec3::Z * -2.5, Vec3::Z * 10.0, 0.1, Attack::new(damage).max_targets(1));
            assert_eq!(times(&bout.second()), [210]);
            bout.assert_at(b.actor, Vec3::new(1.0, 0.21, 0.0));
            assert_eq!(bout.world.carrier(b.actor), None);
        }
    }
}

#[test]
fn he_and_his_weapon_stay_when_the_grabber_or_that_volume_is_removed() {
    for removes_actor in [true, false] {
        for mut bout in bouts() {
            let (a, b) = grab(&mut bout);
            bout.second();
            let body = bout.volume(a.actor, 0);
            if removes_actor { bout.world.despawn(a.actor) } else { bout.world.remove_volume(body) }.unwrap();
            bout.second();
            assert!(!bout.world.contains(a.fist) && bout.combat.playing(b.actor).is_some());
            [b.actor, b.fist].into_iter().for_each(|it| bout.assert_at(it, Vec3::new(1.0, 1.0, 0.0)));
        }
    }
}

#[test]
fn clearing_the_world_removes_him_too() {
    let mut bout = bouts().next().unwrap();
    grab(&mut bout);
    bout.world.clear();
    assert_eq!(bout.world.actors().count(), 0);
}
