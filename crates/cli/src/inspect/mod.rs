//! `hitmask inspect`: shows an artist what a model becomes.

mod json;
mod picture;
mod report;
mod svg;
mod text;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use hitmask::import::{Clip, Importer, Model};

use report::Report;

/// The command line of `hitmask inspect`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The model: a .glb, .gltf or .nif file.
    model: PathBuf,
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
    /// Fits volumes to the skin, if the model has no proxies.
    #[arg(long)]
    fit: bool,
    /// Scales the model: 0.01 for one made in centimetres.
    #[arg(long, default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f32,
    /// Poses the model by this clip, which loops.
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The time in the clip, in seconds.
    #[arg(long, value_name = "T", requires = "clip", default_value_t = 0.0, allow_negative_numbers = true)]
    time: f32,
    /// Draws front, side and top views of the volumes over the model.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn inspect(arguments: &Arguments) -> crate::Outcome {
    if !arguments.time.is_finite() {
        return Err(format!("--time must be finite, but is {}", arguments.time).into());
    }
    let model = Importer::new().scale(arguments.scale).fit(arguments.fit).load(&arguments.model)?;
    let clip = arguments.clip.as_deref().map(|name| find_clip(&model, name, &arguments.model)).transpose()?;
    let report = Report::new(&arguments.model, &model, clip.map(|clip| (clip, arguments.time)));
    if let Some(path) = &arguments.svg {
        save_picture(path, &report)?;
    }
    let mut out = BufWriter::new(std::io::stdout().lock());
    if arguments.json { json::write(&mut out, &report) } else { text::write(&mut out, &report) }?;
    Ok(out.flush()?)
}

fn find_clip<'a>(model: &'a Model, name: &str, file: &Path) -> Result<&'a Clip, String> {
    model.clip(name).ok_or_else(|| {
        let likeness = |clip: &&Clip| strsim::jaro_winkler(&clip.name().to_lowercase(), &name.to_lowercase());
        let hint = match model.clips().iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) => format!("The nearest of its {} is {:?}", model.clips().len(), nearest.name()),
            None => "It has no clips".to_owned(),
        };
        format!("{}: there is no clip {name:?}. {hint}", file.display())
    })
}

fn save_picture(path: &Path, report: &Report) -> crate::Outcome {
    // `--svg` before the model's name is an easy slip, and would overwrite the artist's work.
    let is_model =
        |extension: &std::ffi::OsStr| ["glb", "gltf", "nif", "bin"].iter().any(|x| extension.eq_ignore_ascii_case(x));
    let is_input = path.canonicalize().is_ok_and(|path| report.file.canonicalize().is_ok_and(|model| model == path));
    if is_input || path.extension().is_some_and(is_model) {
        return Err(format!("{}: that is a model's name, so no picture is written to it", path.display()).into());
    }
    let picture = svg::draw(report)?;
    Ok(std::fs::write(path, picture)
        .map_err(|error| format!("{}: cannot write the picture: {error}", path.display()))?)
}
