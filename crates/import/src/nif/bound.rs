//! The bounds that a NIF file stores on its nodes.

use glamx::{Pose3, Vec3};
use hitmask_physics::Shape;

use super::cursor::{Cursor, Version};
use super::types::Reading;
use crate::error::{Problem, Result};
use crate::math::frame_along;

const MAX_NESTING: usize = 64;

/// From this version on, lozenges and half-spaces always have all their numbers.
const FULL_FORMS: Version = Version([4, 2, 1, 0]);

/// A bound with its unions flattened, in the file's own axes.
#[derive(Default)]
pub(super) struct StoredBound {
    pub members: Vec<(Pose3, Shape)>,
    /// What was left out for being in a short form.
    pub short: Option<&'static str>,
}

fn placed(centre: Vec3, y: Vec3, x: Vec3) -> Pose3 {
    Pose3::from_parts(centre, frame_along(y.as_dvec3(), x.as_dvec3()).as_quat())
}

/// Stands for a bound that holds nothing, so that it gets the warning for one with no size.
fn nothing() -> (Pose3, Shape) {
    (Pose3::IDENTITY, Shape::sphere(0.0))
}

impl StoredBound {
    pub fn read(&mut self, cursor: &mut Cursor, reading: Reading, nesting: usize) -> Result<()> {
        let start = cursor.at;
        let [short_lozenge, short_half_space] = reading.map(|is_short| is_short && cursor.version < FULL_FORMS);
        let member = match cursor.u32()? {
            u32::MAX => return Ok(()),
            0 => (Pose3::from_translation(cursor.vec3()?), Shape::sphere(cursor.f32()?)),
            1 => cuboid(cursor)?,
            2 => capsule(cursor)?,
            3 if short_lozenge => return self.pass(cursor, 40, "a lozenge with no sides"),
            3 => lozenge(cursor)?,
            4 if nesting == MAX_NESTING => {
                return Err(Problem::over_limit("the nesting of unions", MAX_NESTING).at_byte(start));
            }
            4 => match cursor.count(4, "members of a union")? {
                0 => nothing(),
                count => return (0..count).try_for_each(|_| self.read(cursor, reading, nesting + 1)),
            },
            5 if short_half_space => return self.pass(cursor, 16, "a half-space with no point"),
            5 => half_space(cursor)?,
            code => return Err(cursor.fault(4, format_args!("{code} is no known type of bound"))),
        };
        member.1.check().map_err(|error| Problem::malformed(error).at_byte(start))?;
        self.members.push(member);
        Ok(())
    }

    fn pass(&mut self, cursor: &mut Cursor, size: usize, what: &'static str) -> Result<()> {
        self.short = Some(what);
        cursor.take(size).map(drop)
    }
}

fn cuboid(cursor: &mut Cursor) -> Result<(Pose3, Shape)> {
    let (centre, axes, half) = (cursor.vec3()?, [cursor.vec3()?, cursor.vec3()?, cursor.vec3()?], cursor.vec3()?);
    Ok((placed(centre, axes[1], axes[0]), Shape::cuboid(half * Vec3::from_array(axes.map(Vec3::length)))))
}

fn capsule(cursor: &mut Cursor) -> Result<(Pose3, Shape)> {
    let (centre, axis, half_length, radius) = (cursor.vec3()?, cursor.vec3()?, cursor.f32()?, cursor.f32()?);
    Ok((placed(centre, axis, Vec3::X), Shape::capsule(half_length * axis.length(), radius)))
}

fn lozenge(cursor: &mut Cursor) -> Result<(Pose3, Shape)> {
    let sizes @ [radius, half_x, half_z] = [cursor.f32()?, cursor.f32()?, cursor.f32()?];
    let (centre, x, z) = (cursor.vec3()?, cursor.vec3()?, cursor.vec3()?);
    let is_square = [x.length() - 1.0, z.length() - 1.0, x.dot(z)].iter().all(|error| error.abs() < 1e-3);
    if !is_square && sizes != [0.0; 3] {
        return Err(cursor.fault(24, "the axes of its lozenge are not unit and perpendicular"));
    }
    Ok((placed(centre, if is_square { z.cross(x) } else { Vec3::Y }, x), Shape::lozenge(half_x, half_z, radius)))
}

fn half_space(cursor: &mut Cursor) -> Result<(Pose3, Shape)> {
    let (inward, _constant, point) = (cursor.vec3()?, cursor.f32()?, cursor.vec3()?);
    Ok(if inward == Vec3::ZERO { nothing() } else { (Pose3::from_translation(point), Shape::half_space(-inward)) })
}
