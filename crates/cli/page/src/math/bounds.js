/** @import { Vec3 } from "#page/math/vector.js" */
import { distance, lerp } from "#page/math/vector.js";

/** A box along the axes, which grows to hold what is added to it. */
export class Bounds {
  /** @type {Vec3} */
  low = [Infinity, Infinity, Infinity];
  /** @type {Vec3} */
  high = [-Infinity, -Infinity, -Infinity];

  /** Adds a point, or a ball around it. @param {Vec3} point */
  add(point, radius = 0) {
    for (let axis = 0; axis < 3; axis++) {
      this.low[axis] = Math.min(this.low[axis], point[axis] - radius);
      this.high[axis] = Math.max(this.high[axis], point[axis] + radius);
    }
    return this;
  }

  /** @param {Bounds} other */
  merge(other) {
    return other.isEmpty ? this : this.add(other.low).add(other.high);
  }

  get isEmpty() {
    return this.low[0] > this.high[0];
  }

  get centre() {
    return lerp(this.low, this.high, 0.5);
  }

  get diagonal() {
    return this.isEmpty ? 0 : distance(this.low, this.high);
  }

  /** @returns {Vec3[]} */
  get corners() {
    const ends = [this.low, this.high];
    return this.isEmpty
      ? []
      : [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [ends[i & 1][0], ends[(i >> 1) & 1][1], ends[i >> 2][2]]);
  }
}
