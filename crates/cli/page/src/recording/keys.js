// Samples keys.
//
// Two keys at one time are a cut. At exactly that time, `beforeCut` picks the first of them, and otherwise the last.

/** @import { Pose, Quat } from "#page/math/pose.js" */
/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Channels, Instant, Keys } from "#page/recording/format.js" */
import { slerp } from "#page/math/pose.js";
import { lerp, vectorAt } from "#page/math/vector.js";

/**
 * A step's end belongs to that step, so it comes before a cut.
 * @param {Instant} instant
 */
export const endsAStep = (instant) => instant > 0 && Number.isInteger(instant);

/**
 * The key that holds at a time, or from which the value is on its way.
 * @type {(times: Float32Array, time: number, beforeCut: boolean) => number}
 */
export function keyAt(times, time, beforeCut) {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (beforeCut ? times[middle] < time : times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return times[low] === time ? low : Math.max(low - 1, 0);
}

/**
 * How far a time is from a key to the next one, from 0 to 1.
 * @type {(times: Float32Array, key: number, time: number) => number}
 */
export function shareAfter(times, key, time) {
  return key + 1 < times.length && time > times[key] ? (time - times[key]) / (times[key + 1] - times[key]) : 0;
}

/** @type {(keys: Keys | undefined, time: number, beforeCut: boolean) => Vec3 | undefined} */
export function sampleVector(keys, time, beforeCut) {
  if (!keys?.times.length) return undefined;
  const key = keyAt(keys.times, time, beforeCut);
  const share = shareAfter(keys.times, key, time);
  return share ? lerp(vectorAt(keys.values, key), vectorAt(keys.values, key + 1), share) : vectorAt(keys.values, key);
}

/** @type {(list: Float32Array, key: number) => Quat} */
const rotationAt = (list, key) => [list[4 * key], list[4 * key + 1], list[4 * key + 2], list[4 * key + 3]];

/** @type {(keys: Keys | undefined, time: number, beforeCut: boolean) => Quat | undefined} */
function sampleRotation(keys, time, beforeCut) {
  if (!keys?.times.length) return undefined;
  const key = keyAt(keys.times, time, beforeCut);
  const share = shareAfter(keys.times, key, time);
  return share
    ? slerp(rotationAt(keys.values, key), rotationAt(keys.values, key + 1), share)
    : rotationAt(keys.values, key);
}

/**
 * A channel with no keys is as in `rest`.
 * @type {(channels: Channels | undefined, time: number, beforeCut: boolean, rest: Pose) => Pose}
 */
export function samplePose(channels, time, beforeCut, rest) {
  return {
    position: sampleVector(channels?.position, time, beforeCut) ?? rest.position,
    rotation: sampleRotation(channels?.rotation, time, beforeCut) ?? rest.rotation,
  };
}
