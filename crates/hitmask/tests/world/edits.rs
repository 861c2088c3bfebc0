//! Edits between two steps: which replace which, and that their order is otherwise of no account.

use std::f32::consts::PI;

use hitmask::prelude::*;
use hitmask::{BodyKind, Error, Event, Placement, Query};

use crate::support::*;

fn weightless() -> HitWorld {
    let mut world = arena();
    world.set_gravity(Vec3::ZERO).unwrap();
    world
}

fn run(world: &mut HitWorld, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

/// A hero with an arm, a sword in the hand, a grenade in the other, an arrow in flight, and a ring of enemies.
struct Rig {
    world: HitWorld,
    hero: ActorId,
    skeleton: VolumeId,
    sword: ActorId,
    blade: VolumeId,
    grenade: ActorId,
    arrow: ActorId,
    tip: VolumeId,
    enemies: Vec<ActorId>,
}

impl Rig {
    fn new() -> Self {
        let mut world = weightless();
        let swept = || Volume::sphere(0.1, ATTACK).swept();
        let (hero, skeleton) = put(&mut world, Vec3::ZERO, Volume::tree(&arm(), GHOST));
        let (sword, blade) = put(&mut world, Vec3::ZERO, swept());
        let (arrow, tip) = put(&mut world, Vec3::ZERO, swept().at(Vec3::X * 3.0));
        let grenade = world.spawn(Actor::dynamic().volume(swept().solid())).unwrap();
        world.attach_to_node(sword, skeleton, arm().find("Hand").unwrap(), Vec3::X).unwrap();
        world.attach(grenade, hero, Vec3::Y).unwrap();
        let ring = |centre: Vec3| (1..12).map(move |hour| centre + yaw(hour as f32 * 30.0) * Vec3::X * 3.0);
        let between = (3..8).map(|z| Vec3::new(3.0, 0.0, z as f32 * 2.0));
        let places = ring(Vec3::ZERO).chain(ring(Vec3::Z * 20.0)).chain(between);
        let enemies = places.map(|at| enemy(&mut world, at)).collect();
        world.step(DT).unwrap();
        Self { world, hero, skeleton, sword, blade, grenade, arrow, tip, enemies }
    }

    fn swing(&mut self, degrees: f32) -> Result<(), Error> {
        self.world.pose_node(self.skeleton, arm().find("Shoulder").unwrap(), yaw(degrees))
    }

    /// The events and the checksums of the next steps.
    fn outcome(mut self) -> Vec<(Vec<Event>, u64)> {
        let mut one = |_| {
            self.world.step(DT).unwrap();
            (self.world.events().to_vec(), self.world.checksum())
        };
        (0..3).map(&mut one).collect()
    }
}

type Edit = fn(&mut Rig) -> Result<(), Error>;

fn outcome(edits: &[Edit]) -> Vec<(Vec<Event>, u64)> {
    let mut rig = Rig::new();
    edits.iter().for_each(|edit| edit(&mut rig).unwrap());
    rig.outcome()
}

#[test]
fn edits_that_do_not_replace_each_other_can_come_in_either_order() {
    let far: Edit = |rig| rig.world.teleport(rig.hero, Vec3::Z * 20.0);
    let fly: Edit = |rig| rig.world.set_velocity(rig.arrow, Vec3::Z * 600.0);
    let pairs: [(&str, Edit, Edit); 14] = [
        ("throw", |rig| rig.world.set_velocity(rig.grenade, Vec3::X * 6.0), |rig| rig.world.detach(rig.grenade)),
        ("hold", |rig| rig.world.move_to(rig.arrow, Vec3::ZERO), fly),
        ("aim", |rig| rig.world.move_to(rig.arrow, yaw(10.0)), fly),
        ("teleport and fly", |rig| rig.world.teleport(rig.arrow, Vec3::Y), fly),
        (
            "turn and move",
            |rig| rig.world.move_to(rig.arrow, yaw(100.0)),
            |rig| rig.world.move_to(rig.arrow, Vec3::Y * 0.1),
        ),
        (
            "spin and move",
            |rig| rig.world.spin_to(rig.arrow, yaw(270.0), Vec3::Y * 1.5 * PI),
            |rig| rig.world.move_to(rig.arrow, Vec3::Y * 0.1),
        ),
        ("swing and teleport", |rig| rig.swing(100.0), far),
        ("restart and teleport", |rig| rig.world.restart_here(rig.blade), far),
        (
            "restart a free actor",
            |rig| rig.world.restart(rig.tip, yaw(-100.0)),
            |rig| rig.world.teleport(rig.arrow, Vec3::Z * 20.0),
        ),
        (
            "restart near the start",
            |rig| rig.world.restart(rig.blade, Pose3::from_translation(Vec3::new(3.0, 0.1, 0.0))),
            |rig| rig.swing(100.0),
        ),
        (
            "restart near the end",
            |rig| rig.world.restart(rig.blade, Pose3::from_parts(yaw(80.0) * Vec3::X * 3.0, yaw(80.0))),
            |rig| rig.swing(100.0),
        ),
        (
            "restart and pick up",
            |rig| rig.world.restart_here(rig.tip),
            |rig| rig.world.attach(rig.arrow, rig.hero, Vec3::Z * 20.0),
        ),
        ("restart and let go", |rig| rig.world.restart_here(rig.blade), |rig| rig.world.detach(rig.sword)),
        ("despawn", |rig| rig.world.despawn(rig.enemies[0]), |rig| rig.world.despawn(rig.enemies[1])),
    ];
    for (name, a, b) in pairs {
        assert!(outcome(&[a, b]) == outcome(&[b, a]), "{name}");
        assert!(outcome(&[a, b]) != outcome(&[]), "{name} has no effect");
    }
}

#[test]
fn a_later_move_replaces_an_earlier_move_or_spin() {
    let earlier: [Edit; 3] = [
        |rig| rig.world.move_to(rig.arrow, Vec3::Z * 20.0),
        |rig| rig.world.spin_to(rig.arrow, Vec3::ZERO, Vec3::Y * 1.5 * PI),
        |rig| rig.world.move_all([(rig.arrow, yaw(170.0))]),
    ];
    let later: [Edit; 4] = [
        |rig| rig.world.move_to(rig.arrow, Pose3::IDENTITY),
        |rig| rig.world.move_all([(rig.arrow, Pose3::from_rotation(yaw(-40.0)))]),
        |rig| rig.world.spin_to(rig.arrow, Vec3::ZERO, Vec3::NEG_Y),
        |rig| rig.world.teleport(rig.arrow, Pose3::from_translation(Vec3::Y)),
    ];
    for (first, second) in earlier.into_iter().flat_map(|first| later.map(|second| (first, second))) {
        assert!(outcome(&[first, second]) == outcome(&[second]));
    }
}

#[test]
fn a_restart_sweeps_nothing_on_the_way_to_a_later_teleport() {
    let mut rig = Rig::new();
    rig.world.restart_here(rig.blade).unwrap();
    rig.world.teleport(rig.hero, Vec3::Z * 20.0).unwrap();
    assert_eq!(step(&mut rig.world), []);
}

#[test]
fn a_thrown_actor_leaves_at_the_velocity_that_it_was_given_while_carried() {
    for (kind, steps_held) in [(BodyKind::Dynamic, 0), (BodyKind::Dynamic, 3), (BodyKind::Kinematic, 3)] {
        let mut world = weightless();
        let [hand, grenade] = [BodyKind::Kinematic, kind].map(|kind| world.spawn(Actor::new(kind)).unwrap());
        world.attach(grenade, hand, Vec3::ZERO).unwrap();
        run(&mut world, 1);
        world.set_velocity(grenade, Vec3::X * 6.0).unwrap();
        run(&mut world, steps_held);
        assert_eq!((world.velocity(grenade), world.position(grenade)), (Some(Vec3::X * 6.0), Some(Vec3::ZERO)));
        world.detach(grenade).unwrap();
        run(&mut world, 60);
        assert!(world.position(grenade).unwrap().abs_diff_eq(Vec3::X * 6.0, 0.01), "{kind:?}");
    }
}

#[test]
fn a_dropped_dynamic_actor_leaves_at_its_carriers_velocity() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = weightless();
        let cart = world.spawn(Actor::new(kind).velocity(Vec3::Z * 3.0)).unwrap();
        let load = world.spawn(Actor::dynamic()).unwrap();
        world.attach(load, cart, Vec3::Y).unwrap();
        run(&mut world, 5);
        world.detach(load).unwrap();
        run(&mut world, 5);
        assert!(world.velocity(load).unwrap().abs_diff_eq(Vec3::Z * 3.0, 1e-3), "{kind:?}");
    }
}

#[test]
fn a_move_to_the_present_pose_holds_an_actor_and_tests_nothing_again() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = weightless();
        let actor = world.spawn(Actor::new(kind).volume(Volume::sphere(1.0, ENEMY))).unwrap();
        run(&mut world, 1);
        world.move_to(actor, Vec3::ZERO).unwrap();
        world.set_velocity(actor, Vec3::X * 60.0).unwrap();
        run(&mut world, 1);
        assert_eq!((world.position(actor), world.stats().changed_volumes), (Some(Vec3::ZERO), 0), "{kind:?}");
        run(&mut world, 1);
        assert!(world.position(actor).unwrap().abs_diff_eq(Vec3::X, 1e-5));
    }
}

#[test]
fn a_placement_that_gives_only_a_rotation_leaves_the_velocity_acting() {
    type Turn = fn(&mut HitWorld, ActorId, Quat) -> Result<(), Error>;
    let turns: [Turn; 4] = [
        |world, actor, to| world.move_to(actor, to),
        |world, actor, to| world.move_all([(actor, to)]),
        |world, actor, to| world.spin_to(actor, to, Vec3::Y * 0.01),
        |world, actor, to| world.teleport(actor, to),
    ];
    for (turn, kind) in turns.into_iter().flat_map(|turn| [(turn, BodyKind::Kinematic), (turn, BodyKind::Dynamic)]) {
        let mut world = weightless();
        let arrow = world.spawn(Actor::new(kind).velocity(Vec3::X * 6.0)).unwrap();
        for degrees in 1..=60 {
            turn(&mut world, arrow, yaw(degrees as f32)).unwrap();
            run(&mut world, 1);
        }
        let pose = world.pose(arrow).unwrap();
        assert!(pose.translation.abs_diff_eq(Vec3::X * 6.0, 0.01) && pose.rotation == yaw(60.0), "{kind:?} {pose:?}");
    }
}

#[test]
fn a_bulk_move_applies_each_placement_once_to_any_kind_of_actor_or_none_at_all() {
    #[derive(Clone, Copy)]
    struct Nudge(Vec3);

    impl Placement for Nudge {
        fn applied_to(self, current: &Pose3) -> Pose3 {
            current.append_translation(self.0)
        }
    }

    let mut world = weightless();
    let kinds = [BodyKind::Kinematic, BodyKind::Dynamic, BodyKind::Fixed];
    let actors = kinds.map(|kind| world.spawn(Actor::new(kind)).unwrap());
    let twice = actors.into_iter().chain(actors).map(|actor| (actor, Nudge(Vec3::X)));
    let before = world.checksum();
    assert!(world.move_all(twice.clone().chain([(actors[0], Nudge(Vec3::NAN))])).is_err());
    assert_eq!(world.checksum(), before);
    world.move_all(twice).unwrap();
    assert_eq!(actors.map(|actor| world.position(actor).unwrap().x), [2.0; 3]);
}

#[test]
fn an_attached_volume_is_swept_with_its_carrier_whatever_its_own_kind() {
    for kind in [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = weightless();
        let hand = world.spawn(Actor::kinematic()).unwrap();
        let blade = world.spawn(Actor::new(kind).volume(Volume::sphere(0.1, ATTACK).swept())).unwrap();
        let target = enemy(&mut world, Vec3::X * 5.0);
        world.attach(blade, hand, Vec3::ZERO).unwrap();
        run(&mut world, 1);
        world.move_to(hand, Vec3::X * 10.0).unwrap();
        assert_eq!(step_hits(&mut world, blade), [target], "{kind:?}");
    }
}

#[test]
fn kinship_follows_the_chain_of_owners_through_removed_ones() {
    let mut world = arena();
    let [squad, other_squad] = [(); 2].map(|()| enemy(&mut world, Vec3::ZERO));
    let archer = world.spawn(Actor::fixed().owner(squad).volume(Volume::sphere(0.2, ENEMY))).unwrap();
    let bow = world.spawn(Actor::kinematic().owner(archer)).unwrap();
    let quiver = world.spawn(Actor::kinematic().owner(bow)).unwrap();
    let arrow = world.spawn(Actor::kinematic().owner(quiver).volume(Volume::sphere(0.1, ATTACK))).unwrap();
    [bow, quiver].into_iter().for_each(|gone| world.despawn(gone).unwrap());
    assert_eq!(step_hits(&mut world, arrow), [other_squad]);
    assert_eq!(world.set_owner(archer, arrow), Err(Error::OwnsItself(archer)));
    world.set_owner(archer, other_squad).unwrap();
    assert_eq!(step_hits(&mut world, arrow), [squad]);
    let mine = world.touches(arrow).next().unwrap().mine();
    assert_eq!((mine.owner(), mine.root_owner()), (Some(quiver), other_squad));
}

#[test]
fn a_lasting_touch_loses_its_contact_when_contacts_are_no_longer_reported() {
    let mut world = arena();
    world.report_contacts(ATTACK, ENEMY);
    enemy(&mut world, Vec3::ZERO);
    let (sword, _) = put(&mut world, Vec3::X * 0.25, Volume::sphere(0.1, ATTACK));
    assert_eq!(step(&mut world), [FOUND]);
    world.unreport(ATTACK, ENEMY);
    world.report(ATTACK, ENEMY);
    assert_eq!(step(&mut world), []);
    assert_eq!(world.touches(sword).map(|touch| touch.contact()).collect::<Vec<_>>(), [None]);
}

#[test]
fn a_ray_that_is_told_to_move_is_refused() {
    let query = Query::ray(Vec3::ZERO, Vec3::Z, 10.0, ENEMY).moving_to(Vec3::X);
    assert!(arena().query(&query).unwrap_err().to_string().contains("a ray cannot move"));
}
