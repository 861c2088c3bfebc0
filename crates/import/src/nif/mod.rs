//! Reads NetImmerse files into a scene graph.

use crate::error::{Problem, ProblemKind, Result};
use crate::graph::SceneGraph;

pub(crate) fn read(_name: &str, _file: &[u8]) -> Result<SceneGraph> {
    Err(Problem::new(ProblemKind::Unsupported, "NIF files cannot be read yet").at_byte(0))
}
