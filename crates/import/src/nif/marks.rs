//! Morrowind's marks on what must not collide.

use std::collections::HashMap;

use super::blocks::Block;
use super::object::Object;

/// What the strings in one chain of extra data say.
#[derive(Clone, Copy, Default)]
struct Strings {
    /// One starts with `NC`: nothing on or under its object collides.
    no_collision: bool,
    /// One is `MRK`: the file's editor markers do not collide.
    has_markers: bool,
}

pub(super) struct Marks {
    /// By the block that the chain starts at.
    chains: HashMap<usize, Strings>,
    has_markers: bool,
}

impl Marks {
    pub fn of(blocks: &[Block]) -> Self {
        let mut marks = Self { chains: HashMap::new(), has_markers: false };
        for block in blocks {
            if let Block::Object(object) = block {
                marks.has_markers |= marks.read_chain(blocks, object.extra).has_markers;
            }
        }
        marks
    }

    /// Each block is visited once, however chains join or loop.
    fn read_chain(&mut self, blocks: &[Block], mut link: Option<usize>) -> Strings {
        let mut unread = Vec::new();
        while let Some(index) = link.filter(|index| !self.chains.contains_key(index)) {
            let Some(Block::Extra(extra)) = blocks.get(index) else { break };
            self.chains.insert(index, Strings::default());
            unread.push((index, extra.text.as_str()));
            link = extra.next;
        }
        let mut strings = self.chain(link);
        for (index, text) in unread.into_iter().rev() {
            strings.no_collision |= starts_with(text, "NC");
            strings.has_markers |= text.eq_ignore_ascii_case("MRK");
            self.chains.insert(index, strings);
        }
        strings
    }

    fn chain(&self, first: Option<usize>) -> Strings {
        first.and_then(|first| self.chains.get(&first)).copied().unwrap_or_default()
    }

    /// Whether nothing on or under this object collides.
    pub fn excludes(&self, object: &Object) -> bool {
        let is_marker = self.has_markers && object.is_geometry && starts_with(&object.name, "Tri EditorMarker");
        object.is_collision_off || is_marker || self.chain(object.extra).no_collision
    }
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}
