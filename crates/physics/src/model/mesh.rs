//! Triangle meshes, and the trees that find their triangles.

use std::sync::{Arc, OnceLock};

use glamx::Vec3;
use rapier3d::geometry::SharedShape;

use super::closed::Fill;
use super::shape::extent_of;
use super::{Complex, Shape, checked_vector};
use crate::bvh::{Aabb, BoxTree, PackedTree};
use crate::error::{Error, Result};

#[derive(Debug)]
pub(crate) struct Mesh {
    buffers: Buffers,
    pub search: MeshSearch,
    /// Present if what it encloses is part of it.
    pub fill: Option<Fill>,
    pub extent: (Vec3, Vec3),
    /// The same mesh in a collider's buffers, from when it is first made solid.
    solid_twin: OnceLock<Shape>,
}

#[derive(Debug)]
enum Buffers {
    Own(Arc<[Vec3]>, Arc<[[u32; 3]]>),
    /// Those of one of rapier's `TriMesh`es.
    Collider(SharedShape),
}

/// How the triangles near something are found.
#[derive(Clone, Debug)]
pub(crate) enum MeshSearch {
    /// They are all tested.
    Every,
    /// By a tree of oriented boxes. At the depth of `cutoff`, a box counts as a hit.
    Oriented { boxes: Arc<BoxTree>, cutoff: Option<u32> },
    /// By a tree of aligned boxes, which is built only once the mesh can be tested.
    Aligned(Arc<OnceLock<PackedTree>>),
}

#[derive(Clone, Copy)]
pub(crate) struct Triangles<'a> {
    pub vertices: &'a [Vec3],
    pub indices: &'a [[u32; 3]],
}

impl Triangles<'_> {
    #[inline]
    pub fn corners(self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.indices[triangle as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    pub fn iter(self) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.indices.len() as u32).map(move |triangle| self.corners(triangle))
    }

    pub fn tree(self) -> PackedTree {
        PackedTree::new(self.iter().map(Aabb::around))
    }
}

impl Buffers {
    #[inline]
    fn triangles(&self) -> Triangles<'_> {
        let (vertices, indices) = match self {
            Self::Own(vertices, indices) => (&**vertices, &**indices),
            Self::Collider(shape) => {
                shape.as_trimesh().map_or_else(Default::default, |it| (it.vertices(), it.indices()))
            }
        };
        Triangles { vertices, indices }
    }
}

impl Mesh {
    /// A checked mesh in which every triangle is tested.
    pub fn new(vertices: Arc<[Vec3]>, triangles: Arc<[[u32; 3]]>) -> Result<Self> {
        Self::checked(Buffers::Own(vertices, triangles))
    }

    /// The same, in the buffers of one of rapier's `TriMesh`es.
    pub fn in_collider(trimesh: SharedShape) -> Result<Self> {
        Self::checked(Buffers::Collider(trimesh))
    }

    fn checked(buffers: Buffers) -> Result<Self> {
        let Triangles { vertices, indices } = buffers.triangles();
        if indices.is_empty() {
            return Err(Error::UnsupportedShape("a mesh with no triangles"));
        }
        let indices = || indices.as_flattened().iter().copied();
        if let Some(index) = indices().find(|&index| index as usize >= vertices.len()) {
            return Err(Error::BadVertexIndex { index, vertices: vertices.len() });
        }
        vertices.iter().try_for_each(|&vertex| checked_vector(vertex, "a mesh's vertex").map(drop))?;
        let extent = extent_of(indices().map(|index| vertices[index as usize]));
        Ok(Self { buffers, search: MeshSearch::Every, fill: None, extent, solid_twin: OnceLock::new() })
    }

    pub fn with_aligned_boxes(self) -> Self {
        Self { search: MeshSearch::Aligned(Arc::default()), ..self }
    }

    /// `boxes` must be of the same triangles.
    pub fn with_oriented_boxes(self, boxes: Arc<BoxTree>, cutoff: Option<u32>) -> Self {
        // A box that counts as a hit can reach beyond the triangles.
        let extent = if cutoff.is_some() { boxes.extent(cutoff) } else { self.extent };
        Self { search: MeshSearch::Oriented { boxes, cutoff }, extent, ..self }
    }

    pub fn filled(self) -> Result<Self> {
        Ok(Self { fill: Some(Fill::of(self.triangles(), self.extent)?), ..self })
    }

    #[inline]
    pub fn triangles(&self) -> Triangles<'_> {
        self.buffers.triangles()
    }

    /// Builds its tree now, if it has one to build, so that no query has to wait for that.
    pub fn prepare(&self) {
        if let MeshSearch::Aligned(tree) = &self.search {
            tree.get_or_init(|| self.triangles().tree());
        }
    }

    pub fn cutoff(&self) -> Option<u32> {
        if let MeshSearch::Oriented { cutoff, .. } = self.search { cutoff } else { None }
    }

    /// Rapier's form of the mesh, if it lives in that one's buffers.
    pub fn collider(&self) -> Option<&SharedShape> {
        if let Buffers::Collider(shape) = &self.buffers { Some(shape) } else { None }
    }

    /// The same mesh in a collider's buffers, so that a solid volume need not keep these too. All solids share the one.
    pub fn solid_twin(&self) -> &Shape {
        self.solid_twin.get_or_init(|| {
            let Triangles { vertices, indices } = self.triangles();
            let twin = SharedShape::trimesh(vertices.to_vec(), indices.to_vec()).map(|trimesh| Self {
                buffers: Buffers::Collider(trimesh),
                search: self.search.clone(),
                solid_twin: OnceLock::new(),
                ..*self
            });
            let refusal = Error::UnsupportedShape("rapier refuses this mesh as a solid");
            Shape::complex(twin.map(Complex::Mesh).map_err(|_| refusal))
        })
    }
}
