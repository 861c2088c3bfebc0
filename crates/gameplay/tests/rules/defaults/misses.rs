//! Each cause of a miss, and the sentence for it.

use hitmask_gameplay::{Miss, MissCause};
use hitmask_physics::{Boxes, FrameData, FrameRate, Recorder, Vec2, Weapon};

use super::*;

fn recorded() -> impl Iterator<Item = Bout> {
    bouts().map(|mut bout| {
        bout.world.record(Recorder::last(10.0)).unwrap();
        bout
    })
}

impl Bout {
    fn why(&self, swinger: impl Into<Weapon>, target: ActorId) -> Miss {
        self.combat.why_missed(&self.world, swinger, target).unwrap()
    }

    #[track_caller]
    fn assert_why(&self, swinger: ActorId, target: ActorId, cause: MissCause, sentence: &str) {
        let miss = self.why(swinger, target);
        assert_eq!((miss.cause, miss.to_string().as_str()), (cause, sentence));
    }

    /// The first punches the second, whom he reaches at 0.22 s. `change` is called before that begins.
    fn punch_after(&mut self, attack: Attack, change: impl FnOnce(&mut Self, &Boxer, &Boxer)) -> [ActorId; 2] {
        let (a, b) = self.boxers(stunnable());
        change(self, &a, &b);
        self.begin(a.actor, &a.punch(0.1, 1.0, attack));
        self.second();
        [a.actor, b.actor]
    }

    fn shoot(&mut self, shooter: ActorId, y: f32, attack: Attack) -> Vec<Hit> {
        let ray = Query::ray(Vec3::Y * y, Vec3::X, f32::INFINITY, BODY | WALL);
        self.with(|combat, world| combat.shoot(world, shooter, ray, attack, land))
    }
}

fn jab() -> Attack {
    Attack::new(10.0)
}

fn touched(but: &str) -> String {
    format!("it touched the target's \"Torso\" at 0.22 s, but {but}")
}

#[test]
fn a_punch_that_falls_short_has_its_gap_its_time_and_its_points() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        bout.begin(a.actor, &a.reaching([(0.1, 0.0), (0.31, 0.56), (0.5, 0.0)]).window(0.1..0.5, a.fist, jab()));
        assert!(bout.second().is_empty());
        bout.assert_why(
            a.actor,
            b.actor,
            MissCause::Short,
            "it fell short of the target's \"Torso\" by 4 cm at 0.31 s",
        );
        let miss = bout.why(a.fist, b.actor);
        assert_eq!((&miss, &miss), (&bout.why(a.actor, b.actor), &bout.why(bout.volume(a.fist, 0), b.actor)));
        let [mine, theirs] = miss.points.unwrap();
        assert!(mine.abs_diff_eq(x(0.66), 1e-3) && theirs.abs_diff_eq(x(0.7), 1e-3), "{miss:?}");
        assert!((miss.gap.unwrap() - 0.04).abs() < 2e-4 && miss.volume == Some(bout.volume(b.actor, 0)), "{miss:?}");
    }
}

#[test]
fn the_nearest_pass_of_a_fast_arrow_is_found_within_its_step_and_after_both_are_gone() {
    for mut bout in recorded() {
        let archer = bout.world.spawn(Actor::kinematic()).unwrap();
        let tree = balls([("Body", Vec3::ZERO, 0.3), ("Head", Vec3::new(0.4, 0.5, 0.0), 0.1)]);
        let troll = bout.figure(Vec3::new(29.6, -0.625, 0.0), &tree, healthy());
        let arrow = Projectile::new(jab(), BLADE, 300.0).range(60.0);
        let arrow = bout.with(|combat, world| combat.fire(world, archer, arrow, Vec3::ZERO, Vec3::X));
        bout.second();
        bout.world.despawn(troll).unwrap();
        bout.steps(1);
        assert!(!bout.world.contains(arrow));
        for swinger in [archer, arrow] {
            bout.assert_why(
                swinger,
                troll,
                MissCause::Short,
                "it fell short of the target's \"Head\" by 5 mm at 0.10 s",
            );
        }
    }
}

#[test]
fn a_target_that_has_walked_off_is_measured_where_he_was() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        bout.world.set_velocity(b.actor, x(10.0)).unwrap();
        bout.begin(a.actor, &a.punch(0.2, 1.0, jab()));
        bout.second();
        bout.assert_why(
            a.actor,
            b.actor,
            MissCause::Short,
            "it fell short of the target's \"Torso\" by 2.6 m at 0.20 s",
        );
    }
}

#[test]
fn a_touch_outside_the_window_is_named_by_its_side() {
    let wind_up = "it touched the target's \"Torso\" only in the wind-up, at 0.12 s, before its window opened";
    let follow = "it touched the target's \"Torso\" only in the follow-through, at 0.12 s, after its window closed";
    for (window, cause, sentence) in
        [(0.5..0.7, MissCause::WindUp, wind_up), (0.0..0.1, MissCause::FollowThrough, follow)]
    {
        for mut bout in recorded() {
            let (a, b) = bout.boxers(healthy());
            bout.begin(
                a.actor,
                &a.reaching([(0.0, 0.0), (0.2, 1.0), (0.4, 0.0)]).window(window.clone(), a.fist, jab()),
            );
            assert!(bout.second().is_empty());
            bout.assert_why(a.actor, b.actor, cause, sentence);
        }
    }
}

#[test]
fn each_rule_about_the_target_is_named() {
    type Change = fn(&mut Bout, &Boxer, &Boxer);
    let rules: [(Change, MissCause, &str); 6] = [
        (
            |it, _, b| it.state(b.actor).set_invulnerable_for(5.0).unwrap(),
            MissCause::Invulnerable,
            "the target was invulnerable",
        ),
        (
            |it, _, b| it.begin(b.actor, &Move::new(1.0).invulnerable(0.2..0.4)),
            MissCause::Invulnerable,
            "the target was invulnerable",
        ),
        (|it, _, b| it.state(b.actor).kill(), MissCause::Dead, "the target was dead"),
        (
            |it, a, b| [a, b].iter().for_each(|who| it.with(|combat, world| combat.set_team(world, who.actor, 1))),
            MissCause::Teammate,
            "the target is a teammate",
        ),
        (|it, _, b| _ = it.combat.remove_victim(b.actor), MissCause::NoVictim, "the target has not been made a victim"),
        (
            |it, _, b| it.fight.world.set_enabled(it.fight.volume(b.actor, 0), false).unwrap(),
            MissCause::Disabled,
            "its volume or the target's was disabled",
        ),
    ];
    for (change, cause, but) in rules {
        for mut bout in recorded() {
            let [a, b] = bout.punch_after(jab(), change);
            bout.assert_why(a, b, cause, &touched(but));
        }
    }
}

#[test]
fn the_answer_is_the_rule_that_held_then_and_not_the_one_that_holds_now() {
    for mut bout in recorded() {
        let [a, b] = bout.punch_after(jab(), |it, _, b| it.state(b.actor).set_invulnerable_for(0.5).unwrap());
        bout.state(b).kill();
        bout.world.unreport(BLADE, BODY);
        bout.steps(2);
        assert_eq!(bout.why(a, b).cause, MissCause::Invulnerable);
    }
}

#[test]
fn a_listed_evasion_is_a_miss() {
    for mut bout in recorded() {
        bout.combat.report_evasions(true);
        let [a, b] = bout.punch_after(jab(), |it, _, b| it.state(b.actor).set_invulnerable_for(5.0).unwrap());
        assert_eq!(bout.why(a, b).cause, MissCause::Invulnerable);
    }
}

#[test]
fn a_swing_that_hit_says_so_in_its_moves_own_time() {
    for mut bout in recorded() {
        let [a, b] = bout.punch_after(jab().hit_stop(0.1), |it, a, _| {
            it.with(|combat, world| combat.hit_stop(world, a.actor, 0.25))
        });
        let sentence = "it has already hit the target's \"Torso\" at 0.22 s";
        bout.assert_why(a, b, MissCause::AlreadyHit, sentence);
    }
}

#[test]
fn a_block_and_a_parry_are_not_called_hits() {
    for (verdict, word) in [(Verdict::Block, "blocked"), (Verdict::Parry, "parried")] {
        for mut bout in recorded() {
            let (a, b) = bout.boxers(healthy());
            bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
            bout.judged_steps(bout.rate, |_| verdict);
            let sentence = format!("it was {word} at 0.22 s, as it met the target's \"Torso\"");
            bout.assert_why(a.actor, b.actor, MissCause::AlreadyHit, &sentence);
        }
    }
}

#[test]
fn a_throw_is_on_its_way_once_it_is_loosed_and_can_be_cut_off_before() {
    for mut bout in recorded() {
        let (a, far) = (bout.boxer(x(0.0), stunnable()), bout.enemy(x(20.6)));
        let throw = Move::new(0.5).fires(0.5, Projectile::new(jab(), BLADE, 10.0).radius(0.1), Vec3::ZERO, Vec3::X);
        bout.begin(a.actor, &throw);
        bout.second();
        let miss = bout.why(a.actor, far);
        assert!(miss.cause == MissCause::OnItsWay && miss.to_string().contains("15.0 m short"), "{miss}");

        bout.begin(a.actor, &throw);
        bout.steps(2);
        bout.state(a.actor).hurt(1.0).unwrap();
        bout.steps(1);
        assert_eq!(bout.why(a.actor, far).cause, MissCause::WielderStunned);
    }
}

#[test]
fn a_shot_before_the_first_step_a_short_ray_and_a_dead_mans_shot_are_answered_for() {
    for mut bout in recorded() {
        let (shooter, target) = (bout.enemy(x(0.0)), bout.enemy(x(5.0)));
        bout.with(|combat, world| combat.shoot(world, shooter, Query::ray(x(0.0), x(1.0), 3.0, BODY), jab(), land));
        bout.steps(1);
        bout.assert_why(shooter, target, MissCause::OutOfRange, "its range ran out, 1.5 m short of the target");
        bout.state(shooter).kill();
        assert!(bout.shoot(shooter, 0.0, jab()).is_empty());
        bout.assert_why(shooter, target, MissCause::WielderKilled, "its wielder was killed, before it could strike");
    }
}

#[test]
fn flat_shapes_at_different_depths_are_said_to_be() {
    let mut bout = recorded().next().unwrap();
    let target = bout.victim(Actor::fixed().at(Vec3::Z).volume(Volume::rectangle(Vec2::ONE, BODY)), healthy());
    let blade = bout.weapon(Actor::fixed().volume(Volume::rectangle(Vec2::ONE, BLADE)), jab());
    bout.steps(1);
    assert!(bout.why(blade, target).to_string().ends_with("in another plane: their z differs by 1"));
}

#[test]
fn a_hit_from_before_the_recording_still_counts() {
    for mut bout in bouts() {
        let (target, blast) = (bout.enemy(x(1.0)), bout.blast(jab()));
        assert_eq!(bout.steps(1).len(), 1);
        bout.world.record(Recorder::last(0.2)).unwrap();
        bout.second();
        assert_eq!(bout.why(blast, target).cause, MissCause::AlreadyHit);
    }
}

#[test]
fn an_ignored_hit_is_put_down_to_the_verdict() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
        bout.judged_steps(bout.rate, |_| Verdict::Ignore);
        bout.assert_why(a.actor, b.actor, MissCause::Ignored, &touched("the game's verdict was to ignore that"));
    }
}

#[test]
fn groups_that_keep_them_apart_are_listed() {
    for mut bout in recorded() {
        let [a, b] =
            bout.punch_after(jab(), |it, _, b| it.fight.world.set_groups(it.fight.volume(b.actor, 0), SENSOR).unwrap());
        let sentence = "its groups [5] are not reported with the target's [7]";
        bout.assert_why(a, b, MissCause::NotReported, sentence);
    }
    for mut bout in recorded() {
        let [a, b] = bout.punch_after(jab().against(SENSOR), |_, _, _| {});
        bout.assert_why(a, b, MissCause::NotAgainst, "it is only for the groups [7], and the target has [6]");
    }
}

#[test]
fn a_zone_of_the_targets_that_is_not_reported_does_not_hide_the_gap() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        bout.world.add_volume(b.actor, Volume::sphere(5.0, SENSOR)).unwrap();
        bout.begin(a.actor, &a.punch(0.1, 0.5, jab()));
        bout.second();
        bout.assert_why(
            a.actor,
            b.actor,
            MissCause::Short,
            "it fell short of the target's \"Torso\" by 10 cm at 0.30 s",
        );
    }
}

#[test]
fn a_weapon_passes_its_wielder_and_his_kin() {
    for mut bout in recorded() {
        let [a, b] = bout.punch_after(jab(), |it, a, b| {
            [a.fist, b.actor].into_iter().for_each(|owned| it.world.set_owner(owned, a.actor).unwrap());
        });
        assert_eq!([a, b].map(|target| bout.why(a, target).cause), [MissCause::SameOwner; 2]);
    }
}

#[test]
fn a_wall_stops_a_fist_and_hides_one_from_a_blast() {
    for mut bout in recorded() {
        let [a, b] = bout.punch_after(jab(), |it, _, _| _ = it.wall(x(0.5), [0.01, 2.0, 2.0]));
        let sentence = "it touched the target's \"Torso\" at 0.22 s, but by then a wall had stopped it";
        bout.assert_why(a, b, MissCause::StoppedByWall, sentence);

        let blast = bout.ball(x(0.0), Vec3::ZERO, 3.0, jab());
        bout.steps(1);
        let sentence = "it touched the target's \"Torso\" at 0.00 s, but the target was behind a wall";
        bout.assert_why(blast, b, MissCause::BehindWall, sentence);
    }
}

#[test]
fn an_attack_with_no_targets_left_is_used_up() {
    for mut bout in recorded() {
        let [a, b] = bout.punch_after(jab().max_targets(1), |it, _, _| _ = it.enemy(Vec3::new(0.5, 0.55, 0.0)));
        bout.assert_why(a, b, MissCause::UsedUp, &touched("by then the attack was used up"));
    }
}

#[test]
fn a_projectile_that_ends_early_says_what_ended_it() {
    let arrow = Projectile::new(jab(), BLADE, 10.0).radius(0.1).stopped_by(WALL);
    type Change = fn(&mut Bout);
    let endings: [(Projectile, Change, MissCause, &str); 3] = [
        (arrow.range(2.0), |_| {}, MissCause::OutOfRange, "its range ran out"),
        (arrow, |it| _ = it.wall(x(2.2), [0.1, 1.0, 1.0]), MissCause::StoppedByWall, "a wall had stopped it"),
        (arrow, |it| _ = it.enemy(x(2.6)), MissCause::UsedUp, "the attack was used up"),
    ];
    for (arrow, change, cause, what) in endings {
        for mut bout in recorded() {
            let (archer, target) = (bout.world.spawn(Actor::kinematic()).unwrap(), bout.enemy(x(4.0)));
            change(&mut bout);
            bout.with(|combat, world| combat.fire(world, archer, arrow, Vec3::ZERO, Vec3::X));
            bout.second();
            bout.assert_why(archer, target, cause, &format!("{what} at 0.20 s, 1.4 m short of the target"));
        }
    }
}

#[test]
fn a_move_that_is_cut_off_says_by_what() {
    for (damage, cause, what) in
        [(10.0, MissCause::WielderStunned, "stunned"), (100.0, MissCause::WielderKilled, "killed")]
    {
        for (start, end) in [(0.16, "30 cm short of the target's \"Torso\""), (0.5, "before it could strike")] {
            for mut bout in recorded() {
                let (a, b) = bout.boxers(stunnable());
                bout.begin(a.actor, &a.punch(start, 1.0, jab()));
                bout.begin(b.actor, &b.punch(0.1, -1.0, Attack::new(damage)));
                assert_eq!(times(&bout.second()), [220]);
                bout.assert_why(a.actor, b.actor, cause, &format!("its wielder was {what} at 0.22 s, {end}"));
            }
        }
    }
}

#[test]
fn a_parry_ends_a_swing_for_those_behind() {
    for mut bout in recorded() {
        let ((a, _), behind) = (bout.boxers(healthy()), bout.enemy(x(1.5)));
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
        bout.judged_steps(bout.rate, |_| Verdict::Parry);
        bout.assert_why(a.actor, behind, MissCause::Parried, "it was parried at 0.22 s, 30 cm short of the target");
    }
}

#[test]
fn a_move_that_is_played_anew_before_its_window_is_cancelled() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        for _ in 0..3 {
            bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
            bout.steps(1);
        }
        let sentence = format!("it was cancelled at {:.2} s, before it could strike", bout.dt());
        bout.assert_why(a.fist, b.actor, MissCause::Cancelled, &sentence);
    }
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab()).cancellable(0.0..1.0));
        bout.queue(a.actor, &Move::new(0.5), 0.18);
        bout.second();
        bout.assert_why(
            a.actor,
            b.actor,
            MissCause::Cancelled,
            "it was cancelled at 0.18 s, 20 cm short of the target's \"Torso\"",
        );
    }
}

#[test]
fn each_window_of_a_move_is_answered_for_as_it_ends() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        let both = a.reaching([(0.0, 0.0), (0.2, 0.5), (0.6, 1.0)]).window(0.0..0.19, a.fist, jab()).window(
            0.19..0.6,
            a.fist,
            jab(),
        );
        bout.begin(a.actor, &both);
        while bout.world.time() < 0.19 {
            bout.steps(1);
        }
        assert_eq!(bout.why(a.actor, b.actor).cause, MissCause::Short);
        bout.second();
        assert_eq!(bout.why(a.actor, b.actor).cause, MissCause::AlreadyHit);
    }
}

#[test]
fn an_unblockable_attack_that_meets_only_a_shield_passes_it() {
    for mut bout in recorded() {
        let a = bout.boxer(x(0.0), healthy());
        let tree = balls([("Body", x(1.0), 0.3), ("Shield", Vec3::ZERO, 0.3)]);
        let b = bout.figure(x(1.0), &tree, Victim::new(healthy()).part("Shield", PartRule::block()));
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab().unblockable()));
        bout.second();
        let sentence = "it touched the target's \"Shield\" at 0.22 s, but that is a shield, which this attack passes";
        bout.assert_why(a.actor, b, MissCause::OnlyShield, sentence);
    }
}

#[test]
fn a_shield_that_is_another_actor_counts_as_its_bearer() {
    for mut bout in recorded() {
        let (a, knight) = (bout.boxer(x(0.0), healthy()), bout.enemy(x(3.0)));
        let shield = bout.world.spawn(Actor::kinematic().at(x(1.5)).volume(Volume::sphere(0.2, BODY))).unwrap();
        let rules = Victim::new(healthy()).volume(bout.volume(shield, 0), PartRule::block());
        bout.with(|combat, world| combat.add_victim(world, knight, rules));
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
        bout.second();
        for target in [knight, shield] {
            bout.assert_why(a.actor, target, MissCause::Short, "it fell short of the target by 20 cm at 0.30 s");
        }
    }
}

#[test]
fn a_kick_is_measured_from_the_foot_alone() {
    for mut bout in recorded() {
        let tree = balls([("Belly", Vec3::ZERO, 0.48), ("Foot", Vec3::ZERO, 0.1)]);
        let (monk, target) = (bout.figure(x(0.0), &tree, healthy()), bout.enemy(x(1.0)));
        let clip = Clip::builder(&tree).keys(tree.find("Foot").unwrap(), [(0.0, x(0.0)), (0.3, x(0.2)), (0.6, x(0.0))]);
        bout.begin(monk, &Move::of(&clip.build().unwrap()).strike_with(0.1..0.5, "Foot", jab()));
        bout.second();
        bout.assert_why(monk, target, MissCause::Short, "it fell short of the target by 20 cm at 0.30 s");
    }
}

#[test]
fn a_move_that_the_game_animates_is_answered_for_alike() {
    for beat in crate::stage::beats() {
        let mut fight = Fight::new();
        fight.world.record(Recorder::last(2.0)).unwrap();
        let (fencer, early) = (fight.fencer(x(0.0)), fight.post(20.0));
        let far = Actor::fixed().at(crate::stage::at_angle(70.0, 2.6)).volume(Volume::sphere(0.5, BODY));
        let far = fight.victim(far, healthy());
        fight.play(fencer, &fencer.slash([40.0, 100.0], jab()));
        assert!(fight.fight(beat, 1.0).is_empty());
        let [early, far] = [early, far].map(|it| fight.combat.why_missed(&fight.world, fencer.actor, it).unwrap());
        assert_eq!((early.cause, far.cause), (MissCause::WindUp, MissCause::Short));
        crate::stage::assert_near(early.time.unwrap(), crate::stage::time_of(20.0), beat);
        crate::stage::assert_near(far.time.unwrap(), crate::stage::time_of(70.0), beat);
        crate::stage::assert_near(far.gap.unwrap(), 0.1, beat);
    }
}

#[test]
fn frame_data_is_measured_by_its_active_boxes_in_the_games_own_units() {
    const FPS: FrameRate = FrameRate(60);
    let idle = Boxes::new().hurt(Vec2::new(-10.0, -30.0), Vec2::new(10.0, 30.0));
    let out = idle.clone().hit(Vec2::new(10.0, -5.0), Vec2::new(30.0, 5.0));
    let boxer = FrameData::new(FPS, [("jab", [(3, idle.clone()), (2, out), (7, idle)])]).unwrap();
    let mut fight = Fight::new();
    fight.world.record(Recorder::last(1.0)).unwrap();
    let [a, b] = [0.0, 43.5].map(|place| {
        fight.victim(
            boxer.volumes(BODY, BLADE, SENSOR).into_iter().fold(Actor::kinematic().at(x(place)), Actor::volume),
            healthy(),
        )
    });
    fight.combat.play(&fight.world, a, &Move::of(boxer.clip("jab").unwrap()).striking([jab()]), 1.0).unwrap();
    (0..12).for_each(|_| assert!(fight.combat.step(&mut fight.world, TICK, land).unwrap().is_empty()));
    let sentence = fight.combat.why_missed(&fight.world, a, b).unwrap().to_string();
    assert!(sentence.starts_with("it fell short of") && sentence.contains(" by 3.5 at 0.0"), "{sentence}");
}

#[test]
fn a_shot_has_the_same_causes() {
    for mut bout in recorded() {
        let shooter = bout.world.spawn(Actor::kinematic()).unwrap();
        let [ghost, corpse, friend, first, second] = [2.0, 4.0, 6.0, 8.0, 10.0].map(|place| bout.enemy(x(place)));
        let (wall, hidden) = (bout.wall(x(12.0), [0.1, 9.0, 9.0]), bout.enemy(x(14.0)));
        bout.state(ghost).set_invulnerable_for(5.0).unwrap();
        bout.state(corpse).kill();
        [shooter, friend].into_iter().for_each(|it| bout.with(|combat, world| combat.set_team(world, it, 1)));
        bout.steps(1);
        assert_eq!(victims_of(&bout.shoot(shooter, 0.0, jab())), [first]);
        use MissCause::*;
        let causes = [ghost, corpse, friend, first, second, wall, hidden].map(|it| bout.why(shooter, it).cause);
        assert_eq!(causes, [Invulnerable, Dead, Teammate, AlreadyHit, UsedUp, NoVictim, BehindWall]);

        bout.shoot(shooter, 0.57, jab());
        bout.assert_why(shooter, first, Short, "it missed the target by 7 cm");
    }
}

#[test]
fn a_late_shot_or_swing_is_measured_against_the_past() {
    for mut bout in recorded() {
        bout.world.record_history(BODY, 200);
        let (a, runner) = bout.boxers(healthy());
        bout.world.teleport(runner.actor, Vec3::new(1.0, 0.5, 0.0)).unwrap();
        bout.second();
        bout.world.teleport(runner.actor, Vec3::new(1.0, 0.0, 0.0)).unwrap();
        let lag = bout.rate - 1;
        bout.with(|combat, world| combat.set_lag(world, a.actor, lag));
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
        assert!(bout.steps(bout.rate / 2).is_empty());
        bout.assert_why(
            a.actor,
            runner.actor,
            MissCause::Short,
            "it fell short of the target's \"Torso\" by 10 cm at 0.30 s",
        );

        assert!(bout.shoot(a.actor, 0.0, jab()).is_empty());
        bout.assert_why(a.actor, runner.actor, MissCause::Short, "it missed the target's \"Torso\" by 20 cm");

        let ray = Query::ray(Vec3::Y * 0.1, Vec3::X, 9.0, BODY).ignoring(a.actor);
        let met = bout.world.past(3.5).unwrap().search(&ray).nearest().unwrap();
        bout.with(|combat, world| combat.deal(world, a.actor, jab(), &met, land));
        bout.assert_why(a.actor, runner.actor, MissCause::Short, "it missed the target's \"Torso\" by 10 cm");
    }
}

#[test]
fn a_late_shot_at_an_earlier_life_says_so() {
    for mut bout in recorded() {
        bout.world.record_history(BODY, 20);
        let (shooter, target) = (bout.world.spawn(Actor::kinematic()).unwrap(), bout.enemy(x(3.0)));
        bout.steps(5);
        bout.combat.remove_victim(target);
        bout.with(|combat, world| combat.add_victim(world, target, healthy()).and(combat.set_lag(world, shooter, 3)));
        bout.steps(1);
        assert!(bout.shoot(shooter, 0.0, jab()).is_empty());
        assert_eq!(bout.why(shooter, target).cause, MissCause::Reborn);
    }
}

#[test]
fn what_is_missing_altogether_is_named() {
    for mut bout in recorded() {
        let ((a, b), bare) = (bout.boxers(healthy()), bout.world.spawn(Actor::kinematic()).unwrap());
        bout.begin(a.actor, &Move::new(0.5));
        bout.steps(2);
        assert_eq!(bout.why(a.actor, b.actor).cause, MissCause::NoSwing);
        bout.start(a.fist, jab());
        bout.start(bare, jab());
        bout.steps(2);
        assert_eq!(
            [bout.why(a.fist, bare).cause, bout.why(bare, b.actor).cause],
            [MissCause::NoHurtbox, MissCause::NoHitbox]
        );
        bout.with(|combat, world| combat.deal(world, a.actor, jab(), [], land));
        assert_eq!(bout.why(a.actor, b.actor).cause, MissCause::NotAsked);
    }
}

#[test]
fn a_rollback_takes_its_swings_back() {
    for mut bout in recorded() {
        let (a, b) = bout.boxers(healthy());
        bout.steps(2);
        let saved = (bout.world.snapshot(), bout.combat.clone());
        bout.begin(a.actor, &a.punch(0.1, 1.0, jab()));
        bout.second();
        assert_eq!(bout.why(a.actor, b.actor).cause, MissCause::AlreadyHit);
        bout.world.restore(&saved.0);
        bout.combat = saved.1;
        assert_eq!(bout.why(a.actor, b.actor).cause, MissCause::NoSwing);
        bout.begin(a.actor, &a.punch(0.1, 0.5, jab()));
        bout.second();
        bout.assert_why(
            a.actor,
            b.actor,
            MissCause::Short,
            "it fell short of the target's \"Torso\" by 10 cm at 0.30 s",
        );
    }
}

#[test]
fn asking_without_a_recording_names_the_cure() {
    let mut fight = Fight::new();
    let (target, blast) = (fight.enemy(x(9.0)), fight.blast(jab()));
    fight.step(TICK);
    let error = fight.combat.why_missed(&fight.world, blast, target).unwrap_err();
    assert!(error == Error::NothingRecorded && error.to_string().contains("record(Recorder::last"));
}

#[test]
fn a_parts_name_stays_text_in_a_terminal() {
    let mut bout = recorded().next().unwrap();
    let (target, blast) =
        (bout.figure(x(9.0), &balls([("\u{1b}[2J\n", Vec3::ZERO, 0.1)]), healthy()), bout.blast(jab()));
    bout.steps(1);
    assert!(!bout.why(blast, target).to_string().contains(char::is_control));
}
