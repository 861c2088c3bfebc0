//! Blending the rotation keys of a clip.

use glamx::{Quat, Vec4};

/// The rotation that these four numbers stand for. They are normalised only if they need it, as few do.
#[inline]
pub(crate) fn unit(value: Vec4) -> Quat {
    Quat::from_vec4(if (value.length_squared() - 1.0).abs() <= 4.0 * f32::EPSILON { value } else { value.normalize() })
}

/// The rotation a fraction `t` of the way along the shortest arc between two of unit length.
///
/// The keys of a baked clip are close together. There a short series gives the same weights as `Quat::slerp`, to
/// within rounding, without its arc cosine, sines and division. Those were the largest cost of sampling a clip.
#[inline]
pub(crate) fn slerp(from: Quat, to: Quat, t: f32) -> Quat {
    let dot = from.dot(to);
    let gap = 1.0 - dot.abs();
    if gap > 0.05 {
        return from.slerp(to, t);
    }
    // The weight of an end at the share s is sin(sθ) / sin θ. In powers of gap = 1 - cos θ, its first term is s,
    // and term i is the one before it times gap (i² - s²) / (2i² + i).
    let shares = Vec4::new(1.0 - t, t, 0.0, 0.0);
    let factor = |i: f32| (i * i - shares * shares) * (1.0 / (2.0 * i * i + i)) * gap;
    let weights = shares * (1.0 + factor(1.0) * (1.0 + factor(2.0) * (1.0 + factor(3.0) * (1.0 + factor(4.0)))));
    from * weights.x + to * weights.y.copysign(dot)
}
