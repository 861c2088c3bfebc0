/** @import { Mark } from "#page/canvas.js" */
/** @import { Style } from "#page/styles.js" */
import { drawBar, drawMark, penOf } from "#page/canvas.js";
import { element } from "#page/dom.js";

const [WIDTH, HEIGHT] = [22, 14];

/** A small picture of a style or a mark. @param {Style | Mark} style */
export function swatch(style) {
  const canvas = Object.assign(element("canvas", "swatch"), {
    width: WIDTH * devicePixelRatio,
    height: HEIGHT * devicePixelRatio,
  });
  const pen = penOf(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  if (typeof style === "string") drawMark(pen, style, WIDTH / 2, HEIGHT / 2);
  else drawBar(pen, style, 0, 0, WIDTH, HEIGHT);
  return canvas;
}

/** A row of swatches, each with its meaning. */
export class Legend {
  #shown = "";

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
  }

  /** @param {{ style: Style | Mark, label: string }[]} entries */
  show(entries) {
    const labels = entries.map((it) => it.label).join();
    if (labels === this.#shown) return;
    this.#shown = labels;
    this.list.replaceChildren(...entries.map(({ style, label }) => element("li", "", swatch(style), label)));
  }
}
