// The details of a swing.

/** @import { Recording } from "#page/recording/recording.js" */
/** @import { Store, SwingSelection } from "#page/store.js" */
import { element, facts } from "#page/dom.js";
import { distance } from "#page/math/vector.js";
import { endOfStep } from "#page/recording/recording.js";
import {
  isUnfinished,
  outcomesOf,
  sentenceOf,
  swingName,
  targetName,
  verdictOf,
  withinSwing,
} from "#page/recording/swings.js";
import { counted, number, vector } from "#page/text.js";

/** @param {Recording} recording @param {SwingSelection} selection */
function factsOf(recording, { swing, outcome }) {
  /** @type {[string, string][]} */
  const rows = [];
  if (outcome) {
    const { at, hit, points } = outcome;
    rows.push([hit ? "Struck" : "Target", targetName(recording, outcome)]);
    const share = Math.round(100 * (at - endOfStep(at) + 1));
    rows.push([
      "When",
      at < 0
        ? "before the recording"
        : `${share}% through step ${recording.stepNumber(at)}, at ${recording.secondsAt(at).toFixed(4)} s`,
    ]);
    if (hit) rows.push(["Contact", vector(hit.point)], ["Normal", vector(hit.normal)]);
    if (hit?.stun) rows.push(["Stun", `${number(hit.stun)} s`]);
    if (hit?.hitStop) rows.push(["Hit stop", `${number(hit.hitStop)} s`]);
    if (points.length === 2) rows.push(["Gap", number(distance(points[0], points[1]), 3)]);
  }
  if (swing.shot) {
    rows.push(["From", vector(swing.shot.start)], ["To", vector(swing.shot.end)]);
  } else {
    const [first, last] = [withinSwing(swing, swing.from), swing.until].map((it) => recording.stepNumber(it));
    const seconds = number(recording.secondsAt(swing.until) - recording.secondsAt(swing.from), 3);
    rows.push([
      "Active",
      swing.until > swing.from ? `steps ${first} to ${last}, ${seconds} s` : `for no time, in step ${first}`,
    ]);
  }
  if (isUnfinished(recording, swing)) rows.push(["Unfinished", "the recording ends before this swing does"]);
  if (swing.lag > 0) {
    const isTooEarly = (outcome?.at ?? swing.from) < swing.lag;
    rows.push([
      "Rewound",
      counted(Number(number(swing.lag)), "step") + (isTooEarly ? ", to before the recording: its start is shown" : ""),
    ]);
  }
  return rows;
}

/** @param {Store} store @param {SwingSelection} selection */
export function describeSwing(store, selection) {
  const { recording } = store;
  const { swing, outcome } = selection;
  const buttons = outcomesOf(recording, swing).map((it) =>
    Object.assign(
      element(
        "button",
        "",
        `${it.hit ? "◆" : "○"} ${verdictOf(recording, swing, it)}: `,
        element("bdi", "", recording.actorName(it.target)),
      ),
      {
        ariaPressed: String(it === outcome),
        onclick: () => store.selectSwing(swing, it),
      },
    ),
  );
  return [
    element(
      "h2",
      "",
      element(
        "span",
        outcome?.hit ? "badge solid" : "badge",
        `${outcome?.hit ? "◆" : "○"} ${verdictOf(recording, swing, outcome)}`,
      ),
      element("bdi", "", swingName(recording, swing)),
    ),
    element("p", "sentence", sentenceOf(recording, outcome)),
    facts(factsOf(recording, selection)),
    ...(buttons.length > 1 ? [element("h3", "", "All its targets"), element("div", "choices", ...buttons)] : []),
  ];
}
