use super::level::{GATE, LEVER};
use super::*;

fn game_at(place: Vec3) -> Game {
    let mut game = Game::new(Rc::new(Figure::soldier().unwrap())).unwrap();
    game.player.body.pose.translation = place + Vec3::Y * 0.02;
    game
}

fn hold(game: &mut Game, input: Input, ticks: u32) -> Vec<Report> {
    (0..ticks).flat_map(|_| game.tick(input).unwrap()).collect()
}

fn doing(deed: Deed) -> Input {
    Input { deed: Some(deed), ..Input::default() }
}

fn blows_on(name: &str, reports: Vec<Report>) -> Vec<Blow> {
    let blow = |report: Report| match report.change {
        Change::Phase { blow, .. } if report.who == name => blow,
        _ => None,
    };
    reports.into_iter().filter_map(blow).collect()
}

#[test]
fn the_gate_blocks_until_the_lever_is_pulled_from_within_reach() {
    let north = Input { walk: Vec3::NEG_Z, pull: true, ..Input::default() };
    let mut game = game_at(Vec3::NEG_Z);
    hold(&mut game, north, 90);
    assert!(game.player.body.place().z > GATE.z);

    game.player.body.pose.translation.x = LEVER.x;
    hold(&mut game, north, 2);
    game.player.body.pose.translation.x = GATE.x;
    hold(&mut game, north, 90);
    assert!(game.player.body.place().z < GATE.z);
}

#[test]
fn the_closed_gate_stops_arrows() {
    let mut game = game_at(Vec3::NEG_Z);
    hold(&mut game, doing(Deed::Shoot), 120);
    assert!(game.enemies.iter().all(|enemy| enemy.body.health_share() == 1.0));
}

#[test]
fn an_arrow_in_a_plants_head_does_double_damage() {
    let mut game = game_at(Vec3::new(-3.0, 0.0, -4.0));
    let blows = blows_on("fire plant", hold(&mut game, doing(Deed::Shoot), 15));
    assert_eq!(
        blows.iter().map(|blow| (blow.part.as_deref(), blow.damage)).collect::<Vec<_>>(),
        [(Some("Head"), 20.0)]
    );
}

#[test]
fn one_swing_through_the_soldier_hurts_once_and_names_a_part() {
    let mut game = game_at(Vec3::new(0.0, 0.0, -9.9));
    let blows = blows_on("soldier", hold(&mut game, doing(Deed::Slash), 22));
    assert_eq!(blows.len(), 1);
    assert!(game.figure.model.tree().find(blows[0].part.as_deref().unwrap()).is_some());
}

#[test]
fn a_sword_hit_holds_the_slash_and_the_flinch_still_for_a_twentieth_of_a_second() {
    let mut game = game_at(Vec3::new(0.0, 0.0, -9.9));
    let swing = doing(Deed::Slash);
    assert!((0..22).any(|_| !blows_on("soldier", hold(&mut game, swing, 1)).is_empty()));

    let times =
        |game: &Game| [game.player.body.actor, game.enemies[4].body.actor].map(|it| game.combat.move_time(it, 0.0));
    let struck = times(&game);
    hold(&mut game, swing, 2);
    assert_eq!(times(&game), struck);
    hold(&mut game, swing, 1);
    assert!(times(&game).iter().zip(&struck).all(|(now, then)| now > then));
}

#[test]
fn a_kick_sends_the_soldier_further_than_a_slash() {
    let [slashed, kicked] = [Deed::Slash, Deed::Kick].map(|deed| {
        let mut game = game_at(Vec3::new(0.0, 0.0, -10.0));
        hold(&mut game, doing(deed), 1);
        assert_eq!(blows_on("soldier", hold(&mut game, Input::default(), 55)).len(), 1);
        -11.0 - game.enemies[4].body.place().z
    });
    assert!(kicked > slashed + 1.0 && slashed > 0.2, "{slashed} m and {kicked} m");
}

#[test]
fn a_guard_keeps_off_a_fireball() {
    use hitmask::HitOutcome::{Blocked, Hurt, Parried};
    for (deed, outcomes) in [(None, [Hurt; 2]), (Some(Deed::Guard), [Blocked, Parried])] {
        let mut game = game_at(Vec3::new(4.6, 0.0, -5.0));
        let blows = blows_on("player", hold(&mut game, Input { deed, ..Input::default() }, 220));
        assert!(blows.len() == 1 && outcomes.contains(&blows[0].outcome), "{blows:?}");
    }
}

#[test]
fn a_player_who_stands_idle_in_the_garden_dies_and_the_dead_cannot_walk() {
    let mut game = game_at(Vec3::new(0.0, 0.0, -9.0));
    hold(&mut game, Input::default(), 2400);
    assert!(!game.player.body.is_alive());
    hold(&mut game, Input { walk: Vec3::X, ..Input::default() }, 1);
    assert_eq!(game.player.speed, 0.0);
}

#[test]
fn each_recording_is_saved_under_a_name_of_its_own() {
    let (mut game, folder) = (game_at(Vec3::new(-2.6, 0.0, 0.0)), tempfile::tempdir().unwrap());
    hold(&mut game, doing(Deed::Slash), 60);
    let paths = [(); 2].map(|()| game.save_recording(folder.path()).unwrap());
    assert_eq!(paths, ["demo-1.hitmask", "demo-2.hitmask"].map(|name| folder.path().join(name)));
    hitmask::record::Recording::load(&paths[1]).unwrap();
}
