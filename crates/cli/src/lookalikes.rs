//! Characters that come along when text is pasted from a web page or a word processor, and pass for others.

use std::ops::RangeInclusive;

const SPACE: &str = "Type a plain space in its place";
const DELETE: &str = "Delete it";

/// The characters, what they are, and what to do about them. The first entry that has one counts.
const LOOKALIKES: [(RangeInclusive<char>, &str, &str); 14] = [
    ('\u{a0}'..='\u{a0}', "a no-break space", SPACE),
    ('\u{202f}'..='\u{202f}', "a narrow no-break space", SPACE),
    ('\u{2000}'..='\u{200a}', "a typographic space", SPACE),
    ('\u{205f}'..='\u{205f}', "a mathematical space", SPACE),
    ('\u{3000}'..='\u{3000}', "an ideographic space", SPACE),
    ('\u{ad}'..='\u{ad}', "a soft hyphen", DELETE),
    ('\u{200b}'..='\u{200b}', "a zero-width space", DELETE),
    ('\u{200c}'..='\u{200f}', "an invisible mark", DELETE),
    ('\u{2060}'..='\u{2060}', "a word joiner", DELETE),
    ('\u{feff}'..='\u{feff}', "a byte order mark", DELETE),
    ('\u{2018}'..='\u{201b}', "a curly quote", "Type ' in its place"),
    ('\u{201c}'..='\u{201f}', "a curly quote", "Type \" in its place"),
    ('\u{2010}'..='\u{2015}', "a typographic dash", "Type - in its place"),
    ('\u{2212}'..='\u{2212}', "a typographic minus", "Type - in its place"),
];

/// One such character in a text.
pub struct Lookalike {
    /// In bytes.
    pub offset: usize,
    /// Such as `a no-break space (U+00A0)`.
    pub name: String,
    pub mend: &'static str,
}

pub fn first_in(text: &str) -> Option<Lookalike> {
    text.char_indices().find_map(|(offset, c)| {
        let (_, name, mend) = LOOKALIKES.iter().find(|(range, ..)| range.contains(&c))?;
        Some(Lookalike { offset, name: format!("{name} (U+{:04X})", u32::from(c)), mend })
    })
}
