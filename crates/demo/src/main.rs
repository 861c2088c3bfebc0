//! A small game that shows hitmask at work.
//!
//! `game` is the whole logic, and knows nothing of how it is shown. `window` lets you play it, and
//! `script` plays it by itself in the terminal.

#![forbid(unsafe_code)]

mod figure;
mod game;
mod script;
mod window;

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use clap::Parser;

use figure::Figure;
use game::Game;
use window::Session;

/// A small game that shows hitmask at work. With no display, it plays a script in the terminal.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Play the script in the terminal, even where there is a display
    #[arg(long)]
    headless: bool,
    /// Put your own character (glTF or NIF) in the soldier's place, with fitted volumes if it has no ABV proxies
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let figure = Rc::new(options.model.as_deref().map_or_else(Figure::soldier, Figure::load)?);
    let mut out = io::stdout();
    figure.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    let why = if options.headless {
        "--headless was given".to_owned()
    } else {
        match window::play(Game::new(Rc::clone(&figure))?)? {
            Session::Played => return Ok(()),
            Session::NoWindow(why) => why,
        }
    };
    writeln!(out, "Playing the script in the terminal, because {why}.\n")?;
    script::play(Game::new(figure)?, &mut out)
}
