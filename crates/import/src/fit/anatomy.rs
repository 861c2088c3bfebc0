//! What a bone's name says that it is. Rigs agree on few words, so only those few are used.

const HAIR: [&str; 5] = ["hair", "ponytail", "braid", "bangs", "beard"];

const CLOTH: [&str; 11] =
    ["cloth", "cape", "cloak", "skirt", "dress", "robe", "coat", "scarf", "ribbon", "sleeve", "tassel"];

const FINGERS: [&str; 5] = ["finger", "thumb", "index", "pinky", "digit"];

/// These are fingers only under a hand: a spine has a middle too.
const FINGERS_UNDER_A_HAND: [&str; 4] = ["middle", "ring", "little", "palm"];

/// The words of a name after its namespace, in lower case: `rig:LeftHandIndex1` has left, hand and index.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.rsplit(':').next().unwrap_or(name).chars() {
        // A capital after a small letter starts a word.
        spaced.extend((letter.is_uppercase() && previous.is_lowercase()).then_some(' '));
        spaced.extend(if letter.is_alphabetic() { letter } else { ' ' }.to_lowercase());
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Which of these words a name has, perhaps in the plural, or after a side as in `LHand`.
fn which(name: &str, kinds: &[&'static str]) -> Option<&'static str> {
    words(name).iter().find_map(|word| {
        let forms = [Some(word.as_str()), word.strip_suffix('s'), word.strip_prefix(['l', 'r'])];
        kinds.iter().copied().find(|&kind| forms.contains(&Some(kind)))
    })
}

fn is(name: &str, kinds: &[&'static str]) -> bool {
    which(name, kinds).is_some()
}

pub(super) fn is_head(name: &str) -> bool {
    is(name, &["head"])
}

pub(super) fn is_hand(name: &str) -> bool {
    is(name, &["hand", "wrist"])
}

pub(super) fn is_hair(name: &str) -> bool {
    is(name, &HAIR)
}

/// The word in a name that makes it hair or cloth.
pub(super) fn hair_or_cloth(name: &str) -> Option<&'static str> {
    which(name, &HAIR).or_else(|| which(name, &CLOTH))
}

pub(super) fn is_finger(name: &str, is_under_hand: bool) -> bool {
    is(name, &FINGERS) || (is_under_hand && is(name, &FINGERS_UNDER_A_HAND))
}
