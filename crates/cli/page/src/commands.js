// Every command, with its keys, its button and its line in the help.

/** @import { Browser } from "#page/panels/browser.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Timeline } from "#page/timeline/timeline.js" */
/** @import { Camera } from "#page/view/camera.js" */
import { byId, element } from "#page/dom.js";
import { outcomesOf } from "#page/recording/swings.js";
import { SPEEDS } from "#page/store.js";

/**
 * One line of the help.
 * @typedef {object} Commands
 * @property {string} help
 * @property {Record<string, () => void>} keys By the names that the help shows.
 * @property {boolean} [applies] `false` if this page has no use for it.
 */

/** As far as a drag of so many pixels. */
const NUDGE = 30;

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", "=": "+" };

/** The key that each button stands for, by the button's id. */
const BUTTONS = {
  play: "Space",
  back: "←",
  forward: "→",
  frame: "F",
  "see-through": "X",
  "zoom-in": "Z",
  "zoom-out": "Shift+Z",
  difference: "G",
  swap: "B",
  "open-help": "?",
};

/**
 * @param {Store} store
 * @param {Camera} camera
 * @param {Timeline} timeline
 * @param {Browser} browser
 * @returns {Commands[]}
 */
function commandsOf(store, camera, timeline, browser) {
  const isModel = store.chapters.length > 0;
  const scrub = (/** @type {number} */ by) => () => store.seek(Math.round(20 * store.instant + by) / 20);
  const shift = (/** @type {number} */ by) => () =>
    store.update({ speed: SPEEDS[SPEEDS.indexOf(store.speed) + by] ?? store.speed });
  /** @type {(prefix: string, move: (x: number, y: number) => void) => Commands["keys"]} */
  const steering = (prefix, move) => ({
    [`${prefix}W`]: () => move(0, NUDGE),
    [`${prefix}A`]: () => move(NUDGE, 0),
    [`${prefix}S`]: () => move(0, -NUDGE),
    [`${prefix}D`]: () => move(-NUDGE, 0),
  });
  const nextTarget = () => {
    const { selection } = store;
    if (selection.kind !== "swing" || !selection.outcome) return;
    const outcomes = outcomesOf(store.recording, selection.swing);
    store.selectSwing(selection.swing, outcomes[(outcomes.indexOf(selection.outcome) + 1) % outcomes.length]);
  };
  const main = isModel ? "Clips" : "Swings";
  const unit = isModel ? "frame" : "step";
  return [
    { help: "Play or pause", keys: { Space: () => store.togglePlay() } },
    { help: `One ${unit} back or on`, keys: { "←": () => store.step(-1), "→": () => store.step(1) } },
    { help: `A twentieth of a ${unit}`, keys: { "Shift+←": scrub(-1), "Shift+→": scrub(1) } },
    { help: "The start or the end", keys: { Home: () => store.seek(0), End: () => store.seek(Infinity) } },
    { help: "Slower or faster", keys: { "[": shift(-1), "]": shift(1) } },
    {
      help: `The previous or next ${isModel ? "clip" : "swing"}`,
      keys: { P: () => browser.move(main, -1), N: () => browser.move(main, 1) },
    },
    { help: "The swing's next target", keys: { T: nextTarget }, applies: !isModel },
    {
      help: "The previous or next actor",
      keys: { K: () => browser.move("Actors", -1), J: () => browser.move("Actors", 1) },
      applies: !isModel,
    },
    { help: "Filter the list", keys: { "/": () => byId("filter", HTMLElement).focus() } },
    { help: "Select nothing", keys: { Esc: () => store.update({ selection: { kind: "none" } }) } },
    {
      help: "Go to the first difference",
      keys: { G: () => store.selectDifference() },
      applies: store.other !== undefined,
    },
    { help: "Show the other recording", keys: { B: () => store.swap() }, applies: store.other !== undefined },
    {
      help: camera.isFlat ? "Move the view, or drag" : "Orbit, or drag",
      keys: steering("", (x, y) => camera.orbit(x, y)),
    },
    { help: "Pan, or drag with Shift", keys: steering("Shift+", (x, y) => camera.pan(x, y)), applies: !camera.isFlat },
    { help: "Zoom the view, or use the wheel", keys: { "+": () => camera.zoom(1.25), "-": () => camera.zoom(0.8) } },
    { help: "Frame the selection, or all", keys: { F: () => store.frameSelection() } },
    {
      help: "See through bodies",
      keys: { X: () => store.update({ isSeeThrough: !store.isSeeThrough }) },
      applies: !camera.isFlat,
    },
    {
      help: "Zoom the timeline, or use the wheel",
      keys: { Z: () => timeline.zoom(2), "Shift+Z": () => timeline.zoom(0.5) },
    },
    { help: "This help", keys: { "?": () => byId("help", HTMLDialogElement).showModal() } },
  ];
}

/**
 * Whether a key already means something to the element that has the focus, or to the browser.
 * @param {KeyboardEvent} event
 */
function isTaken(event) {
  const { target, key } = event;
  // Some keyboards type brackets with Control and Alt together.
  if (event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey) return true;
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, input[type=search]")) return true;
  if (target.matches("input, select") && /^(Arrow|Home|End)/.test(key)) return true;
  return key === " " && target.matches("button, select");
}

/** @param {Store} store @param {Camera} camera @param {Timeline} timeline @param {Browser} browser */
export function bindCommands(store, camera, timeline, browser) {
  const commands = commandsOf(store, camera, timeline, browser).filter((it) => it.applies !== false);
  const actions = new Map(commands.flatMap((it) => Object.entries(it.keys)));
  const run = (/** @type {string} */ name) => {
    actions.get(name)?.();
    store.update();
  };
  document.addEventListener("keydown", (event) => {
    const key = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const name = event.shiftKey && actions.has(`Shift+${key}`) ? `Shift+${key}` : key;
    if (isTaken(event) || !actions.has(name)) return;
    event.preventDefault();
    run(name);
  });
  for (const [id, name] of Object.entries(BUTTONS)) {
    const button = byId(id, HTMLButtonElement);
    button.title = `${button.ariaLabel ?? ""} Key: ${name}`.trim();
    button.addEventListener("click", () => run(name));
  }
  const lines = commands.flatMap(({ keys, help }) => [
    element("dt", "", ...Object.keys(keys).map((name) => element("kbd", "", name))),
    element("dd", "", help),
  ]);
  byId("keys", HTMLElement).append(...lines);
}
