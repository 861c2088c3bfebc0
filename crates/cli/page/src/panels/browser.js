/** @import { Row } from "#page/panels/list.js" */
/** @import { Store } from "#page/store.js" */
import { byId, element } from "#page/dom.js";
import { List } from "#page/panels/list.js";
import { outcomesOf, swingName, verdictOf } from "#page/recording/swings.js";
import { counted, plain } from "#page/text.js";

/** @typedef {"Swings" | "Actors" | "Clips"} Tab */

/** @type {Record<Tab, (store: Store) => Row[]>} */
const ROWS = {
  Swings: (store) =>
    store.recording.content.swings.map((swing) => {
      const { recording } = store;
      const outcome = outcomesOf(recording, swing).at(0);
      return {
        mark: outcome?.hit ? "◆" : "○",
        text: swingName(recording, swing),
        aside: `${verdictOf(recording, swing, outcome)} · step ${recording.stepNumber(outcome?.at ?? swing.until)}`,
        isSelected: () => store.selection.kind === "swing" && store.selection.swing === swing,
        select: () => store.selectSwing(swing),
      };
    }),
  Actors: (store) =>
    store.recording.content.actors.map(({ id, name }, actor) => ({
      mark: "",
      text: store.recording.actorName(actor),
      aside: name ? plain(id) : "",
      isSelected: () => store.selection.kind === "actor" && store.selection.actor === actor,
      select: () => {
        store.selectActor(actor);
        store.frameSelection();
      },
    })),
  Clips: (store) =>
    store.chapters.map((chapter) => ({
      mark: chapter.frames ? "◆" : "",
      text: plain(chapter.name),
      aside: chapter.frames
        ? `${chapter.frames.startup} / ${chapter.frames.active} / ${chapter.frames.recovery}`
        : counted(chapter.until - chapter.from, "frame"),
      isSelected: () => store.chapter === chapter,
      select: () => store.selectChapter(chapter),
    })),
};

/** The lists of swings, actors and clips, with a filter. */
export class Browser {
  #filter = byId("filter", HTMLInputElement);
  #list;
  /** @type {Map<Tab, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Tab} */
  #tab;
  /** @type {{ recording?: object, selection?: object }} */
  #drawn = {};

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.#list = new List(byId("list", HTMLElement), () => store.update());
    const hasSwings = store.recordings.some((it) => it.content.swings.length > 0);
    /** @type {Tab[]} */
    const tabs = store.chapters.length > 0 ? ["Clips"] : hasSwings ? ["Swings", "Actors"] : ["Actors"];
    this.#tab = tabs[0];
    for (const tab of tabs) {
      this.#buttons.set(tab, Object.assign(element("button", "tab", tab), { onclick: () => this.#open(tab) }));
    }
    byId("tabs", HTMLElement).append(...this.#buttons.values());
    this.#filter.addEventListener("input", () => this.#open(this.#tab));
  }

  /**
   * Selects the next row of a list, or the one before.
   * @param {Tab} tab
   * @param {1 | -1} way
   */
  move(tab, way) {
    if (!this.#buttons.has(tab)) return;
    if (tab !== this.#tab) this.#open(tab);
    this.#list.move(way);
  }

  draw() {
    const { recording, selection } = this.store;
    if (this.#drawn.recording !== recording) this.#open(this.#tab);
    const tab = selection.kind === "swing" ? "Swings" : selection.kind === "actor" ? "Actors" : this.#tab;
    if (this.#drawn.selection !== selection && tab !== this.#tab && this.#buttons.has(tab)) this.#open(tab);
    this.#drawn = { recording, selection };
    this.#list.draw();
  }

  /** @param {Tab} tab */
  #open(tab) {
    if (tab !== this.#tab) this.#filter.value = "";
    this.#tab = tab;
    const words = this.#filter.value.toLowerCase().split(" ");
    this.#list.show(
      ROWS[tab](this.store).filter(({ text, aside }) =>
        words.every((word) => `${text} ${aside}`.toLowerCase().includes(word)),
      ),
    );
    this.#list.box.ariaLabel = tab;
    for (const [name, button] of this.#buttons) button.ariaPressed = String(name === tab);
    this.store.update();
  }
}
