// Rotations, and poses: a position with a rotation.

/** @import { Vec3 } from "#page/math/vector.js" */
import { add, normalize, subtract } from "#page/math/vector.js";

/** @typedef {[number, number, number, number]} Quat */
/** @typedef {{ position: Vec3, rotation: Quat }} Pose */

/** @type {Pose} */
export const IDENTITY = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

/** A pose as a recording writes it. @type {(numbers: number[]) => Pose} */
export const poseOf = (n) => ({ position: [n[0], n[1], n[2]], rotation: [n[3], n[4], n[5], n[6]] });

/** @type {(rotation: Quat, vector: Vec3) => Vec3} */
export function rotate(q, v) {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
}

/** @type {(rotation: Quat) => Quat} */
export const inverse = (q) => [-q[0], -q[1], -q[2], q[3]];

/** @type {(pose: Pose, point: Vec3) => Vec3} */
export const toWorld = (pose, point) => add(pose.position, rotate(pose.rotation, point));

/** @type {(pose: Pose, point: Vec3) => Vec3} */
export const toLocal = (pose, point) => rotate(inverse(pose.rotation), subtract(point, pose.position));

/**
 * The pose of a child in the frame that its parent is in.
 * @type {(parent: Pose, child: Pose) => Pose}
 */
export function compose(parent, child) {
  const a = parent.rotation;
  const b = child.rotation;
  return {
    position: toWorld(parent, child.position),
    rotation: [
      a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
      a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
      a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
      a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    ],
  };
}

/**
 * Turns evenly by the shortest arc. Equal rotations give exactly that one.
 * @type {(a: Quat, b: Quat, share: number) => Quat}
 */
export function slerp(a, b, share) {
  const cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  const sign = cosine < 0 ? -1 : 1;
  if (sign * cosine > 0.9999) {
    const towards = (/** @type {number} */ i) => a[i] + (sign * b[i] - a[i]) * share;
    return [towards(0), towards(1), towards(2), towards(3)];
  }
  const angle = Math.acos(sign * cosine);
  const p = Math.sin((1 - share) * angle) / Math.sin(angle);
  const q = (sign * Math.sin(share * angle)) / Math.sin(angle);
  return [p * a[0] + q * b[0], p * a[1] + q * b[1], p * a[2] + q * b[2], p * a[3] + q * b[3]];
}

/** The angle between two rotations, in degrees. @type {(a: Quat, b: Quat) => number} */
export function degreesBetween(a, b) {
  const [x, y, z, w] = compose({ ...IDENTITY, rotation: inverse(a) }, { ...IDENTITY, rotation: b }).rotation;
  return (Math.atan2(Math.hypot(x, y, z), Math.abs(w)) * 360) / Math.PI;
}

/**
 * A rotation that takes the Y axis to a direction of length 1.
 * @type {(up: Vec3) => Quat}
 */
export function turningYTo(up) {
  if (up[1] < -0.999999) return [1, 0, 0, 0];
  const [x, z, w] = normalize([up[2], -up[0], 1 + up[1]]);
  return [x, 0, z, w];
}
