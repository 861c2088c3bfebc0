use hitmask_physics::Quat;

use super::*;

const FLOOR: [f32; 3] = [40.0, 0.5, 40.0];

impl Bout {
    /// A victim 1.8 m tall and 0.6 m wide, whose feet are here.
    fn person(&mut self, feet: Vec3) -> ActorId {
        self.victim(Actor::kinematic().at(feet).volume(Volume::capsule(0.6, 0.3, BODY).at(Vec3::Y * 0.9)), healthy())
    }

    /// Those whom a blast of one step hurts.
    fn explode(&mut self, place: Vec3) -> Vec<ActorId> {
        let blast = self.ball(place, x(0.0), 6.0, Attack::new(0.01));
        let hits = self.steps(1);
        self.world.despawn(blast).unwrap();
        victims_of(&hits)
    }

    /// A closed mesh of a box, which faces outward.
    fn mesh_wall(&mut self, turn: Quat, middle: Vec3, half_sides: Vec3) {
        let corner = |bits: u8| Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let vertices: Vec<Vec3> = (0..8).map(|bits| middle + half_sides * corner(bits)).collect();
        let triangles: Vec<[u32; 3]> = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        self.world.spawn(Actor::fixed().at(turn).volume(Volume::new(Shape::mesh(vertices, triangles), WALL))).unwrap();
    }
}

/// Numbers from 0 to 1 that are spread evenly in each of three dimensions.
fn spread(count: u8) -> impl Iterator<Item = Vec3> {
    (1..=count).map(|number| (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * f32::from(number)).fract())
}

#[test]
fn a_blade_that_crossed_a_wall_in_its_wind_up_hits_nothing_behind_it() {
    for (opens, wall_at, hits) in [(0.25, 0.5, 0), (0.4, 0.5, 0), (0.0, 0.5, 0), (0.4, -0.35, 1)] {
        for mut bout in bouts() {
            let (red, _) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.enemy(x(1.8)));
            bout.wall(x(wall_at), [0.05, 50.0, 50.0]);
            bout.begin(
                red.actor,
                &red.reaching([(0.0, 0.0), (1.0, 2.0)]).window(opens..1.0, red.fist, Attack::new(1.0)),
            );
            assert_eq!(bout.second().len(), hits);
        }
    }
}

#[test]
fn a_blade_that_is_drawn_back_through_the_wall_at_his_back_strikes_however_thin_that_is() {
    for (half_thickness, is_mesh) in [(0.01, false), (0.1, false), (0.3, false), (2.0, false), (0.1, true)] {
        for mut bout in bouts() {
            let (red, _) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.enemy(x(1.8)));
            bout.fight
                .world
                .set_shape(bout.fight.volume(red.fist, 0), Shape::cuboid(Vec3::new(0.5, 0.02, 0.02)))
                .unwrap();
            let (middle, half_sides) = (x(-0.35 - half_thickness), Vec3::new(half_thickness, 9.0, 9.0));
            match is_mesh {
                true => bout.mesh_wall(Quat::IDENTITY, middle, half_sides),
                false => _ = bout.wall(middle, half_sides.into()),
            }
            bout.begin(
                red.actor,
                &red.reaching([(0.2, -0.8), (0.7, 1.0)]).window(0.2..0.7, red.fist, Attack::new(1.0)),
            );
            assert_eq!(times(&bout.second()), [644], "with half a thickness of {half_thickness}");
        }
    }
}

#[test]
fn a_blade_that_rests_in_the_wall_before_him_is_stopped_as_he_thrusts_it_in() {
    for mut bout in bouts() {
        let red = bout.boxer(x(0.0), healthy());
        let blade = bout.volume(red.fist, 0);
        bout.world.set_shape(blade, Shape::cuboid(Vec3::new(0.5, 0.02, 0.02))).unwrap();
        bout.wall(x(0.5), [0.1, 9.0, 9.0]);
        bout.begin(red.actor, &red.punch(0.0, 1.0, Attack::new(1.0)));
        bout.steps(bout.rate / 7);
        assert_eq!(bout.world.is_stopped(blade), Some(true));
    }
}

#[test]
fn a_fire_on_the_floor_burns_one_who_walks_in_until_he_goes_behind_a_wall() {
    for mut bout in bouts() {
        bout.wall(Vec3::NEG_Y * 0.5, FLOOR);
        bout.wall(Vec3::new(3.0, 2.0, 1.0), [3.0, 4.0, 0.1]);
        let fire = |it: &mut Bout| it.ball(Vec3::Y * 0.3, x(0.0), 3.0, Attack::new(1.0).rehit_every(0.4));
        let (walker, _) = bout.both(|it| it.person(Vec3::new(-4.0, 0.0, 1.6)), fire);
        bout.world.set_velocity(walker, x(3.0)).unwrap();
        // He is in it from 0.37 s to 2.3 s, and wholly behind the wall from 1.44 s.
        assert_eq!(struck(&bout.steps(3 * bout.rate)), [("", 371), ("", 771), ("", 1171)]);
    }
}

#[test]
fn a_blast_reaches_one_who_shows_through_a_slot_and_not_one_who_is_beside_it() {
    for mut bout in bouts() {
        let (seen, _) = bout.both(|it| it.person(Vec3::Z * 0.6), |it| it.person(Vec3::new(3.5, 0.0, 0.6)));
        for side in [-1.0, 1.0] {
            bout.wall(Vec3::new(side * 5.0, 1.2, 0.0), [4.0, 8.0, 0.05]);
            bout.wall(Vec3::new(0.0, 1.2 + side * 4.15, 0.0), [8.0, 4.0, 0.05]);
        }
        for share in spread(30) {
            let place = Vec3::new(-1.0, 0.8, -3.0) + share * Vec3::new(2.0, 0.9, 1.5);
            assert_eq!(bout.explode(place), [seen], "from {place}");
        }
    }
}

#[test]
fn a_fireball_that_is_cast_with_its_back_in_a_wall_flies_away_from_it() {
    for mut bout in bouts() {
        bout.wall(x(-0.55), [0.25, 5.0, 5.0]);
        let (ball, target) = bout.both(|it| it.ball(x(0.0), x(20.0), 0.31, Attack::new(1.0)), |it| it.enemy(x(6.0)));
        assert_eq!(victims_of(&bout.second()), [target]);
        assert_eq!(bout.world.is_stopped(bout.volume(ball, 0)), Some(false));
    }
}

#[test]
fn a_blast_where_a_rocket_or_a_ray_struck_a_sloping_mesh_stays_on_that_side() {
    for mut bout in bouts() {
        let slope = Quat::from_rotation_z(0.3);
        bout.mesh_wall(slope, Vec3::NEG_Y * 0.1, Vec3::new(20.0, 0.1, 20.0));
        let (above, below) = bout.both(|it| it.person(Vec3::Y * 0.1), |it| it.person(Vec3::NEG_Y * 2.3));
        for (share, (height, near)) in spread(20).flat_map(|it| [(it, (4.6, above)), (it, (-4.0, below))]) {
            let (from, aim) =
                (Vec3::new(4.0, height, -6.0), slope * Vec3::new(0.8 + share.x, 0.0, 4.0 * share.z - 2.0));
            let ray = bout.world.search(&Query::ray(from, aim - from, 50.0, WALL)).nearest().unwrap().unwrap();
            let rocket = bout.ball(from, (aim - from) * 200.0, 0.05, Attack::new(0.0));
            bout.steps(1);
            let stop = bout.world.stops().next().unwrap();
            bout.world.despawn(rocket).unwrap();
            for place in [stop.pose.translation, stop.contact.point, ray.contact.point] {
                assert_eq!(bout.explode(place), [near], "at {place}");
            }
        }
        assert_eq!(bout.explode(slope * Vec3::new(1.0, -0.008, 0.0)), [above]);
    }
}

#[test]
fn a_ricochet_off_the_foot_of_a_wall_comes_back_out() {
    for mut bout in bouts() {
        bout.both(|it| it.wall(Vec3::NEG_Y * 0.5, FLOOR), |it| it.wall(Vec3::new(0.0, 2.0, 5.5), [40.0, 2.0, 0.5]));
        for share in spread(60) {
            let (aim, from) = (Vec3::new(0.0, 0.049 + 0.002 * share.z, 4.95), Vec3::new(share.x, 0.3 + share.y, -3.0));
            let mut velocity = (aim - from).normalize() * 100.0;
            let (shot, dt) = (bout.ball(from, velocity, 0.05, Attack::new(1.0)), bout.dt());
            for _ in 0..20 {
                bout.steps(1);
                let Some(stop) = bout.world.stops().next() else { continue };
                velocity = velocity.reflect(stop.contact.normal);
                bout.world.teleport(shot, stop.pose).unwrap();
                bout.world.move_to(shot, stop.pose.translation + velocity * (stop.time_left + dt)).unwrap();
                bout.world.set_velocity(shot, velocity).unwrap();
            }
            assert!(velocity.z < 0.0 && bout.world.stops().next().is_none(), "from {from} to {aim}");
            bout.world.despawn(shot).unwrap();
        }
    }
}

#[test]
fn a_shot_ends_at_the_first_thing_that_is_no_victim() {
    for mut bout in bouts() {
        let tree = balls([("Hand", x(-0.6), 0.1), ("Head", x(0.0), 0.15)]);
        let rules = Victim::new(healthy()).part("Head", PartRule::multiplier(3.0).priority(1));
        bout.both(|it| it.figure(x(9.0), &tree, rules), |it| it.enemy(x(12.0)));
        bout.wall(x(8.7), [0.1, 2.0, 0.2]);
        let (gun, Fight { world, combat }) = (bout.world.spawn(Actor::kinematic()).unwrap(), &mut *bout);
        let found = world.query(&Query::ray(x(0.0), Vec3::X, 50.0, BODY | WALL)).unwrap();
        assert_eq!(struck(&combat.deal(world, gun, Attack::new(1.0), &found, land).unwrap()), [("Hand", 0)]);
    }
}

#[test]
fn the_source_is_where_the_wielders_body_is_at_the_instant_of_the_hit() {
    for mut bout in bouts() {
        let (red, _) = bout.both(|it| it.boxer(x(0.0), healthy()), |it| it.enemy(x(3.0)));
        bout.wall(x(1.0), [0.05, 50.0, 50.0]);
        // His fist is beyond the wall all along, and his body gets there only after the window.
        let torso = [(0.02, x(0.0)), (0.03, x(1.8))];
        let lunge =
            Clip::builder(&red.tree).keys(red.hand, [(0.0, x(3.0))]).keys(red.tree.find("Torso").unwrap(), torso);
        bout.begin(red.actor, &Move::of(&lunge.build().unwrap()).window(0.0..0.01, red.fist, Attack::new(1.0)));
        assert_eq!(bout.second(), []);
    }
}
