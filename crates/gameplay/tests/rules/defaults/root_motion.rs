//! Clips that carry their actors, fades, and the way back to the game's own clip.

use hitmask_physics::{Playback, Pose3, Quat, RootMotion};

use super::*;

impl Boxer {
    /// His torso goes through these places along X, and takes him along.
    fn lunge<const N: usize>(&self, keys: [(f32, f32); N]) -> Clip {
        let torso = self.tree.find("Torso").unwrap();
        let clip = Clip::builder(&self.tree).keys(torso, keys.map(|(time, place)| (time, x(place))));
        clip.build().unwrap().with_root_motion(torso).unwrap()
    }

    /// His hand stays at this place.
    fn holding(&self, place: Vec3) -> Clip {
        Clip::builder(&self.tree).keys(self.hand, [(0.0, place)]).duration(1.0).build().unwrap()
    }
}

#[test]
fn a_lunge_carries_its_actor_from_key_to_key_and_leaves_no_trail_as_it_ends() {
    for mut bout in bouts() {
        let (a, _) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.enemy(x(2.1)));
        let lunge = Move::of(&a.lunge([(0.0, 0.0), (0.1, 0.0), (0.11, 2.0), (0.12, 1.0), (0.3, 1.0)]));
        bout.begin(a.actor, &lunge.window(0.0..0.3, a.fist, Attack::new(1.0)));
        let hits = bout.steps(bout.rate / 3 * 2);
        assert!(hits.len() == 1 && (hits[0].time - 0.1075).abs() < 1e-4);
        bout.ball(x(0.0), Vec3::ZERO, 0.5, Attack::new(1.0));
        assert_eq!(bout.second(), []);
        bout.assert_at(a.actor, x(1.0));
    }
}

#[test]
fn root_motion_goes_the_way_that_he_faces_adds_to_his_velocity_and_goes_on_round_a_loop() {
    for mut bout in bouts() {
        let a = bout.boxer(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2), healthy());
        let body = bout.volume(a.actor, 0);
        bout.world.play(body, &a.lunge([(0.0, 0.0), (0.4, 1.0)])).unwrap();
        bout.world.set_velocity(a.actor, Vec3::Y).unwrap();
        bout.second();
        bout.assert_at(a.actor, Vec3::new(0.0, 1.0, -2.5));
    }
}

#[test]
fn a_hit_stop_and_a_stun_each_end_the_travel_at_their_instant_for_a_solid_body_too() {
    for mut bout in bouts() {
        let (a, _) = bout.both(|it| it.boxer(x(0.0), stunnable()), |it| it.enemy(x(0.71)));
        bout.world.add_volume(a.actor, Volume::sphere(0.1, SENSOR).solid()).unwrap();
        let lunge = Move::of(&a.lunge([(0.0, 0.0), (1.0, 1.0)]));
        bout.begin(a.actor, &lunge.window(0.0..1.0, a.fist, Attack::new(1.0).hit_stop(0.2)));
        bout.ball(x(-5.19), x(10.0), 0.1, Attack::new(1.0).max_targets(1));
        assert_eq!(times(&bout.second()), [110, 510]);
        bout.assert_at(a.actor, x(0.31));
        let body = bout.world.body_mut(a.actor).unwrap().translation();
        assert!(body.abs_diff_eq(bout.world.position(a.actor).unwrap(), 1e-5));
    }
}

#[test]
fn a_wall_stops_root_motion_into_it_and_not_away_from_it() {
    for mut bout in bouts() {
        let (a, _) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.wall(x(1.05), [0.05, 3.0, 3.0]));
        bout.wall(Vec3::Y * -1.3, [9.0, 1.0, 9.0]);
        let body = bout.volume(a.actor, 0);
        bout.world.set_root_motion(body, RootMotion::StoppedBy { walls: WALL, radius: 0.3 }).unwrap();
        bout.begin(a.actor, &Move::of(&a.lunge([(0.0, 0.0), (0.05, 3.0), (0.5, 9.0), (0.6, 8.8)])));
        bout.second();
        assert!(bout.world.position(a.actor).unwrap().abs_diff_eq(x(0.5), 3e-3));
    }
}

#[test]
fn a_game_with_its_own_controller_takes_the_displacement() {
    for mut bout in bouts() {
        let a = bout.boxer(x(0.0), healthy());
        let body = bout.volume(a.actor, 0);
        bout.world.set_root_motion(body, RootMotion::Reported).unwrap();
        bout.queue(a.actor, &Move::of(&a.lunge([(0.0, 0.0), (0.5, 2.0)])), 0.123);
        let mut all = Vec3::ZERO;
        for _ in 0..bout.rate {
            bout.steps(1);
            all += bout.world.root_motion(body).unwrap();
        }
        assert!(all.abs_diff_eq(x(2.0), 1e-4));
        bout.assert_at(a.actor, x(0.0));
    }
}

#[test]
fn a_stun_plays_the_reaction_to_that_attack_and_knocks_him_away_from_the_blow() {
    for (tag, distance) in [(0, 0.5), (7, 2.0)] {
        for mut bout in bouts() {
            let place = Pose3::from_parts(x(1.0), Quat::from_rotation_y(2.0));
            let (a, b) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.boxer(place, stunnable()));
            for (cause, length) in [(Reaction::Stun, 0.5), (Reaction::StunBy(7), 2.0)] {
                let reel = Move::of(&b.lunge([(0.0, 0.0), (0.4, -length)])).mark(0.1, 1);
                bout.with(|it, world| it.set_reaction(world, b.actor, cause, &reel));
            }
            bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(1.0).tag(tag).hit_stop(0.05)));
            assert_eq!(bout.marks(), [(1, 350)]);
            bout.assert_at(b.actor, x(1.0 + distance));
        }
    }
}

#[test]
fn a_move_fades_in_from_the_present_pose_and_that_is_swept() {
    for mut bout in bouts() {
        let (a, _) = bout.boxers(healthy());
        let reach = Move::of(&a.holding(x(1.2))).fade(0.2).window(0.0..1.0, a.fist, Attack::new(1.0));
        bout.queue(a.actor, &reach, 0.111);
        assert_eq!(times(&bout.second()), [211]);
    }
}

#[test]
fn a_figure_goes_back_to_its_clip_where_that_was_left_unless_he_is_dead() {
    for (damage, hand) in [(1.0, Vec3::Y * 0.811), (100.0, Vec3::Z)] {
        for mut bout in bouts() {
            let (a, b) = bout.boxers(stunnable());
            let (body, wave) =
                (bout.volume(b.actor, 0), Clip::builder(&b.tree).keys(b.hand, [(0.0, x(0.0)), (2.0, Vec3::Y * 2.0)]));
            bout.world.play(body, &wave.build().unwrap()).unwrap();
            bout.queue(b.actor, &Move::of(&b.holding(Vec3::Z)).fade(0.1), 0.011);
            bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(damage)));
            bout.second();
            bout.assert_at(b.fist, x(1.0) + hand);
        }
    }
}

#[test]
fn the_world_fades_between_two_clips_and_tells_the_poses_to_draw() {
    for mut bout in bouts() {
        let a = bout.boxer(x(0.0), healthy());
        let (body, mut poses) = (bout.volume(a.actor, 0), Vec::new());
        bout.world.play(body, &a.holding(Vec3::Y)).unwrap();
        bout.world.play(body, Playback::from(&a.holding(Vec3::Z)).fading_in(4.0 / 3.0)).unwrap();
        for expected in [Vec3::new(0.0, 0.25, 0.75), Vec3::Z] {
            bout.second();
            bout.world.tree_poses(body, &mut poses).unwrap();
            assert!(poses[a.hand.index()].translation.abs_diff_eq(expected, 1e-4));
            bout.assert_at(a.fist, expected);
        }
    }
}
