//! Boxes that are added one by one, and searched in between.
//!
//! The newest are simply looked at. They are put into a tree once looking through them has cost as much as that, and
//! trees of like size are merged.

use super::{AabbItem, AabbTree};

/// Putting a box into a tree costs about as much as looking at it this many times.
const LOOKS_PER_BUILD: usize = 16;

#[derive(Default)]
pub(crate) struct Forest {
    boxes: Vec<AabbItem>,
    /// Each tree in use, and where its boxes end. They follow each other in `boxes`, and the rest are loose.
    ends: Vec<usize>,
    trees: Vec<AabbTree>,
    /// How many loose boxes have been looked at since the last tree was built.
    looks: usize,
}

impl Forest {
    /// So many boxes are not worth a tree.
    pub const FEW: usize = 32;

    pub fn clear(&mut self) {
        self.boxes.clear();
        self.ends.clear();
        self.looks = 0;
    }

    pub fn extend(&mut self, boxes: impl IntoIterator<Item = AabbItem>) {
        self.boxes.extend(boxes);
    }

    pub fn trees(&self) -> &[AabbTree] {
        &self.trees[..self.ends.len()]
    }

    /// The boxes that are in no tree.
    pub fn loose(&self) -> &[AabbItem] {
        &self.boxes[last_end(&self.ends)..]
    }

    /// Call it before a search.
    pub fn count_search(&mut self) {
        let loose = self.loose().len();
        self.looks += loose;
        if loose > Self::FEW && self.looks > LOOKS_PER_BUILD * loose {
            self.build_tree();
        }
    }

    /// Makes one tree of the loose boxes, and of those of the last trees that are not much larger.
    fn build_tree(&mut self) {
        while let Some((&end, earlier)) = self.ends.split_last()
            && end - last_end(earlier) <= 2 * (self.boxes.len() - end)
        {
            self.ends.pop();
        }
        self.trees.resize_with(self.trees.len().max(self.ends.len() + 1), AabbTree::default);
        self.trees[self.ends.len()].rebuild(&mut self.boxes[last_end(&self.ends)..], 1);
        self.ends.push(self.boxes.len());
        self.looks = 0;
    }
}

/// Where the boxes of the last of these trees end.
fn last_end(ends: &[usize]) -> usize {
    ends.last().copied().unwrap_or(0)
}
