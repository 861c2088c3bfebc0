//! `hitmask run`.

/// The command line of `hitmask run`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The scene, a TOML file.
    scene: std::path::PathBuf,
}

pub fn run(arguments: &Arguments) -> crate::Outcome {
    Err(format!("{}: scenes cannot be played yet", arguments.scene.display()).into())
}
