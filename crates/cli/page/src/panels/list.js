import { element } from "#page/dom.js";
import { clamp } from "#page/math/vector.js";

/**
 * @typedef {object} Row
 * @property {string} mark A sign before it.
 * @property {string} text
 * @property {string} aside Fainter text after it.
 * @property {() => boolean} isSelected
 * @property {() => void} select
 */

/** As `.row` has in style.css. */
const ROW_HEIGHT = 26;

/** A list box that makes elements only for the rows in view, since a recording can have many thousands. */
export class List {
  /** @type {Row[]} */
  #rows = [];
  #content = element("div", "rows");
  #drawn = { range: "", selected: -1 };

  /** @param {HTMLElement} box @param {() => void} redraw */
  constructor(box, redraw) {
    this.box = box;
    box.append(this.#content);
    box.addEventListener("scroll", redraw);
    this.#content.addEventListener("click", (event) => {
      this.#rows[Math.floor((event.clientY - this.#content.getBoundingClientRect().top) / ROW_HEIGHT)]?.select();
    });
    box.addEventListener("keydown", (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity }[event.key];
      if (by === undefined) return;
      event.preventDefault();
      this.move(by);
    });
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    this.#drawn = { range: "", selected: -1 };
    this.#content.style.height = `${rows.length * ROW_HEIGHT}px`;
  }

  /** Selects the row that is so far from the selected one. @param {number} by */
  move(by) {
    this.#rows[clamp(this.#rows.findIndex((row) => row.isSelected()) + by, 0, this.#rows.length - 1)]?.select();
  }

  draw() {
    const { box } = this;
    const selected = this.#rows.findIndex((row) => row.isSelected());
    if (selected >= 0 && selected !== this.#drawn.selected) {
      box.scrollTop = clamp(box.scrollTop, (selected + 1) * ROW_HEIGHT - box.clientHeight, selected * ROW_HEIGHT);
    }
    const [first, count] = [Math.floor(box.scrollTop / ROW_HEIGHT), Math.ceil(box.clientHeight / ROW_HEIGHT) + 1];
    if (this.#drawn.range === `${first} ${count}` && this.#drawn.selected === selected) return;
    this.#drawn = { range: `${first} ${count}`, selected };

    const options = this.#rows.slice(first, first + count).map(({ mark, text, aside }, i) => {
      const place = first + i;
      const option = element(
        "div",
        "row",
        element("span", "mark", mark),
        element("bdi", "", text),
        element("bdi", "faint", aside),
      );
      option.style.top = `${place * ROW_HEIGHT}px`;
      return Object.assign(option, {
        id: `row-${place}`,
        role: "option",
        title: text,
        ariaSelected: String(place === selected),
        ariaPosInSet: String(place + 1),
        ariaSetSize: String(this.#rows.length),
      });
    });
    this.#content.replaceChildren(...options);
    box.setAttribute("aria-activedescendant", selected < 0 ? "" : `row-${selected}`);
  }
}
