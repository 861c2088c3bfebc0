//! The rule that tells what a slice or a layer is for.

use hitmask_physics::BoxKind;

const WORDS: [(&str, BoxKind); 3] = [("hurt", BoxKind::Hurt), ("hit", BoxKind::Hit), ("push", BoxKind::Push)];

/// The first of `hurt`, `hit` and `push` that is a word of the name, or has `box` after it. Letter case is ignored.
pub(super) fn kind_in(name: &str) -> Option<BoxKind> {
    let name = name.to_lowercase();
    let in_word = |word: &str| WORDS.iter().find(|(key, _)| word == *key || word.contains(&format!("{key}box")));
    name.split(|letter: char| !letter.is_alphabetic()).find_map(in_word).map(|&(_, kind)| kind)
}

/// Whether a slice marks the figure's origin, and so is no box.
pub(super) fn is_origin(name: &str) -> bool {
    ["origin", "pivot"].iter().any(|word| name.trim().eq_ignore_ascii_case(word))
}
