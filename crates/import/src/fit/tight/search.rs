//! Improves one shape while all the others stand still.

use glamx::{DAffine3, Vec3};
use wide::f32x8;

use super::entry::{Entry, LANES, Points};
use super::trial::{Change, Trial};

/// A step size is given up after this many rounds of changes, even if they still gain.
const MOST_ROUNDS: usize = 3;

/// How much a shape pays for leaving its room or a joint by its own size, in units of all that is at stake.
const PENALTY: f32 = 2.0;

/// A turn must gain this share of all that is at stake: a slight gain is not worth a shape that sits askew.
const TURN_PRICE: f32 = 0.001;

/// A box must gain this share over a capsule, which has no corners to swing out as a joint bends.
const BOX_PRICE: f32 = 0.02;

/// Starts are compared by one shot in this many, and by these step sizes.
const QUICK_STRIDE: usize = 3;
const QUICK_STEPS: [f32; 2] = [0.25, 0.1];

/// A shot whose result depends on the shape.
#[derive(Clone, Copy)]
pub(super) struct Stake {
    pub origin: Vec3,
    /// How far it flies before it meets another shape.
    pub blocked_at: f32,
    /// What is added to the cost if this shape takes the shot. It is negative where that is right.
    pub cost: f32,
}

/// Eight stakes side by side.
#[derive(Clone, Copy)]
pub(super) struct Stakes {
    origins: Points,
    blocked_at: f32x8,
    costs: f32x8,
}

impl Stakes {
    /// The last is filled up with stakes that cost nothing.
    pub fn packed(stakes: &[Stake]) -> Vec<Self> {
        let pack = |stakes: &[Stake]| {
            let lanes =
                |of: fn(&Stake) -> f32| f32x8::from_array(std::array::from_fn(|lane| stakes.get(lane).map_or(0.0, of)));
            let origins = [lanes(|it| it.origin.x), lanes(|it| it.origin.y), lanes(|it| it.origin.z)];
            Self { origins, blocked_at: lanes(|it| it.blocked_at), costs: lanes(|it| it.cost) }
        };
        stakes.chunks(LANES).map(pack).collect()
    }
}

/// What one shape is judged by, all in its own frame.
pub(super) struct Search<'a> {
    /// Parallel shots, with the way that they fly.
    pub volleys: Vec<(Vec3, Vec<Stakes>)>,
    /// The box that all those shots pass through. Beyond it the shape could take air unseen.
    pub room: &'a Trial,
    /// Points that it must hold.
    pub joints: &'a [Vec3],
    /// The normal of the figure's middle plane, if the shape must stay its own mirror image in that.
    pub middle: Option<Vec3>,
}

impl Search<'_> {
    /// All that the shape could gain.
    fn at_stake(&self) -> f32 {
        let costs = self.volleys.iter().flat_map(|(_, stakes)| stakes).flat_map(|stakes| stakes.costs.to_array());
        costs.map(|cost| (-cost).max(0.0)).sum::<f32>().max(1.0)
    }

    fn cost(&self, trial: &Trial, at_stake: f32) -> f32 {
        let piece = trial.piece(&DAffine3::IDENTITY);
        let size = self.room.half.element_sum() / 3.0;
        // A joint is held with a little to spare, so that it stays held when the two parts differ slightly.
        let gap = |joint: &Vec3| (piece.distance(joint.as_dvec3()) as f32 + 0.05 * trial.half.min_element()).max(0.0);
        let trespass = trial.overhang(self.room) + self.joints.iter().map(gap).sum::<f32>();
        let mut costs = f32x8::ZERO;
        for (flight, volley) in &self.volleys {
            let entry = Entry::new(trial, *flight);
            for stakes in volley {
                costs += entry.of_many(&stakes.origins).simd_lt(stakes.blocked_at) & stakes.costs;
            }
        }
        trespass / size * PENALTY * at_stake + costs.to_array().iter().sum::<f32>()
    }

    fn changes(&self, trial: &Trial) -> Vec<Change> {
        let mut changes = Vec::new();
        for axis in Vec3::AXES {
            let is_across = self.middle.is_some_and(|normal| (trial.rotation * axis).dot(normal).abs() > 0.5);
            changes.push(Change::Grow(axis));
            if !is_across {
                changes.extend([Change::Face(axis), Change::Face(-axis), Change::Shift(axis)]);
            }
            if (is_across || self.middle.is_none()) && !(trial.is_capsule && axis == Vec3::Y) {
                changes.push(Change::Turn(axis));
            }
        }
        changes
    }

    /// Makes each change that lowers the cost, by each of these step sizes in turn. Gives the cost and the shape.
    pub fn improve(&self, start: Trial, steps: &[f32]) -> (f32, Trial) {
        let (at_stake, changes) = (self.at_stake(), self.changes(&start));
        let mut best = (self.cost(&start, at_stake), start);
        for &step in steps {
            for _ in 0..MOST_ROUNDS {
                let before = best.0;
                for &change in &changes {
                    let price = if matches!(change, Change::Turn(_)) { TURN_PRICE * at_stake } else { 0.0 };
                    let trials = [step, -step].into_iter().map(|amount| best.1.changed(change, amount));
                    let gains = trials
                        .map(|trial| (self.cost(&trial, at_stake), trial))
                        .find(|(cost, _)| cost + price < best.0);
                    best = gains.unwrap_or(best);
                }
                if best.0 > before - TURN_PRICE * at_stake {
                    break;
                }
            }
        }
        best
    }

    /// The start that does best in a quick search. Each is tried from the better of its two sizes.
    pub fn best_of(&self, starts: &[[Trial; 2]]) -> Trial {
        let thin =
            |(flight, stakes): &(Vec3, Vec<Stakes>)| (*flight, stakes.iter().copied().step_by(QUICK_STRIDE).collect());
        let quick = Self { volleys: self.volleys.iter().map(thin).collect(), ..*self };
        let at_stake = quick.at_stake();
        let tried = starts.iter().map(|&[one, other]| {
            let start = if quick.cost(&one, at_stake) <= quick.cost(&other, at_stake) { one } else { other };
            let (cost, shape) = quick.improve(start, &QUICK_STEPS);
            (if shape.is_capsule { cost } else { cost + BOX_PRICE * at_stake }, shape)
        });
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(*self.room, |(_, shape)| shape)
    }
}
