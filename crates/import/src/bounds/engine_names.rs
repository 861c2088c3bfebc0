//! The grammar of Godot's and Unreal's collision names.

use super::name::Primitive;

/// An engine whose names for collision meshes an [`Importer`](crate::Importer) can read, beside `ABV` names.
///
/// The nodes that these names hide are in [`Model::proxies`](crate::Model::proxies).
///
/// # Godot
///
/// | Suffix | Collides by | Hidden |
/// |---|---|---|
/// | `-col`, `-colonly` | Its triangles | `-colonly` |
/// | `-convcol`, `-convcolonly`, `-rigid` | Its convex hull | `-convcolonly` |
/// | `-navmesh`, `-occonly`, or none | Nothing | No |
/// | `-noimp` | Nothing, nor does anything under it | No |
///
/// A suffix may start with `_` instead, and may be followed by a number, as in `Wall-col.001`. After `$` it may stand
/// anywhere, as in `Wall$col_north`. If a node's name has none, `-col` and `-convcol` count in the name of its mesh.
///
/// # Unreal
///
/// `UBX_Crate_00`, `USP_Crate_00`, `UCP_Crate_00` and `UCX_Crate_00` take the place of the mesh `Crate` as a box, a
/// sphere, a capsule and a convex hull. They are hidden. Several colliders of one mesh form a union.
///
/// A mesh may have copies, with the same name or with Blender's numbers, as in `Crate.001`. A collider then stands for
/// a copy in its own branch of the hierarchy. Of several there, it takes the one that it lies in, then the one with its
/// own number (`UCX_Crate_00.001` for `Crate.001`), then the nearest. To choose one yourself, name it:
/// `UCX_Crate.001_00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionNames {
    /// Suffixes such as `-col`, `-colonly` and `-convcolonly`, on a node or its mesh. A mesh with none does not
    /// collide.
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

/// Of several that a name has, the first counts. So `$colonly` is not taken for `$col`.
const GODOT: [(&str, Meaning); 8] = [
    ("noimp", Meaning::LeftOut),
    ("colonly", Meaning::Triangles { is_hidden: true }),
    ("convcolonly", Meaning::Hull { is_hidden: true }),
    ("rigid", Meaning::Hull { is_hidden: false }),
    GODOT_MESH[0],
    GODOT_MESH[1],
    ("navmesh", Meaning::NoCollision),
    ("occonly", Meaning::NoCollision),
];

/// The suffixes that count in the name of a mesh too.
const GODOT_MESH: [(&str, Meaning); 2] =
    [("col", Meaning::Triangles { is_hidden: false }), ("convcol", Meaning::Hull { is_hidden: false })];

const UNREAL: [(&str, Collider); 4] = [
    ("UBX", Collider::Primitive(Primitive::Box)),
    ("USP", Collider::Primitive(Primitive::Sphere)),
    ("UCP", Collider::Primitive(Primitive::Capsule)),
    ("UCX", Collider::Hull),
];

impl CollisionNames {
    pub(super) fn meaning(self, name: &str) -> Option<Meaning<'_>> {
        match self {
            Self::Godot => godot_suffix(name, &GODOT),
            Self::Unreal => {
                let (prefix, mesh_name) = name.split_once('_')?;
                let &(_, collider) = UNREAL.iter().find(|(known, _)| prefix.eq_ignore_ascii_case(known))?;
                Some(Meaning::StandsFor(collider, mesh_name))
            }
        }
    }

    /// The same for the name of a node's mesh.
    pub(super) fn meaning_of_mesh(self, name: &str) -> Option<Meaning<'static>> {
        godot_suffix(name, &GODOT_MESH).filter(|_| self == Self::Godot)
    }
}

/// A suffix ends a name after `-` or `_`, or stands anywhere in it after `$`.
fn godot_suffix(name: &str, known: &[(&str, Meaning<'static>)]) -> Option<Meaning<'static>> {
    // Blender numbers a copy after its suffix, as in "Wall-col.001".
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || "._ ".contains(c));
    let has = |suffix: &str| {
        let is_suffix = |text: &str| text.eq_ignore_ascii_case(suffix);
        name.rsplit_once(['-', '_']).is_some_and(|(_, last)| is_suffix(last))
            || name.split('$').skip(1).any(|rest| rest.get(..suffix.len()).is_some_and(is_suffix))
    };
    known.iter().find(|(suffix, _)| has(suffix)).map(|&(_, meaning)| meaning)
}

/// A name without its last `_00` or `.001`, if it has one.
pub(super) fn without_number(name: &str) -> Option<&str> {
    name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['_', '.'])
}
