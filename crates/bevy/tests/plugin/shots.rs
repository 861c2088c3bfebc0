//! Guns, projectiles, teams and the past.

use crate::fencer::*;
use crate::game::*;
use crate::scene::{named, spawn_soldier};

fn order(game: &mut Game, entity: Entity, give: impl FnOnce(&mut EntityCommands<'_>)) {
    give(&mut game.commands().entity(entity));
    game.flush();
}

fn shoot_along_x(game: &mut Game, gunner: Entity, y: f32, attack: Attack) -> Frame {
    order(game, gunner, |it| _ = it.shoot(Vec3::new(-5.0, y, 0.0), Vec3::X, 50.0, ENEMY | WALL, attack));
    game.frame()
}

fn troll(x: f32) -> impl Bundle {
    (at(x, 0.0, 0.0), enemy(), Hurtable::health(100.0))
}

fn in_flight(game: &mut Game) -> Vec<(Entity, Vec3)> {
    let mut all = game.query_filtered::<(Entity, &GlobalTransform), With<InFlight>>();
    all.iter(game).map(|(entity, place)| (entity, place.translation())).collect()
}

#[test]
fn a_shot_names_the_bone_that_it_strikes_and_passes_the_shooters_own_body() {
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, Hurtable::health(100.0).part("Head", 3.0));
    let gunner = game.add((at(-5.0, 1.6, 0.0), children![(enemy(), Hurtable::default()), enemy()]));
    let hits = shoot_along_x(&mut game, gunner, 1.6, Attack::new(10.0)).hits;
    let [hit] = &hits[..] else { panic!("{hits:?}") };
    assert_eq!(
        (hit.victim, hit.bone, hit.weapon, hit.owner),
        (soldier, Some(named(&game, soldier, "Head")), gunner, gunner)
    );
    assert_eq!((game.health(soldier), game.ask(move |it| it.bone(soldier, "Head"))), (70.0, hit.bone));
}

#[test]
fn a_shot_passes_its_team_pierces_if_asked_and_ends_at_a_wall() {
    let mut game = Game::new();
    let [mate, first, second, _] = [0.0, 2.0, 4.0, 8.0].map(|x| game.add(troll(x)));
    game.add((at(6.0, 0.0, 0.0), Hitbox::new(Sphere::new(0.5), WALL)));
    let gunner = game.add(HitTeam(1));
    game.insert(mate, HitTeam(1));
    assert_eq!(shoot_along_x(&mut game, gunner, 0.0, Attack::new(1.0)).victims(), [first]);
    assert_eq!(shoot_along_x(&mut game, gunner, 0.0, Attack::new(1.0).max_targets(9)).victims(), [first, second]);
    assert_eq!(shoot_along_x(&mut game, gunner, 0.0, Attack::new(1.0).friendly_fire()).victims(), [mate]);
    game.entity_mut(mate).remove::<HitTeam>();
    assert_eq!(shoot_along_x(&mut game, gunner, 0.0, Attack::new(1.0)).victims(), [mate]);
    shoot_along_x(&mut game, gunner, f32::NAN, Attack::new(1.0)).assert_warns_once(&["did nothing", "finite"]);
}

#[test]
fn a_shot_a_ray_and_a_swing_with_lag_meet_a_victim_where_he_was() {
    let plugin = HitmaskPlugin::default().report(WEAPON, ENEMY).record_history(ENEMY, 60);
    let mut game = Game::with(plugin);
    let (runner, dodger, gunner) = (game.add(troll(9.0)), game.add(post(70.0)), game.add(HitLag(10)));
    let fencer = Fencer::new(&mut game, STEADY);
    game.insert(fencer.knight, (HitLag(10), fencer.slash(Attack::new(1.0))));
    game.frames(18);
    let seen = game.ask(|it| it.step_count()) as f64;
    [runner, dodger].into_iter().for_each(|it| game.insert(it, (at(0.0, 50.0, 0.0), Teleport)));
    assert_eq!(game.frames(8).victims(), [dodger]);
    assert_eq!(shoot_along_x(&mut game, gunner, 0.0, Attack::new(1.0)).victims(), [runner]);
    let ask = move |it: &HitQuery, step| it.ray(Ray3d::new(Vec3::X * 5.0, Dir3::X), 9.0, ENEMY).at_step(step).any();
    assert_eq!(
        game.ask(move |it| [seen, seen + 5.0, seen + 99.0].map(|step| ask(it, step).ok())),
        [Some(true), Some(false), None]
    );
}

#[test]
fn a_projectile_has_an_entity_from_its_shot_to_its_hit_and_outlives_its_owner() {
    let mut game = Game::new();
    let (victim, archer) = (game.add(troll(10.0)), game.add(troll(0.0)));
    order(&mut game, archer, |it| {
        _ = it.fire(Projectile::new(Attack::new(5.0).tag(3), WEAPON, 60.0), Vec3::ZERO, Vec3::X)
    });
    game.frames(2).assert_quiet();
    let [(arrow, place)] = in_flight(&mut game)[..] else { panic!("one arrow flies") };
    assert!(place.abs_diff_eq(Vec3::X * 2.0, 1e-3) && game.get::<Transform>(arrow).unwrap().forward().x > 0.999);
    assert_eq!(game.get::<InFlight>(arrow).map(|it| (it.owner, it.tag)), Some((archer, 3)));
    game.despawn(archer);
    let rest = game.frames(20);
    assert_eq!(
        rest.hits.iter().map(|it| [it.victim, it.weapon, it.owner]).collect::<Vec<_>>(),
        [[victim, arrow, archer]]
    );
    assert_eq!((rest.found_by(victim), rest.lost_by(victim).len(), rest.lost_by(victim)[0].0), (vec![arrow], 1, arrow));
    assert_eq!((in_flight(&mut game), game.ask(|it| it.stats().actors)), (vec![], 1));
}

#[test]
fn a_projectile_stops_at_a_wall_sticks_in_a_victim_and_ends_with_its_entity() {
    let mut game = Game::new();
    let (archer, victim) = (game.add(()), game.add(troll(5.0)));
    let wall = game.add((at(-5.0, 0.0, 0.0), Hitbox::new(Sphere::new(0.5), WALL)));
    let arrow = Projectile::new(Attack::new(5.0), WEAPON, 600.0).stopped_by(WALL);
    order(&mut game, archer, |it| {
        _ = it.fire(arrow, Vec3::ZERO, Vec3::NEG_X).fire(arrow.sticks_for(9.0), Vec3::ZERO, Vec3::X)
    });
    let frame = game.frame();
    assert_eq!(
        (frame.stops.iter().map(|it| it.by.entity).collect::<Vec<_>>(), frame.victims()),
        (vec![wall], vec![victim])
    );
    game.put(victim, 5.0, 3.0, 0.0);
    game.frame();
    let [(stuck, place)] = in_flight(&mut game)[..] else { panic!("one arrow sticks") };
    assert!(place.abs_diff_eq(Vec3::new(4.48, 3.0, 0.0), 0.01), "{place}");
    game.despawn(stuck);
    game.frames(3);
    assert_eq!(game.ask(|it| it.stats().actors), 3);
}

#[test]
fn a_shot_of_a_move_that_lands_in_the_step_that_fires_it_still_has_an_entity() {
    let plugin = HitmaskPlugin::default().report(WEAPON, ENEMY).judge(|_, _| Verdict::Land);
    let mut game = Game::with(plugin).at_rate(5);
    let victim = game.add(troll(2.0));
    let bolt = Projectile::new(Attack::new(5.0), WEAPON, 100.0);
    let mage = game.add((Transform::IDENTITY, Move::new(0.1).fires(0.05, bolt, Vec3::ZERO, Vec3::X)));
    game.add_observer(move |hit: On<Hit>, flying: Query<&InFlight>| {
        assert_eq!(flying.get(hit.weapon).unwrap().owner, mage)
    });
    assert_eq!((game.frames(3).victims(), in_flight(&mut game)), (vec![victim], vec![]));
}

#[test]
fn a_guard_blocks_from_its_front_unless_the_judge_breaks_it_and_a_command_freezes_it() {
    let plugin = HitmaskPlugin::default().report(WEAPON, ENEMY).judge(|hit, _| {
        if hit.tag == 1 && hit.victim_move.is_some_and(|it| it.tag == 40) {
            (hit.outcome, hit.damage) = (HitOutcome::Hurt, 7.0);
        }
        Verdict::Land
    });
    let mut game = Game::with(plugin);
    let (knight, gunner) =
        (game.add((troll(0.0), Move::new(0.2).tag(40).block(0.0..0.2, Vec3::NEG_X, 2.0))), game.add(()));
    order(&mut game, knight, |it| _ = it.hit_stop(1.0));
    game.frames(50);
    let attacks = [Attack::new(1.0), Attack::new(2.0).unblockable(), Attack::new(1.0).tag(1)];
    let outcomes = attacks.map(|attack| shoot_along_x(&mut game, gunner, 0.0, attack).hits[0].outcome);
    assert_eq!((outcomes, game.health(knight)), ([HitOutcome::Blocked, HitOutcome::Hurt, HitOutcome::Hurt], 91.0));
}
