//! `hitmask fit`: saves a model with its fit as `ABV` boxes, for an artist to adjust.

use std::io::{self, Write};
use std::path::PathBuf;

use hitmask::import::FittedFile;
use hitmask::record::write_whole;

use crate::options::FitOptions;
use crate::terminal::{self, Safe};

/// The command line of `hitmask fit`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The model: a .glb or .gltf file.
    model: PathBuf,
    /// The .glb file to write.
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    /// Replaces the output if it exists, even if it is the model itself.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: FitOptions,
}

pub fn fit(Arguments { model, output, force, options }: Arguments) -> crate::Outcome {
    let shown = output.display();
    if !output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("glb")) {
        return Err(format!("{shown}: the output is a binary glTF file, so its name must end in .glb").into());
    }
    let file = FittedFile::new(&model, &options.fit())?;
    write_whole(&output, file.bytes(), force).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => format!("{shown}: the file exists. To overwrite it, use --force"),
        _ => format!("{shown}: cannot write the model: {error}"),
    })?;
    for warning in file.warnings() {
        terminal::warn(&format!("{warning}. {}", warning.mend()));
    }
    let boxes = terminal::counted(file.boxes(), "box", "boxes");
    Ok(writeln!(io::stdout(), "{}: added {boxes}", Safe(&shown.to_string()))?)
}
