// An actor's mask bits, worked out from its touches.

/** @import { Instant, Place, Touch } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { append } from "#page/collections.js";
import { endOfStep } from "#page/recording/recording.js";

/** @param {Touch} touch */
export const spanOf = ({ from, until }) => ({ from: from ?? -Infinity, until: until ?? Infinity });

/** A touch of no length holds at its one instant. @type {(touch: { from: Instant | null, until: Instant | null }, instant: Instant) => boolean} */
export const isTouching = ({ from, until }, instant) =>
  from === instant || ((from ?? -Infinity) < instant && instant < (until ?? Infinity));

/** A touch's sides, with this actor's first. @type {(recording: Recording, touch: Touch, actor: Place) => Touch["sides"]} */
export const sidesFrom = (recording, { sides }, actor) =>
  recording.actorOf(sides[0].volume) === actor ? sides : [sides[1], sides[0]];

/** An actor's touches that hold at some time of the step that an instant is in. @param {Recording} recording @param {Place} actor @param {Instant} instant */
export function touchesInStep(recording, actor, instant) {
  const end = endOfStep(instant);
  return recording.touchesOf(actor).filter((touch) => spanOf(touch).from <= end && spanOf(touch).until > end - 1);
}

/**
 * Each bit that is set in this step: whether it is at this instant, and whether the step sets or clears it.
 * @param {Recording} recording @param {Place} actor @param {Instant} instant
 */
export function maskAt(recording, actor, instant) {
  const end = endOfStep(instant);
  /** @type {Map<number, { from: Instant, until: Instant }[]>} */
  const spansOfBits = new Map();
  for (const touch of touchesInStep(recording, actor, instant)) {
    for (const bit of sidesFrom(recording, touch, actor)[1].groups) append(spansOfBits, bit, spanOf(touch));
  }
  const bits = [...spansOfBits].map(([bit, spans]) => ({
    bit,
    touching: spans.some((it) => isTouching(it, instant)),
    // A bit has no edge where another touch keeps it set.
    entered: spans.some(({ from }) => from > end - 1 && !spans.some((it) => it.from < from && from <= it.until)),
    exited: spans.some(({ until }) => until <= end && !spans.some((it) => it.from <= until && until < it.until)),
  }));
  return bits.sort((a, b) => a.bit - b.bit);
}
