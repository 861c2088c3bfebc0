//! The options of an import that the commands and scenes share.

use hitmask::import::{BorrowedClips, CollisionNames, Fit, Model, Warning, WarningKind};

use crate::spelling::quoted;

/// An engine's collision names, by the word that asks for them.
pub const ENGINES: [(&str, CollisionNames); 2] = [("godot", CollisionNames::Godot), ("unreal", CollisionNames::Unreal)];

/// How a model is fitted, if it is.
#[derive(clap::Args)]
pub struct FitOptions {
    /// Encloses every vertex of the skin. Without this, the fit is tight.
    #[arg(long)]
    pub enclosing: bool,
    /// Gives no volume to this bone or mesh, or to any under it. Can be repeated.
    #[arg(long, value_name = "NAME")]
    pub skip: Vec<String>,
    /// Fits unskinned meshes too, such as a helmet or a turret.
    #[arg(long)]
    pub rigid: bool,
    /// Keeps the model's proxies, and fits only the bones that have none.
    #[arg(long)]
    pub keep_proxies: bool,
}

impl FitOptions {
    pub fn fit(&self) -> Fit {
        let fit = if self.enclosing { Fit::enclosing() } else { Fit::new() };
        self.skip.iter().fold(fit, Fit::skip).rigid_meshes(self.rigid).keep_proxies(self.keep_proxies)
    }
}

/// The warnings that matter of a file that only lends its clips.
pub fn clip_warnings(lender: &Model) -> impl Iterator<Item = &Warning> {
    lender.warnings().iter().filter(|it| matches!(it.kind(), WarningKind::LateClip | WarningKind::BadAttackWindows))
}

/// A line for each list of bones that did not match, if it has any.
pub fn mismatches(borrowed: &BorrowedClips) -> Vec<String> {
    let lists = [
        (borrowed.unmatched(), "the clips move bones that the model lacks"),
        (borrowed.unmoved(), "bones of the model are not in the clips' file, and stay at rest"),
    ];
    let line = |(names, what): (&[String], &str)| {
        format!("{what}: {}", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "))
    };
    lists.into_iter().filter(|(names, _)| !names.is_empty()).map(line).collect()
}
