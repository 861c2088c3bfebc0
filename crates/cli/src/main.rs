//! The `hitmask` tool.

mod fit;
mod inspect;
mod lookalikes;
mod options;
mod page;
mod run;
mod saving;
mod scene;
mod spelling;
mod terminal;
mod view;

use std::process::ExitCode;

use clap::Parser;

/// How a command ends. An error is shown on standard error, and gives exit status 1.
type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Runs hitmask scenes, inspects and fits models, and shows recorded fights.
#[derive(Parser)]
#[command(name = "hitmask", version)]
enum Command {
    /// Plays a scene, and prints its touches and polls.
    Run(run::Arguments),
    /// Shows the volumes, clips and warnings of a model or an Aseprite file, and can draw them.
    Inspect(inspect::Arguments),
    /// Writes a model with fitted volumes as ABV boxes, to adjust in Blender.
    Fit(fit::Arguments),
    /// Makes a web page of a recorded fight, or of two to find where they differ.
    View(view::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Inspect(arguments) => inspect::inspect(&arguments),
        Command::Fit(arguments) => fit::fit(arguments),
        Command::View(arguments) => view::view(&arguments),
    };
    match outcome {
        Err(error) if !terminal::is_closed_pipe(&*error) => {
            terminal::report(&*error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
