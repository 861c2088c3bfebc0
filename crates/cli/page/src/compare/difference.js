// Finds the first step in which two recordings differ. They are aligned by the world's step numbers, and their actors
// and volumes by their handles.

/** @import { Recording } from "#page/recording/recording.js" */
import { eventDifferences } from "#page/compare/events.js";
import { stateComparer } from "#page/compare/states.js";

/**
 * @typedef {object} Difference
 * @property {number} step The world's number for it.
 * @property {string | null} actor The handle of the actor that it is about.
 * @property {string} text It calls the recordings A and B.
 */

/**
 * @typedef {object} Comparison
 * @property {number} first The first step that both have.
 * @property {number} last The last one, which is before `first` if they share none.
 * @property {Difference[]} differences All those of the first step that has any.
 */

/** @type {(a: Recording, b: Recording) => Comparison} */
export function compare(a, b) {
  const first = Math.max(a.content.firstStep, b.content.firstStep);
  const last = Math.min(a.content.firstStep + a.steps, b.content.firstStep + b.steps) - 1;
  const ofEvents = eventDifferences(a, b, first, last);
  const firstOfEvents = ofEvents.reduce((least, it) => Math.min(least, it.step), Infinity);
  const ofStates = stateComparer(a, b);
  for (let step = first; step <= last; step++) {
    const differences = ofStates(step).concat(step === firstOfEvents ? ofEvents.filter((it) => it.step === step) : []);
    if (differences.length > 0) return { first, last, differences };
  }
  return { first, last, differences: [] };
}
