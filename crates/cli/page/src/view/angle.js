// Chooses the direction from which a swing is seen best.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { add, cross, dot, length, normalize, subtract, vectorAt, ZERO } from "#page/math/vector.js";
import { directionOf } from "#page/view/camera.js";

/** Turns away from straight behind the attacker. A shot is seen nearly as its shooter saw it. */
const TURNS = { swing: [1.2, -1.2, 1.5, -1.5], shot: [0.45, -0.45] };
const PITCHES = { swing: [0.3, 0.55, 0.8], shot: [0.25] };

/** The normal of the plane that a blade swept, or zero. @param {Subject} subject */
function normalOfPath({ sweep }) {
  let sum = ZERO;
  for (const { shape } of sweep.ribbons) {
    if (shape.kind !== "mesh") continue;
    for (let i = 0; i < shape.triangles.length; i += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(shape.vertices, shape.triangles[i + corner]));
      sum = add(sum, cross(subtract(b, a), subtract(c, a)));
    }
  }
  return normalize(sum);
}

/**
 * The yaw and pitch at which the path is not edge on, the gap is not end on, and the contact faces the camera.
 * @type {(subject: Subject, attacker: Vec3, victim: Vec3) => [number, number]}
 */
export function bestAngles(subject, attacker, victim) {
  const kind = subject.swing.shot ? "shot" : "swing";
  const [first = victim, last = first] = subject.outcome?.points ?? [];
  const [normal, gap, side] = [
    normalOfPath(subject),
    normalize(subtract(last, first)),
    normalize(subtract(last, victim)),
  ];
  const behind = Math.atan2(attacker[0] - victim[0], attacker[2] - victim[2]);
  const choices = TURNS[kind].flatMap((turn) =>
    PITCHES[kind].map((pitch) => {
      const toEye = directionOf(behind + turn, pitch);
      // Figures are hard to read from high above.
      const score = Math.abs(dot(normal, toEye)) + 0.5 * length(cross(gap, toEye)) + 0.4 * dot(side, toEye) - pitch;
      return { yaw: behind + turn, pitch, score };
    }),
  );
  const { yaw, pitch } = choices.reduce((best, it) => (it.score > best.score ? it : best));
  return [yaw, pitch];
}
