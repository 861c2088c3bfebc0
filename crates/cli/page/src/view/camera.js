/** @import { Vec3 } from "#page/math/vector.js" */
import { Bounds } from "#page/math/bounds.js";
import { add, clamp, cross, dot, normalize, scale, subtract } from "#page/math/vector.js";

/** The tangent of half the vertical field of view. */
const SPREAD = 0.3;

/** The near plane, as a share of the distance to the target. */
const NEAR = 0.02;

/**
 * From a target to an eye that is turned so.
 * @type {(yaw: number, pitch: number) => Vec3}
 */
export const directionOf = (yaw, pitch) => [
  Math.sin(yaw) * Math.cos(pitch),
  Math.sin(pitch),
  Math.cos(yaw) * Math.cos(pitch),
];

/** It orbits a target. For a flat world it looks along Z, with no perspective. */
export class Camera {
  /** @type {Vec3} */
  target = [0, 0, 0];
  distance = 10;
  /** The view's size, in CSS pixels. */
  width = 1;
  height = 1;
  yaw = 0;
  pitch = 0;
  /** @type {Vec3} */
  right = [1, 0, 0];
  /** @type {Vec3} */
  up = [0, 1, 0];
  /** From the target to the eye. @type {Vec3} */
  back = [0, 0, 1];

  /** @param {boolean} isFlat */
  constructor(isFlat) {
    this.isFlat = isFlat;
    this.turnTo(0.7, 0.35);
  }

  get eye() {
    return add(this.target, scale(this.back, this.distance));
  }

  /** A power of ten of which several fit in the view. */
  get gridSpacing() {
    return 10 ** Math.floor(Math.log10(this.distance * 0.2));
  }

  /** @param {number} yaw @param {number} pitch */
  turnTo(yaw, pitch) {
    if (this.isFlat) return;
    this.yaw = yaw;
    this.pitch = clamp(pitch, -1.55, 1.55);
    this.right = [Math.cos(yaw), 0, -Math.sin(yaw)];
    this.back = directionOf(yaw, this.pitch);
    this.up = cross(this.back, this.right);
  }

  /**
   * Turns the world as if it were dragged by so many pixels. A flat one slides.
   * @param {number} x
   * @param {number} y
   */
  orbit(x, y) {
    if (this.isFlat) this.pan(x, y);
    else this.turnTo(this.yaw - x * 0.006, this.pitch + y * 0.006);
  }

  /** Slides the world by so many pixels. @param {number} x @param {number} y */
  pan(x, y) {
    this.target = add(
      this.target,
      scale(add(scale(this.right, -x), scale(this.up, y)), 1 / this.pixelsPerUnit(this.target)),
    );
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = clamp(this.distance / factor, 1e-4, 1e8);
  }

  /** Comes as near as it can with all these points in view. @param {Vec3[]} points */
  frame(points) {
    if (points.length === 0) return;
    const seen = new Bounds();
    for (const point of points) seen.add(this.#fromTarget(point));
    const [x, y, z] = seen.centre;
    this.target = [scale(this.right, x), scale(this.up, y), scale(this.back, z)].reduce(add, this.target);
    const needed = points.map((point) => {
      const [x, y, z] = this.#fromTarget(point);
      const across = Math.max((Math.abs(x) * this.height) / this.width, Math.abs(y)) / SPREAD;
      return this.isFlat ? 1.5 * across : 1.22 * across + z;
    });
    this.distance = needed.reduce((most, it) => Math.max(most, it)) || this.distance;
  }

  /** @param {Vec3} point @returns {Vec3} */
  #fromTarget(point) {
    const way = subtract(point, this.target);
    return [dot(way, this.right), dot(way, this.up), dot(way, this.back)];
  }

  /** How far a point is in front of the eye. @param {Vec3} point */
  depthOf(point) {
    return this.isFlat ? this.distance : this.distance - dot(subtract(point, this.target), this.back);
  }

  get nearDepth() {
    return NEAR * this.distance;
  }

  /** @param {Vec3} point */
  pixelsPerUnit(point) {
    return this.height / (2 * SPREAD * Math.max(this.depthOf(point), this.nearDepth));
  }

  /**
   * A point's pixel. It means nothing for a point that is nearer than `nearDepth`.
   * @param {Vec3} point
   * @returns {[number, number]}
   */
  project(point) {
    const [x, y] = this.#fromTarget(point);
    const zoom = this.pixelsPerUnit(point);
    return [this.width / 2 + x * zoom, this.height / 2 - y * zoom];
  }

  /** The line of sight through a pixel. @param {number} x @param {number} y */
  ray(x, y) {
    const across = add(scale(this.right, x - this.width / 2), scale(this.up, this.height / 2 - y));
    const point = add(this.target, scale(across, 1 / this.pixelsPerUnit(this.target)));
    const origin = this.isFlat ? add(point, scale(this.back, this.distance)) : this.eye;
    return { origin, direction: normalize(subtract(point, origin)) };
  }

  /** The matrix, by columns, from a point's offset from the eye to clip space. It has no far plane. */
  get projection() {
    const across = this.height / (this.width * SPREAD);
    const columns = [0, 1, 2].flatMap((i) => [
      this.right[i] * across,
      this.up[i] / SPREAD,
      -this.back[i],
      -this.back[i],
    ]);
    return [...columns, 0, 0, -2 * this.nearDepth, 0];
  }
}
