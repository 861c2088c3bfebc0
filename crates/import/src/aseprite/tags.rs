//! Tags as clips: which frames each plays, and in what order.

use std::collections::HashSet;

use aseprite_loader::binary::chunks::tags::{AnimationDirection, Tag};

use super::frames::too_many_boxes;
use crate::error::{Problem, Quoted, Result};
use crate::limits;
use crate::warning::{Warning, WarningKind};

/// The one clip of a file with no tags.
const UNTAGGED: &str = "all";

pub(super) struct Sequence {
    pub name: String,
    pub frames: Vec<u16>,
    pub loops: bool,
}

/// One that is called `idle` comes first, since a figure starts out with its first clip.
pub(super) fn sequences(tags: &[Tag<'_>], frame_count: u16, warnings: &mut Vec<Warning>) -> Result<Vec<Sequence>> {
    let (mut all, mut room) = (Vec::new(), limits::SPRITE_BOXES);
    let mut taken: HashSet<String> = tags.iter().map(|tag| tag.name.to_owned()).collect();
    let (mut seen, mut numbers) = (HashSet::new(), 2..);
    for tag in tags {
        if *tag.frames.end() >= frame_count {
            let (name, last) = (Quoted(tag.name), u32::from(*tag.frames.end()) + 1);
            return Err(Problem::malformed(format_args!("the tag {name} ends at frame {last} of {frame_count}")));
        }
        let mut name = tag.name.to_owned();
        if !seen.insert(tag.name) {
            name = numbers
                .by_ref()
                .map(|number: u32| format!("{name} {number}"))
                .find(|it| taken.insert(it.clone()))
                .unwrap_or(name);
            let message = format!("two tags are called {}, so the later clip is {}", Quoted(tag.name), Quoted(&name));
            warnings.push(Warning::on_model(WarningKind::RepeatedTag, message));
        }
        let frames: Vec<u16> = order(tag).take(room + 1).collect();
        room = room.checked_sub(frames.len()).ok_or_else(too_many_boxes)?;
        all.push(Sequence { name, frames, loops: tag.animation_repeat == 0 });
    }
    all.sort_by_key(|it| !it.name.eq_ignore_ascii_case("idle"));
    all.extend(tags.is_empty().then(|| Sequence {
        name: UNTAGGED.into(),
        frames: (0..frame_count).collect(),
        loops: true,
    }));
    Ok(all)
}

/// All of a tag that repeats so many times, or else one loop. Each way of a ping-pong is one repeat, and the frame at
/// which it turns is played once.
fn order(tag: &Tag<'_>) -> impl Iterator<Item = u16> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let (first, count, repeats) = (*tag.frames.start(), tag.frames.len() as u64, u64::from(tag.animation_repeat));
    let bounces = matches!(tag.animation_direction, PingPong | PingPongReverse) && count > 1;
    let is_reversed = matches!(tag.animation_direction, Reverse | PingPongReverse);
    let period = if bounces { 2 * (count - 1) } else { count };
    let length = match repeats {
        0 => period,
        _ if bounces => repeats * (count - 1) + 1,
        _ => repeats * count,
    };
    (0..length).map(move |place| {
        let along = place % period;
        let along = if along < count { along } else { period - along };
        first + if is_reversed { count - 1 - along } else { along } as u16
    })
}
