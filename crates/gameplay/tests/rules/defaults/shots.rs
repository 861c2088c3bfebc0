//! Kicks, projectiles, rays and teams.

use super::*;

fn arrow() -> Projectile {
    Projectile::new(Attack::new(1.0), BLADE, 10.0).radius(0.1).stopped_by(WALL)
}

/// An archer at the origin, and three victims along X that an arrow meets at 0.1, 0.2 and 0.3 s.
fn range(bout: &mut Bout) -> (ActorId, [ActorId; 3]) {
    bout.both(|it| it.enemy(x(0.0)), |it| [1.6, 2.6, 3.6].map(|place| it.enemy(x(place))))
}

#[test]
fn a_named_part_strikes_with_no_report_and_no_other_part_does() {
    for mut bout in bouts() {
        let tree = balls([("Body", x(0.0), 0.3), ("Foot", x(0.0), 0.1), ("Hand", x(0.0), 0.1)]);
        let (kicker, _) = bout.both(
            |it| it.figure(x(0.0), &tree, healthy()),
            |it| [x(1.0), x(-1.0)].map(|at| it.figure(at, &tree, healthy())),
        );
        let out = |clip: hitmask_physics::ClipBuilder, (name, to)| {
            clip.keys(tree.find(name).unwrap(), [(0.1, x(0.0)), (0.3, x(to))])
        };
        let clip = [("Foot", 1.2), ("Hand", -1.2)].into_iter().fold(Clip::builder(&tree), out).build().unwrap();
        bout.queue(kicker, &Move::of(&clip).strike_with(0.1..0.3, "Foot", Attack::new(1.0)), 0.011);
        let hits = bout.second();
        assert_eq!(struck(&hits), [("Body", 211)]);
        assert!(hits[0].contact.unwrap().point.abs_diff_eq(x(0.7), 1e-3) && bout.world.stats().touches == 0);
    }
}

#[test]
fn a_projectile_ends_at_its_first_victim_or_at_the_last_that_it_pierces_and_is_removed() {
    for (attack, count) in [(Attack::new(1.0), 1), (Attack::new(1.0).max_targets(2), 2)] {
        for mut bout in bouts() {
            let (archer, victims) = range(&mut bout);
            let fired =
                bout.with(|it, world| it.fire(world, archer, Projectile::new(attack, BLADE, 100.0), x(0.0), x(3.0)));
            let hits = bout.steps(1);
            assert!(bout.world.events().iter().filter_map(|it| it.touch()).all(|it| it.seen_by(victims[2]).is_none()));
            assert_eq!(victims_of(&[hits, bout.second()].concat()), victims[..count]);
            assert!(!bout.world.contains(fired) && bout.combat.projectiles().next().is_none());
        }
    }
}

#[test]
fn a_block_a_wall_and_the_end_of_its_range_each_end_a_piercing_projectile() {
    for case in 0..3 {
        for mut bout in bouts() {
            let ((archer, victims), piercing) =
                (range(&mut bout), Projectile::new(Attack::new(1.0).max_targets(9), BLADE, 50.0));
            match case {
                0 => bout.begin(victims[0], &Move::new(1.0).guard(0.0..1.0, Guard::block(1.0).facing(-Vec3::X))),
                1 => _ = bout.wall(x(2.0), [0.01, 3.0, 3.0]),
                _ => {}
            }
            let projectile = piercing.stopped_by(WALL).range(if case == 2 { 2.0 } else { 99.0 });
            let fired = bout.with(|it, world| it.fire(world, archer, projectile, x(0.0), Vec3::X));
            assert_eq!((victims_of(&bout.second()), bout.world.contains(fired)), (vec![victims[0]], false));
        }
    }
}

#[test]
fn a_projectile_sticks_where_it_struck_follows_that_bone_and_goes_in_its_time() {
    for mut bout in bouts() {
        let ((a, b), _) = (bout.boxers(healthy()), bout.wall(x(-2.0), [0.1, 3.0, 3.0]));
        let fired = [Vec3::X, -Vec3::X]
            .map(|way| bout.with(|it, world| it.fire(world, a.actor, arrow().sticks_for(1.5), x(0.0), way)));
        let jump = Clip::builder(&b.tree).keys(b.tree.find("Torso").unwrap(), [(0.5, x(0.0)), (0.6, Vec3::Y)]);
        bout.begin(b.actor, &Move::of(&jump.build().unwrap()));
        assert_eq!(times(&bout.second()), [60]);
        bout.assert_at(fired[0], Vec3::new(0.6, 1.0, 0.0));
        bout.assert_at(fired[1], x(-1.8));
        assert_eq!((bout.combat.projectiles().count(), bout.world.touches(fired[0]).count()), (2, 0));
        bout.second();
        assert!(fired.iter().all(|&it| !bout.world.contains(it)) && bout.world.contains(b.actor));
    }
}

#[test]
fn a_move_fires_at_its_instant_from_where_its_actor_is_then() {
    for mut bout in bouts() {
        let (archer, victims) = range(&mut bout);
        bout.world.set_velocity(archer, x(-1.0)).unwrap();
        bout.queue(archer, &Move::new(0.5).fires(0.2, arrow(), x(1.12), Vec3::X), 0.02);
        let hits = bout.second();
        assert_eq!((victims_of(&hits), times(&hits), hits[0].owner), (vec![victims[0]], vec![230], archer));
    }
}

#[test]
fn a_shot_ends_at_a_wall_at_a_block_or_with_its_count_of_targets() {
    let mut bout = bouts().next().unwrap();
    let (shooter, victims) = range(&mut bout);
    let shoot =
        |bout: &mut Bout, attack| {
            victims_of(&bout.with(|it, world| {
                it.shoot(world, shooter, Query::ray(x(0.0), Vec3::X, 99.0, BODY | WALL), attack, land)
            }))
        };
    let piercing = Attack::new(1.0).max_targets(9);
    assert_eq!((shoot(&mut bout, Attack::new(1.0)), shoot(&mut bout, piercing)), (victims[..1].into(), victims.into()));
    bout.wall(x(3.0), [0.01, 3.0, 3.0]);
    assert_eq!(shoot(&mut bout, piercing), victims[..2]);
    bout.begin(victims[0], &Move::new(1.0).guard(0.0..1.0, Guard::block(1.0).facing(-Vec3::X)));
    assert_eq!(shoot(&mut bout, piercing), victims[..1]);
}

#[test]
fn fists_shots_and_the_arrows_of_one_who_is_gone_pass_teammates_unless_the_attack_says_otherwise() {
    for (attack, first) in [(Attack::new(1.0), 1), (Attack::new(1.0).friendly_fire(), 0)] {
        for mut bout in bouts() {
            let (a, victims) =
                bout.both(|it| it.boxer(x(0.0), healthy()), |it| [1.6, 2.6].map(|place| it.enemy(x(place))));
            for (actor, team) in [(a.actor, 1), (victims[0], 1), (victims[1], 2)] {
                bout.with(|it, world| it.set_team(world, actor, team));
            }
            bout.begin(a.actor, &a.punch(0.1, 3.0, attack.max_targets(1)));
            let mut hits = bout.second();
            hits.extend(
                bout.with(|it, world| it.shoot(world, a.actor, Query::ray(x(0.0), Vec3::X, 9.0, BODY), attack, land)),
            );
            bout.with(|it, world| it.fire(world, a.actor, Projectile::new(attack, BLADE, 5.0), x(0.0), Vec3::X));
            bout.world.despawn(a.actor).unwrap();
            hits.extend(bout.second());
            assert_eq!(victims_of(&hits), [victims[first]; 3]);
        }
    }
}

#[test]
fn two_who_shoot_each_other_at_once_both_die_and_then_shoot_nobody() {
    for mut bout in bouts() {
        let (left, right) = bout.both(|it| it.enemy(x(0.0)), |it| it.enemy(x(5.0)));
        let bystander = bout.enemy(Vec3::Y * 5.0);
        let shoot = |bout: &mut Bout, shooter: ActorId, way: Vec3| {
            let ray = Query::ray(bout.world.position(shooter).unwrap(), way, 9.0, BODY);
            outcomes(&bout.with(|combat, world| combat.shoot(world, shooter, ray, Attack::new(100.0), land)))
        };
        assert_eq!(shoot(&mut bout, left, Vec3::X), [(right, HitOutcome::Killed)]);
        assert_eq!(shoot(&mut bout, right, Vec3::NEG_X), [(left, HitOutcome::Killed)]);
        bout.steps(1);
        assert_eq!((shoot(&mut bout, left, Vec3::Y), bout.health(bystander)), (vec![], 100.0));
    }
}

#[test]
fn a_shape_that_is_shot_as_far_as_a_float_goes_hits_the_part_that_it_starts_in() {
    for mut bout in bouts() {
        bout.figure(x(0.0), &balls([("Head", x(0.0), 0.15)]), Victim::new(healthy()));
        let (gun, Fight { world, combat }) = (bout.world.spawn(Actor::kinematic()).unwrap(), &mut *bout);
        let shot = Query::shape(Shape::sphere(0.1), x(0.1), BODY).moving_to(x(f32::MAX));
        assert_eq!(world.query(&shot).unwrap()[0].distance, 0.0);
        assert_eq!(struck(&combat.shoot(world, gun, shot, Attack::new(1.0), land).unwrap()), [("Head", 0)]);
    }
}

#[test]
fn an_interruptible_arrow_flies_for_a_trade_only_if_it_was_loosed_before_he_fell() {
    for (fires_first, hits) in [(true, 1), (false, 0)] {
        for mut bout in bouts() {
            let (archer, _) = range(&mut bout);
            let arrow = Projectile::new(Attack::new(1.0).interruptible(0.5), BLADE, 10.0);
            for fires in [fires_first, !fires_first] {
                match fires {
                    true => _ = bout.with(|it, world| it.fire(world, archer, arrow, x(0.0), x(1.0))),
                    false => bout.state(archer).kill(),
                }
            }
            assert_eq!(bout.second().len(), hits);
        }
    }
}
