//! The models that a scene names. Each is loaded once for each set of options.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use hitmask::import::{BorrowedClips, Clip, CollisionNames, Fit, ImportError, Importer, Model, WarningKind};
use hitmask::{Actor, Groups, HitWorld, Shape, ShapeView, Volume, VolumeTree};

use super::field::{Fault, Field, Result, Table};
use crate::lookalikes;
use crate::options::{ENGINES, FitOptions, clip_warnings, mismatches};

const FIT_KEYS: [&str; 5] = ["enclosing", "tight", "skip", "rigid", "keep_proxies"];

pub(super) struct Models {
    folder: PathBuf,
    loaded: HashMap<Request, Loaded>,
    pub warnings: Vec<String>,
}

/// All that decides what an import gives.
#[derive(PartialEq, Eq, Hash)]
struct Request {
    path: PathBuf,
    scale_bits: u32,
    fit: Option<Fit>,
    names: Option<CollisionNames>,
}

struct Loaded {
    model: Model,
    /// Its meshes as one, hollow and filled. Each is made when a volume first asks for it.
    rigid: [Option<Shape>; 2],
    /// The clips of other files, by their paths.
    borrowed: HashMap<PathBuf, BorrowedClips>,
    /// Its warnings that are not yet given. Most are about its tree, so those wait until that is used.
    held_warnings: Vec<String>,
}

impl Models {
    pub fn beside(scene: &Path) -> Self {
        let folder = scene.parent().map(Path::to_owned).unwrap_or_default();
        Self { folder, loaded: HashMap::new(), warnings: Vec::new() }
    }

    /// The model that a table names at `path`, as one mesh that is solid, filled or both.
    pub fn rigid(&mut self, table: &Table, path: &Field, solid: bool, filled: bool) -> Result<Shape> {
        let loaded = load(&mut self.loaded, self.folder.join(path.path()?), table, path, &mut self.warnings)?;
        let kind = if solid { "solid" } else { "filled" };
        if let Some(clip) = table.get("clip").or(table.get("clips")) {
            return Err(clip.fault(format_args!("a {kind} model is one rigid mesh, and cannot play a clip")));
        }
        let made = &mut loaded.rigid[usize::from(filled)];
        if made.is_none() {
            *made = loaded.model.solid().map(|mesh| match mesh.view() {
                ShapeView::Mesh { vertices, triangles } if filled => Shape::filled_mesh(vertices, triangles),
                _ => mesh,
            });
        }
        let no_mesh = || {
            path.fault(format_args!(
                "a {kind} model needs a mesh that collides and is not skinned, and this one has none"
            ))
        };
        checked(made.clone().ok_or_else(no_mesh)?, path, solid)
    }

    /// The same as a volume tree, with the clip that the table names.
    pub fn tree(&mut self, table: &Table, path: &Field) -> Result<(VolumeTree, Option<Clip>)> {
        let Loaded { model, borrowed, held_warnings, .. } =
            load(&mut self.loaded, self.folder.join(path.path()?), table, path, &mut self.warnings)?;
        self.warnings.append(held_warnings);
        let mut clips = model.clips();
        if let Some(field) = table.get("clips") {
            table.get("clip").ok_or_else(|| field.fault("this needs a `clip` to play"))?;
            let source = self.folder.join(field.path()?);
            if !borrowed.contains_key(&source) {
                let lender = Model::load(&source).map_err(|error| unloadable(&field, &source, &error))?;
                let theirs = model.borrow_clips(&lender).map_err(|error| field.fault(error))?;
                let lines = mismatches(&theirs).into_iter().chain(clip_warnings(&lender).map(ToString::to_string));
                self.warnings.extend(lines.map(|line| format!("{}: {line}", source.display())));
                borrowed.insert(source.clone(), theirs);
            }
            clips = borrowed[&source].clips();
        }
        let clip = table.optional("clip", |name| name.one_of("clip", clips.iter().map(Clip::name)))?;
        Ok((model.tree().clone(), clip.map(|clip| clips[clip].clone())))
    }
}

fn load<'a>(
    known: &'a mut HashMap<Request, Loaded>,
    path: PathBuf,
    table: &Table,
    field: &Field,
    warnings: &mut Vec<String>,
) -> Result<&'a mut Loaded> {
    let scale = table.optional("scale", read_scale)?.unwrap_or(1.0);
    let engine = table.optional("names", |names| names.one_of("engine", ENGINES.map(|(name, _)| name)))?;
    let request =
        Request { path, scale_bits: scale.to_bits(), fit: read_fit(table)?, names: engine.map(|it| ENGINES[it].1) };
    let new = match known.entry(request) {
        Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
        Entry::Vacant(new) => new,
    };
    let Request { path, fit, names, .. } = new.key();
    let model = Importer::new()
        .scale(scale)
        .fit(fit.clone())
        .names(*names)
        .load(path)
        .map_err(|error| unloadable(field, path, &error))?;
    let mut held_warnings = Vec::new();
    for warning in model.warnings() {
        let line = format!("{}: {warning}", path.display());
        match warning.kind() {
            WarningKind::EngineName => warnings.push(format!("{line}. The key `names` says which engine's to read")),
            WarningKind::UnreadExtension => warnings.push(line),
            _ => held_warnings.push(line),
        }
    }
    Ok(new.insert(Loaded { model, rigid: [None, None], borrowed: HashMap::new(), held_warnings }))
}

fn unloadable(field: &Field, path: &Path, error: &ImportError) -> Fault {
    let stated = field.path().unwrap_or_default();
    match lookalikes::first_in(&stated).filter(|_| !path.exists()) {
        Some(odd) => field.fault(format_args!("{error}. The path has {}", odd.name)),
        None => field.fault(error),
    }
}

fn read_scale(field: &Field) -> Result<f32> {
    let scale = field.number()? as f32;
    if scale > 0.0 { Ok(scale) } else { Err(field.fault(format_args!("must be above zero, but is {scale}"))) }
}

fn read_fit(table: &Table) -> Result<Option<Fit>> {
    let flag = |key| Ok(table.optional(key, Field::flag)?.unwrap_or(false));
    if !flag("fit")? {
        let option = FIT_KEYS.iter().find_map(|key| table.get(key));
        return option.map_or(Ok(None), |option| Err(option.fault("this needs `fit = true`")));
    }
    let skip = table.optional("skip", |names| names.list()?.map(|name| name.name().map(str::to_owned)).collect())?;
    let (enclosing, rigid, keep_proxies) = (read_enclosing(table)?, flag("rigid")?, flag("keep_proxies")?);
    Ok(Some(FitOptions { enclosing, skip: skip.unwrap_or_default(), rigid, keep_proxies }.fit()))
}

/// Stored scenes may have `tight`, which says the opposite.
fn read_enclosing(table: &Table) -> Result<bool> {
    match (table.get("enclosing"), table.get("tight")) {
        (Some(_), Some(tight)) => Err(tight.fault("`enclosing` takes its place, so give only that")),
        (Some(enclosing), None) => enclosing.flag(),
        (None, Some(tight)) => Ok(!tight.flag()?),
        (None, None) => Ok(false),
    }
}

/// Asks a world whether it takes the shape, since it asks more of a solid than of a trigger.
pub(super) fn checked(shape: Shape, field: &Field, solid: bool) -> Result<Shape> {
    let trial = || Actor::fixed().volume(Volume::new(shape.clone(), Groups::empty()).solid());
    let verdict = if solid { HitWorld::inline().spawn(trial()).map(drop) } else { shape.check() };
    verdict.map_err(|error| field.fault(error))?;
    Ok(shape)
}
