// Puts the page together, and draws it whenever something has changed.

/** @import { Embedded } from "#page/embedded.js" */
/** @import { Swing } from "#page/recording/format.js" */
import { bindCommands } from "#page/commands.js";
import { byId, element } from "#page/dom.js";
import { Browser } from "#page/panels/browser.js";
import { Controls } from "#page/panels/controls.js";
import { Details } from "#page/panels/details.js";
import { castOf } from "#page/recording/cast.js";
import { readContent } from "#page/recording/read.js";
import { Recording } from "#page/recording/recording.js";
import { isUnfinished } from "#page/recording/swings.js";
import { Store } from "#page/store.js";
import { plain } from "#page/text.js";
import { Timeline } from "#page/timeline/timeline.js";
import { View } from "#page/view/view.js";

/** After a pause, as when the tab was hidden, play goes on by no more than so many seconds. */
const LONGEST_FRAME = 0.25;

/**
 * A recording is saved just after what went wrong, so it opens on its last whole swing. With none, it opens on the
 * first touch that begins in it.
 * @param {Store} store @param {Embedded} embedded
 */
function open(store, { firstChapter }) {
  const { recording } = store;
  const { swings, touches } = recording.content;
  const tellsMuch = (/** @type {Swing} */ it) =>
    it.hits.length > 0 || (it.misses.length > 0 && !isUnfinished(recording, it));
  const swing = swings.findLast(tellsMuch) ?? swings.at(-1);
  const touch = touches.find((it) => it.from !== null) ?? touches.at(0);
  if (store.chapters.length > 0) store.selectChapter(store.chapters[firstChapter]);
  else if (store.comparison) store.selectDifference();
  else if (swing) store.selectSwing(swing);
  else if (touch) {
    const side = touch.sides.find((it) => castOf(recording).roles[it.volume] !== "scenery") ?? touch.sides[0];
    store.seek(touch.from ?? 0);
    store.selectActor(recording.actorOf(side.volume));
  }
}

/** @param {Store} store @param {() => void} draw */
function drawOnChange(store, draw) {
  let isRequested = false;
  /** @type {number | undefined} */
  let lastPlayed;
  const request = () => {
    if (isRequested) return;
    isRequested = true;
    requestAnimationFrame((now) => {
      if (store.isPlaying) store.advance(Math.min((now - (lastPlayed ?? now)) / 1000, LONGEST_FRAME));
      lastPlayed = store.isPlaying ? now : undefined;
      try {
        draw();
      } finally {
        isRequested = false;
      }
      if (store.isPlaying) request();
    });
  };
  store.addEventListener("change", request);
  new ResizeObserver(request).observe(byId("view", HTMLElement));
}

export async function start() {
  /** @type {Embedded} */
  const embedded = JSON.parse(byId("embedded", HTMLScriptElement).text);
  const recordings = await Promise.all(
    embedded.recordings.map(async ({ name, file }) => new Recording(name, await readContent(file))),
  );
  document.title = `${recordings.map((it) => it.name).join(" and ")} · hitmask`;
  byId("notes", HTMLElement).append(...embedded.notes.map((note) => element("li", "", plain(note, 400))));

  const store = new Store(recordings, embedded.chapters);
  open(store, embedded);
  const [view, timeline, browser] = [new View(store), new Timeline(store), new Browser(store)];
  const parts = [new Controls(store), new Details(store), browser, timeline, view];
  bindCommands(store, view.camera, timeline, browser);
  const draw = () => {
    timeline.layOut();
    for (const part of parts) part.draw();
  };
  draw();
  drawOnChange(store, draw);
  return { store, view, timeline, draw };
}
