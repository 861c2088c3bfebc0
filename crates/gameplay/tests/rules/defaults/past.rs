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
