use super::*;

impl Bout {
    /// A shooter, and a victim along X, with a history.
    fn range(&mut self) -> (ActorId, ActorId) {
        self.world.record_history(BODY, 30);
        self.both(|it| it.world.spawn(Actor::kinematic()).unwrap(), |it| it.enemy(x(9.0)))
    }

    fn late_shot(&mut self, shooter: ActorId, step: f64) -> usize {
        let Fight { world, combat } = &mut self.fight;
        let found = world.past(step).unwrap().search(&Query::ray(x(0.0), Vec3::X, 50.0, BODY)).nearest().unwrap();
        combat.deal(world, shooter, Attack::new(1.0), &found, land).unwrap().len()
    }
}

#[test]
fn a_late_shot_is_judged_by_the_invulnerability_that_its_victim_had_then() {
    for (dodges_after, hits) in [(2, 1), (7, 0), (11, 1)] {
        for mut bout in bouts() {
            let ((shooter, victim), dt) = (bout.range(), bout.dt());
            bout.steps(dodges_after);
            bout.state(victim).set_invulnerable_for(5.0 * dt).unwrap();
            bout.steps(13 - dodges_after);
            assert_eq!(bout.late_shot(shooter, 10.0), hits);
        }
    }
}

#[test]
fn death_and_recovery_are_judged_now() {
    for mut bout in bouts() {
        let (shooter, victim) = bout.range();
        *bout.state(victim) = healthy().with_recovery(1.0).unwrap();
        bout.steps(13);
        assert_eq!([10.0, 9.0].map(|step| bout.late_shot(shooter, step)), [1, 0]);
        bout.second();
        bout.state(victim).kill();
        let step = bout.world.step_count() as f64;
        assert_eq!(bout.late_shot(shooter, step - 1.0), 0);
    }
}

#[test]
fn a_late_shot_does_not_hurt_a_later_life() {
    for mut bout in bouts() {
        let (shooter, victim) = bout.range();
        bout.steps(20);
        let Fight { world, combat } = &mut *bout;
        combat.remove_victim(victim);
        combat.add_victim(world, victim, healthy()).unwrap();
        bout.steps(4);
        assert_eq!([17.5, 22.0].map(|step| bout.late_shot(shooter, step)), [0, 1]);
    }
}

/// A runner passes a metre along X from a boxer at 0.3 s. The boxer's fist is there from 0.6 s to 0.65 s, and his
/// player sees a third of a second late.
fn late_punch(bout: &mut Bout) -> (Boxer, ActorId) {
    bout.world.record_history(BODY, 200);
    let runner =
        Actor::kinematic().at(Vec3::new(1.0, 0.0, -3.0)).velocity(Vec3::Z * 10.0).volume(Volume::sphere(0.1, BODY));
    let (boxer, runner) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.victim(runner, healthy()));
    let steps = bout.rate / 3;
    bout.with(|it, world| it.set_lag(world, boxer.actor, steps));
    bout.begin(
        boxer.actor,
        &boxer.reaching([(0.0, 1.0)]).window(0.6..0.65, boxer.fist, Attack::new(1.0).hit_stop(0.01)),
    );
    (boxer, runner)
}

#[test]
fn a_move_with_a_lag_hits_its_victims_where_its_player_saw_them_and_not_where_they_are() {
    for mut bout in bouts() {
        let (_, runner) = late_punch(&mut bout);
        let newcomer = Actor::kinematic().at(Vec3::new(1.0, 0.0, -6.2)).velocity(Vec3::Z * 10.0);
        bout.victim(newcomer.volume(Volume::sphere(0.1, BODY)), healthy());
        let resting = bout.enemy(x(1.5));
        let hits = bout.second();
        assert_eq!((victims_of(&hits), times(&hits)), (vec![resting, runner], vec![600, 613]));
    }
}

#[test]
fn a_late_move_or_shot_is_evaded_by_the_dodge_of_then_and_not_by_that_of_now() {
    for (dodge, expected) in [(0.2..0.4, vec![]), (0.2..0.29, vec![623]), (0.5..0.7, vec![613])] {
        for mut bout in bouts() {
            let (boxer, runner) = late_punch(&mut bout);
            bout.begin(runner, &Move::new(1.0).invulnerable(dodge.clone()));
            assert_eq!(times(&bout.steps(bout.rate / 3 * 2)), expected);
            let ray = Query::ray(Vec3::new(0.0, 0.0, 1.0 / 3.0), Vec3::X, 9.0, BODY);
            let shot = bout.with(|it, world| it.shoot(world, boxer.actor, ray, Attack::new(1.0), land));
            assert_eq!(shot.len(), expected.len());
        }
    }
}
