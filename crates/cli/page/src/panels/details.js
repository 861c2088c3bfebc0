/** @import { Store } from "#page/store.js" */
import { byId } from "#page/dom.js";
import { describeActor } from "#page/panels/actor.js";
import { describeChapter } from "#page/panels/chapter.js";
import { describeComparison, describeRecording } from "#page/panels/summary.js";
import { describeSwing } from "#page/panels/swing.js";

/** @param {Store} store */
function describe(store) {
  const { recording, selection, chapter, comparison, instant } = store;
  if (chapter) return describeChapter(recording, chapter, instant);
  if (selection.kind === "swing") return describeSwing(store, selection);
  if (selection.kind === "actor") return describeActor(recording, selection.actor, instant);
  return comparison ? describeComparison(store.recordings, comparison) : describeRecording(recording);
}

/** The panel that tells about whatever is selected. */
export class Details {
  #panel = byId("details", HTMLElement);
  /** @type {unknown[]} */
  #drawn = [];

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
  }

  draw() {
    const { recording, selection, chapter, instant } = this.store;
    const followsTime = chapter !== undefined || selection.kind === "actor";
    const inputs = [recording, selection, chapter, followsTime && instant];
    if (inputs.every((it, i) => it === this.#drawn[i])) return;
    this.#drawn = inputs;
    // A screen reader would never finish what changes in every frame.
    this.#panel.ariaLive = followsTime ? "off" : "polite";
    const buttons = () => [...this.#panel.querySelectorAll("button")];
    const focused = buttons().findIndex((button) => button.matches(":focus"));
    this.#panel.replaceChildren(...describe(this.store));
    buttons()[focused]?.focus();
  }
}
