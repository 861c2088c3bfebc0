//! The JSON of a mesh, and the sizes that it states before any of its data is read.
//!
//! The gltf crate's own types for these drop extensions.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::buffers::size;
use super::document::{Document, entry, or_default};
use crate::error::{Problem, Result};

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    /// The rest weight of each morph target.
    #[serde(default, deserialize_with = "or_default")]
    pub weights: Vec<f32>,
}

/// Equal primitives have the same geometry, whatever their materials.
#[derive(Deserialize, PartialEq, Eq, Hash)]
pub(super) struct Primitive {
    /// Accessors, by what they hold for each vertex.
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    mode: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    pub targets: Vec<MorphTarget>,
    #[serde(default, deserialize_with = "or_default")]
    pub extensions: PrimitiveExtensions,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
pub(super) struct MorphTarget {
    #[serde(rename = "POSITION")]
    pub offsets: Option<usize>,
}

#[derive(Default, Deserialize, PartialEq, Eq, Hash)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: usize,
    /// The stream's own number for each attribute that it holds.
    pub attributes: BTreeMap<String, u32>,
}

/// How a primitive's indices form triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topology {
    PointsOrLines,
    List,
    Strip,
    Fan,
}

impl Primitive {
    pub fn topology(&self) -> Result<Topology> {
        match self.mode {
            Some(0..=3) => Ok(Topology::PointsOrLines),
            Some(4) | None => Ok(Topology::List),
            Some(5) => Ok(Topology::Strip),
            Some(6) => Ok(Topology::Fan),
            Some(_) => Err(Problem::malformed("its mesh has an unknown mode")),
        }
    }

    pub fn stated_vertices(&self, document: &Document) -> Result<usize> {
        self.attributes.get("POSITION").map_or(Ok(0), |&positions| count(document, positions))
    }

    /// How many triangles it has. A strip can have fewer, since those that join its runs are dropped.
    pub fn most_triangles(&self, document: &Document) -> Result<usize> {
        let corners = match self.indices.filter(|_| self.attributes.contains_key("POSITION")) {
            Some(indices) => count(document, indices)?,
            None => self.stated_vertices(document)?,
        };
        Ok(match self.topology()? {
            Topology::PointsOrLines => 0,
            Topology::List => corners / 3,
            Topology::Strip | Topology::Fan => corners.saturating_sub(2),
        })
    }
}

/// How many elements an accessor says that it has.
pub(super) fn count(document: &Document, accessor: usize) -> Result<usize> {
    Ok(size(entry(&document.accessors, accessor, "accessor")?.count.0))
}
