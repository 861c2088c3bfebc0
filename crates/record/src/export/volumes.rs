//! Each volume's states and motion.

use std::ops::Range;

use hitmask_physics::tape::{ClipRun, Posing, Seat, StepMotion, Traits};
use hitmask_physics::{ActorId, VolumeId};

use super::keys::{ChannelLists, KeyList};
use super::{Export, bits, place_of};
use crate::format::{Form, Hanger, Place, Play, Volume, VolumeState};

/// One volume's keys so far.
#[derive(Default)]
struct Motion {
    frame: ChannelLists,
    offset: ChannelLists,
    /// A clip's place, and its time.
    play: KeyList<(Place, f32)>,
    bones: Vec<ChannelLists>,
}

impl Export<'_> {
    pub(super) fn add_volumes(&mut self) {
        let replay = self.replay;
        let all = || replay.actors().flat_map(|actor| replay.volumes(actor).iter().map(move |life| (actor, life)));
        // A sword can come before the figure that it hangs from.
        self.volumes = all().map(|(_, life)| life.0).zip(0..).collect();
        replay.actors().for_each(|actor| _ = self.actor(actor));
        for (actor, (volume, steps)) in all() {
            let volume = self.whole_volume(actor, *volume, steps.clone());
            self.content.volumes.push(volume);
        }
    }

    fn whole_volume(&mut self, actor: ActorId, volume: VolumeId, steps: Range<usize>) -> Volume {
        let (mut states, mut motion, mut last) = (Vec::<VolumeState>::new(), Motion::default(), None::<&Traits>);
        for step in steps.clone() {
            let Some(moved) = self.replay.motion(volume, step, steps.start) else { continue };
            self.add_motion(&mut motion, step, moved);
            let traits = self.replay.traits(volume, step);
            if let Some(traits) = traits.filter(|&traits| last.is_none_or(|last| !std::ptr::eq(last, traits))) {
                let state = self.state(traits, step..steps.end);
                let earlier = states.last_mut();
                if earlier.as_deref().is_none_or(|it| *it != VolumeState { from: it.from, ..state.clone() }) {
                    earlier.into_iter().for_each(|earlier| earlier.until = state.from);
                    states.push(state);
                }
            }
            last = traits;
        }
        let Motion { frame, offset, play: KeyList(mut play), bones } = motion;
        if play.iter().all(|(_, (clip, _))| *clip == Play::NO_CLIP) {
            play.clear();
        }
        Volume {
            id: volume.to_string(),
            actor: self.actor(actor),
            states,
            frame: frame.finish(),
            offset: offset.finish(),
            play: Play {
                instants: play.iter().map(|key| key.0).collect(),
                clips: play.iter().map(|key| key.1.0).collect(),
                times: play.iter().map(|key| key.1.1).collect(),
            },
            bones: bones.into_iter().map(ChannelLists::finish).collect(),
        }
    }

    fn state(&mut self, traits: &Traits, steps: Range<usize>) -> VolumeState {
        let form = match (traits.tree(), traits.shape()) {
            (Some((tree, _)), _) => Form::Tree(self.library.tree(tree, traits.scale())),
            (None, shape) => Form::Shape(shape.map_or(0, |shape| self.library.shape(shape))),
        };
        let hanger = |seat: Seat| Some(Hanger { volume: self.volume(seat.tree)?, node: place_of(seat.node) });
        VolumeState {
            from: steps.start as f32,
            until: steps.end as f32,
            form,
            groups: bits(traits.groups),
            is_enabled: traits.is_enabled,
            is_solid: traits.is_solid,
            off: traits.tree().into_iter().flat_map(|(_, off)| off).copied().map(place_of).collect(),
            hangs_from: traits.seat.and_then(hanger),
            owner: self.actor(traits.root_owner),
        }
    }

    fn add_motion(&mut self, motion: &mut Motion, step: usize, StepMotion { actor, offset, posing, .. }: StepMotion) {
        let instants = |fractions: [f32; 2]| fractions.map(|fraction| step as f32 + fraction);
        let whole = instants([0.0, 1.0]);
        for &[(from, first), (until, last)] in actor.array_windows() {
            motion.frame.add(instants([from, until]), [first, last]);
        }
        motion.offset.add(whole, offset);
        match posing {
            Posing::None => motion.play.add(whole, [(Play::NO_CLIP, 0.0); 2]),
            Posing::Played(runs) => {
                for ClipRun { clip, fractions, times } in runs {
                    let (place, has_frames) = (self.library.clip(&clip), clip.frame_rate().is_some());
                    // Frame data ends a step a hair before its next cut, which must not be rounded away.
                    let rounded = |time: f64| match time as f32 {
                        over if has_frames && f64::from(over) > time => over.next_down(),
                        nearest => nearest,
                    };
                    motion.play.add(instants(fractions), times.map(|time| (place, rounded(time))));
                }
            }
            Posing::Posed(nodes) => {
                motion.play.add(whole, [(Play::NO_CLIP, 0.0); 2]);
                motion.bones.resize_with(motion.bones.len().max(nodes.len()), ChannelLists::default);
                for (lists, ends) in motion.bones.iter_mut().zip(nodes) {
                    lists.add(whole, ends.map(|end| end.0));
                    lists.add_sizes(whole, ends.map(|end| end.1));
                }
            }
        }
    }
}
