//! `hitmask view`: makes a web page of a recording, or of two to compare.

use std::path::PathBuf;

use hitmask::record::Recording;

use crate::page::Page;
use crate::saving::{Destination, PAGE};

/// The command line of `hitmask view`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A recording that a game has saved.
    recording: PathBuf,
    /// Another of the same fight. The page goes to the first step in which the two differ.
    other: Option<PathBuf>,
    /// The page to write. It holds the recordings, and opens with no server and no network.
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
}

pub fn view(Arguments { recording, other, output }: &Arguments) -> crate::Outcome {
    let inputs = || [recording].into_iter().chain(other);
    let destination = Destination::new(output, PAGE, inputs())?;
    let mut page = Page::default();
    for path in inputs() {
        page.add(path, &Recording::load(path)?);
    }
    destination.save(&page.html()?)
}
