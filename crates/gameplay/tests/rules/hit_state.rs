use hitmask_gameplay::HitPhase::{Dead, Hit, Idle, Recovering};
use hitmask_gameplay::{Damage, HitPhase, Poller};

use crate::*;

/// A plant with 20 health, a stun of 0.2 s and a recovery of 0.4 s, driven by masks alone.
struct Garden {
    world: HitWorld,
    poller: Poller,
    plant: ActorId,
    skill: ActorId,
    state: HitState,
}

impl Garden {
    fn new() -> Self {
        let mut world = Fight::new().world;
        let plant = world.spawn(Actor::fixed().volume(Volume::sphere(0.5, BODY))).unwrap();
        let skill = world.spawn(Actor::kinematic().at(x(3.0)).volume(Volume::sphere(0.1, BLADE))).unwrap();
        let state = HitState::new().with_health(20.0).unwrap().with_stun(0.2).unwrap().with_recovery(0.4).unwrap();
        Self { poller: Poller::new(&world), world, plant, skill, state }
    }

    fn step(&mut self, skill_at: f32, dt: f32) -> HitPhase {
        self.world.move_to(self.skill, x(skill_at)).unwrap();
        self.world.step(dt).unwrap();
        self.state.react(self.poller.poll().hits(self.plant), BLADE, 10.0).unwrap();
        self.state.phase()
    }
}

#[test]
fn a_victim_goes_idle_hit_recovering_and_dead_on_the_very_step_at_any_rate() {
    for rate in [15, 25, 50, 60, 100, 240] {
        let (mut garden, dt) = (Garden::new(), 1.0 / rate as f32);
        assert_eq!([garden.step(3.0, dt), garden.step(0.0, dt)], [Idle, Hit]);
        let phases: Vec<_> = (0..rate).map(|_| garden.step(0.0, dt)).collect();
        let first = |phase| phases.iter().position(|&it| it == phase).unwrap() + 1;
        assert_eq!([first(Recovering), first(Idle)], [rate / 5, rate * 3 / 5], "at {rate} Hz");
        assert_eq!([garden.step(3.0, dt), garden.step(0.0, dt), garden.step(3.0, 9.0)], [Idle, Dead, Dead]);
    }
}

#[test]
fn polls_without_steps_and_repeated_frames_change_nothing() {
    let mut garden = Garden::new();
    garden.step(0.0, TICK);
    assert_eq!(garden.state.react(garden.poller.frame().hits(garden.plant), BLADE, 10.0), Ok(false));
    for _ in 0..100 {
        garden.state.react(garden.poller.poll().hits(garden.plant), BLADE, 10.0).unwrap();
    }
    assert_eq!((garden.state.phase(), garden.state.health()), (Hit, Some(10.0)));
}

#[test]
fn a_group_that_enters_during_recovery_lands_when_it_ends_only_if_it_stays() {
    for (stays_at, phase) in [(0.0, Dead), (3.0, Idle)] {
        let mut garden = Garden::new();
        assert_eq!(
            [garden.step(0.0, TICK), garden.step(3.0, 0.3), garden.step(0.0, 0.1)],
            [Hit, Recovering, Recovering]
        );
        assert_eq!([garden.step(stays_at, 0.1), garden.step(stays_at, 0.1)], [Recovering, phase]);
    }
}

#[test]
fn a_grant_to_a_new_state_counts_from_the_last_poll_and_not_from_time_zero() {
    let mut garden = Garden::new();
    garden.step(3.0, 100.0);
    garden.state = healthy().with_stun(1.0).unwrap();
    garden.state.set_invulnerable_for(0.5).unwrap();
    assert_eq!((1..=60).find(|_| garden.step(0.0, TICK) == Hit), Some(30));
}

#[test]
fn two_kinds_of_damage_in_one_frame_both_land() {
    let mut garden = Garden::new();
    garden.world.set_groups(garden.world.volumes(garden.skill).last().unwrap(), BLADE | SENSOR).unwrap();
    garden.step(0.0, TICK);
    assert_eq!(garden.state.react(garden.poller.frame().hits(garden.plant), SENSOR, 3.0), Ok(true));
    assert_eq!(garden.state.health(), Some(7.0));
}

#[test]
fn invulnerability_can_be_granted_and_ended_while_stunned() {
    let mut state = healthy().with_stun(1.0).unwrap();
    state.hurt(10.0).unwrap();
    state.set_invulnerable_for(f32::INFINITY).unwrap();
    assert_eq!((state.hurt(10.0), state.phase(), state.is_invulnerable()), (Ok(false), Hit, true));
    state.set_invulnerable_for(0.0).unwrap();
    assert_eq!((state.hurt(10.0), state.health()), (Ok(true), Some(80.0)));
}

#[test]
fn damage_without_stun_takes_health_and_leaves_the_phase() {
    let mut state = healthy().with_stun(1.0).unwrap();
    state.hurt(Damage::new(10.0).without_stun()).unwrap();
    assert_eq!((state.phase(), state.health()), (Idle, Some(90.0)));
}

#[test]
fn a_victim_with_no_health_is_stunned_and_never_dies() {
    let mut state = HitState::new().with_stun(1.0).unwrap();
    state.hurt(f32::MAX).unwrap();
    assert_eq!((state.phase(), state.health()), (Hit, None));
}

#[test]
fn equal_shares_of_the_health_kill_despite_rounding() {
    for shares in 1..=20 {
        let mut state = healthy();
        let landed = (0..99).take_while(|_| state.hurt(100.0 / shares as f32).unwrap()).count();
        assert_eq!((landed, state.health()), (shares, Some(0.0)));
    }
}

#[test]
fn healing_stops_at_full_health_and_does_not_raise_the_dead() {
    let mut state = healthy();
    state.hurt(10.0).unwrap();
    state.heal(50.0).unwrap();
    assert_eq!(state.health(), Some(100.0));
    state.kill();
    state.heal(50.0).unwrap();
    assert_eq!((state.phase(), state.health()), (Dead, Some(0.0)));
}
