//! Moves, parries and hit stop.

use crate::game::*;

/// A knight at the origin, whose sword turns 180° about Y in each second.
struct Swing {
    game: Game,
    knight: Entity,
    arm: Entity,
    sword: Entity,
    seconds: f32,
}

impl Swing {
    fn new(mut game: Game) -> Self {
        let knight = game.add((Transform::IDENTITY, Hurtable::default()));
        let arm = game.add((Transform::IDENTITY, ChildOf(knight)));
        let sword = game.add((Hitbox::new(Cuboid::new(2.0, 0.04, 0.04), WEAPON).at(Vec3::X), ChildOf(arm)));
        game.frame();
        Self { game, knight, arm, sword, seconds: 0.0 }
    }

    /// Starts a move of a second, which strikes from 54° to 90°.
    fn slash(&mut self) {
        self.game.insert(self.knight, Move::new(1.0).window(0.3..0.5, self.sword, Attack::new(1.0)));
    }

    fn play(&mut self, frames: u32, rate: u32) -> Vec<Hit> {
        let frame = |_| {
            self.seconds += 1.0 / rate as f32;
            self.game.turn(self.arm, 180.0 * self.seconds);
            self.game.frame().hits
        };
        (0..frames).flat_map(frame).collect()
    }

    fn is_playing(&self) -> bool {
        self.game.get::<Move>(self.knight).is_some()
    }
}

fn victims(hits: &[Hit]) -> Vec<Entity> {
    hits.iter().map(|hit| hit.victim).collect()
}

#[test]
fn a_move_hits_only_in_its_window_at_any_frame_rate_and_is_removed_at_its_end() {
    for rate in [4, 15, 30, 60, 144] {
        let mut swing = Swing::new(Game::new().at_rate(rate));
        let [_, first, last, _] = [51.0, 57.0, 87.0, 93.0].map(|degrees| swing.game.add(post(degrees)));
        swing.game.frame();
        swing.slash();
        let hits = swing.play(rate - 1, rate);
        assert_eq!(victims(&hits), [first, last], "at {rate}");
        assert_eq!((hits[0].weapon, hits[0].owner), (swing.sword, swing.knight));
        assert!(swing.is_playing());
        swing.play(2, rate);
        assert!(!swing.is_playing());
    }
}

#[test]
fn a_move_keeps_sweeping_a_weapon_that_is_edited_in_the_swing() {
    let mut swing = Swing::new(Game::new().at_rate(15));
    let target = swing.game.add(post(78.0));
    swing.slash();
    swing.play(5, 15);
    swing.game.insert(swing.sword, Name::new("Excalibur"));
    assert_eq!(victims(&swing.play(10, 15)), [target]);
}

#[test]
fn a_weapon_that_is_not_swept_is_so_only_during_a_move() {
    let mut swing = Swing::new(Game::new());
    swing.slash();
    swing.play(62, 60);
    swing.game.add(post(225.0));
    swing.game.frame();
    swing.game.turn(swing.arm, 270.0);
    swing.game.frame().assert_quiet();
}

#[test]
fn a_faster_move_opens_its_window_sooner() {
    let mut swing = Swing::new(Game::new());
    let [early, _] = [36.0, 72.0].map(|degrees| swing.game.add(post(degrees)));
    swing.game.insert(swing.knight, Move::new(1.0).window(0.3..0.5, swing.sword, Attack::new(1.0)).speed(2.0));
    assert_eq!(victims(&swing.play(60, 60)), [early]);
}

#[test]
fn removing_a_move_cancels_it_and_inserting_one_starts_anew() {
    let mut swing = Swing::new(Game::new());
    let [_, late] = [72.0, 117.0].map(|degrees| swing.game.add(post(degrees)));
    swing.slash();
    swing.play(15, 60);
    swing.slash();
    assert_eq!(victims(&swing.play(60, 60)), [late]);

    let mut swing = Swing::new(Game::new());
    swing.game.add(post(72.0));
    swing.slash();
    swing.play(20, 60);
    swing.game.entity_mut(swing.knight).remove::<Move>();
    assert_eq!(swing.play(40, 60), []);
}

#[test]
fn a_move_that_an_observer_inserts_when_the_last_one_ends_is_played() {
    let mut swing = Swing::new(Game::new());
    let target = swing.game.add(post(90.0));
    let next = Move::new(0.5).window(0.0..0.5, swing.sword, Attack::new(1.0));
    swing.game.insert(swing.knight, Move::new(0.25));
    swing.game.entity_mut(swing.knight).observe(move |on: On<Remove<Move>>, mut commands: Commands| {
        commands.entity(on.entity).insert(next.clone());
    });
    assert_eq!(victims(&swing.play(40, 60)), [target]);
}

#[test]
fn a_parry_ends_the_move() {
    const PARRY: u64 = 9;
    let plugin = HitmaskPlugin::default().report(WEAPON, ENEMY).judge(|hit, _| match hit.victim_move {
        Some(playing) if playing.tag == PARRY => Verdict::Parry,
        _ => Verdict::Land,
    });
    let mut swing = Swing::new(Game::with(plugin));
    let parrier = swing.game.add((post(60.0), Move::new(0.5).tag(PARRY)));
    swing.game.add(post(80.0));
    swing.slash();
    let hits = swing.play(29, 60);
    assert_eq!((victims(&hits), hits[0].outcome, swing.is_playing()), (vec![parrier], HitOutcome::Parried, false));
}

#[test]
fn a_time_scale_of_zero_holds_a_move_until_it_is_removed() {
    let mut swing = Swing::new(Game::new());
    let target = swing.game.add(post(80.0));
    swing.slash();
    swing.play(20, 60);
    swing.game.insert(swing.knight, HitTimeScale(0.0));
    swing.game.frames(120).assert_quiet();
    assert!(swing.is_playing());
    swing.game.entity_mut(swing.knight).remove::<HitTimeScale>();
    assert_eq!((victims(&swing.play(45, 60)), swing.is_playing()), (vec![target], false));
}

#[test]
fn a_stun_ends_an_interruptible_swing() {
    let mut swing = Swing::new(Game::new());
    swing.game.add(post(80.0));
    swing.game.insert(swing.knight, enemy());
    let slash = Move::new(1.0).window(0.3..0.5, swing.sword, Attack::new(1.0).interruptible(0.0));
    swing.game.insert(swing.knight, slash);
    swing.play(10, 60);
    swing.game.add((arrow(), Attack::new(1.0).stun(1.0)));
    assert_eq!(victims(&swing.play(40, 60)), [swing.knight]);
}

#[test]
fn a_weapon_or_a_fighter_that_is_despawned_in_a_swing_hits_no_more() {
    for despawned in 0..2 {
        let mut swing = Swing::new(Game::new());
        swing.game.add(post(80.0));
        swing.slash();
        swing.play(20, 60);
        swing.game.despawn([swing.sword, swing.knight][despawned]);
        let rest = swing.game.frames(60);
        assert_eq!((rest.hits.len(), rest.warnings.len(), swing.is_playing()), (0, 0, false));
    }
}
