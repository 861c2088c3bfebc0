// An actor's mask bits, worked out from its touches.

/** @import { Instant, Place, Touch } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { endOfStep } from "#page/recording/recording.js";

/** @param {Touch} touch */
export const spanOf = ({ from, until }) => ({ from: from ?? -Infinity, until: until ?? Infinity });

/**
 * A touch of no length holds at its one instant.
 * @type {(touch: { from: Instant | null, until: Instant | null }, instant: Instant) => boolean}
 */
export const isTouching = ({ from, until }, instant) =>
  from === instant || ((from ?? -Infinity) < instant && instant < (until ?? Infinity));

/**
 * A touch's sides, with this actor's first.
 * @type {(recording: Recording, touch: Touch, actor: Place) => Touch["sides"]}
 */
export const sidesFrom = (recording, { sides }, actor) =>
  recording.actorOf(sides[0].volume) === actor ? sides : [sides[1], sides[0]];

/**
 * An actor's touches that hold at some time of the step that an instant is in.
 * @param {Recording} recording
 * @param {Place} actor
 * @param {Instant} instant
 */
export function touchesInStep(recording, actor, instant) {
  const end = endOfStep(instant);
  return recording.touchesOf(actor).filter((touch) => spanOf(touch).from <= end && spanOf(touch).until > end - 1);
}

/**
 * Each bit that is set in this step, as a poller has it: whether some actor touches with it at this instant, and
 * whether some actor begins or ceases to in the step. Crossing from one volume of an actor to another is neither.
 * @param {Recording} recording @param {Place} actor @param {Instant} instant
 */
export function maskAt(recording, actor, instant) {
  const end = endOfStep(instant);
  const others = touchesInStep(recording, actor, instant).flatMap((touch) => {
    const { volume, groups } = sidesFrom(recording, touch, actor)[1];
    return groups.map((bit) => ({ bit, actor: recording.actorOf(volume), ...spanOf(touch) }));
  });
  const bits = [...new Set(others.map((it) => it.bit))].sort((a, b) => a - b);
  return bits.map((bit) => {
    const spans = others.filter((it) => it.bit === bit);
    const touchedBefore = new Set(spans.filter((it) => it.from <= end - 1).map((it) => it.actor));
    const touchesAfter = new Set(spans.filter((it) => it.until > end).map((it) => it.actor));
    return {
      bit,
      touching: spans.some((it) => isTouching(it, instant)),
      entered: spans.some((it) => !touchedBefore.has(it.actor)),
      exited: spans.some((it) => !touchesAfter.has(it.actor)),
    };
  });
}
