//! Checks what the types cannot: that each place is in its list, and that lists which belong together agree. The page
//! relies on all of it.

use super::{Channels, Clip, Content, Form, Keys, Place, Play, Shape, Swing, Tree, Volume, VolumeState};

/// What is wrong.
type Checked = Result<(), &'static str>;

/// As in the library: the deepest that unions may nest, and the most shapes that they may come to.
const MOST_NESTING: usize = 64;
const MOST_NESTED_SHAPES: usize = 1 << 22;

fn require(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

fn has<T>(list: &[T], place: Place) -> bool {
    (place as usize) < list.len()
}

fn are_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

impl Content {
    pub fn check(&self) -> Checked {
        require(
            self.seconds.len() > 1 && self.seconds.is_sorted(),
            "it has no steps, or their times are out of order",
        )?;
        require(self.groups.iter().all(|group| group.bit < 64), "a group is beyond the 64th")?;
        self.check_shapes()?;
        self.trees.iter().try_for_each(|tree| self.check_tree(tree))?;
        self.clips.iter().try_for_each(check_clip)?;
        self.volumes.iter().try_for_each(|volume| self.check_volume(volume))?;
        self.swings.iter().try_for_each(|swing| self.check_swing(swing))?;
        let mut sides = self.touches.iter().flat_map(|touch| &touch.sides);
        require(sides.all(|side| has(&self.volumes, side.volume)), "a touch names a volume that it lacks")?;
        let mut actors = self.bars.iter().map(|bar| bar.actor).chain(self.healths.iter().map(|health| health.actor));
        require(actors.all(|actor| has(&self.actors, actor)), "its timeline names an actor that it lacks")
    }

    fn check_shapes(&self) -> Checked {
        // For each shape so far: how deep it nests, and how many shapes it comes to.
        let mut sizes = Vec::<[usize; 2]>::new();
        for shape in &self.shapes {
            let mut size = [0, 1];
            match shape {
                Shape::Rounded { .. } | Shape::HalfSpace { .. } => {}
                Shape::Mesh { vertices, triangles, .. } => {
                    let are_corners = triangles.0.iter().all(|&corner| (corner as usize) < vertices.0.len() / 3);
                    let is_whole = vertices.0.len().is_multiple_of(3) && triangles.0.len().is_multiple_of(3);
                    require(are_corners && is_whole && are_finite(&vertices.0), "a mesh is broken")?;
                }
                Shape::Lines { points } => {
                    require(points.0.len().is_multiple_of(6) && are_finite(&points.0), "a chain is broken")?;
                }
                Shape::Union { members } => {
                    size = [0, 0];
                    for member in members {
                        let [depth, count] = *sizes.get(member.shape as usize).ok_or("a union lacks a member")?;
                        size = [size[0].max(depth + 1), size[1].saturating_add(count)];
                    }
                    let is_small = size[1] <= MOST_NESTED_SHAPES.max(members.len());
                    require(size[0] <= MOST_NESTING && is_small, "a union is too deep or too large")?;
                }
            }
            sizes.push(size);
        }
        Ok(())
    }

    fn check_tree(&self, Tree { nodes, parts, .. }: &Tree) -> Checked {
        let is_in_order = nodes.iter().zip(0..).all(|(node, place)| node.parent.is_none_or(|parent| parent < place));
        let has_parts = parts.iter().all(|part| has(nodes, part.node) && has(&self.shapes, part.shape));
        require(is_in_order && has_parts, "a tree is broken")
    }

    fn check_volume(&self, Volume { actor, states, frame, offset, play, bones, .. }: &Volume) -> Checked {
        require(has(&self.actors, *actor), "a volume names an actor that it lacks")?;
        require(states.iter().flat_map(|state| [state.from, state.until]).is_sorted(), "a volume's states overlap")?;
        states.iter().try_for_each(|state| self.check_state(state))?;
        [frame, offset].into_iter().chain(bones).try_for_each(check_channels)?;
        let Play { instants, clips, times } = play;
        let are_alike = instants.0.len() == clips.0.len() && instants.0.len() == times.0.len();
        let has_clips = clips.0.iter().all(|&clip| clip == Play::NO_CLIP || has(&self.clips, clip));
        let are_numbers = are_finite(&instants.0) && are_finite(&times.0);
        require(are_alike && has_clips && are_numbers && instants.0.is_sorted(), "what a volume plays is broken")
    }

    fn check_state(&self, state: &VolumeState) -> Checked {
        let has_form = match state.form {
            Form::Shape(shape) => has(&self.shapes, shape),
            Form::Tree(tree) => has(&self.trees, tree),
        };
        let is_whole = has_form && has(&self.actors, state.owner) && state.groups.iter().all(|&bit| bit < 64);
        require(is_whole, "a volume names something that it lacks")?;
        let Some(hanger) = state.hangs_from else { return Ok(()) };
        let holder = self.volumes.get(hanger.volume as usize).ok_or("a volume hangs from one that it lacks")?;
        let has_node = |other: &VolumeState| match other.form {
            Form::Tree(tree) => self.trees.get(tree as usize).is_some_and(|tree| has(&tree.nodes, hanger.node)),
            Form::Shape(_) => false,
        };
        let mut meanwhile = holder.states.iter().filter(|other| other.from < state.until && state.from < other.until);
        require(meanwhile.all(|other| has_node(other) && other.hangs_from.is_none()), "a volume hangs from no bone")
    }

    fn check_swing(&self, Swing { actor, strikers, shot, hits, misses, .. }: &Swing) -> Checked {
        let targets = hits.iter().map(|hit| hit.victim).chain(misses.iter().map(|miss| miss.target));
        let struck = hits.iter().map(|hit| hit.volume).chain(misses.iter().filter_map(|miss| miss.volume));
        let is_whole = targets.chain(*actor).all(|actor| has(&self.actors, actor))
            && strikers.iter().map(|it| it.volume).chain(struck).all(|volume| has(&self.volumes, volume))
            && shot.iter().filter_map(|shot| shot.shape).all(|shape| has(&self.shapes, shape));
        require(is_whole, "a swing names something that it lacks")
    }
}

fn check_clip(clip: &Clip) -> Checked {
    let is_keyed = |node: &Channels| node.position.is_some() && node.rotation.is_some();
    require(clip.nodes.iter().all(is_keyed), "a clip lacks keys")?;
    clip.nodes.iter().try_for_each(check_channels)
}

fn check_channels(Channels { position, rotation, size }: &Channels) -> Checked {
    let are_whole = |(keys, width): (&Option<Keys>, usize)| {
        keys.as_ref().is_none_or(|Keys { times, values }| {
            let fit = !times.0.is_empty() && values.0.len() == times.0.len() * width;
            fit && times.0.is_sorted() && are_finite(&times.0) && are_finite(&values.0)
        })
    };
    require([(position, 3), (rotation, 4), (size, 3)].into_iter().all(are_whole), "some keys are broken")
}
