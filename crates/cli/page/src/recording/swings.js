// What came of a swing, and its words.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Hit, Instant, Place, Swing } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { cached } from "#page/collections.js";
import { clamp } from "#page/math/vector.js";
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

/** A window that opens on a whole instant belongs to the step that follows. @type {(swing: Swing, instant: Instant) => Instant} */
export const withinSwing = (swing, instant) => (!swing.shot && instant === swing.from ? instant + HAIR : instant);

/** Its hits, earliest first, and then its misses, nearest first. @type {(swing: Swing) => Outcome[]} */
export const outcomesOf = cached((/** @type {Swing} */ swing) => [
  ...swing.hits.map((hit) => ({
    hit,
    reason: null,
    target: hit.victim,
    volume: hit.volume,
    node: hit.node,
    at: withinSwing(swing, hit.at),
    points: [hit.point],
  })),
  ...swing.misses.map(({ sentence, target, volume, node, at, points }) => ({
    hit: null,
    reason: sentence,
    target,
    volume,
    node,
    at: withinSwing(swing, at),
    points: points ?? [],
  })),
]);

/** The instant, within the recording, as of which a swing met its targets. @type {(recording: Recording, swing: Swing, instant: Instant) => Instant} */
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

/** One word, such as "hit", "parried" or "miss". @param {Outcome | undefined} outcome */
export function verdictOf(outcome) {
  if (!outcome?.hit) return "miss";
  return outcome.hit.outcome === "hurt" ? "hit" : plain(outcome.hit.outcome);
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
  if (["hurt", "killed", "met"].includes(hit.outcome)) return `It ${verdictOf(outcome)} ${target}${damage}.`;
  return `It was ${verdictOf(outcome)} by ${target}${damage}.`;
}
