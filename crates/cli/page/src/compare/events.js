// Compares what happens within steps: hits, and the beginnings and ends of touches and bars.

/** @import { Difference } from "#page/compare/difference.js" */
/** @import { Instant, Place } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { append } from "#page/collections.js";
import { clamp } from "#page/math/vector.js";
import { spanOf } from "#page/recording/masks.js";
import { BAR_STYLES } from "#page/styles.js";
import { number, plain, vector } from "#page/text.js";

/**
 * @typedef {object} Event
 * @property {string} key It is equal for the same event in two recordings.
 * @property {Instant} at
 * @property {boolean} endsStep Whether, at a whole instant, it is in the step that ends there and not in the next.
 * @property {Place} actor
 * @property {() => string} describe
 */

/**
 * The events between two instants. What is under way at the first of them begins there.
 * @param {Recording} recording @param {Instant} start @param {Instant} end @param {number} tolerance
 */
function eventsOf(recording, start, end, tolerance) {
  const { actors, volumes, touches, bars, swings } = recording.content;
  /** @type {Event[]} */
  const events = [];
  // An event on either edge may belong to a step that only one of the recordings has.
  const isInside = (/** @type {Instant} */ at) => start + tolerance < at && at < end - tolerance;

  /** @type {(span: { from: Instant, until: Instant }, event: Omit<Event, "at">) => void} */
  function addEdges({ from, until }, event) {
    if (until <= start + tolerance || from >= end - tolerance) return;
    const verb = from > start + tolerance ? "begins" : "is under way";
    events.push({
      ...event,
      key: `+${event.key}`,
      at: Math.max(from, start),
      describe: () => `${event.describe()} ${verb}`,
    });
    if (isInside(until))
      events.push({ ...event, key: `-${event.key}`, at: until, describe: () => `${event.describe()} ends` });
  }

  for (const touch of touches) {
    const key = touch.sides
      .map((side) => volumes[side.volume].id)
      .sort()
      .join();
    const describe = () =>
      `The touch of ${touch.sides.map((side) => recording.partName(side, touch.from ?? 0)).join(" and ")}`;
    addEdges(spanOf(touch), { key, endsStep: true, actor: recording.actorOf(touch.sides[0].volume), describe });
  }
  for (const bar of bars) {
    const describe = () => `${recording.actorName(bar.actor)}: “${plain(bar.name ?? BAR_STYLES[bar.kind].label)}”`;
    addEdges(bar, { key: `${actors[bar.actor].id} ${bar.kind}`, endsStep: false, actor: bar.actor, describe });
  }
  for (const swing of swings) {
    for (const hit of swing.hits.filter((it) => it.outcome !== "met" && isInside(it.at))) {
      const attacker = swing.actor === null ? null : actors[swing.actor].id;
      events.push({
        key: JSON.stringify([
          attacker,
          volumes[hit.volume].id,
          hit.node,
          hit.outcome,
          hit.damage,
          hit.stun,
          hit.hitStop,
          hit.point,
        ]),
        at: hit.at,
        endsStep: swing.shot !== null,
        actor: hit.victim,
        describe: () =>
          `A hit on ${recording.partName(hit, hit.at)} at ${vector(hit.point)} (${plain(hit.outcome)}, ${number(hit.damage, 7)} damage)`,
      });
    }
  }
  return events;
}

/**
 * The events that only one recording has, in these steps.
 * @type {(a: Recording, b: Recording, first: number, last: number) => Difference[]}
 */
export function eventDifferences(a, b, first, last) {
  // An instant is a 32-bit float that counts from its own recording's start, so one time rounds differently in the two.
  const tolerance = Math.max(a.steps, b.steps, 64) * 2 ** -22;
  const [ofA, ofB] = [a, b].map((it) =>
    eventsOf(it, first - it.content.firstStep, last + 1 - it.content.firstStep, tolerance),
  );
  /** @type {Map<string, Event[]>} */
  const onlyB = new Map();
  for (const event of ofB) append(onlyB, event.key, event);
  const onlyA = ofA.filter((event) => {
    const candidates = onlyB.get(event.key) ?? [];
    const twin = candidates.findIndex((it) => Math.abs(it.at - a.instantIn(b, event.at)) <= tolerance);
    if (twin >= 0) candidates.splice(twin, 1);
    return twin < 0;
  });

  /** @type {(recording: Recording, letter: string) => (event: Event) => Difference} */
  const differenceIn =
    ({ content }, letter) =>
    (event) => {
      const step = clamp(
        content.firstStep + (event.endsStep ? Math.ceil(event.at) - 1 : Math.floor(event.at)),
        first,
        last,
      );
      const share = number(100 * (event.at - (step - content.firstStep)), 3);
      return {
        step,
        actor: content.actors[event.actor].id,
        text: `${event.describe()}, ${share}% through the step, only in ${letter}`,
      };
    };
  return [...onlyA.map(differenceIn(a, "A")), ...[...onlyB.values()].flat().map(differenceIn(b, "B"))];
}
