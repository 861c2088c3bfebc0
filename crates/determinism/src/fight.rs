//! The fight: two fitted figures club each other, and a soldier walks by, under arrows and falling rocks.

use std::error::Error;
use std::f32::consts::PI;

use hitmask::import::{Clip, Fit, Importer, Model};
use hitmask::prelude::*;
use hitmask::{Guard, Hit, Move, Reaction, Shape, Verdict};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

groups! { BODY = 0, WEAPON = 1, GROUND = 2 }

// The attacks' tags.
const CLUB: u64 = 0;
const ARROW: u64 = 1;
const ROCK: u64 = 2;
const ROTOR: u64 = 3;
pub const WEAPONS: [u64; 4] = [CLUB, ARROW, ROCK, ROTOR];

const DT: f32 = 1.0 / 60.0;
const DUMMY: &[u8] = include_bytes!("../../import/tests/models/dummy.glb");
const SOLDIER: &[u8] = include_bytes!("../../import/tests/models/soldier.glb");

pub struct Fight {
    world: HitWorld,
    combat: Combat,
    fighters: Vec<Fighter>,
    rotor: ActorId,
}

struct Fighter {
    actor: ActorId,
    swing: Move,
    speed: f32,
}

impl Fight {
    pub fn new() -> Result<Self> {
        let mut world = HitWorld::new();
        world.report_contacts(WEAPON, BODY | GROUND);
        let mut combat = Combat::new(&world);
        let corners = [(-9.0, 0.0, -9.0), (9.0, -0.3, -9.0), (9.0, 0.0, 9.0), (-9.0, 0.2, 9.0)].map(Vec3::from);
        let ground = Shape::mesh(corners, [[0, 2, 1], [0, 3, 2]]);
        world.spawn(Actor::fixed().volume(Volume::new(ground, GROUND).solid()))?;

        let enclosed = Importer::new().fit(Fit::enclosing()).load_bytes("dummy.glb", DUMMY)?;
        let tight = Importer::new().scale(1.1).fit(Fit::new()).load_bytes("dummy.glb", DUMMY)?;
        let opposite = Pose3::from_parts(Vec3::Z * 0.8, Quat::from_rotation_y(PI - 0.2));
        let fighters = vec![
            Fighter::spawn(&mut world, &mut combat, &enclosed, Pose3::IDENTITY, 1.0)?,
            Fighter::spawn(&mut world, &mut combat, &tight, opposite, 1.3)?,
        ];

        let model = Importer::new().load_bytes("soldier.glb", SOLDIER)?;
        let walk = model.clip("Walk").ok_or("the soldier has no walk")?;
        let walker = Actor::kinematic().at(Vec3::new(3.0, 0.0, -2.0)).velocity(Vec3::Z * 0.9);
        let (walker, [soldier]) = world.spawn_with(walker, [Volume::tree(model.tree(), BODY)])?;
        world.play(soldier, walk)?;
        combat.add_victim(&world, walker, victim()?)?;

        let blade = Volume::cuboid(Vec3::new(0.8, 0.01, 0.03), WEAPON).swept();
        let rotor = world.spawn(Actor::kinematic().at(Vec3::new(3.6, 1.2, 0.5)).volume(blade))?;
        combat.start_attack(&world, rotor, Attack::new(3.0).rehit_every(0.3).tag(ROTOR))?;
        // The web has no clock to wait by, and must not trap for that.
        assert!(
            world.bus().subscribe(hitmask::Filter::all()).recv_timeout(std::time::Duration::from_millis(1)).is_none()
        );
        Ok(Self { world, combat, fighters, rotor })
    }

    pub fn step(&mut self) -> Result<Vec<Hit>> {
        if self.world.step_count().is_multiple_of(20) {
            self.shoot_arrow()?;
            self.drop_rock()?;
        }
        let Self { world, combat, .. } = self;
        for fighter in &self.fighters {
            combat.queue(world, fighter.actor, &fighter.swing, fighter.speed)?;
        }

        // Nearly three turns a step.
        let (turn, rotor) = (Vec3::Y * 17.0, world.pose(self.rotor).ok_or("the rotor is gone")?);
        let turned = Pose3::from_parts(rotor.translation, Quat::from_scaled_axis(turn) * rotor.rotation);
        world.spin_to(self.rotor, turned, turn)?;

        Ok(combat.step(world, DT, |_| Verdict::Land)?)
    }

    /// The world's, and combat's.
    pub fn checksums(&self) -> [u64; 2] {
        [self.world.checksum(), self.combat.checksum()]
    }

    /// Shoots from another side each time, at the first fighter's chest and on into the ground.
    fn shoot_arrow(&mut self) -> Result<()> {
        let from = Quat::from_rotation_y(self.world.time() as f32 * 2.0) * Vec3::new(0.0, 3.0, 6.0);
        let arrow = Volume::capsule(0.1, 0.01, WEAPON).swept().stopped_by(GROUND);
        let arrow = Actor::kinematic().at(from).velocity((Vec3::Y * 1.3 - from) * 25.0).volume(arrow);
        let arrow = self.world.spawn(arrow)?;
        Ok(self.combat.start_attack(&self.world, arrow, Attack::new(4.0).max_targets(1).tag(ARROW))?)
    }

    /// Drops a solid of another shape each time, through the fighters and onto the pile of the earlier ones.
    fn drop_rock(&mut self) -> Result<()> {
        let shapes = [Shape::cuboid(Vec3::new(0.2, 0.1, 0.15)), Shape::lozenge(0.15, 0.1, 0.08), Shape::sphere(0.15)];
        let shape = shapes[self.world.step_count() as usize % shapes.len()].clone();
        let tilt = Quat::from_scaled_axis(Vec3::new(0.7, 0.2, 0.4) * self.world.time() as f32);
        let place = Pose3::from_parts(Vec3::new(0.1, 3.0, 0.6), tilt);
        let rock = self.world.spawn(Actor::dynamic().at(place).volume(Volume::new(shape, WEAPON).solid().swept()))?;
        Ok(self.combat.start_attack(&self.world, rock, Attack::new(5.0).tag(ROCK))?)
    }
}

impl Fighter {
    /// A figure with a club in each hand, who swings them at this speed.
    fn spawn(world: &mut HitWorld, combat: &mut Combat, model: &Model, place: Pose3, speed: f32) -> Result<Self> {
        let punch = model.clip("Punch").ok_or("the dummy has no punch")?;
        let root =
            model.tree().find("Hand.L").and_then(|hand| model.tree().parent(hand)).ok_or("the dummy lacks an arm")?;
        let (actor, [body]) = world.spawn_with(Actor::kinematic().at(place), [Volume::tree(model.tree(), BODY)])?;
        combat.add_victim(world, actor, victim()?)?;

        let flinch = Clip::builder(model.tree()).keys(root, [(0.0, Vec3::ZERO), (0.1, Vec3::Z * 0.01)]).build()?;
        combat.set_reaction(world, actor, Reaction::Stun, &Move::of(&flinch.with_root_motion(root)?).fade(0.05))?;
        let mut swing = Move::of(punch).fade(0.1).guard(0.0..0.1, Guard::block(2.0));
        for hand in ["Hand.L", "Hand.R"] {
            let club = world.spawn(Actor::kinematic().owner(actor).volume(Volume::capsule(0.3, 0.04, WEAPON)))?;
            let hand = model.tree().find(hand).ok_or("the dummy lacks a hand")?;
            world.attach_to_node(club, body, hand, Vec3::Y * 0.3)?;
            swing = swing.window(0.1..punch.duration(), club, Attack::new(10.0).tag(CLUB).hit_stop(0.05));
        }
        Ok(Self { actor, swing, speed })
    }
}

fn victim() -> Result<Victim> {
    let state = HitState::new().with_health(500.0)?.with_stun(0.1)?.with_recovery(0.05)?;
    Ok(Victim::new(state).part("Head", PartRule::multiplier(2.5)))
}
