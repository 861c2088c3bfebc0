use super::*;

fn with_a_weak_head() -> Victim {
    Victim::new(healthy()).part("Head", PartRule::multiplier(3.0).priority(1))
}

#[test]
fn the_first_part_that_is_touched_decides_whatever_its_priority() {
    for mut bout in bouts() {
        let tree = balls([("Head", x(0.7), 0.1), ("Arm", x(0.31), 0.1)]);
        bout.both(
            |it| it.figure(x(0.0), &tree, with_a_weak_head()),
            |it| it.ball(x(0.0), x(20.0), 0.01, Attack::new(1.0)),
        );
        assert_eq!(struck(&bout.second()), [("Arm", 10)]);
    }
}

#[test]
fn a_hit_that_waited_lands_on_a_part_that_is_touched_when_the_wait_ends() {
    for (wait, expected) in [(0.025, ("Torso", 25)), (0.05, ("Head", 50)), (0.041, ("Head", 42))] {
        for mut bout in bouts() {
            let tree = balls([("Torso", x(0.5), 0.3), ("Head", x(1.0), 0.15)]);
            let bolt = |it: &mut Bout| it.ball(x(0.0), x(20.0), 0.01, Attack::new(1.0));
            let (victim, _) = bout.both(|it| it.figure(x(0.0), &tree, with_a_weak_head()), bolt);
            bout.state(victim).set_invulnerable_for(wait).unwrap();
            assert_eq!(struck(&bout.second()), [expected]);
        }
    }
}

#[test]
fn a_hazard_burns_the_part_that_is_in_it_at_that_instant() {
    for mut bout in bouts() {
        let tree = balls([("Torso", x(-0.4), 0.41), ("Head", x(-1.09), 0.3)]);
        let beam = |it: &mut Bout| it.ball(x(0.0), x(0.0), 0.01, Attack::new(1.0).rehit_every(0.17));
        let (walker, _) = bout.both(|it| it.figure(x(0.0), &tree, with_a_weak_head()), beam);
        bout.world.set_velocity(walker, x(4.0)).unwrap();
        assert_eq!(struck(&bout.second()), [("Torso", 0), ("Torso", 170), ("Head", 340)]);
    }
}

#[test]
fn of_parts_that_are_touched_at_once_priority_decides_and_then_nearness() {
    let unranked = || Victim::new(healthy()).part("Head", PartRule::multiplier(3.0));
    for (victim, height, part) in
        [(unranked(), 0.0, "Legs"), (unranked(), 2.5, "Head"), (with_a_weak_head(), 0.0, "Head")]
    {
        for mut bout in bouts() {
            let tree =
                balls([("Head", Vec3::Y * 1.65, 0.15), ("Legs", Vec3::Y * 0.4, 0.4), ("Torso", Vec3::Y * 1.15, 0.35)]);
            let grenade = |it: &mut Bout| it.ball(Vec3::Y * height, x(0.0), 4.0, Attack::new(1.0));
            bout.both(|it| it.figure(x(0.6), &tree, victim.clone()), grenade);
            assert_eq!(struck(&bout.second()), [(part, 0)]);
        }
    }
}

#[test]
fn a_shield_blocks_a_blast_from_the_front_and_neither_one_from_behind_nor_a_fire() {
    let (blast, fire) = (Attack::new(1.0), Attack::new(1.0).rehit_every(2.0));
    let cases = [
        (2.0, blast, HitOutcome::Blocked),
        (-2.0, blast, HitOutcome::Hurt),
        (2.0, fire, HitOutcome::Hurt),
        (-2.0, fire.from_point(x(2.0)), HitOutcome::Blocked),
    ];
    for (place, attack, outcome) in cases {
        for mut bout in bouts() {
            let tree = balls([("Torso", x(0.0), 0.4), ("Shield", x(0.6), 0.2)]);
            let bearer =
                |it: &mut Bout| it.figure(x(0.0), &tree, Victim::new(healthy()).part("Shield", PartRule::block()));
            let (knight, _) = bout.both(bearer, |it| it.ball(x(place), x(0.0), 4.0, attack));
            assert_eq!(outcomes(&bout.second()), [(knight, outcome)]);
        }
    }
}
