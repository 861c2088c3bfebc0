// A piece is one simple shape in the world: what is left once trees, unions and sizes are worked out.

/** @import { Pose } from "#page/math/pose.js" */
/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Lines, Mesh, Place, Rounded, Shape, Union } from "#page/recording/format.js" */
import { cached } from "#page/collections.js";
import { Bounds } from "#page/math/bounds.js";
import { compose, poseOf, rotate, toLocal, toWorld } from "#page/math/pose.js";
import { AXES, dot, length, multiply, ONE, scale, vectorAt } from "#page/math/vector.js";

/**
 * @typedef {object} Piece
 * @property {Exclude<Shape, Union>} shape
 * @property {Pose} pose
 * @property {Vec3} stretch A factor along each axis of a mesh or of lines. A rounded shape has its size already.
 * @property {Place | null} volume `null` for a piece that the page adds, such as a swept path.
 * @property {Place | null} node
 */

/** @type {(shape: Piece["shape"], pose: Pose) => Piece} */
export const loosePiece = (shape, pose) => ({ shape, pose, stretch: ONE, volume: null, node: null });

/**
 * Adds the pieces of a shape that is at `offset` in a `frame` of this `size`, as `Shape::on_node_of_size` does.
 * @param {Piece[]} pieces
 * @param {Shape[]} shapes
 * @param {{ shape: Place, frame: Pose, offset: Pose, size: Vec3, volume: Place | null, node: Place | null }} placed
 */
export function addPieces(pieces, shapes, { shape: place, frame, offset, size, volume, node }) {
  const shape = shapes[place];
  const isSized = size[0] !== 1 || size[1] !== 1 || size[2] !== 1;
  const along = (/** @type {number} */ axis) => length(multiply(size, rotate(offset.rotation, AXES[axis])));
  /** @type {Vec3} */
  const stretch = isSized ? [along(0), along(1), along(2)] : ONE;
  const pose = compose(frame, isSized ? { ...offset, position: multiply(offset.position, size) } : offset);
  if (shape.kind === "union") {
    for (const member of shape.members) {
      addPieces(pieces, shapes, {
        shape: member.shape,
        frame: pose,
        offset: poseOf(member.pose),
        size: stretch,
        volume,
        node,
      });
    }
  } else {
    pieces.push({
      shape: isSized && shape.kind === "rounded" ? resized(shape, stretch) : shape,
      pose,
      stretch,
      volume,
      node,
    });
  }
}

/** @param {Rounded} shape */
export function kindOf({ halfSides: [x, y, z], radius }) {
  if (radius === 0) return "box";
  if (x === 0 && z === 0) return y === 0 ? "ball" : "capsule";
  return "lozenge";
}

/**
 * A shape keeps its kind, so its radius grows by the most of the axes that it is round in.
 * @type {(shape: Rounded, by: Vec3) => Rounded}
 */
function resized(shape, by) {
  const { halfSides, radius } = shape;
  const across = shape.isFlat ? by[0] : Math.max(by[0], by[2]);
  switch (kindOf(shape)) {
    case "ball":
      return { ...shape, radius: radius * Math.max(across, by[1]) };
    case "capsule": {
      const tip = (halfSides[1] + radius) * by[1];
      return { ...shape, halfSides: [0, Math.max(tip - radius * across, 0), 0], radius: radius * across };
    }
    default:
      return { ...shape, halfSides: multiply(halfSides, by), radius: radius * by[1] };
  }
}

const localBounds = cached((/** @type {Mesh | Lines} */ shape) => {
  const points = shape.kind === "mesh" ? shape.vertices : shape.points;
  const bounds = new Bounds();
  for (let i = 0; i < points.length / 3; i++) bounds.add(vectorAt(points, i));
  return bounds;
});

/**
 * The corners of a box that, grown by its radius, holds a piece. A half-space has none.
 * @param {Piece} piece
 */
export function cornersOf({ shape, pose, stretch }) {
  if (shape.kind === "halfSpace") return [];
  if (shape.kind !== "rounded") return localBounds(shape).corners.map((it) => toWorld(pose, multiply(it, stretch)));
  return new Bounds()
    .add(shape.halfSides)
    .add(scale(shape.halfSides, -1))
    .corners.map((it) => toWorld(pose, it));
}

/** @param {Piece[]} pieces */
export function boundsOf(pieces) {
  const bounds = new Bounds();
  for (const piece of pieces) {
    for (const corner of cornersOf(piece)) bounds.add(corner, piece.shape.kind === "rounded" ? piece.shape.radius : 0);
  }
  return bounds;
}

/**
 * How far a point is from a rounded shape, or 0 inside it.
 * @type {(shape: Rounded, pose: Pose, point: Vec3) => number}
 */
export function distanceToRounded({ halfSides, radius }, pose, point) {
  const beyond = toLocal(pose, point).map((value, axis) => Math.max(Math.abs(value) - halfSides[axis], 0));
  return Math.max(Math.hypot(...beyond) - radius, 0);
}

/**
 * How far a point is from the nearest piece. One that is not rounded counts by its box.
 * @type {(pieces: Piece[], point: Vec3) => number}
 */
export function distanceToPieces(pieces, point) {
  const distances = pieces.map(({ shape, pose, stretch }) => {
    if (shape.kind === "rounded") return distanceToRounded(shape, pose, point);
    if (shape.kind === "halfSpace") return Math.max(dot(shape.normal, toLocal(pose, point)), 0);
    const [low, high] = [localBounds(shape).low, localBounds(shape).high].map((it) => multiply(it, stretch));
    return Math.hypot(...toLocal(pose, point).map((value, axis) => Math.max(low[axis] - value, value - high[axis], 0)));
  });
  return distances.reduce((least, it) => Math.min(least, it), Infinity);
}
