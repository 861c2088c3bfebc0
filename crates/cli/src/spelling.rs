//! Quotes a user's words in an error, and suggests the name that was meant.

use crate::lookalikes;
use crate::terminal::Safe;

/// An error shows at most this many characters of a name or a line.
const SHOWN_CHARS: usize = 80;

/// A hint compares at most this many characters of each name, since the work grows with the square of their length.
const COMPARED_CHARS: usize = 64;

/// An error lists the choices if there are no more than this.
const LISTED_CHOICES: usize = 20;

/// The start of a text, with `...` in place of any more.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}...", Safe(&text[..end])),
        None => Safe(text).to_string(),
    }
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", excerpt(name))
}

/// Says that a name is unknown, with a near match if there is one, or else with the choices if they are few.
pub fn not_among<'n>(noun: &str, name: &str, known: impl IntoIterator<Item = &'n str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let compared = |name: &str| name.chars().take(COMPARED_CHARS).collect::<String>().to_lowercase();
    let wanted = compared(name);
    let likenesses = known.iter().rev().map(|known| (strsim::jaro(&wanted, &compared(known)), known));
    let remark = |name: &str| lookalikes::first_in(name).map(|odd| format!(", which has {}", odd.name));
    let help = match likenesses.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, near)) if likeness > 0.75 => {
            format!("; did you mean {}{}?", quoted(near), remark(near).unwrap_or_default())
        }
        Some(_) if known.len() <= LISTED_CHOICES => {
            format!("; the choices are {}", known.iter().map(|known| quoted(known)).collect::<Vec<_>>().join(", "))
        }
        Some(_) => String::new(),
        None => "; there are none".to_owned(),
    };
    format!("unknown {noun} {}{}{help}", quoted(name), remark(name).unwrap_or_default())
}
