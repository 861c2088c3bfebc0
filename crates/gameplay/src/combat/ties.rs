//! The one rule for ties: of what is touched at once, priority decides, and then nearness to the attack's source.

use hitmask_physics::encounter::{Moment, StillPart};
use hitmask_physics::{ActorId, Groups, HitWorld, NodeId, Part, Side, Vec3, VolumeId};
use smallvec::SmallVec;

use super::{PartRule, Victim};

/// A plain volume or a part of a tree that is touched at the instant of a hit.
#[derive(Clone, Copy)]
pub(super) struct Touched<'a> {
    /// Which of the caller's meetings it is from.
    pub meeting: usize,
    pub side: &'a Side,
    pub part: Option<Part<'a>>,
    pub rule: PartRule,
}

pub(super) type AtOnce<'a> = SmallVec<[Touched<'a>; 8]>;

impl<'a> Touched<'a> {
    /// Each of these parts of a victim's volume. With none, it is a plain shape.
    pub fn list(
        victim: &Victim,
        meeting: usize,
        side: &'a Side,
        parts: impl Iterator<Item = Part<'a>>,
        all: &mut AtOnce<'a>,
    ) {
        let touched = |part: Option<Part<'a>>| Self {
            meeting,
            side,
            part,
            rule: victim.rule(side.volume(), part.map(|it| it.name)),
        };
        let before = all.len();
        all.extend(parts.map(|part| touched(Some(part))));
        if all.len() == before {
            all.push(touched(None));
        }
    }

    fn key(&self) -> (VolumeId, Option<NodeId>) {
        (self.side.volume(), self.part.map(|part| part.node))
    }
}

/// The world at the instant of a hit.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub world: &'a HitWorld,
    pub moment: Moment<'a>,
}

impl Scene<'_> {
    /// The part that decides a hit on a victim.
    pub fn deciding<'a>(
        self,
        mut touched: AtOnce<'a>,
        victim: (ActorId, &Victim),
        source: impl FnOnce() -> Vec3,
    ) -> Option<Touched<'a>> {
        if touched.len() <= 1 {
            return touched.pop();
        }
        let source = source();
        touched.sort_unstable_by_key(|it| (it.key(), it.meeting));
        if touched.iter().any(|it| it.rule.blocks) && touched.iter().any(|it| !it.rule.blocks) {
            let in_the_way = self.first_on_line_to_body(&touched, victim, source);
            touched.retain(|it| !it.rule.blocks || Some(it.key()) == in_the_way);
        }
        let rank = |it: &Touched<'_>| (it.rule.priority, it.rule.blocks);
        let highest = touched.iter().map(rank).max()?;
        touched.retain(|it| rank(it) == highest);
        let distances = self.distances(&touched, source);
        let by_nearness = |a: &(&Touched<'_>, f32), b: &(&Touched<'_>, f32)| {
            a.1.total_cmp(&b.1).then(b.0.rule.multiplier.total_cmp(&a.0.rule.multiplier))
        };
        touched.iter().zip(distances).min_by(by_nearness).map(|(it, _)| *it)
    }

    /// How far the nearest of some parts is from a source.
    pub fn nearness(self, mut touched: AtOnce<'_>, source: Vec3) -> f32 {
        touched.sort_unstable_by_key(Touched::key);
        self.distances(&touched, source).into_iter().fold(f32::INFINITY, f32::min)
    }

    /// The middle of an actor's body: of the parts that `belong`, in its volumes of these groups if it has any such.
    /// For an actor with no body, its origin.
    pub fn middle_of(
        self,
        actor: ActorId,
        groups: Groups,
        belongs: impl Fn(VolumeId, Option<&str>) -> bool,
    ) -> Option<Vec3> {
        let middle = |wanted: Groups| {
            let mut all: Option<[Vec3; 2]> = None;
            for volume in
                self.world.volumes(actor).filter(|&it| self.world.groups(it).is_some_and(|it| it.intersects(wanted)))
            {
                self.moment.parts(volume, |part| {
                    if belongs(volume, part.node.map(|(_, name)| name)) {
                        let [low, high] = part.corners();
                        all = Some(all.map_or([low, high], |[min, max]| [min.min(low), max.max(high)]));
                    }
                });
            }
            all.map(|[min, max]| min / 2.0 + max / 2.0)
        };
        middle(groups).or_else(|| middle(Groups::all())).or_else(|| Some(self.moment.pose(actor)?.translation))
    }

    /// Which of the touched parts is met first by the line from the source to the middle of the victim's body.
    fn first_on_line_to_body(
        self,
        touched: &[Touched<'_>],
        (actor, victim): (ActorId, &Victim),
        source: Vec3,
    ) -> Option<(VolumeId, Option<NodeId>)> {
        let groups = touched.iter().filter(|it| !it.rule.blocks).map(|it| it.side.groups()).collect();
        let middle = self.middle_of(actor, groups, |volume, name| !victim.rule(volume, name).blocks)?;
        let along = self.measure(touched, |part| part.met_along(source, middle));
        let met = touched.iter().zip(along).filter(|(_, distance)| distance.is_finite());
        met.min_by(|a, b| a.1.total_cmp(&b.1).then(b.0.rule.blocks.cmp(&a.0.rule.blocks))).map(|(it, _)| it.key())
    }

    fn distances(self, touched: &[Touched<'_>], source: Vec3) -> SmallVec<[f32; 8]> {
        self.measure(touched, |part| Some(part.nearest(source)?.0))
    }

    /// The least measure of each of some parts, which are in the order of their keys. Each volume is posed once.
    fn measure(self, touched: &[Touched<'_>], measure: impl Fn(&StillPart<'_>) -> Option<f32>) -> SmallVec<[f32; 8]> {
        let mut all: SmallVec<[f32; 8]> = SmallVec::from_elem(f32::INFINITY, touched.len());
        for same_volume in touched.chunk_by(|a, b| a.side.volume() == b.side.volume()) {
            let volume = same_volume[0].side.volume();
            self.moment.parts(volume, |part| {
                let key = (volume, part.node.map(|(node, _)| node));
                let place = touched.partition_point(|it| it.key() < key);
                if touched.get(place).is_some_and(|it| it.key() == key) {
                    all[place] = all[place].min(measure(part).unwrap_or(f32::INFINITY));
                }
            });
        }
        all
    }
}
