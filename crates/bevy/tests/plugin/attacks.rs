//! Attacks, victims and owners.

use crate::game::*;

fn troll(game: &mut Game, x: f32, hurtable: Hurtable) -> Entity {
    game.add((at(x, 0.0, 0.0), enemy(), hurtable))
}

/// Shoots along X, at this height, through all within 50 metres of the origin.
fn shoot(game: &mut Game, y: f32, with: impl Bundle) -> Frame {
    let shot = game.add((at(-50.0, y, 0.0), arrow(), with));
    game.put(shot, 50.0, y, 0.0);
    game.frame()
}

#[test]
fn a_hit_says_who_hit_whom_and_its_observer_finds_the_health_taken() {
    #[derive(Resource)]
    struct Observed(Hit, f32);

    let mut game = Game::new();
    let (archer, victim) = (game.add(()), troll(&mut game, 0.0, Hurtable::health(100.0).stun(0.3)));
    game.entity_mut(victim).observe(|hit: On<Hit>, victims: Query<&Hurtable>, mut commands: Commands| {
        commands.insert_resource(Observed(hit.event().clone(), victims.get(hit.victim).unwrap().health));
    });
    let frame = shoot(&mut game, 0.0, (Attack::new(20.0).tag(7), OwnedBy(archer)));

    let Observed(hit, health) = game.resource();
    assert_eq!((std::slice::from_ref(hit), *health), (&frame.hits[..], 80.0));
    assert_eq!((hit.victim, hit.hurtbox, hit.owner, &hit.part), (victim, victim, archer, &None));
    assert_eq!((hit.damage, hit.tag, hit.stun, hit.outcome), (20.0, 7, Some(0.3), HitOutcome::Hurt));
    assert!(game.get::<Attack>(hit.weapon).is_some());
    assert!(hit.contact.unwrap().point.abs_diff_eq(Vec3::X * -0.5, 1e-2));
    assert!(hit.weapon_velocity.unwrap().abs_diff_eq(Vec3::X * 6000.0, 1.0));
}

#[test]
fn an_attack_hits_once_until_it_is_inserted_or_enabled_anew() {
    let mut game = Game::new();
    let victim = troll(&mut game, 0.0, Hurtable::default());
    let fist = game.add((arrow(), Attack::new(1.0)));
    assert_eq!(game.frames(5).victims(), [victim]);
    game.insert(fist, (Name::new("fist"), arrow().at(Vec3::X * 0.1)));
    game.frames(2).assert_quiet();

    game.insert(fist, Attack::new(1.0));
    assert_eq!(game.frames(5).victims(), [victim]);
    game.edit::<Hitbox>(fist).enabled = false;
    game.frame();
    game.edit::<Hitbox>(fist).enabled = true;
    assert_eq!(game.frames(5).victims(), [victim]);

    game.entity_mut(fist).remove::<Attack>();
    troll(&mut game, 0.0, Hurtable::default());
    assert_eq!(game.frames(2).hits, []);
}

#[test]
fn a_bullet_that_commands_spawn_and_move_is_a_hitscan_shot() {
    let mut game = Game::new();
    let [shooter, victim, _] = [0.0, 90.0, 120.0].map(|x| troll(&mut game, x, Hurtable::default()));
    let mut commands = game.commands();
    let mut bullet = commands.spawn((Transform::IDENTITY, arrow(), Attack::new(30.0).max_targets(1), OwnedBy(shooter)));
    bullet.entry::<Transform>().and_modify(|mut place| place.translation.x = 200.0);
    game.flush();
    assert_eq!(game.frame().victims(), [victim]);
}

#[test]
fn an_attack_keeps_to_its_targets_and_its_groups() {
    let mut game = Game::with(HitmaskPlugin::default().report(WEAPON, ENEMY | WALL));
    game.add((at(-9.0, 0.0, 0.0), Hitbox::new(Sphere::new(1.0), WALL), Hurtable::default()));
    let [_, second, first] = [9.0, 3.0, -3.0].map(|x| troll(&mut game, x, Hurtable::default()));
    assert_eq!(shoot(&mut game, 0.0, Attack::new(1.0).against(ENEMY).max_targets(2)).victims(), [first, second]);
}

#[test]
fn a_hazard_hits_as_often_at_any_frame_rate() {
    for rate in [15, 30, 60, 144] {
        let mut game = Game::new().at_rate(rate);
        let victim = troll(&mut game, 0.0, Hurtable::health(100.0));
        game.add((arrow(), Attack::new(1.0).stun(0.0).rehit_every(0.45)));
        game.frames(2 * rate);
        assert_eq!(game.health(victim), 95.0, "at {rate}");
    }
}

#[test]
fn a_victim_is_stunned_then_invulnerable_then_idle() {
    let mut game = Game::new();
    let victim = troll(&mut game, 0.0, Hurtable::health(100.0).stun(0.2).recovery(0.2));
    let phase = |game: &Game| game.get::<Hurtable>(victim).unwrap().phase();
    shoot(&mut game, 0.0, Attack::new(10.0));
    assert_eq!(phase(&game), HitPhase::Hit);
    // Healing does not end a stun.
    game.edit::<Hurtable>(victim).health = 200.0;
    game.frames(5);
    assert_eq!(phase(&game), HitPhase::Hit);
    game.frames(10);
    assert_eq!(phase(&game), HitPhase::Recovering);
    assert_eq!(shoot(&mut game, 0.0, Attack::new(10.0)).hits, []);
    game.frames(10);
    assert_eq!((phase(&game), game.health(victim)), (HitPhase::Idle, 200.0));
}

#[test]
fn the_dead_and_the_invulnerable_are_not_hit_until_the_game_says_so() {
    let mut game = Game::new();
    let victim = troll(&mut game, 0.0, Hurtable::health(10.0));
    assert_eq!(shoot(&mut game, 0.0, Attack::new(25.0)).hits[0].outcome, HitOutcome::Killed);
    assert_eq!((game.health(victim), game.get::<Hurtable>(victim).unwrap().phase()), (0.0, HitPhase::Dead));
    assert_eq!(shoot(&mut game, 0.0, Attack::new(1.0)).hits, []);

    game.edit::<Hurtable>(victim).health = 10.0;
    game.edit::<Hurtable>(victim).invulnerable = true;
    assert_eq!(shoot(&mut game, 0.0, Attack::new(1.0)).hits, []);
    game.edit::<Hurtable>(victim).invulnerable = false;
    shoot(&mut game, 0.0, Attack::new(1.0));
    assert_eq!(game.health(victim), 9.0);

    game.entity_mut(victim).remove::<Hurtable>();
    assert_eq!(shoot(&mut game, 0.0, Attack::new(1.0)).hits, []);
}

#[test]
fn hurtboxes_under_a_victim_are_its_parts_and_the_first_one_met_decides() {
    let mut game = Game::new();
    let victim = game.add((Transform::IDENTITY, Hurtable::health(100.0).part("Head", 3.0).shield("Shield")));
    let [head, _, _] = [("Head", 0.0, 2.0), ("Body", 0.0, 0.0), ("Back", 2.0, 2.0)]
        .map(|(name, x, y)| game.add((Name::new(name), at(x, y, 0.0), enemy(), ChildOf(victim))));
    let outcome = |y, game: &mut Game| {
        let [hit] = &shoot(game, y, Attack::new(10.0)).hits[..] else { panic!("expected one hit") };
        (hit.victim, hit.part.clone().unwrap(), hit.damage, hit.outcome)
    };
    game.add((Name::new("Shield"), at(-2.0, 0.0, 0.0), enemy(), ChildOf(victim)));
    assert_eq!(outcome(2.0, &mut game), (victim, "Head".into(), 30.0, HitOutcome::Hurt));
    assert_eq!(outcome(0.0, &mut game), (victim, "Shield".into(), 0.0, HitOutcome::Blocked));

    game.insert(head, Name::new("Helmet"));
    assert_eq!(outcome(2.0, &mut game), (victim, "Helmet".into(), 10.0, HitOutcome::Hurt));
    game.despawn(head);
    assert_eq!(outcome(2.0, &mut game), (victim, "Back".into(), 10.0, HitOutcome::Hurt));
    assert_eq!(game.health(victim), 50.0);
}

#[test]
fn a_victim_that_gains_a_hurtbox_in_a_swing_is_not_hit_twice() {
    let mut game = Game::new();
    let victim = troll(&mut game, 0.0, Hurtable::default());
    game.add((arrow(), Attack::new(1.0)));
    assert_eq!(game.frame().victims(), [victim]);
    game.add((enemy(), ChildOf(victim)));
    assert_eq!(game.frames(2).hits, []);
}

#[test]
fn a_part_that_nothing_is_named_for_warns_at_the_first_hit() {
    let mut game = Game::new();
    troll(&mut game, 0.0, Hurtable::default().part("Haed", 3.0));
    shoot(&mut game, 0.0, Attack::new(1.0)).assert_warns_once(&["no part named [\"Haed\"]"]);
}

#[test]
fn an_arrow_spares_its_archer_and_names_him_after_he_is_despawned() {
    let mut game = Game::new();
    let [archer, victim] = [0.0, 10.0].map(|x| troll(&mut game, x, Hurtable::default()));
    let shot = game.add((arrow(), Attack::new(1.0), OwnedBy(archer)));
    game.frame().assert_quiet();
    game.despawn(archer);
    game.frame().assert_quiet();
    game.put(shot, 20.0, 0.0, 0.0);
    let hits = game.frame().hits;
    assert_eq!((hits[0].victim, hits[0].owner), (victim, archer));
    game.despawn(shot);
    game.frame();
    assert_eq!(game.ask(|query| query.stats()).actors, 1);
}

#[test]
fn a_sword_belongs_to_whoever_holds_it_and_a_rider_is_not_the_horses() {
    let mut game = Game::new();
    let horse = troll(&mut game, 0.0, Hurtable::default());
    let rider = game.add((enemy(), Hurtable::default(), ChildOf(horse)));
    let hand = game.add((Transform::IDENTITY, ChildOf(rider)));
    let sword = game.add((arrow(), Attack::new(1.0), ChildOf(hand)));
    let hits = game.frame().hits;
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| (hit.victim, hit.owner))), [(horse, rider)]);

    game.insert(sword, OwnedBy(sword));
    assert_eq!(game.frame().victims(), []);
    game.insert(sword, OwnedBy(horse));
    assert_eq!(game.frame().lost_by(sword), [(horse, LostReason::Filtered)]);
}

#[test]
fn a_judge_reads_the_world_and_changes_blocks_or_ignores_a_hit() {
    #[derive(Component)]
    struct Guard(Verdict);

    let mut game = Game::with(HitmaskPlugin::default().report(WEAPON, ENEMY).judge(|hit, world| {
        hit.damage /= 2.0;
        world.get::<Guard>(hit.victim).unwrap().0
    }));
    let victims = [(0.0, Verdict::Land), (2.0, Verdict::Block), (4.0, Verdict::Ignore)]
        .map(|(x, verdict)| game.add((at(x, 0.0, 0.0), enemy(), Hurtable::health(100.0), Guard(verdict))));
    let hits = shoot(&mut game, 0.0, Attack::new(10.0)).hits;
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.outcome)), [HitOutcome::Hurt, HitOutcome::Blocked]);
    assert_eq!((victims.map(|it| game.health(it)), hits[1].absorbed), ([95.0, 100.0, 100.0], 5.0));
}
