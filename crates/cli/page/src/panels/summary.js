// The details of a whole recording, or of how two differ.

/** @import { Comparison } from "#page/compare/difference.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { element, facts, section } from "#page/dom.js";
import { counted, number } from "#page/text.js";

/** @param {Recording} recording */
export function stepsOf(recording) {
  const { steps } = recording;
  const seconds = number(recording.secondsAt(steps) - recording.secondsAt(0), 3);
  return steps > 0 ? `steps ${recording.stepNumber(0)} to ${recording.stepNumber(steps)}, ${seconds} s` : "no steps";
}

/** @param {Recording} recording */
export function describeRecording(recording) {
  const { actors, swings, touches } = recording.content;
  return [
    element("h2", "", "Nothing is selected"),
    element("p", "faint", "Pick a swing or an actor in the view, the timeline or the list."),
    facts([
      ["Time", stepsOf(recording)],
      ["Actors", String(actors.length)],
      ["Swings", String(swings.length)],
      ["Hits", String(swings.flatMap((swing) => swing.hits).length)],
      ["Touches", String(touches.length)],
    ]),
  ];
}

/** @param {Comparison} comparison */
function conclusionOf({ first, last, differences }) {
  if (last < first) return ["No step in common", "The two recordings share no step, so they cannot be compared."];
  if (differences.length === 0)
    return ["No difference", `They never differ in the steps that both have, ${first} to ${last}.`];
  return [`First difference: step ${differences[0].step}`, `${differences[0].text}.`];
}

/** @param {Recording[]} recordings @param {Comparison} comparison */
export function describeComparison(recordings, comparison) {
  const [title, sentence] = conclusionOf(comparison);
  const { first, differences } = comparison;
  const agreed = differences.length > 0 ? differences[0].step - first : undefined;
  const before = agreed
    ? `They agree in the ${counted(agreed, "step")} before it.`
    : "That is the first step that both have, so the cause may be earlier.";
  const more = differences.slice(1).map((it) => it.text);
  return [
    element("h2", "", title),
    element("p", "sentence", sentence),
    ...(agreed === undefined ? [] : [element("p", "faint", before)]),
    ...(more.length > 0 ? section("Also in that step", more, "") : []),
    element("h3", "", "Recordings"),
    facts(recordings.map((it, i) => ["AB"[i], `${it.name}: ${stepsOf(it)}`])),
  ];
}
