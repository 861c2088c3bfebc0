//! `hitmask inspect`: shows an artist what a model or a sprite becomes.

mod chapters;
mod json;
mod picture;
mod report;
mod sprite;
mod sprite_sheet;
mod svg;
mod text;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitmask::FrameRate;
use hitmask::import::{Clip, CollisionNames, ImportError, Importer, Model, ProblemKind, Sprite};

use crate::options::{ENGINES, FitOptions, clip_warnings};
use crate::saving::{Destination, PAGE, PICTURE, has_extension};
use crate::spelling::not_among;
use report::Report;

/// The command line of `hitmask inspect`.
#[derive(clap::Args)]
#[command(mut_group("FitOptions", |group| group.requires("fit")))]
pub struct Arguments {
    /// The model: a .glb, .gltf, .nif or .aseprite file.
    model: PathBuf,
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
    /// Fits volumes to the skin, if the model has no proxies.
    #[arg(long)]
    fit: bool,
    #[command(flatten)]
    fit_options: FitOptions,
    /// Reads this engine's collision names, such as Wall-col or UCX_Crate_00.
    #[arg(long, value_name = "ENGINE", value_parser = engine())]
    names: Option<CollisionNames>,
    /// Takes the clips from this file instead, matching bones by name.
    #[arg(long, value_name = "FILE")]
    clips: Option<PathBuf>,
    /// Scales the model: 0.01 for one made in centimetres.
    #[arg(long, default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f32,
    /// Poses the model by this clip, which loops. Of a sprite, draws only this tag's frames. A page opens on it.
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The time in the clip, in seconds.
    #[arg(long, value_name = "T", requires = "clip", default_value_t = 0.0, allow_negative_numbers = true)]
    time: f32,
    /// Draws front, side and top views of the volumes over the model, or each frame of a sprite.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Writes a web page on which to pick a clip, scrub it, and see its boxes, windows and frame data.
    #[arg(long, value_name = "OUT.html")]
    html: Option<PathBuf>,
    /// The frames a second that the page counts in. A sprite's durations are rounded to them, as in a game.
    #[arg(long, requires = "html", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1000))]
    fps: u32,
}

/// The files that are asked for.
struct Outputs<'a> {
    picture: Option<Destination<'a>>,
    page: Option<Destination<'a>>,
}

enum Subject {
    Model(Box<Model>),
    Sprite(Sprite),
}

fn engine() -> impl TypedValueParser<Value = CollisionNames> {
    let known = |word: String| ENGINES.iter().find(|(name, _)| *name == word).map(|&(_, names)| names).ok_or("unknown");
    PossibleValuesParser::new(ENGINES.map(|(name, _)| name)).try_map(known)
}

pub fn inspect(arguments: &Arguments) -> crate::Outcome {
    if !arguments.time.is_finite() {
        return Err(format!("--time must be finite, but is {}", arguments.time).into());
    }
    let fit = arguments.fit.then(|| arguments.fit_options.fit());
    let importer = Importer::new().scale(arguments.scale).fit(fit).names(arguments.names);
    let importer = if arguments.html.is_some() { importer.frame_rate(FrameRate(arguments.fps)) } else { importer };
    if arguments.svg.is_some() && arguments.svg == arguments.html {
        return Err("--svg and --html name the same file".into());
    }
    let inputs = || [&arguments.model].into_iter().chain(&arguments.clips);
    let outputs = Outputs {
        picture: arguments.svg.as_ref().map(|path| Destination::new(path, PICTURE, inputs())).transpose()?,
        page: arguments.html.as_ref().map(|path| Destination::new(path, PAGE, inputs())).transpose()?,
    };
    match load(&importer, &arguments.model)? {
        Subject::Model(model) => inspect_model(arguments, &outputs, &model),
        Subject::Sprite(sprite) => inspect_sprite(arguments, &outputs, &sprite),
    }
}

/// A file's content tells what it is. Its name only says which to try first, so that it is seldom read twice.
fn load(importer: &Importer, path: &Path) -> Result<Subject, ImportError> {
    let load_as = |is_sprite: bool| match is_sprite {
        true => importer.load_sprite(path).map(Subject::Sprite),
        false => importer.load(path).map(|model| Subject::Model(Box::new(model))),
    };
    let is_of_another_format = |error: &ImportError| error.problems()[0].kind() == ProblemKind::Unsupported;
    let is_named_as_sprite = has_extension(path, &["ase", "aseprite"]);
    match load_as(is_named_as_sprite) {
        Err(first) if is_of_another_format(&first) => {
            load_as(!is_named_as_sprite).map_err(|second| if is_of_another_format(&second) { first } else { second })
        }
        loaded => loaded,
    }
}

fn inspect_sprite(arguments: &Arguments, outputs: &Outputs, sprite: &Sprite) -> crate::Outcome {
    let file = &arguments.model;
    if arguments.fit || arguments.names.is_some() || arguments.clips.is_some() {
        return Err(
            format!("{}: --fit, --names and --clips are for models, and this is a sprite", file.display()).into()
        );
    }
    let mut title = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut shown: Vec<u32> = (0..sprite.frames().len() as u32).collect();
    if let Some(name) = &arguments.clip {
        let (clips, held): (Vec<Clip>, Vec<_>) =
            sprite.frame_data().clips().map(|(clip, held)| (clip.clone(), held)).unzip();
        shown = held[find_clip(&clips, name, file)?].iter().map(|it| it.sprite).collect();
        title = format!("{title}, {name}");
    }
    if let Some(picture) = &outputs.picture {
        picture.save(&sprite_sheet::draw(&title, sprite, &shown, arguments.scale)?)?;
    }
    if let Some(page) = &outputs.page {
        page.save(&chapters::page_of_sprite(arguments, sprite)?.html()?)?;
    }
    let mut out = BufWriter::new(std::io::stdout().lock());
    if arguments.json {
        sprite::write_as_json(&mut out, file, sprite)
    } else {
        sprite::write_text(&mut out, file, sprite)
    }?;
    Ok(out.flush()?)
}

fn inspect_model(arguments: &Arguments, outputs: &Outputs, model: &Model) -> crate::Outcome {
    let lender = arguments.clips.as_ref().map(Model::load).transpose()?;
    let borrowed = lender.as_ref().map(|lender| model.borrow_clips(lender)).transpose()?;
    let mut report = Report::new(&arguments.model, model, borrowed.as_ref());
    report.warnings.extend(lender.iter().flat_map(clip_warnings));
    if let Some(name) = &arguments.clip {
        let file = arguments.clips.as_ref().unwrap_or(&arguments.model);
        report.pose(&report.clips[find_clip(report.clips, name, file)?], arguments.time);
    }
    if let Some(picture) = &outputs.picture {
        picture.save(&svg::draw(&report)?)?;
    }
    if let Some(page) = &outputs.page {
        page.save(&chapters::page_of_model(arguments, &report)?.html()?)?;
    }
    let mut out = BufWriter::new(std::io::stdout().lock());
    if arguments.json { json::write(&mut out, &report) } else { text::write(&mut out, &report) }?;
    Ok(out.flush()?)
}

/// Its place among the clips.
fn find_clip(clips: &[Clip], name: &str, file: &Path) -> Result<usize, String> {
    let unknown = || format!("{}: {}", file.display(), not_among("clip", name, clips.iter().map(Clip::name)));
    clips.iter().position(|clip| clip.name() == name).ok_or_else(unknown)
}
