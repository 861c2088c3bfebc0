/** @import { Store } from "#page/store.js" */
import { byId, setText } from "#page/dom.js";
import { frameOf } from "#page/panels/chapter.js";
import { stepsOf } from "#page/panels/summary.js";
import { endOfStep } from "#page/recording/recording.js";
import { SPEEDS } from "#page/store.js";
import { counted } from "#page/text.js";

/** The header, and the bar that plays, steps and scrubs. Its plain buttons are bound in commands.js. */
export class Controls {
  #speed = byId("speed", HTMLSelectElement);
  #within = byId("within", HTMLInputElement);

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    this.#speed.addEventListener("change", () => store.update({ speed: Number(this.#speed.value) }));
    this.#within.addEventListener("input", () => store.seekWithinStep(this.#within.valueAsNumber / 100));
    byId("comparing", HTMLElement).hidden = !store.other;
    byId("see-through", HTMLElement).hidden = store.recording.content.isFlat;
    if (store.chapters.length > 0) setText(byId("within-label", HTMLElement), "Within the frame");
  }

  draw() {
    const { recording, recordings, other, chapter, chapters, instant, isPlaying, speed, isSeeThrough } = this.store;
    const show = (/** @type {string} */ id, /** @type {string} */ text) => setText(byId(id, HTMLElement), text);
    const [letter, otherLetter] = recording === recordings[0] ? "AB" : "BA";
    show("title", other ? `${letter}: ${recording.name}` : recording.name);
    show(
      "subtitle",
      chapter
        ? counted(chapters.filter((it) => it.seconds > 0).length, "clip")
        : stepsOf(recording) + (other ? `, against ${otherLetter}: ${other.name}` : ""),
    );
    show("swap", `Show ${otherLetter}`);
    show("play", isPlaying ? "Pause" : "Play");
    show("step", chapter ? `Frame ${frameOf(chapter, instant)}` : `Step ${recording.stepNumber(instant)}`);
    show(
      "seconds",
      `${(recording.secondsAt(instant) - (chapter ? recording.secondsAt(chapter.from) : 0)).toFixed(4)} s`,
    );
    const percent = Math.round(100 * (instant - endOfStep(instant) + 1));
    show("share", `${percent}%`);
    this.#within.valueAsNumber = percent;
    this.#speed.value = String(speed);
    byId("see-through", HTMLElement).ariaPressed = String(isSeeThrough);
  }
}
