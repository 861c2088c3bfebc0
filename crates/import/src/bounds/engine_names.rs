//! The grammar of Godot's and Unreal's collision names.

use super::name::Primitive;

/// An engine whose names for collision meshes an [`Importer`](crate::Importer) can read, beside `ABV` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionNames {
    /// Suffixes such as `-col`, `-colonly` and `-convcolonly`. A mesh with none does not collide.
    Godot,
    /// The prefixes `UBX_`, `USP_`, `UCP_` and `UCX_`. A mesh with no such collider collides by its triangles.
    Unreal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Collider {
    Primitive(Primitive),
    Hull,
}

/// What a name says of its node's mesh. A hidden one is there for collision alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning<'a> {
    Triangles {
        is_hidden: bool,
    },
    Hull {
        is_hidden: bool,
    },
    /// It is a hidden collider for the mesh of this name, which may have a number after it.
    StandsFor(Collider, &'a str),
    NoCollision,
    /// Neither it nor anything under it collides.
    LeftOut,
}

const GODOT: [(&str, Meaning); 8] = [
    ("col", Meaning::Triangles { is_hidden: false }),
    ("colonly", Meaning::Triangles { is_hidden: true }),
    ("convcol", Meaning::Hull { is_hidden: false }),
    ("convcolonly", Meaning::Hull { is_hidden: true }),
    ("rigid", Meaning::Hull { is_hidden: false }),
    ("navmesh", Meaning::NoCollision),
    ("occonly", Meaning::NoCollision),
    ("noimp", Meaning::LeftOut),
];

const UNREAL: [(&str, Collider); 4] = [
    ("UBX", Collider::Primitive(Primitive::Box)),
    ("USP", Collider::Primitive(Primitive::Sphere)),
    ("UCP", Collider::Primitive(Primitive::Capsule)),
    ("UCX", Collider::Hull),
];

impl CollisionNames {
    pub(super) fn meaning(self, name: &str) -> Option<Meaning<'_>> {
        match self {
            Self::Godot => {
                // Blender numbers a copy after its suffix, as in "Wall-col.001".
                let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || "._ ".contains(c));
                let (_, suffix) = name.rsplit_once(['-', '_', '$'])?;
                GODOT.iter().find(|(known, _)| suffix.eq_ignore_ascii_case(known)).map(|&(_, meaning)| meaning)
            }
            Self::Unreal => {
                let (prefix, mesh_name) = name.split_once('_')?;
                let &(_, collider) = UNREAL.iter().find(|(known, _)| prefix.eq_ignore_ascii_case(known))?;
                Some(Meaning::StandsFor(collider, mesh_name))
            }
        }
    }
}

/// A name without its last `_00` or `.001`, if it has one.
pub(super) fn without_number(name: &str) -> Option<&str> {
    name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['_', '.'])
}
