// Points and directions.

/** @typedef {[number, number, number]} Vec3 */

/** @type {Vec3} */
export const ZERO = [0, 0, 0];
/** @type {Vec3} */
export const ONE = [1, 1, 1];
/** @type {[Vec3, Vec3, Vec3]} */
export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const multiply = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];

/** @type {(a: Vec3, by: number) => Vec3} */
export const scale = (a, by) => [a[0] * by, a[1] * by, a[2] * by];

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vec3) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vec3, b: Vec3) => number} */
export const distance = (a, b) => length(subtract(a, b));

/** A vector of no length stays as it is. @type {(a: Vec3) => Vec3} */
export const normalize = (a) => scale(a, 1 / (length(a) || 1));

/** @type {(a: Vec3, b: Vec3, share: number) => Vec3} */
export const lerp = (a, b, share) => add(a, scale(subtract(b, a), share));

/**
 * The vector with this number in a list of three numbers each.
 * @type {(list: Float32Array, index: number) => Vec3}
 */
export const vectorAt = (list, index) => [list[3 * index], list[3 * index + 1], list[3 * index + 2]];

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * The point of a line segment that is nearest to another point.
 * @type {(start: Vec3, end: Vec3, point: Vec3) => Vec3}
 */
export function nearestOnSegment(start, end, point) {
  const way = subtract(end, start);
  return lerp(start, end, clamp(dot(subtract(point, start), way) / (dot(way, way) || 1), 0, 1));
}
