//! What a run prints: a timeline for people, or JSON lines for programs.

use std::collections::HashSet;
use std::fmt;
use std::io::{self, Write};

use hitmask::{Event, Hits, LostReason, QueryHit, Side};
use serde::Serialize;

use super::stage::Stage;
use crate::scene::GroupNames;
use crate::terminal::{Safe, write_json};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Line<'a> {
    Found {
        a: String,
        b: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        a_parts: Vec<&'a str>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        b_parts: Vec<&'a str>,
        /// Only the timeline shows it: its last digits are no promise.
        #[serde(skip)]
        fraction: f32,
    },
    Lost {
        a: String,
        b: String,
        reason: &'a str,
    },
    Poll {
        actor: &'a str,
        touching: Vec<&'a str>,
        entered: Vec<&'a str>,
        exited: Vec<&'a str>,
    },
    Shot {
        name: &'a str,
        hit: Option<String>,
        distance: Option<f32>,
        parts: Vec<&'a str>,
        clamped: bool,
    },
}

impl<'a> Line<'a> {
    pub fn of_event(event: &'a Event, stage: &Stage) -> Option<Self> {
        let touch = event.touch()?;
        let [a, b] = touch.sides().each_ref().map(|side| stage.label(side.volume()));
        if let Event::Lost(_, reason) = event {
            return Some(Self::Lost { a, b, reason: reason_name(*reason) });
        }
        let [a_parts, b_parts] = touch.sides().each_ref().map(part_names);
        Some(Self::Found { a, b, a_parts, b_parts, fraction: touch.fraction() })
    }

    pub fn of_shot(name: &'a str, hit: Option<&'a QueryHit>, clamped: bool, stage: &Stage) -> Self {
        let (distance, parts) = (hit.map(|hit| hit.distance), hit.map(|hit| part_names(&hit.side)).unwrap_or_default());
        Self::Shot { name, hit: hit.map(|hit| stage.label(hit.side.volume())), distance, parts, clamped }
    }

    pub fn of_poll(actor: &'a str, hits: &Hits, names: &'a GroupNames) -> Self {
        let [touching, entered, exited] =
            [hits.touching_mask(), hits.entered_mask(), hits.exited_mask()].map(|mask| names.of(mask));
        Self::Poll { actor, touching, entered, exited }
    }
}

fn reason_name(reason: LostReason) -> &'static str {
    match reason {
        LostReason::Removed => "removed",
        LostReason::Disabled => "disabled",
        LostReason::Filtered => "filtered",
        _ => "separated",
    }
}

/// Each name once, though several nodes may have it.
fn part_names(side: &Side) -> Vec<&str> {
    let mut seen = HashSet::new();
    side.parts().names().filter(|name| seen.insert(*name)).collect()
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |label: &str, parts: &[&str]| match parts {
            [] => label.to_owned(),
            _ => format!("{label} ({})", parts.join(", ")),
        };
        match self {
            Self::Found { a, b, a_parts, b_parts, fraction } => {
                write!(f, "found  {} + {}", side(a, a_parts), side(b, b_parts))?;
                if *fraction < 1.0 { write!(f, ", {:.0}% through the step", fraction * 100.0) } else { Ok(()) }
            }
            Self::Lost { a, b, reason } => write!(f, "lost   {a} + {b}: {reason}"),
            Self::Shot { name, hit, distance, parts, clamped } => {
                match hit.as_ref().zip(*distance) {
                    Some((hit, distance)) => write!(f, "shot   {name}: {} at {distance:.3} m", side(hit, parts))?,
                    None => write!(f, "shot   {name}: nothing")?,
                }
                if *clamped { write!(f, ", clamped to the history") } else { Ok(()) }
            }
            Self::Poll { actor, touching, entered, exited } => {
                write!(f, "poll   {actor}:")?;
                for (edge, groups) in [("entered", entered), ("exited", exited)] {
                    if !groups.is_empty() {
                        write!(f, " {edge} {};", groups.join(", "))?;
                    }
                }
                write!(f, " touching {}", if touching.is_empty() { "nothing".to_owned() } else { touching.join(", ") })
            }
        }
    }
}

#[derive(Serialize)]
struct Stamped<'a> {
    step: u64,
    #[serde(flatten)]
    line: &'a Line<'a>,
}

pub struct Printer<W> {
    out: W,
    json: bool,
    last_step: u64,
    found: u64,
    lost: u64,
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, json: bool) -> Self {
        Self { out, json, last_step: 0, found: 0, lost: 0 }
    }

    pub fn print(&mut self, step: u64, line: &Line) -> io::Result<()> {
        if self.json {
            return write_json(&mut self.out, &Stamped { step, line });
        }
        self.found += u64::from(matches!(line, Line::Found { .. }));
        self.lost += u64::from(matches!(line, Line::Lost { .. }));
        if std::mem::replace(&mut self.last_step, step) != step {
            writeln!(self.out, "step {step}")?;
        }
        writeln!(self.out, "  {}", Safe(&line.to_string()))
    }

    /// Ends a timeline with its totals, so that a scene in which nothing touches says so.
    pub fn finish(mut self, steps: u64) -> io::Result<W> {
        if !self.json {
            let plural = if steps == 1 { "" } else { "s" };
            writeln!(self.out, "{steps} step{plural}: {} found, {} lost", self.found, self.lost)?;
        }
        Ok(self.out)
    }
}
