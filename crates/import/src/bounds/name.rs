//! The grammar of proxy names: any namespace, `ABV`, a space or an underscore, three letters, then anything.

use hitmask_physics::Propagation;

/// What a proxy's box becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Sphere,
    Capsule,
    Box,
    Lozenge,
    HalfSpace,
}

/// The three letters of a proxy's name, which may be unknown ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Letters([char; 3]);

/// What follows `ABV` and its separator, at the name's start and after each namespace, as in `Hero:ABV_SnN`.
pub(crate) fn after_prefix(name: &str) -> impl Iterator<Item = &str> {
    let starts = std::iter::successors(Some(name), |name| Some(name.split_once(':')?.1));
    starts.filter_map(|name| {
        let (prefix, rest) = name.split_at_checked(3)?;
        rest.strip_prefix([' ', '_']).filter(|_| prefix.eq_ignore_ascii_case("ABV"))
    })
}

/// Whether a name that is no proxy's was probably meant to be.
pub(crate) fn is_almost_proxy(name: &str) -> bool {
    after_prefix(name).next().is_some() && Letters::of(name).is_none()
}

impl Letters {
    pub fn of(name: &str) -> Option<Self> {
        after_prefix(name).find_map(|rest| {
            let mut letters = rest.chars().take_while(|letter| letter.is_alphabetic());
            Some(Self([letters.next()?, letters.next()?, letters.next()?]))
        })
    }

    pub fn is_union(self) -> bool {
        self.0[0].eq_ignore_ascii_case(&'U')
    }

    /// The shape, or `None` for a union.
    pub fn primitive(self) -> Result<Option<Primitive>, String> {
        Ok(Some(match self.0[0].to_ascii_uppercase() {
            'S' => Primitive::Sphere,
            'C' => Primitive::Capsule,
            'B' => Primitive::Box,
            'L' => Primitive::Lozenge,
            'H' => Primitive::HalfSpace,
            'U' => return Ok(None),
            _ => return Err(format!("unknown shape letter {:?}: use S, C, B, L, H or U", self.0[0])),
        }))
    }

    pub fn own_mesh_only(self) -> Result<bool, String> {
        match self.0[1].to_ascii_lowercase() {
            'n' => Ok(false),
            't' => Ok(true),
            _ => Err(format!("unknown connection letter {:?}: use n or t", self.0[1])),
        }
    }

    pub fn flag(self) -> Result<Propagation, String> {
        match self.0[2].to_ascii_uppercase() {
            'N' => Ok(Propagation::None),
            'T' => Ok(Propagation::UseTriangles),
            'O' => Ok(Propagation::UseObbs),
            'C' => Ok(Propagation::Continue),
            _ => Err(format!("unknown flag letter {:?}: use N, T, O or C", self.0[2])),
        }
    }
}
