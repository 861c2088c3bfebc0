//! Random edits to a world and to the brute-force model, which must then agree on events, masks and edges.

use hitmask::prelude::*;
use hitmask::{BodyKind, Mask};
use proptest::prelude::*;

use crate::model::{Model, ModelActor, ModelVolume, Pair};
use crate::support::*;

struct Game {
    dice: Dice,
    world: HitWorld,
    poller: Poller,
    model: Model,
    /// Every actor that there has been.
    masks: Vec<(ActorId, Mask)>,
    /// The bits in use, the range of sizes, and how far from the origin things are.
    bits: Vec<u32>,
    sizes: (f32, f32),
    reach: f32,
}

impl Game {
    fn new(seed: u64, group_count: usize, sizes: (f32, f32), reach: f32) -> Self {
        let mut dice = Dice::new(seed);
        let world = if dice.chance(0.2) { HitWorld::new() } else { HitWorld::inline() };
        let bits = (0..group_count).map(|_| dice.0.u32(..64)).collect();
        let poller = Poller::new(&world);
        let mut game = Self { dice, world, poller, model: Model::default(), masks: Vec::new(), bits, sizes, reach };
        (0..2 * group_count).for_each(|_| game.edit_whitelist(true));
        game
    }

    fn group(&mut self) -> Groups {
        Groups::bit(self.bits[self.dice.0.usize(..self.bits.len())]).unwrap()
    }

    fn groups(&mut self) -> Groups {
        let count = [0, 1, 1, 1, 1, 1, 2, 3][self.dice.0.usize(..8)];
        (0..count).map(|_| self.group()).collect()
    }

    fn edit_whitelist(&mut self, listed: bool) {
        let (a, b) = (self.group(), self.group());
        let [bit_a, bit_b] = [a, b].map(|group| group.bits().trailing_zeros() as usize);
        if listed {
            self.world.report(a, b);
            self.model.whitelist.extend([(bit_a, bit_b), (bit_b, bit_a)]);
        } else {
            self.world.unreport(a, b);
            self.model.whitelist.retain(|&pair| pair != (bit_a, bit_b) && pair != (bit_b, bit_a));
        }
    }

    fn spawn(&mut self) {
        let pose = self.dice.pose(self.reach);
        let kind = if self.dice.chance(0.3) { BodyKind::Fixed } else { BodyKind::Kinematic };
        let owner = self.any_actor().filter(|_| self.dice.chance(0.2));
        let actor = self.world.spawn(owner.into_iter().fold(Actor::new(kind).at(pose), Actor::owner)).unwrap();
        let root = owner.map_or(actor, |owner| self.model.actors[&owner].root);
        self.model.actors.insert(actor, ModelActor { pose, root });
        self.masks.push((actor, self.world.mask(actor)));
        (0..self.dice.0.u8(1..3)).for_each(|_| self.add_volume(actor));
    }

    fn add_volume(&mut self, actor: ActorId) {
        let (shape, offset) = (self.dice.shape(self.sizes.0, self.sizes.1), self.dice.pose(1.0));
        let (groups, solid) = (self.groups(), self.dice.chance(0.2));
        let volume = Volume::new(shape.clone(), groups).at(offset);
        let id = self.world.add_volume(actor, if solid { volume.solid() } else { volume }).unwrap();
        self.model.volumes.insert(id, ModelVolume { actor, shape, offset, groups, enabled: true, solid });
    }

    fn any_actor(&mut self) -> Option<ActorId> {
        self.dice.0.choice(self.model.actors.keys().copied())
    }

    fn edit(&mut self) {
        let (Some(actor), Some(volume)) = (self.any_actor(), self.dice.0.choice(self.model.volumes.keys().copied()))
        else {
            return self.spawn();
        };
        match self.dice.0.u8(..40) {
            0..3 => self.spawn(),
            3..5 => {
                self.world.despawn(actor).unwrap();
                self.model.actors.remove(&actor);
                self.model.volumes.retain(|_, volume| volume.actor != actor);
            }
            5 => self.add_volume(actor),
            6 => {
                self.world.remove_volume(volume).unwrap();
                self.model.volumes.remove(&volume);
            }
            7 => self.edit_whitelist(true),
            8 => self.edit_whitelist(false),
            9..18 => self.edit_volume(volume),
            _ => self.shove(actor),
        }
    }

    fn edit_volume(&mut self, id: VolumeId) {
        let groups = self.groups();
        let volume = self.model.volumes.get_mut(&id).unwrap();
        match self.dice.0.u8(..4) {
            0 => volume.groups = groups,
            1 => volume.enabled = !volume.enabled,
            2 => volume.shape = self.dice.shape(self.sizes.0, self.sizes.1),
            _ => volume.offset = self.dice.pose(1.0),
        }
        self.world.set_groups(id, volume.groups).unwrap();
        self.world.set_enabled(id, volume.enabled).unwrap();
        self.world.set_shape(id, volume.shape.clone()).unwrap();
        self.world.set_offset(id, volume.offset).unwrap();
    }

    fn shove(&mut self, actor: ActorId) {
        let pose = &mut self.model.actors.get_mut(&actor).unwrap().pose;
        *pose = if self.dice.chance(0.3) {
            self.dice.pose(self.reach)
        } else {
            pose.append_translation(self.dice.vector(0.5))
        };
        if self.dice.chance(0.2) { self.world.teleport(actor, *pose) } else { self.world.move_to(actor, *pose) }
            .unwrap();
    }

    fn play(mut self, actors: usize, steps: usize) {
        (0..actors).for_each(|_| self.spawn());
        for _ in 0..steps {
            // Steps with little change and steps where all move take different paths.
            if self.dice.chance(0.2) {
                self.model.actors.keys().copied().collect::<Vec<_>>().into_iter().for_each(|actor| self.shove(actor));
            }
            (0..self.dice.0.usize(..actors / 2)).for_each(|_| self.edit());
            self.world.step(if self.dice.chance(0.1) { 0.0 } else { DT }).unwrap();
            self.compare_events();
            if self.dice.chance(0.5) {
                self.compare_masks();
            }
        }
    }

    fn compare_events(&mut self) {
        let world = &self.world;
        let touches = |[a, b]: Pair| {
            world
                .touches(world.actor_of(a).unwrap())
                .any(|touch| touch.mine().volume() == a && touch.other().volume() == b)
        };
        let expected = self.model.step(world.skin().into(), touches);
        let describe = |event: &hitmask::Event| {
            let sides = event.touch().unwrap().sides().each_ref();
            (kind(event), sides.map(|side| side.volume()), sides.map(|side| (side.actor(), side.groups())))
        };
        let mut events: Vec<_> = world.events().iter().map(describe).collect();
        assert!(events.is_sorted_by_key(|event| event.0 == FOUND), "a Lost follows a Found");
        events.sort();
        assert_eq!(events, expected, "step {}", world.step_count());
        assert_eq!(world.stats().touches, self.model.touches.len());
    }

    fn compare_masks(&mut self) {
        let frame = self.poller.poll();
        let mut edges = std::mem::take(&mut self.model.edges);
        edges.retain(|actor, _| self.model.actors.contains_key(actor));
        for (actor, mask) in &self.masks {
            let (hits, masks, edges) =
                (frame.hits(*actor), self.model.masks(*actor), edges.get(actor).copied().unwrap_or_default());
            assert_eq!((mask.touching(), mask.combined()), masks, "{actor}");
            assert_eq!((hits.touching_mask(), hits.combined_mask()), masks, "{actor}");
            assert_eq!((hits.entered_mask(), hits.exited_mask()), edges, "{actor}");
            assert!(edges == Default::default() || frame.changed().any(|changed| changed.actor() == *actor));
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn worlds_with_shapes_from_a_centimetre_to_a_kilometre_match_the_model(seed: u64) {
        let reach = Dice::new(seed).size(2.0, 500.0);
        Game::new(seed, 5, (0.005, 500.0), reach).play(12, 25);
    }

    #[test]
    fn tight_worlds_of_small_shapes_match_the_model(seed: u64) {
        Game::new(seed, 4, (0.1, 1.0), 2.0).play(12, 25);
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn crowds_match_the_model(seed: u64) {
        Game::new(seed, 3, (0.2, 0.6), 7.0).play(120, 8);
    }

    #[test]
    fn worlds_with_many_mixes_of_groups_match_the_model(seed: u64) {
        Game::new(seed, 40, (0.05, 5.0), 8.0).play(120, 8);
    }
}
