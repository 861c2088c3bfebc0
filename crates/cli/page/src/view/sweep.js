// The path that a swing's weapon took, sampled within its steps.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Instant, Mesh, Swing } from "#page/recording/format.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { append } from "#page/collections.js";
import { IDENTITY, slerp, toWorld } from "#page/math/pose.js";
import { AXES, clamp, distance, lerp, ONE, scale } from "#page/math/vector.js";
import { Moment } from "#page/recording/moment.js";
import { addPieces, boundsOf, loosePiece } from "#page/recording/pieces.js";
import { withinSwing } from "#page/recording/swings.js";

/**
 * @typedef {object} Sweep
 * @property {Piece[]} ribbons The surface that each piece's long axis went through.
 * @property {Piece[]} ghosts The weapon as its window opened and closed, and at some ends of steps between.
 * @property {Vec3[][]} trails The line of each piece's faster end, or of a shot.
 * @property {Vec3[]} ticks Where the trails were at the ends of steps.
 */

/** @typedef {{ instant: Instant, ends: Vec3[] }} Sample */

const MOST_SAMPLES = 400;
const MOST_GHOSTS = 6;

/**
 * The ends of a piece's long axis. Both are the middle of a piece that has none.
 * @param {Piece} piece
 */
function endsOf(piece) {
  const { shape, pose } = piece;
  if (shape.kind === "halfSpace") return [pose.position, pose.position];
  if (shape.kind !== "rounded") {
    const { low, high, centre } = boundsOf([{ ...piece, pose: IDENTITY }]);
    const sides = high.map((value, axis) => value - low[axis]);
    const axis = sides.indexOf(Math.max(...sides));
    return [low, high].map((end) => toWorld(pose, /** @type {Vec3} */ (centre.with(axis, end[axis]))));
  }
  const longest = Math.max(...shape.halfSides);
  const reach = longest > 0 ? longest + shape.radius : 0;
  return [-reach, reach].map((way) => toWorld(pose, scale(AXES[shape.halfSides.indexOf(longest)], way)));
}

/**
 * Even instants through a swing, with each end of a step among them unless it is very long.
 * @param {Swing} swing
 */
function instantsOf(swing) {
  const steps = swing.until - swing.from;
  const gap = 2 ** Math.ceil(Math.log2(Math.max(steps / MOST_SAMPLES, 1 / 16)));
  const instants = [withinSwing(swing, swing.from)];
  for (let at = (Math.floor(swing.from / gap) + 1) * gap; at < swing.until; at += gap) instants.push(at);
  return steps > 0 ? [...instants, swing.until] : instants;
}

/**
 * Splits samples where they jump far more than on either side, as at a teleport: nothing was swept there.
 * @param {Sample[]} samples
 */
function unbrokenRuns(samples) {
  const speeds = samples.slice(1).map(({ ends, instant }, i) => {
    const before = samples[i];
    return (distance(ends[0], before.ends[0]) + distance(ends[1], before.ends[1])) / (instant - before.instant);
  });
  const runs = [[samples[0]]];
  speeds.forEach((speed, i) => {
    if (speeds.length > 2 && speed > 8 * Math.max(speeds[i - 1] ?? 0, speeds[i + 1] ?? 0)) runs.push([]);
    runs[runs.length - 1].push(samples[i + 1]);
  });
  return runs;
}

/** @param {Sample[]} run @returns {Mesh} */
function ribbonOf(run) {
  const triangles = run.slice(1).flatMap((_, i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner));
  return {
    kind: "mesh",
    vertices: new Float32Array(run.flatMap((it) => it.ends.flat())),
    triangles: new Uint32Array(triangles),
    isFlat: false,
  };
}

/** @type {(recording: Recording, swing: Swing) => Sweep} */
export function sweepOf(recording, swing) {
  /** @type {Sweep} */
  const sweep = { ribbons: [], ghosts: [], trails: [], ticks: [] };
  if (swing.shot) {
    const { start, end, shape, rotations } = swing.shot;
    for (const share of shape === null ? [] : [0, 0.25, 0.5, 0.75, 1]) {
      const frame = { position: lerp(start, end, share), rotation: slerp(...rotations, share) };
      addPieces(sweep.ghosts, recording.content.shapes, {
        shape: shape ?? 0,
        frame,
        offset: IDENTITY,
        size: ONE,
        volume: null,
        node: null,
      });
    }
    return { ...sweep, trails: [[start, end]] };
  }

  const instants = instantsOf(swing);
  const ghostGap = Math.ceil((swing.until - swing.from) / MOST_GHOSTS) || 1;
  /** @type {Map<string, Sample[]>} */
  const samplesOfPieces = new Map();
  instants.forEach((instant, i) => {
    const moment = new Moment(recording, clamp(instant, 0, recording.steps));
    const pieces = swing.strikers.flatMap((striker) => moment.piecesOfPart(striker));
    for (const [place, piece] of pieces.entries())
      append(samplesOfPieces, `${piece.volume} ${piece.node} ${place}`, { instant, ends: endsOf(piece) });
    if (i === 0 || i === instants.length - 1 || instant % ghostGap === 0) sweep.ghosts.push(...pieces);
  });

  for (const run of [...samplesOfPieces.values()].flatMap(unbrokenRuns)) {
    const travel = (/** @type {number} */ end) =>
      run.slice(1).reduce((sum, it, i) => sum + distance(it.ends[end], run[i].ends[end]), 0);
    const tip = travel(0) > travel(1) ? 0 : 1;
    if (travel(tip) === 0) continue;
    sweep.ribbons.push(loosePiece(ribbonOf(run), IDENTITY));
    sweep.trails.push(run.map((it) => it.ends[tip]));
    sweep.ticks.push(...run.filter((it) => Number.isInteger(it.instant)).map((it) => it.ends[tip]));
  }
  return sweep;
}
