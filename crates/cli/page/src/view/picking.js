// Finds the piece under the pointer.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Mesh } from "#page/recording/format.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Camera } from "#page/view/camera.js" */
/** @import { Scene } from "#page/view/scene.js" */
import { inverse, rotate, toLocal } from "#page/math/pose.js";
import { add, cross, dot, multiply, scale, subtract, vectorAt } from "#page/math/vector.js";
import { boundsOf, distanceToRounded } from "#page/recording/pieces.js";
import { LOOKS } from "#page/styles.js";

/** A click this many pixels from a thin blade still picks it. */
const SLACK = 3;

/**
 * Möller and Trumbore's test, on each triangle.
 * @type {(mesh: Mesh, stretch: Vec3, origin: Vec3, direction: Vec3) => number}
 */
function rayToMesh({ vertices, triangles }, stretch, origin, direction) {
  let nearest = Infinity;
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => multiply(vectorAt(vertices, triangles[i + corner]), stretch));
    const [ab, ac, fromA] = [b, c, origin].map((point) => subtract(point, a));
    const [p, q] = [cross(direction, ac), cross(fromA, ab)];
    const [u, v, along] = [dot(fromA, p), dot(direction, q), dot(ac, q)].map((it) => it / dot(ab, p));
    if (u >= 0 && v >= 0 && u + v <= 1 && along > 0) nearest = Math.min(nearest, along);
  }
  return nearest;
}

/**
 * How far along a ray a piece is, or infinity.
 * @type {(piece: Piece, ray: { origin: Vec3, direction: Vec3 }, slack: number) => number}
 */
function rayToPiece({ shape, pose, stretch }, { origin, direction }, slack) {
  if (shape.kind === "mesh")
    return rayToMesh(shape, stretch, toLocal(pose, origin), rotate(inverse(pose.rotation), direction));
  if (shape.kind !== "rounded") return Infinity;
  // The ray can safely go on by its distance from the shape.
  for (let along = 0, tries = 0; tries < 48; tries++) {
    const gap = distanceToRounded(shape, pose, add(origin, scale(direction, along)));
    if (gap <= slack) return along;
    along += gap;
  }
  return Infinity;
}

/**
 * The nearest piece, or in a flat view the smallest. What is seen through yields to what is not.
 * @param {Scene} scene
 * @param {Camera} camera
 * @param {number} x
 * @param {number} y
 */
export function pick({ pieces }, camera, x, y) {
  const ray = camera.ray(x, y);
  const { scenery, pushBox, shell, blast, off, bystander } = LOOKS;
  const opaque = [...pieces.keys()].filter((look) => look.alpha === 1);
  for (const rank of [opaque, [bystander], [pushBox, shell, blast, off], [scenery]]) {
    /** @type {{ piece?: Piece, score: number }} */
    let best = { score: Infinity };
    for (const piece of rank.flatMap((look) => pieces.get(look) ?? [])) {
      const along = rayToPiece(piece, ray, SLACK / camera.pixelsPerUnit(piece.pose.position));
      const score = camera.isFlat && along < Infinity ? boundsOf([piece]).diagonal : along;
      if (score < best.score) best = { piece, score };
    }
    if (best.piece) return best.piece;
  }
  return undefined;
}
