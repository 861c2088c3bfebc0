//! A game that is saved in the middle of a fight.

use hitmask::{Clip, Error, Guard, Projectile, SavedFighter, Verdict};

use crate::*;

/// A boxer whose punch goes through two dummies, and who then shoots.
struct Scene {
    world: HitWorld,
    combat: Combat,
    /// The boxer, and then the dummies.
    actors: Vec<ActorId>,
    moves: [Move; 2],
}

impl Scene {
    /// So many other actors are spawned first, which gives its own other handles.
    fn new(others: usize) -> Result<Self, Error> {
        let mut world = HitWorld::inline();
        world.report(BLADE, BODY);
        (0..others).try_for_each(|_| world.spawn(Actor::fixed()).and_then(|_| world.step(1.0)))?;
        let mut nodes = VolumeTree::builder();
        let hand = nodes.add(None, TreeNode::new("Hand").bound(Shape::sphere(0.1), Propagation::None));
        let (tree, mut combat) = (nodes.build()?, Combat::new(&world));
        let (boxer, [fist]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&tree, BLADE)])?;
        let mut actors = vec![boxer];
        for place in [1.0, 1.5] {
            actors.push(world.spawn(Actor::fixed().at(Vec3::X * place).volume(Volume::sphere(0.5, BODY)))?);
            combat.add_victim(&world, actors[actors.len() - 1], HitState::new())?;
        }
        let clip = Clip::builder(&tree).keys(hand, [(0.0, Vec3::ZERO), (0.5, Vec3::X * 1.5)]).build()?;
        let punch = Move::of(&clip).tag(1).window(0.0..0.5, fist, Attack::new(1.0).hit_stop(0.11).rehit_every(0.3));
        let arrow = Projectile::new(Attack::new(1.0), BLADE, 1.0).range(0.5);
        let shot = Move::new(0.2).tag(2).fires(0.1, arrow, Vec3::ZERO, Vec3::X);
        Ok(Self { world, combat, actors, moves: [punch.mark(0.05, 1).mark(0.4, 2), shot] })
    }

    /// Each hit's victim, or else each mark's tag, with the whole milliseconds from now.
    fn run(&mut self, steps: u32) -> Vec<(Result<usize, u64>, u32)> {
        let (start, mut all) = (self.world.time(), Vec::new());
        for _ in 0..steps {
            let hits = self.combat.step(&mut self.world, TICK, |_| Verdict::Land).unwrap();
            let hits =
                hits.iter().map(|hit| (Ok(self.actors.iter().position(|&it| it == hit.victim).unwrap()), hit.time));
            let marks = self.combat.marks().iter().map(|mark| (Err(mark.tag), mark.time));
            all.extend(hits.chain(marks).map(|(what, time)| (what, ((time - start) * 1e3 + 0.25) as u32)));
        }
        all
    }

    fn saved_after(steps: u32) -> (Self, SavedFighter) {
        let mut scene = Self::new(0).unwrap();
        scene.combat.play(&scene.world, scene.actors[0], &scene.moves[0], 1.0).unwrap();
        scene.combat.queue(&scene.world, scene.actors[0], &scene.moves[1], 1.0).unwrap();
        scene.run(steps);
        let saved = scene.combat.save_fighter(&scene.world, scene.actors[0]);
        (scene, saved)
    }
}

#[test]
fn a_fighter_that_is_saved_at_any_step_goes_on_alike_in_a_world_with_other_handles() {
    for steps in 0..54 {
        let (mut old, saved) = Scene::saved_after(steps);
        let expected = old.run(90);
        assert!(expected.last().is_some_and(|last| last.0 == Ok(1)), "the arrow is yet to land");
        for saved in reloaded(&saved) {
            let mut new = Scene::new(3).unwrap();
            let handles = |actor| Some(new.actors[old.actors.iter().position(|&it| it == actor)?]);
            new.combat.load_fighter(&new.world, new.actors[0], &saved, &new.moves, handles).unwrap();
            assert_eq!(new.run(90), expected, "after {steps} steps");
        }
    }
}

#[test]
fn an_arrow_that_is_saved_in_flight_spares_whom_it_has_hit_and_ends_with_its_range() {
    let (mut old, mut new) = (Scene::new(0).unwrap(), Scene::new(2).unwrap());
    let arrow = Projectile::new(Attack::new(1.0).max_targets(9), BLADE, 1.0).range(1.5);
    let fired = old.combat.fire(&mut old.world, old.actors[0], arrow, Vec3::ZERO, Vec3::X).unwrap();
    assert_eq!(old.run(45), [(Ok(1), 480)]);
    let [saved, ..] = reloaded(&old.combat.save_fighter(&old.world, fired));

    let actor = Actor::kinematic().at(Vec3::X * 0.75).velocity(Vec3::X).volume(Volume::sphere(0.02, BLADE));
    let loaded = new.world.spawn(actor).unwrap();
    let handles = |actor| Some(new.actors[old.actors.iter().position(|&it| it == actor)?]);
    new.combat.load_fighter(&new.world, loaded, &saved, &[], handles).unwrap();
    assert_eq!((new.run(60), new.world.contains(loaded)), (vec![(Ok(2), 230)], false));
}

#[test]
fn a_move_that_is_missing_changed_or_not_the_only_one_with_its_tag_is_refused_and_nothing_changes() {
    let (mut scene, saved) = Scene::saved_after(10);
    let [punch, shot] = scene.moves.clone();
    let faults = [
        (vec![punch.clone()], "the tag 2 is not among the moves that were given"),
        (vec![Move::new(0.5).tag(1), shot.clone()], "the tag 1 had another duration, or another count of windows"),
        (vec![punch, shot.clone().fade(0.1), shot], "the tag 2 cannot be told from another"),
    ];
    for (moves, cause) in faults {
        let before = scene.combat.clone();
        let error = scene.combat.load_fighter(&scene.world, scene.actors[0], &saved, &moves, Some).unwrap_err();
        assert!(error.to_string().contains(cause) && scene.combat == before, "{error}");
    }
}

#[test]
fn a_whole_move_is_stored_and_can_be_written_by_hand() {
    let attack = Attack::new(5.0).hit_stop(0.125).unblockable().friendly_fire();
    let arrow = Projectile::new(Attack::new(2.0), BLADE, 30.0).stopped_by(LAST).sticks_for(2.0);
    let played = Move::new(1.0).fade(0.25).strike_with(0.25..0.5, "Foot", attack).invulnerable(0.0..0.125);
    let played = played.guard(0.5..1.0, Guard::parry(2.0)).cancellable_after_hit(0.5..1.0).mark(0.5, 3);
    let played = played.fires(0.75, arrow, Vec3::Y, Vec3::Z);
    let text = r#"{ duration = 1, fade = 0.25, marks = [{ time = 0.5, tag = 3 }], windows = [
        { start = 0.25, end = 0.5, strikes = [
            { part = "Foot", attack = { damage.amount = 5, hit_stop = 0.125, unblockable = true, friendly_fire = true } },
        ] },
    ], spans = [
        { start = 0, end = 0.125, effect = "invulnerable" },
        { start = 0.5, end = 1, effect.parry.arc = 2 },
        { start = 0.5, end = 1, effect = "cancellable_after_hit" },
    ], shots = [
        { time = 0.75, from = [0, 1, 0], direction = [0, 0, 1], projectile = { attack.damage.amount = 2, groups = [0], speed = 30, stopped_by = [63], sticks_for = 2 } },
    ] }"#;
    assert_eq!(load::<Move>(text).as_ref(), Ok(&played));
    let played = played.armour(0.0..1.0).cancellable(0.0..0.5).guard(0.0..1.0, Guard::block(1.0).facing(Vec3::X));
    assert_eq!(reloaded(&played), [(); 3].map(|()| played.clone()));
}

/// What release 0.2 added to the formats.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Samples {
    whole_move: Move,
    fighter: SavedFighter,
    hit: Hit,
}

/// Games keep such data, so the files must never be edited to make this pass.
#[test]
fn what_the_second_release_stored_opens_whole_and_fights_on() {
    let attack = Attack::new(5.0).hit_stop(0.125).unblockable().friendly_fire();
    let arrow = Projectile::new(attack, BLADE, 30.0).radius(0.5).stopped_by(LAST).range(8.0).sticks_for(2.0);
    let whole_move = Move::new(1.0).fade(0.25).strike_with(0.25..0.5, "Foot", attack).mark(0.5, 3);
    let whole_move = whole_move.invulnerable(0.0..0.125).armour(0.0..1.0).fires(0.75, arrow, Vec3::Y, Vec3::Z);
    let whole_move = whole_move.guard(0.5..1.0, Guard::parry(2.0)).guard(0.0..1.0, Guard::block(1.0).facing(Vec3::X));
    let whole_move = whole_move.cancellable(0.0..0.5).cancellable_after_hit(0.5..1.0);
    let stored: [Samples; 2] = [
        serde_json::from_str(include_str!("samples/v2.json")).unwrap(),
        bincode::deserialize(include_bytes!("samples/v2.bincode")).unwrap(),
    ];
    for samples in stored {
        assert_eq!((&samples.whole_move, samples.hit.hit_stop), (&whole_move, 0.11));
        let mut new = Scene::new(0).unwrap();
        new.combat.load_fighter(&new.world, new.actors[0], &samples.fighter, &new.moves, Some).unwrap();
        assert_eq!(new.run(90), Scene::saved_after(12).0.run(90));
    }
}
