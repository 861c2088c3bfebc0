// What came of a swing, and its words.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Hit, Instant, Place, Swing } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { cached } from "#page/collections.js";
import { clamp } from "#page/math/vector.js";
import { Moment } from "#page/recording/moment.js";
import { distanceToPieces } from "#page/recording/pieces.js";
import { HAIR } from "#page/recording/recording.js";
import { capitalised, number, plain } from "#page/text.js";

/**
 * A hit or a miss.
 * @typedef {object} Outcome
 * @property {Hit | null} hit
 * @property {string | null} reason Why it missed.
 * @property {Place} target
 * @property {Place | null} volume
 * @property {Place | null} node
 * @property {Instant} at The instant that shows it.
 * @property {Vec3[]} points A hit's contact, or the weapon's and the target's nearest points.
 */

/**
 * A window that opens on a whole instant belongs to the step that follows.
 * @type {(swing: Swing, instant: Instant) => Instant}
 */
export const withinSwing = (swing, instant) => (!swing.shot && instant === swing.from ? instant + HAIR : instant);

/**
 * How far an outcome's points are from the weapon and the part, as they are at an instant.
 * @type {(recording: Recording, swing: Swing, outcome: Outcome, instant: Instant) => number}
 */
export function misfit(recording, swing, { points, volume, node }, instant) {
  if (volume === null || points.length === 0) return 0;
  const [now, then] = [instant, rewound(recording, swing, instant)].map((it) => new Moment(recording, it));
  const weapon = swing.strikers.flatMap((striker) => now.piecesOfPart(striker));
  const toWeapon = swing.shot ? 0 : distanceToPieces(weapon, points[0]);
  return Math.max(toWeapon, distanceToPieces(then.piecesOfPart({ volume, node }), points[points.length - 1]));
}

/**
 * Between two steps, a figure may teleport or change its boxes. This puts what happened there on the side of that cut
 * on which its points are on the shapes.
 * @type {(recording: Recording, swing: Swing, outcome: Outcome) => Outcome}
 */
function onItsSideOfCut(recording, swing, outcome) {
  const whole = Math.round(outcome.at);
  if (swing.shot || Math.abs(outcome.at - whole) > 10 * HAIR || whole < 0) return outcome;
  const sides = [withinSwing(swing, outcome.at), whole, Math.min(whole + HAIR, recording.steps)];
  const misfits = sides.map((at) => misfit(recording, swing, outcome, at));
  const nearlyBest = 10 * Math.min(...misfits) + 1e-3;
  return { ...outcome, at: sides[misfits.findIndex((it) => it <= nearlyBest)] };
}

const outcomesIn = cached((/** @type {Recording} */ recording) =>
  cached((/** @type {Swing} */ swing) =>
    [
      ...swing.hits.map((hit) => ({
        hit,
        reason: null,
        target: hit.victim,
        volume: hit.volume,
        node: hit.node,
        at: hit.at,
        points: [hit.point],
      })),
      ...swing.misses.map(({ sentence, points, ...miss }) => ({
        ...miss,
        hit: null,
        reason: sentence,
        points: points ?? [],
      })),
    ].map((outcome) => onItsSideOfCut(recording, swing, outcome)),
  ),
);

/**
 * Its hits, earliest first, and then its misses, nearest first.
 * @type {(recording: Recording, swing: Swing) => Outcome[]}
 */
export const outcomesOf = (recording, swing) => outcomesIn(recording)(swing);

/**
 * Whether the recording ends before it does, so that it may yet hit.
 * @type {(recording: Recording, swing: Swing) => boolean}
 */
export const isUnfinished = (recording, swing) => !swing.shot && swing.until >= recording.steps;

/**
 * The instant, within the recording, as of which a swing met its targets.
 * @type {(recording: Recording, swing: Swing, instant: Instant) => Instant}
 */
export const rewound = (recording, swing, instant) => clamp(instant - swing.lag, 0, recording.steps);

/** Such as "Knight: slash". @param {Recording} recording @param {Swing} swing */
export function swingName(recording, swing) {
  const kind = swing.shot ? (swing.lag > 0 ? "rewound shot" : "shot") : "attack";
  if (swing.actor === null) return capitalised(kind);
  const move = recording
    .barsOf(swing.actor)
    .findLast((bar) => bar.kind === "move" && bar.from <= swing.from && swing.from <= bar.until);
  return `${recording.actorName(swing.actor)}: ${!swing.shot && move?.name ? plain(move.name) : kind}`;
}

/** @param {Hit} hit */
const wordFor = (hit) => (hit.outcome === "hurt" ? "hit" : plain(hit.outcome));

/**
 * Such as "hit", "parried" or "miss".
 * @param {Recording} recording
 * @param {Swing} swing
 * @param {Outcome | undefined} outcome
 */
export function verdictOf(recording, swing, outcome) {
  if (outcome?.hit) return wordFor(outcome.hit);
  return isUnfinished(recording, swing) ? "no hit yet" : "miss";
}

/** Such as "Troll (Head)". @param {Recording} recording @param {Outcome} outcome */
export function targetName(recording, outcome) {
  const part = recording.nodeName(outcome, outcome.at);
  return recording.actorName(outcome.target) + (part && ` (${part})`);
}

/** A whole sentence. @param {Recording} recording @param {Outcome | undefined} outcome */
export function sentenceOf(recording, outcome) {
  if (!outcome) return "It met nothing, and the recording names no target near it.";
  const { hit, reason } = outcome;
  if (!hit) return `${capitalised(plain(reason ?? "", 400))}.`;
  const target = targetName(recording, outcome);
  const damage = hit.damage > 0 ? `, for ${number(hit.damage)} damage` : "";
  if (hit.outcome === "clashed") return `It clashed with ${target}.`;
  if (["hurt", "killed", "met"].includes(hit.outcome)) return `It ${wordFor(hit)} ${target}${damage}.`;
  return `It was ${wordFor(hit)} by ${target}${damage}.`;
}
