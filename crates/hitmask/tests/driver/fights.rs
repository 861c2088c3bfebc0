//! A step in which everything in the world fights, so that its motion is changed while the step is open.

use hitmask::prelude::*;
use hitmask::{Error, Guard, Move, Projectile, Reaction, Verdict};

use crate::calls::clip;
use crate::flat;
use crate::values::Values;

/// Whatever is refused on the way is left out.
pub fn step(world: &mut HitWorld, values: &mut Values, dt: f32) -> Result<(), Error> {
    let (mut combat, actors) = (Combat::new(world), world.actors().collect::<Vec<_>>());
    combat.report_clashes(values.dice.chance(0.5));
    for &actor in &actors {
        combat.add_victim(
            world,
            actor,
            HitState::new().with_health(3.0)?.with_stun(values.dice.between(0.0, 0.02))?,
        )?;
        combat.set_lag(world, actor, values.pick(&[0, 0, 2]))?;
        let flinch = played(world, actor, Attack::new(1.0), values);
        _ = flinch
            .and_then(|it| combat.set_reaction(world, actor, values.pick(&[Reaction::Stun, Reaction::Death]), &it));
        for _ in 0..values.dice.0.usize(..3) {
            let (speed, delay) = (values.dice.size(0.5, 30.0), values.dice.between(-0.01, 0.02).max(0.0));
            _ = played(world, actor, Attack::new(1.0), values)
                .and_then(|it| combat.queue_after(world, actor, &it, speed, delay));
        }
    }
    combat.step(world, dt, |_| values.pick(&[Verdict::Land, Verdict::Land, Verdict::Block, Verdict::Parry])).map(drop)
}

/// A random move of this actor's, which gives the attack a hit stop of its own.
pub fn played(world: &HitWorld, actor: ActorId, attack: Attack, values: &mut Values) -> Result<Move, Error> {
    let tree = world.volumes(actor).find(|&volume| world.tree(volume).is_some());
    let played = tree.map_or(Ok(Move::new(0.2)), |tree| clip(world, tree, values).map(|clip| Move::of(&clip)))?;
    let (attack, from) = (attack.hit_stop(values.pick(&[0.0, 0.004, 0.1])), values.dice.between(-0.02, 0.05).max(0.0));
    if values.range.is_flat() && values.dice.chance(0.6) {
        return flat::jab(values, attack);
    }
    let part = tree.and_then(|tree| world.tree(tree)).and_then(|tree| tree.name(tree.parts().last()?.0));
    let played = played.fade(values.pick(&[0.0, 0.03])).cancellable_after_hit(0.0..0.2);
    Ok(match (values.dice.0.u8(..5), part) {
        (0, Some(part)) => played.strike_with(from..0.2, part, attack),
        (1, _) if world.actors().count() < 20 => {
            let arrow = Projectile::new(attack, values.groups(), values.dice.size(1.0, 900.0)).sticks_for(1.0);
            played.fires(from, arrow.stopped_by(values.groups()), values.vector(1.0), values.vector(1.0))
        }
        (2, _) => played.guard(0.0..from, Guard::parry(3.0)).invulnerable(from..0.1),
        _ => played.window(from..0.2, values.pick(&[actor, values.clone().actor(world)]), attack),
    })
}
